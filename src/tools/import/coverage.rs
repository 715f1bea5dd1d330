//! Measures, in constant time, how much of any rectangle some outlines cover.

use glam::{DVec2, UVec2};

use super::outline::Outline;
use crate::support::geometry::Extent;

/// The number of scan lines along which each row of a table is measured.
const SCANS_PER_ROW: u32 = 4;

/// A summed-area table of some outlines: each entry holds the area that they cover to the north-west of it.
pub struct CoverageTable {
    /// The position of the first entry, which is the north-west one.
    corner: DVec2,
    /// The distance between entries, in metres.
    spacing: f64,
    /// The number of columns and rows. The first column and the first row hold only zeros.
    size: UVec2,
    sums: Vec<f64>,
}

impl CoverageTable {
    pub fn new(outlines: &[Outline], window: Extent, spacing: f64) -> Self {
        let size = (window.size() / spacing).ceil().as_uvec2() + 1;
        let width = size.x as usize;
        let mut sums = vec![0.0; size.element_product() as usize];
        // First, each entry gets the area to its west in its row alone.
        for outline in outlines {
            for scan in 0..(size.y - 1) * SCANS_PER_ROW {
                let z = window.min.y + (f64::from(scan) + 0.5) * spacing / f64::from(SCANS_PER_ROW);
                let mut crossings: Vec<f64> = outline.crossings(z).map(|x| (x - window.min.x) / spacing).collect();
                crossings.sort_by(f64::total_cmp);
                let row = &mut sums[(scan / SCANS_PER_ROW + 1) as usize * width..][..width];
                for &[from, to] in crossings.as_chunks().0 {
                    let from = from.max(0.0);
                    let to = to.max(0.0);
                    for (column, sum) in row.iter_mut().enumerate().skip(from as usize) {
                        let columns_covered = ((column as f64).min(to) - from).max(0.0);
                        *sum += columns_covered * spacing * spacing / f64::from(SCANS_PER_ROW);
                    }
                }
            }
        }
        // Then each row takes in the rows to its north.
        for index in width..sums.len() {
            sums[index] += sums[index - width];
        }
        Self { corner: window.min, spacing, size, sums }
    }

    /// The square metres that are covered to the north-west of a point, interpolated between the four nearest entries.
    fn area_before(&self, point: DVec2) -> f64 {
        let position = ((point - self.corner) / self.spacing).clamp(DVec2::ZERO, (self.size - 1).as_dvec2());
        let low = position.as_uvec2().min(self.size - 2);
        let fraction = position - low.as_dvec2();
        let sum = |x, z| self.sums[((low.y + z) * self.size.x + low.x + x) as usize];
        let row = |z| sum(0, z) + (sum(1, z) - sum(0, z)) * fraction.x;
        row(0) + (row(1) - row(0)) * fraction.y
    }

    /// The square metres that are covered within a rectangle.
    pub fn area_within(&self, Extent { min, max }: Extent) -> f64 {
        self.area_before(max) + self.area_before(min)
            - self.area_before(min.with_x(max.x))
            - self.area_before(max.with_x(min.x))
    }
}
