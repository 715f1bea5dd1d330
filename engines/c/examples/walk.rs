//! Records a long walk through a level town, and replays it with the runtime itself. `replay.c` and the npm package's
//! `replay.ts` replay it too, and all three must write the same trace.
//!
//! Usage: `walk record WALK BIN_FILE...`, or `walk replay WALK TRACE BIN_FILE...`, which prints the nanoseconds that a step took.
//!
//! Both files are little-endian `f64`s. A walk has four for each step: the velocity's x and z, the speed of a jump or 0, and 1
//! to shut the last door that was opened. Four more come first, of which two are the x and z of the start. A trace has five for
//! each step: the position, the room's id or 0, and the openness of the door that was bumped into or -1.

use std::error::Error;
use std::time::Instant;

use housegen::runtime::{Body, CellId, DVec3, DoorId, World};

const STEPS: usize = 100_000;
const SECONDS: f64 = 1.0 / 60.0;
const SPEED: f64 = 3.0;
/// The steps from one jump to the next, and from one order to shut a door to the next.
const JUMP_EVERY: usize = 997;
const SHUT_EVERY: usize = 211;
/// The walker gives up a goal after this many steps toward one waypoint.
const PATIENCE: usize = 2000;
/// The walker's next goal is this many rooms along the list. It is a prime, so the goals are spread over the town.
const GOAL_STRIDE: usize = 101;

type Order = [f64; 4];
type Outcome = [f64; 5];
type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Walker {
    world: World,
    body: Body,
    last_door: Option<DoorId>,
}

impl Walker {
    fn new(world: World, [x, z, ..]: Order) -> Self {
        Self { world, body: Body::new([x, 0.0, z]), last_door: None }
    }

    fn step(&mut self, [x, z, jump, shuts_door]: Order) -> Result<Outcome> {
        if jump > 0.0 {
            self.body.jump(jump);
        }
        if let Some(door) = self.last_door.filter(|_| shuts_door > 0.0) {
            self.world.close_door(door)?;
        }
        let step = self.body.step(&self.world, [x, 0.0, z], SECONDS);
        let DVec3 { x, y, z } = step.position;
        let room = if step.location.is_outdoors() { 0 } else { step.location.to_bits() };
        let mut openness = -1.0;
        if let Some(door) = step.door {
            self.last_door = Some(door);
            self.world.open_door(door)?;
            openness = self.world.door(door).ok_or("the door has gone")?.openness();
        }
        self.world.swing_doors(SECONDS, [&self.body]);
        Ok([x, y, z, room.into(), openness.into()])
    }
}

fn load(files: &[String]) -> Result<World> {
    let mut world = World::new();
    for file in files {
        let load = if file.ends_with("ground.bin") { World::load_ground } else { World::load };
        load(&mut world, &std::fs::read(file)?)?;
    }
    Ok(world)
}

/// Walks from room to room, and fails unless that takes in many doors and many borders of cells.
fn record(world: World) -> Result<Vec<Order>> {
    let goals = Vec::from_iter(world.rooms().map(|room| room.stand()));
    let start = world.houses().next().ok_or("there is no house")?.entrance();
    let mut walk = vec![[start.x, start.z, 0.0, 0.0]];
    let mut walker = Walker::new(world, walk[0]);
    let mut at_doors = 0;
    let mut borders = 0;
    for goal in goals.iter().cycle().step_by(GOAL_STRIDE).take(STEPS) {
        let Some(path) = walker.world.find_path(walker.body.position(), *goal) else { continue };
        for waypoint in path.waypoints {
            for _ in 0..PATIENCE {
                let from = walker.body.position();
                let way = (waypoint - from).with_y(0.0);
                if way.length() < 0.05 || walk.len() > STEPS {
                    break;
                }
                let velocity = way.normalize() * SPEED;
                let is_due = |every: usize| f64::from(walk.len() % every == 0);
                let order = [velocity.x, velocity.z, 3.0 * is_due(JUMP_EVERY), is_due(SHUT_EVERY)];
                let [.., openness] = walker.step(order)?;
                at_doors += usize::from(openness == 0.0);
                borders += usize::from(CellId::at(from) != CellId::at(walker.body.position()));
                walk.push(order);
            }
        }
        if walk.len() > STEPS {
            break;
        }
    }
    let summary = format!("{} steps, {at_doors} at shut doors, {borders} across the borders of cells", walk.len() - 1);
    if walk.len() <= STEPS || at_doors < 20 || borders < 20 {
        return Err(format!("the walk has only {summary}").into());
    }
    println!("The walk has {summary}");
    Ok(walk)
}

fn write(file: &str, numbers: &[f64]) -> Result<()> {
    Ok(std::fs::write(file, Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes())))?)
}

fn main() -> Result<()> {
    match Vec::from_iter(std::env::args().skip(1)).as_slice() {
        [job, walk, files @ ..] if job == "record" => write(walk, record(load(files)?)?.as_flattened()),
        [job, walk, trace_file, files @ ..] if job == "replay" => {
            let numbers = Vec::from_iter(std::fs::read(walk)?.as_chunks().0.iter().copied().map(f64::from_le_bytes));
            let (&start, orders) = numbers.as_chunks().0.split_first().ok_or("the walk is empty")?;
            let mut walker = Walker::new(load(files)?, start);
            let mut trace = Vec::with_capacity(orders.len());
            let started = Instant::now();
            for &order in orders {
                trace.push(walker.step(order)?);
            }
            println!("{}", started.elapsed().as_nanos() / orders.len().max(1) as u128);
            write(trace_file, trace.as_flattened())
        }
        _ => Err("usage: walk record WALK BIN_FILE..., or walk replay WALK TRACE BIN_FILE...".into()),
    }
}
