//! Background tasks that load something from a bake's files, and remember which files they used.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::assets::Folder;
use super::world::Index;

/// The wait before a failed fetch is tried again, unless a rebake comes first.
const RETRY_DELAY: Duration = Duration::from_secs(2);

/// Reads the files of one bake, and records which it has read. It checks each file's hash, since a rebake may be
/// replacing the files at the same time.
// RENAME: TrackedReader
pub struct Reading {
    pub folder: Folder,
    index: Arc<Index>,
    sources: Sources,
}

/// The hash of each file that something was loaded from, by the file's path.
#[derive(Default)]
// RENAME: SourceHashes
pub struct Sources(BTreeMap<String, String>);

impl Sources {
    /// Whether the bake has the same version of every one of these files.
    // RENAME: are_current
    pub fn are_of(&self, index: &Index) -> bool {
        self.0.iter().all(|(name, hash)| index.files.get(name) == Some(hash))
    }

    pub fn hash(&self, name: &str) -> Option<&String> {
        self.0.get(name)
    }
}

impl Reading {
    /// Records a file as a source without reading it, and gives its hash. It fails for a name that the bake does not
    /// list, so no other text becomes a path.
    // RENAME: add_source
    pub fn note(&mut self, name: &str) -> Result<String, String> {
        let hash = self.index.files.get(name).ok_or_else(|| format!("world.json does not list {name}; bake again"))?;
        self.sources.0.insert(name.into(), hash.clone());
        Ok(hash.clone())
    }

    pub async fn read(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let hash = self.note(name)?;
        self.folder.read_listed(name, &hash).await
    }
}

/// A background task that loads a `T` from the bake's files. Dropping it cancels the work.
pub struct Fetch<T> {
    index: Arc<Index>,
    state: State<T>,
}

enum State<T> {
    Running(Task<Result<(T, Sources), String>>),
    Failed { why: String, at: Instant },
}

impl<T: Send + 'static> Fetch<T> {
    pub fn start<Work>(folder: Folder, index: &Arc<Index>, work: impl FnOnce(Reading) -> Work) -> Self
    where
        Work: Future<Output = Result<(T, Reading), String>> + Send + 'static,
    {
        let work = work(Reading { folder, index: index.clone(), sources: Sources::default() });
        let task =
            AsyncComputeTaskPool::get().spawn(async { work.await.map(|(loaded, reader)| (loaded, reader.sources)) });
        Self { index: index.clone(), state: State::Running(task) }
    }

    /// The result, if the task has just succeeded. The caller must then drop the fetch.
    pub fn take(&mut self) -> Option<(T, Sources)> {
        let State::Running(task) = &mut self.state else { return None };
        match check_ready(task)? {
            Ok(result) => Some(result),
            Err(why) => {
                self.state = State::Failed { why, at: Instant::now() };
                None
            }
        }
    }

    pub fn error(&self) -> Option<&str> {
        if let State::Failed { why, .. } = &self.state { Some(why) } else { None }
    }

    /// Whether to keep this fetch. One that reads an older bake, or that failed a while ago, should be dropped and
    /// started again.
    // RENAME: should_keep
    pub fn is_of_use(&self, index: &Arc<Index>) -> bool {
        Arc::ptr_eq(&self.index, index) && !matches!(self.state, State::Failed { at, .. } if at.elapsed() > RETRY_DELAY)
    }
}
