//! Whether an opening in a wall is a tunnel, or leads into the wall's hollow.

use glam::Vec3;

use super::Survey;
use super::borders::{Border, Reach};
use super::holes::{Screen, mixed};
use crate::format::shapes::Aabb;
use crate::support::tolerance::{PROBE, SLIVER_LENGTH};

impl Survey<'_> {
    /// Whether, from the middle of `hole`, all of `section` is closed both ways along an axis and within `limit`.
    fn is_lined(&self, border: &Border, hole: Aabb, section: Aabb, limit: Aabb, along: Vec3) -> bool {
        let halves = [(Aabb::new(limit.min, hole.center()), -along), (Aabb::new(hole.center(), limit.max), along)];
        halves.into_iter().all(|(half, onward)| {
            let screen = Screen { bounds: mixed(along, half, section), onward };
            !screen.bounds.is_empty()
                && screen.open_share(self.outlines(screen, &[None, border.from.or(border.to)])) <= 0.0
        })
    }

    /// Where an opening has no jambs, sight gets inside the wall, and to the backs of other rooms' walls.
    pub(super) fn hollow_wall(&self, border: &Border, hole: Aabb) -> Option<Reach> {
        let (cavity, across) = (border.cavity?, border.screen.onward.abs());
        let along = Vec3::ONE - Vec3::Y - across;
        let under_arch = Aabb::new(hole.min.lerp(hole.max, 0.25), hole.center());
        let is_lined = self.is_lined(border, hole, mixed(Vec3::Y, under_arch, cavity), cavity, along);
        let spread = along * self.kit.size.square + across * (2.0 * self.kit.wall_depth);
        let bounds = Aabb::new(hole.min - spread, hole.max + spread);
        (!is_lined).then_some(Reach { from: border.to.or(border.from), bounds, onward: None })
    }

    /// The inner end of an opening in an outer wall that is lined all round, and the tunnel before it. From along the
    /// street, the two ends leave little or nothing of the room in sight.
    pub(super) fn tunnel(&self, border: &Border, hole: Aabb) -> Option<(Aabb, Reach)> {
        let (cavity, onward) = (border.cavity.filter(|_| border.from.is_none())?, border.screen.onward);
        let (section, limit) = (mixed(onward, cavity, hole.grown(-PROBE)), hole.grown(PROBE));
        let mut sides = [Vec3::ONE - Vec3::Y - onward.abs(), Vec3::Y].into_iter();
        if cavity.size().min_element() < SLIVER_LENGTH
            || !sides.all(|along| self.is_lined(border, hole, section, limit, along))
        {
            return None;
        }
        let inner = if onward.element_sum() > 0.0 { cavity.max } else { cavity.min };
        let bounds = mixed(onward, cavity.union(hole), limit);
        Some((mixed(onward, Aabb::new(inner, inner), limit), Reach { from: None, bounds, onward: Some(onward) }))
    }
}
