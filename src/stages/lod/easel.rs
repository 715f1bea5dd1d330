//! Paints a flat panel with what lies just in front of it and behind it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};

use crate::format::gltf::look::Uptake;
use crate::format::shapes::Aabb;
use crate::input::kit::{Aspect, MaterialId, Materials};
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::raster::{self, Glimpse, Lens, Scene, Surface, to_srgb};
use crate::support::tolerance::{ON_PLANE, SLIVER_AREA};

/// How bright a room is by day, seen from the street, against the wall round its window.
const INDOORS: f32 = 0.4;
/// Texels a metre. With fewer, a pane is only a few texels, and each needs more samples to get its area right.
const COARSE: f32 = 8.0;
/// Shares of a panel. With less on it, it is a cut-out; and with less again, it is left out.
const SOLID: f32 = 0.75;
const BARE: f32 = 0.02;
/// Texels along a chart's side.
const LONGEST: f32 = 2000.0;

/// Every depth.
pub const THROUGH: Range<f32> = f32::NEG_INFINITY..f32::INFINITY;

/// What to do where there is nothing to paint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fill {
    /// Carry the colours round it on.
    Solid,
    /// The same, but show a dark room within this opening.
    Blind(Aabb),
    /// Leave gaps, if there is much of it.
    Lacy,
    /// Leave gaps, also where there is glass.
    Bars,
}

#[derive(Clone, Debug)]
pub struct Panel {
    pub mesh: Mesh,
    pub normal: Vec3,
    pub aspect: Aspect,
    /// Metres behind its plane that it is painted from.
    pub depths: Range<f32>,
    pub fill: Fill,
}

/// A panel's pictures.
pub struct Chart {
    lens: Lens,
    /// Its alpha is 1, less half the share that takes a house's hue; and 0 in a gap.
    pub color: RgbaImage,
    /// What shines at night, if anything does.
    pub glow: Option<RgbaImage>,
    pub normals: Option<RgbaImage>,
    pub is_cut_out: bool,
    /// For [`Uptake::mean`].
    pub uptake: Vec4,
    /// Metalness and roughness, times the share of the chart that has them; and that share.
    pub finish: Vec3,
}

/// Meshes, ready to be painted from.
pub struct Easel {
    scene: Scene,
    /// Of each mesh, with its metalness and roughness.
    uptakes: Vec<(Uptake, Vec2)>,
    has_relief: bool,
}

#[derive(Clone, Copy, Default)]
struct Texel {
    /// All of these are multiplied by `covered`.
    color: Vec3,
    painted: f32,
    glow: Vec3,
    normal: Vec3,
    /// The share that shows the room behind.
    indoors: f32,
    /// Of a pane.
    draw: Option<f32>,
    covered: f32,
}

impl Panel {
    /// From convex polygons in one plane, wound either way. `None` if they have no area.
    pub fn new(normal: Vec3, polygons: impl IntoIterator<Item = Vec<Vec3>>, depths: Range<f32>) -> Option<Self> {
        let mut mesh = Mesh::default();
        for corners in polygons {
            mesh.add_polygon(corners.into_iter().map(|corner| Vertex::new(corner, normal)));
        }
        let twins = mesh.twins();
        let fronted = mesh.triangles.iter().filter_map(|&[a, b, c]| {
            let area = area_vector(mesh.corners([a, b, c])).dot(normal);
            let triangle = if area > 0.0 { [a, b, c] } else { [a, c, b] };
            (area.abs() > SLIVER_AREA).then(|| triangle.map(|index| twins[index as usize]))
        });
        let mesh = mesh.subset(fronted);
        (!mesh.is_empty()).then_some(Self { mesh, normal, aspect: Aspect::Front, depths, fill: Fill::Solid })
    }

    /// To the right and down, seen from its front.
    pub fn axes(&self) -> [Vec3; 2] {
        let right = Vec3::Y.cross(self.normal).try_normalize().unwrap_or(Vec3::X);
        [right, right.cross(self.normal)]
    }

    /// Along its axes and its normal.
    pub fn extent(&self) -> Aabb {
        let [right, down] = self.axes();
        let flat = |point: Vec3| Vec3::new(point.dot(right), point.dot(down), point.dot(self.normal));
        Aabb::around(self.mesh.vertices.iter().map(|vertex| flat(vertex.position)))
    }

    /// With so many pixels a metre.
    pub fn lens(&self, density: f32) -> Lens {
        let ([right, down], extent) = (self.axes(), self.extent());
        let size = extent.size().truncate();
        let density = density.clamp(1.0 / size.max_element(), LONGEST / size.max_element());
        let corner = right * extent.min.x + down * extent.min.y + self.normal * extent.min.z;
        Lens::square_on(corner, [right, down], density, ((size - ON_PLANE) * density).ceil().as_uvec2().max(UVec2::ONE))
    }
}

impl Chart {
    /// In texels.
    pub fn place(&self, point: Vec3) -> Vec2 {
        self.lens.pixel(point).unwrap_or_default()
    }
}

impl Easel {
    /// With `has_relief`, its charts have normal maps.
    pub fn new(
        meshes: impl IntoIterator<Item = (Mesh, MaterialId, Uptake)>,
        materials: &Materials,
        has_relief: bool,
    ) -> Self {
        let mut known = BTreeMap::<MaterialId, (Arc<raster::Material>, Vec2)>::new();
        let surface = |(mesh, id, uptake)| {
            let shaded = || if has_relief { materials.bumpy(id) } else { materials.shaded(id) };
            let (material, finish) = known.entry(id).or_insert_with(|| (shaded().into(), materials.finish(id)));
            (Surface::new(mesh, material.clone()), (uptake, *finish))
        };
        let (surfaces, uptakes) = meshes.into_iter().map(surface).unzip();
        Self { scene: Scene::unlit(surfaces), uptakes, has_relief }
    }

    /// Metres behind a lens's plane to what stops each of its rays. Glass does not.
    pub fn depths(&self, lens: &Lens) -> Vec<Option<f32>> {
        raster::depths(&self.scene, lens)
    }

    /// `None` for a bare panel. `pane` gives a mesh's draw, for the glow's alpha, and how brightly it shines.
    pub fn paint(&self, panel: &Panel, density: f32, pane: impl Fn(usize) -> (f32, f32)) -> Option<Chart> {
        let lens = panel.lens(density);
        let mut texels = vec![Texel::default(); lens.size().element_product() as usize];
        let (mut uptake, mut finish) = (Vec4::ZERO, Vec3::ZERO);
        let grid = if density < COARSE { 4 } else { 2 };
        raster::survey(
            &self.scene,
            &lens,
            grid,
            panel.depths.clone(),
            self.has_relief,
            |Glimpse { pixel, share, solid, glass }| {
                let is_bars = panel.fill == Fill::Bars;
                let (solid, glass) = (solid.filter(|own| !is_bars || own.glow.is_none()), glass.filter(|_| !is_bars));
                let (Some(front), texel) = (glass.or(solid), &mut texels[pixel]) else { return };
                let behind = solid.map_or(Vec3::ZERO, |solid| solid.color.truncate());
                texel.indoors += glass.filter(|_| solid.is_none()).map_or(0.0, |glass| (1.0 - glass.color.w) * share);
                let color = glass.map_or(behind, |glass| behind.lerp(glass.color.truncate(), glass.color.w));
                let (own, own_finish) = self.uptakes[front.surface];
                finish += own_finish.extend(1.0) * share;
                uptake += own.weighted(share * color.element_sum());
                texel.covered += share;
                texel.color += color * share;
                texel.painted += own.paint * share;
                texel.normal += front.normal * share;
                if let Some(glow) = front.glow {
                    let (draw, brightness) = pane(front.surface);
                    (texel.glow, texel.draw) = (texel.glow + glow * share * brightness, Some(draw));
                }
            },
        );
        let texel_area = lens.footprint(Vec3::ZERO) * lens.footprint(Vec3::ZERO);
        let covered = texels.iter().map(|texel| texel.covered).sum::<f32>() * texel_area / panel.mesh.area();
        let is_cut_out = panel.fill == Fill::Bars || (panel.fill == Fill::Lacy && covered < SOLID);
        if covered < BARE && (is_cut_out || covered == 0.0) {
            return None;
        }
        if let Fill::Blind(opening) = panel.fill {
            blind(&mut texels, &lens, opening);
        }
        let walls: Vec4 = texels.iter().map(|texel| texel.color.extend(texel.covered - texel.indoors)).sum();
        let room = walls.truncate() / walls.w.max(1.0) * INDOORS;
        texels.iter_mut().for_each(|texel| texel.color += room * texel.indoors);
        Some(Chart { uptake, finish, ..self.develop(panel, lens, &texels, is_cut_out) })
    }

    fn develop(&self, panel: &Panel, lens: Lens, texels: &[Texel], is_cut_out: bool) -> Chart {
        let (size, sources) = (lens.size(), nearest_covered(texels, lens.size()));
        let byte = |share: f32| (share * 255.0 + 0.5) as u8;
        let srgb = |color: Vec3, alpha| Rgba([to_srgb(color.x), to_srgb(color.y), to_srgb(color.z), byte(alpha)]);
        let image = |of: &dyn Fn(&Texel, &Texel) -> Rgba<u8>| {
            RgbaImage::from_fn(size.x, size.y, |x, y| {
                let index = (y * size.x + x) as usize;
                of(&texels[index], &texels[sources[index]])
            })
        };
        let color = image(&|own, near| {
            let opacity = if is_cut_out { own.covered } else { 1.0 };
            srgb(near.color / near.covered, opacity * (1.0 - near.painted / near.covered / 2.0))
        });
        let glow = |own: &Texel, _: &Texel| srgb(own.glow / own.covered.max(BARE), own.draw.unwrap_or(1.0));
        let [right, down] = panel.axes();
        let normal = |_: &Texel, near: &Texel| {
            // Never quite edge-on, where an engine would light it from behind.
            let bent = Vec3::new(near.normal.dot(right), -near.normal.dot(down), near.normal.dot(panel.normal));
            let bent = bent.with_z(bent.z.max(0.2 * near.covered)).normalize_or(Vec3::Z) / 2.0 + 0.5;
            Rgba([byte(bent.x), byte(bent.y), byte(bent.z), u8::MAX])
        };
        Chart {
            lens,
            color,
            glow: texels.iter().any(|texel| texel.draw.is_some()).then(|| image(&glow)),
            normals: self.has_relief.then(|| image(&normal)),
            is_cut_out,
            uptake: Vec4::ZERO,
            finish: Vec3::ZERO,
        }
    }
}

fn blind(texels: &mut [Texel], lens: &Lens, opening: Aabb) {
    let seen = Aabb::around(opening.corners().into_iter().filter_map(|corner| Some(lens.pixel(corner)?.extend(0.0))));
    let (low, high) = (seen.min.truncate().as_uvec2(), seen.max.truncate().ceil().as_uvec2().min(lens.size()));
    for index in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| y * lens.size().x + x)) {
        let texel = &mut texels[index as usize];
        (texel.indoors, texel.covered) = (texel.indoors + 1.0 - texel.covered, 1.0);
    }
}

/// For each texel, the one to take its colour from. Filtering would otherwise draw black in from the gaps.
fn nearest_covered(texels: &[Texel], size: UVec2) -> Vec<usize> {
    let width = size.x as usize;
    let mut sources: Vec<_> = (0..texels.len()).map(|index| (texels[index].covered > 0.0).then_some(index)).collect();
    let mut queue: VecDeque<usize> = sources.iter().flatten().copied().collect();
    let mut bare = sources.len() - queue.len();
    while let Some(index) = queue.pop_front().filter(|_| bare > 0) {
        for next in [index.wrapping_sub(1), index + 1, index.wrapping_sub(width), index + width] {
            if sources.get(next) == Some(&None) && (next / width == index / width || next % width == index % width) {
                (sources[next], bare) = (sources[index], bare - 1);
                queue.push_back(next);
            }
        }
    }
    sources.into_iter().map(Option::unwrap_or_default).collect()
}
