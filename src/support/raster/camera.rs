//! Projects points of a scene into a picture, and gives the ray through each pixel.

use glam::{UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::format::shapes::{Aabb, sin_cos_degrees};

/// The distance from the eye to the near clip plane, in metres.
pub const NEAR: f32 = 0.02;

/// A direction, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bearing {
    /// The angle from +Z, counter-clockwise when seen from above.
    pub azimuth: f64,
    /// The angle above the horizon.
    pub elevation: f64,
}

impl Bearing {
    pub fn direction(self) -> Vec3 {
        let (x, z) = sin_cos_degrees(self.azimuth);
        let (y, level) = sin_cos_degrees(self.elevation);
        glam::DVec3::new(x * level, y, z * level).as_vec3()
    }
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    /// The ray's direction, scaled so that it advances one metre along the camera's axis.
    pub direction: Vec3,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
enum Projection {
    Perspective,
    Orthographic,
}

/// A perspective or orthographic view. Pixel coordinates start at the top left corner, so the first pixel's middle is
/// (0.5, 0.5).
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Camera {
    eye: Vec3,
    right: Vec3,
    down: Vec3,
    forward: Vec3,
    /// The number of pixels that one metre covers. In perspective, this holds at one metre from the eye.
    scale: f32,
    size: UVec2,
    /// The pixel coordinates that the camera's axis passes through.
    middle: Vec2,
    projection: Projection,
}

impl Camera {
    /// A perspective camera whose vertical field of view is `fov` degrees.
    pub fn perspective(eye: Vec3, forward: Vec3, fov: f64, size: UVec2) -> Self {
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        let scale = (f64::from(size.y) / 2.0 / libm::tan(fov.to_radians() / 2.0)) as f32;
        let down = forward.cross(right);
        let middle = size.as_vec2() / 2.0;
        Self { eye, right, down, forward, scale, size, middle, projection: Projection::Perspective }
    }

    /// A perspective camera that looks at the points from `bearing`. It stands as near as it can while they all stay in
    /// the middle of the picture, within the share `fill` of its width and height.
    pub fn framing(points: &[Vec3], bearing: Bearing, fov: f64, fill: f32, size: UVec2) -> Self {
        let mut camera = Self::perspective(Vec3::ZERO, -bearing.direction(), fov, size);
        // `right` comes from the azimuth, since `forward` does not determine it when the camera looks straight down.
        camera.right = Bearing { azimuth: bearing.azimuth + 90.0, elevation: 0.0 }.direction();
        camera.down = camera.forward.cross(camera.right);
        // Slide each side of the frustum in until it touches a point; opposite sides meet where the eye must be.
        let slope = camera.middle * fill / camera.scale;
        let mut high = Vec2::NEG_INFINITY;
        let mut low = Vec2::INFINITY;
        for point in points.iter().map(|&point| camera.to_view(point)) {
            high = high.max(point.truncate() - slope * point.z);
            low = low.min(point.truncate() + slope * point.z);
        }
        let across = (high + low) / 2.0;
        let back = ((high - low) / (2.0 * slope)).max_element();
        let eye = camera.right * across.x + camera.down * across.y - camera.forward * (back + NEAR);
        Self { eye: if eye.is_finite() { eye } else { -camera.forward }, ..camera }
    }

    /// An orthographic camera whose picture just holds the points, with at most `side` pixels each way.
    pub(super) fn orthographic_around(points: &[Vec3], forward: Vec3, side: u32) -> Self {
        let camera = Self::perspective(Vec3::ZERO, forward, 90.0, UVec2::ONE);
        let seen = Aabb::around(points.iter().map(|&point| camera.to_view(point)));
        let extent = seen.size().truncate().max(Vec2::splat(NEAR));
        let center = seen.center();
        let scale = side as f32 / extent.max_element();
        let size = (extent * scale).ceil().as_uvec2().clamp(UVec2::ONE, UVec2::splat(side));
        let eye = camera.right * center.x + camera.down * center.y + forward * center.z;
        Self { eye, scale, size, middle: size.as_vec2() / 2.0, projection: Projection::Orthographic, ..camera }
    }

    /// An orthographic camera whose picture has its top left corner at `corner`. The picture runs along `right` and
    /// `down`, with `scale` pixels a metre.
    pub fn orthographic(corner: Vec3, [right, down]: [Vec3; 2], scale: f32, size: UVec2) -> Self {
        let forward = right.cross(down);
        Self {
            eye: corner,
            right,
            down,
            forward,
            scale,
            size,
            middle: Vec2::ZERO,
            projection: Projection::Orthographic,
        }
    }

    /// The same view, with its picture cropped or extended to just hold the points. Each side extends by at most the
    /// picture's size.
    pub fn cropped(self, points: &[Vec3]) -> Self {
        let pixels = points.iter().filter_map(|&point| self.pixel(point));
        let seen = Aabb::around(pixels.map(|pixel| pixel.extend(0.0)));
        let low = seen.min.truncate().floor().max(-self.size.as_vec2());
        let high = seen.max.truncate().ceil().min(2.0 * self.size.as_vec2());
        Self { size: (high - low).as_uvec2().max(UVec2::ONE), middle: self.middle - low, ..self }
    }

    pub fn zoomed(self, by: f32) -> Self {
        Self { scale: self.scale * by, ..self }
    }

    /// The same view, with `times` as many pixels each way.
    pub(super) fn supersampled(self, times: u32) -> Self {
        Self { size: self.size * times, middle: self.middle * times as f32, ..self.zoomed(times as f32) }
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// A point's pixel coordinates. `None` if the point is behind the near plane.
    pub fn pixel(&self, point: Vec3) -> Option<Vec2> {
        Some(self.project(point)).filter(|seen| seen.w >= NEAR).map(|seen| seen.xy() / seen.w)
    }

    /// The width of one pixel at a point's depth, in metres.
    pub fn footprint(&self, point: Vec3) -> f32 {
        self.project(point).w / self.scale
    }

    #[inline]
    pub(super) fn depth_along_axis(&self, point: Vec3) -> f32 {
        self.forward.dot(point - self.eye)
    }

    /// The least and the greatest depth of a box, along the camera's axis.
    pub(super) fn depths_of(&self, bounds: Aabb) -> [f32; 2] {
        let middle = self.depth_along_axis(bounds.center());
        let half = self.forward.abs().dot(bounds.size()) / 2.0;
        [middle - half, middle + half]
    }

    /// A point in homogeneous coordinates. After division by `w`, x and y are its pixel and z is its *nearness*.
    ///
    /// Nearness is 1 / depth in perspective, and minus the depth in an orthographic view. It grows toward the eye, and
    /// it varies linearly across a triangle in the picture.
    #[inline]
    pub(super) fn project(&self, point: Vec3) -> Vec4 {
        let view = self.to_view(point);
        let (nearness, w) = if self.projection == Projection::Orthographic { (-view.z, 1.0) } else { (1.0, view.z) };
        Vec4::new(view.x * self.scale + self.middle.x * w, view.y * self.scale + self.middle.y * w, nearness, w)
    }

    #[inline]
    pub(super) fn ray(&self, pixel: Vec2) -> Ray {
        let offset = (pixel - self.middle) / self.scale;
        let aside = self.right * offset.x + self.down * offset.y;
        match self.projection {
            Projection::Perspective => Ray { origin: self.eye, direction: self.forward + aside },
            Projection::Orthographic => Ray { origin: self.eye + aside, direction: self.forward },
        }
    }

    #[inline]
    fn to_view(self, point: Vec3) -> Vec3 {
        let offset = point - self.eye;
        Vec3::new(offset.dot(self.right), offset.dot(self.down), offset.dot(self.forward))
    }
}
