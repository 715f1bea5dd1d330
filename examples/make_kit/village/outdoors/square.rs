//! What stands in a street or a square: lamps, the well and market stalls.

use glam::{Vec3, vec2, vec3, vec4};

use super::paint::{STRIPES, Skins};
use super::{DEEP_FOOT, FOOT, landmark, prop, sunk_block};
use crate::village::furniture::shapes::{NO_BOTTOM, across, corners, ring};
use crate::village::furniture::{OAK, PINE, WALNUT};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Section, Side};
use crate::village::paint::brush::{IRON, rgb};
use crate::village::pieces::fixtures::FLAME;
use crate::village::skin::Skin;

pub fn members(skins: &Skins) -> Vec<Member> {
    vec![
        lamp(skins),
        well(skins),
        stall(skins, "red", skins.awnings[0], [0, 1, 2]),
        stall(skins, "blue", skins.awnings[1], [3, 3, 4]),
        stall(skins, "green", skins.awnings[2], [2, 4, 0]),
    ]
}

fn lamp(skins: &Skins) -> Member {
    let iron = skins.plain(IRON * 1.15);
    let panes = [(0.1, 2.56), (0.17, 2.95)];
    let mut model = Mesh::default();
    model.lathe(skins.stone, Vec3::ZERO, 4, &[(0.16, DEEP_FOOT), (0.15, 0.3), (0.05, 0.38)]);
    model.turned(iron, Vec3::ZERO, 6, &[(0.1, 0.33), (0.08, 0.9), (0.105, 0.96), (0.052, 1.06), (0.038, 2.48)]);
    model.rod([iron; 2], [vec3(-0.26, 2.3, 0.0), vec3(0.26, 2.3, 0.0)], 3, 0.026);
    model.lathe(iron, Vec3::ZERO, 4, &[(0.0, 2.4), panes[0]]);
    model.lathe(skins.horn, Vec3::ZERO, 4, &panes);
    model.floor(iron, &corners(0.44, 0.44, 2.95));
    model.lathe(iron, Vec3::ZERO, 4, &[(0.22, 2.95), (0.06, 3.1), (0.0, 3.28)]);

    let mut lod1 = Mesh::default();
    lod1.leg(skins.stone, [Vec3::Y * DEEP_FOOT, Vec3::Y * 0.35], 3, [0.19, 0.11]);
    lod1.leg(iron, [Vec3::Y * 0.35, Vec3::Y * 2.6], 3, [0.11, 0.05]);
    lod1.lathe(skins.horn, Vec3::ZERO, 4, &panes);
    lod1.lathe(iron, Vec3::ZERO, 4, &[(0.2, 2.95), (0.0, 3.18)]);
    prop("lamp", "", model, lod1).boxed("metal", vec3(0.24, 3.0, 0.24)).light(Vec3::Y * 2.76, FLAME)
}

fn well(skins: &Skins) -> Member {
    const EAVES: Section = (0.85, 2.0);
    const RIDGE: Section = (0.0, 2.7);
    let timber = skins.wood(WALNUT * 1.1);
    let span = across(2.1);
    let gable = [EAVES, RIDGE, (-EAVES.0, EAVES.1)];
    let slope = Mesh::build(|mesh| mesh.sweep(skins.roof, span, &gable[..2]));
    let roof = Mesh::build(|mesh| [0.0, 180.0].into_iter().for_each(|turn| mesh.add(&slope.clone().spun(turn))));
    let soffit = [(-EAVES.0, EAVES.1 - 0.09), (0.0, RIDGE.1 - 0.11), (EAVES.0, EAVES.1 - 0.09)];

    let mut model = roof.clone();
    model.turned(skins.masonry, Vec3::ZERO, 10, &[(0.84, FOOT), (0.8, 0.7)]);
    model.lathe(skins.stone, Vec3::ZERO, 10, &[(0.75, 0.69), (0.84, 0.7), (0.83, 0.85), (0.56, 0.85)]);
    model.turned(skins.masonry.dimmed(0.6), Vec3::ZERO, 10, &[(0.589, 0.85), (0.589, 0.4)]);
    model.face(skins.water.dimmed(0.7), &ring(Vec3::Y * 0.4, 10, 0.589));
    model.sweep(skins.boards.coloured(OAK), span, &soffit);
    model.prism(skins.plain(rgb(0xa05438)), across(2.16), &[(0.09, 2.64), (0.0, 2.75), (-0.09, 2.64)]);
    // The posts and the boards round the roof, for one of two halves that are alike.
    let mut half = Mesh::default();
    half.block(timber, Rect::new(0.63, 0.85, 0.77, 2.55), across(0.14), &Side::UPRIGHT);
    half.block(timber, Rect::new(0.65, 1.98, 0.75, 2.08), across(1.4), &[Side::Left, Side::Right, Side::Bottom]);
    half.sweep(timber, span, &[soffit[2], EAVES]);
    for x in span {
        let mut verge = [soffit[2], EAVES, RIDGE, soffit[1]].map(|(z, y)| vec3(x, y, z));
        if x > 0.0 {
            verge.reverse();
        }
        half.face(timber, &verge);
    }
    model.add(&half);
    model.add(&half.spun(180.0));
    let rope = skins.plain(rgb(0xc8b080));
    let iron = skins.plain(IRON * 1.3);
    model.bar(skins.wood(OAK), [vec3(-0.64, 1.62, 0.0), vec3(0.64, 1.62, 0.0)], 5, [0.08; 2]);
    model.rod([rope; 2], [vec3(-0.16, 1.62, 0.0), vec3(0.16, 1.62, 0.0)], 5, 0.11);
    model.bar(rope, [vec3(0.0, 1.6, 0.08), vec3(0.0, 1.15, 0.08)], 3, [0.018; 2]);
    model.vessel([skins.staves, skins.water], Vec3::Z * 0.08, 6, &[(0.12, 0.93), (0.16, 1.19)]);
    model.bar(iron, [vec3(0.76, 1.64, 0.0), vec3(0.88, 1.38, 0.08)], 3, [0.026; 2]);
    model.rod([iron; 2], [vec3(0.86, 1.39, 0.08), vec3(1.04, 1.39, 0.08)], 3, 0.026);

    let mut lod2 = roof;
    lod2.sweep(timber, span, &[gable[2], gable[0]]);
    lod2.caps(timber, span, &gable);
    let mut lod1 = lod2.clone();
    lod1.vessel([skins.masonry, skins.stone], Vec3::ZERO, 8, &[(0.85, FOOT), (0.85, 0.85)]);
    lod1.face(skins.water.dimmed(0.5), &ring(Vec3::Y * 0.88, 8, 0.58));
    lod2.vessel([skins.masonry, skins.stone.dimmed(0.8)], Vec3::ZERO, 5, &[(0.9, FOOT), (0.9, 0.85)]);
    for x in across(1.4) {
        lod1.leg(timber, [vec3(x, 0.85, 0.0), vec3(x, 2.0, 0.0)], 4, [0.1; 2]);
        lod2.leg(timber, [vec3(x, 0.85, 0.0), vec3(x, 2.4, 0.0)], 3, [0.14, 0.0]);
    }
    landmark("well", "", [model, lod1, lod2]).boxed("stone", vec3(1.6, 1.9, 1.6))
}

/// A market stall. `goods` picks the produce in its three trays.
fn stall(skins: &Skins, variant: &str, awning: Skin, goods: [usize; 3]) -> Member {
    const WIDTH: f32 = 2.6;
    const COUNTER: f32 = 0.85;
    let timber = skins.wood(OAK * 0.85);
    let boards = skins.boards.coloured(PINE * 0.9);
    let awning = awning.projected(vec4(1.0 / WIDTH, 0.0, 0.0, 0.5), vec4(0.0, 0.0, 0.0, 0.5));
    let cloth = |section: &[Section]| Mesh::build(|mesh| mesh.sweep(awning, across(WIDTH), section)).two_sided();
    let counter = Mesh::build(|mesh| mesh.block(boards, Rect::centred(2.3, FOOT, COUNTER), [-0.2, 0.64], &NO_BOTTOM));
    let canopy = [(0.8, 2.18), (0.3, 2.36), (-0.2, 2.64), (-0.8, 2.3), (-0.81, 2.1)];

    let mut model = cloth(&canopy);
    model.add(&counter);
    let mut lod1 = cloth(&[(0.81, 2.0), canopy[0], canopy[2], canopy[3]]);
    lod1.add(&counter);
    let mut lod2 = cloth(&[canopy[0], canopy[2], canopy[3]]);
    lod2.add(&sunk_block(boards, vec3(2.3, COUNTER, 1.2)));

    let stripe = WIDTH / f32::from(STRIPES);
    let mut valance = Mesh::default();
    for index in 0..STRIPES {
        let scallop = [vec2(0.0, 0.0), vec2(0.18, -0.2), vec2(0.82, -0.2), vec2(1.0, 0.0)];
        let corner = scallop.map(|at| vec3((f32::from(index) + at.x) * stripe - WIDTH / 2.0, 2.18 + at.y, 0.8));
        valance.face(awning, &corner);
    }
    model.add(&valance.two_sided());
    for x in across(2.36) {
        for (z, height) in [(0.66, 2.2), (-0.66, 2.34)] {
            let ends = [vec3(x, FOOT, z), vec3(x, height, z)];
            model.leg(timber, ends, 4, [0.06; 2]);
            lod1.leg(timber, ends, 3, [0.07; 2]);
        }
    }
    for (x, kind) in [-0.78, -0.14, 0.8].into_iter().zip(goods) {
        let low = corners(0.54, 0.6, COUNTER).map(|corner| corner + vec3(x, 0.0, 0.27));
        let rim = low.map(|corner| corner + Vec3::Y * (0.28 - 0.34 * corner.z));
        model.skirt(timber, [low, rim]);
        let produce = skins.produce[kind];
        let shares = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)];
        let peak = (rim[0].midpoint(rim[2]) + Vec3::Y * 0.12, vec2(0.5, 0.5));
        let pin = |index: usize| (rim[index % 4], shares[index % 4]);
        let mut heap = Mesh::default();
        for index in 0..4 {
            heap.pinned(produce, &[pin(index), pin(index + 1), peak]);
        }
        model.add(&heap.rounded());
        lod1.face(produce, &rim);
    }
    model.add(&sunk_block(skins.braced, vec3(0.5, 0.45, 0.42)).spun(6.0).moved(vec3(-0.7, 0.0, -0.48)));
    let basket = [skins.staves, skins.produce[goods[1]]];
    model.vessel(basket, vec3(0.7, 0.0, -0.48), 7, &[(0.2, FOOT), (0.26, 0.55)]);
    landmark("stall", variant, [model, lod1, lod2])
        .boxed("wood", vec3(2.45, COUNTER, 1.42))
        .socket("loot", vec3(0.33, COUNTER, 0.35))
}
