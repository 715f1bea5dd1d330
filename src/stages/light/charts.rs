//! Gives each flat surface a **chart**: a rectangle of texels that it is projected onto.
//!
//! All that lies in one plane of one room shares a chart, at every level of detail. So there is no seam between two members
//! and no pop between two levels, and no vertex has to be split.

use glam::{UVec2, Vec2, Vec3};

use super::facing::Facing;
use crate::format::shapes::Aabb;
use crate::stages::layout::RoomIndex;
use crate::support::geometry::rounding;
use crate::support::mesh::{Mesh, area_vector};

/// How far in front of a surface its light is taken, in metres.
pub const TEXEL_GAP: f32 = 0.06;
/// The least area that a flat surface shows from its front, in square metres.
const MIN_AREA: f32 = 0.12;
/// The least share of a flat surface's whole area that shows from its front.
const MIN_FRONT_SHARE: f32 = 0.3;
/// The cosine of the greatest angle between a flat surface's mean normal and an axis.
const MIN_ALIGNMENT: f32 = 0.99;
/// Surfaces whose planes are within this many metres share a chart, as a wall and its timbers do.
const MAX_PLANE_GAP: f32 = 0.3;

/// A surface that lies along two axes, with its mouldings and its reveals.
#[derive(Clone, Copy)]
pub struct Flat {
    /// The room that the surface is in, or `None` outdoors.
    pub room: Option<RoomIndex>,
    pub facing: Facing,
    /// The coordinate of the surface's plane on the axis that it faces along.
    pub plane: f32,
    /// The area that shows from its front, in square metres.
    area: f32,
    pub bounds: Aabb,
}

pub struct Chart {
    /// All the surfaces of the chart, as one.
    pub flat: Flat,
    /// The side of a texel, in metres.
    pub texel: f32,
    /// The middle of the first texel, along the facing's tangents.
    origin: Vec2,
    pub size: UVec2,
}

impl Flat {
    /// Measures a mesh. It is `None` unless the mesh faces along an axis, and is at most `thickest` metres thick.
    pub fn of(mesh: &Mesh, bounds: Aabb, room: Option<RoomIndex>, thickest: f32) -> Option<Self> {
        if bounds.size().min_element() > thickest {
            return None;
        }
        let mut sum = Vec3::ZERO;
        let mut whole = 0.0;
        // The areas that face each way along each axis, and the sums of their coordinates by those weights.
        let mut areas = [Vec3::ZERO; 2];
        let mut moments = [Vec3::ZERO; 2];
        for face in mesh.faces() {
            let area = area_vector(face) / 2.0;
            sum += area;
            whole += area.abs().element_sum();
            let middle = (face[0].position + face[1].position + face[2].position) / 3.0;
            for (side, shown) in [(-area).max(Vec3::ZERO), area.max(Vec3::ZERO)].into_iter().enumerate() {
                areas[side] += shown;
                moments[side] += shown * middle;
            }
        }
        let axis = sum.abs().max_position();
        let facing = Facing::new(axis, sum[axis] > 0.0);
        let area = sum[axis].abs();
        let side = usize::from(facing.is_positive);
        // A window has a sill and no lintel, or the like, so what is thin need not be so well aligned.
        let is_aligned = area >= MIN_ALIGNMENT * sum.length()
            || (axis != 1 && areas[side][axis] > 0.5 * whole && area > 0.9 * sum.length());
        let is_flat = is_aligned && area >= MIN_AREA.max(MIN_FRONT_SHARE * whole) && bounds.size()[axis] <= thickest;
        is_flat.then(|| Self { room, facing, plane: moments[side][axis] / areas[side][axis], area, bounds })
    }

    fn joined(self, other: Self) -> Self {
        let area = self.area + other.area;
        let plane = (self.plane * self.area + other.plane * other.area) / area;
        Self { plane, area, bounds: self.bounds.union(other.bounds), ..self }
    }
}

impl Chart {
    /// Texels lie on whole multiples of their size, and the outermost have their middles at or beyond the surface's edges.
    /// Filtering then never reads a texel of another chart.
    pub fn new(flat: Flat, texel: f32) -> Self {
        let [min, max] = [flat.bounds.min, flat.bounds.max].map(|corner| project(flat.facing, corner) / texel);
        let first = min.map(|part| rounding::floor(part + 0.01) as f32);
        let last = max.map(|part| -rounding::floor(0.01 - part) as f32).max(first);
        Self { flat, texel, origin: first * texel, size: (last - first).as_uvec2() + 1 }
    }

    /// A point's place on the chart, in texels from the middle of the first.
    #[inline]
    pub fn coordinates(&self, point: Vec3) -> Vec2 {
        ((project(self.flat.facing, point) - self.origin) / self.texel).clamp(Vec2::ZERO, self.size.as_vec2() - 1.0)
    }

    /// The middle of a texel, moved `gap` metres out from the surface.
    #[inline]
    pub fn point(&self, column: u32, row: u32, gap: f32) -> Vec3 {
        let Flat { facing, plane, .. } = self.flat;
        let [across, along] = facing.tangents();
        let mut point = Vec3::splat(plane + facing.sign() * gap);
        point[across] = self.origin.x + column as f32 * self.texel;
        point[along] = self.origin.y + row as f32 * self.texel;
        point
    }
}

#[inline]
fn project(facing: Facing, point: Vec3) -> Vec2 {
    let [across, along] = facing.tangents();
    Vec2::new(point[across], point[along])
}

/// Joins the flat surfaces that lie in one plane of one room. Returns the joined ones, sorted by room, and the index among those
/// of each of `flats`.
pub fn join(flats: &[Option<Flat>]) -> (Vec<Flat>, Vec<Option<usize>>) {
    let mut sorted = Vec::from_iter(flats.iter().enumerate().filter_map(|(index, flat)| Some((index, (*flat)?))));
    sorted.sort_by_cached_key(|(_, flat)| (flat.room, flat.facing, rounding::round(1000.0 * flat.plane)));
    let mut joined: Vec<Flat> = Vec::new();
    let mut indices = vec![None; flats.len()];
    for (index, flat) in sorted {
        let is_in_plane = |last: &&mut Flat| {
            (last.room, last.facing) == (flat.room, flat.facing) && flat.plane - last.plane <= MAX_PLANE_GAP
        };
        match joined.last_mut().filter(is_in_plane) {
            Some(last) => *last = last.joined(flat),
            None => joined.push(flat),
        }
        indices[index] = Some(joined.len() - 1);
    }
    (joined, indices)
}
