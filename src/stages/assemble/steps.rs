//! The way from each street door to the ground: a doorstep, or a landing with a flight of steps.
//!
//! All is worked out in a door's frame: x runs along its wall, z leads away from it, and y = 0 is the house's ground.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::assembler::{Assembler, shifted};
use super::footings::FOOTING;
use super::{At, Owner};
use crate::format::shapes::{Aabb, Frame};
use crate::stages::site::Flight;
use crate::support::geometry::Polygon;
use crate::support::grid::Edge;
use crate::support::tolerance::SLIVER_LENGTH;

// All in metres.
const RAIL_INSET: f32 = 0.06;
/// A drop that is higher has a rail.
const UNRAILED: f32 = 0.45;
/// A step collides this much lower than it is drawn, so that no character feels its edge through the ramp.
const UNDER_RAMP: f32 = 0.03;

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
        let approach = self.site.frontage.approaches.get(&door);
        // A house that is tried on its own has no street.
        let exit = approach.map_or(frame.to_outer(Vec3::Z * self.kit.doorstep()).xz(), |approach| approach.exit);
        let flight = approach.and_then(|approach| approach.flight);
        let doorstep = self.doorstep_ramp(door, frame, flight.is_some());
        let on_ground = exit.extend(self.site.ground(exit)).xzy();
        let Some(flight) = flight else {
            let out = frame.turn_back(on_ground - frame.origin).z;
            return vec![on_ground.with_y(on_ground.y.max(doorstep.height_at(out)))];
        };
        self.build(At::edge(0, door), frame, flight);
        self.flight_ramp(flight, frame.origin.distance(flight.frame.origin));
        let head = flight.frame.to_outer(Vec3::Z * flight.half_width);
        vec![flight.frame.origin, head, self.on_ground(flight.frame, Vec3::Z * flight.toe()), on_ground]
    }

    fn build(&mut self, at: At, door: Frame, flight: Flight) {
        let Flight { frame, turns, half_width, risers, rise, tread, .. } = flight;
        let out = door.origin.distance(frame.origin) + half_width;
        // Just under the house's ground, where a kit's own doorstep may have a face.
        self.block(at, door, [Vec2::new(-half_width, 0.0), Vec2::new(half_width, out)], -SLIVER_LENGTH, 0.0);
        // One that runs along the wall reaches it.
        let [left, right] = [-1, 1].map(|side| if side == turns { out - half_width } else { half_width });
        for step in (1..risers).map(|step| step as f32) {
            let end = half_width + tread * step;
            self.block(at, frame, [Vec2::new(-left, end - tread), Vec2::new(right, end)], -rise * step, UNDER_RAMP);
        }

        let edge = half_width - RAIL_INSET;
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
            let x = f32::from(side) * edge;
            let [foot, head] = [Vec3::new(x, flight.lowest(), flight.length()), Vec3::new(x, 0.0, half_width)];
            self.railing(frame.to_outer(foot), frame.to_outer(head), at, Owner::Shell);
        }
    }

    /// Solid masonry between two corners, from the ground up to `top`. It collides `sunk` lower.
    fn block(&mut self, at: At, frame: Frame, [min, max]: [Vec2; 2], top: f32, sunk: f32) {
        let ring = Polygon::rectangle(min, max).0.into_iter().map(|own| frame.to_outer(own.extend(0.0).xzy()).xz());
        let lowest =
            Polygon(ring.collect()).edges().map(|[from, to]| self.site.lowest_ground(from, to)).fold(top, f32::min);
        let block = Aabb::new(min.extend(lowest - FOOTING).xzy(), max.extend(top).xzy());
        self.masonry(at, frame, block);
        self.collide_as_masonry(frame, Aabb { max: block.max - Vec3::Y * sunk, ..block });
    }
}
