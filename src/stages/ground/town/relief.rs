//! The height of the ground anywhere in a town.

use std::sync::OnceLock;

use glam::{DVec2, UVec2, Vec2, Vec3Swizzles};

use super::lots::Lot;
use crate::format::cell::{CELL_SIZE, CellId};
use crate::format::sidecar::{HeightMap, HeightSamples};
use crate::stages::ground::plan::{SAMPLE_SPACING, TILE_MARGIN};
use crate::support::geometry::{BucketGrid, Extent, nearest_on_segment};
use crate::support::outdoors::Outline;

/// The number of samples along each side of a tile, with its margins.
const SIDE: u32 = ((CELL_SIZE + 2.0 * TILE_MARGIN) / SAMPLE_SPACING) as u32 + 1;
/// The side of the blocks of samples that share one list of nearby houses.
const BLOCK: u32 = 16;
/// The ground within this many metres of a house is level with it, unless another house is as near.
const APRON: f64 = 1.0;
/// How far from a door's exit the ground is level with that door's house, in metres, however near another house is.
const DOOR_APRON: f64 = 1.0;

pub enum Relief {
    /// The town has no height map, and all its houses stand at this height.
    Level(f64),
    Map(HeightMap),
    /// The town has no height map, and its houses stand at different heights. The ground slopes from each to the next.
    BetweenHouses {
        houses: BucketGrid<HousePad>,
        /// The heights of each tile of the world, once they have been asked for.
        tiles: Vec<OnceLock<HeightMap>>,
    },
}

/// The level ground that one house stands on.
pub struct HousePad {
    height: f64,
    blocks: Vec<Outline>,
    /// The line from each door to its exit.
    doorways: Vec<[DVec2; 2]>,
}

impl HousePad {
    /// How far a point lies outside the level ground. It is never quite 0, so that the nearer of two houses prevails.
    fn distance(&self, point: DVec2) -> f64 {
        let to_walls = self.blocks.iter().map(|block| block.distance(point)).fold(f64::MAX, f64::min);
        let to_doors = self.doorways.iter().map(|&line| nearest_on_segment(line, point).distance(point));
        let to_door = to_doors.fold(f64::MAX, f64::min);
        ((to_walls - APRON).max(0.0) + 0.01 + 0.02 * to_walls)
            .min((to_door - DOOR_APRON).max(0.0) + 1e-4 * (1.0 + to_door))
    }
}

impl Relief {
    pub fn new(terrain: Option<&HeightMap>, lots: &[Lot]) -> Self {
        let first_height = lots.first().map_or(0.0, |lot| lot.site.position.y);
        if let Some(map) = terrain {
            return Self::Map(map.clone());
        }
        if lots.iter().all(|lot| lot.site.position.y == first_height) {
            return Self::Level(first_height);
        }
        let mut houses = BucketGrid::new(CELL_SIZE);
        for lot in lots {
            let doorways = lot.exterior.doors.iter().map(|door| [door.start, door.exit]).collect();
            houses.add(lot.bounds, HousePad { height: lot.site.position.y, blocks: lot.blocks.clone(), doorways });
        }
        Self::BetweenHouses { houses, tiles: vec![OnceLock::new(); 1 << u16::BITS] }
    }

    pub fn is_level(&self) -> bool {
        matches!(self, Self::Level(_))
    }

    pub fn is_between_houses(&self) -> bool {
        matches!(self, Self::BetweenHouses { .. })
    }

    pub fn height(&self, point: DVec2) -> f64 {
        match self {
            Self::Level(height) => *height,
            Self::Map(map) => map.height(point.x, point.y),
            Self::BetweenHouses { houses, tiles } => {
                // A cast saturates, so a point beyond the world takes the nearest tile.
                let [i, j] = (point / CELL_SIZE).floor().to_array().map(|index| index as i8);
                let known = &tiles[usize::from(u16::from_be_bytes([i as u8, j as u8]))];
                known.get_or_init(|| between_houses(houses, CellId { i, j })).height(point.x, point.y)
            }
        }
    }

    /// The rise for each metre along x and along z, measured over `baseline` metres.
    pub fn gradient(&self, point: DVec2, baseline: f64) -> DVec2 {
        let rise =
            |axis: DVec2| self.height(point + axis * baseline / 2.0) - self.height(point - axis * baseline / 2.0);
        DVec2::new(rise(DVec2::X), rise(DVec2::Y)) / baseline
    }

    /// Whether a body can walk on all the ground within an extent, as the tiles' samples have it.
    pub fn is_walkable(&self, extent: Extent) -> bool {
        /// The greatest slope along x or along z. Both at once are still gentler than a body can climb.
        const MAX_SLOPE: f64 = 0.68;
        let is_gentle = |[column, row]: [i64; 2]| {
            let point = DVec2::new(column as f64, row as f64) * SAMPLE_SPACING;
            let height = self.height(point);
            let rises = [DVec2::X, DVec2::Y].map(|axis| self.height(point + axis * SAMPLE_SPACING) - height);
            rises.iter().all(|rise| rise.abs() <= MAX_SLOPE * SAMPLE_SPACING)
        };
        self.is_level() || Extent { max: extent.max + SAMPLE_SPACING, ..extent }.squares(SAMPLE_SPACING).all(is_gentle)
    }

    /// The heights of a tile and its margin.
    pub fn of_tile(&self, id: CellId) -> HeightMap {
        let corner = Extent::of_cell(id).min - TILE_MARGIN;
        let count = if self.is_level() { 1 } else { SIDE * SIDE };
        let positions =
            (0..count).map(|index| corner + UVec2::new(index % SIDE, index / SIDE).as_dvec2() * SAMPLE_SPACING);
        tile_map(id, positions.map(|point| self.height(point) as f32).collect())
    }
}

/// Makes a map of a tile's samples. If they are all equal, it keeps only the corners.
fn tile_map(id: CellId, heights: Vec<f32>) -> HeightMap {
    let origin = (id.origin().xz() - TILE_MARGIN).as_vec2();
    let samples = if heights.iter().all(|&height| height == heights[0]) {
        let spacing = Vec2::splat((CELL_SIZE + 2.0 * TILE_MARGIN) as f32);
        HeightSamples { origin, spacing, columns: 2, heights: vec![heights[0]; 4] }
    } else {
        HeightSamples { origin, spacing: Vec2::splat(SAMPLE_SPACING as f32), columns: SIDE, heights }
    };
    HeightMap::new(samples).expect("the samples make a square")
}

/// The heights of a tile among houses that stand at different heights.
fn between_houses(houses: &BucketGrid<HousePad>, id: CellId) -> HeightMap {
    let position = |sample: UVec2| id.origin().xz() - TILE_MARGIN + sample.as_dvec2() * SAMPLE_SPACING;
    // The houses that can count anywhere in an area are those within the reach of its nearest.
    let mut search = CELL_SIZE;
    let tile = Extent::of_cell(id);
    while houses.find(tile.grown(search), &|_| true).is_none() {
        search *= 2.0;
    }
    let around: Vec<&HousePad> = houses.within(tile.grown(reach(1.5 * (search + CELL_SIZE)))).collect();

    let mut heights = vec![0.0; (SIDE * SIDE) as usize];
    let starts = || (0..SIDE).step_by(BLOCK as usize);
    for first in starts().flat_map(|row| starts().map(move |column| UVec2::new(column, row))) {
        let middle = position(first + BLOCK / 2);
        let radius = 1.1 * middle.distance(position(first));
        let nearest = around.iter().map(|house| house.distance(middle)).fold(f64::MAX, f64::min);
        let is_near = |house: &&HousePad| house.distance(middle) < reach(nearest + radius) + radius;
        let near: Vec<&HousePad> = around.iter().copied().filter(is_near).collect();
        for row in first.y..SIDE.min(first.y + BLOCK) {
            for column in first.x..SIDE.min(first.x + BLOCK) {
                heights[(row * SIDE + column) as usize] = blend(&near, position(UVec2::new(column, row))) as f32;
            }
        }
    }
    tile_map(id, heights)
}

/// The distance within which houses count at a point whose nearest house is `nearest` metres away.
fn reach(nearest: f64) -> f64 {
    3.0 * nearest + 12.0
}

/// Shepard's interpolation of the houses' heights.
fn blend(houses: &[&HousePad], point: DVec2) -> f64 {
    if houses.iter().all(|house| house.height == houses[0].height) {
        return houses.first().map_or(0.0, |house| house.height);
    }
    let distances: Vec<f64> = houses.iter().map(|house| house.distance(point)).collect();
    let reach = reach(distances.iter().copied().fold(f64::MAX, f64::min));
    let weighted = |(house, distance): (&&HousePad, f64)| {
        let closeness = (reach - distance).max(0.0) / distance;
        DVec2::new(house.height, 1.0) * closeness * closeness.sqrt()
    };
    let sum: DVec2 = houses.iter().zip(distances).map(weighted).sum();
    sum.x / sum.y
}
