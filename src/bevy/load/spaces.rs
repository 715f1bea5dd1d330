//! Tells the shader which house each room, leaf and outer wall belongs to, and what light each leaf has.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::bevy::shading::Space;
use crate::format::gltf::level::{Leaf, MeshNode, MeshRole};
use crate::format::light::{LeafSide, Light};
use crate::runtime::{RoomId, World};

/// The light outdoors in a level that has none baked.
const UNBAKED_OUTDOORS: Light = Light { sky: 1.0, lamps: [0.0; 3] };

/// A level's spaces, and which space each room and leaf is.
#[derive(Default)]
pub struct Spaces {
    pub list: Vec<Space>,
    /// The index of each room's space.
    pub rooms: BTreeMap<RoomId, u32>,
    /// The index of the space of each leaf's back, by its door's key. Those of its other [`LeafSide`]s follow.
    pub leaves: BTreeMap<String, u32>,
}

impl Spaces {
    /// Makes the spaces of a level of `house_count` houses. `world` is empty unless the level has rooms.
    pub fn new(world: &World, house_count: usize, nodes: &[MeshNode]) -> Self {
        let mut spaces = Self::default();
        // A ground tile has no house, but the shader reads a space for it.
        for house in 0..house_count.max(1) {
            spaces.add(house, false, UNBAKED_OUTDOORS);
        }
        for (index, house) in world.houses().take(house_count).enumerate() {
            for id in house.rooms().filter_map(|room| room.location().room()) {
                let space = spaces.add(index, true, Light::UNBAKED_ROOM);
                spaces.rooms.insert(id, space);
            }
        }
        for node in nodes {
            if let MeshRole::Leaf(leaf) = &node.role
                && leaf.house < house_count
                && let Some(door) = world.door_by_key(&leaf.key)
            {
                spaces.add_leaf(leaf, door.is_street());
            }
        }
        spaces
    }

    fn add_leaf(&mut self, leaf: &Leaf, is_street: bool) {
        let unbaked = if is_street { UNBAKED_OUTDOORS } else { Light::UNBAKED_ROOM };
        let sides =
            LeafSide::lights(leaf.light.unwrap_or([unbaked; 2])).map(|side| self.add(leaf.house, !is_street, side));
        for side in sides {
            self.list[side as usize].is_leaf = 1;
        }
        self.leaves.insert(leaf.key.clone(), sides[0]);
    }

    /// Adds a space, and returns its index.
    fn add(&mut self, house: usize, is_indoors: bool, light: Light) -> u32 {
        let light = Vec4::from(light.to_array());
        self.list.push(Space { house: house as u32, is_indoors: is_indoors.into(), is_leaf: 0, light });
        self.list.len() as u32 - 1
    }
}
