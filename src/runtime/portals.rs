//! Portals, as a game sees them.

use glam::DVec3;

use super::loaded::{Destination, LoadedCell, PlacedPortal};
use super::{DoorId, Location};

/// An opening in a room: a doorway, a passage, a stair well, a window or an open side, as seen from that room.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Portal {
    /// The corners of the opening, which is a rectangle.
    pub corners: [DVec3; 4],
    /// The centre of the opening.
    pub center: DVec3,
    /// The opening's unit normal, pointing out of the room. For a stair well, it points up or down.
    pub outward: DVec3,
    /// The room or outdoor square on the other side.
    pub to: Location,
    /// The door that closes the opening, if there is one.
    pub door: Option<DoorId>,
    /// Whether the opening is a window. Sight passes through a window, but bodies do not.
    pub is_window: bool,
    /// Whether the opening is the open side of a porch, a balcony, a terrace or a gallery, or the sky over a terrace. It
    /// may have a rail, and no route leads through it.
    pub is_open_side: bool,
    /// The opening's clear width, in metres. A wider body cannot pass.
    pub width: f64,
    /// The opening's clear height, in metres. A taller body cannot pass.
    pub height: f64,
}

impl Portal {
    /// Whether the opening is meant to be walked through: it is a doorway, a passage or a stair well.
    pub fn is_way(&self) -> bool {
        !self.is_window && !self.is_open_side
    }

    /// Describes one of a cell's portals. Returns `None` if the portal leads to a room that the cell's file lacks.
    pub(super) fn new(cell: &LoadedCell, portal: &PlacedPortal) -> Option<Self> {
        Some(Self {
            corners: portal.corners,
            center: portal.center(),
            outward: portal.outward,
            to: match portal.destination {
                Destination::Outdoors => Location::outdoors(portal.center()),
                Destination::Room(room) => cell.location(room),
                Destination::Missing => return None,
            },
            door: portal.door.map(|door| cell.door_id(door)),
            is_window: portal.is_window,
            is_open_side: portal.is_open_side,
            width: portal.gate.x,
            height: portal.gate.y,
        })
    }
}
