//! `terrain.bin`: the heights that the houses were stood on.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};

use super::LoadError;

/// In the baked folder.
pub const TERRAIN_FILE: &str = "terrain.bin";
/// Lines of a lattice that are evenly spaced on each side of its middle, and how the gaps grow after them.
const EVEN_LINES: usize = 72;
const WIDENING: f64 = 1.15;

record! {
    pub struct Samples {
        origin: Vec2,
        spacing: Vec2,
        columns: u32,
        /// Row by row, from the north.
        heights: Vec<f32>,
    }
}

/// Heights on a grid, with each square of it split from north-west to south-east into two flat triangles. Beyond its
/// edge, the edge's heights carry on. Clones share the heights.
#[derive(Clone, PartialEq)]
pub struct HeightMap(pub(super) Arc<Samples>);

impl HeightMap {
    pub(crate) fn new(samples: Samples) -> Result<Self, LoadError> {
        let (columns, count) = (samples.columns as usize, samples.heights.len());
        let is_grid = columns >= 2 && count >= 2 * columns && count.is_multiple_of(columns);
        if !is_grid || samples.spacing.min_element() < 1e-3 {
            return Err(LoadError::Malformed("its heights make no grid".into()));
        }
        Ok(Self(samples.into()))
    }

    /// The x and z of its north-west sample.
    pub fn origin(&self) -> DVec2 {
        self.0.origin.as_dvec2()
    }

    /// Metres between samples, along x and z.
    pub fn spacing(&self) -> DVec2 {
        self.0.spacing.as_dvec2()
    }

    /// Samples along x and z.
    pub fn size(&self) -> [u32; 2] {
        [self.0.columns, self.0.heights.len() as u32 / self.0.columns]
    }

    /// The ground's height there.
    pub fn height(&self, x: f64, z: f64) -> f64 {
        let last = UVec2::from(self.size()) - 1;
        let at = ((DVec2::new(x, z) - self.origin()) / self.spacing()).max(DVec2::ZERO).min(last.as_dvec2());
        let first = at.as_uvec2().min(last - 1);
        let sample = |step: UVec2| {
            f64::from(
                self.0.heights[(first.y + step.y) as usize * self.0.columns as usize + (first.x + step.x) as usize],
            )
        };
        let share = at - first.as_dvec2();
        let between = sample(if share.x >= share.y { UVec2::X } else { UVec2::Y });
        let (start, end) = (sample(UVec2::ZERO), sample(UVec2::ONE));
        start + (between - start) * share.max_element() + (end - between) * share.min_element()
    }

    /// The xs and the zs of a grid to draw it on, out to `reach` metres from `middle`. Near there the lines are about
    /// `pitch` apart and run through the samples; farther out they thin.
    pub fn lattice(&self, middle: DVec2, pitch: f64, reach: f64) -> [Vec<f64>; 2] {
        [0, 1].map(|axis| {
            let (origin, spacing, pitch) = (self.origin()[axis], self.spacing()[axis], pitch.max(1e-3));
            let step =
                if spacing > pitch { spacing / (spacing / pitch).ceil() } else { spacing * (pitch / spacing).floor() };
            let start = origin + ((middle[axis] - origin) / step).round() * step;
            let (mut offsets, mut gap) = (vec![0.0], step);
            while let Some(&last) = offsets.last().filter(|&&last| last < reach.min(f32::MAX.into())) {
                gap *= if offsets.len() > EVEN_LINES { WIDENING } else { 1.0 };
                offsets.push(last + gap);
            }
            let before = offsets[1..].iter().rev().map(|offset| start - offset);
            before.chain(offsets.iter().map(|offset| start + offset)).collect()
        })
    }
}

impl std::fmt::Debug for HeightMap {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("HeightMap").field("origin", &self.origin()).field("size", &self.size()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map() -> HeightMap {
        let heights = vec![0.0, 4.0, 4.0, 2.0, 0.0, 8.0];
        HeightMap::new(Samples { origin: Vec2::new(-2.0, 10.0), spacing: Vec2::new(2.0, 4.0), columns: 3, heights })
            .unwrap()
    }

    #[test]
    fn a_square_is_two_flat_triangles_and_the_edge_carries_on() {
        let places =
            [[-2.0, 10.0], [-1.0, 10.0], [-1.0, 12.0], [-0.5, 11.0], [-1.5, 13.0], [99.0, 99.0], [-99.0, 12.0]];
        assert_eq!(places.map(|[x, z]| map().height(x, z)), [0.0, 2.0, 0.0, 2.0, 1.0, 8.0, 1.0]);
        assert_eq!(map().height(f64::NAN, f64::NEG_INFINITY), 0.0);
    }

    #[test]
    fn the_file_gives_the_same_map_and_no_part_of_it_gives_any() {
        let bytes = map().to_bytes();
        assert_eq!(HeightMap::read(&bytes), Ok(map()));
        assert!((0..bytes.len()).all(|length| HeightMap::read(&bytes[..length]).is_err()));
        let ragged = HeightMap(Samples { columns: 4, ..(*map().0).clone() }.into());
        assert!(matches!(HeightMap::read(&ragged.to_bytes()), Err(LoadError::Malformed(_))));
    }

    #[test]
    fn a_lattice_runs_through_the_samples_and_reaches_far_with_few_lines() {
        let [xs, zs] = map().lattice(DVec2::new(0.3, 11.0), 1.0, 4000.0);
        assert!([-2.0, 0.0, 2.0].iter().all(|x| xs.contains(x)) && zs.contains(&14.0));
        assert!(xs.is_sorted() && xs.len() < 250 && xs[0] <= -4000.0);
    }
}
