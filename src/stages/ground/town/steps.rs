//! Lays steps where a street is steep.
//!
//! A riser stands wherever the street's middle line crosses a multiple of [`RISE`], so the flight follows the ground
//! exactly and each tile finds the same steps. Steps are only drawn. Characters walk on the slope just under them, since
//! most engines' characters cannot step up.

use glam::{DVec2, Vec3Swizzles};

use super::relief::Relief;
use crate::format::cell::CellId;
use crate::format::json::tile::WayKind;
use crate::stages::ground::plan::{Tread, Way};
use crate::support::geometry::Extent;

/// The height of a riser, in metres.
const RISE: f64 = 0.14;
/// A street gets steps where it is steeper than this, as rise over run.
const MAX_SLOPE_WITHOUT_STEPS: f64 = 0.2;
/// A street that the plans mark as a flight of steps gets them where it is steeper than this, as rise over run.
const MIN_SLOPE_OF_STEPS: f64 = 0.05;
/// The distance between the points along a street at which its height is taken, in metres.
const SAMPLE_SPACING: f64 = 0.25;
/// How far a tread lies over the ground at its upper edge, in metres. The ground's mesh may be nearly that far off.
const LIFT: f64 = 0.03;
/// The most that the ground under the end of a tread may differ from that under its middle, in metres.
const MAX_TILT: f64 = 0.25;

/// The treads whose middles are on a tile. `ways` are those that reach it.
pub fn treads(ways: &[Way], relief: &Relief, tile: CellId) -> Vec<Tread> {
    let mut treads = Vec::new();
    for street in ways.iter().filter(|way| way.kind == WayKind::Street && !relief.is_level()) {
        for segment in street.segments() {
            for &[before, after] in risers(segment, relief, Extent::of_cell(tile).grown(2.0)).array_windows() {
                let [(foot, low), (head, high)] = if before.1 < after.1 { [before, after] } else { [after, before] };
                let middle = foot.midpoint(head);
                if high != low + 1 || CellId::at(middle.extend(0.0).xzy()) != Some(tile) {
                    continue;
                }
                let top = high as f64 * RISE;
                let aside = (head - foot).normalize_or_zero().perp() * street.width / 2.0;
                let is_level_across =
                    [aside, -aside].iter().all(|&aside| (relief.height(head + aside) - top).abs() < MAX_TILT);
                let least_slope = if street.is_steps { MIN_SLOPE_OF_STEPS } else { MAX_SLOPE_WITHOUT_STEPS };
                if foot.distance(head) < RISE / least_slope && is_level_across {
                    treads.push(Tread { ends: [foot, head], half_width: street.width / 2.0, top: top + LIFT });
                }
            }
        }
    }
    treads
}

/// The points within `extent` where the ground under a segment crosses a multiple of [`RISE`], each with that multiple.
fn risers([from, to]: [DVec2; 2], relief: &Relief, extent: Extent) -> Vec<(DVec2, i64)> {
    let direction = (to - from).normalize_or_zero();
    let count = (from.distance(to) / SAMPLE_SPACING).ceil();
    let [first, last] = [-1.0, 1.0].map(|sign| {
        let along = (extent.middle() - from).dot(direction) + sign * extent.size().length() / 2.0;
        (along / SAMPLE_SPACING).clamp(0.0, count) as u32
    });
    // The samples run a little past both ends, so that the flights of two segments meet at a bend.
    let samples =
        (i64::from(first) - 2..=i64::from(last) + 2).map(|index| from + direction * index as f64 * SAMPLE_SPACING);
    let levels: Vec<(DVec2, f64)> = samples.map(|point| (point, relief.height(point) / RISE)).collect();
    let mut risers = Vec::new();
    for &[(start, before), (end, after)] in levels.array_windows() {
        // No tread is shorter than the samples' spacing by much, so a cliff makes no steps.
        if (after - before).abs() < 2.0 {
            let crossed = before.min(after).floor() as i64 + 1..=before.max(after).floor() as i64;
            let first_new = risers.len();
            risers.extend(crossed.map(|level| (start.lerp(end, (level as f64 - before) / (after - before)), level)));
            if after < before {
                risers[first_new..].reverse();
            }
        }
    }
    risers
}
