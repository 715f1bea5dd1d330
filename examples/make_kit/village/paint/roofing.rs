//! Roof coverings, as courses of overlapping tiles.

use std::f32::consts::SQRT_2;

use glam::{Vec2, Vec3, vec2};

use super::brush::{MOSS, lit, pick, ramp, rgb};
use super::noise::{clouds, random, streaks};

/// The size of one square of roof, measured along the slope.
pub const PANEL: Vec2 = vec2(2.0, 2.0 * SQRT_2);
/// The height of one row of roof tiles, measured along the slope.
pub const COURSE: f32 = PANEL.y / 8.0;
pub const RIDGE: Vec2 = vec2(2.0, 0.6);

#[derive(Clone, Copy, PartialEq)]
pub enum Roofing {
    Clay,
    Slate,
    Shingle,
}

/// One roof tile, as it is seen at one value of x.
struct Shingle {
    column: i32,
    row: i32,
    /// The metres from that x to the tile's nearer side.
    inset: f32,
    /// How far up the slope the tile's lower edge is at that x.
    edge: f32,
}

impl Roofing {
    pub const ALL: [Self; 3] = [Self::Clay, Self::Slate, Self::Shingle];

    pub fn name(self) -> &'static str {
        ["clay", "slate", "shingle"][self as usize]
    }

    fn colours(self) -> &'static [u32] {
        match self {
            Self::Clay => &[0xba6240, 0xc46e46, 0xb0583c, 0xbe6844, 0xa8543e, 0xc8784e],
            Self::Slate => &[0x5e6c7e, 0x667486, 0x566476, 0x646c7c, 0x6c7c8a],
            Self::Shingle => &[0x94724e, 0x9e7c54, 0x886848, 0x987a5a, 0x8c7054],
        }
    }

    fn shingle(self, x: f32, row: i32) -> Shingle {
        let count = [8, 6, 10][self as usize];
        let width = PANEL.x / count as f32;
        let place = x / width + 0.5 * (row & 1) as f32;
        let column = (place as i32).rem_euclid(count);
        let off_centre = (place.fract() - 0.5).abs() * 2.0;
        let draw = random(column, row, 5);
        let lift = match self {
            Self::Clay => 0.11 * (1.0 - (1.0 - 0.96 * off_centre * off_centre).sqrt()),
            Self::Slate => 0.02 * draw + 0.16 * (off_centre - 0.65).max(0.0),
            Self::Shingle => 0.07 * draw,
        };
        Shingle { column, row, inset: (1.0 - off_centre) * width / 2.0, edge: row as f32 * COURSE + lift }
    }

    /// Paints one square of roof. A worn roof has moss, and some tiles that are faded or missing.
    pub fn panel(self, at: Vec2, worn: bool) -> Vec3 {
        let mut tile = self.shingle(at.x, (at.y / COURSE) as i32);
        if at.y < tile.edge {
            tile = self.shingle(at.x, tile.row - 1);
        }
        // A tile that straddles two panels must look the same in every panel.
        let shared = tile.column == 0 && tile.row & 1 == 1;
        let draw = |seed| if shared { 0.5 } else { random(tile.column, tile.row, seed) };
        let above_edge = at.y - tile.edge;
        let below_next = self.shingle(at.x, tile.row + 1).edge - at.y;

        let mut colour = pick(self.colours(), draw(1));
        if worn && draw(2) < 0.035 {
            let batten = (above_edge - 0.14).abs() < 0.03;
            return rgb(if batten { 0x6a5238 } else { 0x282220 });
        }
        if worn && draw(2) > 0.88 {
            colour = colour.lerp(rgb(0xb8a484), 0.4);
        }
        let texture = match self {
            Self::Shingle => 0.08 * streaks(at, vec2(28.0, 2.0), tile.row),
            _ => 0.04 * ramp(-0.15, 0.15, clouds(at, 5.0, tile.column + tile.row)) - 0.02,
        };
        let shadow = 0.3 * ramp(0.06, 0.0, below_next) + 0.2 * ramp(0.3, 0.0, below_next);
        let gap = 0.4 * ramp(0.016, 0.003, tile.inset);
        let light = texture + 0.06 + 0.14 * ramp(0.04, 0.015, above_edge) - shadow.max(gap);
        if worn {
            let growth = clouds(at, 2.5, 8 + self as i32) + shadow - ramp(0.25, 0.0, at.x.min(PANEL.x - at.x));
            colour = colour.lerp(MOSS, 0.8 * ramp(0.2, 0.42, growth));
        }
        lit(colour, light)
    }

    /// Paints the tiles that cap a ridge, each lapped over the next.
    pub fn ridge(self, at: Vec2) -> Vec3 {
        let place = at.x / 0.4;
        let colour = pick(self.colours(), random(place as i32, 0, 2));
        let lap = 0.14 * ramp(0.2, 0.1, place.fract()) - 0.45 * ramp(0.84, 1.0, place.fract());
        lit(colour, lap + 0.06 - 0.3 * ramp(0.12, 0.3, (at.y - RIDGE.y / 2.0).abs()))
    }
}
