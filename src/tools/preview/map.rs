//! The whole town from straight above, north up: footprints by their storeys, doors, cells and the lie of the ground.
//!
//! It reads only each `cell.json`, so a city takes seconds.

use std::path::Path;

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;
use serde::Deserialize;

use crate::format::json::world::CellEntry;
use crate::input::json::suggest;
use crate::input::plan::composed;
use crate::pipeline::render::{Picture, PreviewError, Settings};
use crate::pipeline::store;
use crate::runtime::{CELL_SIZE, CellId, HeightMap};
use crate::stages::encode::CellFile;
use crate::support::fault::count;
use crate::support::geometry::Extent;
use crate::support::raster::{Canvas, Ink, TextSize};

/// Pixels.
const LONGER_SIDE: f64 = 1800.0;
const SHORTEST_SIDE: f64 = 700.0;
const MARGIN: f64 = 48.0;
/// Pixels in a metre, from which doors, the cells' names and the walls between houses are drawn.
const DOORS_FROM: f64 = 1.5;
const NAMES_FROM: f64 = 1.2;
const WALLS_FROM: f64 = 0.9;

const PAPER: Ink = Ink([232, 231, 216]);
const GRID: Ink = Ink([205, 206, 190]);
const FAINT: Ink = Ink([150, 152, 136]);
const DARK: Ink = Ink([58, 44, 38]);
const DOOR: Ink = Ink([20, 110, 200]);
/// By storeys.
const ROOFS: [Ink; 5] =
    [Ink([226, 180, 124]), Ink([208, 130, 86]), Ink([176, 82, 66]), Ink([128, 52, 64]), Ink([78, 40, 72])];

#[derive(Deserialize)]
struct Cell {
    houses: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    footprint: Vec<Vec<[f64; 2]>>,
    rooms: Vec<Room>,
    doors: Vec<Door>,
}

#[derive(Deserialize)]
struct Door {
    kind: String,
    position: [f64; 3],
}

#[derive(Deserialize)]
struct Room {
    storey: i16,
}

/// In the world.
struct House {
    name: String,
    rings: Vec<Vec<DVec2>>,
    doors: Vec<DVec2>,
    storeys: usize,
}

impl House {
    fn extent(&self) -> Extent {
        Extent::around(self.rings.iter().flatten().copied())
    }
}

fn houses(folder: &Path, entry: &CellEntry) -> Result<Vec<House>, PreviewError> {
    let path = store::cell_path(folder, entry.id, CellFile::Cell);
    let origin = entry.id.origin().xz();
    let cell: Cell = serde_json::from_slice(&store::read_cell_file(folder, entry, CellFile::Cell)?)
        .map_err(|why| PreviewError::Damaged { path, why: why.to_string() })?;
    // A damaged number must not stretch the map without end.
    let place = |point: DVec2| origin + point.clamp_length_max(1e4);
    let house = |Entry { name, footprint, rooms, doors }| House {
        name,
        rings: footprint.into_iter().map(|ring| ring.into_iter().map(DVec2::from).map(place).collect()).collect(),
        doors: doors
            .iter()
            .filter(|door| door.kind == "street")
            .map(|door| place(DVec3::from(door.position).xz()))
            .collect(),
        storeys: rooms.iter().map(|room| room.storey.max(0) as usize + 1).max().unwrap_or(1),
    };
    Ok(cell.houses.into_iter().map(house).filter(|house| house.extent().size().is_finite()).collect())
}

struct Chart {
    canvas: Canvas,
    /// The x and z at its top left corner.
    corner: DVec2,
    /// Pixels in a metre.
    scale: f64,
}

/// With a `house`, that is in the middle and has a ring round it.
pub fn draw(folder: &Path, house: Option<&str>, settings: &Settings) -> Result<Picture, PreviewError> {
    let index = store::read_index(folder)?;
    let cells: Vec<_> = index.cells.par_iter().map(|cell| houses(folder, cell)).collect::<Result<_, _>>()?;
    let houses: Vec<House> = cells.into_iter().flatten().collect();
    let find = |name: &str| {
        let hint = || suggest(name, houses.iter().map(|house| house.name.as_str()));
        let found = houses.iter().find(|house| composed(&house.name) == composed(name));
        found.map(House::extent).ok_or_else(|| PreviewError::NoSuchHouse { name: name.into(), hint: hint() })
    };
    let marked = house.map(find).transpose()?;
    if houses.is_empty() {
        return Err(PreviewError::Empty);
    }
    let town = Extent::around(houses.iter().flat_map(|house| house.rings.iter().flatten().copied())).grown(4.0);
    let mut chart = Chart::new(town, marked.unwrap_or(town).middle(), settings);
    index.terrain(folder)?.inspect(|map| chart.relief(map));
    chart.cells(index.cells.iter().map(|cell| cell.id));
    houses.iter().for_each(|house| chart.house(house));
    marked.inspect(|&extent| chart.ring(extent));
    chart.legend(houses.len());
    Ok(Picture(chart.canvas).credited(&index.attribution))
}

impl Chart {
    fn new(town: Extent, middle: DVec2, settings: &Settings) -> Self {
        let fitting = town.size() / town.size().max_element() * (LONGER_SIDE - 2.0 * MARGIN) + 2.0 * MARGIN;
        let size = settings.size_or(fitting.max(DVec2::splat(SHORTEST_SIDE)).round().as_uvec2());
        let room = (size.as_dvec2() - 2.0 * MARGIN).max(size.as_dvec2() / 2.0);
        let scale = (room / town.size()).min_element() * f64::from(settings.zoom).max(1e-3);
        Self { canvas: Canvas::new(size, PAPER), corner: middle - size.as_dvec2() / 2.0 / scale, scale }
    }

    fn pixel(&self, point: DVec2) -> Vec2 {
        ((point - self.corner) * self.scale).as_vec2()
    }

    /// Lit from the north-west, with contours at a round step.
    fn relief(&mut self, map: &HeightMap) {
        let (corner, scale, size) = (self.corner, self.scale, UVec2::from(self.canvas.0.dimensions()));
        let height = |x: u32, y: u32| map.height(corner.x + f64::from(x) / scale, corner.y + f64::from(y) / scale);
        let probes = || (0..size.y).step_by(16).flat_map(|y| (0..size.x).step_by(16).map(move |x| height(x, y)));
        let step = round_below((probes().fold(f64::MIN, f64::max) - probes().fold(f64::MAX, f64::min)).max(1.0) / 12.0);
        for (x, y, pixel) in self.canvas.0.enumerate_pixels_mut() {
            let [here, east, south] = [height(x, y), height(x + 1, y), height(x, y + 1)];
            let is_contour = [east, south].iter().any(|next| (next / step).floor() != (here / step).floor());
            let light = (0.95 + 0.35 * (east + south - 2.0 * here) * scale).clamp(0.7, 1.08)
                - if is_contour { 0.09 } else { 0.0 };
            pixel.0 = PAPER.0.map(|own| (f64::from(own) * light) as u8);
        }
    }

    fn cells(&mut self, cells: impl Iterator<Item = CellId>) {
        for id in cells {
            let [min, max] = [0.0, CELL_SIZE].map(|offset| self.pixel(id.origin().xz() + offset).floor() + 0.5);
            self.outline(&[min, min.with_x(max.x), max, max.with_x(min.x)], 1.0, GRID);
            if self.scale >= NAMES_FROM && min.min_element() >= 0.0 {
                self.canvas.text(
                    &id.to_string(),
                    min.as_uvec2().saturating_add(UVec2::new(4, 1)),
                    TextSize::Small,
                    FAINT,
                );
            }
        }
    }

    fn outline(&mut self, ring: &[Vec2], width: f32, ink: Ink) {
        ring.iter().zip(ring.iter().cycle().skip(1)).for_each(|(&from, &to)| self.canvas.line(from, to, width, ink));
    }

    fn house(&mut self, house: &House) {
        let rings: Vec<Vec<Vec2>> =
            house.rings.iter().map(|ring| ring.iter().map(|&own| self.pixel(own)).collect()).collect();
        self.canvas.fill(&rings, ROOFS[house.storeys.min(ROOFS.len()) - 1]);
        let width = (self.scale / 5.0).min(2.0) as f32;
        if self.scale >= WALLS_FROM {
            rings.iter().for_each(|ring| self.outline(ring, width, DARK));
        }
        for &door in house.doors.iter().filter(|_| self.scale >= DOORS_FROM) {
            self.canvas.line(self.pixel(door), self.pixel(door), (1.3 * self.scale as f32).clamp(3.0, 14.0), DOOR);
        }
    }

    fn ring(&mut self, extent: Extent) {
        let (middle, radius) = (self.pixel(extent.middle()), (extent.size().length() * self.scale / 2.0) as f32 + 6.0);
        let turns = (0..48).map(|turn| libm::sincosf(turn as f32 * std::f32::consts::TAU / 48.0));
        self.outline(&Vec::from_iter(turns.map(|own| middle + Vec2::from(own) * radius)), 2.5, DOOR);
    }

    /// A scale, and the colours of the storeys.
    fn legend(&mut self, houses: usize) {
        const BAR: f64 = 150.0;
        let (glyph, metres) = (TextSize::Small.glyph(), round_below(BAR / self.scale));
        let words = format!("{metres} m   {}   storeys:", count(houses, "house"));
        let (start, swatch) = ((metres * self.scale) as u32 + 2 * glyph.x, 4 * glyph.x);
        let first = start + glyph.x * (words.len() as u32 + 1);
        let mut strip = Canvas::new(UVec2::new(first + swatch * ROOFS.len() as u32, glyph.y + 8), PAPER);
        let bar = Vec2::new(glyph.x as f32, (glyph.y / 2 + 4) as f32);
        strip.line(bar, bar + Vec2::X * (metres * self.scale) as f32, 3.0, DARK);
        strip.text(&words, UVec2::new(start, 4), TextSize::Small, DARK);
        for (index, ink) in (0..).zip(ROOFS) {
            let (mut own, is_last) = (Canvas::new(UVec2::new(swatch, glyph.y), ink), index as usize + 1 == ROOFS.len());
            own.text(
                &format!(" {}{}", index + 1, if is_last { "+" } else { "" }),
                UVec2::ZERO,
                TextSize::Small,
                Ink([255; 3]),
            );
            strip.paste(&own, UVec2::new(first + swatch * index, 4));
        }
        self.canvas.paste(&strip, UVec2::ZERO);
    }
}

/// 1, 2 or 5 times a power of ten.
fn round_below(number: f64) -> f64 {
    let power = libm::exp10(libm::log10(number).floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&round| round <= number).unwrap_or(power)
}
