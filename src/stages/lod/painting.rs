//! Paints a kit's proxies into one atlas, and makes models of them.

use std::sync::Arc;

use glam::Vec4;
use rayon::prelude::*;

use super::atlas::Atlas;
use super::easel::{Chart, Panel};
use super::proxy::Proxy;
use crate::format::gltf::look::Uptake;
use crate::input::kit::{Aspect, MaterialId, Materials, Model, Part};
use crate::support::mesh::Mesh;

/// Texels in one level's atlas, before margins. With more, every chart is painted more coarsely.
const MOST_TEXELS: f32 = 9e6;
const COARSENING_STEPS: f32 = 32.0;

/// A kit's proxies, painted.
pub struct Painting<'p> {
    members: Vec<Sitting<'p>>,
    /// Texels round each chart.
    margin: u32,
}

/// One member's.
struct Sitting<'p> {
    proxies: Vec<&'p Proxy>,
    /// For each distinct panel that is not bare.
    charts: Vec<(&'p Panel, Arc<Chart>)>,
}

/// An atlas, with the materials that show it.
struct Canvas<'c> {
    atlas: Atlas<'c>,
    solid: MaterialId,
    cut_out: MaterialId,
}

impl<'p> Painting<'p> {
    pub fn new(members: Vec<Vec<&'p Proxy>>, margin: u32) -> Self {
        let jobs: Vec<Vec<(&Proxy, usize)>> = members.iter().map(|proxies| distinct_panels(proxies)).collect();
        let texels =
            |&(proxy, index): &(&Proxy, usize)| proxy.panels[index].lens(proxy.density).size().element_product() as f32;
        let room = (MOST_TEXELS / jobs.iter().flatten().map(texels).sum::<f32>()).sqrt().min(1.0);
        // In steps, so that a change to one member seldom repaints them all.
        let coarsening = (room * COARSENING_STEPS).floor().max(1.0) / COARSENING_STEPS;
        let paint = |(proxy, index): (&'p Proxy, usize)| {
            Some((&proxy.panels[index], proxy.chart(index, proxy.density * coarsening)?))
        };
        let sitting = |(proxies, jobs): (_, Vec<_>)| Sitting {
            proxies,
            charts: jobs.into_par_iter().filter_map(paint).collect(),
        };
        Self { members: members.into_par_iter().zip(jobs).map(sitting).collect(), margin }
    }

    /// Each member's models, in the order of its proxies, on one atlas that becomes a material.
    pub fn together(&self, name: &str, grain: u32, materials: &mut Materials) -> Vec<Vec<Model>> {
        let parts: Vec<Atlas> = self.members.iter().map(|member| member.atlas(self.margin)).collect();
        let (canvas, mut next) = (Canvas::new(Atlas::of_parts(&parts, grain), name, materials), 0);
        let models = self.members.iter().map(|member| {
            let first = next;
            next += member.charts.len();
            member.models(&canvas, first)
        });
        models.collect()
    }

    /// The same, with an atlas for each member: what is painted from these takes nothing from any other member.
    pub fn apart(&self, materials: &mut Materials) -> Vec<Vec<Model>> {
        let models = |member: &Sitting| member.models(&Canvas::new(member.atlas(self.margin), "apart", materials), 0);
        self.members.iter().map(models).collect()
    }
}

impl<'c> Canvas<'c> {
    fn new(atlas: Atlas<'c>, name: &str, materials: &mut Materials) -> Self {
        let solid = atlas.material(name, |image| materials.add_painted(image));
        let [solid, cut_out] = [solid.clone(), Atlas::cut_out(solid)].map(|gltf| materials.add(gltf));
        Self { atlas, solid, cut_out }
    }
}

impl Sitting<'_> {
    fn atlas(&self, margin: u32) -> Atlas<'_> {
        Atlas::new(self.charts.iter().map(|(_, chart)| &**chart).collect(), margin)
    }

    /// `first` is the index on the canvas of its first chart.
    fn models(&self, &Canvas { ref atlas, solid, cut_out }: &Canvas, first: usize) -> Vec<Model> {
        let model = |proxy: &&Proxy| {
            let painted = proxy.panels.iter().filter_map(|panel| {
                let index = self.charts.iter().position(|(other, _)| shares_chart(panel, other))?;
                Some((panel.aspect, &*self.charts[index].1, atlas.mapped(panel, first + index)))
            });
            let painted: Vec<(Aspect, &Chart, Mesh)> = painted.collect();
            let part = |aspect, material| {
                let (mut mesh, mut uptake, mut is_pane) = (Mesh::default(), Vec4::ZERO, false);
                for (_, chart, own) in
                    painted.iter().filter(|own| (own.0, own.1.is_cut_out) == (aspect, material == cut_out))
                {
                    mesh.append(own);
                    (uptake, is_pane) = (uptake + chart.uptake, is_pane || chart.glow.is_some());
                }
                Part { material, aspect, is_pane, uptake: Uptake::mean(uptake), mesh }
            };
            let parts = [Aspect::Front, Aspect::Back].map(|aspect| [part(aspect, solid), part(aspect, cut_out)]);
            Model::new(parts.into_iter().flatten().chain(proxy.kept.iter().cloned()).collect())
        };
        self.proxies.iter().map(model).collect()
    }
}

/// A wall's faces are the same picture, however its opening is outlined.
fn shares_chart(panel: &Panel, other: &Panel) -> bool {
    (panel.normal, &panel.depths, panel.fill) == (other.normal, &other.depths, other.fill)
        && panel.extent() == other.extent()
}

/// Each by its proxy, and its index there.
fn distinct_panels<'p>(proxies: &[&'p Proxy]) -> Vec<(&'p Proxy, usize)> {
    let mut distinct: Vec<(&Proxy, usize)> = Vec::new();
    for (proxy, index) in proxies.iter().flat_map(|&proxy| (0..proxy.panels.len()).map(move |index| (proxy, index))) {
        let is_known = distinct.iter().any(|&(other, known)| shares_chart(&proxy.panels[index], &other.panels[known]));
        distinct.extend((!is_known).then_some((proxy, index)));
    }
    distinct
}
