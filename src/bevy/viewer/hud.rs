//! The text over the picture: the status line, and the list of keys.

use std::collections::BTreeSet;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::overlays::FaultMarkers;
use super::player::{HELP, REACH, change_settings};
use super::{Overlays, Viewer};
use crate::bevy::catalog::Catalog;
use crate::bevy::eye::Eye;
use crate::bevy::scene::{MeshStats, visibility};
use crate::bevy::{DoorChange, DoorEvent, Town};
use crate::runtime::{CellId, House, Struck, Swing};

/// The distance within which the status line names the house ahead, in metres.
const NAMING_RANGE: f64 = 100.0;
/// How long the hint stays on the screen after a locked door refuses to open.
const NOTICE_SECONDS: f32 = 2.0;

#[derive(Component)]
struct Status;

#[derive(Component)]
struct Help;

pub fn plugin(app: &mut App) {
    if app.world().resource::<Viewer>().has_text {
        app.add_systems(Startup, spawn).add_systems(Update, (write_status.after(change_settings), toggle_help));
    }
}

fn spawn(mut commands: Commands, viewer: Res<Viewer>) {
    let label = |text: &str, node: Node| {
        let node = Node { position_type: PositionType::Absolute, padding: UiRect::axes(px(8), px(4)), ..node };
        (Text::new(text), TextFont::from_font_size(14.0), BackgroundColor(Color::BLACK.with_alpha(0.7)), node)
    };
    commands.spawn((Status, label("", Node { top: px(0), ..default() })));
    commands.spawn((Help, label(HELP, Node { bottom: px(0), ..default() }), visibility(!viewer.tours)));
}

fn toggle_help(keys: Res<ButtonInput<KeyCode>>, mut help: Single<&mut Visibility, With<Help>>) {
    if keys.just_pressed(KeyCode::KeyH) {
        help.toggle_inherited_hidden();
    }
}

/// The state of the town that the status line describes.
#[derive(SystemParam)]
struct Shown<'w, 's> {
    town: Res<'w, Town>,
    eye: Res<'w, Eye>,
    catalog: Res<'w, Catalog>,
    overlays: Res<'w, Overlays>,
    faults: Res<'w, FaultMarkers>,
    parts: Query<'w, 's, (&'static MeshStats, &'static ViewVisibility)>,
}

fn write_status(
    shown: Shown,
    game_time: Res<Time<Virtual>>,
    real_time: Res<Time<Real>>,
    mut door_events: MessageReader<DoorEvent>,
    mut refused_at: Local<Option<f32>>,
    status: Single<&mut Text, With<Status>>,
) {
    let Shown { town, eye, catalog, overlays, faults, parts } = shown;
    let Some(position) = eye.position else { return };
    let room = eye.room.and_then(|room| town.room(room));
    let house = room.map(|room| room.house()).or_else(|| house_ahead(&town, position, eye.forward));
    let level = house.map(|house| house.cell()).or(CellId::at(position)).and_then(|cell| town.shown(cell));
    let drawn = || parts.iter().filter(|(_, visibility)| visibility.get()).map(|(part, _)| part);
    let batches: BTreeSet<_> = drawn().map(|part| part.batch).collect();
    let mut text = format!(
        "{} | {} | {}{} | draws {}, meshes {}, triangles {} | {:02}:{:02}",
        house.map_or("-", |house| house.name()),
        room.map_or("outdoors".into(), |room| format!("{}, storey {}", room.kind(), room.storey())),
        level.map_or("-".into(), |level| format!("{level:?}").to_lowercase()),
        if town.forced_level.is_some() { " (forced)" } else { "" },
        batches.len(),
        drawn().count(),
        drawn().map(|part| part.triangles).sum::<usize>(),
        town.hour as u32,
        (town.hour.fract() * 60.0) as u32,
    );

    if let Some(door) = town.door_in_reach(position, eye.forward, REACH) {
        text += match door.swing() {
            _ if door.is_locked() => " | locked",
            Swing::Open | Swing::Opening => " | E shuts",
            Swing::Shut | Swing::Shutting => " | E opens",
        };
    }
    if door_events.read().any(|event| event.change == DoorChange::Refused) {
        *refused_at = Some(real_time.elapsed_secs());
    }
    if refused_at.is_some_and(|at| real_time.elapsed_secs() < at + NOTICE_SECONDS) {
        text += " | L unlocks";
    }
    if game_time.is_paused() {
        text += " | paused";
    }
    if !town.is_ready() {
        text += " | loading";
    }

    if let Some(error) = town.error() {
        text += &format!("\n{error}");
    }
    if overlays.faults {
        text += &format!("\n{}", faults.describe_nearest(position));
    }
    for credit in catalog.index.iter().flat_map(|index| &index.credits) {
        text += &format!("\n{credit}");
    }
    status.into_inner().set_if_neq(Text(text));
}

/// The house whose wall or street door a ray from the eye hits first.
fn house_ahead(town: &Town, eye: Vec3, forward: Vec3) -> Option<House<'_>> {
    match town.cast_ray(eye, forward, NAMING_RANGE)?.struck {
        Struck::Solid { house, .. } => Some(house),
        Struck::Door(door) => town.houses().find(|house| house.exits().any(|(_, portal)| portal.door == Some(door))),
        _ => None,
    }
}
