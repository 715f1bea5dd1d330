//! Lines over the picture: collision boxes, portals and faults.

use std::time::SystemTime;

use bevy::color::palettes::css::{DEEP_SKY_BLUE, LIME, MAGENTA, ORANGE, RED, YELLOW};
use bevy::prelude::*;
use serde::Deserialize;

use super::Viewer;
use crate::bevy::eye::Eye;
use crate::bevy::index::Catalog;
use crate::bevy::{Town, quat, vec3};
use crate::format::json::world::with_baked_line_ends;

const FAULTS_FILE: &str = "faults.json";
/// Metres from the eye that boxes and faults are drawn to.
const BOXES_TO: f32 = 24.0;
const FAULTS_TO: f32 = 32.0;
/// Metres that a box is drawn larger, so that its edges show on the faces that it lies in.
const PROUD: f32 = 0.02;

/// Which overlays are on.
#[derive(Resource, Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Overlays {
    /// Collision.
    pub boxes: bool,
    /// Of the rooms in sight: doorways in yellow, windows in blue, and others in magenta.
    pub portals: bool,
    /// Each place in `faults.json`, through walls.
    pub faults: bool,
}

#[derive(Resource, Default, Deserialize)]
pub struct Faults {
    faults: Vec<Fault>,
    #[serde(skip)]
    modified: Option<SystemTime>,
    /// The hash that `world.json` gave for the file when it was read.
    #[serde(skip)]
    listed: Option<String>,
}

#[derive(Deserialize)]
struct Fault {
    code: String,
    severity: String,
    message: String,
    #[serde(default)]
    places: Vec<Place>,
}

#[derive(Deserialize)]
struct Place {
    at: [f32; 3],
}

#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
struct ThroughWalls;

impl Faults {
    fn places(&self) -> impl Iterator<Item = (&Fault, Vec3)> {
        self.faults.iter().flat_map(|fault| fault.places.iter().map(move |place| (fault, place.at.into())))
    }

    /// For the status line.
    pub fn nearest(&self, eye: Vec3) -> String {
        match self.places().min_by(|a, b| a.1.distance(eye).total_cmp(&b.1.distance(eye))) {
            Some((fault, at)) => {
                format!("{:.0} m: {} {}: {}", at.distance(eye), fault.severity, fault.code, fault.message)
            }
            None => "no fault has a place".into(),
        }
    }
}

pub fn plugin(app: &mut App) {
    let overlays = app.world().resource::<Viewer>().overlays;
    app.insert_resource(overlays)
        .init_resource::<Faults>()
        .insert_gizmo_config(ThroughWalls, GizmoConfig { depth_bias: -1.0, ..default() })
        .add_systems(Update, (switch, boxes, portals, faults).chain());
}

fn switch(keys: Res<ButtonInput<KeyCode>>, mut overlays: ResMut<Overlays>) {
    overlays.boxes ^= keys.just_pressed(KeyCode::KeyB);
    overlays.portals ^= keys.just_pressed(KeyCode::KeyO);
    overlays.faults ^= keys.just_pressed(KeyCode::KeyX);
}

fn boxes((overlays, town, eye): (Res<Overlays>, Res<Town>, Res<Eye>), mut gizmos: Gizmos) {
    let Some(eye) = eye.position.filter(|_| overlays.boxes) else { return };
    for solid in town.houses().flat_map(|house| house.solids()) {
        let (translation, half) = (vec3(solid.center), vec3(solid.half));
        if translation.distance(eye) - half.length() < BOXES_TO {
            gizmos.cube(Transform { translation, rotation: quat(solid.rotation), scale: 2.0 * (half + PROUD) }, LIME);
        }
    }
}

fn portals((overlays, town, eye): (Res<Overlays>, Res<Town>, Res<Eye>), mut gizmos: Gizmos<ThroughWalls>) {
    let rooms = eye.sight.rooms().iter().take_while(|_| overlays.portals).filter_map(|&room| town.room(room));
    for portal in rooms.flat_map(|room| room.portals()) {
        let color = if portal.is_window { DEEP_SKY_BLUE } else { portal.door.map_or(MAGENTA, |_| YELLOW) };
        gizmos.lineloop(portal.corners.map(vec3), color);
    }
}

fn faults(
    (overlays, viewer, eye, catalog): (Res<Overlays>, Res<Viewer>, Res<Eye>, Res<Catalog>),
    mut faults: ResMut<Faults>,
    mut gizmos: Gizmos<ThroughWalls>,
) {
    let Some(eye) = eye.position.filter(|_| overlays.faults) else { return };
    let Some(index) = &catalog.index else { return };
    let path = viewer.folder.join(FAULTS_FILE);
    let modified = path.metadata().and_then(|about| about.modified()).ok();
    let listed = index.files.get(FAULTS_FILE);
    if modified != faults.modified || listed != faults.listed.as_ref() {
        let bytes = with_baked_line_ends(&std::fs::read(path).unwrap_or_default());
        let read = serde_json::from_slice(&bytes).ok().filter(|_| index.lists(FAULTS_FILE, &bytes));
        *faults = Faults { modified, listed: listed.cloned(), ..read.unwrap_or_default() };
    }
    for (fault, at) in faults.places().filter(|(_, at)| at.distance(eye) < FAULTS_TO) {
        let color = [("error", RED), ("warning", ORANGE)].into_iter().find(|(word, _)| fault.severity == *word);
        gizmos.sphere(at, 0.2, color.map_or(DEEP_SKY_BLUE, |(_, color)| color)).resolution(12);
    }
}
