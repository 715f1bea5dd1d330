//! Reads heights from a file of 16-bit numbers with no header.

use std::path::Path;

use super::declared::{ByteOrder, Declared, Encoding, SampleError};
use super::{HeightGrid, byte_order, row_length};
use crate::support::limits::terrain::{HEIGHT, MAX_MAP_SIDE};

const SET_SIZE: &str = r#"set "size": [columns, rows], as the program that wrote it shows them"#;
/// The smallest side at which a level map is assumed to be square. A wrong guess gives the right heights over the wrong
/// area.
const MIN_LEVEL_SQUARE_SIDE: usize = 16;

pub fn read(path: &Path, declared: &Declared) -> Result<HeightGrid, SampleError> {
    let encoding = declared.encoding.unwrap_or(Encoding::Grey);
    if !encoding.suits_raw_file() {
        let why = format!("is a raw file, which has no colours to read as `{encoding}`");
        return Err(SampleError::of_field("encoding", why, "remove `encoding`, or name a PNG"));
    }
    let length = path.metadata().map_err(SampleError::unreadable)?.len();
    let [columns, rows] = size(length, declared)?.map(|side| side as usize);
    let bytes = std::fs::read(path).map_err(SampleError::unreadable)?;
    if bytes.len() as u64 != length {
        return Err(SampleError::unreadable("it changed while it was read"));
    }
    let order = declared.byte_order.unwrap_or(ByteOrder::Little);
    let number = if order == ByteOrder::Little { u16::from_le_bytes } else { u16::from_be_bytes };
    let samples: Vec<u16> = bytes.as_chunks().0.iter().copied().map(number).collect();
    drop(bytes);

    check_sample_width(&samples, columns, declared)?;
    let other_length = if encoding == Encoding::SignedMetres {
        let ordered: Vec<u16> = samples.iter().copied().map(byte_order::unsigned).collect();
        row_length::better_than(&ordered, columns, other_lengths([columns, rows], declared))
    } else {
        row_length::better_than(&samples, columns, other_lengths([columns, rows], declared))
    };
    // Byte order is checked first, since a wrong order makes the row length meaningless. But rows of the wrong length
    // can also leap, so the check uses the length that fits best.
    check_order_and_sign(&samples, other_length.unwrap_or(columns), order, declared)?;
    if let Some(length) = other_length {
        let why = format!("is read as {columns} x {rows} samples, but its rows are plainly {length} long");
        let hint = format!(r#"set "size": [{length}, {}]"#, samples.len() / length);
        return Err(SampleError::of_field("size", why, hint));
    }
    check_level_square(&samples, columns, declared)?;
    let heights = if encoding == Encoding::SignedMetres {
        declared.refuse_heights(encoding)?;
        signed_metres(&samples, columns)?
    } else {
        byte_order::check_high_bytes(&samples, declared)?;
        declared.metres(&samples)?
    };
    Ok(HeightGrid { columns: columns as u32, heights })
}

/// The columns and rows of a file of `length` bytes.
fn size(length: u64, declared: &Declared) -> Result<[u32; 2], SampleError> {
    let Some([columns, rows]) = declared.size else {
        let side = (length / 2).isqrt();
        if 2 * side * side == length && (2..=MAX_MAP_SIDE.into()).contains(&side) {
            return Ok([side as u32; 2]);
        }
        let why = format!("has {length} bytes, which are no square of 16-bit numbers with 2 to {MAX_MAP_SIDE} a side");
        return Err(SampleError::of_field("size", why, format!("{SET_SIZE}; export other numbers as 16-bit ones")));
    };
    let count = u64::from(columns) * u64::from(rows);
    if length == 2 * count {
        return Ok([columns, rows]);
    }
    let why = format!("has {length} bytes, and {columns} x {rows} numbers of 16 bits take {}", 2 * count);
    let hint = match [1, 4, 8].into_iter().find(|bytes| bytes * count == length) {
        Some(bytes) => format!("its numbers seem to have {} bits; export them with 16", 8 * bytes),
        None => SET_SIZE.into(),
    };
    Err(SampleError::of_field("size", why, hint))
}

/// Refuses a file of 32-bit numbers. Read as 16-bit samples, those make pairs that are far apart, and one half of each
/// pair is far smoother than the other.
fn check_sample_width(samples: &[u16], columns: usize, declared: &Declared) -> Result<(), SampleError> {
    const MIN_COLUMNS: usize = 16;
    const FAR_APART: u16 = 1024;
    const TIMES_ROUGHER: u64 = 16;
    let pairs: &[[u16; 2]] = samples.as_chunks().0;
    let is_wide = |read: fn(u16) -> u16| {
        let apart = pairs.iter().filter(|&&[a, b]| read(a).abs_diff(read(b)) > FAR_APART).count();
        let steps = |half: usize| pairs.array_windows().map(move |[a, b]| read(a[half]).abs_diff(read(b[half])));
        let roughness: [u64; 2] = [0, 1].map(|half| steps(half).map(u64::from).sum());
        apart > pairs.len() / 2 && roughness[0].max(roughness[1]) > TIMES_ROUGHER * roughness[0].min(roughness[1])
    };
    let may_be_wide = declared.size.is_none() && columns >= MIN_COLUMNS;
    if !may_be_wide || !(is_wide(std::convert::identity) || is_wide(u16::swap_bytes)) {
        return Ok(());
    }
    let why = "is jagged as 16-bit numbers, and every other one is smooth: its numbers seem to have 32 bits";
    Err(SampleError::of_field("size", why, format!("export it with 16 bits; or, if it has them, {SET_SIZE}")))
}

/// Refuses samples whose byte order or sign is not as declared. Ground that crosses sea level leaps in both byte orders
/// until its sign is read, so the two are tried together.
fn check_order_and_sign(
    samples: &[u16],
    columns: usize,
    order: ByteOrder,
    declared: &Declared,
) -> Result<(), SampleError> {
    let other = order.other();
    // A sample of -1 does not count as a depth, since it is also what a plateau that is cut off at white looks like.
    let has_depths = |read: fn(u16) -> u16| samples.iter().any(|&sample| read(sample).cast_signed() < -1);
    let may_be_signed = |read| declared.encoding == Some(Encoding::SignedMetres) || has_depths(read);
    let is_signed = may_be_signed(std::convert::identity) && byte_order::wraps(samples, columns, byte_order::unsigned);
    let is_signed_and_swapped = may_be_signed(u16::swap_bytes)
        && byte_order::wraps(samples, columns, |sample| byte_order::unsigned(sample.swap_bytes()));
    let leaps = "leaps up and down as unsigned numbers, and is smooth as signed ones";
    match declared.encoding {
        Some(Encoding::SignedMetres) if is_signed => Ok(()),
        Some(Encoding::SignedMetres) if is_signed_and_swapped => Err(byte_order::wrong_order(order)),
        None if is_signed => {
            let hint = r#"set "encoding": "signed_metres" with no `heights`, or "grey" if those cliffs are real"#;
            Err(SampleError::of_field("encoding", leaps, hint))
        }
        None if is_signed_and_swapped => byte_order::check(samples, columns, order).and_then(|()| {
            let hint = format!(r#"set "byte_order": "{other}" and "encoding": "signed_metres", with no `heights`"#);
            Err(SampleError::of_field("encoding", leaps, hint))
        }),
        _ => byte_order::check(samples, columns, order),
    }
}

/// The other lengths that the rows could have. A declared size is doubted only for being the wrong way round.
fn other_lengths([columns, rows]: [usize; 2], declared: &Declared) -> impl Iterator<Item = usize> {
    let count = columns * rows;
    let sides = 2..=MAX_MAP_SIDE as usize;
    let lengths =
        sides.clone().filter(move |&length| count.is_multiple_of(length) && sides.contains(&(count / length)));
    lengths.filter(move |&length| length != columns && (declared.size.is_none() || length == rows))
}

/// Refuses a level map with no `size`, unless square maps usually have this side. Level ground does not show where its
/// rows end.
fn check_level_square(samples: &[u16], side: usize, declared: &Declared) -> Result<(), SampleError> {
    let is_usual = side >= MIN_LEVEL_SQUARE_SIDE || (side - 1).is_power_of_two();
    let is_ambiguous = declared.size.is_none() && !is_usual && other_lengths([side; 2], declared).next().is_some();
    if is_ambiguous && samples.iter().all(|&sample| sample == samples[0]) {
        let why = format!("has {} equal samples, and nothing shows that they are {side} x {side}", samples.len());
        return Err(SampleError::of_field("size", why, SET_SIZE));
    }
    Ok(())
}

fn signed_metres(samples: &[u16], columns: usize) -> Result<Vec<f32>, SampleError> {
    let metres = |(at, sample): (usize, &u16)| {
        let height = sample.cast_signed();
        if HEIGHT.contains(&height.into()) {
            return Ok(height.into());
        }
        let why = format!("gives a height of {height} m at column {}, row {}", at % columns, at / columns);
        Err(SampleError::of_field("encoding", why, "check `encoding` and `byte_order`, and fill any holes in the data"))
    };
    samples.iter().enumerate().map(metres).collect()
}
