//! Collision that stops the body where nothing is drawn, and surfaces that do not stop it.

use glam::Vec3;

use super::frame::Verdict;
use super::subject::{Subject, grid, metres};
use super::tolerance::{COLLISION_SLACK, RELIEF};
use crate::format::shapes::{Aabb, Plane};
use crate::input::kit::{Kind, Opening};
use crate::support::fault::Code;
use crate::support::mesh::Dim;
use crate::support::stats::median;

/// Rays along each side of the view that finds bare parts, and of the one that finds the main surface's depth.
const RAYS: usize = 40;
const DEPTH_RAYS: usize = 13;
/// Square metres of a wall or a floor that may lack collision, which is too little to fall through.
const BARE_AREA: f32 = 0.25;
/// The share of any other piece that may: caps, finials and handles.
const BARE_SHARE: f32 = 0.4;

const REDRAFT: &str = "or leave `collision` out to have it drafted from the mesh";

pub fn check<'k>(subject: &Subject<'k>) -> Verdict<'k> {
    use Kind::*;
    let must_collide = match subject.kind {
        Wall | Window | Doorway | Passage | Slab | Ceiling | Deck | Parapet | Rail | Chimney => true,
        // A leaf with no boxes collides as its bounds.
        Leaf => !subject.member.collision.is_empty(),
        Corner | Elbow | Plinth | Step | Lantern | Sconce | Prop | Decoration | Furniture => false,
        // The rest collide as the assembler's ideal shapes, or not at all.
        _ => return Ok(()),
    };
    subject.member.collision.iter().try_for_each(|&solid| hugs_mesh(subject, solid))?;
    if must_collide { covers_mesh(subject) } else { Ok(()) }
}

/// Compares a box with the bounds of what is drawn in it, so it may span balusters and window openings.
fn hugs_mesh<'k>(subject: &Subject<'k>, solid: Aabb) -> Verdict<'k> {
    let (mut inside, near) = (subject.mesh.clone(), solid.grown(COLLISION_SLACK));
    for axis in Vec3::AXES {
        inside.clip(Plane::through(near.min, axis));
        inside.clip(Plane::through(near.max, -axis));
    }
    let named = format!(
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
            stray(format!("{named}, with no mesh in it"), solid)
        };
    }
    let drawn = inside.bounds();
    for (dim, sign) in Dim::ALL.into_iter().flat_map(|dim| [(dim, 1.0), (dim, -1.0)]) {
        let (mut beyond, index) = (solid, dim as usize);
        *(if sign > 0.0 { &mut beyond.min[index] } else { &mut beyond.max[index] }) =
            dim.of(if sign > 0.0 { drawn.max } else { drawn.min });
        let excess = dim.of(beyond.size());
        if excess > COLLISION_SLACK && !is_hidden(subject, dim.unit() * sign, beyond) {
            let toward = if sign > 0.0 { '+' } else { '-' };
            return stray(format!("{named} that passes the mesh by {} m toward {toward}{dim}", metres(excess)), beyond);
        }
    }
    Ok(())
}

/// Whether the part of a box that passes the mesh toward `way` is where no body goes: within a slab's thickness,
/// behind a face that is seen from one side only, inside the mesh, or in the ground.
fn is_hidden(subject: &Subject, way: Vec3, beyond: Aabb) -> bool {
    let reach = beyond.min.dot(way).max(beyond.max.dot(way));
    let dim = Dim::ALL[way.abs().max_position()];
    let is_inside = subject.depth(dim, beyond.center()).is_some_and(|depth| depth.contains(reach * dim.of(way)));
    let is_backing = match subject.is_floor() && way == Vec3::NEG_Y {
        true => reach <= subject.size.slab + COLLISION_SLACK,
        false => subject.views() == [-way] && reach <= COLLISION_SLACK,
    };
    is_inside || is_backing || (way == Vec3::NEG_Y && !subject.is_floor() && beyond.max.y <= 0.0)
}

/// Looks at the member square on. Trim may stand out of the boxes, but nothing may lie beside them, nor may the
/// main surface be far in front of them.
fn covers_mesh<'k>(subject: &Subject<'k>) -> Verdict<'k> {
    let view = if subject.is_floor() { Dim::Y } else { Dim::Z };
    let closes_a_room = subject.is_floor() || subject.kind.is_wall();
    let whole = if closes_a_room { view.set(subject.module(), view.range(subject.bounds)) } else { subject.bounds };
    let cell = whole.size() / RAYS as f32;
    let cell_area: f32 = view.others().map(|dim| dim.of(cell)).iter().product();
    let boxes_behind = |point: Vec3| {
        let is_behind = move |solid: &Aabb| solid.grown(RELIEF).contains(point + view.unit() * solid.center());
        subject.member.collision.iter().copied().filter(is_behind)
    };
    // Windows collide, glazed or not.
    let is_drawn = |&point: &Vec3| subject.kind == Kind::Window || subject.depth(view, point).is_some();
    let beside_boxes = grid(whole, view, RAYS).filter(|&point| boxes_behind(point).next().is_none());
    // A `door` is the rectangle round its hole, so the corners of an arch lie in it.
    let is_in_arch = |point: &Vec3| {
        let head = |door: Opening| door.height - door.width / 2.0..door.height;
        let door = subject.member.spec.door.filter(|_| subject.kind.is_wall());
        door.is_some_and(|door| point.x.abs() < door.width / 2.0 && head(door).contains(&point.y))
    };
    let bare = Vec::from_iter(beside_boxes.filter(|point| !is_in_arch(point)).filter(is_drawn));
    let sunk = Vec::from_iter(grid(whole, view, DEPTH_RAYS).filter_map(|point| {
        let (solid, depth) = (boxes_behind(point).reduce(Aabb::union)?, subject.depth(view, point)?);
        Some([depth.high - view.of(solid.max), view.of(solid.min) - depth.low])
    }));
    let missing = |what: String, place| {
        let hint = format!("extend its `collision` boxes over that part, {REDRAFT}");
        Err(subject.finding(Code::MissingCollision, what, hint).at(place))
    };
    let area = bare.len() as f32 * cell_area;
    let is_too_bare = match closes_a_room {
        true => area > BARE_AREA,
        false => bare.len() as f32 > BARE_SHARE * grid(whole, view, RAYS).filter(is_drawn).count() as f32,
    };
    if is_too_bare {
        let place = Aabb::around(bare.iter().flat_map(|&point| [point - cell / 2.0, point + cell / 2.0]));
        return missing(
            format!("has no collision behind {area:.2} m² of its mesh"),
            view.set(place, view.range(whole)),
        );
    }
    for (side, (way, toward)) in [(view.unit(), '+'), (-view.unit(), '-')].into_iter().enumerate() {
        let depth = median(sunk.iter().map(|depths| depths[side])).unwrap_or(0.0);
        if depth > COLLISION_SLACK && subject.views().contains(&way) {
            return missing(format!("lets a body sink {} m into its {toward}{view} side", metres(depth)), whole);
        }
    }
    Ok(())
}
