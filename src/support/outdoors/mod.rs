//! The ground between the houses, seen from above: whether a body can walk from a point to open country.
//!
//! [`Obstacles`] holds convex outlines and the terrain. A [`Survey`] grows them by one body's radius, cuts what is left
//! into trapezoids, a tile at a time and only where it is asked, and searches those. No grid is sampled, so a gap is
//! judged by its true width at any angle.

mod outline;
mod slopes;
mod survey;
#[cfg(test)]
mod tests;
mod trapezoids;

use glam::DVec2;

pub use outline::Outline;
pub use survey::{Reach, Survey, Walker};

use crate::format::sidecar::HeightMap;
use crate::support::geometry::{Buckets, Extent};

/// Metres. Open country starts this far beyond all the houses, and ground this far from any is not judged by its slope.
const OUTSKIRTS: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObstacleId(usize);

pub struct Obstacles {
    /// `None` for one that was removed.
    outlines: Vec<Option<Outline>>,
    by_place: Buckets<ObstacleId>,
    /// Round all that were ever added.
    extent: Extent,
    terrain: Option<HeightMap>,
}

impl Obstacles {
    pub fn on(terrain: Option<HeightMap>) -> Self {
        Self { outlines: Vec::new(), by_place: Buckets::default(), extent: Extent::around([]), terrain }
    }

    pub fn add(&mut self, outline: Outline) -> ObstacleId {
        let id = ObstacleId(self.outlines.len());
        let extent = outline.extent();
        self.extent = Extent { min: self.extent.min.min(extent.min), max: self.extent.max.max(extent.max) };
        self.by_place.add(extent, id);
        self.outlines.push(Some(outline));
        id
    }

    pub fn remove(&mut self, id: ObstacleId) -> Option<Outline> {
        self.outlines[id.0].take()
    }

    /// Those whose extents overlap this one.
    pub fn within(&self, extent: Extent) -> impl Iterator<Item = (ObstacleId, &Outline)> {
        self.by_place.within(extent).filter_map(|&id| Some((id, self.outlines[id.0].as_ref()?)))
    }

    /// Metres from a point to open country, as the crow flies. It is 0 there.
    fn distance_to_open(&self, point: DVec2) -> f64 {
        let Extent { min, max } = self.extent.grown(OUTSKIRTS);
        (point - min).min(max - point).min_element().max(0.0)
    }
}
