//! Checks the frames of slopes, whole roofs and whole gables.

use glam::Vec3;

use super::Verdict;
use super::extent::{Extent, offset_from_origin, zero_if_within};
use crate::input::kit::Query;
use crate::input::plan::RoofShape;
use crate::stages::assemble::WHOLE_ROOF_OVERHANG;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FITTED_SIZE, FLUSH, LAP, RELIEF, ROOF_THICKNESS, TRIM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};
use crate::support::stats::median;

/// The number of rays along each side of a slope that measure its rise.
const SIDE_RAYS: usize = 15;

pub fn slope<'k>(slope: &Subject<'k>) -> Verdict<'k> {
    let gradient = slope.gradient();
    let square = slope.size.square;
    slope.check_climbs_north(gradient)?;
    let lap = LAP * square;
    let along_z = Extent { over: [lap, lap.max(slope.size.eaves)], ..slope.sliced_extent(Dim::Z, Dim::X, lap) };
    let offset = slope.sliced_extent(Dim::X, Dim::Z, lap).offset(slope)? + along_z.offset(slope)?;
    // A slope is measured along its sides. It meets its neighbours there, and may have a dormer in its middle.
    let declared_bounds = slope.declared_bounds();
    let side = |x: f32| Dim::Z.range(declared_bounds).stations(SIDE_RAYS).map(move |z| Vec3::new(x, 0.0, z) + offset);
    let sides = || [declared_bounds.min.x + RELIEF, declared_bounds.max.x - RELIEF].into_iter().flat_map(side);
    let stride = declared_bounds.size().z / 2.0;
    let rises = sides().filter_map(|at| Some(2.0 * (slope.top(at.x, at.z - stride)? - slope.top(at.x, at.z)?)));
    let rise = median(rises).unwrap_or(-gradient.y * declared_bounds.size().z);
    check_rise(slope, Interval::new(rise, rise))?;
    let feet =
        sides().filter_map(|at| Some(slope.top(at.x, at.z)? + (at.z - offset.z) * rise / declared_bounds.size().z));
    slope.check_pivot(offset.with_y(zero_if_within(median(feet).unwrap_or(0.0), -TRIM, ROOF_THICKNESS * square)))
}

pub fn roof<'k>(roof: &Subject<'k>) -> Verdict<'k> {
    let middle = roof.bounds.center();
    let size = roof.bounds.size();
    // The fall along an axis is how far the roof drops on both sides of its middle, at a third of its size from there.
    let fall = |dim: Dim| {
        let top = |side: f32| {
            let at = middle + dim.unit() * size * side / 3.0;
            roof.top(at.x, at.z)
        };
        Some(top(0.0)? - top(-1.0)?.max(top(1.0)?))
    };
    if roof.member.spec.shape == Some(RoofShape::Gable)
        && let Some(across) = fall(Dim::X)
        && let Some(along) = fall(Dim::Z)
        && along > 2.0 * across.max(TRIM)
    {
        return roof.wrong_facing("has its ridge along X, and should have it along Z", "90");
    }
    let extent = |dim| roof.bounds_extent(dim, FLUSH, roof.size.eaves + WHOLE_ROOF_OVERHANG);
    roof.check_pivot(extent(Dim::X).offset(roof)? + extent(Dim::Z).offset(roof)?)?;

    // The roof's plane must lie within the roof's thickness where it crosses the wall.
    let wall_x = roof.declared_bounds().max.x - FLUSH;
    let Some(over_wall) = roof.depth(Dim::Y, Vec3::X * wall_x) else { return Ok(()) };
    roof.check_pivot(Vec3::Y * offset_from_origin(over_wall, ROOF_THICKNESS * roof.size.square))?;
    let Some(ridge) = roof.depth(Dim::Y, Vec3::ZERO) else { return Ok(()) };
    // A ridge's capping may stand far above where the slopes would meet, so the rise is also estimated from halfway up.
    let midway = roof.top(wall_x / 2.0, 0.0).map(|top| 2.0 * (top - over_wall.high));
    let rises = [ridge.high - over_wall.high, ridge.high].into_iter().chain(midway);
    let Some(rises) = Interval::around(rises) else { return Ok(()) };
    check_rise(roof, rises)
}

pub fn gable_end<'k>(gable: &Subject<'k>) -> Verdict<'k> {
    let bounds = gable.bounds;
    gable.check_runs_along_x(gable.declared_bounds().size().x)?;
    let offset = gable.bounds_extent(Dim::X, TRIM, ROOF_THICKNESS * gable.size.square).offset(gable)?;
    let vertical = zero_if_within(bounds.min.y, -ROOF_THICKNESS * gable.size.square, FLUSH);
    gable.check_pivot(offset.with_y(vertical).with_z(offset_from_origin(Dim::Z.range(bounds), RELIEF)))?;
    check_rise(gable, Interval::new(bounds.max.y - ROOF_THICKNESS * gable.size.square, bounds.max.y))
}

/// Checks a member's rise against the manifest. `measured` runs from the lowest to the highest reasonable measurement.
fn check_rise<'k>(subject: &Subject<'k>, measured: Interval) -> Verdict<'k> {
    let declared = subject.rise();
    if measured.excess(declared).abs() <= FITTED_SIZE * declared {
        return Ok(());
    }
    let rise = metres(measured.middle());
    let declared = metres(declared);
    let rule = if subject.member.spec.rise.is_some() { "its `rise` is" } else { "the kit's `pitch` makes that" };
    let hint = format!("give it a `rise` of {rise}, so that it is scaled to fit, or correct the kit's `pitch`");
    Err(subject.finding(Code::WrongHeight, format!("climbs {rise} m, and {rule} {declared} m"), hint))
}

/// Checks that a hip or a valley covers its square, and climbs toward -X and -Z.
pub fn corner<'k>(corner: &Subject<'k>) -> Verdict<'k> {
    let square = corner.size.square;
    let height = |inward: f32| corner.top((0.5 - inward) * square, -inward * square);
    if height(0.25).zip(height(0.75)).is_some_and(|(low, high)| low < high) {
        return Ok(());
    }
    let hint =
        format!("turn and move its model: the origin belongs {}", corner.kit.wanted(&Query::new(corner.kind)).pivot);
    Err(corner.finding(Code::WrongFacing, "does not climb from its +X, +Z corner to the opposite one".to_owned(), hint))
}
