//! From the street to the inn's top floor, down to its cellar, and out. Bake `plans/` first.

use housegen::runtime::{Body, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.load(&std::fs::read(std::env::args().nth(1).unwrap_or("out/cells/0_0/rooms.bin".into()))?)?;
    let inn = world.house("inn").ok_or("there is no inn")?;
    let on = |storey| inn.rooms().find(|room| room.storey() == storey).map(|room| room.stand());
    let (mut body, goals) = (Body::new(inn.entrance()), [on(2), on(-1), Some(inn.entrance())]);
    for goal in goals.into_iter().flatten() {
        let route = world.route(body.position(), goal, body.shape()).ok_or("there is no way")?;
        route.doors().try_for_each(|door| world.open_door(door))?;
        for waypoint in route.waypoints {
            while (waypoint - body.position()).with_y(0.0).length() > 0.05 {
                world.swing_doors(1.0 / 60.0, [&body]);
                body.step(&world, (waypoint - body.position()).with_y(0.0).normalize() * 1.5, 1.0 / 60.0);
            }
        }
        println!("{} at {:.1}", world.room(body.location()).map_or("outdoors", |room| room.key()), body.position());
    }
    Ok(())
}
