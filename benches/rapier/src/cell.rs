//! The files of one baked cell, in memory, so that no timing includes the disk.

use std::fs;
use std::path::Path;

use housegen::runtime::{DVec3, World};
use rapier3d::math::Vector;

use crate::Result;

pub struct Cell {
    pub rooms_bin: Vec<u8>,
    pub collision_json: String,
    origin: DVec3,
}

impl Cell {
    pub fn first_of(baked: &Path) -> Result<Self> {
        let cells = baked.join("cells");
        let entries = fs::read_dir(&cells).map_err(|cause| format!("{}: {cause}", cells.display()))?;
        let folder = entries.flatten().map(|entry| entry.path()).min().ok_or("the folder has no cells")?;
        let rooms_bin = fs::read(folder.join("rooms.bin"))?;
        let origin = World::new().load(&rooms_bin)?.origin();
        Ok(Self { rooms_bin, collision_json: fs::read_to_string(folder.join("collision.json"))?, origin })
    }

    pub fn world(&self) -> Result<World> {
        let mut world = World::new();
        world.load(&self.rooms_bin)?;
        Ok(world)
    }

    /// Converts a world point for rapier, which works relative to the cell's origin, as `collision.json` does.
    pub fn to_peer(&self, point: DVec3) -> Vector {
        vector(point - self.origin)
    }

    pub fn to_world(&self, point: Vector) -> DVec3 {
        self.origin + DVec3::from(point.to_array().map(f64::from))
    }
}

pub fn vector(ours: DVec3) -> Vector {
    Vector::from(ours.as_vec3().to_array())
}
