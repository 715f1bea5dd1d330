//! What lies under the outer walls of the ground floor: plinths, and the step or the threshold at each street door.

use glam::Vec3;

use super::assembler::{Assembler, Doorstep};
use super::footings::MIN_FOOTING_DEPTH;
use super::walls::Bay;
use super::{Owner, Placement};
use crate::format::shapes::Aabb;
use crate::input::kit::{Choice, End, Kind, Query};
use crate::support::tolerance::{SAME_SIZE, SLIVER_LENGTH};

impl<'k> Assembler<'_, 'k> {
    /// A plinth or a step, stretched to reach into the ground.
    fn grounded(&self, choice: Choice<'k>, bay: Bay) -> Placement<'k> {
        let depth =
            ((self.size.plinth + MIN_FOOTING_DEPTH) / (-choice.member.bounds.min.y).max(MIN_FOOTING_DEPTH)).max(1.0);
        Placement::new(choice, bay.at(), bay.frame, Owner::Shell).stretched(Vec3::new(1.0, depth, 1.0))
    }

    /// Places the plinth under a wall of the ground floor.
    pub fn plinth(&mut self, bay: Bay, ends: [End; 2]) {
        if let Some(choice) = self.pick(Query { ends: Some(ends), ..Query::on(Kind::Plinth, 0) }, bay.at()) {
            self.put(self.grounded(choice, bay));
        }
    }

    /// Places the kit's step under a street door, or a threshold if it has none.
    pub fn step(&mut self, bay: Bay, ends: [End; 2]) {
        let Some(choice) = self.picker.exact(&Query { ends: Some(ends), ..Query::on(Kind::Step, 0) }, bay.at().spot())
        else {
            return self.threshold(bay, ends);
        };
        let step = self.grounded(choice, bay);
        self.note_doorstep(bay, &step);
        self.put(step);
    }

    /// Places a plinth that is sunk to just under the floor, so that a body can walk over it.
    pub fn threshold(&mut self, bay: Bay, ends: [End; 2]) {
        let Some(choice) = self.pick(Query { ends: Some(ends), ..Query::on(Kind::Plinth, 0) }, bay.at()) else {
            return;
        };
        let mut plinth = self.grounded(choice, bay);
        plinth.frame.origin.y -= choice.member.bounds.max.y * plinth.scale.y / choice.scale.y + SLIVER_LENGTH;
        self.note_doorstep(bay, &plinth);
        self.put(plinth);
    }

    /// Records the member's boxes that lie underfoot in front of a street door, so that the door's ramp can clear them.
    pub fn note_doorstep(&mut self, bay: Bay, placement: &Placement) {
        let Some(Doorstep { width, boxes }) = self.doorsteps.get_mut(&bay.edge) else { return };
        let in_wall_frame = placement.boxes().map(|solid| solid.transformed(bay.frame.affine().inverse()));
        let half = *width / 2.0 - SAME_SIZE;
        let is_underfoot = |solid: &Aabb| solid.min.x < half && solid.max.x > -half && solid.min.y < SAME_SIZE;
        boxes.extend(in_wall_frame.filter(is_underfoot));
    }
}
