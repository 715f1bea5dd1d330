//! The geometry that narrows a view to a portal. Every point here is relative to the eye.

use glam::{DMat3, DVec3};

use crate::format::shapes::Aabb;

/// How far each clip plane is moved outward in tests, in metres, so that rounding never hides anything.
pub const PLANE_TOLERANCE: f64 = 1e-3;
/// A box within this many metres of the eye does not narrow the view, because its outline would be numerically
/// unstable.
const MIN_OUTLINE_DISTANCE: f64 = 0.05;
/// An edge of a clipped polygon that is no longer than this many metres makes no clip plane.
const MIN_EDGE_LENGTH: f64 = PLANE_TOLERANCE / 100.0;

/// One side of a frustum. The points with `normal · point >= offset` are inside it.
#[derive(Clone, Copy, Debug)]
pub struct ClipPlane {
    pub normal: DVec3,
    pub offset: f64,
}

impl ClipPlane {
    pub fn through_eye(normal: DVec3) -> Self {
        Self { normal, offset: 0.0 }
    }

    pub fn is_through_eye(&self) -> bool {
        self.offset == 0.0
    }

    pub fn rotated(self, rotation: DMat3) -> Self {
        Self { normal: rotation * self.normal, ..self }
    }
}

/// A box along a house's axes, with its centre relative to the eye.
#[derive(Clone, Copy)]
pub struct EyeBox {
    center: DVec3,
    half: DVec3,
}

impl EyeBox {
    /// Makes a box relative to the eye. Both `bounds` and `eye` are in the house's frame.
    pub fn new(bounds: Aabb, eye: DVec3) -> Self {
        let min = bounds.min.as_dvec3();
        let max = bounds.max.as_dvec3();
        Self { center: min.midpoint(max) - eye, half: (max - min) / 2.0 }
    }

    /// How far from the eye the box's farthest corner lies along a direction.
    pub fn max_along(self, direction: DVec3) -> f64 {
        direction.dot(self.center) + direction.abs().dot(self.half)
    }

    /// The distance from the eye to the nearest point of the box.
    pub fn distance(self) -> f64 {
        (self.center.abs() - self.half).max(DVec3::ZERO).length()
    }

    /// Whether the box may overlap a frustum. The test is conservative: it can pass a box that lies just off a corner.
    pub fn overlaps(self, frustum: &[ClipPlane]) -> bool {
        frustum.iter().all(|plane| self.max_along(plane.normal) >= plane.offset - PLANE_TOLERANCE)
    }

    /// A rectangle that covers the whole box as the eye sees it, and a clip plane that keeps what lies beyond the
    /// rectangle.
    ///
    /// The rectangle lies in the plane of one of the box's near faces. There is none if the eye is in or beside the
    /// box.
    pub fn outline(self) -> Option<([DVec3; 4], ClipPlane)> {
        let clearance = self.center.abs() - self.half;
        let thinnest = self.half.min_position();
        let axis =
            [thinnest, clearance.max_position()].into_iter().find(|&axis| clearance[axis] > MIN_OUTLINE_DISTANCE)?;
        let min = self.center - self.half;
        let max = self.center + self.half;
        // Projecting the far face onto the plane of the near face scales it by this much.
        let far_scale = clearance[axis] / (clearance[axis] + 2.0 * self.half[axis]);
        let mut corners = [min.min(min * far_scale), max.max(max * far_scale)];
        let normal = DVec3::AXES[axis] * self.center[axis].signum();
        for corner in &mut corners {
            corner[axis] = normal[axis] * clearance[axis];
        }
        Some((rectangle(corners, axis), ClipPlane { normal, offset: clearance[axis] }))
    }

    /// Treats the box as an opaque board across the direction `onward`, and returns five half-spaces that together
    /// contain everything that the board does not hide. Four lie past the board's edges, and the fifth is on the eye's
    /// side of its back face. There are none if the eye is too near the board, or past it.
    pub fn unoccluded_regions(self, onward: DVec3) -> Option<[ClipPlane; 5]> {
        let axis = onward.abs().max_position();
        let distance_ahead = -self.max_along(-onward);
        if distance_ahead < MIN_OUTLINE_DISTANCE {
            return None;
        }
        let half = self.half * (DVec3::ONE - DVec3::AXES[axis]);
        let [a, b, c, d] = rectangle([self.center - half, self.center + half], axis);
        let past_edge = |from: DVec3, to: DVec3| {
            let normal = from.cross(to).try_normalize()?;
            Some(ClipPlane::through_eye(normal * -normal.dot(self.center).signum()))
        };
        let before_back_face = ClipPlane { normal: -onward, offset: -self.max_along(onward) };
        Some([past_edge(a, b)?, past_edge(b, c)?, past_edge(c, d)?, past_edge(d, a)?, before_back_face])
    }
}

/// The four corners, in order, of the rectangle that has these two opposite corners and is flat along `flat_axis`.
fn rectangle([min, max]: [DVec3; 2], flat_axis: usize) -> [DVec3; 4] {
    let side = (max - min) * DVec3::AXES[(flat_axis + 1) % 3];
    [min, min + side, max, max - side]
}

/// Clips a portal's outline to a frustum. It keeps its buffers, so that clipping does not allocate.
#[derive(Clone, Debug, Default)]
pub struct PolygonClipper {
    /// The convex polygon that the last call of `clip` left.
    corners: Vec<DVec3>,
    /// A second buffer, which receives the corners that one plane keeps.
    kept: Vec<DVec3>,
}

impl PolygonClipper {
    /// Clips a rectangle to a frustum, and returns whether any of it is left.
    ///
    /// The rectangle stands in for a box that lies behind it, so only the planes that pass through the eye may clip it.
    pub fn clip<'p>(&mut self, rectangle: [DVec3; 4], frustum: impl Iterator<Item = &'p ClipPlane>) -> bool {
        let Self { corners, kept } = self;
        corners.clear();
        corners.extend(rectangle);
        for plane in frustum.filter(|plane| plane.is_through_eye()) {
            let depth = |corner: DVec3| plane.normal.dot(corner) + PLANE_TOLERANCE;
            if corners.iter().all(|&corner| depth(corner) >= 0.0) {
                continue;
            }
            kept.clear();
            for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let depth_a = depth(a);
                let depth_b = depth(b);
                if depth_a >= 0.0 {
                    kept.push(a);
                }
                if (depth_a >= 0.0) != (depth_b >= 0.0) {
                    kept.push(a.lerp(b, depth_a / (depth_a - depth_b)));
                }
            }
            std::mem::swap(corners, kept);
        }
        corners.len() >= 3
    }

    /// The planes of the frustum from the eye through the polygon that the last call of `clip` left.
    pub fn frustum(&self) -> impl Iterator<Item = ClipPlane> {
        let toward_center: DVec3 = self.corners.iter().sum();
        let edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let long_edges = edges.filter(|(a, b)| a.distance(**b) > MIN_EDGE_LENGTH);
        let normals = long_edges.filter_map(|(a, b)| a.cross(*b).try_normalize());
        normals.map(move |normal| ClipPlane::through_eye(normal * normal.dot(toward_center).signum()))
    }
}
