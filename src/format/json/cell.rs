//! `cell.json`: a cell's houses, with their rooms, doors, lamps and sockets. `stages/encode/cell.rs` fills it.
//!
//! Positions are in metres from the cell's origin. A `key` names the same thing in every bake, and an id only in one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Rounded, Verbatim, is_false};

/// The whole of a `cell.json`.
#[derive(Default, Serialize, Deserialize)]
pub struct CellJson {
    #[serde(default)]
    pub format: u32,
    /// The cell's corner, in world coordinates.
    #[serde(default)]
    pub origin: [Rounded; 3],
    #[serde(default)]
    pub counts: CellCounts,
    /// The kit members that the cell uses, sorted by name.
    #[serde(default)]
    pub members: Vec<MemberEntry>,
    pub houses: Vec<HouseEntry>,
}

/// A cell's totals. `world.json` repeats them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CellCounts {
    pub houses: usize,
    pub rooms: usize,
    pub doors: usize,
    /// The number of collision boxes.
    pub boxes: usize,
    /// The number of draw calls at `lod0`, with one shadow pass.
    pub draws: usize,
    pub triangles: TriangleCounts,
}

/// The number of triangles at each level of detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TriangleCounts {
    pub lod0: usize,
    pub lod1: usize,
    pub lod2: usize,
    pub far: usize,
}

impl TriangleCounts {
    pub fn from_array([lod0, lod1, lod2, far]: [usize; 4]) -> Self {
        Self { lod0, lod1, lod2, far }
    }

    pub fn to_array(self) -> [usize; 4] {
        [self.lod0, self.lod1, self.lod2, self.far]
    }
}

/// A kit member, with the digests by which `housegen diff` tells that an artist has changed it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MemberEntry {
    pub name: String,
    pub digest: String,
    /// The number of triangles in the member's full model.
    pub triangles: usize,
    /// The digest of each of the member's materials, by the material's name.
    pub materials: BTreeMap<String, String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HouseEntry {
    pub name: String,
    pub position: [Rounded; 3],
    /// The house's rotation about +Y, from 0 to 360 degrees.
    pub rotation: Rounded,
    pub look: LookEntry,
    /// Rings of `[x, z]` points along the outer walls of the ground floor. A courtyard adds a ring.
    pub footprint: Vec<Vec<[Rounded; 2]>>,
    /// Rings round the whole house as seen from above, if it has porches, balconies or arches outside its `footprint`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cover: Option<Vec<Vec<[Rounded; 2]>>>,
    /// A point on the ground outside the first street door, clear of its steps.
    pub entrance: [Rounded; 3],
    pub rooms: Vec<RoomEntry>,
    pub doors: Vec<DoorEntry>,
    pub passages: Vec<PassageEntry>,
    pub lamps: Vec<LampEntry>,
    pub sockets: Vec<SocketEntry>,
    pub panes: PaneCounts,
    /// The kit members that the house uses, sorted by name.
    pub members: Vec<MemberUses>,
    /// A digest of which member stands where, in the house's frame.
    pub arrangement: String,
    pub triangles: TriangleCounts,
    /// The gameplay points of the house's furniture.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<PointEntry>,
    /// The credit that the house's plan asks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribution: Option<String>,
    /// The error that the triangle budget caused, if the bake had a budget.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<BudgetError>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<Verbatim>,
}

/// The four numbers, each from 0 to 1, that a house's colours are made from.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LookEntry {
    pub hue: Rounded,
    pub value: Rounded,
    /// The house's state of repair: 0 is decayed, and 1 is peak.
    pub state: Rounded,
    /// A random number from the house's seed, for shaders.
    pub seed: Rounded,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RoomEntry {
    pub id: u16,
    pub key: String,
    pub storey: i16,
    pub kind: String,
    /// Whether the room is in the open air, as a porch, a balcony and a terrace are.
    #[serde(skip_serializing_if = "is_false")]
    pub open: bool,
    /// A clear spot on the room's floor.
    pub stand: [Rounded; 3],
    /// Where the room's triangles are in `lod0.glb`. Only a bake in merged mode has ranges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranges: Option<Vec<RangeEntry>>,
}

/// A run of vertex indices in one primitive of the `rooms` mesh.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RangeEntry {
    pub primitive: u32,
    pub first: u32,
    pub count: u32,
}

/// An opening between two rooms that has no door.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PassageEntry {
    pub key: String,
    /// The ids of the rooms on the two sides.
    pub rooms: [Option<u16>; 2],
    /// The middle of the threshold.
    pub position: [Rounded; 3],
    /// The clear width of the opening.
    pub width: Rounded,
    /// The clear height of the opening.
    pub height: Rounded,
}

/// A doorway and its leaf. The first five fields are those of a [`PassageEntry`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DoorEntry {
    pub key: String,
    /// The ids of the rooms on the two sides, with `None` for outdoors.
    pub rooms: [Option<u16>; 2],
    pub position: [Rounded; 3],
    pub width: Rounded,
    pub height: Rounded,
    /// The door's kind: [`DoorEntry::STREET`] or [`DoorEntry::INNER`].
    pub kind: String,
    pub hinge: [Rounded; 3],
    /// The rotation of the shut leaf, which lies along its +X.
    pub rotation: [Rounded; 4],
    /// The angle that the leaf opens by, in degrees about +Y.
    pub swing: Rounded,
    /// Whether the door starts locked.
    #[serde(skip_serializing_if = "is_false")]
    pub locked: bool,
}

impl DoorEntry {
    pub const STREET: &str = "street";
    pub const INNER: &str = "inner";
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LampEntry {
    pub key: String,
    pub kind: String,
    /// The id of the lamp's room, or `None` outdoors.
    pub room: Option<u16>,
    pub position: [Rounded; 3],
    /// The light's colour, in linear RGB.
    pub color: [Rounded; 3],
    /// The distance at which the light ends, in metres.
    pub range: Rounded,
    /// The factor from `color` to the brightness of a matt white surface that faces the lamp, one metre away.
    pub power: Rounded,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<Verbatim>,
}

/// A place where a game can attach something, such as a sign.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SocketEntry {
    pub key: String,
    pub kind: String,
    /// The id of the socket's room, or `None` outdoors.
    pub room: Option<u16>,
    pub position: [Rounded; 3],
    pub facing: [Rounded; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<Verbatim>,
}

/// A gameplay point: a place where a character uses a piece of furniture.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PointEntry {
    pub key: String,
    pub kind: String,
    /// The id of the point's room.
    pub room: u16,
    pub position: [Rounded; 3],
    pub facing: [Rounded; 3],
    /// A clear spot on the floor, from which a character reaches the point.
    pub stand: [Rounded; 3],
}

/// The totals of a house's window panes.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PaneCounts {
    pub count: usize,
    /// The number of panes that are lit at night.
    pub lit: usize,
    /// The chance that any one pane is lit, from 0 to 1.
    pub share: Rounded,
}

/// How often a house uses one kit member.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MemberUses {
    pub name: String,
    pub count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<Verbatim>,
}

/// How far a house departs from the kit's full models, in order to meet the triangle budget.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BudgetError {
    /// The mean error over the house's surface, in metres.
    pub mean: Rounded,
    /// The largest error of any member that is still drawn, in metres.
    pub worst: Rounded,
    /// The number of decorations that are not drawn.
    pub left_off: usize,
}
