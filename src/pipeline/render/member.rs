//! One member of a kit, alone on a floor that is ruled in metres.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};

use super::town::{positions_of, surface};
use super::{Framing, Picture, Settings, marks, sky};
use crate::format::shapes::Aabb;
use crate::input::kit::{Kit, Level, Member};
use crate::runtime::is_night;
use crate::support::mesh::{Mesh, area_vector};
use crate::support::raster::{self, Bearing, Canvas, GroundPlane, RasterMaterial, Scene, Srgb8};

const MEMBER: Framing =
    Framing { from: Bearing { azimuth: 32.0, elevation: 24.0 }, fov: 22.0, fill: 0.78, size: UVec2::splat(280) };
/// The size in pixels of the picture of a model. A report may show hundreds.
const MODEL_SIZE: [u32; 2] = [208, 176];
/// The floor's linear colour.
const FLOOR: Vec3 = Vec3::new(0.5, 0.5, 0.495);
/// The linear colour of a block-out.
const CLAY: Vec3 = Vec3::new(0.62, 0.36, 0.16);
/// How far the floor stays under a member, in metres. A member may be a flat sheet, which would z-fight with it.
const CLEARANCE: f32 = 0.005;

/// Takes pictures of a kit's members.
pub struct MemberRenderer<'k> {
    pub(super) kit: &'k Kit,
}

type Meshes = Vec<(Mesh, Arc<RasterMaterial>)>;

impl<'k> MemberRenderer<'k> {
    pub fn new(kit: &'k Kit) -> Self {
        Self { kit }
    }

    /// Draws one level of a member, with the outlines of `boxes` over it.
    pub(super) fn member(&self, member: &Member, level: Level, boxes: &[Aabb], settings: &Settings) -> Canvas {
        let meshes = member.model(level).parts.iter().map(|part| {
            let material = self.kit.materials.for_raster(part.material);
            let is_lit = part.is_pane && is_night(settings.hour);
            (part.mesh.clone(), if is_lit { material.lit() } else { material }.into())
        });
        draw_on_floor(meshes.collect(), member.bounds, boxes, settings)
    }

    /// Draws a member from the front and from behind, side by side, with the outlines of `boxes` over it.
    pub fn marked(&self, member: &Member, boxes: &[Aabb]) -> Picture {
        let mut pair = Canvas::new(MEMBER.size * UVec2::new(2, 1), Srgb8([0; 3]));
        for side in 0..2 {
            let azimuth = Some(MEMBER.from.azimuth + 180.0 * f64::from(side));
            let view = self.member(member, Level::Lod0, boxes, &Settings { azimuth, ..Settings::default() });
            pair.paste(&view, UVec2::X * MEMBER.size.x * side);
        }
        let middle = Vec2::X * MEMBER.size.x as f32;
        pair.line(middle, middle.with_y(MEMBER.size.y as f32), 2.0, Srgb8([255; 3]));
        Picture(pair)
    }

    /// Draws meshes whose materials are not a kit's.
    pub fn model(meshes: Vec<(Mesh, RasterMaterial)>) -> Picture {
        let bounds = meshes.iter().map(|(mesh, _)| mesh.bounds()).fold(Aabb::EMPTY, Aabb::union);
        let meshes = meshes.into_iter().map(|(mesh, material)| (mesh, material.into())).collect();
        Picture(draw_on_floor(meshes, bounds, &[], &Settings { size: Some(MODEL_SIZE), ..Settings::default() }))
    }

    /// Draws a mesh that has no material, in the colour of clay.
    pub fn block_out(mesh: &Mesh) -> Picture {
        let mut clay = RasterMaterial::plain(CLAY);
        clay.is_double_sided = true;
        Picture(draw_on_floor(vec![(mesh.clone(), clay.into())], mesh.bounds(), &[], &Settings::default()))
    }
}

/// Draws meshes on the ruled floor. The picture takes in `bounds`, so that every level of a member is framed alike.
fn draw_on_floor(meshes: Meshes, bounds: Aabb, boxes: &[Aabb], settings: &Settings) -> Canvas {
    let drawn = Aabb::around(meshes.iter().flat_map(|(mesh, _)| positions_of(mesh)).chain([Vec3::ZERO]));
    let whole = boxes.iter().fold(bounds.union(drawn), |whole, &outlined| whole.union(outlined)).grown(CLEARANCE);
    let from = settings.bearing(Framing { from: best_side(&meshes), ..MEMBER }, 0.0);
    let camera = settings.camera(MEMBER, from, &whole.corners());
    let ground = Some(GroundPlane { height: whole.min.y, holes: Vec::new(), paint: Box::new(ruled) });
    let scene = Scene::new(meshes.into_iter().map(surface).collect(), sky::studio(settings.hour, from));
    let mut canvas = raster::render(&Scene { ground, ..scene }, &camera);
    marks::pivot(&mut canvas, &camera, whole.size().length());
    marks::boxes(&mut canvas, &camera, boxes);
    canvas
}

/// The side to draw a member from. It is the front, unless far more shows from behind or below, as it does of half a
/// partition or of a ceiling.
fn best_side(meshes: &Meshes) -> Bearing {
    const FAR_MORE: f32 = 1.8;
    let shown = |from: Bearing| -> f32 {
        let faces = meshes.iter().flat_map(|(mesh, _)| mesh.faces());
        let toward = from.direction();
        faces.map(|face| area_vector(face).dot(toward).max(0.0)).sum()
    };
    let front = MEMBER.from;
    let others =
        [Bearing { azimuth: front.azimuth + 180.0, ..front }, Bearing { elevation: -front.elevation, ..front }];
    others.into_iter().find(|&other| shown(other) > FAR_MORE * shown(front)).unwrap_or(front)
}

/// The floor's colour at a point, for a pixel that is `footprint` metres across. A line runs along every whole metre.
fn ruled(at: Vec2, footprint: f32) -> Vec3 {
    const LINE_DARKNESS: f32 = 0.25;
    let on_line = (1.0 - (at - at.round()).abs().min_element() / footprint).max(0.0);
    // The lines fade out where they are only four pixels apart.
    let fade = (1.0 - 4.0 * footprint).max(0.0);
    FLOOR * (1.0 - LINE_DARKNESS * on_line * fade)
}
