//! The street view: a cell, and the town around it.

use std::sync::Arc;

use glam::{Affine3A, DVec3, UVec2, Vec3};

use super::stage::{FoundHouse, LitPanes, TownRenderer, TownSource, positions_of, surface};
use super::{Framing, Picture, PreviewError, Settings, ground, sky};
use crate::format::shapes::Aabb;
use crate::runtime::{CELL_SIZE, CellId, Distances, House, Level};
use crate::support::mesh::Mesh;
use crate::support::parallel;
use crate::support::raster::{self, Bearing, RasterMaterial, Scene};
use crate::support::sorted::StableSort;

const STREET: Framing =
    Framing { from: Bearing { azimuth: 75.0, elevation: 14.0 }, fov: 34.0, fill: 0.97, size: UVec2::new(1600, 900) };
/// The framing for a cell in a larger town. The cell's border cuts through rows of houses, whose windowless ends would
/// fill a view along the street.
const DISTRICT: Framing = Framing { from: Bearing { azimuth: 28.0, elevation: 26.0 }, ..STREET };
/// How many cells are drawn in each direction round the subject.
const SURROUNDINGS: u8 = 5;
/// A cell and its neighbours are one street if they have no more houses than this.
const MAX_STREET_HOUSES: usize = 24;
/// The most lamps that are lit, since each needs six shadow maps. The lamps nearest the subject are chosen.
const MAX_LAMPS: usize = 64;

impl<S: TownSource> TownRenderer<S> {
    /// Draws the street of the named house. With no name, it draws the cell that has the most houses.
    pub fn street(&self, house: Option<&str>, settings: &Settings) -> Result<Picture, PreviewError> {
        let mut found = self.find(house)?;
        let home = found.cell;
        let (street, around) = self.neighbourhood(home);
        for &cell in street.iter().chain(&around).filter(|&&cell| cell != home) {
            self.0.load_rooms(&mut found.world, cell)?;
        }

        let of_street = |&cell: &CellId| self.meshes(&found, cell, settings.level, settings.hour, |_| true);
        let framed = parallel::try_map(street.iter(), of_street)?;
        let framed: Vec<_> = framed.into_iter().flatten().collect();
        let height = found.world.houses().map(|house| found.local(house.origin()).y).fold(f32::MAX, f32::min);
        let above_ground = |point: Vec3| point.with_y(point.y.max(height));
        let subject: Vec<Vec3> = framed.iter().flat_map(|(mesh, _)| positions_of(mesh)).map(above_ground).collect();
        let framing = if found.world.houses().count() > 2 * MAX_STREET_HOUSES { DISTRICT } else { STREET };
        let from = settings.bearing(framing, found.front_azimuth());
        let bounds = Aabb::around(subject.iter().copied());

        // Houses that stand between the camera and the street would hide it, so they are left out.
        let toward_eye = Bearing { elevation: 0.0, ..from }.direction();
        let front = subject.iter().map(|point| point.dot(toward_eye)).fold(f32::MIN, f32::max);
        let is_behind = |point: DVec3| found.local(point).dot(toward_eye) <= front;
        let is_shown = |house: House| street.contains(&house.cell()) || is_behind(house.entrance());
        let of_town = |&cell: &CellId| {
            // A surrounding cell is drawn no finer than a game would show it to someone in the street.
            let level = Distances::default().level(cell, home.origin() + CELL_SIZE / 2.0).max(settings.level);
            self.meshes(&found, cell, level, settings.hour, is_shown)
        };
        let town: Vec<_> = parallel::try_map(around.iter(), of_town)?;

        let houses: Vec<House> = found.world.houses().filter(|&house| is_shown(house)).collect();
        let (mut plane, mut ground_surfaces) = ground::under(&houses, height, &found);
        if let Some(map) = self.0.terrain()? {
            ground_surfaces = vec![ground::terrain_mesh(&map, &mut plane, bounds, from, &found)];
        }
        let lit = found.world.lit_lamps(settings.hour).filter(|lamp| lamp.location.is_outdoors());
        let mut lamps: Vec<_> = lit.filter(|lamp| is_behind(lamp.position)).map(|lamp| found.lamp(lamp)).collect();
        lamps.stable_sort_by_key(|lamp| lamp.position.distance_squared(bounds.center()) as u64);
        lamps.truncate(MAX_LAMPS);

        let surfaces =
            framed.into_iter().chain(town.into_iter().flatten()).map(surface).chain(ground_surfaces).collect();
        let sky = sky::outdoors(settings.hour, from, bounds.size().length());
        let scene = Scene { subject: bounds, ground: Some(plane), lamps, ..Scene::new(surfaces, sky) };
        let canvas = raster::render(&scene, &settings.camera(framing, from, &subject));
        Ok(Picture(canvas).credited(&self.0.credits()))
    }

    /// The cells that are framed, and the cells that are drawn around them.
    fn neighbourhood(&self, home: CellId) -> (Vec<CellId>, Vec<CellId>) {
        let cells = self.0.cells();
        let steps = |cell: CellId| cell.i.abs_diff(home.i).max(cell.j.abs_diff(home.j));
        let within = |most: u8| cells.iter().filter(move |&&(cell, _)| steps(cell) <= most);
        let is_one_street = within(1).map(|&(_, houses)| houses).sum::<usize>() <= MAX_STREET_HOUSES;
        within(SURROUNDINGS).map(|&(cell, _)| cell).partition(|&cell| steps(cell) <= u8::from(is_one_street))
    }

    /// A cell's houses, moved to where they stand in the scene.
    fn meshes(
        &self,
        found: &FoundHouse,
        cell: CellId,
        level: Level,
        hour: f64,
        is_shown: impl Fn(House) -> bool,
    ) -> Result<Vec<(Mesh, Arc<RasterMaterial>)>, PreviewError> {
        let shown: Vec<bool> = found.world.houses().filter(|house| house.cell() == cell).map(is_shown).collect();
        let lit = LitPanes::new(&found.world, cell, hour);
        let batches = self.0.level_meshes(cell, level)?;
        let split = batches.iter().flat_map(|batch| lit.split(batch, |house| shown.get(house) == Some(&true)));
        let mut meshes: Vec<_> = split.collect();
        let shift = Affine3A::from_translation(found.local(cell.origin()));
        for (mesh, _) in &mut meshes {
            mesh.transform(shift);
        }
        Ok(meshes)
    }
}
