//! A stoop is what leads from a street door down to the ground: a doorstep, or a landing with a flight of steps.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::envelope::{DOORSTEP_SLOPE, Envelope, MAX_DOORSTEP_RAMP, MAX_GROUND_SLOPE};
use super::flights::{Flight, sample_distances};
use crate::format::shapes::Frame;
use crate::stages::site::Site;
use crate::support::geometry::Polygon;
use crate::support::grid::Edge;
use crate::support::outdoors::Outline;
use crate::support::tolerance::{PROBE, SLIVER_LENGTH};

/// How far past the foot of a doorstep's ramp a body stands in the street if there is room, in metres.
const PAST_DOORSTEP: f32 = 0.1;
/// How far past the foot of a flight's ramp a body stands in the street if there is room, in metres.
const PAST_FLIGHT: f32 = 0.35;

/// The ground that one door's doorstep or steps take, and the places where a body steps off them.
#[derive(Clone)]
pub struct Stoop {
    pub flight: Option<Flight>,
    /// The point of the street that a body must reach to use the door, in the house's frame.
    pub nearest_exit: Vec2,
    /// A point farther out, where a body should stand if it is free, in the house's frame.
    pub best_exit: Vec2,
    /// The outlines that a passer-by must walk round. A doorstep that is low enough to step over has none.
    pub obstacles: Vec<Outline>,
    /// Whether ground that is too steep to walk on rises through the way between the door and the street.
    pub crosses_steep_ground: bool,
}

impl Stoop {
    /// The stoop with this flight of steps, or a doorstep if `flight` is `None`.
    pub fn new(site: &Site, door: Edge, flight: Option<Flight>, envelope: &Envelope) -> Self {
        match flight {
            Some(flight) => Self::steps(site, envelope.door_frame(site, door), flight, envelope),
            None => Self::doorstep(site, door, envelope),
        }
    }

    fn doorstep(site: &Site, door: Edge, envelope: &Envelope) -> Self {
        let wall = envelope.door_frame(site, door);
        let half_width = envelope.doorstep_half_width(site, door);
        let plinth = envelope.size.plinth;
        let ramp_top = Vec3::new(0.0, plinth, envelope.sill);
        let run =
            site.ramp_run(wall, ramp_top, DOORSTEP_SLOPE, envelope.opening_width(site, door) / 2.0, MAX_DOORSTEP_RAMP);
        let ramp_end = envelope.sill + run.unwrap_or(MAX_DOORSTEP_RAMP);
        let corners = [Vec2::new(-half_width, 0.0), Vec2::new(half_width, ramp_end)];

        let ring = Polygon::rectangle(corners[0], corners[1]).0;
        let heights = ring.into_iter().map(|corner| site.ground(wall.to_outer(corner.extend(0.0).xzy()).xz()));
        let is_obstacle = plinth - heights.fold(0.0, f32::min) > envelope.body.step() as f32 - PROBE;
        let nearest = if is_obstacle { ramp_end } else { envelope.wall } + envelope.margin() + SLIVER_LENGTH;
        // The ways from the leaves of a double door need room to meet.
        let nearest = if site.is_double(door) {
            nearest.max(envelope.wall + envelope.margin() + 2.0 * PAST_DOORSTEP)
        } else {
            nearest
        };
        let best = envelope.doorstep.max(ramp_end + PAST_DOORSTEP).max(nearest);

        let mut lane = sample_distances(envelope.wall, nearest).flat_map(|distance| {
            let height = plinth - DOORSTEP_SLOPE * (distance - envelope.sill).max(0.0);
            [-1.0, 0.0, 1.0].map(|side| wall.to_outer(Vec3::new(side * envelope.margin(), height, distance)))
        });
        let is_under_steep_ground =
            |point: Vec3| site.ground(point.xz()) > point.y && site.slope(point.xz()) > MAX_GROUND_SLOPE;
        Self {
            flight: None,
            nearest_exit: wall.to_outer(Vec3::Z * nearest).xz(),
            best_exit: wall.to_outer(Vec3::Z * best).xz(),
            obstacles: if is_obstacle { Vec::from_iter(site.outline(wall, corners)) } else { Vec::new() },
            crosses_steep_ground: site.terrain.is_some() && lane.any(is_under_steep_ground),
        }
    }

    fn steps(site: &Site, wall: Frame, flight: Flight, envelope: &Envelope) -> Self {
        let outline = site.outline(flight.frame, flight.corners(wall));
        let past_ramp = |distance: f32| flight.frame.to_outer(Vec3::Z * (flight.ramp_end() + distance)).xz();
        let nearest = envelope.margin() + SLIVER_LENGTH;
        Self {
            flight: Some(flight),
            nearest_exit: past_ramp(nearest),
            best_exit: past_ramp(nearest.max(PAST_FLIGHT)),
            obstacles: Vec::from_iter(outline),
            // A landing offers only the flights that are clear of steep ground.
            crosses_steep_ground: false,
        }
    }
}
