//! Visibility data for a `rooms.bin` that has none.

use crate::format::shapes::Aabb;
use crate::format::sidecar::{Flags, Gap, Outside, Plug, RoomId, Sidecar, Vista, Vistas};

/// Makes a `VisPortal` from each portal, on the assumption that sight passes nowhere else. The result has no triangle
/// clusters, so rooms are drawn whole.
pub fn visibility_from_portals(cell: &Sidecar) -> Vistas {
    let empty = Vista { gaps: Vec::new(), guests: Vec::new() };
    let houses = vec![Outside { vista: empty.clone(), occluders: Vec::new() }; cell.houses.len()];
    let mut visibility = Vistas { rooms: vec![empty; cell.rooms.len()], houses, pieces: Vec::new() };
    for (id, room) in cell.room_ids() {
        for portal in &room.portals {
            let polygon = &room.polygons[usize::from(portal.polygon)];
            let outward = Gap {
                bounds: Aabb::around(polygon.corners),
                onward: if portal.flags.has(Flags::SIDE) { -polygon.plane.normal } else { polygon.plane.normal },
                to: portal.other_room,
                throat: None,
                plug: portal.door.map(|door| Plug { door, core: None }),
            };
            if outward.to == RoomId::OUTDOORS {
                let inward = Gap { onward: -outward.onward, to: id, ..outward.clone() };
                visibility.houses[usize::from(room.house)].vista.gaps.push(inward);
            } else if cell.room(outward.to).is_none() {
                continue;
            }
            visibility.rooms[id.index()].gaps.push(outward);
        }
    }
    visibility
}
