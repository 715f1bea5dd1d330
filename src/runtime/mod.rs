//! The physics core: rooms, portals, bodies and doors, for any engine.
//!
//! Load each baked cell's `rooms.bin` into a [`World`], and then move [`Body`]s through it:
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
//! A step only reads the world, so any number of bodies can step at once, on any number of threads.
//!
//! | to | start at |
//! |---|---|
//! | load and unload cells | [`World::load`], [`World::streaming`] |
//! | load and unload the baked ground | [`World::load_ground`] |
//! | move a character | [`Body::step`] |
//! | open and close doors | [`World::open_door`], [`World::swing_doors`] |
//! | find the room at a point | [`World::room_at`] |
//! | cast a ray or a sphere | [`World::cast_ray`], [`World::cast_sphere`] |
//! | find what to draw | [`World::level`], [`World::look`] |
//! | find a way for a character | [`World::find_path`], [`World::route`] |
//!
//! [`House`], [`Room`] and [`Door`] are handles: small values that borrow the world and are cheap to copy. To refer to
//! one across frames, keep a house's name, a room's [`Location`] or a [`DoorId`].
//!
//! Positions are world coordinates in metres, with +Y up. The same inputs give the same bits on every machine.
//! The runtime traces changes of location and contacts through [`log`], under the targets `housegen::transit` and
//! `housegen::contact`.
#![warn(missing_docs)]

// The data: geometry, ids, and the cells in memory. These modules import nothing from the two groups below.
mod door_id;
mod loaded;
mod location;
mod space;
mod terrain;
mod tile;
mod world;

// The handles and records through which a game reads that data.
mod fixtures;
mod houses;
mod portals;
mod rooms;
mod spots;

// The simulation and the queries. Most of these modules add methods to `World`.
mod body;
mod cast;
mod doors;
mod ground;
mod levels;
mod light;
mod locate;
mod navigation;
mod night;
mod sight;
mod streaming;

#[cfg(test)]
mod tests;

pub use body::{Body, Gate, Ground, RoomChange, Shape, Step, TooLarge};
pub use cast::{Hit, Struck};
pub use door_id::DoorId;
pub use doors::{Door, DoorError, Swing};
pub use fixtures::Fixture;
pub use glam::{DQuat, DVec2, DVec3};
pub use ground::GroundData;
pub use houses::{House, Solid};
pub use levels::Level;
pub use location::Location;
pub use navigation::{Leg, Path, Route};
pub use night::{Lamp, Pane, daylight, is_night};
pub use portals::Portal;
pub use rooms::{Overlap, Room};
pub use sight::{Draw, Sight, View};
pub use spots::Spot;
pub use streaming::Streaming;
pub use world::{CellData, World};

pub use crate::format::cell::{CELL_SIZE, CellId, Distances};
pub use crate::format::light::Light;
pub use crate::format::shapes::Point;
pub use crate::format::sidecar::{HeightMap, LoadError, RoomId, SpotKind};
