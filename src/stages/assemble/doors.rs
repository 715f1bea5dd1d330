//! Hangs a leaf in a doorway.

use glam::Vec3;

use super::assembler::Assembler;
use super::walls::Bay;
use super::{ApertureKind, Door};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Choice, Height, Kind, Query};
use crate::stages::layout::Swing;

impl<'k> Assembler<'_, 'k> {
    /// Adds the aperture and the door for a doorway that has been placed in `bay`.
    pub fn doorway(&mut self, bay: Bay, doorway: Choice<'k>, swing: Swing) {
        let Some(opening) = doorway.opening() else { return };
        let is_street = self.layout.room_at(bay.storey, bay.edge.beyond()).is_none();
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
