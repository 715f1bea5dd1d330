//! Gives the light stage what it needs to know of the whole town.

use super::bake::Bake;
use crate::format::cell::CellId;
use crate::input::options::Lighting;
use crate::stages::assemble::lit_windows;
use crate::stages::bake::BakedCell;
use crate::stages::ground::BakedTile;
use crate::stages::light::{self, CellLight, Surroundings, TileLight, TownOutline};
use crate::support::parallel;

impl Bake {
    /// The boxes and the lamps of the whole town, or `None` if the bake has no light. They are found on first use.
    pub(super) fn outline(&self) -> Option<&TownOutline> {
        if self.options.light == Lighting::None {
            return None;
        }
        // The outline is made outside `get_or_init`, for the reason that `Bake::ground` gives.
        if self.outline.get().is_none() {
            let mut houses = Vec::from_iter(self.houses());
            houses.sort_unstable_by_key(|house| &house.site.plan.name);
            let sites = Vec::from_iter(houses.iter().map(|house| &house.site));
            // With light, each house was walked as it was laid out, so its first layout has its final windows.
            let windows =
                parallel::map(&houses, |house| lit_windows(&house.site.plan, &house.first_layout(), &self.kit));
            _ = self.outline.set(TownOutline::new(&sites, &windows, self.ground(), &self.kit));
        }
        self.outline.get()
    }

    /// All that can shade or light each house of a cell from outside.
    pub(super) fn cell_surroundings(&self, id: CellId) -> Option<Vec<Surroundings>> {
        let outline = self.outline()?;
        Some(self.cells[&id].iter().map(|house| outline.around_house(&house.site, &self.kit)).collect())
    }

    pub(super) fn tile_surroundings(&self, id: CellId) -> Option<Surroundings> {
        Some(self.outline()?.around_tile(id))
    }

    pub(crate) fn light_cell(&self, cell: &mut BakedCell) -> Option<CellLight> {
        Some(light::cell(cell, &self.cell_surroundings(cell.id)?, self.kit.size, self.options.mode))
    }

    pub(super) fn light_tile(&self, tile: &mut BakedTile) -> Option<TileLight> {
        Some(light::tile(tile, &self.tile_surroundings(tile.plan.id)?))
    }
}
