//! Floor as a set of rectangles.

use glam::{IVec2, Vec2};

use super::Patch;

/// Patches that do not overlap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region(pub Vec<Patch>);

impl Region {
    pub fn cut_out(&mut self, hole: Patch) {
        let (before, mut kept) = (self.0.len(), 0);
        for index in 0..before {
            let patch @ Patch { min, max } = self.0[index];
            if !patch.overlaps(hole) {
                self.0[kept] = patch;
                kept += 1;
                continue;
            }
            let (low, high) = (min.max(hole.min), max.min(hole.max));
            let rest = [
                Patch { min, max: max.with_y(low.y) },
                Patch { min: min.with_y(high.y), max },
                Patch { min: min.with_y(low.y), max: high.with_x(low.x) },
                Patch { min: low.with_x(high.x), max: max.with_y(high.y) },
            ];
            rest.into_iter().filter(|patch| patch.min.cmplt(patch.max).all()).for_each(|patch| self.0.push(patch));
        }
        self.0.drain(kept..before);
    }

    pub fn without(mut self, holes: impl IntoIterator<Item = Patch>) -> Self {
        holes.into_iter().for_each(|hole| self.cut_out(hole));
        self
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

    /// The part that can be reached from the first patch that overlaps `start`.
    pub fn island(mut self, start: Patch) -> Self {
        let Some(first) = self.0.iter().position(|patch| patch.overlaps(start)) else { return Self::default() };
        self.0.swap(0, first);
        let (mut done, mut reached) = (0, 1);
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

    /// The same floor in few patches, which depend only on its shape: rows, each run on for as long as it can be.
    pub fn tidied(self) -> Self {
        let mut lines: Vec<i32> = self.0.iter().flat_map(|patch| [patch.min.y, patch.max.y]).collect();
        lines.sort_unstable();
        lines.dedup();
        let (mut tidy, mut spans) = (Vec::<Patch>::new(), Vec::new());
        for &[top, bottom] in lines.array_windows() {
            let crossed = self.0.iter().filter(|patch| patch.min.y <= top && bottom <= patch.max.y);
            spans.extend(crossed.map(|patch| [patch.min.x, patch.max.x]));
            spans.sort_unstable();
            spans.dedup_by(|next, last| (last[1] == next[0]).then(|| last[1] = next[1]).is_some());
            for [left, right] in spans.drain(..) {
                match tidy.iter_mut().rev().find(|own| (own.min.x, own.max) == (left, IVec2::new(right, top))) {
                    Some(above) => above.max.y = bottom,
                    None => tidy.push(Patch { min: IVec2::new(left, top), max: IVec2::new(right, bottom) }),
                }
            }
        }
        Self(tidy)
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
        let (floor, start, goal) = (patch([0.0; 2], [4.0; 2]), patch([0.0; 2], [0.1; 2]), patch([3.9; 2], [4.0; 2]));
        let is_joined = |gap: f32| {
            let holes = [patch([0.0, 2.0], [2.0, 3.0]), patch([2.0 + gap, 1.0], [4.0, 2.0])];
            Region(vec![floor]).without(holes).island(start).overlaps(goal)
        };
        assert_eq!([is_joined(0.0), is_joined(0.001)], [false, true]);
    }

    #[test]
    fn tidying_forgets_the_order_of_the_cuts() {
        let holes = [patch([1.0; 2], [2.0; 2]), patch([1.5, 0.0], [2.0, 3.0]), patch([3.0; 2], [5.0; 2])];
        let floor = || Region(vec![patch([0.0; 2], [4.0; 2])]);
        let tidy = floor().without(holes).tidied();
        assert_eq!(tidy, floor().without(holes.into_iter().rev()).tidied());
        assert!(tidy.covers(patch([0.0, 3.0], [3.0, 4.0])) && !holes.iter().any(|&hole| tidy.overlaps(hole)));
    }
}
