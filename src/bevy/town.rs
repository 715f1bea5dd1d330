//! What a game reads and sets.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::runtime::{CellId, DoorError, DoorId, Level, LoadError, Swing, World};

/// A house's numbers, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// Round the colour wheel.
    pub hue: f32,
    /// How light its paint is.
    pub value: f32,
    /// 0 is decayed and 1 is peak.
    pub condition: f32,
}

impl Look {
    pub(super) fn numbers(self) -> crate::format::gltf::look::Look {
        let share = |own: f32| if own > 0.0 { own.min(1.0) } else { 0.0 };
        crate::format::gltf::look::Look {
            hue: share(self.hue.rem_euclid(1.0)),
            value: share(self.value),
            state: share(self.condition),
            seed: 0.0,
        }
    }
}

/// The town. It dereferences to the runtime's [`World`] of the cells that are near: for queries, the terrain, locks and
/// saved doors.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct Town {
    #[deref]
    world: World,
    /// From 0 to 24. It lights lamps and panes, also while the game is paused. The sun is the game's.
    pub hour: f64,
    /// Show every cell at this level. `Lod0` is not forced on those that would be `Far`.
    pub forced_level: Option<Level>,
    /// How bright lamps, lit panes and daylit rooms are on the screen, whatever the camera's exposure.
    pub brightness: f32,
    pub(super) recolored: BTreeMap<String, Look>,
    /// Counts the changes to those.
    pub(super) recolorings: u64,
    pub(super) baked_looks: BTreeMap<String, Look>,
    pub(super) refused: Vec<DoorId>,
    pub(super) has_restored_doors: bool,
    pub(super) shown: BTreeMap<CellId, Level>,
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
    /// Whether every cell shows the level that it should, of the latest bake: the end of a loading screen.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// Why a file could not be loaded. It is tried again, and this goes once it loads.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// The level that a cell shows now.
    pub fn shown(&self, cell: CellId) -> Option<Level> {
        self.shown.get(&cell).copied()
    }

    /// As it was set, or else as it was baked, once its cell has been drawn.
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

    /// As [`World::open_door`], and a locked door sends a [`DoorEvent`](super::DoorEvent) that it refused.
    pub fn open_door(&mut self, door: DoorId) -> Result<(), DoorError> {
        self.world
            .open_door(door)
            .inspect_err(|&error| self.refused.extend((error == DoorError::Locked).then_some(door)))
    }

    /// As [`World::restore_doors`], and the doors that it changes send no events.
    pub fn restore_doors(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        self.world.restore_doors(bytes).map(|()| self.has_restored_doors = true)
    }

    /// Shuts a door that is open or opening, and opens any other.
    pub fn use_door(&mut self, door: DoorId) -> Result<(), DoorError> {
        match self.world.door(door).ok_or(DoorError::NotLoaded)?.swing() {
            Swing::Open | Swing::Opening => self.world.close_door(door),
            Swing::Shut | Swing::Shutting => self.open_door(door),
        }
    }
}
