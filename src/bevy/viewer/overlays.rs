//! Lines over the picture: collision boxes, portals and faults.

use std::path::Path;
use std::time::SystemTime;

use bevy::color::palettes::css::{DEEP_SKY_BLUE, LIME, MAGENTA, ORANGE, RED, YELLOW};
use bevy::prelude::*;

use super::Viewer;
use crate::bevy::catalog::Catalog;
use crate::bevy::eye::Eye;
use crate::bevy::folder::WorldIndex;
use crate::bevy::{Town, quat, vec3};
use crate::format::json::faults::{FaultEntry, FaultsJson};
use crate::format::json::{Rounded, with_baked_line_ends};

const FAULTS_FILE: &str = "faults.json";
/// The distance from the eye within which collision boxes are drawn, in metres.
const BOX_RANGE: f32 = 24.0;
/// The distance from the eye within which faults are drawn, in metres.
const FAULT_RANGE: f32 = 32.0;
/// How much larger a box is drawn on each side, in metres, so that the faces that it lies in do not hide its edges.
const BOX_MARGIN: f32 = 0.02;
/// The radius of the sphere that marks a fault, in metres.
const MARKER_RADIUS: f32 = 0.2;

/// Which overlays are on.
#[derive(Resource, Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Overlays {
    /// The collision boxes near the eye.
    pub boxes: bool,
    /// The portals of the rooms in sight: doorways in yellow, windows in blue, and others in magenta.
    pub portals: bool,
    /// A marker at each place in `faults.json`, which shows through walls.
    pub faults: bool,
}

/// The faults in `faults.json`. They are read when their overlay is first shown, and again after a rebake.
#[derive(Resource, Default)]
pub struct FaultMarkers {
    faults: Vec<FaultEntry>,
    /// The file's modification time when it was read.
    modified: Option<SystemTime>,
    /// The hash that `world.json` gave for the file when it was read.
    listed_hash: Option<String>,
}

/// The group of gizmos that are drawn in front of everything else.
#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
struct ThroughWalls;

impl FaultMarkers {
    fn places(&self) -> impl Iterator<Item = (&FaultEntry, Vec3)> {
        self.faults
            .iter()
            .flat_map(|fault| fault.places.iter().map(move |place| (fault, place.at.map(Rounded::to_f32).into())))
    }

    /// A line about the fault that is nearest to the eye, for the status text.
    pub fn describe_nearest(&self, eye: Vec3) -> String {
        match self.places().min_by(|a, b| a.1.distance(eye).total_cmp(&b.1.distance(eye))) {
            Some((fault, at)) => {
                format!("{:.0} m: {} {}: {}", at.distance(eye), fault.severity, fault.code, fault.message)
            }
            None => "no fault has a place".into(),
        }
    }

    /// Reads `faults.json` again if it, or its hash in `world.json`, has changed. A file of another bake has no faults.
    fn refresh(&mut self, folder: &Path, index: &WorldIndex) {
        let path = folder.join(FAULTS_FILE);
        let modified = path.metadata().and_then(|metadata| metadata.modified()).ok();
        let listed_hash = index.files.get(FAULTS_FILE);
        if modified == self.modified && listed_hash == self.listed_hash.as_ref() {
            return;
        }
        let bytes = with_baked_line_ends(&std::fs::read(path).unwrap_or_default());
        let file: Option<FaultsJson> = serde_json::from_slice(&bytes).ok().filter(|_| index.lists(FAULTS_FILE, &bytes));
        *self = Self { faults: file.unwrap_or_default().faults, modified, listed_hash: listed_hash.cloned() };
    }
}

pub fn plugin(app: &mut App) {
    let overlays = app.world().resource::<Viewer>().overlays;
    app.insert_resource(overlays)
        .init_resource::<FaultMarkers>()
        .insert_gizmo_config(ThroughWalls, GizmoConfig { depth_bias: -1.0, ..default() })
        .add_systems(Update, (toggle, draw_boxes, draw_portals, draw_faults).chain());
}

fn toggle(keys: Res<ButtonInput<KeyCode>>, mut overlays: ResMut<Overlays>) {
    overlays.boxes ^= keys.just_pressed(KeyCode::KeyB);
    overlays.portals ^= keys.just_pressed(KeyCode::KeyO);
    overlays.faults ^= keys.just_pressed(KeyCode::KeyX);
}

fn draw_boxes(overlays: Res<Overlays>, town: Res<Town>, eye: Res<Eye>, mut gizmos: Gizmos) {
    let Some(eye) = eye.position.filter(|_| overlays.boxes) else { return };
    for solid in town.houses().flat_map(|house| house.solids()) {
        let translation = vec3(solid.center);
        let half = vec3(solid.half);
        if translation.distance(eye) - half.length() < BOX_RANGE {
            gizmos.cube(
                Transform { translation, rotation: quat(solid.rotation), scale: 2.0 * (half + BOX_MARGIN) },
                LIME,
            );
        }
    }
}

fn draw_portals(overlays: Res<Overlays>, town: Res<Town>, eye: Res<Eye>, mut gizmos: Gizmos<ThroughWalls>) {
    if !overlays.portals {
        return;
    }
    let rooms = eye.sight.rooms().iter().filter_map(|&room| town.room(room));
    for portal in rooms.flat_map(|room| room.portals()) {
        let color = match portal.door {
            _ if portal.is_window => DEEP_SKY_BLUE,
            Some(_) => YELLOW,
            None => MAGENTA,
        };
        gizmos.lineloop(portal.corners.map(vec3), color);
    }
}

fn draw_faults(
    overlays: Res<Overlays>,
    viewer: Res<Viewer>,
    eye: Res<Eye>,
    catalog: Res<Catalog>,
    mut markers: ResMut<FaultMarkers>,
    mut gizmos: Gizmos<ThroughWalls>,
) {
    let Some(eye) = eye.position.filter(|_| overlays.faults) else { return };
    let Some(index) = &catalog.index else { return };
    markers.refresh(&viewer.folder, index);
    for (fault, at) in markers.places().filter(|(_, at)| at.distance(eye) < FAULT_RANGE) {
        let color = match fault.severity.as_str() {
            "error" => RED,
            "warning" => ORANGE,
            _ => DEEP_SKY_BLUE,
        };
        gizmos.sphere(at, MARKER_RADIUS, color).resolution(12);
    }
}
