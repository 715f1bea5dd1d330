//! Trial builds of houses, with which the kit tools find out what a kit can do.

use super::bake::Bake;
use super::houses::{LaidOut, LayoutContext, lay_out};
use super::store::Cache;
use crate::input::kit::Kit;
use crate::input::options::{Lighting, Options};
use crate::input::plan::{Plan, Plans};
use crate::stages::kit_checks::MemberChecks;
use crate::stages::lod;
use crate::stages::walk::HouseBuilder;
use crate::support::fault::{self, Fault, Severity};

impl Bake {
    /// Prepares those of the plans that the kit can build. Also gives the faults that left a plan out, one for each
    /// code.
    pub(crate) fn from_plans_that_fit(mut plans: Vec<Plan>, mut kit: Kit) -> (Self, Vec<Fault>) {
        let mut reasons: Vec<Fault> = Vec::new();
        loop {
            let mut faults = Vec::new();
            let context =
                LayoutContext { kit: &kit, terrain: None, body: Default::default(), light: Options::default().light };
            let town =
                lay_out(Plans { houses: plans.clone(), ..Plans::default() }, context, &Cache::default(), &mut faults);
            let Some(error) = faults.iter().find(|fault| fault.severity() == Severity::Error) else {
                let options = Options::default();
                let member_checks = Some(MemberChecks::new(&kit, options.body));
                lod::prepare(&mut kit, options.distances, false);
                let bake = Self::new(kit.into(), LaidOut { faults: Vec::new(), ..town }, options, faults);
                return (Self { member_checks, ..bake }, reasons);
            };
            let has_error =
                |plan: &Plan| error.source.as_ref().is_some_and(|at| plan.source.span.contains(&at.span.start));
            if let Some(index) = plans.iter().position(has_error) {
                plans.remove(index);
            } else {
                plans.clear();
            }
            if reasons.iter().all(|known| known.code != error.code) {
                reasons.push(error.clone());
            }
        }
    }

    /// Lays out, assembles and walks houses, and returns their faults. It paints nothing, so it is far quicker than a bake.
    pub(crate) fn try_out(houses: Vec<Plan>, kit: &Kit) -> Vec<Fault> {
        let mut faults = Vec::new();
        let body = Default::default();
        let context = LayoutContext { kit, terrain: None, body, light: Lighting::None };
        let town = lay_out(Plans { houses, ..Plans::default() }, context, &Cache::default(), &mut faults);
        if !fault::any_error(&faults) {
            for house in town.cells.values().flatten() {
                faults.extend(
                    HouseBuilder { site: &house.site, kit, body }.build(house.first_layout(), usize::from(u8::MAX)).1,
                );
            }
        }
        faults.extend(town.faults);
        faults
    }
}
