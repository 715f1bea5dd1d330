//! Casts many parallel rays through one mesh.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::Mesh;
use crate::format::shapes::Aabb;

/// How far outside a triangle a ray still hits it, as a share of the triangle's size. A ray along the edge between two
/// triangles then hits both, and never neither.
const EDGE_SLACK: f32 = 1e-4;
/// A triangle is edge on, and is left out, if twice its projected area is less than this many square metres.
const EDGE_ON: f32 = 1e-8;
/// Roughly how many bins each triangle should be listed in.
const BINS_PER_TRIANGLE: f32 = 8.0;
const MAX_BINS_PER_SIDE: usize = 128;

/// Where a ray passes through a triangle.
#[derive(Clone, Copy, Debug)]
pub struct RayCrossing {
    /// The crossing's distance from the origin, measured toward the viewer.
    pub depth: f32,
    /// Whether the viewer sees the triangle's front.
    pub is_front: bool,
}

/// A mesh as seen from one direction. Parallel rays are points in that view, so a grid over it finds their
/// triangles, with no tree to build or descend.
pub struct RayGrid {
    to_view: Mat3,
    bounds: Aabb,
    /// The number of bins along each side of the grid.
    side: usize,
    /// The triangles, in view space.
    triangles: Vec<[Vec3; 3]>,
    /// For each bin, row by row, the indices of the triangles whose bounds touch it.
    bins: Vec<Vec<u32>>,
}

impl RayGrid {
    /// Builds the grid for rays along `toward_viewer`, which must have length 1.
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
        let side = (bins.sqrt() as usize).clamp(1, MAX_BINS_PER_SIDE);
        let mut grid = Self { to_view, bounds, side, triangles, bins: vec![Vec::new(); side * side] };
        for (index, triangle) in grid.triangles.iter().enumerate() {
            let bounds = Aabb::around(*triangle);
            let [left, bottom] = grid.bin(bounds.min.xy());
            let [right, top] = grid.bin(bounds.max.xy());
            for row in bottom..=top {
                for bin in &mut grid.bins[row * side + left..=row * side + right] {
                    bin.push(index as u32);
                }
            }
        }
        grid
    }

    /// The column and row of the bin that is nearest to a point in view space.
    fn bin(&self, point: Vec2) -> [usize; 2] {
        let share = (point - self.bounds.min.xy()) / self.bounds.size().xy();
        share.to_array().map(|share| ((share * self.side as f32) as usize).min(self.side - 1))
    }

    /// Every crossing on the whole line through `point`, in no particular order.
    pub fn through(&self, point: Vec3) -> impl Iterator<Item = RayCrossing> {
        let point = (self.to_view * point).xy();
        let [column, row] = self.bin(point);
        self.bins[row * self.side + column].iter().filter_map(move |&index| {
            let triangle = self.triangles[index as usize];
            // This loop is most of a kit check, and `array::map` is not always inlined.
            let [a, b, c] = [triangle[0].xy() - point, triangle[1].xy() - point, triangle[2].xy() - point];
            let area = twice_area(triangle);
            // These are the ray's barycentric weights, each multiplied by `area`.
            let scaled = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            // The ray misses most triangles of its bin by far, and this test finds those without a division.
            let least = -2.0 * EDGE_SLACK * area * area;
            if scaled.x * area < least || scaled.y * area < least || scaled.z * area < least {
                return None;
            }
            let weights = scaled / area;
            let depth = weights.dot(Vec3::new(triangle[0].z, triangle[1].z, triangle[2].z));
            (weights.min_element() >= -EDGE_SLACK).then_some(RayCrossing { depth, is_front: area > 0.0 })
        })
    }
}

fn twice_area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).xy().perp_dot((c - a).xy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_enters_a_box_by_a_front_and_leaves_by_a_back() {
        let cube = |middle: Vec3| Aabb::new(middle, middle).grown(0.5);
        let mesh = Mesh::of_solids(&[cube(Vec3::ZERO), cube(Vec3::splat(40.0)), cube(Vec3::X * -30.0)]);
        // The directions spiral from the top of the sphere to the bottom.
        let spiral = (0..50).map(|step| {
            let y = 1.0 - (2 * step + 1) as f32 / 50.0;
            let (sin, cos) = libm::sincosf(step as f32 * 2.399_963);
            Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
        });
        for direction in spiral.chain(Vec3::AXES) {
            let exit = 0.5 / direction.abs().max_element();
            let grid = RayGrid::new(&mesh, direction);
            let near: Vec<RayCrossing> = grid.through(Vec3::ZERO).filter(|hit| hit.depth.abs() < 1.0).collect();
            assert!(near.iter().any(|hit| hit.is_front) && near.iter().any(|hit| !hit.is_front), "{direction}");
            assert!(near.iter().all(|hit| (hit.depth - if hit.is_front { exit } else { -exit }).abs() < 1e-4));
            assert_eq!(grid.through(direction.any_orthonormal_vector() * 100.0).count(), 0);
        }
    }

    #[test]
    fn a_mesh_that_is_edge_on_stops_no_ray() {
        assert_eq!(RayGrid::new(&crate::support::mesh::tests::quad(0.0), Vec3::X).through(Vec3::ZERO).count(), 0);
    }
}
