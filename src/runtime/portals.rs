//! Portals: placed in the world, and as a game sees them.

use glam::{DVec2, DVec3};

use super::loaded::Loaded;
use super::space::{Bounds, Pose};
use super::{DoorId, Location, RoomId};
use crate::format::sidecar::{self, Flags, Sidecar};

/// A doorway, passage, stair well or window, seen from one of its rooms.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Portal {
    /// A rectangle.
    pub corners: [DVec3; 4],
    /// The rectangle's middle.
    pub center: DVec3,
    /// Out of the room. A stair well's is up or down.
    pub outward: DVec3,
    /// The room on the other side, or the outdoor square there.
    pub to: Location,
    /// The door that closes it.
    pub door: Option<DoorId>,
    /// Windows are for sight only.
    pub is_window: bool,
    /// The widest body that can pass.
    pub width: f64,
    /// The tallest body that can pass.
    pub height: f64,
}

/// Where a portal leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beyond {
    Outdoors,
    Room(usize),
    /// A room that the file does not have.
    Nowhere,
}

#[derive(Debug)]
pub struct PortalSpace {
    pub corners: [DVec3; 4],
    /// Out of the room.
    pub outward: DVec3,
    pub bounds: Bounds,
    pub beyond: Beyond,
    pub door: Option<usize>,
    pub is_window: bool,
    pub gate: DVec2,
    pub path: Vec<DVec3>,
}

impl PortalSpace {
    pub fn new(data: &Sidecar, room: &sidecar::Room, portal: &sidecar::Portal, pose: Pose) -> Self {
        let polygon = &room.polygons[usize::from(portal.polygon)];
        let corners = polygon.corners.map(|corner| pose.to_world(corner));
        let front = pose.axes * polygon.plane.normal.as_dvec3();
        Self {
            corners,
            outward: if portal.flags.has(Flags::SIDE) { -front } else { front },
            bounds: Bounds::around(corners),
            beyond: match portal.other_room {
                RoomId::OUTDOORS => Beyond::Outdoors,
                other => data.room(other).map_or(Beyond::Nowhere, |_| Beyond::Room(other.index())),
            },
            door: portal.door.map(|door| door as usize),
            is_window: portal.flags.has(Flags::SIGHT_ONLY),
            gate: portal.gate.as_dvec2(),
            path: portal.path.iter().map(|&point| pose.to_world(point)).collect(),
        }
    }

    pub fn center(&self) -> DVec3 {
        self.corners[0].midpoint(self.corners[2])
    }

    /// A stair well, which is crossed upward or downward.
    pub fn is_level(&self) -> bool {
        self.outward.y.abs() > 0.5
    }
}

impl Loaded {
    /// `None` if it leads to a room that is missing.
    pub(super) fn portal(&self, portal: &PortalSpace) -> Option<Portal> {
        Some(Portal {
            corners: portal.corners,
            center: portal.center(),
            outward: portal.outward,
            to: match portal.beyond {
                Beyond::Outdoors => Location::outdoors(portal.center()),
                Beyond::Room(room) => self.location(room),
                Beyond::Nowhere => return None,
            },
            door: portal.door.map(|door| self.door_id(door)),
            is_window: portal.is_window,
            width: portal.gate.x,
            height: portal.gate.y,
        })
    }
}
