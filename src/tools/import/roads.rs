//! A spatial index of a map's roads.

use glam::DVec2;

use super::feature::Feature;
use super::outline::Outline;
use super::tags::RoadTags;
use crate::input::geo::projection::MAX_DISTANCE;
use crate::support::geometry::{BucketGrid, Extent, split_segment};

/// The greatest length, in metres, of a segment in the index.
const MAX_SEGMENT_LENGTH: f64 = 30.0;

/// A short straight piece of a road.
#[derive(Clone, Copy)]
pub struct RoadSegment<'f> {
    pub ends: [DVec2; 2],
    pub tags: &'f RoadTags,
}

impl RoadSegment<'_> {
    /// Whether it is a passage that runs under the building with this outline.
    pub fn is_under(&self, outline: &Outline) -> bool {
        self.tags.is_passage && outline.contains(self.ends[0].midpoint(self.ends[1]))
    }
}

/// The roads that become streets, and the edges of the squares.
pub struct Roads<'f>(BucketGrid<RoadSegment<'f>>);

impl<'f> Roads<'f> {
    pub fn new(features: &'f [Feature]) -> Self {
        let mut index = BucketGrid::default();
        // A stray point far outside the world would make a great many segments.
        let is_near = |point: &DVec2| point.abs().max_element() < 4.0 * MAX_DISTANCE;
        for feature in features {
            let Some(tags) = feature.tags.road.as_ref().filter(|road| road.unbuilt.is_none()) else { continue };
            let segments = feature.lines_or_rings().flat_map(|line| line.array_windows());
            for &segment in segments.filter(|ends| ends.iter().all(is_near)) {
                for ends in split_segment(segment, MAX_SEGMENT_LENGTH) {
                    index.add(Extent::around(ends).grown(tags.width / 2.0), RoadSegment { ends, tags });
                }
            }
        }
        Self(index)
    }

    /// The segments that reach into an extent.
    pub fn within(&self, extent: Extent) -> Vec<RoadSegment<'f>> {
        self.0.within(extent).copied().collect()
    }
}
