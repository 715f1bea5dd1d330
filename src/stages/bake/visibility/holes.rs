//! Finds the parts of a rectangle that triangles leave uncovered. It clips polygons and takes no samples, so it finds a
//! crack as surely as a window.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::format::shapes::{Aabb, clipped};
use crate::support::mesh::{Mesh, Vertex};
use crate::support::tolerance::ON_PLANE;

/// The search stops when the uncovered area is in more than this many fragments. They all then count as open.
const MAX_FRAGMENTS: usize = 1024;

/// A box that a viewer looks through, along one of the axes.
#[derive(Clone, Copy)]
pub struct SightBox {
    pub bounds: Aabb,
    pub direction: Vec3,
}

/// A convex part of a sight box's cross-section that no triangle has covered yet.
struct Fragment {
    /// The corners, in counter-clockwise order.
    corners: Vec<Vec2>,
    bounds: [Vec2; 2],
}

impl SightBox {
    fn axis(self) -> usize {
        self.direction.abs().max_position()
    }

    /// Projects a point onto the box's cross-section.
    fn project(self, point: Vec3) -> Vec2 {
        with_depth(self.axis(), point).truncate()
    }

    /// Extrudes a rectangle of the cross-section through the whole depth of the box.
    fn extrude(self, [min, max]: [Vec2; 2]) -> Aabb {
        let unproject = |flat: Vec2, depth: Vec3| match self.axis() {
            0 => flat.extend(depth.x).zxy(),
            1 => flat.extend(depth.y).yzx(),
            _ => flat.extend(depth.z),
        };
        Aabb::new(unproject(min, self.bounds.min), unproject(max, self.bounds.max))
    }

    /// The triangles of a mesh that block the view, projected and wound counter-clockwise. They are those that lie
    /// within the box's depth and are not culled as back faces.
    pub fn blockers(self, mesh: &Mesh, is_double_sided: bool) -> impl Iterator<Item = [Vec2; 3]> {
        let axis = self.axis();
        let [min, max] = [self.bounds.min, self.bounds.max].map(|corner| self.project(corner));
        let depths = self.bounds.min[axis] - ON_PLANE..self.bounds.max[axis] + ON_PLANE;
        let sign = self.direction[axis];
        mesh.faces().filter_map(move |[a, b, c]| {
            let project_within_depth = |vertex: &Vertex| {
                let point = with_depth(axis, vertex.position);
                depths.contains(&point.z).then_some(point.truncate())
            };
            let [a, b, c] = [project_within_depth(a)?, project_within_depth(b)?, project_within_depth(c)?];
            let area = (b - a).perp_dot(c - a);
            let is_drawn = area.abs() > ON_PLANE * ON_PLANE && (is_double_sided || area * sign < 0.0);
            let overlaps = || a.min(b).min(c).cmplt(max).all() && a.max(b).max(c).cmpgt(min).all();
            (is_drawn && overlaps()).then_some(if area > 0.0 { [a, b, c] } else { [a, c, b] })
        })
    }

    /// Two blockers that cover all of the cross-section over a line.
    pub fn cover_over(self, [from, to]: [Vec3; 2]) -> [[Vec2; 3]; 2] {
        let up = Vec3::Y * (self.bounds.max.y - from.y.min(to.y)).max(0.0);
        [[from, to, to + up], [from, to + up, from + up]].map(|corners| {
            let [a, b, c] = corners.map(|corner| self.project(corner));
            if area(&[a, b, c]) > 0.0 { [a, b, c] } else { [a, c, b] }
        })
    }

    /// A box round everything that the `blockers` leave open. It includes `known_open`, which is not searched.
    pub fn hole_bounds(self, mut blockers: Vec<[Vec2; 3]>, known_open: Aabb) -> Aabb {
        let known = [known_open.min, known_open.max].map(|corner| self.project(corner));
        let fragments = self.uncovered(&mut blockers, known);
        let found = fragments.iter().map(|fragment| self.extrude(fragment.bounds)).fold(Aabb::EMPTY, Aabb::union);
        if known_open.is_empty() { found } else { found.union(self.extrude(known)) }
    }

    /// The share of the box's cross-section that the `blockers` leave open, from 0 to 1.
    pub fn open_share(self, mut blockers: Vec<[Vec2; 3]>) -> f32 {
        let nowhere = [Vec2::INFINITY, Vec2::NEG_INFINITY];
        let fragments = self.uncovered(&mut blockers, nowhere);
        let whole = self.project(self.bounds.size()).element_product().max(f32::MIN_POSITIVE);
        fragments.iter().map(|fragment| area(&fragment.corners)).sum::<f32>() / whole
    }

    /// Subtracts the `blockers` from the box's cross-section. Fragments that fall wholly within `ignored` are dropped.
    fn uncovered(self, blockers: &mut [[Vec2; 3]], ignored: [Vec2; 2]) -> Vec<Fragment> {
        let [min, max] = [self.bounds.min, self.bounds.max].map(|corner| self.project(corner));
        let mut fragments = Vec::from_iter(Fragment::new(vec![min, min.with_x(max.x), max, min.with_y(max.y)]));
        let matters = |fragment: &Fragment| {
            fragment.bounds[0].cmplt(ignored[0]).any() || fragment.bounds[1].cmpgt(ignored[1]).any()
        };
        // The largest triangles go first, since two of them cover most walls. Areas are not negative, so their bits
        // sort in the same order as their values.
        blockers.sort_by_cached_key(|triangle| std::cmp::Reverse(area(triangle).to_bits()));
        let mut remainder = Vec::new();
        for triangle @ [a, b, c] in blockers.iter().copied() {
            if fragments.is_empty() || fragments.len() > MAX_FRAGMENTS {
                break;
            }
            let low = a.min(b).min(c);
            let high = a.max(b).max(c);
            let is_near =
                |fragment: &mut Fragment| fragment.bounds[0].cmplt(high).all() && fragment.bounds[1].cmpgt(low).all();
            for fragment in fragments.extract_if(.., is_near) {
                fragment.subtract(triangle, &mut remainder);
            }
            fragments.extend(remainder.drain(..).filter(matters));
        }
        fragments
    }
}

/// Rotates a point's coordinates so that the one on `axis` becomes z.
#[inline]
fn with_depth(axis: usize, point: Vec3) -> Vec3 {
    match axis {
        0 => point.yzx(),
        1 => point.zxy(),
        _ => point,
    }
}

/// A box that has the extent of `on_axes` along each axis where `axes` is not zero, and that of `elsewhere` along the
/// rest.
pub fn select_axes(axes: Vec3, on_axes: Aabb, elsewhere: Aabb) -> Aabb {
    let axes = axes.cmpne(Vec3::ZERO);
    Aabb::new(Vec3::select(axes, on_axes.min, elsewhere.min), Vec3::select(axes, on_axes.max, elsewhere.max))
}

fn area(corners: &[Vec2]) -> f32 {
    corners.windows(2).map(|pair| (pair[0] - corners[0]).perp_dot(pair[1] - corners[0])).sum::<f32>() / 2.0
}

impl Fragment {
    /// Returns `None` for a polygon that is so thin that rounding error could have made it.
    fn new(corners: Vec<Vec2>) -> Option<Self> {
        let bounds = [corners.iter().copied().reduce(Vec2::min)?, corners.iter().copied().reduce(Vec2::max)?];
        (area(&corners) > bounds[0].distance(bounds[1]) * ON_PLANE / 2.0).then_some(Self { corners, bounds })
    }

    /// Adds to `remainder` the parts of this fragment that lie outside a counter-clockwise triangle.
    fn subtract(self, [a, b, c]: [Vec2; 3], remainder: &mut Vec<Self>) {
        // Each side gives a point's distance into the triangle, which is grown a little so that joints are closed.
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            let along = (to - from).normalize_or_zero();
            move |point: Vec2| along.perp_dot(point - from) + ON_PLANE
        });
        if sides.iter().any(|side| self.corners.iter().all(|&corner| side(corner) <= 2.0 * ON_PLANE)) {
            remainder.push(self);
            return;
        }
        let mut inside = self.corners;
        for side in sides {
            if inside.iter().any(|&corner| side(corner) < 0.0) {
                remainder.extend(Self::new(clipped(&inside, |point| -side(point))));
                inside = clipped(&inside, side);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A box round the holes that `boards` leave in the unit cube, for a viewer who looks along `direction`.
    fn holes(boards: &[Aabb], direction: Vec3) -> Aabb {
        let sight = SightBox { bounds: Aabb::new(Vec3::ZERO, Vec3::ONE), direction };
        let mesh = Mesh::of_solids(boards);
        sight.hole_bounds(sight.blockers(&mesh, false).collect(), Aabb::EMPTY)
    }

    #[test]
    fn a_crack_of_a_millimetre_is_found_and_a_joint_is_not() {
        let boards = |crack: f32| {
            [Aabb::new([0.0, 0.4, 0.0], [1.0, 0.5, 0.3]), Aabb::new([0.0, 0.4, 0.3 + crack], [1.0, 0.5, 1.0])]
        };
        assert!(holes(&boards(0.0), Vec3::Y).is_empty());
        let crack = holes(&boards(0.001), Vec3::Y);
        assert!(crack.min.abs_diff_eq(Vec3::Z * 0.3, 2e-4) && crack.max.abs_diff_eq(Vec3::new(1.0, 1.0, 0.301), 2e-4));
    }

    #[test]
    fn a_face_that_is_turned_away_covers_nothing() {
        let sticking_out = [Aabb::new([0.5, 0.0, 0.0], [2.0, 1.0, 1.0])];
        assert!(holes(&sticking_out, Vec3::X).is_empty());
        assert_eq!(holes(&sticking_out, Vec3::NEG_X), Aabb::new(Vec3::ZERO, Vec3::ONE));
    }
}
