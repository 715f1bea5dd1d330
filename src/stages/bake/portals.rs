//! Each aperture as a pair of portals that share one polygon.

use glam::Vec3;

use super::BakedHouse;
use crate::format::shapes::Plane;
use crate::format::sidecar::{Entry, Flags, Portal, PortalPolygon, Room, RoomId};
use crate::stages::assemble::{Aperture, ApertureKind};

/// Returns the house's entries. `first_door` is the index in the cell of the house's first door.
pub fn connect(baked: &BakedHouse, rooms: &mut [Room], first_door: usize) -> Vec<Entry> {
    let mut entries = Vec::new();
    for aperture in &baked.assembly.apertures {
        // The plane faces out of `from`, which is therefore behind it.
        let behind = Flags::EXACT_MATCH.with(Flags::SIGHT_ONLY, aperture.kind == ApertureKind::Window);
        let in_front = behind.with(Flags::SIDE, true);
        let near_portal = rooms[aperture.from.0].portals.len() as u16;
        let far_portal = aperture.to.map_or(entries.len(), |to| rooms[to.0].portals.len()) as u16;
        let door =
            if let ApertureKind::Doorway(door) = aperture.kind { Some((first_door + door) as u32) } else { None };
        let add = |room: &mut Room, flags, other_room, other_portal| {
            let (polygon, mut path) = (room.polygons.len() as u16, aperture.path.clone());
            if flags == in_front {
                path.reverse();
            }
            room.portals.push(Portal { flags, polygon, other_room, other_portal, door, gate: aperture.gate, path });
            room.polygons.push(self::polygon(aperture));
        };
        add(
            &mut rooms[aperture.from.0],
            behind,
            aperture.to.map_or(RoomId::OUTDOORS, |to| baked.room_id(to)),
            far_portal,
        );
        let near_room = baked.room_id(aperture.from);
        match aperture.to {
            Some(to) => add(&mut rooms[to.0], in_front, near_room, near_portal),
            None => entries.push(Entry { flags: in_front, room: near_room, portal: near_portal, visible: Vec::new() }),
        }
    }
    entries
}

fn polygon(aperture: &Aperture) -> PortalPolygon {
    let (bounds, normal) = (aperture.bounds, aperture.normal);
    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::Z };
    let right = up.cross(normal);
    let corner = |toward: Vec3| Vec3::select(toward.cmpgt(Vec3::ZERO), bounds.max, bounds.min);
    PortalPolygon {
        plane: Plane::through(bounds.min, normal),
        corners: [-right - up, right - up, right + up, up - right].map(corner),
    }
}
