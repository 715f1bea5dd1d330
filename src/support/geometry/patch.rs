//! A rectangle of floor in whole millimetres, so that rectangles that touch do so exactly.

use glam::{BVec3, IVec2, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::format::shapes::{Aabb, Cuboid};

const PER_METRE: f32 = 1000.0;
/// The pitch of the grid that patches are snapped to, in millimetres. Godot joins a navigation mesh's edges by their
/// ends, rounded to a centimetre, so no edge may be much shorter than this.
const SNAP: IVec2 = IVec2::splat(25);
/// A box's twelve edges, as pairs of corner indices. The first two are upright and diagonally opposite, so they are
/// enough to bound a box that is not rotated.
const EDGES: [[usize; 2]; 12] =
    [[0, 2], [5, 7], [1, 3], [4, 6], [0, 1], [2, 3], [4, 5], [6, 7], [0, 4], [1, 5], [2, 6], [3, 7]];

/// An axis-aligned rectangle of floor, in millimetres. Each corner holds x and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Patch {
    pub min: IVec2,
    pub max: IVec2,
}

/// Converts a point from metres to the nearest whole millimetres.
pub fn millimetres(point: Vec2) -> IVec2 {
    // This rounds as `round` does, without a call into the maths library.
    let rounded = |length: f32| (f64::from(length) + 0.5f64.copysign(length.into())) as i32;
    IVec2::new(rounded(point.x * PER_METRE), rounded(point.y * PER_METRE))
}

pub fn metres(point: IVec2) -> Vec2 {
    point.as_vec2() / PER_METRE
}

/// A box's footprint: the box as seen from above.
impl From<Aabb> for Patch {
    fn from(bounds: Aabb) -> Self {
        Self::between(bounds.min.xz(), bounds.max.xz())
    }
}

impl Patch {
    /// The patch between any two opposite corners, which are given in metres.
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: millimetres(a.min(b)), max: millimetres(a.max(b)) }
    }

    /// The patch that bounds the part of a box between two heights. `None` if no part of the box is between them.
    pub fn under(solid: Cuboid, [low, high]: [f32; 2]) -> Option<Self> {
        let corner = |index: usize| {
            let is_high = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            solid.center + solid.rotation * Vec3::select(is_high, solid.half, -solid.half)
        };
        let mut part = Aabb::EMPTY;
        let mut add = |point: Vec3| part = part.union(Aabb::new(point, point));
        let edges = if solid.rotation == Quat::IDENTITY { &EDGES[..2] } else { &EDGES };
        for &[from, to] in edges {
            let from = corner(from);
            let to = corner(to);
            let (lower, upper) = if from.y <= to.y { (from, to) } else { (to, from) };
            for end in [lower, upper] {
                if (low..=high).contains(&end.y) {
                    add(end);
                }
            }
            for y in [low, high] {
                if lower.y < y && y < upper.y {
                    add(lower.lerp(upper, (y - lower.y) / (upper.y - lower.y)));
                }
            }
        }
        (!part.is_empty()).then(|| part.into())
    }

    /// Moves each side outward. `by` is in metres along x and z.
    pub fn grown(self, by: Vec2) -> Self {
        Self { min: self.min - millimetres(by), max: self.max + millimetres(by) }
    }

    /// Moves each side outward to the next line of the [`SNAP`] grid.
    pub fn snapped_outward(self) -> Self {
        Self { min: self.min.div_euclid(SNAP) * SNAP, max: (self.max + SNAP - 1).div_euclid(SNAP) * SNAP }
    }

    /// Moves each side to the nearest line of the [`SNAP`] grid.
    pub fn snapped(self) -> Self {
        let [min, max] = [self.min, self.max].map(|corner| (corner + SNAP / 2).div_euclid(SNAP) * SNAP);
        Self { min, max }
    }

    /// The part of this patch that is inside `other`. `None` if they share no area.
    pub fn within(self, other: Self) -> Option<Self> {
        let common = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        common.min.cmplt(common.max).all().then_some(common)
    }

    /// The smallest patch that holds both patches.
    pub fn joined(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.within(other).is_some()
    }

    /// Whether the two patches overlap or share some length of an edge. Touching at a corner does not count.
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

    /// The four corners, counter-clockwise when seen from above.
    pub fn corners(self) -> [IVec2; 4] {
        [self.min, self.min.with_y(self.max.y), self.max, self.max.with_y(self.min.y)]
    }
}
