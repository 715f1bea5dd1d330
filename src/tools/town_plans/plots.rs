//! Ground that is taken, as rectangles at any angle.

use glam::DVec2;

use crate::format::shapes::sin_cos_degrees;
use crate::support::geometry::{Buckets, Extent};
use crate::support::grid::{Edge, Rect};

/// Metres by which two houses that touch may seem to overlap, after rounding. A bake allows more.
pub const ROUNDING: f64 = 0.003;

/// A plan's `position` and `rotation`.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub origin: DVec2,
    pub degrees: f64,
    /// Its x axis.
    heading: DVec2,
}

impl Pose {
    /// The angle is rounded at once, so that the file says what was fitted.
    pub fn turned(degrees: f64) -> Self {
        let degrees = (degrees.rem_euclid(360.0) * 100.0).round() % 36_000.0 / 100.0;
        let (sin, cos) = sin_cos_degrees(degrees);
        Self { origin: DVec2::ZERO, degrees, heading: DVec2::new(cos, -sin) }
    }

    /// With its x axis along a direction.
    pub fn along(direction: DVec2) -> Self {
        Self::turned(libm::atan2(-direction.y, direction.x).to_degrees())
    }

    pub fn at(self, origin: DVec2) -> Self {
        Self { origin, ..self }
    }

    pub fn turn(self, direction: DVec2) -> DVec2 {
        self.heading.rotate(direction)
    }

    pub fn to_world(self, point: DVec2) -> DVec2 {
        self.origin + self.turn(point)
    }

    pub fn to_local(self, point: DVec2) -> DVec2 {
        (self.heading * DVec2::new(1.0, -1.0)).rotate(point - self.origin)
    }

    /// Between two corners, in its own frame.
    pub fn plot(self, a: DVec2, b: DVec2) -> Plot {
        Plot { middle: self.to_world(a.midpoint(b)), heading: self.heading, half: (b - a).abs() / 2.0 }
    }

    pub fn plot_of(self, rect: Rect, square: f64) -> Plot {
        let [min, max] = rect.corners().map(|corner| corner.as_dvec2() * square);
        self.plot(min, max)
    }

    /// The ground before the middle of a wall.
    pub fn yard(self, wall: Edge, square: f64, width: f64, depth: f64) -> Plot {
        let [out, along] = [wall.side, wall.side.next()].map(|side| side.direction().as_dvec2());
        let middle = wall.middle().as_dvec2() * square + out * 10.0 * ROUNDING;
        self.plot(middle - along * width / 2.0, middle + along * width / 2.0 + out * depth)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Plot {
    middle: DVec2,
    heading: DVec2,
    half: DVec2,
}

impl Plot {
    /// Along a line, and as far beyond its ends as to its sides.
    pub fn strip(from: DVec2, to: DVec2, width: f64) -> Self {
        let half = DVec2::new(from.distance(to) + width, width) / 2.0;
        Self { middle: from.midpoint(to), heading: (to - from).normalize_or(DVec2::X), half }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { half: self.half + margin, ..self }
    }

    fn reach(self, axis: DVec2) -> f64 {
        DVec2::new(axis.dot(self.heading), axis.perp_dot(self.heading)).abs().dot(self.half)
    }

    pub fn extent(self) -> Extent {
        let reach = DVec2::new(self.reach(DVec2::X), self.reach(DVec2::Y));
        Extent { min: self.middle - reach, max: self.middle + reach }
    }

    /// By more than rounding.
    pub fn overlaps(self, other: Self) -> bool {
        let axes = [self.heading, self.heading.perp(), other.heading, other.heading.perp()];
        let apart = other.middle - self.middle;
        axes.into_iter().all(|axis| apart.dot(axis).abs() + ROUNDING < self.reach(axis) + other.reach(axis))
    }
}

#[derive(Default)]
pub struct Plots(Buckets<Plot>);

impl Plots {
    pub fn take(&mut self, plots: impl IntoIterator<Item = Plot>) {
        plots.into_iter().for_each(|plot| self.0.add(plot.extent(), plot));
    }

    pub fn within(&self, extent: Extent) -> impl Iterator<Item = Plot> {
        self.0.within(extent).copied()
    }

    pub fn is_free(&self, plot: Plot) -> bool {
        self.within(plot.extent()).all(|taken| !taken.overlaps(plot))
    }
}

/// The point of a straight line that is nearest to another.
pub fn nearest_on([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    from.lerp(to, share.clamp(0.0, 1.0))
}
