//! The whole bake, in order.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use crate::assembled::AssembledCell;
use crate::bake::BakedCell;
use crate::cell::CellId;
use crate::digest::Digest;
use crate::encode::{self, CellFiles, CellSummary};
use crate::fault::{self, Code, Fault, Severity};
use crate::kit::{Kit, Trail};
use crate::layout::{self, Layout};
use crate::options::Options;
use crate::outcome::{Outcome, Summary};
use crate::plan::{self, Plan};
use crate::sidecar::{HeightMap, RoomId, TERRAIN_FILE};
use crate::site::{self, Site};
use crate::store::{Baking, Cache, Record, SHARD, StoreError};
use crate::{detail, heightmap};

pub(crate) struct House {
    pub site: Site,
    pub layout: Layout,
}

/// Plans and a kit that have passed every check, ready to be written.
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let bake = housegen::Bake::prepare(&["plans".into()], Default::default()).map_err(|faults| faults[0].to_string())?;
/// println!("{} rooms", bake.write("out".as_ref(), || ())?.rooms);
/// # Ok(()) }
/// ```
pub struct Bake {
    pub(crate) kit: Kit,
    pub(crate) cells: BTreeMap<CellId, Vec<House>>,
    pub(crate) options: Options,
    pub(crate) terrain: Option<HeightMap>,
    faults: Vec<Fault>,
}

impl Bake {
    /// Reads plan files, folders and globs. Bad input gives every fault that can be found in it.
    pub fn prepare(plans: &[PathBuf], options: Options) -> Result<Self, Vec<Fault>> {
        Self::prepare_noting(plans, options, &mut Trail::default())
    }

    pub(crate) fn prepare_noting(plans: &[PathBuf], options: Options, trail: &mut Trail) -> Result<Self, Vec<Fault>> {
        let mut faults = Vec::new();
        let plans = plan::load(plans, &mut faults);
        Self::of_plans(plans, options, trail, faults)
    }

    pub(crate) fn of_plans(
        plans: Vec<Plan>,
        options: Options,
        trail: &mut Trail,
        mut faults: Vec<Fault>,
    ) -> Result<Self, Vec<Fault>> {
        let terrain = options.heightmap.as_ref().and_then(|file| heightmap::load(file, &mut trail.stamps, &mut faults));
        let Some(kit) = Kit::load_noting(options.kit.as_deref(), trail, &mut faults) else {
            return Err(fault::gather(faults));
        };
        // Layouts too, since a house with no room for its stair is bad input, and nothing may be written then.
        let cells = lay_out(plans, &kit, terrain.as_ref(), &mut faults);
        if fault::any_error(&faults) {
            return Err(fault::gather(faults));
        }
        Ok(Self { terrain, ..Self::new(kit, cells, options, faults) })
    }

    fn new(mut kit: Kit, cells: BTreeMap<CellId, Vec<House>>, options: Options, faults: Vec<Fault>) -> Self {
        detail::prepare(&mut kit, options.distances, options.budget.is_some());
        Self { kit, cells, options, terrain: None, faults }
    }

    /// Leaves out the houses that the kit cannot build, and gives the first reason of each kind.
    pub(crate) fn of_what_fits(mut plans: Vec<Plan>, kit: Kit) -> (Self, Vec<Fault>) {
        let mut reasons: Vec<Fault> = Vec::new();
        loop {
            let mut faults = Vec::new();
            let cells = lay_out(plans.clone(), &kit, None, &mut faults);
            let Some(error) = faults.iter().find(|fault| fault.severity() == Severity::Error) else {
                return (Self::new(kit, cells, Options::default(), faults), reasons);
            };
            let is_culprit =
                |plan: &Plan| error.source.as_ref().is_some_and(|at| plan.source.span.contains(&at.span.start));
            match plans.iter().position(is_culprit) {
                Some(culprit) => drop(plans.remove(culprit)),
                None => plans.clear(),
            }
            reasons.extend(reasons.iter().all(|known| known.code != error.code).then(|| error.clone()));
        }
    }

    /// Of its shard, if it has one.
    pub fn cell_count(&self) -> usize {
        self.cells.keys().filter(|&&id| self.bakes(id)).count()
    }

    pub(crate) fn bakes(&self, id: CellId) -> bool {
        self.options.shard.is_none_or(|shard| shard.has(id))
    }

    /// The report is a tool's work, so it is handed in: `report` has the public methods that do. It gives the page, and
    /// what a merge needs to make the page of all the shards.
    pub(crate) fn write_folder<E: Serialize>(
        &self,
        out: &Path,
        on_cell: impl Fn() + Sync,
        report: impl FnOnce(&Outcome) -> (Vec<u8>, E),
    ) -> Result<Summary, StoreError> {
        let (store, textures, terrain) = (Baking::open(out)?, encode::textures(&self.kit), self.terrain_file());
        self.options.shard.map_or(Ok(()), |shard| store.refuse_other_shard(shard))?;
        let earlier = if self.options.clean { Cache::default() } else { store.cache() };
        let made = self.each_cell(|cell| {
            let (id, key) = (cell.id, cell.key());
            let (summary, is_kept) = match earlier.get(id, &key) {
                Some(summary) if store.keep_cell(&summary, &textures)? => (summary, true),
                _ => {
                    let (summary, files) = encode::cell(&cell.bake(), &self.kit, &self.options);
                    store.write_cell(id, &files).map(|()| (summary, false))?
                }
            };
            on_cell();
            Ok((summary, (key, is_kept)))
        })?;
        let (mut cells, mut cache, mut baked) = (Vec::new(), Cache::default(), Vec::new());
        for (summary, faults, (key, is_kept)) in made {
            cache.insert(key, &summary);
            baked.extend((!is_kept).then_some(summary.id));
            cells.push((summary, faults));
        }

        let head = self.head(terrain.as_deref());
        terrain.map_or(Ok(()), |bytes| store.write_once(TERRAIN_FILE, &bytes))?;
        let record =
            self.options.shard.map(|shard| Record::new(shard, self.fingerprint(&head), &head, &self.faults, &cells));
        let outcome = Outcome::new(&self.faults, cells);
        let (page, exhibits) = report(&outcome);
        record.map_or(Ok(()), |record| store.write_once(SHARD, &record.to_bytes(&exhibits)))?;
        Ok(Summary { baked, ..outcome.conclude(store, head, &page, &cache)? })
    }

    pub(crate) fn terrain_file(&self) -> Option<Vec<u8>> {
        self.terrain.as_ref().map(HeightMap::to_bytes)
    }

    pub(crate) fn head(&self, terrain: Option<&[u8]>) -> Value {
        encode::head(&self.kit, &self.options, terrain, self.credits())
    }

    pub(crate) fn credits(&self) -> Vec<String> {
        plan::credits(self.houses().map(|house| &house.site.plan))
    }

    /// Of all the input, wherever it lies and whatever its line ends: only shards that agree on it are of one town.
    fn fingerprint(&self, head: &Value) -> String {
        let (mut digest, Options { placements, body, ceilings, .. }) = (Digest::default(), &self.options);
        digest.bytes(env!("CARGO_PKG_VERSION")).bytes(head.to_string());
        digest.shown((placements, body, ceilings)).bytes(&self.kit.manifests);
        for member in self.kit.all_members() {
            member.materials.values().fold(digest.bytes(&member.spec.name).bytes(&member.digest), Digest::bytes);
        }
        for plan in self.houses().map(|house| &house.site.plan) {
            let text = plan.source.file.text.get(plan.source.span.clone()).unwrap_or_default();
            digest.bytes(text.replace('\r', "")).shown((&plan.name, plan.spaced_for));
        }
        digest.finish()
    }

    /// Bakes every cell and writes nothing.
    pub(crate) fn rehearse(&self) -> Outcome {
        let Ok(outcome) = self.bake_cells(|_, _| Ok::<_, Infallible>(()));
        outcome
    }

    /// In parallel. Each cell's files go to `keep`, and are then dropped.
    pub(crate) fn bake_cells<E: Send>(
        &self,
        keep: impl Fn(CellId, &CellFiles) -> Result<(), E> + Sync,
    ) -> Result<Outcome, E> {
        let baked = self.each_cell(|cell| {
            let (summary, files) = encode::cell(&cell.bake(), &self.kit, &self.options);
            keep(summary.id, &files).map(|()| (summary, ()))
        });
        Ok(Outcome::new(&self.faults, baked?.into_iter().map(|(summary, faults, ())| (summary, faults)).collect()))
    }

    /// Assembles each cell for `make`, and finds its faults, which do not depend on whether it was baked again.
    fn each_cell<T: Send, E: Send>(
        &self,
        make: impl Fn(AssembledCell) -> Result<(CellSummary, T), E> + Sync,
    ) -> Result<Vec<(CellSummary, Vec<Fault>, T)>, E> {
        let own: Vec<_> = self.cells.iter().filter(|&(&id, _)| self.bakes(id)).collect();
        streamed(&own, |&(&id, houses)| {
            let (cell, found) = self.assemble(id);
            let (summary, more) = make(cell)?;
            let sites: Vec<&Site> = houses.iter().map(|house| &house.site).collect();
            let costs = crate::costs::faults(&summary, &sites, &self.options);
            Ok((summary, fault::gather(found.into_iter().chain(costs)), more))
        })
    }

    pub(crate) fn houses(&self) -> impl Iterator<Item = &House> {
        self.cells.values().flatten()
    }

    pub(crate) fn cell(&self, id: CellId) -> BakedCell<'_> {
        self.assemble(id).0.bake()
    }
}

/// As a parallel map, but with no more items under way than there are threads. A thread that waits for its own item's
/// parts would else start another, and another.
fn streamed<I: Sync, T: Send, E: Send>(items: &[I], work: impl Fn(&I) -> Result<T, E> + Sync) -> Result<Vec<T>, E> {
    let next = AtomicUsize::new(0);
    let worker = |_| {
        let turns =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&turn| turn < items.len());
        let done: Result<Vec<_>, E> = turns.map(|turn| Ok((turn, work(&items[turn])?))).collect();
        done.inspect_err(|_| next.store(items.len(), Ordering::Relaxed))
    };
    let shares: Vec<_> = (0..rayon::current_num_threads()).into_par_iter().map(worker).collect::<Result<_, E>>()?;
    Ok(shares.into_iter().flatten().collect::<BTreeMap<_, _>>().into_values().collect())
}

fn lay_out(
    plans: Vec<Plan>,
    kit: &Kit,
    terrain: Option<&HeightMap>,
    faults: &mut Vec<Fault>,
) -> BTreeMap<CellId, Vec<House>> {
    let lay_out = |site: Site| {
        let mut faults = Vec::new();
        let layout = layout::arrange(&site.plan, &site.blind, kit.scale(), &mut faults);
        (layout.map(|layout| House { site, layout }), faults)
    };
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for (house, found) in site::place(plans, kit, terrain, faults).into_par_iter().map(lay_out).collect::<Vec<_>>() {
        faults.extend(found);
        if let Some(house) = house {
            cells.entry(house.site.cell).or_default().push(house);
        }
    }
    let houses = cells.values_mut().flatten().map(|House { site, layout }| (site, layout.street_doors.as_slice()));
    site::find_steps(houses.collect(), kit);
    faults.extend(cells.iter().filter_map(|(id, houses)| crowding(*id, houses)));
    cells
}

fn crowding(id: CellId, houses: &[House]) -> Option<Fault> {
    let rooms: usize = houses.iter().map(|house| house.layout.rooms.len()).sum();
    let largest = houses.iter().max_by_key(|house| house.layout.rooms.len()).filter(|_| rooms > RoomId::MOST)?;
    let message = format!("cell {id} has {rooms} rooms, and may have {}", RoomId::MOST);
    Some(
        Fault::new(Code::CrowdedCell, message, "move houses to other cells, or give them fewer storeys")
            .at(&largest.site.plan.source),
    )
}
