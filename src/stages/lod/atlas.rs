//! Packs charts into one set of images, so that all that is painted at a level takes one draw.

use glam::{UVec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};

use super::chart_image::ChartImage;
use super::panel::{Chart, Panel};
use crate::format::gltf::look::Uptake;
use crate::format::gltf::{Material, Painted};
use crate::input::kit::Image;
use crate::support::mesh::Mesh;
use crate::support::parallel;
use crate::support::sorted::StableSort;

/// The alpha under which a texel of a cut-out is a gap. It is below 0.5, the alpha of paint that takes a house's hue.
const ALPHA_CUTOFF: f64 = 0.3;
/// The side of a GPU's compressed block, in texels. An atlas's sides are multiples of it.
const COMPRESSED_BLOCK: u32 = 4;
/// The number of steps from 0 to 1 that a painted material's factors are rounded to. They are coarse, so that a change
/// to one member seldom changes every cell.
const FACTOR_STEPS: f64 = 20.0;

/// Picks one of a chart's images: its colour, its glow or its normals.
type Layer = fn(&Chart) -> Option<&ChartImage>;

/// Makes an image of a name and its pixels: [`Image::painted`], or [`Image::unencoded`] if it will not be written.
pub type ToImage = fn(String, RgbaImage) -> Image;

/// Charts, each with its place in one image.
pub struct Atlas<'c> {
    charts: Vec<&'c Chart>,
    /// Where each chart's top left texel is in the atlas.
    corners: Vec<UVec2>,
    size: UVec2,
    /// The width of the border round each chart, in texels. It repeats the chart's edge, so that mip-maps do not mix
    /// one chart with the next.
    margin: u32,
}

impl<'c> Atlas<'c> {
    pub fn new(charts: Vec<&'c Chart>, margin: u32) -> Self {
        let sizes: Vec<UVec2> = charts.iter().map(|chart| padded_size(chart, margin)).collect();
        let (corners, size) = pack_on_shelves(&sizes, COMPRESSED_BLOCK);
        Self { charts, corners: corners.into_iter().map(|corner| corner + margin).collect(), size, margin }
    }

    /// Packs several atlases into one. Each gets a block whose sides are multiples of `grain` texels. A part that changes
    /// within its block then moves no other, and the cells without it keep their bytes.
    pub fn of_parts(parts: &[Self], grain: u32) -> Self {
        let parts: Vec<&Self> = parts.iter().filter(|part| !part.charts.is_empty()).collect();
        let blocks: Vec<UVec2> = parts.iter().map(|part| part.size.map(|side| side.next_multiple_of(grain))).collect();
        let (starts, size) = pack_on_shelves(&blocks, grain);
        let corners =
            parts.iter().zip(starts).flat_map(|(part, start)| part.corners.iter().map(move |&corner| corner + start));
        Self {
            charts: parts.iter().flat_map(|part| &part.charts).copied().collect(),
            corners: corners.collect(),
            size,
            margin: parts.first().map_or(0, |part| part.margin),
        }
    }

    /// A panel's mesh, mapped onto the chart with this index.
    pub fn mapped(&self, panel: &Panel, index: usize) -> Mesh {
        let chart = self.charts[index];
        let mut mesh = panel.mesh.clone();
        for vertex in &mut mesh.vertices {
            vertex.uv[0] = (chart.texel_at(vertex.position) + self.corners[index].as_vec2()) / self.size.as_vec2();
            vertex.tangent = if chart.normals.is_some() { panel.axes()[0].extend(1.0) } else { Vec4::ZERO };
        }
        mesh
    }

    /// Draws the atlas's images, and makes the material that shows them. `add_texture` is given each image, and returns
    /// the index of its texture.
    pub fn material(&self, name: &str, to_image: ToImage, mut add_texture: impl FnMut(Image) -> usize) -> Material {
        // Each layer has an ending for its image's name, and a colour for the texels that no chart covers.
        let layers: [(&str, [u8; 4], Layer); 3] = [
            ("", [128, 128, 128, 255], |chart| Some(&chart.color)),
            ("-glow", [0, 0, 0, 255], |chart| chart.glow.as_ref()),
            ("-normals", [128, 128, 255, 255], |chart| chart.normals.as_ref()),
        ];
        let paint = |(ending, blank, layer)| {
            let pixels = self.image(Rgba(blank), layer)?;
            Some(to_image(format!("{name}{ending}"), pixels))
        };
        let mut images: Vec<Option<Image>> = parallel::map(layers, paint);
        let [color_map, glow_map, normal_map] = std::array::from_fn(|layer| images[layer].take().map(&mut add_texture));

        let uptake = Uptake::mean(self.charts.iter().map(|chart| chart.uptake).sum());
        // These are the weighted sums of metalness and of roughness, and the sum of the weights.
        let sums: Vec3 = self.charts.iter().map(|chart| chart.metal_roughness_sum).sum();
        let weight = sums.z.max(f32::MIN_POSITIVE);
        let rounded = |factor: f32| (f64::from(factor) * FACTOR_STEPS).round() / FACTOR_STEPS;
        Material::painted(Painted {
            name,
            color_map,
            glow_map,
            normal_map,
            metallic: rounded(sums.x / weight),
            roughness: rounded(sums.y / weight),
            tint: rounded(uptake.saturation),
        })
    }

    /// The version of an atlas's material for charts that have gaps.
    pub fn cut_out(material: Material) -> Material {
        let name = format!("{}-cut-out", material.name());
        material.masked(name, ALPHA_CUTOFF)
    }

    /// Copies one layer of every chart into an image. Returns `None` if no chart has that layer.
    fn image(&self, blank: Rgba<u8>, layer: Layer) -> Option<RgbaImage> {
        let mut atlas = None;
        for (chart, &corner) in self.charts.iter().zip(&self.corners) {
            let Some(ChartImage(image)) = layer(chart) else { continue };
            let atlas = atlas.get_or_insert_with(|| RgbaImage::from_pixel(self.size.x, self.size.y, blank));
            let padded = padded_size(chart, self.margin);
            let last = UVec2::from(image.dimensions()) - 1;
            let (from, _) = image.as_chunks::<4>();
            let (to, _) = atlas.as_chunks_mut::<4>();
            // A texel in the margin takes the colour of the chart's nearest one.
            let nearest = |place: u32, last: u32| place.saturating_sub(self.margin).min(last) as usize;
            for y in 0..padded.y {
                let row = &from[nearest(y, last.y) * image.width() as usize..];
                let first = ((corner.y - self.margin + y) * self.size.x + corner.x - self.margin) as usize;
                for (x, texel) in (0..padded.x).zip(&mut to[first..]) {
                    *texel = row[nearest(x, last.x)];
                }
            }
        }
        atlas
    }
}

/// Packs rectangles in rows, the tallest first. Returns each rectangle's corner, and the size of the whole, whose sides
/// are multiples of `grain`.
fn pack_on_shelves(sizes: &[UVec2], grain: u32) -> (Vec<UVec2>, UVec2) {
    let area: u32 = sizes.iter().map(|size| size.element_product()).sum();
    let widest = sizes.iter().map(|size| size.x).max().unwrap_or(0);
    let width = area.isqrt().max(widest).max(grain).next_power_of_two();
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.stable_sort_by_key(|&index| std::cmp::Reverse(sizes[index].y));
    let mut corners = vec![UVec2::ZERO; sizes.len()];
    // For each shelf, the corner at which its next rectangle would go.
    let mut shelves = Vec::<UVec2>::new();
    let mut height = 0;
    for index in order {
        let shelf = shelves.iter().position(|end| end.x + sizes[index].x <= width).unwrap_or_else(|| {
            shelves.push(UVec2::new(0, height));
            height += sizes[index].y;
            shelves.len() - 1
        });
        corners[index] = shelves[shelf];
        shelves[shelf].x += sizes[index].x;
    }
    let used = shelves.iter().map(|end| end.x).max().unwrap_or(0);
    (corners, UVec2::new(used, height).map(|side| side.max(1).next_multiple_of(grain)))
}

/// A chart's size with its margins, rounded up to a multiple of two margins.
fn padded_size(chart: &Chart, margin: u32) -> UVec2 {
    UVec2::from(chart.color.0.dimensions()).map(|side| (side + 2 * margin).next_multiple_of(2 * margin))
}
