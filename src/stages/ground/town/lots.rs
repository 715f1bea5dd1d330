//! Each house as the ground's planning needs it.

use glam::{DVec2, Vec2};

use crate::input::kit::Kit;
use crate::stages::ground::plan::{Ring, Stand};
use crate::stages::site::{Envelope, Exterior, Site};
use crate::support::geometry::Extent;
use crate::support::grid::{self, Edge, Side};
use crate::support::outdoors::Outline;

/// How far inside the grid line the edge of a house's hole lies, in metres. The footing hides it there.
const HOLE_INSET: f32 = 0.03;

pub struct Lot<'s> {
    pub site: &'s Site,
    pub exterior: Exterior,
    /// The house's rectangles, out to the grid lines.
    pub blocks: Vec<Outline>,
    /// The rectangles of its arches, bridges and balconies, which stand clear of the ground.
    pub overhead: Vec<Outline>,
    pub bounds: Extent,
    pub facades: Vec<Facade>,
}

/// A straight run of a house's outer walls that no neighbour stands against.
#[derive(Clone, Copy)]
pub struct Facade {
    pub side: Side,
    /// The middle of the run, on the grid line. It faces away from the house.
    pub stand: Stand,
    pub length: f64,
}

impl<'s> Lot<'s> {
    pub fn new(site: &'s Site, kit: &Kit, envelope: &Envelope) -> Self {
        let blocks = site.blocks(kit.size.square, 0.0);
        let overhead = site.raised_blocks(kit.size.square);
        Self {
            site,
            exterior: Exterior::new(site, kit, envelope),
            bounds: blocks.iter().chain(&overhead).map(Outline::extent).fold(Extent::around([]), Extent::union),
            blocks,
            overhead,
            facades: facades(site, kit.size.square),
        }
    }

    /// Whether a side of the house has a street door.
    pub fn has_door_on(&self, side: Side) -> bool {
        self.exterior.doors.iter().any(|door| door.wall.side == side)
    }

    /// The rings of the hole that the house makes in the ground.
    pub fn hole(&self, square: f32) -> Vec<Ring> {
        let inset = |ring: Vec<Vec2>| {
            let corner = |index: usize| {
                let [before, at, after] = [ring.len() - 1, 0, 1].map(|offset| ring[(index + offset) % ring.len()]);
                // A ring runs with the house on its left as seen from above, and turns at every corner.
                let inward = -((at - before).normalize() + (after - at).normalize()).perp();
                self.site.to_world(at * square + inward * HOLE_INSET)
            };
            (0..ring.len()).map(corner).collect()
        };
        grid::outline(&self.site.plan.massing.floor(0)).into_iter().map(inset).collect()
    }
}

fn facades(site: &Site, square: f32) -> Vec<Facade> {
    let massing = &site.plan.massing;
    let is_free =
        |wall: Edge| massing.is_outer(0, wall) && massing.wing(wall.beyond()).is_none() && !site.blind.contains(&wall);
    let firsts = massing.outer_edges(0).filter(|&wall| is_free(wall) && !is_free(wall.along(-1)));
    let facade = |first: Edge| {
        let count = (0..).take_while(|&steps| is_free(first.along(steps))).count() as i32;
        let middle = first.middle().midpoint(first.along(count - 1).middle()) * square;
        let origin: DVec2 = site.to_world(middle);
        let facing = (site.to_world(middle + first.side.direction()) - origin).normalize();
        Facade { side: first.side, stand: Stand { origin, facing }, length: f64::from(count) * f64::from(square) }
    };
    firsts.map(facade).collect()
}
