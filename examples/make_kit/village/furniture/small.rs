//! The small things that stand on tables and shelves.

use glam::{Vec3, vec2, vec3};

use super::hearths::taper;
use super::paint::Skins;
use super::shapes::{NO_BOTTOM, across, ring};
use super::{OAK, PINE, standing};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::brush::rgb;
use crate::village::pieces::fixtures::CANDLE;
use crate::village::skin::Skin;

pub fn members(skins: &Skins) -> Vec<Member> {
    let vessel = |skins, sides, profile: &[_]| Mesh::build(|mesh| mesh.vessel(skins, Vec3::ZERO, sides, profile));
    let pottery = |name, model| standing(name, model).with("surface", "tile");

    let mut candle = taper(skins, Vec3::Y * 0.02, 0.14);
    candle.turned(skins.brass(), Vec3::ZERO, 6, &[(0.06, 0.0), (0.0, 0.045)]);
    let mut jug = vessel([skins.delft, skins.mouth], 5, &[(0.055, 0.0), (0.09, 0.08), (0.048, 0.23)]);
    jug.add(&handle(skins.plain(rgb(0x4c6c9c)), [0.07, 0.21], 0.13));
    let mut mug = vessel([skins.staves, skins.mouth], 6, &[(0.052, 0.0), (0.045, 0.12)]);
    mug.add(&handle(skins.wood(OAK), [0.01, 0.115], 0.095));
    let jar = vessel([skins.slipware, skins.barrel_head], 6, &[(0.055, 0.0), (0.095, 0.11), (0.06, 0.18)]);
    let glass = [skins.plain(rgb(0x3c7450)), skins.plain(rgb(0xc8a068))];
    let bottle = vessel(glass, 4, &[(0.052, 0.0), (0.055, 0.13), (0.018, 0.175), (0.018, 0.26)]);
    let mut bowl = Mesh::build(|mesh| mesh.turned(skins.slipware, Vec3::ZERO, 7, &[(0.06, 0.0), (0.12, 0.075)]));
    bowl.turned(skins.slipware, Vec3::ZERO, 7, &[(0.12, 0.075), (0.0, 0.015)]);

    vec![
        standing("candle", candle).light(Vec3::Y * 0.2, CANDLE),
        standing("book_pile", book_pile(skins)),
        standing("book_row", book_row(skins)),
        pottery("pot_jug", jug.grounded()),
        pottery("pot_bowl", bowl),
        pottery("pot_jar", jar),
        pottery("pot_bottle", bottle),
        standing("mug", mug.grounded()),
        standing("food_loaf", loaf(skins)),
        standing("food_cheese", cheese(skins)),
        standing("food_apples", apples(skins)),
        standing("tool_mallet", mallet(skins)),
    ]
}

/// Makes the handle of a jug or a mug: a bent spindle that reaches toward +X, with both tips buried in the vessel.
fn handle(skin: Skin, [low, high]: [f32; 2], reach: f32) -> Mesh {
    let y = low + (high - low) * 0.7;
    let elbow = [vec3(reach - 0.025, y, 0.014), vec3(reach, y, 0.0), vec3(reach - 0.025, y, -0.014)];
    Mesh::build(|mesh| mesh.tube(skin, &[[vec3(0.03, low, 0.0); 3], elbow, [vec3(0.02, high, 0.0); 3]]))
}

fn book_pile(skins: &Skins) -> Mesh {
    let mut mesh = Mesh::default();
    let books = [(0.0, 0.24, 0.0, 0x4c6c94), (0.04, 0.21, 11.0, 0x64844c), (0.08, 0.18, -6.0, 0xb04434)];
    for (y, width, turn, colour) in books {
        let rect = Rect::centred(width, y, y + 0.04);
        let depths = across(width * 0.68);
        let mut book = Mesh::default();
        book.block(skins.cover.coloured(rgb(colour)), rect, depths, &[Side::Top, Side::Front]);
        book.block(skins.pages, rect, depths, &[Side::Left, Side::Right, Side::Back]);
        mesh.add(&book.spun(turn));
    }
    mesh
}

fn book_row(skins: &Skins) -> Mesh {
    let mut mesh = Mesh::default();
    let books = [(-0.09, 0.22, 0.15, 0xb04434), (-0.03, 0.18, 0.13, 0xc09848), (0.03, 0.2, 0.14, 0x4c6c94)];
    for (left, height, depth, colour) in books {
        let rect = Rect::new(left, 0.0, left + 0.058, height);
        let cover = skins.cover.coloured(rgb(colour));
        mesh.block(cover, rect, across(depth), &[Side::Left, Side::Right, Side::Front]);
        mesh.block(skins.pages, rect, across(depth), &[Side::Top, Side::Back]);
    }
    mesh
}

fn loaf(skins: &Skins) -> Mesh {
    let oval =
        |radius, y| ring(Vec3::Y * y, 6, radius).into_iter().map(|at| at * vec3(1.0, 1.0, 0.65)).collect::<Vec<_>>();
    let mut mesh = Mesh::default();
    mesh.tube(skins.plain(rgb(0xc4843c)), &[oval(0.125, 0.0), oval(0.125, 0.045), oval(0.085, 0.09)]);
    mesh.face(skins.crust, &oval(0.085, 0.09));
    mesh.rounded()
}

/// Makes a wheel of cheese with a wedge cut out.
fn cheese(skins: &Skins) -> Mesh {
    let rind = skins.plain(rgb(0xe0a030));
    let paste = skins.plain(rgb(0xf8e090));
    let low = ring(Vec3::ZERO, 7, 0.11);
    let high = ring(Vec3::Y * 0.08, 7, 0.11);
    let middle = Vec3::Y * 0.08;
    let mut mesh = Mesh::default();
    for (i, j) in (1..7).map(|i| (i, (i + 1) % 7)) {
        mesh.face(rind, &[low[i], low[j], high[j], high[i]]);
        mesh.face(rind, &[high[i], high[j], middle]);
    }
    mesh.face(paste, &[low[0], Vec3::ZERO, middle, high[0]]);
    mesh.face(paste, &[Vec3::ZERO, low[1], high[1], middle]);
    mesh
}

fn apples(skins: &Skins) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.turned(skins.delft, Vec3::ZERO, 6, &[(0.07, 0.0), (0.125, 0.065)]);
    let rim = ring(Vec3::Y * 0.065, 6, 0.125);
    let heap = ring(Vec3::Y * 0.115, 6, 0.07);
    let pin = |at: Vec3| (at, vec2(at.x, at.z) * 4.0 + 0.5);
    for (i, j) in (0..6).map(|i| (i, (i + 1) % 6)) {
        mesh.pinned(skins.apples, &[rim[i], rim[j], heap[j], heap[i]].map(pin));
    }
    mesh.pinned(skins.apples, &heap.into_iter().map(pin).collect::<Vec<_>>());
    mesh
}

fn mallet(skins: &Skins) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block(skins.wood(OAK * 0.85), Rect::new(0.06, 0.0, 0.13, 0.065), across(0.13), &NO_BOTTOM);
    mesh.rod([skins.wood(PINE); 2], [vec3(-0.13, 0.014, 0.0), vec3(0.07, 0.033, 0.0)], 4, 0.017);
    mesh
}
