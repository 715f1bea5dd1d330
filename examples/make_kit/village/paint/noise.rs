//! Repeatable randomness. Noise repeats every square along x, so that neighbouring pieces join.

use glam::{FloatExt, Vec2, vec2};

use super::brush::ramp;

const SQUARE: f32 = 2.0;

/// A number in 0..1 for a place on a lattice.
pub fn random(x: i32, y: i32, seed: i32) -> f32 {
    let mut bits = 0x2545_f491_u32;
    for word in [x, y, seed] {
        bits = (bits ^ word as u32).wrapping_mul(0x9e37_79b1);
        bits ^= bits >> 15;
    }
    (bits.wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise in -1..1, with `frequency` features a metre along each axis.
pub fn streaks(at: Vec2, frequency: Vec2, seed: i32) -> f32 {
    let period = (frequency.x * SQUARE).round().max(1.0);
    let at = at * vec2(period / SQUARE, frequency.y);
    let cell = at.floor();
    let corner = |x: i32, y: i32| random((cell.x as i32 + x).rem_euclid(period as i32), cell.y as i32 + y, seed);
    let (across, up) = (ramp(0.0, 1.0, at.x - cell.x), ramp(0.0, 1.0, at.y - cell.y));
    let row = |y: i32| corner(0, y).lerp(corner(1, y), across);
    row(0).lerp(row(1), up) * 2.0 - 1.0
}

/// Three octaves of noise, roughly in -1..1.
pub fn clouds(at: Vec2, frequency: f32, seed: i32) -> f32 {
    // Each octave is shifted, to hide the lattice.
    let octave = |scale: f32| streaks(at + scale * 0.37, Vec2::splat(frequency * scale), seed + scale as i32);
    0.62 * octave(1.0) + 0.34 * octave(2.0) + 0.18 * octave(5.0)
}

/// The point, pushed about by up to `by` metres, so that ruled lines look cut by eye.
pub fn wobble(at: Vec2, frequency: f32, by: f32) -> Vec2 {
    let push = |seed| streaks(at, Vec2::splat(frequency), seed);
    at + vec2(push(71), push(72)) * by
}

/// The nearest of some scattered points.
pub struct Scatter {
    /// From that point, in cells.
    pub offset: Vec2,
    /// How much farther the next point is, in cells: zero on the border between two.
    pub margin: f32,
    /// The point's own number in 0..1.
    pub luck: f32,
}

pub fn scatter(at: Vec2, frequency: f32, seed: i32) -> Scatter {
    let at = at * frequency;
    let (mut nearest, mut second, mut luck) = (Vec2::splat(9.0), f32::MAX, 0.0);
    for index in 0..9 {
        let (x, y) = (at.x.floor() as i32 + index % 3 - 1, at.y.floor() as i32 + index / 3 - 1);
        let offset = at - vec2(x as f32 + random(x, y, seed), y as f32 + random(x, y, seed + 1));
        second = second.min(offset.length().max(nearest.length()));
        if offset.length() < nearest.length() {
            (nearest, luck) = (offset, random(x, y, seed + 2));
        }
    }
    Scatter { offset: nearest, margin: second - nearest.length(), luck }
}
