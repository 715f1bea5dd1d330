//! Turns each aperture of a house into a pair of portals, one on each side, with the same polygon.

use glam::Vec3;

use super::BakedHouse;
use crate::format::shapes::Plane;
use crate::format::sidecar::{Entry, Flags, Portal, PortalPolygon, Room, RoomId};
use crate::stages::assemble::{Aperture, ApertureKind};

/// Adds the portals to the house's `rooms`, and returns the house's entries, which are the portals that lead in from
/// outdoors. `first_door` is the index of the house's first door among the doors of the cell.
pub fn connect(baked: &BakedHouse, rooms: &mut [Room], first_door: usize) -> Vec<Entry> {
    let mut entries = Vec::new();
    for aperture in &baked.assembly.apertures {
        // The aperture's plane faces out of the room `from`, so that room is behind the plane.
        let behind = Flags::EXACT_MATCH
            .with(Flags::SIGHT_ONLY, aperture.kind == ApertureKind::Window)
            .with(Flags::OPEN_SIDE, aperture.kind == ApertureKind::OpenSide);
        let in_front = behind.with(Flags::SIDE, true);
        let near_room = baked.room_id(aperture.from);
        let near_portal = rooms[aperture.from.0].portals.len() as u16;
        let far_room = aperture.to.map_or(RoomId::OUTDOORS, |to| baked.room_id(to));
        let far_portal = aperture.to.map_or(entries.len(), |to| rooms[to.0].portals.len()) as u16;
        let door = match aperture.kind {
            ApertureKind::Doorway(door) => Some((first_door + door) as u32),
            _ => None,
        };
        let add_portal = |room: &mut Room, flags, other_room, other_portal| {
            let polygon = room.polygons.len() as u16;
            let mut path = aperture.path.clone();
            if flags == in_front {
                path.reverse();
            }
            room.portals.push(Portal { flags, polygon, other_room, other_portal, door, gate: aperture.gate, path });
            room.polygons.push(portal_polygon(aperture));
        };
        add_portal(&mut rooms[aperture.from.0], behind, far_room, far_portal);
        match aperture.to {
            Some(to) => add_portal(&mut rooms[to.0], in_front, near_room, near_portal),
            None => entries.push(Entry { flags: in_front, room: near_room, portal: near_portal, visible: Vec::new() }),
        }
    }
    entries
}

fn portal_polygon(aperture: &Aperture) -> PortalPolygon {
    let Aperture { bounds, normal, .. } = *aperture;
    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::Z };
    let right = up.cross(normal);
    let corner = |toward: Vec3| Vec3::select(toward.cmpgt(Vec3::ZERO), bounds.max, bounds.min);
    PortalPolygon {
        plane: Plane::through(bounds.min, normal),
        corners: [-right - up, right - up, right + up, up - right].map(corner),
    }
}
