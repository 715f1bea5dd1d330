//! Checks a stair against its `flight`, which the assembler uses to fit it to the storey and the run.

use glam::Vec3;

use super::Verdict;
use super::extent::zero_if_within;
use crate::input::kit::Query;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FITTED_SIZE, TRIM};
use crate::support::fault::Code;
use crate::support::mesh::Dim;
use crate::support::stats::median;

/// The allowance for one step, as a share of the flight. The last riser may be the floor itself, and the first tread
/// may jut out or float.
const ONE_STEP: f32 = 1.0 / 8.0;
/// The number of lengthwise slices from which a stair's rise is measured.
const LANES: usize = 9;

pub fn stair<'k>(stair: &Subject<'k>) -> Verdict<'k> {
    let bounds = stair.bounds;
    let size = bounds.size();
    stair.check_climbs_north(stair.gradient())?;

    stair.check_pivot(Vec3::new(
        zero_if_within(bounds.center().x, -FITTED_SIZE * size.x, FITTED_SIZE * size.x),
        zero_if_within(bounds.min.y, -TRIM, ONE_STEP * size.y),
        zero_if_within(bounds.max.z, -TRIM, ONE_STEP * size.z),
    ))?;

    check_flight(stair)
}

/// Checks what is left of a turning stair once it is loaded: its top flight, and the landing at that flight's foot.
pub fn turning_stair<'k>(stair: &Subject<'k>) -> Verdict<'k> {
    let width = stair.member.spec.flight.map_or(0.0, |flight| flight.x);
    if stair.top(0.0, width / 2.0).is_none() || stair.bounds.max.y <= 0.0 {
        let hint =
            format!("turn and move its model: the origin belongs {}", stair.kit.wanted(&Query::new(stair.kind)).pivot);
        return Err(stair.finding(
            Code::WrongPivot,
            "has no landing at its origin with a flight beyond".to_owned(),
            hint,
        ));
    }
    check_flight(stair)
}

fn check_flight<'k>(stair: &Subject<'k>) -> Verdict<'k> {
    let Some(flight) = stair.member.spec.flight else { return Ok(()) };
    let bounds = stair.bounds;
    let size = bounds.size();
    // The rise is the median over the slices, so that handrails and stringers do not count.
    let lanes = Dim::X.range(bounds).stations(LANES).filter_map(|x| stair.mesh.reach(Dim::X, x, Dim::Y));
    let rise = median(lanes.map(|lane| lane.high)).unwrap_or(bounds.max.y);
    let measured = Vec3::new(size.x, rise, -bounds.min.z);
    let error = (measured - flight) / flight;
    // A stair may be longer than its `flight` if it has reached its top by then, since the rest is a landing.
    let is_landing = error.z > 0.0 && stair.top(0.0, -flight.z).is_some_and(|top| top >= (1.0 - ONE_STEP) * rise);
    let (code, what) = if error.y.abs() > ONE_STEP {
        (Code::WrongHeight, format!("climbs {} m, and its `flight` says {} m", metres(rise), metres(flight.y)))
    } else if error.x.abs() > 2.0 * FITTED_SIZE {
        (Code::WrongSpan, format!("is {} m wide, and its `flight` says {} m", metres(size.x), metres(flight.x)))
    } else if error.z.abs() > ONE_STEP && !is_landing {
        (Code::WrongSpan, format!("is {} m long, and its `flight` says {} m", metres(measured.z), metres(flight.z)))
    } else {
        return Ok(());
    };
    Err(stair.finding(code, what, format!("give it the `flight` {:?}", measured.to_array().map(metres))))
}
