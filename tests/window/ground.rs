//! The baked ground in the plugin.

use std::path::Path;

use bevy::prelude::*;
use housegen::bevy::{Character, Town, TownPlugin, vec3};
use housegen::runtime::Level;
use serde_json::json;

use crate::game::{self, Game, character};
use crate::{CELL, FRONT, changed, exits, housegen, share};

/// The argument that makes the test's program call [`run`].
pub const FLAG: &str = "--with-ground";
/// The height of the house and its street, in metres. A body that missed the tiles would fall to 0.
const HEIGHT: f32 = 3.0;

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_owned();
    let plans = json!([
        { "name": "inn", "position": [22, HEIGHT, 24], "wings": [{ "size": [4, 3], "storeys": 1 }] },
        { "name": "shed", "position": [34, HEIGHT, 24], "wings": [{ "size": [2, 2], "storeys": 1 }] },
    ]);
    std::fs::write(path.join("plans.json"), plans.to_string()).unwrap();
    exits(0, &mut housegen(&path, &["bake", "plans.json"]));
    game::play(folder.path(), TownPlugin::new("out").with_ground(true), move |game| {
        it_is_drawn_and_lit_by_the_lamps(game);
        a_character_stands_on_it_and_is_stopped_by_a_prop(game);
        a_tile_shows_one_level_at_a_time_and_is_unloaded_far_away(game);
        a_rebake_with_no_ground_removes_it(game, &path);
    });
}

/// The names of the ground's root entities.
fn roots(world: &mut World) -> Vec<String> {
    world.query::<&Name>().iter(world).filter(|name| name.starts_with("ground ")).map(Name::to_string).collect()
}

pub fn is_left_out_unless_asked_for(game: &Game, folder: &Path) {
    assert!(folder.join("out/ground/0_0/ground.bin").exists());
    assert!(game.run(roots).is_empty());
    assert_eq!(game.town(|town| (town.ground_tiles().count(), town.shown_ground(CELL))), (0, None));
}

fn it_is_drawn_and_lit_by_the_lamps(game: &Game) {
    game.set_hour(12.0);
    game.aim(FRONT + Vec3::new(0.0, 20.0, 15.0), FRONT, 20.0);
    let day = game.frame("ground-day");
    assert!(share(&day, |_, _, pixel| pixel == [0; 3]) < 0.01, "the black sky shows through the ground");

    game.set_hour(23.0);
    let night = game.frame("ground-night");
    game.town(|town| town.brightness = 0.0);
    assert!(changed(&night, &game.frame("ground-unlit"), |_| true) > 0.01);
    game.town(|town| town.brightness = 1.0);
    game.set_hour(12.0);
}

fn a_character_stands_on_it_and_is_stopped_by_a_prop(game: &Game) {
    let (start, obstacle) = game.town(|town| {
        let [inn, shed] = ["inn", "shed"].map(|name| town.house(name).unwrap().entrance());
        assert!(town.find_path(inn, shed).is_some());
        let tall = town.ground_solids().filter(|solid| solid.half.y > 0.8);
        let center = tall.map(|solid| solid.center).max_by(|a, b| a.z.total_cmp(&b.z)).unwrap();
        let start = vec3(center) + Vec3::Z * 2.0;
        (start.with_y(town.ground_height(start) as f32 + 0.2), vec3(center))
    });
    game.run(move |world| {
        world.spawn((Character::default(), Transform::from_translation(start)));
    });
    let mut gap = f32::MAX;
    for _ in 0..20 {
        gap = gap.min(game.run(move |world| {
            let (mut character, transform) = character(world);
            let way = (obstacle - transform.translation).with_y(0.0);
            character.velocity = way.normalize_or_zero() * 2.0;
            way.length()
        }));
    }
    assert!((0.25..1.2).contains(&gap), "{gap}");

    game.run(|world| {
        let (mut character, mut transform) = character(world);
        character.velocity = Vec3::ZERO;
        transform.translation = Vec3::new(32.0, HEIGHT + 0.5, 33.0);
    });
    game.wait(10);
    let feet = game.run(|world| character(world).1.translation);
    assert!((feet.y - HEIGHT).abs() < 0.3, "{feet}");
    game.run(|world| {
        let entity = world.query_filtered::<Entity, With<Character>>().single(world).unwrap();
        world.despawn(entity);
    });
}

fn a_tile_shows_one_level_at_a_time_and_is_unloaded_far_away(game: &Game) {
    let steps = [
        (100.0, Level::Lod1),
        (250.0, Level::Lod1),
        (320.5, Level::Lod1),
        (400.0, Level::Far),
        (319.5, Level::Far),
        (20.0, Level::Lod0),
    ];
    for (metres, level) in steps {
        game.aim(Vec3::new(32.0, 9.0, 32.0 + metres), FRONT, 18.0);
        game.wait(2);
        game.until(|world| {
            let mut roots = world.query::<(&Name, &Visibility, &Transform)>();
            // A level that is warming up is too small to see.
            let drawn = roots.iter(world).filter(|(name, shown, transform)| {
                name.starts_with("ground 0_0 ") && **shown != Visibility::Hidden && transform.scale == Vec3::ONE
            });
            assert_eq!(drawn.count(), 1);
            world.resource::<Town>().is_ready()
        });
        let state = game.town(|town| (town.shown_ground(CELL), town.ground_tiles().any(|tile| tile == CELL)));
        assert_eq!(state, (Some(level), metres < 200.0), "at {metres} m");
    }
}

fn a_rebake_with_no_ground_removes_it(game: &Game, folder: &Path) {
    exits(0, &mut housegen(folder, &["bake", "plans.json", "--ground", "none"]));
    game.until(|world| roots(world).is_empty() && world.resource::<Town>().is_ready());
    assert_eq!(game.town(|town| (town.ground_tiles().count(), town.error().is_some())), (0, false));
}
