//! Indexed triangle meshes, and the baker's operations on them.

mod clip;
mod convex;
mod interval;
mod ray_grid;
mod section;
mod simplify;
mod tangents;

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};

pub use convex::{Convex, is_buried};
pub use interval::{Dim, Interval};
pub use ray_grid::RayGrid;
pub use simplify::simplified;

use crate::format::shapes::Aabb;
use crate::support::geometry::rounding;
use crate::support::sorted::SortedMap;
use crate::support::tolerance::ON_PLANE;
use crate::support::union_find::root;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The tangent, with its handedness in `w`. It is zero if the model has no tangents.
    pub tangent: Vec4,
    pub uv: [Vec2; 2],
    /// The vertex's place in its level's lightmap. It is zero until light is baked.
    pub light_uv: Vec2,
    /// The vertex colour, as linear RGBA.
    pub color: Vec4,
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal, tangent: Vec4::ZERO, uv: [Vec2::ZERO; 2], light_uv: Vec2::ZERO, color: Vec4::ONE }
    }

    /// The bits of every attribute, as a map's key. Adding zero turns -0 into +0.
    fn bits(&self) -> [[u32; 4]; 5] {
        let Self { position, normal, tangent, uv, light_uv, color } = *self;
        let uvs = Vec4::from((uv[0], uv[1]));
        [position.extend(light_uv.x), normal.extend(light_uv.y), tangent, uvs, color]
            .map(|four| (four + 0.0).to_array().map(f32::to_bits))
    }

    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        let tangent = self.tangent.lerp(other.tangent, t).truncate();
        Self {
            position: self.position.lerp(other.position, t),
            normal: self.normal.lerp(other.normal, t).normalize_or(self.normal),
            tangent: tangent.normalize_or(self.tangent.truncate()).extend(self.tangent.w),
            uv: [0, 1].map(|set| self.uv[set].lerp(other.uv[set], t)),
            light_uv: self.light_uv.lerp(other.light_uv, t),
            color: self.color.lerp(other.color, t),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

/// A hash map that iterates in insertion order, so that the order of its hashes cannot reach the output.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;

/// A vector along the triangle's normal, whose length is twice the triangle's area.
#[inline]
pub fn area_vector([a, b, c]: [&Vertex; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position)
}

/// Points spread over a triangle in rows, with `side` points in the longest row.
pub fn points_on_triangle([a, b, c]: [Vec3; 3], side: usize) -> impl Iterator<Item = Vec3> {
    let share = move |step: usize| (step as f32 + 1.0 / 3.0) / side as f32;
    (0..side).flat_map(move |i| (0..side - i).map(move |j| a + (b - a) * share(i) + (c - a) * share(j)))
}

/// Quantises a point into a map key, so that points that differ only by rounding get the same key.
#[inline]
pub fn position_key(point: Vec3) -> [i32; 3] {
    let steps = point / (2.0 * ON_PLANE);
    [rounding::key(steps.x), rounding::key(steps.y), rounding::key(steps.z)]
}

impl Mesh {
    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.vertices.iter().map(|vertex| vertex.position))
    }

    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [&Vertex; 3] {
        [&self.vertices[a as usize], &self.vertices[b as usize], &self.vertices[c as usize]]
    }

    pub fn faces(&self) -> impl Iterator<Item = [&Vertex; 3]> {
        self.triangles.iter().map(|&triangle| self.corners(triangle))
    }

    pub fn append(&mut self, other: &Self) {
        let first = self.vertices.len() as u32;
        self.vertices.extend_from_slice(&other.vertices);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|index| index + first)));
    }

    /// Adds a convex polygon, whose corners run counter-clockwise when seen from its front.
    pub fn add_polygon(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.triangles.extend((first + 2..self.vertices.len() as u32).map(|last| [first, last - 1, last]));
    }

    /// A mesh of some of this mesh's triangles, with only the vertices that they use.
    pub fn subset(&self, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        self.gather(triangles, &mut vec![None; self.vertices.len()])
    }

    /// Builds a subset, and records each vertex's new index in `remap`. Subsets that share no vertex can use the same
    /// `remap`.
    fn gather(&self, triangles: impl IntoIterator<Item = [u32; 3]>, remap: &mut [Option<u32>]) -> Self {
        let mut sources = Vec::new();
        let mut keep = |index: u32| {
            *remap[index as usize].get_or_insert_with(|| {
                sources.push(index);
                sources.len() as u32 - 1
            })
        };
        let triangles = triangles.into_iter().map(|[a, b, c]| [keep(a), keep(b), keep(c)]).collect();
        Self { vertices: sources.into_iter().map(|index| self.vertices[index as usize]).collect(), triangles }
    }

    pub fn filtered(&self, keep: impl Fn([&Vertex; 3]) -> bool) -> Self {
        self.subset(self.triangles.iter().copied().filter(|&triangle| keep(self.corners(triangle))))
    }

    /// Does what [`filtered`](Self::filtered) does, in place. The vertices are not copied if they would stay as they
    /// are.
    pub fn retain(&mut self, mut keep: impl FnMut([&Vertex; 3]) -> bool) {
        let mut triangles = std::mem::take(&mut self.triangles);
        triangles.retain(|&triangle| keep(self.corners(triangle)));
        // `subset` numbers vertices in order of first use. It would change nothing if all are used, and in that order.
        let mut indices = triangles.as_flattened().iter();
        let used_in_order = indices.try_fold(0, |used, &index| (index <= used).then(|| used.max(index + 1)));
        if used_in_order == Some(self.vertices.len() as u32) {
            self.triangles = triangles;
        } else {
            *self = self.subset(triangles);
        }
    }

    /// Joins the vertices that are equal in every attribute. Many exporters write a vertex for each corner of each face.
    pub fn weld(&mut self) {
        let mut firsts = OrderedMap::with_capacity_and_hasher(self.vertices.len(), Default::default());
        let first_equal = |(index, vertex): (u32, &Vertex)| *firsts.entry(vertex.bits()).or_insert(index);
        let remap = Vec::from_iter((0..).zip(&self.vertices).map(first_equal));
        if firsts.len() < self.vertices.len() {
            *self = self.subset(self.triangles.iter().map(|triangle| triangle.map(|index| remap[index as usize])));
        }
    }

    /// Transforms the vertices. A mirroring transform also reverses the winding, so that the faces' fronts stay
    /// outside.
    pub fn transform(&mut self, transform: Affine3A) {
        let linear = Mat3::from(transform.matrix3);
        let handedness = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        // Cofactors turn normals as the inverse transpose does, and exist for a flattening transform too.
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = linear;
        let normals = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = (normals * vertex.normal).normalize_or(Vec3::Y);
            let tangent = (linear * vertex.tangent.truncate()).try_normalize();
            vertex.tangent = tangent.map_or(Vec4::ZERO, |tangent| tangent.extend(vertex.tangent.w * handedness));
        }
        if handedness < 0.0 {
            for triangle in &mut self.triangles {
                triangle.swap(1, 2);
            }
        }
    }

    /// Splits the mesh into groups of triangles that are joined at their corners, in the order of their first
    /// triangles.
    pub fn connected_components(&self) -> Vec<Self> {
        let mut parents = Vec::from_iter(self.position_remap().into_iter().map(|first| first as usize));
        for &[a, b, c] in &self.triangles {
            for other in [b, c] {
                let first_root = root(&mut parents, a as usize);
                let other_root = root(&mut parents, other as usize);
                parents[other_root] = first_root;
            }
        }
        let mut groups: Vec<Vec<[u32; 3]>> = Vec::new();
        let mut group_of_root = SortedMap::new();
        for &triangle in &self.triangles {
            let group = *group_of_root.entry(root(&mut parents, triangle[0] as usize)).or_insert(groups.len());
            if group == groups.len() {
                groups.push(Vec::new());
            }
            groups[group].push(triangle);
        }
        let mut remap = vec![None; self.vertices.len()];
        groups.into_iter().map(|triangles| self.gather(triangles, &mut remap)).collect()
    }

    /// For each vertex, the index of the first vertex that has the same position.
    pub fn position_remap(&self) -> Vec<u32> {
        let mut firsts = OrderedMap::with_capacity_and_hasher(self.vertices.len(), Default::default());
        let first_at = |(index, vertex): (u32, &Vertex)| *firsts.entry(position_key(vertex.position)).or_insert(index);
        (0..).zip(&self.vertices).map(first_at).collect()
    }

    /// The surface area, in square metres.
    pub fn area(&self) -> f32 {
        self.faces().map(|face| area_vector(face).length() / 2.0).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A square of 2 by 2 metres that faces +Z, with its left edge at `x`.
    pub fn quad(x: f32) -> Mesh {
        let mut mesh = Mesh::default();
        let corners = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]];
        mesh.add_polygon(corners.map(|[u, v]| Vertex::new(Vec3::new(x + u, v, 0.0), Vec3::Z)));
        mesh
    }

    #[test]
    fn mirrored_faces_still_agree_with_their_normals() {
        let mut mesh = quad(0.0);
        mesh.transform(Affine3A::from_scale(Vec3::new(1.0, 1.0, -2.0)));
        assert!(mesh.faces().all(|face| area_vector(face).normalize() == Vec3::NEG_Z && face[0].normal == Vec3::NEG_Z));
    }

    #[test]
    fn welding_joins_equal_vertices_and_keeps_a_seam() {
        let mut mesh = quad(0.0);
        mesh.append(&quad(2.0));
        mesh.vertices[4].uv[0] = Vec2::X;
        let before = mesh.clone();
        mesh.weld();
        assert!(mesh.vertices.len() == 7 && mesh.faces().eq(before.faces()));
    }

    #[test]
    fn components_join_by_position() {
        let mut mesh = quad(0.0);
        mesh.append(&quad(5.0));
        mesh.append(&quad(2.0));
        assert_eq!(mesh.connected_components().iter().map(|part| part.triangles.len()).collect::<Vec<_>>(), [4, 2]);
    }
}
