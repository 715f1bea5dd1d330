//! Faces that an engine would cull, or light from behind.
//!
//! Game meshes are open, so no volume says which side is out. Instead each patch of triangles that agree in their
//! winding is looked at from where the member is seen, and is flipped if its back shows more than its front.

use std::collections::BTreeMap;

use glam::Vec3;

use super::finding::Finding;
use super::subject::Subject;
use super::tolerance::HAIRLINE;
use crate::format::shapes::Aabb;
use crate::input::kit::Kind;
use crate::support::fault::{Code, count};
use crate::support::mesh::{Dim, Mesh, Xray, area_vector};
use crate::support::tolerance::ON_PLANE;

/// Square metres: a thumbnail. Less than this does not show, and is mostly slivers whose winding is noise.
const VISIBLE_AREA: f32 = 4e-4;
/// Square metres of a triangle for each ray, and the most rays along one of its sides.
const AREA_PER_RAY: f32 = 0.02;
const MOST_RAYS: usize = 6;
/// How far the slanting views lean from the straight ones, as a tangent. They see reveals and undersides.
const SLANT: f32 = 0.7;
/// How many times more of its back than of its front a patch must show, when no neighbour speaks against it.
const MAJORITY: f32 = 3.0;
/// A larger mesh is a sculpt, far over any budget, and not worth the wait for its rays.
const MOST_TRIANGLES: usize = 50_000;
/// A cosine. Smoothed normals lean, but not this far past their face's edge.
const OPPOSED: f32 = -0.3;

/// Triangles that are joined by edges on which their windings agree.
#[derive(Clone, Default)]
struct Patch {
    triangles: Vec<usize>,
    area: f32,
    /// Square metres that show, over all the views.
    front: f32,
    back: f32,
    /// Edges that it shares with a larger patch of the other winding.
    quarrels: usize,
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
    report(against_normals.collect(), "wound against their own normals", hint).or_else(|| {
        let mut patches = (mesh.triangles.len() <= MOST_TRIANGLES).then(|| patches(mesh, is_culled))?;
        expose(subject, &mut patches);
        let chosen = |is: &dyn Fn(&Patch) -> bool| {
            patches.iter().filter(|patch| is(patch)).flat_map(|patch| patch.triangles.clone()).collect()
        };
        let hint = "flip those faces, or recalculate the normals outside";
        report(chosen(&|patch| is_flipped(subject, patch)), "that face inward, and leave holes", hint).or_else(|| {
            let hint = "model the other side too, or make the material double-sided";
            report(
                chosen(&|patch| is_bare_sheet(subject, patch)),
                "that are seen from both sides, and drawn from one",
                hint,
            )
        })
    })
}

fn is_flipped(subject: &Subject, patch: &Patch) -> bool {
    let shows = patch.back >= VISIBLE_AREA;
    match patch.quarrels {
        0 => shows && patch.back > MAJORITY * patch.front,
        // Two open shapes can share an edge or two by chance.
        1 | 2 => shows && patch.back >= patch.front,
        _ => patch.back >= patch.front && patch.triangles.iter().any(|&index| shows || backs_outdoors(subject, index)),
    }
}

/// Whether nothing of the mesh lies behind a triangle. A cap that is buried in another part may face either way.
fn backs_outdoors(subject: &Subject, index: usize) -> bool {
    let normal = area_vector(subject.mesh.corners(subject.mesh.triangles[index]));
    let (dim, middle) =
        (Dim::ALL[normal.abs().max_position()], corners(&subject.mesh, index).iter().sum::<Vec3>() / 3.0);
    subject.crossings(dim, middle).all(|at| (at - dim.of(middle)) * dim.of(normal).signum() > -HAIRLINE)
}

/// A wall, a floor or a leaf that is one sheet, with nothing to see from the other side.
fn is_bare_sheet(subject: &Subject, patch: &Patch) -> bool {
    let closes_a_room = subject.kind.is_wall() || matches!(subject.kind, Kind::Slab | Kind::Leaf);
    let size = subject.bounds.size();
    closes_a_room && patch.back > (size * Vec3::new(size.y, size.z, size.x)).max_element()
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
    face.iter().all(|vertex| vertex.normal.dot(normal) < OPPOSED)
}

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
    let mut quarrels = Vec::new();
    for sharers in edges.chunk_by(|a, b| a.0 == b.0) {
        match *sharers {
            [(_, way, a), (_, other_way, b)] if way == other_way => quarrels.push([a, b]),
            [(_, _, a), (_, _, b)] => {
                let [a, b] = [a, b].map(|index| root(&mut parents, index));
                parents[a] = b;
            }
            _ => {}
        }
    }
    let mut patches = BTreeMap::<usize, Patch>::new();
    for index in (0..is_culled.len()).filter(|&index| is_culled[index]) {
        let patch = patches.entry(root(&mut parents, index)).or_default();
        patch.triangles.push(index);
        patch.area += area(mesh, index);
    }
    for pair in quarrels {
        let [a, b] = pair.map(|index| root(&mut parents, index));
        let smaller = if patches[&a].area < patches[&b].area { a } else { b };
        patches.entry(smaller).and_modify(|patch| patch.quarrels += usize::from(a != b));
    }
    patches.into_values().collect()
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

/// Adds up what shows of each patch's two sides.
fn expose(subject: &Subject, patches: &mut [Patch]) {
    let (mesh, bounds) = (&subject.mesh, subject.bounds);
    for &view in subject.views() {
        let (right, up) = view.any_orthonormal_pair();
        let near = bounds.min.dot(view).max(bounds.max.dot(view));
        for lean in [Vec3::ZERO, right, -right, up, -up] {
            let eye = (view + lean * SLANT).normalize();
            let xray = Xray::new(mesh, eye);
            let shows = |point: Vec3, is_front: bool| {
                // A ray that comes in by a side would have met the next member, not this one's open end.
                let entry = point + eye * (near - point.dot(view)) / eye.dot(view);
                let depth = point.dot(eye);
                let hides = |depth_of_other: f32, other_is_front: bool| {
                    depth_of_other > depth + if other_is_front && !is_front { -HAIRLINE } else { HAIRLINE }
                };
                bounds.grown(ON_PLANE).contains(entry)
                    && !xray.through(point).any(|other| hides(other.depth, other.is_front))
            };
            for patch in &mut *patches {
                for &index in &patch.triangles {
                    let facing = area_vector(mesh.corners(mesh.triangles[index])).dot(eye) / 2.0;
                    let side = ((facing.abs() / AREA_PER_RAY).sqrt() as usize).clamp(1, MOST_RAYS);
                    let seen = spread(corners(mesh, index), side).filter(|&point| shows(point, facing > 0.0)).count();
                    let shown = facing.abs() * seen as f32 / (side * (side + 1) / 2) as f32;
                    *(if facing > 0.0 { &mut patch.front } else { &mut patch.back }) += shown;
                }
            }
        }
    }
}

/// Rows of points over a triangle, `side` in the longest.
fn spread([a, b, c]: [Vec3; 3], side: usize) -> impl Iterator<Item = Vec3> {
    let share = move |step: usize| (step as f32 + 1.0 / 3.0) / side as f32;
    (0..side).flat_map(move |i| (0..side - i).map(move |j| a + (b - a) * share(i) + (c - a) * share(j)))
}
