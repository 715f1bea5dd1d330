//! Finds a depth that lies inside all of a kit's outer walls.

use crate::input::kit::{Height, Kit};
use crate::support::tolerance::SAME_SIZE;

/// A distance behind the grid line that is inside every outer wall of the kit, in metres, or 0 if there is none.
///
/// Floors and partitions stop at this depth, because an edge that reached a wall's outer face would sparkle in it.
pub fn wall_core_depth(kit: &Kit) -> f32 {
    let mut walls =
        kit.members().iter().filter(|member| member.spec.kind.is_wall() && member.spec.height == Height::Full);
    let half = walls.clone().map(|wall| wall.face.min(-wall.bounds.min.z)).fold(kit.wall_depth, f32::min) / 2.0;
    if half > SAME_SIZE && walls.all(|wall| wall.recess <= half) { half } else { 0.0 }
}
