//! The ground between the houses, seen from above: whether a body can walk from a point to open country.
//!
//! [`Obstacles`] holds convex outlines and the terrain. An [`OutdoorSearch`] grows the outlines by one body's radius,
//! cuts the free ground into trapezoids, and searches the trapezoids. It cuts one square tile at a time, and only the
//! tiles that a search needs. No grid is sampled, so a gap is judged by its true width at any angle.

mod outline;
mod search;
mod slopes;
#[cfg(test)]
mod tests;
mod trapezoids;

use glam::DVec2;

pub use outline::Outline;
pub use search::{OutdoorSearch, Reach, Walker};
pub use slopes::too_steep;

use crate::format::sidecar::HeightMap;
use crate::support::geometry::{BucketGrid, Extent};

/// How far beyond the bounds of all obstacles open country starts, in metres. Also, the slope of ground is ignored
/// where it is this far from every obstacle.
const OUTSKIRTS: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObstacleId(usize);

/// Everything outdoors that can be in a body's way.
pub struct Obstacles {
    /// Each obstacle's outline, by its id. A removed obstacle leaves `None`.
    outlines: Vec<Option<Outline>>,
    grid: BucketGrid<ObstacleId>,
    /// The bounds of every obstacle that was ever added, even if it has been removed.
    extent: Extent,
    terrain: Option<HeightMap>,
}

impl Obstacles {
    pub fn on(terrain: Option<HeightMap>) -> Self {
        Self { outlines: Vec::new(), grid: BucketGrid::default(), extent: Extent::around([]), terrain }
    }

    pub fn add(&mut self, outline: Outline) -> ObstacleId {
        let id = ObstacleId(self.outlines.len());
        let extent = outline.extent();
        self.extent = self.extent.union(extent);
        self.grid.add(extent, id);
        self.outlines.push(Some(outline));
        id
    }

    pub fn remove(&mut self, id: ObstacleId) -> Option<Outline> {
        self.outlines[id.0].take()
    }

    /// The obstacles whose extents overlap `extent`.
    pub fn within(&self, extent: Extent) -> impl Iterator<Item = (ObstacleId, &Outline)> {
        self.grid.within(extent).filter_map(|&id| Some((id, self.outlines[id.0].as_ref()?)))
    }

    /// The straight-line distance from a point to open country, in metres. It is 0 for a point in open country.
    fn distance_to_open(&self, point: DVec2) -> f64 {
        let Extent { min, max } = self.extent.grown(OUTSKIRTS);
        (point - min).min(max - point).min_element().max(0.0)
    }
}
