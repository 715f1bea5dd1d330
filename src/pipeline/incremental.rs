//! The cache wrapped round a cell's bake: it brings the cell's files up to date with as little work as the last bake
//! allows.

use std::ops::ControlFlow;

use super::bake::Bake;
use super::store::{Cache, StoreError, Transaction};
use crate::format::cell::CellId;
use crate::stages::encode::{CellSummary, SharedFiles};
use crate::support::fault::{self, Fault};

/// Updates the cells and the ground tiles of one folder.
pub struct Updater<'a> {
    pub bake: &'a Bake,
    pub transaction: &'a Transaction<'a>,
    /// The cache that the folder's last bake left.
    pub earlier: Cache,
    /// Textures that every cell shares.
    pub textures: SharedFiles,
}

/// A cell whose files are now up to date.
pub struct UpdatedCell {
    pub summary: CellSummary,
    /// The faults that assembling and walking its houses found.
    pub faults: Vec<Fault>,
    pub assembly_key: String,
    /// Whether the last bake's files were kept, so that nothing was baked.
    pub is_kept: bool,
}

impl Updater<'_> {
    /// Keeps the cell's files if either of its keys (see `keys.rs`) is unchanged, and bakes it otherwise.
    pub fn update(&self, id: CellId, input_key: &str) -> Result<UpdatedCell, StoreError> {
        // With the same input, the cell need not even be assembled.
        let cached = self.earlier.assembly(input_key, &self.bake.fault_sources(id));
        let tried_key = cached.as_ref().map(|&(key, _)| key);
        if let Some((assembly_key, faults)) = cached
            && let Some(summary) = self.keep_files(id, assembly_key)?
        {
            self.restore_revised_layouts(id, input_key);
            return Ok(UpdatedCell { summary, faults, assembly_key: assembly_key.into(), is_kept: true });
        }

        // With other input, the assembly may still come out the same, as when an unused member has changed.
        let mut faults = Vec::new();
        let mut assembly_key = String::new();
        let result = self.bake.bake_cell(id, &mut faults, |houses| {
            assembly_key = self.bake.assembly_key(houses);
            if tried_key == Some(&assembly_key) {
                return ControlFlow::Continue(());
            }
            match self.keep_files(id, &assembly_key).transpose() {
                Some(kept) => ControlFlow::Break(kept),
                None => ControlFlow::Continue(()),
            }
        });
        let is_kept = result.is_break();
        let summary = match result {
            ControlFlow::Break(kept) => kept?,
            ControlFlow::Continue((summary, files)) => {
                self.transaction.write_cell(id, &files)?;
                summary
            }
        };
        Ok(UpdatedCell { summary, faults: fault::gather(faults), assembly_key, is_kept })
    }

    /// Keeps the files that the last bake made under this key, and gives their summary. `None` means that there are no
    /// such files, or that one has been changed or removed since.
    fn keep_files(&self, id: CellId, assembly_key: &str) -> Result<Option<CellSummary>, StoreError> {
        let Some(summary) = self.earlier.summary(id, assembly_key) else { return Ok(None) };
        let is_kept = self.transaction.keep_cell(&summary, &self.textures, self.earlier.verified_at())?;
        Ok(is_kept.then_some(summary))
    }

    /// The report draws each house as it was built, so a cell that is not assembled takes its layouts from the cache.
    fn restore_revised_layouts(&self, id: CellId, input_key: &str) {
        for (house, layout) in self.bake.cells[&id].iter().zip(self.earlier.revised_layouts(input_key)) {
            if let Some(layout) = layout {
                house.revised.get_or_init(|| layout.clone());
            }
        }
    }
}
