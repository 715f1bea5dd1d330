//! A texture atlas. It packs padded tiles, fills each from a painter, and encodes the PNG.

use anyhow::Result;
use glam::{Vec2, Vec3, vec2};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

/// Tiles start and end on multiples of this many pixels, so that no texel of the next four mip levels mixes two tiles.
const GRID: usize = 16;
/// The pixels of repeated edge round each tile, which keep filtering from reaching the next tile.
const PADDING: usize = 6;
/// The four points at which each pixel is sampled, for antialiasing. They form a rotated grid.
const SAMPLES: [Vec2; 4] = [vec2(0.375, 0.125), vec2(0.875, 0.375), vec2(0.625, 0.875), vec2(0.125, 0.625)];
/// Colours are rounded to multiples of this, which is hard to see and keeps the file small.
const LEVEL_STEP: f32 = 3.0;

/// A painted rectangle of the atlas. Its points are given in metres from its bottom left corner.
#[derive(Clone, Copy)]
pub struct Tile {
    pub size: Vec2,
    /// The texture coordinates of the tile's bottom left corner.
    origin: Vec2,
    /// The change in texture coordinates for each metre across and up the tile.
    per_metre: Vec2,
}

impl Tile {
    pub fn uv(self, at: Vec2) -> Vec2 {
        self.origin + at.clamp(Vec2::ZERO, self.size) * self.per_metre
    }

    /// The horizontal strip of the tile between two heights.
    pub fn band(self, bottom: f32, top: f32) -> Self {
        Self { size: vec2(self.size.x, top - bottom), origin: self.uv(vec2(0.0, bottom)), ..self }
    }

    /// The tile flipped left to right if `flip` is true, and otherwise unchanged.
    pub fn mirrored(self, flip: bool) -> Self {
        if !flip {
            return self;
        }
        Self { origin: self.uv(vec2(self.size.x, 0.0)), per_metre: self.per_metre * vec2(-1.0, 1.0), ..self }
    }
}

pub struct Atlas {
    width: usize,
    height: usize,
    pixels: Vec<[u8; 3]>,
    /// The cells of the grid that tiles occupy: one number for each row, with one bit for each cell.
    taken: Vec<u128>,
}

impl Atlas {
    /// Makes an empty atlas. Its sides are in pixels and must be multiples of `GRID`, and its width is at most 2048.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![[128; 3]; width * height], taken: vec![0; height / GRID] }
    }

    /// Adds a tile that is `size` metres large and takes `cells` columns and rows of the grid. `painter` gives the sRGB
    /// colour of each point.
    pub fn paint(&mut self, size: Vec2, cells: [usize; 2], painter: impl Fn(Vec2) -> Vec3) -> Tile {
        let [left, top] = self.reserve(cells).map(|cell| cell * GRID);
        let [width, height] = cells.map(|count| count * GRID - 2 * PADDING);
        let pixels = vec2(width as f32, height as f32);
        let pixel = |index: usize| {
            let corner = vec2((index % width) as f32, (height - 1 - index / width) as f32);
            let sum: Vec3 = SAMPLES.iter().map(|&at| painter((corner + at) / pixels * size)).sum();
            posterise(sum / SAMPLES.len() as f32)
        };
        let painted: Vec<_> = (0..width * height).map(pixel).collect();
        for y in 0..height + 2 * PADDING {
            let row = y.saturating_sub(PADDING).min(height - 1);
            for x in 0..width + 2 * PADDING {
                let column = x.saturating_sub(PADDING).min(width - 1);
                self.pixels[(top + y) * self.width + left + x] = painted[row * width + column];
            }
        }
        let whole = vec2(self.width as f32, self.height as f32);
        Tile {
            size,
            origin: vec2((left + PADDING) as f32, (top + PADDING + height) as f32) / whole,
            per_metre: pixels / size / whole * vec2(1.0, -1.0),
        }
    }

    /// Takes the first free block of cells in reading order, and returns its left column and top row.
    fn reserve(&mut self, [columns, rows]: [usize; 2]) -> [usize; 2] {
        let bits = |left: usize| ((1u128 << columns) - 1) << left;
        let mut places = (0..=self.height / GRID - rows)
            .flat_map(|top| (0..=self.width / GRID - columns).map(move |left| [left, top]));
        let is_free = |&[left, top]: &[usize; 2]| self.taken[top..top + rows].iter().all(|row| row & bits(left) == 0);
        let [left, top] = places.find(is_free).expect("the atlas has room for every tile");
        for row in &mut self.taken[top..top + rows] {
            *row |= bits(left);
        }
        [left, top]
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        encode(&self.pixels, self.width, self.height)
    }
}

/// Paints and encodes a texture that has no tiles. `painter` gives the sRGB colour at each texture coordinate.
pub fn texture(width: usize, height: usize, painter: impl Fn(Vec2) -> Vec3) -> Result<Vec<u8>> {
    let size = vec2(width as f32, height as f32);
    let pixel = |index: usize| {
        let corner = vec2((index % width) as f32, (index / width) as f32);
        let sum: Vec3 = SAMPLES.iter().map(|&at| painter((corner + at) / size)).sum();
        posterise(sum / SAMPLES.len() as f32)
    };
    encode(&(0..width * height).map(pixel).collect::<Vec<_>>(), width, height)
}

fn encode(pixels: &[[u8; 3]], width: usize, height: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, FilterType::NoFilter).write_image(
        pixels.as_flattened(),
        width as u32,
        height as u32,
        ExtendedColorType::Rgb8,
    )?;
    Ok(bytes)
}

/// Rounds a colour to bytes. Brightness and hue are rounded separately, since rounding each channel would blotch pale
/// plaster pink and green.
fn posterise(colour: Vec3) -> [u8; 3] {
    let round = |levels: Vec3| (levels * 255.0 / LEVEL_STEP).round() * LEVEL_STEP;
    (round(Vec3::splat(colour.y)) + round(colour - colour.y)).to_array().map(|level| level as u8)
}
