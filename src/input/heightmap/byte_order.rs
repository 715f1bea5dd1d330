//! Finds 16-bit samples that were read in the wrong byte order, or without their sign.
//!
//! Either mistake makes smooth ground wrap round: a small step becomes a leap across most of the range. Real cliffs and
//! real noise leap too, but they still do when the samples are read the other way.

use super::declared::{ByteOrder, Declared, SampleError};

/// Half the range of a sample. A step larger than this is a leap, such as a number makes when it wraps round.
const LEAP: u16 = 1 << 15;
/// How many times smoother the other reading must be to prove the first one wrong.
const SMOOTHER: f64 = 4.0;
/// The most rows that are looked at. A large map shows its faults in any few hundred of them.
const MAX_ROWS: usize = 256;
/// A span of `heights`, in metres. With a smaller span, a step of one is under a centimetre, and a map that uses only
/// its low bytes is almost level.
const FINE_RANGE: f64 = 655.0;

/// Refuses samples that were read in `order`, if they are plainly in the other byte order.
pub fn check(samples: &[u16], columns: usize, order: ByteOrder) -> Result<(), SampleError> {
    if wraps(samples, columns, u16::swap_bytes) { Err(wrong_order(order)) } else { Ok(()) }
}

/// Refuses a raw file with no `byte_order` that uses only its low bytes, unless `heights` spans enough to make hills of
/// them. Heights of 8 bits that were widened to 16 never leap in the wrong order: they shrink to a 256th.
pub fn check_high_bytes(samples: &[u16], declared: &Declared) -> Result<(), SampleError> {
    let is_fine = declared.heights.is_some_and(|[black, white]| (white - black).abs() < FINE_RANGE);
    let is_low = samples.iter().all(|&sample| sample <= u8::MAX.into());
    if declared.byte_order.is_some() || !is_fine || !is_low || samples.iter().all(|&sample| sample == samples[0]) {
        return Ok(());
    }
    let why = "uses only the lowest 256th of `heights` when it is read as little-endian";
    Err(SampleError::of_field("byte_order", why, r#"set "byte_order": "big", or "little" if the ground is that level"#))
}

/// The error for samples that were read in `order` and are in the other byte order.
pub fn wrong_order(order: ByteOrder) -> SampleError {
    let other = order.other();
    let why = format!("leaps up and down when it is read as {order}-endian, and is smooth as {other}-endian");
    SampleError::of_field("byte_order", why, format!(r#"set "byte_order": "{other}""#))
}

/// Maps a signed sample onto the unsigned range, keeping the order of heights.
pub fn unsigned(sample: u16) -> u16 {
    sample ^ LEAP
}

/// Whether the samples leap along the rows or down the columns, and are smooth once `reread` has converted them.
pub fn wraps(samples: &[u16], columns: usize, reread: fn(u16) -> u16) -> bool {
    let rows = samples.len() / columns;
    let row_starts = || (0..rows).step_by(rows.div_ceil(MAX_ROWS).max(1)).map(|row| row * columns);
    let along = row_starts().flat_map(|start| start..start + columns.saturating_sub(2)).map(|at| [at, at + 1, at + 2]);
    let down = row_starts().flat_map(|start| start..start + columns).map(|at| [at, at + columns, at + 2 * columns]);
    let values = |triple: [usize; 3]| (triple[2] < samples.len()).then(|| triple.map(|at| samples[at]));
    let directions: [Vec<[u16; 3]>; 2] = [along.filter_map(values).collect(), down.filter_map(values).collect()];
    directions.iter().any(|triples| wraps_in(triples, reread))
}

/// Does the test of [`wraps`] in one direction. Each triple is three neighbouring samples in that direction.
fn wraps_in(triples: &[[u16; 3]], reread: fn(u16) -> u16) -> bool {
    let measure = |read: fn(u16) -> u16| {
        let mut lowest = u16::MAX;
        let mut highest = 0;
        let mut bends = 0.0;
        let mut leaps = 0.0;
        for triple in triples {
            let [a, b, c] = triple.map(read);
            lowest = lowest.min(a).min(b).min(c);
            highest = highest.max(a).max(b).max(c);
            bends += (f64::from(a) - 2.0 * f64::from(b) + f64::from(c)).abs();
            if triple[0].abs_diff(triple[1]) > LEAP {
                leaps += f64::from(a.abs_diff(b));
            }
        }
        // Leaps are measured as a share of the range, since a reading that only makes all the ground lower is no
        // smoother.
        (bends, leaps / f64::from(highest.saturating_sub(lowest).max(1)))
    };
    let (bends, leaps) = measure(std::convert::identity);
    let (other_bends, other_leaps) = measure(reread);
    other_bends * SMOOTHER < bends && other_leaps * SMOOTHER < leaps
}
