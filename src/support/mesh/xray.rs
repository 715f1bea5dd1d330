//! Many parallel rays through one mesh.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::Mesh;
use crate::format::shapes::Aabb;

/// A share of a triangle's size. A ray along the edge between two triangles meets both, never neither.
const EDGE_SLACK: f32 = 1e-4;
/// Square metres. A triangle that shows less than this is edge on.
const EDGE_ON: f32 = 1e-8;
/// How many bins a triangle is listed in, about, and the most along a side of the grid.
const BINS_PER_TRIANGLE: f32 = 8.0;
const MOST_BINS: usize = 128;

/// Where a ray passes through a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// Toward the viewer, from the origin.
    pub depth: f32,
    /// Whether the viewer sees the triangle's front.
    pub is_front: bool,
}

/// A mesh as seen from one direction. Parallel rays are points in that view, so a grid over it finds their
/// triangles, with no tree to build or descend.
pub struct Xray {
    to_view: Mat3,
    bounds: Aabb,
    /// Along each side of the grid.
    side: usize,
    triangles: Vec<[Vec3; 3]>,
    bins: Vec<Vec<u32>>,
}

impl Xray {
    /// `toward_viewer` has length 1.
    pub fn new(mesh: &Mesh, toward_viewer: Vec3) -> Self {
        let (right, up) = toward_viewer.any_orthonormal_pair();
        let to_view = Mat3::from_cols(right, up, toward_viewer).transpose();
        let triangles: Vec<[Vec3; 3]> = (mesh.faces().map(|face| face.map(|vertex| to_view * vertex.position)))
            .filter(|&triangle| twice_area(triangle).abs() > EDGE_ON)
            .collect();
        let bounds = Aabb::around(triangles.iter().flatten().copied());
        // Large triangles lie in many bins each, so the grid is coarser for them.
        let cover = |triangle: &[Vec3; 3]| (Aabb::around(*triangle).size() / bounds.size()).xy().element_product();
        let layers: f32 = triangles.iter().map(cover).sum();
        let bins = triangles.len() as f32 * (BINS_PER_TRIANGLE / layers).min(BINS_PER_TRIANGLE);
        let side = (bins.sqrt() as usize).clamp(1, MOST_BINS);
        let mut xray = Self { to_view, bounds, side, triangles, bins: vec![Vec::new(); side * side] };
        for (index, triangle) in xray.triangles.iter().enumerate() {
            let bounds = Aabb::around(*triangle);
            let ([left, bottom], [right, top]) = (xray.bin(bounds.min.xy()), xray.bin(bounds.max.xy()));
            for row in bottom..=top {
                xray.bins[row * side + left..=row * side + right].iter_mut().for_each(|bin| bin.push(index as u32));
            }
        }
        xray
    }

    fn bin(&self, point: Vec2) -> [usize; 2] {
        let share = (point - self.bounds.min.xy()) / self.bounds.size().xy();
        share.to_array().map(|share| ((share * self.side as f32) as usize).min(self.side - 1))
    }

    /// All along the line through `point`, in no order.
    pub fn through(&self, point: Vec3) -> impl Iterator<Item = Crossing> {
        let point = (self.to_view * point).xy();
        let [column, row] = self.bin(point);
        self.bins[row * self.side + column].iter().filter_map(move |&index| {
            let triangle = self.triangles[index as usize];
            let ([a, b, c], area) = (triangle.map(|corner| corner.xy() - point), twice_area(triangle));
            let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            // Most triangles of a bin are plainly missed, which shows without a division.
            let least = -2.0 * EDGE_SLACK * area * area;
            if shares.x * area < least || shares.y * area < least || shares.z * area < least {
                return None;
            }
            let weights = shares / area;
            let depth = weights.dot(triangle.map(|corner| corner.z).into());
            (weights.min_element() >= -EDGE_SLACK).then_some(Crossing { depth, is_front: area > 0.0 })
        })
    }
}

fn twice_area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).xy().perp_dot((c - a).xy())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::directions;

    #[test]
    fn a_ray_enters_a_box_by_a_front_and_leaves_by_a_back() {
        let cube = |middle: Vec3| Aabb::new(middle, middle).grown(0.5);
        let mesh = Mesh::of_solids(&[cube(Vec3::ZERO), cube(Vec3::splat(40.0)), cube(Vec3::X * -30.0)]);
        for direction in directions(50).chain(Vec3::AXES) {
            let exit = 0.5 / direction.abs().max_element();
            let xray = Xray::new(&mesh, direction);
            let near: Vec<Crossing> = xray.through(Vec3::ZERO).filter(|hit| hit.depth.abs() < 1.0).collect();
            assert!(near.iter().any(|hit| hit.is_front) && near.iter().any(|hit| !hit.is_front), "{direction}");
            assert!(near.iter().all(|hit| (hit.depth - if hit.is_front { exit } else { -exit }).abs() < 1e-4));
            assert_eq!(xray.through(direction.any_orthonormal_vector() * 100.0).count(), 0);
        }
    }

    #[test]
    fn a_mesh_that_is_edge_on_stops_no_ray() {
        assert_eq!(Xray::new(&crate::support::mesh::tests::quad(0.0), Vec3::X).through(Vec3::ZERO).count(), 0);
    }
}
