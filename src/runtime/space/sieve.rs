//! Finds the few boxes that may hold a point, with no search.

use glam::Vec3;

use crate::format::shapes::Aabb;

/// Along each axis.
const SLABS: usize = 64;
const GROUP: usize = u64::BITS as usize;

/// Space is cut into even slabs along each axis, and each slab has a bit for every box that reaches it. A point's three
/// slabs have in common the boxes that may hold it.
pub struct Sieve {
    corner: Vec3,
    /// Slabs in a metre.
    scale: Vec3,
    /// For each 64 boxes.
    groups: Vec<[[u64; SLABS]; 3]>,
}

impl Sieve {
    pub fn new(boxes: impl ExactSizeIterator<Item = Aabb> + Clone) -> Self {
        let all = boxes.clone().fold(Aabb::EMPTY, Aabb::union);
        let groups = vec![[[0; SLABS]; 3]; boxes.len().div_ceil(GROUP)];
        let mut sieve = Self { corner: all.min, scale: SLABS as f32 / all.size(), groups };
        for (index, bounds) in boxes.enumerate().filter(|(_, bounds)| !bounds.is_empty()) {
            let (first, last) = (sieve.slabs(bounds.min), sieve.slabs(bounds.max));
            for (axis, slabs) in sieve.groups[index / GROUP].iter_mut().enumerate() {
                slabs[first[axis]..=last[axis]].iter_mut().for_each(|slab| *slab |= 1 << (index % GROUP));
            }
        }
        sieve
    }

    /// They never fall as the point moves along an axis, so rounding loses no box.
    #[inline]
    fn slabs(&self, point: Vec3) -> [usize; 3] {
        let slab = |along: f32| usize::from(along as u8).min(SLABS - 1);
        let Vec3 { x, y, z } = (point - self.corner) * self.scale;
        [slab(x), slab(y), slab(z)]
    }

    /// The first answer that `test` gives, asked in order with the index of each box that may hold the point.
    #[inline]
    pub fn find_map<T>(&self, point: Vec3, test: impl Fn(usize) -> Option<T>) -> Option<T> {
        let [x, y, z] = self.slabs(point);
        for (group, [xs, ys, zs]) in self.groups.iter().enumerate() {
            let mut left = xs[x] & ys[y] & zs[z];
            while left != 0 {
                if let Some(answer) = test(group * GROUP + left.trailing_zeros() as usize) {
                    return Some(answer);
                }
                left &= left - 1;
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    fn asked(sieve: &Sieve, point: Vec3) -> Vec<usize> {
        let asked = RefCell::new(Vec::new());
        sieve.find_map(point, |index| {
            asked.borrow_mut().push(index);
            None::<()>
        });
        asked.into_inner()
    }

    #[test]
    fn every_box_that_holds_a_point_is_tried_and_few_others_are() {
        let room = |index: usize| {
            let min = Vec3::new((index % 30) as f32 * 4.0, 0.0, (index / 30) as f32 * 3.0) - 50.0;
            Aabb::new(min, min + Vec3::new(4.0, 3.0, 3.0))
        };
        let sieve = Sieve::new((0..900).map(room));
        for (index, bounds) in (0..900).map(room).enumerate() {
            let mut lists = bounds.corners().into_iter().chain([bounds.center()]).map(|point| asked(&sieve, point));
            assert!(lists.all(|near| near.contains(&index) && near.len() <= 4));
        }
    }

    #[test]
    fn a_box_may_be_flat_or_empty_and_there_may_be_none() {
        let boxes = [Aabb::EMPTY, Aabb::new(Vec3::ONE, Vec3::ONE)];
        assert_eq!(asked(&Sieve::new(boxes.into_iter()), Vec3::ONE), [1]);
        assert_eq!(asked(&Sieve::new([].into_iter()), Vec3::NAN), [0; 0]);
    }
}
