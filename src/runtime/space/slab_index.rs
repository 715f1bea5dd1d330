//! A spatial index that finds the few boxes that may contain a point, by three table look-ups.

use glam::Vec3;

use crate::format::shapes::Aabb;

/// The number of slabs along each axis.
const SLABS: usize = 64;
/// The number of boxes that share one bit mask.
const GROUP_SIZE: usize = u64::BITS as usize;

/// An index of boxes. Space is cut into equal slabs along each axis, and each slab has a bit for every box that
/// overlaps it. A point lies in three slabs, and only the boxes whose bits are set in all three can contain the point.
pub struct SlabIndex {
    /// The minimum corner of the space that the slabs divide.
    origin: Vec3,
    slabs_per_metre: Vec3,
    /// The bit masks, indexed by group of 64 boxes, then by axis, and then by slab.
    groups: Vec<[[u64; SLABS]; 3]>,
}

impl SlabIndex {
    pub fn new(boxes: impl ExactSizeIterator<Item = Aabb> + Clone) -> Self {
        let all = boxes.clone().fold(Aabb::EMPTY, Aabb::union);
        let groups = vec![[[0; SLABS]; 3]; boxes.len().div_ceil(GROUP_SIZE)];
        let mut index = Self { origin: all.min, slabs_per_metre: SLABS as f32 / all.size(), groups };
        for (number, bounds) in boxes.enumerate().filter(|(_, bounds)| !bounds.is_empty()) {
            let first = index.slabs(bounds.min);
            let last = index.slabs(bounds.max);
            for (axis, masks) in index.groups[number / GROUP_SIZE].iter_mut().enumerate() {
                for mask in &mut masks[first[axis]..=last[axis]] {
                    *mask |= 1 << (number % GROUP_SIZE);
                }
            }
        }
        index
    }

    /// The slab that a point is in along each axis. A slab's number never falls as the coordinate rises, so rounding
    /// cannot put a point outside the slabs of a box that contains it.
    #[inline]
    fn slabs(&self, point: Vec3) -> [usize; 3] {
        let slab = |along: f32| usize::from(along as u8).min(SLABS - 1);
        let Vec3 { x, y, z } = (point - self.origin) * self.slabs_per_metre;
        [slab(x), slab(y), slab(z)]
    }

    /// Calls `test` with the number of each box that may contain the point, in order, and returns its first `Some`.
    #[inline]
    pub fn find_map<T>(&self, point: Vec3, test: impl Fn(usize) -> Option<T>) -> Option<T> {
        let [x, y, z] = self.slabs(point);
        for (group, [xs, ys, zs]) in self.groups.iter().enumerate() {
            let mut candidates = xs[x] & ys[y] & zs[z];
            while candidates != 0 {
                if let Some(answer) = test(group * GROUP_SIZE + candidates.trailing_zeros() as usize) {
                    return Some(answer);
                }
                candidates &= candidates - 1;
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// The boxes that `find_map` tests for a point.
    fn tested(slabs: &SlabIndex, point: Vec3) -> Vec<usize> {
        let tested = RefCell::new(Vec::new());
        slabs.find_map(point, |index| {
            tested.borrow_mut().push(index);
            None::<()>
        });
        tested.into_inner()
    }

    #[test]
    fn every_box_that_holds_a_point_is_tried_and_few_others_are() {
        let room = |index: usize| {
            let min = Vec3::new((index % 30) as f32 * 4.0, 0.0, (index / 30) as f32 * 3.0) - 50.0;
            Aabb::new(min, min + Vec3::new(4.0, 3.0, 3.0))
        };
        let slabs = SlabIndex::new((0..900).map(room));
        for (index, bounds) in (0..900).map(room).enumerate() {
            let mut lists = bounds.corners().into_iter().chain([bounds.center()]).map(|point| tested(&slabs, point));
            assert!(lists.all(|near| near.contains(&index) && near.len() <= 4));
        }
    }

    #[test]
    fn a_box_may_be_flat_or_empty_and_there_may_be_none() {
        let boxes = [Aabb::EMPTY, Aabb::new(Vec3::ONE, Vec3::ONE)];
        assert_eq!(tested(&SlabIndex::new(boxes.into_iter()), Vec3::ONE), [1]);
        assert_eq!(tested(&SlabIndex::new([].into_iter()), Vec3::NAN), [0; 0]);
    }
}
