//! Occlusion culling outdoors: one house can hide the windows of another.
//!
//! A house counts as solid here. Whatever shows through a house is found separately, when the flood goes in at one of
//! its portals and out at another.

use glam::{DMat3, DVec3};

use crate::format::shapes::Aabb;
use crate::runtime::loaded::PlacedHouse;
use crate::runtime::space::Bounds;

/// A box inside a house's walls, which hides whatever is behind it.
#[derive(Clone, Copy, Debug)]
struct Occluder {
    /// The box, along its house's axes and relative to the eye.
    bounds: Bounds,
    /// The rotation from the world's axes to the house's.
    from_world: DMat3,
    /// A sphere round the box, along the world's axes and relative to the eye.
    sphere: Sphere,
}

#[derive(Clone, Copy, Debug)]
struct Sphere {
    center: DVec3,
    radius: f64,
}

impl Sphere {
    fn around(bounds: Bounds) -> Self {
        Self { center: bounds.min.midpoint(bounds.max), radius: bounds.min.distance(bounds.max) / 2.0 }
    }
}

/// The occluders of the houses in a view.
#[derive(Clone, Debug, Default)]
pub struct Occluders {
    in_view: Vec<Occluder>,
    /// The indices in `in_view` of the occluders that may hide part of the house that was last passed to `select_for`.
    selected: Vec<usize>,
}

impl Occluders {
    pub fn clear(&mut self) {
        self.in_view.clear();
    }

    /// Adds a house's occluder boxes, which are in the house's frame. A box that contains the eye is left out.
    pub fn add(&mut self, house: &PlacedHouse, boxes: &[Aabb], eye: DVec3) {
        let from_world = house.pose.axes.transpose();
        let local_eye = from_world * (eye - house.pose.origin);
        for local in boxes {
            let bounds = Bounds { min: local.min.as_dvec3() - local_eye, max: local.max.as_dvec3() - local_eye };
            if bounds.offset_to(DVec3::ZERO) != DVec3::ZERO {
                let Sphere { center, radius } = Sphere::around(bounds);
                let sphere = Sphere { center: house.pose.axes * center, radius };
                self.in_view.push(Occluder { bounds, from_world, sphere });
            }
        }
    }

    /// Selects the occluders that `hide` will test: those whose spheres touch the cone from the eye to `house`.
    pub fn select_for(&mut self, house: &PlacedHouse, eye: DVec3) {
        let target = Sphere::around(Bounds { min: house.bounds.min - eye, max: house.bounds.max - eye });
        // A point's dot product with this vector is how far the point lies toward the target, as a fraction.
        let to_fraction = target.center / target.center.length_squared().max(f64::MIN_POSITIVE);
        let touches_cone = |sphere: Sphere| {
            let fraction = sphere.center.dot(to_fraction).clamp(0.0, 1.0);
            let reach = sphere.radius + target.radius * fraction;
            sphere.center.distance_squared(target.center * fraction) <= reach * reach
        };
        self.selected.clear();
        self.selected.extend((0..self.in_view.len()).filter(|&index| touches_cone(self.in_view[index].sphere)));
    }

    /// Whether any one selected occluder hides the whole of a rectangle, whose corners are relative to the eye.
    ///
    /// The region that a box hides is convex, so it is enough to test the corners.
    pub fn hide(&mut self, corners: [DVec3; 4]) -> bool {
        let found = self.selected.iter().position(|&index| {
            let Occluder { bounds, from_world, .. } = &self.in_view[index];
            corners.iter().all(|&corner| bounds.crossing(DVec3::ZERO, *from_world * corner).is_some())
        });
        let Some(found) = found else { return false };
        // The same occluder will most likely hide the next rectangle too, so test it first next time.
        self.selected.swap(0, found);
        true
    }
}
