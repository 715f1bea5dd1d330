//! Floor as a set of rectangles.

use glam::{BVec2, IVec2, Vec2};

use super::{AabbList, Patch};
use crate::format::shapes::Aabb;

/// `without_listed` halves a region if it has more holes than this, and is at least this many metres long.
const MAX_HOLES_AT_ONCE: usize = 64;
const MIN_HALVED_LENGTH: f32 = 8.0;

/// An area of floor, as patches that do not overlap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FloorRegion(pub Vec<Patch>);

/// Patches that can be searched by position, such as the obstacles of a whole storey.
pub struct PatchList(AabbList<Patch>);

fn flat_box(Patch { min, max }: Patch) -> Aabb {
    Aabb::new(min.as_vec2().extend(0.0), max.as_vec2().extend(1.0))
}

impl FromIterator<Patch> for PatchList {
    fn from_iter<I: IntoIterator<Item = Patch>>(patches: I) -> Self {
        Self(patches.into_iter().map(|patch| (flat_box(patch), patch)).collect())
    }
}

impl FloorRegion {
    pub fn cut_out(&mut self, hole: Patch) {
        // Untouched patches move to the front, and the remains of cut patches are pushed at the back.
        let before = self.0.len();
        let mut kept = 0;
        for index in 0..before {
            let patch @ Patch { min, max } = self.0[index];
            if !patch.overlaps(hole) {
                self.0[kept] = patch;
                kept += 1;
                continue;
            }
            let low = min.max(hole.min);
            let high = max.min(hole.max);
            let rest = [
                Patch { min, max: max.with_y(low.y) },
                Patch { min: min.with_y(high.y), max },
                Patch { min: min.with_y(low.y), max: high.with_x(low.x) },
                Patch { min: low.with_x(high.x), max: max.with_y(high.y) },
            ];
            for remainder in rest {
                if remainder.min.cmplt(remainder.max).all() {
                    self.0.push(remainder);
                }
            }
        }
        self.0.drain(kept..before);
    }

    pub fn without(mut self, holes: impl IntoIterator<Item = Patch>) -> Self {
        for hole in holes {
            self.cut_out(hole);
        }
        self
    }

    /// Gives the same floor as [`Self::without`] does, but tries each hole only on the floor near it. A region that has many
    /// holes is cut in halves for that, so only the [`normalized`](Self::normalized) result has the same patches.
    pub fn without_listed(self, holes: &PatchList) -> Self {
        let Some(bounds @ Patch { min, max }) = self.0.iter().copied().reduce(Patch::joined) else { return self };
        let near = || holes.0.within(flat_box(bounds)).copied();
        if bounds.size().max_element() < MIN_HALVED_LENGTH || near().nth(MAX_HOLES_AT_ONCE).is_none() {
            return self.without(near());
        }
        let is_longer = BVec2::new(max.x - min.x >= max.y - min.y, max.x - min.x < max.y - min.y);
        let middle = (min + max) / 2;
        let halves = [
            Patch { min, max: IVec2::select(is_longer, middle, max) },
            Patch { min: IVec2::select(is_longer, middle, min), max },
        ];
        Self(halves.into_iter().flat_map(|half| self.within(half).without_listed(holes).0).collect())
    }

    pub fn within(&self, window: Patch) -> Self {
        Self(self.0.iter().filter_map(|patch| patch.within(window)).collect())
    }

    pub fn overlaps(&self, other: Patch) -> bool {
        self.0.iter().any(|patch| patch.overlaps(other))
    }

    pub fn covers(&self, other: Patch) -> bool {
        let area = |patch: Patch| i64::from(patch.max.x - patch.min.x) * i64::from(patch.max.y - patch.min.y);
        self.0.iter().filter_map(|patch| patch.within(other)).map(area).sum::<i64>() == area(other)
    }

    /// The part of the region that is connected to the first patch that overlaps `start`.
    pub fn island(mut self, start: Patch) -> Self {
        let Some(first) = self.0.iter().position(|patch| patch.overlaps(start)) else { return Self::default() };
        self.0.swap(0, first);
        // This is a breadth-first search, whose queue is the patches from `done` up to `reached`.
        let mut done = 0;
        let mut reached = 1;
        while done < reached {
            let unreached = reached..self.0.len();
            for next in unreached {
                if self.0[done].meets(self.0[next]) {
                    self.0.swap(reached, next);
                    reached += 1;
                }
            }
            done += 1;
        }
        self.0.truncate(reached);
        self
    }

    pub fn nearest(&self, point: Vec2) -> Option<Vec2> {
        let nearest = self.0.iter().map(|patch| patch.nearest(point));
        nearest.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
    }

    /// The same floor in few patches, which depend only on its shape. The floor is cut into rows, and a span of one row
    /// is merged with an equal span of the row before.
    pub fn normalized(self) -> Self {
        let mut lines: Vec<i32> = self.0.iter().flat_map(|patch| [patch.min.y, patch.max.y]).collect();
        lines.sort_unstable();
        lines.dedup();
        let mut merged: Vec<Patch> = Vec::new();
        let mut spans = Vec::new();
        for &[top, bottom] in lines.array_windows() {
            let crossed = self.0.iter().filter(|patch| patch.min.y <= top && bottom <= patch.max.y);
            spans.extend(crossed.map(|patch| [patch.min.x, patch.max.x]));
            spans.sort_unstable();
            spans.dedup_by(|next, last| {
                let joins = last[1] == next[0];
                if joins {
                    last[1] = next[1];
                }
                joins
            });
            for [left, right] in spans.drain(..) {
                let is_just_above = |patch: &Patch| patch.min.x == left && patch.max == IVec2::new(right, top);
                match merged.iter_mut().rev().find(|patch| is_just_above(patch)) {
                    Some(above) => above.max.y = bottom,
                    None => merged.push(Patch { min: IVec2::new(left, top), max: IVec2::new(right, bottom) }),
                }
            }
        }
        Self(merged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patch(min: [f32; 2], max: [f32; 2]) -> Patch {
        Patch::between(min.into(), max.into())
    }

    #[test]
    fn a_floor_parts_where_two_holes_meet_if_only_at_a_corner() {
        let floor = patch([0.0; 2], [4.0; 2]);
        let start = patch([0.0; 2], [0.1; 2]);
        let goal = patch([3.9; 2], [4.0; 2]);
        let is_joined = |gap: f32| {
            let holes = [patch([0.0, 2.0], [2.0, 3.0]), patch([2.0 + gap, 1.0], [4.0, 2.0])];
            FloorRegion(vec![floor]).without(holes).island(start).overlaps(goal)
        };
        assert_eq!([is_joined(0.0), is_joined(0.001)], [false, true]);
    }

    #[test]
    fn many_holes_leave_the_same_floor_when_they_are_listed() {
        let corner =
            |index: u16| [f32::from(index % 20) * 1.5, f32::from(index / 20) * 1.3 + f32::from(index % 3) * 0.2];
        let holes = Vec::from_iter((0..400).map(corner).map(|[x, z]| patch([x, z], [x + 0.9, z + 1.1])));
        let floor = || FloorRegion(vec![patch([0.0; 2], [25.0, 9.0]), patch([0.0, 9.0], [12.0, 30.0])]);
        let listed = floor().without_listed(&holes.iter().copied().collect());
        assert_eq!(listed.normalized(), floor().without(holes).normalized());
    }

    #[test]
    fn normalizing_forgets_the_order_of_the_cuts() {
        let holes = [patch([1.0; 2], [2.0; 2]), patch([1.5, 0.0], [2.0, 3.0]), patch([3.0; 2], [5.0; 2])];
        let floor = || FloorRegion(vec![patch([0.0; 2], [4.0; 2])]);
        let merged = floor().without(holes).normalized();
        assert_eq!(merged, floor().without(holes.into_iter().rev()).normalized());
        assert!(merged.covers(patch([0.0, 3.0], [3.0, 4.0])) && !holes.iter().any(|&hole| merged.overlaps(hole)));
    }
}
