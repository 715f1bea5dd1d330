//! Says what a baked folder holds, from the same files that a game loads.

mod listing;
mod plans;

use std::fmt;
use std::path::Path;

use glam::DVec3;
use serde::Serialize;

pub use listing::{Listing, list};
pub use plans::{PlanError, plan};

use crate::pipeline::store::{self, StoreError};
use crate::runtime::World;

/// The house and the room at a point. Both fields are `None` outdoors.
#[derive(Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// The house's name.
    pub house: Option<String>,
    /// The room's id in its cell. It may change when the town is baked again.
    pub room: Option<u16>,
}

/// The house and room at a point in world coordinates.
pub fn at(folder: &Path, point: [f64; 3]) -> Result<Found, StoreError> {
    let point = DVec3::from(point);
    let mut world = World::new();
    for cell in store::read_world(folder)?.cells {
        // Cells are chosen by their bounds, and not by their tiles, since a house may overhang its cell.
        if point.cmpge(cell.bounds.min.into()).all() && point.cmple(cell.bounds.max.into()).all() {
            store::load_rooms(&mut world, folder, &cell)?;
        }
    }
    let room = world.room_at(point);
    Ok(Found {
        house: room.map(|room| room.house().name().to_owned()),
        room: room.and_then(|room| room.location().room()).map(|id| id.0),
    })
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.house.as_ref().zip(self.room) {
            Some((house, room)) => writeln!(f, "room {room} of {house:?}"),
            None => writeln!(f, "outdoors"),
        }
    }
}
