//! One wing's pitched roof, as planes over a rectangle.

use glam::Vec2;

use crate::input::kit::Dimensions;
use crate::input::plan::{Massing, Plan, RoofShape, Wing};
use crate::support::geometry::{Linear, Polygon};
use crate::support::grid::{Axis, Rect, Side, Storey};

#[derive(Clone, Debug)]
pub struct Roof {
    /// The earlier wing wins where two roofs lie in one plane.
    pub wing: usize,
    pub shape: RoofShape,
    pub ridge: Axis,
    /// The storey whose floor the eaves are level with.
    pub level: Storey,
    /// The wing's own squares.
    pub own: Rect,
    /// With the part that runs on into a neighbour's roof.
    pub rect: Rect,
    /// The other sides are gables.
    pub slopes: Vec<Side>,
    size: Dimensions,
}

impl Roof {
    /// `None` for a flat wing, and for one that has lost all its squares.
    pub fn of_wing(plan: &Plan, index: usize, size: Dimensions) -> Option<Self> {
        let (wing, massing) = (&plan.wings[index], &plan.massing);
        let own = massing.held_by(index).filter(|_| wing.roof != RoofShape::Flat)?;
        let ridge = wing.ridge.unwrap_or_else(|| default_ridge(wing, massing));
        let mut rect = own;
        let mut slopes = Vec::new();
        for side in Side::ALL {
            let row = own.row_beyond(side);
            let is_peer =
                |&other: &usize| plan.wings[other].storeys == wing.storeys && plan.wings[other].roof != RoofShape::Flat;
            let peer = massing.wing(row.min).filter(is_peer);
            let runs_on = |row: Rect| peer.is_some() && row.squares().all(|square| massing.wing(square) == peer);
            let is_sloped = if side.axis() != ridge {
                true
            } else if runs_on(row) {
                // Right through the neighbour, to end in a hip: that lies in the neighbour's far slope, and
                // carries it on upward if this roof is the taller.
                while runs_on(rect.row_beyond(side)) {
                    rect = rect.joined(rect.row_beyond(side));
                }
                true
            } else {
                // A hip would drain against a taller wall.
                wing.roof == RoofShape::Hip && !row.squares().all(|square| massing.storeys(square) > wing.storeys)
            };
            slopes.extend(is_sloped.then_some(side));
        }
        Some(Self { wing: index, shape: wing.roof, ridge, level: wing.storeys, own, rect, slopes, size })
    }

    pub fn eave_height(&self) -> f32 {
        self.size.floor_height(self.level)
    }

    pub fn gables(&self) -> impl Iterator<Item = Side> {
        Side::ALL.into_iter().filter(|side| !self.slopes.contains(side))
    }

    /// The middle of the wall on one side.
    pub fn wall_middle(&self, side: Side) -> Vec2 {
        wall_middle(self.rect, side) * self.size.square
    }

    /// The distance in from the wall on one side.
    pub fn inward(&self, side: Side) -> Linear {
        Linear::through(self.wall_middle(side), -side.direction())
    }

    /// The distance along the wall on one side, from its middle.
    pub fn along(&self, side: Side) -> Linear {
        Linear::through(self.wall_middle(side), side.next().direction())
    }

    pub fn height(&self, side: Side) -> Linear {
        Linear::through(self.wall_middle(side), -side.direction() * self.size.slope).plus(self.eave_height())
    }

    pub fn height_at(&self, point: Vec2) -> f32 {
        self.slopes.iter().map(|&side| self.height(side).at(point)).fold(f32::INFINITY, f32::min)
    }

    /// The rectangle, grown on each side by what `overhang` gives for it.
    pub fn region(&self, overhang: impl Fn(Side) -> f32) -> Vec<Linear> {
        Side::ALL.map(|side| self.inward(side).plus(overhang(side))).into()
    }

    pub fn outline(&self, overhang: f32) -> Polygon {
        let [min, max] = self.rect.corners().map(|corner| corner * self.size.square);
        Polygon::rectangle(min - overhang, max + overhang)
    }

    /// Where the slope on `side` is the lowest of the planes, and so is the roof.
    pub fn face(&self, side: Side, overhang: f32) -> Polygon {
        let others = self.slopes.iter().filter(|&&other| other != side);
        self.outline(overhang).within(&others.map(|&other| self.height(other) - self.height(side)).collect::<Vec<_>>())
    }

    /// The half-planes past each end of the wing where the roof runs on.
    pub fn extensions(&self) -> impl Iterator<Item = Linear> {
        let runs_on = |side: &Side| self.rect.contains(self.own.row_beyond(*side).min);
        Side::ALL
            .into_iter()
            .filter(runs_on)
            .map(|side| Linear::through(wall_middle(self.own, side) * self.size.square, side.direction()))
    }
}

/// Along the longer side. A square wing points at the wing that it leans on, so that no gutter lies between them.
fn default_ridge(wing: &Wing, massing: &Massing) -> Axis {
    let leans = |side: Side| wing.rect.row_beyond(side).squares().all(|square| massing.storeys(square) >= wing.storeys);
    let merit =
        |axis: Axis| (wing.rect.length(axis), Side::ALL.into_iter().any(|side| side.axis() == axis && leans(side)));
    if merit(Axis::Z) > merit(Axis::X) { Axis::Z } else { Axis::X }
}

fn wall_middle(rect: Rect, side: Side) -> Vec2 {
    let [min, max] = rect.corners();
    (min + max + (max - min) * side.direction()) / 2.0
}
