//! What a baked folder remembers of its last bake. Each entry's key is a digest of all that the entry was made from.
//!
//! A bake is correct without the cache. A cache that is damaged, or that another build of housegen wrote, reads as
//! empty, and a cell's files are checked before they are kept. The cache's bytes hold no times, so an incremental bake
//! and a clean one leave the same folder.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cache_file::{self, SUMMARIES};
use super::stored_fault::StoredFault;
use super::verified::VerifiedAt;
use crate::format::cell::CellId;
use crate::format::shapes::Aabb;
use crate::stages::bake::Deviation;
use crate::stages::encode::{CellFile, CellSummary, Counts, HouseCost, TileSummary};
use crate::support::digest::Digest;
use crate::support::fault::{Fault, Source, WantedMember};
use crate::support::grid::Edge;
use crate::support::mesh::Mesh;
use crate::support::sorted::{SortedMap, SortedSet};

#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    /// Each house's first layout, by a digest of all that it depends on.
    layouts: SortedMap<String, PackedLayout>,
    /// The result of assembling each cell, by the cell's input key.
    assemblies: SortedMap<String, StoredAssembly>,
    /// Each cell's summary, by the cell's assembly key.
    summaries: SortedMap<String, StoredSummary>,
    /// Each ground tile's summary, by the tile's key.
    tiles: SortedMap<String, TileSummary>,
    /// The members that faults ask for, each as JSON and with its block-out mesh. They are stored apart from the
    /// faults, by their digests, since many cells ask for the same member.
    wanted: SortedMap<String, (String, Mesh)>,
    #[serde(skip)]
    verified_at: VerifiedAt,
}

/// A serialized layout, beside the two facts that a bake needs of every house, even one whose cell it does not bake.
#[derive(Clone, Serialize, Deserialize)]
pub struct PackedLayout {
    /// The number of rooms.
    pub rooms: usize,
    pub street_doors: Vec<Edge>,
    pub bytes: Arc<[u8]>,
}

/// What assembling and walking a cell's houses found.
#[derive(Serialize, Deserialize)]
struct StoredAssembly {
    assembly_key: String,
    /// For each house, the packed layout that replaced its first one, if the first could not be walked.
    revised_layouts: Vec<Option<Arc<[u8]>>>,
    /// The cell's faults. A fault's source is stored as an index into the sources of the cell's plans, and not as a
    /// span, since a plan may have moved within its file. Its wanted member is a key of [`Cache::wanted`].
    faults: Vec<StoredFault<usize, String>>,
}

/// A [`CellSummary`] without its id, as the cache and `shard.json` store it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredSummary {
    bounds: [[f32; 3]; 2],
    counts: Counts,
    /// The mean and the worst error of the cell's [`Deviation`].
    errors: [f32; 2],
    left_off: usize,
    houses: Vec<HouseCost>,
    hashes: SortedMap<CellFile, String>,
    checksums: SortedMap<String, u32>,
    shared: SortedSet<String>,
}

impl Cache {
    /// The cache of a baked folder, or an empty one if the folder has none that can be used.
    pub fn of(folder: &Path) -> Self {
        let read = cache_file::read(folder, SUMMARIES);
        read.map(|(cache, verified_at)| Self { verified_at, ..cache }).unwrap_or_default()
    }

    pub fn verified_at(&self) -> VerifiedAt {
        self.verified_at
    }

    pub fn layout(&self, key: &str) -> Option<&PackedLayout> {
        self.layouts.get(key)
    }

    pub fn insert_layout(&mut self, key: String, layout: PackedLayout) {
        self.layouts.insert(key, layout);
    }

    /// The assembly key and the faults that a cell had with this input. `sources` are the places in the cell's plans.
    pub fn assembly(&self, input_key: &str, sources: &[&Source]) -> Option<(&str, Vec<Fault>)> {
        let StoredAssembly { assembly_key, faults, .. } = self.assemblies.get(input_key)?;
        let find_source = |index: usize| sources.get(index).copied().cloned();
        let find_wanted = |key: String| {
            let (json, mesh) = self.wanted.get(&key)?;
            Some(WantedMember { mesh: mesh.clone(), ..serde_json::from_slice(json.as_bytes()).ok()? })
        };
        let faults = faults.iter().map(|fault| fault.clone().restore(find_source, find_wanted));
        Some((assembly_key, faults.collect::<Option<_>>()?))
    }

    pub fn revised_layouts(&self, input_key: &str) -> &[Option<Arc<[u8]>>] {
        self.assemblies.get(input_key).map_or(&[], |assembly| &assembly.revised_layouts)
    }

    /// Remembers a cell's assembly. If one of its faults points at none of the `sources`, the cell is not remembered,
    /// and the next bake assembles it again.
    pub fn insert_assembly(
        &mut self,
        input_key: String,
        assembly_key: &str,
        revised_layouts: Vec<Option<Arc<[u8]>>>,
        faults: &[Fault],
        sources: &[&Source],
    ) {
        let stored = faults.iter().map(|fault| self.store_fault(fault, sources));
        if let Some(faults) = stored.collect() {
            let assembly = StoredAssembly { assembly_key: assembly_key.into(), revised_layouts, faults };
            self.assemblies.insert(input_key, assembly);
        }
    }

    fn store_fault(&mut self, fault: &Fault, sources: &[&Source]) -> Option<StoredFault<usize, String>> {
        let source = match fault.source.as_deref() {
            // The spans are compared first, since that is much quicker than comparing the files.
            Some(source) => Some(sources.iter().position(|&known| known.span == source.span && known == source)?),
            None => None,
        };
        let wanted = fault.wanted.as_deref().map(|wanted| {
            let entry = (serde_json::to_string(wanted).expect("every key is text"), wanted.mesh.clone());
            let key = Digest::default().packed(&entry).finish();
            self.wanted.insert(key.clone(), entry);
            key
        });
        Some(StoredFault::new(fault, source, wanted))
    }

    pub fn summary(&self, id: CellId, assembly_key: &str) -> Option<CellSummary> {
        self.summaries.get(assembly_key).map(|summary| summary.clone().restore(id))
    }

    pub fn insert_summary(&mut self, assembly_key: String, summary: &CellSummary) {
        self.summaries.insert(assembly_key, StoredSummary::new(summary));
    }

    pub fn tile(&self, key: &str) -> Option<&TileSummary> {
        self.tiles.get(key)
    }

    pub fn insert_tile(&mut self, key: String, summary: TileSummary) {
        self.tiles.insert(key, summary);
    }

    /// Adds the entries of another cache, as a merge of shards does.
    pub fn join(&mut self, Self { layouts, assemblies, summaries, tiles, wanted, verified_at: _ }: Self) {
        self.layouts.extend(layouts);
        self.assemblies.extend(assemblies);
        self.summaries.extend(summaries);
        self.tiles.extend(tiles);
        self.wanted.extend(wanted);
    }
}

impl StoredSummary {
    pub fn new(summary: &CellSummary) -> Self {
        let CellSummary { id: _, bounds, counts, error, houses, hashes, checksums, shared } = summary.clone();
        let Deviation { mean, worst, left_off } = error;
        let bounds = [bounds.min.into(), bounds.max.into()];
        Self { bounds, counts, errors: [mean, worst], left_off, houses, hashes, checksums, shared }
    }

    pub fn restore(self, id: CellId) -> CellSummary {
        let Self { bounds: [min, max], counts, errors: [mean, worst], left_off, houses, hashes, checksums, shared } =
            self;
        let error = Deviation { mean, worst, left_off };
        CellSummary { id, bounds: Aabb::new(min, max), counts, error, houses, hashes, checksums, shared }
    }
}
