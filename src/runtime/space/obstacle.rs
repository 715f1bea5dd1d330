//! The exact distance from an upright capsule to a box.

use glam::{DMat3, DVec3};

use super::Bounds;

/// A distance under this many metres counts as zero: it is too small to give a direction.
const ZERO_DISTANCE: f64 = 1e-9;

/// An upright capsule: the volume that a sphere sweeps as it moves up by `length`.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    /// The centre of the capsule's lowest sphere.
    pub foot: DVec3,
    /// The distance between the centres of the lowest and highest spheres.
    pub length: f64,
    pub radius: f64,
}

impl Capsule {
    pub fn moved(self, by: DVec3) -> Self {
        Self { foot: self.foot + by, ..self }
    }

    /// The capsule's lowest point, which is where a body's feet are.
    pub fn bottom(self) -> DVec3 {
        self.foot - DVec3::Y * self.radius
    }

    pub fn bounds(self) -> Bounds {
        Bounds { min: self.foot, max: self.foot + DVec3::Y * self.length }.grown(DVec3::splat(self.radius))
    }
}

/// The closest approach between a capsule and a box or the terrain.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The distance between the two surfaces. It is negative when they overlap.
    pub gap: f64,
    /// The point on the box or the terrain that is nearest to the capsule.
    pub point: DVec3,
    /// The unit vector from `point` toward the capsule.
    pub normal: DVec3,
    /// The normal of the most upward-facing face at `point`. On the edge of a step this is the tread's normal, whereas
    /// `normal` leans toward the capsule.
    pub face: DVec3,
}

/// A collision box in the world, at any rotation.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub center: DVec3,
    pub axes: DMat3,
    /// Half the box's size, along each of `axes`.
    pub half: DVec3,
    pub bounds: Bounds,
}

impl Obstacle {
    pub fn new(center: DVec3, axes: DMat3, half: DVec3) -> Self {
        Self { center, axes, half, bounds: Bounds::at(center).grown(axes.abs() * half) }
    }

    /// The closest approach between the box and a capsule. This is always inlined, so that a caller pays only for the
    /// fields that it reads.
    #[inline(always)]
    pub fn contact(&self, capsule: Capsule) -> Contact {
        // Work in the box's frame, where the capsule's axis is the segment from `start` to `start + axis`.
        let to_local = self.axes.transpose();
        let start = to_local * (capsule.foot - self.center);
        let axis = to_local.y_axis * capsule.length;
        let on_axis = start + axis * self.nearest_fraction(start, axis);
        let on_box = on_axis.max(-self.half).min(self.half);
        let offset = on_axis - on_box;
        let distance = on_axis.distance(on_box);
        if distance < ZERO_DISTANCE {
            return self.deep_contact(start, axis, capsule);
        }
        let normal = self.axes * offset / distance;
        let mut face = DVec3::NEG_INFINITY;
        for i in 0..3 {
            let candidate = self.axes.col(i) * offset[i].signum();
            if offset[i] != 0.0 && candidate.y.total_cmp(&face.y).is_ge() {
                face = candidate;
            }
        }
        Contact { gap: distance - capsule.radius, point: self.center + self.axes * on_box, normal, face }
    }

    /// The fraction along a segment, given in the box's frame, at which the segment is nearest to the box.
    ///
    /// The squared distance is convex, and its slope is linear between the points where the segment crosses the plane
    /// of a face. So the root of the slope can be bracketed between two such points, and then found exactly.
    fn nearest_fraction(&self, start: DVec3, axis: DVec3) -> f64 {
        let slope_at = |fraction: f64| {
            let point = start + axis * fraction;
            (point - point.max(-self.half).min(self.half)).dot(axis)
        };
        let mut low = 0.0;
        let mut high = 1.0;
        let mut low_slope = slope_at(low);
        let mut high_slope = slope_at(high);
        if low_slope >= 0.0 {
            return 0.0;
        }
        if high_slope < 0.0 {
            return 1.0;
        }
        for i in (0..3).filter(|&i| axis[i] != 0.0) {
            for fraction in [-self.half[i], self.half[i]].map(|plane| (plane - start[i]) / axis[i]) {
                if low < fraction && fraction < high {
                    let slope = slope_at(fraction);
                    if slope < 0.0 {
                        low = fraction;
                        low_slope = slope;
                    } else {
                        high = fraction;
                        high_slope = slope;
                    }
                }
            }
        }
        low + (high - low) * low_slope / (low_slope - high_slope)
    }

    /// The contact for a capsule whose axis is inside the box. Its normal is that of the face with the shortest way
    /// out.
    fn deep_contact(&self, start: DVec3, axis: DVec3, capsule: Capsule) -> Contact {
        let middle = start + axis / 2.0;
        let depths = self.half + axis.abs() / 2.0 - middle.abs();
        let i = depths.min_position();
        let normal = self.axes.col(i) * middle[i].signum();
        Contact { gap: -depths[i] - capsule.radius, point: capsule.foot, normal, face: normal }
    }

    /// The fraction of `motion` at which a moving point enters the box, and the box's normal there.
    ///
    /// A point that starts inside hits at 0. A point that starts on the surface and moves away misses, so that a ray
    /// can be cast from an earlier hit.
    pub fn ray(&self, from: DVec3, motion: DVec3) -> Option<(f64, DVec3)> {
        let to_local = self.axes.transpose();
        let start = to_local * (from - self.center);
        let local_motion = to_local * motion;
        let [enter, leave] = Bounds { min: -self.half, max: self.half }.crossing(start, local_motion)?;
        if enter == 0.0 && leave * motion.length() < ZERO_DISTANCE {
            return None;
        }
        let point = start + local_motion * enter;
        let i = (point.abs() - self.half).max_position();
        Some((enter, self.axes.col(i) * point[i].signum()))
    }
}

#[cfg(test)]
mod tests {
    use glam::DQuat;

    use super::*;

    #[test]
    fn the_gap_is_the_least_over_the_whole_axis() {
        let axes = DMat3::from_quat(DQuat::from_xyzw(0.3, 0.5, -0.2, 0.7).normalize());
        let obstacle = Obstacle::new(DVec3::ZERO, axes, DVec3::new(1.0, 0.1, 0.6));
        let mut compared = 0;
        for i in 0..729 {
            let foot = DVec3::new(f64::from(i % 9), f64::from(i / 9 % 9) - 1.5, f64::from(i / 81)) * 0.45 - 1.8;
            let distance = |step: i32| {
                let point = axes.transpose() * (foot + DVec3::Y * f64::from(step) * 0.001);
                (point.abs() - obstacle.half).max(DVec3::ZERO).length()
            };
            let sampled = (0..=1200).map(distance).fold(f64::INFINITY, f64::min);
            let gap = obstacle.contact(Capsule { foot, length: 1.2, radius: 0.3 }).gap;
            assert!(if sampled > 0.01 { (gap + 0.3 - sampled).abs() < 1e-4 } else { gap < -0.28 }, "{foot}");
            compared += usize::from(sampled > 0.01);
        }
        assert!(compared > 500);
    }
}
