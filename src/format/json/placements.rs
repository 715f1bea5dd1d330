//! `placements.json`: every placed member of a cell, for a game that spawns its own prefabs.
//! `stages/encode/placements.rs` fills it, and housegen never reads it back.

use serde::Serialize;

use super::{Rounded, is_false};

/// The whole of a `placements.json`.
#[derive(Serialize)]
pub struct PlacementsJson<'a> {
    pub format: u32,
    pub placements: Vec<PlacementEntry<'a>>,
}

/// A placed member or door leaf. The member's model is cut, scaled, inclined, rotated and translated, in that order.
#[derive(Serialize)]
pub struct PlacementEntry<'a> {
    /// The member's name.
    pub member: &'a str,
    /// The member's kind, such as `wall`.
    pub kind: String,
    /// The name of the house that the member is in.
    pub house: &'a str,
    /// The id of the room that the member is in, or that its back faces.
    pub room: Option<u16>,
    /// The group that the member is drawn with: `shell`, `room` or `door`.
    pub role: String,
    /// The member's position, in metres from the cell's origin.
    pub translation: [Rounded; 3],
    pub rotation: [Rounded; 4],
    pub scale: [Rounded; 3],
    /// Whether the member is a plain stand-in for one that the kit lacks.
    #[serde(skip_serializing_if = "is_false")]
    pub plain: bool,
    /// The id of the room under a slab that lies between two rooms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room_below: Option<u16>,
    /// A shear of the model: y rises by this much for each metre of x.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incline: Option<Rounded>,
    /// Clipping planes `[x, y, z, d]`. Only the model's points `p` with `(x, y, z) . p >= d` are drawn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<[Rounded; 4]>,
    /// The door's key, if the member is a leaf.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<&'a str>,
}
