//! Fences, hedges, walls and gates. Each runs from x = -1 to 1, and the baker stretches and shears it to fit.

use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};

use super::foliage::Foliage;
use super::paint::{COPING, Skins};
use super::{FOOT, prop};
use crate::village::furniture::WEATHERED;
use crate::village::furniture::shapes::{NO_BOTTOM, across};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect};
use crate::village::paint::brush::{ramp, rgb};
use crate::village::paint::noise::random;
use crate::village::skin::Skin;

const RUN: [f32; 2] = [-1.0, 1.0];
/// The state of a house below which its fence is broken.
const BROKEN: f32 = 0.35;
/// The stain of a sound fence and of the gate.
const LARCH: Vec3 = rgb(0xdcb888);
/// The distance between the middles of two pickets.
const PITCH: f32 = 0.25;

pub fn members(skins: &Skins) -> Vec<Member> {
    vec![
        fence(skins, false).condition([BROKEN, 1.0]),
        fence(skins, true).condition([0.0, BROKEN]),
        prop("hedge", "", hedge(skins, 3), hedge(skins, 1)).boxed("grass", vec3(2.0, 1.05, 0.5)),
        garden_wall(skins),
        gate(skins),
    ]
}

/// A flat board between two points of the plane at depth `z`. Its far end is cut on a slant, `point` metres long.
fn slat(skin: Skin, [from, to]: [Vec2; 2], width: f32, point: f32, z: f32) -> Mesh {
    let along = (to - from).normalize();
    let aside = along.perp() * width / 2.0;
    let corners = [from + aside, from - aside, to - aside - along * point, to + aside];
    Mesh::build(|mesh| mesh.face(skin, &corners.map(|corner| corner.extend(z)))).two_sided()
}

fn fence(skins: &Skins, broken: bool) -> Member {
    let stain = if broken { WEATHERED } else { LARCH };
    let frame = skins.wood(stain * 0.82);
    let low_rail = [vec2(-1.0, 0.28), vec2(1.0, 0.28)];
    let high_rail = [vec2(-1.0, 0.7), vec2(1.0, 0.7)];
    let mut model = Mesh::build(|mesh| mesh.block(frame, Rect::new(-1.0, FOOT, -0.88, 1.05), across(0.12), &NO_BOTTOM));
    let section = [(0.015, 0.64), (0.015, 0.74), (-0.05, 0.74), (0.015, 0.64)];
    model.sweep(frame, [-0.88, 1.0], &section);
    model.face(frame, &[2, 1, 0].map(|index| vec3(1.0, section[index].1, section[index].0)));
    let fallen_rail = [vec2(-0.95, 0.28), vec2(0.9, -0.02)];
    model.add(&slat(frame, if broken { fallen_rail } else { low_rail }, 0.09, 0.0, 0.012));
    for index in 1..8 {
        if broken && matches!(index, 3 | 6) {
            continue;
        }
        let draw = |seed| random(index, 0, seed) - 0.5;
        let x = -0.94 + PITCH * index as f32;
        let lean = draw(1) * if broken { 0.4 } else { 0.025 };
        let height = if broken && index == 4 { 0.5 } else { 0.97 + 0.05 * draw(2) };
        let wood = skins.wood(stain * (0.95 + 0.12 * draw(3)));
        model.add(&slat(wood, [vec2(x - lean * 0.5, FOOT + 0.02), vec2(x + lean * 0.5, height)], 0.15, 0.08, 0.028));
    }
    let mut lod1 = slat(frame, high_rail, 0.14, 0.0, 0.0);
    for x in [-0.84, -0.17, 0.5] {
        lod1.add(&slat(skins.wood(stain * 0.95), [vec2(x, FOOT), vec2(x, 0.96)], 0.3, 0.0, 0.03));
    }
    prop("fence", if broken { "broken" } else { "" }, model, lod1).boxed("wood", vec3(2.0, 1.0, 0.1))
}

/// A hedge of this many lumpy lengths. Both its ends have the same section, so that runs join.
fn hedge(skins: &Skins, lengths: i32) -> Mesh {
    let foliage = Foliage { skin: skins.leaves, span: 2.3, tints: [rgb(0x3c6438), rgb(0x84b04c)] };
    let round = [(0.23, FOOT), (0.26, 0.88), (0.0, 1.08), (-0.26, 0.88), (-0.23, FOOT)];
    let square = [(0.25, FOOT), (0.22, 1.0), (-0.22, 1.0), (-0.25, FOOT)];
    let section = if lengths > 1 { &round[..] } else { &square[..] };
    let point = |station: i32, index: usize| {
        let (z, y) = section[index];
        let is_fixed = station == 0 || station == lengths || y < 0.0;
        let push = |seed| if is_fixed { 0.0 } else { random(station, index as i32, seed) - 0.5 };
        vec3(2.0 * station as f32 / lengths as f32 - 1.0 + 0.3 * push(1), y + 0.16 * push(2), z + 0.06 * push(3))
    };
    let centre = Vec3::Y * 0.5;
    let sunlight = |at: Vec3| ramp(-0.3, 1.1, at.y);
    let side = |at: Vec3| (vec3(0.0, 0.1 + 0.2 * ramp(0.5, 1.0, at.y), at.z * 1.4).normalize(), sunlight(at));
    let mut mesh = Mesh::default();
    for station in 0..lengths {
        for index in 1..section.len() {
            let [a, d] = [index - 1, index].map(|index| point(station, index));
            let [b, c] = [index - 1, index].map(|index| point(station + 1, index));
            mesh.faces.extend([[a, b, c], [a, c, d]].map(|corners| foliage.face(corners, centre, side)));
        }
    }
    for index in 2..section.len() {
        let left = [0, index - 1, index].map(|index| point(0, index));
        let right = [0, index, index - 1].map(|index| point(lengths, index));
        mesh.faces.push(foliage.face(left, centre, |at| (Vec3::NEG_X, sunlight(at))));
        mesh.faces.push(foliage.face(right, centre, |at| (Vec3::X, sunlight(at))));
    }
    mesh
}

fn garden_wall(skins: &Skins) -> Member {
    const HEIGHT: f32 = 0.9;
    let up = vec4(0.0, 1.0, 0.0, -FOOT) / (HEIGHT - FOOT);
    let along = vec4(0.5, 0.0, 0.0, 0.5);
    let face = skins.dry_stone.projected(along, up);
    let end = skins.dry_stone.projected(vec4(0.0, 0.0, 0.5, 0.3), up);
    let top = skins.dry_stone.projected(along, Vec4::Z * 0.2 + Vec4::W * (COPING + 1.0) / 2.0);
    let section = [(0.175, FOOT), (0.13, HEIGHT), (-0.13, HEIGHT), (-0.175, FOOT)];
    let mut model = Mesh::default();
    for (skin, edge) in [face, top, face].into_iter().zip(section.windows(2)) {
        model.sweep(skin, RUN, edge);
    }
    model.caps(end, RUN, &section);
    let ridge = [section[0], (0.0, HEIGHT), section[3]];
    let mut lod1 = Mesh::build(|mesh| mesh.sweep(face, RUN, &ridge));
    lod1.caps(end, RUN, &ridge);
    prop("garden_wall", "", model, lod1).boxed("stone", vec3(2.0, HEIGHT, 0.35))
}

fn gate(skins: &Skins) -> Member {
    const POST: f32 = 0.16;
    let frame = skins.wood(LARCH * 0.8);
    let mut model = Mesh::default();
    let mut lod1 = Mesh::default();
    for x in across(2.0 - POST) {
        model.lathe(frame, Vec3::X * x, 4, &[(POST / 2.0, FOOT), (POST / 2.0, 1.2), (0.0, 1.3)]);
        lod1.leg(frame, [vec3(x, FOOT, 0.0), vec3(x, 1.25, 0.0)], 3, [POST / 2.0; 2]);
    }
    // The leaf is built along +X from its hinge, and then swung open.
    let swung = |leaf: Mesh| leaf.spun(90.0).moved(vec3(-0.9, 0.0, -POST / 2.0));
    let mut leaf = slat(frame, [vec2(0.05, 0.3), vec2(1.55, 0.8)], 0.09, 0.0, -0.012);
    let mut far_leaf = Mesh::default();
    for y in [0.3, 0.8] {
        let rail = slat(frame, [vec2(0.0, y), vec2(1.6, y)], 0.1, 0.0, 0.0);
        leaf.add(&rail);
        far_leaf.add(&rail);
    }
    for (index, height) in [0.95, 1.02, 1.07, 1.09, 1.07, 1.02, 0.95].into_iter().enumerate() {
        let x = 0.1 + 0.238 * index as f32;
        leaf.add(&slat(skins.wood(LARCH), [vec2(x, 0.12), vec2(x, height)], 0.14, 0.05, 0.016));
    }
    model.add(&swung(leaf));
    lod1.add(&swung(far_leaf));
    let posts = [Rect::new(-1.0, 0.0, POST - 1.0, 1.2), Rect::new(1.0 - POST, 0.0, 1.0, 1.2)];
    prop("gate", "", model, lod1).solid("wood", &posts, across(POST))
}
