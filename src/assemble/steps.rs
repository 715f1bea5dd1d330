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
use crate::limits::kit::PLINTH;
use crate::tolerance::{PROBE, SLIVER_LENGTH};

// All in metres.
/// From the middle of a flight to its rails' inner faces, and to its sides.
pub const STEPS_LANE: f32 = 0.55;
const HALF_WIDTH: f32 = 0.7;
const RAIL_INSET: f32 = 0.06;
/// A drop that is higher has a rail.
const UNRAILED: f32 = 0.45;
/// Past the lowest riser: where the body is on the ground, where the way ends, and what must be clear.
const FOOT: f32 = 0.15;
const EXIT: f32 = 0.65;
const CLEAR: f32 = 1.1;
const MOST_RISERS: u32 = 60;

// What a flight costs, as metres of length.
const TURNING: f32 = 0.9;
/// For reaching where a neighbour's steps may be.
const TRESPASS: f32 = 8.0;

#[derive(Clone, Copy)]
struct Gait {
    riser: f32,
    tread: f32,
    cost: f32,
}

const GAITS: [Gait; 2] = [Gait { riser: 0.18, tread: 0.3, cost: 0.0 }, Gait { riser: 0.21, tread: 0.25, cost: 3.0 }];

#[derive(Clone, Copy)]
struct Flight {
    /// At the middle of the landing, with z down the flight.
    frame: Frame,
    /// Quarter turns from straight out.
    turns: i8,
    risers: u32,
    rise: f32,
    tread: f32,
}

impl Flight {
    /// From the middle of the landing to the lowest riser.
    fn length(self) -> f32 {
        HALF_WIDTH + self.tread * (self.risers - 1) as f32
    }

    /// From the back of the landing to so far down the flight.
    fn ground(self, length: f32) -> Polygon {
        let side = HALF_WIDTH - PROBE;
        let [a, b] =
            [Vec3::new(-side, 0.0, -side), Vec3::new(side, 0.0, length)].map(|own| self.frame.to_outer(own).xz());
        Polygon::rectangle(a.min(b), a.max(b))
    }
}

impl Assembler<'_, '_> {
    pub fn steps(&mut self) {
        let square = self.size.square;
        let own =
            self.site.terrain.iter().flat_map(|_| self.plan.massing.blocks()).map(|(rect, _)| rect.outline(square));
        let mut taken: Vec<Polygon> = own.collect();
        for (index, &door) in self.layout.street_doors.iter().enumerate() {
            let way = self.way_down(door, &mut taken);
            if let Some(&exit) = way.last().filter(|_| index == 0) {
                self.out.entrance = exit;
            }
            self.ways_down.insert(door, way);
        }
    }

    fn way_down(&mut self, door: Edge, taken: &mut Vec<Polygon>) -> Vec<Vec3> {
        let frame = shifted(self.edge_frame(0, door), Vec3::NEG_Y * self.size.plinth);
        let doorstep = self.on_ground(frame, Vec3::Z * self.doorstep);
        if doorstep.y >= (self.size.plinth - *PLINTH.end() as f32).min(-FOOTING / 2.0) {
            return vec![doorstep];
        }
        let landing = shifted(frame, Vec3::Z * self.doorstep.max(HALF_WIDTH));
        let flights =
            GAITS.into_iter().flat_map(|gait| [0, 1, -1].map(|turns| (gait, turns))).filter_map(|(gait, turns)| {
                let flight = self.flight_down(landing, turns, gait)?;
                Some((gait.cost + self.cost(door, flight, taken)?, flight))
            });
        let Some((_, flight)) = flights.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            let message = format!(
                "the door on {door} of {:?} is {:.1} m above the ground, with no room for steps",
                self.plan.name, -doorstep.y
            );
            let source =
                self.plan.doors.iter().find(|own| own.edge == door).map_or(&self.plan.source, |own| &own.source);
            let fault =
                Fault::new(Code::NoRoomForSteps, message, "move it to the uphill side, or level the ground there");
            self.faults.push(Fault { places: vec![self.site.place(doorstep)], ..fault.at(source) });
            return vec![doorstep];
        };
        taken.push(flight.ground(flight.length() + CLEAR));
        self.build(At::edge(0, door), frame, flight);
        let [foot, exit] = [FOOT, EXIT].map(|past| self.on_ground(flight.frame, Vec3::Z * (flight.length() + past)));
        vec![landing.origin, flight.frame.to_outer(Vec3::Z * HALF_WIDTH), foot, exit]
    }

    /// The shortest that meets the ground.
    fn flight_down(&self, landing: Frame, turns: i8, Gait { riser, tread, .. }: Gait) -> Option<Flight> {
        let frame = landing.then(Frame::new(Vec3::ZERO, 90.0 * f64::from(turns)));
        (1..=MOST_RISERS).find_map(|risers| {
            let flight = Flight { frame, turns, risers, rise: 0.0, tread };
            let rise = -self.on_ground(frame, Vec3::Z * (flight.length() + FOOT)).y / risers as f32;
            (rise <= riser).then_some(Flight { rise, ..flight })
        })
    }

    /// `None` if there is no room for it.
    fn cost(&self, door: Edge, flight: Flight, taken: &[Polygon]) -> Option<f32> {
        let is_clear = |length: f32| {
            let ground = flight.ground(length).sides();
            let mut blocks = self.site.neighbours.iter().map(|block| &block.outline).chain(taken);
            blocks.all(|block| block.within(&ground).is_empty())
        };
        let reach = flight.length() + CLEAR;
        let is_own_ground = match flight.turns {
            // The house across the street has as much right.
            0 => is_clear(2.0 * reach),
            turns => {
                let along = if turns > 0 { door.side.next() } else { door.side.previous() };
                let passed =
                    (1..=(reach / self.size.square - 0.5).ceil() as i32).map(|steps| door.square.steps(along, steps));
                let mut walls = passed.map(|square| square.edge(door.side));
                walls.clone().all(|wall| !self.layout.street_doors.contains(&wall)).then_some(())?;
                walls.all(|wall| self.plan.massing.is_outer(0, wall))
            }
        };
        let turning = if flight.turns == 0 { 0.0 } else { TURNING };
        is_clear(reach).then_some(flight.length() + turning + if is_own_ground { 0.0 } else { TRESPASS })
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
