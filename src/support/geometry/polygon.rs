//! Convex polygons in two dimensions, and cutting one convex region out of another.

use std::borrow::Cow;
use std::ops::{Neg, Sub};

use glam::Vec2;

use crate::support::tolerance::{ON_PLANE, SLIVER_AREA};

/// A linear function of a point. It stands for a sloping plane's height, or for the half-plane where the function
/// is not negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Linear {
    pub gradient: Vec2,
    pub constant: f32,
}

impl Linear {
    pub fn constant(constant: f32) -> Self {
        Self { gradient: Vec2::ZERO, constant }
    }

    /// The function that has this gradient and is zero at `point`.
    pub fn through(point: Vec2, gradient: Vec2) -> Self {
        Self { gradient, constant: -gradient.dot(point) }
    }

    pub fn at(self, point: Vec2) -> f32 {
        self.gradient.dot(point) + self.constant
    }

    pub fn plus(self, amount: f32) -> Self {
        Self { constant: self.constant + amount, ..self }
    }

    pub fn is_zero(self) -> bool {
        self.gradient.length() < ON_PLANE && self.constant.abs() < ON_PLANE
    }
}

impl Neg for Linear {
    type Output = Self;
    fn neg(self) -> Self {
        Self { gradient: -self.gradient, constant: -self.constant }
    }
}

impl Sub for Linear {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { gradient: self.gradient - other.gradient, constant: self.constant - other.constant }
    }
}

/// A convex polygon, wound either way. A polygon with no corners is empty.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Polygon(pub Vec<Vec2>);

impl Polygon {
    pub fn rectangle(a: Vec2, b: Vec2) -> Self {
        Self(vec![a, Vec2::new(b.x, a.y), b, Vec2::new(a.x, b.y)])
    }

    /// The convex hull of the points, wound counter-clockwise. It is found by Andrew's monotone chain.
    pub fn convex_hull(mut points: Vec<Vec2>) -> Self {
        let turn = |corners: [Vec2; 3]| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec2());
            (b - a).perp_dot(c - a)
        };
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let mut hull: Vec<Vec2> = Vec::new();
        for _ in 0..2 {
            let first = hull.len();
            for &point in &points {
                // This test has no tolerance. Rounding shuffles the order of the points along a vertical edge, and a
                // tolerance could then drop the edge's end.
                while matches!(hull[first..], [.., a, b] if turn([a, b, point]) <= 0.0) {
                    hull.pop();
                }
                hull.push(point);
            }
            hull.pop();
            points.reverse();
        }
        // A corner is needless if it lies on the line between its neighbours, or nearly so.
        let is_needless = |hull: &[Vec2], at: usize| {
            let corners @ [a, b, c] = [hull.len() - 1, 0, 1].map(|step| hull[(at + step) % hull.len()]);
            turn(corners) <= SLIVER_AREA.into() && a.distance(c) + ON_PLANE >= a.distance(b).max(b.distance(c))
        };
        while let Some(at) = (0..hull.len()).rfind(|&at| hull.len() > 2 && is_needless(&hull, at)) {
            hull.remove(at);
        }
        Self(if hull.len() < 3 { Vec::new() } else { hull })
    }

    /// Drops corners one at a time, each time the corner that changes the outline least. It stops at four corners, or
    /// before the outline would move by `tolerance`.
    pub fn simplified(&self, tolerance: f32) -> Self {
        let count = self.0.len();
        let mut kept: Vec<usize> = (0..count).collect();
        while kept.len() > 4 {
            let error_without = |position: usize| {
                let from = kept[(position + kept.len() - 1) % kept.len()];
                let to = kept[(position + 1) % kept.len()];
                let start = self.0[from];
                let along = (self.0[to] - start).normalize_or_zero();
                let between = (1..(to + count - from) % count).map(|step| self.0[(from + step) % count]);
                between.map(|corner| along.perp_dot(corner - start).abs()).fold(0.0, f32::max)
            };
            let errors = (0..kept.len()).map(|position| (error_without(position), position));
            match errors.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((error, position)) if error < tolerance => kept.remove(position),
                _ => break,
            };
        }
        Self(kept.into_iter().map(|index| self.0[index]).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> + '_ {
        (0..self.0.len()).map(|i| [self.0[i], *self.0.get(i + 1).unwrap_or(&self.0[0])])
    }

    fn signed_area(&self) -> f32 {
        self.edges().map(|[a, b]| (a - self.0[0]).perp_dot(b - self.0[0])).sum::<f32>() * 0.5
    }

    pub fn area(&self) -> f32 {
        self.signed_area().abs()
    }

    /// The least and greatest value of `function` over the polygon.
    pub fn range(&self, function: Linear) -> [f32; 2] {
        let values = self.0.iter().map(|&corner| function.at(corner));
        values.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
    }

    /// The half-planes that bound the polygon: for each edge, the distance inward from it. Very short edges are
    /// left out.
    pub fn sides(&self) -> Vec<Linear> {
        let winding = self.signed_area().signum();
        let side = |[a, b]: [Vec2; 2]| Linear::through(a, (b - a).normalize().perp() * winding);
        self.edges().filter(|[a, b]| a.distance(*b) > 10.0 * ON_PLANE).map(side).collect()
    }

    /// The part of the polygon where `half_plane` is not negative.
    pub fn clipped(&self, half_plane: Linear) -> Self {
        self.within(&[half_plane])
    }

    /// The part of the polygon that is inside every half-plane of `region`. A sliver counts as empty.
    pub fn within(&self, region: &[Linear]) -> Self {
        let mut rest = Cow::Borrowed(self);
        for (index, &half_plane) in region.iter().enumerate() {
            let kept = rest.0.iter().filter(|&&corner| half_plane.at(corner) >= -ON_PLANE).count();
            let is_cut = kept < rest.0.len();
            if kept > 0 && is_cut {
                rest = Cow::Owned(rest.cut(half_plane));
            }
            if kept == 0 || ((is_cut || index == 0) && rest.area() < SLIVER_AREA) {
                return Self::default();
            }
        }
        rest.into_owned()
    }

    /// Does what `clipped` does, but may return a sliver.
    fn cut(&self, half_plane: Linear) -> Self {
        let mut corners = Vec::with_capacity(self.0.len() + 1);
        for [a, b] in self.edges() {
            let at_a = half_plane.at(a);
            let at_b = half_plane.at(b);
            if at_a >= -ON_PLANE {
                corners.push(a);
            }
            if at_a.min(at_b) < -ON_PLANE && at_a.max(at_b) > ON_PLANE {
                corners.push(a.lerp(b, at_a / (at_a - at_b)));
            }
        }
        Self(corners)
    }

    /// The part of the polygon that lies outside all of `regions`, in convex pieces. An untouched polygon stays in one
    /// piece.
    pub fn without(&self, regions: &[Vec<Linear>]) -> Vec<Self> {
        let mut pieces = if self.is_empty() { Vec::new() } else { vec![self.clone()] };
        let mut next = Vec::new();
        for region in regions {
            for piece in pieces.drain(..) {
                piece.add_outside(region, &mut next);
            }
            std::mem::swap(&mut pieces, &mut next);
        }
        pieces
    }

    /// Adds the parts of the polygon that lie outside `region` to `pieces`.
    fn add_outside(mut self, region: &[Linear], pieces: &mut Vec<Self>) {
        let hole = self.within(region);
        if hole.is_empty() {
            pieces.push(self);
            return;
        }
        // The cuts follow the hole's sides. A side of the region that misses the hole would split pieces needlessly.
        for side in hole.sides() {
            let outside = self.clipped(-side);
            if !outside.is_empty() {
                pieces.push(outside);
            }
            self = self.clipped(side);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(from: f32, to: f32) -> Polygon {
        Polygon::rectangle(Vec2::splat(from), Vec2::splat(to))
    }

    #[test]
    fn cutting_a_hole_leaves_the_rest_of_the_area() {
        let pieces = square(0.0, 4.0).without(&[square(1.0, 2.0).sides(), square(3.0, 9.0).sides()]);
        assert_eq!(pieces.iter().map(Polygon::area).sum::<f32>(), 14.0);
    }

    #[test]
    fn a_region_that_only_touches_splits_nothing() {
        assert_eq!(square(0.0, 4.0).without(&[square(4.0, 6.0).sides()]), [square(0.0, 4.0)]);
    }

    #[test]
    fn a_hull_keeps_the_ends_of_an_edge_that_rounding_has_shuffled() {
        for shuffle in 0..81 {
            let off = |index: u32| (shuffle / 3u32.pow(index) % 3) as f32 * 5e-7;
            let upright = (0..4).flat_map(|index| [3.0, 6.0].map(|x| Vec2::new(x + off(index), 2.0 * index as f32)));
            let hull = Polygon::convex_hull(upright.collect());
            assert!(hull.0.len() == 4 && (hull.area() - 18.0).abs() < 1e-3, "{hull:?}");
        }
    }

    #[test]
    fn a_covering_region_leaves_nothing() {
        assert_eq!(square(0.0, 4.0).without(&[square(0.0, 4.0).sides()]), []);
    }
}
