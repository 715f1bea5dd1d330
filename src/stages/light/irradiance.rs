//! The light that falls on a surface.

use std::ops::{Add, AddAssign, Mul};

use glam::Vec3;

use crate::format::light::Light;

/// A room's light is lifted in two steps. Each has the share of the sky's light at which it is half taken, and its height.
/// The first is steep, and tells a dim room from a dark cellar. The second shows the light falling off from a window.
const DIM_ROOM: Lift = Lift { half_way: 0.0006, height: 0.3 };
const BRIGHT_ROOM: Lift = Lift { half_way: 0.008, height: 0.48 };
/// The lift of deep shade outdoors, which the eye does not adapt to so well, since the sky is in sight.
const SHADE: Lift = Lift { half_way: 0.012, height: 0.14 };
/// How much the middle of the range is lifted. An engine's ambient light already dims a wall, which sees half of the sky.
const MIDDLE_LIFT: f32 = 0.3;

/// One step of the curve that stands for the eye's adaptation.
#[derive(Clone, Copy)]
struct Lift {
    half_way: f32,
    height: f32,
}

impl Lift {
    #[inline]
    fn gentle(self, sky: f32) -> f32 {
        self.height * sky / (sky + self.half_way) * (1.0 + self.half_way)
    }

    #[inline]
    fn steep(self, sky: f32) -> f32 {
        let squared = sky * sky;
        self.height * squared / (squared + self.half_way * self.half_way)
    }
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
    /// where a game's camera does not. So the sky's share goes through a curve that lifts dim light, and keeps its order and black.
    #[inline]
    pub fn indoors(self) -> Light {
        let sky = self.sky.min(1.0);
        let rest = 1.0 - DIM_ROOM.height - BRIGHT_ROOM.height;
        Light { sky: DIM_ROOM.steep(sky) + BRIGHT_ROOM.gentle(sky) + rest * sky, lamps: self.lamps.to_array() }
    }

    #[inline]
    pub fn outdoors(self) -> Light {
        let sky = self.sky.min(1.0);
        let lifted = sky * (1.0 + MIDDLE_LIFT * (1.0 - sky));
        Light { sky: SHADE.gentle(sky) + (1.0 - SHADE.height) * lifted, lamps: self.lamps.to_array() }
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

/// One of the six directions along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Facing {
    pub axis: usize,
    pub is_positive: bool,
}

impl Facing {
    pub const ALL: [Self; 6] = [
        Self::new(0, false),
        Self::new(0, true),
        Self::new(1, false),
        Self::new(1, true),
        Self::new(2, false),
        Self::new(2, true),
    ];

    pub const fn new(axis: usize, is_positive: bool) -> Self {
        Self { axis, is_positive }
    }

    /// The facing's place in [`Self::ALL`].
    #[inline]
    pub fn index(self) -> usize {
        2 * self.axis + usize::from(self.is_positive)
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self::new(self.axis, !self.is_positive)
    }

    #[inline]
    pub fn sign(self) -> f32 {
        if self.is_positive { 1.0 } else { -1.0 }
    }

    #[inline]
    pub fn normal(self) -> Vec3 {
        Vec3::AXES[self.axis] * self.sign()
    }

    /// The two axes that lie in a surface with this facing. A wall's second is the upright one.
    pub fn tangents(self) -> [usize; 2] {
        [[2, 1], [0, 2], [0, 1]][self.axis]
    }

    /// The three facings that a unit normal leans toward, with weights that sum to 1. An ambient cube is read by these.
    #[inline]
    pub fn blend(normal: Vec3) -> [(Self, f32); 3] {
        [0, 1, 2].map(|axis| (Self::new(axis, normal[axis] > 0.0), normal[axis] * normal[axis]))
    }
}
