//! A door's leaf: where it is, and how it swings past bodies.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::DoorId;
use crate::format::sidecar;
use crate::runtime::loaded::Loaded;
use crate::runtime::space::{Capsule, Obstacle, Pose, SKIN};
use crate::runtime::{Body, CellId};

/// The share of its swing that a leaf moves between looks for a body: about 2 cm at its edge.
const INCREMENT: f32 = 1.0 / 64.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DoorState {
    pub(super) openness: f32,
    pub(super) wants_open: bool,
    pub(super) is_locked: bool,
}

impl DoorState {
    fn goal(self) -> f32 {
        self.wants_open.into()
    }

    pub(super) fn refuses_to_open(self) -> bool {
        self.is_locked && !self.wants_open
    }
}

pub struct Leaf {
    pub id: DoorId,
    pub(super) hinge: Pose,
    /// A body stopped its last swing.
    pub(super) is_blocked: bool,
    pub(super) state: DoorState,
    /// Shut, and locked if the plan says so.
    pub(super) baked: DoorState,
    /// Where the leaf is now.
    pub(super) panel: Obstacle,
}

impl Leaf {
    pub fn new(door: &sidecar::Door, cell: CellId, house: Pose, is_locked: bool) -> Self {
        let (hinge, baked) = (house.then(door.hinge), DoorState { is_locked, ..DoorState::default() });
        Self {
            id: DoorId::new(cell, &door.key),
            hinge,
            is_blocked: false,
            state: baked,
            baked,
            panel: hinge.obstacle(door.leaf.into()),
        }
    }

    /// A leaf that stands fully open is in nobody's way.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        (self.state.openness < 1.0).then_some(&self.panel)
    }

    pub fn is_shut(&self) -> bool {
        self.state.openness == 0.0
    }

    pub(super) fn is_moving(&self) -> bool {
        self.state.openness != self.state.goal()
    }

    /// Whether no body could get through, even by opening it.
    pub fn bars_the_way(&self) -> bool {
        self.state.refuses_to_open()
    }

    pub(super) fn pose(&self, door: &sidecar::Door, openness: f32) -> Pose {
        let (sin, cos) = libm::sincos((f64::from(door.swing) * f64::from(openness)).to_radians());
        self.hinge.turned(sin, cos)
    }

    pub(super) fn set(&mut self, door: &sidecar::Door, state: DoorState) {
        (self.state, self.panel) = (state, self.pose(door, state.openness).obstacle(door.leaf.into()));
    }

    pub(super) fn swing<'b>(
        &mut self,
        door: &sidecar::Door,
        mut share: f32,
        bodies: impl Iterator<Item = &'b Body> + Clone,
    ) {
        self.is_blocked = false;
        while share > 0.0 && self.is_moving() {
            let (now, reach) = (self.state.openness, share.min(INCREMENT));
            let openness = self.state.goal().clamp(now - reach, now + reach);
            let next = self.pose(door, openness).obstacle(door.leaf.into());
            let is_in_the_way = |body: &Body| {
                let capsule = body.capsule();
                next.bounds.grown(DVec3::splat(SKIN)).overlaps(capsule.bounds()) && {
                    let gap = next.contact(capsule).gap;
                    gap < SKIN / 2.0 && self.obstacle().is_none_or(|panel| gap < panel.contact(capsule).gap)
                }
            };
            if bodies.clone().any(is_in_the_way) {
                self.is_blocked = true;
                return;
            }
            (self.state.openness, self.panel, share) = (openness, next, share - reach);
        }
    }
}

impl Loaded {
    /// If a capsule is about to press on the face that a leaf is opening toward: the way out of its swing, and then
    /// the way straight from its hinge, for when a wall would turn the first into the corner behind the leaf.
    pub fn way_round_leaf(&self, door: usize, capsule: Capsule, stride: DVec2) -> Option<[DVec2; 2]> {
        let (leaf, swing) = (&self.leaves[door], f64::from(self.data.doors[door].swing));
        let contact = leaf.obstacle().filter(|_| leaf.state.wants_open)?.contact(capsule);
        let (outward, away) = ((capsule.foot - leaf.hinge.origin).xz().normalize_or_zero(), contact.normal.xz());
        let is_ahead_of_leaf = away.perp_dot(outward) * swing > 0.0;
        let presses = contact.gap < stride.length() + 2.0 * SKIN && stride.dot(away) < 0.0;
        (is_ahead_of_leaf && presses).then(|| [(away + 2.0 * outward).normalize_or_zero(), outward])
    }
}
