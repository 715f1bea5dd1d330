//! Edge pieces that fill a storey, and the posts between them.

use glam::Vec3;

use super::Verdict;
use super::extent::{Extent, adrift, unless_within};
use crate::input::kit::Kind;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FLUSH, HAIRLINE, OVERLAP, RELIEF, SUNK, TRIM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval, area_vector};

pub fn wall<'k>(wall: &Subject<'k>) -> Verdict<'k> {
    let module = wall.module();
    wall.runs_along_x(module.size().x)?;
    wall.is_upright(module.size().y, Dim::Y, Dim::Z)?;
    // Three quarters of each face is at least this far out.
    let Some(body) = wall.body(Dim::Z, 0.25) else { return wall.turned("has no face toward +Z or -Z", "90 or -90") };
    faces_outward(wall, body)?;

    let declared = Dim::Y.range(module);
    // Most columns of a doorway start at its lintel.
    let measured = Interval::new(wall.bounds.min.y, wall.extent(Dim::Y, Dim::X, declared).high);
    let trim = if carries_on_above(wall, declared.high) { OVERLAP } else { TRIM };
    let height = Extent { dim: Dim::Y, measured, declared, short: FLUSH, over: [SUNK * declared.high, trim] };
    let astray = wall.tiled(Dim::X, Dim::Y, OVERLAP).astray(wall)? + height.astray(wall)?;
    wall.pivot(astray.with_z(off_the_line(wall, body)))
}

/// Whether what passes the top is the wall's own inner face, and not trim.
fn carries_on_above(wall: &Subject, top: f32) -> bool {
    const COLUMNS: usize = 9;
    if wall.bounds.max.y < top + OVERLAP {
        return false;
    }
    let Some(body) = wall.body(Dim::Z, 0.5) else { return false };
    let above = Dim::X
        .range(wall.bounds)
        .stations(COLUMNS)
        .filter_map(|x| wall.depth(Dim::Z, Vec3::new(x, top + OVERLAP, 0.0)));
    above.filter(|depth| (depth.low - body.low).abs() < HAIRLINE).count() > COLUMNS / 2
}

/// A wall that was turned about its origin has its body in front of the grid line, and its outer face on it.
fn faces_outward<'k>(wall: &Subject<'k>, body: Interval) -> Verdict<'k> {
    let is_turned = match wall.views() {
        // With more relief in front it faces the right way, and only has its origin on the inner face.
        [_, _] => {
            let [behind, before] = [body.low - wall.bounds.min.z, wall.bounds.max.z - body.high];
            body.low.abs() <= RELIEF && body.high > RELIEF && behind + HAIRLINE >= before
        }
        views => {
            let facing: f32 = wall.mesh.faces().map(area_vector).map(|area| area.dot(views[0])).sum();
            body.low > -HAIRLINE && body.high > FLUSH && facing < -wall.bounds.size().truncate().element_product() / 2.0
        }
    };
    if !is_turned {
        return Ok(());
    }
    let depth = metres(body.high);
    let what = format!("has its body at +Z, to {depth} m in front of the grid line, where the room belongs at -Z");
    let hint =
        format!("add 180 to its model's `turn`; or, if it faces the right way, add [0, 0, -{depth}] to its `offset`");
    Err(wall.finding(Code::WrongFacing, what, hint))
}

fn off_the_line(wall: &Subject, body: Interval) -> f32 {
    if wall.views().contains(&Vec3::Z) {
        // A face may lie deep between its posts, so only a wall whose ends do not reach the line is behind it.
        let ends = [wall.bounds.min.x, wall.bounds.max.x, -wall.member.joint, wall.member.joint];
        let ends = ends
            .into_iter()
            .filter_map(|x| wall.mesh.reach(Dim::X, x - FLUSH * (x - wall.bounds.center().x).signum(), Dim::Z));
        let is_behind = ends.reduce(Interval::union).is_some_and(|ends| ends.high < -FLUSH);
        return if is_behind || body.high > RELIEF { body.high } else { 0.0 };
    }
    // What lies at +Z is cut off or buried, and so only the inner face counts.
    let is_in_room = (-wall.size.square / 4.0..-HAIRLINE).contains(&body.low);
    match (is_in_room, body.length() < FLUSH) {
        (true, _) => 0.0,
        (false, true) => body.low + wall.member.depth,
        (false, false) => body.high,
    }
}

/// Corners, elbows and chimneys stand on their origin.
pub fn post<'k>(post: &Subject<'k>) -> Verdict<'k> {
    let (bounds, storey) = (post.bounds, post.size.storey);
    let aside = |dim: Dim| match post.kind {
        Kind::Chimney => {
            let range = dim.range(bounds);
            unless_within(range.middle(), -range.length() / 4.0, range.length() / 4.0)
        }
        _ => adrift(dim.range(bounds), RELIEF),
    };
    let lifted = if post.kind == Kind::Corner {
        post.is_upright(storey, Dim::Y, Dim::Z)?;
        let (measured, declared) = (Dim::Y.range(bounds), Interval::new(0.0, storey));
        Extent { dim: Dim::Y, measured, declared, short: FLUSH, over: [SUNK * storey, TRIM] }.astray(post)?.y
    } else {
        unless_within(bounds.min.y, -SUNK * bounds.size().y, FLUSH)
    };
    post.pivot(Vec3::new(aside(Dim::X), lifted, aside(Dim::Z)))
}
