//! The first half of a bake: reading and checking all of its input.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::houses::{Cells, House, LaidOut, LayoutContext, lay_out};
use super::store::{self, Cache};
use crate::format::cell::CellId;
use crate::format::json::world::WorldJson;
use crate::format::sidecar::HeightMap;
use crate::input::heightmap;
use crate::input::heightmap::TownArea;
use crate::input::kit::{Kit, LoadCache};
use crate::input::options::Options;
use crate::input::plan::{self, Landscape, Plans, Street};
use crate::stages::ground::GroundPlan;
use crate::stages::kit_checks::MemberChecks;
use crate::stages::light::TownOutline;
use crate::stages::site::Site;
use crate::stages::{encode, lod};
use crate::support::fault::{self, Fault, Faults, Source};

/// Plans and a kit that have passed every check, ready to be written.
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let bake = housegen::Bake::prepare(&["plans".into()], Default::default())?;
/// println!("{} rooms", bake.write("out".as_ref(), || ())?.rooms);
/// # Ok(()) }
/// ```
pub struct Bake {
    pub(crate) kit: Arc<Kit>,
    pub(crate) cells: Cells,
    pub(crate) options: Options,
    pub(super) streets: Vec<Street>,
    pub(super) landscape: Landscape,
    /// The height map that the houses stand on, as graded.
    pub(crate) terrain: Option<HeightMap>,
    /// A digest of the height map before any grading.
    pub(super) natural_terrain: Option<String>,
    pub(super) ground: OnceLock<GroundPlan>,
    pub(super) outline: OnceLock<TownOutline>,
    /// The attributions of the plans, such as a map's licence asks for.
    pub(crate) credits: Vec<String>,
    /// The checks of the members' shapes. They are `None` for the built-in kit with the default body, since a test runs
    /// the whole of `kit check` on that pair.
    pub(super) member_checks: Option<MemberChecks>,
    /// Faults in the input that do not stop the bake.
    pub(super) faults: Vec<Fault>,
}

impl Bake {
    /// Reads plan files, folders and globs. Bad input gives every fault that can be found in it.
    pub fn prepare(plans: &[PathBuf], options: Options) -> Result<Self, Faults> {
        Ok(Self::from_files(plans, options, &mut LoadCache::default())?)
    }

    /// Does what [`Bake::prepare`] does. `loads` records the files that are read, and keeps work for a later call.
    pub(super) fn from_files(plans: &[PathBuf], options: Options, loads: &mut LoadCache) -> Result<Self, Vec<Fault>> {
        let mut faults = Vec::new();
        let plans = plan::load(plans, &mut faults);
        Self::from_plans(plans, options, loads, faults)
    }

    /// Prepares plans that have been read already. `faults` are those that reading them found.
    pub(crate) fn from_plans(
        plans: Plans,
        options: Options,
        loads: &mut LoadCache,
        mut faults: Vec<Fault>,
    ) -> Result<Self, Vec<Fault>> {
        let earlier = earlier_cache(&options);
        loads.memo = loads.memo.starting_from(earlier_folder(&options).map(store::kit_results).unwrap_or_default());
        let kit = Kit::load_cached(options.kit.as_deref(), &options.programmes, loads, &mut faults);
        let area = TownArea::of(&plans, kit.as_ref().map(|kit| kit.size.square));
        let terrain =
            options.heightmap.as_ref().and_then(|file| heightmap::load(file, &area, &mut loads.mtimes, &mut faults));
        let Some(mut kit) = kit else { return Err(fault::gather(faults)) };
        let town = lay_out_town(plans, &kit, terrain.as_ref(), &options, &earlier, &mut faults)?;
        // Painting the kit is most of a small bake, so it waits until the input is known to be good.
        lod::prepare(&mut kit, options.distances, options.budget.is_some());
        Ok(Self::new(kit.into(), town, options, faults))
    }

    pub(super) fn new(kit: Arc<Kit>, town: LaidOut, options: Options, mut faults: Vec<Fault>) -> Self {
        let LaidOut { cells, streets, landscape, terrain, natural_terrain, faults: town_faults } = town;
        // A town that cannot be walked is still written, so that the report can show where.
        faults.extend(town_faults);
        let is_known_sound = options.kit.is_none() && options.body == Default::default();
        let member_checks = (!is_known_sound).then(|| MemberChecks::new(&kit, options.body));
        let mut credits = plan::credits(cells.values().flatten().map(|house| &house.site.plan));
        credits.extend(streets.iter().filter_map(|street| street.attribution.clone()));
        credits.extend(landscape.credits());
        credits.sort_unstable();
        credits.dedup();
        Self {
            kit,
            cells,
            options,
            streets,
            landscape,
            terrain,
            natural_terrain,
            ground: OnceLock::new(),
            outline: OnceLock::new(),
            credits,
            member_checks,
            faults,
        }
    }

    /// Prepares other plans with this bake's kit and options, so that tests load and paint the kit only once.
    #[cfg(feature = "testing")]
    pub(crate) fn with_other_plans(&self, plans: Plans, mut faults: Vec<Fault>) -> Result<Self, Vec<Fault>> {
        let area = TownArea::of(&plans, Some(self.kit.size.square));
        let terrain = self
            .options
            .heightmap
            .as_ref()
            .and_then(|file| heightmap::load(file, &area, &mut Default::default(), &mut faults));
        let town = lay_out_town(
            plans,
            &self.kit,
            terrain.as_ref(),
            &self.options,
            &earlier_cache(&self.options),
            &mut faults,
        )?;
        Ok(Self::new(self.kit.clone(), town, self.options.clone(), faults))
    }

    /// The number of cells to bake: with a shard, only that shard's.
    pub fn cell_count(&self) -> usize {
        self.cells_to_bake().len()
    }

    pub(super) fn cells_to_bake(&self) -> Vec<CellId> {
        self.cells.keys().copied().filter(|&id| self.bakes(id)).collect()
    }

    /// Whether the cell is one to bake, rather than another shard's.
    pub(crate) fn bakes(&self, id: CellId) -> bool {
        self.options.shard.is_none_or(|shard| shard.has(id))
    }

    pub(crate) fn houses(&self) -> impl Iterator<Item = &House> {
        self.cells.values().flatten()
    }

    pub(super) fn sites_by_name(&self) -> Vec<&Site> {
        let mut sites = Vec::from_iter(self.houses().map(|house| &house.site));
        sites.sort_unstable_by_key(|site| &site.plan.name);
        sites
    }

    /// The bytes of `terrain.bin`, if the bake has a height map.
    pub(crate) fn terrain_file(&self) -> Option<Vec<u8>> {
        self.terrain.as_ref().map(HeightMap::to_bytes)
    }

    /// The part of `world.json` that does not depend on the cells.
    pub(crate) fn world_header(&self) -> WorldJson {
        encode::world_header(&self.kit, &self.options, self.natural_terrain.clone(), self.credits.clone())
    }

    /// Places in the plan files that a cell's faults can refer to.
    pub(super) fn fault_sources(&self, id: CellId) -> Vec<&Source> {
        self.cells[&id].iter().flat_map(|house| house.site.plan.sources()).collect()
    }
}

/// The folder whose cache the options allow this bake to use.
fn earlier_folder(options: &Options) -> Option<&Path> {
    options.earlier.as_deref().filter(|_| !options.clean)
}

/// The cache of the folder that the options name, or an empty one.
fn earlier_cache(options: &Options) -> Cache {
    earlier_folder(options).map(Cache::of).unwrap_or_default()
}

/// Places and lays out every house. This is done before anything is written, since a house with no room for its stair is
/// bad input. If `faults` then has an error, they all come back as the `Err`.
fn lay_out_town(
    plans: Plans,
    kit: &Kit,
    terrain: Option<&HeightMap>,
    options: &Options,
    earlier: &Cache,
    faults: &mut Vec<Fault>,
) -> Result<LaidOut, Vec<Fault>> {
    let context = LayoutContext { kit, terrain, body: options.body, light: options.light };
    let town = lay_out(plans, context, earlier, faults);
    if fault::any_error(faults) {
        return Err(fault::gather(std::mem::take(faults)));
    }
    Ok(town)
}

impl std::fmt::Debug for Bake {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Bake")
            .field("kit", &self.kit.name)
            .field("houses", &self.houses().count())
            .field("options", &self.options)
            .finish()
    }
}
