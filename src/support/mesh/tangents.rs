//! Makes tangents with MikkTSpace, which glTF names as the default and which normal maps are baked against.

use bevy_mikktspace::{Geometry, Ops, TangentSpace};
use glam::{Vec3, Vec4};

use super::{Mesh, Vertex, area_vector};
use crate::support::sorted::SortedMap;

/// The most triangles that may meet at one point and still have their tangents averaged. MikkTSpace recurses through
/// such a fan, and takes time in the square of its size.
const MAX_FAN: u32 = 128;
/// The largest cosine between a usable tangent and its normal.
const MAX_SKEW: f32 = 0.01;

/// The tangents of one mesh.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Tangents {
    of_vertices: Vec<Vec4>,
    /// The corners that need another tangent than their vertex's, each by its place in the list of indices.
    seams: Vec<(usize, Vec4)>,
}

impl Mesh {
    /// Gives a tangent to each vertex that has none, along this UV set. A vertex is split if its triangles need different
    /// tangents, as they do on the seam of a mirrored texture. Every new tangent has unit length, whatever the UVs.
    pub fn fill_tangents(&mut self, uv_set: usize) {
        if self.lacks_tangents() {
            self.set_tangents(self.tangents(uv_set));
        }
    }

    pub fn lacks_tangents(&self) -> bool {
        self.vertices.iter().any(|vertex| vertex.tangent == Vec4::ZERO)
    }

    /// The tangents that [`fill_tangents`](Self::fill_tangents) would leave.
    pub fn tangents(&self, uv_set: usize) -> Tangents {
        let mut of_vertices = Vec::from_iter(self.vertices.iter().map(|vertex| vertex.tangent));
        let mut seams = Vec::new();
        let of_corners = self.corner_tangents(uv_set);
        let corners = self.triangles.as_flattened().iter().zip(of_corners.as_flattened());
        for (corner, (&index, &tangent)) in corners.enumerate() {
            let known = &mut of_vertices[index as usize];
            if *known == Vec4::ZERO {
                *known = tangent;
            } else if *known != tangent && self.vertices[index as usize].tangent == Vec4::ZERO {
                seams.push((corner, tangent));
            }
        }
        for (unused, vertex) in of_vertices.iter_mut().zip(&self.vertices).filter(|(known, _)| **known == Vec4::ZERO) {
            *unused = vertex.normal.any_orthonormal_vector().extend(1.0);
        }
        Tangents { of_vertices, seams }
    }

    /// Applies this mesh's [`tangents`](Self::tangents), and splits its vertices along their seams.
    pub fn set_tangents(&mut self, Tangents { of_vertices, seams }: Tangents) {
        for (vertex, tangent) in self.vertices.iter_mut().zip(of_vertices) {
            vertex.tangent = tangent;
        }
        let mut copies = SortedMap::new();
        for (corner, tangent) in seams {
            let index = &mut self.triangles.as_flattened_mut()[corner];
            *index = *copies.entry((*index, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                self.vertices.push(Vertex { tangent, ..self.vertices[*index as usize] });
                self.vertices.len() as u32 - 1
            });
        }
    }

    /// The tangent at each corner of each triangle.
    fn corner_tangents(&self, uv_set: usize) -> Vec<[Vec4; 3]> {
        let twins = self.position_remap();
        let mut fan_sizes = vec![0; self.vertices.len()];
        for &index in self.triangles.as_flattened() {
            fan_sizes[twins[index as usize] as usize] += 1;
        }
        // A triangle in a huge fan, or with no area, is done alone. Many of either would take MikkTSpace quadratic time.
        let is_ordinary = |&triangle: &usize| {
            let corners = self.triangles[triangle];
            corners.iter().all(|&index| fan_sizes[twins[index as usize] as usize] <= MAX_FAN)
                && area_vector(self.corners(corners)) != Vec3::ZERO
        };
        let (ordinary, odd): (Vec<usize>, Vec<usize>) = (0..self.triangles.len()).partition(is_ordinary);

        let mut tangents = vec![[Vec4::ZERO; 3]; self.triangles.len()];
        for triangles in odd.chunks(1).chain([&ordinary[..]]) {
            bevy_mikktspace::generate_tangents(&mut Faces { mesh: self, uv_set, triangles, tangents: &mut tangents })
                .expect("the crate's error type has no values");
        }
        for (corners, tangents) in self.faces().zip(&mut tangents) {
            replace_unusable(corners, tangents);
        }
        tangents
    }
}

/// Gives any unit tangent to the corners for which MikkTSpace found none, because their UVs span no area or their angle
/// is too thin to measure. They take the handedness of the triangle's other corners, since glTF wants all three to agree.
fn replace_unusable(corners: [&Vertex; 3], tangents: &mut [Vec4; 3]) {
    let handedness = if tangents.iter().any(|tangent| tangent.w < 0.0) { -1.0 } else { 1.0 };
    for (vertex, tangent) in corners.into_iter().zip(tangents) {
        let direction = tangent.truncate();
        let is_usable = direction.is_normalized() && direction.dot(vertex.normal).abs() < MAX_SKEW;
        if !is_usable {
            *tangent = vertex.normal.any_orthonormal_vector().extend(handedness);
        }
    }
}

/// Some of a mesh's triangles, as MikkTSpace reads them.
struct Faces<'m> {
    mesh: &'m Mesh,
    uv_set: usize,
    /// The index in the mesh of each of MikkTSpace's faces.
    triangles: &'m [usize],
    /// The results, for every triangle of the mesh.
    tangents: &'m mut [[Vec4; 3]],
}

impl Faces<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.mesh.vertices[self.mesh.triangles[self.triangles[face]][corner] as usize]
    }
}

impl Geometry<PortableOps> for Faces<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position.to_array()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal.to_array()
    }

    /// V is negated. MikkTSpace points the bitangent along V, but in glTF V runs down the image and the bitangent up it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.vertex(face, corner).uv[self.uv_set];
        [uv.x, -uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            self.tangents[self.triangles[face]][corner] = space.tangent_encoded().into();
        }
    }
}

/// The two functions that MikkTSpace needs, with the same bits on every platform. The crate's default uses the system's
/// `acos`. The rest of the crate is plain arithmetic and sorting, with no hash maps.
struct PortableOps;

impl Ops for PortableOps {
    fn sqrt(value: f32) -> f32 {
        value.sqrt()
    }

    /// The angle is worked out in 64 bits, as the reference implementation does.
    fn acos(cosine: f32) -> f32 {
        libm::acos(cosine.into()) as f32
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::super::tests::quad;
    use super::*;

    const UPRIGHT: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
    const MIRRORED: Vec4 = Vec4::new(-1.0, 0.0, 0.0, -1.0);

    fn mapped(mut mesh: Mesh, uv_at: impl Fn(Vec3) -> Vec2) -> Mesh {
        for vertex in &mut mesh.vertices {
            vertex.uv[0] = uv_at(vertex.position);
        }
        mesh.fill_tangents(0);
        mesh
    }

    /// Triangles round the origin, facing +Z. The first vertex is their hub.
    fn fan(rim: impl IntoIterator<Item = Vec2>) -> Mesh {
        let mut mesh = Mesh::default();
        mesh.add_polygon([Vec2::ZERO].into_iter().chain(rim).map(|point| Vertex::new(point.extend(0.0), Vec3::Z)));
        mesh
    }

    #[test]
    fn a_tangent_follows_u_and_the_bitangent_points_up_the_image() {
        for (u, tangent) in [(1.0, UPRIGHT), (-1.0, MIRRORED)] {
            let mesh = mapped(quad(0.0), |at| Vec2::new(u * at.x, -at.y));
            assert!(
                mesh.vertices.len() == 4 && mesh.vertices.iter().all(|vertex| vertex.tangent == tangent),
                "{mesh:?}"
            );
            // This is glTF's formula for the bitangent.
            assert_eq!(Vec3::Z.cross(tangent.truncate()) * tangent.w, Vec3::Y);
        }
    }

    #[test]
    fn vertices_are_split_on_the_seam_of_a_mirrored_texture() {
        let mesh = mapped(fan([Vec2::X, Vec2::Y, Vec2::NEG_X]), |at| Vec2::new(at.x.abs(), -at.y));
        let tangents: Vec<[Vec4; 3]> = mesh.faces().map(|face| face.map(|vertex| vertex.tangent)).collect();
        assert_eq!(tangents, [[UPRIGHT; 3], [MIRRORED; 3]]);
        assert_eq!(mesh.vertices.len(), 6);
    }

    #[test]
    fn triangles_at_a_vertex_are_weighted_by_their_angles_and_not_their_areas() {
        // Both triangles have a right angle at the hub. U runs along X in the first, and 45 degrees off it in the second,
        // which is nine times as large.
        let mesh = fan([Vec2::X, Vec2::Y, Vec2::NEG_X * 9.0]);
        let mesh = mapped(mesh, |at| Vec2::new(at.x, at.x.min(0.0) - at.y));
        let halfway = Vec2::from_angle(22.5f32.to_radians());
        assert!(mesh.vertices[0].tangent.abs_diff_eq(Vec4::new(halfway.x, halfway.y, 0.0, 1.0), 1e-6), "{mesh:?}");
    }

    #[test]
    fn an_artists_tangents_are_kept() {
        let mut mesh = quad(0.0);
        mesh.vertices[0].tangent = Vec4::new(0.0, 1.0, 0.0, 1.0);
        let mesh = mapped(mesh, |at| Vec2::new(at.x, -at.y));
        let tangents: Vec<Vec4> = mesh.vertices.iter().map(|vertex| vertex.tangent).collect();
        assert_eq!(tangents, [Vec4::new(0.0, 1.0, 0.0, 1.0), UPRIGHT, UPRIGHT, UPRIGHT]);
    }

    #[test]
    fn degenerate_uvs_and_triangles_still_give_unit_tangents() {
        let mut mesh = quad(0.0);
        mesh.triangles.push([0, 1, 1]);
        mesh.vertices.push(Vertex::new(Vec3::ONE, Vec3::X));
        for scale in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1e-30, 1e-30], [1e-21, 1.0], [1e30, 1e30], [f32::MAX, 1.0]] {
            for vertex in mapped(mesh.clone(), |at| at.truncate() * Vec2::from(scale)).vertices {
                let direction = vertex.tangent.truncate();
                assert!(direction.is_normalized() && vertex.tangent.w.abs() == 1.0, "{scale:?}: {vertex:?}");
                assert!(direction.dot(vertex.normal).abs() < 1e-6, "{scale:?}: {vertex:?}");
            }
        }
    }

    #[test]
    fn a_huge_fan_does_not_overflow_the_stack() {
        let rim = (0..30_000).map(|step| Vec2::from_angle(0.1 * step as f32) * (1.0 + 0.001 * step as f32));
        let mesh = mapped(fan(rim), |at| Vec2::new(at.x, -at.y));
        assert!(mesh.vertices.iter().all(|vertex| vertex.tangent.abs_diff_eq(UPRIGHT, 1e-3)));
    }
}
