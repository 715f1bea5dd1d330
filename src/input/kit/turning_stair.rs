//! Takes the two pieces that a house needs from a model of a turning stair: its top flight, and the landing under that.
//!
//! The model itself is an L or a U of the artist's proportions, which is rarely a slope that a character climbs. So the
//! assembler lays these pieces along its own course, and a house's layout does not depend on the kit's art.

use glam::{Affine3A, Vec3};

use crate::format::shapes::{Aabb, Plane};
use crate::support::mesh::{Mesh, Vertex, area_vector};

/// How far the landing is lowered in the member, in metres, so that a level cut parts it from the flight.
pub const LANDING_DROP: f32 = 0.02;
/// How far a tread's nosing and a flight's sides may reach past the flight, in metres.
const OVERHANG: f32 = 0.06;
/// How far the landing's surface may lie from the level of the origin, in metres.
const UNEVENNESS: f32 = 0.05;

/// Measures the width, the rise and the length of the top flight.
pub fn flight(meshes: &[&mut Mesh]) -> Vec3 {
    let bounds =
        |planes: &[Plane]| meshes.iter().map(|mesh| clipped(mesh, planes).bounds()).fold(Aabb::EMPTY, Aabb::union);
    let over_landing = [Plane::through(Vec3::Y * UNEVENNESS, Vec3::Y), Plane::through(Vec3::ZERO, Vec3::NEG_Z)];
    // The lower flight's handrail may stand to one side, so the nearer side gives the width.
    let all = bounds(&over_landing);
    let half_width = all.max.x.min(-all.min.x);
    let top = bounds(&[over_landing, sides(half_width + OVERHANG)].concat());
    Vec3::new(2.0 * half_width, top.max.y, -top.min.z)
}

/// Cuts away all but the top flight, which is `width` wide, and the landing at its foot. The landing is stretched to a
/// square, and gets an underside `thickness` below its top.
pub fn keep_pieces(meshes: Vec<&mut Mesh>, width: f32, thickness: f32) {
    let is_level = |face: [&Vertex; 3]| face.iter().all(|corner| corner.position.y.abs() < UNEVENNESS);
    let before_foot = [Plane::through(Vec3::ZERO, Vec3::Z), Plane::through(Vec3::Z * width, Vec3::NEG_Z)];
    let landing_in = |mesh: &&mut Mesh| {
        let surface = mesh.filtered(|face| is_level(face) && area_vector(face).y > 0.0);
        clipped(&surface, &[before_foot, sides(width / 2.0)].concat())
    };
    let landings: Vec<Mesh> = meshes.iter().map(landing_in).collect();
    let bounds = landings.iter().map(Mesh::bounds).fold(Aabb::EMPTY, Aabb::union);
    let to_square = Affine3A::from_translation(Vec3::new(0.0, -LANDING_DROP, width / 2.0))
        * Affine3A::from_scale((width / bounds.size()).with_y(1.0))
        * Affine3A::from_translation(-bounds.center().with_y(bounds.max.y));
    let to_underside = Affine3A::from_translation(Vec3::NEG_Y * (thickness + 2.0 * (LANDING_DROP + bounds.size().y)))
        * Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0));

    let mut has_edges = false;
    let over_landing = [Plane::through(Vec3::ZERO, Vec3::Y), Plane::through(Vec3::Z * OVERHANG, Vec3::NEG_Z)];
    for (mesh, mut landing) in meshes.into_iter().zip(landings) {
        *mesh =
            clipped(&mesh.filtered(|face| !is_level(face)), &[over_landing, sides(width / 2.0 + OVERHANG)].concat());
        for transform in [to_square, to_underside] {
            landing.transform(transform);
            mesh.append(&landing);
        }
        if !has_edges && let Some(&sample) = landing.vertices.first() {
            add_edges(mesh, landing.bounds().min.y, width, sample);
            has_edges = true;
        }
    }
}

/// Closes the landing's four edges, down to the height `bottom`. They take the colour of the vertex `sample`.
fn add_edges(mesh: &mut Mesh, bottom: f32, width: f32, sample: Vertex) {
    for outward in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        let middle = (Vec3::Z + outward) * width / 2.0;
        let right = Vec3::Y.cross(outward) * width / 2.0;
        let corners = [(-right, bottom), (right, bottom), (right, -LANDING_DROP), (-right, -LANDING_DROP)];
        mesh.add_polygon(corners.map(|(along, y)| Vertex {
            uv: sample.uv,
            color: sample.color,
            ..Vertex::new((middle + along).with_y(y), outward)
        }));
    }
}

/// The planes that keep what is within `reach` of the flight's middle line.
fn sides(reach: f32) -> [Plane; 2] {
    [Vec3::X, Vec3::NEG_X].map(|side| Plane::through(side * reach, -side))
}

fn clipped(mesh: &Mesh, planes: &[Plane]) -> Mesh {
    let mut kept = mesh.clone();
    for &plane in planes {
        kept.clip(plane);
    }
    kept
}
