//! The directions that the light stage sorts surfaces by.

use glam::Vec3;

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
