//! Gameplay points: where characters start, where loot lies, and where people sleep and sit.

use glam::DVec3;

use super::loaded::LoadedCell;
use super::tile::LoadedTile;
use super::{Location, Room, SpotKind, World};
use crate::format::sidecar;

/// A gameplay point in a furnished house or on the ground, such as a seat or a place to spawn. `cell.json` and
/// `tile.json` list the same as `points`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot<'w> {
    /// The spot's name, which stays the same when the town is baked again.
    pub key: &'w str,
    /// What the spot is for.
    pub kind: SpotKind,
    /// The room or the outdoor square that the spot is in.
    pub location: Location,
    /// A point on the seat, the mattress or the lid. For a spawn, it is a point on the floor.
    pub position: DVec3,
    /// The direction that the furniture, or a person sitting on it, faces. It is a horizontal unit vector.
    pub facing: DVec3,
    /// The nearest point on the floor that a body can walk to. Use it as the goal of a path.
    pub stand: DVec3,
}

impl<'w> Spot<'w> {
    fn new(cell: &LoadedCell, spot: &'w sidecar::Spot) -> Self {
        let room = Room { cell, index: spot.room.index() };
        let pose = room.pose();
        Self {
            key: &spot.key,
            kind: spot.kind,
            location: room.location(),
            position: pose.to_world(spot.position),
            facing: pose.axes * spot.facing.as_dvec3(),
            stand: pose.to_world(spot.stand),
        }
    }

    fn outdoors(tile: &LoadedTile, spot: &'w sidecar::TileSpot) -> Self {
        let [position, stand] = [spot.position, spot.stand].map(|point| tile.id.origin() + point.as_dvec3());
        let location = Location::outdoors(position);
        Self { key: &spot.key, kind: spot.kind, location, position, facing: spot.facing.as_dvec3(), stand }
    }
}

impl World {
    /// Every loaded gameplay point, in order of cell id and then in the order of `cell.json`. Those of the ground
    /// tiles come last.
    pub fn spots(&self) -> impl Iterator<Item = Spot<'_>> {
        let indoors = self.cells.iter().flat_map(|cell| cell.data.spots.iter().map(|spot| Spot::new(cell, spot)));
        indoors.chain(self.outdoor_spots())
    }

    /// Finds a loaded gameplay point by its key.
    pub fn spot(&self, key: &str) -> Option<Spot<'_>> {
        let indoors = self.cells.iter().find_map(|cell| {
            let spot = cell.data.spots.iter().find(|spot| spot.key == key)?;
            Some(Spot::new(cell, spot))
        });
        indoors.or_else(|| self.outdoor_spots().find(|spot| spot.key == key))
    }

    fn outdoor_spots(&self) -> impl Iterator<Item = Spot<'_>> {
        self.terrain.tiles.iter().flat_map(|tile| tile.props.spots.iter().map(|spot| Spot::outdoors(tile, spot)))
    }
}

impl<'w> Room<'w> {
    /// The gameplay points in the room.
    pub fn spots(self) -> impl Iterator<Item = Spot<'w>> {
        let in_room = self.cell.data.spots.iter().filter(move |spot| spot.room.index() == self.index);
        in_room.map(move |spot| Spot::new(self.cell, spot))
    }
}
