//! Finds faces that an engine would cull, or would light from behind.
//!
//! Game meshes are open, so they have no inside that says which way a face should point. Instead, triangles that agree
//! in their winding are grouped into patches. Each patch is looked at from the directions in which the member is seen,
//! and is taken to be flipped if more of its back shows than of its front.

use glam::Vec3;

use super::finding::Finding;
use super::subject::Subject;
use super::tolerance::HAIRLINE;
use crate::format::shapes::Aabb;
use crate::input::kit::Kind;
use crate::support::fault::{Code, count};
use crate::support::mesh::{Dim, Mesh, RayGrid, area_vector, points_on_triangle};
use crate::support::sorted::SortedMap;
use crate::support::tolerance::ON_PLANE;
use crate::support::union_find::root;

/// The smallest area that is reported, in square metres: about a thumbnail. Less does not show, and is mostly slivers
/// whose winding is noise.
const VISIBLE_AREA: f32 = 4e-4;
/// The area of a triangle for which one ray is cast, in square metres.
const AREA_PER_RAY: f32 = 0.02;
/// The most rays along one side of a triangle.
const MAX_RAYS_PER_SIDE: usize = 6;
/// The tangent of the angle between the slanting views and the straight ones. A slanting view sees window reveals and
/// undersides.
const SLANT: f32 = 0.7;
/// A patch that agrees with all its neighbours is flipped only if it shows this many times more back than front.
const MIN_BACK_RATIO: f32 = 3.0;
/// The largest mesh at which rays are cast. A larger one is a sculpt, far over any budget, and not worth the wait.
const MAX_TRIANGLES: usize = 50_000;
/// A normal opposes its triangle if the cosine between them is below this. Smoothed normals lean, but never so far.
const OPPOSED_COSINE: f32 = -0.3;

/// Triangles that are joined by edges on which their windings agree.
#[derive(Clone, Default)]
struct Patch {
    triangles: Vec<usize>,
    area: f32,
    /// The area of the patch's front that shows, in square metres, summed over all views.
    front: f32,
    /// The area of the patch's back that shows, in square metres, summed over all views.
    back: f32,
    /// The number of edges that the patch shares with a larger patch of the opposite winding.
    conflicts: usize,
}

pub fn check<'k>(subject: &Subject<'k>) -> Option<Finding<'k>> {
    let is_culled = &subject.is_culled;
    if !is_culled.contains(&true) {
        return None;
    }
    let mesh = &subject.mesh;
    let report = |triangles: Vec<usize>, what: &str, hint: &str| {
        let total: f32 = triangles.iter().map(|&index| area(mesh, index)).sum();
        let place = Aabb::around(triangles.iter().flat_map(|&index| corners(mesh, index)));
        let what =
            format!("has {} of {} ({total:.3} m²) {what}", triangles.len(), count(mesh.triangles.len(), "triangle"));
        (total >= VISIBLE_AREA).then(|| subject.finding(Code::FlippedFaces, what, hint).at(place))
    };

    let against_normals = (0..is_culled.len()).filter(|&index| is_culled[index] && opposes_normals(mesh, index));
    let hint = "recalculate the normals outside and export again; apply any negative scale first";
    if let Some(finding) = report(against_normals.collect(), "wound against their own normals", hint) {
        return Some(finding);
    }
    if mesh.triangles.len() > MAX_TRIANGLES {
        return None;
    }

    let mut patches = patches(mesh, is_culled);
    measure_visibility(subject, &mut patches);
    let triangles_of = |test: fn(&Subject, &Patch) -> bool| {
        patches.iter().filter(|patch| test(subject, patch)).flat_map(|patch| patch.triangles.clone()).collect()
    };
    let hint = "flip those faces, or recalculate the normals outside";
    if let Some(finding) = report(triangles_of(is_flipped), "that face inward, and leave holes", hint) {
        return Some(finding);
    }
    let hint = "model the other side too, or make the material double-sided";
    report(triangles_of(is_bare_sheet), "that are seen from both sides, and drawn from one", hint)
}

/// Whether a patch faces the wrong way. The more edges on which it disagrees with its neighbours, the less of its back
/// needs to show.
fn is_flipped(subject: &Subject, patch: &Patch) -> bool {
    let shows = patch.back >= VISIBLE_AREA;
    match patch.conflicts {
        0 => shows && patch.back > MIN_BACK_RATIO * patch.front,
        // Two open shapes can share an edge or two by chance, and so a conflict or two proves little.
        1 | 2 => shows && patch.back >= patch.front,
        _ => {
            patch.back >= patch.front
                && patch.triangles.iter().any(|&index| shows || has_nothing_behind(subject, index))
        }
    }
}

/// Whether no other part of the mesh lies behind a triangle. If one does, the triangle may be a buried cap, which can
/// face either way.
fn has_nothing_behind(subject: &Subject, index: usize) -> bool {
    let normal = area_vector(subject.mesh.corners(subject.mesh.triangles[index]));
    let dim = Dim::ALL[normal.abs().max_position()];
    let middle = corners(&subject.mesh, index).iter().sum::<Vec3>() / 3.0;
    subject.crossings(dim, middle).all(|at| (at - dim.of(middle)) * dim.of(normal).signum() > -HAIRLINE)
}

/// Whether a patch is a wall, a slab or a leaf made of one sheet, so that nothing is drawn from its other side.
fn is_bare_sheet(subject: &Subject, patch: &Patch) -> bool {
    let closes_a_room = subject.kind.is_wall() || matches!(subject.kind, Kind::Slab | Kind::Leaf);
    let size = subject.bounds.size();
    let largest_side_area = (size * Vec3::new(size.y, size.z, size.x)).max_element();
    closes_a_room && patch.back > largest_side_area
}

fn corners(mesh: &Mesh, index: usize) -> [Vec3; 3] {
    mesh.corners(mesh.triangles[index]).map(|vertex| vertex.position)
}

fn area(mesh: &Mesh, index: usize) -> f32 {
    area_vector(mesh.corners(mesh.triangles[index])).length() / 2.0
}

fn opposes_normals(mesh: &Mesh, index: usize) -> bool {
    let face = mesh.corners(mesh.triangles[index]);
    let normal = area_vector(face).normalize_or_zero();
    face.iter().all(|vertex| vertex.normal.dot(normal) < OPPOSED_COSINE)
}

/// Groups the single-sided triangles into patches, with a union-find over their shared edges.
fn patches(mesh: &Mesh, is_culled: &[bool]) -> Vec<Patch> {
    // Exporters split vertices at every hard edge, so edges are matched by position.
    let mut edges = Vec::new();
    for index in (0..is_culled.len()).filter(|&index| is_culled[index]) {
        let [a, b, c] = corners(mesh, index).map(|corner| (corner / ON_PLANE).round().as_ivec3().to_array());
        if a != b && b != c && c != a {
            edges.extend([[a, b], [b, c], [c, a]].map(|[from, to]| ([from.min(to), from.max(to)], from < to, index)));
        }
    }
    edges.sort_unstable();
    let mut parents: Vec<usize> = (0..is_culled.len()).collect();
    let mut conflicts = Vec::new();
    for sharers in edges.chunk_by(|a, b| a.0 == b.0) {
        // Two triangles agree in their winding if they run along their shared edge in opposite directions.
        match *sharers {
            [(_, direction, a), (_, other_direction, b)] if direction == other_direction => conflicts.push([a, b]),
            [(_, _, a), (_, _, b)] => {
                let [a, b] = [a, b].map(|index| root(&mut parents, index));
                parents[a] = b;
            }
            _ => {}
        }
    }
    let mut patches = SortedMap::<usize, Patch>::new();
    for index in (0..is_culled.len()).filter(|&index| is_culled[index]) {
        let patch = patches.entry(root(&mut parents, index)).or_default();
        patch.triangles.push(index);
        patch.area += area(mesh, index);
    }
    for pair in conflicts {
        let [a, b] = pair.map(|index| root(&mut parents, index));
        let smaller = if patches[&a].area < patches[&b].area { a } else { b };
        if a != b {
            patches.entry(smaller).or_default().conflicts += 1;
        }
    }
    patches.into_values().collect()
}

/// Measures how much of each patch's front and back shows. From each of the member's views it looks straight on, and at
/// four slants.
fn measure_visibility(subject: &Subject, patches: &mut [Patch]) {
    let mesh = &subject.mesh;
    let bounds = subject.bounds;
    for &view in subject.views() {
        let (right, up) = view.any_orthonormal_pair();
        let near = bounds.min.dot(view).max(bounds.max.dot(view));
        for lean in [Vec3::ZERO, right, -right, up, -up] {
            let eye = (view + lean * SLANT).normalize();
            let ray_grid = RayGrid::new(mesh, eye);
            let shows = |point: Vec3, is_front: bool| {
                // A ray must enter through the near side of the bounds. In a house, one from another side would hit the
                // next member, and not this member's open end.
                let entry = point + eye * (near - point.dot(view)) / eye.dot(view);
                let depth = point.dot(eye);
                // Where a front face and a back face coincide, the front one is seen.
                let hides = |other_depth: f32, other_is_front: bool| {
                    let margin = if other_is_front && !is_front { -HAIRLINE } else { HAIRLINE };
                    other_depth > depth + margin
                };
                bounds.grown(ON_PLANE).contains(entry)
                    && !ray_grid.through(point).any(|other| hides(other.depth, other.is_front))
            };
            for patch in &mut *patches {
                for &index in &patch.triangles {
                    let facing = area_vector(mesh.corners(mesh.triangles[index])).dot(eye) / 2.0;
                    let side = ((facing.abs() / AREA_PER_RAY).sqrt() as usize).clamp(1, MAX_RAYS_PER_SIDE);
                    let seen = points_on_triangle(corners(mesh, index), side)
                        .filter(|&point| shows(point, facing > 0.0))
                        .count();
                    let shown = facing.abs() * seen as f32 / (side * (side + 1) / 2) as f32;
                    if facing > 0.0 {
                        patch.front += shown;
                    } else {
                        patch.back += shown;
                    }
                }
            }
        }
    }
}
