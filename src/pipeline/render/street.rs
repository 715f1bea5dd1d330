//! The views of a town: a cell with the town around it, and a street from the height of a passer-by's eyes.

use std::sync::Arc;

use glam::{Affine3A, DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};

use super::ground::GroundView;
use super::lit_panes::LitPanes;
use super::source::TownSource;
use super::town::{FoundHouse, TownRenderer, positions_of, surface};
use super::{Framing, Picture, PreviewError, Settings, ground, sky};
use crate::format::shapes::Aabb;
use crate::runtime::{CELL_SIZE, CellId, Distances, House, Level, Struck};
use crate::support::mesh::Mesh;
use crate::support::parallel;
use crate::support::raster::{self, Bearing, Camera, RasterMaterial, Scene};

const STREET: Framing =
    Framing { from: Bearing { azimuth: 75.0, elevation: 14.0 }, fov: 34.0, fill: 0.97, size: UVec2::new(1600, 900) };
/// The framing for a cell in a larger town. The cell's border cuts through rows of houses, whose windowless ends would
/// fill a view along the street.
const DISTRICT: Framing = Framing { from: Bearing { azimuth: 28.0, elevation: 26.0 }, ..STREET };
/// How many cells are drawn in each direction round the subject.
const SURROUNDINGS: u8 = 5;
/// A cell and its neighbours are one street if they have no more houses than this.
const MAX_STREET_HOUSES: usize = 24;
/// The height of a passer-by's eyes, in metres.
const EYE_HEIGHT: f64 = 1.65;
/// The vertical field of view from eye height, and the angle by which that view looks up, in degrees.
const EYE_FOV: f64 = 52.0;
const EYE_PITCH: f64 = 6.0;
/// The ground within twice this many metres in front of the eye gets the finest shadows.
const EYE_SUBJECT: f32 = 22.0;

impl<S: TownSource> TownRenderer<S> {
    /// Draws the street of the named house. With no name, it draws the cell that has the most houses.
    pub fn street(&self, house: Option<&str>, settings: &Settings) -> Result<Picture, PreviewError> {
        let mut found = self.find(house)?;
        let home = found.cell;
        let (street, around) = self.neighbourhood(home);
        for &cell in street.iter().chain(&around).filter(|&&cell| cell != home) {
            self.0.load_rooms(&mut found.world, cell)?;
        }
        self.load_ground(&mut found, SURROUNDINGS)?;

        let of_street = |&cell: &CellId| self.meshes(&found, cell, settings.level, settings.hour, |_| true);
        let framed = parallel::try_map(street.iter(), of_street)?;
        let framed: Vec<_> = framed.into_iter().flatten().collect();
        let height = found.world.houses().map(|house| found.local(house.origin()).y).fold(f32::MAX, f32::min);
        let above_ground = |point: Vec3| point.with_y(point.y.max(height));
        let subject: Vec<Vec3> = framed.iter().flat_map(|(mesh, _)| positions_of(mesh)).map(above_ground).collect();
        let framing = if found.world.houses().count() > 2 * MAX_STREET_HOUSES { DISTRICT } else { STREET };
        let bounds = Aabb::around(subject.iter().copied());
        let mut from = settings.bearing(framing, found.front_azimuth());
        if settings.elevation.is_none() {
            from = ground::over_hills(&found, bounds, from);
        }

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

        let is_in_front = |point: Vec3| point.dot(toward_eye) > front;
        let view = GroundView {
            focus: home.origin() + CELL_SIZE / 2.0,
            level: settings.level,
            is_in_front: &is_in_front,
            is_drawn: &is_shown,
        };
        let (ground_surfaces, plane) = self.ground(&found, view)?;

        let surfaces =
            framed.into_iter().chain(town.into_iter().flatten()).map(surface).chain(ground_surfaces).collect();
        let sky = sky::outdoors(settings.hour, from, bounds.size().length());
        let scene = Scene { subject: bounds, ground: Some(plane), ..Scene::new(surfaces, sky) };
        let canvas = raster::render(&scene, &settings.camera(framing, from, &subject));
        Ok(Picture(canvas).credited(&self.0.credits()))
    }

    /// Draws the town from eye height. The camera stands at `at`, or else in the street in front of the named house.
    pub fn eye(&self, house: Option<&str>, at: Option<DVec2>, settings: &Settings) -> Result<Picture, PreviewError> {
        let mut found = match at {
            Some(at) => self.find_near(at)?,
            None => self.find(house)?,
        };
        let home = found.cell;
        let cells = <[Vec<CellId>; 2]>::from(self.neighbourhood(home)).concat();
        for &cell in cells.iter().filter(|&&cell| cell != home) {
            self.0.load_rooms(&mut found.world, cell)?;
        }
        self.load_ground(&mut found, SURROUNDINGS)?;

        let front = if at.is_some() { 0.0 } else { found.front_azimuth() };
        let place = at.map_or_else(|| middle_of_street(&found), |at| at.extend(0.0).xzy());
        let eye = place.with_y(found.world.ground_height(place) + EYE_HEIGHT);
        let azimuth = settings.azimuth.map_or_else(|| deepest_view(&found, eye), |azimuth| front + azimuth);
        // A bearing leads from the subject to the camera, so a camera that looks up has a negative elevation.
        let from = Bearing { azimuth, elevation: -settings.elevation.unwrap_or(EYE_PITCH) };
        let forward = -from.direction();

        let of_cell = |&cell: &CellId| {
            let level = ground::picture_level(cell, eye, settings.level);
            self.meshes(&found, cell, level, settings.hour, |_| true)
        };
        let houses: Vec<_> = parallel::try_map(cells.iter(), of_cell)?;
        let (ground, plane) = self.ground(
            &found,
            GroundView { focus: eye, level: settings.level, is_in_front: &|_| false, is_drawn: &|_| true },
        )?;
        let middle = found.local(eye) + forward * EYE_SUBJECT;
        let surfaces = houses.into_iter().flatten().map(surface).chain(ground).collect();
        let subject = Aabb::new(middle, middle).grown(EYE_SUBJECT);
        let sky = sky::outdoors(settings.hour, from, subject.size().length());
        let scene = Scene { subject, ground: Some(plane), ..Scene::new(surfaces, sky) };
        let camera = Camera::perspective(found.local(eye), forward, EYE_FOV, settings.size_or(STREET.size));
        Ok(Picture(raster::render(&scene, &camera.zoomed(settings.zoom))).credited(&self.0.credits()))
    }

    /// The cells that are framed, and the cells that are drawn around them.
    fn neighbourhood(&self, home: CellId) -> (Vec<CellId>, Vec<CellId>) {
        let cells = self.0.cells();
        let steps = |cell: CellId| ground::cells_apart(cell, home);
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

/// A point in front of the house's entrance, half way to whatever faces it.
fn middle_of_street(found: &FoundHouse) -> DVec3 {
    const MAX_STREET_WIDTH: f64 = 9.0;
    let entrance = found.house().entrance();
    let outward = Bearing { azimuth: found.front_azimuth(), elevation: 0.0 }.direction().as_dvec3();
    let hit = found.world.cast_ray(entrance + DVec3::Y * EYE_HEIGHT, outward, MAX_STREET_WIDTH);
    entrance + outward * hit.map_or(MAX_STREET_WIDTH, |hit| hit.distance) / 2.0
}

/// The azimuth of the view from `eye` that leads farthest into the town. A view of open country counts for nothing.
fn deepest_view(found: &FoundHouse, eye: DVec3) -> f64 {
    const REACH: f64 = 90.0;
    const STEP: f64 = 5.0;
    let depth = |step: i32| {
        let direction = -Bearing { azimuth: f64::from(step) * STEP, elevation: 0.0 }.direction();
        let hit = found.world.cast_ray(eye, direction, REACH);
        hit.filter(|hit| matches!(hit.struck, Struck::Solid { .. })).map_or(0.0, |hit| hit.distance.sqrt())
    };
    let score = |&step: &i32| (-4..=4).map(|aside| depth(step + aside) * f64::from(6 - i32::abs(aside))).sum::<f64>();
    let best = (0..(360.0 / STEP) as i32).max_by_key(|step| (1000.0 * score(step)) as i64);
    best.map_or(0.0, f64::from) * STEP
}
