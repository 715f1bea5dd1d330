//! Finds each room's potentially visible set (PVS): the rooms that can be seen from it when every door is open.
//!
//! A line of sight never turns back on any axis. So for each of the eight octants, a flood fill follows only the
//! portals that lead in that direction and do not lie wholly behind the portals already passed. The set may hold rooms
//! that cannot be seen, but it never misses one that can.

use glam::Vec3;

use super::BakedHouse;
use crate::format::shapes::Aabb;
use crate::format::sidecar::{Entry, Room};
use crate::stages::layout::RoomIndex;
use crate::support::sorted::SortedSet;
use crate::support::tolerance::ON_PLANE;

/// An aperture, as a way out of one of its two rooms.
struct RoomExit {
    bounds: Aabb,
    direction: Vec3,
    to: Option<RoomIndex>,
}

/// Fills in the visible set of each of a house's rooms and entries.
pub fn fill(baked: &BakedHouse, rooms: &mut [Room], entries: &mut [Entry]) {
    let mut exits: Vec<Vec<RoomExit>> = rooms.iter().map(|_| Vec::new()).collect();
    for aperture in &baked.assembly.apertures {
        exits[aperture.from.0].push(RoomExit { bounds: aperture.bounds, direction: aperture.normal, to: aperture.to });
        if let Some(to) = aperture.to {
            exits[to.0].push(RoomExit {
                bounds: aperture.bounds,
                direction: -aperture.normal,
                to: Some(aperture.from),
            });
        }
    }
    for (index, room) in rooms.iter_mut().enumerate() {
        let mut seen = SortedSet::new();
        for octant in Aabb::new(Vec3::NEG_ONE, Vec3::ONE).corners() {
            flood(&exits, octant, Vec3::NEG_INFINITY, &mut vec![RoomIndex(index)], &mut seen);
        }
        room.sees_outdoors = seen.contains(&None);
        room.visible = seen.into_iter().flatten().map(|seen| baked.room_id(seen)).collect();
    }
    let first_room = baked.room_id(RoomIndex(0)).index();
    for entry in entries {
        entry.visible = [&[entry.room], &rooms[entry.room.index() - first_room].visible[..]].concat();
        entry.visible.sort();
    }
}

/// Adds to `seen` every room that a line of sight in `octant` may reach from the last room of `path`, and `None` for
/// the outdoors. `progress` is the least coordinate that the line has reached on each axis, after multiplying by
/// `octant`.
fn flood(
    exits: &[Vec<RoomExit>],
    octant: Vec3,
    progress: Vec3,
    path: &mut Vec<RoomIndex>,
    seen: &mut SortedSet<Option<RoomIndex>>,
) {
    let Some(&room) = path.last() else { return };
    for exit in exits[room.0].iter().filter(|exit| exit.direction.dot(octant) > 0.0) {
        let span = Aabb::around([exit.bounds.min * octant, exit.bounds.max * octant]);
        let is_behind = (span.max + ON_PLANE).cmplt(progress).any();
        if is_behind || exit.to.is_some_and(|to| path.contains(&to)) {
            continue;
        }
        seen.insert(exit.to);
        if let Some(to) = exit.to {
            path.push(to);
            flood(exits, octant, progress.max(span.min), path, seen);
            path.pop();
        }
    }
}
