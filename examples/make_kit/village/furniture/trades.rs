//! The furniture of buildings that are not homes: a church, a market hall, a barn and a warehouse.

use glam::{Vec3, vec3};

use super::paint::Skins;
use super::shapes::{NO_BOTTOM, NO_ENDS, across, corners};
use super::tables::trestle;
use super::{OAK, PINE, WALNUT, standing};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};

pub fn members(skins: &Skins) -> Vec<Member> {
    let seats = [-0.5, 0.5].map(|x| vec3(x, 0.45, 0.05));
    vec![
        standing("altar", altar(skins)).with("surface", "stone"),
        seats.into_iter().fold(standing("pew", pew(skins)), |pew, at| pew.socket("seat", at)),
        standing("stall", stall(skins)),
        standing("hay_low", bales(skins, &[[-0.42, 0.0], [0.42, 0.0]])).with("surface", "cloth"),
        standing("hay_high", bales(skins, &[[-0.42, 0.0], [0.42, 0.0], [-0.05, 1.0], [0.03, 2.0]]))
            .with("surface", "cloth"),
        standing("goods_low", crates(skins, &[[-0.38, 0.0], [0.38, 0.0]])),
        standing("goods_high", crates(skins, &[[-0.38, 0.0], [0.38, 0.0], [-0.2, 1.0]])),
    ]
}

/// Makes a table under a cloth, with a cross between two candlesticks.
fn altar(skins: &Skins) -> Mesh {
    const TOP: f32 = 1.0;
    let mut mesh = Mesh::default();
    mesh.block(skins.panels.coloured(WALNUT), Rect::centred(1.8, 0.0, 0.75), across(0.76), &Side::UPRIGHT);
    mesh.skirt(skins.hem, [corners(1.9, 0.86, 0.7), corners(1.86, 0.82, TOP)]);
    mesh.floor(skins.wood(WALNUT), &corners(1.9, 0.86, 0.7));
    mesh.face(skins.tablecloth, &corners(1.86, 0.82, TOP));
    mesh.block(skins.brass(), Rect::centred(0.07, TOP, 2.0), [-0.28, -0.22], &NO_BOTTOM);
    mesh.block(skins.brass(), Rect::centred(0.5, 1.64, 1.71), [-0.275, -0.225], &Side::ALL);
    for x in [-0.6, 0.6] {
        let foot = vec3(x, TOP, -0.2);
        mesh.turned(skins.brass(), foot, 4, &[(0.08, 0.0), (0.02, 0.06), (0.03, 0.3)]);
        mesh.vessel([skins.sheet; 2], foot, 4, &[(0.03, 0.3), (0.025, 0.55)]);
    }
    mesh
}

fn pew(skins: &Skins) -> Mesh {
    const LENGTH: f32 = 2.0;
    const END: f32 = 0.06;
    let wood = skins.wood(OAK);
    let inside = LENGTH - 2.0 * END;
    let mut mesh = Mesh::default();
    mesh.block(wood, Rect::centred(inside, 0.41, 0.45), [-0.2, 0.22], &NO_ENDS);
    mesh.block(skins.panels.coloured(OAK), Rect::centred(inside, 0.3, 0.92), [-0.24, -0.2], &NO_ENDS);
    let section = [(0.25, 0.0), (0.25, 0.6), (-0.1, 0.98), (-0.25, 0.98), (-0.25, 0.0)];
    for left in [-LENGTH / 2.0, inside / 2.0] {
        mesh.sweep(skins.wood(WALNUT), [left, left + END], &section);
        mesh.caps(skins.planks.coloured(WALNUT), [left, left + END], &section);
    }
    mesh
}

/// Makes a trestle with trays of apples and loaves on it.
fn stall(skins: &Skins) -> Mesh {
    let mut mesh = trestle(skins, PINE, vec3(1.8, 0.8, 0.8));
    for (x, goods) in [(-0.58, skins.apples), (0.0, skins.crust), (0.58, skins.apples)] {
        let tray = Rect::new(x - 0.25, 0.8, x + 0.25, 0.94);
        mesh.block(skins.wood(OAK), tray, across(0.6), &Side::UPRIGHT);
        mesh.block(goods, tray, across(0.6), &[Side::Top]);
    }
    mesh
}

/// Stacks bales of hay. Each place is a distance along X, and a number of bales from the floor.
fn bales(skins: &Skins, places: &[[f32; 2]]) -> Mesh {
    stack(places, vec3(0.8, 0.42, 0.55), |mesh, rect, depths| mesh.block(skins.straw, rect, depths, &Side::ALL))
}

fn crates(skins: &Skins, places: &[[f32; 2]]) -> Mesh {
    stack(places, Vec3::splat(0.72), |mesh, rect, depths| mesh.block(skins.braced, rect, depths, &Side::ALL))
}

fn stack(places: &[[f32; 2]], size: Vec3, block: impl Fn(&mut Mesh, Rect, [f32; 2])) -> Mesh {
    let mut mesh = Mesh::default();
    for &[x, layer] in places {
        let rect = Rect::new(x - size.x / 2.0, layer * size.y, x + size.x / 2.0, (layer + 1.0) * size.y);
        block(&mut mesh, rect, across(size.z - 0.04 * layer));
    }
    mesh
}
