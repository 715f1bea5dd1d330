//! One capsule, moved by housegen's character controller or by rapier's.

use housegen::runtime::{Body, DVec3, World};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::*;

use crate::cell::{Cell, vector};

/// The length of a frame, in seconds.
pub const FRAME: f64 = 1.0 / 60.0;
/// The steepest slope that housegen's body can walk, in degrees.
const MAX_SLOPE: f32 = 48.0;
/// The gap that rapier's guide keeps round a character, in metres.
const OFFSET: f32 = 0.01;

pub trait Walker: Copy {
    fn feet(&self) -> DVec3;
    /// Moves the walker for one frame at a horizontal velocity, under gravity.
    fn step(&mut self, velocity: DVec3);
}

#[derive(Clone, Copy)]
pub struct Ours<'a> {
    pub world: &'a World,
    pub body: Body,
}

impl Walker for Ours<'_> {
    fn feet(&self) -> DVec3 {
        self.body.position()
    }

    fn step(&mut self, velocity: DVec3) {
        std::hint::black_box(self.body.step(self.world, velocity, FRAME));
    }
}

/// Rapier's character. Only `move_shape` is timed: the character has no collider, and the pipeline is never stepped.
#[derive(Clone, Copy)]
pub struct Peer<'a> {
    cell: &'a Cell,
    queries: QueryPipeline<'a>,
    controller: KinematicCharacterController,
    capsule: Capsule,
    middle: Vector,
    gravity: f32,
    vertical_speed: f32,
    /// Whether gravity is off while the character is grounded. If it is pressed down in every frame, it sometimes sinks
    /// into a flat floor.
    skips_gravity_on_ground: bool,
    is_grounded: bool,
}

impl<'a> Peer<'a> {
    pub fn like(body: Body, cell: &'a Cell, physics: &'a PhysicsWorld, has_autostep: bool) -> Self {
        let shape = body.shape();
        let [radius, height, step] = [shape.radius(), shape.height(), shape.step()].map(|metres| metres as f32);
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(OFFSET),
            autostep: has_autostep.then_some(CharacterAutostep {
                max_height: CharacterLength::Absolute(step),
                include_dynamic_bodies: false,
                ..CharacterAutostep::default()
            }),
            max_slope_climb_angle: MAX_SLOPE.to_radians(),
            min_slope_slide_angle: MAX_SLOPE.to_radians(),
            snap_to_ground: Some(CharacterLength::Absolute(step)),
            ..KinematicCharacterController::default()
        };
        Self {
            cell,
            queries: physics.query_pipeline(),
            controller,
            capsule: Capsule::new_y(height / 2.0 - radius, radius),
            middle: cell.to_peer(body.position()) + Vector::Y * (height / 2.0 + OFFSET),
            gravity: body.gravity as f32,
            vertical_speed: 0.0,
            skips_gravity_on_ground: false,
            is_grounded: false,
        }
    }

    /// A character with rapier's default settings, which climb 45 degrees, and no autostep.
    pub fn stock(body: Body, cell: &'a Cell, physics: &'a PhysicsWorld) -> Self {
        let controller = KinematicCharacterController { autostep: None, ..KinematicCharacterController::default() };
        Self { controller, skips_gravity_on_ground: true, ..Self::like(body, cell, physics, false) }
    }

    pub fn collide_with(&mut self, physics: &'a PhysicsWorld) {
        self.queries = physics.query_pipeline();
    }
}

impl Walker for Peer<'_> {
    fn feet(&self) -> DVec3 {
        self.cell.to_world(self.middle - Vector::Y * (self.capsule.half_height() + self.capsule.radius))
    }

    fn step(&mut self, velocity: DVec3) {
        let seconds = FRAME as f32;
        let pose = Pose::from_translation(self.middle);
        if !(self.skips_gravity_on_ground && self.is_grounded) {
            self.vertical_speed -= self.gravity * seconds;
        }
        let wanted = vector(velocity).with_y(self.vertical_speed) * seconds;
        let moved = self.controller.move_shape(seconds, &self.queries, &self.capsule, &pose, wanted, |_| {});
        self.middle += moved.translation;
        self.is_grounded = moved.grounded;
        if moved.grounded {
            self.vertical_speed = 0.0;
        }
    }
}
