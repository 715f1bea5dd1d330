//! Checks the frames of walls, and of the posts between them.

use glam::Vec3;

use super::Verdict;
use super::extent::{Extent, offset_from_origin, zero_if_within};
use crate::input::kit::Kind;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FLUSH, HAIRLINE, OVERLAP, RELIEF, SUNK, TRIM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval, area_vector};

pub fn wall<'k>(wall: &Subject<'k>) -> Verdict<'k> {
    let declared_bounds = wall.declared_bounds();
    wall.check_runs_along_x(declared_bounds.size().x)?;
    wall.check_upright(declared_bounds.size().y, Dim::Y, Dim::Z)?;
    // Three quarters of each face of the wall is at least as far out as these surfaces.
    let Some(surfaces) = wall.main_surfaces(Dim::Z, 0.25) else {
        return wall.wrong_facing("has no face toward +Z or -Z", "90 or -90");
    };
    check_faces_outward(wall, surfaces)?;

    let declared = Dim::Y.range(declared_bounds);
    // The foot is taken from the bounds, since most slices of a doorway start at its lintel.
    let measured = Interval::new(wall.bounds.min.y, wall.extent(Dim::Y, Dim::X, declared).high);
    let trim = if continues_above(wall, declared.high) { OVERLAP } else { TRIM };
    let height = Extent { dim: Dim::Y, measured, declared, short: FLUSH, over: [SUNK * declared.high, trim] };
    let offset = wall.sliced_extent(Dim::X, Dim::Y, OVERLAP).offset(wall)? + height.offset(wall)?;
    wall.check_pivot(offset.with_z(offset_from_grid_line(wall, surfaces)))
}

/// Whether what rises above `top` is the wall's inner face itself, and not trim.
fn continues_above(wall: &Subject, top: f32) -> bool {
    const COLUMNS: usize = 9;
    if wall.bounds.max.y < top + OVERLAP {
        return false;
    }
    let Some(surfaces) = wall.main_surfaces(Dim::Z, 0.5) else { return false };
    let above = Dim::X
        .range(wall.bounds)
        .stations(COLUMNS)
        .filter_map(|x| wall.depth(Dim::Z, Vec3::new(x, top + OVERLAP, 0.0)));
    above.filter(|depth| (depth.low - surfaces.low).abs() < HAIRLINE).count() > COLUMNS / 2
}

/// Checks that a wall has not been given a half turn about its origin. Such a wall lies in front of the grid line, with
/// its outer face on that line.
fn check_faces_outward<'k>(wall: &Subject<'k>, surfaces: Interval) -> Verdict<'k> {
    let is_turned = match wall.views() {
        // The wall is seen from both sides. If it has more relief in front, it faces the right way, and only has its
        // origin on the inner face.
        [_, _] => {
            let relief_behind = surfaces.low - wall.bounds.min.z;
            let relief_in_front = wall.bounds.max.z - surfaces.high;
            surfaces.low.abs() <= RELIEF && surfaces.high > RELIEF && relief_behind + HAIRLINE >= relief_in_front
        }
        // The wall is seen from one side, so most of its area should face that way.
        views => {
            let facing: f32 = wall.mesh.faces().map(area_vector).map(|area| area.dot(views[0])).sum();
            let outline_area = wall.bounds.size().truncate().element_product();
            surfaces.low > -HAIRLINE && surfaces.high > FLUSH && facing < -outline_area / 2.0
        }
    };
    if !is_turned {
        return Ok(());
    }
    let depth = metres(surfaces.high);
    let what = format!("has its body at +Z, to {depth} m in front of the grid line, where the room belongs at -Z");
    let hint =
        format!("add 180 to its model's `turn`; or, if it faces the right way, add [0, 0, -{depth}] to its `offset`");
    Err(wall.finding(Code::WrongFacing, what, hint))
}

/// A wall's offset along Z from its place on the grid line, or 0 if it is in place.
fn offset_from_grid_line(wall: &Subject, surfaces: Interval) -> f32 {
    if wall.views().contains(&Vec3::Z) {
        // A wall's face may be recessed between its posts. So a wall is behind the line only if its ends are too.
        let end_positions = [wall.bounds.min.x, wall.bounds.max.x, -wall.member.joint, wall.member.joint];
        let just_inside = |x: f32| x - FLUSH * (x - wall.bounds.center().x).signum();
        let ends = end_positions.into_iter().filter_map(|x| wall.mesh.reach(Dim::X, just_inside(x), Dim::Z));
        let is_behind = ends.reduce(Interval::union).is_some_and(|ends| ends.high < -FLUSH);
        return if (is_behind && surfaces.high.abs() > FLUSH) || surfaces.high > RELIEF { surfaces.high } else { 0.0 };
    }
    // This wall's +Z side is cut off or buried, so only its inner face counts.
    let is_in_room = (-wall.size.square / 4.0..-HAIRLINE).contains(&surfaces.low);
    let is_sheet = surfaces.length() < FLUSH;
    if is_in_room {
        0.0
    } else if is_sheet {
        surfaces.low + wall.member.depth
    } else {
        surfaces.high
    }
}

/// Checks that a corner, an elbow or a chimney stands on its origin, and that a corner is a storey high.
pub fn post<'k>(post: &Subject<'k>) -> Verdict<'k> {
    let bounds = post.bounds;
    let storey = post.size.storey;
    let sideways = |dim: Dim| match post.kind {
        Kind::Chimney => {
            let range = dim.range(bounds);
            zero_if_within(range.middle(), -range.length() / 4.0, range.length() / 4.0)
        }
        _ => offset_from_origin(dim.range(bounds), RELIEF),
    };
    let vertical = if post.kind == Kind::Corner {
        post.check_upright(storey, Dim::Y, Dim::Z)?;
        let measured = Dim::Y.range(bounds);
        let declared = Interval::new(0.0, storey);
        Extent { dim: Dim::Y, measured, declared, short: FLUSH, over: [SUNK * storey, TRIM] }.offset(post)?.y
    } else {
        zero_if_within(bounds.min.y, -SUNK * bounds.size().y, FLUSH)
    };
    post.check_pivot(Vec3::new(sideways(Dim::X), vertical, sideways(Dim::Z)))
}
