//! The far block is a cell's most distant level. It is each house's hull, painted from the house's `lod2` with the
//! windows that are lit.

use std::ops::Range;

use super::batches::{Batch, BatchMesh, VertexTag};
use super::placed_models::PlacedModel;
use super::{BakedHouse, surfaces};
use crate::format::gltf::Material;
use crate::format::gltf::look::Uptake;
use crate::format::shapes::Frame;
use crate::input::kit::{Aspect, Image, Kind, Kit, Level, Texture};
use crate::input::plan::Plan;
use crate::stages::assemble::{Assembly, Finish, Owner, Placement, pane_draw};
use crate::stages::lod::{Atlas, Chart, PaneLight, Panel, ProxyBaker, pixel_size_at};
use crate::support::mesh::Mesh;

/// A facet is painted with the triangles that lie within this range of distances behind it, in metres.
const PAINTED_DEPTHS: Range<f32> = -0.7..0.7;
/// The width of a wall's texel in screen pixels, at the distance where the far block starts.
const WALL_TEXEL: f32 = 1.25;
/// The width of any other facet's texel in screen pixels. Only walls have detail that shows from that far.
const OTHER_TEXEL: f32 = 2.0;
/// The most texels a metre, however near the far block starts.
const MAX_DENSITY: f32 = 8.0;

/// The hulls of all of a cell's houses, with the one material that draws them.
pub struct FarBlock {
    facets: Vec<(Mesh, Frame, VertexTag)>,
    /// The block's material, whose texture indices refer to `textures`.
    pub material: Material,
    pub textures: Vec<Texture>,
}

impl FarBlock {
    /// The meshes of each house's facets, in that house's frame.
    pub fn meshes_by_house(&mut self, house_count: usize) -> Vec<Vec<&mut Mesh>> {
        let mut meshes = Vec::from_iter((0..house_count).map(|_| Vec::new()));
        for (mesh, _, tag) in &mut self.facets {
            meshes[tag.house].push(mesh);
        }
        meshes
    }

    pub fn batch(&self) -> Batch<'_> {
        self.facets.iter().map(|&(ref mesh, frame, tag)| BatchMesh { mesh, frame, tag }).collect()
    }
}

/// Whether members of this kind are painted onto the hull's facets that have this finish.
fn is_painted_on(kind: Kind, finish: Finish) -> bool {
    match kind {
        kind if kind.is_roofing() || kind.is_roof_edge() => finish == Finish::Slope,
        Kind::Deck | Kind::Slab => finish == Finish::Deck,
        Kind::Chimney => finish == Finish::Chimney,
        Kind::Decoration => finish == Finish::Wall || finish == Finish::Slope,
        _ => finish == Finish::Wall,
    }
}

fn is_hull(kind: Kind) -> bool {
    use Kind::*;
    kind.is_wall() || kind.is_roofing() || matches!(kind, Gable | GableEnd | Deck | Slab | Chimney)
}

/// The models that a house's hull is painted from.
fn source_models<'k>(assembly: &Assembly<'k>, lod2: &[PlacedModel<'k>]) -> Vec<PlacedModel<'k>> {
    let drawn = lod2.iter().map(|placed| PlacedModel::new(&placed.placement, &placed.placement.member.far_source));
    // The hull needs its colours even if a kit draws nothing of its walls or roofs at `lod2`.
    let is_undrawn = |placement: &&Placement| {
        placement.owner(Aspect::Front) == Owner::Shell
            && is_hull(placement.member.spec.kind)
            && placement.member.model(Level::Lod2).parts.is_empty()
    };
    let undrawn = assembly.placements.iter().filter(is_undrawn);
    drawn.chain(undrawn.map(|placement| PlacedModel::new(placement, &placement.member.full))).collect()
}

/// Paints the facets of one house's hull, to be seen from `distance` metres and beyond. A facet with nothing near it to
/// paint is inside the house, and is left out.
pub fn paint<'k>(
    assembly: &Assembly<'k>,
    lod2: &[PlacedModel<'k>],
    plan: &Plan,
    kit: &Kit,
    distance: f32,
) -> Vec<(Panel, Chart)> {
    let sources = source_models(assembly, lod2);
    let mut painted = Vec::new();
    for finish in [Finish::Wall, Finish::Slope, Finish::Deck, Finish::Chimney] {
        let models = sources.iter().filter(|placed| is_painted_on(placed.placement.member.spec.kind, finish));
        let mut parts: Vec<_> = models.flat_map(|placed| placed.parts().map(move |(part, _)| (placed, part))).collect();
        if finish == Finish::Chimney {
            // The block is opaque, and glass against the sky looks more like nothing than like a solid.
            parts.retain(|(_, part)| !kit.materials[part.material].pbr().is_glass());
        }
        let meshes = parts.iter().map(|&(placed, part)| (placed.mesh_in_house(part), part.material, part.uptake));
        let baker = ProxyBaker::new(meshes, &kit.materials, false);
        let pane_light = |index: usize| {
            let (placed, part) = parts[index];
            if !part.is_pane {
                return PaneLight { draw: 1.0, brightness: 0.0 };
            }
            let draw = pane_draw(plan, placed.placement.at);
            PaneLight { draw, brightness: f32::from(draw < plan.look.lit_share()) }
        };
        let texel = if finish == Finish::Wall { WALL_TEXEL } else { OTHER_TEXEL };
        let density = (pixel_size_at(distance) * texel).recip().min(MAX_DENSITY);
        for facet in assembly.hull.iter().filter(|facet| facet.finish == finish) {
            if let Some(panel) = Panel::new(facet.normal, [facet.corners.clone()], PAINTED_DEPTHS)
                && let Some(chart) = baker.paint(&panel, density, pane_light)
            {
                painted.push((panel, chart));
            }
        }
    }
    painted
}

/// Packs the painted facets of a cell's houses into one atlas.
pub fn block(houses: &[BakedHouse]) -> FarBlock {
    let atlas = Atlas::new(houses.iter().flat_map(|house| &house.far).map(|(_, chart)| chart).collect(), 1);
    let mut mapped = Vec::new();
    for (house, BakedHouse { site, far, .. }) in houses.iter().enumerate() {
        for (panel, chart) in far {
            let mut mesh = atlas.mapped(panel, mapped.len());
            surfaces::tint(&mut mesh, site.plan.look.tint(Uptake::mean(chart.uptake)));
            // The glow texture holds only the panes that are lit, so the facet gets a draw of 0, which is always lit.
            let pane = chart.glow.as_ref().map(|_| 0.0);
            mapped.push((mesh, site.frame, VertexTag { look: site.plan.look, house, pane }));
        }
    }
    let mut textures = Vec::new();
    let material = atlas.material("far", Image::painted, |image| {
        textures.push(Texture::clamped(image));
        textures.len() - 1
    });
    FarBlock { facets: mapped, material, textures }
}
