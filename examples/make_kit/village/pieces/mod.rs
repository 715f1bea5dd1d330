//! Models the members, in metres with +Y up.
//!
//! An edge piece has its origin at the bottom middle of a square's edge and spans x from -1 to 1.
//! Outdoors is toward +Z and the room toward -Z. Faces that a neighbour always hides are left out.

mod corners;
mod doors;
pub mod fixtures;
mod floors;
mod fronts;
mod partitions;
mod roofs;
mod rooftop;
mod shell;
mod stairs;
mod supports;
mod walls;
mod windows;

use glam::{Vec3, Vec4};

use super::member::Member;
use super::paint::Tiles;
use super::skin::Skin;

/// The span of an edge or line piece along X.
const EDGE: [f32; 2] = [-1.0, 1.0];
/// The states of a house, from 0 (decayed) to 1 (peak), in which damaged pieces appear.
pub const WORN: [f32; 2] = [0.0, 0.5];

/// Each model file's name and members.
pub fn models(tiles: &Tiles) -> Vec<(&'static str, Vec<Member>)> {
    let join = |makers: &[fn(&Tiles) -> Vec<Member>]| makers.iter().flat_map(|make| make(tiles)).collect();
    vec![
        ("walls.glb", join(&[walls::members, corners::members, supports::members])),
        ("windows.glb", join(&[windows::members, fronts::members])),
        ("doors.glb", join(&[doors::members])),
        ("interior.glb", join(&[partitions::members, floors::members, stairs::members])),
        ("roofs.glb", join(&[roofs::members, rooftop::members])),
        ("fixtures.glb", join(&[fixtures::members])),
    ]
}

fn timber(tiles: &Tiles, stain: Vec3) -> Skin {
    Skin::grain(tiles.timber).coloured(stain)
}

/// A skin of one flat colour. Every vertex has the same UV, so that neighbouring faces can be merged.
fn plain(tiles: &Tiles, colour: Vec3) -> Skin {
    let middle = tiles.blank.size / 2.0;
    Skin::whole(tiles.blank).projected(Vec4::W * middle.x, Vec4::W * middle.y).coloured(colour)
}
