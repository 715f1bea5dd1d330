//! Lights vertices outdoors. The light of the sky and of windows changes slowly, so it is worked out only at the corners of a
//! grid that some vertex is near.

use glam::{IVec3, Vec3, Vec4};

use super::facing::Facing;
use super::irradiance::Irradiance;
use super::outdoors::{Outdoors, Vicinity};
use crate::format::shapes::Aabb;
use crate::support::geometry::rounding;
use crate::support::mesh::OrderedMap;

/// The sky's light on a vertex that has only buried corners round it.
const BURIED_SKY: f32 = 0.1;

pub struct VertexLighter<'o> {
    outdoors: &'o Outdoors,
    /// The distance between the grid's corners, in metres.
    spacing: f32,
    /// The light on each [`Facing`] at a corner, or `None` if the corner is buried.
    corners: OrderedMap<IVec3, Option<[Irradiance; 6]>>,
    /// The last voxel of the grid that was asked for, with the indices of its corners. Most vertices are near the one before.
    last: Option<(IVec3, [usize; 8])>,
}

impl<'o> VertexLighter<'o> {
    pub fn new(outdoors: &'o Outdoors, spacing: f32) -> Self {
        Self { outdoors, spacing, corners: OrderedMap::default(), last: None }
    }

    /// What reaches the vertices within `bounds`.
    pub fn near(&self, bounds: Aabb) -> Vicinity<'o> {
        self.outdoors.near(bounds.grown(2.0 * self.spacing))
    }

    /// The light on a vertex, whose surroundings are `near`.
    pub fn light_on(&mut self, near: &Vicinity, point: Vec3, normal: Vec3) -> Irradiance {
        self.soft_light(near, point, normal) + Irradiance { sky: 0.0, lamps: near.flames_on(point, normal) }
    }

    /// The same for the top of a roof, which no window lights. Its levels have too few vertices to agree on that light.
    pub fn light_on_roof(&mut self, near: &Vicinity, point: Vec3, normal: Vec3) -> Irradiance {
        Irradiance { lamps: near.flames_on(point, normal), ..self.soft_light(near, point, normal) }
    }

    /// The light of the sky and of the windows.
    fn soft_light(&mut self, near: &Vicinity, point: Vec3, normal: Vec3) -> Irradiance {
        // The grid is read in front of the surface, so that the top of a roof takes nothing from under its eaves.
        let in_grid = point / self.spacing + normal * 0.5 + Vec3::Y * normal.y.max(0.0) * 0.5;
        let voxel = IVec3::from(in_grid.to_array().map(rounding::floor));
        let offset = |corner: usize| IVec3::new(corner as i32 & 1, corner as i32 >> 1 & 1, corner as i32 >> 2);
        let indices = match self.last {
            Some((last, indices)) if last == voxel => indices,
            _ => std::array::from_fn(|corner| self.corner_index(near, voxel + offset(corner))),
        };
        self.last = Some((voxel, indices));

        let within = in_grid - voxel.as_vec3();
        let blend = Facing::blend(normal);
        let mut sum = Vec4::ZERO;
        let mut weights = 0.0;
        for (corner, index) in indices.into_iter().enumerate() {
            let Some(cube) = &self.corners[index] else { continue };
            let weight = (1.0 - offset(corner).as_vec3() - within).abs().element_product() + f32::EPSILON;
            for (facing, share) in blend {
                let Irradiance { sky, lamps } = cube[facing.index()];
                sum += lamps.extend(sky) * (weight * share);
            }
            weights += weight;
        }
        let soft = if weights > 0.0 { sum / weights } else { Vec4::W * BURIED_SKY };
        Irradiance { sky: soft.w, lamps: soft.truncate() }
    }

    fn corner_index(&mut self, near: &Vicinity, at: IVec3) -> usize {
        let entry = self.corners.entry(at);
        let index = entry.index();
        entry.or_insert_with(|| Some(near.soft_cube(near.in_open_air(at.as_vec3() * self.spacing)?)));
        index
    }
}
