//! A house's triangles at each level.

use super::budget::{self, Near, Prices};
use super::pieces::Piece;
use super::surfaces::{self, Surface};
use super::{hidden, runs};
use crate::input::kit::Kit;
use crate::input::options::Mode;
use crate::input::plan::Plan;
use crate::stages::assemble::Assembly;

/// Tries at spending what hidden faces and joined runs give back.
const REFUNDS: usize = 2;

#[derive(Clone, Copy)]
pub struct Mesher<'a> {
    pub plan: &'a Plan,
    pub kit: &'a Kit,
    pub mode: Mode,
}

pub fn triangles(surfaces: &[Surface]) -> usize {
    surfaces.iter().map(|surface| surface.mesh.triangles.len()).sum()
}

impl Mesher<'_> {
    /// The shell first, then room by room.
    pub fn surfaces(self, pieces: &[Piece]) -> Vec<Surface> {
        let mut surfaces = surfaces::of(pieces, self.plan);
        // An instance cannot depend on its neighbours.
        if self.mode == Mode::Merged {
            hidden::remove(&mut surfaces, pieces, &self.kit.materials);
            runs::join(&mut surfaces, &self.kit.materials);
        }
        surfaces.retain(|surface| !surface.mesh.is_empty());
        surfaces.sort_by_key(|surface| surface.room);
        surfaces
    }

    /// Within the budget, or else as cheap as it can be.
    pub fn near<'k>(self, assembly: &Assembly<'k>, budget: Option<usize>) -> (Near<'k>, Vec<Surface>) {
        let make = |near: Near<'k>| {
            let surfaces = self.surfaces(&near.pieces);
            let count = triangles(&surfaces) + near.leaves.iter().map(|leaf| leaf.triangles()).sum::<usize>();
            (count, (near, surfaces))
        };
        let (count, whole) = make(budget::whole(assembly));
        let Some(budget) = budget.filter(|&budget| count > budget) else { return whole };
        let prices = Prices::new(assembly);
        let (near, priced) = prices.within(budget);
        let (count, mut best) = make(near);
        let mut refund = priced - count;
        for _ in 0..REFUNDS {
            let (count, better) = make(prices.within(budget + refund).0);
            if count <= budget {
                best = better;
                break;
            }
            refund /= 2;
        }
        best
    }
}
