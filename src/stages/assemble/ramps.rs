//! Collision ramps over doorsteps, thresholds and outdoor steps, since most engines' characters cannot step up.
//!
//! A ramp is not drawn. It rests on the edges of the doorstep, the threshold or the treads that it covers.

use glam::{Mat3, Quat, Vec2, Vec3};

use super::assembler::{Assembler, Doorstep};
use super::beam::beam;
use super::flight_fit::{RAMP_LIFT, RAMP_THICKNESS};
use super::{Placement, Solid, SolidRole};
use crate::format::shapes::{Aabb, Cuboid, Frame};
use crate::input::kit::Opening;
use crate::stages::site::{DOORSTEP_SLOPE, Envelope, Flight, MAX_DOORSTEP_RAMP};
use crate::support::grid::Edge;
use crate::support::tolerance::{ON_PLANE, PROBE, SLIVER_LENGTH};

/// The slope of a doorstep's flare along the wall, as the rise for each metre. With the ramp's own, it makes 43 degrees.
const FLARE_SLOPE: f32 = 0.5;
/// How far past a ramp's foot a round body must pass, as a share of its radius, for the ramp's side not to stop it.
const CLEAR_OF_RAMP: f32 = 0.25;

/// The upper surface of the ramp in front of a street door, in the door's frame.
pub struct DoorstepRamp {
    /// The point where the ramp starts to fall: its distance from the wall, and its height.
    head: Vec2,
    /// The distance from the ramp's head to its foot, on plan.
    run: f32,
    half_width: f32,
}

impl DoorstepRamp {
    /// The ramp's height at the distance `out` from the wall.
    pub fn height_at(&self, out: f32) -> f32 {
        self.head.y - DOORSTEP_SLOPE * (out - self.head.x).max(0.0)
    }

    /// The box that slopes from one side of the ramp to the level of its foot. `side` is -1 or 1.
    fn flare(&self, side: f32) -> Cuboid {
        let head = Vec3::new(side * self.half_width, self.head.y, self.head.x);
        let fall = Vec3::new(0.0, -DOORSTEP_SLOPE, 1.0) * self.run;
        let up = Vec3::new(side * FLARE_SLOPE, 1.0, DOORSTEP_SLOPE).normalize();
        let along = fall.normalize();
        let across = up.cross(along);
        let spread = across * (fall.y / across.y);
        Cuboid {
            center: head + (fall + spread - up * RAMP_THICKNESS) / 2.0,
            half: Vec3::new(spread.length(), RAMP_THICKNESS, fall.length()) / 2.0,
            rotation: Quat::from_mat3(&Mat3::from_cols(across, up, along)).normalize(),
        }
    }
}

impl<'k> Assembler<'_, 'k> {
    /// Adds the ramp in front of a street door. `frame` is the door's frame, lowered to y = 0. With `has_landing`, the
    /// ramp ends on the landing of the door's steps instead of on the terrain.
    pub(super) fn doorstep_ramp(&mut self, door: Edge, frame: Frame, has_landing: bool) -> DoorstepRamp {
        let floor = self.size.plinth;
        let Doorstep { width, boxes } = self.doorsteps.remove(&door).unwrap_or_default();
        let top =
            boxes.iter().map(|solid| solid.max.y).filter(|&top| top <= self.body.step() as f32).fold(0.0, f32::max);
        // The ramp must start to fall far enough from the wall for its slope to clear every box.
        let starts = boxes.iter().map(|solid| solid.max.z + (solid.max.y - top).min(0.0) / DOORSTEP_SLOPE);
        let head = Vec3::new(0.0, floor + top, starts.fold(0.0, f32::max));
        let run = match has_landing {
            true => Some((head.y + SLIVER_LENGTH) / DOORSTEP_SLOPE),
            false => self.site.ramp_run(frame, head, DOORSTEP_SLOPE, width / 2.0, MAX_DOORSTEP_RAMP),
        };
        let run = run.unwrap_or(MAX_DOORSTEP_RAMP);
        let half = Envelope::ramp_half_width(width, self.size).max(width / 2.0);
        // The level part between the wall and the ramp's head needs a box, unless one is there already.
        let fills_level_part =
            |solid: &Aabb| solid.min.z <= PROBE && solid.max.z >= head.z - ON_PLANE && solid.max.y >= top - PROBE;
        if head.z > SLIVER_LENGTH && !boxes.iter().any(fills_level_part) {
            self.collide_as_masonry(frame, Aabb::new([-half, -RAMP_THICKNESS, 0.0], [half, head.y, head.z]));
        }
        let surface = self.masonry_surface();
        self.ramp(frame, [head, head + Vec3::new(0.0, -DOORSTEP_SLOPE * run, run)], 2.0 * half, surface);
        DoorstepRamp { head: Vec2::new(head.z, head.y), run, half_width: half }
    }

    /// Adds a flare to each side of a doorstep's ramp, if the way passes over its foot, as in a narrow alley. The way
    /// lies `out` metres from the wall. A character that cannot step up would otherwise be wedged against the ramp.
    pub(super) fn doorstep_flares(&mut self, ramp: &DoorstepRamp, frame: Frame, out: f32) {
        if ramp.run > SLIVER_LENGTH && out < ramp.head.x + ramp.run + CLEAR_OF_RAMP * self.body.radius() as f32 {
            let surface = self.masonry_surface();
            let flare = |side| Solid { shape: ramp.flare(side).placed(frame), surface, role: SolidRole::Ramp };
            self.out.solids.extend([-1.0, 1.0].map(flare));
        }
    }

    /// Adds the ramp over a street door's steps. It lies on the edges of the treads, and runs on into the ground.
    /// `reach` is the distance from the wall to the middle of the landing.
    pub(super) fn flight_ramp(&mut self, flight: Flight, reach: f32) {
        let [left, right] = [-1, 1].map(|side| if side == flight.turns { reach } else { flight.half_width });
        let point = |y: f32, z: f32| Vec3::new((right - left) / 2.0, y + RAMP_LIFT, z);
        let ends = [point(0.0, flight.half_width), point(flight.lowest_tread() - flight.rise, flight.ramp_end())];
        let surface = self.masonry_surface();
        self.ramp(flight.frame, ends, left + right, surface);
    }

    /// Adds a ramp from the room up to a doorway's sill, if the doorway's collision has one that a body could step
    /// onto. An outer door that `has_floor_outside` gets a second ramp there.
    pub(super) fn threshold_ramps(&mut self, doorway: &Placement<'k>, opening: Opening, has_floor_outside: bool) {
        let frame = doorway.frame;
        let in_frame = |solid: Aabb| solid.transformed(frame.affine().inverse());
        let sill = doorway.boxes().map(in_frame).filter(|&solid| is_sill(solid, opening)).reduce(Aabb::union);
        let Some(sill) = sill.filter(|sill| sill.max.y > PROBE && sill.max.y <= self.body.step() as f32) else {
            return;
        };
        let head = Vec3::new(0.0, sill.max.y, sill.min.z);
        let toe = Vec3::new(0.0, 0.0, head.z - head.y / DOORSTEP_SLOPE);
        self.ramp(frame, [head, toe], opening.width, doorway.member.surface());
        if has_floor_outside {
            let ends = [head.with_z(sill.max.z), Vec3::Z * (sill.max.z + head.y / DOORSTEP_SLOPE)];
            self.ramp(frame, ends, opening.width, doorway.member.surface());
        }
    }

    fn ramp(&mut self, frame: Frame, [head, toe]: [Vec3; 2], width: f32, surface: &'k str) {
        if (toe.z - head.z).abs() > SLIVER_LENGTH {
            let shape = beam(frame.to_outer(toe), frame.to_outer(head), width, [RAMP_THICKNESS, 0.0]);
            self.out.solids.push(Solid { shape, surface, role: SolidRole::Ramp });
        }
    }
}

/// Whether a box, in its doorway's frame, lies across the foot of the opening.
fn is_sill(solid: Aabb, opening: Opening) -> bool {
    solid.min.x < 0.0 && solid.max.x > 0.0 && solid.max.y < opening.height / 2.0
}
