//! A rectangle of floor in whole millimetres, so that what touches touches exactly.

use glam::{BVec3, IVec2, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::format::shapes::{Aabb, Cuboid};

const PER_METRE: f32 = 1000.0;
/// Millimetres. Godot joins a mesh's edges by their ends rounded to a centimetre, so none may be much shorter than this.
const GRAIN: IVec2 = IVec2::splat(25);
/// A box's, by its corners. The first two are upright and opposite, so they span a box that is not turned.
const EDGES: [[usize; 2]; 12] =
    [[0, 2], [5, 7], [1, 3], [4, 6], [0, 1], [2, 3], [4, 5], [6, 7], [0, 4], [1, 5], [2, 6], [3, 7]];

/// A rectangle of x and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Patch {
    pub min: IVec2,
    pub max: IVec2,
}

pub fn millimetres(point: Vec2) -> IVec2 {
    // As `round` does, without its call into the maths library.
    let rounded = |length: f32| (f64::from(length) + 0.5f64.copysign(length.into())) as i32;
    IVec2::new(rounded(point.x * PER_METRE), rounded(point.y * PER_METRE))
}

pub fn metres(point: IVec2) -> Vec2 {
    point.as_vec2() / PER_METRE
}

/// Seen from above.
impl From<Aabb> for Patch {
    fn from(bounds: Aabb) -> Self {
        Self::between(bounds.min.xz(), bounds.max.xz())
    }
}

impl Patch {
    /// From any two opposite corners, in metres.
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: millimetres(a.min(b)), max: millimetres(a.max(b)) }
    }

    /// Round the part of a box that is between two heights.
    pub fn under(solid: Cuboid, [low, high]: [f32; 2]) -> Option<Self> {
        let corner = |index: usize| {
            let is_high = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            solid.center + solid.rotation * Vec3::select(is_high, solid.half, -solid.half)
        };
        let mut part = Aabb::EMPTY;
        for &[from, to] in if solid.rotation == Quat::IDENTITY { &EDGES[..2] } else { &EDGES } {
            let (from, to) = (corner(from), corner(to));
            let (a, b) = if from.y <= to.y { (from, to) } else { (to, from) };
            let mut add = |point: Vec3| part = part.union(Aabb::new(point, point));
            [a, b].into_iter().filter(|end| (low..=high).contains(&end.y)).for_each(&mut add);
            [low, high]
                .into_iter()
                .filter(|&y| a.y < y && y < b.y)
                .for_each(|y| add(a.lerp(b, (y - a.y) / (b.y - a.y))));
        }
        (!part.is_empty()).then(|| part.into())
    }

    /// By metres along x and z.
    pub fn grown(self, by: Vec2) -> Self {
        Self { min: self.min - millimetres(by), max: self.max + millimetres(by) }
    }

    /// Outward to whole grains.
    pub fn coarsened(self) -> Self {
        Self { min: self.min.div_euclid(GRAIN) * GRAIN, max: (self.max + GRAIN - 1).div_euclid(GRAIN) * GRAIN }
    }

    /// To the nearest whole grains.
    pub fn snapped(self) -> Self {
        let [min, max] = [self.min, self.max].map(|corner| (corner + GRAIN / 2).div_euclid(GRAIN) * GRAIN);
        Self { min, max }
    }

    /// `None` if they share no area.
    pub fn within(self, other: Self) -> Option<Self> {
        let common = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        common.min.cmplt(common.max).all().then_some(common)
    }

    /// The smallest that holds both.
    pub fn joined(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.within(other).is_some()
    }

    /// They share some length of an edge, or more.
    pub(super) fn meets(self, other: Self) -> bool {
        let common = self.max.min(other.max) - self.min.max(other.min);
        common.min_element() >= 0 && common.max_element() > 0
    }

    pub fn size(self) -> Vec2 {
        metres(self.max - self.min)
    }

    pub fn middle(self) -> Vec2 {
        metres(self.min + self.max) / 2.0
    }

    pub fn nearest(self, point: Vec2) -> Vec2 {
        point.clamp(metres(self.min), metres(self.max))
    }

    /// Counter-clockwise from above.
    pub fn corners(self) -> [IVec2; 4] {
        [self.min, self.min.with_y(self.max.y), self.max, self.max.with_y(self.min.y)]
    }
}
