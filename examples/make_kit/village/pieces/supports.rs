//! The posts, beams and braces of porches, arches, balconies and jetties.

use super::{EDGE, timber};
use crate::village::framing::{BAY, Frame};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::Tiles;
use crate::village::skin::Skin;

/// Half the width of a post.
const POST: f32 = 0.09;
/// How far a brace reaches out from its post, and down it.
const BRACE_REACH: f32 = 0.6;

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let of_frame = |frame: Frame| {
        let wood = timber(tiles, frame.stain());
        [post(wood, frame), beam(wood, frame), brace(wood, frame)].map(|member| member.style("frame", frame.name()))
    };
    Frame::ALL.into_iter().flat_map(of_frame).collect()
}

fn post(wood: Skin, frame: Frame) -> Member {
    let shaft = Rect::centred(2.0 * POST, 0.0, BAY.max.y);
    let sides = Mesh::build(|mesh| mesh.block(wood, shaft, [-POST, POST], &Side::UPRIGHT));
    let mut model = sides.clone();
    model.block(wood, shaft, [-POST, POST], &[Side::Top]);
    Member::new("post", frame.name(), model).levels(sides.clone(), sides).solid("wood", &[shaft], [-POST, POST])
}

fn beam(wood: Skin, frame: Frame) -> Member {
    let section = [(0.07, -0.36), (0.07, 0.01), (-0.21, 0.01), (-0.21, -0.36)];
    let model = Mesh::build(|mesh| mesh.prism(wood, EDGE, &section));
    let lod1 = Mesh::build(|mesh| mesh.sweep(wood, EDGE, &[section[2], section[3], section[0], section[1]]));
    let lod2 = Mesh::build(|mesh| mesh.sweep(wood, EDGE, &section[..2]));
    Member::new("beam", frame.name(), model).levels(lod1, lod2).without_collision()
}

fn brace(wood: Skin, frame: Frame) -> Member {
    let section = [(0.0, -BRACE_REACH), (BRACE_REACH, 0.0), (BRACE_REACH - 0.18, 0.0), (0.0, 0.18 - BRACE_REACH)];
    let span = [-0.055, 0.055];
    let lod1 = Mesh::build(|mesh| {
        mesh.caps(wood, span, &section);
        mesh.sweep(wood, span, &section[..2]);
    });
    let mut model = lod1.clone();
    model.sweep(wood, span, &section[2..]);
    Member::new("brace", frame.name(), model).levels(lod1, Mesh::default()).without_collision()
}
