//! The bake of one ground tile, and the cache round it.

use super::bake::Bake;
use super::incremental::Updater;
use super::store::StoreError;
use crate::format::cell::CellId;
use crate::input::options::Ground;
use crate::stages::encode::{self, TileFiles, TileSummary};
use crate::stages::ground::{BakedTile, GroundPlan, TilePlan};
use crate::support::digest::Digest;
use crate::support::parallel;

/// A tile whose files are now up to date.
pub struct UpdatedTile {
    pub summary: TileSummary,
    /// A digest of all that the tile's files are made from.
    pub key: String,
    /// Whether the last bake's files were kept, so that nothing was baked.
    pub is_kept: bool,
}

impl Bake {
    /// The plan of the whole town's ground, or `None` if the bake has no ground. It is made on first use.
    pub(crate) fn ground(&self) -> Option<&GroundPlan> {
        if self.options.ground == Ground::None {
            return None;
        }
        // The plan is made outside `get_or_init`. A rayon thread takes up other work while it waits, and would deadlock if
        // that work asked for the plan too.
        if self.ground.get().is_none() {
            _ = self.ground.set(GroundPlan::new(
                &self.sites_by_name(),
                &self.streets,
                &self.landscape,
                self.terrain.as_ref(),
                &self.kit,
                self.options.body,
            ));
        }
        self.ground.get()
    }

    /// Calls `work` on the plan of each tile to bake, in parallel. With a shard, those are only that shard's tiles.
    pub(crate) fn for_each_tile<T: Send, E: Send>(
        &self,
        work: impl Fn(&TilePlan) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let Some(ground) = self.ground() else { return Ok(Vec::new()) };
        let ids: Vec<CellId> = ground.tiles().filter(|&id| self.bakes(id)).collect();
        parallel::streamed(&ids, |&id| work(&ground.tile(id)))
    }

    /// Takes a tile from its plan to the bytes of its files.
    pub(crate) fn bake_tile(&self, plan: &TilePlan) -> (TileSummary, TileFiles) {
        let mut tile = BakedTile::new(plan, &self.kit);
        let light = self.light_tile(&mut tile);
        encode::tile(&tile, light.as_ref(), &self.kit, &self.options, &self.credits)
    }
}

impl Updater<'_> {
    /// Brings every tile's files up to date. A tile is baked only if its plan, its surroundings or the kit's outdoor members
    /// have changed.
    pub fn update_tiles(&self) -> Result<Vec<UpdatedTile>, StoreError> {
        let Self { bake, transaction, earlier, textures } = self;
        let mut common = Digest::default();
        common.bytes(bake.kit.outdoors_digest()).shown((bake.options.compress, &bake.credits));
        bake.for_each_tile(|plan| {
            let key = common.clone().packed(&(plan, bake.tile_surroundings(plan.id))).finish();
            if let Some(summary) = earlier.tile(&key)
                && transaction.keep_tile(summary, textures, earlier.verified_at())?
            {
                return Ok(UpdatedTile { summary: summary.clone(), key, is_kept: true });
            }
            let (summary, files) = bake.bake_tile(plan);
            transaction.write_tile(plan.id, &files)?;
            Ok(UpdatedTile { summary, key, is_kept: false })
        })
    }
}
