//! A folder that is being baked into. The bake that is there stays whole until the new one is.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use same_file::Handle;
use serde::de::IgnoredAny;

use super::cache::{self, Cache};
use super::handover::{self, EARLIER, STAGED};
use super::index::read_if_there;
use super::removal::{Census, Removed};
use super::vouch::Vouched;
use super::{BAKING, Recorded, SHARD, StoreError, WORLD, cell_name, cell_path, lock, ownership, retry, write, writing};
use crate::format::cell::CellId;
use crate::input::options::Shard;
use crate::stages::encode::{self, CellFile, CellFiles, CellSummary, Rope, SharedFiles};

pub struct Baking<'a> {
    folder: &'a Path,
    /// It had to be made, and goes again if the bake fails.
    is_new: bool,
    /// The files of the bake that was here before.
    earlier: BTreeSet<String>,
    /// The hashes that its `world.json` gives for each cell.
    listed: BTreeMap<CellId, BTreeMap<String, String>>,
    /// The hash of each file outside `cells`.
    shared: Mutex<BTreeMap<String, String>>,
    /// The files that were found sound and are left as they are, and the folders of whole cells of them.
    kept: Mutex<Vec<PathBuf>>,
    /// Some cell was written, or had to be read to be kept.
    is_changed: AtomicBool,
    started: Vouched,
    /// The system lets go of it however the process ends.
    _lock: Handle,
}

impl<'a> Baking<'a> {
    /// Waits for any other bake into the folder, and finishes or clears away one that was stopped.
    pub fn open(folder: &'a Path) -> Result<Self, StoreError> {
        let is_new = !folder.exists();
        let lock = lock::take(&folder.join(BAKING)).map_err(writing(folder))?;
        let (started, (earlier, listed, shared, kept, is_changed)) =
            (Vouched::until(lock.as_file()), Default::default());
        let mut baking = Self { folder, is_new, earlier, listed, shared, kept, is_changed, started, _lock: lock };
        baking.hand_over()?;
        baking.clear();
        let index = match read_if_there(&folder.join(WORLD)) {
            // Cut short, or with a merge's marks in it.
            Err(StoreError::Foreign { .. }) if ownership::claim(folder, WORLD).is_ok() => None,
            index => index?,
        };
        if let Some(index) = index {
            baking.earlier = index.names();
            baking.listed = index.cells.into_iter().map(|cell| (cell.id, cell.files)).collect();
        }
        Ok(baking)
    }

    /// Shards that are all sent to one folder would each replace the one before.
    pub fn refuse_other_shard(&self, shard: Shard) -> Result<(), StoreError> {
        let there = self.earlier.contains(SHARD).then(|| Recorded::<IgnoredAny>::read(self.folder).ok()).flatten();
        match there.map(|there| there.shard).filter(|there| there.of == shard.of && *there != shard) {
            Some(other) => {
                let why = format!("{} holds shard {other}, which shard {shard} would replace", self.folder.display());
                Err(StoreError::Shards { why, hint: "give each shard its own --out" })
            }
            None => Ok(()),
        }
    }

    /// Makes a cell of an earlier bake part of this one, if its files are sound. `textures` are the kit's, since an
    /// atlas keeps its name when it changes.
    pub fn keep_cell(&self, cell: &CellSummary, textures: &SharedFiles, vouched: Vouched) -> Result<bool, StoreError> {
        let read = |name: &str| fs::read(self.folder.join(name)).ok();
        let paths: Vec<PathBuf> = cell.hashes.keys().map(|&file| cell_path(self.folder, cell.id, file)).collect();
        // Moving a whole folder into place changes no file in it.
        let is_in_place =
            paths.iter().take(1).flat_map(|path| path.ancestors().skip(1).take(2)).all(|own| vouched.covers(own));
        // A cache may have been brought from another folder.
        let is_listed = |(file, hash): (&CellFile, &String)| {
            self.listed.get(&cell.id).and_then(|files| files.get(&file.to_string())) == Some(hash)
        };
        let is_in_place = is_in_place && cell.hashes.iter().all(is_listed);
        let is_sound = |(path, hash): (&PathBuf, &String)| {
            (is_in_place && vouched.covers(path)) || {
                self.is_changed.store(true, Ordering::Relaxed);
                fs::read(path).is_ok_and(|own| encode::hash(&own) == *hash)
            }
        };
        if !paths.iter().zip(cell.hashes.values()).all(is_sound) {
            return Ok(false);
        }
        for name in cell.shared.iter().filter(|name| !self.shared().contains_key(*name)) {
            let on_disk = || read(name).filter(|bytes| encode::member_name(bytes) == *name).map(Into::into);
            let Some(bytes) = textures.get(name).cloned().or_else(on_disk) else { return Ok(false) };
            self.write_once(name, &bytes)?;
        }
        let folder = paths.first().and_then(|path| path.parent()).map(Path::to_path_buf);
        self.kept().extend(paths.into_iter().chain(folder));
        Ok(true)
    }

    fn kept(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn shared(&self) -> MutexGuard<'_, BTreeMap<String, String>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write_cell(&self, id: CellId, files: &CellFiles) -> Result<(), StoreError> {
        self.is_changed.store(true, Ordering::Relaxed);
        files.shared.iter().try_for_each(|(name, bytes)| self.write_once(name, bytes))?;
        files.own.par_iter().try_for_each(|(file, bytes)| self.stage(&cell_name(id, *file), bytes))
    }

    /// A file outside `cells`, unless another cell has written it.
    pub fn write_once(&self, name: &str, bytes: &[u8]) -> Result<(), StoreError> {
        let mut shared = self.shared();
        if shared.contains_key(name) {
            return Ok(());
        }
        shared.insert(name.into(), encode::hash(bytes));
        drop(shared);
        self.stage(name, &bytes.to_vec().into())
    }

    /// A file that is right already is left alone, so that an engine does not import it again.
    fn stage(&self, name: &str, bytes: &Rope) -> Result<(), StoreError> {
        let (path, staged) = (self.folder.join(name), self.staged().join(name));
        let is_as_long = path.metadata().is_ok_and(|about| about.is_file() && about.len() == bytes.len() as u64);
        if is_as_long && File::open(&path).is_ok_and(|there| bytes.starts(there)) {
            self.kept().push(path);
            return Ok(());
        }
        if !self.earlier.contains(name) || path.is_dir() {
            ownership::claim(self.folder, name)?;
        }
        // Found now, and not half way through the handover.
        let mut folders = path.ancestors().skip(1).take(name.matches('/').count());
        folders
            .try_for_each(|folder| if folder.is_dir() { Ok(()) } else { super::refuse_foreign(folder, |_| false) })?;
        staged
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| bytes.write_to(File::create(&staged)?))
            .map_err(writing(&path))
    }

    /// `world` is given the hashes of the files outside `cells`.
    pub fn finish(
        self,
        cells: &[CellSummary],
        cache: &Cache,
        world: impl FnOnce(&BTreeMap<String, String>) -> Vec<u8>,
    ) -> Result<Removed, StoreError> {
        let census = Census::take(self.folder, &self.listed, cells);
        self.complete(world)?;
        self.hand_over()?;
        // The bake is whole. Without its cache, the next one only takes longer.
        let _ = cache.to_bytes().map(|bytes| self.remember(&bytes));
        Ok(census.removed())
    }

    fn remember(&self, bytes: &[u8]) -> io::Result<()> {
        let (folder, staged) = (self.folder.join(cache::FOLDER), self.staged().join(cache::FILE));
        let is_there = |name: &str, bytes: &[u8]| fs::read(folder.join(name)).is_ok_and(|there| there == bytes);
        fs::create_dir_all(&folder)?;
        if !is_there(".gitignore", b"*\n") {
            fs::write(folder.join(".gitignore"), b"*\n")?;
        }
        if self.is_changed.load(Ordering::Relaxed) || !is_there(cache::FILE, bytes) {
            fs::write(&staged, bytes)?;
            // Someone may have edited a file while the bake ran.
            if self.kept().iter().all(|path| self.started.covers(path)) {
                Vouched::mark(&File::options().write(true).open(&staged)?)?;
            }
            retry::rename(&staged, &folder.join(cache::FILE))?;
        }
        Ok(())
    }

    fn complete(&self, world: impl FnOnce(&BTreeMap<String, String>) -> Vec<u8>) -> Result<(), StoreError> {
        write(&self.staged().join(WORLD), &world(&self.shared()))
    }

    fn hand_over(&self) -> Result<(), StoreError> {
        handover::steps(self.folder)?.iter().try_for_each(handover::Step::take)
    }

    fn staged(&self) -> PathBuf {
        self.folder.join(BAKING).join(STAGED)
    }

    /// What cannot be removed now is tried again by the next bake.
    fn clear(&self) {
        let _ = fs::remove_dir_all(self.staged());
        let _ = fs::remove_file(self.folder.join(BAKING).join(EARLIER));
    }
}

impl Drop for Baking<'_> {
    fn drop(&mut self) {
        // A handover that failed is left for the next bake to take up.
        if self.staged().join(WORLD).exists() {
            return;
        }
        self.clear();
        let own = self.folder.join(BAKING);
        let _ = fs::remove_file(own.join(lock::FILE)).and_then(|()| fs::remove_dir(own));
        let _ = self.is_new.then(|| fs::remove_dir(self.folder));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::pipeline::Bake;
    use crate::pipeline::store::read_index;
    use crate::testing::prepare;

    fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
        let pattern = folder.join("**/*").to_string_lossy().into_owned();
        let files = glob::glob(&pattern)
            .unwrap()
            .flatten()
            .filter(|path| path.is_file() && !path.starts_with(folder.join(cache::FOLDER)));
        files.map(|path| (path.strip_prefix(folder).unwrap().into(), fs::read(&path).unwrap())).collect()
    }

    fn baked(xs: &[i32], width: i32) -> BTreeMap<PathBuf, Vec<u8>> {
        let house =
            |x: &i32| json!({ "name": x.to_string(), "position": [x, 0, 9], "wings": [{ "size": [width, 2] }] });
        let (bake, folder): (Bake, _) =
            (prepare(&xs.iter().map(house).collect()).unwrap(), tempfile::tempdir().unwrap());
        bake.write(folder.path(), || ()).unwrap();
        contents(folder.path())
    }

    #[test]
    fn a_handover_that_stops_at_any_step_is_never_read_and_is_finished_by_the_next_bake() {
        let (old, new) = (baked(&[9, 80], 2), baked(&[9, 150], 3));
        for stop in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let folder = folder.path();
            old.iter().for_each(|(name, bytes)| write(&folder.join(name), bytes).unwrap());
            let baking = Baking::open(folder).unwrap();
            let files = new.iter().map(|(name, bytes)| (crate::input::kit::slashed(name), bytes));
            files
                .filter(|(name, _)| name != WORLD)
                .for_each(|(name, bytes)| baking.stage(&name, &bytes.clone().into()).unwrap());
            baking.complete(|_| new[Path::new(WORLD)].clone()).unwrap();
            let steps = handover::steps(folder).unwrap();
            steps.iter().take(stop).for_each(|step| step.take().unwrap());
            drop(baking);

            let is_between = (1..steps.len()).contains(&stop);
            assert_eq!(matches!(read_index(folder), Err(StoreError::Unfinished { .. })), is_between, "after {stop}");
            drop(Baking::open(folder).unwrap());
            assert!(contents(folder) == new && !folder.join(BAKING).exists(), "after {stop}");
            if stop == steps.len() {
                assert!(stop > 20);
                break;
            }
        }
    }
}
