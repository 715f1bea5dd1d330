//! Leaves, the pieces that run along an edge, and those that hang on a wall.

use glam::Vec3;

use super::Verdict;
use super::extent::{adrift, unless_within};
use crate::input::kit::{Height, Kind};
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{DOOR_FIT, FLUSH, LAP, LEAF_CLEARANCE, RELIEF, SUNK, THICKNESS, TRIM};
use crate::support::fault::Code;
use crate::support::mesh::Dim;

pub fn leaf<'k>(leaf: &Subject<'k>) -> Verdict<'k> {
    let (bounds, size) = (leaf.bounds, leaf.bounds.size());
    leaf.is_upright(size.max_element(), Dim::Y, Dim::Z)?;
    if size.z > size.x {
        let (way, turn) = if bounds.center().z > 0.0 { ("+Z", "90") } else { ("-Z", "-90") };
        return leaf.turned(&format!("reaches along {way} from its hinge, and should reach along +X"), turn);
    }
    if bounds.max.x.abs() <= TRIM && bounds.min.x < -TRIM {
        return leaf.turned("reaches along -X from its hinge, and should reach along +X", "180");
    }
    // Its knuckles lie behind the hinge line.
    leaf.pivot(Vec3::new(
        unless_within(bounds.min.x, -DOOR_FIT - LEAF_CLEARANCE, LEAF_CLEARANCE),
        unless_within(bounds.min.y, -DOOR_FIT, DOOR_FIT),
        adrift(Dim::Z.range(bounds), RELIEF),
    ))?;
    let Some(door) = leaf.member.spec.door else { return Ok(()) };
    // It may lap the frame, but not fall short of it.
    let fits = |has: f32, wanted: f32| (-DOOR_FIT..=TRIM).contains(&(has - wanted));
    if fits(bounds.max.x, door.width) && fits(bounds.max.y, door.height) {
        return Ok(());
    }
    let [has, wanted] = [[bounds.max.x, bounds.max.y], [door.width, door.height]].map(|size| size.map(metres));
    let what = format!("measures {has:?} from its hinge, and its `door` is {wanted:?}");
    Err(leaf.finding(Code::WrongOpening, what, "scale the mesh to its `door`, or correct `door`"))
}

pub fn run<'k>(piece: &Subject<'k>) -> Verdict<'k> {
    let (bounds, length) = (piece.bounds, piece.module().size().x);
    piece.runs_along_x(length)?;
    let lap = LAP * piece.size.square;
    // A step may be as narrow as its door, and a rail may stop at a post.
    let short = match piece.kind {
        Kind::Step => length / 3.0,
        Kind::Rail => RELIEF,
        _ => FLUSH,
    };
    let astray = piece.lapped(Dim::X, short, lap).astray(piece)?;
    let lifted = match piece.kind {
        Kind::Rail | Kind::Parapet => unless_within(bounds.min.y, -SUNK * bounds.size().y, RELIEF),
        Kind::Plinth | Kind::Step | Kind::Trim if bounds.min.y > -FLUSH && piece.size.plinth > FLUSH => bounds.max.y,
        Kind::Ridge | Kind::Eave | Kind::Verge => adrift(Dim::Y.range(bounds), THICKNESS * piece.size.square),
        _ => adrift(Dim::Y.range(bounds), TRIM),
    };
    piece.pivot(astray.with_y(lifted).with_z(adrift(Dim::Z.range(bounds), RELIEF)))
}

pub fn hung<'k>(fixture: &Subject<'k>) -> Verdict<'k> {
    let bounds = fixture.bounds;
    let (inside, outside) = (-bounds.min.z, bounds.max.z);
    if outside.abs() <= TRIM && inside > outside.abs() + RELIEF {
        let what = format!("reaches {} m into the wall, toward -Z, and should reach toward +Z", metres(inside));
        return fixture.turned(&what, "180");
    }
    let aside = |dim: Dim| adrift(dim.range(bounds), TRIM);
    let off_the_wall = if outside < 0.0 { bounds.min.z } else { adrift(Dim::Z.range(bounds), RELIEF) };
    fixture.pivot(Vec3::new(aside(Dim::X), aside(Dim::Y), off_the_wall))
}

/// It is placed by its bounds, so any origin will do.
pub fn furniture<'k>(piece: &Subject<'k>) -> Verdict<'k> {
    let (height, room) = (piece.bounds.size().y, piece.size.wall_height(Height::Short));
    // A hearth is fitted under the ceiling.
    if height <= room + FLUSH || piece.member.spec.fits.as_deref() == Some("hearth") {
        return Ok(());
    }
    let what = format!("is {} m high, and a room is {} m", metres(height), metres(room));
    Err(piece.finding(Code::WrongHeight, what, "give it a `scale`; sizes are in metres"))
}
