//! Walks a body from the street to the inn's top floor, down to its cellar, and out again. Bake `plans/` first.

use housegen::runtime::{Body, World};

/// The length of one frame, in seconds.
const FRAME: f64 = 1.0 / 60.0;
/// The body's walking speed, in metres a second.
const SPEED: f64 = 1.5;
/// A waypoint counts as reached within this many metres.
const REACHED: f64 = 0.05;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).unwrap_or("out/cells/0_0/rooms.bin".into());
    let mut world = World::new();
    world.load(&std::fs::read(path)?)?;

    let inn = world.house("inn").ok_or("there is no inn")?;
    let point_on = |storey| inn.rooms().find(|room| room.storey() == storey).map(|room| room.stand());
    let goals = [point_on(2), point_on(-1), Some(inn.entrance())];
    let mut body = Body::new(inn.entrance());
    for goal in goals.into_iter().flatten() {
        let route = world.route(body.position(), goal, body.shape()).ok_or("there is no way")?;
        for door in route.doors() {
            world.open_door(door)?;
        }
        for waypoint in route.waypoints {
            while (waypoint - body.position()).with_y(0.0).length() > REACHED {
                world.swing_doors(FRAME, [&body]);
                let heading = (waypoint - body.position()).with_y(0.0).normalize();
                body.step(&world, heading * SPEED, FRAME);
            }
        }
        println!("{} at {:.1}", world.room(body.location()).map_or("outdoors", |room| room.key()), body.position());
    }
    Ok(())
}
