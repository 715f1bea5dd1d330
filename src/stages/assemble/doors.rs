//! Hangs a leaf in a doorway.

use glam::Vec3;

use super::assembler::{Assembler, shifted};
use super::walls::Bay;
use super::{ApertureKind, Door};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Choice, Height, Kind, Opening, Query};
use crate::stages::layout::{Boundary, Swing};
use crate::support::grid::Run;

impl<'k> Assembler<'_, 'k> {
    /// Hangs a leaf for each edge of a run, in a doorway that has been placed in `bay`. The leaves share its opening.
    pub fn hang_leaves(&mut self, bay: Bay, run: Run, doorway: Choice<'k>) {
        let Some(whole) = doorway.opening() else { return };
        let opening = Opening { width: whole.width / run.length as f32, ..whole };
        for (index, edge) in run.edges().enumerate() {
            let frame = shifted(bay.frame, Vec3::X * (opening.width * (index as f32 + 0.5) - whole.width / 2.0));
            if let Some(Boundary::Door(swing)) = self.layout.floors[&bay.storey].boundary(edge) {
                self.hang_leaf(Bay { edge, frame, ..bay }, doorway, opening, swing);
            }
        }
    }

    /// Adds the aperture and the door for an opening in the middle of `bay`.
    fn hang_leaf(&mut self, bay: Bay, doorway: Choice<'k>, opening: Opening, swing: Swing) {
        let is_street = self.massing.is_outer(bay.storey, bay.edge);
        let height = if is_street { Height::Full } else { Height::Short };
        let Some(leaf) =
            self.pick(Query { height, door: Some(opening), ..Query::on(Kind::Leaf, bay.storey) }, bay.at())
        else {
            return;
        };

        // The hinge is on the wall's face in the square that the leaf swings into. Outdoors, that is the grid line.
        let face = doorway.member.face * doorway.scale.z;
        let (hinge_z, swing_sign) = match (swing.into == bay.edge.square, is_street) {
            (true, _) => (-face, 1.0),
            (false, false) => (face, -1.0),
            (false, true) => (0.0, -1.0),
        };
        let half = opening.width / 2.0;
        let (hinge_x, turn, hinge_sign) =
            if swing.hinge == bay.edge.side.previous() { (-half, 0.0, 1.0) } else { (half, 180.0, -1.0) };
        self.aperture(
            bay,
            ApertureKind::Doorway(self.out.doors.len()),
            Aabb::new([-half, 0.0, 0.0], [half, opening.height, 0.0]),
        );
        self.out.doors.push(Door {
            key: bay.at().key(&self.plan.name, "door"),
            leaf: leaf.member,
            scale: leaf.scale,
            hinge: bay.frame.then(Frame::new(Vec3::new(hinge_x, 0.0, hinge_z), turn)),
            facing_out: bay.frame.then(Frame::new(Vec3::new(-half, 0.0, hinge_z), 0.0)),
            swing: 90.0 * swing_sign * hinge_sign,
            hung: swing,
            face,
            is_street,
            is_locked: swing.is_locked,
        });
    }
}
