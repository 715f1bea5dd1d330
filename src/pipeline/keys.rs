//! Digests that tell what need not be done again.
//!
//! A cell has two. Its **input** key is of its sites and the whole kit: while that holds, it is not even assembled.
//! Its **assembly** key is of only the members that it uses: while that holds, its files stay.

use serde_json::Value;

use super::Bake;
use super::cell::AssembledHouse;
use crate::format::cell::CellId;
use crate::input::options::Options;
use crate::input::plan::Plan;
use crate::stages::encode::frozen;
use crate::stages::site::Site;
use crate::stages::walk::WalkedHouse;
use crate::support::digest::Digest;

/// Those that reach a cell's files by themselves.
fn shaping(options: &Options) -> impl std::fmt::Debug {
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
        earlier: _,
    } = options;
    (distances, mode, budget, compress, placements, body)
}

impl Bake {
    /// Gives each cell's input key. `terrain` is its file.
    pub(super) fn input_keys(&self, terrain: Option<&[u8]>) -> impl Fn(CellId) -> String + use<'_> {
        let mut common = Digest::default();
        common.shown(shaping(&self.options)).bytes(self.kit.digest()).bytes(terrain.unwrap_or_default());
        move |id| {
            let mut digest = common.clone();
            self.cells[&id].iter().fold(digest.shown(id), |digest, house| digest.packed(&house.site)).finish()
        }
    }

    /// Of all the input, wherever it lies and whatever its line ends: only shards that agree on it are of one town.
    pub(super) fn fingerprint(&self, head: &Value) -> String {
        let (mut digest, Options { placements, body, ceilings, .. }) = (Digest::default(), &self.options);
        digest.bytes(env!("CARGO_PKG_VERSION")).bytes(head.to_string());
        digest.shown((placements, body, ceilings)).bytes(&self.kit.manifests);
        self.kit.all_members().for_each(|member| member.digest_art(&mut digest));
        for plan in self.houses().map(|house| &house.site.plan) {
            let text = plan.source.file.text.get(plan.source.span.clone()).unwrap_or_default();
            digest.bytes(text.replace('\r', "")).shown((&plan.name, plan.spaced_for));
        }
        digest.finish()
    }

    /// Of all that the cell's files are made from, but for the baker itself.
    pub(super) fn assembly_key(&self, houses: &[AssembledHouse]) -> String {
        let mut digest = Digest::default();
        digest.shown((shaping(&self.options), self.kit.settings()));
        // The navigation mesh follows from the assembly.
        for (site, WalkedHouse { layout, assembly, navmesh: _, is_revised: _ }) in houses {
            // Neighbours and the ground count by what they do to the layout and the assembly.
            let Site { plan, cell, frame, position: _, blind: _, neighbours: _, terrain: _, frontage: _ } = site;
            let Plan { name, seed, rotation, look, .. } = plan;
            // The frozen plan has all the rest of it, and not its place in its file.
            digest.bytes(frozen(site, layout, assembly).to_string());
            digest.shown(cell).packed(&(name, seed, rotation.rem_euclid(360.0), look, frame, layout, assembly));
        }
        digest.finish()
    }
}
