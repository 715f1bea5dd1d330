//! What stands by a house: benches, carts, firewood, barrels, crates, troughs and rubble.

use glam::{Vec3, vec3};

use super::foliage::{Foliage, Lobe};
use super::paint::Skins;
use super::{FOOT, prop, sunk_block};
use crate::village::furniture::shapes::{NO_BOTTOM, across, corners, ring};
use crate::village::furniture::{OAK, PINE, WEATHERED};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::brush::{IRON, rgb};

pub fn members(skins: &Skins) -> Vec<Member> {
    vec![bench(skins), cart(skins), woodpile(skins), barrel(skins), crates(skins), trough(skins), rubble(skins)]
}

fn bench(skins: &Skins) -> Member {
    const SEAT: f32 = 0.46;
    let boards = skins.boards.coloured(OAK * 1.1);
    let frame = skins.wood(OAK * 0.75);
    let seat = Rect::centred(1.6, SEAT - 0.07, SEAT);
    let back = Rect::centred(1.6, 0.62, 0.9);
    let mut model = Mesh::build(|mesh| mesh.block(boards, seat, [-0.18, 0.25], &NO_BOTTOM));
    model.block(skins.wood(OAK * 1.1), back, [-0.2, -0.15], &Side::ALL);
    let mut lod1 = Mesh::build(|mesh| mesh.sweep(boards, across(1.6), &[(0.25, SEAT), (-0.18, SEAT), (-0.2, 0.9)]));
    for x in across(1.24) {
        model.block(frame, Rect::new(x - 0.04, FOOT, x + 0.04, seat.min.y), [-0.22, 0.21], &Side::UPRIGHT);
        model.bar(frame, [vec3(x, 0.3, -0.2), vec3(x, 0.88, -0.19)], 3, [0.06, 0.035]);
        lod1.face(frame, &[vec3(x, FOOT, 0.2), vec3(x, FOOT, -0.2), vec3(x, SEAT, -0.2), vec3(x, SEAT, 0.2)]);
    }
    prop("bench", "", model, lod1.two_sided()).boxed("wood", vec3(1.6, SEAT, 0.5)).socket("seat", vec3(0.0, SEAT, 0.04))
}

/// A hand cart with hay in its back half. It lies along X, with its shafts toward +X.
fn cart(skins: &Skins) -> Member {
    const FLOOR: f32 = 0.58;
    const WHEEL: f32 = 0.52;
    let boards = skins.boards.coloured(PINE * 0.88);
    let frame = skins.wood(OAK * 0.8);
    let low = corners(1.5, 0.8, FLOOR);
    let high = corners(1.7, 1.0, 1.0);
    let mut body = Mesh::build(|mesh| mesh.skirt(boards, [low, high]));
    let mut lod1 = body.clone();
    lod1.face(skins.hay, &high);
    body.floor(boards, &low);
    let mut model = body.two_sided();
    let hay = Foliage { skin: skins.hay, span: 1.5, tints: [rgb(0xc8c0b0), Vec3::ONE] };
    model.add(&hay.crown(&[Lobe { centre: vec3(-0.26, 0.98, 0.0), radii: vec3(0.6, 0.4, 0.49), corners: 15 }]));
    let hub = vec3(-0.15, WHEEL - 0.1, 0.0);
    model.rod([frame; 2], [hub - Vec3::Z * 0.66, hub + Vec3::Z * 0.66], 3, 0.07);
    for side in [-1.0, 1.0] {
        let axle = [0.52, 0.59].map(|z| hub + Vec3::Z * z * side);
        model.rod([skins.plain(IRON * 1.4), skins.wheel], axle, 10, WHEEL);
        let disc = Mesh::build(|mesh| mesh.face(skins.wheel, &ring(Vec3::ZERO, 6, WHEEL)));
        lod1.add(&disc.two_sided().tipped(90.0).moved(axle[0]));
        let shaft = [vec3(-0.6, FLOOR - 0.04, 0.36 * side), vec3(1.65, FLOOR + 0.04, 0.3 * side)];
        model.rod([frame; 2], shaft, 4, 0.045);
        lod1.bar(frame, shaft, 3, [0.05; 2]);
        model.leg(frame, [vec3(0.7, FOOT, 0.35 * side), vec3(0.62, FLOOR, 0.33 * side)], 4, [0.045; 2]);
    }
    let shift = Vec3::X * -0.4;
    prop("cart", "", model.moved(shift), lod1.moved(shift))
        .solid("wood", &[Rect::new(-1.25, 0.0, 1.2, 1.0)], across(1.2))
        .socket("loot", vec3(0.55, FLOOR + 0.01, 0.0) + shift)
}

fn woodpile(skins: &Skins) -> Member {
    let boards = skins.boards.coloured(WEATHERED * 1.1);
    let stack = Rect::centred(1.5, FOOT, 1.05);
    let mut model = Mesh::build(|mesh| mesh.block(skins.log_ends, stack, across(0.44), &[Side::Front, Side::Back]));
    let mut lod1 = model.clone();
    lod1.block(boards, stack, across(0.44), &[Side::Left, Side::Top, Side::Right]);
    model.block(skins.bark, stack, across(0.44), &[Side::Top]);
    for x in across(1.56) {
        let section = [(0.26, FOOT), (0.26, 1.12), (-0.26, 1.28), (-0.26, FOOT)];
        let span = [x - 0.03, x + 0.03];
        model.sweep(skins.wood(OAK * 0.8), span, &section[..2]);
        model.sweep(skins.wood(OAK * 0.8), span, &section[2..]);
        model.caps(skins.boards.coloured(OAK * 0.9), span, &section);
    }
    model.prism(boards, across(1.76), &[(0.3, 1.1), (0.3, 1.15), (-0.3, 1.34), (-0.3, 1.29)]);
    prop("woodpile", "", model, lod1).boxed("wood", vec3(1.62, 1.2, 0.54))
}

fn barrel(skins: &Skins) -> Member {
    let cask = |sides, profile: &[(f32, f32)]| {
        Mesh::build(|mesh| mesh.vessel([skins.staves, skins.barrel_head], Vec3::ZERO, sides, profile))
    };
    let model = cask(7, &[(0.29, -0.1), (0.36, 0.23), (0.36, 0.57), (0.29, 0.9)]);
    prop("barrel", "", model, cask(5, &[(0.35, -0.1), (0.35, 0.9)])).boxed("wood", vec3(0.62, 0.9, 0.62))
}

fn crates(skins: &Skins) -> Member {
    let mut model = Mesh::default();
    model.block(skins.braced, Rect::centred(0.74, -0.1, 0.6), across(0.7), &NO_BOTTOM);
    let lod1 = sunk_block(skins.braced, vec3(0.66, 0.95, 0.62));
    let upper = Mesh::build(|mesh| mesh.block(skins.braced, Rect::centred(0.5, 0.6, 1.04), across(0.5), &NO_BOTTOM));
    model.add(&upper.spun(19.0));
    prop("crate", "", model, lod1).boxed("wood", vec3(0.74, 1.04, 0.7))
}

fn trough(skins: &Skins) -> Member {
    let rings = [corners(1.5, 0.5, FOOT), corners(1.6, 0.6, 0.5), corners(1.42, 0.42, 0.5), corners(1.4, 0.4, 0.4)];
    let mut model = Mesh::build(|mesh| mesh.skirt(skins.stone.dimmed(0.9), [rings[0], rings[1]]));
    let mut lod1 = model.clone();
    lod1.face(skins.water, &rings[1]);
    model.skirt(skins.stone, [rings[1], rings[2]]);
    model.skirt(skins.stone.dimmed(0.7), [rings[2], rings[3]]);
    model.face(skins.water, &rings[3]);
    prop("trough", "", model, lod1).boxed("stone", vec3(1.6, 0.5, 0.6))
}

fn rubble(skins: &Skins) -> Member {
    let mound = |corners| {
        let stones = Foliage { skin: skins.scree, span: 1.7, tints: [rgb(0xc0c0c0), Vec3::ONE] };
        stones.crown(&[Lobe { centre: Vec3::Y * -0.2, radii: vec3(0.9, 0.68, 0.75), corners }])
    };
    let mut model = mound(11);
    let block = sunk_block(skins.stone.dimmed(0.88), vec3(0.36, 0.22, 0.26));
    model.add(&block.clone().tipped(12.0).spun(30.0).moved(vec3(0.5, 0.0, 0.4)));
    model.add(&block.tipped(-14.0).spun(-40.0).moved(vec3(-0.55, 0.02, 0.3)));
    model.rod([skins.wood(WEATHERED * 0.8); 2], [vec3(-0.6, 0.0, -0.3), vec3(0.5, 0.65, 0.05)], 3, 0.09);
    prop("rubble", "", model, mound(10)).boxed("stone", vec3(1.2, 0.35, 0.9))
}
