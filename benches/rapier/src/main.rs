//! Times housegen's runtime against rapier3d on the first cell of a baked folder.
//!
//! ```sh
//! cargo run --release --manifest-path benches/rapier/Cargo.toml -- DIR [step|ray|room|load|enter]
//! ```
//!
//! It prints a JSON object for each kind of work, with the seconds that one piece of it takes on each side. It fails
//! if the two sides do not give the same answers. `enter` times nothing: it walks rapier's stock character into every
//! room.

mod cell;
mod entry;
mod load;
mod peer;
mod race;
mod rays;
mod rooms;
mod samples;
mod steps;
mod walkers;

use cell::Cell;
use race::Figure;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Benchmark = fn(&Cell) -> Result<Vec<Figure>>;

const BENCHMARKS: [(&str, Benchmark); 4] =
    [("step", steps::run), ("ray", rays::run), ("room", rooms::run), ("load", load::run)];

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let cell = Cell::first_of(arguments.next().ok_or("give a baked folder")?.as_ref())?;
    let only = arguments.next();
    if only.as_deref() == Some("enter") {
        println!("rapier's character reached all {} rooms from the street", entry::run(&cell)?);
        return Ok(());
    }
    if only.as_ref().is_some_and(|only| BENCHMARKS.iter().all(|(name, _)| name != only)) {
        return Err("the benchmarks are step, ray, room, load and enter".into());
    }
    for (_, run) in BENCHMARKS.iter().filter(|(name, _)| only.as_ref().is_none_or(|only| only == name)) {
        for figure in run(&cell)? {
            println!("{}", serde_json::to_string(&figure)?);
        }
    }
    Ok(())
}
