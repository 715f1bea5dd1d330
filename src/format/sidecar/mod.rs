//! `rooms.bin`: the one thing that the baker and the runtime share. `docs/sidecar.md` gives it byte by byte.
//!
//! A house's geometry is in its own frame, where walls lie along the axes.

mod bsp;
mod container;
mod files;
mod validate;
#[macro_use]
mod wire;
// After the macros that it uses.
mod heights;
mod play;
mod vistas;

use glam::{Vec2, Vec3};

pub use bsp::{Bsp, Child, Course, Split};
pub use container::LoadError;
pub use files::{SIDECAR as MAGIC, TERRAIN as TERRAIN_MAGIC};
pub use heights::HeightMap;
pub use heights::Samples;
pub use heights::TERRAIN_FILE;
pub use play::{Corner, Tile};
pub use play::{Navmesh, Spot, SpotKind, Walkway};
pub use vistas::{Gap, Outside, Plug, Vista, Vistas};
pub use vistas::{Guest, Piece};

use crate::format::cell::{CellId, Distances};
use crate::format::shapes::{Aabb, Cuboid, Frame, Plane};

/// A room's number in its cell, from 256. It holds for one bake; keys last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(pub u16);

impl RoomId {
    pub(crate) const FIRST: u16 = 0x0100;
    /// As the far side of a portal.
    pub(crate) const OUTDOORS: Self = Self(0xffff);
    pub(crate) const MOST: usize = (Self::OUTDOORS.0 - Self::FIRST) as usize;

    pub(crate) fn from_index(index: usize) -> Self {
        Self(Self::FIRST.wrapping_add(index as u16))
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0.wrapping_sub(Self::FIRST))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sidecar {
    pub head: Head,
    pub houses: Vec<House>,
    /// In order of id.
    pub rooms: Vec<Room>,
    pub doors: Vec<Door>,
    /// For each room, or for none.
    pub ranges: Vec<Vec<IndexRange>>,
    pub vistas: Option<Vistas>,
    /// Indices into the doors, of those that start locked.
    pub locks: Vec<u32>,
    pub spots: Vec<Spot>,
    pub navmesh: Option<Navmesh>,
}

record! {
    pub struct Head {
        cell: CellId,
        distances: Distances,
    }
}

record! {
    pub struct House {
        name: String,
        /// In the cell. Its origin is on the ground.
        frame: Frame,
        /// Of its rooms and solids.
        bounds: Aabb,
        /// On the ground outside the first door.
        entrance: Vec3,
        /// Rings of x and z inside which the terrain must be cut away. None without a cellar.
        terrain_cut: Vec<Vec<Vec2>>,
        surfaces: Vec<String>,
        solids: Vec<Solid>,
        /// Over all the solids, for whatever is outdoors.
        shell: Bsp<Vec<u32>>,
        entries: Vec<Entry>,
        /// Those outdoors.
        fixtures: Vec<Fixture>,
        panes: Vec<Pane>,
        /// A pane is lit at night when its draw is under this.
        lit_share: f32,
    }
}

record! {
    pub struct Solid {
        shape: Cuboid,
        /// An index into the house's `surfaces`.
        surface: u16,
    }
}

record! {
    /// A room's portal to the outdoors, seen from outside.
    pub struct Entry {
        flags: Flags,
        room: RoomId,
        portal: u16,
        /// The rooms to load and show on entering.
        visible: Vec<RoomId>,
    }
}

record! {
    pub struct Room {
        key: String,
        kind: String,
        /// An index into the houses: the room is in that house's frame, and collides with its solids.
        house: u16,
        storey: i16,
        stand: Vec3,
        bounds: Aabb,
        polygons: Vec<PortalPolygon>,
        portals: Vec<Portal>,
        /// A leaf is true inside the room.
        volume: Bsp<bool>,
        collision: Bsp<Vec<u32>>,
        /// With every door open; sorted, and without the room itself.
        visible: Vec<RoomId>,
        sees_outdoors: bool,
        fixtures: Vec<Fixture>,
    }
}

record! {
    /// A room's triangles in one primitive of `lod0`'s `rooms`.
    pub struct IndexRange {
        primitive: u32,
        first: u32,
        count: u32,
    }
}

record! {
    pub struct PortalPolygon {
        plane: Plane,
        /// Counter-clockwise from the plane's front.
        corners: [Vec3; 4],
    }
}

record! {
    pub struct Portal {
        flags: Flags,
        polygon: u16,
        other_room: RoomId,
        /// An index into the other room's portals, or into the house's entries.
        other_portal: u16,
        /// An index into the doors.
        door: Option<u32>,
        /// The clear width and height: a larger body cannot pass.
        gate: Vec2,
        /// Points to walk along, from this room's open floor to the other side's. None for a window.
        path: Vec<Vec3>,
    }
}

record! {
    pub struct Door {
        key: String,
        house: u16,
        is_street: bool,
        /// On the hinge, with the shut leaf along +X.
        hinge: Frame,
        /// Degrees from shut to open.
        swing: f32,
        /// In the hinge's frame.
        leaf: Aabb,
    }
}

record! {
    /// A static object: a sconce, a lantern, a sign.
    pub struct Fixture {
        key: String,
        kind: String,
        position: Vec3,
        /// Linear colour, if it gives light.
        light: Option<Vec3>,
    }
}

record! {
    pub struct Pane {
        position: Vec3,
        draw: f32,
    }
}

record! {
    /// A door's state in a saved game.
    pub struct SavedDoor {
        key: String,
        /// 0 is shut and 1 is open.
        openness: f32,
        wants_open: bool,
        is_locked: bool,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u16);

impl Flags {
    /// The other side has the same polygon.
    pub const EXACT_MATCH: Self = Self(0x1);
    /// Set when the portal's owner is in front of the polygon's plane, clear when it is behind.
    pub const SIDE: Self = Self(0x2);
    /// A window: eyes pass, bodies do not.
    pub const SIGHT_ONLY: Self = Self(0x4);

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub fn with(self, flag: Self, is_set: bool) -> Self {
        Self(if is_set { self.0 | flag.0 } else { self.0 & !flag.0 })
    }
}

impl Room {
    /// `point` is in the house's frame.
    pub fn holds(&self, point: Vec3) -> bool {
        self.bounds.contains(point) && *self.volume.leaf_at(point)
    }
}

impl Sidecar {
    pub fn new(head: Head) -> Self {
        let (houses, rooms, doors, ranges, vistas, locks, spots, navmesh) = Default::default();
        Self { head, houses, rooms, doors, ranges, vistas, locks, spots, navmesh }
    }

    pub fn room(&self, id: RoomId) -> Option<&Room> {
        self.rooms.get(id.index())
    }

    pub fn room_ids(&self) -> impl Iterator<Item = (RoomId, &Room)> {
        self.rooms.iter().enumerate().map(|(index, room)| (RoomId::from_index(index), room))
    }
}
