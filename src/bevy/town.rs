//! The resource through which a game reads and changes the town.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::folder::Chunk;
use crate::format::gltf::look;
use crate::runtime::{CellId, DoorError, DoorId, Level, LoadError, Swing, World};

/// The numbers that colour a house, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// The paint's place round the colour wheel.
    pub hue: f32,
    /// How light the paint is.
    pub value: f32,
    /// The house's condition: 0 is decayed and 1 is peak.
    pub condition: f32,
}

impl Look {
    /// The look as the baker holds it, with each number brought into its range. NaN becomes 0.
    pub(super) fn to_baked(self) -> look::Look {
        let saturate = |value: f32| if value > 0.0 { value.min(1.0) } else { 0.0 };
        look::Look {
            hue: saturate(self.hue.rem_euclid(1.0)),
            value: saturate(self.value),
            state: saturate(self.condition),
            seed: 0.0,
        }
    }
}

/// The town. It dereferences to the runtime's [`World`] of the cells that are near. Use that for queries, the terrain,
/// locks and saved doors.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct Town {
    #[deref]
    world: World,
    /// The time of day, from 0 to 24. It lights lamps and panes, even while the game is paused. It moves no sun: the game
    /// provides that.
    pub hour: f64,
    /// A level to show every cell and ground tile at. `Lod0` is not forced on those that would be `Far`.
    pub forced_level: Option<Level>,
    /// How bright lamps, lit panes and the daylight in rooms are on the screen, whatever the camera's exposure.
    pub brightness: f32,
    /// The looks that the game has set, by house name.
    pub(super) recolored: BTreeMap<String, Look>,
    /// The number of changes to `recolored` so far.
    pub(super) recolorings: u64,
    /// The baked look of each house that has been loaded, by its name.
    pub(super) baked_looks: BTreeMap<String, Look>,
    /// The locked doors that have been tried since events were last sent.
    pub(super) refused: Vec<DoorId>,
    /// Whether saved doors have been restored since events were last sent.
    pub(super) has_restored_doors: bool,
    /// The level that each cell and ground tile is showing.
    pub(super) shown: BTreeMap<Chunk, Level>,
    pub(super) is_ready: bool,
    pub(super) error: Option<String>,
}

impl Default for Town {
    fn default() -> Self {
        Self {
            world: World::new(),
            hour: 12.0,
            forced_level: None,
            brightness: 1.0,
            recolored: BTreeMap::new(),
            recolorings: 0,
            baked_looks: BTreeMap::new(),
            refused: Vec::new(),
            has_restored_doors: false,
            shown: BTreeMap::new(),
            is_ready: false,
            error: None,
        }
    }
}

impl Town {
    /// Whether every cell and ground tile shows the level that it should, from the latest bake. A loading screen can end
    /// then.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// Why a file could not be loaded. The file is tried again, and the error is cleared once it loads.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// The level that a cell shows now.
    pub fn shown(&self, cell: CellId) -> Option<Level> {
        self.shown.get(&Chunk::Cell(cell)).copied()
    }

    /// The level that a ground tile shows now. It is never `Lod2`, since a tile keeps `Lod1` at that distance.
    pub fn shown_ground(&self, tile: CellId) -> Option<Level> {
        self.shown.get(&Chunk::Tile(tile)).copied()
    }

    /// A house's look: the one that the game has set, if any, or the baked one. The baked one is known only once the
    /// house's cell has been drawn.
    pub fn look_of(&self, house: &str) -> Option<Look> {
        self.recolored.get(house).or(self.baked_looks.get(house)).copied()
    }

    /// Recolours a house at every level, loaded or not, and moves nothing. `None` gives it its baked look again.
    pub fn set_look(&mut self, house: &str, look: impl Into<Option<Look>>) {
        match look.into() {
            Some(look) => self.recolored.insert(house.into(), look),
            None => self.recolored.remove(house),
        };
        self.recolorings += 1;
    }

    /// Does what [`World::open_door`] does. A locked door also sends a [`DoorEvent`](super::DoorEvent) that it refused.
    pub fn open_door(&mut self, door: DoorId) -> Result<(), DoorError> {
        let result = self.world.open_door(door);
        if result == Err(DoorError::Locked) {
            self.refused.push(door);
        }
        result
    }

    /// Does what [`World::restore_doors`] does. The doors that it changes send no events.
    pub fn restore_doors(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        self.world.restore_doors(bytes)?;
        self.has_restored_doors = true;
        Ok(())
    }

    /// Shuts a door that is open or opening, and opens any other.
    pub fn use_door(&mut self, door: DoorId) -> Result<(), DoorError> {
        match self.world.door(door).ok_or(DoorError::NotLoaded)?.swing() {
            Swing::Open | Swing::Opening => self.world.close_door(door),
            Swing::Shut | Swing::Shutting => self.open_door(door),
        }
    }
}
