//! Decorations on pitched roofs: dormers, skylights, moss.

use glam::Vec3Swizzles;

use super::lift;
use super::scape::Roofscape;
use super::solid::Roof;
use crate::format::shapes::Frame;
use crate::input::kit::{Kind, Member};
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::{At, Owner, Placement};
use crate::support::geometry::Polygon;
use crate::support::grid::Rect;
use crate::support::tolerance::PROBE;

/// Of a roof, seen from above. More would change its outline, which the far block does not follow.
const MOST_COVERED: f32 = 0.1;

impl Assembler<'_, '_> {
    /// Each stands on a square of the lowest row, where all of it is on one face and clear of the rest.
    pub(super) fn decorate_roof(&mut self, scape: &Roofscape, roof: &Roof, covering: &Member) {
        let size = self.size.square;
        let chimneys = self.plan.chimneys.iter().map(|&square| Rect::from(square).outline(size));
        let mut taken: Vec<Polygon> = chimneys.collect();
        let mut spare = MOST_COVERED * roof.outline(0.0).area().abs();
        for &side in roof.slopes.iter().filter(|_| self.kit.has(Kind::Decoration)) {
            let open: Vec<_> = scape.visible(roof, side, 0.0).iter().map(Polygon::sides).collect();
            let eave = roof.rect.squares().filter(|square| !roof.rect.contains(square.beside(side)));
            for edge in eave.map(|square| square.edge(side)) {
                let (at, foot) = (At::edge(roof.level, edge), edge.middle() * size);
                let frame = Frame::new(lift(foot, roof.eave_height()), side.degrees());
                let footprint = |member: &Member, margin: f32| {
                    let bounds = member.bounds.grown(margin);
                    let [a, b] =
                        [bounds.min.with_z(bounds.min.z + margin + PROBE), bounds.max.with_z(bounds.max.z.min(-PROBE))];
                    Polygon::rectangle(frame.to_outer(a).xz(), frame.to_outer(b).xz())
                };
                let suits = |member: &Member| {
                    let patch = footprint(member, PROBE);
                    member.spec.hangs_on(Kind::Roof, &covering.spec.tags)
                        && patch.area().abs() <= spare
                        && patch.without(&open).is_empty()
                        && taken.iter().all(|other| patch.within(&other.sides()).is_empty())
                };
                if let Some(choice) = self.picker.decoration(at.spot(), suits) {
                    spare -= footprint(choice.member, 0.0).area().abs();
                    taken.push(footprint(choice.member, 0.0));
                    self.put(Placement::new(choice, at, frame, Owner::Shell));
                }
            }
        }
    }
}
