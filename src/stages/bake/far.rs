//! The far block: each house's hull, painted from its `lod2`, with the windows that are lit.

use std::ops::Range;

use serde_json::{Value, json};

use super::batches::{Batch, Placed, Tag};
use super::pieces::{Piece, pane_draw};
use super::{BakedHouse, surfaces};
use crate::format::gltf::look::Uptake;
use crate::format::shapes::Frame;
use crate::input::kit::{Aspect, Kind, Kit, Level, Texture};
use crate::input::plan::Plan;
use crate::stages::assemble::{Assembly, Finish, Owner, Placement};
use crate::stages::lod::{Atlas, Chart, Easel, Panel, pixel_at};
use crate::support::mesh::Mesh;

/// Metres behind a facet that it is painted from.
const DEPTHS: Range<f32> = -0.7..0.7;
/// Pixels across a texel, where the block first shows. Only walls have anything on them that shows from there.
const WALL_TEXEL: f32 = 1.25;
const OTHER_TEXEL: f32 = 2.0;
/// Texels a metre, however near it starts.
const MOST_DENSITY: f32 = 8.0;

pub struct FarBlock {
    facets: Vec<(Mesh, Frame, Tag)>,
    /// Its texture indices are into `textures`.
    pub material: Value,
    pub textures: Vec<Texture>,
}

impl FarBlock {
    pub fn batch(&self) -> Batch<'_> {
        self.facets.iter().map(|&(ref mesh, frame, tag)| Placed { mesh, frame, tag }).collect()
    }
}

fn finish_of(kind: Kind) -> Finish {
    match kind {
        Kind::Slope | Kind::Roof | Kind::Ridge | Kind::Eave | Kind::Verge => Finish::Slope,
        Kind::Deck | Kind::Slab => Finish::Deck,
        Kind::Chimney => Finish::Chimney,
        _ => Finish::Wall,
    }
}

fn is_hull(kind: Kind) -> bool {
    use Kind::*;
    kind.is_wall() || matches!(kind, Gable | GableEnd | Slope | Roof | Deck | Slab | Chimney)
}

/// A facet that has nothing near it to be painted from is inside the house, and is left out.
pub fn paint(assembly: &Assembly, lod2: &[Piece], plan: &Plan, kit: &Kit, distance: f32) -> Vec<(Panel, Chart)> {
    // The hull needs its colours even if a kit draws nothing of its walls or roofs at `lod2`.
    let is_missed = |own: &&Placement| {
        own.owner(Aspect::Front) == Owner::Shell
            && is_hull(own.member.spec.kind)
            && own.member.model(Level::Lod2).parts.is_empty()
    };
    let missed: Vec<Piece> =
        assembly.placements.iter().filter(is_missed).map(|own| Piece::new(own, &own.member.full)).collect();
    let lod2: Vec<Piece> = lod2.iter().map(|own| Piece::new(&own.placement, &own.placement.member.for_far)).collect();
    let mut painted = Vec::new();
    for finish in [Finish::Wall, Finish::Slope, Finish::Deck, Finish::Chimney] {
        let belongs = |kind: Kind| finish_of(kind) == finish || (kind, finish) == (Kind::Decoration, Finish::Slope);
        let pieces = lod2.iter().chain(&missed).filter(|piece| belongs(piece.placement.member.spec.kind));
        let mut parts: Vec<_> = pieces.flat_map(|piece| piece.parts().map(move |(part, _)| (piece, part))).collect();
        if finish == Finish::Chimney {
            // The block is opaque, and glass against the sky looks more like nothing than like a solid.
            parts.retain(|(_, part)| !kit.materials[part.material].pbr().is_glass());
        }
        let meshes = parts.iter().map(|&(piece, part)| (surfaces::placed(piece, part), part.material, part.uptake));
        let easel = Easel::new(meshes, &kit.materials, false);
        let pane = |index: usize| {
            let (draw, is_pane) = (pane_draw(plan, parts[index].0.placement.at), parts[index].1.is_pane);
            if is_pane { (draw, f32::from(draw < plan.look.lit_share())) } else { (1.0, 0.0) }
        };
        let density = (pixel_at(distance) * if finish == Finish::Wall { WALL_TEXEL } else { OTHER_TEXEL }).recip();
        for facet in assembly.hull.iter().filter(|facet| facet.finish == finish) {
            let panel = Panel::new(facet.normal, [facet.corners.clone()], DEPTHS);
            painted
                .extend(panel.and_then(|panel| {
                    easel.paint(&panel, density.min(MOST_DENSITY), pane).map(|chart| (panel, chart))
                }));
        }
    }
    painted
}

pub fn block(houses: &[BakedHouse]) -> FarBlock {
    let atlas = Atlas::new(houses.iter().flat_map(|house| &house.far).map(|(_, chart)| chart).collect(), 1);
    let (mut mapped, mut textures) = (Vec::new(), Vec::new());
    let facets = houses.iter().enumerate().flat_map(|(index, house)| house.far.iter().map(move |own| (index, own)));
    for (number, (house, (panel, chart))) in facets.enumerate() {
        let (site, mut mesh) = (houses[house].site, atlas.mapped(panel, number));
        surfaces::tint(&mut mesh, site.plan.look, Uptake::mean(chart.uptake));
        // Its glow has only the panes that are lit, so it is itself always lit.
        mapped.push((mesh, site.frame, Tag { look: site.plan.look, house, pane: chart.glow.as_ref().map(|_| 0.0) }));
    }
    let material = atlas.material("far", |image| {
        textures.push(Texture::clamped(image));
        json!({ "index": textures.len() - 1 })
    });
    FarBlock { facets: mapped, material, textures }
}
