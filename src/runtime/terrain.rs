//! The ground outdoors: the loaded tiles, and beyond them a flat plane, a height map or a function of the game's.

use glam::DVec3;

use super::space::{Contact, Impact};
use super::tile::LoadedTile;
use super::{CellId, HeightMap};

/// The distance on each side of a point, in metres, at which the terrain is sampled to find its slope.
const SLOPE_SAMPLE_DISTANCE: f64 = 0.02;
/// The number of bisections that find where a motion meets the ground. They narrow half a metre to under a micrometre.
const BISECTIONS: usize = 20;
/// Ground that rises by more than this many metres within the last bisection's interval is treated as a vertical cliff.
const CLIFF_HEIGHT: f64 = 0.005;
/// How far a point that slides along the ground may sink, in metres, before that counts as meeting the ground.
const SLIDE_TOLERANCE: f64 = 1e-5;

#[derive(Default)]
pub struct Terrain {
    /// The loaded ground tiles, sorted by id.
    pub tiles: Vec<LoadedTile>,
    pub base: BaseTerrain,
}

/// The ground wherever no tile is loaded.
pub enum BaseTerrain {
    /// A horizontal plane at this height.
    Flat(f64),
    Map(HeightMap),
    /// The game's function from x and z to a height.
    Function(Box<dyn Fn(f64, f64) -> f64 + Send + Sync>),
}

impl Default for BaseTerrain {
    fn default() -> Self {
        Self::Flat(0.0)
    }
}

impl Terrain {
    pub fn tile_index(&self, id: CellId) -> Option<usize> {
        self.tiles.binary_search_by_key(&id, |tile| tile.id).ok()
    }

    /// Whether all the ground is one horizontal plane.
    pub fn is_flat(&self) -> bool {
        self.tiles.is_empty() && matches!(self.base, BaseTerrain::Flat(_))
    }

    pub fn height(&self, point: DVec3) -> f64 {
        if !self.tiles.is_empty()
            && let Some(index) = CellId::at(point).and_then(|id| self.tile_index(id))
        {
            return self.tiles[index].height(point);
        }
        match &self.base {
            BaseTerrain::Flat(height) => *height,
            BaseTerrain::Map(map) => map.height(point.x, point.z),
            BaseTerrain::Function(height) => height(point.x, point.z),
        }
    }

    /// How far a point is above the ground. The clearance is infinite where there is no ground.
    pub fn clearance(&self, point: DVec3) -> f64 {
        let height = self.height(point);
        if height.is_finite() { point.y - height } else { f64::INFINITY }
    }

    pub fn normal(&self, point: DVec3) -> DVec3 {
        let slope = |axis: DVec3| {
            let offset = axis * SLOPE_SAMPLE_DISTANCE;
            (self.clearance(point + offset) - self.clearance(point - offset)) / (2.0 * SLOPE_SAMPLE_DISTANCE)
        };
        DVec3::new(slope(DVec3::X), 1.0, slope(DVec3::Z)).normalize_or(DVec3::Y)
    }

    /// Finds where a moving point first comes within `margin` of the ground. The motion must end that near it, or
    /// nearer.
    ///
    /// `clearance` is [`Self::clearance`], except that the caller makes it infinite where the terrain does not apply.
    pub fn impact(&self, from: DVec3, motion: DVec3, margin: f64, clearance: impl Fn(DVec3) -> f64) -> Impact {
        let above_margin = |fraction: f64| clearance(from + motion * fraction) - margin;
        let heading = motion.with_y(0.0).normalize_or_zero();
        // A point that slides along the ground only meets it by going lower than it started.
        let threshold = if heading == DVec3::ZERO { 0.0 } else { above_margin(0.0).min(0.0) - SLIDE_TOLERANCE };
        // A point that starts on the ground, give or take rounding, does not move. So a body at rest stays exactly
        // still.
        let starts_on_ground = above_margin(0.0) - threshold < SLIDE_TOLERANCE / 2.0;

        let mut free = 0.0;
        let mut blocked = 0.0;
        if !starts_on_ground {
            blocked = 1.0;
            for _ in 0..BISECTIONS {
                let middle = (free + blocked) / 2.0;
                if above_margin(middle) >= threshold {
                    free = middle;
                } else {
                    blocked = middle;
                }
            }
        }
        let point = from + motion * free;

        // Take the steeper of the slopes just behind and just ahead, so that a body that follows it clears a crease or
        // a crest.
        let [behind, ahead] = [-1.0, 1.0].map(|sign| self.normal(point + heading * sign * 2.0 * SLOPE_SAMPLE_DISTANCE));
        let climb = |normal: DVec3| -normal.dot(heading) / normal.y;
        let slope = if climb(behind) > climb(ahead) { behind } else { ahead };
        let is_cliff = heading != DVec3::ZERO && above_margin(blocked) < -CLIFF_HEIGHT;
        let normal = if is_cliff { -heading } else { slope };
        let contact = Contact { gap: margin, point: point - DVec3::Y * margin, normal, face: normal };
        Impact { fraction: free, contact }
    }
}
