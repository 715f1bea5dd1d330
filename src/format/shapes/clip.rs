//! Cuts a polygon with a line or a plane.

use std::ops::{Add, Mul};

/// The part of a convex polygon, in a plane or in space, where `side` is positive. It keeps slivers.
pub fn clipped<P>(corners: &[P], side: impl Fn(P) -> f32) -> Vec<P>
where
    P: Copy + Add<Output = P> + Mul<f32, Output = P>,
{
    let Some(&first) = corners.first() else { return Vec::new() };
    let (mut kept, mut a, mut at_a) = (Vec::with_capacity(corners.len() + 1), first, side(first));
    for &b in corners[1..].iter().chain([&first]) {
        let at_b = side(b);
        if at_a > 0.0 {
            kept.push(a);
        }
        if (at_a > 0.0) != (at_b > 0.0) {
            let share = at_a / (at_a - at_b);
            kept.push(a * (1.0 - share) + b * share);
        }
        (a, at_a) = (b, at_b);
    }
    kept
}
