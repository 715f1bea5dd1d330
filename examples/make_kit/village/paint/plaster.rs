//! Plastered bays, outside and in, with their timbers painted on.

use glam::{Vec2, Vec2Swizzles, Vec3, vec2};

use super::brush::{emboss, lit, ramp, rgb, rounded_rect, stroke};
use super::noise::{clouds, scatter, streaks, wobble};
use super::wood::{self, JOINERY, TIMBER};
use crate::village::framing::{
    Bay, CURTAIN_EDGE, CURTAIN_POLE, CURTAIN_REACH, Frame, HALF_POST, PLATE, SOLE, Timber, WINDOW, Wear,
};
use crate::village::mesh::Rect;

const LIME: Vec3 = rgb(0xfff3da);
const GRIME: Vec3 = rgb(0xb8a484);

/// The painter of a bay's outer face.
pub fn facade(frame: Frame, bay: Bay, wear: Wear) -> impl Fn(Vec2) -> Vec3 {
    let mut timbers = surround(SOLE, PLATE);
    timbers.extend(frame.timbers(bay));
    let seed = frame as i32 * 40 + bay as i32 * 10 + wear as i32;
    let hole_centre = if bay == Bay::Window { vec2(0.55, 0.45) } else { vec2(-0.55, 1.35) };
    move |at| {
        let at = at - Vec2::X;
        let wall = match wear {
            Wear::Sound => limewash(at, seed),
            Wear::Cracked => cracked(at, seed),
            Wear::Stripped => strip(cracked(at, seed), at, hole_centre, seed),
        };
        framed(wall, at, &timbers, frame.stain())
    }
}

/// The variants of a bay's inner face.
#[derive(Clone, Copy)]
pub enum Lining {
    Plain,
    Worn,
    Window,
}

/// The painter of a bay's inner face: panelled to the sill, or with only a skirting.
pub fn interior(panelled: bool, lining: Lining) -> impl Fn(Vec2) -> Vec3 {
    /// The height of the rail along the top of the panelling.
    const DADO: f32 = 0.92;
    let mut timbers = surround(0.14, 2.62);
    if panelled {
        timbers.push(Timber::rail(DADO, 0.09));
    }
    move |at| {
        let at = at - Vec2::X;
        let wall = match lining {
            _ if panelled && at.y < DADO => wood::boards(at.yx() + vec2(0.0, 0.9), 0.2, rgb(0x9c744c)),
            Lining::Worn => strip(cracked(at, 7), at, vec2(0.75, 2.3), 7),
            _ => limewash(at, 7),
        };
        let wall = framed(wall, at, &timbers, JOINERY * 1.05);
        if matches!(lining, Lining::Window) { dress_window(wall, at) } else { wall }
    }
}

/// The beams and half posts that frame every bay.
fn surround(sole: f32, plate: f32) -> Vec<Timber> {
    let post = |x| Timber::stud(x, [0.0, 3.0], 2.0 * HALF_POST);
    vec![Timber::rail(sole / 2.0, sole), Timber::rail((plate + 3.0) / 2.0, 3.0 - plate), post(-1.0), post(1.0)]
}

fn limewash(at: Vec2, seed: i32) -> Vec3 {
    let trowel = ramp(-0.1, 0.1, clouds(at + vec2(0.4 * at.y, 0.0), 3.0, seed));
    lit(LIME, 0.025 * trowel - 0.025)
}

/// Paints timbers over a wall. The wall darkens near the timbers, and most of all beneath them.
fn framed(wall: Vec3, at: Vec2, timbers: &[Timber], stain: Vec3) -> Vec3 {
    let mut clean = 1.0;
    let mut unshadowed = 1.0;
    for timber in timbers {
        let along = (timber.to - timber.from).normalize();
        let half = timber.spread.perp_dot(along).abs();
        let distance = |at| stroke(at, timber.from, timber.to, half);
        if distance(at) < 0.0 {
            let local = at - timber.from;
            let across = (0.5 + 0.5 * along.perp_dot(local) / half) * TIMBER.y;
            return wood::timber(vec2(along.dot(local), across)) * stain * 0.92;
        }
        clean *= ramp(-0.1, 0.2, distance(at));
        unshadowed *= ramp(-0.03, 0.06, distance(at + vec2(0.0, 0.025)));
    }
    let grime = (1.0 - clean) * (0.42 + 0.2 * clouds(at, 4.0, 3));
    lit(wall * Vec3::ONE.lerp(GRIME / LIME, grime), -0.15 * (1.0 - unshadowed))
}

/// Paints limewash that has flaked, run with damp and cracked.
fn cracked(at: Vec2, seed: i32) -> Vec3 {
    let runs = ramp(-0.1, 0.9, 0.6 * streaks(at, vec2(7.0, 0.8), seed) + 0.6 * clouds(at, 1.5, seed));
    let flaked = ramp(0.3, 0.34, clouds(at, 2.5, seed + 20));
    let crack = ramp(0.04, 0.008, scatter(wobble(at, 9.0, 0.03), 1.7, seed).margin);
    let spread = ramp(-0.05, 0.25, clouds(at, 1.0, seed + 30));
    lit(limewash(at, seed).lerp(GRIME, 0.4 * runs + 0.3 * flaked), -0.42 * crack * spread)
}

/// Strips the plaster round `hole_centre`, first to its brown coat and then to the laths.
fn strip(wall: Vec3, at: Vec2, hole_centre: Vec2, seed: i32) -> Vec3 {
    let hole = |at: Vec2| {
        // Plaster falls in flakes, so the outline follows the borders of scattered cells.
        let flake = at - 0.7 * scatter(at, 7.0, seed).offset / 7.0;
        ((flake - hole_centre) * vec2(0.75, 1.0)).length() - 0.3 + 0.14 * clouds(at, 2.0, seed + 5)
    };
    if hole(at) < 0.0 {
        let lath = (at.y + 0.008 * streaks(at, vec2(3.0, 9.0), seed)) / 0.085;
        let colour = if lath.fract() < 0.72 { rgb(0xb08c60) } else { rgb(0x5c4834) };
        return lit(colour, if hole(at + vec2(0.0, 0.03)) > 0.0 { -0.4 } else { 0.0 });
    }
    let coat = |at: Vec2| hole(at) - 0.09 - 0.1 * clouds(at, 3.0, seed + 9);
    if coat(at) < 0.0 {
        return lit(rgb(0xccb692), if coat(at + vec2(0.0, 0.018)) > 0.0 { -0.2 } else { 0.0 });
    }
    wall
}

/// Paints an architrave, a sill and a pair of tied-back curtains on a pole round a window.
fn dress_window(wall: Vec3, at: Vec2) -> Vec3 {
    let timber = |at: Vec2| wood::timber(vec2(at.x + 1.0, at.y % TIMBER.y)) * JOINERY;
    let sill = WINDOW.min.y;
    let mut colour = emboss(wall, timber(at.yx().abs()), at, 0.015, |at| rounded_rect(at, WINDOW.framed(0.07), 0.0));
    colour = emboss(colour, timber(at), at, 0.02, |at| rounded_rect(at, Rect::centred(1.14, sill - 0.08, sill), 0.01));

    let at = vec2(at.x.abs(), at.y);
    let [hem, tie, top] = CURTAIN_EDGE;
    let inner_edge = |y: f32| {
        let end = if y < tie.y { hem } else { top };
        tie.x + (end.x - tie.x) * (y - tie.y) / (end.y - tie.y)
    };
    let curtain = |at: Vec2| rounded_rect(at, Rect::new(inner_edge(at.y), hem.y, CURTAIN_REACH, CURTAIN_POLE), 0.0);
    let fold = (at.x - inner_edge(at.y)) / (CURTAIN_REACH - inner_edge(at.y)) * 3.5;
    // The cloth is undyed, and takes each room's colour from the palette.
    let cloth = if (at.y - tie.y).abs() < 0.025 { rgb(0xa89878) } else { rgb(0xf0e8dc) };
    colour = emboss(colour, lit(cloth, 0.5 * (fold.fract() - 0.5).abs() - 0.15), at, 0.018, curtain);
    emboss(colour, JOINERY * 0.6, at, 0.012, |at| stroke(at, vec2(-1.0, CURTAIN_POLE), vec2(0.82, CURTAIN_POLE), 0.018))
}
