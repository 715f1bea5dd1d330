//! Says what a baked folder holds, from the same files that a game loads.

use std::fmt;
use std::path::Path;

use glam::DVec3;
use serde::Serialize;

use crate::encode::CellFile;
use crate::fault::count;
use crate::runtime::{CellId, World};
use crate::store::{self, StoreError};

/// What is at a point. All `None` outdoors.
#[derive(Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Found {
    pub house: Option<String>,
    pub room: Option<u16>,
}

/// A baked folder's houses. It prints as text, and serializes to JSON.
#[derive(Debug, Serialize)]
pub struct Listing {
    kit: String,
    cells: Vec<Cell>,
}

#[derive(Debug, Serialize)]
struct Cell {
    name: String,
    houses: Vec<House>,
}

#[derive(Debug, Serialize)]
struct House {
    name: String,
    rooms: usize,
    doors: usize,
    boxes: usize,
}

fn load(world: &mut World, folder: &Path, id: CellId) -> Result<CellId, StoreError> {
    let path = store::cell_path(folder, id, CellFile::Rooms);
    world.load(&store::read(&path)?).map_err(|cause| StoreError::Sidecar { path, cause })
}

/// The house and room at a point in world coordinates.
pub fn at(folder: &Path, point: [f64; 3]) -> Result<Found, StoreError> {
    let (mut world, point) = (World::default(), DVec3::from(point));
    for cell in store::read_index(folder)?.cells {
        // By bounds, since a house may overhang its cell.
        let holds_point = point.cmpge(cell.bounds.min.into()).all() && point.cmple(cell.bounds.max.into()).all();
        if let Some(id) = cell.id().filter(|_| holds_point) {
            load(&mut world, folder, id)?;
        }
    }
    Ok(world
        .room_at(point)
        .map_or(Found::default(), |room| Found { house: Some(room.house.to_owned()), room: Some(room.id.0) }))
}

pub fn list(folder: &Path) -> Result<Listing, StoreError> {
    let index = store::read_index(folder)?;
    let mut cells = Vec::new();
    for id in index.cells.iter().filter_map(store::CellEntry::id) {
        let mut world = World::default();
        let id = load(&mut world, folder, id)?;
        let sidecar = &world.cells[&id];
        let houses = sidecar.houses.iter().zip(0..).map(|(house, index)| House {
            name: house.name.clone(),
            rooms: sidecar.rooms.iter().filter(|room| room.house == index).count(),
            doors: sidecar.doors.iter().filter(|door| door.house == index).count(),
            boxes: house.solids.len(),
        });
        cells.push(Cell { name: id.to_string(), houses: houses.collect() });
    }
    Ok(Listing { kit: index.kit.name, cells })
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.house.as_ref().zip(self.room) {
            Some((house, room)) => writeln!(f, "room {room} of {house:?}"),
            None => writeln!(f, "outdoors"),
        }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "kit {:?}, {}", self.kit, count(self.cells.len(), "cell"))?;
        for cell in &self.cells {
            writeln!(f, "cell {}", cell.name)?;
            for house in &cell.houses {
                writeln!(
                    f,
                    "  {:?}: {}, {}, {} boxes",
                    house.name,
                    count(house.rooms, "room"),
                    count(house.doors, "door"),
                    house.boxes
                )?;
            }
        }
        Ok(())
    }
}
