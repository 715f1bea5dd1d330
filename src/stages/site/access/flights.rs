//! The flights of steps that could lead down from a street door, and the cost of each.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::claims::{Claim, Claims};
use super::door_index::DoorIndex;
use super::envelope::Envelope;
use crate::format::shapes::Frame;
use crate::runtime::Shape;
use crate::stages::site::Site;
use crate::support::geometry::Polygon;
use crate::support::grid::Edge;
use crate::support::limits::kit::PLINTH;
use crate::support::sorted::StableSort;
use crate::support::tolerance::PROBE;

/// Ground that is within this many metres below the house's ground counts as level with it.
const LEVEL_TOLERANCE: f32 = 0.05;
/// The distance from a wall at which a body clears the shutters and other things that hang on it, in metres.
const PAST_SHUTTERS: f32 = 0.65;
/// How much farther out the middle of a landing is than both the shutters and the kit's doorstep, in metres. A flight
/// that runs along the wall then passes them.
const LANDING_LEEWAY: f32 = 0.2;
/// Half the width of the narrowest flight and landing, in metres.
const MIN_HALF_WIDTH: f32 = 0.7;
/// Half the clear width of the flight and the landing of a double door, in squares.
const DOUBLE_DOOR_HALF_WIDTH: f32 = 0.75;
/// The distance from the side of a flight to the inner face of its rail, in metres.
const RAIL_INSET: f32 = 0.15;
/// The gap between a rail and a body that is so broad that the flight must be widened for it, in metres.
const RAIL_GAP: f32 = 0.1;
/// How far past the lowest riser a body is standing on the ground, in metres.
const FOOT_DISTANCE: f32 = 0.15;
/// How far past the lowest riser the ground must be clear, in metres.
const FOOT_CLEARANCE: f32 = 1.1;
/// The distance between the points at which the ground is sampled, in metres.
const SAMPLE_SPACING: f32 = 0.1;
const MAX_RISERS: u32 = 120;
/// Risers are made no higher than the body can step, but that limit never goes under this many metres. A flight
/// collides as a ramp, so even a body with a lower step can climb it.
const MIN_RISER_LIMIT: f32 = 0.1;
/// The steepest ground that a body can walk onto from the lowest step, as the rise for each metre.
pub const MAX_FOOT_SLOPE: f32 = 0.9;

/// The cost of a flight is its length in metres. This is added if it turns to run along the wall.
const TURN_COST: f32 = 0.9;
/// This is added to a flight's cost if it reaches past the end of its house's wall, or past the middle of the street.
const TRESPASS_COST: f32 = 8.0;
/// This is added to a flight's cost if it stands in the middle half of one of the plans' streets.
const OBSTRUCTION_COST: f32 = 30.0;

/// The size of a flight's steps, in metres.
#[derive(Clone, Copy)]
struct StepSize {
    max_riser: f32,
    tread: f32,
    /// What these steps add to a flight's cost.
    cost: f32,
}

/// Easy steps, and steep ones for where those do not fit.
const STEP_SIZES: [StepSize; 2] =
    [StepSize { max_riser: 0.18, tread: 0.3, cost: 0.0 }, StepSize { max_riser: 0.21, tread: 0.25, cost: 3.0 }];

/// A flight of steps outside a street door. It leads from a square landing, at the height of the house's ground, down
/// to the terrain.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Flight {
    /// The frame at the middle of the landing, whose z axis points down the flight.
    pub frame: Frame,
    /// The flight's direction, in quarter turns from straight out of the door.
    pub turns: i8,
    /// Half the width of the flight and of the landing, in metres.
    pub half_width: f32,
    pub risers: u32,
    /// The height of each riser, in metres.
    pub rise: f32,
    /// The depth of each tread, in metres.
    pub tread: f32,
}

impl Flight {
    /// The distance from the middle of the landing to the lowest riser.
    pub fn length(self) -> f32 {
        self.half_width + self.tread * (self.risers - 1) as f32
    }

    /// The distance from the middle of the landing to where the collision ramp, which lies on the edges of the treads,
    /// meets the ground.
    pub fn ramp_end(self) -> f32 {
        self.length() + self.tread
    }

    /// The distance from the flight's centre line to the inner face of each rail.
    pub fn clear_half_width(self) -> f32 {
        self.half_width - RAIL_INSET
    }

    /// The height of the lowest tread, in the house's frame.
    pub fn lowest_tread(self) -> f32 {
        -self.rise * (self.risers - 1) as f32
    }

    /// Two corners, in the flight's frame, of the ground that it and its ramp take. On the side that faces the `wall`
    /// they reach to that wall: at the back of a straight flight, and on the left or the right of one that turns.
    pub(super) fn corners(self, wall: Frame) -> [Vec2; 2] {
        let wall_distance = wall.origin.distance(self.frame.origin);
        let [left, back, right] =
            [-1, 0, 1].map(|turns| if turns == self.turns { wall_distance } else { self.half_width });
        [Vec2::new(-left, -back), Vec2::new(right, self.ramp_end())]
    }

    /// The ground that the landing and the steps stand on.
    pub(super) fn outline(self) -> Polygon {
        outline(self.frame, self.half_width, self.length())
    }

    /// The ground under the landing and the steps, with the ground that must be clear at their foot.
    pub(super) fn outline_with_clearance(self) -> Polygon {
        outline(self.frame, self.half_width, self.length() + FOOT_CLEARANCE)
    }

    /// Whether `door` may have this flight. The steps must stand on ground that no other has claimed, and the ground at
    /// their foot may be shared only with another door's clearance. An overhang must clear a `body` on the landing.
    pub(super) fn is_allowed(self, site: &Site, door: DoorIndex, body: Shape, claims: &Claims) -> bool {
        let is_harmless = |claim: Claim| match claim {
            Claim::House => false,
            Claim::Steps(other) | Claim::Clearance(other) => other == door,
            Claim::Overhang(underside) => underside >= site.position.y + body.height(),
        };
        let can_share = |claim: Claim| is_harmless(claim) || matches!(claim, Claim::Clearance(_));
        claims.on(site, &self.outline()).all(is_harmless)
            && claims.on(site, &self.outline_with_clearance()).all(can_share)
    }
}

/// The rectangle from the back of the landing at `frame` to `length` metres down its flight, in the house's frame. It
/// is a little narrower than the landing, so that two which only touch do not overlap.
fn outline(frame: Frame, half_width: f32, length: f32) -> Polygon {
    let side = half_width - PROBE;
    let [a, b] = [Vec3::new(-side, 0.0, -side), Vec3::new(side, 0.0, length)].map(|corner| frame.to_outer(corner).xz());
    Polygon::rectangle(a.min(b), a.max(b))
}

/// The distances at which to sample the ground, starting at `from` and stopping short of `to`.
pub fn sample_distances(from: f32, to: f32) -> impl Iterator<Item = f32> {
    (0..((to - from) / SAMPLE_SPACING) as u32).map(move |sample| from + SAMPLE_SPACING * sample as f32)
}

/// The square in front of a street door where a flight would start.
#[derive(Clone, Copy)]
pub struct Landing<'s> {
    site: &'s Site,
    door: Edge,
    envelope: &'s Envelope,
    /// The frame at the middle of the landing, whose z axis points away from the door.
    frame: Frame,
    half_width: f32,
}

impl<'s> Landing<'s> {
    /// If the door `may_swing_out`, the landing is far enough from it for a body to back away from the leaf.
    pub fn new(site: &'s Site, door: Edge, may_swing_out: bool, envelope: &'s Envelope) -> Self {
        let least = if site.is_double(door) { DOUBLE_DOOR_HALF_WIDTH * envelope.size.square + RAIL_INSET } else { 0.0 };
        let half_width = MIN_HALF_WIDTH.max(envelope.body.radius() as f32 + RAIL_INSET + RAIL_GAP).max(least);
        let past_leaf = envelope.street_leaf + 2.0 * envelope.margin() + RAIL_GAP - (half_width - RAIL_INSET);
        let usual = envelope.doorstep.max(PAST_SHUTTERS) + LANDING_LEEWAY + (half_width - MIN_HALF_WIDTH);
        let distance = if may_swing_out { usual.max(past_leaf) } else { usual };
        let wall = envelope.door_frame(site, door);
        Self { site, door, envelope, frame: Frame { origin: wall.to_outer(Vec3::Z * distance), ..wall }, half_width }
    }

    /// Whether the ground here is high enough that the door needs no flight.
    pub fn is_level(self) -> bool {
        let max_step = (*PLINTH.end() as f32).min(self.envelope.body.step() as f32 - PROBE);
        self.site.ground(self.frame.origin.xz()) >= (self.envelope.size.plinth - max_step).min(-LEVEL_TOLERANCE)
    }

    /// The ground that the landing covers, in the house's frame.
    pub fn outline(self) -> Polygon {
        outline(self.frame, self.half_width, self.half_width)
    }

    /// The flights from this landing that the claims and the terrain allow, with the cheapest first.
    pub fn flights(self, door: DoorIndex, claims: &Claims) -> Vec<Flight> {
        if self.site.terrain.is_none() {
            return Vec::new();
        }
        let mut flights: Vec<(f32, Flight)> = Vec::new();
        for step_size in STEP_SIZES {
            for turns in [0, 1, -1] {
                if let Some(flight) = self.shortest_flight(turns, step_size)
                    && flight.is_allowed(self.site, door, self.envelope.body, claims)
                    && self.is_clear_of_steep_ground(flight)
                {
                    flights.push((step_size.cost + self.cost(flight, claims), flight));
                }
            }
        }
        flights.stable_sort_by(|a, b| a.0.total_cmp(&b.0));
        flights.into_iter().map(|(_, flight)| flight).collect()
    }

    /// The shortest flight in one direction that meets the ground at a place where a body can stand.
    fn shortest_flight(self, turns: i8, step_size: StepSize) -> Option<Flight> {
        let frame = self.frame.then(Frame::new(Vec3::ZERO, 90.0 * f64::from(turns)));
        let max_riser = step_size.max_riser.min((self.envelope.body.step() as f32).max(MIN_RISER_LIMIT));
        let tread = step_size.tread * (max_riser / step_size.max_riser);
        (1..=MAX_RISERS).find_map(|risers| {
            let mut flight = Flight { frame, turns, half_width: self.half_width, risers, rise: 0.0, tread };
            // The flight must go down to the lowest ground that a body could step onto from it.
            let half_lane = flight.clear_half_width() - self.envelope.margin();
            let ramp_end = [-half_lane, 0.0, half_lane].map(|x| Vec3::new(x, 0.0, flight.ramp_end()));
            let ends = ramp_end.into_iter().chain([Vec3::Z * (flight.length() + FOOT_DISTANCE)]);
            let lowest = ends.map(|end| self.site.ground(frame.to_outer(end).xz())).fold(f32::INFINITY, f32::min);
            flight.rise = -lowest / risers as f32;
            (flight.rise <= max_riser && self.has_walkable_foot(flight)).then_some(flight)
        })
    }

    /// Whether a flight ends on gentle ground. Only a flight of one riser may end on ground that is above its landing.
    fn has_walkable_foot(self, flight: Flight) -> bool {
        let distances = sample_distances(flight.length(), flight.length() + FOOT_CLEARANCE);
        let mut foot = distances.map(|z| flight.frame.to_outer(Vec3::Z * z));
        (flight.rise >= 0.0 || flight.risers == 1) && foot.all(|point| self.is_gentle(point.xz()))
    }

    /// Whether the ground is gentle enough to walk on wherever it rises through the body's lane over the landing and
    /// down the flight.
    fn is_clear_of_steep_ground(self, flight: Flight) -> bool {
        let door_distance = self.envelope.door_frame(self.site, self.door).origin.distance(self.frame.origin);
        let from_door = sample_distances(-door_distance, 0.0).map(|z| (self.frame, Vec3::Z * z));
        let height = |z: f32| -flight.rise * (z - flight.half_width).max(0.0) / flight.tread;
        let down_flight = sample_distances(-flight.clear_half_width(), flight.length())
            .map(|z| (flight.frame, Vec3::new(0.0, height(z), z)));
        let mut lane = from_door.chain(down_flight).flat_map(|(frame, middle)| {
            [-1.0, 0.0, 1.0].map(|side| frame.to_outer(middle + Vec3::X * side * self.envelope.margin()))
        });
        lane.all(|point| self.site.ground(point.xz()) <= point.y || self.is_gentle(point.xz()))
    }

    fn is_gentle(self, point: Vec2) -> bool {
        self.site.slope(point) <= MAX_FOOT_SLOPE
    }

    /// A flight's length in metres, with penalties for turning and for taking ground that a neighbour may need.
    fn cost(self, flight: Flight, claims: &Claims) -> f32 {
        let Self { site, door, .. } = self;
        let reach = flight.length() + FOOT_CLEARANCE;
        let trespasses = if flight.turns == 0 {
            // The flight passes the middle of the street if there is a house within twice its reach.
            let street = outline(flight.frame, flight.half_width, 2.0 * reach);
            claims.on(site, &street).any(|claim| claim == Claim::House)
        } else {
            let along = if flight.turns > 0 { door.side.next() } else { door.side.previous() };
            let squares = (reach / self.envelope.size.square - 0.5).ceil() as i32;
            let mut passed = (1..=squares).map(|steps| door.square.steps(along, steps));
            passed.any(|square| !site.plan.massing.is_on_outline(0, square.edge(door.side)))
        };
        let turn_cost = if flight.turns == 0 { 0.0 } else { TURN_COST };
        let trespass_cost = if trespasses { TRESPASS_COST } else { 0.0 };
        let sides = flight.outline().sides();
        let obstructs = site.carriageways.iter().any(|carriageway| !carriageway.within(&sides).is_empty());
        let obstruction_cost = if obstructs { OBSTRUCTION_COST } else { 0.0 };
        flight.length() + turn_cost + trespass_cost + obstruction_cost
    }
}
