//! What triangles leave uncovered of a rectangle. It is exact, so it finds a crack as well as a window.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::format::shapes::{Aabb, clipped};
use crate::support::mesh::{Mesh, Vertex};
use crate::support::tolerance::ON_PLANE;

/// Past this many, what is still uncovered counts as open.
const MOST_SCRAPS: usize = 1024;

/// A box to look through along one of the axes.
#[derive(Clone, Copy)]
pub struct Screen {
    pub bounds: Aabb,
    pub onward: Vec3,
}

/// A convex part of a screen, counter-clockwise.
struct Scrap {
    corners: Vec<Vec2>,
    bounds: [Vec2; 2],
}

impl Screen {
    fn axis(self) -> usize {
        self.onward.abs().max_position()
    }

    fn flatten(self, point: Vec3) -> Vec2 {
        with_depth(self.axis(), point).truncate()
    }

    /// As thick as the screen.
    fn thicken(self, [min, max]: [Vec2; 2]) -> Aabb {
        let lift = |flat: Vec2, depth: Vec3| {
            [flat.extend(depth.x).zxy(), flat.extend(depth.y).yzx(), flat.extend(depth.z)][self.axis()]
        };
        Aabb::new(lift(min, self.bounds.min), lift(max, self.bounds.max))
    }

    /// The faces of a mesh that lie within the screen's thickness and would be drawn for someone who looks through it.
    pub fn outlines(self, mesh: &Mesh, is_double_sided: bool) -> impl Iterator<Item = [Vec2; 3]> {
        let (axis, [min, max]) = (self.axis(), [self.bounds.min, self.bounds.max].map(|corner| self.flatten(corner)));
        let depths = self.bounds.min[axis] - ON_PLANE..self.bounds.max[axis] + ON_PLANE;
        let onward = self.onward[axis];
        mesh.faces().filter_map(move |[a, b, c]| {
            let deep = |vertex: &Vertex| Some(with_depth(axis, vertex.position)).filter(|own| depths.contains(&own.z));
            let [a, b, c] = [deep(a)?.truncate(), deep(b)?.truncate(), deep(c)?.truncate()];
            let area = (b - a).perp_dot(c - a);
            let shows = area.abs() > ON_PLANE * ON_PLANE && (is_double_sided || area * onward < 0.0);
            let is_over = || a.min(b).min(c).cmplt(max).all() && a.max(b).max(c).cmpgt(min).all();
            (shows && is_over()).then_some(if area > 0.0 { [a, b, c] } else { [a, c, b] })
        })
    }

    /// A box round `known`, which is taken to be open, and round all else that the outlines leave open.
    pub fn holes(self, mut outlines: Vec<[Vec2; 3]>, known: Aabb) -> Aabb {
        let [known_min, known_max] = [known.min, known.max].map(|corner| self.flatten(corner));
        let scraps = self.uncovered(&mut outlines, [known_min, known_max]);
        let bounds =
            scraps.iter().map(|scrap| scrap.bounds).chain((!known.is_empty()).then_some([known_min, known_max]));
        bounds.map(|bounds| self.thicken(bounds)).fold(Aabb::EMPTY, Aabb::union)
    }

    /// From 0 to 1.
    pub fn open_share(self, mut outlines: Vec<[Vec2; 3]>) -> f32 {
        let scraps = self.uncovered(&mut outlines, [Vec2::INFINITY, Vec2::NEG_INFINITY]);
        let whole = self.flatten(self.bounds.size()).element_product().max(f32::MIN_POSITIVE);
        scraps.iter().map(|scrap| area(&scrap.corners)).sum::<f32>() / whole
    }

    fn uncovered(self, outlines: &mut [[Vec2; 3]], ignored: [Vec2; 2]) -> Vec<Scrap> {
        let [min, max] = [self.bounds.min, self.bounds.max].map(|corner| self.flatten(corner));
        let mut scraps = Vec::from_iter(Scrap::new(vec![min, min.with_x(max.x), max, min.with_y(max.y)]));
        let matters =
            |scrap: &Scrap| scrap.bounds[0].cmplt(ignored[0]).any() || scrap.bounds[1].cmpgt(ignored[1]).any();
        // The largest first: most walls are covered after two.
        // The bits of numbers that are not negative sort as the numbers do.
        outlines.sort_by_cached_key(|outline| std::cmp::Reverse(area(outline).to_bits()));
        let mut rest = Vec::new();
        for outline @ [a, b, c] in outlines.iter().copied() {
            if scraps.is_empty() || scraps.len() > MOST_SCRAPS {
                break;
            }
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            let is_near = |scrap: &mut Scrap| scrap.bounds[0].cmplt(high).all() && scrap.bounds[1].cmpgt(low).all();
            scraps.extract_if(.., is_near).for_each(|scrap| scrap.subtract(outline, &mut rest));
            scraps.extend(rest.drain(..).filter(matters));
        }
        scraps
    }
}

/// Turned so that an axis becomes z.
#[inline]
fn with_depth(axis: usize, point: Vec3) -> Vec3 {
    match axis {
        0 => point.yzx(),
        1 => point.zxy(),
        _ => point,
    }
}

/// `outer`, but along some axes as `inner`.
pub fn mixed(axes: Vec3, inner: Aabb, outer: Aabb) -> Aabb {
    let axes = axes.cmpne(Vec3::ZERO);
    Aabb::new(Vec3::select(axes, inner.min, outer.min), Vec3::select(axes, inner.max, outer.max))
}

fn area(corners: &[Vec2]) -> f32 {
    corners.windows(2).map(|pair| (pair[0] - corners[0]).perp_dot(pair[1] - corners[0])).sum::<f32>() / 2.0
}

impl Scrap {
    /// `None` if it is no wider than rounding could make it.
    fn new(corners: Vec<Vec2>) -> Option<Self> {
        let bounds = [corners.iter().copied().reduce(Vec2::min)?, corners.iter().copied().reduce(Vec2::max)?];
        (area(&corners) > bounds[0].distance(bounds[1]) * ON_PLANE / 2.0).then_some(Self { corners, bounds })
    }

    fn subtract(self, [a, b, c]: [Vec2; 3], rest: &mut Vec<Self>) {
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            let along = (to - from).normalize_or_zero();
            move |point: Vec2| along.perp_dot(point - from) + ON_PLANE
        });
        if sides.iter().any(|side| self.corners.iter().all(|&corner| side(corner) <= 2.0 * ON_PLANE)) {
            return rest.push(self);
        }
        let mut inside = self.corners;
        for side in sides {
            if inside.iter().any(|&corner| side(corner) < 0.0) {
                rest.extend(Self::new(clipped(&inside, |point| -side(point))));
                inside = clipped(&inside, side);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holes(boards: &[Aabb], onward: Vec3) -> Aabb {
        let (screen, mesh) = (Screen { bounds: Aabb::new(Vec3::ZERO, Vec3::ONE), onward }, Mesh::of_solids(boards));
        screen.holes(screen.outlines(&mesh, false).collect(), Aabb::EMPTY)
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
