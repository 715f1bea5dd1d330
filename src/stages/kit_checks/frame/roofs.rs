//! Slopes, whole roofs and whole gables.

use glam::Vec3;

use super::Verdict;
use super::extent::{Extent, adrift, unless_within};
use crate::input::plan::RoofShape;
use crate::stages::assemble::OWN_OVERHANG;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FITTED, FLUSH, LAP, RELIEF, THICKNESS, TRIM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};
use crate::support::stats::median;

const RAYS: usize = 15;

pub fn slope<'k>(slope: &Subject<'k>) -> Verdict<'k> {
    let (gradient, square) = (slope.gradient(), slope.size.square);
    slope.climbs_north(gradient)?;
    let lap = LAP * square;
    let up = Extent { over: [lap, lap.max(slope.size.eaves)], ..slope.tiled(Dim::Z, Dim::X, lap) };
    let astray = slope.tiled(Dim::X, Dim::Z, lap).astray(slope)? + up.astray(slope)?;
    // It meets its neighbours along its sides, and may have a dormer between them.
    let module = slope.module();
    let side = |x: f32| Dim::Z.range(module).stations(RAYS).map(move |z| Vec3::new(x, 0.0, z) + astray);
    let sides = || [module.min.x + RELIEF, module.max.x - RELIEF].into_iter().flat_map(side);
    let stride = module.size().z / 2.0;
    let rises = sides().filter_map(|at| Some(2.0 * (slope.top(at.x, at.z - stride)? - slope.top(at.x, at.z)?)));
    let rise = median(rises).unwrap_or(-gradient.y * module.size().z);
    has_rise(slope, Interval::new(rise, rise))?;
    let feet = sides().filter_map(|at| Some(slope.top(at.x, at.z)? + (at.z - astray.z) * rise / module.size().z));
    slope.pivot(astray.with_y(unless_within(median(feet).unwrap_or(0.0), -TRIM, THICKNESS * square)))
}

pub fn roof<'k>(roof: &Subject<'k>) -> Verdict<'k> {
    let (middle, size) = (roof.bounds.center(), roof.bounds.size());
    // How much lower than the middle it is, on both sides, a third of its size away.
    let fall = |dim: Dim| {
        let top = |side: f32| Some(middle + dim.unit() * size * side / 3.0).and_then(|at| roof.top(at.x, at.z));
        Some(top(0.0)? - top(-1.0)?.max(top(1.0)?))
    };
    if let (Some(RoofShape::Gable), Some(across), Some(along)) = (roof.member.spec.shape, fall(Dim::X), fall(Dim::Z))
        && along > 2.0 * across.max(TRIM)
    {
        return roof.turned("has its ridge along X, and should have it along Z", "90");
    }
    let extent = |dim| roof.lapped(dim, FLUSH, roof.size.eaves + OWN_OVERHANG);
    roof.pivot(extent(Dim::X).astray(roof)? + extent(Dim::Z).astray(roof)?)?;

    // The roof's plane is somewhere in its thickness over the wall.
    let wall = roof.module().max.x - FLUSH;
    let Some(over_wall) = roof.depth(Dim::Y, Vec3::X * wall) else { return Ok(()) };
    roof.pivot(Vec3::Y * adrift(over_wall, THICKNESS * roof.size.square))?;
    let Some(ridge) = roof.depth(Dim::Y, Vec3::ZERO) else { return Ok(()) };
    // Its capping may stand far above where the slopes would meet.
    let midway = roof.top(wall / 2.0, 0.0).map(|top| 2.0 * (top - over_wall.high));
    let rises = [ridge.high - over_wall.high, ridge.high].into_iter().chain(midway);
    Interval::around(rises).map_or(Ok(()), |rises| has_rise(roof, rises))
}

pub fn gable_end<'k>(gable: &Subject<'k>) -> Verdict<'k> {
    let bounds = gable.bounds;
    gable.runs_along_x(gable.module().size().x)?;
    let astray = gable.lapped(Dim::X, TRIM, THICKNESS * gable.size.square).astray(gable)?;
    let lifted = unless_within(bounds.min.y, -THICKNESS * gable.size.square, FLUSH);
    gable.pivot(astray.with_y(lifted).with_z(adrift(Dim::Z.range(bounds), RELIEF)))?;
    has_rise(gable, Interval::new(bounds.max.y - THICKNESS * gable.size.square, bounds.max.y))
}

/// `measured` runs from the least to the most that could be called its rise.
fn has_rise<'k>(subject: &Subject<'k>, measured: Interval) -> Verdict<'k> {
    let declared = subject.rise();
    if measured.excess(declared).abs() <= FITTED * declared {
        return Ok(());
    }
    let (rise, declared) = (metres(measured.middle()), metres(declared));
    let rule = if subject.member.spec.rise.is_some() { "its `rise` is" } else { "the kit's `pitch` makes that" };
    let hint = format!("give it a `rise` of {rise}, so that it is scaled to fit, or correct the kit's `pitch`");
    Err(subject.finding(Code::WrongHeight, format!("climbs {rise} m, and {rule} {declared} m"), hint))
}
