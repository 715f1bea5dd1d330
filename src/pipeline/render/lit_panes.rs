//! Tells the panes that are lit at some hour from those that are dark.

use std::sync::Arc;

use super::source::TracedMesh;
use crate::format::gltf::level::Trace;
use crate::runtime::{self, CellId, World};
use crate::support::mesh::Mesh;
use crate::support::raster::RasterMaterial;

/// The panes of a cell that are lit at some hour.
pub struct LitPanes {
    /// For each house, the highest draw of its lit panes.
    highest_draws: Vec<f32>,
    is_night: bool,
}

impl LitPanes {
    pub fn new(world: &World, cell: CellId, hour: f64) -> Self {
        let lit: Vec<_> = world.lit_panes(hour).filter(|pane| pane.house.cell() == cell).collect();
        let highest = |house| lit.iter().filter(|pane| pane.house == house).map(|pane| pane.draw).fold(-1.0, f32::max);
        let houses = world.houses().filter(|house| house.cell() == cell);
        Self { highest_draws: houses.map(highest).collect(), is_night: runtime::is_night(hour) }
    }

    /// Takes the triangles of the wanted houses out of a mesh. Lit panes come back as a second mesh, with a lit material.
    pub fn split(&self, traced: &TracedMesh, is_wanted: impl Fn(usize) -> bool) -> Vec<(Mesh, Arc<RasterMaterial>)> {
        let is_lit = |trace: &Trace| {
            traced.material.is_pane
                && trace.pane.zip(self.highest_draws.get(trace.house)).is_some_and(|(draw, &highest)| draw <= highest)
        };
        let part = |lit: bool| {
            let triangles = traced.mesh.triangles.iter().zip(&traced.traces);
            let kept = triangles.filter(|(_, trace)| is_wanted(trace.house) && is_lit(trace) == lit);
            let mesh = traced.mesh.subset(kept.map(|(&triangle, _)| triangle));
            let material = || match (lit, traced.material.is_pane && self.is_night) {
                (true, _) => traced.material.lit().into(),
                (false, true) => traced.material.dark().into(),
                (false, false) => traced.material.clone(),
            };
            (!mesh.is_empty()).then(|| (mesh, material()))
        };
        [false, true].into_iter().filter_map(part).collect()
    }
}
