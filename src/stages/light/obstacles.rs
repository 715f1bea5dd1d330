//! The furniture, stairs and rails that stand in the way of light in a room. They are measured by their triangles, since a
//! collision box does not tell a chair from a chest.

use glam::Vec3;

use super::lattice::Lattice;
use crate::input::kit::Kind;
use crate::stages::bake::BakedHouse;
use crate::stages::layout::RoomIndex;
use crate::support::mesh::{Mesh, area_vector, points_on_triangle};

/// The thickest piece of furniture that is a rug or a picture, in metres. It casts no shade, and is lit as a wall is.
pub const MAX_FLAT_FURNITURE: f32 = 0.08;
/// The most light that is stopped in one voxel.
const MAX_DENSITY: f32 = 0.95;
/// The greatest distance between the points that a triangle is counted at, in voxels.
const SAMPLE_SPACING: f32 = 0.6;

pub struct Obstacle<'m> {
    pub mesh: &'m Mesh,
    pub room: RoomIndex,
    pub is_furniture: bool,
}

pub fn of<'m>(house: &'m BakedHouse) -> Vec<Obstacle<'m>> {
    let obstacles = house.levels[0].iter().filter_map(|surface| {
        let kind = house.placed_models[0][surface.model].placement.member.spec.kind;
        let is_in_the_way = match kind {
            Kind::Furniture => surface.mesh.bounds().size().min_element() > MAX_FLAT_FURNITURE,
            _ => matches!(kind, Kind::Stair | Kind::TurningStair | Kind::Rail | Kind::Post),
        };
        let room = surface.room.filter(|_| is_in_the_way)?;
        Some(Obstacle { mesh: &surface.mesh, room, is_furniture: kind == Kind::Furniture })
    });
    obstacles.collect()
}

/// The share of light that is stopped in each voxel, along each axis.
pub fn densities(obstacles: &[Obstacle], lattice: &Lattice) -> Vec<Vec3> {
    // The areas that face backward and forward along each axis. A solid has both, and must not count twice.
    let mut shown = vec![[Vec3::ZERO; 2]; lattice.links.len()];
    let spacing = SAMPLE_SPACING * lattice.voxel_size.min_element();
    for face in obstacles.iter().flat_map(|obstacle| obstacle.mesh.faces()) {
        let [a, b, c] = face.map(|corner| corner.position);
        let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt();
        let steps = (longest / spacing) as u32 + 1;
        let area = area_vector(face) / (steps * (steps + 1)) as f32;
        points_on_triangle([a, b, c], steps as usize).filter_map(|point| lattice.place(point)).for_each(|place| {
            let [backward, forward] = &mut shown[place.voxel];
            *backward -= area.min(Vec3::ZERO);
            *forward += area.max(Vec3::ZERO);
        });
    }
    let face_areas = lattice.voxel_size.element_product() / lattice.voxel_size;
    let density = |[backward, forward]: [Vec3; 2]| (backward.max(forward) / face_areas).min(Vec3::splat(MAX_DENSITY));
    shown.into_iter().map(density).collect()
}
