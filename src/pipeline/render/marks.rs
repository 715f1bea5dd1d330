//! Pins, boxes and axes. They are drawn over the picture, so nothing can hide them.

use glam::{Vec2, Vec3};

use crate::format::shapes::Aabb;
use crate::support::raster::{Canvas, Ink, Lens, TextSize};

const ALARM: Ink = Ink([235, 30, 60]);
const HALO: Ink = Ink([255; 3]);
const AXES: [(Vec3, &str, Ink); 3] =
    [(Vec3::X, "X", Ink([205, 50, 50])), (Vec3::Y, "Y", Ink([30, 140, 50])), (Vec3::Z, "Z", Ink([40, 90, 220]))];
/// Pixels.
const PIN_HEIGHT: f32 = 20.0;
const AXIS_LENGTH: f32 = 26.0;

pub fn pins(canvas: &mut Canvas, lens: &Lens, points: &[Vec3]) {
    let mut feet: Vec<Vec2> = points.iter().filter_map(|&point| lens.pixel(point)).collect();
    feet.sort_by(|a, b| a.y.total_cmp(&b.y));
    for foot in feet {
        let head = foot - Vec2::Y * PIN_HEIGHT;
        for (ink, rim) in [(HALO, 3.0), (ALARM, 0.0)] {
            canvas.line(foot, head, 2.5 + rim, ink);
            canvas.line(head, head, 12.0 + rim, ink);
        }
    }
}

pub fn boxes(canvas: &mut Canvas, lens: &Lens, boxes: &[Aabb]) {
    for (ink, width) in [(HALO, 4.5), (ALARM, 2.2)] {
        for corners in boxes.iter().map(|bounds| bounds.corners().map(|corner| lens.pixel(corner))) {
            let edges = (0..8).flat_map(|low| [1, 2, 4].map(|bit| (low, low | bit))).filter(|(low, high)| low != high);
            for (from, to) in edges.filter_map(|(low, high)| corners[low].zip(corners[high])) {
                canvas.line(from, to, width, ink);
            }
        }
    }
}

/// The three axes at the origin. A member is `extent` metres large.
pub fn pivot(canvas: &mut Canvas, lens: &Lens, extent: f32) {
    let Some(origin) = lens.pixel(Vec3::ZERO) else { return };
    let arms = AXES.map(|(axis, ..)| lens.pixel(axis * extent / 100.0).map_or(Vec2::ZERO, |tip| tip - origin));
    let longest = arms.iter().map(|arm| arm.length()).fold(f32::EPSILON, f32::max);
    for (arm, (_, name, ink)) in arms.into_iter().zip(AXES) {
        let tip = origin + arm * (AXIS_LENGTH / longest);
        canvas.line(origin, tip, 2.0, ink);
        let label = tip + arm.normalize_or_zero() * 8.0 - TextSize::Small.glyph().as_vec2() / 2.0;
        canvas.text(name, label.as_uvec2(), TextSize::Small, ink);
    }
}
