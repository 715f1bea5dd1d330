//! `housegen kit check`: finds what is wrong with a kit, without a plan. Its report has pictures of the reference
//! street, built from that kit.

use std::path::{Path, PathBuf};

use glam::Affine3A;

use super::kit_init;
use crate::input::kit::model::{ModelLoader, Origin, Selection};
use crate::input::kit::{Folder, Kit, Materials};
pub use crate::input::options::Limits;
use crate::input::plan::{self, Plan};
use crate::pipeline::render::MemberRenderer;
use crate::pipeline::report::{ModelCard, Page, ReportFragments, ReportKind, Shares};
use crate::pipeline::store::{ReportFolder, StoreError};
use crate::pipeline::{Bake, Outcome};
use crate::stages::encode;
use crate::stages::kit_checks::check_kit;
use crate::support::fault::{self, Fault, Faults};
use crate::support::parallel;
use crate::support::sorted::StableSort;

const STREET: &str = include_str!("../../plans/reference-street.json");
const MODELS_AT_ONCE: usize = 16;

/// A kit that has loaded, and the faults that were found in it.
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
    pub(crate) manifest: PathBuf,
    /// The faults, with the most severe first. Missing members are in order of use, with the most used first.
    pub faults: Vec<Fault>,
}

impl KitCheck {
    /// Loads a kit and checks it. `manifest` is the manifest's path, or the folder that holds `kit.json`. If the kit
    /// does not load, `Err` has the reasons.
    pub fn run(manifest: &Path, limits: &Limits) -> Result<Self, Faults> {
        let mut faults = Vec::new();
        let Some(kit) = Kit::load(Some(manifest), &mut faults) else { return Err(fault::gather(faults).into()) };
        let faults = check_kit(&kit, limits, faults);
        Ok(Self { kit, limits: limits.clone(), manifest: Folder::of_manifest(Some(manifest)).1, faults })
    }

    /// Writes `faults.json` and `report.html` into `out`, and returns the faults. They now include a `pop` for each
    /// visible switch of level on the reference street.
    ///
    /// It refuses a baked folder, and a folder in which another program wrote either file.
    pub fn write_report(self, out: &Path) -> Result<Vec<Fault>, StoreError> {
        Ok(write_report(self, out)?.0)
    }
}

/// Does what [`KitCheck::write_report`] does, and also returns the kit's share of the street.
pub fn write_report(check: KitCheck, out: &Path) -> Result<(Vec<Fault>, Shares), StoreError> {
    let folder = ReportFolder::open(out)?;
    let KitCheck { kit, limits, manifest, mut faults } = check;
    let (bake, left_out) = Bake::from_plans_that_fit(reference_street(), kit);
    let Outcome { cells, tiles, faults: street_faults, .. } = bake.dry_run();
    // Pops are measured only in a kit with no errors. A member that is out of place pops too, and has a fault
    // already.
    if !fault::any_error(&faults)
        && let Ok(pops) = bake.pops()
    {
        faults.extend(pops.faults());
        faults.stable_sort_by_key(Fault::severity);
    }
    // The page shows where the street lacks a member, so that the artist can see how much it matters. `faults.json`
    // does not get those places.
    let with_street_places = |fault: &Fault| {
        let alike = street_faults.iter().filter(|other| other.query.is_some() && other.query == fault.query);
        Fault { places: alike.chain([fault]).flat_map(|other| other.places.clone()).collect(), ..fault.clone() }
    };
    let outcome = Outcome { cells, tiles, faults: faults.iter().map(with_street_places).collect() };
    let shares = Shares::of(&bake);
    let models = model_cards(&manifest);
    let kind = ReportKind::KitCheck { limits: &limits, left_out: &left_out, models: &models, shares: &shares };
    let page = Page::new(&ReportFragments::new(&bake, &outcome.faults, kind, true), &outcome, kind).html();
    folder.write(&encode::faults(&faults), &page)?;
    Ok((faults, shares))
}

/// A card for each model of a drafted manifest. A manifest that was written by hand has no verdicts, and so gets none.
fn model_cards(manifest: &Path) -> Vec<ModelCard> {
    let Some(verdicts) = kit_init::verdicts(manifest) else { return Vec::new() };
    let folder = Folder::Disk(verdicts.folder.into());
    let mut loader = ModelLoader::new(&folder, Materials::default());
    let mut cards = Vec::new();
    // Models are drawn a few at a time, so that a large kit is never all in memory.
    for batch in verdicts.models.chunks(MODELS_AT_ONCE) {
        let selection = |node: &Option<String>| Selection {
            only: node.clone(),
            origin: node.as_ref().map(|_| Origin::Node),
            ..Selection::default()
        };
        let read = Vec::from_iter(batch.iter().map(|model| {
            (model, loader.read_meshes(model.file.as_ref(), &selection(&model.node)).unwrap_or_default())
        }));
        cards.extend(parallel::map(read, |(model, submeshes)| {
            let meshes = Vec::from_iter(submeshes.into_iter().map(|mut submesh| {
                submesh.mesh.transform(Affine3A::from_mat3(verdicts.up.to_y()));
                (submesh.mesh, loader.materials.for_raster(submesh.material))
            }));
            ModelCard {
                label: model.label(),
                picture: (!meshes.is_empty()).then(|| MemberRenderer::model(meshes)),
                verdict: model.uses.clone().map(|kinds| Vec::from_iter(kinds).join(", ")),
                change: model.change.clone(),
            }
        }));
    }
    cards
}

fn reference_street() -> Vec<Plan> {
    plan::parse("reference-street.json", STREET.as_bytes(), &mut Vec::new()).houses
}
