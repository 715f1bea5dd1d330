//! Paths on the navigation mesh.

use std::mem::MaybeUninit;

use crate::pointers::List;
use crate::status::{Error, HgStatus, guard};
use crate::values::HgVec3;
use crate::world::HgWorldId;

/// Lists the waypoints of a path between two points, on the navigation meshes that are loaded. It leads through the doors
/// that are not locked, so open any that a step bumps into.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_find_path(
    world: HgWorldId,
    from: HgVec3,
    to: HgVec3,
    buffer: *mut HgVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        let path = world.read(|world| Ok(world.find_path(from.point(), to.point())))?;
        let path =
            path.ok_or_else(|| Error::new(HgStatus::NoPath, "no path joins the two points in what is loaded"))?;
        list.fill(path.waypoints.into_iter().map(HgVec3::from))
    })
}
