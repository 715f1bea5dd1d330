//! Plain boxes in the kit's materials: the last resort for every kind that a house cannot do without.

mod palette;
mod shapes;
mod swatch;
mod wanted;

use glam::{Affine3A, Mat3, Vec3};

use super::Dimensions;
use super::aspects::Submesh;
use super::material::Materials;
use super::measure::{self, Models};
use super::member::Member;
use super::query::Kind;
use crate::format::shapes::Aabb;
use crate::support::mesh::Mesh;
use crate::support::sorted::SortedMap;
use palette::MaterialClass;
pub use shapes::SOFFIT;

/// How far a plain awning falls for each metre from its wall.
const AWNING_SLOPE: f32 = 0.45;

/// The thickness of a plain outer wall in metres, for a kit that has no walls to measure.
pub fn wall_depth(size: Dimensions) -> f32 {
    (size.square / 10.0).min(0.2)
}

/// Makes all the plain members, textured like the kit's `real` members. `depth` is the thickness of an outer wall.
pub fn members(size: Dimensions, depth: f32, real: &[Member], materials: &mut Materials) -> Vec<Member> {
    let mut swatches = SortedMap::new();
    let mut made = Vec::new();
    // A kit's roofs do without the ridges, eaves and verges that it lacks. Plain slopes need them to close their cuts.
    let has_roofs = real.iter().any(|member| matches!(member.spec.kind, Kind::Slope | Kind::Roof));
    for (spec, boxes) in shapes::shapes(size, depth) {
        if has_roofs && spec.kind.is_roof_edge() {
            continue;
        }
        let class = MaterialClass::of(&spec);
        let swatch = swatches.entry(class).or_insert_with(|| palette::swatch(class, real, materials));
        let mut mesh = Mesh::default();
        for face in faces(spec.kind, &boxes, size) {
            swatch.cover(&mut mesh, face);
        }
        let full = vec![Submesh { material: swatch.material, aspect: None, mesh }];
        made.push(measure::member(spec, Models { full, ..Models::default() }, size, materials));
    }
    made
}

/// The faces of the boxes, sheared to the kit's pitch for a slope. Each is a parallelogram, counter-clockwise from its
/// lower left corner.
fn faces(kind: Kind, boxes: &[Aabb], size: Dimensions) -> impl Iterator<Item = [Vec3; 4]> {
    const FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [5, 1, 3, 7], [0, 1, 5, 4], [6, 7, 3, 2], [1, 0, 2, 3], [4, 5, 7, 6]];
    let climb = match kind {
        Kind::Slope => size.slope,
        Kind::Awning => AWNING_SLOPE,
        _ => 0.0,
    };
    let shear = Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::Y, Vec3::new(0.0, -climb, 1.0)));
    let corners = boxes.iter().map(move |solid| solid.corners().map(|corner| shear.transform_point3(corner)));
    corners.flat_map(|corners| FACES.map(|face| face.map(|index| corners[index])))
}
