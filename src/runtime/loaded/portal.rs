//! A portal in world coordinates.

use glam::{DVec2, DVec3};

use crate::format::sidecar::{self, Flags, RoomId, Sidecar};
use crate::runtime::space::{Bounds, Pose};

/// Where a portal leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    Outdoors,
    /// The room at this index in the same cell.
    Room(usize),
    /// A room that the file does not have.
    Missing,
}

/// One room's side of a doorway, passage, stair well, window or open side.
#[derive(Debug)]
pub struct PlacedPortal {
    pub corners: [DVec3; 4],
    /// The portal's unit normal, pointing out of the room.
    pub outward: DVec3,
    pub bounds: Bounds,
    pub destination: Destination,
    /// The index of the door that closes the portal.
    pub door: Option<usize>,
    pub is_window: bool,
    pub is_open_side: bool,
    /// The opening's clear width and height. A larger body cannot pass.
    pub gate: DVec2,
    /// Points to walk along, from this room's open floor to the other side's.
    pub path: Vec<DVec3>,
}

impl PlacedPortal {
    pub(super) fn new(data: &Sidecar, room: &sidecar::Room, portal: &sidecar::Portal, house: Pose) -> Self {
        let polygon = &room.polygons[usize::from(portal.polygon)];
        let corners = polygon.corners.map(|corner| house.to_world(corner));
        let front = house.axes * polygon.plane.normal.as_dvec3();
        Self {
            corners,
            outward: if portal.flags.has(Flags::SIDE) { -front } else { front },
            bounds: Bounds::around(corners),
            destination: match portal.other_room {
                RoomId::OUTDOORS => Destination::Outdoors,
                other if data.room(other).is_some() => Destination::Room(other.index()),
                _ => Destination::Missing,
            },
            door: portal.door.map(|door| door as usize),
            is_window: portal.flags.has(Flags::SIGHT_ONLY),
            is_open_side: portal.flags.has(Flags::OPEN_SIDE),
            gate: portal.gate.as_dvec2(),
            path: portal.path.iter().map(|&point| house.to_world(point)).collect(),
        }
    }

    pub fn center(&self) -> DVec3 {
        self.corners[0].midpoint(self.corners[2])
    }

    /// Whether a body is meant to walk through.
    pub fn is_way(&self) -> bool {
        !self.is_window && !self.is_open_side
    }

    /// Whether the portal is an opening in a floor, which a body crosses upward or downward.
    pub fn is_stair_well(&self) -> bool {
        self.outward.y.abs() > 0.5
    }
}
