//! Finds things on the ground by place.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

/// Metres.
const BUCKET: f64 = 32.0;

/// From the least x and z to the greatest, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub min: DVec2,
    pub max: DVec2,
}

impl Extent {
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let nothing = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        points.into_iter().fold(nothing, |all, point| Self { min: all.min.min(point), max: all.max.max(point) })
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn middle(self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && self.max.cmpgt(other.min).all()
    }

    fn buckets(self) -> impl Iterator<Item = [i64; 2]> {
        let [min, max] = [self.min, self.max].map(|corner| (corner / BUCKET).floor().to_array().map(|own| own as i64));
        (min[0]..=max[0]).flat_map(move |x| (min[1]..=max[1]).map(move |z| [x, z]))
    }
}

pub struct Buckets<T> {
    things: Vec<(Extent, T)>,
    buckets: BTreeMap<[i64; 2], Vec<usize>>,
}

impl<T> Default for Buckets<T> {
    fn default() -> Self {
        Self { things: Vec::new(), buckets: BTreeMap::new() }
    }
}

impl<T> Buckets<T> {
    pub fn add(&mut self, extent: Extent, thing: T) {
        extent.buckets().for_each(|bucket| self.buckets.entry(bucket).or_default().push(self.things.len()));
        self.things.push((extent, thing));
    }

    /// Those whose extents overlap this one, in the order that they were added.
    pub fn within(&self, extent: Extent) -> impl Iterator<Item = &T> + use<'_, T> {
        let listed = extent.buckets().filter_map(|bucket| self.buckets.get(&bucket)).flatten().copied();
        let found: BTreeSet<usize> = listed.filter(|&index| self.things[index].0.overlaps(extent)).collect();
        found.into_iter().map(|index| &self.things[index].1)
    }
}
