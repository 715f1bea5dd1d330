//! Gameplay points: where characters start, loot lies, and people sleep and sit.

use glam::DVec3;

use super::loaded::Loaded;
use super::{Location, Room, SpotKind, World};
use crate::format::sidecar;

/// A gameplay point in a furnished house: one of `cell.json`'s `points`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot<'w> {
    /// Its name from bake to bake.
    pub key: &'w str,
    /// What it is for.
    pub kind: SpotKind,
    /// Its room.
    pub location: Location,
    /// On the seat, the mattress or the lid; for a spawn, on the floor.
    pub position: DVec3,
    /// The way that a sitter faces, or the piece does. It is level, and of length 1.
    pub facing: DVec3,
    /// The nearest floor that a body can walk to.
    pub stand: DVec3,
}

impl Loaded {
    fn spot<'w>(&self, spot: &'w sidecar::Spot) -> Spot<'w> {
        let (room, kind) = (spot.room.index(), spot.kind);
        let pose = self.houses[self.house_of(room)].pose;
        let [position, stand] = [spot.position, spot.stand].map(|point| pose.to_world(point));
        let facing = pose.axes * spot.facing.as_dvec3();
        Spot { key: &spot.key, kind, location: self.location(room), position, facing, stand }
    }
}

impl World {
    /// Every loaded one, cell by cell in the order of `cell.json`.
    pub fn spots(&self) -> impl Iterator<Item = Spot<'_>> {
        self.cells.iter().flat_map(|cell| cell.data.spots.iter().map(|spot| cell.spot(spot)))
    }

    /// The loaded one with that key.
    pub fn spot(&self, key: &str) -> Option<Spot<'_>> {
        self.cells.iter().find_map(|cell| Some(cell.spot(cell.data.spots.iter().find(|spot| spot.key == key)?)))
    }
}

impl<'w> Room<'w> {
    /// Its gameplay points.
    pub fn spots(self) -> impl Iterator<Item = Spot<'w>> {
        let own = self.cell.data.spots.iter().filter(move |spot| spot.room.index() == self.index);
        own.map(move |spot| self.cell.spot(spot))
    }
}
