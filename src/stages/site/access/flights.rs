//! The flights of steps that could lead down from a street door, and what each would cost.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::claims::{Claim, Claims};
use super::envelope::Envelope;
use super::streets::DoorIndex;
use crate::format::shapes::Frame;
use crate::stages::site::Site;
use crate::support::geometry::Polygon;
use crate::support::grid::Edge;
use crate::support::limits::kit::PLINTH;
use crate::support::tolerance::PROBE;

// All in metres.
/// Ground that is no lower than this counts as level.
const LEVEL: f32 = 0.05;
/// From a wall to a body that clears what hangs on it, and on to the middle of a landing: a flight along the wall passes
/// both that and the kit's doorstep.
const PAST_SHUTTERS: f32 = 0.65;
const LEEWAY: f32 = 0.2;
/// Half the width of a flight and of its landing, at the least.
const NARROWEST: f32 = 0.7;
/// From the side of a flight to the inner face of its rail, and on to a body that is broader than usual.
const RAIL: f32 = 0.15;
const ELBOW_ROOM: f32 = 0.1;
/// Past the lowest riser: where the body is on the ground, and what must be clear.
const FOOT: f32 = 0.15;
const CLEAR: f32 = 1.1;
/// Between the places where the ground is looked at.
const PACE: f32 = 0.1;
const MOST_RISERS: u32 = 120;
/// Risers are no higher than the body steps, down to this: it walks on a ramp.
const LOWEST_RISER: f32 = 0.1;
/// Rise for each metre, of ground that a body can walk onto from the lowest step.
pub const STEEPEST_FOOT: f32 = 0.9;

// What a flight costs, as metres of length.
const TURNING: f32 = 0.9;
/// For reaching past its own wall, or past the middle of the street.
const TRESPASS: f32 = 8.0;

#[derive(Clone, Copy)]
struct Gait {
    riser: f32,
    tread: f32,
    cost: f32,
}

const GAITS: [Gait; 2] = [Gait { riser: 0.18, tread: 0.3, cost: 0.0 }, Gait { riser: 0.21, tread: 0.25, cost: 3.0 }];

/// From a landing at the house's ground, down to the terrain.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Flight {
    /// At the middle of the landing, with z down the flight.
    pub frame: Frame,
    /// Quarter turns from straight out of the door.
    pub turns: i8,
    /// Of the flight and of the landing.
    pub half_width: f32,
    pub risers: u32,
    pub rise: f32,
    pub tread: f32,
}

impl Flight {
    /// From the middle of the landing to the lowest riser.
    pub fn length(self) -> f32 {
        self.half_width + self.tread * (self.risers - 1) as f32
    }

    /// From the middle of the landing to where its ramp, which lies on the edges of the treads, has met the ground.
    pub fn toe(self) -> f32 {
        self.length() + self.tread
    }

    /// From its middle to its rails' inner faces.
    pub fn lane(self) -> f32 {
        self.half_width - RAIL
    }

    /// The height of the lowest tread.
    pub fn lowest(self) -> f32 {
        -self.rise * (self.risers - 1) as f32
    }

    /// The ground that its masonry takes.
    pub(super) fn masonry(self) -> Polygon {
        ground(self.frame, self.half_width, self.length())
    }

    /// The same, with what must be clear before it.
    pub(super) fn way(self) -> Polygon {
        ground(self.frame, self.half_width, self.length() + CLEAR)
    }

    pub(super) fn is_allowed(self, site: &Site, door: DoorIndex, claims: &Claims) -> bool {
        let is_own = |claim: Claim| claim == Claim::Masonry(door) || claim == Claim::Way(door);
        claims.on(site, &self.masonry()).all(is_own)
            && claims.on(site, &self.way()).all(|claim| is_own(claim) || matches!(claim, Claim::Way(_)))
    }
}

/// From the back of the landing in `frame`, to so far down its flight.
fn ground(frame: Frame, half_width: f32, length: f32) -> Polygon {
    let side = half_width - PROBE;
    let [a, b] = [Vec3::new(-side, 0.0, -side), Vec3::new(side, 0.0, length)].map(|own| frame.to_outer(own).xz());
    Polygon::rectangle(a.min(b), a.max(b))
}

pub fn paces(from: f32, to: f32) -> impl Iterator<Item = f32> {
    (0..((to - from) / PACE) as u32).map(move |pace| from + PACE * pace as f32)
}

/// The ground before one street door.
#[derive(Clone, Copy)]
pub struct Landing<'s> {
    site: &'s Site,
    door: Edge,
    envelope: &'s Envelope,
    /// At its middle, with z away from the door.
    frame: Frame,
    half_width: f32,
}

impl<'s> Landing<'s> {
    /// One whose door `may_swing_out` is deep enough for a body to back away from the leaf.
    pub fn new(site: &'s Site, door: Edge, may_swing_out: bool, envelope: &'s Envelope) -> Self {
        let half_width = NARROWEST.max(envelope.body.radius() as f32 + RAIL + ELBOW_ROOM);
        let past_leaf = envelope.street_leaf + 2.0 * envelope.margin() + ELBOW_ROOM - (half_width - RAIL);
        let usual = envelope.doorstep.max(PAST_SHUTTERS) + LEEWAY + (half_width - NARROWEST);
        let reach = if may_swing_out { usual.max(past_leaf) } else { usual };
        let wall = envelope.wall_frame(door);
        Self { site, door, envelope, frame: Frame { origin: wall.to_outer(Vec3::Z * reach), ..wall }, half_width }
    }

    /// Whether the body could step from the ground to the floor.
    pub fn is_level(self) -> bool {
        let step = (*PLINTH.end() as f32).min(self.envelope.body.step() as f32 - PROBE);
        self.site.ground(self.frame.origin.xz()) >= (self.envelope.size.plinth - step).min(-LEVEL)
    }

    pub fn ground(self) -> Polygon {
        ground(self.frame, self.half_width, self.half_width)
    }

    /// Those that the claims allow, the cheapest first.
    pub fn flights(self, door: DoorIndex, claims: &Claims) -> Vec<Flight> {
        let gaits = GAITS.into_iter().filter(|_| self.site.terrain.is_some());
        let tries = gaits.flat_map(|gait| [0, 1, -1].map(|turns| (gait, turns)));
        let priced = tries.filter_map(|(gait, turns)| {
            let fits = |flight: &Flight| flight.is_allowed(self.site, door, claims) && self.is_clear_of_banks(*flight);
            let flight = self.shortest(turns, gait).filter(fits)?;
            Some((gait.cost + self.cost(flight, claims), flight))
        });
        let mut flights: Vec<(f32, Flight)> = priced.collect();
        flights.sort_by(|a, b| a.0.total_cmp(&b.0));
        flights.into_iter().map(|(_, flight)| flight).collect()
    }

    /// The shortest that meets the ground where a body can stand.
    fn shortest(self, turns: i8, gait: Gait) -> Option<Flight> {
        let frame = self.frame.then(Frame::new(Vec3::ZERO, 90.0 * f64::from(turns)));
        let riser = gait.riser.min((self.envelope.body.step() as f32).max(LOWEST_RISER));
        let tread = gait.tread * (riser / gait.riser);
        let half_width = self.half_width;
        (1..=MOST_RISERS).find_map(|risers| {
            let flight = Flight { frame, turns, half_width, risers, rise: 0.0, tread };
            let half_lane = flight.lane() - self.envelope.margin();
            let toe = [-half_lane, 0.0, half_lane].map(|x| Vec3::new(x, 0.0, flight.toe()));
            let ends = toe.into_iter().chain([Vec3::Z * (flight.length() + FOOT)]);
            let lowest = ends.map(|end| self.site.ground(frame.to_outer(end).xz())).fold(f32::INFINITY, f32::min);
            Some(Flight { rise: -lowest / risers as f32, ..flight })
                .filter(|&flight| flight.rise <= riser && self.ends_well(flight))
        })
    }

    fn ends_well(self, flight: Flight) -> bool {
        let mut way = paces(flight.length(), flight.length() + CLEAR).map(|z| flight.frame.to_outer(Vec3::Z * z));
        (flight.rise >= 0.0 || flight.risers == 1) && way.all(|at| self.is_gentle(at.xz()))
    }

    /// Whether any ground that stands through the landing or the flight, where the body goes, can be walked on.
    fn is_clear_of_banks(self, flight: Flight) -> bool {
        let reach = self.envelope.wall_frame(self.door).origin.distance(self.frame.origin);
        let to_door = paces(-reach, 0.0).map(|z| (self.frame, Vec3::Z * z));
        let height = |z: f32| -flight.rise * (z - flight.half_width).max(0.0) / flight.tread;
        let down = paces(-flight.lane(), flight.length()).map(|z| (flight.frame, Vec3::new(0.0, height(z), z)));
        let mut lane = to_door.chain(down).flat_map(|(frame, middle)| {
            [-1.0, 0.0, 1.0].map(|side| frame.to_outer(middle + Vec3::X * side * self.envelope.margin()))
        });
        lane.all(|at| self.site.ground(at.xz()) <= at.y || self.is_gentle(at.xz()))
    }

    fn is_gentle(self, at: Vec2) -> bool {
        self.site.slope(at) <= STEEPEST_FOOT
    }

    fn cost(self, flight: Flight, claims: &Claims) -> f32 {
        let Self { site, door, .. } = self;
        let reach = flight.length() + CLEAR;
        let (turning, is_at_home) = match flight.turns {
            0 => {
                let street = ground(flight.frame, flight.half_width, 2.0 * reach);
                (0.0, claims.on(site, &street).all(|claim| claim != Claim::House))
            }
            turns => {
                let along = if turns > 0 { door.side.next() } else { door.side.previous() };
                let squares = (reach / self.envelope.size.square - 0.5).ceil() as i32;
                let mut passed = (1..=squares).map(|steps| door.square.steps(along, steps));
                (TURNING, passed.all(|square| site.plan.massing.is_outer(0, square.edge(door.side))))
            }
        };
        flight.length() + turning + if is_at_home { 0.0 } else { TRESPASS }
    }
}
