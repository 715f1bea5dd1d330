//! When a moving capsule meets a box.

use glam::DVec3;

use super::{Capsule, Contact, Obstacle};

/// Metres. A capsule stops this far from what it meets, so that the next sweep starts clear.
pub const SKIN: f64 = 0.002;
/// Metres. Near enough to the gap that is sought.
const CONVERGED: f64 = 1e-7;
/// Only a motion that just grazes needs more than a few.
const MOST_ITERATIONS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// Of the motion, that is free.
    pub share: f64,
    pub contact: Contact,
}

impl Obstacle {
    /// Conservative advancement. The gap is convex in time, so a step along its tangent never passes the contact.
    ///
    /// The capsule stops at [`SKIN`], but only if it would go on to half of that. A box that is flush with the one
    /// it slides on never comes so near, which is why seams do not catch it.
    pub fn sweep(&self, capsule: Capsule, motion: DVec3) -> Option<Impact> {
        let mut now = Impact { share: 0.0, contact: self.contact(capsule) };
        let too_near = (SKIN / 2.0).min(now.contact.gap - 2.0 * CONVERGED);
        let mut stop = None;
        for _ in 0..MOST_ITERATIONS {
            let closing = -now.contact.normal.dot(motion);
            if closing <= 0.0 {
                return None;
            }
            stop = stop.or((now.contact.gap <= SKIN + CONVERGED).then_some(now));
            if now.contact.gap <= too_near + CONVERGED {
                break;
            }
            let share = now.share + (now.contact.gap - if stop.is_some() { too_near } else { SKIN }) / closing;
            if share > 1.0 {
                return None;
            }
            now = Impact { share, contact: self.contact(capsule.moved(motion * share)) };
        }
        stop.or(Some(now))
    }
}
