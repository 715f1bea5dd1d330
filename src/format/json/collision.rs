//! `collision.json`: the collision boxes of a cell or a ground tile, for a game that has its own physics.
//! `stages/encode` fills it, and housegen never reads it back.

use serde::Serialize;

use super::Rounded;

/// The whole of a `collision.json`.
#[derive(Serialize)]
pub struct CollisionJson<'a> {
    pub format: u32,
    /// The boxes that never move.
    pub boxes: Vec<BoxEntry<'a>>,
    /// A box for each door's shut leaf.
    pub doors: Vec<BoxEntry<'a>>,
}

/// An oriented box, in metres from the cell's origin.
#[derive(Serialize)]
pub struct BoxEntry<'a> {
    /// The name of the box's house. A prop on open ground has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house: Option<&'a str>,
    /// What the box is made of, such as `wood`.
    pub surface: &'a str,
    pub center: [Rounded; 3],
    /// Half the box's size along each of its axes.
    pub half: [Rounded; 3],
    pub rotation: [Rounded; 4],
    /// The key of the door or the prop that the box belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<&'a str>,
}
