//! The street view: a cell, and the town around it.

use glam::{Affine3A, UVec2, Vec3};
use rayon::prelude::*;

use super::stage::{Found, LitPanes, Source, Stage, points, surface};
use super::{Framing, Picture, PreviewError, Settings, lawn, weather};
use crate::geometry::Aabb;
use crate::raster::{self, Bearing, Scene};
use crate::runtime::{CELL_SIZE, CellId, Distances, House};

const STREET: Framing =
    Framing { from: Bearing { azimuth: 75.0, elevation: 14.0 }, field: 34.0, fill: 0.97, size: UVec2::new(1600, 900) };
/// Cells each way that are drawn round the subject.
const SURROUNDINGS: u8 = 5;
/// Metres round a house's rooms, and over them for its roof, in which it would fill the picture.
const ELBOW_ROOM: f32 = 8.0;
/// Those nearest the subject are lit, since each has six shadow maps.
const MOST_LAMPS: usize = 64;

impl<S: Source> Stage<S> {
    pub fn street(&self, house: Option<&str>, settings: &Settings) -> Result<Picture, PreviewError> {
        let mut found = self.find(house)?;
        let home = found.cell;
        let is_near = |cell: &CellId| cell.i.abs_diff(home.i).max(cell.j.abs_diff(home.j)) <= SURROUNDINGS;
        let mut cells: Vec<CellId> = self.0.cells().into_iter().map(|(cell, _)| cell).filter(is_near).collect();
        cells.retain(|&cell| cell != home);
        cells.iter().try_for_each(|&cell| self.0.load_rooms(&mut found.world, cell))?;

        let meshes_of = |cell: CellId, eye: Option<Vec3>| {
            // No finer than a game would show it to someone in the subject's middle.
            let level = Distances::default().level(cell, home.origin() + CELL_SIZE / 2.0).max(settings.level);
            let lit = LitPanes::new(&found.world, cell, settings.hour);
            let houses = found.world.houses().filter(|house| house.cell() == cell);
            let in_the_way: Vec<bool> = houses.map(|house| eye.is_some_and(|eye| holds(house, eye, &found))).collect();
            let is_wanted = |house: usize| in_the_way.get(house) != Some(&true);
            let pieces = self.0.pieces(cell, level)?;
            let mut meshes: Vec<_> = pieces.iter().flat_map(|own| lit.split(own, is_wanted)).collect();
            let shift = Affine3A::from_translation(found.local(cell.origin()));
            meshes.iter_mut().for_each(|(mesh, _)| mesh.transform(shift));
            Ok::<_, PreviewError>(meshes)
        };
        let own = meshes_of(home, None)?;

        let houses: Vec<House> = found.world.houses().collect();
        let height = houses.iter().map(|house| found.local(house.origin()).y).fold(f32::MAX, f32::min);
        let subject: Vec<Vec3> =
            own.iter().flat_map(|(mesh, _)| points(mesh)).map(|p| p.with_y(p.y.max(height))).collect();
        let (from, bounds) = (settings.bearing(STREET, found.front()), Aabb::around(subject.iter().copied()));
        let lens = settings.lens(STREET, from, &subject);
        let others: Vec<_> =
            cells.par_iter().map(|&cell| meshes_of(cell, Some(lens.eye()))).collect::<Result<_, _>>()?;

        let (ground, terraces) = lawn::under(&houses, height, &found);
        let outdoor_lamps = found.world.lit_lamps(settings.hour).filter(|lamp| lamp.location.is_outdoors());
        let mut lamps: Vec<_> = outdoor_lamps.map(|lamp| found.lamp(lamp)).collect();
        lamps.sort_by_key(|lamp| lamp.position.distance_squared(bounds.center()) as u64);
        lamps.truncate(MOST_LAMPS);

        let surfaces = own.into_iter().chain(others.into_iter().flatten()).map(surface).chain(terraces).collect();
        let sky = weather::outdoors(settings.hour, from, bounds.size().length());
        let scene = Scene { subject: bounds, ground: Some(ground), lamps, ..Scene::new(surfaces, sky) };
        Ok(Picture(raster::render(&scene, &lens)))
    }
}

/// Whether the eye is in a house, or all but in it.
fn holds(house: House, eye: Vec3, found: &Found) -> bool {
    let corners = house.rooms().flat_map(|room| room.bounds());
    Aabb::around(corners.map(|corner| found.local(corner))).grown(ELBOW_ROOM).contains(eye)
}
