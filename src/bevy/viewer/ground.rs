//! Level grass, with a hole for each cellar.

use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use image::{Rgba, RgbaImage};

use super::start::Start;
use crate::bevy::Town;
use crate::bevy::load::Textures;

// Metres.
const REACH: f32 = 4000.0;
/// The side of the texture. The ground follows the camera in whole steps of it, so that its coordinates stay small.
const TILE: f32 = 32.0;
/// Under the houses' own ground, so that nothing of theirs flickers in it.
const SUNK: f32 = 0.003;
const TEXELS: u32 = 512;

type Ring = Vec<Vec2>;

#[derive(Component, Default, PartialEq)]
struct Ground {
    middle: Vec2,
    holes: Vec<Ring>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, cut);
}

fn spawn(
    mut commands: Commands,
    (start, textures, mut town): (Res<Start>, Res<Textures>, ResMut<Town>),
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    town.set_flat_terrain(start.ground.into());
    let grass = StandardMaterial {
        base_color_texture: Some(images.add(textures.tiling(grass()))),
        perceptual_roughness: 1.0,
        reflectance: 0.1,
        ..default()
    };
    let unmade = Ground { middle: Vec2::NAN, ..default() };
    commands.spawn((
        unmade,
        Mesh3d::default(),
        MeshMaterial3d(materials.add(grass)),
        NotShadowCaster,
        Transform::from_xyz(0.0, start.ground - SUNK, 0.0),
    ));
}

fn cut(
    town: Res<Town>,
    camera: Single<&GlobalTransform, With<Camera3d>>,
    ground: Single<(&mut Ground, &mut Mesh3d, &mut Transform)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (mut ground, mut mesh, mut transform) = ground.into_inner();
    let middle = (camera.translation().xz() / TILE).round() * TILE;
    let rings = town.houses().flat_map(|house| house.terrain_cut());
    let holes =
        rings.map(|ring| ring.iter().map(|corner| Vec2::new(corner.x as f32, corner.y as f32) - middle).collect());
    if ground.set_if_neq(Ground { middle, holes: holes.collect() }) {
        let corners = triangles(&ground.holes);
        let made = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_indices(Indices::U32((0..corners.len() as u32).collect()))
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_POSITION,
                Vec::from_iter(corners.iter().map(|own| own.extend(0.0).xzy())),
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; corners.len()])
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(corners.iter().map(|own| own / TILE)));
        (mesh.0, transform.translation) = (meshes.add(made), middle.extend(transform.translation.y).xzy());
    }
}

/// In bands from north to south, each cut where the rings' edges cross it, by the even-odd rule.
fn triangles(holes: &[Ring]) -> Vec<Vec2> {
    let border: Ring =
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| Vec2::from(corner) * REACH).into();
    let rings = || holes.iter().chain([&border]);
    let edges: Vec<(Vec2, Vec2)> =
        rings().flat_map(|ring| ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))).collect();
    let mut lines: Vec<f32> = edges.iter().map(|(start, _)| start.y).collect();
    lines.sort_by(f32::total_cmp);
    lines.dedup();
    let mut corners = Vec::new();
    for &[north, south] in lines.array_windows() {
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

/// Noise at four sizes, each of which repeats with the texture.
fn grass() -> RgbaImage {
    let draw = |x: u32, y: u32, cells: u32| {
        let mixed = ((x % cells) << 16 ^ (y % cells) ^ cells << 8).wrapping_mul(0x9e37_79b1);
        ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as f32 / 65535.0 - 0.5
    };
    let noise = |x: u32, y: u32, cells: u32| {
        let step = TEXELS / cells;
        let ([i, j], [u, v]) = ([x / step, y / step], [x, y].map(|own| (own % step) as f32 / step as f32));
        draw(i, j, cells)
            .lerp(draw(i + 1, j, cells), u)
            .lerp(draw(i, j + 1, cells).lerp(draw(i + 1, j + 1, cells), u), v)
    };
    RgbaImage::from_fn(TEXELS, TEXELS, |x, y| {
        let (dry, light) =
            (noise(x, y, 8) + 0.6 * noise(x, y, 32), 1.0 + 0.14 * noise(x, y, 128) + 0.2 * draw(x, y, TEXELS));
        Rgba([
            ((98.0 + 22.0 * dry) * light) as u8,
            ((118.0 + 8.0 * dry) * light) as u8,
            ((62.0 + 8.0 * dry) * light) as u8,
            255,
        ])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ground_is_everywhere_but_in_a_cellar_and_faces_up() {
        let diamond = |radius: f32| [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|own| own * radius).to_vec();
        let corners = triangles(&[diamond(9.0), diamond(3.0)]);
        let covers = |point: Vec2| {
            let holds = |&&[a, b, c]: &&[Vec2; 3]| {
                [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).perp_dot(point - from) < 0.0)
            };
            corners.as_chunks().0.iter().filter(holds).count()
        };
        assert_eq!([0.5, 4.0, 8.0, 12.0, -300.0].map(|x| covers(Vec2::new(x, 0.7))), [1, 0, 0, 1, 1]);
    }
}
