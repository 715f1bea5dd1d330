//! From the scene to a picture, and from a pixel back along its ray.

use glam::{UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::format::shapes::{Aabb, sin_cos_degrees};

/// Metres. Nothing nearer to the eye is drawn.
pub const NEAR: f32 = 0.02;

/// A direction, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bearing {
    /// Counter-clockwise from above, starting at +Z.
    pub azimuth: f64,
    /// Above the horizon.
    pub elevation: f64,
}

impl Bearing {
    pub fn direction(self) -> Vec3 {
        let ((x, z), (y, level)) = (sin_cos_degrees(self.azimuth), sin_cos_degrees(self.elevation));
        glam::DVec3::new(x * level, y, z * level).as_vec3()
    }
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    /// It advances one metre along the lens's axis.
    pub direction: Vec3,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Projection {
    Perspective,
    Parallel,
}

/// Pixel coordinates start at the top left corner, so the first pixel's middle is (0.5, 0.5).
#[derive(Clone, Copy)]
pub struct Lens {
    eye: Vec3,
    right: Vec3,
    down: Vec3,
    forward: Vec3,
    /// Pixels for a metre; in perspective, at one metre from the eye.
    scale: f32,
    size: UVec2,
    middle: Vec2,
    projection: Projection,
}

impl Lens {
    /// With `field` degrees from top to bottom.
    pub fn perspective(eye: Vec3, forward: Vec3, field: f64, size: UVec2) -> Self {
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        let scale = (f64::from(size.y) / 2.0 / libm::tan(field.to_radians() / 2.0)) as f32;
        let (down, middle) = (forward.cross(right), size.as_vec2() / 2.0);
        Self { eye, right, down, forward, scale, size, middle, projection: Projection::Perspective }
    }

    /// Seen from `bearing`, and as near as it can be with all the points in the middle `fill` of the picture.
    pub fn framing(points: &[Vec3], bearing: Bearing, field: f64, fill: f32, size: UVec2) -> Self {
        let mut lens = Self::perspective(Vec3::ZERO, -bearing.direction(), field, size);
        // A straight look down has no horizon to level it.
        lens.right = Bearing { azimuth: bearing.azimuth + 90.0, elevation: 0.0 }.direction();
        lens.down = lens.forward.cross(lens.right);
        // Slide each side of the frustum in until it touches a point; opposite sides meet where the eye must be.
        let slope = lens.middle * fill / lens.scale;
        let (mut high, mut low) = (Vec2::NEG_INFINITY, Vec2::INFINITY);
        for point in points.iter().map(|&point| lens.to_view(point)) {
            high = high.max(point.truncate() - slope * point.z);
            low = low.min(point.truncate() + slope * point.z);
        }
        let (across, back) = ((high + low) / 2.0, ((high - low) / (2.0 * slope)).max_element());
        let eye = lens.right * across.x + lens.down * across.y - lens.forward * (back + NEAR);
        Self { eye: if eye.is_finite() { eye } else { -lens.forward }, ..lens }
    }

    /// Parallel rays that cover the points, with at most `side` pixels each way.
    pub(super) fn parallel(points: &[Vec3], forward: Vec3, side: u32) -> Self {
        let lens = Self::perspective(Vec3::ZERO, forward, 90.0, UVec2::ONE);
        let seen = Aabb::around(points.iter().map(|&point| lens.to_view(point)));
        let (extent, center) = (seen.size().truncate().max(Vec2::splat(NEAR)), seen.center());
        let scale = side as f32 / extent.max_element();
        let size = (extent * scale).ceil().as_uvec2().clamp(UVec2::ONE, UVec2::splat(side));
        let eye = lens.right * center.x + lens.down * center.y + forward * center.z;
        Self { eye, scale, size, middle: size.as_vec2() / 2.0, projection: Projection::Parallel, ..lens }
    }

    /// Parallel rays from the plane through `corner`, with `scale` pixels a metre toward `right` and `down`.
    pub fn square_on(corner: Vec3, [right, down]: [Vec3; 2], scale: f32, size: UVec2) -> Self {
        let (forward, projection) = (right.cross(down), Projection::Parallel);
        Self { eye: corner, right, down, forward, scale, size, middle: Vec2::ZERO, projection }
    }

    /// The part of the picture, or of its plane, that just holds the points.
    pub fn cropped(self, points: &[Vec3]) -> Self {
        let pixels = points.iter().filter_map(|&point| self.pixel(point));
        let seen = Aabb::around(pixels.map(|pixel| pixel.extend(0.0)));
        let (low, high) = (seen.min.truncate().floor(), seen.max.truncate().ceil());
        let (low, high) = (low.max(-self.size.as_vec2()), high.min(2.0 * self.size.as_vec2()));
        Self { size: (high - low).as_uvec2().max(UVec2::ONE), middle: self.middle - low, ..self }
    }

    pub fn zoomed(self, by: f32) -> Self {
        Self { scale: self.scale * by, ..self }
    }

    /// The same view, with `times` as many pixels each way.
    pub(super) fn finer(self, times: u32) -> Self {
        Self { size: self.size * times, middle: self.middle * times as f32, ..self.zoomed(times as f32) }
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// `None` behind the eye.
    pub fn pixel(&self, point: Vec3) -> Option<Vec2> {
        Some(self.project(point)).filter(|seen| seen.w >= NEAR).map(|seen| seen.xy() / seen.w)
    }

    /// Metres across a pixel at a point.
    pub fn footprint(&self, point: Vec3) -> f32 {
        self.project(point).w / self.scale
    }

    /// The least and the most that a box is ahead of the eye.
    pub(super) fn depths_of(&self, bounds: Aabb) -> [f32; 2] {
        let (middle, half) =
            (self.forward.dot(bounds.center() - self.eye), self.forward.abs().dot(bounds.size()) / 2.0);
        [middle - half, middle + half]
    }

    /// Divided by `w`, this is the pixel and its nearness: a number that is linear across a triangle's picture.
    #[inline]
    pub(super) fn project(&self, point: Vec3) -> Vec4 {
        let view = self.to_view(point);
        let (nearness, w) = if self.projection == Projection::Parallel { (-view.z, 1.0) } else { (1.0, view.z) };
        Vec4::new(view.x * self.scale + self.middle.x * w, view.y * self.scale + self.middle.y * w, nearness, w)
    }

    #[inline]
    pub(super) fn ray(&self, pixel: Vec2) -> Ray {
        let offset = (pixel - self.middle) / self.scale;
        let aside = self.right * offset.x + self.down * offset.y;
        match self.projection {
            Projection::Perspective => Ray { origin: self.eye, direction: self.forward + aside },
            Projection::Parallel => Ray { origin: self.eye + aside, direction: self.forward },
        }
    }

    #[inline]
    fn to_view(self, point: Vec3) -> Vec3 {
        let offset = point - self.eye;
        Vec3::new(offset.dot(self.right), offset.dot(self.down), offset.dot(self.forward))
    }
}
