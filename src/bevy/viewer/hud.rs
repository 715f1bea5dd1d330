//! The status line and the keys.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::overlays::Faults;
use super::player::HELP;
use super::{Overlays, Viewer};
use crate::bevy::eye::Eye;
use crate::bevy::index::Catalog;
use crate::bevy::scene::{Part, visibility};
use crate::bevy::{DoorChange, DoorEvent, Town};
use crate::runtime::{CellId, Struck, Swing};

/// Metres within which the house ahead is named.
const NAMED_TO: f64 = 100.0;
const NOTICE_SECONDS: f32 = 2.0;

#[derive(Component)]
struct Status;

#[derive(Component)]
struct Help;

pub fn plugin(app: &mut App) {
    if app.world().resource::<Viewer>().has_text {
        app.add_systems(Startup, spawn).add_systems(Update, (write.after(super::player::set), switch_help));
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

fn switch_help(keys: Res<ButtonInput<KeyCode>>, mut help: Single<&mut Visibility, With<Help>>) {
    if keys.just_pressed(KeyCode::KeyH) {
        help.toggle_inherited_hidden();
    }
}

fn write(
    (town, eye, overlays, faults, catalog): (Res<Town>, Res<Eye>, Res<Overlays>, Res<Faults>, Res<Catalog>),
    (time, real): (Res<Time<Virtual>>, Res<Time<Real>>),
    (mut doors, mut refused_at): (MessageReader<DoorEvent>, Local<Option<f32>>),
    parts: Query<(&Part, &ViewVisibility)>,
    status: Single<&mut Text, With<Status>>,
) {
    let Some(from) = eye.position else { return };
    let room = eye.room.and_then(|room| town.room(room));
    let ahead = || match town.cast_ray(from, eye.forward, NAMED_TO)?.struck {
        Struck::Solid { house, .. } => Some(house),
        Struck::Door(door) => town.houses().find(|house| house.exits().any(|(_, way)| way.door == Some(door))),
        _ => None,
    };
    let house = room.map(|room| room.house()).or_else(ahead);
    let level = house.map(|house| house.cell()).or(CellId::at(from)).and_then(|cell| town.shown(cell));
    let drawn = || parts.iter().filter(|(_, shown)| shown.get()).map(|(part, _)| part);
    let draws: BTreeSet<_> = drawn().map(|part| part.batch).collect();
    let mut text = format!(
        "{} | {} | {}{} | draws {}, meshes {}, triangles {} | {:02}:{:02}",
        house.map_or("-", |house| house.name()),
        room.map_or("outdoors".into(), |room| format!("{}, storey {}", room.kind(), room.storey())),
        level.map_or("-".into(), |level| format!("{level:?}").to_lowercase()),
        town.forced_level.map_or("", |_| " (forced)"),
        draws.len(),
        drawn().count(),
        drawn().map(|part| part.triangles).sum::<usize>(),
        town.hour as u32,
        (town.hour.fract() * 60.0) as u32,
    );
    if doors.read().any(|event| event.change == DoorChange::Refused) {
        *refused_at = Some(real.elapsed_secs());
    }
    let door = town.door_in_reach(from, eye.forward, super::player::REACH).map(|door| match door.swing() {
        _ if door.is_locked() => "locked",
        Swing::Open | Swing::Opening => "E shuts",
        Swing::Shut | Swing::Shutting => "E opens",
    });
    let is_refused = refused_at.is_some_and(|at| real.elapsed_secs() < at + NOTICE_SECONDS);
    let notes = [
        door,
        is_refused.then_some("L unlocks"),
        time.is_paused().then_some("paused"),
        (!town.is_ready()).then_some("loading"),
    ];
    text.extend(notes.into_iter().flatten().flat_map(|note| [" | ", note]));
    let lines = town.error().map(str::to_owned).into_iter().chain(overlays.faults.then(|| faults.nearest(from)));
    let lines = lines.chain(catalog.index.iter().flat_map(|index| index.credits.clone()));
    text.extend(lines.map(|line| format!("\n{line}")));
    status.into_inner().set_if_neq(Text(text));
}
