//! The height map in `terrain.bin`: the ground that the bake stood the houses on.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};

use super::LoadError;

/// The name of the height map's file in a baked folder.
pub const TERRAIN_FILE: &str = "terrain.bin";
/// The smallest distance between two samples of a valid height map, in metres.
const MIN_SPACING: f32 = 1e-3;
/// The smallest pitch of a lattice, in metres.
const MIN_LATTICE_PITCH: f64 = 1e-3;
/// The number of evenly spaced lines on each side of a lattice's centre.
const EVEN_LINES: usize = 72;
/// Past a lattice's evenly spaced lines, each gap is this many times as wide as the one before it.
const GAP_GROWTH: f64 = 1.15;

record! {
    /// The grid of a height map, as it is stored.
    pub struct HeightSamples {
        /// The x and z of the north-west sample.
        origin: Vec2,
        /// The distance between samples along x and along z, in metres.
        spacing: Vec2,
        columns: u32,
        /// The height of each sample, row by row from the north.
        heights: Vec<f32>,
    }
}

/// The ground's height, sampled on a regular grid.
///
/// Each square of the grid is split from north-west to south-east into two flat triangles. North is -Z. Outside the
/// grid, the ground has the height of the grid's nearest edge. Cloning a map is cheap, because the clones share the
/// samples.
#[derive(Clone, PartialEq)]
pub struct HeightMap(pub(super) Arc<HeightSamples>);

impl HeightMap {
    pub(crate) fn new(samples: HeightSamples) -> Result<Self, LoadError> {
        let columns = samples.columns as usize;
        let count = samples.heights.len();
        let is_grid = columns >= 2 && count >= 2 * columns && count.is_multiple_of(columns);
        if !is_grid || samples.spacing.min_element() < MIN_SPACING {
            return Err(LoadError::Malformed("its heights make no grid".into()));
        }
        Ok(Self(samples.into()))
    }

    pub(crate) fn samples(&self) -> &HeightSamples {
        &self.0
    }

    /// The x and z of the map's north-west sample.
    pub fn origin(&self) -> DVec2 {
        self.0.origin.as_dvec2()
    }

    /// The distance between samples along x and along z, in metres.
    pub fn spacing(&self) -> DVec2 {
        self.0.spacing.as_dvec2()
    }

    /// The number of samples along x and along z.
    pub fn size(&self) -> [u32; 2] {
        [self.0.columns, self.0.heights.len() as u32 / self.0.columns]
    }

    /// The height of the ground at a point, in world coordinates.
    pub fn height(&self, x: f64, z: f64) -> f64 {
        let last = UVec2::from(self.size()) - 1;
        let in_grid = ((DVec2::new(x, z) - self.origin()) / self.spacing()).max(DVec2::ZERO).min(last.as_dvec2());
        let square = in_grid.as_uvec2().min(last - 1);
        let sample = |offset: UVec2| {
            let UVec2 { x: column, y: row } = square + offset;
            f64::from(self.0.heights[row as usize * self.0.columns as usize + column as usize])
        };
        // Interpolate in the triangle that contains the point. Both triangles have the square's diagonal as an edge.
        let in_square = in_grid - square.as_dvec2();
        let north_west = sample(UVec2::ZERO);
        let third = sample(if in_square.x >= in_square.y { UVec2::X } else { UVec2::Y });
        let south_east = sample(UVec2::ONE);
        north_west + (third - north_west) * in_square.max_element() + (south_east - third) * in_square.min_element()
    }

    /// The x coordinates and the z coordinates of the lines of a grid on which to build a mesh of the terrain.
    ///
    /// The grid extends at least `reach` metres each way from `middle`. Near `middle`, its lines are about `pitch`
    /// metres apart and line up with the samples. Farther out, they get farther apart.
    pub fn lattice(&self, middle: DVec2, pitch: f64, reach: f64) -> [Vec<f64>; 2] {
        let pitch = pitch.max(MIN_LATTICE_PITCH);
        let reach = reach.min(f32::MAX.into());
        [0, 1].map(|axis| {
            let origin = self.origin()[axis];
            let spacing = self.spacing()[axis];
            // The step is a whole fraction or a whole multiple of the samples' spacing.
            let step =
                if spacing > pitch { spacing / (spacing / pitch).ceil() } else { spacing * (pitch / spacing).floor() };
            let center_line = origin + ((middle[axis] - origin) / step).round() * step;
            let mut offsets = vec![0.0];
            let mut offset = 0.0;
            let mut gap = step;
            while offset < reach {
                if offsets.len() > EVEN_LINES {
                    gap *= GAP_GROWTH;
                }
                offset += gap;
                offsets.push(offset);
            }
            let before = offsets[1..].iter().rev().map(|offset| center_line - offset);
            before.chain(offsets.iter().map(|offset| center_line + offset)).collect()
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
        HeightMap::new(HeightSamples {
            origin: Vec2::new(-2.0, 10.0),
            spacing: Vec2::new(2.0, 4.0),
            columns: 3,
            heights,
        })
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
        let ragged = HeightMap(HeightSamples { columns: 4, ..(*map().0).clone() }.into());
        assert!(matches!(HeightMap::read(&ragged.to_bytes()), Err(LoadError::Malformed(_))));
    }

    #[test]
    fn a_lattice_runs_through_the_samples_and_reaches_far_with_few_lines() {
        let [xs, zs] = map().lattice(DVec2::new(0.3, 11.0), 1.0, 4000.0);
        assert!([-2.0, 0.0, 2.0].iter().all(|x| xs.contains(x)) && zs.contains(&14.0));
        assert!(xs.is_sorted() && xs.len() < 250 && xs[0] <= -4000.0);
    }
}
