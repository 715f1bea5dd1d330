//! One wing's pitched roof, as planes over a rectangle.

use glam::Vec2;

use crate::input::kit::Dimensions;
use crate::input::plan::{Massing, Plan, RoofShape, Wing};
use crate::support::geometry::{Linear, Polygon};
use crate::support::grid::{Axis, Rect, Side, Storey};

/// The geometry of one wing's pitched roof. Its methods take and give metres, and its polygons are in plan.
#[derive(Clone, Debug)]
pub struct PitchedRoof {
    /// The wing's index in the plan. Where two roofs lie in one plane, the earlier wing's shows.
    pub wing: usize,
    pub shape: RoofShape,
    pub ridge: Axis,
    /// The storey whose floor the eaves are level with.
    pub level: Storey,
    /// The rectangle round the squares that belong to the wing.
    pub wing_rect: Rect,
    /// The rectangle that the roof covers: `wing_rect`, and any extension into the roof of the next wing.
    pub rect: Rect,
    /// The sides that slope. The other sides are gables.
    pub slopes: Vec<Side>,
    size: Dimensions,
}

impl PitchedRoof {
    /// Works out a wing's roof from its shape. Returns `None` for a flat wing, and for one whose squares all belong to
    /// other wings.
    pub fn of_wing(plan: &Plan, index: usize, size: Dimensions) -> Option<Self> {
        let wing = &plan.wings[index];
        let massing = &plan.massing;
        if wing.roof == RoofShape::Flat {
            return None;
        }
        let wing_rect = massing.wing_bounds(index)?;
        let ridge = wing.ridge.unwrap_or_else(|| default_ridge(wing, massing));
        let mut rect = wing_rect;
        let mut slopes = Vec::new();
        for side in Side::ALL {
            let row = wing_rect.row_beyond(side);
            // A peer is another pitched wing of the same height.
            let is_peer =
                |&other: &usize| plan.wings[other].storeys == wing.storeys && plan.wings[other].roof != RoofShape::Flat;
            let peer = massing.wing(row.min).filter(is_peer);
            let runs_on = |row: Rect| peer.is_some() && row.squares().all(|square| massing.wing(square) == peer);
            let is_sloped = if side.axis() != ridge {
                true
            } else if runs_on(row) {
                // The roof runs right through the peer, and ends in a hip. That hip lies in the peer's far slope, and
                // continues the slope upward if this roof is the taller.
                while runs_on(rect.row_beyond(side)) {
                    rect = rect.joined(rect.row_beyond(side));
                }
                true
            } else {
                // An end that meets a taller wall stays a gable, because a hip would drain against that wall.
                wing.roof == RoofShape::Hip && !row.squares().all(|square| massing.storeys(square) > wing.storeys)
            };
            if is_sloped {
                slopes.push(side);
            }
        }
        Some(Self { wing: index, shape: wing.roof, ridge, level: wing.storeys, wing_rect, rect, slopes, size })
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

    /// The height of the plane that slopes down to the wall on `side`, as a function of points in plan.
    pub fn height(&self, side: Side) -> Linear {
        Linear::through(self.wall_middle(side), -side.direction() * self.size.slope).plus(self.eave_height())
    }

    pub fn height_at(&self, point: Vec2) -> f32 {
        self.slopes.iter().map(|&side| self.height(side).at(point)).fold(f32::INFINITY, f32::min)
    }

    /// The roof's rectangle as half-planes, with each side moved out by `overhang(side)`.
    pub fn region(&self, overhang: impl Fn(Side) -> f32) -> Vec<Linear> {
        Side::ALL.map(|side| self.inward(side).plus(overhang(side))).into()
    }

    pub fn outline(&self, overhang: f32) -> Polygon {
        let [min, max] = self.rect.corners().map(|corner| corner * self.size.square);
        Polygon::rectangle(min - overhang, max + overhang)
    }

    /// The face on `side`: the area where that side's plane is the lowest, and so is the roof's surface.
    pub fn face(&self, side: Side, overhang: f32) -> Polygon {
        let others = self.slopes.iter().filter(|&&other| other != side);
        self.outline(overhang).within(&others.map(|&other| self.height(other) - self.height(side)).collect::<Vec<_>>())
    }

    /// The half-planes beyond each end of the wing where the roof extends into the next wing.
    pub fn extensions(&self) -> impl Iterator<Item = Linear> {
        let runs_on = |side: &Side| self.rect.contains(self.wing_rect.row_beyond(*side).min);
        Side::ALL
            .into_iter()
            .filter(runs_on)
            .map(|side| Linear::through(wall_middle(self.wing_rect, side) * self.size.square, side.direction()))
    }
}

/// The ridge's axis for a wing that gives none: along its longer side. A square wing's ridge points at the wing that it
/// leans on, so that no gutter lies between them.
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
