//! Checks the frames of leaves, furniture, the pieces that run along an edge, and those that hang on a wall.

use glam::Vec3;

use super::Verdict;
use super::extent::{offset_from_origin, zero_if_within};
use crate::input::kit::{Height, Kind};
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{DOOR_FIT, FLUSH, LAP, LEAF_CLEARANCE, RELIEF, ROOF_THICKNESS, SUNK, TRIM};
use crate::support::fault::Code;
use crate::support::limits::kit::MAX_PROP_REACH;
use crate::support::mesh::Dim;

pub fn leaf<'k>(leaf: &Subject<'k>) -> Verdict<'k> {
    let bounds = leaf.bounds;
    let size = bounds.size();
    leaf.check_upright(size.max_element(), Dim::Y, Dim::Z)?;
    if size.z > size.x {
        let (way, turn) = if bounds.center().z > 0.0 { ("+Z", "90") } else { ("-Z", "-90") };
        return leaf.wrong_facing(&format!("reaches along {way} from its hinge, and should reach along +X"), turn);
    }
    if bounds.max.x.abs() <= TRIM && bounds.min.x < -TRIM {
        return leaf.wrong_facing("reaches along -X from its hinge, and should reach along +X", "180");
    }
    // A leaf may start a little before x = 0, since its hinges' knuckles lie there.
    leaf.check_pivot(Vec3::new(
        zero_if_within(bounds.min.x, -DOOR_FIT - LEAF_CLEARANCE, LEAF_CLEARANCE),
        zero_if_within(bounds.min.y, -DOOR_FIT, DOOR_FIT),
        offset_from_origin(Dim::Z.range(bounds), RELIEF),
    ))?;
    let Some(door) = leaf.member.spec.door else { return Ok(()) };
    // A leaf may overlap its frame, but must not fall far short of it.
    let fits = |has: f32, wanted: f32| (-DOOR_FIT..=TRIM).contains(&(has - wanted));
    if fits(bounds.max.x, door.width) && fits(bounds.max.y, door.height) {
        return Ok(());
    }
    let has = [bounds.max.x, bounds.max.y].map(metres);
    let wanted = [door.width, door.height].map(metres);
    let what = format!("measures {has:?} from its hinge, and its `door` is {wanted:?}");
    Err(leaf.finding(Code::WrongOpening, what, "scale the mesh to its `door`, or correct `door`"))
}

/// Checks a piece that runs along an edge, such as a plinth, a rail or a ridge.
pub fn run<'k>(piece: &Subject<'k>) -> Verdict<'k> {
    let bounds = piece.bounds;
    let length = piece.declared_bounds().size().x;
    piece.check_runs_along_x(length)?;
    let lap = LAP * piece.size.square;
    // A step may be as narrow as its door, and a rail may stop at a post.
    let short = match piece.kind {
        Kind::Step => length / 3.0,
        Kind::Rail => RELIEF,
        _ => FLUSH,
    };
    let offset = piece.bounds_extent(Dim::X, short, lap).offset(piece)?;
    let vertical = match piece.kind {
        Kind::Rail | Kind::Parapet => zero_if_within(bounds.min.y, -SUNK * bounds.size().y, RELIEF),
        Kind::Plinth | Kind::Step | Kind::Trim if bounds.min.y > -FLUSH && piece.size.plinth > FLUSH => bounds.max.y,
        Kind::Ridge | Kind::Eave | Kind::Verge => {
            offset_from_origin(Dim::Y.range(bounds), ROOF_THICKNESS * piece.size.square)
        }
        _ => offset_from_origin(Dim::Y.range(bounds), TRIM),
    };
    piece.check_pivot(offset.with_y(vertical).with_z(offset_from_origin(Dim::Z.range(bounds), RELIEF)))
}

/// Checks that a fixture has its origin on the wall, and reaches out toward +Z.
pub fn wall_fixture<'k>(fixture: &Subject<'k>) -> Verdict<'k> {
    let bounds = fixture.bounds;
    let inside = -bounds.min.z;
    let outside = bounds.max.z;
    if outside.abs() <= TRIM && inside > outside.abs() + RELIEF {
        let what = format!("reaches {} m into the wall, toward -Z, and should reach toward +Z", metres(inside));
        return fixture.wrong_facing(&what, "180");
    }
    let sideways = |dim: Dim| offset_from_origin(dim.range(bounds), TRIM);
    let off_the_wall = if outside < 0.0 { bounds.min.z } else { offset_from_origin(Dim::Z.range(bounds), RELIEF) };
    fixture.check_pivot(Vec3::new(sideways(Dim::X), sideways(Dim::Y), off_the_wall))
}

/// Checks that a piece of furniture fits under a ceiling. It is placed by its bounds, so any origin will do.
pub fn furniture<'k>(piece: &Subject<'k>) -> Verdict<'k> {
    let height = piece.bounds.size().y;
    let room_height = piece.size.wall_height(Height::Short);
    // A hearth may be any height, since the assembler fits it under the ceiling.
    if height <= room_height + FLUSH || piece.member.spec.fits.as_deref() == Some("hearth") {
        return Ok(());
    }
    let what = format!("is {} m high, and a room is {} m", metres(height), metres(room_height));
    Err(piece.finding(Code::WrongHeight, what, "give it a `scale`; sizes are in metres"))
}

/// An outdoor prop must reach down to the ground, and be small enough to be placed.
pub fn outdoor<'k>(prop: &Subject<'k>) -> Verdict<'k> {
    prop.check_pivot(Vec3::Y * zero_if_within(prop.bounds.min.y, f32::MIN, FLUSH))?;
    let reach = prop.bounds.min.abs().max(prop.bounds.max.abs()).with_y(0.0).max_element();
    if reach <= MAX_PROP_REACH {
        return Ok(());
    }
    let what = format!("reaches {} m from its origin, and is placed only within {MAX_PROP_REACH} m", metres(reach));
    Err(prop.finding(Code::WrongSpan, what, "give it a `scale` or an `offset`; sizes are in metres"))
}
