//! The views of one house: whole, or cut through a storey.

use glam::{DVec3, UVec2, Vec3};

use super::ground::GroundView;
use super::lit_panes::LitPanes;
use super::source::TownSource;
use super::town::{FoundHouse, TownRenderer, positions_of, surface};
use super::{Framing, Picture, PreviewError, Settings, ground, marks, sky};
use crate::format::shapes::{Aabb, Plane};
use crate::runtime::Room;
use crate::support::raster::{self, Bearing, Scene};

const SIZE: UVec2 = UVec2::new(1400, 1050);
const WHOLE: Framing = Framing { from: Bearing { azimuth: 34.0, elevation: 11.0 }, fov: 32.0, fill: 0.86, size: SIZE };
const CUT: Framing = Framing { from: Bearing { azimuth: 24.0, elevation: 56.0 }, fov: 26.0, fill: 0.88, size: SIZE };
/// The height of a cut-away's cut above the floor, in metres. It passes through the windows, and is low enough to see
/// into small rooms.
const CUT_HEIGHT: f32 = 1.55;
/// The distance from a cellar's floor down to the ground that is drawn under it, in metres.
const UNDER_CELLAR: f32 = 0.05;
/// The linear colour of a wall's cut face.
const SECTION: Vec3 = Vec3::new(0.03, 0.027, 0.025);

impl<S: TownSource> TownRenderer<S> {
    /// Draws a house, which is cut open if a `storey` is given. A pin marks each of `pins`, which are in world
    /// coordinates.
    pub fn house(
        &self,
        name: Option<&str>,
        storey: Option<i32>,
        pins: &[DVec3],
        settings: &Settings,
    ) -> Result<Picture, PreviewError> {
        let mut found = self.find(name)?;
        self.load_ground(&mut found, 1)?;
        // The ground has holes for the houses nearby, which their bases must cover.
        for (cell, _) in self.0.cells() {
            if cell != found.cell && found.world.ground_tiles().any(|tile| tile == cell) {
                self.0.load_rooms(&mut found.world, cell)?;
            }
        }
        let house = found.house();
        let floor = storey.map(|storey| floor_of(&found, storey)).transpose()?;
        let lit = LitPanes::new(&found.world, found.cell, settings.hour);
        let batches = self.0.level_meshes(found.cell, settings.level)?;
        let mut meshes: Vec<_> =
            batches.iter().flat_map(|batch| lit.split(batch, |house| house == found.index)).collect();
        if let Some(cut) = floor.map(|floor| Vec3::Y * (floor + CUT_HEIGHT)) {
            for (mesh, _) in &mut meshes {
                mesh.clip(Plane::through(cut, Vec3::NEG_Y));
            }
            meshes.retain(|(mesh, _)| !mesh.is_empty());
        }

        let is_cellar = storey.is_some_and(|storey| storey < 0);
        let height = found.local(house.origin()).y.min(found.local(house.entrance()).y);
        let height = height.min(floor.map_or(f32::MAX, |floor| floor - UNDER_CELLAR));
        let pins: Vec<Vec3> = pins.iter().map(|&pin| found.local(pin)).collect();
        let seen = meshes.iter().flat_map(|(mesh, _)| positions_of(mesh)).chain(pins.iter().copied());
        // In a tall house, only the storeys near the cut need to be in view.
        let lowest = floor.map_or(height, |floor| height.max(floor - 2.0 * CUT_HEIGHT));
        let subject: Vec<Vec3> = seen.map(|point| point.with_y(point.y.max(lowest))).collect();
        let framing = if floor.is_some() { CUT } else { WHOLE };
        let bounds = Aabb::around(subject.iter().copied());
        let mut from = settings.bearing(framing, found.front_azimuth());
        if settings.elevation.is_none() && !is_cellar {
            from = ground::over_hills(&found, bounds, from);
        }
        let mut sky = sky::outdoors(settings.hour, from, bounds.size().length());
        if floor.is_some() {
            // The sun is raised so that its light reaches the floors.
            sky.sun.elevation = sky.sun.elevation.max(from.elevation);
        }

        let mut scene =
            Scene { back_color: floor.map(|_| SECTION), ..Scene::new(meshes.into_iter().map(surface).collect(), sky) };
        scene.ground = Some(ground::backdrop(height));
        if !is_cellar {
            let toward_eye = Bearing { elevation: 0.0, ..from }.direction();
            let is_in_front = |point: Vec3| (point - bounds.center()).dot(toward_eye) > 0.0;
            let view = GroundView {
                focus: house.entrance(),
                level: settings.level,
                is_in_front: &is_in_front,
                is_drawn: &|other| other == house,
            };
            let (surfaces, plane) = self.ground(&found, view)?;
            scene.surfaces.extend(surfaces);
            scene.ground = Some(plane);
        }
        let camera = settings.camera(framing, from, &subject);
        let mut canvas = raster::render(&scene, &camera);
        marks::pins(&mut canvas, &camera, &pins);
        Ok(Picture(canvas).credited(&self.0.credits()))
    }
}

/// The height of a storey's floor.
fn floor_of(found: &FoundHouse, storey: i32) -> Result<f32, PreviewError> {
    let house = found.house();
    let room = house.rooms().find(|room| room.storey() == storey);
    room.map(|room| found.local(room.stand()).y).ok_or_else(|| {
        let storeys = || house.rooms().map(Room::storey);
        let lowest = storeys().min().unwrap_or(0);
        let highest = storeys().max().unwrap_or(0);
        PreviewError::NoSuchStorey { house: house.name().into(), storey, lowest, highest }
    })
}
