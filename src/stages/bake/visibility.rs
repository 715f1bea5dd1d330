//! The rooms that each room may see, with every door open.
//!
//! A line of sight never turns back on any axis. So for each of the eight octants, a flood follows only the
//! portals that lead that way and that do not lie wholly behind those already passed. It misses no room.

use std::collections::BTreeSet;

use glam::Vec3;

use super::BakedHouse;
use crate::format::shapes::Aabb;
use crate::format::sidecar::{Entry, Room};
use crate::stages::layout::RoomIndex;
use crate::support::tolerance::ON_PLANE;

/// An aperture, seen from one of its rooms.
struct Way {
    bounds: Aabb,
    direction: Vec3,
    to: Option<RoomIndex>,
}

pub fn fill(baked: &BakedHouse, rooms: &mut [Room], entries: &mut [Entry]) {
    let mut ways: Vec<Vec<Way>> = rooms.iter().map(|_| Vec::new()).collect();
    for aperture in &baked.assembly.apertures {
        ways[aperture.from.0].push(Way { bounds: aperture.bounds, direction: aperture.normal, to: aperture.to });
        if let Some(to) = aperture.to {
            ways[to.0].push(Way { bounds: aperture.bounds, direction: -aperture.normal, to: Some(aperture.from) });
        }
    }
    for (index, room) in rooms.iter_mut().enumerate() {
        let mut seen = BTreeSet::new();
        for octant in Aabb::new(Vec3::NEG_ONE, Vec3::ONE).corners() {
            flood(&ways, octant, Vec3::NEG_INFINITY, &mut vec![RoomIndex(index)], &mut seen);
        }
        room.sees_outdoors = seen.contains(&None);
        room.visible = seen.into_iter().flatten().map(|seen| baked.room_id(seen)).collect();
    }
    let first = baked.room_id(RoomIndex(0)).index();
    for entry in entries {
        entry.visible = [&[entry.room], &rooms[entry.room.index() - first].visible[..]].concat();
        entry.visible.sort();
    }
}

/// `progress` is how far along each axis, in the octant's sense, the line has certainly come.
fn flood(
    ways: &[Vec<Way>],
    octant: Vec3,
    progress: Vec3,
    path: &mut Vec<RoomIndex>,
    seen: &mut BTreeSet<Option<RoomIndex>>,
) {
    let Some(&room) = path.last() else { return };
    for way in ways[room.0].iter().filter(|way| way.direction.dot(octant) > 0.0) {
        let span = Aabb::around([way.bounds.min * octant, way.bounds.max * octant]);
        if (span.max + ON_PLANE).cmplt(progress).any() || way.to.is_some_and(|to| path.contains(&to)) {
            continue;
        }
        seen.insert(way.to);
        if let Some(to) = way.to {
            path.push(to);
            flood(ways, octant, progress.max(span.min), path, seen);
            path.pop();
        }
    }
}
