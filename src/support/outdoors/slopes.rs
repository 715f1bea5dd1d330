//! The ground that is too steep to walk on, as outlines.

use glam::{DVec2, IVec2};

use super::Outline;
use crate::format::sidecar::HeightMap;
use crate::support::geometry::Extent;

/// The least side of a block, in metres. A finer height map's squares are grouped into blocks, and each block is judged
/// by its steepest triangle.
const MIN_BLOCK_SIZE: f64 = 0.5;

/// The outlines of steep ground within `extent`. `steepest` is the greatest gradient that can be walked, as rise over
/// run.
pub fn too_steep(map: &HeightMap, extent: Extent, steepest: f64) -> Vec<Outline> {
    let lattice = Lattice::new(map, extent);
    let [first, last] = [extent.min, extent.max].map(|corner| lattice.block_at(corner));
    let mut outlines = Vec::new();
    for row in first.y..=last.y {
        // Steep triangles that follow each other in a row make one trapezoid. This holds its west and east sides.
        let mut run: Option<[[DVec2; 2]; 2]> = None;
        for column in first.x..=last.x {
            let block = IVec2::new(column, row);
            let [min, max] = [block, block + 1].map(|corner| lattice.point(corner * lattice.block));
            let sides = [[min, min.with_y(max.y)], [min, max], [max.with_y(min.y), max]];
            let steep_halves = lattice.steep_halves(block, steepest);
            for (is_steep, &[west, east]) in steep_halves.into_iter().zip(sides.array_windows()) {
                if is_steep {
                    run = Some([run.map_or(west, |[start, _]| start), east]);
                } else {
                    outlines.extend(run.take().and_then(between));
                }
            }
        }
        outlines.extend(run.and_then(between));
    }
    outlines
}

/// The trapezoid between two sides that each run from north to south.
fn between([west, east]: [[DVec2; 2]; 2]) -> Option<Outline> {
    Outline::new([west[0], east[0], east[1], west[1]])
}

/// The grid of a height map's samples. It has one more line beyond each edge of the map, where the edge's heights
/// continue.
struct Lattice<'m> {
    map: &'m HeightMap,
    /// Where the extra lines lie: a rectangle round both the map and the area that was asked about.
    extent: Extent,
    /// The column and row of the map's last sample.
    last: IVec2,
    /// The number of the map's squares along each side of a block.
    block: IVec2,
}

impl<'m> Lattice<'m> {
    fn new(map: &'m HeightMap, extent: Extent) -> Self {
        let last = IVec2::from(map.size().map(|samples| samples as i32)) - 1;
        let far_corner = map.origin() + last.as_dvec2() * map.spacing();
        let extent = Extent::around([extent.min, extent.max, map.origin(), far_corner]).grown(MIN_BLOCK_SIZE);
        Self { map, extent, last, block: (MIN_BLOCK_SIZE / map.spacing()).ceil().as_ivec2() }
    }

    fn block_at(&self, point: DVec2) -> IVec2 {
        let square = ((point - self.map.origin()) / self.map.spacing()).floor().as_ivec2();
        square.clamp(IVec2::NEG_ONE, self.last).div_euclid(self.block)
    }

    /// The world position of a sample. Samples beyond the map's edges lie on the extra lines.
    fn point(&self, sample: IVec2) -> DVec2 {
        let on_map = self.map.origin() + sample.as_dvec2() * self.map.spacing();
        let before = DVec2::select(sample.cmplt(IVec2::ZERO), self.extent.min, on_map);
        DVec2::select(sample.cmpgt(self.last), self.extent.max, before)
    }

    /// Whether a block's south-west half is too steep, and whether its north-east half is.
    fn steep_halves(&self, block: IVec2, steepest: f64) -> [bool; 2] {
        if self.block == IVec2::ONE {
            return self.steep_triangles(block, steepest);
        }
        let first = (block * self.block).max(IVec2::NEG_ONE);
        let last = ((block + 1) * self.block - 1).min(self.last);
        let mut squares = (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
        [squares.any(|square| self.steep_triangles(square, steepest).contains(&true)); 2]
    }

    /// Whether a square's south-west triangle is too steep, and whether its north-east triangle is.
    fn steep_triangles(&self, square: IVec2, steepest: f64) -> [bool; 2] {
        let [min, max] = [square, square + 1].map(|sample| self.point(sample));
        let corners = [min, max.with_y(min.y), min.with_y(max.y), max];
        let [north_west, north_east, south_west, south_east] = corners.map(|at| self.map.height(at.x, at.y));
        let rises = [
            DVec2::new(south_east - south_west, south_west - north_west),
            DVec2::new(north_east - north_west, south_east - north_east),
        ];
        rises.map(|rise| (rise / (max - min)).length_squared() > steepest * steepest)
    }
}
