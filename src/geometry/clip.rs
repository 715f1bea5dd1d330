//! Cuts a polygon with a line or a plane.

use std::ops::{Add, Mul};

/// The part of a convex polygon, in a plane or in space, where `side` is positive. It keeps slivers.
pub fn clipped<P>(corners: &[P], side: impl Fn(P) -> f32) -> Vec<P>
where
    P: Copy + Add<Output = P> + Mul<f32, Output = P>,
{
    let mut kept = Vec::new();
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (at_a, at_b) = (side(a), side(b));
        let share = at_a / (at_a - at_b);
        kept.extend((at_a > 0.0).then_some(a));
        kept.extend(((at_a > 0.0) != (at_b > 0.0)).then(|| a * (1.0 - share) + b * share));
    }
    kept
}
