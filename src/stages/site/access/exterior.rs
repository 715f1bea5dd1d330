//! A house as the ground sees it: what a passer-by must walk round, and where the ways from its doors come out.
//!
//! It is worked out from the site alone, so a ground tile can be baked without assembling any house.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use super::envelope::Envelope;
use super::frontage::Approach;
use crate::input::kit::Kit;
use crate::stages::site::Site;
use crate::support::grid::Edge;
use crate::support::outdoors::Outline;
use crate::support::tolerance::{NAVMESH_CLEARANCE, STREET_EDGE_SETBACK};

/// The share of the body's margin that is cut off each outer corner of a stoop's blocked ground.
const BEVEL: f32 = 0.6;

pub struct Exterior {
    /// The house's blocks, posts, props and decorations.
    pub walls: Vec<Outline>,
    pub doors: Vec<DoorExit>,
}

/// Where the way from one street door comes out.
pub struct DoorExit {
    pub wall: Edge,
    /// The ground that the doorstep or the steps take.
    pub stoop: Outline,
    /// The ground round the stoop that belongs to the house's navigation mesh or to none. One of its sides is the street
    /// edge.
    pub blocked: Vec<DVec2>,
    /// The ends of the edge that the house's navigation mesh shares with the ground's, exactly as that mesh has them.
    pub street_edge: [DVec3; 2],
    /// The point on the wall or under the steps at which a path to this door starts.
    pub start: DVec2,
    pub exit: DVec2,
    pub outward: DVec2,
}

impl Exterior {
    pub fn new(site: &Site, kit: &Kit, envelope: &Envelope) -> Self {
        let mut walls = site.blocks(kit.size.square, envelope.wall);
        walls.extend(envelope.posts(site));
        walls.extend(envelope.hangings(site, kit));
        let frontage = &site.frontage;
        let may_be_decorated = |wall: &Edge| {
            let is_bare = site.blind.contains(wall) || frontage.crowded.contains(wall);
            envelope.decoration > envelope.wall
                && !is_bare
                && !frontage.approaches.contains_key(wall)
                && site.plan.door_on(*wall).is_none()
        };
        let half = kit.size.square / 2.0;
        for wall in site.plan.massing.outer_edges(0).filter(may_be_decorated) {
            let corners = [Vec2::new(-half, 0.0), Vec2::new(half, envelope.decoration)];
            walls.extend(site.outline(envelope.wall_frame(wall), corners));
        }
        let doors =
            frontage.approaches.iter().filter_map(|(&wall, approach)| DoorExit::new(site, wall, approach, envelope));
        Self { walls, doors: doors.collect() }
    }
}

impl DoorExit {
    fn new(site: &Site, wall: Edge, approach: &Approach, envelope: &Envelope) -> Option<Self> {
        let wall_frame = envelope.door_frame(site, wall);
        let frame = approach.flight.map_or(wall_frame, |flight| flight.frame);
        let in_frame = |point: Vec2| frame.turn_back(point.extend(0.0).xzy() - frame.origin).xz();
        let in_world = |point: Vec2| site.to_world(frame.to_outer(point.extend(0.0).xzy()).xz());
        let mut ends = approach.street_edge;
        if in_frame(ends[0]).x > in_frame(ends[1]).x {
            ends.reverse();
        }
        let street_edge = ends.map(|end| site.on_navmesh_grid(end.extend(site.ground(end)).xzy()));

        let front = in_frame(ends[0]).y - STREET_EDGE_SETBACK;
        let half_width = envelope.doorstep_half_width(site, wall);
        let doorstep = [Vec2::new(-half_width, 0.0), Vec2::new(half_width, front)];
        let [min, max] = approach.flight.map_or(doorstep, |flight| flight.corners(wall_frame));
        let margin = envelope.body.radius() as f32 + NAVMESH_CLEARANCE;
        let bevel = BEVEL * margin;
        let back = min.y - if approach.flight.is_some() { margin } else { 0.0 };
        let side = |x: f32, inward: f32| {
            let corners = [[inward, back], [0.0, back + bevel], [0.0, front - bevel], [inward, front]];
            corners.map(|[offset, z]| in_world(Vec2::new(x + offset, z)))
        };
        let mut blocked = side(min.x - margin, bevel).to_vec();
        blocked.extend(street_edge.map(DVec3::xz));
        blocked.extend(side(max.x + margin, -bevel).into_iter().rev());
        Some(Self {
            wall,
            stoop: site.outline(frame, [min, max.with_y(front)])?,
            blocked,
            street_edge,
            start: in_world(Vec2::Y * approach.flight.map_or(0.0, |flight| flight.length())),
            exit: site.to_world(approach.exit),
            outward: (in_world(Vec2::Y) - in_world(Vec2::ZERO)).normalize(),
        })
    }
}
