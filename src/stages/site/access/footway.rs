//! The ground that one door's doorstep or steps take, and the line on which a body leaves them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::STEEPEST_GROUND;
use super::envelope::{DOORSTEP_SLOPE, Envelope, LONGEST_DOORSTEP_RAMP};
use super::flights::{Flight, paces};
use crate::format::shapes::Frame;
use crate::stages::site::Site;
use crate::support::geometry::Polygon;
use crate::support::grid::Edge;
use crate::support::outdoors::Outline;
use crate::support::tolerance::{PROBE, SLIVER_LENGTH};

// Metres.
/// From the foot of a ramp to where a body stands in the street, if there is room.
const PAST_DOORSTEP: f32 = 0.1;
const PAST_FLIGHT: f32 = 0.35;

#[derive(Clone)]
pub struct Footway {
    pub flight: Option<Flight>,
    /// In the house's frame: the nearest that a body must get, and where it would best stand.
    pub exits: [Vec2; 2],
    /// What a passer-by must go round.
    pub outlines: Vec<Outline>,
    /// Whether ground that is too steep lies bare between the door and the street.
    pub crosses_bank: bool,
}

impl Footway {
    pub fn new(site: &Site, door: Edge, flight: Option<Flight>, envelope: &Envelope) -> Self {
        let wall = envelope.wall_frame(door);
        flight.map_or_else(|| Self::doorstep(site, wall, envelope), |flight| Self::steps(site, wall, flight, envelope))
    }

    fn doorstep(site: &Site, wall: Frame, envelope: &Envelope) -> Self {
        let (half, plinth) = (envelope.doorstep_half_width, envelope.size.plinth);
        let head = Vec3::new(0.0, plinth, envelope.sill);
        let run = site.ramp_run(wall, head, DOORSTEP_SLOPE, envelope.street_leaf / 2.0, LONGEST_DOORSTEP_RAMP);
        let toe = envelope.sill + run.unwrap_or(LONGEST_DOORSTEP_RAMP);
        let corners = [Vec2::new(-half, 0.0), Vec2::new(half, toe)];
        let ring = Polygon::rectangle(corners[0], corners[1]).0;
        let heights = ring.into_iter().map(|corner| site.ground(wall.to_outer(corner.extend(0.0).xzy()).xz()));
        let is_high = plinth - heights.fold(0.0, f32::min) > envelope.body.step() as f32 - PROBE;
        let nearest = if is_high { toe } else { envelope.wall } + envelope.margin() + SLIVER_LENGTH;
        let best = envelope.doorstep.max(toe + PAST_DOORSTEP).max(nearest);
        let mut lane = paces(envelope.wall, nearest).flat_map(|out| {
            let on_ramp = plinth - DOORSTEP_SLOPE * (out - envelope.sill).max(0.0);
            [-1.0, 0.0, 1.0].map(|side| wall.to_outer(Vec3::new(side * envelope.margin(), on_ramp, out)))
        });
        let is_bank = |at: Vec3| site.ground(at.xz()) > at.y && site.slope(at.xz()) > STEEPEST_GROUND;
        Self {
            flight: None,
            crosses_bank: site.terrain.is_some() && lane.any(is_bank),
            exits: [nearest, best].map(|out| wall.to_outer(Vec3::Z * out).xz()),
            outlines: site.outline(wall, corners).filter(|_| is_high).into_iter().collect(),
        }
    }

    fn steps(site: &Site, wall: Frame, flight: Flight, envelope: &Envelope) -> Self {
        let (half, reach) = (flight.half_width, wall.origin.distance(flight.frame.origin));
        // One that runs along the wall reaches it.
        let [left, right] = [-1, 1].map(|side| if side == flight.turns { reach } else { half });
        let back = if flight.turns == 0 { reach } else { half };
        let outline = site.outline(flight.frame, [Vec2::new(-left, -back), Vec2::new(right, flight.toe())]);
        let nearest = envelope.margin() + SLIVER_LENGTH;
        let exits = [nearest, nearest.max(PAST_FLIGHT)];
        Self {
            flight: Some(flight),
            // A flight is offered only where it is clear of banks.
            crosses_bank: false,
            exits: exits.map(|past| flight.frame.to_outer(Vec3::Z * (flight.toe() + past)).xz()),
            outlines: outline.into_iter().collect(),
        }
    }
}
