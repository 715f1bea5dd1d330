//! What the fragments of a report are rendered from.

use super::models::ModelCard;
use super::shares::Shares;
use crate::input::options::Limits;
use crate::pipeline::render::{InMemory, MemberRenderer, TownRenderer};
use crate::pipeline::{Bake, House};
use crate::support::fault::Fault;
use crate::support::sorted::SortedMap;

/// The command that a report is written for.
#[derive(Clone, Copy)]
pub enum ReportKind<'a> {
    Bake,
    /// A check of a kit. The report shows those houses of the reference street that the kit can build.
    KitCheck {
        limits: &'a Limits,
        /// The reasons why the other houses cannot be built.
        left_out: &'a [Fault],
        models: &'a [ModelCard],
        shares: &'a Shares,
    },
}

/// A bake and its faults.
pub struct Context<'a> {
    pub bake: &'a Bake,
    pub faults: &'a [Fault],
    pub kind: ReportKind<'a>,
    /// Every house of the town by name, including those that other shards bake.
    pub houses: SortedMap<&'a str, &'a House>,
}

impl<'a> Context<'a> {
    pub fn new(bake: &'a Bake, faults: &'a [Fault], kind: ReportKind<'a>) -> Self {
        let houses = bake.houses().map(|house| (house.site.plan.name.as_str(), house)).collect();
        Self { bake, faults, kind, houses }
    }
}

/// The two renderers that draw the pictures of a report.
pub struct Renderers<'a> {
    /// The renderer of single members of the kit.
    pub members: &'a MemberRenderer<'a>,
    /// The renderer of houses and streets.
    pub town: TownRenderer<InMemory<'a>>,
}
