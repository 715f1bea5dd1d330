//! The input of a layout.

use super::{Scale, Stair};
use crate::input::plan::Plan;
use crate::support::grid::{Edge, SquareSet, Storey};
use crate::support::sorted::SortedSet;

/// Everything that a layout is made from.
#[derive(Clone, Copy)]
pub struct LayoutInput<'a> {
    pub plan: &'a Plan,
    /// The outer walls that face another house.
    pub blind: &'a SortedSet<Edge>,
    pub scale: Scale,
    /// The wall for the street door, if the plan gives no door. With `None`, the layout chooses the wall.
    pub door: Option<Edge>,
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
        Self { plan, blind, scale, door: None, avoided: &NOTHING }
    }

    /// The squares of one storey.
    pub fn floor(self, storey: Storey) -> SquareSet {
        SquareSet::within(self.plan.massing.bounds, self.plan.massing.squares(storey))
    }
}
