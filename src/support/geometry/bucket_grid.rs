//! A sparse grid that finds items on the ground by their position.

use super::Extent;
use crate::support::sorted::{SortedMap, SortedSet};

/// The side of a bucket, in metres.
const BUCKET_SIZE: f64 = 32.0;

/// The coordinates of each bucket that an extent touches.
fn buckets_under(extent: Extent) -> impl Iterator<Item = [i64; 2]> {
    let [min, max] = [extent.min, extent.max].map(|corner| (corner / BUCKET_SIZE).floor());
    (min.x as i64..=max.x as i64).flat_map(move |x| (min.y as i64..=max.y as i64).map(move |z| [x, z]))
}

/// Items with their extents, each listed in every square bucket that it touches.
pub struct BucketGrid<T> {
    items: Vec<(Extent, T)>,
    /// For each bucket that is in use, the indices of its items.
    buckets: SortedMap<[i64; 2], Vec<usize>>,
}

impl<T> Default for BucketGrid<T> {
    fn default() -> Self {
        Self { items: Vec::new(), buckets: SortedMap::new() }
    }
}

impl<T> BucketGrid<T> {
    pub fn add(&mut self, extent: Extent, item: T) {
        for bucket in buckets_under(extent) {
            self.buckets.entry(bucket).or_default().push(self.items.len());
        }
        self.items.push((extent, item));
    }

    /// The items whose extents overlap `extent`, in the order that they were added.
    pub fn within(&self, extent: Extent) -> impl Iterator<Item = &T> + use<'_, T> {
        let listed = buckets_under(extent).filter_map(|bucket| self.buckets.get(&bucket)).flatten().copied();
        let found: SortedSet<usize> = listed.filter(|&index| self.items[index].0.overlaps(extent)).collect();
        found.into_iter().map(|index| &self.items[index].1)
    }
}
