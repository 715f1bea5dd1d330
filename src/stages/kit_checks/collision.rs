//! Finds collision boxes that stop the body where nothing is drawn, and drawn surfaces that do not stop it.

use glam::Vec3;

use super::frame::Verdict;
use super::subject::{Subject, metres, sample_points};
use super::tolerance::{COLLISION_SLACK, RELIEF};
use crate::format::shapes::Aabb;
use crate::input::kit::{Kind, Opening};
use crate::support::fault::Code;
use crate::support::mesh::Dim;
use crate::support::stats::median;

/// The number of rays along each side of the grid that finds parts with no collision.
const COVERAGE_RAYS: usize = 40;
/// The number of rays along each side of the grid that measures how far the mesh stands in front of its boxes.
const DEPTH_RAYS: usize = 13;
/// The area of a wall or a floor that may lack collision, in square metres. It is too little to fall through.
const MAX_BARE_AREA: f32 = 0.25;
/// The share of any piece but a wall or a floor that may lack collision. It allows for caps, finials and handles.
const MAX_BARE_SHARE: f32 = 0.4;

/// The end of every hint about collision.
const REDRAFT: &str = "or leave `collision` out to have it drafted from the mesh";

pub fn check<'k>(subject: &Subject<'k>) -> Verdict<'k> {
    use Kind::*;
    let must_collide = match subject.kind {
        Wall | Window | Doorway | Passage | Slab | Ceiling | Deck | Parapet | Rail | Chimney => true,
        // A leaf with no boxes collides as its bounds.
        Leaf => !subject.member.collision.is_empty(),
        Corner | Elbow | Plinth | Step | Lantern | Sconce | Prop | Decoration | Furniture => false,
        // Every other kind collides as a shape that the assembler makes, such as a ramp, or does not collide.
        _ => return Ok(()),
    };
    for &solid in &subject.member.collision {
        check_box_fits_mesh(subject, solid)?;
    }
    if must_collide { check_mesh_is_covered(subject) } else { Ok(()) }
}

/// Checks that a collision box is not much larger than the mesh in it. The box is compared with the bounds of that
/// mesh, so it may span balusters and window openings.
fn check_box_fits_mesh<'k>(subject: &Subject<'k>, solid: Aabb) -> Verdict<'k> {
    let near = solid.grown(COLLISION_SLACK);
    let mut inside = subject.mesh.clone();
    inside.clip_to(near);
    let has_box = format!(
        "has a collision box from {:?} to {:?}",
        solid.min.to_array().map(metres),
        solid.max.to_array().map(metres)
    );
    let stray = |what: String, place| {
        Err(subject.finding(Code::StrayCollision, what, format!("fit the box to the mesh, {REDRAFT}")).at(place))
    };
    if inside.is_empty() {
        // A box that is deep inside a thick mesh meets none of its faces.
        let is_within =
            |dim: Dim| subject.depth(dim, solid.center()).is_some_and(|depth| depth.contains(dim.of(solid.center())));
        return if Dim::ALL.into_iter().any(is_within) {
            Ok(())
        } else {
            stray(format!("{has_box}, with no mesh in it"), solid)
        };
    }
    let drawn = inside.bounds();
    for (dim, sign) in Dim::ALL.into_iter().flat_map(|dim| [(dim, 1.0), (dim, -1.0)]) {
        // `beyond` is the part of the box that passes the mesh on this side.
        let mut beyond = solid;
        if sign > 0.0 {
            beyond.min[dim as usize] = dim.of(drawn.max);
        } else {
            beyond.max[dim as usize] = dim.of(drawn.min);
        }
        let excess = dim.of(beyond.size());
        if excess > COLLISION_SLACK && !is_hidden(subject, dim.unit() * sign, beyond) {
            let toward = if sign > 0.0 { '+' } else { '-' };
            return stray(
                format!("{has_box} that passes the mesh by {} m toward {toward}{dim}", metres(excess)),
                beyond,
            );
        }
    }
    Ok(())
}

/// Whether no body can reach `beyond`, the part of a box that passes the mesh in the direction `way`. That is so within
/// a slab's thickness, behind a face that is seen from only one side, inside the mesh, and in the ground.
fn is_hidden(subject: &Subject, way: Vec3, beyond: Aabb) -> bool {
    let reach = beyond.min.dot(way).max(beyond.max.dot(way));
    let dim = Dim::ALL[way.abs().max_position()];
    let is_inside = subject.depth(dim, beyond.center()).is_some_and(|depth| depth.contains(reach * dim.of(way)));
    let is_backing = if subject.is_floor() && way == Vec3::NEG_Y {
        reach <= subject.size.slab + COLLISION_SLACK
    } else {
        subject.views() == [-way] && reach <= COLLISION_SLACK
    };
    let is_underground = way == Vec3::NEG_Y && !subject.is_floor() && beyond.max.y <= 0.0;
    is_inside || is_backing || is_underground
}

/// Checks that there is collision behind what is drawn, as seen square on. Trim may stand in front of the boxes. But
/// little may lie beside them, and the main surface may not be far in front of them.
fn check_mesh_is_covered<'k>(subject: &Subject<'k>) -> Verdict<'k> {
    let view = if subject.is_floor() { Dim::Y } else { Dim::Z };
    let closes_a_room = subject.is_floor() || subject.kind.is_wall();
    let whole =
        if closes_a_room { view.set(subject.declared_bounds(), view.range(subject.bounds)) } else { subject.bounds };
    let cell = whole.size() / COVERAGE_RAYS as f32;
    let cell_area: f32 = view.others().map(|dim| dim.of(cell)).iter().product();
    let boxes_behind = |point: Vec3| {
        let is_behind = move |solid: &Aabb| solid.grown(RELIEF).contains(point + view.unit() * solid.center());
        subject.member.collision.iter().copied().filter(is_behind)
    };
    // A window must collide all over, even where it has no glass.
    let is_drawn = |&point: &Vec3| subject.kind == Kind::Window || subject.depth(view, point).is_some();
    let beside_boxes = sample_points(whole, view, COVERAGE_RAYS).filter(|&point| boxes_behind(point).next().is_none());
    // A `door` is the rectangle around its hole, so the corners of an arch are inside it and need no collision.
    let is_in_arch = |point: &Vec3| {
        let head = |door: Opening| door.height - door.width / 2.0..door.height;
        let door = subject.member.spec.door.filter(|_| subject.kind.is_wall());
        door.is_some_and(|door| point.x.abs() < door.width / 2.0 && head(door).contains(&point.y))
    };
    let bare = Vec::from_iter(beside_boxes.filter(|point| !is_in_arch(point)).filter(is_drawn));
    // At each point, a body would sink this far into the mesh from its front and from its back.
    let sink_depths = Vec::from_iter(sample_points(whole, view, DEPTH_RAYS).filter_map(|point| {
        let solid = boxes_behind(point).reduce(Aabb::union)?;
        let depth = subject.depth(view, point)?;
        Some([depth.high - view.of(solid.max), view.of(solid.min) - depth.low])
    }));
    let missing = |what: String, place| {
        let hint = format!("extend its `collision` boxes over that part, {REDRAFT}");
        Err(subject.finding(Code::MissingCollision, what, hint).at(place))
    };
    let area = bare.len() as f32 * cell_area;
    let is_too_bare = if closes_a_room {
        area > MAX_BARE_AREA
    } else {
        bare.len() as f32 > MAX_BARE_SHARE * sample_points(whole, view, COVERAGE_RAYS).filter(is_drawn).count() as f32
    };
    if is_too_bare {
        let place = Aabb::around(bare.iter().flat_map(|&point| [point - cell / 2.0, point + cell / 2.0]));
        return missing(
            format!("has no collision behind {area:.2} m² of its mesh"),
            view.set(place, view.range(whole)),
        );
    }
    for (side, (way, toward)) in [(view.unit(), '+'), (-view.unit(), '-')].into_iter().enumerate() {
        let depth = median(sink_depths.iter().map(|depths| depths[side])).unwrap_or(0.0);
        if depth > COLLISION_SLACK && subject.views().contains(&way) {
            return missing(format!("lets a body sink {} m into its {toward}{view} side", metres(depth)), whole);
        }
    }
    Ok(())
}
