//! The way from each street door to the ground: a doorstep, or a landing with a flight of steps.
//!
//! All is worked out in a door's frame: x runs along its wall, z leads away from it, and y = 0 is the house's ground.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::assembler::{Assembler, shifted};
use super::footings::FOOTING;
use super::{At, Owner};
use crate::fault::{Code, Fault};
use crate::geometry::{Aabb, Frame, Polygon};
use crate::grid::Edge;
use crate::site::Flight;
use crate::tolerance::SLIVER_LENGTH;

// All in metres.
/// From the middle of a flight to its rails' inner faces.
pub const STEPS_LANE: f32 = 0.55;
const HALF_WIDTH: f32 = Flight::HALF_WIDTH;
const RAIL_INSET: f32 = 0.06;
/// A drop that is higher has a rail.
const UNRAILED: f32 = 0.45;
/// From the foot of a flight to where the way ends.
const EXIT: f32 = 0.5;

impl Assembler<'_, '_> {
    pub fn steps(&mut self) {
        for (index, &door) in self.layout.street_doors.iter().enumerate() {
            let way = self.way_down(door);
            if let Some(&exit) = way.last().filter(|_| index == 0) {
                self.out.entrance = exit;
            }
            self.ways_down.insert(door, way);
        }
    }

    fn way_down(&mut self, door: Edge) -> Vec<Vec3> {
        let frame = shifted(self.edge_frame(0, door), Vec3::NEG_Y * self.size.plinth);
        let doorstep = self.on_ground(frame, Vec3::Z * self.doorstep);
        match self.site.steps.get(&door) {
            Some(&Some(flight)) => {
                self.build(At::edge(0, door), frame, flight);
                let [foot, exit] =
                    [0.0, EXIT].map(|past| self.on_ground(flight.frame, Vec3::Z * (flight.foot() + past)));
                return vec![flight.frame.origin, flight.frame.to_outer(Vec3::Z * HALF_WIDTH), foot, exit];
            }
            Some(None) => {
                let (name, drop) = (&self.plan.name, -doorstep.y);
                let message =
                    format!("the door on {door} of {name:?} is {drop:.1} m above the ground, with no room for steps");
                let source =
                    self.plan.doors.iter().find(|own| own.edge == door).map_or(&self.plan.source, |own| &own.source);
                let fault =
                    Fault::new(Code::NoRoomForSteps, message, "move it to the uphill side, or level the ground there");
                self.faults.push(Fault { places: vec![self.site.place(doorstep)], ..fault.at(source) });
            }
            None => {}
        }
        vec![doorstep]
    }

    fn build(&mut self, at: At, door: Frame, flight: Flight) {
        let Flight { frame, turns, risers, rise, tread } = flight;
        let out = door.origin.distance(frame.origin) + HALF_WIDTH;
        // Just under the house's ground, where a kit's own doorstep may have a face.
        self.block(at, door, [Vec2::new(-HALF_WIDTH, 0.0), Vec2::new(HALF_WIDTH, out)], -SLIVER_LENGTH);
        // One that runs along the wall reaches it.
        let [left, right] = [-1, 1].map(|side| if side == turns { out - HALF_WIDTH } else { HALF_WIDTH });
        for step in (1..risers).map(|step| step as f32) {
            let end = HALF_WIDTH + tread * step;
            self.block(at, frame, [Vec2::new(-left, end - tread), Vec2::new(right, end)], -rise * step);
        }

        let edge = HALF_WIDTH - RAIL_INSET;
        let corners = [[-edge, 0.0], [-edge, out - RAIL_INSET], [edge, out - RAIL_INSET], [edge, 0.0]];
        let corners = corners.map(|[x, z]| door.to_outer(Vec3::new(x, 0.0, z)));
        if corners.iter().all(|corner| self.site.ground(corner.xz()) >= -UNRAILED) && rise * risers as f32 <= UNRAILED {
            return;
        }
        for (side, &[from, to]) in (-1..).zip(corners.array_windows()).filter(|&(side, _)| side != turns) {
            // Rails lap at the corners, and their tops must not flicker there.
            let lift = Vec3::Y * if side == 0 { 0.0 } else { -2.0 * SLIVER_LENGTH };
            self.railing(from + lift, to + lift, at, Owner::Shell);
        }
        for side in [-1, 1].into_iter().filter(|&side| side != turns && risers > 2) {
            let (x, lowest) = (f32::from(side) * edge, (risers - 1) as f32);
            let [foot, head] = [Vec3::new(x, -rise * lowest, flight.length()), Vec3::new(x, 0.0, HALF_WIDTH)];
            self.railing(frame.to_outer(foot), frame.to_outer(head), at, Owner::Shell);
        }
    }

    /// Solid masonry between two corners, from the ground up to `top`.
    fn block(&mut self, at: At, frame: Frame, [min, max]: [Vec2; 2], top: f32) {
        let ring = Polygon::rectangle(min, max).0.into_iter().map(|own| frame.to_outer(own.extend(0.0).xzy()).xz());
        let lowest =
            Polygon(ring.collect()).edges().map(|[from, to]| self.site.lowest_ground(from, to)).fold(top, f32::min);
        let block = Aabb::new(min.extend(lowest - FOOTING).xzy(), max.extend(top).xzy());
        self.masonry(at, frame, block);
        self.collide_as_masonry(frame, block);
    }
}
