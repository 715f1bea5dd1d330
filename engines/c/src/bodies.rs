//! Walking characters.

use std::mem::MaybeUninit;

use housegen::runtime::{Body, Shape};

use crate::pointers::required;
use crate::registry::Registry;
use crate::status::{Error, HgStatus, Result, guard};
use crate::values::{HgCell, HgDoorId, HgRoomId, HgString, HgVec3, finite};
use crate::world::HgWorldId;

/// A body: an upright capsule that slides along walls, climbs steps, falls and jumps. Bodies do not collide with each other.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HgBodyId {
    pub bits: u32,
}

/// All that makes a body. Keep it in a saved game, and pass it to hg_body_create() to go on from there. Only a body
/// that is squeezing through an opening loses anything: it starts at its full size, and squeezes again.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HgBodyDef {
    /// The position of the feet.
    pub position: HgVec3,
    pub radius: f64,
    pub height: f64,
    /// The height of the highest ledge that the body walks up.
    pub step_height: f64,
    /// The downward acceleration.
    pub gravity: f64,
    /// The upward speed.
    pub vertical_speed: f64,
    /// The height of the point that the body stands on, if `is_on_ground`.
    pub ground_height: f64,
    /// The cell of the house that the body is in or on, if `has_anchor`. The body waits while that cell is not loaded.
    pub anchor: HgCell,
    pub has_anchor: bool,
    pub is_on_ground: bool,
    /// Whether the body ducks and squeezes through openings that it is too large for.
    pub is_exempt_from_gates: bool,
    /// Whether the body backs out of the way of a door that opens toward it.
    pub gives_way_to_doors: bool,
}

/// What happened in one step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgStep {
    /// The position of the feet.
    pub position: HgVec3,
    /// The normal of what the body stands on. It is zero in the air.
    pub ground_normal: HgVec3,
    /// What the body stands on is made of. It is empty on the terrain and in the air.
    pub surface: HgString,
    /// The room that the body is in.
    pub room: HgRoomId,
    /// A door that the body bumped into or gave way to, or null.
    pub door: HgDoorId,
    pub is_on_ground: bool,
    /// Whether the body has entered or left a room.
    pub has_changed_room: bool,
    /// Whether the body was stopped by an opening that it is too large for.
    pub is_too_large: bool,
    /// Whether the body stayed still because its house is not loaded.
    pub is_waiting: bool,
}

static BODIES: Registry<Body> = Registry::new("body");

impl HgBodyId {
    #[inline]
    pub(crate) fn get(self) -> Result<Body> {
        BODIES.read(self.bits, |&body| Ok(body))
    }
}

impl From<Body> for HgBodyDef {
    fn from(body: Body) -> Self {
        Self {
            position: body.position().into(),
            radius: body.shape().radius(),
            height: body.shape().height(),
            step_height: body.shape().step(),
            gravity: body.gravity,
            vertical_speed: body.vertical_speed(),
            ground_height: body.ground_height().unwrap_or_default(),
            is_on_ground: body.is_on_ground(),
            anchor: body.anchor().map(HgCell::from).unwrap_or_default(),
            has_anchor: body.anchor().is_some(),
            is_exempt_from_gates: body.is_exempt_from_gates,
            gives_way_to_doors: body.gives_way_to_doors,
        }
    }
}

/// Gives the definition of the usual body, at the origin: 0.3 m in radius and 1.8 m high.
#[unsafe(no_mangle)]
pub extern "C" fn hg_body_default_def(def: Option<&mut MaybeUninit<HgBodyDef>>) -> HgStatus {
    guard(|| {
        required(def, "def")?.write(Body::new([0.0_f64; 3]).into());
        Ok(())
    })
}

/// Makes a body. Its first step finds its room, and moves it out of anything that it overlaps.
///
/// The radius may be from 0.01 to 100, the height from twice the radius to 200, and the step height from 0 to 100.
#[unsafe(no_mangle)]
pub extern "C" fn hg_body_create(def: Option<&HgBodyDef>, body: Option<&mut MaybeUninit<HgBodyId>>) -> HgStatus {
    guard(|| {
        let def = required(def, "def")?;
        let shape = Shape::new(def.radius, def.height, def.step_height);
        if [shape.radius(), shape.height(), shape.step()] != [def.radius, def.height, def.step_height] {
            let message = "the body's size is out of range: it needs a radius from 0.01 to 100, a height from twice that to \
                200, and a step height from 0 to 100";
            return Err(Error::new(HgStatus::BadArgument, message));
        }
        let mut made = Body::new(def.position.finite("position")?)
            .with_shape(shape)
            .with_anchor(def.has_anchor.then(|| def.anchor.id()).transpose()?)
            .with_vertical_speed(finite(def.vertical_speed, "vertical_speed")?)
            .with_ground_height(def.is_on_ground.then_some(def.ground_height));
        made.gravity = finite(def.gravity, "gravity")?;
        made.is_exempt_from_gates = def.is_exempt_from_gates;
        made.gives_way_to_doors = def.gives_way_to_doors;
        required(body, "body")?.write(HgBodyId { bits: BODIES.insert(made)? });
        Ok(())
    })
}

/// Destroys a body.
#[unsafe(no_mangle)]
pub extern "C" fn hg_body_destroy(body: HgBodyId) -> HgStatus {
    guard(|| BODIES.remove(body.bits))
}

/// Gives a body as it is now.
#[unsafe(no_mangle)]
pub extern "C" fn hg_body_get_def(body: HgBodyId, def: Option<&mut MaybeUninit<HgBodyDef>>) -> HgStatus {
    guard(|| {
        required(def, "def")?.write(body.get()?.into());
        Ok(())
    })
}

/// Puts a body's feet at a point, and brings it to rest.
#[unsafe(no_mangle)]
pub extern "C" fn hg_body_teleport(body: HgBodyId, position: HgVec3) -> HgStatus {
    guard(|| {
        BODIES.write(body.bits, |body| {
            body.teleport(position.finite("position")?);
            Ok(())
        })
    })
}

/// Makes a body leave the ground at an upward speed. Nothing happens if it is in the air.
#[unsafe(no_mangle)]
pub extern "C" fn hg_body_jump(body: HgBodyId, speed: f64) -> HgStatus {
    guard(|| {
        BODIES.write(body.bits, |body| {
            body.jump(finite(speed, "speed")?);
            Ok(())
        })
    })
}

/// Moves a body at the horizontal part of `velocity` for `seconds`, under gravity.
///
/// A step allocates no memory, and gives the same bits on every machine. Many bodies may step at once.
#[unsafe(no_mangle)]
pub extern "C" fn hg_body_step(
    body: HgBodyId,
    world: HgWorldId,
    velocity: HgVec3,
    seconds: f64,
    step: Option<&mut MaybeUninit<HgStep>>,
) -> HgStatus {
    guard(|| {
        let out = required(step, "step")?;
        let (velocity, seconds) = (velocity.finite("velocity")?, finite(seconds, "seconds")?);
        world.read(|world| {
            BODIES.write(body.bits, |body| {
                let step = body.step(world, velocity, seconds);
                out.write(HgStep {
                    position: step.position.into(),
                    ground_normal: step.ground.map(|ground| ground.normal.into()).unwrap_or_default(),
                    surface: step.ground.and_then(|ground| ground.surface).unwrap_or_default().into(),
                    room: step.location.into(),
                    door: step.door.map(HgDoorId::from).unwrap_or_default(),
                    is_on_ground: step.ground.is_some(),
                    has_changed_room: step.room_change.is_some(),
                    is_too_large: step.gate.is_some(),
                    is_waiting: step.is_waiting,
                });
                Ok(())
            })
        })
    })
}
