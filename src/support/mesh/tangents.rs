use glam::{Vec3, Vec4};

use super::Mesh;

impl Mesh {
    /// Gives each vertex that has no tangent one from this set of texture coordinates.
    pub fn fill_tangents(&mut self, uv_set: usize) {
        let mut sums = vec![[Vec3::ZERO; 2]; self.vertices.len()];
        for &triangle in &self.triangles {
            let [a, b, c] = self.corners(triangle);
            let (first, second) = (b.position - a.position, c.position - a.position);
            let (s, t) = (b.uv[uv_set] - a.uv[uv_set], c.uv[uv_set] - a.uv[uv_set]);
            let sign = s.perp_dot(t).signum();
            for index in triangle {
                let [along_u, along_v] = &mut sums[index as usize];
                *along_u += (first * t.y - second * s.y) * sign;
                *along_v += (second * s.x - first * t.x) * sign;
            }
        }
        for (vertex, [along_u, along_v]) in self.vertices.iter_mut().zip(sums).filter(|(v, _)| v.tangent == Vec4::ZERO)
        {
            let tangent =
                along_u.reject_from_normalized(vertex.normal).normalize_or(vertex.normal.any_orthonormal_vector());
            // In glTF v runs down the image, and the bitangent up it.
            vertex.tangent = tangent.extend(if vertex.normal.cross(tangent).dot(along_v) > 0.0 { -1.0 } else { 1.0 });
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::super::tests::quad;
    use super::*;

    #[test]
    fn a_tangent_follows_u_and_knows_a_mirrored_texture() {
        for (u, tangent) in [(1.0, Vec4::new(1.0, 0.0, 0.0, 1.0)), (-1.0, Vec4::new(-1.0, 0.0, 0.0, -1.0))] {
            let mut mesh = quad(0.0);
            mesh.vertices.iter_mut().for_each(|vertex| vertex.uv[0] = vertex.position.truncate() * Vec2::new(u, -1.0));
            mesh.fill_tangents(0);
            assert!(mesh.vertices.iter().all(|vertex| vertex.tangent == tangent), "{mesh:?}");
        }
    }
}
