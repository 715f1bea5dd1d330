//! The sidecar, `rooms.bin`: the file of rooms, collision and doors that the baker writes beside a cell's glTF files,
//! and that the runtime loads. `docs/sidecar.md` describes it byte by byte.
//!
//! The geometry of a house, its rooms and its doors is in that house's frame, where the walls lie along the axes.

mod bsp;
mod container;
mod deferred;
mod files;
mod validate;
#[macro_use]
mod wire;
// These modules use the macros of `wire`, so they must be declared after it.
mod heights;
mod navmesh;
mod probes;
mod spots;
mod tile;
mod visibility;

use glam::{Vec2, Vec3};

pub use bsp::{BoxSweep, Bsp, Child, SolidList, Split};
pub use container::LoadError;
pub use deferred::DeferredSections;
pub use files::{GROUND as GROUND_MAGIC, SIDECAR as MAGIC, TERRAIN as TERRAIN_MAGIC};
pub use heights::{HeightMap, HeightSamples, TERRAIN_FILE};
pub use navmesh::{HouseNavmesh, NavCorner, NavPoly, Navmesh};
pub use probes::{GROUND_PROBE_HEIGHT, ProbeGrid};
pub use spots::{Spot, SpotKind};
pub use tile::{GroundSidecar, MAX_OVERHANG, TileNavmesh, TileProps, TileSpot};
pub use visibility::{DoorOccluder, Overhang, TriangleCluster, VisExterior, VisPortal, VisSpace, Visibility};

use crate::format::cell::{CellId, Distances};
use crate::format::shapes::{Aabb, Cuboid, Frame, Plane};

/// A room's number in its cell. The first room is 256.
///
/// A room's id can change when the town is baked again. Save the room's [key](crate::runtime::Room::key) instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(pub u16);

impl RoomId {
    /// The id of a cell's first room. Lower numbers are kept for outdoor squares.
    pub(crate) const FIRST: u16 = 0x0100;
    /// The id that stands for the outdoors, as on the far side of a window.
    pub(crate) const OUTDOORS: Self = Self(0xffff);
    /// The largest number of rooms that a cell can have.
    pub(crate) const MAX_COUNT: usize = (Self::OUTDOORS.0 - Self::FIRST) as usize;

    pub(crate) fn from_index(index: usize) -> Self {
        Self(Self::FIRST.wrapping_add(index as u16))
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0.wrapping_sub(Self::FIRST))
    }
}

/// The contents of one cell's `rooms.bin`.
///
/// In a loaded cell, `visibility`, `navmesh` and `probes` stay empty: they are parsed from its [`DeferredSections`].
#[derive(Clone, Debug, PartialEq)]
pub struct Sidecar {
    pub head: Head,
    pub houses: Vec<House>,
    /// The cell's rooms, in order of id.
    pub rooms: Vec<Room>,
    pub doors: Vec<Door>,
    /// The index ranges of each room's triangles. The outer list is empty if the rooms are not merged into primitives.
    pub ranges: Vec<Vec<IndexRange>>,
    pub visibility: Option<Visibility>,
    /// The indices of the doors that start locked.
    pub locks: Vec<u32>,
    pub spots: Vec<Spot>,
    pub navmesh: Option<Navmesh>,
    /// The probes of each room. The list is empty if the bake has no light.
    pub probes: Vec<ProbeGrid>,
}

record! {
    /// The sidecar's first section: which cell it is, and the cell's draw distances.
    pub struct Head {
        cell: CellId,
        distances: Distances,
    }
}

record! {
    pub struct House {
        name: String,
        /// The house's frame, relative to the cell's origin. The frame's origin is on the ground.
        frame: Frame,
        /// A box round the house's rooms, its solids and the swing of its doors.
        bounds: Aabb,
        /// A point on the ground outside the house's first door.
        entrance: Vec3,
        /// Rings of x and z inside which the terrain must be cut away. A house with no cellar has none.
        terrain_cut: Vec<Vec<Vec2>>,
        /// The names of what the house's solids are made of.
        surfaces: Vec<String>,
        solids: Vec<Solid>,
        /// A collision tree over all the house's solids, for casts and for bodies outdoors. Each leaf lists solids by
        /// index.
        shell: Bsp<SolidList>,
        entries: Vec<Entry>,
        /// The fixtures on the outside of the house.
        fixtures: Vec<Fixture>,
        panes: Vec<Pane>,
        /// The share of the house's panes that are lit at night. A pane is lit if its `draw` is less than this.
        lit_share: f32,
    }
}

record! {
    /// A collision box.
    pub struct Solid {
        shape: Cuboid,
        /// The index of what the box is made of, in the house's `surfaces`.
        surface: u16,
    }
}

record! {
    /// A street door or a window: a room's portal to the outdoors, as seen from outside.
    pub struct Entry {
        /// The flags of the room's portal, with `Flags::SIDE` flipped.
        flags: Flags,
        /// The room behind the entry. An entry whose room is `RoomId::OUTDOORS` is skipped.
        room: RoomId,
        /// The index of the matching portal among the room's portals.
        portal: u16,
        /// The rooms to load and show when a player comes in by this entry.
        visible: Vec<RoomId>,
    }
}

record! {
    pub struct Room {
        key: String,
        kind: String,
        /// The index of the room's house. The room is in that house's frame, and uses that house's solids.
        house: u16,
        storey: i16,
        /// A clear point on the room's floor.
        stand: Vec3,
        bounds: Aabb,
        polygons: Vec<PortalPolygon>,
        portals: Vec<Portal>,
        /// A tree that gives the room's shape. Its leaves are true inside the room, and false outside.
        volume: Bsp<bool>,
        /// A collision tree over the solids that touch the room. Each leaf lists solids by their index in the house.
        collision: Bsp<SolidList>,
        /// The other rooms that may be seen from this room when every door is open, in ascending order.
        visible: Vec<RoomId>,
        sees_outdoors: bool,
        fixtures: Vec<Fixture>,
    }
}

record! {
    /// A range in the index buffer of one primitive of the node `rooms` in `lod0.glb`.
    pub struct IndexRange {
        primitive: u32,
        first: u32,
        count: u32,
    }
}

record! {
    /// The rectangle of a portal.
    pub struct PortalPolygon {
        plane: Plane,
        /// The rectangle's corners, counter-clockwise as seen from in front of the plane.
        corners: [Vec3; 4],
    }
}

record! {
    /// One room's side of a doorway, passage, stair well, window or open side.
    pub struct Portal {
        flags: Flags,
        /// The index of the portal's rectangle among its room's polygons.
        polygon: u16,
        other_room: RoomId,
        /// The index of the portal's other side: among the other room's portals, or outdoors among the house's entries.
        other_portal: u16,
        /// The index of the door that closes the portal.
        door: Option<u32>,
        /// The opening's clear width and height. A larger body cannot pass.
        gate: Vec2,
        /// Points to walk along, from this room's open floor to the other side's. A window has none.
        path: Vec<Vec3>,
    }
}

record! {
    pub struct Door {
        key: String,
        /// The index of the door's house.
        house: u16,
        is_street: bool,
        /// The hinge's frame, in which the shut leaf lies along +X.
        hinge: Frame,
        /// The angle from shut to fully open, in degrees counter-clockwise as seen from above.
        swing: f32,
        /// The shut leaf's collision box, in the hinge's frame.
        leaf: Aabb,
    }
}

record! {
    /// A static object, such as a sconce, a lantern or a sign.
    pub struct Fixture {
        key: String,
        kind: String,
        position: Vec3,
        /// The colour of the fixture's light, in linear RGB, or `None` if it is not a lamp.
        light: Option<Vec3>,
    }
}

record! {
    /// A window pane, which may be lit at night.
    pub struct Pane {
        position: Vec3,
        /// The pane's random number, which is compared with its house's `lit_share`.
        draw: f32,
    }
}

record! {
    /// A door's state in a saved game.
    pub struct SavedDoor {
        key: String,
        /// How far open the door is, from 0 (shut) to 1 (fully open).
        openness: f32,
        wants_open: bool,
        is_locked: bool,
    }
}

/// The bit flags of a `Portal` or an `Entry`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u16);

impl Flags {
    /// The portal's other side has exactly the same polygon.
    pub const EXACT_MATCH: Self = Self(0x1);
    /// The portal's room is in front of the polygon's plane. Without this flag, the room is behind the plane.
    pub const SIDE: Self = Self(0x2);
    /// The portal is a window: sight passes through it, but bodies do not.
    pub const SIGHT_ONLY: Self = Self(0x4);
    /// The portal is the open side of a porch, a terrace or a gallery. A body can cross it, but no path leads through it.
    pub const OPEN_SIDE: Self = Self(0x8);

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub fn with(self, flag: Self, is_set: bool) -> Self {
        Self(if is_set { self.0 | flag.0 } else { self.0 & !flag.0 })
    }
}

impl Room {
    /// Whether the room contains a point that is given in its house's frame.
    pub fn contains(&self, point: Vec3) -> bool {
        self.bounds.contains(point) && *self.volume.leaf_at(point)
    }
}

impl Sidecar {
    pub fn new(head: Head) -> Self {
        Self {
            head,
            houses: Vec::new(),
            rooms: Vec::new(),
            doors: Vec::new(),
            ranges: Vec::new(),
            visibility: None,
            locks: Vec::new(),
            spots: Vec::new(),
            navmesh: None,
            probes: Vec::new(),
        }
    }

    pub fn room(&self, id: RoomId) -> Option<&Room> {
        self.rooms.get(id.index())
    }

    fn has_door(&self, index: u32) -> bool {
        (index as usize) < self.doors.len()
    }

    /// Each room, with its id.
    pub fn room_ids(&self) -> impl Iterator<Item = (RoomId, &Room)> {
        self.rooms.iter().enumerate().map(|(index, room)| (RoomId::from_index(index), room))
    }
}
