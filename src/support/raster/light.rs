//! The sun, the sky and the lamps, and how much of each reaches a point.

use glam::{UVec2, Vec3};

use super::camera::{Bearing, Camera};
use super::scene::{Lamp, Scene};
use super::shadow::ShadowMap;
use super::sky::Sky;
use crate::format::shapes::Aabb;
use crate::support::mesh::Vertex;
use crate::support::parallel;

/// The number of directions in the sky that each get a shadow map. Together these maps give ambient occlusion, which
/// darkens corners, eaves and rooms.
const SKY_DIRECTIONS: u32 = 24;
/// The azimuth from one sky direction to the next, in degrees. Steps of the golden angle spread the directions evenly.
const GOLDEN_ANGLE: f64 = 137.507_764;
/// The share of the sky's light that bounces into places that see none of it.
const BOUNCED: f32 = 0.22;
/// The distance at which a lamp's light ends, in metres.
const LAMP_REACH: f32 = 9.0;
/// The radius of a lamp's housing, in metres. Faces that lie wholly within it cast no shadow, since they would shut the
/// light in.
const LAMP_HOUSING: f32 = 0.55;
const LAMP_MAP_SIZE: UVec2 = UVec2::splat(128);
/// The field of view of each of a lamp's six shadow maps, in degrees. It is over 90, so that the maps overlap.
const LAMP_MAP_FOV: f64 = 100.0;
const AXES: [Vec3; 6] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];

/// A scene's lights, with their shadow maps.
pub struct Lighting {
    sky: Sky,
    to_sun: Vec3,
    /// The sun's shadow cascades, with the finest first.
    sun_maps: Vec<ShadowMap>,
    /// For each of the sky's directions, a unit vector toward it and its shadow map.
    sky_maps: Vec<(Vec3, ShadowMap)>,
    /// Each lamp, with a shadow map along each of [`AXES`].
    lamps: Vec<(Lamp, [ShadowMap; 6])>,
}

impl Lighting {
    /// Draws the shadow maps, at a resolution that suits a picture whose longer side is `pixels`.
    pub fn new(scene: &Scene, pixels: u32) -> Self {
        let sun_map_side = (2 * pixels).clamp(256, 4096);
        let sky_map_side = (pixels / 3).clamp(96, 768);
        let directional_map = |toward: Vec3, bounds: Aabb, side: u32| {
            let camera = Camera::orthographic_around(&bounds.grown(0.1).corners(), -toward, side);
            ShadowMap::new(scene, camera, |surface, _| !surface.is_shadow_only)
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
        let lamp_maps = |&lamp: &Lamp| {
            let is_far = |corner: &&Vertex| corner.position.distance(lamp.position) > LAMP_HOUSING;
            let camera = |axis| Camera::perspective(lamp.position, axis, LAMP_MAP_FOV, LAMP_MAP_SIZE);
            let casts = |_: &_, face| scene.corners(face).iter().any(is_far);
            (lamp, AXES.map(|axis| ShadowMap::new(scene, camera(axis), casts)))
        };
        Self {
            sky: scene.sky,
            to_sun,
            sun_maps: cascades.iter().map(|&bounds| directional_map(to_sun, bounds, sun_map_side)).collect(),
            sky_maps: parallel::map(0..SKY_DIRECTIONS, sky_map).into_iter().flatten().collect(),
            lamps: parallel::map(scene.lamps.iter(), lamp_maps),
        }
    }

    /// The light that falls on a point. Shadows use its triangle's `face_normal`, and shading uses the interpolated
    /// `normal`.
    pub fn at(&self, point: Vec3, face_normal: Vec3, normal: Vec3) -> Vec3 {
        let ambient = self.sky.groundlight.lerp(self.sky.skylight, 0.5 + 0.5 * normal.y);
        let mut light = ambient * (BOUNCED + (1.0 - BOUNCED) * self.openness(point, face_normal));
        let facing = normal.dot(self.to_sun);
        if facing > 0.0 {
            let unshadowed = self.sun_maps.iter().find_map(|map| map.light::<3>(point, face_normal)).unwrap_or(1.0);
            light += self.sky.sunlight * facing * unshadowed;
        }
        for (lamp, maps) in &self.lamps {
            let offset = point - lamp.position;
            let falloff = 1.0 - offset.length_squared() / (LAMP_REACH * LAMP_REACH);
            if falloff > 0.0 && offset.dot(face_normal) < 0.0 {
                let axis = offset.abs().max_position();
                let map = &maps[axis + 3 * usize::from(offset[axis] < 0.0)];
                let unshadowed = map.light::<2>(point, face_normal).unwrap_or(1.0);
                // The light is softer than a true point light's, to allow for the size of the flame and for light that
                // the walls reflect.
                let facing = 0.25 + 0.75 * (-normal.dot(offset.normalize())).max(0.0);
                light += lamp.light * (unshadowed * facing * falloff * falloff * 2.0 / (1.0 + offset.length_squared()));
            }
        }
        light
    }

    /// The share of the sky in front of a face that can be seen from a point on the face.
    fn openness(&self, point: Vec3, face_normal: Vec3) -> f32 {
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
