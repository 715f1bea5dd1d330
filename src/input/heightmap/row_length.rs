//! Finds the true length of a raw file's rows, where the samples show that it is not the assumed one.
//!
//! Ground runs on smoothly within a row and from each row to the next, and it breaks off where a row ends. Every
//! measure here is a bend: the second difference of three samples, which is 0 on any even slope.

/// How many times larger a bend must be than another to count as a break in the ground.
const BREAK: f64 = 3.0;
/// The ground counts as misread if it is this many times rougher down its columns than it is along its rows, and than
/// it would be with rows of another length.
const ROUGHER: f64 = 1.7;
/// Where no seam shows, shorter rows must make the ground this many times smoother than they make any ground.
const SMOOTHER: f64 = 1.1;
/// The bend that rounding to whole numbers can make.
const ROUNDING: f64 = 1.0;
/// The most samples that a mean is taken over.
const MAX_PROBES: usize = 1 << 15;
/// A prime above any count of samples. Its multiples spread the probes over every row and column.
const PROBE_STRIDE: u64 = 2_654_435_761;

/// The candidate row length that fits the samples best, if one plainly fits them better than `assumed` does.
pub fn better_than(samples: &[u16], assumed: usize, candidates: impl Iterator<Item = usize>) -> Option<usize> {
    let fitting = candidates.filter(|&length| length != assumed).filter_map(|length| {
        let roughness = fit(samples, assumed, length)?;
        Some((roughness, length))
    });
    fitting.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, length)| length)
}

/// The mean bend of the ground with rows of `length`. Returns `None` unless that plainly fits better than `assumed`.
fn fit(samples: &[u16], assumed: usize, length: usize) -> Option<f64> {
    let count = samples.len();
    let bend = |at: usize, step: usize| {
        let [a, b, c] = [at - 2 * step, at - step, at].map(|at| f64::from(samples[at]));
        (a - 2.0 * b + c).abs()
    };
    let probes = || (0..count.min(MAX_PROBES) as u64).map(|probe| (probe * PROBE_STRIDE % count as u64) as usize);
    // `down` and `along` give the mean bend down the columns and along the rows, for rows of some length.
    let down = |length: usize| mean(probes().filter(|&at| at >= 2 * length).map(|at| bend(at, length)));
    let along = |length: usize| mean(probes().filter(|&at| at % length >= 2).map(|at| bend(at, 1)));
    // The usual bend is measured away from the ends of the rows, whichever of the two lengths they have.
    let usual = mean(probes().filter(|&at| at % length >= 2 && at % assumed >= 2).map(|at| bend(at, 1)))? + ROUNDING;
    let down_assumed = down(assumed)?;
    let down_rows = down(length)?;
    // `seams` gives the bends at the places where a row of `length` starts and no row of `other` does.
    let seams = |length: usize, other: usize| {
        (length..count).step_by(length).filter(move |at| !at.is_multiple_of(other)).map(|at| bend(at, 1))
    };
    // Shorter rows spread a cliff over more of them, which makes any ground look smoother.
    let spread = (assumed as f64 / length as f64).max(1.0);
    let fits = if assumed.is_multiple_of(length) {
        // Each assumed row would be several true rows side by side. Copies of one tile look so too, but they differ
        // only from one assumed row to the next.
        let step = |is_within_row: bool| {
            let places = probes().filter(|&at| at >= length && (at % assumed >= length) == is_within_row);
            mean(places.map(|at| f64::from(samples[at].abs_diff(samples[at - length]))))
        };
        let is_tiled = BREAK * step(true)? < step(false)?;
        let has_seams = median(seams(length, assumed).collect()).is_some_and(|bend| bend > BREAK * usual);
        let is_smoother = down_assumed > SMOOTHER * spread * (down_rows + ROUNDING);
        !is_tiled && (is_smoother || (has_seams && down_rows <= down_assumed + ROUNDING))
    } else {
        // Furrows repeat every few rows, so longer rows would look smoother. They break off where the assumed rows do.
        let breaks_as_assumed = mean(seams(assumed, length)).is_some_and(|bend| bend > BREAK * usual)
            && BREAK * mean((assumed..count).step_by(assumed).map(|at| bend(at, 1)))? > down_assumed;
        !breaks_as_assumed && down_assumed > ROUGHER * usual.max(down_rows * spread + ROUNDING)
    };
    fits.then_some(down_rows + along(length)?)
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
