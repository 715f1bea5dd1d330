//! The ground's textures. Each painter covers the unit square, and repeats along both axes.

use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, Vec2, Vec3, ivec2, vec2};

use crate::village::mesh::Rect;
use crate::village::paint::brush::{bevel, lit, pick, ramp, rgb, rounded_rect, stroke};
use crate::village::paint::noise::random;

/// The number of rows of setts in the paving's texture.
pub const ROWS: i32 = 16;

/// A random number from 0 to 1 for a cell of a grid that repeats every `period` cells.
fn draw(cell: IVec2, period: i32, seed: i32) -> f32 {
    random(cell.x.rem_euclid(period), cell.y.rem_euclid(period), seed)
}

/// Smooth noise from -1 to 1, with `period` features across the texture.
fn noise(at: Vec2, period: i32, seed: i32) -> f32 {
    // The shift keeps the lattices of different periods from lining up.
    let at = at * period as f32 + vec2(random(period, 0, seed), random(period, 1, seed));
    let cell = at.floor();
    let corner = |x, y| draw(cell.as_ivec2() + ivec2(x, y), period, seed);
    let row = |y| corner(0, y).lerp(corner(1, y), ramp(0.0, 1.0, at.x - cell.x));
    row(0).lerp(row(1), ramp(0.0, 1.0, at.y - cell.y)) * 2.0 - 1.0
}

/// The nine scattered points round `at`, one in each cell: the offset from the point in cells, and its cell.
fn neighbours(at: Vec2, period: i32, seed: i32) -> impl Iterator<Item = (Vec2, IVec2)> {
    let at = at * period as f32;
    (0..9).map(move |index| {
        let cell = at.floor().as_ivec2() + ivec2(index % 3 - 1, index / 3 - 1);
        (at - cell.as_vec2() - vec2(draw(cell, period, seed), draw(cell, period, seed + 1)), cell)
    })
}

pub fn grass(at: Vec2) -> Vec3 {
    let meadow = rgb(0x6c9044).lerp(rgb(0x7a9a48), 0.5 + 0.3 * noise(at, 13, 1) + 0.2 * noise(at, 29, 2));
    let mut colour = lit(meadow, -0.05 + 0.03 * noise(at, 61, 3));
    for (period, seed, light) in [(67, 10, -0.12), (59, 20, 0.04), (71, 30, 0.08), (43, 40, 0.14)] {
        for (offset, cell) in neighbours(at, period, seed).filter(|(offset, _)| offset.length_squared() < 1.0) {
            let tip = Vec2::from_angle(TAU * draw(cell, period, seed + 2)) * 0.85;
            let along = ramp(-1.0, 1.0, offset.dot(tip));
            let half_width = period as f32 * 0.0026 * (1.0 - 0.7 * along);
            if stroke(offset, -tip, tip, half_width) < 0.0 {
                colour = lit(meadow, light * (0.4 + 0.8 * along));
            }
        }
    }
    colour
}

pub fn earth(at: Vec2) -> Vec3 {
    let patches = ramp(-0.3, 0.3, 0.6 * noise(at, 14, 1) + 0.4 * noise(at, 37, 2));
    let mut colour = lit(rgb(0xae9470), 0.035 * patches + 0.02 * noise(at, 71, 3) + 0.025 * noise(at, 170, 4));
    for (period, seed, chance) in [(64, 10, 0.22), (27, 20, 0.25)] {
        for (offset, cell) in neighbours(at, period, seed).filter(|&(_, cell)| draw(cell, period, seed + 2) < chance) {
            let draw = |salt| draw(cell, period, seed + salt);
            let radius = 0.13 + 0.14 * draw(3);
            let out = (Vec2::from_angle(TAU * draw(4)).rotate(offset) * vec2(0.75, 1.1)).length() / radius;
            colour = if out < 1.0 {
                lit(pick(&[0xc2b298, 0xb4a894, 0xc4ac88, 0xa49480], draw(5)), 0.04 - 0.1 * ramp(0.4, 1.0, out))
            } else {
                lit(colour, -0.14 * ramp(1.6, 1.0, out))
            };
        }
    }
    colour
}

pub fn asphalt(at: Vec2) -> Vec3 {
    lit(rgb(0x77767a), 0.015 * noise(at, 9, 1) + 0.03 * noise(at, 37, 2) + 0.06 * noise(at, 101, 3))
}

pub fn water(at: Vec2) -> Vec3 {
    let ripples = noise(at + 0.04 * noise(at, 7, 1), 12, 2) + 0.5 * noise(at, 29, 3);
    rgb(0x47768a).lerp(rgb(0x5c8c9c), ramp(-0.6, 1.2, ripples))
}

/// Paints setts in straight rows along u. They are pale, so that the kerb can be lighter than the paving.
pub fn paving(at: Vec2) -> Vec3 {
    const COLOURS: [u32; 7] = [0xcfc5b4, 0xc8bfb2, 0xd4c8b2, 0xc2bcb2, 0xcdc0aa, 0xd2cabc, 0xc6baa8];
    // Lengths are measured in rows.
    let rows = ROWS as f32;
    let row = (at.y * rows) as i32;
    let count = 10 + (random(row, 0, 1) * 4.0) as i32;
    let length = rows / count as f32;
    let place = vec2((at.x + random(row, 0, 2)) * rows, at.y * rows - row as f32);
    // A head is the joint before a stone.
    let head = |index: i32| (index as f32 + 0.6 * random(index.rem_euclid(count), row, 3)) * length;
    let near = (place.x / length) as i32;
    let index = if place.x < head(near) { near - 1 } else { near };
    let draw = |seed| random(index.rem_euclid(count), row, seed);

    let rect = Rect::new(head(index), 0.04 * draw(4), head(index + 1), 1.0 - 0.04 * draw(5));
    let roughness = 0.022 * noise(at, 53, 6);
    let shape = |at| rounded_rect(at, rect, 0.24 + 0.16 * draw(7)) + 0.03 + roughness;
    let joint = rgb(0x948874).lerp(rgb(0x888a64), ramp(0.1, 0.7, noise(at, 11, 8)));
    let facets = ramp(-0.2, 0.2, 0.7 * noise(at, 41, index.rem_euclid(count) + row) + 0.3 * noise(at, 97, 9));
    let dome = -0.1 * ramp(-0.22, 0.0, shape(place));
    let light = 0.08 * (draw(10) - 0.5) + 0.03 * facets + dome - 0.06 * bevel(place, 0.2, shape);
    lit(pick(&COLOURS, draw(11)), light).lerp(joint, ramp(-0.025, 0.015, shape(place)))
}
