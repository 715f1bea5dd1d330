//! Checks the frames of slabs, ceilings and decks.

use glam::Vec3;

use super::Verdict;
use super::extent::zero_if_within;
use crate::input::kit::Kind;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FLUSH, HAIRLINE, RELIEF, TRIM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};
use crate::support::stats::median;

/// The number of rays along each edge of a floor that measure its underside.
const EDGE_RAYS: usize = 7;

pub fn floor<'k>(floor: &Subject<'k>) -> Verdict<'k> {
    floor.check_upright(floor.declared_bounds().size().z, Dim::Z, Dim::Y)?;
    // A floor may overshoot its square a little, since the assembler cuts off the excess.
    let offset = floor.sliced_extent(Dim::X, Dim::Z, TRIM).offset(floor)?
        + floor.sliced_extent(Dim::Z, Dim::X, TRIM).offset(floor)?;
    let Some(surfaces) = floor.main_surfaces(Dim::Y, 0.5) else { return floor.check_pivot(offset) };
    let slab = floor.size.slab;
    let vertical = match floor.kind {
        // A ceiling that is a single sheet is placed by its underside.
        Kind::Ceiling if surfaces.length() < FLUSH => zero_if_within(surfaces.low + slab, -TRIM, FLUSH),
        _ => zero_if_within(surfaces.high, -RELIEF, RELIEF),
    };
    floor.check_pivot(offset.with_y(vertical))?;

    // A single sheet has no underside to measure. Where one is needed, the check of faces reports it.
    if floor.kind == Kind::Deck || floor.is_buried() || surfaces.length() < FLUSH {
        return Ok(());
    }
    // The underside is measured at the floor's edges, since partitions stand there and there may be joists.
    let half = floor.declared_bounds().max - FLUSH;
    let along = Interval::centred(floor.size.square).stations(EDGE_RAYS);
    let edges = along.flat_map(|at| [[at, half.z], [at, -half.z], [half.x, at], [-half.x, at]]);
    let undersides = edges.filter_map(|[x, z]| Some(floor.depth(Dim::Y, Vec3::new(x, 0.0, z))?.low));
    let at_edges = -median(undersides).unwrap_or(surfaces.low);
    let (thickness, consequence) = if slab - at_edges > FLUSH + HAIRLINE {
        (at_edges, format!("partitions stop {} m under it", metres(slab - at_edges)))
    } else if -surfaces.low - slab > TRIM {
        (-surfaces.low, format!("it hangs {} m into the room under it", metres(-surfaces.low - slab)))
    } else {
        return Ok(());
    };
    let thickness = metres(thickness);
    let slab = metres(slab);
    let what = format!("has its underside {thickness} m down, and the kit's `slab` is {slab} m, so {consequence}");
    let hint = format!("set the kit's `slab` to {thickness}, or make the mesh {slab} m thick");
    Err(floor.finding(Code::WrongHeight, what, hint).at(Dim::Y.set(floor.bounds, surfaces)))
}
