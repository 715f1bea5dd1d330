//! The shade in corners, and at the feet of walls and furniture, which is finer than the lattice and the horizon can show.

use glam::{Quat, Vec2, Vec3};

use super::charts::Chart;
use super::obstacles::Obstacle;
use crate::format::shapes::Aabb;
use crate::stages::assemble::{Solid, SolidRole};
use crate::stages::layout::RoomIndex;
use crate::support::mesh::area_vector;

/// How far from a wall or a piece of furniture its shade reaches, in metres.
pub const REACH: f32 = 0.65;
/// The share of light that is lost in a corner, and beside furniture that fills its box.
const CORNER_SHADE: f32 = 0.4;
const FURNITURE_SHADE: f32 = 0.85;
/// The height of a piece's bulk, as a multiple of the mean height of its surface. A bedpost or a chair's back is left out.
const BULK_HEIGHT: f32 = 1.6;
/// How far a small piece's shade reaches, as a multiple of the side of a square with its surface's area.
const REACH_PER_SIZE: f32 = 0.3;
/// A box must stand out from a surface by this many metres to shade it. A wall's own box does not.
const MIN_RELIEF: f32 = 0.2;
/// The share of light that an outer wall loses at the ground, and the height at which that shade ends, in metres.
const WALL_FOOT_SHADE: f32 = 0.4;
const WALL_FOOT_HEIGHT: f32 = 1.5;

/// A box that is thinner and lower than this many metres is a rail, which light passes through.
const MAX_RAIL: Vec2 = Vec2::new(0.15, 1.3);

/// A box that shades what is near it.
#[derive(Clone, Copy)]
pub struct ShadeCaster {
    pub bounds: Aabb,
    depth: f32,
    reach: f32,
    /// The only room that the box shades, if it is furniture.
    pub room: Option<RoomIndex>,
}

impl ShadeCaster {
    pub fn of_structure(solid: &Solid) -> Option<Self> {
        let size = 2.0 * solid.shape.half;
        let is_rail = size.y < MAX_RAIL.y && size.x.min(size.z) < MAX_RAIL.x;
        let is_wall = solid.role != SolidRole::Furniture && solid.shape.rotation == Quat::IDENTITY && !is_rail;
        is_wall.then(|| Self { bounds: solid.shape.bounds(), depth: CORNER_SHADE, reach: REACH, room: None })
    }

    pub fn of_furniture(&Obstacle { mesh, room, is_furniture }: &Obstacle) -> Option<Self> {
        let mut area = 0.0;
        let mut moment = 0.0;
        for face in mesh.faces().filter(|_| is_furniture) {
            let face_area = area_vector(face).length() / 2.0;
            area += face_area;
            moment += face_area * (face[0].position.y + face[1].position.y + face[2].position.y) / 3.0;
        }
        if area <= 0.0 {
            return None;
        }
        let mut bounds = mesh.bounds();
        let Vec3 { x, y, z } = bounds.size();
        let solidity = (area / (x * z + 2.0 * y * (x + z))).min(1.0);
        bounds.max.y = bounds.max.y.min(bounds.min.y + BULK_HEIGHT * (moment / area - bounds.min.y));
        let reach = REACH.min(REACH_PER_SIZE * area.sqrt());
        Some(Self { bounds, depth: FURNITURE_SHADE * solidity, reach, room: Some(room) })
    }
}

/// The share of light that is lost at some distance from a box, which is given as a share of its reach.
#[inline]
pub fn falloff(distance: f32) -> f32 {
    let nearness = (1.0 - distance).max(0.0);
    nearness * nearness
}

/// The share of light that is lost at each of a chart's texels, row by row.
pub fn shade(chart: &Chart, casters: &[ShadeCaster]) -> Vec<f32> {
    let mut lost = vec![0.0_f32; chart.size.element_product() as usize];
    let facing = chart.flat.facing;
    let reached = chart.flat.bounds.grown(REACH);
    for &ShadeCaster { bounds, depth, reach, .. } in casters.iter().filter(|caster| caster.bounds.overlaps(reached)) {
        let front = if facing.is_positive { bounds.max } else { bounds.min };
        if facing.sign() * (front[facing.axis] - chart.flat.plane) < MIN_RELIEF {
            continue;
        }
        let first = chart.coordinates(bounds.min - Vec3::splat(reach)).as_uvec2();
        let last = chart.coordinates(bounds.max + Vec3::splat(reach)).as_uvec2();
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                let point = chart.point(column, row, 0.0);
                let texel = &mut lost[(row * chart.size.x + column) as usize];
                // The deepest shade counts, so the joint between two boxes does not show.
                *texel = texel.max(depth * falloff(point.distance(point.max(bounds.min).min(bounds.max)) / reach));
            }
        }
    }
    lost
}

/// The share of light that an outer wall loses at some height over its house's ground.
pub fn at_wall_foot(height: f32) -> f32 {
    WALL_FOOT_SHADE * falloff(height.max(0.0) / WALL_FOOT_HEIGHT)
}
