//! Polygon operations on a tile, in whole units of the ground's grid. Integers make them exact and the same everywhere.

use glam::{DVec2, Vec3Swizzles};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::string::slice::IntSlice;

use crate::format::cell::{CELL_SIZE, CellId};
use crate::support::geometry::{Extent, is_inside, ring_edges};
use crate::support::tolerance::GROUND_GRID;

/// A point relative to the tile's origin, in units.
pub type Point = IntPoint<i32>;
/// The corners of a closed polygon. An outer ring has a positive area, and a hole a negative one.
pub type Contour = Vec<Point>;

/// The side of a tile, in units.
pub const SIDE: i32 = (CELL_SIZE * GROUND_GRID) as i32;

/// The tile's square.
pub fn square() -> Contour {
    rectangle([0, 0], [SIDE, SIDE])
}

pub fn rectangle([left, top]: [i32; 2], [right, bottom]: [i32; 2]) -> Contour {
    vec![Point::new(left, top), Point::new(right, top), Point::new(right, bottom), Point::new(left, bottom)]
}

/// Converts a point from the world. It is rounded there, so that every tile gets the same point.
pub fn to_units(tile: CellId, point: DVec2) -> Point {
    let units = ((point * GROUND_GRID).round() - tile.origin().xz() * GROUND_GRID).as_ivec2();
    Point::new(units.x, units.y)
}

pub fn to_metres(point: Point) -> DVec2 {
    DVec2::new(point.x.into(), point.y.into()) / GROUND_GRID
}

/// Converts a ring from the world, and winds it as an outer ring.
pub fn contour(tile: CellId, ring: &[DVec2]) -> Contour {
    let mut contour: Contour = ring.iter().map(|&corner| to_units(tile, corner)).collect();
    if ring_edges(&contour).map(|[from, to]| to_metres(from).perp_dot(to_metres(to))).sum::<f64>() < 0.0 {
        contour.reverse();
    }
    contour
}

/// The part of the tile that any of `contours` covers.
pub fn united(contours: &[Contour]) -> Vec<Contour> {
    overlay(contours, OverlayRule::Intersect)
}

/// The part of the tile that none of `contours` covers.
pub fn uncovered(contours: &[Contour]) -> Vec<Contour> {
    overlay(contours, OverlayRule::Difference)
}

/// The ground that any of `contours` covers, and none of `holes` does.
pub fn without(contours: &[Contour], holes: &[Contour]) -> Vec<Contour> {
    let mut overlay = Overlay::from_subj_and_clip(contours, holes);
    overlay.overlay(OverlayRule::Difference, FillRule::NonZero).into_iter().flatten().collect()
}

fn overlay(contours: &[Contour], rule: OverlayRule) -> Vec<Contour> {
    Overlay::from_subj_and_clip(&[square()], contours).overlay(rule, FillRule::NonZero).into_iter().flatten().collect()
}

/// Cuts the tile along the edges of `contours`, which may cross. The edges of the pieces meet only at their ends.
pub fn sliced<'c>(contours: impl Iterator<Item = &'c Contour>) -> Vec<Contour> {
    let lines: Vec<[Point; 2]> = contours.flat_map(|contour| ring_edges(contour)).collect();
    square().slice_by_lines(&lines, FillRule::NonZero).into_iter().flatten().collect()
}

/// Contours that do not cross, in metres, ready for testing points against.
pub struct Area(Vec<(Extent, Vec<DVec2>)>);

impl Area {
    pub fn new(contours: &[Contour]) -> Self {
        let rings = contours.iter().map(|contour| Vec::from_iter(contour.iter().copied().map(to_metres)));
        Self(rings.map(|ring| (Extent::around(ring.iter().copied()), ring)).collect())
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.0.iter().filter(|(extent, ring)| extent.distance(point) == 0.0 && is_inside(ring, point)).count() % 2 == 1
    }
}
