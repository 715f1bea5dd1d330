//! Beds, with their heads toward -Z.

use glam::{Vec3, vec3};

use super::paint::Skins;
use super::shapes::{across, corners};
use super::{FINE, OAK, PINE, WALNUT, WEATHERED, standing};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::pieces::WORN;
use crate::village::skin::Skin;

const LENGTH: f32 = 1.95;
const SINGLE: f32 = 0.9;
const DOUBLE: f32 = 1.35;
/// The height of the top of a mattress.
const MATTRESS: f32 = 0.52;

pub fn members(skins: &Skins) -> Vec<Member> {
    let [patchwork, stars, plaid] = skins.quilts;
    vec![
        bed(skins, "bed_single_patchwork", SINGLE, patchwork, OAK),
        bed(skins, "bed_single_stars", SINGLE, stars, PINE),
        bed(skins, "bed_single_plaid", SINGLE, plaid, WALNUT),
        bed(skins, "bed_double_patchwork", DOUBLE, patchwork, OAK),
        bed(skins, "bed_double_stars", DOUBLE, stars, WALNUT).condition(FINE),
        pallet(skins),
    ]
}

fn bed(skins: &Skins, name: &str, width: f32, quilt: Skin, stain: Vec3) -> Member {
    const POST: f32 = 0.08;
    const RAIL: f32 = 0.18;
    let wood = skins.wood(stain);
    let panel = skins.panels.coloured(stain);
    let between = width - POST;
    let end = (LENGTH - POST) / 2.0;
    let mut mesh = Mesh::default();
    for foot in corners(between, LENGTH - POST, 0.0) {
        mesh.post(wood, foot, if foot.z < 0.0 { 0.94 } else { 0.68 }, POST * 0.707);
    }
    for (z, top) in [(-end, 0.89), (end, 0.61)] {
        let rect = Rect::centred(between, RAIL, top);
        let depths = [z - 0.02, z + 0.02];
        mesh.block(panel, rect, depths, &[Side::Front, Side::Back]);
        mesh.block(wood, rect, depths, &[Side::Top]);
    }
    let rails = Rect::centred(width - 0.04, RAIL, 0.31);
    mesh.block(wood, rails, across(2.0 * end + 0.04), &[Side::Left, Side::Right, Side::Bottom]);

    // The bedding is modelled along X with its head toward +X, and then turned. The boards hide both its ends.
    let half = rails.max.x;
    let section =
        [(half, 0.31), (half, 0.45), (half - 0.09, MATTRESS), (0.09 - half, MATTRESS), (-half, 0.45), (-half, 0.31)];
    let mut bedding = Mesh::default();
    for (skin, span) in [(quilt, [-end, 0.26]), (skins.sheet, [0.26, end])] {
        bedding.drape(skin, span, &section);
    }
    mesh.add(&bedding.spun(90.0));
    let pillows: &[f32] = if width > SINGLE { &[-0.28, 0.28] } else { &[0.0] };
    for &x in pillows {
        mesh.cushion(skins.pillow, vec3(x, MATTRESS - 0.005, 0.22 - end), vec3(0.55, 0.1, 0.4));
    }
    standing(name, mesh).socket("bed", Vec3::Y * MATTRESS)
}

/// Makes a poor bed: a box of straw, with a blanket thrown over it.
fn pallet(skins: &Skins) -> Member {
    let wood = skins.wood(WEATHERED);
    let mut mesh = Mesh::default();
    mesh.block(wood, Rect::centred(SINGLE, 0.0, 0.22), across(LENGTH), &Side::UPRIGHT);
    mesh.cushion(skins.straw, Vec3::Y * 0.22, vec3(SINGLE, 0.1, LENGTH));
    let blanket = skins.quilts[2].coloured(vec3(0.85, 0.72, 0.7));
    let folds = [
        (vec3(0.0, 0.31, 0.25), vec3(0.66, 0.06, 0.95), 7.0),
        (vec3(0.03, 0.31, -0.16), vec3(0.66, 0.12, 0.32), -16.0),
    ];
    for (at, size, turn) in folds {
        mesh.add(&Mesh::build(|heap| heap.cushion(blanket, Vec3::ZERO, size)).spun(turn).moved(at));
    }
    let bolster =
        Mesh::build(|pad| pad.cushion(skins.pillow.coloured(vec3(0.8, 0.72, 0.58)), Vec3::ZERO, vec3(0.48, 0.09, 0.3)));
    mesh.add(&bolster.spun(14.0).moved(vec3(-0.04, 0.315, -0.66)));
    standing("bed_straw", mesh).condition(WORN).socket("bed", Vec3::Y * 0.34)
}
