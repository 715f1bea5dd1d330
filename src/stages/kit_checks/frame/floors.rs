//! Slabs, ceilings and decks.

use glam::Vec3;

use super::Verdict;
use super::extent::unless_within;
use crate::input::kit::Kind;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FLUSH, HAIRLINE, RELIEF, TRIM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};
use crate::support::stats::median;

/// Along each edge.
const RAYS: usize = 7;

pub fn floor<'k>(floor: &Subject<'k>) -> Verdict<'k> {
    floor.is_upright(floor.module().size().z, Dim::Z, Dim::Y)?;
    // The assembler cuts off what passes the square.
    let astray = floor.tiled(Dim::X, Dim::Z, TRIM).astray(floor)? + floor.tiled(Dim::Z, Dim::X, TRIM).astray(floor)?;
    let Some(body) = floor.body(Dim::Y, 0.5) else { return floor.pivot(astray) };
    let slab = floor.size.slab;
    let lifted = match floor.kind {
        // One that has no top is placed by its underside.
        Kind::Ceiling if body.length() < FLUSH => unless_within(body.low + slab, -TRIM, FLUSH),
        _ => unless_within(body.high, -RELIEF, RELIEF),
    };
    floor.pivot(astray.with_y(lifted))?;

    // A sheet has no underside to measure, and the check of faces says so where one is needed.
    if floor.kind == Kind::Deck || floor.is_buried() || body.length() < FLUSH {
        return Ok(());
    }
    // Partitions stand under its edges, where there may be joists.
    let (half, along) = (floor.module().max - FLUSH, Interval::centred(floor.size.square).stations(RAYS));
    let edges = along.flat_map(|at| [[at, half.z], [at, -half.z], [half.x, at], [-half.x, at]]);
    let undersides = edges.filter_map(|[x, z]| Some(floor.depth(Dim::Y, Vec3::new(x, 0.0, z))?.low));
    let at_edges = -median(undersides).unwrap_or(body.low);
    let (thickness, outcome) = if slab - at_edges > FLUSH + HAIRLINE {
        (at_edges, format!("partitions stop {} m under it", metres(slab - at_edges)))
    } else if -body.low - slab > TRIM {
        (-body.low, format!("it hangs {} m into the room under it", metres(-body.low - slab)))
    } else {
        return Ok(());
    };
    let (thickness, slab) = (metres(thickness), metres(slab));
    let what = format!("has its underside {thickness} m down, and the kit's `slab` is {slab} m, so {outcome}");
    let hint = format!("set the kit's `slab` to {thickness}, or make the mesh {slab} m thick");
    Err(floor.finding(Code::WrongHeight, what, hint).at(Dim::Y.set(floor.bounds, body)))
}
