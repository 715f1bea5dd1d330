//! Houses, as a game sees them.

use std::fmt;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::loaded::Loaded;
use super::space::Pose;
use super::{CellId, Portal, Room, World};
use crate::format::sidecar;

/// A house of a loaded cell.
#[derive(Clone, Copy)]
pub struct House<'w> {
    pub(super) cell: &'w Loaded,
    pub(super) index: usize,
}

/// A collision box, for engines that do their own physics.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solid<'w> {
    /// Its middle.
    pub center: DVec3,
    /// Half its size, along its own axes.
    pub half: DVec3,
    /// From its own axes to the world's.
    pub rotation: DQuat,
    /// What footsteps sound like on it.
    pub surface: &'w str,
}

/// A static object: a sconce, a lantern, a sign, or a socket of a member.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fixture<'w> {
    /// Its name from bake to bake.
    pub key: &'w str,
    /// As in `cell.json`.
    pub kind: &'w str,
    /// For a lamp, of its flame.
    pub position: DVec3,
    /// Linear colour, if it is a lamp.
    pub light: Option<[f32; 3]>,
}

impl<'w> Fixture<'w> {
    pub(super) fn new(fixture: &'w sidecar::Fixture, house: Pose) -> Self {
        Self {
            key: &fixture.key,
            kind: &fixture.kind,
            position: house.to_world(fixture.position),
            light: fixture.light.map(Into::into),
        }
    }
}

impl World {
    /// Every loaded house, cell by cell in the order of `cell.json`.
    pub fn houses(&self) -> impl Iterator<Item = House<'_>> {
        self.cells.iter().flat_map(|cell| (0..cell.houses.len()).map(move |index| House { cell, index }))
    }

    /// The building registry: the houses that can be entered or looked into. Of a bake, that is every house.
    pub fn buildings(&self) -> impl Iterator<Item = House<'_>> {
        self.houses().filter(|house| house.rooms().next().is_some())
    }

    /// The loaded house of that name.
    pub fn house(&self, name: &str) -> Option<House<'_>> {
        self.houses().find(|house| house.name() == name)
    }
}

impl<'w> House<'w> {
    pub(crate) fn data(self) -> &'w sidecar::House {
        &self.cell.data.houses[self.index]
    }

    pub(super) fn pose(self) -> Pose {
        self.cell.houses[self.index].pose
    }

    /// As in its plan.
    pub fn name(self) -> &'w str {
        &self.data().name
    }

    /// The cell that it was baked in, which it may overhang.
    pub fn cell(self) -> CellId {
        self.cell.id
    }

    /// The plan's `position`: a corner of the house, on the ground.
    pub fn origin(self) -> DVec3 {
        self.pose().origin
    }

    /// The plan's `rotation`.
    pub fn rotation(self) -> DQuat {
        self.pose().rotation()
    }

    /// On the ground outside its first door.
    pub fn entrance(self) -> DVec3 {
        self.pose().to_world(self.data().entrance)
    }

    /// The rooms that portals lead to from its entries, breadth first.
    pub fn rooms(self) -> impl Iterator<Item = Room<'w>> {
        self.cell.registry.rooms_of(self.index).map(move |index| Room { cell: self.cell, index })
    }

    /// The street doors and windows of those rooms, each with the room that it leads out of. On entering, show
    /// that room and its [`visible`](Room::visible) ones.
    pub fn exits(self) -> impl Iterator<Item = (Room<'w>, Portal)> {
        self.rooms()
            .flat_map(|room| room.portals().filter(|portal| portal.to.is_outdoors()).map(move |portal| (room, portal)))
    }

    /// Each street door, with the points from it down to the street: one, or the way over its steps.
    pub(crate) fn doorsteps(self) -> impl Iterator<Item = (Room<'w>, Portal, Vec<DVec3>)> {
        let ways = self.rooms().flat_map(|room| room.cell.portals[room.index].iter().map(move |way| (room, way)));
        ways.filter(|(_, way)| !way.is_window).filter_map(|(room, way)| {
            let portal = room.cell.portal(way).filter(|portal| portal.to.is_outdoors())?;
            let outside = way.path.iter().copied().filter(|&point| (point - portal.center).dot(portal.outward) > 0.0);
            Some((room, portal, outside.collect()))
        })
    }

    /// Rings of x and z. The game must leave out its terrain inside them (by the even-odd rule), or the terrain
    /// would be drawn across the cellar. There are none if the house has no cellar.
    pub fn terrain_cut(self) -> impl Iterator<Item = Vec<DVec2>> + use<'w> {
        let place = move |corner: &glam::Vec2| self.pose().to_world(corner.extend(0.0).xzy()).xz();
        self.data().terrain_cut.iter().map(move |ring| ring.iter().map(place).collect())
    }

    /// Its collision boxes, without the doors.
    pub fn solids(self) -> impl Iterator<Item = Solid<'w>> {
        self.cell.houses[self.index].solids.iter().enumerate().map(move |(index, solid)| Solid {
            center: solid.center,
            half: solid.half,
            rotation: DQuat::from_mat3(&solid.axes),
            surface: self.cell.surface(self.index, index),
        })
    }

    /// Its static objects outdoors.
    pub fn fixtures(self) -> impl Iterator<Item = Fixture<'w>> {
        self.data().fixtures.iter().map(move |fixture| Fixture::new(fixture, self.pose()))
    }
}

impl PartialEq for House<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.cell.id, self.index) == (other.cell.id, other.index)
    }
}

impl fmt::Debug for House<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} (cell {})", self.name(), self.cell.id)
    }
}
