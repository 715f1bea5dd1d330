//! Grass, level or on the bake's height map, with a hole for each cellar.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use image::{Rgba, RgbaImage};

use super::start::Start;
use crate::bevy::Town;
use crate::bevy::index::Catalog;
use crate::bevy::load::Textures;
use crate::format::shapes::clipped;
use crate::format::sidecar::TERRAIN_FILE;
use crate::runtime::{DVec2, HeightMap};

// Metres.
const REACH: f32 = 4000.0;
/// The side of the texture. The ground follows the camera in whole steps of it, so that its coordinates stay small.
const TILE: f32 = 32.0;
/// Under the houses' own ground, so that nothing of theirs flickers in it.
const SUNK: f32 = 0.003;
/// Between the corners of a height map's triangles, near the camera.
const PITCH: f64 = 1.0;
const TEXELS: u32 = 512;

type Ring = Vec<Vec2>;

#[derive(Component, Default, PartialEq)]
struct Ground {
    middle: Vec2,
    holes: Vec<Ring>,
    /// The hash of the height map.
    map: Option<String>,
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
    // It casts shadows, or the sun would reach the cellars, whose walls have no outer faces.
    commands.spawn((unmade, Mesh3d::default(), MeshMaterial3d(materials.add(grass))));
}

fn cut(
    (town, catalog, start): (Res<Town>, Res<Catalog>, Res<Start>),
    camera: Single<&GlobalTransform, With<Camera3d>>,
    ground: Single<(&mut Ground, &mut Mesh3d, &mut Transform)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (mut ground, mut mesh, mut transform) = ground.into_inner();
    let middle = (camera.translation().xz() / TILE).round() * TILE;
    let rings = town.houses().flat_map(|house| house.terrain_cut());
    let holes =
        rings.map(|ring| ring.iter().map(|corner| Vec2::new(corner.x as f32, corner.y as f32) - middle).collect());
    let map = catalog.index.as_ref().and_then(|index| index.files.get(TERRAIN_FILE)).cloned();
    if ground.set_if_neq(Ground { middle, holes: holes.collect(), map }) {
        let (corners, normals): (Vec<Vec3>, Vec<Vec3>) = match town.height_map() {
            Some(map) => draped(map, middle, &ground.holes).into_iter().unzip(),
            None => triangles(&ground.holes).iter().map(|own| (own.extend(start.ground).xzy(), Vec3::Y)).unzip(),
        };
        let made = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_indices(Indices::U32((0..corners.len() as u32).collect()))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(corners.iter().map(|own| own.xz() / TILE)))
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
        (mesh.0, transform.translation) = (meshes.add(made), middle.extend(-SUNK).xzy());
    }
}

/// The corners of a height map's triangles about `middle`, with their normals.
fn draped(map: &HeightMap, middle: Vec2, holes: &[Ring]) -> Vec<(Vec3, Vec3)> {
    let origin = DVec2::new(middle.x.into(), middle.y.into());
    let [xs, zs] = map.lattice(origin, PITCH, REACH.into());
    let [xs, zs] = [(xs, origin.x), (zs, origin.y)]
        .map(|(lines, from)| Vec::from_iter(lines.iter().map(|own| (own - from) as f32)));
    let height = |at: Vec2| map.height(origin.x + f64::from(at.x), origin.y + f64::from(at.y)) as f32;
    let lifted = |at: Vec2| {
        let [x, z] = [Vec2::X, Vec2::Y].map(|axis| (height(at - axis) - height(at + axis)) / 2.0);
        (at.extend(height(at)).xzy(), Vec3::new(x, 1.0, z).normalize())
    };
    let bounds = |ring: &Ring| ring.iter().fold(Rect::EMPTY, |all, &own| all.union_point(own));
    let holes: Vec<(Rect, &Ring)> = holes.iter().map(|ring| (bounds(ring), ring)).collect();
    let mut corners = Vec::new();
    for (&[north, south], &[west, east]) in zs.array_windows().flat_map(|z| xs.array_windows().map(move |x| (z, x))) {
        let square = Rect::new(west, north, east, south);
        let near: Vec<Ring> =
            holes.iter().filter(|(own, _)| !own.intersect(square).is_empty()).map(|own| own.1.clone()).collect();
        let left = (!near.is_empty()).then(|| triangles(&near));
        for whole in
            [[square.min, Vec2::new(west, south), square.max], [square.min, square.max, Vec2::new(east, north)]]
        {
            let Some(left) = &left else {
                corners.extend(whole.map(lifted));
                continue;
            };
            for part in left.as_chunks::<3>().0 {
                let sides = (0..3).map(|side| (whole[side], whole[(side + 1) % 3]));
                let part = sides.fold(part.to_vec(), |part, (from, to)| {
                    clipped(&part, |own: Vec2| (own - from).perp_dot(to - from))
                });
                corners.extend((2..part.len()).flat_map(|last| [part[0], part[last - 1], part[last]]).map(lifted));
            }
        }
    }
    corners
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

    #[cfg(feature = "bake")]
    #[test]
    fn a_slope_has_the_maps_heights_and_loses_just_the_cellar() {
        let (origin, spacing) = (glam::Vec2::splat(-50.0), glam::Vec2::splat(100.0));
        let map = HeightMap::new(crate::format::sidecar::Samples {
            origin,
            spacing,
            columns: 2,
            heights: vec![0.0, 10.0, 0.0, 10.0],
        });
        let hole = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|own| own * 4.5).to_vec();
        let corners = draped(&map.unwrap(), Vec2::ZERO, &[hole]);
        let near = corners
            .as_chunks::<3>()
            .0
            .iter()
            .filter(|own| own.iter().all(|(at, _)| at.xz().abs().max_element() < 10.01));
        let area: f32 = near.clone().map(|[a, b, c]| (b.0 - a.0).cross(c.0 - a.0).y / 2.0).sum();
        assert!((area - (400.0 - 40.5)).abs() < 0.1, "{area}");
        assert!(near.flatten().all(|(at, _)| (at.y - 5.0 - at.x / 10.0).abs() < 1e-3));
    }
}
