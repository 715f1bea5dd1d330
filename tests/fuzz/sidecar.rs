//! Loads any bytes as each of the runtime's binary files, with the checksum put right, and uses whatever loads.
#![no_main]

use std::hint::black_box;

use housegen::runtime::{Body, DVec3, HeightMap, Shape, Sight, View, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut world = World::new();
    let mut bytes = bytes.to_vec();
    if let Some(body) = bytes.get(16..) {
        let header = [body.len() as u32, crc32fast::hash(body)].map(u32::to_le_bytes);
        bytes[8..16].copy_from_slice(header.as_flattened());
    }
    let _ = world.restore_doors(&bytes);
    if world.load(&bytes).is_ok() {
        exercise_cell(&mut world);
    }
    if let Ok(tile) = world.load_ground(&bytes) {
        exercise_ground(&world, tile.origin());
    }
    if let Ok(map) = HeightMap::read(&bytes) {
        world.set_height_map(map);
        exercise_ground(&world, DVec3::ZERO);
    }
});

fn exercise_ground(world: &World, origin: DVec3) {
    let places = [[3.0, 5.0], [20.0, 31.0], [60.0, 12.0]].map(|[x, z]| origin + DVec3::new(x, 0.0, z));
    for place in places {
        let place = place.with_y(world.ground_height(place));
        assert!(Body::new(place).step(world, [3.0, 0.0, -2.0], 0.4).position.is_finite());
        world.cast_ray(place + DVec3::Y, [1.0, -0.2, 0.3], 100.0);
        world.cast_sphere(place + DVec3::Y, [-1.0, -0.2, 0.3], 100.0, 0.2);
        world.find_path(place, places[0]);
        black_box(world.light_at(place));
    }
    black_box(world.ground_solids().count());
    black_box(world.spots().count());
    black_box(world.lit_lamps(0.0).count());
}

fn exercise_cell(world: &mut World) {
    for door in world.doors().map(|door| door.id()).step_by(2).collect::<Vec<_>>() {
        world.open_door(door).unwrap();
    }
    let stands = world.rooms().map(|room| room.stand()).step_by(5).take(4);
    let places: Vec<DVec3> = stands.chain(world.houses().map(|house| house.entrance()).take(2)).collect();
    for &place in &places {
        let mut body = Body::new(place);
        body.is_exempt_from_gates = place.x > 12.0;
        world.swing_doors(0.2, [&body]);
        assert!(body.step(world, [3.0, 0.0, -2.0], 0.4).position.is_finite());
        let mut sight = Sight::default();
        world.look(&View::all_round(place + DVec3::Y), &mut sight);
        world.list_draws(&sight, &mut Vec::new());
        world.cast_ray(place + DVec3::Y, [1.0, -0.2, 0.3], 100.0);
        world.cast_sphere(place + DVec3::Y, [-1.0, -0.2, 0.3], 100.0, 0.2);
        world.route(place, places[0], Shape::default());
        world.find_path(place, places[0]);
        black_box(world.light_at(place));
        if let Some(room) = world.room_at(place) {
            black_box(room.overlap(place, 1.0));
            black_box(room.visible().count());
            black_box(room.buildings().count());
        }
    }
    for house in world.buildings() {
        black_box(house.exits().count());
        black_box(house.solids().count());
        black_box(house.terrain_cut().count());
    }
    black_box(world.lit_lamps(0.0).count());
    black_box(world.lit_panes(0.0).count());
    black_box(world.doors_shown(DVec3::ZERO).count());
    world.restore_doors(&world.save_doors()).unwrap();
}
