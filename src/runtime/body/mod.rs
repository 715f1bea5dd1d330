//! The character controller: an upright capsule that slides, climbs steps, falls and jumps.
//!
//! `step` cuts a step into short strides. For each stride, `surroundings` gathers what the body could touch, and
//! `motion` moves the capsule against that.

mod gates;
mod motion;
mod shape;
mod squeeze;
mod step;
mod surroundings;

use glam::{DVec3, Vec3Swizzles};

pub use gates::Gate;
pub use motion::Ground;
pub use shape::{Shape, TooLarge};
pub use step::{RoomChange, Step};

use super::space::Capsule;
use super::{CELL_SIZE, CellId, Location, Point};

/// The fastest that a body can rise or fall, in metres a second.
const TERMINAL_SPEED: f64 = 55.0;
/// A saved anchor is ignored if the body is this many metres or more from the centre of the anchor's cell, since no
/// house is expected to extend so far.
const MAX_ANCHOR_DISTANCE: f64 = 256.0;
/// The `log` target under which changes of location are traced.
const TRANSIT_LOG: &str = "housegen::transit";

/// A walking character: an upright capsule that slides along walls, climbs steps, falls and jumps.
///
/// Move it with [`step`](Self::step). A body is a small value that borrows nothing, so you can copy it to try a move or
/// to keep a history. Bodies do not collide with each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// The body's downward acceleration, in metres a second squared. The default is 9.81.
    pub gravity: f64,
    /// Whether the body can pass doorways and passages that it is too large for. The default is false.
    ///
    /// An exempt body ducks and squeezes to the size of such a [`Gate`] while it is near, and grows back afterward.
    pub is_exempt_from_gates: bool,
    /// Whether the body backs out of the way of a door that is opening toward it, and then walks on. The default is
    /// true.
    ///
    /// If this is false, the body and the door wait for each other until the game steers the body away.
    pub gives_way_to_doors: bool,
    shape: Shape,
    /// The shape that collides now. It is smaller than `shape` while the body squeezes through a gate.
    current_shape: Shape,
    feet: DVec3,
    vertical_speed: f64,
    /// The height of the point that the body stands on, or `None` while the body is in the air.
    ground_height: Option<f64>,
    location: Location,
    anchor: Option<CellId>,
    /// The world's revision when `location` was last known to be right. `None` makes the next step find the location.
    world_revision: Option<u64>,
}

impl Body {
    /// Makes a body of the default [`Shape`], with its feet at `position`.
    ///
    /// The body's first step finds its room and its ground, and moves it out of anything that it overlaps. A position
    /// that is not finite is replaced by the origin.
    pub fn new(position: impl Point) -> Self {
        let position = position.to_dvec3();
        let feet = if position.is_finite() { position } else { DVec3::ZERO };
        Self {
            gravity: 9.81,
            is_exempt_from_gates: false,
            gives_way_to_doors: true,
            shape: Shape::default(),
            current_shape: Shape::default(),
            feet,
            vertical_speed: 0.0,
            ground_height: None,
            location: Location::outdoors(feet),
            anchor: None,
            world_revision: None,
        }
    }

    /// Returns the body with a different size.
    pub fn with_shape(self, shape: Shape) -> Self {
        Self { shape, current_shape: shape, world_revision: None, ..self }
    }

    /// Returns the body with the [`location`](Self::location) from a saved game.
    ///
    /// If the location is a room, the body waits until that room's cell is loaded. A wrong location does no harm: the
    /// body finds the right one when it first moves.
    pub fn with_location(self, location: Location) -> Self {
        Self { location, ..self.with_anchor(location.room().map(|_| location.cell())) }
    }

    /// Returns the body with the [`anchor`](Self::anchor) from a saved game.
    ///
    /// The body waits until that cell is loaded. Unlike [`with_location`](Self::with_location), this also works for a
    /// body that was saved on a roof.
    pub fn with_anchor(self, anchor: Option<CellId>) -> Self {
        let is_near = |cell: &CellId| (self.feet - cell.origin() - CELL_SIZE / 2.0).xz().length() < MAX_ANCHOR_DISTANCE;
        Self { anchor: anchor.filter(is_near), world_revision: None, ..self }
    }

    /// Returns the body in the air, with the [`vertical_speed`](Self::vertical_speed) from a saved game.
    pub fn with_vertical_speed(self, speed: f64) -> Self {
        Self {
            vertical_speed: if speed.is_nan() { 0.0 } else { speed.clamp(-TERMINAL_SPEED, TERMINAL_SPEED) },
            ground_height: None,
            ..self
        }
    }

    /// Returns the body standing, with the [`ground_height`](Self::ground_height) from a saved game. It can then jump, or
    /// go down a stair, in its very first step. A height that the body could not be touching leaves it in the air.
    pub fn with_ground_height(self, height: Option<f64>) -> Self {
        Self { ground_height: height.filter(|height| (height - self.feet.y).abs() <= self.shape.radius()), ..self }
    }

    /// Puts the body's feet at `position`, and brings the body to rest. A position that is not finite is ignored.
    pub fn teleport(&mut self, position: impl Point) {
        let feet = position.to_dvec3();
        if feet.is_finite() {
            *self = Self {
                current_shape: self.shape,
                feet,
                vertical_speed: 0.0,
                ground_height: None,
                location: Location::outdoors(feet),
                anchor: None,
                world_revision: None,
                ..*self
            };
        }
    }

    /// The cell of the house that the body is in, is standing on, or has jumped from.
    ///
    /// The body does not move while that cell is unloaded, so it cannot fall through the missing floor. A body that
    /// stands on the terrain has no anchor.
    pub fn anchor(&self) -> Option<CellId> {
        self.anchor
    }

    /// The position of the body's feet.
    pub fn position(&self) -> DVec3 {
        self.feet
    }

    /// The room or outdoor square that the body was in after its last step.
    pub fn location(&self) -> Location {
        self.location
    }

    /// The body's full size. This does not change while the body squeezes through a gate.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Whether the body is standing on something, as of its last step or jump.
    pub fn is_on_ground(&self) -> bool {
        self.ground_height.is_some()
    }

    /// The height of the point that the body stands on, or `None` in the air. On a slope or an edge it is above the feet.
    pub fn ground_height(&self) -> Option<f64> {
        self.ground_height
    }

    /// The body's upward speed, in metres a second. It is negative while the body falls.
    pub fn vertical_speed(&self) -> f64 {
        self.vertical_speed
    }

    /// Makes the body leave the ground at an upward `speed`, in metres a second, and returns whether it did.
    ///
    /// Nothing happens if the body is already in the air, or if the speed is not positive.
    pub fn jump(&mut self, speed: f64) -> bool {
        let jumps = self.is_on_ground() && speed > 0.0;
        if jumps {
            self.ground_height = None;
            self.vertical_speed = speed.min(TERMINAL_SPEED);
        }
        jumps
    }

    pub(super) fn capsule(&self) -> Capsule {
        self.current_shape.capsule_at(self.feet)
    }
}
