//! The runtime against brute force, in freshly baked random houses.

use std::path::Path;

use housegen::runtime::{Body, DVec3, Location, Overlap, Shape, Sight, Solid, Struck, View, World};
use housegen::{Bake, Faults, Options};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::yard::*;
use crate::common::{self, plans};

fn bake_file(plans: &Path, options: Options) -> Result<Vec<u8>, Faults> {
    let out = tempfile::tempdir().unwrap();
    Bake::prepare(&[plans.into()], options)?.write(out.path(), || ()).unwrap();
    Ok(first_sidecar(out.path()))
}

fn first_sidecar(out: &Path) -> Vec<u8> {
    let cell = std::fs::read_dir(out.join("cells")).unwrap().next().unwrap().unwrap().path();
    std::fs::read(cell.join("rooms.bin")).unwrap()
}

fn bake_with(plans: &Value, options: Options) -> Result<Vec<u8>, Faults> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, plans.to_string()).unwrap();
    bake_file(file.path(), options)
}

fn world_of(plan: &Value) -> Result<World, TestCaseError> {
    let mut world = World::new();
    let out = common::bake(plan).map_err(|faults| plans::pass_over(&faults))?;
    world.load(&first_sidecar(out.path())).unwrap();
    Ok(world)
}

struct Sampler(TestRng);

impl Sampler {
    fn new() -> Self {
        Self(TestRng::deterministic_rng(RngAlgorithm::ChaCha))
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / 4_294_967_296.0
    }

    fn offset(&mut self, reach: f64) -> DVec3 {
        [(); 3].map(|()| self.between(-reach, reach)).into()
    }

    /// A random point in or near a random room.
    fn point(&mut self, world: &World, reach: f64) -> DVec3 {
        let room = self.between(0.0, world.rooms().count() as f64) as usize;
        world.rooms().nth(room).unwrap().stand() + DVec3::Y * 1.4 + self.offset(reach)
    }
}

/// The rooms as plain boxes, from the same house baked unturned.
struct Boxes {
    rooms: Vec<(Location, [DVec3; 2])>,
    origin: DVec3,
    back: housegen::runtime::DQuat,
}

impl Boxes {
    fn new(plan: &Value, world: &World) -> Result<Self, TestCaseError> {
        let mut unturned = plan.clone();
        unturned["rotation"] = 0.into();
        let plain = world_of(&unturned)?;
        let house = world.houses().next().unwrap();
        let rooms = world.rooms().zip(plain.rooms()).map(|(room, plain)| (room.location(), plain.bounds())).collect();
        Ok(Self { rooms, origin: house.origin(), back: house.rotation().inverse() })
    }

    /// The signed distance from a room's box to a point, which is negative inside the box.
    fn signed_distance(&self, [min, max]: [DVec3; 2], point: DVec3) -> f64 {
        let local = self.origin + self.back * (point - self.origin);
        let outside = (min - local).max(local - max);
        if outside.max_element() > 0.0 { outside.max(DVec3::ZERO).length() } else { outside.max_element() }
    }

    /// Whether the boxes agree that `point` is in `location`. A point on a border may be on either side.
    fn agrees(&self, location: Location, point: DVec3) -> bool {
        self.rooms.iter().all(|&(room, bounds)| {
            self.signed_distance(bounds, point).abs() < 1e-4
                || (self.signed_distance(bounds, point) < 0.0) == (room == location)
        })
    }
}

/// The distance that a sphere travels before it hits a solid, found by marching, with no tree and no slab test.
fn march(solids: &[Solid], from: DVec3, direction: DVec3, radius: f64, reach: f64) -> f64 {
    let mut gone = 0.0;
    while gone < reach {
        let gap =
            solids.iter().map(|solid| distance(solid, from + direction * gone)).fold(f64::INFINITY, f64::min) - radius;
        if gap < 1e-7 {
            return gone;
        }
        gone += gap;
    }
    reach
}

#[test]
fn the_fixture_is_what_its_plan_bakes_to() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let fresh = bake_file(&fixtures.join("yard.json"), Options::default()).unwrap();
    assert!(fresh == BYTES, "bake tests/fixtures/yard.json, and copy its rooms.bin to tests/fixtures/yard.bin");
}

#[test]
fn doors_and_bodies_survive_a_rebake_that_renumbers_them() {
    let mut world = yard();
    let mut body = standing(&world, [11.0, -2.8, 15.0]);
    let door = street_door(&world);
    let room = body.location();
    world.lock_door(door, true).unwrap();
    let mut plans: Value = serde_json::from_str(include_str!("../fixtures/yard.json")).unwrap();
    plans
        .as_array_mut()
        .unwrap()
        .push(json!({ "name": "abbey", "position": [30, 0, 40], "wings": [{ "size": [3, 3] }] }));
    world.load(&bake_with(&plans, Options::default()).unwrap()).unwrap();
    assert!(
        world.door(door).is_some_and(|door| door.key() == STREET_DOOR)
            && world.doors().all(|door| door.is_locked() == (door.key() == STREET_DOOR))
    );
    let step = body.step(&world, [0.0; 3], FRAME);
    assert!(step.location != room && key(&world, step.location) == CELLAR);
}

#[test]
fn a_body_that_only_follows_its_route_gets_through_every_shut_door_of_the_street() {
    let street =
        bake_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("plans/reference-street.json"), Options::default())
            .unwrap();
    let mut world = World::new();
    world.load(&street).unwrap();
    let all_shut = world.save_doors();
    for ends in world.rooms().map(|room| [room.stand(), room.house().entrance()]).collect::<Vec<_>>() {
        for [from, to] in [ends, [ends[1], ends[0]]] {
            world.restore_doors(&all_shut).unwrap();
            bump_along(&mut world, Body::new(from), to);
        }
    }
}

#[test]
fn a_cell_stays_near_while_the_eye_is_beside_one_of_its_houses() {
    use housegen::runtime::Level;
    let mut options = Options::default();
    options.distances.levels = [5.0, 100.0, 200.0];
    let mut world = World::new();
    let cell = world
        .load(&bake_with(&json!({ "position": [0, 0, 0], "wings": [{ "size": [2, 2] }] }), options).unwrap())
        .unwrap();
    assert_eq!([2.0, -5.0, -20.0].map(|x| world.level(cell, [x, 1.0, 2.0])), [Level::Lod0, Level::Lod0, Level::Lod1]);
}

proptest! {
    #![proptest_config(crate::common::seeded::config(20))]

    #[test]
    fn points_and_spheres_are_where_plain_boxes_say(plan in plans::house()) {
        let world = world_of(&plan)?;
        let boxes = Boxes::new(&plan, &world)?;
        let mut sampler = Sampler::new();
        for _ in 0..1000 {
            let point = sampler.point(&world, 4.0);
            let radius = sampler.between(0.05, 1.2);
            prop_assert!(boxes.agrees(world.locate(point), point));
            for &(room, bounds) in boxes.rooms.iter().filter(|(_, bounds)| (boxes.signed_distance(*bounds, point).abs() - radius).abs() > 1e-4) {
                let signed_distance = boxes.signed_distance(bounds, point);
                let expected = if signed_distance > radius { Overlap::Outside } else if signed_distance < -radius { Overlap::Inside } else { Overlap::Crossing };
                prop_assert_eq!(world.room(room).unwrap().overlap(point, radius), expected);
            }
        }
    }

    #[test]
    fn casts_stop_where_marching_does(plan in plans::house()) {
        let mut world = world_of(&plan)?;
        let mut sampler = Sampler::new();
        open_all(&mut world);
        world.set_flat_terrain(-100.0);
        let solids = solids(&world);
        for radius in [0.0, 0.25].into_iter().cycle().take(200) {
            let from = sampler.point(&world, 5.0);
            let direction = sampler.offset(1.0).normalize();
            let cast = world.cast_sphere(from, direction, 20.0, radius).map_or(20.0, |hit| hit.distance);
            // A sphere stops within its skin of 2 mm.
            let [early, late] = [radius * 1.009, radius].map(|radius| march(&solids, from, direction, radius, 20.0));
            prop_assert!(early == 0.0 || (early - 1e-3..late + 1e-3).contains(&cast), "{from} along {direction}: {cast}, not {early} to {late}");
        }
    }

    #[test]
    fn sight_never_misses_a_room_that_a_ray_reaches(plan in plans::house()) {
        let mut world = world_of(&plan)?;
        let mut sampler = Sampler::new();
        let mut sight = Sight::default();
        for door in world.doors().map(|door| door.id()).step_by(2).collect::<Vec<_>>() {
            world.open_door(door).unwrap();
        }
        world.swing_doors(1.0, []);
        let solids = solids(&world);
        let windows: Vec<_> = world.rooms().flat_map(|room| room.portals()).filter(|portal| portal.is_window).collect();
        let is_glass = |point: DVec3| windows.iter().any(|window| {
            let offset = point - window.center;
            offset.dot(window.outward).abs() < 0.21 && offset.y.abs() < window.height / 2.0 && offset.cross(window.outward).y.abs() < window.width / 2.0
        });
        let mut others_reached = 0;
        let mut eyes = 0;
        while eyes < 25 {
            let eye = sampler.point(&world, 3.0);
            let forward = sampler.offset(1.0).with_y(sampler.between(-0.3, 0.3)).normalize();
            if solids.iter().any(|solid| distance(solid, eye) < 0.01) {
                continue;
            }
            eyes += 1;
            world.look(&View::perspective(eye, forward, DVec3::Y, 100.0, 1.0), &mut sight);
            for _ in 0..40 {
                let direction = (forward + sampler.offset(0.43)).normalize();
                let mut gone = 0.0;
                let mut has_been_outdoors = false;
                while gone < 25.0 {
                    let point = eye + direction * gone;
                    let ahead = world.cast_ray(point, direction, 0.05).filter(|hit| hit.struck != Struck::Terrain);
                    if ahead.is_some_and(|hit| !is_glass(hit.point) || !is_glass(point + direction * 0.05)) {
                        break;
                    }
                    gone += 0.05;
                    let here = world.locate(point);
                    let room = world.room_at(eye);
                    // A shut leaf hangs a little way into its room, and what is before it belongs to the doorway.
                    let shut = world.doors().filter(|door| door.openness() == 0.0);
                    if shut.map(|door| door.rotation().inverse() * (point - door.hinge())).any(|at| at.z.abs() < 0.21 && (0.0..1.0).contains(&at.x)) {
                        continue;
                    }
                    has_been_outdoors |= here.is_outdoors();
                    prop_assert!(if here.is_outdoors() { sight.outdoors() } else { sight.rooms().contains(&here) }, "{eye} along {direction}: {here}");
                    if let Some(room) = room.filter(|room| room.location() != here) {
                        others_reached += 1;
                        prop_assert!(if has_been_outdoors { room.sees_outdoors() } else { room.visible().any(|seen| seen.location() == here) }, "{eye} along {direction}: {here}");
                    }
                }
            }
        }
        prop_assert!(others_reached > 0 || world.rooms().count() < 4);
    }

    #[test]
    fn a_body_that_follows_a_route_arrives(plan in plans::house()) {
        let mut world = world_of(&plan)?;
        open_all(&mut world);
        let house = world.houses().next().unwrap();
        // With a second door, the short way may go round outside, where a route does not steer.
        let mut body = Body::new(house.exits().find(|(_, exit)| !exit.is_window).unwrap().0.stand());
        for room in house.rooms() {
            if world.route(body.position(), room.stand(), body.shape()).unwrap().legs.iter().any(|leg| leg.from.is_outdoors()) {
                body.teleport(room.stand());
            }
            walk_to(&world, &mut body, room.stand());
            prop_assert_eq!(body.step(&world, [0.0; 3], FRAME).location, room.location());
        }
    }

    /// The million is 50,000 steps in each of 20 houses.
    #[test]
    fn a_million_random_steps_put_no_body_in_a_solid_or_the_wrong_room(plan in plans::house()) {
        let mut world = world_of(&plan)?;
        let boxes = Boxes::new(&plan, &world)?;
        let mut sampler = Sampler::new();
        let still = world_of(&plan)?;
        let solids = solids(&still);
        let doors = world.doors().map(|door| door.id()).collect::<Vec<_>>();
        for _ in 0..25 {
            let shape = Shape::new(sampler.between(0.1, 0.42), sampler.between(0.9, 2.0), sampler.between(0.1, 0.5));
            let mut body = Body::new(sampler.point(&world, 0.1) - DVec3::Y * 1.2).with_shape(shape);
            for _ in 0..100 {
                let velocity = sampler.offset(1.0) * sampler.between(0.5, 12.0);
                let seconds = sampler.between(0.002, 0.08);
                let door = doors[sampler.between(0.0, doors.len() as f64) as usize];
                if sampler.between(0.0, 1.0) < 0.7 { world.open_door(door) } else { world.close_door(door) }.unwrap();
                body.jump(sampler.between(-15.0, 7.0));
                for _ in 0..20 {
                    body.step(&world, velocity, seconds);
                    world.swing_doors(seconds, [&body]);
                    prop_assert!(!is_in_a_solid(&solids, &body), "{body:?}");
                    prop_assert!(boxes.agrees(body.location(), body.position() + DVec3::Y * shape.radius()), "{body:?}");
                    prop_assert!(body.position().y > if body.location().is_outdoors() { -1e-3 } else { -2.81 }, "{body:?}");
                }
                if body.position().distance(boxes.origin) > 25.0 {
                    body.teleport(sampler.point(&world, 0.0) - DVec3::Y * 1.4);
                }
            }
        }
    }
}
