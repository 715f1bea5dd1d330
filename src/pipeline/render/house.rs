//! One house: whole, or cut through a storey.

use glam::{DVec3, UVec2, Vec3};

use super::stage::{Found, LitPanes, Source, Stage, points, surface};
use super::{Framing, Picture, PreviewError, Settings, lawn, marks, weather};
use crate::format::shapes::{Aabb, Plane};
use crate::runtime::{Room, is_night};
use crate::support::raster::{self, Bearing, Scene, Surface};

const SIZE: UVec2 = UVec2::new(1400, 1050);
const WHOLE: Framing =
    Framing { from: Bearing { azimuth: 34.0, elevation: 11.0 }, field: 32.0, fill: 0.86, size: SIZE };
const CUT: Framing = Framing { from: Bearing { azimuth: 24.0, elevation: 56.0 }, field: 26.0, fill: 0.88, size: SIZE };
/// Metres above the floor: through the windows, and low enough to see into small rooms.
const CUT_HEIGHT: f32 = 1.55;
/// Metres from a cellar's floor down to the ground that is drawn under it.
const UNDER_CELLAR: f32 = 0.05;
/// Linear: the cut faces of walls.
const SECTION: Vec3 = Vec3::new(0.03, 0.027, 0.025);

impl<S: Source> Stage<S> {
    /// With a pin at each of `pins`, which are in world coordinates.
    pub fn house(
        &self,
        name: Option<&str>,
        storey: Option<i32>,
        pins: &[DVec3],
        settings: &Settings,
    ) -> Result<Picture, PreviewError> {
        let found = self.find(name)?;
        let (house, floor) = (found.house(), storey.map(|storey| floor_of(&found, storey)).transpose()?);
        let lit = LitPanes::new(&found.world, found.cell, settings.hour);
        let pieces = self.0.pieces(found.cell, settings.level)?;
        let mut meshes: Vec<_> = pieces.iter().flat_map(|own| lit.split(own, |house| house == found.index)).collect();
        let mut ghosts = Vec::new();
        if let Some(cut) = floor.map(|floor| Vec3::Y * (floor + CUT_HEIGHT)) {
            for (mesh, material) in &mut meshes {
                ghosts.extend(is_night(settings.hour).then(|| Surface::new(mesh.clone(), material.clone()).ghost()));
                mesh.clip(Plane::through(cut, Vec3::NEG_Y));
            }
            meshes.retain(|(mesh, _)| !mesh.is_empty());
        }

        let is_cellar = storey.is_some_and(|storey| storey < 0);
        let terrain = self.0.terrain()?.filter(|_| !is_cellar);
        let height = found.local(house.origin()).y.min(found.local(house.entrance()).y);
        let height = height.min(floor.map_or(f32::MAX, |floor| floor - UNDER_CELLAR));
        let pins: Vec<Vec3> = pins.iter().map(|&pin| found.local(pin)).collect();
        let seen = meshes.iter().flat_map(|(mesh, _)| points(mesh)).chain(pins.iter().copied());
        // Of a tall house, only the storeys near the cut need be in view.
        let lowest = floor.map_or(height, |floor| height.max(floor - 2.0 * CUT_HEIGHT));
        let subject: Vec<Vec3> = seen.map(|point| point.with_y(point.y.max(lowest))).collect();
        let framing = if floor.is_some() { CUT } else { WHOLE };
        let from = settings.bearing(framing, found.front());
        let mut sky = weather::outdoors(settings.hour, from, Aabb::around(subject.iter().copied()).size().length());
        if floor.is_some() {
            // High enough to reach the floors.
            sky.sun.elevation = sky.sun.elevation.max(from.elevation);
        }

        let is_shown = |room: Room| room.house() == house && Some(room.storey()) == storey;
        let lamps = found.world.lit_lamps(settings.hour).filter(|lamp| match found.world.room(lamp.location) {
            Some(room) => is_shown(room),
            None => !is_cellar && house.fixtures().any(|own| own.key == lamp.key),
        });
        let mut ground = if is_cellar { lawn::bare_earth(height) } else { lawn::under(&[house], height, &found).0 };
        let mut scene = Scene {
            lamps: lamps.map(|lamp| found.lamp(lamp)).collect(),
            backs: floor.map(|_| SECTION),
            ..Scene::new(meshes.into_iter().map(surface).chain(ghosts).collect(), sky)
        };
        scene.surfaces.extend(terrain.map(|map| lawn::drape(&map, &mut ground, scene.subject, from, &found)));
        scene.ground = Some(ground);
        let lens = settings.lens(framing, from, &subject);
        let mut canvas = raster::render(&scene, &lens);
        marks::pins(&mut canvas, &lens, &pins);
        Ok(Picture(canvas).credited(&self.0.credits()))
    }
}

/// The height of a storey's floor.
fn floor_of(found: &Found, storey: i32) -> Result<f32, PreviewError> {
    let house = found.house();
    let room = house.rooms().find(|room| room.storey() == storey);
    room.map(|room| found.local(room.stand()).y).ok_or_else(|| {
        let storeys = || house.rooms().map(Room::storey);
        let (lowest, highest) = (storeys().min().unwrap_or(0), storeys().max().unwrap_or(0));
        PreviewError::NoSuchStorey { house: house.name().into(), storey, lowest, highest }
    })
}
