//! The physics core: rooms, portals, bodies and doors, for any engine.
//!
//! A [`World`] holds the cells that are loaded. It changes only when a cell is loaded or a door moves, so any
//! number of [`Body`]s can step against it from any number of threads.
//!
//! ```no_run
//! use housegen::runtime::{Body, World};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut world = World::new();
//! world.load(&std::fs::read("out/cells/0_0/rooms.bin")?)?;
//! let mut body = Body::new([4.5, 0.0, 30.0]);
//! loop {
//!     let step = body.step(&world, [0.0, 0.0, -1.5], 1.0 / 60.0);
//!     if let Some(door) = step.door {
//!         world.open_door(door)?;
//!     }
//!     world.swing_doors(1.0 / 60.0, [&body]);
//! }
//! # }
//! ```
//!
//! Positions are world coordinates in metres, with +Y up. Equal inputs give equal bits on every machine.
//! Changes of location and contacts are traced through [`log`], under the targets `housegen::transit` and
//! `housegen::contact`.
#![warn(missing_docs)]

mod body;
mod cast;
mod detour;
mod doors;
mod houses;
mod levels;
mod lists;
mod loaded;
mod locate;
mod location;
mod navigation;
mod night;
mod portals;
mod registry;
mod rooms;
mod route;
mod sight;
mod space;
mod spots;
mod streaming;
mod terrain;
#[cfg(test)]
mod tests;
mod world;

pub use body::{Body, Gate, Ground, RoomChange, Shape, Step, TooLarge};
pub use cast::{Hit, Struck};
pub use doors::{Door, DoorError, DoorId, Swing};
pub use glam::{DQuat, DVec2, DVec3};
pub use houses::{Fixture, House, Solid};
pub use levels::Level;
pub use location::Location;
pub use navigation::Path;
pub use night::{Lamp, Pane, daylight, is_night};
pub use portals::Portal;
pub use rooms::{Overlap, Room};
pub use route::{Leg, Route};
pub use sight::{Draw, Sight, View};
pub use spots::Spot;
pub use streaming::Streaming;
pub use world::{CellData, World};

pub use crate::format::cell::{CELL_SIZE, CellId, Distances};
pub use crate::format::shapes::Point;
pub use crate::format::sidecar::{HeightMap, LoadError, RoomId, SpotKind};
