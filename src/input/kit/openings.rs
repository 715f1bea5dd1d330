//! Finishes the opening of a member that was modelled without one, or without glass: `cut`, `glaze` and `panes`.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::aspects::Submesh;
use super::material::{MaterialId, Materials};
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

/// Cuts and glazes a member's opening, and marks its panes, as far as its spec asks for those.
pub fn finish(spec: &Spec, submeshes: &mut Vec<Submesh>, materials: &mut Materials) {
    let door = spec.door.map(|door| {
        let left = if spec.kind == Kind::Leaf { 0.0 } else { -door.width / 2.0 };
        Aabb::new([left, 0.0, 0.0], [left + door.width, door.height, 0.0])
    });
    // The glass is placed before anything is cut, since the cut may take the surfaces that give its depth.
    let glass = spec.window.filter(|_| spec.is_glazed).map(|window| glass(submeshes, window, door));
    match door.or(spec.window).filter(|_| spec.is_cut) {
        Some(opening) if spec.kind == Kind::Leaf => trim_leaf(submeshes, opening),
        Some(opening) => cut_out(submeshes, opening, door.is_some()),
        None => {}
    }
    submeshes.extend(glass.map(|mesh| Submesh { material: materials.glass(), aspect: None, mesh }));
    separate_panes(submeshes, &spec.panes, materials);
    submeshes.retain(|submesh| !submesh.mesh.is_empty());
}

/// A sheet across a window, half way through its wall. It leaves out the `door` that the window is beside or over.
fn glass(submeshes: &[Submesh], window: Aabb, door: Option<Aabb>) -> Mesh {
    let depths = depths_beside(submeshes, window.union(door.unwrap_or(window)));
    let z = depths.map_or(0.0, |[back, front]| back.vertex.position.z.midpoint(front.vertex.position.z));
    let mut sheet = Mesh::default();
    sheet.add_polygon(corners(window).map(|corner| Vertex::new(corner.extend(z), Vec3::Z)));
    match door {
        Some(door) => split_at(sheet, door).outside,
        None => sheet,
    }
}

/// A mesh that has been cut along the sides of a rectangle.
struct Split {
    inside: Mesh,
    outside: Mesh,
}

/// Cuts a mesh along the sides of a rectangle, as seen from +Z. Faces that are clear of the rectangle stay whole.
fn split_at(mut mesh: Mesh, rectangle: Aabb) -> Split {
    let touches = |face: [&Vertex; 3]| {
        let bounds = Aabb::around(face.map(|corner| corner.position));
        bounds.min.xy().cmplt(rectangle.max.xy()).all() && bounds.max.xy().cmpgt(rectangle.min.xy()).all()
    };
    let mut inside = mesh.filtered(touches);
    mesh.retain(|face| !touches(face));
    for side in sides(rectangle) {
        let mut beyond = inside.clone();
        beyond.clip(side);
        mesh.append(&beyond);
        inside.clip(flipped(side));
    }
    Split { inside, outside: mesh }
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
        *mesh = split_at(std::mem::take(mesh), hole).outside;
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

/// Gives a pane's material to the faces that look along Z, as far as they lie in the `boxes`.
fn separate_panes(submeshes: &mut Vec<Submesh>, boxes: &[Aabb], materials: &mut Materials) {
    let mut panes = Vec::new();
    for submesh in submeshes.iter_mut() {
        let mut mesh = Mesh::default();
        for &pane in boxes {
            let is_in_plane = |face: [&Vertex; 3]| {
                area_vector(face).normalize_or_zero().z.abs() > FACING
                    && face.iter().all(|corner| (pane.min.z..=pane.max.z).contains(&corner.position.z))
            };
            // A face that only reaches under the box's margin is the frame, and is left whole.
            let core = Aabb::new((pane.min + PROBE).with_z(pane.min.z), (pane.max - PROBE).with_z(pane.max.z));
            let is_pane = |face: [&Vertex; 3]| {
                is_in_plane(face) && Aabb::around(face.map(|corner| corner.position)).grown(PRESSED).overlaps(core)
            };
            if submesh.mesh.faces().any(is_pane) {
                let Split { inside, outside } = split_at(submesh.mesh.filtered(is_pane), pane);
                submesh.mesh.retain(|face| !is_pane(face));
                submesh.mesh.append(&outside);
                mesh.append(&inside);
            }
        }
        if !mesh.is_empty() {
            panes.push(Submesh { material: materials.add_as_pane(submesh.material), aspect: None, mesh });
        }
    }
    submeshes.extend(panes);
}
