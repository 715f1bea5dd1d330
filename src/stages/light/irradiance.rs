//! The light that falls on a surface.

use std::ops::{Add, AddAssign, Mul};

use glam::Vec3;

use crate::format::light::Light;

/// A room's light is lifted in two steps. The first tells a dim room from a dark cellar, and the second shows the light falling
/// off from a window.
const DIM_ROOM: Lift = Lift { half_way: 0.0006, height: 0.27, steepness: 4 };
const BRIGHT_ROOM: Lift = Lift { half_way: 0.0038, height: 0.7, steepness: 3 };
/// The lift of deep shade outdoors, which the eye does not adapt to so well, since the sky is in sight.
const SHADE: Lift = Lift { half_way: 0.012, height: 0.1, steepness: 2 };
/// The step that parts an open wall from one in a lane or under eaves. Occlusion dims only ambient light, so the true
/// difference would hardly show beside the sun.
const OPEN_WALL: Lift = Lift { half_way: 0.46, height: 0.45, steepness: 6 };
/// A probe in a room keeps only half of the light that it has over this.
const PROBE_KNEE: f32 = 0.4;

/// One S-shaped step of a curve that stands for the eye's adaptation.
#[derive(Clone, Copy)]
struct Lift {
    /// The share of the sky's light at which the step is half taken.
    half_way: f32,
    /// What the step adds under the whole sky.
    height: f32,
    /// The step starts as the sky's light to the power of half this number.
    steepness: u8,
}

impl Lift {
    #[inline(always)]
    fn at(self, sky: f32) -> f32 {
        let taken = |sky: f32| {
            let root = (sky / self.half_way).sqrt();
            let power = (0..self.steepness).fold(1.0, |power, _| power * root);
            power / (power + 1.0)
        };
        taken(sky) * (self.height / taken(1.0))
    }
}

/// Puts the sky's light through two lifts. The curve keeps the light's order, and keeps 0 and 1 as they are.
#[inline(always)]
fn adapted(sky: f32, [first, second]: [Lift; 2]) -> f32 {
    let sky = sky.clamp(0.0, 1.0);
    first.at(sky) + second.at(sky) + (1.0 - first.height - second.height) * sky
}

/// The light on a surface, as physics has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)] // So that one instruction loads the four numbers.
pub struct Irradiance {
    /// The light of the lamps in linear RGB, as the brightness that it gives to a matt white surface.
    pub lamps: Vec3,
    /// The light of a uniform sky, which is 1 on level ground in the open.
    pub sky: f32,
}

impl Irradiance {
    /// The light as it is baked in a room. A room gets a few thousandths of the street's daylight, and an eye adapts to that
    /// where a game's camera does not.
    #[inline]
    pub fn indoors(self) -> Light {
        Light { sky: adapted(self.sky, [DIM_ROOM, BRIGHT_ROOM]), lamps: self.lamps.to_array() }
    }

    /// The light as a room's probe holds it. A probe in the open air has about 0.72, since half of it faces the ground, and no
    /// room may seem lighter than that.
    pub fn in_room_probe(self) -> Light {
        let light = self.indoors();
        Light { sky: light.sky.min(light.sky.midpoint(PROBE_KNEE)), ..light }
    }

    #[inline]
    pub fn outdoors(self) -> Light {
        Light { sky: adapted(self.sky, [SHADE, OPEN_WALL]), lamps: self.lamps.to_array() }
    }
}

impl Add for Irradiance {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { sky: self.sky + other.sky, lamps: self.lamps + other.lamps }
    }
}

impl AddAssign for Irradiance {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<f32> for Irradiance {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self { sky: self.sky * factor, lamps: self.lamps * factor }
    }
}
