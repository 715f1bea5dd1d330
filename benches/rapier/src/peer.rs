//! Rapier's world, from `collision.json`.

use rapier3d::prelude::*;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Collision {
    pub boxes: Vec<Block>,
    /// The boxes of the door leaves, in their shut positions.
    pub doors: Vec<Block>,
}

#[derive(Deserialize)]
pub struct Block {
    center: [f32; 3],
    half: [f32; 3],
    rotation: [f32; 4],
}

impl Collision {
    pub fn parse(json: &str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    pub fn with_doors_shut(&self) -> impl Iterator<Item = ColliderBuilder> {
        self.boxes.iter().chain(&self.doors).map(Block::collider)
    }
}

impl Block {
    pub fn collider(&self) -> ColliderBuilder {
        let [x, y, z] = self.half;
        let rotation = Rotation::from_array(self.rotation).normalize();
        ColliderBuilder::cuboid(x, y, z).position(Pose::from_parts(self.center.into(), rotation))
    }
}

/// A world of fixed colliders, with the least work that lets it be queried: only the broad phase is updated.
pub fn queryable(colliders: impl Iterator<Item = ColliderBuilder>) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    let handles: Vec<_> = colliders.map(|collider| world.colliders.insert(collider)).collect();
    let PhysicsWorld { broad_phase, integration_parameters, colliders, bodies, .. } = &mut world;
    broad_phase.update(integration_parameters, colliders, bodies, &handles, &[], &mut Vec::new());
    world
}

/// A world of fixed colliders after two seconds of simulation, in which rapier may improve its tree.
pub fn settled(colliders: impl Iterator<Item = ColliderBuilder>) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    for collider in colliders {
        world.colliders.insert(collider);
    }
    for _ in 0..120 {
        world.step();
    }
    world
}
