//! The sun, the sky and the lamps, and how much of each reaches a point.

use glam::{UVec2, Vec3};
use rayon::prelude::*;

use super::lens::{Bearing, Lens};
use super::scene::Scene;
use super::shadow::ShadowMap;
use crate::format::shapes::Aabb;

/// Parts of the sky that cast their own shadows. Together they darken corners, eaves and rooms.
const SKY_PATCHES: u32 = 24;
/// Degrees. Points that are each this far round from the last spread evenly.
const GOLDEN_ANGLE: f64 = 137.507_764;
/// The share of the sky's light that bounces into places that see none of it.
const BOUNCED: f32 = 0.22;
/// Metres from a flame to where its light ends.
const LAMP_REACH: f32 = 9.0;
/// Metres. Faces wholly this near a flame are the lamp's own, and would shut its light in.
const LAMP_BODY: f32 = 0.55;
const LAMP_MAP: UVec2 = UVec2::splat(128);
const AXES: [Vec3; 6] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];

/// Colours are linear.
#[derive(Clone, Copy, Default)]
pub struct Sky {
    /// Where the sun or the moon is.
    pub sun: Bearing,
    pub sunlight: Vec3,
    /// On faces that look up.
    pub skylight: Vec3,
    /// On faces that look down.
    pub groundlight: Vec3,
    pub zenith: Vec3,
    pub horizon: Vec3,
    /// Metres at which haze hides half of what is there.
    pub visibility: f32,
    /// The share of their light that bright things spread round themselves.
    pub bloom: f32,
}

#[derive(Clone, Copy)]
pub struct Lamp {
    pub position: Vec3,
    /// Linear, on a face one metre away.
    pub light: Vec3,
}

impl Sky {
    pub(super) fn color(&self, direction: Vec3) -> Vec3 {
        let height = direction.y.max(0.0);
        self.horizon.lerp(self.zenith, height / (height + 0.16))
    }
}

pub struct Lighting {
    sky: Sky,
    to_sun: Vec3,
    /// The finest first.
    sun: Vec<ShadowMap>,
    patches: Vec<(Vec3, ShadowMap)>,
    /// With a map along each of [`AXES`].
    lamps: Vec<(Lamp, [ShadowMap; 6])>,
}

impl Lighting {
    /// For a picture whose longer side is `pixels`.
    pub fn new(scene: &Scene, pixels: u32) -> Self {
        let from_afar = |toward: Vec3, bounds: Aabb, side: u32| {
            let lens = Lens::parallel(&bounds.grown(0.1).corners(), -toward, side);
            ShadowMap::new(scene, lens, |surface, _| !surface.is_ghost)
        };
        let (to_sun, mut cascades) = (scene.sky.sun.direction(), vec![scene.subject, scene.bounds()]);
        cascades.dedup();
        cascades.retain(|bounds| !bounds.is_empty());
        let patch = |index: u32| {
            let elevation = libm::asin((f64::from(index) + 1.5) / f64::from(SKY_PATCHES + 1)).to_degrees();
            let toward = Bearing { azimuth: f64::from(index) * GOLDEN_ANGLE, elevation }.direction();
            Some((toward, from_afar(toward, *cascades.first()?, (pixels / 3).clamp(96, 768))))
        };
        let around = |&lamp: &Lamp| {
            let is_far = |corner: &&crate::support::mesh::Vertex| corner.position.distance(lamp.position) > LAMP_BODY;
            let side = |axis| Lens::perspective(lamp.position, axis, 100.0, LAMP_MAP);
            let casts = |_: &_, face| scene.corners(face).iter().any(is_far);
            (lamp, AXES.map(|axis| ShadowMap::new(scene, side(axis), casts)))
        };
        Self {
            sky: scene.sky,
            to_sun,
            sun: cascades.iter().map(|&bounds| from_afar(to_sun, bounds, (2 * pixels).clamp(256, 4096))).collect(),
            patches: (0..SKY_PATCHES).into_par_iter().filter_map(patch).collect(),
            lamps: scene.lamps.par_iter().map(around).collect(),
        }
    }

    /// The light on a point whose face is turned to `flat`, and which is shaded as if turned to `normal`.
    pub fn at(&self, point: Vec3, flat: Vec3, normal: Vec3) -> Vec3 {
        let ambient = self.sky.groundlight.lerp(self.sky.skylight, 0.5 + 0.5 * normal.y);
        let mut light = ambient * (BOUNCED + (1.0 - BOUNCED) * self.openness(point, flat));
        let facing = normal.dot(self.to_sun);
        if facing > 0.0 {
            let unshaded = self.sun.iter().find_map(|map| map.light::<3>(point, flat)).unwrap_or(1.0);
            light += self.sky.sunlight * facing * unshaded;
        }
        for (lamp, maps) in &self.lamps {
            let offset = point - lamp.position;
            let left = 1.0 - offset.length_squared() / (LAMP_REACH * LAMP_REACH);
            if left > 0.0 && offset.dot(flat) < 0.0 {
                let axis = offset.abs().max_position();
                let unshaded = maps[axis + 3 * usize::from(offset[axis] < 0.0)].light::<2>(point, flat).unwrap_or(1.0);
                // Softer than a bare point of light, for the size of the flame and what the walls throw back.
                let facing = 0.25 + 0.75 * (-normal.dot(offset.normalize())).max(0.0);
                light += lamp.light * (unshaded * facing * left * left * 2.0 / (1.0 + offset.length_squared()));
            }
        }
        light
    }

    /// How much of the sky that a face is turned to can be seen from a point on it.
    fn openness(&self, point: Vec3, flat: Vec3) -> f32 {
        // A face that looks straight down is turned to none of it, and counts as half open.
        let (mut open, mut all) = (0.05, 0.1);
        for (toward, map) in &self.patches {
            let weight = flat.dot(*toward);
            if weight > 0.0 {
                open += weight * map.light::<1>(point, flat).unwrap_or(1.0);
                all += weight;
            }
        }
        open / all
    }
}
