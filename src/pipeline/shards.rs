//! Joins the folders of a bake's shards into the bytes of one bake.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::input::options::Shard;
use crate::pipeline::outcome::{Outcome, Summary};
use crate::pipeline::report::{Exhibits, Occasion, Page};
use crate::pipeline::store::{self, Baking, Cache, Recorded, SHARD, StoreError, WORLD};
use crate::stages::encode::{CellFiles, CellSummary};
use crate::support::fault::first_few;

/// Those that are named, of the shards that are missing.
const MOST_NAMED: usize = 8;

/// Every shard of one bake. They hold all that a merge needs: it reads no plans and no kit.
///
/// ```no_run
/// # fn main() -> Result<(), housegen::StoreError> {
/// housegen::Shards::open(&["shards".into()])?.merge("out".as_ref(), || ())?;
/// # Ok(()) }
/// ```
pub struct Shards(BTreeMap<Shard, (PathBuf, Recorded<Exhibits>)>);

/// Itself, or the shards in it.
fn folders_of(named: &Path) -> Vec<PathBuf> {
    let inner = named.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut inner: Vec<PathBuf> = inner.filter(|folder| folder.join(SHARD).is_file()).collect();
    inner.sort();
    let is_shard = named.join(SHARD).exists() && named.join(WORLD).exists();
    if is_shard || inner.is_empty() { vec![named.into()] } else { inner }
}

impl Shards {
    /// Each folder is a shard's, or holds the folders of shards. All must be there, once, and of the same input.
    pub fn open(folders: &[PathBuf]) -> Result<Self, StoreError> {
        let refuse = |why: String, hint| Err(StoreError::Shards { why, hint });
        let (mut shards, mut sources) = (BTreeMap::<Shard, (PathBuf, Recorded<Exhibits>)>::new(), Vec::new());
        for folder in folders.iter().flat_map(|named| folders_of(named)) {
            let own = Recorded::<Exhibits>::read_sharing(&folder, &mut sources)?;
            let (name, shard) = (folder.display(), own.shard);
            if let Some((other, first)) = shards.values().next().map(|(folder, first)| (folder.display(), first)) {
                if first.shard.of != shard.of {
                    let why = format!("{name} is shard {shard}, and {other} is shard {}", first.shard);
                    return refuse(why, "leave out the folders of an earlier split");
                }
                if first.fingerprint != own.fingerprint || first.exhibits.has_pictures != own.exhibits.has_pictures {
                    let why = format!("{name} and {other} are not of one town");
                    return refuse(
                        why,
                        "bake every shard from the same plans and kit, with the same flags and housegen",
                    );
                }
            }
            match shards.insert(shard, (folder.clone(), own)) {
                Some((other, _)) if !same_file::is_same_file(&other, &folder).unwrap_or(false) => {
                    let why = format!("{name} and {} are both shard {shard}", other.display());
                    return refuse(why, "name each once; shard 0/N is shard N/N");
                }
                _ => {}
            }
        }
        let of = shards.keys().next().map_or(1, |shard| shard.of);
        let missing = (1..=of).filter_map(|number| Shard::new(number, of)).filter(|shard| !shards.contains_key(shard));
        let missing: Vec<Shard> = missing.collect();
        if !missing.is_empty() {
            let why = format!("of {of} shards, these are missing: {}", first_few(&missing, MOST_NAMED));
            return refuse(why, "bake them, and name every shard's folder");
        }
        Ok(Self(shards))
    }

    /// Of all the shards.
    pub fn cell_count(&self) -> usize {
        self.0.values().map(|(_, own)| own.cells.len()).sum()
    }

    /// Copies the cells in parallel on rayon's current pool, and calls `on_cell` after each. A file that is not the one
    /// its shard wrote stops the merge, and `out` stays as it was.
    pub fn merge(self, out: &Path, on_cell: impl Fn() + Sync) -> Result<Summary, StoreError> {
        if self.0.values().any(|(folder, _)| same_file::is_same_file(folder, out).unwrap_or(false)) {
            let why = format!("{} is one of the shards, and would be replaced", out.display());
            return Err(StoreError::Shards { why, hint: "use another --out" });
        }
        let (store, mut cache, mut cells) = (Baking::open(out)?, Cache::default(), Vec::new());
        let mut whole: Option<(_, _, Exhibits)> = None;
        for (folder, Recorded { index, head, of_input, cells: own, exhibits, .. }) in self.0.into_values() {
            for (name, hash) in index.common_files() {
                store.write_once(name, &store::read_listed(&folder.join(name), hash)?)?;
            }
            own.par_iter().try_for_each(|(cell, _)| copy(cell, &folder, &store).map(|()| on_cell()))?;
            cells.extend(own);
            cache.join(Cache::of(&folder));
            match &mut whole {
                Some((.., all)) => all.join(exhibits),
                None => whole = Some((head, of_input, exhibits)),
            }
        }
        let (head, of_input, exhibits) = whole.expect("there is at least one shard");
        cells.sort_by_key(|(cell, _)| cell.id);
        let outcome = Outcome::new(&of_input, cells);
        let page = Page::new(&exhibits, &outcome, Occasion::Bake).html();
        outcome.finish_folder(store, head, &page, &cache)
    }
}

fn copy(cell: &CellSummary, from: &Path, store: &Baking) -> Result<(), StoreError> {
    let read = |(&file, hash): (_, &String)| {
        Ok((file, store::read_listed(&store::cell_path(from, cell.id, file), hash)?.into()))
    };
    let own = cell.hashes.iter().map(read).collect::<Result<_, StoreError>>()?;
    store.write_cell(cell.id, &CellFiles { own, shared: BTreeMap::new() })
}

impl std::fmt::Debug for Shards {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_list().entries(self.0.values().map(|(folder, _)| folder)).finish()
    }
}
