//! What a baked folder remembers of its last bake, each thing under the key of all that it was made from.
//!
//! Nothing rests on it. One that is damaged or another build's is empty, and a cell's files are checked before they
//! are kept. It has no times in it, so that an incremental bake and a clean one leave the same folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::stored::Stored;
use super::vouch::Vouched;
use crate::format::cell::CellId;
use crate::format::shapes::Aabb;
use crate::stages::bake::Deviation;
use crate::stages::encode::{CellFile, CellSummary, Counts, HouseCost};
use crate::support::digest::{Digest, pack};
use crate::support::fault::{Fault, Source, Wanted};
use crate::support::grid::Edge;
use crate::support::mesh::Mesh;

pub const FOLDER: &str = ".housegen-cache";
pub const FILE: &str = "summaries";

/// The hash of this very program, which sees a new compiler or dependency as no version number would.
static BAKER: LazyLock<Option<blake3::Hash>> = LazyLock::new(|| {
    let program = File::open(std::env::current_exe().ok()?).ok()?;
    Some(blake3::Hasher::new().update(env!("CARGO_PKG_VERSION").as_bytes()).update_reader(program).ok()?.finalize())
});

#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    layouts: BTreeMap<String, PackedLayout>,
    /// By a cell's input key.
    assemblies: BTreeMap<String, Assembled>,
    /// By its assembly key.
    summaries: BTreeMap<String, Entry>,
    /// What faults want of the kit, as JSON and with its block-out. Many cells want the same.
    wanted: BTreeMap<String, (String, Mesh)>,
    #[serde(skip)]
    vouched: Vouched,
}

/// With the little that is needed of every house, whether or not its cell is baked.
#[derive(Clone, Serialize, Deserialize)]
pub struct PackedLayout {
    pub rooms: usize,
    pub street_doors: Vec<Edge>,
    pub bytes: Arc<[u8]>,
}

#[derive(Serialize, Deserialize)]
struct Assembled {
    key: String,
    /// For each house: its packed layout, if the first could not be walked.
    revised: Vec<Option<Arc<[u8]>>>,
    /// Each source is an index into those of the cell's plans, which may have moved in their files.
    faults: Vec<Stored<usize, String>>,
}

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
        let read = || {
            let (mut file, mut bytes) = (File::open(folder.join(FOLDER).join(FILE)).ok()?, Vec::new());
            let vouched = Vouched::by(&file);
            file.read_to_end(&mut bytes).ok()?;
            let (_, packed) = bytes.split_first_chunk().filter(|&(&given, rest)| seal(rest) == Some(given.into()))?;
            Some(Self { vouched, ..postcard::from_bytes(packed).ok()? })
        };
        read().unwrap_or_default()
    }

    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let packed = pack(self);
        Some([seal(&packed)?.as_bytes(), packed.as_slice()].concat())
    }

    pub fn vouched(&self) -> Vouched {
        self.vouched
    }

    pub fn layout(&self, key: &str) -> Option<&PackedLayout> {
        self.layouts.get(key)
    }

    pub fn insert_layout(&mut self, key: String, layout: PackedLayout) {
        self.layouts.insert(key, layout);
    }

    /// The key that a cell's assembly had, and its faults.
    pub fn assembly(&self, input_key: &str, sources: &[&Source]) -> Option<(&str, Vec<Fault>)> {
        let Assembled { key, faults, .. } = self.assemblies.get(input_key)?;
        let wanted = |key: String| {
            let (json, mesh) = self.wanted.get(&key)?;
            Some(Wanted { mesh: mesh.clone(), ..serde_json::from_str(json).ok()? })
        };
        let faults = faults.iter().map(|own| own.clone().fault(|index| sources.get(index).copied().cloned(), wanted));
        Some((key, faults.collect::<Option<_>>()?))
    }

    pub fn revised_layouts(&self, input_key: &str) -> &[Option<Arc<[u8]>>] {
        self.assemblies.get(input_key).map_or(&[], |assembled| &assembled.revised)
    }

    /// A cell with a fault that points at none of the `sources` is left out, and will be assembled again.
    pub fn insert_assembly(
        &mut self,
        input_key: String,
        key: &str,
        revised: Vec<Option<Arc<[u8]>>>,
        faults: &[Fault],
        sources: &[&Source],
    ) {
        let mut keep = |wanted: &Wanted| {
            let entry = (serde_json::to_string(wanted).expect("every key is text"), wanted.mesh.clone());
            let key = Digest::default().packed(&entry).finish();
            self.wanted.insert(key.clone(), entry);
            key
        };
        let stored = faults.iter().map(|fault| {
            let source = match fault.source.as_deref() {
                Some(source) => Some(sources.iter().position(|own| own.span == source.span && *own == source)?),
                None => None,
            };
            Some(Stored::of(fault, source, fault.wanted.as_deref().map(&mut keep)))
        });
        let faults: Option<Vec<_>> = stored.collect();
        self.assemblies.extend(faults.map(|faults| (input_key, Assembled { key: key.into(), revised, faults })));
    }

    pub fn summary(&self, id: CellId, assembly_key: &str) -> Option<CellSummary> {
        self.summaries.get(assembly_key).map(|entry| entry.clone().summary(id))
    }

    pub fn insert_summary(&mut self, assembly_key: String, summary: &CellSummary) {
        self.summaries.insert(assembly_key, Entry::of(summary));
    }

    pub fn join(&mut self, Self { layouts, assemblies, summaries, wanted, vouched: _ }: Self) {
        self.layouts.extend(layouts);
        self.assemblies.extend(assemblies);
        self.summaries.extend(summaries);
        self.wanted.extend(wanted);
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
