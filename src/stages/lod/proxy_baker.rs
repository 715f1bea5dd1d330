//! Paints a flat panel by rendering the triangles that lie just in front of it and behind it.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};

use super::chart_image::ChartImage;
use super::panel::{Chart, Fill, Panel};
use crate::format::gltf::look::Uptake;
use crate::format::shapes::Aabb;
use crate::input::kit::{MaterialId, Materials};
use crate::support::mesh::Mesh;
use crate::support::raster::{self, Camera, PixelFragment, Scene, Surface, to_srgb};
use crate::support::sorted::SortedMap;

/// How bright a room looks from the street by day, as a share of the brightness of the wall round its window.
const ROOM_BRIGHTNESS: f32 = 0.4;
/// Under this many texels a metre, a pane is only a few texels, and each texel takes more samples to get its area
/// right.
const COARSE_DENSITY: f32 = 8.0;
/// A [`Fill::CutOutIfSparse`] panel is a cut-out if the model covers less than this share of it.
const MIN_SOLID_COVERAGE: f32 = 0.75;
/// A cut-out panel is left out if the model covers less than this share of it.
const MIN_COVERAGE: f32 = 0.02;
/// The least that a texel's normal points out of its panel, before it is normalised. A normal that was edge-on could
/// make an engine light the texel from behind.
const MIN_NORMAL_Z: f32 = 0.2;

/// Holds the meshes that panels are painted from.
pub struct ProxyBaker {
    scene: Scene,
    /// The properties of each mesh that the rasteriser does not report, in the order of the scene's surfaces.
    properties: Vec<MeshProperties>,
    has_normal_maps: bool,
}

#[derive(Clone, Copy)]
struct MeshProperties {
    uptake: Uptake,
    metal_roughness: Vec2,
}

/// How a pane is painted into a chart's glow texture.
#[derive(Clone, Copy)]
pub struct PaneLight {
    /// The random number that decides whether the pane is lit. It is stored in the texture's alpha.
    pub draw: f32,
    /// How brightly the pane shines, from 0 to 1.
    pub brightness: f32,
}

/// The sums over one texel's samples. Each sample is weighted by its share of the texel, so a sum must be divided by
/// `coverage` to give a mean.
#[derive(Clone, Copy, Default)]
struct Texel {
    color: Vec3,
    /// The share of the texel that takes a house's hue.
    tinted: f32,
    glow: Vec3,
    normal: Vec3,
    /// The share of the texel that shows the room behind the panel.
    indoors: f32,
    /// The random draw of the pane that the texel shows, if it shows one.
    draw: Option<f32>,
    /// The share of the texel that shows anything.
    coverage: f32,
}

/// A panel's texels, with the sums over the whole panel that become [`Chart`]'s fields.
struct Samples {
    texels: Vec<Texel>,
    uptake: Vec4,
    metal_roughness_sum: Vec3,
}

impl ProxyBaker {
    pub fn new(
        meshes: impl IntoIterator<Item = (Mesh, MaterialId, Uptake)>,
        materials: &Materials,
        has_normal_maps: bool,
    ) -> Self {
        let mut known = SortedMap::<MaterialId, (Arc<raster::RasterMaterial>, Vec2)>::new();
        let surface = |(mesh, id, uptake)| {
            let shaded =
                || if has_normal_maps { materials.for_raster_with_normal_map(id) } else { materials.for_raster(id) };
            let (material, metal_roughness) =
                known.entry(id).or_insert_with(|| (shaded().into(), materials.mean_metallic_roughness(id)));
            (Surface::new(mesh, material.clone()), MeshProperties { uptake, metal_roughness: *metal_roughness })
        };
        let (surfaces, properties) = meshes.into_iter().map(surface).unzip();
        Self { scene: Scene::unlit(surfaces), properties, has_normal_maps }
    }

    /// For each pixel of a camera, the distance in metres from its plane to the first surface that is not glass.
    pub fn depths(&self, camera: &Camera) -> Vec<Option<f32>> {
        raster::depths(&self.scene, camera)
    }

    /// Paints a panel with `density` texels a metre. `pane_light` is given the index of a mesh that is a pane. Returns
    /// `None` if there is nothing, or almost nothing, to paint.
    pub fn paint(&self, panel: &Panel, density: f32, pane_light: impl Fn(usize) -> PaneLight) -> Option<Chart> {
        let camera = panel.camera(density);
        let samples_across = if density < COARSE_DENSITY { 4 } else { 2 };
        let mut samples = Samples {
            texels: vec![Texel::default(); camera.size().element_product() as usize],
            uptake: Vec4::ZERO,
            metal_roughness_sum: Vec3::ZERO,
        };
        raster::visit_fragments(
            &self.scene,
            &camera,
            samples_across,
            panel.depths.clone(),
            self.has_normal_maps,
            |sample| self.add_sample(&mut samples, sample, panel.fill, &pane_light),
        );

        let texel_area = camera.footprint(Vec3::ZERO) * camera.footprint(Vec3::ZERO);
        let coverage = samples.texels.iter().map(|texel| texel.coverage).sum::<f32>() * texel_area / panel.mesh.area();
        let is_cut_out =
            panel.fill == Fill::GlazingBars || (panel.fill == Fill::CutOutIfSparse && coverage < MIN_SOLID_COVERAGE);
        if coverage < MIN_COVERAGE && (is_cut_out || coverage == 0.0) {
            return None;
        }
        if let Fill::DarkRoom(opening) = panel.fill {
            fill_opening(&mut samples.texels, &camera, opening);
        }
        shade_room(&mut samples.texels);
        Some(self.resolve(panel, camera, &samples, is_cut_out))
    }

    #[inline]
    fn add_sample(
        &self,
        samples: &mut Samples,
        sample: PixelFragment,
        fill: Fill,
        pane_light: impl Fn(usize) -> PaneLight,
    ) {
        let PixelFragment { pixel, share, mut solid, mut glass } = sample;
        if fill == Fill::GlazingBars {
            solid = solid.filter(|solid| solid.glow.is_none());
            glass = None;
        }
        let Some(front) = glass.or(solid) else { return };
        let texel = &mut samples.texels[pixel];
        let mut color = solid.map_or(Vec3::ZERO, |solid| solid.color.truncate());
        if let Some(glass) = glass {
            color = color.lerp(glass.color.truncate(), glass.color.w);
            if solid.is_none() {
                texel.indoors += (1.0 - glass.color.w) * share;
            }
        }
        let MeshProperties { uptake, metal_roughness } = self.properties[front.surface];
        samples.metal_roughness_sum += metal_roughness.extend(1.0) * share;
        samples.uptake += uptake.weighted(share * color.element_sum());
        texel.coverage += share;
        texel.color += color * share;
        texel.tinted += uptake.paint * share;
        texel.normal += front.normal * share;
        if let Some(glow) = front.glow {
            let light = pane_light(front.surface);
            texel.glow += glow * share * light.brightness;
            texel.draw = Some(light.draw);
        }
    }

    /// Turns the sums of the samples into a chart's images.
    fn resolve(&self, panel: &Panel, camera: Camera, samples: &Samples, is_cut_out: bool) -> Chart {
        let texels = &samples.texels;
        let size = camera.size();
        let nearest = nearest_covered(texels, size);
        let byte = |share: f32| (share * 255.0 + 0.5) as u8;
        let srgb = |color: Vec3, alpha| Rgba([to_srgb(color.x), to_srgb(color.y), to_srgb(color.z), byte(alpha)]);
        // Each pixel is made from its texel and from the nearest covered texel, which is the same one outside a gap.
        let image = |pixel: &dyn Fn(&Texel, &Texel) -> Rgba<u8>| {
            ChartImage(RgbaImage::from_fn(size.x, size.y, |x, y| {
                let index = (y * size.x + x) as usize;
                pixel(&texels[index], &texels[nearest[index]])
            }))
        };
        let color = |texel: &Texel, covered: &Texel| {
            let opacity = if is_cut_out { texel.coverage } else { 1.0 };
            srgb(covered.color / covered.coverage, opacity * (1.0 - covered.tinted / covered.coverage / 2.0))
        };
        let glow =
            |texel: &Texel, _: &Texel| srgb(texel.glow / texel.coverage.max(MIN_COVERAGE), texel.draw.unwrap_or(1.0));
        let [right, down] = panel.axes();
        let normal = |_: &Texel, covered: &Texel| {
            let outward = covered.normal.dot(panel.normal).max(MIN_NORMAL_Z * covered.coverage);
            let in_tangent_space = Vec3::new(covered.normal.dot(right), -covered.normal.dot(down), outward);
            let encoded = in_tangent_space.normalize_or(Vec3::Z) / 2.0 + 0.5;
            Rgba([byte(encoded.x), byte(encoded.y), byte(encoded.z), u8::MAX])
        };
        Chart {
            camera,
            color: image(&color),
            glow: texels.iter().any(|texel| texel.draw.is_some()).then(|| image(&glow)),
            normals: self.has_normal_maps.then(|| image(&normal)),
            is_cut_out,
            uptake: samples.uptake,
            metal_roughness_sum: samples.metal_roughness_sum,
        }
    }
}

/// Makes the uncovered share of each texel within an opening show the room behind it.
fn fill_opening(texels: &mut [Texel], camera: &Camera, opening: Aabb) {
    let corners = opening.corners().into_iter().filter_map(|corner| Some(camera.pixel(corner)?.extend(0.0)));
    let on_chart = Aabb::around(corners);
    let low = on_chart.min.truncate().as_uvec2();
    let high = on_chart.max.truncate().ceil().as_uvec2().min(camera.size());
    for y in low.y..high.y {
        for x in low.x..high.x {
            let texel = &mut texels[(y * camera.size().x + x) as usize];
            texel.indoors = texel.indoors + 1.0 - texel.coverage;
            texel.coverage = 1.0;
        }
    }
}

/// Colours the share of each texel that shows the room with a darker shade of the panel's mean colour.
fn shade_room(texels: &mut [Texel]) {
    let wall: Vec4 = texels.iter().map(|texel| texel.color.extend(texel.coverage - texel.indoors)).sum();
    let room = wall.truncate() / wall.w.max(1.0) * ROOM_BRIGHTNESS;
    for texel in texels {
        texel.color += room * texel.indoors;
    }
}

/// The index of the nearest covered texel to each texel. Gaps take their colour from there, since texture filtering
/// would otherwise bleed black out of them.
fn nearest_covered(texels: &[Texel], size: UVec2) -> Vec<usize> {
    let width = size.x as usize;
    let mut nearest: Vec<_> = (0..texels.len()).map(|index| (texels[index].coverage > 0.0).then_some(index)).collect();
    let mut queue: VecDeque<usize> = nearest.iter().flatten().copied().collect();
    let mut unfilled = nearest.len() - queue.len();
    while unfilled > 0
        && let Some(index) = queue.pop_front()
    {
        for next in [index.wrapping_sub(1), index + 1, index.wrapping_sub(width), index + width] {
            let is_in_line = || next / width == index / width || next % width == index % width;
            if nearest.get(next) == Some(&None) && is_in_line() {
                nearest[next] = nearest[index];
                unfilled -= 1;
                queue.push_back(next);
            }
        }
    }
    nearest.into_iter().map(Option::unwrap_or_default).collect()
}
