//! Chairs, stools, benches and couches.

use glam::{Vec3, vec3};

use super::paint::Skins;
use super::shapes::{across, corners, ring};
use super::tables::trestle;
use super::{FINE, OAK, PINE, WALNUT, WEATHERED, standing};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::skin::Skin;

/// The height of a chair's seat.
const SEAT: f32 = 0.45;

pub fn members(skins: &Skins) -> Vec<Member> {
    let seats = |name, model, y, z, places: &[f32]| {
        places.iter().fold(standing(name, model), |member, &x| member.socket("seat", vec3(x, y, z)))
    };
    let [red, green] = skins.upholstery;
    vec![
        seats("chair_ladder", ladder_back(skins, OAK), SEAT, 0.02, &[0.0]),
        seats("chair_plank", plank_back(skins), SEAT, 0.02, &[0.0]),
        standing("chair_toppled", toppled(skins)).with("fits", "toppled_chair"),
        seats("stool", stool(skins), 0.46, 0.0, &[0.0]),
        seats("bench", trestle(skins, OAK, vec3(1.2, 0.46, 0.34)), 0.46, 0.0, &[-0.3, 0.3]),
        seats("armchair", settle(skins, red, WALNUT, vec3(0.68, 1.0, 0.66), 1), SEAT, 0.06, &[0.0]).condition(FINE),
        seats("couch", settle(skins, green, OAK, vec3(1.45, 1.0, 0.58), 2), SEAT, 0.06, &[-0.33, 0.33]),
    ]
}

/// The radius of a chair's leg.
const LEG: f32 = 0.028;

fn feet() -> [Vec3; 4] {
    corners(0.38, 0.38, 0.0)
}

fn ladder_back(skins: &Skins, stain: Vec3) -> Mesh {
    let wood = skins.wood(stain);
    let mut mesh = Mesh::build(|mesh| mesh.board([skins.rush, wood], [0.44; 2], [SEAT - 0.045, SEAT]));
    for foot in feet() {
        if foot.z < 0.0 {
            mesh.post(wood, foot, 0.95, LEG);
        } else {
            mesh.leg(wood, [foot, foot.with_y(SEAT - 0.045)], 4, [LEG; 2]);
        }
    }
    for y in [0.62, 0.81] {
        mesh.sweep(wood, across(0.36), &[(-0.18, y), (-0.18, y + 0.1), (-0.205, y + 0.05), (-0.18, y)]);
    }
    mesh
}

fn toppled(skins: &Skins) -> Mesh {
    let mut mesh = ladder_back(skins, WEATHERED);
    for foot in feet() {
        mesh.floor(skins.wood(WEATHERED), &ring(foot, 4, LEG));
    }
    mesh.tipped(-90.0).grounded()
}

fn plank_back(skins: &Skins) -> Mesh {
    let wood = skins.wood(PINE);
    let mut mesh = Mesh::build(|mesh| mesh.board([wood; 2], [0.44, 0.42], [SEAT - 0.04, SEAT]));
    for (foot, head) in feet().into_iter().zip(corners(0.27, 0.27, SEAT - 0.04)) {
        mesh.leg(wood.dimmed(0.9), [foot, head], 3, [0.024, 0.034]);
    }
    // The chair's back is modelled lying flat, with its top toward -Z, and then tipped up.
    let outline = |y| {
        [(-0.12, 0.0), (0.12, 0.0), (0.2, -0.4), (0.1, -0.52), (-0.1, -0.52), (-0.2, -0.4)].map(|(x, z)| vec3(x, y, z))
    };
    let mut back = Mesh::build(|back| back.skirt(wood, [outline(0.0), outline(0.03)]));
    back.face(skins.splat, &outline(0.03));
    let [a, b, c, d, e, f] = outline(0.0);
    back.face(skins.splat, &[b, a, f, e, d, c]);
    mesh.add(&back.tipped(84.0).moved(vec3(0.0, SEAT - 0.017, -0.165)));
    mesh
}

fn stool(skins: &Skins) -> Mesh {
    let wood = skins.wood(OAK);
    let mut mesh = Mesh::default();
    mesh.rod([wood, skins.boards.coloured(PINE)], [Vec3::Y * 0.41, Vec3::Y * 0.46], 7, 0.18);
    for (foot, head) in ring(Vec3::ZERO, 3, 0.165).into_iter().zip(ring(Vec3::Y * 0.41, 3, 0.09)) {
        mesh.leg(wood, [foot, head], 3, [0.026, 0.036]);
    }
    mesh
}

/// Makes a panelled box seat with arms, and two cushions for each of its `places`.
fn settle(skins: &Skins, cloth: Skin, stain: Vec3, size: Vec3, places: u8) -> Mesh {
    const ARM: f32 = 0.06;
    const BOX: f32 = 0.36;
    let wood = skins.wood(stain);
    let panel = skins.panels.coloured(stain);
    let [back, front] = across(size.z);
    let inside = size.x - 2.0 * ARM;
    let mut mesh = Mesh::default();
    let rest = Rect::centred(size.x, 0.0, size.y);
    let depths = [back, back + 0.05];
    mesh.block(panel, rest, depths, &[Side::Front, Side::Back]);
    mesh.block(wood, rest, depths, &Side::ARCH);
    for left in [-size.x / 2.0, inside / 2.0] {
        let section = [(front, 0.0), (front, 0.58), (front - 0.07, 0.65), (depths[1], 0.7), (depths[1], 0.0)];
        mesh.sweep(wood, [left, left + ARM], &section[..4]);
        mesh.caps(skins.boards.coloured(stain), [left, left + ARM], &section);
    }
    let seat = Rect::centred(inside, 0.0, BOX);
    mesh.front(panel, seat, front - 0.02);
    mesh.block(wood, seat, [depths[1], front - 0.02], &[Side::Top, Side::Bottom]);
    let width = inside / f32::from(places);
    for place in 0..places {
        let x = (f32::from(place) + 0.5) * width - inside / 2.0;
        mesh.cushion(cloth, vec3(x, BOX, 0.015), vec3(width, SEAT - BOX, size.z - 0.07));
        let pad = Mesh::build(|pad| pad.cushion(cloth, Vec3::ZERO, vec3(width, 0.09, 0.52)));
        mesh.add(&pad.tipped(90.0).moved(vec3(x, 0.69, depths[1])));
    }
    mesh
}
