//! Builds a house's triangles at each level of detail.

use super::budget::{self, CostTable, Lod0Models};
use super::colors::HouseColors;
use super::placed_models::PlacedModel;
use super::surfaces::{self, Surface};
use super::{coplanar, hidden};
use crate::input::kit::Kit;
use crate::input::options::Mode;
use crate::input::plan::Plan;
use crate::stages::assemble::Assembly;
use crate::support::sorted::StableSort;

/// How many times a house is fitted to its budget again, to spend the triangles that removing hidden faces and merging
/// coplanar faces saved.
const REFIT_ATTEMPTS: usize = 2;

/// Turns the placed models of one level into finished surfaces.
#[derive(Clone, Copy)]
pub struct LevelMesher<'a> {
    pub plan: &'a Plan,
    pub colors: &'a HouseColors,
    pub kit: &'a Kit,
    pub mode: Mode,
}

pub fn triangles(surfaces: &[Surface]) -> usize {
    surfaces.iter().map(|surface| surface.mesh.triangles.len()).sum()
}

impl LevelMesher<'_> {
    /// The surfaces of the placed models. The shell's come first, and then each room's.
    pub fn surfaces(self, models: &[PlacedModel]) -> Vec<Surface> {
        let mut surfaces = surfaces::of(models, self.plan, self.colors);
        // Instances share their meshes, so in instanced mode a mesh cannot depend on its neighbours.
        if self.mode == Mode::Merged {
            hidden::remove(&mut surfaces, models, &self.kit.materials);
            coplanar::merge(&mut surfaces, &self.kit.materials);
        }
        surfaces.retain(|surface| !surface.mesh.is_empty());
        surfaces.stable_sort_by_key(|surface| surface.room);
        surfaces
    }

    /// The models and surfaces of `lod0`. They fit the triangle budget if they can, and are the cheapest if they
    /// cannot.
    pub fn lod0<'k>(self, assembly: &Assembly<'k>, budget: Option<usize>) -> (Lod0Models<'k>, Vec<Surface>) {
        let build = |lod0: Lod0Models<'k>| {
            let surfaces = self.surfaces(&lod0.models);
            let count = triangles(&surfaces) + lod0.leaves.iter().map(|leaf| leaf.triangles()).sum::<usize>();
            (count, (lod0, surfaces))
        };
        let (count, full) = build(budget::full_detail(assembly));
        let Some(budget) = budget.filter(|&budget| count > budget) else { return full };

        let costs = CostTable::new(assembly);
        let (lod0, estimate) = costs.fit(budget);
        let (count, fitted) = build(lod0);
        let mut saved = estimate - count;
        for _ in 0..REFIT_ATTEMPTS {
            let (lod0, _) = costs.fit(budget + saved);
            let (count, refitted) = build(lod0);
            if count <= budget {
                return refitted;
            }
            saved /= 2;
        }
        fitted
    }
}
