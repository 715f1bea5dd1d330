//! Masonry: rubble walls, plinths, flagstones, dressed stone and brick.

use glam::{Vec2, Vec3, vec2};

use super::brush::{MOSS, bevel, lit, pick, ramp, rgb, rounded_rect};
use super::noise::{clouds, random, wobble};
use crate::village::mesh::Rect;

pub const PLINTH: Vec2 = vec2(2.0, 1.0);
pub const DRESSED: Vec2 = vec2(3.0, 0.3);
pub const STACK: Vec2 = vec2(0.7, 2.4);

/// A way of laying stones in courses, which repeats every 2 m along them.
struct Bond {
    /// The mean height of one course, which is a row of stones.
    course: f32,
    /// The least and the greatest number of stones in 2 m of a course.
    stones: [i32; 2],
    /// How unequal the stones are, in 0..1.
    unevenness: f32,
    /// The radius of each stone's corners.
    rounding: f32,
    /// Half the width of the mortar between two stones.
    joint: f32,
    colours: &'static [u32],
    mortar: u32,
}

const RUBBLE: Bond = Bond {
    course: 0.25,
    stones: [4, 5],
    unevenness: 0.6,
    rounding: 0.055,
    joint: 0.01,
    colours: &[0xb4aa98, 0xa8a092, 0xbfb29a, 0x9e9a92, 0xb0a08a, 0xb9b2a4],
    mortar: 0x7c7468,
};

impl Bond {
    fn paint(&self, at: Vec2, seed: i32) -> Vec3 {
        let rough = wobble(at, 7.0, self.rounding * 0.2);
        let jitter = |index: i32, row: i32| self.unevenness * (random(index, row, seed) - 0.5);
        // A bed is the joint under a course. Every fourth bed has no jitter, so that the tile's top edge can fall on
        // one.
        let bed = |row: i32| (row as f32 + if row % 4 == 0 { 0.0 } else { 0.8 * jitter(-1, row) }) * self.course;
        let row = interval(rough.y, self.course, bed);

        let [min, max] = self.stones;
        let count = min + (random(row, 1, seed) * (max - min + 1) as f32) as i32;
        let length = 2.0 / count as f32;
        // A head is the upright joint before a stone.
        let head = |index: i32| (index as f32 + 0.5 * (row & 1) as f32 + jitter(index.rem_euclid(count), row)) * length;
        let index = interval(rough.x, length, head);

        let rect = Rect::new(head(index), bed(row), head(index + 1), bed(row + 1));
        let shape = |at| rounded_rect(at, rect, self.rounding) + self.joint;
        if shape(rough) > 0.0 {
            return rgb(self.mortar);
        }
        let draw = |salt: i32| random(index.rem_euclid(count), row, seed + salt);
        let facets = ramp(-0.12, 0.12, clouds(at, 5.0, (draw(3) * 99.0) as i32));
        let light = 0.1 * (draw(2) - 0.5) + 0.05 * facets + 0.2 * bevel(rough, 0.012 + self.rounding * 0.55, shape);
        lit(pick(self.colours, draw(1)), light - 0.03)
    }
}

/// The index of the uneven interval that holds `value`, given where each starts.
fn interval(value: f32, spacing: f32, start: impl Fn(i32) -> f32) -> i32 {
    let near = (value / spacing).floor() as i32;
    (near - 1..=near + 1).rev().find(|&index| start(index) <= value).unwrap_or(near - 2)
}

pub fn rubble(at: Vec2, worn: bool) -> Vec3 {
    let colour = lit(RUBBLE.paint(at, 11), -0.16 * ramp(2.55, 2.85, at.y));
    if !worn {
        return colour;
    }
    // The damp keeps away from the tile's ends, since the next piece may be sound.
    let damp = clouds(at, 2.5, 5) + 0.75 - 0.55 * at.y - ramp(0.3, 0.0, at.x.min(2.0 - at.x));
    lit(colour, -0.15 * ramp(-0.7, 0.1, damp)).lerp(MOSS * (0.3 + colour.y), 0.75 * ramp(0.05, 0.25, damp))
}

pub fn plinth(at: Vec2) -> Vec3 {
    let bond = Bond {
        course: 0.333,
        stones: [3, 4],
        colours: &[0x94908a, 0x8a8884, 0x9e968a, 0x828284],
        mortar: 0x5c5852,
        ..RUBBLE
    };
    let colour = bond.paint(at, 23);
    colour.lerp(MOSS * 0.8, 0.4 * ramp(0.62, 0.3, at.y + 0.15 * clouds(at, 4.0, 2)))
}

pub fn flagstones(at: Vec2) -> Vec3 {
    let colours = &[0xa0988a, 0x98928a, 0xa89c88, 0x928e86];
    Bond { course: 0.5, stones: [3, 4], rounding: 0.04, joint: 0.008, colours, mortar: 0x666058, ..RUBBLE }
        .paint(at, 37)
}

/// Paints a row of squared blocks, for corners, the tops of parapets and the frames of openings.
pub fn dressed(at: Vec2) -> Vec3 {
    let colours = &[0xcfc5b0, 0xc4baa8, 0xd4c8ae];
    Bond { course: DRESSED.y, stones: [5, 5], unevenness: 0.3, rounding: 0.02, joint: 0.006, colours, mortar: 0x8a8274 }
        .paint(vec2(at.x, 0.012 + at.y * 0.85), 41)
}

/// Paints one side of a chimney, which is sooty toward the top.
pub fn bricks(at: Vec2) -> Vec3 {
    let colours = &[0xa85c44, 0x9a503c, 0xb46c4c, 0x8c5040];
    let bond = Bond {
        course: 0.12,
        stones: [8, 8],
        unevenness: 0.05,
        rounding: 0.015,
        joint: 0.008,
        colours,
        mortar: 0x9c8c7a,
    };
    lit(bond.paint(at, 53), -0.3 * ramp(1.6, 2.5, at.y))
}
