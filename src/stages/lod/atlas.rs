//! Packs charts into one set of images, so that all that is painted at a level takes one draw.

use glam::{UVec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::easel::{Chart, Panel};
use crate::format::gltf::look::Uptake;
use crate::input::kit::Image;
use crate::support::mesh::Mesh;

/// Below the alpha of paint that takes the hue, which is a half.
const CUTOFF: f64 = 0.3;

/// One of a chart's pictures.
type Layer = fn(&Chart) -> Option<&RgbaImage>;

pub struct Atlas<'c> {
    charts: Vec<&'c Chart>,
    /// Of each chart's first texel.
    corners: Vec<UVec2>,
    size: UVec2,
    /// Texels round each chart, in which its edge is repeated so that mip-maps do not mix it with the next.
    margin: u32,
}

impl<'c> Atlas<'c> {
    pub fn new(charts: Vec<&'c Chart>, margin: u32) -> Self {
        let (corners, size) = shelved(&charts.iter().map(|chart| slot(chart, margin)).collect::<Vec<_>>(), 4);
        Self { charts, corners: corners.into_iter().map(|corner| corner + margin).collect(), size, margin }
    }

    /// Gives each part a block of whole `grain`s. A part that changes within its block then moves no other, and the
    /// cells without it keep their bytes.
    pub fn of_parts(parts: &[Self], grain: u32) -> Self {
        let parts: Vec<&Self> = parts.iter().filter(|part| !part.charts.is_empty()).collect();
        let blocks: Vec<UVec2> = parts.iter().map(|part| part.size.map(|side| side.next_multiple_of(grain))).collect();
        let (starts, size) = shelved(&blocks, grain);
        let corners =
            parts.iter().zip(starts).flat_map(|(part, start)| part.corners.iter().map(move |&own| own + start));
        Self {
            charts: parts.iter().flat_map(|part| &part.charts).copied().collect(),
            corners: corners.collect(),
            size,
            margin: parts.first().map_or(0, |part| part.margin),
        }
    }

    /// A panel's mesh, mapped onto the chart with this index.
    pub fn mapped(&self, panel: &Panel, index: usize) -> Mesh {
        let (chart, mut mesh) = (self.charts[index], panel.mesh.clone());
        for vertex in &mut mesh.vertices {
            vertex.uv[0] = (chart.place(vertex.position) + self.corners[index].as_vec2()) / self.size.as_vec2();
            vertex.tangent = if chart.normals.is_some() { panel.axes()[0].extend(1.0) } else { Vec4::ZERO };
        }
        mesh
    }

    /// A glTF material. `add` is given each image, and returns the slot that refers to it.
    pub fn material(&self, name: &str, mut add: impl FnMut(Image) -> Value) -> Value {
        let layers: [(&str, [u8; 4], Layer); 3] = [
            ("", [128, 128, 128, 255], |chart| Some(&chart.color)),
            ("-glow", [0, 0, 0, 255], |chart| chart.glow.as_ref()),
            ("-normals", [128, 128, 255, 255], |chart| chart.normals.as_ref()),
        ];
        let paint = |(ending, blank, of)| Some(Image::painted(format!("{name}{ending}"), self.image(Rgba(blank), of)?));
        let images: Vec<Option<Image>> = layers.into_par_iter().map(paint).collect();
        let mut slots = images.into_iter().map(|image| image.map(&mut add));
        let [color, glow, normals] = std::array::from_fn(|_| slots.next().flatten());
        let uptake = Uptake::mean(self.charts.iter().map(|chart| chart.uptake).sum());
        let finish: Vec3 = self.charts.iter().map(|chart| chart.finish).sum();
        // In coarse steps, so that a change to one member seldom changes every cell.
        let step = |share: f32| (f64::from(share) * 20.0).round() / 20.0;
        let [metalness, roughness] = [finish.x, finish.y].map(|sum| step(sum / finish.z.max(f32::MIN_POSITIVE)));
        let mut material = json!({
            "name": name,
            // Eaves, parapets and cut edges leave single sheets in view.
            "doubleSided": true,
            "pbrMetallicRoughness": { "metallicFactor": metalness, "roughnessFactor": roughness },
            "extras": { "painted": true, "tint": step(uptake.saturation) },
        });
        if let Some(color) = color {
            material["pbrMetallicRoughness"]["baseColorTexture"] = color;
        }
        if let Some(glow) = glow {
            (material["emissiveTexture"], material["extras"]["pane"]) = (glow, true.into());
        }
        if let Some(normals) = normals {
            material["normalTexture"] = normals;
        }
        material
    }

    /// The same material, with gaps.
    pub fn cut_out(mut material: Value) -> Value {
        material["name"] = format!("{}-cut-out", material["name"].as_str().unwrap_or_default()).into();
        (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), CUTOFF.into());
        material
    }

    fn image(&self, blank: Rgba<u8>, of: Layer) -> Option<RgbaImage> {
        let mut atlas = None;
        for (chart, &corner) in self.charts.iter().zip(&self.corners) {
            let Some(image) = of(chart) else { continue };
            let atlas = atlas.get_or_insert_with(|| RgbaImage::from_pixel(self.size.x, self.size.y, blank));
            let (slot, last) = (slot(chart, self.margin), UVec2::from(image.dimensions()) - 1);
            let (from, (to, _)) = (image.as_chunks::<4>().0, atlas.as_chunks_mut::<4>());
            let inside = |place: u32, last: u32| place.saturating_sub(self.margin).min(last) as usize;
            for y in 0..slot.y {
                let row = &from[inside(y, last.y) * image.width() as usize..];
                let first = ((corner.y - self.margin + y) * self.size.x + corner.x - self.margin) as usize;
                (0..slot.x).zip(&mut to[first..]).for_each(|(x, texel)| *texel = row[inside(x, last.x)]);
            }
        }
        atlas
    }
}

/// On shelves, the tallest first. Gives each one's corner, and the size of all in whole `grain`s, since block
/// compression wants whole blocks.
fn shelved(slots: &[UVec2], grain: u32) -> (Vec<UVec2>, UVec2) {
    let area: u32 = slots.iter().map(|slot| slot.element_product()).sum();
    let widest = slots.iter().map(|slot| slot.x).max().unwrap_or(0);
    let width = area.isqrt().max(widest).max(grain).next_power_of_two();
    let mut order: Vec<usize> = (0..slots.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(slots[index].y));
    let (mut corners, mut shelves, mut height) = (vec![UVec2::ZERO; slots.len()], Vec::<UVec2>::new(), 0);
    for index in order {
        let shelf = shelves.iter().position(|end| end.x + slots[index].x <= width).unwrap_or_else(|| {
            shelves.push(UVec2::new(0, height));
            height += slots[index].y;
            shelves.len() - 1
        });
        corners[index] = shelves[shelf];
        shelves[shelf].x += slots[index].x;
    }
    let used = shelves.iter().map(|end| end.x).max().unwrap_or(0);
    (corners, UVec2::new(used, height).map(|side| side.max(1).next_multiple_of(grain)))
}

fn slot(chart: &Chart, margin: u32) -> UVec2 {
    UVec2::from(chart.color.dimensions()).map(|side| (side + 2 * margin).next_multiple_of(2 * margin))
}
