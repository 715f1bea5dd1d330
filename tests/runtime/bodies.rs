//! Stepping, jumping, gates, and the promises about a step.

use std::sync::Mutex;

use housegen::runtime::{Body, DVec3, Shape, TooLarge, World};

use super::yard::*;

/// Walks a body about, with a jump now and then, and returns a hash of all its positions.
fn wander(world: &World, mut body: Body, steps: u32) -> u64 {
    (0..steps).fold(0, |hash: u64, step| {
        let (sin, cos) = libm::sincos(f64::from(step / 40) * 2.4);
        if step % 170 == 0 {
            body.jump(4.0);
        }
        let position = body.step(world, [3.0 * cos, 0.0, 3.0 * sin], FRAME).position;
        position.to_array().iter().fold(hash, |hash, metres| (hash ^ metres.to_bits()).wrapping_mul(0x0100_0000_01b3))
    })
}

#[test]
fn a_body_walks_from_the_street_to_the_top_floor_and_the_cellar() {
    let world = open_yard();
    let mut body = standing(&world, [13.0, 0.0, 19.0]);
    let up = walk_to(&world, &mut body, [17.0, 6.2, 15.0]);
    assert_eq!(rooms_entered(&world, &up), [HALL, "inn/room/1/0,1", "inn/room/2/0,1", "inn/room/2/3,2"]);
    let down = walk_to(&world, &mut body, [11.0, -2.8, 15.0]);
    assert_eq!(rooms_entered(&world, &down), ["inn/room/2/0,1", "inn/room/1/0,1", HALL, CELLAR]);
    assert!(up.iter().chain(&down).all(|step| step.ground.is_some()));
}

#[test]
fn a_ledge_is_stepped_up_only_if_it_is_no_higher_than_the_step() {
    let mut world = open_yard();
    for (ledge, climbs) in [(0.34, true), (0.37, false)] {
        for speed in [0.05, 1.0, 9.0] {
            // The doorstep's ramp ends at a height of 0, so lower ground makes a ledge of its toe.
            let top = 0.0;
            world.set_flat_terrain(top - ledge);
            let mut body = standing(&world, [13.0, top - ledge, 17.0]);
            push(&world, &mut body, [0.0, -speed], 1.7 / speed);
            assert_eq!(!body.location().is_outdoors(), climbs, "{ledge} m at {speed} m/s");
        }
    }
}

#[test]
fn a_jump_follows_its_parabola_at_any_frame_rate() {
    let world = yard();
    for frames in [1, 7, 120] {
        let mut body = standing(&world, [0.0; 3]);
        assert!(body.jump(4.0) && !body.jump(4.0));
        for _ in 0..frames {
            body.step(&world, [1.0, 0.0, 0.0], 0.5 / f64::from(frames));
        }
        assert_near(body.position().y, 4.0 * 0.5 - 9.81 * 0.125);
        assert_near(body.position().x, 0.5);
        assert!(body.step(&world, [0.0; 3], 1.0).ground.is_some_and(|ground| ground.surface.is_none()));
    }
}

#[test]
fn a_gate_says_why_it_holds_a_body_and_lets_an_exempt_one_through() {
    let world = open_yard();
    for (shape, why) in [(Shape::new(0.6, 1.8, 0.35), TooLarge::Wide), (Shape::new(0.3, 2.4, 0.35), TooLarge::Tall)] {
        let start = settled(&world, Body::new([13.0, 0.0, 19.0]).with_shape(shape));
        let mut held = start;
        let mut exempt = start;
        let gate = push(&world, &mut held, [0.0, -2.0], 3.0).last().unwrap().gate.unwrap();
        assert_eq!((gate.why, gate.portal.width, held.location().is_outdoors()), (why, 1.0, true));
        assert!(world.route(held.position(), [13.0, 0.2, 15.0], shape).is_none());
        assert!(push(&world, &mut held, [0.0, 2.0], 1.0).iter().all(|step| step.gate.is_none()));

        exempt.is_exempt_from_gates = true;
        assert!(push(&world, &mut exempt, [0.0, -2.0], 2.0).iter().all(|step| step.gate.is_none()));
        assert_eq!(key(&world, exempt.location()), HALL);
        // Outside again, the body has its full size back, and the wall stops it at its full radius.
        push(&world, &mut exempt, [0.0, 2.0], 2.0);
        push(&world, &mut exempt, [2.0, 0.0], 2.0);
        push(&world, &mut exempt, [0.0, -2.0], 3.0);
        assert_near(exempt.position().z, 16.0 + shape.radius());
    }
}

#[test]
fn a_body_spawned_in_a_wall_or_under_the_terrain_is_moved_clear() {
    let world = yard();
    for place in [[12.0, 0.2, 10.25], [12.0, 0.1, 11.0], [10.05, 0.0, 13.0], [30.0, -5.0, 30.0]] {
        let mut body = Body::new(place);
        assert!(body.step(&world, [0.0; 3], 0.5).ground.is_some());
        assert!(!is_in_a_solid(&solids(&world), &body) && body.position().y >= 0.0, "{place:?}");
    }
}

#[test]
fn nonsense_input_moves_nothing() {
    let world = yard();
    let mut body = standing(&world, [12.0, 0.2, 11.0]);
    let before = body;
    for (speed, seconds) in [(f64::NAN, 1.0), (f64::INFINITY, 1.0), (1.0, f64::NAN), (1.0, -1.0), (1.0, 0.0)] {
        assert!(body.step(&world, [speed, 0.0, 0.0], seconds).ground.is_some());
        assert_eq!(body, before);
    }
    assert_eq!(Shape::new(f64::NAN, -1.0, f64::NAN), Shape::new(0.01, 0.02, 0.0));
}

#[test]
fn a_giant_that_touches_every_room_still_collides() {
    let world = yard();
    let mut giant = settled(&world, Body::new([14.0, 0.0, 40.0]).with_shape(Shape::new(6.0, 14.0, 0.35)));
    push(&world, &mut giant, [0.0, -10.0], 3.0);
    assert!(giant.position().z > 21.9 && !is_in_a_solid(&solids(&world), &giant));
}

#[test]
fn equal_inputs_give_equal_bits_on_any_thread() {
    let world = open_yard();
    let body = Body::new([13.0, 0.2, 15.0]);
    let hashes: Vec<u64> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..4).map(|_| scope.spawn(|| wander(&world, body, 5000))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    // The hash is pinned, so that a machine or compiler that differs by one bit fails here.
    assert_eq!(hashes, [2_726_100_378_444_530_646; 4]);
}

#[test]
fn a_step_allocates_nothing() {
    let mut world = open_yard();
    world.set_terrain(|x, z| 0.002 * (x - z));
    let mut exempt = Body::new([13.0, 0.0, 17.0]).with_shape(Shape::new(0.55, 2.3, 0.35));
    exempt.is_exempt_from_gates = true;
    for body in [Body::new([13.0, 0.2, 15.0]), Body::new([12.0, 0.1, 10.2]), exempt] {
        assert_eq!(
            allocation_counter::measure(|| {
                wander(&world, body, 3000);
            })
            .count_total,
            0
        );
    }
}

#[test]
fn transits_and_contacts_can_be_traced() {
    struct Recorder(Mutex<Vec<String>>);
    impl log::Log for Recorder {
        fn enabled(&self, _: &log::Metadata) -> bool {
            // The other tests' bodies go unrecorded.
            std::thread::current().name().is_some_and(|name| name.ends_with("can_be_traced"))
        }
        fn log(&self, record: &log::Record) {
            if self.enabled(record.metadata()) {
                self.0.lock().unwrap().push(format!("{}: {}", record.target(), record.args()));
            }
        }
        fn flush(&self) {}
    }
    static RECORDER: Recorder = Recorder(Mutex::new(Vec::new()));
    log::set_logger(&RECORDER).unwrap();
    let world = open_yard();
    let mut body = standing(&world, [13.0, 0.0, 17.0]);
    log::set_max_level(log::LevelFilter::Trace);
    body.step(&world, DVec3::NEG_Z, 1.5);
    log::set_max_level(log::LevelFilter::Off);
    let lines = RECORDER.0.lock().unwrap();
    let has = |start: &str, end: &str| lines.iter().any(|line| line.starts_with(start) && line.ends_with(end));
    assert!(
        has(
            "housegen::transit: from outdoor square 18 of cell 0_0 to room 261 of cell 0_0 at [13.000,",
            "it crossed a portal"
        ),
        "{lines:#?}"
    );
    assert!(has("housegen::contact: box", "normal [0.000, 1.000, 0.000]"));
}

#[test]
fn a_body_keeps_its_pace_and_its_footing_over_hills_and_creases() {
    let terrains: [fn(f64, f64) -> f64; 2] = [
        |x, z| 0.4 * libm::sin(1.5 * x) + 0.3 * libm::cos(z),
        |x, z| 0.8 * (x.rem_euclid(2.0) - 1.0).abs() + 0.3 * (z.rem_euclid(3.0) - 1.5).abs(),
    ];
    for (height, speed) in terrains.into_iter().flat_map(|height| [0.5, 4.0, 20.0].map(|speed| (height, speed))) {
        let mut world = World::new();
        world.set_terrain(height);
        let mut body = standing(&world, [0.0, height(0.0, 0.0), 0.0]);
        for step in push(&world, &mut body, [speed, speed / 2.0], 10.0 / speed) {
            assert!(step.ground.is_some(), "{speed} m/s at {}", step.position);
            assert_near(step.position.y, height(step.position.x, step.position.z));
        }
        assert!((body.position().x - 10.0).abs() < 0.01, "{speed} m/s ended at {}", body.position());
    }
}

#[test]
fn an_exempt_giant_reaches_every_room_and_shrinks_where_it_is_put() {
    let world = open_yard();
    let giant = |at: DVec3, radius, height| {
        let mut body = Body::new(at).with_shape(Shape::new(radius, height, 0.35));
        body.is_exempt_from_gates = true;
        body
    };
    let inn = world.house("inn").unwrap();
    for (room, (radius, height)) in inn.rooms().flat_map(|room| [(room, (0.6, 2.5)), (room, (0.6, 3.5))]) {
        let mut body = giant(inn.entrance() + DVec3::Z, radius, height);
        walk_to(&world, &mut body, room.stand());
        assert_eq!(body.location(), room.location());
    }
    let mut body = giant(DVec3::new(12.0, 3.2, 11.0), 1.0, 3.0);
    push(&world, &mut body, [1.0, 0.0], 1.0);
    assert!(body.position().x > 12.8, "{}", body.position());
}

#[test]
fn a_teleport_to_nowhere_is_ignored_and_a_huge_speed_is_capped() {
    let world = yard();
    let mut body = standing(&world, [30.0, 0.0, 30.0]);
    body.teleport([f64::NAN, 0.0, 0.0]);
    assert_near(body.step(&world, [1e200, 0.0, 0.0], 0.01).position.x, 35.0);
}
