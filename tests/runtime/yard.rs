//! `fixtures/yard.json`, baked. The inn runs from x = 10 to 18 and from z = 10 to 16, with floors at -2.8, 0.2, 3.2
//! and 6.2. Its flights climb west from x = 14.8 to 11.2. The shed is turned, and reaches into the next cell.
//!
//! ```text
//! ground floor    top floor
//! ###o#o#o#       ###o#o#o#
//! ob b.c c#       ob bDc c#
//! #######.#       #######.#
//! #< < <#do       #< < <#do
//! #     #.#       #     #D#
//! #a a a.e#       #a a aDe#
//! #o#D#o#o#       #o#o#o#o#
//! ```

use housegen::runtime::{Body, DVec3, DoorId, Location, Solid, Step, World};

pub const BYTES: &[u8] = include_bytes!("../fixtures/yard.bin");
pub const FRAME: f64 = 1.0 / 60.0;
pub const STREET_DOOR: &str = "inn/door/0/1,2,south";
pub const HALL: &str = "inn/room/0/0,1";
pub const CELLAR: &str = "inn/room/-1/0,1";

pub fn yard() -> World {
    let mut world = World::new();
    world.load(BYTES).unwrap();
    world
}

pub fn open_yard() -> World {
    let mut world = yard();
    open_all(&mut world);
    world
}

pub fn open_all(world: &mut World) {
    for door in world.doors().map(|door| door.id()).collect::<Vec<_>>() {
        world.open_door(door).unwrap();
    }
    world.swing_doors(1.0, []);
}

pub fn street_door(world: &World) -> DoorId {
    world.door_by_key(STREET_DOOR).unwrap().id()
}

pub fn key(world: &World, location: Location) -> &str {
    world.room(location).map_or("outdoors", |room| room.key())
}

/// A default body that has settled on the ground at a place.
pub fn standing(world: &World, at: [f64; 3]) -> Body {
    settled(world, Body::new(at))
}

pub fn settled(world: &World, mut body: Body) -> Body {
    assert!(body.step(world, [0.0; 3], 0.2).ground.is_some(), "no ground under {}", body.position());
    body
}

/// Moves a body at one horizontal velocity for `seconds`, and returns every step.
pub fn push<'w>(world: &'w World, body: &mut Body, [x, z]: [f64; 2], seconds: f64) -> Vec<Step<'w>> {
    (0..(seconds / FRAME).round() as usize).map(|_| body.step(world, [x, 0.0, z], FRAME)).collect()
}

/// Walks a body along its route to a goal, and returns every step.
pub fn walk_to<'w>(world: &'w World, body: &mut Body, goal: impl Into<DVec3>) -> Vec<Step<'w>> {
    let mut steps = Vec::new();
    for waypoint in world.route_for(body, goal.into()).expect("no route").waypoints {
        let max_steps = steps.len() + 2000;
        while (waypoint - body.position()).with_y(0.0).length() > 0.05 {
            steps.push(body.step(world, (waypoint - body.position()).with_y(0.0).normalize() * 2.0, FRAME));
            assert!(steps.len() < max_steps, "stuck at {} on the way to {waypoint}", body.position());
        }
    }
    steps
}

/// Walks the route to a goal, and opens each door only on bumping into it.
pub fn bump_along(world: &mut World, mut body: Body, goal: DVec3) {
    let start = body.position();
    for waypoint in world.route_for(&body, goal).expect("no route").waypoints {
        let mut frames = 0..2000;
        while (waypoint - body.position()).with_y(0.0).length() > 0.05 {
            let velocity = (waypoint - body.position()).with_y(0.0).normalize() * 2.0;
            if let Some(door) = body.step(world, velocity, FRAME).door {
                world.open_door(door).unwrap();
            }
            world.swing_doors(FRAME, [&body]);
            assert!(frames.next().is_some(), "from {start}, stuck at {} on the way to {waypoint}", body.position());
        }
    }
    assert!((body.position().y - goal.y).abs() < 0.3, "from {start}, ended at {}, not {goal}", body.position());
}

pub fn rooms_entered<'w>(world: &'w World, steps: &[Step]) -> Vec<&'w str> {
    steps.iter().filter_map(|step| step.room_change).map(|change| key(world, change.to)).collect()
}

pub fn distance(solid: &Solid, point: DVec3) -> f64 {
    ((solid.rotation.inverse() * (point - solid.center)).abs() - solid.half).max(DVec3::ZERO).length()
}

/// Whether a body overlaps a solid, found by testing spheres all along the body against every box.
pub fn is_in_a_solid(solids: &[Solid], body: &Body) -> bool {
    let radius = body.shape().radius();
    let height = body.shape().height();
    let sphere = |share: f64| body.position() + DVec3::Y * (radius + (height - 2.0 * radius) * share);
    let mut near = solids.iter().filter(|solid| {
        solid.center.distance_squared(sphere(0.5)) < 2.0 * (solid.half.length_squared() + height * height / 4.0)
    });
    near.any(|solid| {
        distance(solid, sphere(0.5)) < height / 2.0
            && (0..=12).any(|i| distance(solid, sphere(f64::from(i) / 12.0)) < radius - 1e-6)
    })
}

pub fn solids(world: &World) -> Vec<Solid<'_>> {
    world.houses().flat_map(|house| house.solids()).collect()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 0.005, "{found} is not {expected}");
}
