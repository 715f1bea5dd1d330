use std::convert::Infallible;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec4};
use gltf_json::texture::{CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST, REPEAT};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use super::color::{LINEAR, to_srgb};
use super::*;
use crate::format::gltf;
use crate::support::mesh::{Mesh, Vertex};

const SIDE: u32 = 32;
const DARK: Sky = Sky {
    sun: Bearing { azimuth: 0.0, elevation: 90.0 },
    sunlight: Vec3::ZERO,
    skylight: Vec3::ZERO,
    groundlight: Vec3::ZERO,
    lamps: 0.0,
    zenith: Vec3::ZERO,
    horizon: Vec3::ZERO,
    visibility: f32::INFINITY,
    bloom: 0.0,
};
/// A light level that is low enough for tone mapping to leave it unchanged.
const HALF: f32 = 0.5;

/// A camera at the origin, looking along -Z: the picture's edges are at x = ±z and y = ±z.
fn camera() -> Camera {
    Camera::perspective(Vec3::ZERO, Vec3::NEG_Z, 90.0, UVec2::splat(SIDE))
}

/// A quad whose corners run counter-clockwise from the one where u = 0 and v = 1.
fn quad(corners: [[f32; 3]; 4]) -> Mesh {
    let [a, b, c, _] = corners.map(Vec3::from);
    let uvs = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
    let vertex = |(corner, uv)| Vertex {
        uv: [uv, Vec2::ZERO],
        ..Vertex::new(Vec3::from(corner), (b - a).cross(c - a).normalize())
    };
    let mut mesh = Mesh::default();
    mesh.add_polygon(corners.into_iter().zip(uvs).map(vertex));
    mesh
}

/// A quad at this depth that just fills the picture.
fn screen(depth: f32) -> Mesh {
    quad([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| [x * depth, y * depth, -depth]))
}

/// A level quad at height `y`, facing up.
fn level_quad(y: f32, [left, right]: [f32; 2], [near, far]: [f32; 2]) -> Mesh {
    quad([[left, y, near], [right, y, near], [right, y, far], [left, y, far]])
}

fn material(json: Value, image: &RgbaImage, sampler: Value) -> Arc<RasterMaterial> {
    let texture = |_| Ok::<_, Infallible>((Texture::new(image.clone()).into(), sampler.clone()));
    let Ok(material) = RasterMaterial::from_gltf(&gltf::Material::from_json(json), texture);
    material.into()
}

fn glowing(color: [f32; 3], mut more: Value) -> Arc<RasterMaterial> {
    more["emissiveFactor"] = json!(color);
    material(more, &RgbaImage::new(1, 1), Value::Null)
}

fn glowing_map(image: &RgbaImage, transform: Value, sampler: Value) -> Arc<RasterMaterial> {
    let slot = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    material(json!({ "emissiveFactor": [HALF, HALF, HALF], "emissiveTexture": slot }), image, sampler)
}

fn white(mesh: Mesh) -> Surface {
    Surface::new(mesh, RasterMaterial::plain(Vec3::ONE).into())
}

fn draw(surfaces: impl IntoIterator<Item = (Mesh, Arc<RasterMaterial>)>) -> Canvas {
    let surfaces = surfaces.into_iter().map(|(mesh, material)| Surface::new(mesh, material));
    render(&Scene::new(surfaces.collect(), DARK), &camera())
}

fn light(canvas: &Canvas, x: u32, y: u32) -> Vec3 {
    canvas.0.get_pixel(x, y).0.map(|byte| LINEAR[usize::from(byte)]).into()
}

fn light_at(canvas: &Canvas, camera: &Camera, point: [f32; 3]) -> f32 {
    let pixel = camera.pixel(point.into()).unwrap().as_uvec2();
    light(canvas, pixel.x, pixel.y).x
}

#[track_caller]
fn assert_near(seen: Vec3, expected: [f32; 3]) {
    assert!(seen.abs_diff_eq(expected.into(), 0.012), "{seen} is not {expected:?}");
}

/// An image of four texels: red and green above, blue and transparent black below.
fn quarters() -> RgbaImage {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]];
    RgbaImage::from_fn(2, 2, |x, y| Rgba(colors[(2 * y + x) as usize]))
}

#[test]
fn every_byte_survives_the_way_to_light_and_back() {
    assert!((0..=255).all(|byte| to_srgb(LINEAR[usize::from(byte)]) == byte));
}

#[test]
fn triangles_that_share_edges_cover_each_pixel_once() {
    // Each fan has its hub on a pixel's middle, on its corner or on neither. Rims run far off screen and behind the eye.
    for hub in [Vec2::splat(1.0 / SIDE as f32), Vec2::ZERO, Vec2::new(0.3137, -0.6173)] {
        for (reach, tilt) in [(4.0, 0.0), (5000.0, 0.0), (50.0, 0.4)] {
            let rim = (0..=24).map(|i| Bearing { azimuth: f64::from(i * 15), elevation: 0.0 }.direction() * reach);
            let points = [hub].into_iter().chain(rim.map(|to| hub + Vec2::new(to.z, to.x)));
            let mut fan = Mesh::default();
            fan.add_polygon(points.map(|point| Vertex::new(point.extend(tilt * point.x - 1.0), Vec3::Z)));
            let mut covers = [0; (SIDE * SIDE) as usize];
            for triangle in scan::triangles(&Scene::new(vec![white(fan)], DARK), &camera(), |_, _, _| true) {
                triangle.cover(0..SIDE, SIDE, |column, row, _| covers[(row * SIDE + column) as usize] += 1);
            }
            assert!(covers.iter().all(|&times| times == 1), "{hub}, {reach}, {tilt}");
        }
    }
}

#[test]
fn the_nearest_face_shows_and_a_back_only_if_it_is_double_sided() {
    let mut turned = screen(1.0);
    turned.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    let red = glowing([HALF, 0.0, 0.0], json!({}));
    let green = glowing([0.0, HALF, 0.0], json!({}));
    for (double_sided, expected) in [(false, [0.0, HALF, 0.0]), (true, [0.0, 0.0, HALF])] {
        let blue = glowing([0.0, 0.0, HALF], json!({ "doubleSided": double_sided }));
        let canvas = draw([
            (screen(3.0), red.clone()),
            (screen(2.0), green.clone()),
            (turned.clone(), blue),
            (screen(4.0), red.clone()),
        ]);
        assert_near(light(&canvas, 5, 9), expected);
    }
}

#[test]
fn an_edge_within_a_pixel_gives_it_a_share_of_the_light() {
    let edge = 2.0 / SIDE as f32 / 3.0;
    let left = quad([[-1.0, -1.0, -1.0], [edge, -1.0, -1.0], [edge, 1.0, -1.0], [-1.0, 1.0, -1.0]]);
    let canvas = draw([(left, glowing([HALF; 3], json!({})))]);
    for (column, share) in [(15, 1.0), (16, 1.0 / 3.0), (17, 0.0)] {
        assert_near(light(&canvas, column, 4), [HALF * share; 3]);
    }
}

#[test]
fn a_texture_is_foreshortened_on_a_floor_that_runs_behind_the_eye() {
    // The floor's far half starts at z = -4, which is 4 pixels under the horizon.
    let image = RgbaImage::from_fn(64, 64, |_, y| Rgba(if y < 32 { [255, 0, 0, 255] } else { [0, 255, 0, 255] }));
    let canvas = draw([(level_quad(-1.0, [-9.0, 9.0], [12.0, -20.0]), glowing_map(&image, json!({}), json!({})))]);
    assert_near(light(&canvas, 16, 18), [HALF, 0.0, 0.0]);
    assert_near(light(&canvas, 16, 21), [0.0, HALF, 0.0]);
}

#[test]
fn a_pattern_too_fine_to_see_is_its_mean() {
    let checks = RgbaImage::from_fn(256, 256, |x, y| Rgba([((x + y) % 2 * 255) as u8; 4]));
    let canvas = draw([(screen(1.0), glowing_map(&checks, json!({ "scale": [1.37, 0.93] }), json!({})))]);
    for i in 0..SIDE {
        assert_near(light(&canvas, i, i), [HALF / 2.0; 3]);
    }
}

#[test]
fn texture_transforms_and_wrap_modes_move_the_texture_as_gltf_says() {
    let red = [HALF, 0.0, 0.0];
    let green = [0.0, HALF, 0.0];
    let blue = [0.0, 0.0, HALF];
    let top_left = |transform, wrap: u32| {
        let sampler = json!({ "magFilter": NEAREST, "wrapS": wrap, "wrapT": wrap });
        light(&draw([(screen(1.0), glowing_map(&quarters(), transform, sampler))]), 8, 8)
    };
    assert_near(top_left(json!({}), REPEAT), red);
    assert_near(top_left(json!({ "offset": [1, 0] }), REPEAT), red);
    assert_near(top_left(json!({ "offset": [1.5, 0] }), CLAMP_TO_EDGE), green);
    assert_near(top_left(json!({ "offset": [1.5, 0] }), MIRRORED_REPEAT), red);
    assert_near(top_left(json!({ "scale": [1, 3] }), REPEAT), blue);
    assert_near(top_left(json!({ "texCoord": 1, "offset": [0.3, 0.3] }), REPEAT), red);
    // A quarter turn takes (u, v) to (v, -u).
    assert_near(top_left(json!({ "rotation": std::f64::consts::FRAC_PI_2 }), REPEAT), blue);
}

#[test]
fn vertex_colours_multiply_the_material() {
    let mut mesh = screen(1.0);
    mesh.vertices.iter_mut().for_each(|vertex| vertex.color = Vec4::new(1.0, 0.5, 0.0, 1.0));
    let sky = Sky { sun: Bearing { azimuth: 0.0, elevation: 0.0 }, sunlight: Vec3::ONE, ..DARK };
    let scene = Scene::new(vec![Surface::new(mesh, RasterMaterial::plain(Vec3::splat(HALF)).into())], sky);
    assert_near(light(&render(&scene, &camera()), 3, 20), [HALF, HALF / 2.0, 0.0]);
}

#[test]
fn a_mask_cuts_holes_in_the_face_and_in_its_shadow() {
    let json = json!({ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
    let mask = material(json, &quarters(), json!({ "magFilter": NEAREST }));
    let sky = Sky { sun: Bearing { azimuth: 0.0, elevation: 0.0 }, sunlight: Vec3::splat(HALF), ..DARK };
    let canvas = render(&Scene::new(vec![Surface::new(screen(1.0), mask), white(screen(1.2))], sky), &camera());
    assert_near(light(&canvas, 8, 8), [HALF, 0.0, 0.0]);
    assert_near(light(&canvas, 24, 24), [HALF; 3]);
}

#[test]
fn blended_faces_are_laid_from_far_to_near_in_any_order() {
    let glass = |color| {
        glowing(color, json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 0.5] } }))
    };
    let mut layers = [
        (screen(1.0), glass([HALF, 0.0, 0.0])),
        (screen(2.0), glass([0.0, HALF, 0.0])),
        (screen(3.0), glowing([0.0, 0.0, HALF], json!({}))),
        (screen(4.0), glass([HALF; 3])),
    ];
    for _ in 0..2 {
        let canvas = draw(layers.clone());
        // The pixels are taken along the diagonal, where the two triangles of each pane meet.
        for i in 0..SIDE {
            assert_near(light(&canvas, i, SIDE - 1 - i), [HALF / 2.0, HALF / 4.0, HALF / 4.0]);
        }
        layers.reverse();
    }
}

fn white_ground(holes: Vec<Vec<Vec2>>) -> Option<GroundPlane> {
    Some(GroundPlane { height: -2.0, holes, paint: Box::new(|_, _| Vec3::ONE) })
}

#[test]
fn a_roof_shades_the_ground_from_sun_and_sky_but_not_itself() {
    let camera = Camera::perspective(Vec3::ZERO, Vec3::NEG_Z, 90.0, UVec2::splat(128));
    let under_beside_and_on = |sky| {
        let scene = Scene {
            ground: white_ground(Vec::new()),
            ..Scene::new(vec![white(level_quad(-1.0, [-1.0, 1.0], [-2.0, -4.0]))], sky)
        };
        let canvas = render(&scene, &camera);
        [[0.0, -2.0, -3.0], [2.6, -2.0, -3.0], [0.0, -1.0, -3.0]].map(|point| light_at(&canvas, &camera, point))
    };
    assert_near(under_beside_and_on(Sky { sunlight: Vec3::splat(HALF), ..DARK }).into(), [0.0, HALF, HALF]);
    let [under, beside, on] = under_beside_and_on(Sky { skylight: Vec3::splat(HALF), ..DARK });
    assert!(under < 0.7 * on && beside > 0.9 * on, "{under}, {beside}, {on}");
}

#[test]
fn baked_light_dims_the_sky_and_adds_the_lamps_only_while_they_are_lit() {
    let floor = |sky: Sky| {
        let mut mesh = level_quad(-2.0, [-9.0, 9.0], [0.0, -20.0]);
        mesh.vertices.iter_mut().for_each(|vertex| vertex.light_uv = Vec2::new(0.0, 0.3));
        let material = RasterMaterial::plain(Vec3::ONE).with_light(Some(BakedLight::InVertices));
        let canvas = render(&Scene::new(vec![Surface::new(mesh, material.into())], sky), &camera());
        light_at(&canvas, &camera(), [0.0, -2.0, -4.0])
    };
    assert!(floor(Sky { skylight: Vec3::splat(HALF), ..DARK }) < 0.1 * HALF);
    assert!(floor(Sky { lamps: 1.0, ..DARK }) > 0.15);
}

#[test]
fn the_ground_hides_a_cellar_except_where_it_has_a_hole() {
    let cellar = Surface::new(level_quad(-3.0, [-9.0, 9.0], [0.0, -20.0]), glowing([HALF; 3], json!({})));
    let hole = [[0.0, 0.0], [9.0, 0.0], [9.0, -9.0], [0.0, -9.0]].map(Vec2::from).to_vec();
    let canvas = render(&Scene { ground: white_ground(vec![hole]), ..Scene::new(vec![cellar], DARK) }, &camera());
    assert_near(light(&canvas, 8, 26), [0.0; 3]);
    assert_near(light(&canvas, 24, 26), [HALF; 3]);
}

#[test]
fn a_framing_holds_every_point_and_wastes_no_room() {
    let points = crate::format::shapes::Aabb::new([3.0, 0.0, -40.0], [60.0, 9.0, -20.0]).corners();
    for (azimuth, elevation) in [(0.0, 0.0), (75.0, 14.0), (200.0, 56.0), (10.0, 90.0)] {
        let camera = Camera::framing(&points, Bearing { azimuth, elevation }, 30.0, 0.9, UVec2::new(200, 100));
        let reach =
            points.map(|point| (camera.pixel(point).unwrap() / Vec2::new(100.0, 50.0) - 1.0).abs().max_element());
        assert!((reach.into_iter().fold(0.0, f32::max) - 0.9).abs() < 0.01, "{reach:?}");
    }
}

#[test]
fn wild_numbers_and_empty_scenes_do_no_harm() {
    let mut wild = screen(1.0);
    wild.append(&level_quad(1e30, [-1e38, 1e38], [1e38, -1e38]));
    wild.vertices[0].position.x = f32::NAN;
    wild.vertices.iter_mut().for_each(|vertex| vertex.uv[0] *= 1e30);
    let canvas =
        draw([(wild, glowing_map(&quarters(), json!({}), json!({}))), (screen(0.5), glowing([HALF; 3], json!({})))]);
    assert_near(light(&canvas, 20, 20), [HALF; 3]);
    assert_eq!(draw([]), Canvas::new(UVec2::splat(SIDE), Srgb8([0; 3])));
}

#[test]
fn any_character_leaves_a_mark_and_nothing_is_drawn_off_the_canvas() {
    let written = |text| {
        let mut canvas = Canvas::new(UVec2::new(20, 10), Srgb8([0; 3]));
        canvas.text(text, UVec2::ZERO, TextSize::Small, Srgb8([255; 3]));
        canvas.line(Vec2::splat(-1e9), Vec2::new(-5.0, -9.0), 3.0, Srgb8([255; 3]));
        canvas
    };
    assert_eq!(written(""), Canvas::new(UVec2::new(20, 10), Srgb8([0; 3])));
    assert_eq!(written("木"), written("\n"));
    assert!(written("木") != written("") && written("é and more") != written("e and more"));
}

#[test]
fn in_a_cut_away_a_face_hides_the_back_of_its_twin() {
    let corners = [[-3.0, -3.0, -2.0], [3.0, -3.0, -2.5], [3.0, 3.0, -2.9], [-3.0, 3.0, -2.4]];
    let [a, b, c, d] = corners;
    let surfaces = [[d, c, b, a], corners].map(|corners| Surface::new(quad(corners), glowing([HALF; 3], json!({}))));
    let canvas = render(&Scene { back_color: Some(Vec3::ZERO), ..Scene::new(surfaces.into(), DARK) }, &camera());
    for step in 0..SIDE {
        assert_near(light(&canvas, step, step), [HALF; 3]);
    }
}
