//! A bounding rectangle on the ground.

use glam::{DVec2, Vec3Swizzles};

use crate::format::cell::{CELL_SIZE, CellId};
use crate::format::json::world::Bounds;

/// An axis-aligned rectangle in the world's x and z, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub min: DVec2,
    pub max: DVec2,
}

impl Extent {
    /// The smallest extent that holds the points. With no points, it overlaps nothing.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let nothing = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        points.into_iter().fold(nothing, |all, point| Self { min: all.min.min(point), max: all.max.max(point) })
    }

    /// The ground that a cell's or a tile's bounds in `world.json` cover.
    pub fn of_bounds(bounds: &Bounds) -> Self {
        Self::around([bounds.min, bounds.max].map(|[x, _, z]| DVec2::new(x, z)))
    }

    /// The square of a cell, or of a ground tile.
    pub fn of_cell(id: CellId) -> Self {
        Self { min: id.origin().xz(), max: id.origin().xz() + CELL_SIZE }
    }

    /// The column and row of each square that the extent touches, in a grid whose squares are `side` metres wide.
    pub fn squares(self, side: f64) -> impl Iterator<Item = [i64; 2]> {
        let [min, max] = [self.min, self.max].map(|corner| (corner / side).floor());
        (min.x as i64..=max.x as i64).flat_map(move |x| (min.y as i64..=max.y as i64).map(move |z| [x, z]))
    }

    /// The cells of the world that the extent touches.
    pub fn cells(self) -> impl Iterator<Item = CellId> {
        self.squares(CELL_SIZE).filter_map(|[i, j]| Some(CellId { i: i.try_into().ok()?, j: j.try_into().ok()? }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The distance from a point to the extent, which is 0 inside it.
    pub fn distance(self, point: DVec2) -> f64 {
        point.distance(point.max(self.min).min(self.max))
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn middle(self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && self.max.cmpgt(other.min).all()
    }
}
