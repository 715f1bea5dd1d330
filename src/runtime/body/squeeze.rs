//! Shrinks a body that is exempt from gates so that it fits through them, and grows it back afterward.

use glam::DVec2;

use super::surroundings::Surroundings;
use super::{Body, Shape};
use crate::runtime::World;

/// How much narrower and lower than an opening a squeezed body becomes, in metres, so that it need not be steered
/// exactly.
const SQUEEZE_CLEARANCE: f64 = 0.15;
/// How much a squeezed body's radius grows back in one stride, in metres. Its height grows twice as fast.
const REGROWTH: f64 = 0.02;

impl Body {
    /// Shrinks the body to the default size or less. This frees an exempt body that was placed where it does not fit.
    pub(super) fn shrink_to_default(&mut self) {
        let current = self.current_shape;
        let default = Shape::default();
        self.current_shape =
            Shape::new(current.radius().min(default.radius()), current.height().min(default.height()), current.step());
    }

    /// Shrinks an exempt body at once to fit the portals near it. A shrunken body grows back a little if there is room.
    pub(super) fn fit_gates(&mut self, world: &World) {
        if !self.is_exempt_from_gates && self.current_shape == self.shape {
            return;
        }
        let current = self.current_shape;
        let wanted = self.wanted_shape(world);
        if wanted == current {
            return;
        }
        let resized = Self { current_shape: wanted, ..*self };
        let capsule = resized.capsule();
        let surroundings = Surroundings::gather(world, &resized, REGROWTH, 0.0);
        let shrinks = wanted.radius() < current.radius() || wanted.height() < current.height();
        if shrinks || surroundings.push_out(capsule).is_none() || surroundings.depenetrate(capsule).is_some() {
            self.current_shape = wanted;
        }
    }

    /// The current shape after one stride's regrowth, limited by the body's full size and by the gates near the body.
    fn wanted_shape(&self, world: &World) -> Shape {
        let mut radius = (self.current_shape.radius() + REGROWTH).min(self.shape.radius());
        let mut height = (self.current_shape.height() + 2.0 * REGROWTH).min(self.shape.height());
        if self.is_exempt_from_gates {
            for (_, portal) in self.portals_near(world) {
                let DVec2 { x: clear_width, y: mut clear_height } = portal.gate;
                if portal.is_stair_well() {
                    // On a stair, the slopes above and below take headroom from a wide body.
                    clear_height -= self.shape.radius().min(clear_width / 2.0);
                }
                if self.shape.too_large_for(clear_width, clear_height).is_some() {
                    radius = radius.min((clear_width - SQUEEZE_CLEARANCE) / 2.0);
                    height = height.min(clear_height - SQUEEZE_CLEARANCE);
                }
            }
        }
        Shape::new(radius.min(height / 2.0), height, self.shape.step())
    }
}
