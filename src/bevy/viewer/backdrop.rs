//! A plain backdrop, which lies flat or follows the bake's height map. It surrounds the ground tiles. If the bake has no
//! tiles, the houses stand on it, and it has a hole for each cellar.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

use super::start::Start;
use super::surround::{self, REACH};
use crate::bevy::Town;
use crate::bevy::catalog::Catalog;
use crate::format::shapes::clipped;
use crate::runtime::{DVec2, HeightMap};

/// The step in metres by which the backdrop follows the camera in a town with no ground tiles. Following keeps the
/// backdrop's coordinates small.
const FOLLOW_STEP: f32 = 32.0;
/// How far the backdrop lies below the true ground, in metres, so that it does not z-fight with the houses.
const DEPTH_OFFSET: f32 = 0.003;
/// The distance between the vertices of a height map's mesh near the camera, in metres.
const VERTEX_SPACING: f64 = 1.0;

/// The x and z of a polygon's corners.
type Ring = Vec<Vec2>;

/// All that the backdrop's mesh was built from. The mesh is built again when any of it changes.
#[derive(Component, Default, PartialEq)]
struct Backdrop {
    /// The x and z of the mesh's origin, near the camera.
    middle: Vec2,
    /// The outlines of the cellars, relative to `middle`.
    holes: Vec<Ring>,
    /// The hash of the bake's `world.json`.
    bake: Option<blake3::Hash>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, update_mesh);
}

fn spawn(
    mut commands: Commands,
    start: Res<Start>,
    mut town: ResMut<Town>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    town.set_flat_terrain(start.ground.into());
    let plain = StandardMaterial {
        base_color: start.backdrop_color.into(),
        perceptual_roughness: 1.0,
        reflectance: 0.1,
        ..default()
    };
    // NaN equals nothing, so the first update builds the mesh.
    let unbuilt = Backdrop { middle: Vec2::NAN, ..default() };
    // The backdrop must cast shadows. Otherwise the sun would reach the cellars, whose walls have no outer faces.
    commands.spawn((unbuilt, Mesh3d::default(), MeshMaterial3d(materials.add(plain))));
}

fn update_mesh(
    town: Res<Town>,
    catalog: Res<Catalog>,
    start: Res<Start>,
    camera: Single<&GlobalTransform, With<Camera3d>>,
    backdrop: Single<(&mut Backdrop, &mut Mesh3d, &mut Transform)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (mut backdrop, mut mesh, mut transform) = backdrop.into_inner();
    let Some(index) = &catalog.index else { return };
    let mut wanted = Backdrop { bake: Some(index.hash), ..default() };
    if index.tiles.is_empty() {
        let middle = (camera.translation().xz() / FOLLOW_STEP).round() * FOLLOW_STEP;
        let local = |corner: &DVec2| Vec2::new(corner.x as f32, corner.y as f32) - middle;
        let rings = town.houses().flat_map(|house| house.terrain_cut());
        wanted.holes = rings.map(|ring| ring.iter().map(local).collect()).collect();
        wanted.middle = middle;
    }
    if !backdrop.set_if_neq(wanted) {
        return;
    }
    let Backdrop { middle, holes, .. } = &*backdrop;
    let corners = match town.height_map() {
        map if !index.tiles.is_empty() => surround::triangles(&index.tiles, map, start.ground),
        Some(map) => terrain_triangles(map, *middle, holes),
        None => flat_triangles(holes).iter().map(|corner| (corner.extend(start.ground).xzy(), Vec3::Y)).collect(),
    };
    let (positions, normals): (Vec<Vec3>, Vec<Vec3>) = corners.into_iter().unzip();
    let built = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_indices(Indices::U32((0..positions.len() as u32).collect()))
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
    mesh.0 = meshes.add(built);
    transform.translation = middle.extend(-DEPTH_OFFSET).xzy();
}

/// Triangulates a height map round `middle`, without the holes. Gives the position and normal of each triangle's
/// corners.
fn terrain_triangles(map: &HeightMap, middle: Vec2, holes: &[Ring]) -> Vec<(Vec3, Vec3)> {
    let origin = DVec2::new(middle.x.into(), middle.y.into());
    let [xs, zs] = map.lattice(origin, VERTEX_SPACING, REACH.into());
    let xs: Vec<f32> = xs.iter().map(|x| (x - origin.x) as f32).collect();
    let zs: Vec<f32> = zs.iter().map(|z| (z - origin.y) as f32).collect();
    let height = |at: Vec2| map.height(origin.x + f64::from(at.x), origin.y + f64::from(at.y)) as f32;
    let vertex = |at: Vec2| {
        let [x, z] = [Vec2::X, Vec2::Y].map(|axis| (height(at - axis) - height(at + axis)) / 2.0);
        (at.extend(height(at)).xzy(), Vec3::new(x, 1.0, z).normalize())
    };
    let bounds = |ring: &Ring| ring.iter().fold(Rect::EMPTY, |bounds, &corner| bounds.union_point(corner));
    let holes: Vec<(Rect, &Ring)> = holes.iter().map(|ring| (bounds(ring), ring)).collect();

    let mut vertices = Vec::new();
    for (&[north, south], &[west, east]) in zs.array_windows().flat_map(|z| xs.array_windows().map(move |x| (z, x))) {
        let square = Rect::new(west, north, east, south);
        let halves =
            [[square.min, Vec2::new(west, south), square.max], [square.min, square.max, Vec2::new(east, north)]];
        let overlapping = holes.iter().filter(|(bounds, _)| !bounds.intersect(square).is_empty());
        let near_holes: Vec<Ring> = overlapping.map(|&(_, ring)| ring.clone()).collect();
        if near_holes.is_empty() {
            vertices.extend(halves.into_iter().flatten().map(vertex));
            continue;
        }
        // Beside a hole, each half of the square takes the parts of the holed flat ground that lie within it.
        let around_holes = flat_triangles(&near_holes);
        for half in halves {
            for triangle in around_holes.as_chunks::<3>().0 {
                let part = clip_to_triangle(triangle.to_vec(), half);
                vertices.extend((2..part.len()).flat_map(|last| [part[0], part[last - 1], part[last]]).map(vertex));
            }
        }
    }
    vertices
}

fn clip_to_triangle(mut polygon: Ring, [a, b, c]: [Vec2; 3]) -> Ring {
    for (from, to) in [(a, b), (b, c), (c, a)] {
        polygon = clipped(&polygon, |point: Vec2| (point - from).perp_dot(to - from));
    }
    polygon
}

/// Triangulates the whole flat ground, without the holes, and gives three corners for each triangle.
///
/// The ground is cut into bands from north to south, at every corner of a ring. The edges that cross a band are then
/// paired from west to east, by the even-odd rule, and each pair bounds a trapezoid.
fn flat_triangles(holes: &[Ring]) -> Vec<Vec2> {
    let border: Ring =
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| Vec2::from(corner) * REACH).into();
    let rings = holes.iter().chain([&border]);
    let edges: Vec<(Vec2, Vec2)> =
        rings.flat_map(|ring| ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))).collect();
    let mut band_limits: Vec<f32> = edges.iter().map(|(start, _)| start.y).collect();
    band_limits.sort_by(f32::total_cmp);
    band_limits.dedup();
    let mut corners = Vec::new();
    for &[north, south] in band_limits.array_windows() {
        let crossing = edges.iter().filter(|(a, b)| a.y.min(b.y) <= north && a.y.max(b.y) >= south);
        let mut sides: Vec<[Vec2; 2]> = crossing
            .map(|(a, b)| [north, south].map(|z| Vec2::new(a.x.lerp(b.x, (z - a.y) / (b.y - a.y)), z)))
            .collect();
        sides.sort_by(|a, b| (a[0].x + a[1].x).total_cmp(&(b[0].x + b[1].x)));
        for &[west, east] in sides.as_chunks().0 {
            corners.extend([west[0], west[1], east[1], west[0], east[1], east[0]]);
        }
    }
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ground_is_everywhere_but_in_a_cellar_and_faces_up() {
        let diamond = |radius: f32| [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|corner| corner * radius).to_vec();
        let corners = flat_triangles(&[diamond(9.0), diamond(3.0)]);
        let covers = |point: Vec2| {
            let holds = |&&[a, b, c]: &&[Vec2; 3]| {
                [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).perp_dot(point - from) < 0.0)
            };
            corners.as_chunks().0.iter().filter(holds).count()
        };
        assert_eq!([0.5, 4.0, 8.0, 12.0, -300.0].map(|x| covers(Vec2::new(x, 0.7))), [1, 0, 0, 1, 1]);
    }

    #[cfg(feature = "bake")]
    #[test]
    fn a_slope_has_the_maps_heights_and_loses_just_the_cellar() {
        let map = HeightMap::new(crate::format::sidecar::HeightSamples {
            origin: glam::Vec2::splat(-50.0),
            spacing: glam::Vec2::splat(100.0),
            columns: 2,
            heights: vec![0.0, 10.0, 0.0, 10.0],
        });
        let hole = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|corner| corner * 4.5).to_vec();
        let corners = terrain_triangles(&map.unwrap(), Vec2::ZERO, &[hole]);
        let near = corners
            .as_chunks::<3>()
            .0
            .iter()
            .filter(|triangle| triangle.iter().all(|(at, _)| at.xz().abs().max_element() < 10.01));
        let area: f32 = near.clone().map(|[a, b, c]| (b.0 - a.0).cross(c.0 - a.0).y / 2.0).sum();
        assert!((area - (400.0 - 40.5)).abs() < 0.1, "{area}");
        assert!(near.flatten().all(|(at, _)| (at.y - 5.0 - at.x / 10.0).abs() < 1e-3));
    }
}
