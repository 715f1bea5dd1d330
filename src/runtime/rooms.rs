//! Rooms, as a game sees them.

use std::fmt;

use glam::DVec3;

use super::loaded::Loaded;
use super::{Fixture, House, Location, Point, Portal, World};
use crate::format::sidecar;

/// How a sphere lies against a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// No part of it is in the room.
    Outside,
    /// Part of it is in the room.
    Crossing,
    /// All of it is in the room.
    Inside,
}

/// A room of a loaded cell. Rooms reach to the middle of their walls, so they fill a house with no gap.
#[derive(Clone, Copy)]
pub struct Room<'w> {
    pub(super) cell: &'w Loaded,
    pub(super) index: usize,
}

impl World {
    /// `None` outdoors, and for a room that is not loaded.
    pub fn room(&self, location: Location) -> Option<Room<'_>> {
        let (cell, index) = (self.cell(location.cell())?, location.room()?.index());
        (index < cell.data.rooms.len()).then_some(Room { cell, index })
    }

    /// Every loaded room, cell by cell in order of id.
    pub fn rooms(&self) -> impl Iterator<Item = Room<'_>> {
        self.cells.iter().flat_map(|cell| (0..cell.data.rooms.len()).map(move |index| Room { cell, index }))
    }
}

impl<'w> Room<'w> {
    pub(crate) fn data(self) -> &'w sidecar::Room {
        &self.cell.data.rooms[self.index]
    }

    /// Its cell and id, which hold for one bake.
    pub fn location(self) -> Location {
        self.cell.location(self.index)
    }

    /// Its name from bake to bake, as in `cell.json`.
    pub fn key(self) -> &'w str {
        &self.data().key
    }

    /// Such as `hall`, `kitchen`, `bedroom` or `cellar`.
    pub fn kind(self) -> &'w str {
        &self.data().kind
    }

    /// 0 is the ground floor and -1 the cellar.
    pub fn storey(self) -> i32 {
        self.data().storey.into()
    }

    /// The house that it was baked with.
    pub fn house(self) -> House<'w> {
        House { cell: self.cell, index: self.cell.house_of(self.index) }
    }

    /// The houses from whose entries portals lead here. A room may have several, or none.
    pub fn buildings(self) -> impl Iterator<Item = House<'w>> {
        self.cell.registry.buildings_of(self.index).iter().map(move |&index| House { cell: self.cell, index })
    }

    /// A clear spot on its floor.
    pub fn stand(self) -> DVec3 {
        self.house().pose().to_world(self.data().stand)
    }

    /// The least and greatest corners of a box round it, along the world's axes.
    pub fn bounds(self) -> [DVec3; 2] {
        let bounds = self.house().pose().bounds(self.data().bounds);
        [bounds.min, bounds.max]
    }

    /// Whether a point is in it. No point is in two rooms of one house.
    pub fn contains(self, point: impl Point) -> bool {
        self.cell.holds(self.index, point.to_dvec3())
    }

    /// How a sphere lies against it.
    pub fn overlap(self, center: impl Point, radius: f64) -> Overlap {
        let (mut inside, mut outside) = (false, false);
        let mut note = |&is_inside: &bool| *(if is_inside { &mut inside } else { &mut outside }) = true;
        self.data().volume.within(self.house().pose().to_local(center.to_dvec3()), radius as f32, &mut note);
        match (inside, outside) {
            (true, true) => Overlap::Crossing,
            (true, false) => Overlap::Inside,
            (false, _) => Overlap::Outside,
        }
    }

    /// Its ways in and out, and its windows.
    pub fn portals(self) -> impl Iterator<Item = Portal> + use<'w> {
        self.cell.portals[self.index].iter().filter_map(move |portal| self.cell.portal(portal))
    }

    /// The other rooms that may be seen from anywhere in it, with every door open and without looking outdoors.
    pub fn visible(self) -> impl Iterator<Item = Room<'w>> {
        let indices = self.data().visible.iter().map(|id| id.index());
        indices.filter(move |&index| index < self.cell.data.rooms.len()).map(move |index| Room { index, ..self })
    }

    /// Whether the outdoors may be seen from anywhere in it.
    pub fn sees_outdoors(self) -> bool {
        self.data().sees_outdoors
    }

    /// Its static objects.
    pub fn fixtures(self) -> impl Iterator<Item = Fixture<'w>> {
        self.data().fixtures.iter().map(move |fixture| Fixture::new(fixture, self.house().pose()))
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
