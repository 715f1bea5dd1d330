//! The colour of the ground at a point: grass, earth or cobbles.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::format::shapes::Aabb;

/// The darkest and the lightest grass. Every colour in this file is linear.
const GRASS: [Vec3; 2] = [Vec3::new(0.085, 0.14, 0.04), Vec3::new(0.2, 0.24, 0.07)];
pub const EARTH: Vec3 = Vec3::new(0.2, 0.165, 0.115);
const COBBLES: [Vec3; 2] = [Vec3::new(0.25, 0.235, 0.215), Vec3::new(0.39, 0.355, 0.3)];
/// The width of a row of cobbles, in metres.
const COBBLE_SIZE: f32 = 0.3;
/// The distance from the paving beyond which there is only grass, in metres.
const VERGE: f32 = 3.0;

/// The signed distance to the edge of the paving, sampled once a metre. It is negative on the paving.
pub struct Paving {
    corner: IVec2,
    size: IVec2,
    distances: Vec<f32>,
}

impl Paving {
    /// Paves round each box of `yards`, out to the distance in metres that is paired with the box.
    pub fn new(yards: &[(Aabb, f32)]) -> Self {
        let range = |bounds: Aabb| (bounds.min.xz().floor().as_ivec2(), bounds.max.xz().ceil().as_ivec2());
        let reaches = || yards.iter().map(|&(bounds, reach)| bounds.grown(reach + VERGE));
        let (corner, end) = reaches().reduce(Aabb::union).map_or((IVec2::ZERO, IVec2::ZERO), range);
        let size = end - corner;
        let mut distances = vec![VERGE; size.element_product() as usize];
        for (&(bounds, reach), (low, high)) in yards.iter().zip(reaches().map(range)) {
            for point in (low.y..high.y).flat_map(|z| (low.x..high.x).map(move |x| IVec2::new(x, z))) {
                let distance = point.as_vec2().distance(point.as_vec2().max(bounds.min.xz()).min(bounds.max.xz()));
                let known = &mut distances[((point.y - corner.y) * size.x + point.x - corner.x) as usize];
                *known = known.min(distance - reach);
            }
        }
        Self { corner, size, distances }
    }

    fn distance(&self, at: Vec2) -> f32 {
        bilinear(at, at - at.floor(), |point| {
            let point = point.saturating_sub(self.corner);
            let is_inside = point.cmpge(IVec2::ZERO).all() && point.cmplt(self.size).all();
            if is_inside { self.distances[(point.y * self.size.x + point.x) as usize] } else { VERGE }
        })
    }
}

pub fn earth(at: Vec2) -> Vec3 {
    EARTH * (0.4 + 0.1 * noise(at) + 0.05 * noise(at * 5.0))
}

/// The ground's linear colour at a point, for a pixel that is `footprint` metres across.
pub fn grass_and_paving(paving: &Paving, at: Vec2, footprint: f32) -> Vec3 {
    // A ripple is noise from -0.5 to 0.5, with features `metres` wide. It fades out before it is fine enough to alias.
    let ripple = |metres: f32| match 1.0 - footprint / metres {
        strength if strength > 0.0 => (noise(at / metres) - 0.5) * strength,
        _ => 0.0,
    };
    let fine = ripple(0.45) + ripple(0.11);
    let grass = GRASS[0].lerp(GRASS[1], 0.5 + 0.6 * ripple(23.0) + 0.4 * ripple(4.1)) * (1.0 + 0.3 * fine);
    let distance = paving.distance(at) + 1.2 * ripple(2.3) + 0.5 * fine;
    let soil = (EARTH * (1.0 + 0.2 * fine)).lerp(grass, (distance / 1.2).clamp(0.0, 1.0));
    if distance >= 0.0 {
        return soil;
    }
    soil.lerp(cobbles(at, footprint) * (1.0 + 0.25 * ripple(3.3)), (-distance / 0.7).min(1.0))
}

/// The colour of rows of rounded stones. It fades to their mean colour as a pixel grows to the size of a stone.
fn cobbles(at: Vec2, footprint: f32) -> Vec3 {
    let row = (at.y / COBBLE_SIZE).floor();
    let at = Vec2::new(at.x / (1.3 * COBBLE_SIZE) + hash(IVec2::new(0, row as i32)), at.y / COBBLE_SIZE);
    let off_middle = (((at - at.floor() - 0.5).abs() - 0.2).max(Vec2::ZERO)).length();
    let stone = COBBLES[0].lerp(COBBLES[1], hash(at.floor().as_ivec2()));
    let sharp = stone.lerp(EARTH * 0.7, ((off_middle - 0.2) / 0.1).clamp(0.0, 1.0));
    let mean = COBBLES[0].lerp(COBBLES[1], 0.5).lerp(EARTH * 0.7, 0.24);
    sharp.lerp(mean, (2.5 * footprint / COBBLE_SIZE).min(1.0))
}

/// Interpolates between the values at the four grid points round `at`, with the weights `share`.
fn bilinear(at: Vec2, share: Vec2, value: impl Fn(IVec2) -> f32) -> f32 {
    let corner = at.floor().as_ivec2();
    let value = |x, y| value(corner.wrapping_add(IVec2::new(x, y)));
    let row = |y| value(0, y) * (1.0 - share.x) + value(1, y) * share.x;
    row(0) * (1.0 - share.y) + row(1) * share.y
}

/// Smooth value noise from 0 to 1. Its grid is rotated, so that it does not line up with the houses.
fn noise(at: Vec2) -> f32 {
    let at = Vec2::new(0.8, 0.6).rotate(at);
    let share = at - at.floor();
    bilinear(at, share * share * (3.0 - 2.0 * share), hash)
}

/// A pseudo-random number from 0 to 1 for a grid point.
fn hash(point: IVec2) -> f32 {
    let mixed = (point.x as u32).wrapping_mul(0x9e37_79b1) ^ (point.y as u32).wrapping_mul(0x85eb_ca77);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d);
    ((mixed ^ mixed >> 13).wrapping_mul(0x297a_2d39) >> 8) as f32 / (1 << 24) as f32
}
