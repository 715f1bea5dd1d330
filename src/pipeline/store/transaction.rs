//! A bake's changes to its folder, which take effect all together. The old bake stays whole until the new one is.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};

use same_file::Handle;
use serde::de::IgnoredAny;

use super::cache::Cache;
use super::cache_file::{self, KIT, SUMMARIES};
use super::commit::{self, EARLIER, STAGED};
use super::names::{BAKING, SHARD, WORLD, cell_file_name, tile_file_name};
use super::removal::{Removed, ReplacedHouses};
use super::verified::VerifiedAt;
use super::world::read_if_present;
use super::{BakedShard, StoreError, lock, ownership, retry, write, write_error};
use crate::format::cell::CellId;
use crate::format::json::world::CellEntry;
use crate::input::options::Shard;
use crate::stages::encode::{self, CellFiles, CellSummary, Rope, SharedFiles, TileFiles, TileSummary};
use crate::support::memo::StoredResults;
use crate::support::parallel;
use crate::support::sorted::{SortedMap, SortedSet};

/// A locked folder that is being baked into. Dropping it before [`Transaction::commit`] leaves the folder as it was.
pub struct Transaction<'a> {
    folder: &'a Path,
    /// Whether the folder had to be made. If so, it is removed again when the bake fails.
    is_new_folder: bool,
    /// The hash of each file that the old `world.json` lists, by its name.
    old_hashes: SortedMap<String, String>,
    /// The cells that the old `world.json` lists.
    old_cells: SortedMap<CellId, CellEntry>,
    /// The hash of each of the new bake's files outside `cells/` and `ground/`, by its name.
    shared_hashes: Mutex<SortedMap<String, String>>,
    /// The files that were found to be right and are left alone. A cell that is kept whole also adds its folder.
    kept_paths: Mutex<Vec<PathBuf>>,
    /// Whether any cell was written, or had to be hashed. The cache is then written again, to move its date forward.
    must_renew_cache: AtomicBool,
    /// The size of the files that have been staged, in bytes.
    staged_bytes: AtomicU64,
    /// The time at which the transaction began, by the clock of the folder's disk.
    started: VerifiedAt,
    /// The lock on the folder. The system releases it however the process ends.
    _lock: Handle,
}

/// What a commit did to its folder.
pub struct Committed {
    pub removed: Removed,
    /// The size of the files that were new or had changed, apart from the cache.
    pub bytes_written: u64,
    pub cache_bytes: u64,
}

impl<'a> Transaction<'a> {
    /// Waits for any other bake into the folder. If the last bake was stopped, this finishes it or clears it away.
    pub fn begin(folder: &'a Path) -> Result<Self, StoreError> {
        let is_new_folder = !folder.exists();
        let lock = lock::take(&folder.join(BAKING)).map_err(write_error(folder))?;
        let mut transaction = Self {
            folder,
            is_new_folder,
            old_hashes: SortedMap::new(),
            old_cells: SortedMap::new(),
            shared_hashes: Mutex::default(),
            kept_paths: Mutex::default(),
            must_renew_cache: AtomicBool::new(false),
            staged_bytes: AtomicU64::new(0),
            started: VerifiedAt::last_change_of(lock.as_file()),
            _lock: lock,
        };
        transaction.run_commit_steps()?;
        transaction.clear_staged();
        let old_world = match read_if_present(&folder.join(WORLD)) {
            // A bake's `world.json` that was cut short, or has the markers of a merge conflict in it, lists nothing.
            Err(StoreError::Foreign { .. }) if ownership::check(folder, WORLD).is_ok() => None,
            world => world?,
        };
        if let Some(world) = old_world {
            transaction.old_hashes = world.listed_files().map(|(name, hash)| (name, hash.into())).collect();
            transaction.old_cells = world.cells.into_iter().map(|cell| (cell.id, cell)).collect();
        }
        Ok(transaction)
    }

    /// Fails if the folder holds another shard of the same split. Shards that are all sent to one folder by mistake
    /// would each replace the one before.
    pub fn refuse_other_shard(&self, shard: Shard) -> Result<(), StoreError> {
        if self.old_hashes.contains_key(SHARD)
            && let Ok(BakedShard::<IgnoredAny> { shard: other, .. }) = BakedShard::read(self.folder, &mut Vec::new())
            && other.of == shard.of
            && other != shard
        {
            let why = format!("{} holds shard {other}, which shard {shard} would replace", self.folder.display());
            return Err(StoreError::Shards { why, hint: "give each shard its own --out" });
        }
        Ok(())
    }

    /// Makes a cell of the old bake part of the new one, and gives `true`, if all of its files are intact.
    ///
    /// The shared textures are taken from the kit's `textures`, and not from the disk, since an atlas keeps its name
    /// when it changes.
    pub fn keep_cell(
        &self,
        cell: &CellSummary,
        textures: &SharedFiles,
        verified: VerifiedAt,
    ) -> Result<bool, StoreError> {
        let hashes = cell.hashes.iter().map(|(&file, hash)| (cell_file_name(cell.id, file), hash)).collect();
        self.keep_folder(hashes, &cell.shared, textures, verified)
    }

    /// Does for a ground tile what [`Self::keep_cell`] does for a cell.
    pub fn keep_tile(
        &self,
        tile: &TileSummary,
        textures: &SharedFiles,
        verified: VerifiedAt,
    ) -> Result<bool, StoreError> {
        let hashes = tile.hashes.iter().map(|(&file, hash)| (tile_file_name(tile.id(), file), hash)).collect();
        self.keep_folder(hashes, &tile.shared, textures, verified)
    }

    /// Keeps the files of one cell or tile, which `hashes` names, and the `shared` files that they refer to.
    fn keep_folder(
        &self,
        hashes: Vec<(String, &String)>,
        shared: &SortedSet<String>,
        textures: &SharedFiles,
        verified: VerifiedAt,
    ) -> Result<bool, StoreError> {
        let paths: Vec<PathBuf> = hashes.iter().map(|(name, _)| self.folder.join(name)).collect();
        let cell_folder = paths.first().and_then(|path| path.parent()).map(Path::to_path_buf);

        // Moving a folder into place changes no file in it, so the files' folder and the one above must be untouched too.
        let mut folders = cell_folder.iter().flat_map(|folder| folder.ancestors().take(2));
        // The cache may have been brought from another folder, so its hashes must be those of this `world.json`.
        let is_listed = |(name, hash): &(String, &String)| self.old_hashes.get(name) == Some(hash);
        let trusts_times = folders.all(|folder| verified.covers(folder)) && hashes.iter().all(is_listed);
        for (path, &(_, hash)) in paths.iter().zip(&hashes) {
            if trusts_times && verified.covers(path) {
                continue;
            }
            self.must_renew_cache.store(true, Ordering::Relaxed);
            if !fs::read(path).is_ok_and(|bytes| encode::hash(&bytes) == *hash) {
                return Ok(false);
            }
        }

        for name in shared.iter().filter(|name| !self.shared_hashes().contains_key(*name)) {
            let intact_member = || {
                let bytes = fs::read(self.folder.join(name)).ok()?;
                (encode::member_name(&bytes) == *name).then(|| bytes.into())
            };
            let Some(bytes) = textures.get(name).cloned().or_else(intact_member) else { return Ok(false) };
            self.write_once(name, &bytes)?;
        }
        self.kept_paths().extend(paths.into_iter().chain(cell_folder));
        Ok(true)
    }

    fn kept_paths(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        parallel::lock(&self.kept_paths)
    }

    fn shared_hashes(&self) -> MutexGuard<'_, SortedMap<String, String>> {
        parallel::lock(&self.shared_hashes)
    }

    pub fn write_cell(&self, id: CellId, files: &CellFiles) -> Result<(), StoreError> {
        self.write_shared(&files.shared)?;
        parallel::try_map(files.in_cell.iter(), |(file, bytes)| self.stage(&cell_file_name(id, *file), bytes))?;
        Ok(())
    }

    pub fn write_tile(&self, id: CellId, files: &TileFiles) -> Result<(), StoreError> {
        self.write_shared(&files.shared)?;
        files.in_tile.iter().try_for_each(|(file, bytes)| self.stage(&tile_file_name(id, *file), bytes))
    }

    /// Adds the shared files of a cell or a tile that has been baked again.
    fn write_shared(&self, files: &SharedFiles) -> Result<(), StoreError> {
        self.must_renew_cache.store(true, Ordering::Relaxed);
        files.iter().try_for_each(|(name, bytes)| self.write_once(name, bytes))
    }

    /// Adds a file outside the folders of the cells and the tiles, unless it has been added already.
    pub fn write_once(&self, name: &str, bytes: &[u8]) -> Result<(), StoreError> {
        let mut hashes = self.shared_hashes();
        if hashes.contains_key(name) {
            return Ok(());
        }
        hashes.insert(name.into(), encode::hash(bytes));
        drop(hashes);
        self.stage(name, &bytes.to_vec().into())
    }

    /// Writes a file into the staging folder. If the baked folder has the same bytes already, the file is left alone,
    /// so that a game engine does not import it again.
    fn stage(&self, name: &str, bytes: &Rope) -> Result<(), StoreError> {
        let path = self.folder.join(name);
        let is_as_long = path.metadata().is_ok_and(|old| old.is_file() && old.len() == bytes.len() as u64);
        if is_as_long && File::open(&path).is_ok_and(|old| bytes.is_prefix_of(old)) {
            self.kept_paths().push(path);
            return Ok(());
        }
        if !self.old_hashes.contains_key(name) || path.is_dir() {
            ownership::check(self.folder, name)?;
        }
        // A file that stands where a folder must go is refused now, rather than half way through the commit.
        for folder in path.ancestors().skip(1).take(name.matches('/').count()) {
            if !folder.is_dir() {
                ownership::refuse_foreign(folder, |_| false)?;
            }
        }
        let staged = self.staging_folder().join(name);
        if let Some(folder) = staged.parent() {
            fs::create_dir_all(folder).map_err(write_error(&path))?;
        }
        self.staged_bytes.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        File::create(&staged).and_then(|file| bytes.write_to(file)).map_err(write_error(&path))
    }

    /// Replaces the old bake with the new one, and saves the cache for the next. `encode_world` makes `world.json` from
    /// the hashes of the files outside `cells/` and `ground/`.
    pub fn commit(
        self,
        cells: &[CellSummary],
        cache: &Cache,
        kit_results: &StoredResults,
        encode_world: impl FnOnce(&SortedMap<String, String>) -> Vec<u8>,
    ) -> Result<Committed, StoreError> {
        let replaced = ReplacedHouses::find(self.folder, &self.old_cells, cells);
        let world = encode_world(&self.shared_hashes());
        let world_bytes = if holds(&self.folder.join(WORLD), &world) { 0 } else { world.len() as u64 };
        self.stage_world(&world)?;
        self.run_commit_steps()?;
        // A failure is ignored: the bake is whole, and without a cache the next one only takes longer.
        let files = cache_file::to_bytes(cache).zip(cache_file::to_bytes(kit_results));
        let saved = files.filter(|(summaries, kit)| self.save_cache(summaries, kit).is_ok());
        Ok(Committed {
            removed: replaced.removed(),
            bytes_written: self.staged_bytes.load(Ordering::Relaxed) + world_bytes,
            cache_bytes: saved.map_or(0, |(summaries, kit)| (summaries.len() + kit.len()) as u64),
        })
    }

    fn save_cache(&self, summaries: &[u8], kit: &[u8]) -> io::Result<()> {
        let folder = self.folder.join(cache_file::FOLDER);
        fs::create_dir_all(&folder)?;
        if self.must_renew_cache.load(Ordering::Relaxed) || !holds(&folder.join(SUMMARIES), summaries) {
            let staged = self.staging_folder().join(SUMMARIES);
            fs::write(&staged, summaries)?;
            // The kept files count as verified only if nobody has edited one while the bake ran.
            if self.kept_paths().iter().all(|path| self.started.covers(path)) {
                VerifiedAt::record_in(&File::options().write(true).open(&staged)?)?;
            }
            retry::rename(&staged, &folder.join(SUMMARIES))?;
        }
        for (name, bytes) in [(".gitignore", b"*\n".as_slice()), (KIT, kit)] {
            if !holds(&folder.join(name), bytes) {
                let staged = self.staging_folder().join(name);
                fs::write(&staged, bytes)?;
                retry::rename(&staged, &folder.join(name))?;
            }
        }
        Ok(())
    }

    /// Stages `world.json`, which completes the staged bake. From then on, the next bake would finish the commit.
    fn stage_world(&self, bytes: &[u8]) -> Result<(), StoreError> {
        write(&self.staging_folder().join(WORLD), bytes)
    }

    fn run_commit_steps(&self) -> Result<(), StoreError> {
        commit::remaining_steps(self.folder)?.iter().try_for_each(commit::Step::run)
    }

    fn staging_folder(&self) -> PathBuf {
        self.folder.join(BAKING).join(STAGED)
    }

    /// Removes the staged files. Errors are ignored, since the next bake tries again.
    fn clear_staged(&self) {
        let _ = fs::remove_dir_all(self.staging_folder());
        let _ = fs::remove_file(self.folder.join(BAKING).join(EARLIER));
    }
}

/// Whether the file at `path` has exactly these bytes.
fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|file| file.len() == bytes.len() as u64) && fs::read(path).is_ok_and(|old| old == bytes)
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        // A commit that failed half way is left for the next bake to finish.
        if self.staging_folder().join(WORLD).exists() {
            return;
        }
        self.clear_staged();
        let work_folder = self.folder.join(BAKING);
        if fs::remove_file(work_folder.join(lock::FILE)).is_ok() {
            let _ = fs::remove_dir(work_folder);
        }
        if self.is_new_folder {
            // This succeeds only if the folder is empty, as it is after a bake that failed.
            let _ = fs::remove_dir(self.folder);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::format::json::CellFile;
    use crate::pipeline::store::read_world;

    /// The bytes of each file in a baked folder, without the cache.
    fn contents(folder: &Path) -> SortedMap<PathBuf, Vec<u8>> {
        let pattern = folder.join("**/*").to_string_lossy().into_owned();
        let files = glob::glob(&pattern)
            .unwrap()
            .flatten()
            .filter(|path| path.is_file() && !path.starts_with(folder.join(cache_file::FOLDER)));
        files.map(|path| (path.strip_prefix(folder).unwrap().into(), fs::read(&path).unwrap())).collect()
    }

    /// The files of a baked folder with a cell in each of `columns`. Each file of a cell holds `text`.
    fn baked(columns: &[i32], text: &str) -> SortedMap<PathBuf, Vec<u8>> {
        let mut files = SortedMap::new();
        let mut cells = Vec::new();
        for column in columns {
            let mut hashes = serde_json::Map::new();
            for (_, name) in <CellFile as crate::format::words::Word>::WORDS {
                files.insert(format!("cells/{column}_0/{name}").into(), text.into());
                hashes.insert(name.to_string(), encode::hash(text.as_bytes()).into());
            }
            let origin = [column * 64, 0, 0];
            let bounds = json!({ "min": origin, "max": origin });
            cells.push(json!({ "name": format!("{column}_0"), "origin": origin, "bounds": bounds, "files": hashes }));
        }
        let world = json!({ "format": 1, "kit": { "name": text }, "cells": cells });
        files.insert(WORLD.into(), world.to_string().into());
        files
    }

    #[test]
    fn a_commit_that_stops_at_any_step_is_never_read_and_is_finished_by_the_next_bake() {
        let old = baked(&[0, 1], "old");
        let new = baked(&[0, 2], "new");
        for stop in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let folder = folder.path();
            for (name, bytes) in &old {
                write(&folder.join(name), bytes).unwrap();
            }
            let transaction = Transaction::begin(folder).unwrap();
            for (path, bytes) in new.iter().filter(|(path, _)| *path != Path::new(WORLD)) {
                transaction.stage(&crate::input::kit::slashed(path), &bytes.clone().into()).unwrap();
            }
            transaction.stage_world(&new[Path::new(WORLD)]).unwrap();
            let steps = commit::remaining_steps(folder).unwrap();
            for step in steps.iter().take(stop) {
                step.run().unwrap();
            }
            drop(transaction);

            let is_between = (1..steps.len()).contains(&stop);
            assert_eq!(matches!(read_world(folder), Err(StoreError::Unfinished { .. })), is_between, "after {stop}");
            drop(Transaction::begin(folder).unwrap());
            assert!(contents(folder) == new && !folder.join(BAKING).exists(), "after {stop}");
            if stop == steps.len() {
                assert!(stop > 20);
                break;
            }
        }
    }
}
