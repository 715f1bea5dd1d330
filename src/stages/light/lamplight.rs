//! Spreads the light of a lamp indoors through the lattice. It passes through no wall and no door.

use glam::{IVec3, Vec3};

use super::flood::{Flood, Reached, Spread};
use super::irradiance::Irradiance;
use super::lattice::{Cubes, Lattice, Place};

/// What is added to the squared distance from a lamp, in square metres. A flame is no point, and must not burn out the wall
/// beside it.
const SOFTNESS: f32 = 0.7;
/// The path length at which a lamp's light ends, in metres along the axes.
const MAX_WAY: f32 = 14.0;
/// The share of [`MAX_WAY`] over which the light fades out.
const FADE_SHARE: f32 = 0.4;
/// The share of a lamp's light that the walls round it give back.
const BOUNCE: f32 = 0.07;
/// The path length at which the reflected light has fallen to half, in metres.
const BOUNCE_HALF_WAY: f32 = 4.0;

/// Adds a lamp to the `cubes`. `light` is its colour times its power.
pub fn add(lamp: Place, light: Vec3, lattice: &Lattice, flood: &mut Flood, cubes: &mut Cubes) {
    let half = lattice.voxel_size / 2.0;
    let spread = Spread { passes_doors: false, max_way: MAX_WAY, min_seen: 0.0 };
    flood.run(&[(lamp.voxel, IVec3::ZERO)], spread, |Reached { voxel, at, way }, seen| {
        let to_lamp = (lamp.offset - at.as_vec3()) * lattice.voxel_size;
        let fade = ((MAX_WAY - way) / (FADE_SHARE * MAX_WAY)).clamp(0.0, 1.0);
        let bounced = BOUNCE / (1.0 + way * way / (BOUNCE_HALF_WAY * BOUNCE_HALF_WAY));
        let squared = to_lamp.length_squared();
        let direct = seen / ((squared + SOFTNESS) * (squared + half.length_squared()).sqrt());
        // A surface lies at the back of its voxel, so a sconce lights the wall that it hangs on.
        let [backward, forward] =
            [half - to_lamp, half + to_lamp].map(|toward| fade * (direct * toward.max(Vec3::ZERO) + bounced));
        let light = Irradiance { sky: 0.0, lamps: light };
        for (axis, pair) in cubes[voxel].as_chunks_mut::<2>().0.iter_mut().enumerate() {
            pair[0] += light * backward[axis];
            pair[1] += light * forward[axis];
        }
    });
}
