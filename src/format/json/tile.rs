//! `tile.json`: the ways and the props of one ground tile. `stages/encode/tile.rs` fills it. Positions are in metres from
//! the tile's origin.

use serde::{Deserialize, Serialize};

use super::{Rounded, Verbatim};

/// The whole of a `tile.json`.
#[derive(Default, Serialize, Deserialize)]
pub struct TileJson {
    pub format: u32,
    pub ways: Vec<WayEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub areas: Vec<AreaEntry>,
    pub props: Vec<PropEntry>,
    pub lamps: Vec<LampEntry>,
    pub points: Vec<PointEntry>,
    /// What the triangles of the node `ground` in `lod0.glb` are surfaced with, in their order through its primitives.
    pub surfaces: Vec<SurfaceRun>,
}

/// Triangles of the ground that follow each other, and have one surface.
#[derive(Clone, Serialize, Deserialize)]
pub struct SurfaceRun {
    /// The `fits` of one of the kit's ground members.
    pub surface: String,
    /// The number of triangles.
    pub triangles: usize,
}

/// The ground of the tile that the plans' areas cover with one surface.
#[derive(Serialize, Deserialize)]
pub struct AreaEntry {
    /// The `fits` of one of the kit's ground members.
    pub surface: String,
    /// Rings of x and z. A point is covered if it is inside an odd number of them.
    pub rings: Vec<Vec<[Rounded; 2]>>,
}

/// What a way on the ground is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WayKind {
    /// A street of the plans.
    Street,
    /// An area of the plans. Its points are a ring, and all the ground inside is surfaced.
    Square,
    /// A path that the bake laid from a door.
    Path,
}

/// The part of a way that runs through the tile, or near it.
#[derive(Serialize, Deserialize)]
pub struct WayEntry {
    pub kind: WayKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub width: Rounded,
    /// What the way is surfaced with: the `fits` of one of the kit's ground members.
    pub surface: String,
    /// The x and z of the points along the way's middle line.
    pub points: Vec<[Rounded; 2]>,
}

#[derive(Serialize, Deserialize)]
pub struct PropEntry {
    pub key: String,
    /// The sort of prop: its member's `fits`.
    pub kind: String,
    /// The name of the prop's member.
    pub member: String,
    /// The name of the house that the prop belongs to, if it stands by one or in its yard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house: Option<String>,
    pub position: [Rounded; 3],
    /// The direction of the member's +Z.
    pub facing: [Rounded; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<Verbatim>,
}

#[derive(Serialize, Deserialize)]
pub struct LampEntry {
    pub key: String,
    pub kind: String,
    pub position: [Rounded; 3],
    /// The colour of the light, in linear RGB.
    pub color: [Rounded; 3],
    /// The distance at which the light ends, in metres.
    pub range: Rounded,
    /// The factor from `color` to the brightness of a matt white surface that faces the lamp, one metre away.
    pub power: Rounded,
}

#[derive(Serialize, Deserialize)]
pub struct PointEntry {
    pub key: String,
    pub kind: String,
    pub position: [Rounded; 3],
    pub facing: [Rounded; 3],
    /// The nearest point on the ground that a body can walk to.
    pub stand: [Rounded; 3],
}
