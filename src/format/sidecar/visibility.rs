//! The data for portal culling.
//!
//! A room's `Portal`s are the openings that the plan and the kit declare. The records here are measured from the
//! triangles that are drawn. They say where the kit's models really let sight through, and where each room's triangles
//! lie.

use glam::Vec3;

use super::validate::require;
use super::{IndexRange, RoomId, Sidecar};
use crate::format::shapes::Aabb;

record! {
    /// A cell's visibility data. Each box and direction in it is in the frame of its house.
    pub struct Visibility {
        /// What can be seen from inside each room, in the order of the sidecar's rooms.
        rooms: Vec<VisSpace>,
        /// What can be seen from outside each house, in the order of the sidecar's houses.
        houses: Vec<VisExterior>,
        /// The triangle clusters of all the rooms, sorted by room.
        clusters: Vec<TriangleCluster>,
    }
}

record! {
    /// The visibility data for the outside of one house.
    pub struct VisExterior {
        /// The ways to see into the house, and the parts of its rooms that show outside it.
        space: VisSpace,
        /// Boxes that a line of sight can enter only through one of the house's `VisPortal`s.
        occluders: Vec<Aabb>,
    }
}

record! {
    /// What an eye in one space may see of other spaces. A space is a room, or the outside of a house.
    pub struct VisSpace {
        /// The holes through which sight leaves this space.
        portals: Vec<VisPortal>,
        /// The triangles of other rooms that extend into this space.
        overhangs: Vec<Overhang>,
    }
}

record! {
    /// A hole in a wall or a floor, through which sight passes from one space to another.
    pub struct VisPortal {
        /// A box round the hole, as thick as the wall or the floor.
        bounds: Aabb,
        /// The direction in which sight crosses the hole, as a unit vector.
        onward: Vec3,
        /// The room on the far side of the hole, or `RoomId::OUTDOORS`.
        to: RoomId,
        /// A second box, farther on, that sight must also cross: the inner end of a lined opening.
        throat: Option<Aabb>,
        /// The door leaf that closes the hole. It is `None` if there is no door, or if the leaf can be seen through.
        door_occluder: Option<DoorOccluder>,
    }
}

record! {
    /// A door's leaf, which blocks most of a `VisPortal` while the door is shut.
    pub struct DoorOccluder {
        /// The index of the door in the sidecar's doors.
        door: u32,
        /// A part of the shut leaf that is certain to be opaque. A leaf with cracks between its boards has none.
        opaque_part: Option<Aabb>,
    }
}

record! {
    /// The part of a `TriangleCluster` that extends out of its room, and so can be seen without looking into that room.
    pub struct Overhang {
        bounds: Aabb,
        /// For an overhang on an outer wall, the direction in which an eye must look to see it.
        onward: Option<Vec3>,
        /// The index of the cluster that the overhang is a part of.
        cluster: u32,
    }
}

record! {
    /// A run of one room's triangles that lie close together. It is the unit in which a room is culled.
    pub struct TriangleCluster {
        room: RoomId,
        bounds: Aabb,
        range: IndexRange,
    }
}

impl Visibility {
    pub(super) fn validate(&self, cell: &Sidecar) -> Result<(), String> {
        self.validate_spaces(cell)
            .and_then(|()| self.validate_clusters(cell))
            .map_err(|why| format!("visibility: {why}"))
    }

    fn validate_spaces(&self, cell: &Sidecar) -> Result<(), String> {
        let counts_match = self.rooms.len() == cell.rooms.len() && self.houses.len() == cell.houses.len();
        require(counts_match, "there is not one for each room and house")?;
        let mut inward_portals = self.houses.iter().flat_map(|house| &house.space.portals);
        require(
            inward_portals.all(|portal| portal.to != RoomId::OUTDOORS),
            "a portal leads from outdoors to outdoors",
        )?;
        let mut occluders = self.houses.iter().flat_map(|house| &house.occluders);
        require(occluders.all(|occluder| !occluder.is_empty()), "an occluder is misshapen")?;
        for space in self.rooms.iter().chain(self.houses.iter().map(|house| &house.space)) {
            for portal in &space.portals {
                portal.validate(cell)?;
            }
            let is_valid =
                |overhang: &Overhang| (overhang.cluster as usize) < self.clusters.len() && !overhang.bounds.is_empty();
            require(space.overhangs.iter().all(is_valid), "an overhang is misshapen, or names a missing cluster")?;
        }
        Ok(())
    }

    /// Checks that each room's clusters follow each other with no gaps, and exactly fill the room's index ranges.
    fn validate_clusters(&self, cell: &Sidecar) -> Result<(), String> {
        require(self.clusters.is_sorted_by_key(|cluster| cluster.room), "the clusters are out of order")?;
        let is_valid = |cluster: &TriangleCluster| cell.room(cluster.room).is_some() && !cluster.bounds.is_empty();
        require(self.clusters.iter().all(is_valid), "a cluster is misshapen, or in a missing room")?;

        const NOT_IN_RANGE: &str = "a cluster is not in its room's range";
        let mut clusters = self.clusters.iter().peekable();
        // Each cluster is cut off the front of the unclaimed part of its room's range in the same primitive.
        let mut unclaimed = Vec::new();
        for (room, ranges) in cell.ranges.iter().enumerate() {
            unclaimed.clone_from(ranges);
            while let Some(TriangleCluster { range, .. }) = clusters.next_if(|cluster| cluster.room.index() == room) {
                let found = unclaimed.binary_search_by_key(&range.primitive, |rest| rest.primitive);
                let rest = &mut unclaimed[found.or(Err(NOT_IN_RANGE))?];
                let fits = rest.first == range.first && (1..=rest.count).contains(&range.count);
                require(fits && range.count % 3 == 0, NOT_IN_RANGE)?;
                rest.first += range.count;
                rest.count -= range.count;
            }
            require(unclaimed.iter().all(|rest| rest.count == 0), "some triangles are in no cluster")?;
        }
        Ok(())
    }
}

impl VisPortal {
    fn validate(&self, cell: &Sidecar) -> Result<(), String> {
        let leaf = self.door_occluder.as_ref();
        let boxes = [Some(self.bounds), self.throat, leaf.and_then(|leaf| leaf.opaque_part)];
        require(
            !boxes.into_iter().flatten().any(Aabb::is_empty) && self.onward.is_normalized(),
            "a portal is misshapen",
        )?;
        require(self.to == RoomId::OUTDOORS || cell.room(self.to).is_some(), "a portal leads to a missing room")?;
        require(leaf.is_none_or(|leaf| cell.has_door(leaf.door)), "a portal names a missing door")
    }
}
