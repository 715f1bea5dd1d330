//! A stair against its `flight`, by which the assembler fits it to the storey and the run.

use glam::Vec3;

use super::Verdict;
use super::extent::unless_within;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FITTED, TRIM};
use crate::support::fault::Code;
use crate::support::mesh::Dim;
use crate::support::stats::median;

/// As a share of the flight: its last riser may be the floor itself, and its first tread may jut out or float.
const ONE_STEP: f32 = 1.0 / 8.0;
const LANES: usize = 9;

pub fn stair<'k>(stair: &Subject<'k>) -> Verdict<'k> {
    let Some(flight) = stair.member.spec.flight else { return Ok(()) };
    let (bounds, size) = (stair.bounds, stair.bounds.size());
    stair.climbs_north(stair.gradient())?;

    stair.pivot(Vec3::new(
        unless_within(bounds.center().x, -FITTED * size.x, FITTED * size.x),
        unless_within(bounds.min.y, -TRIM, ONE_STEP * size.y),
        unless_within(bounds.max.z, -TRIM, ONE_STEP * size.z),
    ))?;

    // The median lane is clear of rails and strings.
    let lanes = Dim::X.range(bounds).stations(LANES).filter_map(|x| stair.mesh.reach(Dim::X, x, Dim::Y));
    let rise = median(lanes.map(|lane| lane.high)).unwrap_or(bounds.max.y);
    let measured = Vec3::new(size.x, rise, -bounds.min.z);
    let error = (measured - flight) / flight;
    // It may run on past its head as a landing, if it is at the top by then.
    let is_landing = error.z > 0.0 && stair.top(0.0, -flight.z).is_some_and(|top| top >= (1.0 - ONE_STEP) * rise);
    let (code, what) = if error.y.abs() > ONE_STEP {
        (Code::WrongHeight, format!("climbs {} m, and its `flight` says {} m", metres(rise), metres(flight.y)))
    } else if error.x.abs() > 2.0 * FITTED {
        (Code::WrongSpan, format!("is {} m wide, and its `flight` says {} m", metres(size.x), metres(flight.x)))
    } else if error.z.abs() > ONE_STEP && !is_landing {
        (Code::WrongSpan, format!("is {} m long, and its `flight` says {} m", metres(measured.z), metres(flight.z)))
    } else {
        return Ok(());
    };
    Err(stair.finding(code, what, format!("give it the `flight` {:?}", measured.to_array().map(metres))))
}
