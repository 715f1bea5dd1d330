//! Each pitched roof in whole squares: the rectangle that it covers, and the sides that slope.

use super::Massing;
use crate::input::plan::{RoofShape, Wing};
use crate::support::grid::{Axis, Edge, Rect, Side, Square};
use crate::support::sorted::SortedSet;

/// One wing's pitched roof, seen from above.
#[derive(Clone, Debug)]
pub struct RoofPlan {
    /// The wing's index in the massing.
    pub wing: usize,
    pub ridge: Axis,
    /// The rectangle round the squares that belong to the wing.
    pub wing_rect: Rect,
    /// The rectangle that the roof covers: `wing_rect`, and any extension into the roof of the next wing.
    pub rect: Rect,
    /// The sides that slope, each with the index of the wing whose pitch it has. The other sides are gables.
    pub slopes: Vec<(Side, usize)>,
}

impl RoofPlan {
    /// Works out a wing's roof from its shape. Returns `None` for a flat wing, and for one whose squares all belong to
    /// other wings.
    pub(super) fn of_wing(massing: &Massing, index: usize) -> Option<Self> {
        let wing = &massing.wings()[index];
        if !wing.roof.is_pitched() {
            return None;
        }
        let wing_rect = massing.wing_bounds(index)?;
        if wing.roof == RoofShape::Shed {
            let falls = wing.falls.unwrap_or_else(|| default_fall(wing, massing));
            return Some(Self {
                wing: index,
                ridge: falls.next().axis(),
                wing_rect,
                rect: wing_rect,
                slopes: vec![(falls, index)],
            });
        }
        let ridge =
            wing.ridge.or(wing.gables.first().map(|side| side.axis())).unwrap_or_else(|| default_ridge(wing, massing));
        let mut rect = wing_rect;
        let mut slopes = Vec::new();
        for side in Side::ALL {
            let row = wing_rect.row_beyond(side);
            let peer = massing.wing(row.min).filter(|&other| runs_into(wing, &massing.wings()[other]));
            let runs_on = |row: Rect| peer.is_some() && row.squares().all(|square| massing.wing(square) == peer);
            if side.axis() != ridge {
                slopes.push((side, index));
            } else if runs_on(row) {
                // The roof runs right through the peer, and ends in a hip. That hip lies in the peer's far slope, and
                // continues the slope upward if this roof is the taller.
                while runs_on(rect.row_beyond(side)) {
                    rect = rect.joined(rect.row_beyond(side));
                }
                slopes.push((side, peer.unwrap_or(index)));
            } else if wing.roof == RoofShape::Hip
                && !wing.gables.contains(&side)
                && !row.squares().all(|square| massing.storeys(square) > wing.storeys)
            {
                // An end that meets a taller wall stays a gable, because a hip would drain against that wall.
                slopes.push((side, index));
            }
        }
        Some(Self { wing: index, ridge, wing_rect, rect, slopes })
    }

    /// Whether the roof comes down to its eaves at an edge of one of its squares.
    fn has_eave(&self, edge: Edge) -> bool {
        !self.rect.contains(edge.beyond()) && self.slopes.iter().any(|&(side, _)| side == edge.side)
    }
}

/// Whether a wing's roof may run on into that of a peer, which is a wing with a ridge and with eaves that are as high.
/// An attic raises the eaves by less than a storey, so a roof without one may still run into a roof with one.
fn runs_into(wing: &Wing, peer: &Wing) -> bool {
    let has_ridge = matches!(peer.roof, RoofShape::Gable | RoofShape::Hip);
    has_ridge && peer.storeys == wing.storeys && (peer.has_attic || !wing.has_attic)
}

/// Whether all the squares beyond one side of a wing reach at least this many storeys.
fn leans_on(wing: &Wing, massing: &Massing, side: Side, storeys: i32) -> bool {
    wing.rect.row_beyond(side).squares().all(|square| massing.storeys(square) >= storeys)
}

/// The ridge's axis for a wing that gives none: along its longer side. A square wing's ridge points at the wing that it
/// leans on, so that no gutter lies between them.
fn default_ridge(wing: &Wing, massing: &Massing) -> Axis {
    let leans = |side: Side| leans_on(wing, massing, side, wing.storeys);
    let merit =
        |axis: Axis| (wing.rect.length(axis), Side::ALL.into_iter().any(|side| side.axis() == axis && leans(side)));
    if merit(Axis::Z) > merit(Axis::X) { Axis::Z } else { Axis::X }
}

/// The side that a shed roof falls toward, if its wing gives none. It falls away from the wing that it leans on, and
/// otherwise across its shorter side.
fn default_fall(wing: &Wing, massing: &Massing) -> Side {
    let backing = |side: Side| {
        let behind = wing.rect.row_beyond(side.opposite()).squares();
        behind
            .map(|square| {
                (massing.storeys(square) + 1 - wing.storeys).max(0) * i32::from(massing.wing(square).is_some())
            })
            .sum::<i32>()
    };
    let sides = Side::ALL.into_iter().filter(|side| Some(side.axis()) != wing.ridge);
    sides.rev().max_by_key(|&side| (backing(side), wing.rect.length(side.next().axis()))).unwrap_or(Side::South)
}

/// The edges of attic squares at which every roof over the square comes down to its eaves.
pub(super) fn attic_eaves(massing: &Massing) -> SortedSet<Edge> {
    let wings = massing.wings();
    let attics = (0..wings.len()).filter(|&wing| wings[wing].has_attic);
    let roofs = Vec::from_iter(attics.filter_map(|wing| RoofPlan::of_wing(massing, wing)));
    let mut eaves = SortedSet::new();
    for roof in &roofs {
        let storeys = wings[roof.wing].storeys;
        let is_eave = |edge: &Edge| {
            let over =
                roofs.iter().filter(|other| wings[other.wing].storeys == storeys && other.rect.contains(edge.square));
            roof.has_eave(*edge) && over.into_iter().all(|other| other.has_eave(*edge))
        };
        let squares = roof.wing_rect.squares().filter(|&square| massing.wing(square) == Some(roof.wing));
        eaves.extend(squares.flat_map(Square::edges).filter(is_eave));
    }
    eaves
}
