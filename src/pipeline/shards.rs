//! Joins the folders of a bake's shards into the bytes of one bake.

use std::path::{Path, PathBuf};

use crate::input::options::Shard;
use crate::pipeline::outcome::{Outcome, Summary};
use crate::pipeline::report::{Page, ReportFragments, ReportKind};
use crate::pipeline::store::{self, BakedShard, Cache, SHARD, StoreError, Transaction, WORLD};
use crate::stages::encode::{CellFiles, CellSummary, TileFiles, TileSummary};
use crate::support::fault::first_few;
use crate::support::memo::StoredResults;
use crate::support::parallel;
use crate::support::sorted::{SortedMap, StableSort};

/// The most missing shards that an error message names.
const MAX_NAMES: usize = 8;

/// Every shard of one bake. They hold all that a merge needs: it reads no plans and no kit.
///
/// ```no_run
/// # fn main() -> Result<(), housegen::StoreError> {
/// housegen::Shards::open(&["shards".into()])?.merge("out".as_ref(), || ())?;
/// # Ok(()) }
/// ```
pub struct Shards(SortedMap<Shard, (PathBuf, BakedShard<ReportFragments>)>);

/// The shard folders that an argument stands for: those inside it, unless it is a shard itself or holds none.
fn shard_folders(argument: &Path) -> Vec<PathBuf> {
    let entries = argument.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut inside: Vec<PathBuf> = entries.filter(|folder| folder.join(SHARD).is_file()).collect();
    inside.sort();
    let is_shard = argument.join(SHARD).exists() && argument.join(WORLD).exists();
    if is_shard || inside.is_empty() { vec![argument.into()] } else { inside }
}

impl Shards {
    /// Reads the shards. Each of `folders` is a shard's folder, or holds the folders of shards. Every shard must be
    /// there once, and all must have been baked from the same input.
    pub fn open(folders: &[PathBuf]) -> Result<Self, StoreError> {
        let refuse = |why: String, hint| Err(StoreError::Shards { why, hint });
        let mut shards = SortedMap::<Shard, (PathBuf, BakedShard<ReportFragments>)>::new();
        let mut source_files = Vec::new();
        for folder in folders.iter().flat_map(|argument| shard_folders(argument)) {
            let baked = BakedShard::<ReportFragments>::read(&folder, &mut source_files)?;
            let name = folder.display();
            let shard = baked.shard;
            if let Some((first_folder, first)) = shards.values().next() {
                let first_name = first_folder.display();
                if first.shard.of != shard.of {
                    let why = format!("{name} is shard {shard}, and {first_name} is shard {}", first.shard);
                    return refuse(why, "leave out the folders of an earlier split");
                }
                if first.fingerprint != baked.fingerprint
                    || first.fragments.has_pictures != baked.fragments.has_pictures
                {
                    let hint = "bake every shard from the same plans and kit, with the same flags and housegen";
                    return refuse(format!("{name} and {first_name} are not of one town"), hint);
                }
            }
            if let Some((other_folder, _)) = shards.insert(shard, (folder.clone(), baked))
                && !same_file::is_same_file(&other_folder, &folder).unwrap_or(false)
            {
                let why = format!("{name} and {} are both shard {shard}", other_folder.display());
                return refuse(why, "name each once; shard 0/N is shard N/N");
            }
        }
        let total = shards.keys().next().map_or(1, |shard| shard.of);
        let expected = (1..=total).filter_map(|number| Shard::new(number, total));
        let missing: Vec<Shard> = expected.filter(|shard| !shards.contains_key(shard)).collect();
        if !missing.is_empty() {
            let why = format!("of {total} shards, these are missing: {}", first_few(&missing, MAX_NAMES));
            return refuse(why, "bake them, and name every shard's folder");
        }
        Ok(Self(shards))
    }

    /// The number of cells in all the shards.
    pub fn cell_count(&self) -> usize {
        self.0.values().map(|(_, baked)| baked.cells.len()).sum()
    }

    /// Copies the cells in parallel on rayon's current pool, and calls `on_cell` after each. A file that is not the one
    /// its shard wrote stops the merge, and `out` stays as it was.
    pub fn merge(self, out: &Path, on_cell: impl Fn() + Sync) -> Result<Summary, StoreError> {
        if self.0.values().any(|(folder, _)| same_file::is_same_file(folder, out).unwrap_or(false)) {
            let why = format!("{} is one of the shards, and would be replaced", out.display());
            return Err(StoreError::Shards { why, hint: "use another --out" });
        }
        let transaction = Transaction::begin(out)?;
        let mut cache = Cache::default();
        let mut kit_results = StoredResults::default();
        for (folder, baked) in self.0.values() {
            for (name, hash) in baked.world.common_files() {
                transaction.write_once(name, &store::read_listed(&folder.join(name), hash)?)?;
            }
            parallel::try_map(baked.cells.iter(), |(cell, _)| {
                copy_cell(cell, folder, &transaction)?;
                on_cell();
                Ok::<_, StoreError>(())
            })?;
            parallel::try_map(baked.tiles.iter(), |tile| copy_tile(tile, folder, &transaction))?;
            cache.join(Cache::of(folder));
            kit_results.join(store::kit_results(folder));
        }

        // Every shard has the same header and the same faults of the input, so those come from the first.
        let mut shards = self.0.into_values().map(|(_, baked)| baked);
        let BakedShard { header, input_faults, mut cells, mut tiles, mut fragments, .. } =
            shards.next().expect("there is at least one shard");
        for baked in shards {
            cells.extend(baked.cells);
            tiles.extend(baked.tiles);
            fragments.join(baked.fragments);
        }
        cells.stable_sort_by_key(|(cell, _)| cell.id);
        tiles.stable_sort_by_key(TileSummary::id);
        let outcome = Outcome::new(&input_faults, cells, tiles);
        let report = Page::new(&fragments, &outcome, ReportKind::Bake).html();
        outcome.finish_folder(transaction, header, &report, &cache, &kit_results)
    }
}

fn copy_cell(cell: &CellSummary, shard_folder: &Path, transaction: &Transaction) -> Result<(), StoreError> {
    let mut in_cell = Vec::new();
    for (&file, hash) in &cell.hashes {
        let bytes = store::read_listed(&store::cell_path(shard_folder, cell.id, file), hash)?;
        in_cell.push((file, bytes.into()));
    }
    transaction.write_cell(cell.id, &CellFiles { in_cell, shared: SortedMap::new() })
}

fn copy_tile(tile: &TileSummary, shard_folder: &Path, transaction: &Transaction) -> Result<(), StoreError> {
    let mut in_tile = Vec::new();
    for (&file, hash) in &tile.hashes {
        in_tile.push((file, store::read_listed(&store::tile_path(shard_folder, tile.id(), file), hash)?.into()));
    }
    transaction.write_tile(tile.id(), &TileFiles { in_tile, shared: SortedMap::new() })
}

impl std::fmt::Debug for Shards {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_list().entries(self.0.values().map(|(folder, _)| folder)).finish()
    }
}
