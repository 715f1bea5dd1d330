//! Fireplaces, and the standing candlestick.

use glam::{Vec3, Vec4, vec3, vec4};

use super::paint::{CHIMNEY, Skins};
use super::shapes::{across, corners, ring};
use super::{OAK, WALNUT, WEATHERED, standing};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::brush::{IRON, ramp};
use crate::village::pieces::fixtures::{CANDLE, FLAME};
use crate::village::skin::Skin;

/// The depth of a fireplace's back, where it meets the wall.
const WALL: f32 = -0.275;
/// The thickness of the stone that a fire lies on.
const HEARTHSTONE: f32 = 0.05;

pub fn members(skins: &Skins) -> Vec<Member> {
    let [stone, brick] = skins.masonry;
    let mut open = fireplace(skins, stone, OAK, skins.firebox);
    let mut cooking = fireplace(skins, brick, WALNUT, skins.firebox);
    let mut cold = fireplace(skins, stone.dimmed(0.85), WEATHERED * 0.7, skins.soot)
        .shaded(|at| 1.0 - 0.55 * ramp(0.62, 0.35, at.x.abs()) * ramp(0.3, 0.8, at.y) * ramp(3.4, 1.2, at.y));
    open.add(&fire(skins, 0.52));
    cooking.add(&fire(skins, 0.32));
    cold.add(&logs(skins).shaded(|_| 0.4));

    let iron = skins.plain(IRON * 1.2);
    let hook = vec3(0.0, 0.36, 0.02);
    cooking.vessel([iron, skins.mouth.dimmed(0.5)], hook, 6, &[(0.0, 0.0), (0.16, 0.07), (0.125, 0.21)]);
    cooking.leg(iron, [hook + Vec3::Y * 0.2, hook.with_y(0.9)], 3, [0.012; 2]);

    let lit = |name, model| standing(name, model).light(vec3(0.0, 0.4, 0.25), FLAME);
    let hearths =
        [lit("hearth_stone", open), lit("hearth_brick", cooking), standing("hearth_cold", cold).condition([0.0, 0.25])];
    hearths
        .into_iter()
        .map(|hearth| hearth.with("surface", "stone"))
        .chain([stove(skins), candlestick(skins)])
        .collect()
}

fn fireplace(skins: &Skins, masonry: Skin, stain: Vec3, inside: Skin) -> Mesh {
    const FACE: f32 = 0.19;
    const BREAST: f32 = -0.04;
    let front = masonry.projected(vec4(1.0, 0.0, 0.0, CHIMNEY.x / 2.0), Vec4::Y);
    let flank = masonry.projected(vec4(0.0, 0.0, 1.0, 0.5), Vec4::Y).dimmed(0.93);
    let body = Rect::centred(1.2, HEARTHSTONE, 1.08);
    let opening = Rect::centred(0.76, HEARTHSTONE, 0.85);
    let mut mesh = Mesh::default();

    let slab = Rect::centred(CHIMNEY.x, 0.0, HEARTHSTONE);
    let flag = skins.masonry[0].projected(vec4(1.0, 0.0, 0.0, CHIMNEY.x / 2.0), vec4(0.0, 1.0, -0.6, 0.2));
    mesh.block(flag, slab, across(0.55), &[Side::Top, Side::Front, Side::Left, Side::Right]);
    mesh.loft(front, body.at(FACE), opening.at(FACE), &Side::ARCH);
    mesh.block(flank, body, [WALL, FACE], &[Side::Left, Side::Right]);
    let fireback = Rect::centred(0.56, HEARTHSTONE, 0.8);
    mesh.loft(skins.soot, opening.at(FACE), fireback.at(WALL + 0.04), &Side::ARCH);
    mesh.front(inside, fireback, WALL + 0.04);

    // The mantel's top is split at the chimney breast, so that the ledge in front is a separate face with nothing over
    // it.
    let beam = skins.wood(stain);
    let mantel = Rect::centred(CHIMNEY.x, 1.08, 1.2);
    mesh.block(beam, mantel, across(0.55), &[Side::Bottom, Side::Front, Side::Left, Side::Right]);
    mesh.block(beam, mantel, [BREAST, -WALL], &[Side::Top]);
    mesh.block(beam, mantel, [WALL, BREAST], &[Side::Top]);

    let course =
        |half: f32, y| [(-half, BREAST), (half, BREAST), (half, WALL), (-half, WALL)].map(|(x, z)| vec3(x, y, z));
    let low = course(0.56, 1.2);
    let high = course(0.42, CHIMNEY.y);
    for (skin, i) in [(front, 0), (flank, 1), (flank, 3)] {
        mesh.face(skin, &[low[i], low[(i + 1) % 4], high[(i + 1) % 4], high[i]]);
    }
    mesh.face(skins.soot, &high);
    mesh
}

/// Makes an iron stove. Its `weight` is so low that it is chosen only where no fireplace has room.
fn stove(skins: &Skins) -> Member {
    let iron = skins.plain(IRON * 1.2);
    let body = Rect::centred(0.46, 0.14, 0.72);
    let mut mesh = Mesh::default();
    mesh.block(iron, body, across(0.36), &[Side::Front, Side::Back, Side::Left, Side::Right, Side::Top, Side::Bottom]);
    mesh.front(skins.firebox, Rect::centred(0.28, 0.24, 0.52), 0.19);
    for foot in corners(0.36, 0.26, 0.0) {
        mesh.leg(iron, [foot, foot.with_y(body.min.y)], 3, [0.025, 0.04]);
    }
    let pipe = vec3(0.0, body.max.y, -0.07);
    mesh.leg(iron, [pipe, pipe.with_y(CHIMNEY.y)], 6, [0.07; 2]);
    standing("hearth_stove", mesh).light(vec3(0.0, 0.4, 0.3), FLAME).with("surface", "metal").with("weight", 0.001)
}

fn logs(skins: &Skins) -> Mesh {
    let mut mesh = Mesh::default();
    let logs = [[vec3(-0.27, 0.09, 0.14), vec3(0.22, 0.1, -0.04)], [vec3(0.27, 0.09, 0.17), vec3(-0.16, 0.17, -0.06)]];
    for ends in logs {
        mesh.rod([skins.bark.dimmed(0.7), skins.log_end], ends, 4, 0.055);
    }
    mesh
}

fn fire(skins: &Skins, height: f32) -> Mesh {
    let mut mesh = logs(skins);
    for (x, z, share) in [(0.0, -0.03, 1.0), (-0.14, 0.0, 0.68), (0.15, -0.01, 0.78), (0.03, 0.09, 0.5)] {
        let tip = vec3(x * 1.25, HEARTHSTONE + height * share, z);
        mesh.tube(skins.flame, &[ring(vec3(x, HEARTHSTONE, z), 3, 0.13), vec![tip; 3]]);
    }
    mesh
}

/// Makes a candle and its flame, whose tip is 7 cm over the wax.
pub fn taper(skins: &Skins, foot: Vec3, height: f32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.vessel([skins.plain(vec3(0.98, 0.93, 0.78)); 2], foot, 4, &[(0.022, 0.0), (0.02, height)]);
    mesh.turned(skins.flame, foot + Vec3::Y * height, 3, &[(0.0, -0.004), (0.017, 0.024), (0.0, 0.07)]);
    mesh
}

fn candlestick(skins: &Skins) -> Member {
    let iron = skins.plain(IRON * 1.3);
    let mut mesh = taper(skins, Vec3::Y * 1.15, 0.18);
    mesh.turned(iron, Vec3::ZERO, 5, &[(0.15, 0.0), (0.0, 0.13)]);
    mesh.leg(iron, [Vec3::Y * 0.08, Vec3::Y * 1.13], 3, [0.024, 0.016]);
    mesh.vessel([skins.brass(); 2], Vec3::ZERO, 5, &[(0.0, 1.08), (0.09, 1.15)]);
    standing("lamp_standing", mesh).light(Vec3::Y * 1.37, CANDLE).with("surface", "metal")
}
