//! Writes a prepared bake into its folder: the cells and the ground, then the files that describe them all.

use std::path::Path;

use super::bake::Bake;
use super::incremental::{UpdatedCell, Updater};
use super::outcome::{Outcome, Summary};
use super::report::{Page, ReportFragments, ReportKind};
use super::store::{Cache, SHARD, ShardRecord, StoreError, Transaction};
use super::tile::UpdatedTile;
use crate::format::sidecar::TERRAIN_FILE;
use crate::stages::encode;
use crate::support::parallel;

impl Bake {
    /// Bakes the cells into `out`, in parallel on rayon's current pool, and calls `on_cell` after each. The report has
    /// floor plans and no renders.
    pub fn write(&self, out: &Path, on_cell: impl Fn() + Sync) -> Result<Summary, StoreError> {
        self.write_folder(out, &on_cell, false)
    }

    /// Does what [`Bake::write`] does, and puts renders of the street and of each fault in the report.
    pub fn write_with_pictures(&self, out: &Path, on_cell: impl Fn() + Sync) -> Result<Summary, StoreError> {
        self.write_folder(out, &on_cell, true)
    }

    fn write_folder(&self, out: &Path, on_cell: &(dyn Fn() + Sync), has_pictures: bool) -> Result<Summary, StoreError> {
        let transaction = Transaction::begin(out)?;
        if let Some(shard) = self.options.shard {
            transaction.refuse_other_shard(shard)?;
        }
        let earlier = if self.options.clean { Cache::default() } else { Cache::of(out) };
        let updater = Updater { bake: self, transaction: &transaction, earlier, textures: encode::textures(&self.kit) };
        // Every cell's light needs the whole town's lamps, and so the ground's plan. With no light, that plan is made beside
        // the cells, since it uses one thread for the most part.
        self.outline();

        let (updated, tiles) = rayon::join(|| self.update_cells(&updater, on_cell), || updater.update_tiles());
        let updated = updated?;
        let tiles = tiles?;
        let cache = self.next_cache(&updated, &tiles);
        let baked_tiles = tiles.iter().filter(|tile| !tile.is_kept).map(|tile| tile.summary.id()).collect();
        let tiles: Vec<_> = tiles.into_iter().map(|tile| tile.summary).collect();
        let baked = updated.iter().filter(|(_, cell)| !cell.is_kept).map(|(_, cell)| cell.summary.id).collect();
        let cells: Vec<_> =
            updated.into_iter().map(|(_, cell)| self.with_cost_faults(cell.summary, cell.faults)).collect();

        let header = self.world_header();
        if let Some(bytes) = self.terrain_file() {
            transaction.write_once(TERRAIN_FILE, &bytes)?;
        }
        // A shard records its cells and its part of the report, so that a merge needs no plans and no kit.
        let record = self
            .options
            .shard
            .map(|shard| ShardRecord::new(shard, self.fingerprint(&header), &header, &self.faults, &cells, &tiles));
        let outcome = Outcome::new(&self.faults, cells, tiles);
        let fragments = ReportFragments::new(self, &outcome.faults, ReportKind::Bake, has_pictures);
        if let Some(record) = record {
            transaction.write_once(SHARD, &record.to_bytes(&fragments))?;
        }
        let report = Page::new(&fragments, &outcome, ReportKind::Bake).html();
        let kit_results = self.kit.materials.memo.for_next_bake();
        let summary = outcome.finish_folder(transaction, header, &report, &cache, &kit_results)?;
        Ok(Summary { baked, baked_tiles, ..summary })
    }

    /// Brings every cell's files up to date. Each cell comes back with its input key.
    fn update_cells(
        &self,
        updater: &Updater,
        on_cell: &(dyn Fn() + Sync),
    ) -> Result<Vec<(String, UpdatedCell)>, StoreError> {
        let input_key_of = self.input_keys();
        parallel::streamed(&self.cells_to_bake(), |&id| {
            let input_key = input_key_of(id);
            let cell = updater.update(id, &input_key)?;
            on_cell();
            Ok((input_key, cell))
        })
    }

    /// What the next bake into this folder can use again.
    fn next_cache(&self, updated: &[(String, UpdatedCell)], tiles: &[UpdatedTile]) -> Cache {
        let mut cache = Cache::default();
        for house in self.houses() {
            house.add_layout_to(&mut cache);
        }
        for (input_key, UpdatedCell { summary, faults, assembly_key, .. }) in updated {
            let revised = self.cells[&summary.id].iter().map(|house| house.revised.get().cloned()).collect();
            cache.insert_assembly(input_key.clone(), assembly_key, revised, faults, &self.fault_sources(summary.id));
            cache.insert_summary(assembly_key.clone(), summary);
        }
        for tile in tiles {
            cache.insert_tile(tile.key.clone(), tile.summary.clone());
        }
        cache
    }
}
