//! Joins collision boxes that are flush, so that there are fewer of them and no seams for a character to catch on.

use glam::Quat;

use crate::format::shapes::{Aabb, Cuboid};
use crate::stages::assemble::Solid;
use crate::support::geometry::rounding;
use crate::support::tolerance::ON_PLANE;

/// Two sides are flush if they round to the same multiple of this many metres.
const FLUSH_STEP: f32 = 10.0 * ON_PLANE;

/// A collision box, with the name of the surface that footsteps on it sound like.
#[derive(Clone, Copy)]
pub struct Collider<'k> {
    pub shape: Cuboid,
    pub surface: &'k str,
}

/// Joins the axis-aligned boxes until no two can be joined. Rotated boxes are kept as they are.
pub fn joined<'k>(solids: &[Solid<'k>]) -> Vec<Collider<'k>> {
    let (aligned, rotated): (Vec<&Solid>, Vec<&Solid>) =
        solids.iter().partition(|solid| solid.shape.rotation == Quat::IDENTITY);
    let mut boxes: Vec<(&str, Aabb)> = aligned.iter().map(|solid| (solid.surface, solid.shape.bounds())).collect();
    loop {
        let count_before = boxes.len();
        for axis in [0, 2, 1] {
            join_along(axis, &mut boxes);
        }
        if boxes.len() == count_before {
            break;
        }
    }
    boxes
        .into_iter()
        .map(|(surface, solid)| Collider { shape: solid.into(), surface })
        .chain(rotated.into_iter().map(|&Solid { shape, surface, .. }| Collider { shape, surface }))
        .collect()
}

/// Joins the boxes that touch along one axis, and have the same surface and the same cross-section.
fn join_along(axis: usize, boxes: &mut Vec<(&str, Aabb)>) {
    let steps = |metres: f32| rounding::key(metres / FLUSH_STEP);
    let other_axes = [(axis + 1) % 3, (axis + 2) % 3];
    let section = |solid: &Aabb| other_axes.map(|other| [steps(solid.min[other]), steps(solid.max[other])]);
    boxes.sort_by_cached_key(|(surface, solid)| (*surface, section(solid), steps(solid.min[axis])));
    boxes.dedup_by(|(surface, next), (kept_surface, kept)| {
        let joins =
            surface == kept_surface && section(next) == section(kept) && next.min[axis] <= kept.max[axis] + FLUSH_STEP;
        if joins {
            *kept = kept.union(*next);
        }
        joins
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tile(x: f32, z: f32, surface: &str) -> Solid<'_> {
        Solid {
            shape: Aabb::new([x, 0.0, z], [x + 2.0, 0.2, z + 2.0]).into(),
            surface,
            role: crate::stages::assemble::SolidRole::Ground,
        }
    }

    #[test]
    fn a_floor_of_tiles_becomes_one_box() {
        let floor =
            joined(&[tile(0.0, 0.0, "wood"), tile(2.0, 2.0, "wood"), tile(2.0, 0.0, "wood"), tile(0.0, 2.0, "wood")]);
        assert_eq!(
            floor.iter().map(|solid| solid.shape.bounds()).collect::<Vec<_>>(),
            [Aabb::new([0.0; 3], [4.0, 0.2, 4.0])]
        );
    }

    #[test]
    fn gaps_and_other_surfaces_stay_apart() {
        assert_eq!(joined(&[tile(0.0, 0.0, "wood"), tile(2.0, 0.0, "stone"), tile(4.0, 0.0, "wood")]).len(), 3);
    }
}
