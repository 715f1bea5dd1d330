//! The way from each street door to the ground: a doorstep, or a landing with a flight of steps.
//!
//! The work is done in a door's frame: x runs along its wall, z leads away from it, and y = 0 is the house's ground.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::assembler::{Assembler, shifted};
use super::footings::MIN_FOOTING_DEPTH;
use super::{GridPlace, Owner};
use crate::format::shapes::{Aabb, Frame};
use crate::stages::site::Flight;
use crate::support::geometry::Polygon;
use crate::support::grid::Edge;
use crate::support::tolerance::SLIVER_LENGTH;

/// The distance from the edge of a landing or a step to its rail, in metres.
const RAIL_INSET: f32 = 0.06;
/// The highest drop that needs no rail, in metres.
const MAX_UNRAILED_DROP: f32 = 0.45;
/// The most risers in a flight that has no handrails.
const MAX_UNRAILED_RISERS: u32 = 2;
/// How much lower a step collides than it is drawn, in metres, so that no character feels its edge through the ramp.
const UNDER_RAMP: f32 = 0.03;

impl Assembler<'_, '_> {
    pub fn steps(&mut self) {
        for (index, &door) in self.layout.street_doors.iter().enumerate() {
            let path = self.descend_to_street(door);
            if index == 0
                && let Some(&exit) = path.last()
            {
                self.out.entrance = exit;
            }
            self.street_paths
                .extend(self.plan.door_on(door).and_then(|door| door.second_leaf()).map(|leaf| (leaf, path.clone())));
            self.street_paths.insert(door, path);
        }
    }

    /// Builds a street door's ramp and any steps. Returns the points that lead from the door to the street.
    fn descend_to_street(&mut self, door: Edge) -> Vec<Vec3> {
        let frame = shifted(self.door_frame(door), Vec3::NEG_Y * self.size.plinth);
        let approach = self.site.frontage.approaches.get(&door);
        // A house that is assembled alone, with no street, has no approach. Its path ends just past the doorstep.
        let exit = approach.map_or(frame.to_outer(Vec3::Z * self.kit.doorstep()).xz(), |approach| approach.exit);
        let flight = approach.and_then(|approach| approach.flight);
        let doorstep = self.doorstep_ramp(door, frame, flight.is_some());
        let on_ground = exit.extend(self.site.ground(exit)).xzy();
        let Some(flight) = flight else {
            let out = frame.turn_back(on_ground - frame.origin).z;
            self.doorstep_flares(&doorstep, frame, out);
            return vec![on_ground.with_y(on_ground.y.max(doorstep.height_at(out)))];
        };
        self.build_steps(GridPlace::edge(0, door), frame, flight);
        self.flight_ramp(flight, frame.origin.distance(flight.frame.origin));
        let head = flight.frame.to_outer(Vec3::Z * flight.half_width);
        vec![flight.frame.origin, head, self.on_ground(flight.frame, Vec3::Z * flight.ramp_end()), on_ground]
    }

    /// Builds the landing, the steps and the rails in front of a street door.
    fn build_steps(&mut self, at: GridPlace, door: Frame, flight: Flight) {
        let Flight { frame, turns, half_width, risers, rise, tread, .. } = flight;
        let out = door.origin.distance(frame.origin) + half_width;
        // The landing's top is just under y = 0, because a kit's doorstep may have a face at that height.
        self.masonry_block(at, door, [Vec2::new(-half_width, 0.0), Vec2::new(half_width, out)], -SLIVER_LENGTH, 0.0);
        // A flight that runs along the wall is widened on that side, to reach the wall.
        let [left, right] = [-1, 1].map(|side| if side == turns { out - half_width } else { half_width });
        for step in (1..risers).map(|step| step as f32) {
            let end = half_width + tread * step;
            self.masonry_block(
                at,
                frame,
                [Vec2::new(-left, end - tread), Vec2::new(right, end)],
                -rise * step,
                UNDER_RAMP,
            );
        }

        let edge = half_width - RAIL_INSET;
        let corners = [[-edge, 0.0], [-edge, out - RAIL_INSET], [edge, out - RAIL_INSET], [edge, 0.0]];
        let corners = corners.map(|[x, z]| door.to_outer(Vec3::new(x, 0.0, z)));
        if corners.iter().all(|corner| self.site.ground(corner.xz()) >= -MAX_UNRAILED_DROP)
            && rise * risers as f32 <= MAX_UNRAILED_DROP
        {
            return;
        }
        // The landing's sides are numbered -1, 0 and 1, as `turns` is. The side that the flight leaves by has no rail.
        for (side, &[from, to]) in (-1..).zip(corners.array_windows()).filter(|&(side, _)| side != turns) {
            // Rails overlap at the corners, so the side rails are lowered to keep their tops from flickering there.
            let lift = Vec3::Y * if side == 0 { 0.0 } else { -2.0 * SLIVER_LENGTH };
            self.railing(from + lift, to + lift, at, Owner::Shell);
        }
        if risers <= MAX_UNRAILED_RISERS {
            return;
        }
        for side in [-1, 1].into_iter().filter(|&side| side != turns) {
            let x = f32::from(side) * edge;
            let foot = Vec3::new(x, flight.lowest_tread(), flight.length());
            let head = Vec3::new(x, 0.0, half_width);
            self.railing(frame.to_outer(foot), frame.to_outer(head), at, Owner::Shell);
        }
    }

    /// Builds solid masonry between two corners, from the ground up to `top`. Its collision ends `sunk` below `top`.
    fn masonry_block(&mut self, at: GridPlace, frame: Frame, [min, max]: [Vec2; 2], top: f32, sunk: f32) {
        let ring =
            Polygon::rectangle(min, max).0.into_iter().map(|corner| frame.to_outer(corner.extend(0.0).xzy()).xz());
        let lowest =
            Polygon(ring.collect()).edges().map(|[from, to]| self.site.lowest_ground(from, to)).fold(top, f32::min);
        let block = Aabb::new(min.extend(lowest - MIN_FOOTING_DEPTH).xzy(), max.extend(top).xzy());
        self.masonry(at, frame, block);
        self.collide_as_masonry(frame, Aabb { max: block.max - Vec3::Y * sunk, ..block });
    }
}
