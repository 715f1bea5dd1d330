//! Hangs the leaves of a doorway.

use glam::{Vec3, Vec3Swizzles};

use super::assembler::{Assembler, shifted};
use super::walls::Bay;
use super::{ApertureKind, Door, Pair};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Choice, Height, Kind, Opening, Query};
use crate::stages::layout::{Boundary, Swing};
use crate::support::grid::Run;

/// A leaf that is to be hung.
struct Leaf {
    key: String,
    /// The part of the doorway's opening that the leaf fills.
    opening: Opening,
    swing: Swing,
    pair: Option<Pair>,
}

impl<'k> Assembler<'_, 'k> {
    /// Hangs the leaves of a doorway that has been placed in `bay`, and fills `run`. The leaves share its opening.
    pub fn hang_leaves(&mut self, bay: Bay, run: Run, doorway: Choice<'k>) {
        let Some(whole) = doorway.opening() else { return };
        let is_pair_on_one_edge = run.length == 1 && doorway.member.spec.is_double;
        let edges = Vec::from_iter(run.edges().chain(is_pair_on_one_edge.then_some(run.first)));
        let opening = Opening { width: whole.width / edges.len() as f32, ..whole };
        for (index, &edge) in edges.iter().enumerate() {
            let Some(Boundary::Door(mut swing)) = self.layout.floors[&bay.storey].boundary(edge) else { continue };
            let mut is_second = self.plan.doors.iter().any(|door| door.second_leaf() == Some(edge));
            if is_pair_on_one_edge {
                is_second = index == 1;
                swing.hinge = if is_second { edge.side.next() } else { edge.side.previous() };
            }
            let pair = (edges.len() == 2).then_some(Pair { middle: bay.frame.origin.xz(), is_second });
            let what = if is_pair_on_one_edge && is_second { "second_leaf" } else { "door" };
            let frame = shifted(bay.frame, Vec3::X * (opening.width * (index as f32 + 0.5) - whole.width / 2.0));
            let bay = Bay { edge, frame, ..bay };
            self.hang_leaf(bay, doorway, Leaf { key: bay.at().key(&self.plan.name, what), opening, swing, pair });
        }
    }

    /// Adds the door and the aperture for a leaf in the middle of `bay`.
    fn hang_leaf(&mut self, bay: Bay, doorway: Choice<'k>, Leaf { key, opening, swing, pair }: Leaf) {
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
        self.out.doors.push(Door {
            key,
            leaf: leaf.member,
            scale: leaf.scale,
            hinge: bay.frame.then(Frame::new(Vec3::new(hinge_x, 0.0, hinge_z), turn)),
            facing_out: bay.frame.then(Frame::new(Vec3::new(-half, 0.0, hinge_z), 0.0)),
            swing: 90.0 * swing_sign * hinge_sign,
            hung: swing,
            face,
            is_street,
            is_locked: swing.is_locked,
            pair,
        });
        let hole = Aabb::new([-half, 0.0, 0.0], [half, opening.height, 0.0]);
        self.aperture(bay, ApertureKind::Doorway(self.out.doors.len() - 1), hole);
    }
}
