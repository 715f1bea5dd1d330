//! The bake of one cell: every stage, in order.

use std::convert::Infallible;
use std::ops::ControlFlow;

use super::bake::Bake;
use super::houses::House;
use super::outcome::Outcome;
use crate::format::cell::CellId;
use crate::format::sidecar::RoomId;
use crate::stages::bake::{BakedCell, BakedHouse};
use crate::stages::costs;
use crate::stages::encode::{self, CellFiles, CellSummary};
use crate::stages::site::Site;
use crate::stages::walk::{HouseBuilder, WalkedHouse};
use crate::support::fault::{self, Fault};
use crate::support::parallel;

/// A house that has been assembled from the kit's members and proven walkable.
pub type AssembledHouse<'b> = (&'b Site, WalkedHouse<'b>);

impl Bake {
    /// Takes a cell from its houses' layouts to the bytes of its files. The sites and first layouts were made for the
    /// whole town by [`Bake::prepare`].
    ///
    /// Assembly is a small part of the work, and settles what the files will hold. So `after_assembly` may stop the
    /// bake there, if it knows that those files exist already.
    pub(super) fn bake_cell<Stopped>(
        &self,
        id: CellId,
        faults: &mut Vec<Fault>,
        after_assembly: impl FnOnce(&[AssembledHouse]) -> ControlFlow<Stopped>,
    ) -> ControlFlow<Stopped, (CellSummary, CellFiles)> {
        // 1. Assemble each house and walk it. One that cannot be walked is laid out and assembled again.
        let houses = self.assemble_and_walk(id, faults);

        // 2. Check the shapes of the members that those houses use.
        faults.extend(self.check_members(&houses));
        after_assembly(&houses)?;

        // 3. Bake each house in its own frame: triangles for each level, portals and a BSP tree.
        let houses = self.bake_houses(houses);

        // 4. Merge the houses into the cell's batches and its sidecar.
        let mut cell = BakedCell::new(id, houses, &self.kit, &self.options);

        // 5. Light every level of every house, and put probes in the rooms.
        let light = self.light_cell(&mut cell);

        // 6. Encode the files.
        ControlFlow::Continue(encode::cell(&cell, light.as_ref(), &self.kit, &self.options))
    }

    pub(crate) fn assemble_and_walk(&self, id: CellId, faults: &mut Vec<Fault>) -> Vec<AssembledHouse<'_>> {
        let houses = &self.cells[&id];
        // A revised layout may have more rooms, so each house gets an equal share of the room ids that are left.
        let rooms: usize = houses.iter().map(House::room_count).sum();
        let spare_rooms = RoomId::MAX_COUNT.saturating_sub(rooms) / houses.len();
        parallel::with_faults(houses, faults, |house, faults| {
            let builder = HouseBuilder { site: &house.site, kit: &self.kit, body: self.options.body };
            let (walked, found) = builder.build(house.first_layout(), spare_rooms);
            if walked.is_revised {
                house.revise(&walked.layout);
            }
            faults.extend(found);
            (&house.site, walked)
        })
    }

    fn check_members(&self, houses: &[AssembledHouse]) -> Vec<Fault> {
        let Some(checks) = &self.member_checks else { return Vec::new() };
        checks.errors(&self.kit, houses.iter().flat_map(|(_, house)| house.assembly.members()))
    }

    fn bake_houses<'b>(&'b self, houses: Vec<AssembledHouse<'b>>) -> Vec<BakedHouse<'b>> {
        parallel::map(houses, |(site, house)| BakedHouse::new(site, house, &self.kit, &self.options))
    }

    /// A cell's meshes and rooms before they are lit and encoded, for pictures and tests.
    pub(crate) fn cell(&self, id: CellId) -> BakedCell<'_> {
        let houses = self.assemble_and_walk(id, &mut Vec::new());
        BakedCell::new(id, self.bake_houses(houses), &self.kit, &self.options)
    }

    /// Bakes every cell in parallel, with no cache and no ground. Each cell's files are handed to `on_files`, and then dropped.
    pub(crate) fn bake_cells<E: Send>(
        &self,
        on_files: impl Fn(CellId, &CellFiles) -> Result<(), E> + Sync,
    ) -> Result<Outcome, E> {
        self.outline();
        let cells = parallel::streamed(&self.cells_to_bake(), |&id| {
            let mut faults = Vec::new();
            let ControlFlow::Continue((summary, files)) =
                self.bake_cell::<Infallible>(id, &mut faults, |_| ControlFlow::Continue(()));
            on_files(id, &files)?;
            Ok(self.with_cost_faults(summary, fault::gather(faults)))
        })?;
        Ok(Outcome::new(&self.faults, cells, Vec::new()))
    }

    /// Bakes every cell and writes nothing.
    pub(crate) fn dry_run(&self) -> Outcome {
        let Ok(outcome) = self.bake_cells::<Infallible>(|_, _| Ok(()));
        outcome
    }

    /// Adds a fault for each budget or ceiling that the cell exceeds. Ceilings change no file, so these faults are found
    /// from the summary on every bake, and are never cached.
    pub(super) fn with_cost_faults(&self, cell: CellSummary, faults: Vec<Fault>) -> (CellSummary, Vec<Fault>) {
        let sites: Vec<&Site> = self.cells[&cell.id].iter().map(|house| &house.site).collect();
        let cost_faults = costs::faults(&cell, &sites, &self.options);
        (cell, fault::gather(faults.into_iter().chain(cost_faults)))
    }
}
