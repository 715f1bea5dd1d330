//! Cuts and fills a height map to suit a town's streets and houses.
//!
//! `profiles` solves the heights along the streets, and `street_field` spreads them across and beside each street. Each
//! house then gets a level **pad** near the height of its street, and **banks** lead from the streets and the pads back to
//! the natural ground. The result is an ordinary height map, so the later steps treat it as they do any terrain.

mod profiles;
mod street_field;

use glam::{DVec2, UVec2};

use super::footprints::Footprint;
use crate::format::cell::CELL_SIZE;
use crate::format::sidecar::{HeightMap, HeightSamples};
use crate::input::plan::Street;
use crate::support::geometry::{BucketGrid, Extent, ring_edges, split_segment};
use crate::support::outdoors::Outline;
use crate::support::parallel;
use street_field::{REACH, StreetField, StreetLevel};

/// The slope of a bank, as rise over run. A body can walk up it, even where it runs along a steep street.
const BANK_SLOPE: f64 = 0.6;
/// A bank that is wider than this many metres grows steeper, so that it meets even a very steep hillside.
const MAX_EVEN_BANK: f64 = 12.0;
/// The level ground beside a street, in samples. Without it, the map's triangles would tilt the street's edge.
const SHOULDER: f64 = 0.75;
/// The level ground round a house, in metres.
const APRON: f64 = 2.0;
/// The slope from a street to the pad of a house that stands back from it, as rise over run.
const APPROACH_SLOPE: f64 = 0.15;
/// The most samples in a graded map. They are a metre apart, unless the town is too large for that.
const MAX_SAMPLES: f64 = 4097.0 * 4097.0;
/// The graded map takes in the whole of the natural one if it then has no more samples than this.
const MAX_SAMPLES_FOR_WHOLE_MAP: f64 = 1025.0 * 1025.0;
/// The side of the blocks of samples that share one list of nearby streets and pads.
const BLOCK: u32 = 16;

/// The level ground under one rectangle of a house.
struct Pad {
    outline: Outline,
    height: f64,
}

/// The most that the ground may differ from a street or a pad that is `distance` metres away.
fn bank_height(distance: f64) -> f64 {
    let beyond = (distance - MAX_EVEN_BANK).max(0.0);
    BANK_SLOPE * distance.max(0.0) + beyond * beyond / 4.0
}

/// The graded ground. It covers the streets and the houses, and at least a cell's width round them.
pub fn grade(natural: &HeightMap, streets: &[Street], houses: &[&Footprint]) -> HeightMap {
    let (extent, spacing) = lattice(natural, streets, houses);
    let grader = Grader { natural, field: StreetField::new(streets, natural), spacing };
    let mut pads = BucketGrid::default();
    for pad in parallel::map(houses, |house| grader.pads(house)).into_iter().flatten() {
        pads.add(pad.outline.extent().grown(REACH), pad);
    }

    let size = (extent.size() / spacing).round().as_uvec2() + 1;
    let mut heights = vec![0.0; size.element_product() as usize];
    let bands = heights.chunks_mut((size.x * BLOCK) as usize).zip((0..).step_by(BLOCK as usize));
    parallel::map(bands, |(band, first_row): (&mut [f32], u32)| {
        let position = |sample: UVec2| extent.min + (sample + UVec2::Y * first_row).as_dvec2() * spacing;
        let mut scratch = Vec::new();
        for first_column in (0..size.x).step_by(BLOCK as usize) {
            let block = Extent::around([0, BLOCK].map(|offset| position(UVec2::new(first_column + offset, offset))));
            let streets = grader.field.near(block);
            let pads: Vec<&Pad> = pads.within(block).collect();
            for (row, heights) in (0..).zip(band.chunks_mut(size.x as usize)) {
                for column in first_column..size.x.min(first_column + BLOCK) {
                    let point = position(UVec2::new(column, row));
                    heights[column as usize] = grader.height(point, streets.level(point, &mut scratch), &pads) as f32;
                }
            }
        }
    });
    let spacing = DVec2::splat(spacing).as_vec2();
    HeightMap::new(HeightSamples { origin: extent.min.as_vec2(), spacing, columns: size.x, heights })
        .expect("the lattice is at least a cell wide")
}

/// The extent of the graded map, which is made of whole cells, and the distance between its samples.
fn lattice(natural: &HeightMap, streets: &[Street], houses: &[&Footprint]) -> (Extent, f64) {
    let in_cells = |Extent { min, max }| Extent {
        min: (min / CELL_SIZE).floor() * CELL_SIZE,
        max: (max / CELL_SIZE).ceil() * CELL_SIZE,
    };
    let of_streets =
        streets.iter().map(|street| Extent::around(street.points.iter().copied()).grown(street.width / 2.0));
    let parts = of_streets.chain(houses.iter().map(|house| house.bounds));
    let town = in_cells(parts.fold(Extent::around([]), Extent::union).grown(CELL_SIZE));
    let far_corner = natural.origin() + (UVec2::from(natural.size()) - 1).as_dvec2() * natural.spacing();
    let whole = in_cells(town.union(Extent::around([natural.origin(), far_corner])));
    let samples = |extent: Extent, spacing: f64| (extent.size() / spacing + 1.0).element_product();
    let extent = if samples(whole, 1.0) <= MAX_SAMPLES_FOR_WHOLE_MAP { whole } else { town };
    let mut spacing = 1.0;
    while samples(extent, spacing) > MAX_SAMPLES {
        spacing *= 2.0;
    }
    (extent, spacing)
}

struct Grader<'a> {
    natural: &'a HeightMap,
    field: StreetField<'a>,
    /// The distance between the graded map's samples, in metres.
    spacing: f64,
}

impl Grader<'_> {
    /// The lowest and the highest that the ground may be beside a street.
    fn street_limits(&self, level: StreetLevel) -> [f64; 2] {
        let bank = bank_height(level.distance - SHOULDER * self.spacing);
        [level.height - bank, level.height + bank]
    }

    /// A house's pads. Their height is that of the natural ground, brought within an easy slope of the nearest street.
    fn pads(&self, house: &Footprint) -> Vec<Pad> {
        let outlines = house.blocks.iter().map(|block| block.outline.0.iter().map(|&corner| house.to_world(corner)));
        let outlines: Vec<Outline> = outlines.filter_map(Outline::new).collect();
        let walls = outlines.iter().flat_map(|outline| ring_edges(outline.corners()));
        let points: Vec<DVec2> = walls.flat_map(|wall| split_segment(wall, 1.0)).map(|[start, _]| start).collect();
        let mut height = mean(points.iter().map(|point| self.natural.height(point.x, point.y)));

        let streets = self.field.near(house.bounds);
        let mut scratch = Vec::new();
        let levels: Vec<StreetLevel> = points.iter().filter_map(|&point| streets.level(point, &mut scratch)).collect();
        if let Some(nearest) = levels.iter().map(|level| level.distance).reduce(f64::min) {
            let front = mean(levels.iter().filter(|level| level.distance < nearest + 1.0).map(|level| level.height));
            let leeway = APPROACH_SLOPE * nearest.max(0.0) + bank_height(nearest - MAX_EVEN_BANK);
            height = height.clamp(front - leeway, front + leeway);
            // No street may bury a wall.
            height = levels.iter().map(|&level| self.street_limits(level)[0]).fold(height, f64::max);
        }
        let height = (height * 100.0).ceil() / 100.0;
        outlines.into_iter().map(|outline| Pad { outline, height }).collect()
    }

    /// The graded height at a point. A cut prevails over a fill, since a house can stand over the ground on its footing,
    /// but not under it. A street prevails over both.
    fn height(&self, point: DVec2, street: Option<StreetLevel>, pads: &[&Pad]) -> f64 {
        let [lowest, highest] = street.map_or([f64::MIN, f64::MAX], |level| self.street_limits(level));
        let mut fill = f64::MIN;
        let mut cut = f64::MAX;
        for pad in pads.iter().filter(|_| lowest < highest) {
            let distance = pad.outline.distance(point);
            if distance < REACH {
                fill = fill.max(pad.height - bank_height(distance - APRON));
                cut = cut.min(pad.height + bank_height(distance - APRON));
            }
        }
        self.natural.height(point.x, point.y).clamp(lowest, highest).max(fill).min(cut).clamp(lowest, highest)
    }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
