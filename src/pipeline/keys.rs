//! The cache's keys: digests that show which work need not be done again.
//!
//! A cell has two keys. Its **input key** covers its sites and the whole kit. While that key is unchanged, the cell is
//! not even assembled. Its **assembly key** covers its assembled houses, and so only the members that they use. While
//! that key is unchanged, the cell's files are kept.

use super::Bake;
use super::cell::AssembledHouse;
use crate::format::cell::CellId;
use crate::format::json::world::WorldJson;
use crate::input::options::Options;
use crate::input::plan::Plan;
use crate::stages::encode::frozen_plan;
use crate::stages::site::Site;
use crate::stages::walk::WalkedHouse;
use crate::support::digest::Digest;
use crate::support::geometry::Extent;

/// No flight of steps reaches farther from its house than this many metres.
const MAX_FLIGHT_LENGTH: f32 = 48.0;

/// The options that directly affect a cell's files. The kit, the programmes and the height map count by their
/// contents instead.
fn output_options(options: &Options) -> impl std::fmt::Debug {
    // The pattern has no `..`, so a new option cannot be forgotten here.
    let Options {
        distances,
        mode,
        budget,
        compress,
        placements,
        body,
        light,
        kit: _,
        programmes: _,
        heightmap: _,
        ground: _,
        shard: _,
        ceilings: _,
        clean: _,
        earlier: _,
    } = options;
    (distances, mode, budget, compress, placements, body, light)
}

impl Bake {
    /// Gives a function that computes a cell's input key.
    pub(super) fn input_keys(&self) -> impl Fn(CellId) -> String + use<'_> {
        let mut common = Digest::default();
        common.shown(output_options(&self.options)).bytes(self.kit.digest()).shown(&self.natural_terrain);
        move |id| {
            let mut digest = common.clone();
            digest.shown(id).packed(&self.cell_surroundings(id));
            for house in &self.cells[&id] {
                digest.packed(&house.site);
            }
            // Grading follows every street and house, so only the graded heights near the cell count.
            if let Some(map) = self.terrain.as_ref().filter(|_| !self.streets.is_empty()) {
                let blocks =
                    self.cells[&id].iter().flat_map(|house| house.site.blocks(self.kit.size.square, MAX_FLIGHT_LENGTH));
                let extent = blocks.map(|block| block.extent()).fold(Extent::around([]), Extent::union);
                let spacing = map.spacing().x;
                let heights =
                    extent.squares(spacing).map(|[x, z]| map.height(x as f64 * spacing, z as f64 * spacing) as f32);
                digest.shown(spacing).numbers(heights);
            }
            digest.finish()
        }
    }

    /// A digest of all the bake's input, which depends on neither its paths nor its line ends. Only shards with the
    /// same fingerprint can be merged.
    pub(super) fn fingerprint(&self, header: &WorldJson) -> String {
        let Options { placements, body, ceilings, ground, .. } = &self.options;
        let mut digest = Digest::default();
        digest.bytes(env!("CARGO_PKG_VERSION")).bytes(header.header().to_string());
        digest.shown((placements, body, ceilings, ground)).bytes(&self.kit.manifests);
        for street in &self.streets {
            digest.packed(&street.sort_key());
        }
        digest.packed(&self.landscape);
        for member in self.kit.all_members() {
            member.digest_art(&mut digest);
        }
        for plan in self.houses().map(|house| &house.site.plan) {
            let text = plan.source.file.text.get(plan.source.span.clone()).unwrap_or_default();
            digest.bytes(text.replace('\r', "")).shown((&plan.name, plan.spaced_for));
        }
        digest.finish()
    }

    /// A digest of all that a cell's files are made from, except for the baker's code, which the cache checks itself.
    pub(super) fn assembly_key(&self, houses: &[AssembledHouse]) -> String {
        let mut digest = Digest::default();
        digest.shown((output_options(&self.options), self.kit.settings()));
        digest.packed(&houses.first().and_then(|(site, _)| self.cell_surroundings(site.cell)));
        for (site, WalkedHouse { layout, assembly, navmesh, is_revised: _ }) in houses {
            // But for their light, neighbours and the ground count only through the layout, the assembly and the navmesh.
            let Site {
                plan,
                cell,
                frame,
                position: _,
                blind: _,
                neighbours: _,
                terrain: _,
                carriageways: _,
                frontage: _,
            } = site;
            let Plan { name, seed, rotation, look, .. } = plan;
            // The frozen plan covers the plan's other fields, and leaves out where the plan stands in its file.
            digest.bytes(frozen_plan(site, layout, assembly).to_string());
            digest
                .shown(cell)
                .packed(&(name, seed, rotation.rem_euclid(360.0), look, frame, layout, assembly))
                .points(navmesh.vertices.iter().copied());
        }
        digest.finish()
    }
}
