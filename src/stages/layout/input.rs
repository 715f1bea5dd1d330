//! The input of a layout.

use super::{Scale, Stair};
use crate::input::plan::Plan;
use crate::support::grid::{Edge, Square, SquareSet, Storey};
use crate::support::sorted::SortedSet;

/// Everything that a layout is made from.
#[derive(Clone, Copy)]
pub struct LayoutInput<'a> {
    pub plan: &'a Plan,
    /// The outer walls that face another house.
    pub blind: &'a SortedSet<Edge>,
    pub scale: Scale,
    /// The street doors, if they have been chosen already. With none, the layout takes the plan's or chooses some.
    pub doors: &'a [Edge],
    pub avoided: &'a AvoidedChoices,
}

/// Choices that a layout must not make, because the body could not walk them in an earlier layout of the same plan.
#[derive(Clone, Debug, Default)]
pub struct AvoidedChoices {
    pub stairs: Vec<Stair>,
    /// The edges that must get no door or passage, each named by [`Edge::shared`].
    pub ways: SortedSet<(Storey, Edge)>,
}

impl<'a> LayoutInput<'a> {
    pub fn new(plan: &'a Plan, blind: &'a SortedSet<Edge>, scale: Scale) -> Self {
        static NOTHING: AvoidedChoices = AvoidedChoices { stairs: Vec::new(), ways: SortedSet::new() };
        Self { plan, blind, scale, doors: &[], avoided: &NOTHING }
    }

    /// The squares of one storey that are indoors and have a floor.
    pub fn floor(self, storey: Storey) -> SquareSet {
        let massing = &self.plan.massing;
        let is_floor = |&square: &Square| massing.is_indoors(storey, square) && !massing.is_void(storey, square);
        SquareSet::within(massing.bounds, massing.bounds.squares().filter(is_floor))
    }

    /// The squares of one storey that have a floor, indoors or in the open.
    pub fn walkable(self, storey: Storey) -> SquareSet {
        let massing = &self.plan.massing;
        SquareSet::within(massing.bounds, massing.bounds.squares().filter(|&square| massing.has_floor(storey, square)))
    }

    /// The parts of a storey's floor between which a body cannot walk, in the order of their first squares.
    pub fn islands(self, storey: Storey) -> Vec<SquareSet> {
        let mut rest = self.walkable(storey);
        let next = || {
            let island = rest.flood(rest.first()?, |edge| self.plan.massing.has_headroom(storey, edge));
            rest.remove_all(island.iter());
            Some(island)
        };
        std::iter::from_fn(next).collect()
    }

    /// The longest walk to a stair or a street door that the plan's programme allows, in squares.
    pub fn reach(self) -> Option<u32> {
        Some((self.plan.inside.programme.as_ref()?.reach / self.scale.square) as u32)
    }
}
