//! Ray casts and sphere casts, for picking and cameras.

mod houses;
mod props;
mod terrain;

use glam::DVec3;

pub(super) use houses::DoorLeaves;

use super::space::{Capsule, Impact, Obstacle};
use super::{DoorId, House, Point, World};

/// The longest cast, in metres. It is long enough to cross the whole world.
const MAX_REACH: f64 = 25_000.0;

/// A sphere that moves in a straight line. A ray is a sphere of radius 0.
#[derive(Clone, Copy)]
pub(super) struct Cast {
    pub from: DVec3,
    /// The direction of travel, as a unit vector.
    pub direction: DVec3,
    /// The distance to travel, in metres.
    pub reach: f64,
    pub radius: f64,
}

impl Cast {
    /// Where the cast hits one box: the distance that it travels, the point of contact, and the normal there.
    fn against(self, obstacle: &Obstacle) -> Option<(f64, DVec3, DVec3)> {
        let Self { from, direction, reach, radius } = self;
        let motion = direction * reach;
        if radius == 0.0 {
            obstacle.ray(from, motion).map(|(fraction, normal)| (fraction * reach, from + motion * fraction, normal))
        } else {
            let impact = obstacle.sweep(Capsule { foot: from, length: 0.0, radius }, motion);
            impact.map(|Impact { fraction, contact }| (fraction * reach, contact.point, contact.normal))
        }
    }
}

/// What a ray or a sphere hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Struck<'w> {
    /// The world's terrain, or the surface of a ground tile.
    Terrain,
    /// One of a house's collision boxes. Windows count as solid.
    #[non_exhaustive]
    Solid {
        /// The house that the box belongs to.
        house: House<'w>,
        /// The name of what the box is made of.
        surface: &'w str,
    },
    /// The leaf of a door that is not fully open.
    Door(DoorId),
    /// A collision box on a ground tile, such as that of a fence or a tree.
    #[non_exhaustive]
    Prop {
        /// The name of what the box is made of.
        surface: &'w str,
    },
}

/// The first thing that a ray or a sphere hit, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<'w> {
    /// How far the ray, or the sphere's centre, travelled, in metres.
    pub distance: f64,
    /// The point of contact, on the surface that was hit.
    pub point: DVec3,
    /// The unit normal at the point of contact, pointing away from what was hit.
    pub normal: DVec3,
    /// What was hit.
    pub struck: Struck<'w>,
}

impl World {
    /// Finds the first collision box, door or terrain along a ray, within `reach` metres.
    ///
    /// `direction` need not be a unit vector, but a zero direction hits nothing. If two boxes are exactly as near, the
    /// same one is reported every time.
    pub fn cast_ray(&self, from: impl Point, direction: impl Point, reach: f64) -> Option<Hit<'_>> {
        self.cast_sphere(from, direction, reach, 0.0)
    }

    /// Like [`cast_ray`](Self::cast_ray), but moves a sphere. Use it to keep a camera out of the walls, for example.
    ///
    /// A sphere that starts inside a wall may move out of the wall, but not deeper into it.
    pub fn cast_sphere(&self, from: impl Point, direction: impl Point, reach: f64, radius: f64) -> Option<Hit<'_>> {
        let from = from.to_dvec3();
        let direction = direction.to_dvec3().try_normalize()?;
        if !(from.is_finite() && reach >= 0.0 && radius.is_finite()) {
            return None;
        }
        let cast = Cast { from, direction, reach: reach.min(MAX_REACH), radius: radius.max(0.0) };
        let up_to = |hit: Option<Hit>| Cast { reach: hit.map_or(cast.reach, |hit| hit.distance), ..cast };
        let house_hit = self.cast_on_houses(cast, DoorLeaves::Block);
        let box_hit = self.cast_on_props(up_to(house_hit)).or(house_hit);
        self.cast_on_terrain(up_to(box_hit)).or(box_hit)
    }
}
