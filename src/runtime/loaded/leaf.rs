//! A door's leaf, the part that swings: its state, its collision box, and how it moves without pushing a body.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::format::sidecar;
use crate::runtime::space::{Capsule, Obstacle, Pose, SKIN};
use crate::runtime::{CellId, DoorId};

/// The fraction of its full swing that a leaf moves between tests for a body in its way: about 2 cm at its edge.
const SWING_INCREMENT: f32 = 1.0 / 64.0;

/// The part of a door that a game can change, and that is kept when the door's cell is unloaded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DoorState {
    /// How far open the door is, from 0 (shut) to 1 (fully open).
    pub openness: f32,
    /// Whether the door's last order was to open.
    pub wants_open: bool,
    pub is_locked: bool,
}

impl DoorState {
    fn target_openness(self) -> f32 {
        self.wants_open.into()
    }

    /// Whether the lock keeps the door from opening. A lock has no effect on a door that is open or opening already.
    pub fn refuses_to_open(self) -> bool {
        self.is_locked && !self.wants_open
    }
}

/// The horizontal directions in which a body can get out of the way of an opening leaf.
#[derive(Clone, Copy)]
pub struct SwingEscape {
    /// The direction to try first: away from both the leaf's face and its hinge.
    pub preferred: DVec2,
    /// The direction straight away from the hinge. It is for when a wall would deflect a body that takes the preferred
    /// direction into the corner behind the leaf.
    pub from_hinge: DVec2,
}

pub struct Leaf {
    pub id: DoorId,
    pub hinge: Pose,
    /// Whether a body stopped the leaf the last time that it swung.
    pub is_blocked: bool,
    pub state: DoorState,
    /// The state that the door starts in: shut, and locked if the plan says so.
    pub(super) baked_state: DoorState,
    /// The leaf's collision box, at its current angle.
    pub panel: Obstacle,
}

impl Leaf {
    pub(super) fn new(door: &sidecar::Door, cell: CellId, house: Pose, is_locked: bool) -> Self {
        let hinge = house.then(door.hinge);
        let baked_state = DoorState { is_locked, ..DoorState::default() };
        Self {
            id: DoorId::new(cell, &door.key),
            hinge,
            is_blocked: false,
            state: baked_state,
            baked_state,
            panel: hinge.obstacle(door.leaf.into()),
        }
    }

    /// The box that blocks bodies and casts. A leaf that is fully open blocks nothing, and has none.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        (self.state.openness < 1.0).then_some(&self.panel)
    }

    pub fn is_shut(&self) -> bool {
        self.state.openness == 0.0
    }

    pub fn is_moving(&self) -> bool {
        self.state.openness != self.state.target_openness()
    }

    /// Whether a body cannot get through the doorway, even by opening the door.
    pub fn is_impassable(&self) -> bool {
        self.state.refuses_to_open()
    }

    /// The leaf's frame when the door is open by the fraction `openness`.
    pub fn pose(&self, door: &sidecar::Door, openness: f32) -> Pose {
        let (sin, cos) = libm::sincos((f64::from(door.swing) * f64::from(openness)).to_radians());
        self.hinge.turned(sin, cos)
    }

    pub(super) fn set_state(&mut self, door: &sidecar::Door, state: DoorState) {
        self.state = state;
        self.panel = self.pose(door, state.openness).obstacle(door.leaf.into());
    }

    /// Moves the leaf toward its target by at most `fraction` of a full swing. It stops short of any of `bodies`.
    pub fn swing(&mut self, door: &sidecar::Door, fraction: f32, bodies: impl Iterator<Item = Capsule> + Clone) {
        self.is_blocked = false;
        let mut remaining = fraction;
        while remaining > 0.0 && self.is_moving() {
            let current = self.state.openness;
            let increment = remaining.min(SWING_INCREMENT);
            let openness = self.state.target_openness().clamp(current - increment, current + increment);
            let moved_panel = self.pose(door, openness).obstacle(door.leaf.into());
            if bodies.clone().any(|body| self.would_push(&moved_panel, body)) {
                self.is_blocked = true;
                return;
            }
            self.state.openness = openness;
            self.panel = moved_panel;
            remaining -= increment;
        }
    }

    /// Whether moving the leaf to `moved_panel` would press it into a body. A leaf may always move away from a body.
    #[inline]
    fn would_push(&self, moved_panel: &Obstacle, body: Capsule) -> bool {
        if !moved_panel.bounds.grown(DVec3::splat(SKIN)).overlaps(body.bounds()) {
            return false;
        }
        let gap = moved_panel.contact(body).gap;
        gap < SKIN / 2.0 && self.obstacle().is_none_or(|panel| gap < panel.contact(body).gap)
    }

    /// The way out of the leaf's swing, if the leaf is opening toward `body` and `stride` would press the body against
    /// it.
    pub fn escape(&self, door: &sidecar::Door, body: Capsule, stride: DVec2) -> Option<SwingEscape> {
        let contact = self.obstacle().filter(|_| self.state.wants_open)?.contact(body);
        let from_hinge = (body.foot - self.hinge.origin).xz().normalize_or_zero();
        let from_face = contact.normal.xz();
        let is_ahead_of_leaf = from_face.perp_dot(from_hinge) * f64::from(door.swing) > 0.0;
        let presses = contact.gap < stride.length() + 2.0 * SKIN && stride.dot(from_face) < 0.0;
        (is_ahead_of_leaf && presses)
            .then(|| SwingEscape { preferred: (from_face + 2.0 * from_hinge).normalize_or_zero(), from_hinge })
    }
}
