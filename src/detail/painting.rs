//! Paints a kit's proxies into one atlas, and makes models of them.

use glam::Vec4;
use rayon::prelude::*;

use super::atlas::Atlas;
use super::easel::{Chart, Panel};
use super::proxy::Proxy;
use crate::kit::{Aspect, Materials, Model, Part};
use crate::look::Uptake;
use crate::mesh::Mesh;

/// Texels in one level's atlas, before margins. With more, every chart is painted more coarsely.
const MOST_TEXELS: f32 = 9e6;

/// The atlas becomes a material. Each member's models come in the order of its proxies.
pub fn paint(members: &[Vec<&Proxy>], name: &str, margin: u32, materials: &mut Materials) -> Vec<Vec<Model>> {
    let jobs: Vec<Vec<(&Proxy, &Panel)>> = members.iter().map(|proxies| distinct_panels(proxies)).collect();
    let texels = |(proxy, panel): &(&Proxy, &Panel)| panel.lens(proxy.density).size().element_product() as f32;
    let coarsening = (MOST_TEXELS / jobs.iter().flatten().map(texels).sum::<f32>()).sqrt().min(1.0);
    let paint =
        |(proxy, panel): &(&Proxy, &Panel)| proxy.easel.paint(panel, proxy.density * coarsening, |_| (1.0, proxy.glow));
    let charts: Vec<Vec<Option<Chart>>> = jobs.par_iter().map(|jobs| jobs.par_iter().map(paint).collect()).collect();

    let atlas = Atlas::new(charts.iter().flatten().flatten().collect(), margin);
    let solid = atlas.material(name, |image| materials.add_painted(image));
    let [solid, cut_out] = [solid.clone(), Atlas::cut_out(solid)].map(|gltf| materials.add(gltf));
    let (mut indices, mut models) = (0.., Vec::new());
    for ((proxies, jobs), charts) in members.iter().zip(&jobs).zip(&charts) {
        let numbered: Vec<Option<(&Chart, usize)>> =
            charts.iter().map(|chart| chart.as_ref().and_then(|chart| Some((chart, indices.next()?)))).collect();
        let model = |proxy: &&Proxy| {
            let painted = proxy.panels.iter().filter_map(|panel| {
                let (chart, index) = numbered[jobs.iter().position(|(_, other)| shares_chart(panel, other))?]?;
                Some((panel.aspect, chart, atlas.mapped(panel, index)))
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
        models.push(proxies.iter().map(model).collect());
    }
    models
}

/// A wall's faces are the same picture, however its opening is outlined.
fn shares_chart(panel: &Panel, other: &Panel) -> bool {
    (panel.normal, &panel.depths, panel.fill) == (other.normal, &other.depths, other.fill)
        && panel.extent() == other.extent()
}

fn distinct_panels<'p>(proxies: &[&'p Proxy]) -> Vec<(&'p Proxy, &'p Panel)> {
    let mut distinct: Vec<(&Proxy, &Panel)> = Vec::new();
    for (proxy, panel) in proxies.iter().flat_map(|&proxy| proxy.panels.iter().map(move |panel| (proxy, panel))) {
        distinct.extend((!distinct.iter().any(|(_, known)| shares_chart(panel, known))).then_some((proxy, panel)));
    }
    distinct
}
