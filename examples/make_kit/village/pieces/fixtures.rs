//! Lamps and signs. Each has its origin where it is fixed to the wall, and reaches toward +Z.

use glam::{Vec3, vec3};

use super::{plain, timber};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::Tiles;
use crate::village::paint::brush::IRON;
use crate::village::paint::details::{Emblem, SIGN};
use crate::village::paint::wood::JOINERY;
use crate::village::skin::{Material, Skin};

/// The colour of the light from a lantern or a fire, in linear RGB.
pub const FLAME: [f32; 3] = [1.0, 0.7, 0.4];
/// The colour of the light from a candle, in linear RGB.
pub const CANDLE: [f32; 3] = [1.0, 0.76, 0.5];
/// How far a bracket reaches into the wall, whose face may lie behind its timbers.
const SUNK: f32 = -0.06;

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let mut members = vec![
        hanging_lamp(tiles, "lantern", "", 0.24, 0.85),
        hanging_lamp(tiles, "prop", "lamp", 0.55, 1.4).with("fits", "lamp"),
        sconce(tiles),
    ];
    members.extend(Emblem::ALL.map(|emblem| sign(tiles, emblem)));
    members
}

fn horn(tiles: &Tiles) -> Skin {
    Skin::whole(tiles.horn).of(Material::Glow)
}

/// Makes an iron arm that reaches out from just above the origin, with a strut below it.
fn bracket(tiles: &Tiles, reach: f32, prop: f32) -> Mesh {
    let iron = plain(tiles, IRON);
    let mut mesh = Mesh::default();
    mesh.prism(iron, [-0.014, 0.014], &[(SUNK, 0.0), (reach, 0.0), (reach, 0.03), (SUNK, 0.03)]);
    let section = [(SUNK, -prop - 0.04), (prop, 0.0), (prop - 0.04, 0.0), (SUNK, -prop)];
    mesh.sweep(iron, [-0.01, 0.01], &section[..2]);
    mesh.sweep(iron, [-0.01, 0.01], &section[2..]);
    mesh.caps(iron, [-0.01, 0.01], &section);
    mesh
}

fn hanging_lamp(tiles: &Tiles, kind: &'static str, name: &str, reach: f32, scale: f32) -> Member {
    let part = |skin, profile: &[(f32, f32)]| {
        let scaled: Vec<_> = profile.iter().map(|&(half, y)| (half * scale, y * scale)).collect();
        Mesh::build(|mesh| mesh.lathe(skin, Vec3::Z * reach, 4, &scaled))
    };
    let iron = plain(tiles, IRON);
    let mut lod1 = part(horn(tiles), &[(0.07, -0.35), (0.1, -0.12)]);
    lod1.add(&part(iron, &[(0.13, -0.12), (0.0, 0.01)]));
    let mut model = lod1.clone();
    model.add(&part(iron, &[(0.0, -0.12), (0.13, -0.12)]));
    model.add(&part(iron, &[(0.0, -0.4), (0.07, -0.35)]));
    model.add(&bracket(tiles, reach + 0.05, reach * 0.55));
    Member::new(kind, name, model).levels(lod1, Mesh::default()).light(vec3(0.0, -0.24 * scale, reach), FLAME)
}

/// Makes a sconce, which is half a lantern set against the wall.
fn sconce(tiles: &Tiles) -> Member {
    let rim = |half: f32, y: f32| {
        [(-1.0, 0.0), (-0.6, 1.1), (0.6, 1.1), (1.0, 0.0)].map(|(x, z)| vec3(x * half, y, z * half))
    };
    let foot = rim(0.07, -0.1);
    let head = rim(0.1, 0.1);
    let iron = plain(tiles, IRON);
    let mut model = Mesh::default();
    for i in 0..3 {
        model.face(horn(tiles), &[foot[i], foot[i + 1], head[i + 1], head[i]]);
        model.face(iron, &[head[i], head[i + 1], Vec3::Y * 0.2]);
        model.face(iron, &[foot[i + 1], foot[i], Vec3::Y * -0.2]);
    }
    Member::new("sconce", "", model).light(Vec3::Z * 0.2, CANDLE)
}

fn sign(tiles: &Tiles, emblem: Emblem) -> Member {
    const HALF: f32 = 0.02;
    let near = 0.28;
    let top = -0.09;
    let far = near + SIGN.x;
    let bottom = top - SIGN.y;
    let board = [(far, bottom), (far, top), (near, top), (near, bottom)];
    let face = Skin::whole(tiles.signs[emblem as usize]);
    let mut lod1 = Mesh::default();
    lod1.block(face, Rect::new(-HALF, bottom, HALF, top), [near, far], &[Side::Left, Side::Right]);

    let mut model = lod1.clone();
    model.sweep(timber(tiles, JOINERY), [-HALF, HALF], &[board.as_slice(), &board[..1]].concat());
    model.add(&bracket(tiles, far + 0.06, 0.26));
    for z in [near + 0.1, far - 0.1] {
        model.lathe(plain(tiles, IRON), Vec3::Z * z, 3, &[(0.006, top), (0.006, 0.0)]);
    }
    Member::new("prop", &format!("sign_{}", emblem.name()), model).with("fits", "sign").levels(lod1, Mesh::default())
}
