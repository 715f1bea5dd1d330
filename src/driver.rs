//! The whole bake, in order.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::assembled::AssembledCell;
use crate::bake::{BakedCell, Deviation};
use crate::cell::CellId;
use crate::detail;
use crate::encode::{self, CellFiles, CellSummary};
use crate::fault::{self, Code, Fault, Severity};
use crate::kit::{Kit, Trail};
use crate::layout::{self, Layout};
use crate::options::Options;
use crate::plan::{self, Plan};
use crate::sidecar::RoomId;
use crate::site::{self, Site};
use crate::store::{Baking, Cache, FAULTS, REPORT, StoreError};

/// What a bake made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    pub cells: usize,
    /// The cells that had to be baked. The others were up to date.
    pub baked: Vec<CellId>,
    pub houses: usize,
    pub rooms: usize,
    /// At `lod0`, in all.
    pub triangles: usize,
    /// At `lod0` with one shadow pass, in the cell that needs most.
    pub draws: usize,
    /// What the budget cost, in the houses that it cost most.
    pub error: Deviation,
    /// The gravest first. An error among them means that the houses need an artist's attention.
    pub faults: Vec<Fault>,
}

/// All that outlives the cells.
pub(crate) struct Outcome {
    pub cells: Vec<CellSummary>,
    pub faults: Vec<Fault>,
}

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
        let Some(kit) = Kit::load_noting(options.kit.as_deref(), trail, &mut faults) else {
            return Err(fault::gather(faults));
        };
        // Layouts too, since a house with no room for its stair is bad input, and nothing may be written then.
        let cells = lay_out(plans, &kit, &mut faults);
        if fault::any_error(&faults) { Err(fault::gather(faults)) } else { Ok(Self::new(kit, cells, options, faults)) }
    }

    fn new(mut kit: Kit, cells: BTreeMap<CellId, Vec<House>>, options: Options, faults: Vec<Fault>) -> Self {
        detail::prepare(&mut kit, options.distances, options.budget.is_some());
        Self { kit, cells, options, faults }
    }

    /// Leaves out the houses that the kit cannot build, and gives the first reason of each kind.
    pub(crate) fn of_what_fits(mut plans: Vec<Plan>, kit: Kit) -> (Self, Vec<Fault>) {
        let mut reasons: Vec<Fault> = Vec::new();
        loop {
            let mut faults = Vec::new();
            let cells = lay_out(plans.clone(), &kit, &mut faults);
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

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// The page is a tool's work, so it is handed in: `report` has the public methods that do.
    pub(crate) fn write_folder(
        &self,
        out: &Path,
        on_cell: impl Fn() + Sync,
        page: impl FnOnce(&Outcome) -> Vec<u8>,
    ) -> Result<Summary, StoreError> {
        let (store, textures) = (Baking::open(out)?, encode::textures(&self.kit));
        let earlier = if self.options.clean { Cache::default() } else { store.cache() };
        let (outcome, keys) = self.each_cell(|cell| {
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
        store.write_once(FAULTS, &encode::faults(&outcome.faults))?;
        store.write_once(REPORT, &page(&outcome))?;
        let (Outcome { cells, faults }, mut cache, mut baked) = (outcome, Cache::default(), Vec::new());
        for (cell, (key, is_kept)) in cells.iter().zip(keys) {
            cache.insert(key, cell);
            baked.extend((!is_kept).then_some(cell.id));
        }
        store.finish(&cache, |files| encode::world(&self.kit, &self.options, &cells, files))?;

        let counts = || cells.iter().map(|cell| cell.counts);
        Ok(Summary {
            cells: cells.len(),
            baked,
            houses: counts().map(|counts| counts.houses).sum(),
            rooms: counts().map(|counts| counts.rooms).sum(),
            triangles: counts().map(|counts| counts.triangles[0]).sum(),
            draws: counts().map(|counts| counts.draws).max().unwrap_or(0),
            error: cells.iter().map(|cell| cell.error).fold(Deviation::default(), Deviation::max),
            faults,
        })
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
        baked.map(|(outcome, _)| outcome)
    }

    /// Assembles each cell for `make`, and gathers the faults, which do not depend on whether it was baked again.
    fn each_cell<T: Send, E: Send>(
        &self,
        make: impl Fn(AssembledCell) -> Result<(CellSummary, T), E> + Sync,
    ) -> Result<(Outcome, Vec<T>), E> {
        let made = self.cells.par_iter().map(|(&id, houses)| {
            let (cell, found) = self.assemble(id);
            let (summary, more) = make(cell)?;
            let sites: Vec<&Site> = houses.iter().map(|house| &house.site).collect();
            let costs = crate::costs::faults(&summary, &sites, &self.options);
            Ok((summary, (more, fault::gather(found.into_iter().chain(costs)))))
        });
        let (cells, (more, found)): (_, (_, Vec<_>)) = made.collect::<Result<_, E>>()?;
        Ok((
            Outcome { cells, faults: fault::gather(self.faults.iter().cloned().chain(found.into_iter().flatten())) },
            more,
        ))
    }

    pub(crate) fn houses(&self) -> impl Iterator<Item = &House> {
        self.cells.values().flatten()
    }

    pub(crate) fn cell(&self, id: CellId) -> BakedCell<'_> {
        self.assemble(id).0.bake()
    }
}

fn lay_out(plans: Vec<Plan>, kit: &Kit, faults: &mut Vec<Fault>) -> BTreeMap<CellId, Vec<House>> {
    let scale = layout::Scale { square: kit.size.square, stair_run: kit.stair_run };
    let lay_out = |site: Site| {
        let mut faults = Vec::new();
        let layout = layout::arrange(&site.plan, &site.blind, scale, &mut faults);
        (layout.map(|layout| House { site, layout }), faults)
    };
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for (house, found) in site::place(plans, kit, faults).into_par_iter().map(lay_out).collect::<Vec<_>>() {
        faults.extend(found);
        if let Some(house) = house {
            cells.entry(house.site.cell).or_default().push(house);
        }
    }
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
