//! Background tasks that load something from a bake's files, and remember which files they used.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::assets::AssetFolder;
use super::world::WorldIndex;

/// The wait before a failed fetch is tried again, unless a rebake comes first.
const RETRY_DELAY: Duration = Duration::from_secs(2);

/// Reads the files of one bake, and records which it has read. It checks each file's hash, since a rebake may be
/// replacing the files at the same time.
pub struct TrackedReader {
    pub folder: AssetFolder,
    index: Arc<WorldIndex>,
    sources: SourceHashes,
}

/// The hash of each file that something was loaded from, by the file's path.
#[derive(Default)]
pub struct SourceHashes(BTreeMap<String, String>);

impl SourceHashes {
    /// Whether the bake has the same version of every one of these files.
    pub fn are_current(&self, index: &WorldIndex) -> bool {
        self.0.iter().all(|(name, hash)| index.files.get(name) == Some(hash))
    }

    pub fn hash(&self, name: &str) -> Option<&String> {
        self.0.get(name)
    }
}

impl TrackedReader {
    /// Records a file as a source without reading it, and gives its hash. It fails for a name that the bake does not
    /// list, so no other text becomes a path.
    pub fn add_source(&mut self, name: &str) -> Result<String, String> {
        let hash = self.index.files.get(name).ok_or_else(|| format!("world.json does not list {name}; bake again"))?;
        self.sources.0.insert(name.into(), hash.clone());
        Ok(hash.clone())
    }

    pub async fn read(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let hash = self.add_source(name)?;
        self.folder.read_listed(name, &hash).await
    }
}

/// A background task that loads a `T` from the bake's files. Dropping it cancels the work.
pub struct Fetch<T> {
    index: Arc<WorldIndex>,
    state: State<T>,
}

enum State<T> {
    Running(Task<Result<(T, SourceHashes), String>>),
    Failed { why: String, at: Instant },
}

impl<T: Send + 'static> Fetch<T> {
    pub fn start<Work>(folder: AssetFolder, index: &Arc<WorldIndex>, work: impl FnOnce(TrackedReader) -> Work) -> Self
    where
        Work: Future<Output = Result<(T, TrackedReader), String>> + Send + 'static,
    {
        let work = work(TrackedReader { folder, index: index.clone(), sources: SourceHashes::default() });
        let task =
            AsyncComputeTaskPool::get().spawn(async { work.await.map(|(loaded, reader)| (loaded, reader.sources)) });
        Self { index: index.clone(), state: State::Running(task) }
    }

    /// The result, if the task has just succeeded. The caller must then drop the fetch.
    pub fn take(&mut self) -> Option<(T, SourceHashes)> {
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
    pub fn should_keep(&self, index: &Arc<WorldIndex>) -> bool {
        Arc::ptr_eq(&self.index, index) && !matches!(self.state, State::Failed { at, .. } if at.elapsed() > RETRY_DELAY)
    }
}
