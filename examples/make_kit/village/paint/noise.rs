//! Repeatable randomness. Noise repeats every square along x, so that neighbouring pieces join.

use glam::{FloatExt, Vec2, vec2};

use super::brush::ramp;

const SQUARE: f32 = 2.0;

/// A repeatable random number from 0 to 1 for a point of a lattice.
pub fn random(x: i32, y: i32, seed: i32) -> f32 {
    let mut bits = 0x2545_f491_u32;
    for word in [x, y, seed] {
        bits = (bits ^ word as u32).wrapping_mul(0x9e37_79b1);
        bits ^= bits >> 15;
    }
    (bits.wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from -1 to 1, with `frequency` features in each metre along each axis.
pub fn streaks(at: Vec2, frequency: Vec2, seed: i32) -> f32 {
    let period = (frequency.x * SQUARE).round().max(1.0);
    let at = at * vec2(period / SQUARE, frequency.y);
    let cell = at.floor();
    let corner = |x: i32, y: i32| random((cell.x as i32 + x).rem_euclid(period as i32), cell.y as i32 + y, seed);
    let across = ramp(0.0, 1.0, at.x - cell.x);
    let up = ramp(0.0, 1.0, at.y - cell.y);
    let row = |y: i32| corner(0, y).lerp(corner(1, y), across);
    row(0).lerp(row(1), up) * 2.0 - 1.0
}

/// Three octaves of noise, roughly in -1..1.
pub fn clouds(at: Vec2, frequency: f32, seed: i32) -> f32 {
    // Each octave is shifted, to hide the lattice.
    let octave = |scale: f32| streaks(at + scale * 0.37, Vec2::splat(frequency * scale), seed + scale as i32);
    0.62 * octave(1.0) + 0.34 * octave(2.0) + 0.18 * octave(5.0)
}

/// Displaces a point by up to `by` metres of noise, so that straight lines look hand-cut.
pub fn wobble(at: Vec2, frequency: f32, by: f32) -> Vec2 {
    let push = |seed| streaks(at, Vec2::splat(frequency), seed);
    at + vec2(push(71), push(72)) * by
}

/// A sample of Voronoi noise: how a place lies relative to the nearest of some scattered points.
pub struct Scatter {
    /// The offset from the nearest point to the place, in cells.
    pub offset: Vec2,
    /// How much farther away the second nearest point is, in cells. It is zero on the border between two points.
    pub margin: f32,
    /// A random number from 0 to 1 that belongs to the nearest point.
    pub draw: f32,
}

pub fn scatter(at: Vec2, frequency: f32, seed: i32) -> Scatter {
    let at = at * frequency;
    let mut nearest = Vec2::splat(9.0);
    let mut second = f32::MAX;
    let mut draw = 0.0;
    for index in 0..9 {
        let x = at.x.floor() as i32 + index % 3 - 1;
        let y = at.y.floor() as i32 + index / 3 - 1;
        let offset = at - vec2(x as f32 + random(x, y, seed), y as f32 + random(x, y, seed + 1));
        second = second.min(offset.length().max(nearest.length()));
        if offset.length() < nearest.length() {
            nearest = offset;
            draw = random(x, y, seed + 2);
        }
    }
    Scatter { offset: nearest, margin: second - nearest.length(), draw }
}
