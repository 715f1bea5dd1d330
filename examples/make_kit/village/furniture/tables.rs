//! Tables, the desk, the workbench and the anvil.

use glam::{Vec3, vec3};

use super::paint::Skins;
use super::shapes::{NO_ENDS, across, corners};
use super::{FINE, OAK, PINE, WALNUT, standing};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::brush::IRON;

const HEIGHT: f32 = 0.76;

pub fn members(skins: &Skins) -> Vec<Member> {
    vec![
        standing("table_long", trestle(skins, OAK, vec3(1.4, HEIGHT, 0.8))),
        standing("table_square", square_table(skins)),
        standing("table_cloth", table_with_cloth(skins)).condition(FINE),
        standing("desk", desk(skins)),
        standing("workbench", workbench(skins)),
        standing("anvil", anvil(skins)).with("surface", "metal"),
    ]
}

/// Makes the four legs for a top of `size`. They are `size.y` high, and `radii` gives their radius at the foot and at
/// the head.
fn legs(skins: &Skins, stain: Vec3, size: Vec3, radii: [f32; 2]) -> Mesh {
    let mut mesh = Mesh::default();
    for foot in corners(size.x - 0.16, size.z - 0.16, 0.0) {
        mesh.leg(skins.wood(stain), [foot, foot.with_y(size.y)], 4, radii);
    }
    mesh
}

/// Makes a table or a bench: a top on two planks that narrow in the middle, with a bar between them.
pub fn trestle(skins: &Skins, stain: Vec3, size: Vec3) -> Mesh {
    let wood = skins.wood(stain * 0.9);
    let under = size.y - 0.05;
    let waist = size.y * 0.45;
    let reach = size.x / 2.0 - 0.18;
    let mut mesh = Mesh::build(|mesh| mesh.board(skins.top(stain), [size.x, size.z], [under, size.y]));
    for x in [-reach, reach] {
        let level = |share: f32, y| corners(0.05, size.z * share, y).map(|corner| corner + Vec3::X * x);
        mesh.skirt(wood, [level(0.85, 0.0), level(0.36, waist)]);
        mesh.skirt(wood, [level(0.36, waist), level(0.75, under)]);
    }
    mesh.block(wood, Rect::centred(2.0 * reach, waist - 0.04, waist + 0.04), across(0.04), &NO_ENDS);
    mesh
}

fn square_table(skins: &Skins) -> Mesh {
    let mut mesh = legs(skins, OAK, vec3(0.85, 0.62, 0.85), [0.032, 0.05]);
    mesh.board(skins.top(PINE), [0.85; 2], [0.72, HEIGHT]);
    let apron = Rect::centred(0.78, 0.62, 0.72);
    mesh.block(skins.wood(OAK), apron, across(0.78), &Side::UPRIGHT);
    mesh.block(skins.wood(OAK), apron, across(0.78), &[Side::Bottom]);
    mesh
}

fn table_with_cloth(skins: &Skins) -> Mesh {
    let hem = corners(1.4, 0.8, 0.56);
    let top = corners(1.35, 0.75, HEIGHT);
    let mut mesh = legs(skins, WALNUT, vec3(1.35, 0.56, 0.75), [0.032, 0.05]);
    mesh.face(skins.tablecloth, &top);
    mesh.skirt(skins.hem, [hem, top]);
    mesh.floor(skins.wood(WALNUT), &hem);
    mesh
}

fn desk(skins: &Skins) -> Mesh {
    let wood = skins.wood(WALNUT);
    let drawers = Rect::centred(0.94, 0.58, 0.725);
    let mut mesh = legs(skins, WALNUT, vec3(1.0, 0.58, 0.55), [0.025, 0.045]);
    mesh.carcass([skins.drawers, wood], drawers, across(0.49));
    mesh.block(wood, drawers, across(0.49), &[Side::Bottom]);
    mesh.board([skins.blotter, wood], [1.0, 0.55], [0.725, HEIGHT]);
    mesh
}

fn workbench(skins: &Skins) -> Mesh {
    let mut mesh = legs(skins, OAK, vec3(1.5, 0.79, 0.52), [0.06; 2]);
    mesh.board(skins.top(PINE), [1.6, 0.52], [0.79, 0.88]);
    mesh.block(skins.boards.coloured(OAK), Rect::centred(1.34, 0.2, 0.24), across(0.34), &Side::ALL);
    mesh.block(skins.wood(WALNUT), Rect::new(-0.68, 0.68, -0.4, 0.9), [0.255, 0.31], &Side::ALL);
    mesh.rod([skins.plain(IRON * 1.6); 2], [vec3(-0.6, 0.66, 0.322), vec3(-0.5, 0.86, 0.322)], 3, 0.018);
    mesh.grounded()
}

fn anvil(skins: &Skins) -> Mesh {
    let iron = skins.plain(IRON * 1.45);
    let bright = skins.plain(IRON * 2.6);
    let level = |width, depth, y| corners(width, depth, y).map(|corner| corner - Vec3::X * 0.1 * (y - 0.45) / 0.3);
    let waist = level(0.13, 0.08, 0.56);
    let belly = level(0.32, 0.13, 0.66);
    let face = level(0.4, 0.13, 0.75);
    let mut mesh = Mesh::default();
    mesh.vessel([skins.bark, skins.log_end], Vec3::ZERO, 7, &[(0.21, 0.0), (0.19, 0.45)]);
    mesh.tube(iron, &[level(0.26, 0.18, 0.45), waist, belly, face]);
    mesh.face(bright, &face);
    mesh.tube(bright.dimmed(0.8), &[[belly[1], belly[2], face[2], face[1]], [vec3(0.3, 0.735, 0.0); 4]]);
    mesh
}
