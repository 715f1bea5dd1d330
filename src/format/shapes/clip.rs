//! Clips a polygon against a line or a plane.

use std::ops::{Add, Mul};

/// The part of a convex polygon, in 2D or 3D, where the linear function `side` is positive. Slivers are not removed.
pub fn clipped<P>(corners: &[P], side: impl Fn(P) -> f32) -> Vec<P>
where
    P: Copy + Add<Output = P> + Mul<f32, Output = P>,
{
    let Some(&first) = corners.first() else { return Vec::new() };
    let mut kept = Vec::with_capacity(corners.len() + 1);
    let mut a = first;
    let mut at_a = side(first);
    for &b in corners[1..].iter().chain([&first]) {
        let at_b = side(b);
        if at_a > 0.0 {
            kept.push(a);
        }
        if (at_a > 0.0) != (at_b > 0.0) {
            let fraction = at_a / (at_a - at_b);
            kept.push(a * (1.0 - fraction) + b * fraction);
        }
        a = b;
        at_a = at_b;
    }
    kept
}
