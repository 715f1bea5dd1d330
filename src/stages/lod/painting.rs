//! Paints the panels of a kit's proxies, packs the charts into atlases, and makes a model of each proxy.

use glam::Vec4;

use super::atlas::{Atlas, ToImage};
use super::panel::{Chart, Panel};
use super::proxy::Proxy;
use crate::format::gltf::look::Uptake;
use crate::input::kit::{Aspect, Image, MaterialId, Materials, Model, Part};
use crate::support::mesh::Mesh;
use crate::support::parallel;

/// The most texels in one level's atlas, not counting margins. If the charts need more, all are painted more coarsely.
const MAX_TEXELS: f32 = 9e6;
/// The factor by which the charts are coarsened is rounded down to one of this many steps. A change to one member then
/// seldom changes the factor, which would repaint every member.
const COARSENING_STEPS: f32 = 32.0;

/// The proxies of every member of a kit, with their charts.
pub struct PaintedProxies<'p> {
    members: Vec<MemberCharts<'p>>,
    /// The margin round each chart in an atlas, in texels.
    margin: u32,
}

/// The proxies of one member, with their charts.
struct MemberCharts<'p> {
    proxies: Vec<&'p Proxy>,
    /// A chart for each distinct panel that has something on it.
    charts: Vec<(&'p Panel, Chart)>,
}

/// An atlas, with the two materials that draw it.
struct AtlasMaterials<'c> {
    atlas: Atlas<'c>,
    solid: MaterialId,
    cut_out: MaterialId,
}

impl<'p> PaintedProxies<'p> {
    /// Paints every panel. `members` holds a list of proxies for each member of the kit.
    pub fn new(members: Vec<Vec<&'p Proxy>>, margin: u32, materials: &Materials) -> Self {
        let panels: Vec<Vec<(&Proxy, usize)>> = members.iter().map(|proxies| distinct_panels(proxies)).collect();
        let texels = |&(proxy, index): &(&Proxy, usize)| {
            proxy.shape.panels[index].camera(proxy.density_of(index)).size().element_product() as f32
        };
        let scale_to_fit = (MAX_TEXELS / panels.iter().flatten().map(texels).sum::<f32>()).sqrt().min(1.0);
        let coarsening = (scale_to_fit * COARSENING_STEPS).floor().max(1.0) / COARSENING_STEPS;
        let paint = |(proxy, index): (&'p Proxy, usize)| {
            Some((&proxy.shape.panels[index], proxy.chart(index, proxy.density_of(index) * coarsening, materials)?))
        };
        let paint_member = |(proxies, panels): (_, Vec<_>)| MemberCharts {
            proxies,
            charts: parallel::map(panels, paint).into_iter().flatten().collect(),
        };
        Self { members: parallel::map(members.into_iter().zip(panels), paint_member), margin }
    }

    /// Packs all the charts into one atlas, and adds its materials to `materials`. Returns each member's models, in the
    /// order of its proxies. Each member's block of the atlas is a multiple of `alignment` texels on each side.
    pub fn on_shared_atlas(&self, name: &str, alignment: u32, materials: &mut Materials) -> Vec<Vec<Model>> {
        let blocks: Vec<Atlas> = self.members.iter().map(|member| member.atlas(self.margin)).collect();
        let atlas = AtlasMaterials::new(Atlas::of_parts(&blocks, alignment), name, Image::painted, materials);
        let mut models = Vec::new();
        let mut first_chart = 0;
        for member in &self.members {
            models.push(member.models(&atlas, first_chart));
            first_chart += member.charts.len();
        }
        models
    }

    /// Returns each member's models on an atlas that holds only that member's charts. Anything that is later painted
    /// from one of these models then depends on no other member.
    pub fn on_separate_atlases(&self, materials: &mut Materials) -> Vec<Vec<Model>> {
        let models = |member: &MemberCharts| {
            member.models(&AtlasMaterials::new(member.atlas(self.margin), "apart", Image::unencoded, materials), 0)
        };
        self.members.iter().map(models).collect()
    }
}

impl<'c> AtlasMaterials<'c> {
    fn new(atlas: Atlas<'c>, name: &str, to_image: ToImage, materials: &mut Materials) -> Self {
        let solid = atlas.material(name, to_image, |image| materials.add_painted(image));
        let [solid, cut_out] = [solid.clone(), Atlas::cut_out(solid)].map(|gltf| materials.add(gltf));
        Self { atlas, solid, cut_out }
    }
}

impl MemberCharts<'_> {
    fn atlas(&self, margin: u32) -> Atlas<'_> {
        Atlas::new(self.charts.iter().map(|(_, chart)| chart).collect(), margin)
    }

    /// A model for each of the member's proxies. `first_chart` is the index of the member's first chart in the atlas.
    fn models(&self, atlas: &AtlasMaterials, first_chart: usize) -> Vec<Model> {
        self.proxies.iter().map(|proxy| self.model(proxy, atlas, first_chart)).collect()
    }

    /// A proxy's model. It joins the panels into one part for each aspect and material, and adds the kept geometry.
    fn model(&self, proxy: &Proxy, materials: &AtlasMaterials, first_chart: usize) -> Model {
        let AtlasMaterials { ref atlas, solid, cut_out } = *materials;
        let part = |aspect, material| {
            let mut mesh = Mesh::default();
            let mut uptake = Vec4::ZERO;
            let mut is_pane = false;
            for panel in proxy.shape.panels.iter().filter(|panel| panel.aspect == aspect) {
                let Some(index) = self.charts.iter().position(|(other, _)| shares_chart(panel, other)) else {
                    continue;
                };
                let (_, chart) = &self.charts[index];
                if chart.is_cut_out == (material == cut_out) {
                    mesh.append(&atlas.mapped(panel, first_chart + index));
                    uptake += chart.uptake;
                    is_pane |= chart.glow.is_some();
                }
            }
            Part {
                material,
                aspect,
                is_over_storey: false,
                is_pane,
                is_cloth: false,
                uptake: Uptake::mean(uptake),
                mesh,
            }
        };
        let parts = [Aspect::Front, Aspect::Back].map(|aspect| [part(aspect, solid), part(aspect, cut_out)]);
        Model::new(parts.into_iter().flatten().chain(proxy.shape.kept.iter().cloned()).collect())
    }
}

/// Whether two panels of one member would be painted the same. The faces of a wall's two proxies are, for example,
/// although their openings have different outlines.
fn shares_chart(panel: &Panel, other: &Panel) -> bool {
    panel.normal == other.normal
        && panel.depths == other.depths
        && panel.fill == other.fill
        && panel.extent() == other.extent()
}

/// The panels that need a chart, leaving out any that can share an earlier panel's. Each is given as its proxy and its
/// index among that proxy's panels.
fn distinct_panels<'p>(proxies: &[&'p Proxy]) -> Vec<(&'p Proxy, usize)> {
    let mut distinct: Vec<(&Proxy, usize)> = Vec::new();
    for &proxy in proxies {
        for (index, panel) in proxy.shape.panels.iter().enumerate() {
            if !distinct.iter().any(|&(other, known)| shares_chart(panel, &other.shape.panels[known])) {
                distinct.push((proxy, index));
            }
        }
    }
    distinct
}
