//! Measures popping: how much a house changes on screen when its cell switches level.

mod findings;

use std::path::Path;

use glam::{UVec2, Vec3};

use findings::Pop;
pub use findings::Pops;

use super::folder;
use crate::format::shapes::{Aabb, Plane};
use crate::pipeline::Bake;
use crate::pipeline::render::town::{positions_of, surface};
use crate::pipeline::render::{InMemory, LitPanes, PreviewError, TownSource, TracedMesh, sky};
use crate::runtime::{CellId, Level, World};
use crate::stages::lod::{SCREEN_DEGREES, SCREEN_LINES};
use crate::support::parallel;
use crate::support::raster::{self, Bearing, Camera, Scene, Silhouette};

/// The number of directions round a house that it is compared from.
const DIRECTIONS: u32 = 8;
/// The camera's elevation, in degrees. It looks from a rise or a tower, where both walls and roofs show.
const ELEVATION: f64 = 12.0;
/// The hours at which a house is compared: noon and midnight.
const HOURS: [f64; 2] = [12.0, 0.0];
/// The distance, in metres, within which a house is so large that one sample for each pixel of the screen is enough.
/// The rasteriser takes three samples each way in a pixel, so such a house is drawn with a third of the lines.
const LARGE_WITHIN: f32 = 150.0;

/// Draws each house of a baked folder alone, on both sides of each switch and from that switch's distance.
pub fn pops(folder: &Path) -> Result<Pops, PreviewError> {
    let source = folder::OnDisk::open(folder)?;
    measure(&source, source.distances())
}

impl Bake {
    /// Measures the pops of a bake that is not on disk.
    pub(crate) fn pops(&self) -> Result<Pops, PreviewError> {
        measure(&InMemory::new(self), self.options.distances.levels)
    }
}

fn measure(source: &impl TownSource, distances: [f32; 3]) -> Result<Pops, PreviewError> {
    let mut pops = Vec::new();
    for (cell, _) in source.cells() {
        let mut world = World::new();
        source.load_rooms(&mut world, cell)?;
        let levels = Level::ALL.iter().map(|&level| source.level_meshes(cell, level)).collect::<Result<Vec<_>, _>>()?;
        let levels: Vec<&[TracedMesh]> = levels.iter().map(|meshes| &**meshes).collect();
        let switches = (0..world.houses().count()).flat_map(|house| (0..3).map(move |switch| (house, switch)));
        let pop =
            |(house, switch): (usize, usize)| measure_house(&world, cell, house, &levels, switch, distances[switch]);
        pops.extend(parallel::map(switches, pop).into_iter().flatten().collect::<Vec<_>>());
    }
    Ok(Pops(pops))
}

/// Compares the house at `index` in its cell between level number `switch` and the next, from `distance` metres away.
fn measure_house(
    world: &World,
    cell: CellId,
    index: usize,
    levels: &[&[TracedMesh]],
    switch: usize,
    distance: f32,
) -> Option<Pop> {
    let house = world.houses().nth(index)?;
    let ground = Plane::through((house.origin() - cell.origin()).as_vec3(), Vec3::Y);
    let mut overlap = 1.0f32;
    let mut color_shift = 0.0f32;
    for hour in HOURS {
        let lit = LitPanes::new(world, cell, hour);
        let sides = [switch, switch + 1].map(|level| {
            let mut meshes: Vec<_> =
                levels[level].iter().flat_map(|traced| lit.split(traced, |house| house == index)).collect();
            for (mesh, _) in &mut meshes {
                mesh.clip(ground);
            }
            meshes
        });
        let bounds = Aabb::around(sides.iter().flatten().flat_map(|(mesh, _)| positions_of(mesh)));
        let cameras: Vec<Camera> = (0..DIRECTIONS).map(|turn| camera(bounds, turn, distance)).collect();
        let sky = sky::outdoors(hour, Bearing::default(), f32::INFINITY);
        let [finer, coarser]: [Vec<Silhouette>; 2] = sides.map(|meshes| {
            let scene = Scene { subject: bounds, ..Scene::new(meshes.into_iter().map(surface).collect(), sky) };
            raster::silhouettes(&scene, &cameras)
        });
        for (finer, coarser) in finer.iter().zip(&coarser) {
            overlap = overlap.min(finer.overlap(coarser));
            color_shift = color_shift.max(raster::lab(finer.mean_color()).distance(raster::lab(coarser.mean_color())));
        }
    }
    let levels = [Level::ALL[switch], Level::ALL[switch + 1]];
    Some(Pop { house: house.name().into(), at: house.entrance().into(), levels, overlap, color_shift })
}

/// The camera that looks at a house from direction number `turn`, cropped to the house.
fn camera(house: Aabb, turn: u32, distance: f32) -> Camera {
    let toward = Bearing { azimuth: f64::from(turn * 360 / DIRECTIONS), elevation: ELEVATION }.direction();
    // The camera stays outside the house, however short the distance is.
    let eye = house.center() + toward * distance.max(house.size().length());
    let lines = if distance < LARGE_WITHIN { SCREEN_LINES / 3 } else { SCREEN_LINES };
    Camera::perspective(eye, -toward, SCREEN_DEGREES, UVec2::splat(lines)).cropped(&house.corners())
}
