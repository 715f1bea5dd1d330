//! The ground in a picture. It is the bake's tiles. Where a bake has none, the houses stand on a plain backdrop, which has
//! the shape of `terrain.bin` if there is one.

use glam::{Affine3A, DVec3, Vec3, Vec3Swizzles};

use super::PreviewError;
use super::foreground::without_foreground;
use super::source::TownSource;
use super::town::{FoundHouse, TownRenderer};
use crate::format::shapes::Aabb;
use crate::runtime::{CellId, Distances, HeightMap, House, Level};
use crate::support::mesh::{Mesh, Vertex};
use crate::support::parallel;
use crate::support::raster::{Bearing, GroundPlane, RasterMaterial, Surface};
use crate::support::tolerance::PROBE;

/// The linear colour of the backdrop.
const BACKDROP: Vec3 = Vec3::new(0.3, 0.3, 0.28);
/// How far the backdrop lies under the lowest ground, in metres.
const BACKDROP_DEPTH: f32 = 0.5;
/// The spacing of the terrain mesh's vertices near the subject, in metres.
const TERRAIN_PITCH: f64 = 0.75;
/// The distance from the subject to the edge of the terrain mesh, in metres.
const TERRAIN_REACH: f64 = 3000.0;
/// How far above the ground a line of sight must stay, in metres.
const SIGHT_CLEARANCE: f64 = 1.5;

/// What a picture's ground is drawn for.
#[derive(Clone, Copy)]
pub struct GroundView<'a> {
    /// The point of the world round which the tiles are finest.
    pub focus: DVec3,
    /// The finest level that a tile is drawn at.
    pub level: Level,
    /// Whether a tall prop at a point of the scene would hide the subject.
    pub is_in_front: &'a (dyn Fn(Vec3) -> bool + Sync),
    /// Whether a house is in the picture. Any other gets a plain base, which covers its hole in the ground.
    pub is_drawn: &'a (dyn Fn(House) -> bool + Sync),
}

impl<S: TownSource> TownRenderer<S> {
    /// Loads the terrain, and the ground tiles that are at most `reach` tiles from the house's cell.
    pub(super) fn load_ground(&self, found: &mut FoundHouse, reach: u8) -> Result<(), PreviewError> {
        found.world.set_flat_terrain(found.world.houses().map(|house| house.origin().y).fold(f64::MAX, f64::min));
        if let Some(map) = self.0.terrain()? {
            found.world.set_height_map(map);
        }
        let home = found.cell;
        let is_near = |tile: &CellId| cells_apart(*tile, home) <= reach;
        self.0.tiles().into_iter().filter(is_near).try_for_each(|tile| self.0.load_tile(&mut found.world, tile))
    }

    /// The surfaces of the ground that [`Self::load_ground`] has loaded, and the backdrop under them.
    pub(super) fn ground(
        &self,
        found: &FoundHouse,
        view: GroundView,
    ) -> Result<(Vec<Surface>, GroundPlane), PreviewError> {
        let tiles = parallel::try_map(found.world.ground_tiles(), |tile| self.tile(found, tile, view))?;
        let mut surfaces: Vec<Surface> = tiles.into_iter().flatten().collect();
        if !surfaces.is_empty() {
            let left_out = found.world.houses().filter(|&house| !(view.is_drawn)(house));
            surfaces.extend(left_out.filter_map(|house| base(house, found)));
        } else if let Some(map) = found.world.height_map() {
            surfaces.push(terrain_mesh(map, view.focus, found));
        }
        let Some(lowest) = surfaces.iter().map(|surface| surface.bounds().min.y).reduce(f32::min) else {
            let cuts = found.world.houses().flat_map(|house| house.terrain_cut());
            let holes = cuts.map(|ring| ring.iter().map(|corner| found.local(corner.extend(0.0).xzy()).xz()).collect());
            let height = found.world.ground_height(view.focus) as f32;
            return Ok((surfaces, GroundPlane { holes: holes.collect(), ..backdrop(height) }));
        };
        // The backdrop must not show in a cellar either.
        let floors = found.world.rooms().map(|room| found.local(room.stand()).y);
        Ok((surfaces, backdrop(floors.fold(lowest, f32::min) - BACKDROP_DEPTH)))
    }

    fn tile(&self, found: &FoundHouse, tile: CellId, view: GroundView) -> Result<Vec<Surface>, PreviewError> {
        let level = picture_level(tile, view.focus, view.level);
        let mut surfaces = Vec::new();
        for traced in self.0.tile_meshes(tile, level)?.iter() {
            let mut mesh = traced.mesh.clone();
            mesh.transform(Affine3A::from_translation(found.local(tile.origin())));
            if traced.is_props && mesh.bounds().corners().into_iter().any(view.is_in_front) {
                let ground = |point: Vec3| found.world.ground_height(found.cell.origin() + point.as_dvec3()) as f32;
                mesh = without_foreground(&mesh, view.is_in_front, ground);
            }
            surfaces.push(Surface::new(mesh, traced.material.clone()));
        }
        Ok(surfaces)
    }
}

/// The Chebyshev distance between two cells or tiles.
pub fn cells_apart(a: CellId, b: CellId) -> u8 {
    a.i.abs_diff(b.i).max(a.j.abs_diff(b.j))
}

/// The level to draw a cell or a tile at. It keeps the `finest` level for longer than in a game, since a picture's
/// camera may be far from its subject.
pub fn picture_level(id: CellId, focus: DVec3, finest: Level) -> Level {
    match Distances::default().level(id, focus) {
        Level::Lod1 => finest,
        level => level.max(finest),
    }
}

/// A plain block for each of a house's collision boxes that lie under its ground floor.
fn base(house: House, found: &FoundHouse) -> Option<Surface> {
    let floor = house.rooms().find(|room| room.storey() == 0)?.stand().y;
    let mut mesh = Mesh::default();
    for solid in house.solids().filter(|solid| solid.center.y + solid.half.y < floor + f64::from(PROBE)) {
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [normal, across, up] = [0, 1, 2].map(|offset| DVec3::AXES[(axis + offset) % 3]);
            let corner = |[u, v]: [f64; 2]| {
                let offset = solid.half * (normal * sign + across * u * sign + up * v);
                Vertex::new(
                    found.local(solid.center + solid.rotation * offset),
                    (solid.rotation * normal * sign).as_vec3(),
                )
            };
            mesh.add_polygon([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner));
        }
    }
    (!mesh.is_empty()).then(|| Surface::new(mesh, RasterMaterial::plain(BACKDROP).into()))
}

/// Raises a camera's direction until no hill lies between the camera and the subject.
pub fn over_hills(found: &FoundHouse, subject: Aabb, mut from: Bearing) -> Bearing {
    let middle = found.cell.origin() + subject.center().as_dvec3();
    let size = f64::from(subject.size().length());
    let is_hidden = |from: Bearing| {
        let mut points = (5..=25).map(|tenths| middle + from.direction().as_dvec3() * size * f64::from(tenths) / 10.0);
        // The foot of the subject must show too, and the line to that is lower.
        let foot = f64::from(subject.size().y) / 4.0;
        points.any(|point| point.y - foot < found.world.ground_height(point) + SIGHT_CLEARANCE)
    };
    while from.elevation < 70.0 && is_hidden(from) {
        from.elevation += 2.0;
    }
    from
}

/// A plain level plane.
pub fn backdrop(height: f32) -> GroundPlane {
    GroundPlane { height, holes: Vec::new(), paint: Box::new(|_, _| BACKDROP) }
}

/// A mesh of a height map, in the backdrop's colour.
fn terrain_mesh(map: &HeightMap, focus: DVec3, found: &FoundHouse) -> Surface {
    let [xs, zs] = map.lattice(focus.xz(), TERRAIN_PITCH, TERRAIN_REACH);
    let point = |x: f64, z: f64| found.local(DVec3::new(x, map.height(x, z), z));
    let mut mesh = Mesh::default();
    for (&z, &x) in zs.iter().flat_map(|z| xs.iter().map(move |x| (z, x))) {
        // Vertices lie farther apart away from the subject, so normals are averaged more widely there.
        let gap = TERRAIN_PITCH.max(focus.xz().distance([x, z].into()) / 30.0);
        let difference = |dx: f64, dz: f64| point(x + dx, z + dz) - point(x - dx, z - dz);
        mesh.vertices
            .push(Vertex::new(point(x, z), difference(0.0, gap).cross(difference(gap, 0.0)).normalize_or(Vec3::Y)));
    }
    let width = xs.len() as u32;
    for first in (0..width * (zs.len() as u32 - 1)).filter(|first| (first + 1) % width > 0) {
        mesh.triangles.extend([[first, first + width, first + width + 1], [first, first + width + 1, first + 1]]);
    }
    Surface::new(mesh, RasterMaterial::plain(BACKDROP).into())
}
