//! Where houses and streets stand: frames, rectangles at any angle, and the ground that is already occupied.
//!
//! A `DVec2` here holds the world's x and z, in metres.

use glam::DVec2;

use crate::format::shapes::sin_cos_degrees;
use crate::support::geometry::{BucketGrid, Extent};
use crate::support::grid::{Edge, Rect};

/// The metres by which two houses that touch may seem to overlap because of rounding. A bake allows more than this.
const OVERLAP_TOLERANCE: f64 = 0.003;

/// A frame on the ground, such as a plan's `position` and `rotation` give.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub origin: DVec2,
    pub degrees: f64,
    /// The direction of the frame's x axis in the world.
    heading: DVec2,
}

impl Pose {
    /// A frame at the world's origin with the given rotation.
    ///
    /// The angle is rounded to a hundredth of a degree here, so that the plan file holds the exact angle in use.
    pub fn turned(degrees: f64) -> Self {
        let degrees = (degrees.rem_euclid(360.0) * 100.0).round() % 36_000.0 / 100.0;
        let (sin, cos) = sin_cos_degrees(degrees);
        Self { origin: DVec2::ZERO, degrees, heading: DVec2::new(cos, -sin) }
    }

    /// A frame at the world's origin whose x axis points along `direction`.
    pub fn along(direction: DVec2) -> Self {
        Self::turned(libm::atan2(-direction.y, direction.x).to_degrees())
    }

    /// The same rotation at another origin.
    pub fn at(self, origin: DVec2) -> Self {
        Self { origin, ..self }
    }

    /// Rotates a direction from this frame into the world.
    pub fn turn(self, direction: DVec2) -> DVec2 {
        self.heading.rotate(direction)
    }

    pub fn to_world(self, point: DVec2) -> DVec2 {
        self.origin + self.turn(point)
    }

    pub fn to_local(self, point: DVec2) -> DVec2 {
        (self.heading * DVec2::new(1.0, -1.0)).rotate(point - self.origin)
    }

    /// The rectangle between two opposite corners, which are given in this frame.
    pub fn rect_between(self, a: DVec2, b: DVec2) -> OrientedRect {
        OrientedRect { middle: self.to_world(a.midpoint(b)), heading: self.heading, half_size: (b - a).abs() / 2.0 }
    }

    /// The ground that a rectangle of this frame's grid covers.
    pub fn grid_rect(self, rect: Rect, square_size: f64) -> OrientedRect {
        let [min, max] = rect.corners().map(|corner| corner.as_dvec2() * square_size);
        self.rect_between(min, max)
    }

    /// A rectangle of the ground in front of the middle of a wall.
    pub fn ground_in_front(self, wall: Edge, square_size: f64, width: f64, depth: f64) -> OrientedRect {
        let [out, along] = [wall.side, wall.side.next()].map(|side| side.direction().as_dvec2());
        // The rectangle starts just clear of the wall, so that it does not overlap the house itself.
        let middle = wall.middle().as_dvec2() * square_size + out * 10.0 * OVERLAP_TOLERANCE;
        self.rect_between(middle - along * width / 2.0, middle + along * width / 2.0 + out * depth)
    }
}

/// A rectangle on the ground, at any angle.
#[derive(Clone, Copy, Debug)]
pub struct OrientedRect {
    middle: DVec2,
    /// The direction of the sides whose half length is `half_size.x`.
    heading: DVec2,
    half_size: DVec2,
}

impl OrientedRect {
    /// A strip along a line. It reaches as far beyond the ends of the line as it does to each side.
    pub fn strip(from: DVec2, to: DVec2, width: f64) -> Self {
        let half_size = DVec2::new(from.distance(to) + width, width) / 2.0;
        Self { middle: from.midpoint(to), heading: (to - from).normalize_or(DVec2::X), half_size }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { half_size: self.half_size + margin, ..self }
    }

    fn half_width_along(self, axis: DVec2) -> f64 {
        DVec2::new(axis.dot(self.heading), axis.perp_dot(self.heading)).abs().dot(self.half_size)
    }

    pub fn corners(self) -> [DVec2; 4] {
        let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        signs.map(|sign| self.middle + self.heading.rotate(self.half_size * DVec2::from(sign)))
    }

    pub fn extent(self) -> Extent {
        let half_width_along = DVec2::new(self.half_width_along(DVec2::X), self.half_width_along(DVec2::Y));
        Extent { min: self.middle - half_width_along, max: self.middle + half_width_along }
    }

    /// Whether two rectangles overlap by more than [`OVERLAP_TOLERANCE`], by the separating axis test.
    pub fn overlaps(self, other: Self) -> bool {
        let axes = [self.heading, self.heading.perp(), other.heading, other.heading.perp()];
        let apart = other.middle - self.middle;
        axes.into_iter().all(|axis| {
            apart.dot(axis).abs() + OVERLAP_TOLERANCE < self.half_width_along(axis) + other.half_width_along(axis)
        })
    }
}

/// A spatial index of the rectangles that houses or streets cover.
#[derive(Default)]
pub struct OccupiedGround(BucketGrid<OrientedRect>);

impl OccupiedGround {
    pub fn add(&mut self, rects: impl IntoIterator<Item = OrientedRect>) {
        for rect in rects {
            self.0.add(rect.extent(), rect);
        }
    }

    /// The rectangles whose bounding boxes overlap `extent`.
    pub fn within(&self, extent: Extent) -> impl Iterator<Item = OrientedRect> {
        self.0.within(extent).copied()
    }

    pub fn is_free(&self, rect: OrientedRect) -> bool {
        self.within(rect.extent()).all(|taken| !taken.overlaps(rect))
    }
}
