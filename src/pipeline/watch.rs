//! Waits until someone saves a file that a bake was made from.
//!
//! It polls the files, rather than asking the system for events. That works alike on network drives and in
//! containers, and for editors and checkouts that replace a file or its whole folder.

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::input::kit::LoadCache;
use crate::input::options::Options;
use crate::input::plan;
use crate::pipeline::Bake;
use crate::support::fault::Faults;
use crate::support::memo::Memo;

/// The time between two polls. A save counts as finished once the files have not changed for this long.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The shortest pause between two polls, as a multiple of the time that a poll takes. It keeps a watch of very many
/// files from using a whole core.
const PAUSE_PER_POLL: u32 = 8;

/// Watches the files that a bake was made from, and keeps work that the next bake can use again.
///
/// ```no_run
/// let mut watch = housegen::Watch::default();
/// loop {
///     if let Ok(bake) = watch.prepare(&["plans".into()], Default::default()) {
///         bake.write("out".as_ref(), || ()).unwrap();
///     }
///     watch.wait();
/// }
/// ```
#[derive(Debug)]
pub struct Watch {
    /// The plan arguments. A folder or a glob among them may come to match new files.
    plans: Vec<PathBuf>,
    /// The modification times of the files that were read, and the work that is kept.
    loads: LoadCache,
}

impl Default for Watch {
    fn default() -> Self {
        Self { plans: Vec::new(), loads: LoadCache { memo: Memo::holding(), ..LoadCache::default() } }
    }
}

impl Watch {
    /// Does what [`Bake::prepare`] does, and watches every file that was read or found missing, even if the input is
    /// bad.
    pub fn prepare(&mut self, plans: &[PathBuf], options: Options) -> Result<Bake, Faults> {
        self.plans = plans.into();
        self.add_new_plan_files();
        let bake = Bake::from_files(plans, options, &mut self.loads)?;
        // Unused work is dropped only after a success. A half-saved file stops the loading early, before most of the
        // kept work has been asked for.
        self.loads.memo.end_round();
        Ok(bake)
    }

    /// Starts to watch another file.
    pub fn add(&mut self, file: &Path) {
        self.loads.mtimes.record(file);
    }

    /// Whether no file is being watched, so that [`Watch::wait`] would never return.
    pub fn is_empty(&self) -> bool {
        self.plans.is_empty() && self.loads.mtimes.is_empty()
    }

    /// Blocks until a file has changed and the changes have stopped for a moment, and gives the first file that
    /// changed. After that, nothing is watched until [`Watch::prepare`] or [`Watch::add`] is called again.
    pub fn wait(&mut self) -> PathBuf {
        let mut first_changed = None;
        loop {
            let started = Instant::now();
            let added = self.add_new_plan_files();
            let saved = self.loads.mtimes.refresh();
            if let Some(file) = added.or(saved) {
                first_changed.get_or_insert(file);
            } else if let Some(file) = first_changed {
                self.plans.clear();
                self.loads.mtimes = Default::default();
                return file;
            }
            sleep(POLL_INTERVAL.max(started.elapsed() * PAUSE_PER_POLL));
        }
    }

    /// Starts to watch any plan files that have appeared, and gives the first of them.
    fn add_new_plan_files(&mut self) -> Option<PathBuf> {
        let files = self.plans.iter().flat_map(|argument| plan::expand(argument).unwrap_or_default());
        let new: Vec<PathBuf> = files.filter(|file| !self.loads.mtimes.contains(file)).collect();
        for file in &new {
            self.loads.mtimes.record(file);
        }
        new.into_iter().next()
    }
}
