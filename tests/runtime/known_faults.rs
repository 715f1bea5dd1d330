//! Faults that other indoor engines have shipped. Each test asserts the right behaviour.

use housegen::runtime::{Body, CellId, DVec3, Location, RoomId, Shape, Sight, Step, TooLarge, View};

use super::yard::*;

fn all_grounded(steps: &[Step]) -> bool {
    steps.iter().all(|step| step.ground.is_some())
}

#[test]
fn standing_on_a_floor_is_in_that_floors_room() {
    let world = yard();
    for room in world.rooms() {
        assert_eq!(world.locate(room.stand() - DVec3::Y * 0.001), room.location());
        assert_eq!(standing(&world, room.stand().into()).location(), room.location());
    }
}

#[test]
fn pushing_an_indoor_wall_keeps_the_floor_underfoot() {
    let mut world = yard();
    world.set_terrain(|_, _| panic!("the terrain was consulted indoors"));
    let mut body = standing(&world, [12.0, 3.2, 11.0]);
    let steps = push(&world, &mut body, [0.0, -3.0], 2.0);
    assert!(steps.iter().all(|step| step.ground.is_some_and(|ground| ground.surface == Some("wood"))));
    assert_near(body.position().z, 10.5);
}

#[test]
fn pressing_on_a_door_frame_does_not_flip_the_location() {
    let world = open_yard();
    for z in [14.55, 14.6, 14.7, 15.3, 15.4] {
        let mut body = standing(&world, [16.0, 6.2, 15.0]);
        let steps = push(&world, &mut body, [0.0, (z - 15.0) * 6.0], 3.0);
        assert!(rooms_entered(&world, &steps).len() <= 1, "toward z = {z}");
    }
}

#[test]
fn the_walls_of_the_next_room_are_tested_from_a_small_one() {
    let world = open_yard();
    let mut body = standing(&world, [17.0, 0.2, 14.6]);
    let solids = solids(&world);
    // One step crosses the small room, and ends against the far wall of the one behind it.
    let step = body.step(&world, [0.0, 0.0, -20.0], 0.5);
    assert_eq!(key(&world, step.location), "inn/room/0/2,0");
    assert_near(step.position.z, 10.5);
    // While the body is in the passage, the other room's half of the frame must block it too.
    let mut body = standing(&world, [17.0, 0.2, 14.1]);
    for _ in 0..60 {
        body.step(&world, [2.0, 0.0, -0.3], FRAME);
        assert!(!is_in_a_solid(&solids, &body));
    }
}

#[test]
fn the_floor_is_chosen_by_height_as_well_as_by_plan() {
    let world = yard();
    for (storey, floor) in [(-1, -2.8), (0, 0.2), (1, 3.2), (2, 6.2)] {
        let mut body = Body::new([17.0, floor + 0.5, 13.0]);
        let step = body.step(&world, [0.0; 3], 1.0);
        assert_near(step.position.y, floor);
        assert_eq!(world.room(step.location).unwrap().storey(), storey);
    }
}

#[test]
fn climbing_out_of_the_cellar_meets_neither_the_ground_nor_the_shell() {
    let world = yard();
    let mut body = standing(&world, [15.3, -2.8, 13.0]);
    let steps = push(&world, &mut body, [-2.0, 0.0], 2.3);
    assert_eq!(rooms_entered(&world, &steps), [HALL]);
    assert_near(body.position().x, 15.3 - 4.6);
    assert_near(body.position().y, 0.2);
    // High terrain does not lift a body that stands just inside an open street door.
    let mut world = open_yard();
    world.set_flat_terrain(1.0);
    assert_near(standing(&world, [13.0, 0.2, 15.8]).position().y, 0.2);
}

#[test]
fn a_stair_is_climbed_to_the_last_step_while_brushing_either_side() {
    let world = yard();
    for (floor, sideways) in
        [-2.8, 0.2, 3.2].into_iter().flat_map(|floor| [-1.5, 0.0, 1.5].map(|sideways| (floor, sideways)))
    {
        let mut body = standing(&world, [14.4, floor + 0.4, 13.0]);
        push(&world, &mut body, [-2.0, sideways], 2.5);
        assert_near(body.position().y, floor + 3.0);
        assert_near(body.position().x, 10.5);
    }
}

#[test]
fn walking_round_the_cellar_stays_in_the_cellar() {
    let world = yard();
    let mut body = standing(&world, [12.0, -2.8, 11.0]);
    for direction in [[-3.0, -1.0], [3.0, -1.0], [0.0, 3.0], [1.0, 3.0], [-3.0, 1.0], [-1.0, 3.0]] {
        for step in push(&world, &mut body, direction, 3.0) {
            assert_eq!(world.room(step.location).map(|room| room.storey()), Some(-1));
            assert_near(step.position.y, -2.8);
        }
    }
}

#[test]
fn going_up_and_down_stairs_and_steps_has_no_airborne_frame() {
    let world = open_yard();
    for speed in [0.5, 2.0, 8.0] {
        let mut body = standing(&world, [15.3, 3.2, 13.0]);
        assert!(all_grounded(&push(&world, &mut body, [-speed, 0.0], 5.0 / speed)));
        assert_near(body.position().y, 6.2);
        assert!(all_grounded(&push(&world, &mut body, [speed, 0.0], 5.0 / speed)));
        assert_near(body.position().y, 3.2);
        let mut body = standing(&world, [13.0, 0.2, 15.0]);
        assert!(all_grounded(&push(&world, &mut body, [0.0, speed], 3.0 / speed)));
        assert_near(body.position().y, 0.0);
    }
}

#[test]
fn a_step_up_does_not_land_on_a_rail_or_a_steep_slope() {
    let mut world = yard();
    for along in [-2.0, -0.5, 0.0, 0.5, 2.0] {
        let mut body = standing(&world, [13.0, 6.2, 15.0]);
        assert!(push(&world, &mut body, [along, -2.0], 0.6).iter().all(|step| step.position.y < 6.21));
        // The body does not climb the sliver of ramp outside a handrail either.
        let mut body = standing(&world, [14.3, -2.8, 14.6]);
        assert!(push(&world, &mut body, [-along.abs(), -2.0], 1.0).iter().all(|step| step.position.y < -2.7));
    }
    for (rise, climbs) in [(1.07, true), (1.16, false), (3.0, false)] {
        world.set_terrain(move |x, _| (x - 40.0).max(0.0) * rise);
        let mut body = standing(&world, [39.0, 0.0, 40.0]);
        push(&world, &mut body, [3.0, 0.0], 2.0);
        assert!(if climbs { body.position().y > 4.0 } else { body.position().y < 0.05 }, "{rise}: {}", body.position());
    }
}

#[test]
fn a_shut_door_holds_across_its_width_from_both_sides_and_can_be_slid_along() {
    let world = yard();
    for x in [12.5, 12.7, 13.0, 13.3, 13.5] {
        for (start, speed, place) in [([x, 0.0, 17.0], -5.0, "outdoors"), ([x, 0.2, 15.0], 5.0, HALL)] {
            let mut body = standing(&world, start);
            assert!(push(&world, &mut body, [0.0, speed], 1.0).iter().all(|step| key(&world, step.location) == place));
        }
    }
    // An inner door has no outdoors near it, so only its rooms know of it.
    for (z, (x, speed)) in [14.7, 15.0, 15.3].into_iter().flat_map(|z| [(z, (15.0, 5.0)), (z, (17.0, -5.0))]) {
        let steps = push(&world, &mut standing(&world, [x, 6.2, z]), [speed, 0.0], 1.0);
        assert!(rooms_entered(&world, &steps).is_empty() && steps.iter().any(|step| step.door.is_some()), "{x}, {z}");
    }
    let mut body = standing(&world, [11.5, 0.2, 15.4]);
    let steps = push(&world, &mut body, [2.0, 2.0], 1.5);
    assert!(steps.iter().any(|step| step.door == Some(street_door(&world))));
    assert!(body.position().x > 14.2, "{}", body.position());
}

#[test]
fn seams_between_boxes_and_rooms_do_not_slow_a_runner() {
    let world = yard();
    // The body runs down the middle through a passage, and along walls of several members.
    for (start, velocity) in
        [([11.0, 0.2, 11.0], [6.0, 0.0]), ([11.0, 3.2, 10.502], [6.0, -1.0]), ([9.0, 0.0, 9.698], [6.0, 1.0])]
    {
        let mut body = standing(&world, start);
        let first = if start[0] == 9.0 { push(&world, &mut body, [6.0, 0.0], 0.25).len() } else { 0 };
        let seconds = if start[1] == 3.2 { 0.4 } else { 1.0 };
        for (frame, step) in push(&world, &mut body, velocity, seconds).iter().enumerate() {
            assert_near(step.position.x, start[0] + 0.1 * (first + frame + 1) as f64);
        }
    }
}

#[test]
fn the_head_does_not_pass_through_a_lintel() {
    let world = open_yard();
    let mut body = standing(&world, [16.0, 6.2, 15.0]);
    assert!(body.jump(6.0));
    let highest = push(&world, &mut body, [0.0, 0.0], 1.0).iter().map(|step| step.position.y).fold(0.0, f64::max);
    assert_near(highest + 1.8, 6.2 + 2.05);
    let mut tall = settled(&world, Body::new([15.0, 6.2, 15.0]).with_shape(Shape::new(0.3, 2.1, 0.35)));
    let last = *push(&world, &mut tall, [3.0, 0.0], 2.0).last().unwrap();
    assert!(last.position.x < 16.0 && last.gate.is_some_and(|gate| gate.why == TooLarge::Tall));
}

#[test]
fn a_body_does_not_squeeze_through_a_narrower_gap() {
    let world = yard();
    // Between the top floor's west wall and the rail's end there is 1 m, and no gate.
    for (radius, passes) in [(0.49, true), (0.51, false)] {
        let mut body = settled(&world, Body::new([10.8, 6.2, 15.1]).with_shape(Shape::new(radius, 1.8, 0.35)));
        push(&world, &mut body, [-0.5, -8.0], 3.0);
        assert_eq!(body.position().z < 13.5, passes, "radius {radius} ended at {}", body.position());
    }
}

#[test]
fn a_body_spawned_indoors_finds_its_room_whatever_it_was_told() {
    let world = yard();
    let cell = CellId { i: 0, j: 0 };
    let absent = Location::of_room(CellId { i: 1, j: 1 }, RoomId(256));
    let told =
        [Location::of_room(cell, RoomId(270)), Location::of_room(cell, RoomId(9999)), absent, world.locate([0.0; 3])];
    let body = Body::new([11.0, -2.8, 15.0]);
    for body in told.map(|location| body.with_location(location)).into_iter().chain([body]) {
        let body = settled(&world, body);
        assert_eq!(key(&world, body.location()), CELLAR);
        assert_near(body.position().y, -2.8);
    }
}

#[test]
fn a_camera_does_not_back_through_an_outer_wall() {
    let world = yard();
    let solids = solids(&world);
    for room in world.rooms() {
        let head = room.stand() + DVec3::Y * 1.6;
        for turn in 0..32 {
            let (sin, cos) = libm::sincos(f64::from(turn) * std::f64::consts::TAU / 32.0);
            let back = DVec3::new(cos, 0.3, sin).normalize();
            let hit = world.cast_sphere(head, back, 30.0, 0.2).expect("the camera left the house");
            let camera = head + back * hit.distance;
            assert!(!world.locate(camera).is_outdoors() && solids.iter().all(|solid| distance(solid, camera) > 0.199));
        }
    }
}

#[test]
fn the_far_side_stays_visible_while_the_eye_crosses_a_doorway() {
    let world = open_yard();
    let mut sight = Sight::default();
    let hall = world.locate([13.0, 1.0, 15.0]);
    for offset in [-0.6, -0.01, -1e-9, 0.0, 1e-9, 0.01, 0.6] {
        world.look(
            &View::perspective([13.0, 1.8, 16.0 + offset], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], 60.0, 1.8),
            &mut sight,
        );
        assert!(sight.rooms().contains(&hall), "looking in at {offset}");
        world.look(
            &View::perspective([13.0, 1.8, 16.0 + offset], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0], 60.0, 1.8),
            &mut sight,
        );
        assert!(sight.outdoors(), "looking out at {offset}");
    }
}

#[test]
fn nothing_blocks_the_way_across_an_empty_room() {
    let world = yard();
    for floor in [-2.8, 0.2, 3.2] {
        for z in [10.55, 10.8, 11.0, 11.3, 11.6] {
            let mut body = standing(&world, [10.6, floor, z]);
            let end = push(&world, &mut body, [3.0, (22.15 - 2.0 * z) * 0.9], 1.0).last().unwrap().position;
            assert_near(end.x, 13.6);
            assert_near(end.z, z + (22.15 - 2.0 * z) * 0.9);
        }
    }
}

#[test]
fn a_body_at_rest_does_not_move_by_a_bit_and_neither_do_fixtures() {
    let mut world = yard();
    world.set_terrain(|x, _| (x - 30.0).max(0.0) * 0.5);
    let lamps = |world: &housegen::runtime::World| world.lit_lamps(0.0).map(|lamp| lamp.position).collect::<Vec<_>>();
    let before = lamps(&world);
    // The places are on a floor, a ramp, a doorstep's edge, the terrain and a roof.
    for place in [[12.0, 0.2, 11.0], [13.0, 1.9, 13.0], [13.0, 0.2, 16.45], [35.0, 2.6, 0.0], [14.0, 11.6, 14.0]] {
        let mut body = Body::new(place);
        body.step(&world, [0.0; 3], 1.0);
        let at_rest = body;
        assert!(body.is_on_ground(), "{place:?}");
        push(&world, &mut body, [0.0, 0.0], 5.0);
        world.swing_doors(1.0, [&body]);
        assert_eq!(body, at_rest);
    }
    assert_eq!(lamps(&world), before);
}

#[test]
fn neither_speed_nor_a_long_frame_tunnels_through_a_wall() {
    let world = yard();
    for (speed, seconds) in [(500.0, FRAME), (1e9, 1.0), (3.0, 10.0), (50.0, f64::INFINITY)] {
        let mut body = standing(&world, [12.0, 0.2, 11.0]);
        assert_near(body.step(&world, [0.0, 0.0, speed], seconds).position.z, 11.64);
        let mut body = standing(&world, [13.0, 0.0, 20.0]);
        assert!(body.step(&world, [0.0, 0.0, -speed], seconds).location.is_outdoors() && body.position().z > 16.0);
    }
    let mut dropped = Body::new([62.0, 400.0, 14.0]);
    dropped.step(&world, [0.0; 3], 10.0);
    assert_near(dropped.step(&world, [0.0; 3], 10.0).position.y, 3.22);
}

#[test]
fn a_body_falls_along_a_wall_as_fast_as_in_the_open() {
    let world = yard();
    let mut pressing = Body::new([9.69, 7.0, 13.0]);
    let mut free = Body::new([0.0, 7.0, 13.0]);
    for _ in 0..90 {
        assert_near(
            pressing.step(&world, [4.0, 0.0, 0.0], FRAME).position.y,
            free.step(&world, [0.0; 3], FRAME).position.y,
        );
    }
    assert!(pressing.is_on_ground() && pressing.position().x < 9.71);
}

#[test]
fn a_door_waits_for_a_body_and_never_pushes_it() {
    let mut world = yard();
    let door = street_door(&world);
    let mut body = standing(&world, [12.9, 0.2, 15.1]);
    let before = body.position();
    world.open_door(door).unwrap();
    for seconds in [FRAME, 5.0, FRAME] {
        world.swing_doors(seconds, [&body]);
        assert_eq!(body.step(&world, [0.0; 3], FRAME).position, before);
    }
    assert!(world.door(door).is_some_and(|door| door.is_moving() && (0.05..0.5).contains(&door.openness())));
    body.teleport([14.5, 0.2, 15.0]);
    world.swing_doors(1.0, [&body]);
    assert_eq!(world.door(door).unwrap().openness(), 1.0);

    // The door does not close on a body that stands in the open leaf.
    let body = standing(&world, [12.5, 0.2, 15.2]);
    world.close_door(door).unwrap();
    world.swing_doors(1.0, [&body]);
    assert_eq!(world.door(door).unwrap().openness(), 1.0);
}

#[test]
fn a_house_that_overhangs_its_cell_is_solid_and_can_be_entered_from_the_next() {
    let world = open_yard();
    let mut body = standing(&world, [70.0, 0.0, 16.9]);
    assert_eq!(body.location().cell(), CellId { i: 1, j: 0 });
    push(&world, &mut body, [-2.82, -1.026], 3.0);
    assert!(body.position().x > 66.0 && body.location().is_outdoors(), "{}", body.position());
    body.teleport(world.house("shed").unwrap().entrance());
    let steps = walk_to(&world, &mut body, [65.2, 0.2, 15.3]);
    assert_eq!(
        (rooms_entered(&world, &steps), body.location().cell()),
        (vec!["shed/room/0/2,0"], CellId { i: 0, j: 0 })
    );
}

#[test]
fn a_body_waits_while_its_cell_is_unloaded_and_then_walks_on() {
    let mut world = yard();
    let mut bodies = [[11.0, -2.8, 15.0], [17.0, 6.2, 11.0], [62.0, 3.22, 14.0]].map(|place| standing(&world, place));
    let mut leaper = bodies[2];
    assert!(leaper.jump(3.0) && leaper.step(&world, [0.0; 3], FRAME).ground.is_none());
    let mut restored =
        Body::new(leaper.position()).with_anchor(leaper.anchor()).with_vertical_speed(leaper.vertical_speed());
    let before = bodies;
    assert!(world.unload(CellId { i: 0, j: 0 }));
    assert!(bodies.iter_mut().all(|body| body.step(&world, [1.0, 0.0, 0.0], 2.0).is_waiting));
    assert_eq!(bodies, before);
    assert!([&mut leaper, &mut restored].into_iter().all(|body| body.step(&world, [0.0; 3], 2.0).is_waiting));
    world.load(BYTES).unwrap();
    world.load(BYTES).unwrap();
    assert_eq!(leaper.step(&world, [0.0; 3], 0.2).position, restored.step(&world, [0.0; 3], 0.2).position);
    assert_near(leaper.step(&world, [0.0; 3], 2.0).position.y, 3.22);
    for (body, before) in bodies.iter_mut().zip(before) {
        let step = body.step(&world, [0.2, 0.0, 0.0], 1.0);
        assert!(
            !step.is_waiting
                && step.room_change.is_none()
                && step.position.abs_diff_eq(before.position() + DVec3::X * 0.2, 1e-6)
        );
    }
}
