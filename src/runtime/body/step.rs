//! One step of a body: cuts it into short strides, takes each, and reports what happened.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::motion::{Moved, Mover};
use super::surroundings::Surroundings;
use super::{Body, Gate, Ground, TERMINAL_SPEED, TRANSIT_LOG};
use crate::runtime::{DoorId, Location, Point, World};

/// The longest stride, in metres. A body looks for the ground after each stride.
const MAX_STRIDE_LENGTH: f64 = 0.25;
/// The longest time that one stride may last while the body is in the air.
const MAX_AIRBORNE_SECONDS: f64 = 1.0 / 30.0;
/// The longest time that a step simulates. With `MAX_SPEED`, this bounds the work of one step.
const MAX_STEP_SECONDS: f64 = 10.0;
/// The highest horizontal speed of a body, in metres a second.
const MAX_SPEED: f64 = 500.0;

/// A body's move from one room to another, or between a room and the outdoors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoomChange {
    /// The body's location before the step.
    pub from: Location,
    /// The body's location after the step.
    pub to: Location,
}

/// What happened in one call of [`Body::step`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step<'w> {
    /// The position of the body's feet after the step.
    pub position: DVec3,
    /// The room or outdoor square that contains the centre of the body's lowest sphere.
    pub location: Location,
    /// What the body is standing on, or `None` if it is in the air or waiting.
    pub ground: Option<Ground<'w>>,
    /// The body's change of room, if it entered or left one. A move between outdoor squares does not count.
    pub room_change: Option<RoomChange>,
    /// A door that the body bumped into or gave way to. Pass it to [`World::open_door`] to open doors on contact.
    pub door: Option<DoorId>,
    /// A doorway or passage that stopped the body because the body is too large for it.
    pub gate: Option<Gate>,
    /// Whether the body stayed still because the house that it is in or on is not loaded. See [`Body::anchor`].
    pub is_waiting: bool,
}

impl Body {
    /// Moves the body at `velocity` for `seconds`, under gravity, and reports what happened.
    ///
    /// Only the horizontal part of `velocity` is used, both on the ground and in the air. To go up, call
    /// [`jump`](Self::jump). The speed is limited to 500 m/s, and the time to 10 seconds.
    ///
    /// The body never tunnels through anything, however fast it goes. A step allocates no memory.
    pub fn step<'w>(&mut self, world: &'w World, velocity: impl Point, seconds: f64) -> Step<'w> {
        let velocity = limit_speed(velocity.to_dvec3().xz());
        let before = self.location;
        let is_waiting =
            self.anchor.is_some_and(|cell| world.cell(cell).is_none() && world.room_at(self.capsule().foot).is_none());
        let mut step = Step {
            position: self.feet,
            location: before,
            ground: None,
            room_change: None,
            door: None,
            gate: None,
            is_waiting,
        };
        if is_waiting {
            return step;
        }
        if self.world_revision != Some(world.revision) {
            self.world_revision = Some(world.revision);
            self.set_location(world.locate(self.capsule().foot), "it was placed, or cells were loaded");
        }

        // Share the time equally among as few strides as the limits allow. Even a step of no time takes one stride.
        let mut seconds_left = if seconds > 0.0 { seconds.min(MAX_STEP_SECONDS) } else { 0.0 };
        loop {
            let time_limit = if self.is_on_ground() { seconds_left } else { MAX_AIRBORNE_SECONDS };
            let max_seconds = (MAX_STRIDE_LENGTH / velocity.length()).min(time_limit);
            let stride_seconds = seconds_left / (seconds_left / max_seconds).ceil().max(1.0);
            self.take_stride(world, velocity * stride_seconds, stride_seconds, &mut step);
            seconds_left -= stride_seconds;
            if seconds_left <= 0.0 {
                break;
            }
        }
        let room_change =
            (!before.is_same_space(self.location)).then_some(RoomChange { from: before, to: self.location });
        Step { position: self.feet, location: self.location, room_change, ..step }
    }

    /// Moves the body horizontally by `stride`, under `seconds` of gravity, and records what it meets in `step`.
    fn take_stride<'w>(&mut self, world: &'w World, stride: DVec2, seconds: f64, step: &mut Step<'w>) {
        // 1. Apply gravity, and resize the body for the gates near it.
        let gravity = if self.gravity.is_finite() { self.gravity } else { 0.0 };
        let final_speed = (self.vertical_speed - gravity * seconds).clamp(-TERMINAL_SPEED, TERMINAL_SPEED);
        let rise = if self.is_on_ground() { 0.0 } else { (self.vertical_speed + final_speed) / 2.0 * seconds };
        self.fit_gates(world);

        // 2. Gather what the body could touch, and move it out of anything that it overlaps.
        let gather =
            |body: &Self| Surroundings::gather(world, body, stride.length() + body.current_shape.step(), rise.abs());
        let mut surroundings = gather(self);
        if let Some(freed) = surroundings.depenetrate(self.capsule()) {
            self.feet = freed.bottom();
            self.set_location(world.locate(freed.foot), "it was pushed out of a solid");
            surroundings = gather(self);
        } else if self.is_exempt_from_gates && surroundings.push_out(self.capsule()).is_some() {
            self.shrink_to_default();
        }

        // 3. Move the capsule. If the stride would block an opening door, back out of the door's swing instead.
        let mut mover = Mover::new(&surroundings, self.current_shape.step());
        let start = self.capsule();
        let giving_way = if self.gives_way_to_doors { surroundings.door_to_give_way_to(start, stride) } else { None };
        let try_stride = |mover: &mut Mover<'_, 'w>, stride| match self.ground_height {
            Some(ground_height) => mover.walk(start, ground_height, stride),
            None => mover.fly(start, stride, rise),
        };
        let stride = giving_way.map_or(stride, |(_, escape)| escape.preferred * stride.length());
        let mut moved = try_stride(&mut mover, stride);
        if let Some((_, escape)) = giving_way
            && mover.was_blocked
        {
            moved = try_stride(&mut mover, escape.from_hinge * stride.length());
        }
        let Moved { capsule: end, support } = moved;

        // 4. Update the body. Its feet move by the capsule's displacement, because converting the capsule's position
        // back to feet would round, and a body at rest must stay exactly still.
        self.feet += end.foot - start.foot;
        let is_stopped = support.is_some() || self.is_on_ground() || mover.has_hit_ceiling;
        self.vertical_speed = if is_stopped { 0.0 } else { final_speed };
        self.ground_height = support.map(|support| support.ground.point.y);
        self.set_location(surroundings.locate(self.capsule().foot, self.location), "it crossed a portal");
        if !self.location.is_outdoors() {
            self.anchor = Some(self.location.cell());
        } else if let Some(support) = support {
            self.anchor = support.cell;
        }

        // 5. Report. A door or a gate from an earlier stride of this step is kept unless this stride met another.
        step.ground = support.map(|support| support.ground);
        step.door = mover.bumped_door.or(giving_way.map(|(door, _)| door)).or(step.door);
        if mover.was_blocked && !self.is_exempt_from_gates {
            step.gate = self.gate_ahead(world, stride).or(step.gate);
        }
    }

    /// Sets the body's location, and logs any change with its `reason`.
    fn set_location(&mut self, location: Location, reason: &str) {
        if location != self.location {
            let reason = if location.is_same_space(self.location) { "it moved outdoors" } else { reason };
            log::debug!(target: TRANSIT_LOG, "from {} to {location} at {:.3}: {reason}", self.location, self.feet);
            self.location = location;
        }
    }
}

/// Clamps a velocity's length to `MAX_SPEED`. A velocity that is not finite becomes zero.
#[inline]
fn limit_speed(velocity: DVec2) -> DVec2 {
    if !velocity.is_finite() {
        return DVec2::ZERO;
    }
    // Scale by the largest component first, because the squared length of a huge velocity overflows.
    let scaled = velocity / (velocity.abs().max_element() / MAX_SPEED).max(1.0);
    scaled.clamp_length_max(MAX_SPEED)
}
