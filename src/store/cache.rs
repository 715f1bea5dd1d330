//! What a baked folder remembers of its last bake: each cell's summary, under the key of all that it was made from.
//!
//! Nothing rests on it. One that is damaged or another build's is empty, and a cell's files are hashed before they
//! are kept. It has no times in it, so that an incremental bake and a clean one leave the same folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::bake::Deviation;
use crate::cell::CellId;
use crate::encode::{CellFile, CellSummary, Counts, HouseCost};
use crate::geometry::Aabb;

pub const FOLDER: &str = ".housegen-cache";
pub const FILE: &str = "summaries";

/// The hash of this very program, which sees a new compiler or dependency as no version number would.
static BAKER: LazyLock<Option<blake3::Hash>> = LazyLock::new(|| {
    let program = File::open(std::env::current_exe().ok()?).ok()?;
    Some(blake3::Hasher::new().update(env!("CARGO_PKG_VERSION").as_bytes()).update_reader(program).ok()?.finalize())
});

/// By key.
#[derive(Default, Serialize, Deserialize)]
pub struct Cache(BTreeMap<String, Entry>);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    bounds: [[f32; 3]; 2],
    counts: Counts,
    errors: [f32; 2],
    left_off: usize,
    houses: Vec<HouseCost>,
    hashes: BTreeMap<CellFile, String>,
    shared: BTreeSet<String>,
}

/// It starts the file, and holds only for this build and these bytes.
fn seal(text: &[u8]) -> Option<blake3::Hash> {
    Some(blake3::keyed_hash((*BAKER)?.as_bytes(), text))
}

impl Cache {
    pub fn of(folder: &Path) -> Self {
        let bytes = fs::read(folder.join(FOLDER).join(FILE)).unwrap_or_default();
        let sealed = bytes.split_first_chunk().filter(|&(&given, text)| seal(text) == Some(given.into()));
        sealed.and_then(|(_, text)| serde_json::from_slice(text).ok()).unwrap_or_default()
    }

    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let text = serde_json::to_vec(self).ok()?;
        Some([seal(&text)?.as_bytes(), text.as_slice()].concat())
    }

    pub fn get(&self, id: CellId, key: &str) -> Option<CellSummary> {
        self.0.get(key).map(|entry| entry.clone().summary(id))
    }

    pub fn insert(&mut self, key: String, summary: &CellSummary) {
        self.0.insert(key, Entry::of(summary));
    }

    pub fn join(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl Entry {
    pub fn of(summary: &CellSummary) -> Self {
        let CellSummary { id: _, bounds, counts, error, houses, hashes, shared } = summary.clone();
        let (bounds, Deviation { mean, worst, left_off }) = ([bounds.min.into(), bounds.max.into()], error);
        Self { bounds, counts, errors: [mean, worst], left_off, houses, hashes, shared }
    }

    pub fn summary(self, id: CellId) -> CellSummary {
        let Self { bounds: [min, max], counts, errors: [mean, worst], left_off, houses, hashes, shared } = self;
        let (bounds, error) = (Aabb::new(min, max), Deviation { mean, worst, left_off });
        CellSummary { id, bounds, counts, error, houses, hashes, shared }
    }
}
