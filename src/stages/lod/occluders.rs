//! The room inside a member that nothing can be seen in: its closed convex parts, and the core between the two faces
//! of a wall or a floor. Collision boxes would not do, since they cover windows.

use glam::{Vec2, Vec3};

use super::sheets::is_tile;
use crate::format::shapes::Aabb;
use crate::input::kit::{Height, Kit, Member, Model};
use crate::support::geometry::Polygon;
use crate::support::mesh::{Convex, Mesh, area_vector, is_buried};
use crate::support::tolerance::{ON_PLANE, PRESSED, SLIVER_AREA};

/// With its occluders, and without the faces that those hide.
pub fn pruned(member: &Member, mut model: Model, kit: &Kit) -> Model {
    let mut opaque = Mesh::default();
    model.parts.iter().filter(|part| kit.materials[part.material].is_opaque).for_each(|part| opaque.append(&part.mesh));
    // The next wall closes the ends of this one's beams.
    let is_joint = |a: Vec3, b: Vec3| {
        member.spec.kind.is_wall() && (a.x - b.x).abs() < ON_PLANE && (a.x.abs() - member.joint).abs() < ON_PLANE
    };
    let mut solids: Vec<Convex> = core(member, &opaque).into_iter().map(Convex::from).collect();
    solids.extend(opaque.patches().iter().filter_map(|patch| Convex::inside(patch, is_joint)));
    let all: Vec<&Convex> = solids.iter().collect();
    for part in model.parts.iter_mut().filter(|_| !all.is_empty()) {
        let is_double_sided = kit.materials[part.material].is_double_sided;
        part.mesh = part.mesh.filtered(|face| !is_buried(face.map(|corner| corner.position), is_double_sided, &all));
    }
    Model { occluders: solids, ..Model::new(model.parts) }
}

/// Boxes round whatever openings it has.
fn core(member: &Member, opaque: &Mesh) -> Vec<Aabb> {
    let kind = member.spec.kind;
    // With its thickness along z.
    let turn = |point: Vec3| if is_tile(kind) { Vec3::new(point.x, point.z, point.y) } else { point };
    let faces: Vec<([Vec3; 3], f32)> =
        opaque.faces().map(|face| (face.map(|own| turn(own.position)), turn(area_vector(face)).z)).collect();
    let back = Sheet::largest(&faces, -1.0).filter(|_| kind.is_wall() || is_tile(kind));
    // The other half of a partition is this one's front.
    let is_half = kind.is_wall() && member.spec.height == Height::Short;
    let front =
        if is_half { back.clone().map(|back| Sheet { depth: 0.0, ..back }) } else { Sheet::largest(&faces, 1.0) };
    let Some((back, front)) = back.zip(front).filter(|(back, front)| front.depth - back.depth > 2.0 * PRESSED) else {
        return Vec::new();
    };
    let (low, high) = (back.whole.min.max(front.whole.min), back.whole.max.min(front.whole.max));
    let whole = Aabb::new(low.with_z(back.depth), high.with_z(front.depth));
    let gaps = back.gaps.union(front.gaps);
    let boxes = if gaps.is_empty() {
        vec![whole]
    } else {
        let before = |axis: usize| Aabb { max: Vec3::select(mask(axis), gaps.min, whole.max), ..whole };
        let after = |axis: usize| Aabb { min: Vec3::select(mask(axis), gaps.max, whole.min), ..whole };
        [before(0), after(0), before(1), after(1)].map(|strip| strip.intersection(whole)).into()
    };
    let thick = boxes.into_iter().filter(|solid| solid.size().min_element() > PRESSED);
    thick.map(|solid| Aabb::new(turn(solid.min), turn(solid.max))).collect()
}

fn mask(axis: usize) -> glam::BVec3 {
    glam::BVec3::new(axis == 0, axis == 1, false)
}

/// Faces that lie square to z in one plane.
#[derive(Clone)]
struct Sheet {
    depth: f32,
    whole: Aabb,
    /// Round all that they leave open within `whole`.
    gaps: Aabb,
}

impl Sheet {
    /// Each face comes with twice its area toward +z.
    fn largest(faces: &[([Vec3; 3], f32)], toward: f32) -> Option<Self> {
        let is_square = |[a, b, c]: [Vec3; 3]| (a.z - b.z).abs().max((a.z - c.z).abs()) < ON_PLANE;
        let mut faces: Vec<_> =
            faces.iter().filter(|(face, area)| area * toward > SLIVER_AREA && is_square(*face)).collect();
        faces.sort_by(|a, b| a.0[0].z.total_cmp(&b.0[0].z));
        let planes = faces.chunk_by(|a, b| b.0[0].z - a.0[0].z < ON_PLANE);
        let area = |plane: &[&([Vec3; 3], f32)]| plane.iter().map(|(_, area)| area.abs()).sum::<f32>();
        let plane = planes.max_by(|a, b| area(a).total_cmp(&area(b)))?;
        let whole = Aabb::around(plane.iter().flat_map(|(face, _)| *face));
        let covers: Vec<_> = plane.iter().map(|(face, _)| Polygon(face.map(Vec3::truncate).into()).sides()).collect();
        let open = Polygon::rectangle(whole.min.truncate(), whole.max.truncate()).without(&covers);
        let corners = open.into_iter().flat_map(|piece| piece.0).map(|corner: Vec2| corner.extend(0.0));
        Some(Self { depth: whole.min.z, whole, gaps: Aabb::around(corners) })
    }
}
