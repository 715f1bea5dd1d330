//! Lights a ground tile, relative to its origin.

use glam::{UVec2, UVec3, Vec2, Vec3, Vec3Swizzles};

use super::atlas::{Atlas, Lightmap, Patch, Texel, texel};
use super::contact;
use super::irradiance::Irradiance;
use super::occluder::OccluderForm;
use super::outdoors::{MAX_DEPTH, Outdoors, Vicinity};
use super::ramps::{self, RampColor};
use super::surroundings::Surroundings;
use super::vertex_lighter::VertexLighter;
use crate::format::cell::CELL_SIZE;
use crate::format::shapes::{Aabb, Frame};
use crate::format::sidecar::{GROUND_PROBE_HEIGHT, ProbeGrid};
use crate::stages::ground::{BakedTile, TileLevel, TilePlan};
use crate::support::mesh::{Mesh, Vertex};

const SIDE: f32 = CELL_SIZE as f32;
/// The number of spaces between texels along a side of the tile. The outermost texels lie on the sides, so two tiles have the
/// same ones there.
const STEPS: u32 = 128;
/// How many of those steps make one texel at `lod0`, `lod1` and `far`.
const STRIDES: [u32; 3] = [1, 2, 4];
/// The side of a square of texels or of probes that share one list of what is near, in metres.
const PATCH_SIDE: f32 = 4.0;
/// How far over the ground its light is taken, in metres.
const GROUND_GAP: f32 = 0.05;
/// The share of light that is lost at the foot of a wall, beyond what the wall hides of the sky.
const FOOT_SHADE: f32 = 0.45;
/// How far the shade at a wall's foot reaches, in metres.
const FOOT_REACH: f32 = 1.1;
const _: () = assert!(FOOT_REACH <= MAX_DEPTH, "a wider shade would end abruptly at the sides of patches and tiles");
/// The distance between the probes, and between the points that props take their light from, in metres.
const PROBE_SPACING: f32 = 2.0;
/// How many vertices of props share one list of what is near. Those of one prop follow each other.
const VERTEX_RUN: usize = 48;

/// The lightmaps of a tile's `lod0`, `lod1` and `far`.
pub type TileLight = [Lightmap; 3];

/// Gives a tile's meshes their `light_uv`, and its sidecar the probes.
pub fn tile(tile: &mut BakedTile, surroundings: &Surroundings) -> TileLight {
    let plan = tile.plan;
    let place = |surroundings| Outdoors::new(surroundings, &[], plan.id.origin(), Frame::new(Vec3::ZERO, 0.0));
    let outdoors = place(surroundings);
    let ground = ground_texels(plan, &outdoors);

    // A prop is in the box that stands for it, so props and probes take only the shade of houses.
    let of_houses = surroundings.occluders.iter().filter(|occluder| occluder.form != OccluderForm::Prop);
    let without_props = Surroundings { occluders: of_houses.copied().collect(), lamps: surroundings.lamps.clone() };
    let outdoors = place(&without_props);
    tile.sidecar.probes = Some(probes(plan, &outdoors));

    let mut lighter = VertexLighter::new(&outdoors, PROBE_SPACING);
    let (far_ground, far_props) = tile.far.vertices.split_at_mut(tile.far_ground_vertices);
    let levels = [vertices_of(&mut tile.lod0), vertices_of(&mut tile.lod1), [vec![far_ground], vec![far_props]]];
    let mut strides = STRIDES.into_iter();
    levels.map(|level| light_level(level, &ground, strides.next().unwrap_or(1), &mut lighter))
}

/// The vertices of a level's ground, and those of its props.
fn vertices_of(level: &mut TileLevel) -> [Vec<&mut [Vertex]>; 2] {
    fn vertices<T>((_, mesh): &mut (T, Mesh)) -> &mut [Vertex] {
        &mut mesh.vertices
    }
    [level.ground.iter_mut().map(vertices).collect(), level.props.iter_mut().map(vertices).collect()]
}

fn on_ground(plan: &TilePlan, at: Vec2) -> Vec3 {
    at.extend(plan.height(at.as_dvec2()) as f32).xzy()
}

/// What is near each square of [`PATCH_SIDE`], row by row.
struct Vicinities<'o>(Vec<Vicinity<'o>>);

impl<'o> Vicinities<'o> {
    const COLUMNS: u32 = (SIDE / PATCH_SIDE) as u32;

    fn new(plan: &TilePlan, outdoors: &'o Outdoors) -> Self {
        let near = |index: u32| {
            let corner = UVec2::new(index % Self::COLUMNS, index / Self::COLUMNS).as_vec2() * PATCH_SIDE;
            let corners =
                [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|step| on_ground(plan, corner + step * PATCH_SIDE));
            let bounds = Aabb::around(corners);
            // The ground between the corners may be higher or lower.
            outdoors.near(Aabb::new(bounds.min - Vec3::Y * PATCH_SIDE, bounds.max + Vec3::Y * PATCH_SIDE))
        };
        Self((0..Self::COLUMNS * Self::COLUMNS).map(near).collect())
    }

    fn at(&self, point: Vec2) -> &Vicinity<'o> {
        let UVec2 { x: column, y: row } = (point / PATCH_SIDE).as_uvec2().min(UVec2::splat(Self::COLUMNS - 1));
        &self.0[(row * Self::COLUMNS + column) as usize]
    }
}

/// The texels of the ground at `lod0`, row by row. The ground is lit as if it were level, since an engine shades its slopes.
fn ground_texels(plan: &TilePlan, outdoors: &Outdoors) -> Vec<Texel> {
    let vicinities = Vicinities::new(plan, outdoors);
    let place = |step: UVec2| {
        let at = step.as_vec2() * (SIDE / STEPS as f32);
        (vicinities.at(at), on_ground(plan, at) + Vec3::Y * GROUND_GAP)
    };
    let grid = |side: u32| (0..side * side).map(move |index| UVec2::new(index % side, index / side));
    // The sky's light changes slowly over most of the ground. So it is worked out at every second texel, and those between take
    // the mean of their neighbours' if these agree. A texel on a side has neighbours only on that side, so tiles still match.
    let coarse = Vec::from_iter(grid(STEPS / 2 + 1).map(|step| {
        let (near, point) = place(2 * step);
        near.light_on(point, Vec3::Y)
    }));
    let at_step = |step: UVec2| {
        let (near, point) = place(step);
        let neighbours = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| {
            let UVec2 { x: column, y: row } = (step + corner) / 2;
            coarse[(row * (STEPS / 2 + 1) + column) as usize]
        });
        let light =
            if step % 2 == UVec2::ZERO { neighbours[0] } else { near.light_between(neighbours, point, Vec3::Y) };
        let lost = FOOT_SHADE * contact::falloff(near.distance_to_walls(point, FOOT_REACH) / FOOT_REACH);
        texel(light.unwrap_or_default().outdoors().dimmed(1.0 - lost))
    };
    grid(STEPS + 1).map(at_step).collect()
}

fn probes(plan: &TilePlan, outdoors: &Outdoors) -> ProbeGrid {
    let vicinities = Vicinities::new(plan, outdoors);
    let columns = (SIDE / PROBE_SPACING) as u32 + 1;
    ProbeGrid::new(Vec3::ZERO, Vec3::splat(PROBE_SPACING), UVec3::new(columns, 1, columns), &mut |point| {
        vicinities.at(point.xz()).light_at(on_ground(plan, point.xz()) + Vec3::Y * GROUND_PROBE_HEIGHT).outdoors()
    })
}

/// Maps a level's ground onto every `stride`th of the `texels`, and its props onto ramps.
fn light_level(
    [ground, props]: [Vec<&mut [Vertex]>; 2],
    texels: &[Texel],
    stride: u32,
    lighter: &mut VertexLighter,
) -> Lightmap {
    let rows = texels.chunks(STEPS as usize + 1).step_by(stride as usize);
    let texels = rows.flat_map(|row| row.iter().step_by(stride as usize)).copied().collect();
    let surface = Patch { size: UVec2::splat(STEPS / stride + 1), texels, is_outdoors: true };

    let mut sum = Irradiance::default();
    let mut props = Vec::from_iter(props.into_iter().flat_map(|vertices| vertices.chunks_mut(VERTEX_RUN)));
    for run in &mut props {
        let near = lighter.near(Aabb::around(run.iter().map(|vertex| vertex.position)));
        for vertex in run.iter_mut() {
            let light = lighter.light_on(&near, vertex.position, vertex.normal);
            vertex.light_uv = ramps::coordinates(light.outdoors());
            sum += light;
        }
    }
    let atlas = Atlas::new(&[&surface, &RampColor::nearest_to(sum.lamps).ramp()]);
    let [to_surface, to_ramp] = [0, 1].map(|patch| atlas.mapping(patch, atlas.size));
    for vertex in ground.into_iter().flatten() {
        let share = (vertex.position.xz() / SIDE).clamp(Vec2::ZERO, Vec2::ONE);
        vertex.light_uv = to_surface(share * (STEPS / stride) as f32);
    }
    for vertex in props.into_iter().flatten() {
        vertex.light_uv = to_ramp(vertex.light_uv);
    }
    atlas.lightmap(atlas.size)
}
