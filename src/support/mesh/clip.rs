//! Cuts a mesh by a plane.

use glam::Vec3;

use super::{Mesh, OrderedMap};
use crate::format::shapes::{Aabb, Plane};
use crate::support::tolerance::ON_PLANE;

impl Mesh {
    /// Keeps what is inside a box.
    pub fn clip_to(&mut self, inside: Aabb) {
        for axis in Vec3::AXES {
            self.clip(Plane::through(inside.min, axis));
            self.clip(Plane::through(inside.max, -axis));
        }
    }

    /// Keeps what is in front of `plane`. Faces that lie in the plane are dropped too, which is how end caps are
    /// removed.
    pub fn clip(&mut self, plane: Plane) {
        let distances: Vec<f32> = self.vertices.iter().map(|vertex| plane.distance(vertex.position)).collect();
        if distances.iter().all(|&distance| distance > ON_PLANE) {
            return;
        }
        let distance = |index: u32| distances[index as usize];
        // Triangles that share an edge share the new vertex on it, so the cut opens no crack.
        let mut crossings = OrderedMap::default();
        let mut kept = Vec::with_capacity(self.triangles.len());
        let mut corners = Vec::with_capacity(4);
        for triangle in std::mem::take(&mut self.triangles) {
            if triangle.iter().all(|&index| distance(index) <= ON_PLANE) {
                continue;
            }
            if triangle.iter().all(|&index| distance(index) >= -ON_PLANE) {
                kept.push(triangle);
                continue;
            }
            corners.clear();
            for i in 0..3 {
                let from = triangle[i];
                let to = triangle[(i + 1) % 3];
                if distance(from) >= -ON_PLANE {
                    corners.push(from);
                }
                let (inner, outer) = if distance(from) > distance(to) { (from, to) } else { (to, from) };
                if distance(inner) > ON_PLANE && distance(outer) < -ON_PLANE {
                    corners.push(*crossings.entry((inner, outer)).or_insert_with(|| {
                        let t = distance(inner) / (distance(inner) - distance(outer));
                        self.vertices.push(self.vertices[inner as usize].lerp(&self.vertices[outer as usize], t));
                        self.vertices.len() as u32 - 1
                    }));
                }
            }
            kept.extend((2..corners.len()).map(|last| [corners[0], corners[last - 1], corners[last]]));
        }
        *self = self.subset(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::super::{area_vector, tests::quad};
    use super::*;

    #[test]
    fn keeps_the_front_part() {
        let mut mesh = quad(0.0);
        mesh.clip(Plane::through(Vec3::X * 0.5, Vec3::X));
        assert_eq!(mesh.faces().map(|face| area_vector(face).z / 2.0).sum::<f32>(), 3.0);
        assert_eq!(mesh.bounds().min.x, 0.5);
    }

    #[test]
    fn drops_faces_in_the_plane_and_keeps_those_that_touch_it() {
        let mut mesh = quad(0.0);
        mesh.clip(Plane::through(Vec3::ZERO, Vec3::X));
        assert_eq!(mesh, quad(0.0));
        mesh.clip(Plane::through(Vec3::ZERO, Vec3::Z));
        assert!(mesh.is_empty());
    }
}
