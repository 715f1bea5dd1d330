//! Chimneys, set into whatever roof is over their square.

use glam::{Vec3, Vec3Swizzles};

use super::roofscape::Roofscape;
use crate::format::shapes::{Aabb, Plane};
use crate::input::kit::{Kind, Query};
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::{GridPlace, Owner, Placement};
use crate::support::grid::Side;
use crate::support::tolerance::SLIVER_LENGTH;

/// The least height of a chimney above the roof round it, in metres.
const MIN_HEIGHT_OVER_ROOF: f32 = 0.9;

impl Assembler<'_, '_> {
    pub(super) fn chimneys(&mut self, roofscape: &Roofscape) {
        for &square in &self.plan.chimneys {
            let at = GridPlace::square(self.massing.storeys(square), square);
            let Some(choice) = self.pick(Query::new(Kind::Chimney), at) else { continue };
            let bounds = choice.member.bounds;
            let mut frame = self.frame(at.storey, square.middle(), Side::South);
            let eave_height = frame.origin.y;
            let base_points = bounds.corners().into_iter().chain([Vec3::ZERO]);
            let heights = base_points
                .map(|corner| roofscape.height_at(frame.to_outer(corner).xz()).unwrap_or(eave_height).max(eave_height));
            let mut low = f32::INFINITY;
            let mut high = eave_height;
            for height in heights {
                low = low.min(height);
                high = high.max(height);
            }
            frame.origin.y = low;
            let stretch = ((high - low + MIN_HEIGHT_OVER_ROOF) / bounds.max.y.max(SLIVER_LENGTH)).max(1.0);
            let placement = Placement::new(choice, at, frame, Owner::Shell).stretched(Vec3::new(1.0, stretch, 1.0));
            let collision = placement.boxes().reduce(Aabb::union);
            self.chimney_hull(collision.unwrap_or(bounds.transformed(placement.transform())));
            // The foot of the stack would hang through a sloping ceiling.
            let planes = self.undersides.get(&square).into_iter().flatten().map(|piece| piece.height);
            let lowest = planes.min_by(|a, b| a.at(frame.origin.xz()).total_cmp(&b.at(frame.origin.xz())));
            self.put(placement.cut(lowest.map(|plane| {
                Plane::through(Vec3::Y * plane.constant, (-plane.gradient).extend(1.0).xzy().normalize())
            })));
        }
    }
}
