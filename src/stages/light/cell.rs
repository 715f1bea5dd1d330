//! Lights the houses of a cell, and packs their patches into the cell's lightmaps.

use glam::{Vec2, Vec3};

use super::atlas::{Atlas, Lightmap, Patch};
use super::house::{HouseLight, Receiver, TEXEL};
use super::indoors::Interior;
use super::obstacles;
use super::ramps::{self, RampColor};
use super::surroundings::Surroundings;
use crate::format::light::Light;
use crate::format::sidecar::ProbeGrid;
use crate::input::kit::{Dimensions, Level};
use crate::input::options::Mode;
use crate::stages::bake::{BakedCell, BakedHouse};
use crate::support::mesh::Mesh;
use crate::support::parallel;

/// About the most texels that a cell's rooms may have. Those of a larger cell are wider, so that any graphics card takes the image.
const MAX_TEXELS: f32 = 6e6;

/// A cell's light, beyond what its vertices and its sidecar hold.
pub struct CellLight {
    /// The lightmap of `lod0`, and that of the other levels.
    lightmaps: [Lightmap; 2],
    mode: Mode,
    /// For each house, the light on the back and the front of each leaf.
    pub leaves: Vec<Vec<[Light; 2]>>,
    /// The UVs in `lod0`'s lightmap of the first texel of a ramp, and of the next along both axes.
    ramp: [Vec2; 2],
}

impl CellLight {
    /// The lightmap of a level, where `None` is the far block. A level of instances has none.
    pub fn lightmap(&self, level: Option<Level>) -> Option<&Lightmap> {
        let has_lightmap = self.mode == Mode::Merged || level.is_none();
        has_lightmap.then(|| &self.lightmaps[usize::from(level != Some(Level::Lod0))])
    }

    /// The UVs at which `lod0`'s lightmap has some light.
    pub fn uv_of(&self, light: Light) -> Vec2 {
        let [first, next] = self.ramp;
        first + (next - first) * ramps::coordinates(light)
    }
}

/// One house's share of the cell's light.
struct LitHouse {
    patches: Vec<Patch>,
    /// The index of the patch of each mesh that has one, level by level and then for the far block.
    patch_indices: Vec<usize>,
    leaves: Vec<[Light; 2]>,
    probes: Vec<ProbeGrid>,
}

/// Gives a cell's meshes their `light_uv`, or in instanced mode their mean light, and gives its sidecar the probes.
/// `surroundings` has an entry for each house, in order.
pub fn cell(cell: &mut BakedCell, surroundings: &[Surroundings], size: Dimensions, mode: Mode) -> CellLight {
    // 1. Light each house.
    let squares: usize = cell.houses.iter().map(|house| house.assembly.squares.len()).sum();
    let area = squares as f32 * size.square * (2.0 * size.square + 2.0 * size.storey);
    let texel = TEXEL.max((area / MAX_TEXELS).sqrt());
    let mut facets = cell.far.meshes_by_house(cell.houses.len());
    let houses = cell.houses.iter_mut().zip(&mut facets).zip(surroundings);
    let mut lit = parallel::map(houses, |((house, facets), surroundings)| {
        light_house(house, facets, surroundings, (size, texel), mode)
    });

    // 2. Pack the patches. The first is a ramp for the leaves, which belong to no one house.
    let ramp = RampColor::nearest_to(Vec3::ZERO).ramp();
    let atlas = Atlas::new(&Vec::from_iter([&ramp].into_iter().chain(lit.iter().flat_map(|house| &house.patches))));

    // 3. Turn each vertex's place on its patch into UVs.
    let mut first_patch = 1;
    for ((house, facets), lit) in cell.houses.iter_mut().zip(&mut facets).zip(&lit) {
        let near_count = if mode == Mode::Merged { house.levels[0].len() } else { 0 };
        let levels =
            house.levels.iter_mut().flatten().filter(|_| mode == Mode::Merged).map(|surface| &mut surface.mesh);
        let meshes = levels.chain(facets.iter_mut().map(|facet| &mut **facet));
        for (index, (mesh, patch)) in meshes.zip(&lit.patch_indices).enumerate() {
            let mapping =
                atlas.mapping(first_patch + patch, if index < near_count { atlas.size } else { atlas.outdoor_size });
            for vertex in &mut mesh.vertices {
                vertex.light_uv = mapping(vertex.light_uv);
            }
        }
        first_patch += lit.patches.len();
    }

    cell.sidecar.probes = lit.iter_mut().flat_map(|house| std::mem::take(&mut house.probes)).collect();
    let lightmaps = rayon::join(|| atlas.lightmap(atlas.size), || atlas.lightmap(atlas.outdoor_size)).into();
    let ramp = [Vec2::ZERO, Vec2::ONE].map(atlas.mapping(0, atlas.size));
    CellLight { lightmaps, mode, leaves: lit.into_iter().map(|house| house.leaves).collect(), ramp }
}

fn light_house(
    house: &mut BakedHouse,
    facets: &mut [&mut Mesh],
    surroundings: &Surroundings,
    (size, texel): (Dimensions, f32),
    mode: Mode,
) -> LitHouse {
    let interior = Interior { obstacles: obstacles::of(house), tints: house.colors.room_brightness() };
    let light = HouseLight::new(house.site, &house.assembly, interior, surroundings, size);
    let BakedHouse { levels, placed_models, .. } = house;
    let mut receivers = Vec::new();
    for (surfaces, models) in levels.iter_mut().zip(placed_models) {
        receivers.extend(surfaces.iter_mut().map(|surface| Receiver {
            mesh: &mut surface.mesh,
            room: surface.room,
            kind: Some(models[surface.model].placement.member.spec.kind),
        }));
    }
    let means = if mode == Mode::Instanced { light.means(&mut std::mem::take(&mut receivers)) } else { Vec::new() };
    receivers.extend(facets.iter_mut().map(|mesh| Receiver { mesh, room: None, kind: None }));
    let (patches, patch_indices) = light.paint(&mut receivers, texel);
    for (surface, mean) in levels.iter_mut().flatten().zip(means) {
        surface.light = Some(mean);
    }
    let leaves = house.assembly.doors.iter().map(|door| light.on_leaf(door)).collect();
    LitHouse { patches, patch_indices, leaves, probes: light.probes() }
}
