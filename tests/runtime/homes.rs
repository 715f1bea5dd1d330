//! Furnished houses: their points, their locks, and the ways through them.

use std::sync::LazyLock;

use housegen::runtime::{Body, DVec3, DoorError, Shape, SpotKind, World};
use housegen::{Bake, Options};

use super::yard::*;

const VAULT_DOOR: &str = "locksmith/door/0/3,2,east";

fn bake(options: Options) -> Vec<u8> {
    let plans = ["homes", "hand-drawn"].map(|name| format!("{}/plans/{name}.json", env!("CARGO_MANIFEST_DIR")).into());
    let out = tempfile::tempdir().unwrap();
    Bake::prepare(&plans, options).ok().unwrap().write(out.path(), || ()).unwrap();
    std::fs::read(out.path().join("cells/0_1/rooms.bin")).unwrap()
}

static HOMES: LazyLock<Vec<u8>> = LazyLock::new(|| bake(Options::default()));

fn homes() -> World {
    let mut world = World::new();
    world.load(&HOMES).unwrap();
    world
}

/// Walks a body through the waypoints, and opens the doors that it bumps into.
fn follow(world: &mut World, body: &mut Body, waypoints: &[DVec3]) {
    for &waypoint in waypoints {
        let mut frames = 0..1200;
        while let Some(way) = Some((waypoint - body.position()).with_y(0.0)).filter(|way| way.length() > 0.05) {
            assert!(frames.next().is_some(), "stuck at {} short of {waypoint}", body.position());
            if let Some(door) = body.step(world, (way / FRAME).clamp_length_max(3.0), FRAME).door {
                // A locked door stays shut, and the body is then reported as stuck if it cannot pass.
                let _ = world.open_door(door);
            }
            world.swing_doors(FRAME, [&*body]);
        }
        assert!((waypoint.y - body.position().y).abs() < 0.35, "{waypoint} is not on the floor");
    }
}

#[test]
fn a_body_goes_from_bed_to_bed_through_the_town_by_a_path_or_a_route() {
    let mut world = homes();
    let beds: Vec<_> =
        world.spots().filter(|spot| spot.kind == SpotKind::Bed).map(|spot| (spot.stand, spot.location)).collect();
    assert!(beds.len() > 12);
    let mut body = Body::new([30.0, 0.0, 95.0]);
    for (turn, &(goal, room)) in beds.iter().cycle().step_by(5).take(2 * beds.len()).enumerate() {
        let waypoints = match turn % 2 {
            0 => world.find_path(body.position(), goal).unwrap().waypoints,
            _ => world.route_for(&body, goal).unwrap().waypoints,
        };
        follow(&mut world, &mut body, &waypoints);
        assert!(body.location() == room && body.position().distance(goal) < 0.1, "turn {turn}");
    }
}

#[test]
fn every_spot_is_in_its_room_and_within_reach_of_its_stand() {
    let world = homes();
    for spot in world.spots() {
        assert_eq!([spot.position, spot.stand].map(|point| world.locate(point)), [spot.location; 2], "{}", spot.key);
        assert!(spot.stand.distance(spot.position) < 1.9 && spot.facing.is_normalized(), "{}", spot.key);
        assert!(!is_in_a_solid(&solids(&world), &Body::new(spot.stand + DVec3::Y * 0.02)), "{}", spot.key);
        assert!(
            world.spot(spot.key) == Some(spot)
                && world.room(spot.location).unwrap().spots().any(|listed| listed == spot)
        );
    }
    for kind in [SpotKind::Spawn, SpotKind::Loot, SpotKind::Bed, SpotKind::Seat] {
        assert!(world.spots().any(|spot| spot.kind == kind), "{kind:?}");
    }
}

#[test]
fn a_door_that_the_plan_locks_bars_paths_until_a_game_unlocks_it_and_a_save_remembers() {
    let mut world = homes();
    let street = [57.0, 0.0, 90.0];
    let door = world.door_by_key(VAULT_DOOR).unwrap().id();
    let untouched = world.save_doors();
    let vault = world.room_at([61.0, 1.0, 81.0]).unwrap().stand();
    assert_eq!((world.open_door(door), world.find_path(street, vault)), (Err(DoorError::Locked), None));
    world.lock_door(door, false).unwrap();
    assert_eq!(world.find_path(street, vault).unwrap().doors.last(), Some(&door));

    let mut later = homes();
    later.restore_doors(&world.save_doors()).unwrap();
    later.load(&HOMES).unwrap();
    assert!(later.find_path(vault, street).is_some());
    later.restore_doors(&untouched).unwrap();
    assert_eq!(later.find_path(vault, street), None);
}

#[test]
fn the_mesh_is_for_the_body_that_the_town_was_baked_for() {
    let reaches = |body| {
        let mut options = Options::default();
        let mut world = World::new();
        options.body = body;
        world.load(&bake(options)).unwrap();
        world.rooms().filter(|room| world.find_path([30.0, 0.0, 95.0], room.stand()).is_some()).count()
    };
    let bodies = [[0.3, 1.8], [0.44, 1.8], [0.5, 1.8], [0.3, 2.7]];
    let reached = bodies.map(|[radius, height]| reaches(Shape::new(radius, height, 0.35)));
    // The vault is locked. A street door is 1 m wide, and inner doors become passages for a body that needs them to.
    let unlocked = homes().rooms().count() - 1;
    assert_eq!(reached, [unlocked, unlocked, 0, 0]);
}
