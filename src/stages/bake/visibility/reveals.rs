//! Finds out whether an opening in a wall has reveals, which are the faces that line its sides. An opening with reveals
//! is a tunnel. One without them lets a viewer see into the hollow of the wall.

use glam::Vec3;

use super::VisibilityBuilder;
use super::borders::{Border, VisibleRegion};
use super::holes::{SightBox, select_axes};
use crate::format::shapes::Aabb;
use crate::support::tolerance::{PROBE, SLIVER_LENGTH};

impl VisibilityBuilder<'_> {
    /// Looks both ways along `axis` from the middle of `hole`, as far as the sides of `limit`. Returns whether
    /// triangles cover all of the cross-section of `section` in both directions.
    fn is_lined(&self, border: &Border, hole: Aabb, section: Aabb, limit: Aabb, axis: Vec3) -> bool {
        let halves = [(Aabb::new(limit.min, hole.center()), -axis), (Aabb::new(hole.center(), limit.max), axis)];
        halves.into_iter().all(|(half, direction)| {
            let sight = SightBox { bounds: select_axes(axis, half, section), direction };
            !sight.bounds.is_empty()
                && sight.open_share(self.blockers(sight, &[None, border.from.or(border.to)])) <= 0.0
        })
    }

    /// The inside of the wall round an opening that has no jambs. A viewer can see into it, as far as the backs of
    /// other rooms' walls. Returns `None` if the opening has jambs, or is not in a wall.
    pub(super) fn wall_hollow(&self, border: &Border, hole: Aabb) -> Option<VisibleRegion> {
        let cavity = border.cavity?;
        let across = border.sight.direction.abs();
        let along = Vec3::ONE - Vec3::Y - across;
        let under_arch = Aabb::new(hole.min.lerp(hole.max, 0.25), hole.center());
        if self.is_lined(border, hole, select_axes(Vec3::Y, under_arch, cavity), cavity, along) {
            return None;
        }
        let spread = along * self.kit.size.square + across * (2.0 * self.kit.wall_depth);
        let bounds = Aabb::new(hole.min - spread, hole.max + spread);
        Some(VisibleRegion { from: border.to.or(border.from), bounds, direction: None })
    }

    /// For an opening in an outer wall that is lined on all four sides, returns its inner end and the tunnel that leads
    /// there. A viewer must see through both ends, so from along the street little or nothing of the room is drawn.
    pub(super) fn tunnel(&self, border: &Border, hole: Aabb) -> Option<(Aabb, VisibleRegion)> {
        let cavity = border.cavity.filter(|_| border.from.is_none())?;
        let inward = border.sight.direction;
        let along = Vec3::ONE - Vec3::Y - inward.abs();
        let section = select_axes(inward, cavity, hole.grown(-PROBE));
        let limit = hole.grown(PROBE);
        let is_lined = |axis| self.is_lined(border, hole, section, limit, axis);
        if cavity.size().min_element() < SLIVER_LENGTH || !is_lined(along) || !is_lined(Vec3::Y) {
            return None;
        }
        let inner = if inward.element_sum() > 0.0 { cavity.max } else { cavity.min };
        let inner_end = select_axes(inward, Aabb::new(inner, inner), limit);
        let bounds = select_axes(inward, cavity.union(hole), limit);
        Some((inner_end, VisibleRegion { from: None, bounds, direction: Some(inward) }))
    }
}
