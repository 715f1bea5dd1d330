//! Barrels, crates, sacks and firewood.

use glam::{Vec3, vec3};

use super::paint::Skins;
use super::shapes::{NO_BOTTOM, across, ring};
use super::{OAK, standing};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect};

pub fn members(skins: &Skins) -> Vec<Member> {
    let mut stack = packing_crate(skins, 0.6, 0.5);
    stack.add(&packing_crate(skins, 0.46, 0.42).spun(17.0).moved(Vec3::Y * 0.5));
    let tied = [(0.18, 0.0), (0.225, 0.16), (0.18, 0.42), (0.04, 0.53), (0.09, 0.61)];
    let open = [(0.18, 0.0), (0.225, 0.15), (0.185, 0.36), (0.21, 0.42)];
    let mut sacks = [Mesh::default(), Mesh::default()];
    sacks[0].vessel([skins.sack, skins.plain(vec3(0.5, 0.4, 0.27))], Vec3::ZERO, 5, &tied);
    sacks[1].turned(skins.sack.coloured(vec3(0.9, 0.86, 0.8)), Vec3::ZERO, 6, &open);
    sacks[1].turned(skins.plain(vec3(0.88, 0.76, 0.5)), Vec3::ZERO, 6, &[(0.21, 0.42), (0.0, 0.48)]);
    let [tied, open] = sacks;
    vec![
        standing("barrel", barrel(skins, 0.31, 0.85)),
        standing("cask", cask(skins)),
        standing("crate_single", packing_crate(skins, 0.6, 0.6)),
        standing("crate_stack", stack),
        standing("sack_tied", tied).with("surface", "cloth"),
        standing("sack_grain", open).with("surface", "cloth"),
        standing("firewood", firewood(skins)),
    ]
}

/// The radius of a barrel's ends, as a share of its greatest radius.
const HEAD: f32 = 0.82;

fn barrel(skins: &Skins, radius: f32, height: f32) -> Mesh {
    let profile = [(HEAD, 0.0), (1.0, 0.33), (1.0, 0.67), (HEAD, 1.0)].map(|(out, up)| (out * radius, up * height));
    Mesh::build(|mesh| mesh.vessel([skins.staves, skins.barrel_head], Vec3::ZERO, 8, &profile))
}

fn cask(skins: &Skins) -> Mesh {
    let mut body = barrel(skins, 0.29, 0.7);
    body.floor(skins.barrel_head, &ring(Vec3::ZERO, 8, HEAD * 0.29));
    let mut mesh = body.tipped(90.0).moved(vec3(0.0, 0.44, -0.35));
    for z in [-0.2, 0.2] {
        mesh.block(skins.wood(OAK * 0.8), Rect::centred(0.54, 0.0, 0.27), [z - 0.04, z + 0.04], &NO_BOTTOM);
    }
    mesh.rod([skins.brass(); 2], [vec3(0.0, 0.32, 0.34), vec3(0.0, 0.32, 0.43)], 3, 0.022);
    mesh.rod([skins.brass(); 2], [vec3(0.0, 0.27, 0.405), vec3(0.0, 0.38, 0.405)], 3, 0.016);
    mesh.grounded()
}

fn packing_crate(skins: &Skins, width: f32, height: f32) -> Mesh {
    Mesh::build(|mesh| mesh.block(skins.braced, Rect::centred(width, 0.0, height), across(width), &NO_BOTTOM))
}

fn firewood(skins: &Skins) -> Mesh {
    let mut mesh = Mesh::default();
    let pile = [
        (-0.2, 0.085, 0.0),
        (0.0, 0.085, 0.02),
        (0.2, 0.085, -0.01),
        (-0.1, 0.245, -0.02),
        (0.1, 0.245, 0.01),
        (0.0, 0.4, 0.0),
    ];
    for (x, y, z) in pile {
        mesh.rod([skins.bark, skins.log_end], [vec3(x, y, z - 0.155), vec3(x, y, z + 0.155)], 5, 0.1);
    }
    mesh.grounded()
}
