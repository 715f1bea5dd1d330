//! Bushes, flowers, vegetables and hay.

use glam::{Vec3, vec2, vec3};

use super::foliage::{Foliage, Lobe};
use super::paint::Skins;
use super::{FOOT, prop};
use crate::village::furniture::OAK;
use crate::village::furniture::shapes::{across, corners, ring};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::brush::{ramp, rgb};
use crate::village::paint::noise::random;

/// The height of a vegetable bed's soil.
const SOIL: f32 = 0.1;

pub fn members(skins: &Skins) -> Vec<Member> {
    let green = Foliage { skin: skins.leaves, span: 2.2, tints: [rgb(0x40683c), rgb(0x94bc50)] };
    let flowering = Foliage { skin: skins.flowers, span: 1.35, tints: [rgb(0x98a4a0), Vec3::ONE] };
    vec![
        bush("green", green),
        bush("flowering", flowering),
        planter(skins, Foliage { span: 1.16, ..flowering }),
        vegetables(skins, "green", [0xa4d474, 0x8cc488]),
        vegetables(skins, "red", [0xa878b0, 0xb8dc6c]),
        haystack(skins),
    ]
}

fn bush(variant: &str, foliage: Foliage) -> Member {
    let model = foliage.crown(&[Lobe::new([0.0, 0.3, 0.0], [0.66, 0.7], 21)]);
    let skin = foliage.skin.coloured(foliage.tints[0].lerp(foliage.tints[1], 0.75));
    let lod1 = Mesh::build(|mesh| mesh.vessel([skin; 2], Vec3::ZERO, 5, &[(0.7, FOOT), (0.38, 0.85)]));
    prop("bush", variant, model, lod1).boxed("grass", vec3(0.8, 0.85, 0.8))
}

fn planter(skins: &Skins, foliage: Foliage) -> Member {
    let boards = skins.boards.coloured(OAK);
    let rect = Rect::centred(1.1, FOOT, 0.36);
    let mut model = Mesh::build(|mesh| mesh.block(boards, rect, across(0.38), &Side::UPRIGHT));
    let mut lod1 = model.clone();
    lod1.face(skins.flowers, &corners(1.1, 0.38, 0.36));

    let rim = corners(1.1, 0.38, 0.36);
    let shoulder = corners(1.16, 0.44, 0.52);
    let [left, right] = [vec3(-0.36, 0.72, 0.0), vec3(0.34, 0.68, 0.0)];
    let [a, b, c, d] = shoulder;
    let mut triangles =
        vec![[a, b, right], [a, right, left], [b, c, right], [c, d, left], [c, left, right], [d, a, left]];
    for side in 0..4 {
        let next = (side + 1) % 4;
        triangles.extend([[rim[side], rim[next], shoulder[next]], [rim[side], shoulder[next], shoulder[side]]]);
    }
    let shading = |at: Vec3| (vec3(at.x * 0.3, at.y - 0.3, at.z).normalize(), ramp(0.3, 0.55, at.y));
    model.faces.extend(triangles.into_iter().map(|triangle| foliage.face(triangle, Vec3::Y * 0.5, shading)));
    prop("planter", "", model, lod1).boxed("wood", vec3(1.1, 0.55, 0.4))
}

/// A bed with two rows of cabbages, in these colours.
fn vegetables(skins: &Skins, variant: &str, colours: [u32; 2]) -> Member {
    let top = corners(2.24, 1.06, SOIL);
    let mut model = Mesh::build(|mesh| mesh.face(skins.soil, &top));
    model.skirt(skins.soil, [corners(2.4, 1.2, FOOT), top]);
    let mut lod1 = model.clone();
    for (row, z) in across(0.54).into_iter().enumerate() {
        let skin = skins.cabbage.coloured(rgb(colours[row]));
        for column in 0..5 {
            let draw = random(column, row as i32, 1);
            let foot = vec3(0.44 * (column - 2) as f32, SOIL, z);
            let radius = 0.22 + 0.04 * draw;
            let rim = ring(Vec3::ZERO, 5, radius);
            let pin = |at: Vec3| (at, vec2(at.x, -at.z) / (2.2 * radius) + 0.5);
            let mut head = Mesh::default();
            for side in 0..5 {
                head.pinned(skin, &[rim[side], rim[(side + 1) % 5], Vec3::Y * radius * 0.8].map(pin));
            }
            model.add(&head.rounded().spun(72.0 * draw).moved(foot));
        }
        let ridge = [(z + 0.18, SOIL), (z, SOIL + 0.14), (z - 0.18, SOIL)];
        lod1.sweep(skins.plain(rgb(colours[row]) * 0.72), across(2.1), &ridge);
    }
    prop("vegetables", variant, model, lod1).without_collision().with("surface", "earth")
}

fn haystack(skins: &Skins) -> Member {
    let mut model = Mesh::default();
    model.turned(skins.hay, Vec3::ZERO, 7, &[(1.0, FOOT), (1.05, 0.85), (0.66, 1.65), (0.0, 2.1)]);
    model.leg(skins.wood(OAK * 0.8), [Vec3::Y * 2.0, vec3(0.04, 2.6, 0.0)], 3, [0.07, 0.0]);
    let lod1 = Mesh::build(|mesh| mesh.turned(skins.hay, Vec3::ZERO, 5, &[(1.1, FOOT), (1.0, 1.15), (0.0, 2.1)]));
    prop("haystack", "", model, lod1).boxed("grass", vec3(1.7, 1.7, 1.7))
}
