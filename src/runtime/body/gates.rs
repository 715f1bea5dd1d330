//! Gates: every doorway and passage stops a body that is too large for it.

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use super::{Body, Shape, TooLarge};
use crate::runtime::loaded::{LoadedCell, PlacedPortal};
use crate::runtime::space::Obstacle;
use crate::runtime::{Portal, World};

/// A portal within this many metres of a body's side counts as near the body. The distance exceeds any wall's
/// thickness.
const NEAR_PORTAL_DISTANCE: f64 = 0.6;
/// The thickness of the invisible box that closes a gate, in metres.
const BARRIER_THICKNESS: f64 = 0.01;

/// A doorway or passage that stopped a body because the body is too large for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gate {
    /// Whether the body is too wide or too tall.
    pub why: TooLarge,
    /// The opening, with its clear width and height. A street door is given as seen from inside the house.
    pub portal: Portal,
}

/// Why a portal's gate stops a body of this shape, or `None` if it does not.
///
/// A stair well has no gate, because a barrier across it would act as a floor. Its walls and rails stop large bodies.
pub fn stops(portal: &PlacedPortal, shape: Shape) -> Option<TooLarge> {
    shape.too_large_for(portal.gate.x, portal.gate.y).filter(|_| portal.is_way() && !portal.is_stair_well())
}

/// A thin box across a portal. It stops a large body whatever collision boxes the kit gave the portal's frame.
pub fn barrier(portal: &PlacedPortal) -> Obstacle {
    let across = DVec3::Y.cross(portal.outward).normalize();
    let size = portal.bounds.max - portal.bounds.min;
    let half = DVec3::new(size.xz().length(), size.y, BARRIER_THICKNESS) / 2.0;
    Obstacle::new(portal.center(), DMat3::from_cols(across, DVec3::Y, across.cross(DVec3::Y)), half)
}

impl Body {
    /// The portals near the body, other than windows. Indoors they lead out of its room, and outdoors into a house.
    pub(super) fn portals_near<'w>(
        &self,
        world: &'w World,
    ) -> impl Iterator<Item = (&'w LoadedCell, &'w PlacedPortal)> {
        let feet = self.feet;
        let room = world.room(self.location);
        let indoors =
            room.into_iter().flat_map(|room| room.placed_portals().iter().map(move |portal| (room.cell, portal)));

        let region = self.shape.capsule_at(feet).bounds().grown(DVec3::splat(NEAR_PORTAL_DISTANCE));
        let houses = room.is_none().then(|| world.houses_near(region)).into_iter().flatten();
        let entries = houses.flat_map(|(cell, house)| cell.entries(house).map(move |(_, portal)| (cell, portal)));
        let outdoors = entries.filter(move |(_, portal)| portal.bounds.overlaps(region));

        let reach = self.shape.radius() + NEAR_PORTAL_DISTANCE;
        indoors
            .chain(outdoors)
            .filter(move |(_, portal)| !portal.is_window && portal.bounds.offset_to(feet).xz().length() < reach)
    }

    /// The gate that a blocked body was walking toward. The collision does not identify the gate, because the doorway's
    /// frame usually stops the body before the gate's barrier does.
    pub(super) fn gate_ahead(&self, world: &World, stride: DVec2) -> Option<Gate> {
        self.portals_near(world).find_map(|(cell, portal)| {
            let why = stops(portal, self.shape)?;
            let to_portal = (portal.center() - self.feet).xz();
            let through = portal.outward.xz();
            let is_walking_toward = to_portal.dot(through) * stride.dot(through) > 0.0;
            let is_in_front = to_portal.perp_dot(through).abs() < portal.gate.x / 2.0;
            (is_walking_toward && is_in_front).then_some(Gate { why, portal: Portal::new(cell, portal)? })
        })
    }
}
