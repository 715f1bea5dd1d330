//! The sun, the sky and the lamps, and how much of each reaches a point.

use glam::{FloatExt, Vec3};

use super::camera::{Bearing, Camera};
use super::scene::Scene;
use super::shadow::ShadowMap;
use super::sky::Sky;
use crate::format::light::Light;
use crate::format::shapes::Aabb;
use crate::support::parallel;

/// The number of directions in the sky that each get a shadow map. Together these maps give ambient occlusion, which
/// darkens corners, eaves and rooms.
const SKY_DIRECTIONS: u32 = 24;
/// The azimuth from one sky direction to the next, in degrees. Steps of the golden angle spread the directions evenly.
const GOLDEN_ANGLE: f64 = 137.507_764;
/// The share of the sky's light that bounces into places that see none of it.
const BOUNCED: f32 = 0.22;
/// The least share of the ambient light on a surface whose light is baked, so that a cellar still shows.
const MIN_BAKED_SKY: f32 = 0.06;

/// A scene's lights, with their shadow maps.
pub struct Lighting {
    sky: Sky,
    to_sun: Vec3,
    /// The sun's shadow cascades, with the finest first.
    sun_maps: Vec<ShadowMap>,
    /// For each of the sky's directions, a unit vector toward it and its shadow map.
    sky_maps: Vec<(Vec3, ShadowMap)>,
}

impl Lighting {
    /// Draws the shadow maps, at a resolution that suits a picture whose longer side is `pixels`.
    pub fn new(scene: &Scene, pixels: u32) -> Self {
        let sun_map_side = (2 * pixels).clamp(256, 4096);
        let sky_map_side = (pixels / 3).clamp(96, 768);
        let directional_map = |toward: Vec3, bounds: Aabb, side: u32| {
            let camera = Camera::orthographic_around(&bounds.grown(0.1).corners(), -toward, side);
            ShadowMap::new(scene, camera)
        };
        let to_sun = scene.sky.sun.direction();
        let mut cascades = vec![scene.subject, scene.bounds()];
        cascades.dedup();
        cascades.retain(|bounds| !bounds.is_empty());
        let sky_map = |index: u32| {
            let elevation = libm::asin((f64::from(index) + 1.5) / f64::from(SKY_DIRECTIONS + 1)).to_degrees();
            let toward = Bearing { azimuth: f64::from(index) * GOLDEN_ANGLE, elevation }.direction();
            Some((toward, directional_map(toward, *cascades.first()?, sky_map_side)))
        };
        let has_unbaked = scene.surfaces.iter().any(|surface| surface.material.baked.is_none());
        let sky_directions = if has_unbaked { SKY_DIRECTIONS } else { 0 };
        Self {
            sky: scene.sky,
            to_sun,
            sun_maps: cascades.iter().map(|&bounds| directional_map(to_sun, bounds, sun_map_side)).collect(),
            sky_maps: parallel::map(0..sky_directions, sky_map).into_iter().flatten().collect(),
        }
    }

    /// The light that falls on a point. Shadows use its triangle's `face_normal`, and shading uses the interpolated
    /// `normal`.
    pub fn at(&self, point: Vec3, face_normal: Vec3, normal: Vec3, baked: Option<Light>) -> Vec3 {
        let ambient = self.sky.groundlight.lerp(self.sky.skylight, 0.5 + 0.5 * normal.y);
        let mut light = match baked {
            Some(Light { sky, lamps }) => ambient * MIN_BAKED_SKY.lerp(1.0, sky) + Vec3::from(lamps) * self.sky.lamps,
            None => ambient * BOUNCED.lerp(1.0, self.openness(point, face_normal)),
        };
        let facing = normal.dot(self.to_sun);
        if facing > 0.0 {
            let unshadowed = self.sun_maps.iter().find_map(|map| map.light::<3>(point, face_normal)).unwrap_or(1.0);
            light += self.sky.sunlight * facing * unshadowed;
        }
        light
    }

    /// The share of the sky in front of a face that can be seen from a point on the face.
    fn openness(&self, point: Vec3, face_normal: Vec3) -> f32 {
        if self.sky_maps.is_empty() {
            return 1.0;
        }
        // A face that points straight down has no sky in front of it. These starting values make it half open.
        let mut open = 0.05;
        let mut all = 0.1;
        for (toward, map) in &self.sky_maps {
            let weight = face_normal.dot(*toward);
            if weight > 0.0 {
                open += weight * map.light::<1>(point, face_normal).unwrap_or(1.0);
                all += weight;
            }
        }
        open / all
    }
}
