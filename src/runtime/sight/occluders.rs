//! Houses that stand between the eye and another's windows.
//!
//! A house counts as solid here. What shows through it is found by the beams that go in at its gaps and out again.

use glam::{DMat3, DVec3};

use crate::format::shapes::Aabb;
use crate::runtime::loaded::HouseSpace;
use crate::runtime::space::Bounds;

/// A box inside a house's walls.
#[derive(Clone, Copy, Debug)]
struct Occluder {
    /// Along the house's axes, relative to the eye.
    bounds: Bounds,
    from_world: DMat3,
    ball: Ball,
}

/// Round a box, relative to the eye.
#[derive(Clone, Copy, Debug)]
struct Ball {
    middle: DVec3,
    radius: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Occluders {
    in_view: Vec<Occluder>,
    /// Indices of those that may hide some of the house that is being looked at.
    in_the_way: Vec<usize>,
}

impl Occluders {
    pub fn clear(&mut self) {
        self.in_view.clear();
    }

    pub fn add(&mut self, house: &HouseSpace, boxes: &[Aabb], eye: DVec3) {
        let from_world = house.pose.axes.transpose();
        let eye = from_world * (eye - house.pose.origin);
        self.in_view.extend(boxes.iter().filter_map(|solid| {
            let bounds = Bounds { min: solid.min.as_dvec3() - eye, max: solid.max.as_dvec3() - eye };
            let ball = Ball::round(bounds);
            let ball = Ball { middle: house.pose.axes * ball.middle, ..ball };
            (bounds.offset_to(DVec3::ZERO) != DVec3::ZERO).then_some(Occluder { bounds, from_world, ball })
        }));
    }

    pub fn aim_at(&mut self, house: &HouseSpace, eye: DVec3) {
        let target = Ball::round(Bounds { min: house.bounds.min - eye, max: house.bounds.max - eye });
        let per_metre = target.middle / target.middle.length_squared().max(f64::MIN_POSITIVE);
        let is_near_line = |ball: Ball| {
            let along = ball.middle.dot(per_metre).clamp(0.0, 1.0);
            let reach = ball.radius + target.radius * along;
            ball.middle.distance_squared(target.middle * along) <= reach * reach
        };
        self.in_the_way.clear();
        self.in_the_way.extend((0..self.in_view.len()).filter(|&index| is_near_line(self.in_view[index].ball)));
    }

    /// Whether one box hides a whole rectangle, which is relative to the eye. A box's shadow is convex, so the corners
    /// tell.
    pub fn hide(&mut self, corners: [DVec3; 4]) -> bool {
        let hider = self.in_the_way.iter().position(|&index| {
            let Occluder { bounds, from_world, .. } = &self.in_view[index];
            corners.iter().all(|&corner| bounds.crossing(DVec3::ZERO, *from_world * corner).is_some())
        });
        // It will most likely hide the next one too.
        hider.inspect(|&hider| self.in_the_way.swap(0, hider)).is_some()
    }
}

impl Ball {
    fn round(bounds: Bounds) -> Self {
        Self { middle: bounds.min.midpoint(bounds.max), radius: bounds.min.distance(bounds.max) / 2.0 }
    }
}
