//! Waits for a save of anything that a bake was made from.
//!
//! It looks at the files in turn rather than asking the system for events. That works alike on network drives and in
//! containers, and for editors and checkouts that replace a file or its whole folder.

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::input::kit::Trail;
use crate::input::options::Options;
use crate::input::plan;
use crate::pipeline::Bake;
use crate::support::fault::Faults;
use crate::support::memo::Memo;

/// Between two looks, and so how long files must be still to count as saved.
const PAUSE: Duration = Duration::from_millis(40);
/// With very many files, it rests this many times as long as it looks.
const REST: u32 = 8;

/// The files of one bake, and the work that the next can use again.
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
    /// Files, folders and globs, which may come to name other files.
    plans: Vec<PathBuf>,
    trail: Trail,
}

impl Default for Watch {
    fn default() -> Self {
        Self { plans: Vec::new(), trail: Trail { memo: Memo::keeping(), ..Trail::default() } }
    }
}

impl Watch {
    /// As [`Bake::prepare`]. It watches every file that was read or found missing, even if the input is bad.
    pub fn prepare(&mut self, plans: &[PathBuf], options: Options) -> Result<Bake, Faults> {
        self.plans = plans.into();
        self.look();
        // A half-saved file stops a round early, and should not cost the work that it never came to.
        Ok(Bake::from_files(plans, options, &mut self.trail).inspect(|_| self.trail.memo.end_round())?)
    }

    /// Watches another file, from now.
    pub fn add(&mut self, file: &Path) {
        self.trail.stamps.note(file);
    }

    /// It has been given nothing, and would wait for ever.
    pub fn is_empty(&self) -> bool {
        self.plans.is_empty() && self.trail.stamps.is_empty()
    }

    /// Returns with a file that has changed, once all have been still for a moment. It then watches nothing until it
    /// is given files again.
    pub fn wait(&mut self) -> PathBuf {
        let mut changed = None;
        loop {
            let started = Instant::now();
            match (self.look().or(self.trail.stamps.renew()), changed) {
                (None, Some(first)) => {
                    (self.plans, self.trail.stamps) = Default::default();
                    return first;
                }
                (latest, first) => changed = first.or(latest),
            }
            sleep(PAUSE.max(started.elapsed() * REST));
        }
    }

    /// Gives a plan file that is new.
    fn look(&mut self) -> Option<PathBuf> {
        let files = self.plans.iter().flat_map(|argument| plan::expand(argument).unwrap_or_default());
        let new: Vec<PathBuf> = files.filter(|file| !self.trail.stamps.has(file)).collect();
        new.iter().for_each(|file| self.trail.stamps.note(file));
        new.into_iter().next()
    }
}
