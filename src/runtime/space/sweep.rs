//! Finds when a moving capsule meets a box.

use glam::DVec3;

use super::{Capsule, Contact, Obstacle};

/// The gap, in metres, at which a capsule stops short of what it meets, so that its next sweep starts clear.
pub const SKIN: f64 = 0.002;
/// A sweep has converged when the gap is within this many metres of the gap that it aims for.
const TOLERANCE: f64 = 1e-7;
/// The limit on a sweep's iterations. Only a motion that barely grazes a box needs more than a few.
const MAX_ITERATIONS: usize = 32;

/// Where a motion was stopped.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// The fraction of the motion, from 0 to 1, that is free.
    pub fraction: f64,
    pub contact: Contact,
}

impl Obstacle {
    /// Sweeps a capsule against the box by conservative advancement. The gap is a convex function of time, so a step
    /// along its tangent never passes the contact.
    ///
    /// The capsule stops at a gap of [`SKIN`], but only if the motion would go on to close half of that gap. A box that
    /// is flush with the box that the capsule slides on never comes so near, which is why seams do not catch the
    /// capsule.
    pub fn sweep(&self, capsule: Capsule, motion: DVec3) -> Option<Impact> {
        let mut current = Impact { fraction: 0.0, contact: self.contact(capsule) };
        let blocking_gap = (SKIN / 2.0).min(current.contact.gap - 2.0 * TOLERANCE);
        let mut at_skin = None;
        for _ in 0..MAX_ITERATIONS {
            let closing_speed = -current.contact.normal.dot(motion);
            if closing_speed <= 0.0 {
                return None;
            }
            if at_skin.is_none() && current.contact.gap <= SKIN + TOLERANCE {
                at_skin = Some(current);
            }
            if current.contact.gap <= blocking_gap + TOLERANCE {
                break;
            }
            let target_gap = if at_skin.is_some() { blocking_gap } else { SKIN };
            let fraction = current.fraction + (current.contact.gap - target_gap) / closing_speed;
            if fraction > 1.0 {
                return None;
            }
            current = Impact { fraction, contact: self.contact(capsule.moved(motion * fraction)) };
        }
        at_skin.or(Some(current))
    }
}
