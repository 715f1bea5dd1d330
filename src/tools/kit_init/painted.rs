//! Finds a door or a pane that has no hole behind it: a face of its wall, or a part of the wall's texture.

use glam::{Vec3, Vec3Swizzles};

use super::part::Part;
use super::textured;
use crate::format::shapes::Aabb;
use crate::support::sorted::SortedMap;

/// How far an opening must stay from the sides and the top of its wall, as a share of the wall's size.
const MARGIN: f32 = 0.04;
/// A face looks toward +Z if the cosine of the angle between them is over this.
const FACING: f32 = 0.999;
/// The share of its rectangle that a face must fill. A frame fills less.
const MIN_FILL: f32 = 0.6;
/// The least size of an opening, as a share of its wall's size.
const MIN_SIZE: f32 = 0.12;
/// Faces are in one plane if their depths differ by less than this share of the wall's height.
const DEPTH_STEP: f32 = 0.0005;
/// How far above the floor a door may start, as a share of its wall's height.
const MAX_THRESHOLD: f32 = 0.08;
/// The least height of a door, as a share of its wall's height.
const MIN_DOOR_HEIGHT: f32 = 0.45;

/// The rectangle of a door, down to the floor, as a box with no depth. `wall` is the rectangle that the wall fills.
pub fn door(part: Part, wall: Aabb) -> Option<Aabb> {
    let height = wall.size().y;
    let is_door =
        |face: &Aabb| face.min.y - wall.min.y < MAX_THRESHOLD * height && face.size().y > MIN_DOOR_HEIGHT * height;
    largest_face(part, wall, is_door).map(|face| Aabb::new(face.min.with_y(wall.min.y), face.max))
}

/// The rectangle of a window's glass, as a box with no depth.
pub fn pane(part: Part, wall: Aabb) -> Option<Aabb> {
    largest_face(part, wall, |face| face.min.y - wall.min.y > MAX_THRESHOLD * wall.size().y)
}

/// The bounds of the largest flat face of one material that looks toward +Z, lies well within the wall, and `suits`.
fn largest_face(part: Part, wall: Aabb, suits: impl Fn(&Aabb) -> bool) -> Option<Aabb> {
    let size = wall.size();
    let mut faces = SortedMap::<_, (Aabb, f32)>::new();
    for triangle in part.triangles().filter(|triangle| triangle.area_vector().normalize_or_zero().z > FACING) {
        let depth = (triangle.corners[0].z / (DEPTH_STEP * size.y)).round() as i32;
        let (bounds, area) = faces.entry((triangle.material, depth)).or_insert((Aabb::EMPTY, 0.0));
        *bounds = bounds.union(Aabb::around(triangle.corners));
        *area += triangle.area_vector().z / 2.0;
    }
    let within = Aabb::new(wall.min + Vec3::X * MARGIN * size.x, wall.max - MARGIN * size);
    let is_opening = |(face, area): &(Aabb, f32)| {
        face.min.x > within.min.x
            && face.max.xy().cmplt(within.max.xy()).all()
            && face.size().xy().cmpgt(MIN_SIZE * size.xy()).all()
            && *area > MIN_FILL * face.size().x * face.size().y
            && suits(face)
    };
    let modelled = faces.into_values().filter(is_opening).max_by(|a, b| a.1.total_cmp(&b.1));
    let textured =
        || textured::rectangle(part, wall).map(|face| (face, face.size().x * face.size().y)).filter(is_opening);
    modelled.or_else(textured).map(|(face, _)| face)
}
