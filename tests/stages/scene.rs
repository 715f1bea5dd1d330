//! Brute-force ray casts at a baked cell's triangles.

use glam::{Affine3A, Vec3};
use housegen::internal::testing::TestBake;
use housegen::internal::testing::input::kit::Level;
use housegen::internal::testing::stages::bake::{BakedCell, MeshRole, merged};
use housegen::internal::testing::support::mesh::Mesh;

/// Directions spread evenly over the sphere.
pub fn directions(count: usize) -> impl Iterator<Item = Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (0..count).map(move |i| {
        let y = 1.0 - (2 * i + 1) as f32 / count as f32;
        let (sin, cos) = libm::sincosf(i as f32 * GOLDEN_ANGLE);
        Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
    })
}

/// What a ray hits first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seen {
    Front(MeshRole),
    BackFace,
    Nothing,
}

/// A cell's triangles, for brute-force ray casts. Each has its corners, its role, and whether it is double-sided.
pub struct Scene(Vec<([Vec3; 3], MeshRole, bool)>);

impl Scene {
    pub fn of(cell: &BakedCell, bake: &TestBake) -> Self {
        let mut triangles = Vec::new();
        let mut add = |mesh: &Mesh, role, material| {
            let is_double_sided = bake.kit.materials[material].is_double_sided;
            triangles.extend(mesh.faces().map(|face| (face.map(|vertex| vertex.position), role, is_double_sided)));
        };
        for (&(role, material), batch) in &cell.batches(Level::Lod0) {
            add(&merged(batch), role, material);
        }
        for house in &cell.houses {
            for (door, leaf) in house.assembly.doors.iter().zip(&house.leaves) {
                for part in &leaf.parts {
                    let mut mesh = part.mesh.clone();
                    mesh.transform(house.site.frame.then(door.hinge).affine() * Affine3A::from_scale(door.scale));
                    add(&mesh, MeshRole::Door, part.material);
                }
            }
        }
        Self(triangles)
    }

    /// The opaque triangles of one level, all treated as double-sided parts of the shell.
    pub fn of_level(cell: &BakedCell, bake: &TestBake, level: Level) -> Self {
        let opaque = cell.batches(level).into_iter().filter(|((_, id), _)| bake.kit.materials[*id].is_opaque);
        let mesh = merged(&Vec::from_iter(opaque.flat_map(|(_, batch)| batch)));
        Self(mesh.faces().map(|face| (face.map(|vertex| vertex.position), MeshRole::Shell, true)).collect())
    }

    pub fn look(&self, from: Vec3, direction: Vec3) -> Seen {
        self.cast(from, direction).1
    }

    /// The distance to a ray's first hit, and what it hits.
    pub fn cast(&self, from: Vec3, direction: Vec3) -> (f32, Seen) {
        self.hits(from, direction).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::INFINITY, Seen::Nothing))
    }

    /// Whether two or more faces tie for a ray's first hit, to within 0.2 mm.
    pub fn is_tied(&self, from: Vec3, direction: Vec3) -> bool {
        let nearest = self.cast(from, direction).0;
        self.hits(from, direction).filter(|(distance, _)| distance - nearest < 2e-4).count() > 1
    }

    fn hits(&self, from: Vec3, direction: Vec3) -> impl Iterator<Item = (f32, Seen)> {
        self.0.iter().filter_map(move |&([a, b, c], role, is_double_sided)| {
            let across = direction.cross(c - a);
            let offset = from - a;
            let facing = (b - a).dot(across);
            let swept = offset.cross(b - a);
            let [u, v, distance] =
                [offset.dot(across), direction.dot(swept), (c - a).dot(swept)].map(|value| value / facing);
            let is_front = facing > 0.0 || is_double_sided;
            // A back face just before a front face means two faces pressed together, so back faces count as 5 mm
            // farther.
            let seen = if is_front { (distance, Seen::Front(role)) } else { (distance + 0.005, Seen::BackFace) };
            (u >= -1e-5 && v >= -1e-5 && u + v <= 1.00001 && distance > 0.0).then_some(seen)
        })
    }
}
