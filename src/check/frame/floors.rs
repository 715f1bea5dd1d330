//! Slabs, ceilings and decks.

use super::Verdict;
use super::extent::unless_within;
use crate::check::subject::{Subject, metres};
use crate::check::tolerance::{FLUSH, RELIEF, TRIM};
use crate::fault::Code;
use crate::kit::Kind;
use crate::mesh::Dim;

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
    let thickness = -body.low;
    if floor.kind == Kind::Deck || !floor.suits(0) && !floor.suits(1) || body.length() < FLUSH {
        return Ok(());
    }
    let outcome = match thickness - slab {
        excess if excess < -FLUSH => format!("partitions stop {} m under it", metres(-excess)),
        excess if excess > TRIM => format!("it hangs {} m into the room under it", metres(excess)),
        _ => return Ok(()),
    };
    let (thickness, slab) = (metres(thickness), metres(slab));
    let what = format!("has its underside {thickness} m down, and the kit's `slab` is {slab} m, so {outcome}");
    let hint = format!("set the kit's `slab` to {thickness}, or make the mesh {slab} m thick");
    Err(floor.finding(Code::WrongHeight, what, hint).at(Dim::Y.set(floor.bounds, body)))
}
