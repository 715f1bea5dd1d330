//! Pins, boxes and axes. They are drawn over the picture, so nothing can hide them.

use glam::{Vec2, Vec3};

use crate::format::shapes::Aabb;
use crate::support::raster::{Camera, Canvas, Srgb8, TextSize};
use crate::support::sorted::StableSort;

const HIGHLIGHT: Srgb8 = Srgb8([235, 30, 60]);
const HALO: Srgb8 = Srgb8([255; 3]);
const AXES: [(Vec3, &str, Srgb8); 3] =
    [(Vec3::X, "X", Srgb8([205, 50, 50])), (Vec3::Y, "Y", Srgb8([30, 140, 50])), (Vec3::Z, "Z", Srgb8([40, 90, 220]))];
/// The height of a pin, in pixels.
const PIN_HEIGHT: f32 = 20.0;
/// The length of the longest of a pivot's three axes, in pixels.
const AXIS_LENGTH: f32 = 26.0;

/// Draws a pin at each point. Pins lower in the picture are drawn over higher ones.
pub fn pins(canvas: &mut Canvas, camera: &Camera, points: &[Vec3]) {
    let mut feet: Vec<Vec2> = points.iter().filter_map(|&point| camera.pixel(point)).collect();
    feet.stable_sort_by(|a, b| a.y.total_cmp(&b.y));
    for foot in feet {
        let head = foot - Vec2::Y * PIN_HEIGHT;
        for (color, rim) in [(HALO, 3.0), (HIGHLIGHT, 0.0)] {
            canvas.line(foot, head, 2.5 + rim, color);
            canvas.line(head, head, 12.0 + rim, color);
        }
    }
}

/// Draws the twelve edges of each box.
pub fn boxes(canvas: &mut Canvas, camera: &Camera, boxes: &[Aabb]) {
    for (color, width) in [(HALO, 4.5), (HIGHLIGHT, 2.2)] {
        for corners in boxes.iter().map(|bounds| bounds.corners().map(|corner| camera.pixel(corner))) {
            let edges = (0..8).flat_map(|low| [1, 2, 4].map(|bit| (low, low | bit))).filter(|(low, high)| low != high);
            for (from, to) in edges.filter_map(|(low, high)| corners[low].zip(corners[high])) {
                canvas.line(from, to, width, color);
            }
        }
    }
}

/// Draws the three axes at the origin. `extent` is the size of the member in the picture, in metres.
pub fn pivot(canvas: &mut Canvas, camera: &Camera, extent: f32) {
    let Some(origin) = camera.pixel(Vec3::ZERO) else { return };
    let arms = AXES.map(|(axis, ..)| camera.pixel(axis * extent / 100.0).map_or(Vec2::ZERO, |tip| tip - origin));
    let longest = arms.iter().map(|arm| arm.length()).fold(f32::EPSILON, f32::max);
    for (arm, (_, name, color)) in arms.into_iter().zip(AXES) {
        let tip = origin + arm * (AXIS_LENGTH / longest);
        canvas.line(origin, tip, 2.0, color);
        let label = tip + arm.normalize_or_zero() * 8.0 - TextSize::Small.glyph().as_vec2() / 2.0;
        canvas.text(name, label.as_uvec2(), TextSize::Small, color);
    }
}
