//! Paintings, and the board of tools. Each is a list of shapes, from the back to the front.

use glam::{Vec2, Vec2Swizzles, Vec3, vec2};

use super::{CREAM, INDIGO, LEAF, MADDER, OCHRE, PALE, fill};
use crate::village::furniture::{PINE, WALNUT};
use crate::village::mesh::Rect;
use crate::village::paint::brush::{disc, lit, ramp, rgb, rounded_rect, stroke};
use crate::village::paint::noise::streaks;
use crate::village::paint::wood::boards;

fn layered(ground: Vec3, shapes: &[(Vec3, f32)]) -> Vec3 {
    shapes.iter().fold(ground, |under, &(colour, shape)| fill(under, colour, shape))
}

fn sky(at: Vec2) -> Vec3 {
    rgb(0xf4d8a0).lerp(rgb(0x78a8c8), ramp(0.4, 1.0, at.y))
}

fn oval(at: Vec2, centre: Vec2, radii: Vec2) -> f32 {
    ((at - centre) / radii).length() - 1.0
}

/// The shape of an upright triangle, which is negative inside. `base` is the middle of its bottom edge.
fn peak(at: Vec2, base: Vec2, size: Vec2) -> f32 {
    (((at - base).abs() / size).element_sum() - 1.0).max(base.y - at.y)
}

pub fn hills(at: Vec2) -> Vec3 {
    let ridge = |height: f32, seed| at.y - height - 0.09 * streaks(at.with_y(0.0), vec2(3.0, 1.0), seed);
    let shapes = [
        (rgb(0xfff4c8), oval(at, vec2(0.24, 0.74), vec2(0.06, 0.09))),
        (rgb(0x7c94a4), ridge(0.54, 1)),
        (rgb(0x84a054), ridge(0.38, 5)),
        (CREAM, rounded_rect(at, Rect::new(0.58, 0.28, 0.76, 0.43), 0.0)),
        (MADDER, peak(at, vec2(0.67, 0.43), vec2(0.13, 0.15))),
        (rgb(0x50341c), rounded_rect(at, Rect::new(0.65, 0.28, 0.69, 0.38), 0.0)),
        (OCHRE, ridge(0.17, 3)),
        (rgb(0x50341c), stroke(at, vec2(0.2, 0.15), vec2(0.2, 0.35), 0.014)),
        (LEAF * 0.8, oval(at, vec2(0.2, 0.42), vec2(0.09, 0.15))),
    ];
    layered(sky(at), &shapes)
}

pub fn ship(at: Vec2) -> Vec3 {
    let sea = lit(INDIGO * 1.2, 0.3 * ramp(0.2, 0.5, streaks(at, vec2(7.0, 26.0), 2)));
    let shapes = [
        (sea, at.y - 0.38),
        (rgb(0x50341c), oval(at, vec2(0.5, 0.36), vec2(0.25, 0.13)).max(at.y - 0.35)),
        (rgb(0x50341c), stroke(at, vec2(0.5, 0.3), vec2(0.5, 0.88), 0.01)),
        (Vec3::ONE, peak(at, vec2(0.5, 0.4), vec2(0.26, 0.46)).max(0.02 - (at.x - 0.5).abs())),
        (MADDER, rounded_rect(at, Rect::new(0.5, 0.84, 0.6, 0.9), 0.0)),
    ];
    layered(sky(at), &shapes)
}

pub fn portrait(at: Vec2) -> Vec3 {
    let ground = lit(rgb(0x48584c), -0.45 * ramp(0.2, 0.7, at.distance(vec2(0.5, 0.6))));
    let at = at.with_x((at.x - 0.5).abs());
    let shapes = [
        (MADDER, oval(at, Vec2::ZERO, vec2(0.4, 0.4))),
        (rgb(0x68401c), oval(at, vec2(0.0, 0.6), vec2(0.22, 0.21))),
        (CREAM, oval(at, vec2(0.0, 0.38), vec2(0.2, 0.07))),
        (rgb(0xe8b890), oval(at, vec2(0.0, 0.57), vec2(0.155, 0.17))),
        (rgb(0x282430), oval(at, vec2(0.0, 0.76), vec2(0.28, 0.075))),
        (rgb(0x40281c), disc(at, vec2(0.065, 0.6), 0.018)),
        (MADDER, oval(at, vec2(0.0, 0.48), vec2(0.045, 0.012))),
        (OCHRE, disc(at, vec2(0.0, 0.2), 0.04)),
    ];
    layered(ground, &shapes)
}

pub fn posy(at: Vec2) -> Vec3 {
    let shapes = [
        (rgb(0x845838), at.y - 0.16),
        (LEAF, oval(at, vec2(0.5, 0.6), vec2(0.3, 0.2))),
        (INDIGO * 1.5, oval(at, vec2(0.5, 0.27), vec2(0.16, 0.18))),
    ];
    let blooms = [(0.3, 0.6, MADDER * 1.3), (0.5, 0.77, CREAM), (0.7, 0.63, OCHRE * 1.1), (0.5, 0.55, rgb(0xe88898))];
    blooms.into_iter().fold(layered(rgb(0x383028), &shapes), |under, (x, y, petals)| {
        layered(under, &[(petals, disc(at, vec2(x, y), 0.095)), (rgb(0x886020), disc(at, vec2(x, y), 0.03))])
    })
}

/// Paints a board with a saw, a hammer, two chisels and tongs.
pub fn tools(at: Vec2) -> Vec3 {
    let at = at * vec2(0.8, 0.5);
    let line = |at, [x, y, to_x, to_y]: [f32; 4], half| stroke(at, vec2(x, y), vec2(to_x, to_y), half);
    let steel = |at: Vec2| {
        let teeth = 0.012 * (at.y * 36.0).fract();
        let saw = rounded_rect(at, Rect::new(0.06, 0.05, 0.1 + at.y * 0.2 + teeth, 0.36), 0.0);
        let lines =
            [[0.41, 0.3, 0.41, 0.16], [0.49, 0.3, 0.49, 0.12], [0.61, 0.07, 0.7, 0.43], [0.73, 0.07, 0.64, 0.43]];
        let head = rounded_rect(at, Rect::new(0.22, 0.37, 0.35, 0.43), 0.006);
        lines.into_iter().map(|ends| line(at, ends, 0.011)).fold(saw.min(head), f32::min)
    };
    let handles = |at| {
        let lines = [
            [0.085, 0.38, 0.085, 0.43],
            [0.15, 0.38, 0.15, 0.43],
            [0.085, 0.44, 0.15, 0.44],
            [0.285, 0.1, 0.285, 0.36],
            [0.41, 0.31, 0.41, 0.42],
            [0.49, 0.31, 0.49, 0.42],
        ];
        lines.into_iter().map(|ends| line(at, ends, 0.017)).fold(1.0, f32::min)
    };
    let board = boards(at.yx(), 0.16, PALE * WALNUT * 0.85);
    let shaded = at + vec2(-0.008, 0.012);
    layered(
        board,
        &[(board * 0.55, steel(shaded).min(handles(shaded))), (PINE, handles(at)), (rgb(0xb0b4bc), steel(at))],
    )
}
