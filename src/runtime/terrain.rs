//! The ground outdoors: level, the height map of the bake, or the game's own.

use glam::DVec3;

use super::space::{Contact, Impact};
use super::{HeightMap, World};

/// Metres over which the terrain's slope is measured.
const SLOPE_BASE: f64 = 0.02;
/// Enough to narrow a crossing in half a metre to under a micrometre.
const BISECTIONS: usize = 20;
/// Metres. A rise greater than this within that micrometre is a cliff.
const CLIFF: f64 = 0.005;

/// Metres.
const GRAZE: f64 = 1e-5;

pub enum Terrain {
    Flat(f64),
    Map(HeightMap),
    Heights(Box<dyn Fn(f64, f64) -> f64 + Send + Sync>),
}

impl Default for Terrain {
    fn default() -> Self {
        Self::Flat(0.0)
    }
}

impl World {
    /// Gives the terrain's height at each x and z. It is never asked about indoors. Where it returns NaN there
    /// is no ground.
    pub fn set_terrain(&mut self, height: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) {
        self.terrain = Terrain::Heights(Box::new(height));
    }

    /// Makes the terrain level.
    pub fn set_flat_terrain(&mut self, height: f64) {
        self.terrain = Terrain::Flat(height);
    }

    /// Makes the terrain the one that the houses were stood on: see [`HeightMap::read`].
    pub fn set_height_map(&mut self, map: HeightMap) {
        self.terrain = Terrain::Map(map);
    }

    /// The terrain, if it is a height map.
    pub fn height_map(&self) -> Option<&HeightMap> {
        if let Terrain::Map(map) = &self.terrain { Some(map) } else { None }
    }
}

impl Terrain {
    /// How far a point is above the ground.
    pub fn clearance(&self, point: DVec3) -> f64 {
        let height = match self {
            Self::Flat(height) => *height,
            Self::Map(map) => map.height(point.x, point.z),
            Self::Heights(height) => height(point.x, point.z),
        };
        if height.is_finite() { point.y - height } else { f64::INFINITY }
    }

    pub fn normal(&self, point: DVec3) -> DVec3 {
        let slope = |axis: DVec3| {
            (self.clearance(point + axis * SLOPE_BASE) - self.clearance(point - axis * SLOPE_BASE)) / (2.0 * SLOPE_BASE)
        };
        DVec3::new(slope(DVec3::X), 1.0, slope(DVec3::Z)).normalize_or(DVec3::Y)
    }

    /// Where a point that ends its `motion` nearer the ground than `margin` first comes that near.
    /// `clearance` is this terrain's, but infinite where the terrain does not apply.
    pub fn approach(&self, from: DVec3, motion: DVec3, margin: f64, clearance: impl Fn(DVec3) -> f64) -> Impact {
        let at = |share: f64| clearance(from + motion * share) - margin;
        let heading = motion.with_y(0.0).normalize_or_zero();
        // Sliding along the ground is not yet meeting it.
        let level = if heading == DVec3::ZERO { 0.0 } else { at(0.0).min(0.0) - GRAZE };
        // Already there, give or take rounding, so that a body at rest stays exactly where it is.
        let (mut free, mut blocked) = (0.0, if at(0.0) - level < GRAZE / 2.0 { 0.0 } else { 1.0 });
        for _ in 0..if blocked > 0.0 { BISECTIONS } else { 0 } {
            let middle = (free + blocked) / 2.0;
            *(if at(middle) >= level { &mut free } else { &mut blocked }) = middle;
        }
        let point = from + motion * free;
        // The steeper of the slopes just behind and just ahead, so that following it clears a crease or a crest.
        let [behind, ahead] = [-1.0, 1.0].map(|sense| self.normal(point + heading * sense * 2.0 * SLOPE_BASE));
        let climb = |normal: DVec3| -normal.dot(heading) / normal.y;
        let slope = if climb(behind) > climb(ahead) { behind } else { ahead };
        let normal = if heading != DVec3::ZERO && at(blocked) < -CLIFF { -heading } else { slope };
        Impact { share: free, contact: Contact { gap: margin, point: point - DVec3::Y * margin, normal, face: normal } }
    }
}
