//! Measures the ground of a town against its budgets:
//!
//! ```sh
//! cargo bench --features benchmarks --bench ground -- town.json [heightmap.json]
//! ```

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;

use housegen::runtime::{DVec3, World};
use housegen::{Bake, Ground, Options};
use serde_json::Value;

/// The number of times that each bake and each search is timed. The best time counts.
const RUNS: usize = 3;
/// The most paths that are timed.
const MAX_PATHS: usize = 200;
/// The length of the paths that are timed, in metres. A smaller town's longest paths are timed instead.
const PATH_LENGTH: f64 = 1000.0;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The seconds that a bake into an empty folder takes, and the folder.
fn bake(files: &[PathBuf], ground: Ground) -> Outcome<(f64, tempfile::TempDir)> {
    let mut options = Options::default();
    options.heightmap = files.get(1).cloned();
    options.ground = ground;
    let folder = tempfile::tempdir()?;
    let start = Instant::now();
    let bake = Bake::prepare(&files[..1], options).map_err(|faults| faults[0].to_string())?;
    bake.write(folder.path(), || ())?;
    Ok((start.elapsed().as_secs_f64(), folder))
}

fn entries<'v>(index: &'v Value, list: &str) -> impl Iterator<Item = &'v Value> {
    index[list].as_array().into_iter().flatten()
}

fn load(folder: &Path, index: &Value) -> Outcome<World> {
    let read = |list: &str, entry: &Value, file: &str| {
        std::fs::read(folder.join(list).join(entry["name"].as_str().unwrap_or_default()).join(file))
    };
    let mut world = World::new();
    for cell in entries(index, "cells") {
        world.load(&read("cells", cell, "rooms.bin")?)?;
    }
    for tile in entries(index, "ground") {
        world.load_ground(&read("ground", tile, "ground.bin")?)?;
    }
    for door in Vec::from_iter(world.doors().map(|door| door.id())) {
        _ = world.lock_door(door, false);
    }
    Ok(world)
}

/// Times paths from a room of each of some houses to a room that is [`PATH_LENGTH`] away.
fn time_paths(world: &World) {
    let rooms: Vec<DVec3> = world.houses().filter_map(|house| Some(house.rooms().last()?.stand())).collect();
    let mut milliseconds = Vec::new();
    let mut lengths = Vec::new();
    for &from in rooms.iter().step_by(rooms.len().div_ceil(MAX_PATHS)) {
        let miss = |to: &&DVec3| (to.distance(from) - PATH_LENGTH).abs();
        let Some(&to) = rooms.iter().min_by(|a, b| miss(a).total_cmp(&miss(b))) else { continue };
        let time = |_| {
            let start = Instant::now();
            std::hint::black_box(world.find_path(from, to));
            start.elapsed().as_secs_f64() * 1e3
        };
        milliseconds.push((0..RUNS).map(time).fold(f64::MAX, f64::min));
        lengths.extend(world.find_path(from, to).map(|path| path.length()));
    }
    milliseconds.sort_by(f64::total_cmp);
    println!(
        "paths: {} of {} found, {:.0} m on average; median {:.2} ms, worst {:.2} ms (budget 2 ms)",
        lengths.len(),
        milliseconds.len(),
        lengths.iter().sum::<f64>() / lengths.len() as f64,
        milliseconds[milliseconds.len() / 2],
        milliseconds[milliseconds.len() - 1],
    );
}

fn main() -> Outcome<()> {
    let files: Vec<PathBuf> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).map(Into::into).collect();
    if files.is_empty() {
        println!("To measure the ground, give a plan file: cargo bench --features benchmarks --bench ground -- FILE");
        return Ok(());
    }
    let mut without = f64::MAX;
    let (mut with, folder) = bake(&files, Ground::Tiles)?;
    for _ in 0..RUNS {
        without = without.min(bake(&files, Ground::None)?.0);
        with = with.min(bake(&files, Ground::Tiles)?.0);
    }
    println!("bake: {with:.2} s with ground, {without:.2} s without; {:.2} times (budget 1.33)", with / without);

    let index: Value = serde_json::from_slice(&std::fs::read(folder.path().join("world.json"))?)?;
    let most = |count: &str| entries(&index, "ground").filter_map(|tile| tile["counts"][count].as_u64()).max();
    let [draws, triangles] = ["draws", "triangles"].map(|count| most(count).unwrap_or(0));
    let tiles = entries(&index, "ground").count();
    println!("{tiles} tiles: at most {draws} draws (budget 5) and {triangles} triangles (budget 25000)");
    time_paths(&load(folder.path(), &index)?);
    Ok(())
}

/// The allocator that the `housegen` binary uses, so that the timings match it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
