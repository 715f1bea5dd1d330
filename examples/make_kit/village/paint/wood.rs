//! Timber, and what is made of boards: floors, ceilings, shutters and door leaves.

use glam::{Vec2, Vec2Swizzles, Vec3, vec2, vec3};

use super::brush::{BRASS, IRON, disc, emboss, lit, ramp, rgb, rounded_rect, stroke};
use super::noise::{random, streaks};
use crate::village::framing::{Frame, INNER_DOOR, STREET_DOOR};
use crate::village::mesh::Rect;

pub const TIMBER: Vec2 = vec2(3.0, 0.2);
pub const SHUTTER: Vec2 = vec2(0.42, 1.2);
/// The stain of all joinery indoors.
pub const JOINERY: Vec3 = vec3(0.6, 0.43, 0.28);
/// The position of a door's handle: its distance from the leaf's free edge, and its height.
pub const PULL: Vec2 = vec2(0.11, 1.02);

const PALE: Vec3 = rgb(0xdcd8d0);

/// The variation in brightness of wood grain that runs along x.
pub fn grain(at: Vec2, seed: i32) -> f32 {
    let bent = at + vec2(0.0, 0.014 * streaks(at, vec2(2.5, 7.0), seed));
    let lines = ramp(0.35, 0.75, streaks(bent, vec2(1.5, 55.0), seed + 1));
    0.07 * streaks(bent, vec2(1.0, 16.0), seed + 2) - 0.11 * lines
}

/// Paints a hewn beam with worn edges. It is pale, so that a vertex colour can stain it.
pub fn timber(at: Vec2) -> Vec3 {
    let edge = at.y.min(TIMBER.y - at.y) + 0.008 * streaks(at, vec2(6.0, 8.0), 3);
    let split = ramp(0.72, 0.88, streaks(at, vec2(2.0, 70.0), 9));
    lit(PALE, grain(at, 1) + 0.14 * ramp(0.03, 0.012, edge) - 0.25 * split)
}

/// Paints boards of this width that run along x.
pub fn boards(at: Vec2, width: f32, colour: Vec3) -> Vec3 {
    let row = (at.y / width).floor();
    let across = at.y - row * width;
    let joint = ramp(0.013, 0.003, across.min(width - across));
    let edge = ramp(0.035, 0.015, width - across);
    let tone = 0.16 * (random(row as i32, 0, 4) - 0.5);
    lit(colour, tone + 0.8 * grain(at, row as i32 * 3) + 0.06 * edge - 0.48 * joint)
}

pub fn floor(at: Vec2) -> Vec3 {
    const WIDTH: f32 = 0.25;
    let row = (at.y / WIDTH) as usize;
    let butt = [0.3, 1.3, 0.7, 1.7, 0.2, 1.1, 0.6, 1.5][row % 8];
    let from_butt = vec2((at.x - butt).abs(), (at.y % WIDTH - WIDTH / 2.0).abs());
    let nail = ramp(0.006, 0.0, disc(from_butt, vec2(0.045, 0.06), 0.006));
    lit(boards(at, WIDTH, rgb(0xa87e52)), -0.45 * ramp(0.011, 0.003, from_butt.x).max(nail))
}

/// Paints whitewashed boards on small joists, which cross the modelled beam.
pub fn ceiling(at: Vec2) -> Vec3 {
    let from_joist = (at.y % (2.0 / 3.0) - 1.0 / 3.0).abs() - 0.06;
    if from_joist < 0.0 {
        return lit(PALE * JOINERY, grain(at, 5));
    }
    lit(rgb(0xe6dcc6), -0.25 * ramp(0.1, -0.02, from_joist) - 0.15 * ramp(0.25, 0.0, (at.x - 1.0).abs()))
}

/// Paints a shutter that is hinged on its left. It is pale, so that the house's colour can tint it.
pub fn shutter(at: Vec2, frame: Frame) -> Vec3 {
    let base = rgb(0xb4b09c);
    let planks = boards(at.yx(), SHUTTER.x / 3.0, base);
    let border = |at| -rounded_rect(at, Rect::new(0.06, 0.07, SHUTTER.x - 0.06, SHUTTER.y - 0.07), 0.0);
    let folded = |at: Vec2| vec2(at.x, (at.y - SHUTTER.y / 2.0).abs());
    let colour = match frame {
        Frame::Oak => {
            let ledges = |at| rounded_rect(folded(at), Rect::new(0.015, 0.35, SHUTTER.x - 0.015, 0.45), 0.0);
            let battens = |at| ledges(at).min(stroke(at, vec2(0.07, 0.24), vec2(0.35, 0.96), 0.04));
            emboss(planks, lit(base, 0.1 + grain(at, 2)), at, 0.014, battens)
        }
        Frame::Tar => {
            let slats = lit(base, 0.1 - 0.55 * ramp(0.35, 1.0, (at.y / 0.088).fract()));
            emboss(slats, lit(base, 0.06), at, 0.012, |at| border(at).min(folded(at).y - 0.035))
        }
        Frame::Oxblood => {
            let lozenge = (at - vec2(SHUTTER.x / 2.0, 0.86)).abs().dot(vec2(1.0, 0.6)) - 0.065;
            let panel = if lozenge < 0.0 { base * 0.2 } else { planks };
            emboss(panel, lit(base, 0.12), at, 0.014, |at| border(at).min((at.y - 0.55).abs() - 0.035))
        }
    };
    emboss(colour, IRON, at, 0.006, |at| stroke(folded(at), vec2(0.0, 0.4), vec2(0.12, 0.4), 0.015))
}

/// Paints a street door of stained planks with iron bands, hinged on its left.
pub fn street_leaf(at: Vec2, stain: Vec3) -> Vec3 {
    let size = STREET_DOOR.size();
    let weathering = -0.22 * ramp(0.5, 0.0, at.y) - 0.3 * ramp(0.1, -0.03, at.min(size - at).min_element());
    let mut colour = lit(boards(at.yx(), size.x / 5.0, stain), weathering);
    for y in [0.35, 1.3, 1.85] {
        let band = |at| {
            let strap = rounded_rect(at, Rect::new(-0.1, y - 0.04, 0.84, y + 0.04), 0.0);
            strap.min(((at - vec2(0.85, y)).abs().dot(vec2(0.6, 0.8))) - 0.06)
        };
        colour = emboss(colour, IRON * 1.1, at, 0.012, band);
        if at.x < 0.9 {
            colour = emboss(colour, IRON * 2.0, at, 0.008, |at| disc(vec2(at.x % 0.19, at.y), vec2(0.09, y), 0.015));
        }
    }
    pull_plate(colour, at, size.x)
}

/// Paints an inner door: coloured boards in a timber frame.
pub fn inner_leaf(at: Vec2, paint: Vec3) -> Vec3 {
    let size = INNER_DOOR.size();
    let panel = |at, bottom, top| rounded_rect(at, Rect::new(0.12, bottom, size.x - 0.12, top), 0.0);
    let rails = |at| -panel(at, 0.2, 0.92).min(panel(at, 1.08, size.y - 0.14));
    let is_stile = (at.x - size.x / 2.0).abs() > size.x / 2.0 - 0.12;
    let timber = lit(PALE * JOINERY, 0.14 + grain(if is_stile { at.yx() } else { at }, 6));
    let painted = boards(at.yx() - vec2(0.0, 0.12), (size.x - 0.24) / 4.0, paint).lerp(paint, 0.4);
    pull_plate(emboss(painted, timber, at, 0.018, rails), at, size.x)
}

/// Paints the brass plate behind a door's handle, with its keyhole.
fn pull_plate(under: Vec3, at: Vec2, width: f32) -> Vec3 {
    let pull = vec2(width - PULL.x, PULL.y);
    let plate =
        emboss(under, BRASS * 0.8, at, 0.008, |at| stroke(at, pull + vec2(0.0, 0.04), pull - vec2(0.0, 0.1), 0.035));
    if stroke(at, pull - vec2(0.0, 0.075), pull - vec2(0.0, 0.1), 0.009) < 0.0 { IRON } else { plate }
}
