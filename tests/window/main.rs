//! The plugin and the viewer in a real window. Without a display, run it under `xvfb-run`.

mod game;
mod ground;

use std::path::Path;
use std::process::{Command, Output};

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use housegen::bevy::{Character, DoorChange, Look, Passage, Town, TownPlugin, vec3};
use housegen::runtime::{CellId, Level, Shape, Swing};
use image::RgbImage;
use serde_json::json;

use game::{EventLog, FRAME_SECONDS, Game, NoPointLights, character};

const CELL: CellId = CellId { i: 0, j: 0 };
/// A point in front of the two houses: the inn is on the left, and the shed on the right.
const FRONT: Vec3 = Vec3::new(32.0, 3.5, 30.0);
/// For each level, a distance from `FRONT` at which it shows, in metres.
const DISTANCES: [(Level, f32); 4] =
    [(Level::Lod0, 25.0), (Level::Lod1, 100.0), (Level::Lod2, 250.0), (Level::Far, 400.0)];
/// The shadow distance, in metres. It is far enough that `lod1` casts shadows too.
const SHADOWS_END: f32 = 120.0;

fn main() {
    // A process can open only one event loop, so the game with ground runs in a process of its own.
    if std::env::args().any(|argument| argument == ground::FLAG) {
        return ground::run();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_owned();
    bake(&path, 1, &[]);
    game::play(folder.path(), TownPlugin::new("out"), move |game| {
        a_character_walks_from_the_street_to_a_room_upstairs(game);
        ground::is_left_out_unless_asked_for(game, &path);
        rooms_are_lit_by_their_own_lamps_and_the_others_are_culled(game);
        game.run(|world| world.resource_mut::<Time<Virtual>>().pause());
        each_level_has_lit_windows_and_takes_a_new_look(game);
        levels_switch_at_their_distance_with_no_gap_and_no_flicker(game);
        a_rebake_into_instances_looks_the_same_and_keeps_the_player(game, &path);
        each_level_has_lit_windows_and_takes_a_new_look(game);
    });
    exits(0, Command::new(std::env::current_exe().unwrap()).arg(ground::FLAG));
    the_viewer_says_why_it_cannot_start(folder.path());
    the_viewer_tours_a_house(folder.path());
    println!("the window's tests passed");
}

fn housegen(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_housegen"));
    command.args(arguments).current_dir(folder);
    command
}

#[track_caller]
fn exits(status: i32, command: &mut Command) -> String {
    let Output { status: actual, stdout, stderr } = command.output().unwrap();
    let text = String::from_utf8([stdout, stderr].concat()).unwrap();
    assert_eq!(actual.code(), Some(status), "{text}");
    text
}

/// Bakes the inn, the shed and a barn behind them. The barn comes first by name, so a change of `barn_length` renumbers
/// every room.
fn bake(folder: &Path, barn_length: i32, flags: &[&str]) {
    let house = |name: &str, x: i32, z: i32, size: [i32; 2], storeys: i32| {
        let look = json!({ "hue": 0.08, "value": 0.95, "condition": "peak" });
        json!({ "name": name, "position": [x, 0, z], "wings": [{ "size": size, "storeys": storeys }], "look": look })
    };
    let plans = json!([
        house("inn", 22, 24, [4, 3], 2),
        house("shed", 34, 24, [4, 3], 1),
        house("barn", 23, 14, [barn_length, 1], 1)
    ]);
    std::fs::write(folder.join("plans.json"), plans.to_string()).unwrap();
    exits(
        0,
        &mut housegen(
            folder,
            &[&["bake", "plans.json", "--shadow-distance", &SHADOWS_END.to_string()], flags].concat(),
        ),
    );
}

fn the_viewer_says_why_it_cannot_start(folder: &Path) {
    assert!(exits(2, &mut housegen(folder, &["view", "nowhere"])).contains("housegen bake"));
    assert!(exits(2, &mut housegen(folder, &["view", "--house", "castle"])).contains("no house named"));
    if cfg!(target_os = "linux") {
        assert!(exits(2, housegen(folder, &["view"]).env_remove("DISPLAY")).contains("housegen preview"));
    }
}

fn the_viewer_tours_a_house(folder: &Path) {
    let output = exits(
        0,
        &mut housegen(
            folder,
            &["view", "--house", "inn", "--tour", "--screenshot", "tour", "--size", "160x120", "--no-text"],
        ),
    );
    assert!(output.starts_with("Entered inn/room/0/") && output.contains("Entered inn/room/1/"), "{output}");
    let frames: Vec<RgbImage> = output
        .lines()
        .filter_map(|line| line.strip_prefix("Saved "))
        .map(|path| image::open(folder.join(path)).unwrap().into_rgb8())
        .collect();
    assert!(
        frames.len() == 5 && frames.array_windows().all(|[last, next]| changed(last, next, |_| true) > 0.3),
        "{output}"
    );
}

fn a_character_walks_from_the_street_to_a_room_upstairs(game: &Game) {
    game.set_hour(12.0);
    game.aim(FRONT + Vec3::Z * 10.0, FRONT, 10.0);
    game.until(|world| world.resource::<Town>().is_ready());
    let (start, door, goal, route) = game.town(|town| {
        let inn = town.house("inn").unwrap();
        let start = inn.entrance() + housegen::runtime::DVec3::Z * 3.0;
        let goal = inn.rooms().filter(|room| room.storey() == 1).last().unwrap();
        let route = town.route(start, goal.stand(), Shape::default()).unwrap();
        let door = route.doors().next().unwrap();
        (vec3(start), door, goal.key().to_owned(), route)
    });
    let rooms = route.legs.iter().map(|leg| leg.portal.to).collect::<Vec<_>>();
    let rooms =
        game.town(move |town| Vec::from_iter(rooms.iter().map(|&room| town.room(room).unwrap().key().to_owned())));
    game.run(move |world| {
        let mut player = Character::default();
        player.opens_doors = true;
        player.velocity = Vec3::NEG_Z * 3.0;
        world.spawn((player, Transform::from_translation(start)));
        world.resource_mut::<Town>().lock_door(door, true).unwrap();
    });
    game.wait(25);
    let log = game.run(|world| std::mem::take(&mut *world.resource_mut::<EventLog>()));
    assert!(
        log.rooms.is_empty() && Vec::from_iter(log.doors.iter().map(|event| event.change)) == [DoorChange::Refused],
        "{:?}",
        log.doors
    );

    game.town(move |town| town.lock_door(door, false).unwrap());
    // The character is still pushing on the door. As the door opens, it is moved back to walk the whole route.
    game.until(move |world| {
        let gives = !world.resource::<EventLog>().doors.is_empty();
        let (mut character, mut transform) = character(world);
        if gives {
            character.velocity = Vec3::ZERO;
            transform.translation = start;
        }
        gives
    });
    for waypoint in route.waypoints.into_iter().map(vec3) {
        game.until(move |world| {
            let (mut character, transform) = character(world);
            let way = (waypoint - transform.translation).with_y(0.0);
            character.velocity = (way / FRAME_SECONDS).clamp_length_max(3.0);
            way.length() < 0.05
        });
    }
    game.run(|world| character(world).0.velocity = Vec3::ZERO);
    let (log, room, feet) = game.run(|world| {
        let log = std::mem::take(&mut *world.resource_mut::<EventLog>());
        let (character, transform) = character(world);
        (log, character.room().map(str::to_owned), transform.translation)
    });
    assert!(room == Some(goal) && feet.y > 3.0 && rooms.len() > 2, "{room:?} at {feet}");
    let moves = rooms.array_windows().flat_map(|[from, to]| [(Passage::LeftRoom, from), (Passage::EnteredRoom, to)]);
    let expected = [(Passage::EnteredHouse, &rooms[0]), (Passage::EnteredRoom, &rooms[0])].into_iter().chain(moves);
    assert_eq!(Vec::from_iter(log.rooms.iter().map(|event| (event.passage, &event.room))), Vec::from_iter(expected));
    let of_street_door = log.doors.iter().filter(|event| event.door == door).map(|event| event.change);
    assert_eq!(Vec::from_iter(of_street_door), [DoorChange::Opening, DoorChange::Opened]);

    let saved = game.town(|town| town.save_doors());
    game.town(move |town| town.use_door(door).unwrap());
    game.until(|world| world.resource::<EventLog>().doors.last().is_some_and(|event| event.change == DoorChange::Shut));
    assert_eq!(
        game.town(move |town| town.restore_doors(&saved).map(|()| town.door(door).unwrap().swing())),
        Ok(Swing::Open)
    );
    game.wait(2);
    assert!(
        game.run(|world| world.resource::<EventLog>().doors.last().unwrap().change == DoorChange::Shut),
        "a saved game loads in silence"
    );
}

fn rooms_are_lit_by_their_own_lamps_and_the_others_are_culled(game: &Game) {
    let eye = game.run(|world| character(world).1.translation) + Vec3::Y * 1.6;
    game.aim(eye, eye + Vec3::new(1.0, -0.3, -1.0), 2.0);
    game.set_hour(23.0);
    let night = game.frame("upstairs");
    assert!(share(&night, |_, _, [red, ..]| red > 50) > 0.6, "upstairs is dark");

    // The plugin's point lights are for the game's objects. They must not light the town: they would shine through
    // walls.
    assert!(game.run(|world| world.query::<&PointLight>().iter(world).any(|light| light.intensity > 0.0)));
    game.run(|world| world.insert_resource(NoPointLights));
    assert!(changed(&night, &game.frame("upstairs-alone"), |_| true) < 0.002);
    game.run(|world| world.remove_resource::<NoPointLights>());

    let hidden = |world: &mut World| {
        world
            .query_filtered::<&Visibility, With<Mesh3d>>()
            .iter(world)
            .filter(|visibility| **visibility == Visibility::Hidden)
            .count()
    };
    assert!(game.run(hidden) >= 8, "the shed's rooms, at least, are out of sight");
}

fn each_level_has_lit_windows_and_takes_a_new_look(game: &Game) {
    let meshes = |world: &mut World| {
        Vec::from_iter(world.query::<(&Mesh3d, &GlobalTransform)>().iter(world).map(|(mesh, at)| (mesh.id(), *at)))
    };
    let casters = |world: &mut World| {
        let mut casters = world.query_filtered::<&InheritedVisibility, (With<Mesh3d>, Without<NotShadowCaster>)>();
        casters.iter(world).filter(|shown| shown.get()).count()
    };
    for (level, distance) in DISTANCES {
        game.aim(FRONT + Vec3::Z * distance, FRONT, 18.0);
        game.set_hour(12.0);
        let day = game.frame(&format!("{level:?}-day"));
        assert_eq!(game.town(|town| town.shown(CELL)), Some(level));
        assert_eq!(game.run(casters) > 0, distance < SHADOWS_END, "{level:?}");
        game.set_hour(23.0);
        // Upstairs, where no lantern reaches, only a lit window can be over mid grey, or brighter than it is by day.
        let is_lit =
            |x, y, [red, ..]: [u8; 3]| y < day.height() * 48 / 100 && red > day.get_pixel(x, y)[0].min(130) + 12;
        let night = game.frame(&format!("{level:?}-night"));
        let lit = share(&night, is_lit);
        assert!(lit > 0.001, "{level:?}: {lit}");
        game.town(|town| town.set_look("inn", town.look_of("inn").map(|look| Look { condition: 0.0, ..look })));
        let decayed = game.frame(&format!("{level:?}-decayed"));
        let dimmed = share(&night, |x, y, pixel| {
            is_lit(x, y, pixel) && pixel[0] > decayed.get_pixel(x, y)[0].saturating_add(15)
        });
        assert!(dimmed > lit / 8.0, "{level:?}: decay puts out {dimmed} of {lit}");
        game.town(|town| town.set_look("inn", None));

        game.set_hour(12.0);
        let before = game.run(meshes);
        game.town(|town| town.set_look("inn", town.look_of("inn").map(|look| Look { hue: 0.6, value: 0.6, ..look })));
        let recolored = game.frame(&format!("{level:?}-recolored"));
        let [inn, shed] =
            [|x| x < 0.5, |x| x >= 0.5].map(|is_counted: fn(f32) -> bool| changed(&day, &recolored, is_counted));
        assert!(inn > 0.015 && shed == 0.0, "{level:?}: {inn} and {shed}");
        let after = game.run(meshes);
        assert!(before.iter().all(|mesh| after.contains(mesh)), "a new look moves nothing");
        game.town(|town| town.set_look("inn", None));
    }
}

fn levels_switch_at_their_distance_with_no_gap_and_no_flicker(game: &Game) {
    let shown_from = |metres: f32| {
        game.aim(Vec3::new(32.0, 2.0, 32.0 + metres), FRONT, 18.0);
        game.wait(1);
        game.town(|town| town.shown(CELL))
    };
    assert!(shown_from(60.0).is_some());
    game.until(|world| world.resource::<Town>().is_ready());
    // Wait for the next level, which is fetched ahead.
    game.until(|world| {
        world
            .query::<(&Name, &Visibility)>()
            .iter(world)
            .any(|(name, shown)| name.contains("Lod1") && *shown == Visibility::Hidden)
    });
    let shown = [63.5, 64.5, 65.5, 64.5, 63.5, 62.5].map(shown_from).map(Option::unwrap);
    assert_eq!(shown, [Level::Lod0, Level::Lod0, Level::Lod1, Level::Lod1, Level::Lod1, Level::Lod0]);
    // After a leap to a level that is not loaded, the old level stays until the new one is loaded.
    assert!([500.0, 500.0, 200.0, 200.0, 20.0, 20.0].map(shown_from).iter().all(Option::is_some));

    let switch = |is_active| {
        game.run(move |world| world.query::<&mut Camera>().single_mut(world).unwrap().is_active = is_active)
    };
    switch(false);
    game.wait(3);
    assert!(game.town(|town| town.shown(CELL)).is_some(), "a menu unloads nothing");
    switch(true);
}

fn a_rebake_into_instances_looks_the_same_and_keeps_the_player(game: &Game, folder: &Path) {
    game.run(|world| world.resource_mut::<Time<Virtual>>().unpause());
    game.aim(FRONT + Vec3::Z * 25.0, FRONT, 18.0);
    let place = |world: &mut World| {
        let (character, transform) = character(world);
        (character.room().map(str::to_owned), (transform.translation * 100.0).round(), character.body.location())
    };
    let rooms = |world: &mut World| world.resource::<Town>().rooms().count();
    let merged = game.frame("merged");
    let before = game.run(place);
    let count = game.run(rooms);
    game.run(|world| world.insert_resource(EventLog::default()));
    bake(folder, 3, &["--mode", "instanced", "--compress"]);
    game.until(move |world| rooms(world) != count);
    // An instance has one light, where a merged wall has a lightmap. So they differ a little under eaves, at the feet of walls,
    // and round lanterns and lit windows.
    let instanced = game.frame("instanced");
    let [slightly, plainly] = [24, 48].map(|levels| changed_by(levels, &merged, &instanced, |_| true));
    assert!(slightly < 0.05 && plainly < 0.01, "{slightly} {plainly}");
    let after = game.run(place);
    assert!((&before.0, before.1) == (&after.0, after.1) && before.2 != after.2, "{before:?} and {after:?}");
    assert!(game.run(|world| world.resource::<EventLog>().rooms.is_empty() && world.resource::<EventLog>().doors.is_empty()));
}

/// The share of a frame's pixels that `counts` accepts, given each pixel's x, y and colour.
fn share(frame: &RgbImage, counts: impl Fn(u32, u32, [u8; 3]) -> bool) -> f32 {
    frame.enumerate_pixels().filter(|&(x, y, pixel)| counts(x, y, pixel.0)).count() as f32 / frame.pixels().len() as f32
}

/// The share of all the pixels that differ plainly between two frames, and whose x (from 0 to 1) `is_counted` accepts.
fn changed(first: &RgbImage, second: &RgbImage, is_counted: fn(f32) -> bool) -> f32 {
    changed_by(8, first, second, is_counted)
}

fn changed_by(levels: u8, first: &RgbImage, second: &RgbImage, is_counted: fn(f32) -> bool) -> f32 {
    share(first, |x, y, pixel| {
        is_counted(x as f32 / first.width() as f32)
            && pixel.iter().zip(second.get_pixel(x, y).0).any(|(channel, other)| channel.abs_diff(other) > levels)
    })
}
