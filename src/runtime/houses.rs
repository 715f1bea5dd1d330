//! Houses, as a game sees them, and which rooms belong to which.

use std::fmt;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::loaded::{LoadedCell, PlacedHouse};
use super::space::{Obstacle, Pose};
use super::{CellId, Fixture, Portal, Room, World};
use crate::format::sidecar;

/// A handle to a house of a loaded cell.
#[derive(Clone, Copy)]
pub struct House<'w> {
    pub(super) cell: &'w LoadedCell,
    pub(super) index: usize,
}

/// A collision box of a house or a prop, for a game that uses another physics engine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solid<'w> {
    /// The centre of the box.
    pub center: DVec3,
    /// Half the box's size, along its local axes.
    pub half: DVec3,
    /// The rotation from the box's local axes to the world's.
    pub rotation: DQuat,
    /// The name of what the box is made of, for choosing footstep sounds.
    pub surface: &'w str,
}

impl<'w> Solid<'w> {
    pub(super) fn new(obstacle: &Obstacle, surface: &'w str) -> Self {
        Self { center: obstacle.center, half: obstacle.half, rotation: DQuat::from_mat3(&obstacle.axes), surface }
    }
}

impl World {
    /// Every loaded house, in order of cell id and then in the order of `cell.json`.
    pub fn houses(&self) -> impl Iterator<Item = House<'_>> {
        self.cells.iter().flat_map(|cell| (0..cell.houses.len()).map(move |index| House { cell, index }))
    }

    /// The building registry: the loaded houses that have a door or a window into some room.
    ///
    /// Every house that housegen bakes is a building.
    pub fn buildings(&self) -> impl Iterator<Item = House<'_>> {
        self.houses().filter(|house| house.rooms().next().is_some())
    }

    /// Finds a loaded house by its name.
    pub fn house(&self, name: &str) -> Option<House<'_>> {
        self.houses().find(|house| house.name() == name)
    }
}

impl<'w> Room<'w> {
    /// The house that the room was baked as a part of.
    pub fn house(self) -> House<'w> {
        House { cell: self.cell, index: self.cell.house_of(self.index) }
    }

    /// The houses whose street doors or windows lead to this room, through any number of portals.
    ///
    /// A room that joins two houses has both, and a room that no portal leads to has none.
    pub fn buildings(self) -> impl Iterator<Item = House<'w>> {
        self.cell.registry.buildings_of(self.index).iter().map(move |&index| House { cell: self.cell, index })
    }
}

impl<'w> House<'w> {
    pub(crate) fn data(self) -> &'w sidecar::House {
        &self.cell.data.houses[self.index]
    }

    pub(super) fn placed(self) -> &'w PlacedHouse {
        &self.cell.houses[self.index]
    }

    pub(super) fn pose(self) -> Pose {
        self.placed().pose
    }

    /// The name that the house has in its plan.
    pub fn name(self) -> &'w str {
        &self.data().name
    }

    /// The cell that the house was baked in. The house may extend past that cell's edges.
    pub fn cell(self) -> CellId {
        self.cell.id
    }

    /// The origin of the house's frame: a corner of the house, on the ground. It is the plan's `position`.
    pub fn origin(self) -> DVec3 {
        self.pose().origin
    }

    /// The house's rotation about +Y, from the plan's `rotation`.
    pub fn rotation(self) -> DQuat {
        self.pose().rotation()
    }

    /// A point on the ground outside the house's first door.
    pub fn entrance(self) -> DVec3 {
        self.pose().to_world(self.data().entrance)
    }

    /// The rooms that the house's street doors and windows lead to through portals, in breadth-first order.
    pub fn rooms(self) -> impl Iterator<Item = Room<'w>> {
        self.cell.registry.rooms_of(self.index).map(move |index| Room { cell: self.cell, index })
    }

    /// The house's street doors, windows and open sides, each with the room that it leads out of.
    ///
    /// When a player comes in by one of them, show that room and its [`visible`](Room::visible) rooms.
    pub fn exits(self) -> impl Iterator<Item = (Room<'w>, Portal)> {
        self.rooms()
            .flat_map(|room| room.portals().filter(|portal| portal.to.is_outdoors()).map(move |portal| (room, portal)))
    }

    /// Each street door, with its room and the points that lead from it down to the street. There is one such point
    /// unless the door has a flight of steps.
    pub(crate) fn doorsteps(self) -> impl Iterator<Item = (Room<'w>, Portal, Vec<DVec3>)> {
        let portals = self.rooms().flat_map(|room| room.placed_portals().iter().map(move |placed| (room, placed)));
        portals.filter(|(_, placed)| placed.is_way()).filter_map(|(room, placed)| {
            let portal = Portal::new(room.cell, placed).filter(|portal| portal.to.is_outdoors())?;
            let is_outside = |point: &DVec3| (*point - portal.center).dot(portal.outward) > 0.0;
            Some((room, portal, placed.path.iter().copied().filter(is_outside).collect()))
        })
    }

    /// The outline of the hole that the house's cellar needs in the terrain, as rings of x and z.
    ///
    /// The game must not draw its terrain inside the rings (by the even-odd rule), or the terrain will show across the
    /// cellar. A house with no cellar has no rings.
    pub fn terrain_cut(self) -> impl Iterator<Item = Vec<DVec2>> + use<'w> {
        let to_world = move |corner: &glam::Vec2| self.pose().to_world(corner.extend(0.0).xzy()).xz();
        self.data().terrain_cut.iter().map(move |ring| ring.iter().map(to_world).collect())
    }

    /// The house's collision boxes. The leaves of its doors are not among them.
    pub fn solids(self) -> impl Iterator<Item = Solid<'w>> {
        let solids = self.placed().solids.iter().enumerate();
        solids.map(move |(index, solid)| Solid::new(solid, self.cell.surface(self.index, index)))
    }

    /// The static objects on the outside of the house, such as lanterns and signs. [`Room::fixtures`] has those
    /// indoors.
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
