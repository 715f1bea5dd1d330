//! A body's size, and whether it fits through an opening.

use glam::DVec3;

use crate::runtime::space::{Capsule, SKIN};

/// The smallest radius that a body may have, in metres.
const MIN_RADIUS: f64 = 0.01;
/// The largest radius or step height that a body may have, in metres. A body may be twice this tall.
const MAX_SIZE: f64 = 100.0;

/// The size of a body, in metres. The default has radius 0.3, height 1.8 and step height 0.35.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    radius: f64,
    height: f64,
    step: f64,
}

/// The reason that a body does not fit through an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TooLarge {
    /// The body is wider than the opening. It may be too tall as well.
    Wide,
    /// The body is narrow enough, but is taller than the opening.
    Tall,
}

impl Default for Shape {
    fn default() -> Self {
        Self { radius: 0.3, height: 1.8, step: 0.35 }
    }
}

impl Shape {
    /// The steepest ground that a planned path may cross, as rise over run. A body can climb very slightly more.
    #[cfg(feature = "bake")]
    pub(crate) const MAX_GRADIENT: f64 = 1.1;

    /// Makes a shape from a capsule's radius and total height, and the height of the highest ledge that it can step
    /// onto.
    ///
    /// Each size is clamped: the radius to between 0.01 and 100, the height to between twice the radius and 200, and
    /// the step to between 0 and 100.
    pub fn new(radius: f64, height: f64, step: f64) -> Self {
        // Unlike `f64::clamp`, this turns NaN into the minimum.
        let clamp = |value: f64, min: f64, max: f64| if value >= min { value.min(max) } else { min };
        let radius = clamp(radius, MIN_RADIUS, MAX_SIZE);
        Self { radius, height: clamp(height, 2.0 * radius, 2.0 * MAX_SIZE), step: clamp(step, 0.0, MAX_SIZE) }
    }

    /// The radius of the body's capsule.
    pub fn radius(self) -> f64 {
        self.radius
    }

    /// The body's height, from its feet to the top of its head.
    pub fn height(self) -> f64 {
        self.height
    }

    /// The height of the highest ledge that the body can walk up or down.
    pub fn step(self) -> f64 {
        self.step
    }

    pub(super) fn capsule_at(self, feet: DVec3) -> Capsule {
        Capsule { foot: feet + DVec3::Y * self.radius, length: self.height - 2.0 * self.radius, radius: self.radius }
    }

    /// Why the body cannot pass an opening of this size, or `None` if it can. It needs a gap of `SKIN` on every side.
    pub(crate) fn too_large_for(self, width: f64, height: f64) -> Option<TooLarge> {
        if 2.0 * (self.radius + SKIN) > width {
            Some(TooLarge::Wide)
        } else if self.height + 2.0 * SKIN > height {
            Some(TooLarge::Tall)
        } else {
            None
        }
    }
}
