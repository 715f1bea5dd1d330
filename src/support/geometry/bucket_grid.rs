//! A sparse grid that finds items on the ground by their position.

use super::Extent;
use crate::support::sorted::{SortedMap, SortedSet};

/// The default side of a bucket, in metres.
const BUCKET_SIZE: f64 = 32.0;

/// Items with their extents, each listed in every square bucket that it touches.
pub struct BucketGrid<T> {
    /// The side of a bucket, in metres.
    bucket_size: f64,
    items: Vec<(Extent, T)>,
    /// For each bucket that is in use, the indices of its items.
    buckets: SortedMap<[i64; 2], Vec<usize>>,
}

impl<T> Default for BucketGrid<T> {
    fn default() -> Self {
        Self::new(BUCKET_SIZE)
    }
}

impl<T> BucketGrid<T> {
    pub fn new(bucket_size: f64) -> Self {
        Self { bucket_size, items: Vec::new(), buckets: SortedMap::new() }
    }

    pub fn add(&mut self, extent: Extent, item: T) {
        for bucket in extent.squares(self.bucket_size) {
            self.buckets.entry(bucket).or_default().push(self.items.len());
        }
        self.items.push((extent, item));
    }

    /// Every item, in the order that they were added.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter().map(|(_, item)| item)
    }

    /// The items whose extents overlap `extent`, in the order that they were added.
    pub fn within(&self, extent: Extent) -> impl Iterator<Item = &T> + use<'_, T> {
        let listed = extent.squares(self.bucket_size).filter_map(|bucket| self.buckets.get(&bucket)).flatten().copied();
        let found: SortedSet<usize> = listed.filter(|&index| self.items[index].0.overlaps(extent)).collect();
        found.into_iter().map(|index| &self.items[index].1)
    }

    /// An item whose extent overlaps `extent`, and that passes a test. This is quicker than [`Self::within`], but may
    /// test an item more than once.
    pub fn find(&self, extent: Extent, test: &dyn Fn(&T) -> bool) -> Option<&T> {
        let listed = extent.squares(self.bucket_size).filter_map(|bucket| self.buckets.get(&bucket)).flatten();
        let mut items = listed.map(|&index| &self.items[index]);
        items.find(|(bounds, item)| bounds.overlaps(extent) && test(item)).map(|(_, item)| item)
    }
}
