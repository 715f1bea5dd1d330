//! Gaps for a file that has none: its portals, taken at their word.

use crate::format::shapes::Aabb;
use crate::format::sidecar::{Flags, Gap, Outside, Plug, RoomId, Sidecar, Vista, Vistas};

pub fn from_portals(cell: &Sidecar) -> Vistas {
    let empty = Vista { gaps: Vec::new(), guests: Vec::new() };
    let houses = vec![Outside { vista: empty.clone(), occluders: Vec::new() }; cell.houses.len()];
    let mut vistas = Vistas { rooms: vec![empty; cell.rooms.len()], houses, pieces: Vec::new() };
    for (id, room) in cell.room_ids() {
        for portal in &room.portals {
            let polygon = &room.polygons[usize::from(portal.polygon)];
            let gap = Gap {
                bounds: Aabb::around(polygon.corners),
                onward: if portal.flags.has(Flags::SIDE) { -polygon.plane.normal } else { polygon.plane.normal },
                to: portal.other_room,
                throat: None,
                plug: portal.door.map(|door| Plug { door, core: None }),
            };
            if gap.to == RoomId::OUTDOORS {
                vistas.houses[usize::from(room.house)].vista.gaps.push(Gap {
                    onward: -gap.onward,
                    to: id,
                    ..gap.clone()
                });
            } else if cell.room(gap.to).is_none() {
                continue;
            }
            vistas.rooms[id.index()].gaps.push(gap);
        }
    }
    vistas
}
