//! Finds a model's occluders, which are the solids inside it where nothing can be seen. They are its closed convex
//! parts, and the core between the two faces of a wall or a floor. Collision boxes would not do, since they cover
//! windows.

use glam::{BVec3, Vec2, Vec3, Vec3Swizzles};

use super::kinds::is_tile;
use crate::format::shapes::Aabb;
use crate::input::kit::{Height, Kit, Member, Model};
use crate::support::geometry::Polygon;
use crate::support::mesh::{Convex, Mesh, area_vector, is_buried};
use crate::support::sorted::StableSort;
use crate::support::tolerance::{ON_PLANE, PRESSED, SLIVER_AREA};

/// Gives one of a member's models its occluders, and removes the faces that those hide.
pub fn pruned(member: &Member, mut model: Model, kit: &Kit) -> Model {
    let mut opaque = Mesh::default();
    for part in model.parts.iter().filter(|part| kit.materials[part.material].is_opaque) {
        opaque.append(&part.mesh);
    }
    // A beam that is open at the end of a wall still counts as closed, because the next wall closes it.
    let is_on_joint = |a: Vec3, b: Vec3| {
        member.spec.kind.is_wall() && (a.x - b.x).abs() < ON_PLANE && (a.x.abs() - member.joint).abs() < ON_PLANE
    };
    let mut occluders: Vec<Convex> = core(member, &opaque).into_iter().map(Convex::from).collect();
    occluders.extend(opaque.connected_components().iter().filter_map(|patch| Convex::inside(patch, is_on_joint)));
    if !occluders.is_empty() {
        let all: Vec<&Convex> = occluders.iter().collect();
        for part in &mut model.parts {
            let is_double_sided = kit.materials[part.material].is_double_sided;
            part.mesh =
                part.mesh.filtered(|face| !is_buried(face.map(|corner| corner.position), is_double_sided, &all));
        }
    }
    Model { occluders, ..Model::new(model.parts) }
}

/// The boxes that fill the space between the two faces of a wall or a floor, and keep clear of any openings in it.
fn core(member: &Member, opaque: &Mesh) -> Vec<Aabb> {
    let kind = member.spec.kind;
    if !kind.is_wall() && !is_tile(kind) {
        return Vec::new();
    }
    // A tile's y and z are swapped, so that its thickness lies along z as a wall's does.
    let upright = |point: Vec3| if is_tile(kind) { point.xzy() } else { point };
    let triangles = opaque.faces().map(|face| Triangle {
        corners: face.map(|vertex| upright(vertex.position)),
        area_z: upright(area_vector(face)).z,
    });
    let triangles: Vec<Triangle> = triangles.collect();
    let back = FlatFace::largest(&triangles, -1.0);
    // A short wall is half of a partition. It has no front face, since the other half closes it at the grid line.
    let is_half = kind.is_wall() && member.spec.height == Height::Short;
    let front =
        if is_half { back.map(|back| FlatFace { depth: 0.0, ..back }) } else { FlatFace::largest(&triangles, 1.0) };
    let Some((back, front)) = back.zip(front).filter(|(back, front)| front.depth - back.depth > 2.0 * PRESSED) else {
        return Vec::new();
    };
    let low = back.bounds.min.max(front.bounds.min);
    let high = back.bounds.max.min(front.bounds.max);
    let whole = Aabb::new(low.with_z(back.depth), high.with_z(front.depth));
    let holes = back.hole_bounds.union(front.hole_bounds);
    let boxes = if holes.is_empty() {
        vec![whole]
    } else {
        let only = |axis: usize| BVec3::new(axis == 0, axis == 1, false);
        let before = |axis: usize| Aabb { max: Vec3::select(only(axis), holes.min, whole.max), ..whole };
        let after = |axis: usize| Aabb { min: Vec3::select(only(axis), holes.max, whole.min), ..whole };
        [before(0), after(0), before(1), after(1)].map(|strip| strip.intersection(whole)).into()
    };
    let thick = boxes.into_iter().filter(|solid| solid.size().min_element() > PRESSED);
    thick.map(|solid| Aabb::new(upright(solid.min), upright(solid.max))).collect()
}

struct Triangle {
    corners: [Vec3; 3],
    /// Twice the triangle's area as seen along z. It is positive if the triangle faces +z.
    area_z: f32,
}

/// One face of a wall or a floor: a set of triangles in one plane that is perpendicular to z.
#[derive(Clone, Copy)]
struct FlatFace {
    /// The z of the plane.
    depth: f32,
    bounds: Aabb,
    /// A box round all that the triangles leave uncovered within `bounds`.
    hole_bounds: Aabb,
}

impl FlatFace {
    /// The face with the most area among those that look toward +z if `sign` is 1, or toward -z if it is -1.
    fn largest(triangles: &[Triangle], sign: f32) -> Option<Self> {
        let depth = |triangle: &Triangle| triangle.corners[0].z;
        let is_flat = |[a, b, c]: [Vec3; 3]| (a.z - b.z).abs().max((a.z - c.z).abs()) < ON_PLANE;
        let mut facing: Vec<&Triangle> = triangles
            .iter()
            .filter(|triangle| triangle.area_z * sign > SLIVER_AREA && is_flat(triangle.corners))
            .collect();
        facing.stable_sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        let planes = facing.chunk_by(|a, b| depth(b) - depth(a) < ON_PLANE);
        let area = |plane: &[&Triangle]| plane.iter().map(|triangle| triangle.area_z.abs()).sum::<f32>();
        let plane = planes.max_by(|a, b| area(a).total_cmp(&area(b)))?;
        let bounds = Aabb::around(plane.iter().flat_map(|triangle| triangle.corners));
        let covers: Vec<_> =
            plane.iter().map(|triangle| Polygon(triangle.corners.map(Vec3::truncate).into()).sides()).collect();
        let holes = Polygon::rectangle(bounds.min.truncate(), bounds.max.truncate()).without(&covers);
        let corners = holes.into_iter().flat_map(|hole| hole.0).map(|corner: Vec2| corner.extend(0.0));
        Some(Self { depth: bounds.min.z, bounds, hole_bounds: Aabb::around(corners) })
    }
}
