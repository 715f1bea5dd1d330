//! A map of the whole town, with north up. It shows the footprints, coloured by their number of storeys, with the
//! street doors, the cells, and the ground with its relief and its streets.
//!
//! It reads only JSON files and the height map, so a city takes seconds.

use std::path::Path;

use glam::{DVec2, UVec2, Vec2, Vec3Swizzles};

use super::map_ground::{self, MapTile};
use crate::format::json::cell::{CellJson, HouseEntry};
use crate::format::json::world::CellEntry;
use crate::format::json::{CellFile, Rounded};
use crate::input::json::suggest;
use crate::input::plan::to_nfc;
use crate::pipeline::render::{Picture, PreviewError, Settings};
use crate::pipeline::store;
use crate::runtime::{CELL_SIZE, CellId, HeightMap};
use crate::support::fault::count;
use crate::support::geometry::{Extent, ring_edges};
use crate::support::parallel;
use crate::support::raster::{Canvas, Srgb8, TextSize};

/// The length of the map's longer side, in pixels, unless the user gives a size.
const LONGER_SIDE: f64 = 1800.0;
/// The least length of the map's shorter side, in pixels, unless the user gives a size.
const MIN_SIDE: f64 = 700.0;
/// The blank border round the town, in pixels.
const MARGIN: f64 = 48.0;
/// The ground that is shown beyond the outermost houses, in metres.
const SURROUNDINGS: f64 = 4.0;
/// The least scale at which street doors are drawn, in pixels per metre.
const MIN_SCALE_FOR_DOORS: f64 = 1.5;
/// The least scale at which the cells' names are drawn, in pixels per metre.
const MIN_SCALE_FOR_NAMES: f64 = 1.2;
/// The least scale at which the houses' outlines are drawn, in pixels per metre.
const MIN_SCALE_FOR_WALLS: f64 = 0.9;
/// The farthest from its cell's origin that a point is drawn, in metres, so that a damaged number cannot stretch the
/// map without end.
const MAX_OFFSET: f64 = 1e4;

const PAPER: Srgb8 = Srgb8([232, 231, 216]);
const GRASS: Srgb8 = Srgb8([206, 219, 178]);
const GRID: Srgb8 = Srgb8([205, 206, 190]);
const FAINT: Srgb8 = Srgb8([150, 152, 136]);
const DARK: Srgb8 = Srgb8([58, 44, 38]);
const DOOR: Srgb8 = Srgb8([20, 110, 200]);
/// The colour of a house with one storey, two storeys, and so on.
const ROOFS: [Srgb8; 5] =
    [Srgb8([226, 180, 124]), Srgb8([208, 130, 86]), Srgb8([176, 82, 66]), Srgb8([128, 52, 64]), Srgb8([78, 40, 72])];

/// What the map shows of one house. Points are the x and z of world coordinates.
struct Footprint {
    name: String,
    rings: Vec<Vec<DVec2>>,
    street_doors: Vec<DVec2>,
    /// The number of storeys above the ground.
    storeys: usize,
}

impl Footprint {
    fn new(house: HouseEntry, cell: CellId) -> Self {
        let origin = cell.origin().xz();
        let in_world =
            |x: Rounded, z: Rounded| origin + DVec2::new(x.to_f64(), z.to_f64()).clamp_length_max(MAX_OFFSET);
        let street_doors = house.doors.iter().filter(|door| door.rooms.contains(&None));
        Self {
            name: house.name,
            rings: house
                .cover
                .as_ref()
                .unwrap_or(&house.footprint)
                .iter()
                .map(|ring| ring.iter().map(|&[x, z]| in_world(x, z)).collect())
                .collect(),
            street_doors: street_doors.map(|door| in_world(door.position[0], door.position[2])).collect(),
            storeys: house.rooms.iter().map(|room| room.storey.max(0) as usize + 1).max().unwrap_or(1),
        }
    }

    fn extent(&self) -> Extent {
        Extent::around(self.rings.iter().flatten().copied())
    }
}

fn read_footprints(folder: &Path, entry: &CellEntry) -> Result<Vec<Footprint>, PreviewError> {
    let path = store::cell_path(folder, entry.id, CellFile::Cell);
    let cell: CellJson = serde_json::from_slice(&store::read_cell_file(folder, entry, CellFile::Cell)?)
        .map_err(|why| PreviewError::Damaged { path, why: why.to_string() })?;
    let footprints = cell.houses.into_iter().map(|house| Footprint::new(house, entry.id));
    Ok(footprints.filter(|house| house.extent().size().is_finite()).collect())
}

/// A canvas, and the part of the world that it shows.
struct Map {
    canvas: Canvas,
    /// The world's x and z at the canvas's top left corner.
    corner: DVec2,
    /// The map's scale, in pixels per metre.
    scale: f64,
}

/// Draws the map of a baked folder. If a `house` is named, the map is centred on it and has a circle round it.
pub fn draw(folder: &Path, house: Option<&str>, settings: &Settings) -> Result<Picture, PreviewError> {
    let world = store::read_world(folder)?;
    let cells: Vec<_> = parallel::try_map(world.cells.iter(), |cell| read_footprints(folder, cell))?;
    let houses: Vec<Footprint> = cells.into_iter().flatten().collect();
    let find = |name: &str| {
        let hint = || suggest(name, houses.iter().map(|house| house.name.as_str()));
        let found = houses.iter().find(|house| to_nfc(&house.name) == to_nfc(name));
        found.map(Footprint::extent).ok_or_else(|| PreviewError::NoSuchHouse { name: name.into(), hint: hint() })
    };
    let marked = house.map(find).transpose()?;
    if houses.is_empty() {
        return Err(PreviewError::Empty);
    }
    let corners = houses.iter().flat_map(|house| house.rings.iter().flatten().copied());
    let tiles: Vec<MapTile> = parallel::try_map(world.ground.iter(), |tile| MapTile::read(folder, tile))?;
    let town = Extent::around(corners.chain(tiles.iter().flat_map(MapTile::street_points))).grown(SURROUNDINGS);

    let mut map = Map::new(town, marked.unwrap_or(town).middle(), settings);
    for tile in &tiles {
        map.canvas.fill(&[map.square_of(tile.id).map(|corner| corner - 0.5).into()], GRASS);
    }
    let Map { corner, scale, .. } = map;
    map_ground::draw(&mut map.canvas, &tiles, &|point| ((point - corner) * scale).as_vec2(), scale);
    if let Some(terrain) = world.terrain(folder)? {
        map.draw_relief(&terrain);
    }
    for cell in &world.cells {
        map.draw_cell(cell.id);
    }
    for house in &houses {
        map.draw_house(house);
    }
    if let Some(extent) = marked {
        map.draw_circle_round(extent);
    }
    map.draw_legend(houses.len());
    Ok(Picture(map.canvas).credited(&world.attribution))
}

impl Map {
    /// A blank map with `middle` at its centre. Before any zoom, its scale is that at which the `town` just fits.
    fn new(town: Extent, middle: DVec2, settings: &Settings) -> Self {
        let fitting = town.size() / town.size().max_element() * (LONGER_SIDE - 2.0 * MARGIN) + 2.0 * MARGIN;
        let size = settings.size_or(fitting.max(DVec2::splat(MIN_SIDE)).round().as_uvec2());
        let within_margins = (size.as_dvec2() - 2.0 * MARGIN).max(size.as_dvec2() / 2.0);
        let scale = (within_margins / town.size()).min_element() * f64::from(settings.zoom).max(1e-3);
        Self { canvas: Canvas::new(size, PAPER), corner: middle - size.as_dvec2() / 2.0 / scale, scale }
    }

    fn pixel(&self, point: DVec2) -> Vec2 {
        ((point - self.corner) * self.scale).as_vec2()
    }

    /// Shades the ground as if it were lit from the north-west, and draws contour lines at a round interval.
    fn draw_relief(&mut self, terrain: &HeightMap) {
        /// The distance between the samples that find the range of heights, in pixels.
        const SAMPLE_SPACING: usize = 16;
        const MIN_CONTOURS: f64 = 12.0;
        const CONTOUR_DARKNESS: f64 = 0.09;
        let Self { corner, scale, .. } = *self;
        let size = UVec2::from(self.canvas.0.dimensions());
        let height = |x: u32, y: u32| terrain.height(corner.x + f64::from(x) / scale, corner.y + f64::from(y) / scale);
        let mut lowest = f64::MAX;
        let mut highest = f64::MIN;
        for y in (0..size.y).step_by(SAMPLE_SPACING) {
            for sample in (0..size.x).step_by(SAMPLE_SPACING).map(|x| height(x, y)) {
                lowest = lowest.min(sample);
                highest = highest.max(sample);
            }
        }
        let interval = round_down((highest - lowest).max(1.0) / MIN_CONTOURS);

        for (x, y, pixel) in self.canvas.0.enumerate_pixels_mut() {
            let here = height(x, y);
            let east = height(x + 1, y);
            let south = height(x, y + 1);
            let is_contour = [east, south].iter().any(|next| (next / interval).floor() != (here / interval).floor());
            // Ground that rises to the south-east faces the light.
            let hillshade = (0.95 + 0.35 * (east + south - 2.0 * here) * scale).clamp(0.7, 1.08);
            let brightness = if is_contour { hillshade - CONTOUR_DARKNESS } else { hillshade };
            pixel.0 = pixel.0.map(|channel| (f64::from(channel) * brightness) as u8);
        }
    }

    /// The corners of a cell's square. They lie in the middles of pixels, so that a line through them is sharp.
    fn square_of(&self, id: CellId) -> [Vec2; 4] {
        let [min, max] = [0.0, CELL_SIZE].map(|offset| self.pixel(id.origin().xz() + offset).floor() + 0.5);
        [min, min.with_x(max.x), max, max.with_x(min.x)]
    }

    fn draw_cell(&mut self, id: CellId) {
        let corners @ [min, ..] = self.square_of(id);
        self.draw_outline(&corners, 1.0, GRID);
        if self.scale >= MIN_SCALE_FOR_NAMES && min.min_element() >= 0.0 {
            let label_at = min.as_uvec2().saturating_add(UVec2::new(4, 1));
            self.canvas.text(&id.to_string(), label_at, TextSize::Small, FAINT);
        }
    }

    fn draw_outline(&mut self, ring: &[Vec2], width: f32, ink: Srgb8) {
        for [from, to] in ring_edges(ring) {
            self.canvas.line(from, to, width, ink);
        }
    }

    fn draw_house(&mut self, house: &Footprint) {
        let rings: Vec<Vec<Vec2>> =
            house.rings.iter().map(|ring| ring.iter().map(|&corner| self.pixel(corner)).collect()).collect();
        self.canvas.fill(&rings, ROOFS[house.storeys.min(ROOFS.len()) - 1]);
        if self.scale >= MIN_SCALE_FOR_WALLS {
            let wall_width = (self.scale / 5.0).min(2.0) as f32;
            for ring in &rings {
                self.draw_outline(ring, wall_width, DARK);
            }
        }
        if self.scale >= MIN_SCALE_FOR_DOORS {
            let dot_width = (1.3 * self.scale as f32).clamp(3.0, 14.0);
            for &door in &house.street_doors {
                // A line of no length is a dot.
                self.canvas.line(self.pixel(door), self.pixel(door), dot_width, DOOR);
            }
        }
    }

    fn draw_circle_round(&mut self, extent: Extent) {
        const SEGMENTS: u8 = 48;
        /// The gap between the circle and the corners of `extent`, in pixels.
        const GAP: f32 = 6.0;
        let middle = self.pixel(extent.middle());
        let radius = (extent.size().length() * self.scale / 2.0) as f32 + GAP;
        let angles = (0..SEGMENTS).map(|segment| f32::from(segment) * std::f32::consts::TAU / f32::from(SEGMENTS));
        let circle: Vec<Vec2> = angles.map(|angle| middle + Vec2::from(libm::sincosf(angle)) * radius).collect();
        self.draw_outline(&circle, 2.5, DOOR);
    }

    /// Draws a strip in the top left corner, with a scale bar, the number of houses, and the colours of the storeys.
    fn draw_legend(&mut self, houses: usize) {
        /// The longest that the scale bar may be, in pixels.
        const MAX_BAR: f64 = 150.0;
        /// The space above and below the text, in pixels.
        const PADDING: u32 = 4;
        let glyph = TextSize::Small.glyph();
        let metres = round_down(MAX_BAR / self.scale);
        let bar_length = metres * self.scale;
        let words = format!("{metres} m   {}   storeys:", count(houses, "house"));
        let words_x = bar_length as u32 + 2 * glyph.x;
        let swatches_x = words_x + glyph.x * (words.len() as u32 + 1);
        let swatch_width = 4 * glyph.x;

        let strip_size = UVec2::new(swatches_x + swatch_width * ROOFS.len() as u32, glyph.y + 2 * PADDING);
        let mut strip = Canvas::new(strip_size, PAPER);
        let bar_start = Vec2::new(glyph.x as f32, (glyph.y / 2 + PADDING) as f32);
        strip.line(bar_start, bar_start + Vec2::X * bar_length as f32, 3.0, DARK);
        strip.text(&words, UVec2::new(words_x, PADDING), TextSize::Small, DARK);
        for (index, ink) in (0..).zip(ROOFS) {
            let is_last = index as usize + 1 == ROOFS.len();
            let label = format!(" {}{}", index + 1, if is_last { "+" } else { "" });
            let mut swatch = Canvas::new(UVec2::new(swatch_width, glyph.y), ink);
            swatch.text(&label, UVec2::ZERO, TextSize::Small, Srgb8([255; 3]));
            strip.paste(&swatch, UVec2::new(swatches_x + swatch_width * index, PADDING));
        }
        self.canvas.paste(&strip, UVec2::ZERO);
    }
}

/// Rounds a number down to 1, 2 or 5 times a power of ten.
fn round_down(number: f64) -> f64 {
    let power = libm::exp10(libm::log10(number).floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&round| round <= number).unwrap_or(power)
}
