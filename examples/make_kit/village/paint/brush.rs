//! Colours, soft edges and shapes. A shape is its signed distance in metres, negative inside.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::village::mesh::Rect;

pub const IRON: Vec3 = rgb(0x38363a);
pub const BRASS: Vec3 = rgb(0xe2b450);
pub const MOSS: Vec3 = rgb(0x66783a);

pub const fn rgb(hex: u32) -> Vec3 {
    vec3((hex >> 16) as f32 / 255.0, (hex >> 8 & 255) as f32 / 255.0, (hex & 255) as f32 / 255.0)
}

/// A smoothstep from 0 at `from` to 1 at `to`. `to` may be less than `from`.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Picks one of the colours in `choices` by `draw`, a random number from 0 to 1.
pub fn pick(choices: &[u32], draw: f32) -> Vec3 {
    rgb(choices[(draw * choices.len() as f32) as usize % choices.len()])
}

/// Lightens and warms a colour if `amount` is positive, and darkens and cools it if `amount` is negative.
pub fn lit(colour: Vec3, amount: f32) -> Vec3 {
    colour * (1.0 + amount * vec3(1.04, 1.0, 0.92))
}

pub fn disc(at: Vec2, centre: Vec2, radius: f32) -> f32 {
    at.distance(centre) - radius
}

pub fn hoop(at: Vec2, centre: Vec2, radius: f32, half_width: f32) -> f32 {
    disc(at, centre, radius).abs() - half_width
}

/// The signed distance to a line with round ends.
pub fn stroke(at: Vec2, from: Vec2, to: Vec2, half_width: f32) -> f32 {
    let share = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    at.distance(from.lerp(to, share)) - half_width
}

/// The signed distance to a rectangle whose corners have the radius `rounding`.
pub fn rounded_rect(at: Vec2, rect: Rect, rounding: f32) -> f32 {
    let beyond = (rect.min - at).max(at - rect.max) + rounding;
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - rounding
}

/// The light on the rim of a raised shape, which is `width` wide. It is positive along the top and negative along the
/// bottom.
pub fn bevel(at: Vec2, width: f32, shape: impl Fn(Vec2) -> f32) -> f32 {
    let step = vec2(0.0, width / 2.0);
    let upward = (shape(at + step) - shape(at - step)) / width;
    ramp(-width, -width * 0.3, shape(at)) * (upward + 0.15)
}

/// Lays a raised shape over `under`, with a lit rim and a shadow.
pub fn emboss(under: Vec3, colour: Vec3, at: Vec2, rim: f32, shape: impl Fn(Vec2) -> f32) -> Vec3 {
    if shape(at) < 0.0 {
        lit(colour, 0.3 * bevel(at, rim, shape))
    } else {
        lit(under, -0.35 * ramp(2.0 * rim, 0.0, shape(at + vec2(0.0, rim * 0.6))))
    }
}
