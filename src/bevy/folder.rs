//! The baked folder, through Bevy's asset sources and off the main thread.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::asset::AssetPath;
use bevy::asset::io::Reader;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::index::Index;

/// Before a file that failed is tried again, unless a rebake comes first.
const RETRY: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Folder {
    pub server: AssetServer,
    pub path: AssetPath<'static>,
}

impl Folder {
    pub async fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let (path, mut bytes) = (self.path.path().join(name), Vec::new());
        let failed = |why: &dyn std::fmt::Display| format!("cannot read {name}: {why}; bake the town again");
        let source = self.server.get_source(self.path.source()).map_err(|why| failed(&why))?;
        let mut reader = source.reader().read(&path).await.map_err(|why| failed(&why))?;
        Reader::read_to_end(&mut reader, &mut bytes).await.map_err(|why| failed(&why))?;
        Ok(bytes)
    }

    pub async fn read_listed(&self, name: &str, hash: &str) -> Result<Vec<u8>, String> {
        let sound = Some(self.read(name).await?).filter(|bytes| blake3::hash(bytes).to_hex().as_str() == hash);
        sound.ok_or_else(|| format!("{name} is not the file that world.json lists; bake the town again"))
    }
}

/// Reads files of one bake, and no other: a rebake may be replacing them.
pub struct Reading {
    pub folder: Folder,
    index: Arc<Index>,
    sources: Sources,
}

/// The files that something was made from, with their hashes.
#[derive(Default)]
pub struct Sources(BTreeMap<String, String>);

impl Sources {
    pub fn are_of(&self, index: &Index) -> bool {
        self.0.iter().all(|(name, hash)| index.files.get(name) == Some(hash))
    }

    pub fn hash(&self, name: &str) -> Option<&String> {
        self.0.get(name)
    }
}

impl Reading {
    /// Counts a file as a source, and gives its hash. Only a name that the bake lists ever becomes a path.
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

/// Something that is being made of the bake's files. Dropping it stops the work.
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
            AsyncComputeTaskPool::get().spawn(async { work.await.map(|(made, reading)| (made, reading.sources)) });
        Self { index: index.clone(), state: State::Running(task) }
    }

    /// It gives its result once, and is then to be dropped.
    pub fn take(&mut self) -> Option<(T, Sources)> {
        let State::Running(task) = &mut self.state else { return None };
        check_ready(task)?.map_err(|why| self.state = State::Failed { why, at: Instant::now() }).ok()
    }

    pub fn error(&self) -> Option<&str> {
        if let State::Failed { why, .. } = &self.state { Some(why) } else { None }
    }

    /// Else it is to be dropped, and started again.
    pub fn is_of_use(&self, index: &Arc<Index>) -> bool {
        Arc::ptr_eq(&self.index, index) && !matches!(self.state, State::Failed { at, .. } if at.elapsed() > RETRY)
    }
}
