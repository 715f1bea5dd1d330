//! Spreads the light of a lamp indoors through the lattice. It passes through no wall and no door.

use glam::{IVec3, Vec3};

use super::flood::{Flood, Reached, Spread};
use super::irradiance::Irradiance;
use super::lattice::{Cubes, Lattice, Place};
use crate::format::shapes::Aabb;
use crate::stages::layout::RoomIndex;

/// What is added to the squared distance from a lamp, in square metres. A flame is no point, and must not burn out the wall
/// beside it.
const SOFTNESS: f32 = 0.7;
/// The path length at which a lamp's light ends, in metres along the axes.
const MAX_WAY: f32 = 14.0;
/// The share of [`MAX_WAY`] over which the light fades out.
const FADE_SHARE: f32 = 0.4;
/// The share of a lamp's light that the walls round it give back.
const BOUNCE: f32 = 0.032;
/// The path length at which the reflected light has fallen to half, in metres.
const BOUNCE_HALF_WAY: f32 = 10.0;

/// How far a lamp's hot spot reaches, in metres.
const HOT_SPOT_REACH: f32 = 1.4;
/// What is added to the squared distance from a lamp in its hot spot, in square metres.
const HOT_SPOT_SOFTNESS: f32 = 0.2;
/// The share of a lamp's power that its hot spot has.
const HOT_SPOT_SHARE: f32 = 0.7;
/// The share of a hot spot's light that falls on a surface which is edge-on to the lamp, as the wall behind a sconce is.
const HOT_SPOT_WRAP: f32 = 0.4;

/// A lamp in a closed room.
#[derive(Clone, Copy)]
pub struct IndoorLamp {
    pub position: Vec3,
    pub room: RoomIndex,
    /// The lamp's colour times its power.
    pub light: Vec3,
}

impl IndoorLamp {
    /// Whether the hot spot may fall on what a room has within `bounds`.
    pub fn is_close_to(&self, room: RoomIndex, bounds: Aabb) -> bool {
        self.room == room && self.position.distance(self.position.clamp(bounds.min, bounds.max)) < HOT_SPOT_REACH
    }

    /// The bright light on a surface close to the flame, which is finer than the lattice can show.
    #[inline]
    fn hot_spot(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let way = self.position - point;
        let squared = way.length_squared() + HOT_SPOT_SOFTNESS;
        let within = (1.0 - way.length_squared() / (HOT_SPOT_REACH * HOT_SPOT_REACH)).max(0.0);
        let toward = normal.dot(way) / squared.sqrt();
        // The light ends soon after a surface turns away, so that little gets round a corner.
        let facing = (HOT_SPOT_WRAP + toward.min(toward / HOT_SPOT_WRAP)).clamp(0.0, 1.0);
        self.light * (HOT_SPOT_SHARE * facing * within * within / squared)
    }
}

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

/// The sum of the hot spots of some lamps on a surface.
pub fn hot_spots(lamps: &[IndoorLamp], point: Vec3, normal: Vec3) -> Irradiance {
    Irradiance { sky: 0.0, lamps: lamps.iter().map(|lamp| lamp.hot_spot(point, normal)).sum() }
}
