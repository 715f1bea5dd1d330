//! The light that one lamp or one lit window gives to a point outdoors.

use glam::Vec3;

use super::facing::Facing;
use super::horizon::PlacedOccluder;
use super::irradiance::Irradiance;
use super::occluder::OccluderForm;
use super::surroundings::{OutdoorLamp, WINDOW_GAP};
use crate::format::shapes::Aabb;
use crate::support::sorted::StableSort;

/// The share of a lamp's light that falls on a surface which is edge-on to it. It stands for the light that is reflected.
const WRAP: f32 = 0.35;
/// What is added to the squared distance from a flame, and from a window, in square metres. Neither is a point.
const FLAME_SOFTNESS: f32 = 0.15;
const WINDOW_SOFTNESS: f32 = 1.5;
/// What is added to a squared distance before a direction is taken from it, in square metres.
const MIN_SQUARED: f32 = 0.03;
/// The outward and the downward part of the direction that a window shines in. It slants, since a room's lamps hang high.
const BEAM_OUTWARD: f32 = 0.8;
const BEAM_DOWNWARD: f32 = 0.6;
/// The least share of a window's light that goes to the sides and down. It stands for what the street reflects onto the walls.
const MIN_BEAM: f32 = 0.25;
/// A window's light fades out over this many metres behind the plane of its wall, so that it shows no edge at a corner.
const BACK_FADE: f32 = 0.3;

/// A lamp in the frame of the house or the tile that is being lit.
pub struct PlacedLamp {
    position: Vec3,
    light: Vec3,
    range: f32,
    outward: Option<Vec3>,
    /// The indices of the occluders that could be in the way of its light, with the nearest first.
    blockers: Vec<usize>,
}

impl PlacedLamp {
    /// `position` and `outward` are the lamp's, in the frame of the `occluders`.
    pub fn new(lamp: &OutdoorLamp, position: Vec3, outward: Option<Vec3>, occluders: &[PlacedOccluder]) -> Self {
        let blocks = |&index: &usize| {
            let occluder = &occluders[index];
            // A window sends no light behind its wall, so most of its own house cannot be in the way.
            let is_ahead = |outward: Vec3| occluder.extent_along(position, outward) > 0.0;
            (occluder.form.is_solid() || occluder.form == OccluderForm::Deck)
                && occluder.distance(position) < lamp.range
                && outward.is_none_or(is_ahead)
        };
        let mut blockers = Vec::from_iter((0..occluders.len()).filter(blocks));
        blockers.stable_sort_by_key(|&index| occluders[index].distance(position).to_bits());
        Self { position, light: lamp.light, range: lamp.range, outward, blockers }
    }

    pub fn may_reach(&self, bounds: Aabb) -> bool {
        let is_ahead = |outward: Vec3| {
            let farthest = outward.dot(bounds.center() - self.position) + outward.abs().dot(bounds.size()) / 2.0;
            farthest > -WINDOW_GAP - BACK_FADE
        };
        self.position.distance(self.position.clamp(bounds.min, bounds.max)) < self.range
            && self.outward.is_none_or(is_ahead)
    }

    pub fn is_window(&self) -> bool {
        self.outward.is_some()
    }

    /// The light on a surface, among the occluders that the lamp was placed with.
    #[inline]
    pub fn light_on(&self, point: Vec3, normal: Vec3, occluders: &[PlacedOccluder]) -> Vec3 {
        let Some(ray) = self.ray_to(point).filter(|ray| ray.share_on(normal) > 0.0) else { return Vec3::ZERO };
        self.light * (ray.share_on(normal) * self.clear_share(point, occluders))
    }

    /// Adds the light at a point to a `cube`, which has a colour for each [`Facing`].
    pub fn add_to_cube(&self, point: Vec3, occluders: &[PlacedOccluder], cube: &mut [Irradiance; 6]) {
        let Some(ray) = self.ray_to(point) else { return };
        let light = self.light * self.clear_share(point, occluders);
        for facing in Facing::ALL {
            cube[facing.index()].lamps += light * ray.share_on(facing.normal());
        }
    }

    /// The light that is sent toward a point, or `None` if there is none.
    #[inline]
    fn ray_to(&self, point: Vec3) -> Option<Ray> {
        let way = point - self.position;
        let squared = way.length_squared();
        if squared >= self.range * self.range {
            return None;
        }
        let direction = way * (squared + MIN_SQUARED).sqrt().recip();
        let (sent, softness) = self.outward.map_or((1.0, FLAME_SOFTNESS), |outward| {
            let in_beam = BEAM_OUTWARD * outward.dot(direction) - BEAM_DOWNWARD * direction.y;
            let ahead = (1.0 + (outward.dot(way) + WINDOW_GAP) / BACK_FADE).clamp(0.0, 1.0);
            // Eaves stop no light, so none of this is sent steeply up.
            let reflected = MIN_BEAM * (1.0 - 2.0 * direction.y).min(1.0);
            (in_beam.max(reflected) * ahead, WINDOW_SOFTNESS)
        });
        let within = 1.0 - squared / (self.range * self.range);
        (sent > 0.0).then(|| Ray { direction, strength: sent * within / ((1.0 + WRAP) * (squared + softness)) })
    }

    /// The share of the light that no occluder stops on its way to a point.
    #[inline]
    fn clear_share(&self, point: Vec3, occluders: &[PlacedOccluder]) -> f32 {
        let mut clear = 1.0;
        for &index in &self.blockers {
            clear -= occluders[index].stopped_share(point, self.position);
            if clear <= 0.0 {
                return 0.0;
            }
        }
        clear
    }
}

/// A lamp's light where it arrives, as a share of the lamp's.
struct Ray {
    direction: Vec3,
    strength: f32,
}

impl Ray {
    #[inline]
    fn share_on(&self, normal: Vec3) -> f32 {
        self.strength * (WRAP - normal.dot(self.direction)).max(0.0)
    }
}
