//! Times housegen (`ours`) and rapier (`peer`) in turn.

use std::hint::black_box;
use std::time::Instant;

use serde::Serialize;

/// One line of the output. Times are seconds for one step, query or load.
#[derive(Serialize)]
pub struct Figure {
    pub work: &'static str,
    pub ours: f64,
    pub peer: f64,
    pub note: String,
}

/// The median time of each side, in seconds. The sides take turns, so that a busy machine slows both. Dropping their
/// results is not timed.
pub fn race<A, B>(rounds: usize, mut ours: impl FnMut() -> A, mut peer: impl FnMut() -> B) -> [f64; 2] {
    let (ours, peer) = (0..rounds).map(|_| (seconds(&mut ours), seconds(&mut peer))).unzip();
    [ours, peer].map(median)
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed().as_secs_f64()
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
