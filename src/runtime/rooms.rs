//! Rooms, as a game sees them.

use std::fmt;

use glam::DVec3;

use super::loaded::{LoadedCell, PlacedPortal};
use super::space::Pose;
use super::{Fixture, Location, Point, Portal, World};
use crate::format::sidecar;

/// How much of a sphere is inside a room: the result of [`Room::overlap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// No part of the sphere is in the room.
    Outside,
    /// Part of the sphere is in the room.
    Crossing,
    /// The whole sphere is in the room.
    Inside,
}

/// A handle to a room of a loaded cell.
///
/// A room's volume extends to the middle of its walls, so the rooms fill a house with no gaps between them.
#[derive(Clone, Copy)]
pub struct Room<'w> {
    pub(super) cell: &'w LoadedCell,
    pub(super) index: usize,
}

impl World {
    /// The room at a location. Returns `None` if the location is outdoors, or if its room is not loaded.
    pub fn room(&self, location: Location) -> Option<Room<'_>> {
        let cell = self.cell(location.cell())?;
        let index = location.room()?.index();
        (index < cell.data.rooms.len()).then_some(Room { cell, index })
    }

    /// Every loaded room, in order of cell id and then of room id.
    pub fn rooms(&self) -> impl Iterator<Item = Room<'_>> {
        self.cells.iter().flat_map(|cell| (0..cell.data.rooms.len()).map(move |index| Room { cell, index }))
    }
}

impl<'w> Room<'w> {
    pub(crate) fn data(self) -> &'w sidecar::Room {
        &self.cell.data.rooms[self.index]
    }

    /// The pose of the room's house. The room's data is in that frame.
    pub(super) fn pose(self) -> Pose {
        self.cell.houses[self.cell.house_of(self.index)].pose
    }

    pub(super) fn placed_portals(self) -> &'w [PlacedPortal] {
        &self.cell.portals[self.index]
    }

    /// The room's cell and id. They can change when the town is baked again, so save the [`key`](Self::key) instead.
    pub fn location(self) -> Location {
        self.cell.location(self.index)
    }

    /// The room's name in `cell.json`, which stays the same when the town is baked again.
    pub fn key(self) -> &'w str {
        &self.data().key
    }

    /// What the room is used for, such as `hall`, `kitchen`, `bedroom` or `cellar`.
    pub fn kind(self) -> &'w str {
        &self.data().kind
    }

    /// The storey that the room is on. The ground floor is 0, and the cellar is -1.
    pub fn storey(self) -> i32 {
        self.data().storey.into()
    }

    /// A clear point on the room's floor, where a body can be placed.
    pub fn stand(self) -> DVec3 {
        self.pose().to_world(self.data().stand)
    }

    /// The minimum and maximum corners of a box round the room, along the world's axes.
    pub fn bounds(self) -> [DVec3; 2] {
        let bounds = self.pose().bounds(self.data().bounds);
        [bounds.min, bounds.max]
    }

    /// Whether a point is in the room. No point is in two rooms of the same house.
    pub fn contains(self, point: impl Point) -> bool {
        self.cell.room_contains(self.index, point.to_dvec3())
    }

    /// Whether a sphere is outside the room, partly inside it, or wholly inside it.
    pub fn overlap(self, center: impl Point, radius: f64) -> Overlap {
        let mut touches_inside = false;
        let mut touches_outside = false;
        let center = self.pose().to_local(center.to_dvec3());
        self.data().volume.touching_sphere(center, radius as f32, &mut |&is_inside| {
            touches_inside |= is_inside;
            touches_outside |= !is_inside;
        });
        match (touches_inside, touches_outside) {
            (true, true) => Overlap::Crossing,
            (true, false) => Overlap::Inside,
            (false, _) => Overlap::Outside,
        }
    }

    /// Whether the room is in the open air, as a porch, a balcony and a terrace are.
    pub fn is_open(self) -> bool {
        let is_open_to_outdoors = |portal: Portal| {
            portal.to.is_outdoors() && (portal.is_open_side || (portal.is_way() && portal.door.is_none()))
        };
        self.portals().any(is_open_to_outdoors)
    }

    /// The room's doorways, passages, stair wells, windows and open sides.
    pub fn portals(self) -> impl Iterator<Item = Portal> + use<'w> {
        self.placed_portals().iter().filter_map(move |portal| Portal::new(self.cell, portal))
    }

    /// The room's potentially visible set: the other rooms that may be seen from anywhere in it when every door is
    /// open.
    ///
    /// Lines of sight that pass through the outdoors are not counted. For what an eye sees now, use [`World::look`].
    pub fn visible(self) -> impl Iterator<Item = Room<'w>> {
        let indices = self.data().visible.iter().map(|id| id.index());
        indices.filter(move |&index| index < self.cell.data.rooms.len()).map(move |index| Room { index, ..self })
    }

    /// Whether the outdoors may be seen from anywhere in the room.
    pub fn sees_outdoors(self) -> bool {
        self.data().sees_outdoors
    }

    /// The static objects in the room, such as its sconces.
    pub fn fixtures(self) -> impl Iterator<Item = Fixture<'w>> {
        self.data().fixtures.iter().map(move |fixture| Fixture::new(fixture, self.pose()))
    }
}

impl PartialEq for Room<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.location() == other.location()
    }
}

impl fmt::Debug for Room<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} ({})", self.key(), self.location())
    }
}
