//! Finds what is wrong with a kit, without a plan. The pictures in its report are of the reference street.

use std::path::Path;

use crate::input::kit::Kit;
pub use crate::input::options::Limits;
use crate::input::plan::{self, Plan};
use crate::pipeline::Bake;
use crate::pipeline::Outcome;
use crate::pipeline::report::Exhibits;
use crate::pipeline::report::{Occasion, Page};
use crate::pipeline::store::{ReportFolder, StoreError};
use crate::stages::encode;
use crate::stages::kit_checks::check_kit;
use crate::support::fault::{self, Fault, Faults};

const STREET: &str = include_str!("../../plans/reference-street.json");

/// A kit that loads, and all that is wrong with it.
///
/// ```
/// use housegen::check::{KitCheck, Limits};
///
/// let check = KitCheck::run("kit/kit.json".as_ref(), &Limits::default()).expect("the kit loads");
/// assert_eq!(check.faults, []);
/// ```
#[derive(Debug)]
pub struct KitCheck {
    pub(crate) kit: Kit,
    pub(crate) limits: Limits,
    /// The gravest first, and missing members in the order of their use.
    pub faults: Vec<Fault>,
}

impl KitCheck {
    /// `manifest` may also be the folder that holds `kit.json`. `Err` has the faults of a kit that does not load.
    pub fn run(manifest: &Path, limits: &Limits) -> Result<Self, Faults> {
        let mut faults = Vec::new();
        let Some(kit) = Kit::load(Some(manifest), &mut faults) else { return Err(fault::gather(faults).into()) };
        let faults = check_kit(&kit, limits, faults);
        Ok(Self { kit, limits: limits.clone(), faults })
    }

    /// Writes `faults.json` and `report.html` into `out`, and hands back the faults, with a `pop` for each switch of
    /// level that shows on the street. It refuses a baked folder, and one where either file is someone else's.
    pub fn write_report(self, out: &Path) -> Result<Vec<Fault>, StoreError> {
        let folder = ReportFolder::open(out)?;
        let Self { kit, limits, mut faults } = self;
        let (bake, left_out) = Bake::from_plans_that_fit(street(), kit);
        let Outcome { cells, faults: in_street } = bake.dry_run();
        // A member that is out of place pops too, and has its own fault.
        if let Some(Ok(pops)) = (!fault::any_error(&faults)).then(|| bake.pops()) {
            faults.extend(pops.faults());
            faults.sort_by_key(Fault::severity);
        }
        // Where the street lacks a member tells the artist how much it matters. Only the page has those places.
        let placed = |fault: &Fault| {
            let alike = in_street.iter().filter(|other| other.query.is_some() && other.query == fault.query);
            Fault { places: alike.chain([fault]).flat_map(|other| other.places.clone()).collect(), ..fault.clone() }
        };
        let outcome = Outcome { cells, faults: faults.iter().map(placed).collect() };
        let occasion = Occasion::KitCheck { limits: &limits, left_out: &left_out };
        let page = Page::new(&Exhibits::new(&bake, &outcome.faults, occasion, true), &outcome, occasion).html();
        folder.write(&encode::faults(&faults), &page)?;
        Ok(faults)
    }
}

fn street() -> Vec<Plan> {
    plan::parse("reference-street.json", STREET.as_bytes(), &mut Vec::new())
}
