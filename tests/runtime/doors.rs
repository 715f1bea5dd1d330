//! Swinging, locking and saving doors.

use housegen::runtime::{CellId, DVec3, DoorError, LoadError, Shape, World};

use super::yard::*;

fn states(world: &World) -> Vec<(f32, bool, bool)> {
    world.doors().map(|door| (door.openness(), door.is_moving(), door.is_locked())).collect()
}

/// The yard with one door half open and another locked.
fn used_yard() -> World {
    let mut world = yard();
    world.open_door(street_door(&world)).unwrap();
    world.swing_doors(0.3, []);
    let last = world.doors().last().unwrap().id();
    world.lock_door(last, true).unwrap();
    world
}

#[test]
fn a_door_swings_inward_over_time_and_blocks_until_it_is_open() {
    let mut world = used_yard();
    let door = world.door(street_door(&world)).unwrap();
    assert_eq!(door.openness(), 0.5);
    assert!((door.rotation() * DVec3::X).abs_diff_eq(DVec3::new(1.0, 0.0, -1.0).normalize(), 1e-6));
    let across_the_leaf = |world: &World| world.cast_ray([12.2, 1.0, 15.3], DVec3::X, 1.5).is_some();
    assert!(across_the_leaf(&world));
    world.swing_doors(0.31, []);
    assert!(!across_the_leaf(&world) && !world.door(street_door(&world)).unwrap().is_moving());
}

#[test]
fn a_locked_door_stays_shut_and_is_left_out_of_routes() {
    let mut world = yard();
    let door = street_door(&world);
    let route = |world: &World| world.route([13.0, 0.0, 20.0], [11.0, 0.2, 15.0], Shape::default());
    world.lock_door(door, true).unwrap();
    assert_eq!(world.open_door(door), Err(DoorError::Locked));
    assert_eq!(route(&world), None);
    world.lock_door(door, false).unwrap();
    assert_eq!(route(&world).unwrap().doors().collect::<Vec<_>>(), [door]);
    world.unload(CellId { i: 0, j: 0 });
    assert_eq!(world.open_door(door), Err(DoorError::NotLoaded));
}

#[test]
fn door_state_survives_unloading_and_saving() {
    let mut world = used_yard();
    let before = states(&world);
    let saved = world.save_doors();
    world.unload(CellId { i: 0, j: 0 });
    assert_eq!(world.save_doors(), saved);
    world.load(BYTES).unwrap();
    assert_eq!(states(&world), before);

    let mut restored_first = World::new();
    restored_first.restore_doors(&saved).unwrap();
    restored_first.load(BYTES).unwrap();
    let mut loaded_first = open_yard();
    loaded_first.restore_doors(&saved).unwrap();
    assert_eq!([states(&restored_first), states(&loaded_first)], [before.clone(), before]);
}

#[test]
fn saved_doors_of_format_1_still_restore() {
    let mut world = yard();
    world.restore_doors(include_bytes!("../fixtures/doors-1.bin")).unwrap();
    assert_eq!(states(&world), states(&used_yard()));
}

#[test]
fn damaged_saved_doors_are_refused_and_change_nothing() {
    let mut world = used_yard();
    let before = states(&world);
    let saved = world.save_doors();
    for length in 0..saved.len() {
        assert_eq!(world.restore_doors(&saved[..length]), Err(LoadError::Truncated));
    }
    assert_eq!(world.restore_doors(BYTES), Err(LoadError::WrongKind));
    assert_eq!(states(&world), before);
}

#[test]
fn a_body_that_presses_on_an_opening_leaf_gives_way_unless_it_is_told_not_to() {
    for gives_way in [true, false] {
        let mut world = yard();
        let door = street_door(&world);
        let mut body = standing(&world, [13.0, 0.2, 14.6]);
        body.gives_way_to_doors = gives_way;
        for _ in 0..300 {
            let velocity = (DVec3::new(13.0, 0.2, 17.0) - body.position()).clamp_length_max(1.5);
            if let Some(door) = body.step(&world, velocity, FRAME).door {
                world.open_door(door).unwrap();
            }
            world.swing_doors(FRAME, [&body]);
        }
        assert_eq!((body.location().is_outdoors(), world.door(door).unwrap().is_blocked()), (gives_way, !gives_way));
    }
}
