//! A cell's houses, dressed in the kit. This much is cheap and is done on every bake; its key tells whether the rest
//! is needed.

use rayon::prelude::*;

use crate::assemble::{Assembly, assemble};
use crate::bake::{BakedCell, BakedHouse};
use crate::cell::CellId;
use crate::digest::Digest;
use crate::driver::{Bake, House};
use crate::encode::frozen;
use crate::fault::Fault;
use crate::options::Options;
use crate::plan::Plan;
use crate::site::Site;

pub struct AssembledCell<'b> {
    pub id: CellId,
    bake: &'b Bake,
    houses: Vec<(&'b House, Assembly<'b>)>,
}

impl Bake {
    pub(crate) fn assemble(&self, id: CellId) -> (AssembledCell<'_>, Vec<Fault>) {
        let assembled = self.cells[&id].par_iter().map(|house| {
            let (assembly, faults) = assemble(&house.site, &house.layout, &self.kit, self.options.body);
            ((house, assembly), faults)
        });
        let (houses, faults): (_, Vec<_>) = assembled.unzip();
        (AssembledCell { id, bake: self, houses }, faults.into_iter().flatten().collect())
    }
}

impl<'b> AssembledCell<'b> {
    /// A digest of all that the cell's files are made from, but for the baker itself.
    pub fn key(&self) -> String {
        // With no `..`, a new field cannot be forgotten.
        let Options {
            distances,
            mode,
            budget,
            compress,
            placements,
            body,
            kit: _,
            heightmap: _,
            shard: _,
            ceilings: _,
            clean: _,
        } = &self.bake.options;
        let mut digest = Digest::default();
        digest.shown((distances, mode, budget, compress, placements, body, self.bake.kit.settings()));
        for (House { site, layout }, assembly) in &self.houses {
            // Neighbours and the ground count by what they do to the layout and the assembly.
            let Site { plan, cell, frame, position: _, blind: _, neighbours: _, terrain: _, steps: _ } = site;
            let Plan { name, seed, rotation, massing, look, .. } = plan;
            // The frozen plan has all the rest of it, and not its place in its file.
            digest.bytes(frozen(site, layout, assembly).to_string());
            digest.shown((name, seed, rotation.rem_euclid(360.0), massing, look, cell, frame, layout, assembly));
        }
        digest.finish()
    }

    pub fn bake(self) -> BakedCell<'b> {
        let Bake { kit, options, .. } = self.bake;
        let houses = self
            .houses
            .into_par_iter()
            .map(|(house, assembly)| BakedHouse::new(&house.site, &house.layout, assembly, kit, options));
        BakedCell::new(self.id, houses.collect(), kit, options)
    }
}
