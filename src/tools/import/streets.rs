//! Turns a map's roads into streets that no house reaches into.
//!
//! A road's width is mostly a guess, and a house's outline is not. So a street is narrowed to pass a house, and ends where
//! its middle line would run into one.

use glam::DVec2;

use super::clip::{self};
use super::feature::Line;
use crate::support::geometry::{Extent, nearest_on_segment, polyline_length, ring_edges, split_segment};
use crate::support::outdoors::Outline;
use crate::tools::town_plans::placement::OccupiedGround;

/// The least width of a street, in metres. A road is cut where it would have to be narrower.
const MIN_WIDTH: f64 = 0.7;
/// The least width of a stretch, in metres. It is under [`MIN_WIDTH`], so that rounding loses no end of a cut road.
const MIN_STRETCH_WIDTH: f64 = 0.6;
/// The most that a street's end is drawn back from a wall, as a share of its width.
const MAX_TRIM_SHARE: f64 = 0.75;
/// The shortest piece of a road that is kept where houses have cut it, in metres.
const MIN_LENGTH: f64 = 2.0;
/// A street is narrowed in stretches of at most this many metres.
const STRETCH_LENGTH: f64 = 4.0;
/// A stretch takes the width of the narrower one beside it, if that is at least this share of its own.
const EVEN_SHARE: f64 = 0.8;
/// The gap between a street's edge and a house, in metres. It covers the rounding of the plan file.
pub const GAP: f64 = 0.03;
/// The step by which a street's end is drawn back from a wall, in metres.
const TRIM_STEP: f64 = 0.25;

/// A piece of a road that has one width.
pub struct Stretch {
    pub points: Line,
    pub width: f64,
}

/// The stretches that a line of this `width` becomes, among houses that stand on the ground `built`.
pub fn stretches(line: &[DVec2], width: f64, built: &OccupiedGround) -> Vec<Stretch> {
    let pieces = clip::joined(line.array_windows().flat_map(|&segment| free_parts(segment, built)));
    let is_whole = pieces.len() == 1 && polyline_length(&pieces[0]) > polyline_length(line) - TRIM_STEP;
    let mut stretches = Vec::new();
    for mut piece in pieces.into_iter().filter(|piece| is_whole || polyline_length(piece) >= MIN_LENGTH) {
        for _ in 0..2 {
            draw_back_end(&mut piece, width, built);
            piece.reverse();
        }
        stretches.extend(narrowed(&piece, width, built));
    }
    stretches
}

/// The greatest width, up to `width`, that a street along a segment can have.
fn room(segment: [DVec2; 2], width: f64, built: &OccupiedGround) -> f64 {
    let gap = |a: [DVec2; 2], b: [DVec2; 2]| a.map(|end| nearest_on_segment(b, end).distance(end));
    let houses = built.within(Extent::around(segment).grown(width)).map(|house| house.corners());
    let gaps = houses.flat_map(|corners| {
        Vec::from_iter(ring_edges(&corners).flat_map(|wall| [gap(wall, segment), gap(segment, wall)]))
    });
    gaps.flatten().map(|distance| 2.0 * (distance - GAP)).fold(width, f64::min)
}

/// Shortens a line that ends at a wall, until the street's round end clears that. A line that runs along a wall stays.
fn draw_back_end(line: &mut Line, width: f64, built: &OccupiedGround) {
    let &[.., before, end] = &line[..] else { return };
    let most = (before.distance(end) - TRIM_STEP).min(MAX_TRIM_SHARE * width);
    let places = (0..=(most / TRIM_STEP) as u32).map(|steps| end.move_towards(before, f64::from(steps) * TRIM_STEP));
    let room_at = |place: &DVec2| room([*place; 2], width, built);
    let clear = places.into_iter().find(|place| room_at(place) >= width);
    *line.last_mut().expect("the line has an end") = clear.unwrap_or(end);
}

/// Splits a line into stretches, each as wide as the houses beside it allow.
fn narrowed(line: &[DVec2], width: f64, built: &OccupiedGround) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    // The greatest width that any part of the last stretch could have.
    let mut widest = 0.0;
    for &segment in line.array_windows() {
        for (number, ends @ [from, to]) in split_segment(segment, STRETCH_LENGTH).enumerate() {
            let room = (room(ends, width, built) * 100.0).floor() / 100.0;
            match stretches.last_mut().filter(|last| last.width.min(room) >= EVEN_SHARE * room.max(widest)) {
                Some(last) => {
                    // A point that only split a straight segment is not needed.
                    last.points.pop_if(|_| number > 0);
                    last.points.push(to);
                    last.width = last.width.min(room);
                    widest = room.max(widest);
                }
                None => {
                    stretches.push(Stretch { points: vec![from, to], width: room });
                    widest = room;
                }
            }
        }
    }
    stretches.retain(|stretch| stretch.width >= MIN_STRETCH_WIDTH);
    stretches
}

/// The parts of one segment that lie outside the houses, in order.
fn free_parts(segment: [DVec2; 2], built: &OccupiedGround) -> Vec<[DVec2; 2]> {
    let near =
        split_segment(segment, 8.0 * STRETCH_LENGTH).flat_map(|part| built.within(Extent::around(part).grown(1.0)));
    let houses = near.filter_map(|house| Outline::new(house.grown(MIN_WIDTH / 2.0 + GAP).corners()));
    let mut covered: Vec<[f64; 2]> = houses.filter_map(|house| house.crossing(segment)).collect();
    covered.sort_by_cached_key(|[enter, _]| enter.abs().to_bits());
    let mut parts = Vec::new();
    let mut start = 0.0;
    for [enter, leave] in covered.into_iter().chain([[1.0; 2]]) {
        if enter > start {
            parts.push([start, enter].map(|share| segment[0].lerp(segment[1], share)));
        }
        start = leave.max(start);
    }
    parts
}
