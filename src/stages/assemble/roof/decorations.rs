//! Decorations on pitched roofs: dormers, skylights, moss.

use glam::Vec3Swizzles;

use super::lift;
use super::pitched::PitchedRoof;
use super::roofscape::Roofscape;
use crate::format::shapes::Frame;
use crate::input::kit::{Kind, Member};
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::{GridPlace, Owner, Placement};
use crate::support::geometry::Polygon;
use crate::support::grid::Rect;
use crate::support::tolerance::PROBE;

/// The largest share of a roof's area in plan that decorations may cover. More would change the roof's outline, which
/// the far hull does not follow.
const MAX_COVERED_SHARE: f32 = 0.1;

impl Assembler<'_, '_> {
    /// Places decorations on the squares along the eaves. Each must lie wholly on one face, clear of chimneys and of
    /// other decorations.
    pub(super) fn decorate_roof(&mut self, roofscape: &Roofscape, roof: &PitchedRoof, covering: &Member) {
        // A decoration is made for the kit's pitch, and would show in a room under the roof.
        if !self.kit.has(Kind::Decoration)
            || roof.is_lined
            || roof.slopes.iter().any(|&side| roof.steepness(side) != 1.0)
            || roof.wing >= self.massing.wings().len()
        {
            return;
        }
        let size = self.size.square;
        let chimneys = self.plan.chimneys.iter().map(|&square| Rect::from(square).outline(size));
        let mut taken: Vec<Polygon> = chimneys.collect();
        let mut spare_area = MAX_COVERED_SHARE * roof.outline(0.0).area();
        for &side in &roof.slopes {
            let visible: Vec<_> = roofscape.visible(roof, side, 0.0).iter().map(Polygon::sides).collect();
            let eave = roof.rect.squares().filter(|square| !roof.rect.contains(square.beside(side)));
            for edge in eave.map(|square| square.edge(side)) {
                let at = GridPlace::edge(roof.level, edge);
                let foot = self.edge_frame(roof.level, edge).origin.xz();
                let frame = Frame::new(lift(foot, roof.eave_height()), side.degrees());
                let footprint = |member: &Member, margin: f32| {
                    let bounds = member.bounds.grown(margin);
                    let back = bounds.min.with_z(bounds.min.z + margin + PROBE);
                    let front = bounds.max.with_z(bounds.max.z.min(-PROBE));
                    Polygon::rectangle(frame.to_outer(back).xz(), frame.to_outer(front).xz())
                };
                let suits = |member: &Member| {
                    let patch = footprint(member, PROBE);
                    member.spec.hangs_on(Kind::Roof, &covering.spec.tags)
                        && patch.area() <= spare_area
                        && patch.without(&visible).is_empty()
                        && taken.iter().all(|other| patch.within(&other.sides()).is_empty())
                };
                if let Some(choice) = self.picker.decoration(at.spot(), suits) {
                    spare_area -= footprint(choice.member, 0.0).area();
                    taken.push(footprint(choice.member, 0.0));
                    self.put(Placement::new(choice, at, frame, Owner::Shell));
                }
            }
        }
    }
}
