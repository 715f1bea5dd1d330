//! Visibility data for a `rooms.bin` that has none.

use crate::format::shapes::Aabb;
use crate::format::sidecar::{DoorOccluder, Flags, RoomId, Sidecar, VisExterior, VisPortal, VisSpace, Visibility};

/// Makes a `VisPortal` from each portal, on the assumption that sight passes nowhere else. The result has no triangle
/// clusters, so rooms are drawn whole.
pub fn visibility_from_portals(cell: &Sidecar) -> Visibility {
    let empty = VisSpace { portals: Vec::new(), overhangs: Vec::new() };
    let houses = vec![VisExterior { space: empty.clone(), occluders: Vec::new() }; cell.houses.len()];
    let mut visibility = Visibility { rooms: vec![empty; cell.rooms.len()], houses, clusters: Vec::new() };
    for (id, room) in cell.room_ids() {
        for portal in &room.portals {
            let polygon = &room.polygons[usize::from(portal.polygon)];
            let outward = VisPortal {
                bounds: Aabb::around(polygon.corners),
                onward: if portal.flags.has(Flags::SIDE) { -polygon.plane.normal } else { polygon.plane.normal },
                to: portal.other_room,
                throat: None,
                door_occluder: portal.door.map(|door| DoorOccluder { door, opaque_part: None }),
            };
            if outward.to == RoomId::OUTDOORS {
                let inward = VisPortal { onward: -outward.onward, to: id, ..outward.clone() };
                visibility.houses[usize::from(room.house)].space.portals.push(inward);
            } else if cell.room(outward.to).is_none() {
                continue;
            }
            visibility.rooms[id.index()].portals.push(outward);
        }
    }
    visibility
}
