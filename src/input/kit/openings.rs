//! Finishes the opening of a member that was modelled without one, or without glass: `cut`, `glaze` and `panes`.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::material::{MaterialId, Materials};
use super::measure::Submesh;
use super::query::Kind;
use super::spec::Spec;
use crate::format::shapes::{Aabb, Plane};
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::tolerance::{PRESSED, PROBE};

/// A face is part of a pane if the cosine between its normal and the Z axis is over this.
const FACING: f32 = 0.9;

/// A surface that a line along Z crosses.
#[derive(Clone, Copy)]
struct Crossing {
    material: MaterialId,
    vertex: Vertex,
}

pub fn finish(spec: &Spec, submeshes: &mut Vec<Submesh>, materials: &mut Materials) {
    let door = spec.door.map(|door| {
        let left = if spec.kind == Kind::Leaf { 0.0 } else { -door.width / 2.0 };
        Aabb::new([left, 0.0, 0.0], [left + door.width, door.height, 0.0])
    });
    if let Some(opening) = door.or(spec.window) {
        let depths = depths_beside(submeshes, opening);
        match spec.kind {
            _ if !spec.is_cut => {}
            Kind::Leaf => trim_leaf(submeshes, opening),
            _ => cut_out(submeshes, opening, door.is_some()),
        }
        if spec.is_glazed {
            let z = depths.map_or(0.0, |[back, front]| back.vertex.position.z.midpoint(front.vertex.position.z));
            let mut mesh = Mesh::default();
            mesh.add_polygon(corners(opening).map(|corner| Vertex::new(corner.extend(z), Vec3::Z)));
            submeshes.push(Submesh { material: materials.glass(), aspect: None, mesh });
        }
    }
    separate_panes(submeshes, &spec.panes, materials);
    submeshes.retain(|submesh| !submesh.mesh.is_empty());
}

/// The corners of a rectangle, counter-clockwise as seen from +Z.
fn corners(Aabb { min, max }: Aabb) -> [Vec2; 4] {
    [min.xy(), Vec2::new(max.x, min.y), max.xy(), Vec2::new(min.x, max.y)]
}

/// The planes of a rectangle's four sides, each facing out of it.
fn sides(Aabb { min, max }: Aabb) -> [Plane; 4] {
    [(min, Vec3::NEG_X), (max, Vec3::X), (max, Vec3::Y), (min, Vec3::NEG_Y)]
        .map(|(point, outward)| Plane::through(point, outward))
}

fn flipped(plane: Plane) -> Plane {
    Plane { normal: -plane.normal, offset: -plane.offset }
}

/// The hindmost and the foremost surface on the line through `point`.
fn depths_at(submeshes: &[Submesh], point: Vec2) -> Option<[Crossing; 2]> {
    let crossing = |material, [a, b, c]: [&Vertex; 3]| {
        let [from_a, from_b, from_c] = [a, b, c].map(|corner| corner.position.xy() - point);
        let weights = Vec3::new(from_b.perp_dot(from_c), from_c.perp_dot(from_a), from_a.perp_dot(from_b));
        let weights = weights / weights.element_sum();
        let on_edge = a.lerp(b, weights.y / (weights.x + weights.y).max(f32::MIN_POSITIVE));
        weights.cmpge(Vec3::ZERO).all().then(|| Crossing { material, vertex: on_edge.lerp(c, weights.z) })
    };
    let faces = submeshes.iter().flat_map(|submesh| submesh.mesh.faces().map(|face| (submesh.material, face)));
    let crossings = Vec::from_iter(faces.filter_map(|(material, face)| crossing(material, face)));
    let by_depth = |a: &&Crossing, b: &&Crossing| a.vertex.position.z.total_cmp(&b.vertex.position.z);
    Some([*crossings.iter().min_by(by_depth)?, *crossings.iter().max_by(by_depth)?])
}

/// The wall's surfaces just outside a jamb of the opening.
fn depths_beside(submeshes: &[Submesh], opening: Aabb) -> Option<[Crossing; 2]> {
    depths_at(submeshes, Vec2::new(opening.max.x + PROBE, opening.center().y))
}

/// Cuts an opening through a wall, and lines it with reveals in the colour of its jamb. A door has no sill.
fn cut_out(submeshes: &mut Vec<Submesh>, opening: Aabb, is_door: bool) {
    let depths = depths_beside(submeshes, opening);
    // The cut is a little larger than the opening, so that it also takes any reveals that were modelled.
    let mut hole = opening.grown(PRESSED);
    if is_door {
        hole.min.y -= opening.size().y;
    }
    for Submesh { mesh, .. } in submeshes.iter_mut() {
        let touches_hole = |face: [&Vertex; 3]| {
            let bounds = Aabb::around(face.map(|corner| corner.position));
            bounds.min.xy().cmplt(hole.max.xy()).all() && bounds.max.xy().cmpgt(hole.min.xy()).all()
        };
        let mut rest = mesh.filtered(touches_hole);
        mesh.retain(|face| !touches_hole(face));
        for side in sides(hole) {
            let mut outside = rest.clone();
            outside.clip(side);
            mesh.append(&outside);
            rest.clip(flipped(side));
        }
    }
    let [low_left, low_right, high_right, high_left] = corners(opening);
    let mut outline = vec![low_left, high_left, high_right, low_right];
    outline.extend((!is_door).then_some(low_left));
    submeshes.extend(depths.map(|depths| edges(&outline, depths)));
}

/// Cuts a leaf out of a larger model, and closes its edges.
fn trim_leaf(submeshes: &mut Vec<Submesh>, outline: Aabb) {
    for Submesh { mesh, .. } in submeshes.iter_mut() {
        for side in sides(outline) {
            mesh.clip(flipped(side));
        }
    }
    let depths = depths_at(submeshes, Vec2::new(outline.min.x + PROBE, outline.center().y));
    let [first, rest @ ..] = corners(outline);
    submeshes.extend(depths.map(|depths| edges(&[&[first], &rest[..], &[first]].concat(), depths)));
}

/// A band from the back surface to the front one, along a line. It faces to the right of the line, as seen from +Z.
fn edges(line: &[Vec2], [back, front]: [Crossing; 2]) -> Submesh {
    let mut mesh = Mesh::default();
    let [back_z, front_z] = [back, front].map(|crossing| crossing.vertex.position.z);
    for &[from, to] in line.array_windows().filter(|_| front_z > back_z) {
        let normal = -(to - from).normalize().perp().extend(0.0);
        let quad = [from.extend(back_z), to.extend(back_z), to.extend(front_z), from.extend(front_z)];
        let Vertex { uv, color, .. } = front.vertex;
        mesh.add_polygon(quad.map(|corner| Vertex { uv, color, ..Vertex::new(corner, normal) }));
    }
    Submesh { material: front.material, aspect: None, mesh }
}

/// Gives a pane's material to the faces that lie in the `boxes` and look along Z.
fn separate_panes(submeshes: &mut Vec<Submesh>, boxes: &[Aabb], materials: &mut Materials) {
    let is_pane = |face: [&Vertex; 3]| {
        area_vector(face).normalize_or_zero().z.abs() > FACING
            && boxes.iter().any(|inside| face.iter().all(|corner| inside.contains(corner.position)))
    };
    let mut panes = Vec::new();
    for submesh in submeshes.iter_mut().filter(|submesh| !boxes.is_empty() && submesh.mesh.faces().any(is_pane)) {
        panes.push(Submesh {
            material: materials.add_as_pane(submesh.material),
            aspect: None,
            mesh: submesh.mesh.filtered(is_pane),
        });
        submesh.mesh.retain(|face| !is_pane(face));
    }
    submeshes.extend(panes);
}
