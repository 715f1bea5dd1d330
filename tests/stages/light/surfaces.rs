//! Reads the light on a baked level's floors and walls, as a graphics card would.

use std::path::Path;

use glam::{DVec3, Vec2, Vec3, Vec4};
use housegen::internal::testing::format::gltf::level::{ImageFile, LevelHeader, MeshRole};
use image::RgbImage;

/// The least area of a triangle of a floor or a wall, in square metres. Smaller ones are furniture and trim.
const MIN_AREA: f64 = 0.45;

/// The weights of a triangle's middle.
pub const MIDDLE: DVec3 = DVec3::splat(1.0 / 3.0);

pub struct Triangle {
    pub corners: [DVec3; 3],
    pub normal: DVec3,
    pub color: Vec3,
    pub is_in_room: bool,
    uvs: [Vec2; 3],
}

pub struct Surfaces {
    pub triangles: Vec<Triangle>,
    /// The triangles of any size that slope upward, as a roof's do.
    pub slopes: Vec<Triangle>,
    sky: RgbImage,
    lamps: RgbImage,
}

impl Surfaces {
    pub fn read(file: &Path, origin: DVec3) -> Self {
        let bytes = std::fs::read(file).unwrap();
        let level = LevelHeader::parse(&bytes).unwrap().open(Vec::new()).unwrap();
        let lightmap = level.lightmap.unwrap();
        let [sky, lamps] = [lightmap.sky, lightmap.lamps].map(|texture| match level.texture(texture).unwrap().0 {
            ImageFile::Embedded(bytes) => image::load_from_memory(bytes).unwrap().to_rgb8(),
            ImageFile::Shared(path) => panic!("a lightmap is shared: {path}"),
        });
        let mut triangles = Vec::new();
        let mut slopes = Vec::new();
        for node in level.mesh_nodes().unwrap() {
            if !matches!(node.role, MeshRole::Rooms | MeshRole::Shell | MeshRole::Ground) {
                continue;
            }
            for geometry in level.primitives(node.mesh).unwrap().map(|primitive| primitive.unwrap().geometry) {
                for face in geometry.indices.as_chunks::<3>().0.iter().map(|face| face.map(|index| index as usize)) {
                    let corners = face.map(|index| origin + Vec3::from(geometry.positions[index]).as_dvec3());
                    let crossed = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
                    let normal = crossed.normalize();
                    let triangle = Triangle {
                        corners,
                        normal,
                        color: Vec4::from(geometry.colors[face[0]]).truncate(),
                        is_in_room: matches!(node.role, MeshRole::Rooms),
                        uvs: face.map(|index| geometry.light_uvs[index].into()),
                    };
                    if crossed.length() >= 2.0 * MIN_AREA && (normal.y.abs() > 0.99 || normal.y.abs() < 0.01) {
                        triangles.push(triangle);
                    } else if (0.2..0.95).contains(&normal.y) {
                        slopes.push(triangle);
                    }
                }
            }
        }
        Self { triangles, slopes, sky, lamps }
    }

    /// The sky's light, and then the three channels of the lamps' as they are stored, at some weights of a triangle's corners.
    pub fn light(&self, triangle: &Triangle, weights: DVec3) -> Vec4 {
        let uv: Vec2 = (0..3).map(|corner| triangle.uvs[corner] * weights[corner] as f32).sum();
        let Vec3 { x: red, y: green, z: blue } = bilinear(&self.lamps, uv);
        Vec4::new(bilinear(&self.sky, uv).x, red, green, blue)
    }

    /// The light at a point of a surface with this normal, if there is one within `gap` metres.
    pub fn light_at(&self, point: DVec3, normal: DVec3, gap: f64) -> Option<Vec4> {
        let facing = self.triangles.iter().filter(|triangle| triangle.normal.dot(normal) > 0.99);
        facing.filter(|triangle| (point - triangle.corners[0]).dot(triangle.normal).abs() <= gap).find_map(|triangle| {
            let [a, b, c] = triangle.corners.map(|corner| corner - point);
            let areas = DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(triangle.normal)));
            (areas.min_element() >= 0.0).then(|| self.light(triangle, areas / areas.element_sum()))
        })
    }
}

impl Triangle {
    pub fn point(&self, weights: DVec3) -> DVec3 {
        (0..3).map(|corner| self.corners[corner] * weights[corner]).sum()
    }
}

fn bilinear(image: &RgbImage, uv: Vec2) -> Vec3 {
    let size = Vec2::new(image.width() as f32, image.height() as f32);
    let place = uv * size - 0.5;
    let texel = |offset: Vec2| {
        let [x, y] = (place.floor() + offset).clamp(Vec2::ZERO, size - 1.0).as_uvec2().to_array();
        Vec3::from(image.get_pixel(x, y).0.map(f32::from)) / 255.0
    };
    let Vec2 { x, y } = place - place.floor();
    texel(Vec2::ZERO).lerp(texel(Vec2::X), x).lerp(texel(Vec2::Y).lerp(texel(Vec2::ONE), x), y)
}
