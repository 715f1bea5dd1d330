//! Chimneys, set into whatever roof is over their square.

use glam::{Vec3, Vec3Swizzles};

use super::scape::Roofscape;
use crate::input::kit::{Kind, Query};
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::{At, Owner, Placement};
use crate::support::grid::Side;
use crate::support::tolerance::SLIVER_LENGTH;

/// Metres that a chimney stands above the roof round it, at the least.
const DRAUGHT: f32 = 0.9;

impl Assembler<'_, '_> {
    pub(super) fn chimneys(&mut self, scape: &Roofscape) {
        for &square in &self.plan.chimneys {
            let at = At::square(self.plan.massing.storeys(square), square);
            let Some(choice) = self.pick(Query::new(Kind::Chimney), at) else { continue };
            let (bounds, mut frame) = (choice.member.bounds, self.frame(at.storey, square.middle(), Side::South));
            let level = frame.origin.y;
            let round = bounds.corners().into_iter().chain([Vec3::ZERO]);
            let heights = round.map(|corner| scape.height_at(frame.to_outer(corner).xz()).unwrap_or(level).max(level));
            let (low, high) =
                heights.fold((f32::INFINITY, level), |(low, high), height| (low.min(height), high.max(height)));
            frame.origin.y = low;
            let stretch = ((high - low + DRAUGHT) / bounds.max.y.max(SLIVER_LENGTH)).max(1.0);
            let placement = Placement::new(choice, at, frame, Owner::Shell).stretched(Vec3::new(1.0, stretch, 1.0));
            self.chimney_hull(
                placement
                    .boxes()
                    .reduce(crate::format::shapes::Aabb::union)
                    .unwrap_or(bounds.transformed(placement.transform())),
            );
            self.put(placement);
        }
    }
}
