//! Indexed triangles, and the few things that the baker does to them.

mod clip;
mod convex;
mod section;
mod simplify;
mod tangents;
mod xray;

use std::collections::BTreeMap;

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};

pub use convex::{Convex, is_buried};
pub use section::{Dim, Interval};
pub use simplify::simplified;
pub use xray::Xray;

use crate::format::shapes::Aabb;
use crate::support::geometry::whole;
use crate::support::tolerance::ON_PLANE;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Zero where the model has none.
    pub tangent: Vec4,
    pub uv: [Vec2; 2],
    /// Linear.
    pub color: Vec4,
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal, tangent: Vec4::ZERO, uv: [Vec2::ZERO; 2], color: Vec4::ONE }
    }

    fn lerp(&self, other: &Self, t: f32) -> Self {
        let tangent = self.tangent.lerp(other.tangent, t).truncate();
        Self {
            position: self.position.lerp(other.position, t),
            normal: self.normal.lerp(other.normal, t).normalize_or(self.normal),
            tangent: tangent.normalize_or(self.tangent.truncate()).extend(self.tangent.w),
            uv: [0, 1].map(|set| self.uv[set].lerp(other.uv[set], t)),
            color: self.color.lerp(other.color, t),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

/// A hash map that keeps the order in which it was filled, so that no other order can reach the output.
pub type Lookup<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;

/// Twice the triangle's area, along its normal.
#[inline]
pub fn area_vector([a, b, c]: [&Vertex; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position)
}

/// The same for points that differ only by rounding.
#[inline]
pub fn place(point: Vec3) -> [i32; 3] {
    // Off the half step, where sizes in round millimetres would fall either way.
    let steps = point / (2.0 * ON_PLANE) + 0.3;
    [whole::floor(steps.x), whole::floor(steps.y), whole::floor(steps.z)]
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

    /// Adds a convex polygon, counter-clockwise from its front.
    pub fn add_polygon(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.triangles.extend((first + 2..self.vertices.len() as u32).map(|last| [first, last - 1, last]));
    }

    /// Some of the triangles, with only the vertices that they use.
    pub fn subset(&self, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        self.gather(triangles, &mut vec![None; self.vertices.len()])
    }

    /// `moved` has each vertex's new index. Subsets that share no vertex can share it.
    fn gather(&self, triangles: impl IntoIterator<Item = [u32; 3]>, moved: &mut [Option<u32>]) -> Self {
        let mut sources = Vec::new();
        let mut keep = |index: u32| {
            *moved[index as usize].get_or_insert_with(|| {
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

    /// As [`filtered`](Self::filtered), but with no copy where that would change nothing.
    pub fn retain(&mut self, mut keep: impl FnMut([&Vertex; 3]) -> bool) {
        let mut triangles = std::mem::take(&mut self.triangles);
        triangles.retain(|&triangle| keep(self.corners(triangle)));
        let mut indices = triangles.as_flattened().iter();
        let used_in_order = indices.try_fold(0, |used, &index| (index <= used).then(|| used.max(index + 1)));
        if used_in_order == Some(self.vertices.len() as u32) {
            self.triangles = triangles;
        } else {
            *self = self.subset(triangles);
        }
    }

    /// A mirroring transform keeps the faces' fronts outside.
    pub fn transform(&mut self, transform: Affine3A) {
        let linear = Mat3::from(transform.matrix3);
        let handedness = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        // Cofactors turn normals as the inverse transpose does, and exist for a flattening transform too.
        let [x, y, z] = [linear.x_axis, linear.y_axis, linear.z_axis];
        let normals = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = (normals * vertex.normal).normalize_or(Vec3::Y);
            let tangent = (linear * vertex.tangent.truncate()).try_normalize();
            vertex.tangent = tangent.map_or(Vec4::ZERO, |tangent| tangent.extend(vertex.tangent.w * handedness));
        }
        if handedness < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }

    /// The groups of triangles that share corners, in the order of their first triangles.
    pub fn patches(&self) -> Vec<Self> {
        fn root(parents: &mut [u32], mut index: u32) -> u32 {
            while parents[index as usize] != index {
                parents[index as usize] = parents[parents[index as usize] as usize];
                index = parents[index as usize];
            }
            index
        }
        let mut parents = self.twins();
        for &[a, b, c] in &self.triangles {
            for other in [b, c] {
                let (own, other) = (root(&mut parents, a), root(&mut parents, other));
                parents[other as usize] = own;
            }
        }
        let (mut groups, mut numbers) = (Vec::<Vec<_>>::new(), BTreeMap::new());
        for &triangle in &self.triangles {
            let number = *numbers.entry(root(&mut parents, triangle[0])).or_insert(groups.len());
            groups.resize(groups.len().max(number + 1), Vec::new());
            groups[number].push(triangle);
        }
        let mut moved = vec![None; self.vertices.len()];
        groups.into_iter().map(|triangles| self.gather(triangles, &mut moved)).collect()
    }

    /// For each vertex, the first that is in the same place.
    pub fn twins(&self) -> Vec<u32> {
        let mut firsts = Lookup::with_capacity_and_hasher(self.vertices.len(), Default::default());
        (0..).zip(&self.vertices).map(|(index, own)| *firsts.entry(place(own.position)).or_insert(index)).collect()
    }

    /// Square metres.
    pub fn area(&self) -> f32 {
        self.faces().map(|face| area_vector(face).length() / 2.0).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn patches_join_by_position() {
        let mut mesh = quad(0.0);
        mesh.append(&quad(5.0));
        mesh.append(&quad(2.0));
        assert_eq!(mesh.patches().iter().map(|patch| patch.triangles.len()).collect::<Vec<_>>(), [4, 2]);
    }
}
