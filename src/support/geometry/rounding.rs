//! Rounds floats to integers quickly, for inner loops. Without SSE4.1, `floor` and `round` are calls into the maths
//! library.

/// Gives the same result as `value.floor() as i32`.
#[inline]
pub fn floor(value: f32) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub(i32::from(truncated as f32 > value))
}

/// Gives the same result as `value.round() as i32`.
#[inline]
pub fn round(value: f32) -> i32 {
    let truncated = value as i32;
    let rest = value - truncated as f32;
    truncated.saturating_add(i32::from(rest >= 0.5) - i32::from(rest <= -0.5))
}

/// Rounds a number of steps to a key that values which differ only by rounding error share. Sizes in round millimetres
/// fall on whole and half steps, so the boundary between two keys is kept clear of both.
#[inline]
pub fn key(steps: f32) -> i32 {
    floor(steps + 0.3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_agree_with_the_standard_library() {
        let halves = (-9..9).map(|twice| twice as f32 / 2.0).flat_map(|half| [half.next_down(), half, half.next_up()]);
        for value in (0..=u32::MAX).step_by(65_521).map(f32::from_bits).chain(halves).chain([f32::NEG_INFINITY]) {
            assert_eq!([floor(value), round(value)], [value.floor() as i32, value.round() as i32], "{value}");
        }
    }
}
