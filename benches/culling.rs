//! Measures what culling leaves out, and how long it takes, in a baked folder that holds one street along X:
//!
//! ```sh
//! cargo bench --features benchmarks --bench culling -- out
//! ```
//!
//! The variable `ROWS` sets the height of the pictures that are compared, and 0 turns them off. `FRAMES` sets the most
//! frames in a walk.

#[path = "../tests/culling/camera.rs"]
mod camera;
#[path = "../tests/culling/town.rs"]
mod town;
#[path = "../tests/culling/walks.rs"]
mod walks;

use std::collections::BTreeSet;
use std::time::Instant;

use housegen::runtime::{Location, Sight, View};

use camera::Camera;
use town::Town;
use walks::{Share, count};

/// The distance between cameras along the street, in metres.
const STRIDE: f64 = 1.0;

/// The mean and the worst time that `look` and `list_draws` take together. Each camera counts its best of five runs.
fn microseconds(town: &Town, cameras: &[Camera], limit: fn(View) -> View) -> [f64; 2] {
    let mut sight = Sight::default();
    let mut draws = Vec::new();
    let mut time = |camera: &Camera| {
        let start = Instant::now();
        town.world.look(&limit(camera.view()), &mut sight);
        town.world.list_draws(&sight, &mut draws);
        start.elapsed().as_secs_f64() * 1e6
    };
    let times: Vec<f64> = cameras.iter().map(|camera| (0..5).map(|_| time(camera)).fold(f64::MAX, f64::min)).collect();
    [times.iter().sum::<f64>() / times.len() as f64, times.into_iter().fold(0.0, f64::max)]
}

impl Share {
    /// The share that is culled by a game that shows and hides whole rooms by their ids.
    fn of_whole_rooms(town: &Town, cameras: &[Camera]) -> Self {
        let mut sight = Sight::default();
        Self::of(cameras.iter().map(|&camera| {
            town.world.look(&camera.view(), &mut sight);
            count(
                camera
                    .in_frustum(town)
                    .map(|index| sight.rooms_to_draw().binary_search(&town.rooms[index].room).is_err()),
            )
        }))
    }

    /// The share that would be culled if only the rooms that show in a picture `rows` pixels high were drawn.
    fn at_best(town: &Town, cameras: &[Camera], rows: usize) -> Self {
        Self::of(cameras.iter().map(|&camera| {
            let shown: BTreeSet<Location> =
                camera.shown(town, rows).iter().map(|shown| town.rooms[shown.triangle].room).collect();
            count(camera.in_frustum(town).map(|index| !shown.contains(&town.rooms[index].room)))
        }))
    }
}

fn main() {
    let folder = std::env::args().skip(1).find(|argument| argument != "--bench");
    let mut town = Town::read(folder.as_deref().unwrap_or("out").as_ref());
    let rows = std::env::var("ROWS").map_or(360, |rows| rows.parse().unwrap());
    let max_frames = std::env::var("FRAMES").map_or(200, |frames| frames.parse().unwrap());
    let sample = |cameras: Vec<Camera>| {
        cameras.iter().copied().step_by(cameras.len().div_ceil(max_frames) | 1).collect::<Vec<_>>()
    };
    let world = &town.world;
    let walks = [
        ("street, ahead", walks::down_the_street(world, STRIDE, 0.0)),
        ("street, 45 degrees", walks::down_the_street(world, STRIDE, 45.0)),
        ("street, sideways", walks::down_the_street(world, STRIDE, 90.0)),
        ("in the rooms", walks::in_every_room(world)),
        ("anywhere", walks::anywhere(world, 6.0, 200)),
    ]
    .map(|(name, cameras)| (name, sample(cameras)));
    println!("{} houses, {} room triangles", world.houses().count(), town.rooms.len());
    for doors in ["shut", "open"] {
        for (name, cameras) in &walks {
            let [mean, worst] = microseconds(&town, cameras, |view| view);
            let share = Share::culled(&town, cameras);
            print!("{name}, doors {doors}: {:.1}% left out ({:.1}% pooled)", share.mean * 100.0, share.pooled * 100.0);
            let draws = cameras.iter().map(|&camera| walks::draws(&town, camera).len()).sum::<usize>() / cameras.len();
            print!(" in {draws} draws; {:.1}% by whole rooms", Share::of_whole_rooms(&town, cameras).mean * 100.0);
            let [near, _] = microseconds(&town, cameras, View::lod0_only);
            println!("; {mean:.0} µs (at worst {worst:.0}; {near:.0} for lod0 only)");
            if rows > 0 {
                if doors == "shut" && *name == walks[0].0 {
                    let best = Share::at_best(&town, cameras, rows);
                    println!(
                        "  drawing only the rooms that show: {:.1}% ({:.1}% pooled)",
                        best.mean * 100.0,
                        best.pooled * 100.0
                    );
                }
                let differences = walks::differences(&town, cameras, rows);
                println!("  {} of {} pictures differ", differences.len(), cameras.len());
                for line in differences.iter().step_by(differences.len() / 5 + 1) {
                    println!("    {line}");
                }
            }
        }
        town.open_doors(1, 1.0);
    }
}
