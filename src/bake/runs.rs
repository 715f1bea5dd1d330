//! Joins flat faces that carry on from piece to piece with an unbroken texture: a floor of tiles, a beam along a wall.
//!
//! It only ever takes a corner away from every face that has it, so it opens no crack and leaves no T-junction.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};

use super::surfaces::Surface;
use crate::kit::{MaterialId, Materials};
use crate::layout::RoomIndex;
use crate::mesh::{Mesh, Vertex, area_vector, place};
use crate::tolerance::{ON_PLANE, SLIVER_AREA};

/// Square metres. The mapping of a smaller face is too uncertain to carry on.
const SMALLEST: f32 = 0.005;
/// Steps in a unit, within which two planes, colours or mappings are the same.
const STEPS: f32 = 2048.0;

/// What faces must share to be joined.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    room: Option<RoomIndex>,
    material: MaterialId,
    numbers: [i32; 16],
}

/// Faces that are alike, as one mapping.
struct Run {
    /// Of one of its faces.
    surface: usize,
    sample: Vertex,
    /// How each texture coordinate changes with position.
    gradients: [Vec3; 2],
    /// By surface and triangle.
    faces: Vec<(usize, usize)>,
}

#[derive(Clone, Copy)]
struct Face {
    run: usize,
    corners: [usize; 3],
}

pub fn join(surfaces: &mut Vec<Surface>, materials: &Materials) {
    let runs = runs(surfaces, materials);
    if runs.is_empty() {
        return;
    }
    let (mut numbers, mut points, mut faces) = (BTreeMap::new(), Vec::new(), Vec::new());
    let mut taken = vec![BTreeSet::new(); surfaces.len()];
    for (run, &(surface, triangle)) in
        runs.iter().enumerate().flat_map(|(run, own)| own.faces.iter().map(move |face| (run, face)))
    {
        let mesh = &surfaces[surface].mesh;
        let corners = mesh.corners(mesh.triangles[triangle]).map(|corner| {
            *numbers.entry(place(corner.position)).or_insert_with(|| {
                points.push(corner.position);
                points.len() - 1
            })
        });
        faces.push(Some(Face { run, corners }));
        taken[surface].insert(triangle);
    }
    let mut is_pinned = vec![false; points.len()];
    for (surface, taken) in surfaces.iter_mut().zip(taken) {
        if !taken.is_empty() {
            let left = surface.mesh.triangles.iter().enumerate().filter(|(index, _)| !taken.contains(index));
            surface.mesh = surface.mesh.subset(left.map(|(_, &triangle)| triangle));
        }
        let shared = surface.mesh.vertices.iter().filter_map(|vertex| numbers.get(&place(vertex.position)));
        shared.for_each(|&point| is_pinned[point] = true);
    }
    collapse(&mut faces, &points, &is_pinned);

    let faces: Vec<Face> = faces.into_iter().flatten().collect();
    for alike in faces.chunk_by(|a, b| a.run == b.run) {
        let Run { surface, sample, gradients, .. } = runs[alike[0].run];
        let (mut mesh, mut indices) = (Mesh::default(), BTreeMap::new());
        for face in alike {
            let triangle = face.corners.map(|point| {
                *indices.entry(point).or_insert_with(|| {
                    let shift = Vec2::from(gradients.map(|own| own.dot(points[point] - sample.position)));
                    mesh.vertices.push(Vertex {
                        position: points[point],
                        uv: [sample.uv[0] + shift, sample.uv[1]],
                        ..sample
                    });
                    mesh.vertices.len() as u32 - 1
                })
            });
            mesh.triangles.push(triangle);
        }
        surfaces.push(Surface { mesh, ..surfaces[surface] });
    }
}

/// Those that more than one piece has a part in.
fn runs(surfaces: &[Surface], materials: &Materials) -> Vec<Run> {
    let (mut runs, mut repeating) = (BTreeMap::<Likeness, Run>::new(), BTreeMap::new());
    for (index, surface) in surfaces.iter().enumerate().filter(|(_, surface)| surface.pane.is_none()) {
        let Surface { room, material, .. } = *surface;
        let Some(repeats) = *repeating.entry(material).or_insert_with(|| materials.repeats(material)) else { continue };
        for (triangle, face) in surface.mesh.faces().enumerate() {
            let Some((gradients, numbers)) = mapping(face, repeats) else { continue };
            let run = || Run { surface: index, sample: *face[0], gradients, faces: Vec::new() };
            runs.entry(Likeness { room, material, numbers }).or_insert_with(run).faces.push((index, triangle));
        }
    }
    let is_shared = |run: &Run| run.faces.iter().any(|&(own, _)| surfaces[own].piece != surfaces[run.surface].piece);
    runs.into_values().filter(is_shared).collect()
}

/// Of a face that is evenly coloured and flat-shaded.
fn mapping(face @ [a, b, c]: [&Vertex; 3], repeats: bool) -> Option<([Vec3; 2], [i32; 16])> {
    let area = area_vector(face);
    let normal = area.try_normalize().filter(|_| area.length() > 2.0 * SMALLEST)?;
    if face.iter().any(|corner| corner.color != a.color || !corner.normal.abs_diff_eq(normal, 10.0 * ON_PLANE)) {
        return None;
    }
    let [to_b, to_c] = [(c.position - a.position).cross(area), area.cross(b.position - a.position)];
    let gradients = [0, 1]
        .map(|axis| (to_b * (b.uv[0] - a.uv[0])[axis] + to_c * (c.uv[0] - a.uv[0])[axis]) / area.length_squared());
    let at_origin = a.uv[0] - Vec2::from(gradients.map(|own| own.dot(a.position)));
    let parts = [
        &normal.extend(normal.dot(a.position)).to_array()[..],
        &a.color.to_array(),
        &gradients[0].to_array(),
        &gradients[1].to_array(),
        &at_origin.to_array(),
    ];
    let mut numbers = [0; 16];
    numbers
        .iter_mut()
        .zip(parts.into_iter().flatten())
        .for_each(|(own, value)| *own = (value * STEPS + 0.3).floor() as i32);
    numbers[14..].iter_mut().filter(|_| repeats).for_each(|own| *own = own.rem_euclid(STEPS as i32));
    Some((gradients, numbers))
}

/// Slides each corner that no shape depends on into a neighbour.
fn collapse(faces: &mut [Option<Face>], points: &[Vec3], is_pinned: &[bool]) {
    let mut round = vec![Vec::new(); points.len()];
    for (index, face) in faces.iter().enumerate() {
        face.iter().flat_map(|face| face.corners).for_each(|point| round[point].push(index));
    }
    let mut has_moved = true;
    while std::mem::take(&mut has_moved) {
        for point in (0..points.len()).filter(|&point| !is_pinned[point]) {
            let Some(target) =
                target(point, &round[point].iter().filter_map(|&own| faces[own]).collect::<Vec<_>>(), points)
            else {
                continue;
            };
            for index in std::mem::take(&mut round[point]) {
                faces[index] = faces[index].filter(|face| !face.corners.contains(&target)).map(|face| Face {
                    corners: face.corners.map(|corner| if corner == point { target } else { corner }),
                    ..face
                });
                round[target].extend(faces[index].map(|_| index));
            }
            has_moved = true;
        }
    }
}

fn target(point: usize, fan: &[Face], points: &[Vec3]) -> Option<usize> {
    // Each face as its run and the edge across from the point.
    let opposite = |face: &Face| {
        let at = face.corners.iter().position(|&corner| corner == point).unwrap_or(0);
        (face.run, face.corners[(at + 1) % 3], face.corners[(at + 2) % 3])
    };
    let edges: Vec<(usize, usize, usize)> = fan.iter().map(opposite).collect();
    let area = |apex: usize, a: usize, b: usize| (points[a] - points[apex]).cross(points[b] - points[apex]);
    let allows = |target: usize, run: usize| {
        let own = || edges.iter().filter(move |edge| edge.0 == run);
        let starts: Vec<usize> = own().map(|edge| edge.1).filter(|&a| own().all(|edge| edge.2 != a)).collect();
        let ends: Vec<usize> = own().map(|edge| edge.2).filter(|&b| own().all(|edge| edge.1 != b)).collect();
        match (&starts[..], &ends[..]) {
            ([], []) => own().any(|edge| edge.1 == target),
            // On the run's border, which must be straight here.
            (&[a], &[b]) => {
                let is_between = (points[a] - points[point]).dot(points[b] - points[point]) < 0.0;
                is_between
                    && [a, b].contains(&target)
                    && area(point, a, b).length() < ON_PLANE * points[a].distance(points[b])
            }
            _ => false,
        }
    };
    let stays_flat = |target: usize, &(_, a, b): &(usize, usize, usize)| {
        [a, b].contains(&target) || area(target, a, b).dot(area(point, a, b).normalize_or_zero()) > SLIVER_AREA
    };
    let mut neighbours = edges.iter().flat_map(|&(_, a, b)| [a, b]);
    neighbours.find(|&target| edges.iter().all(|edge| stays_flat(target, edge) && allows(target, edge.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A floor tile whose texture is `repeats` times across it.
    fn tile(piece: usize, [x, z]: [f32; 2], repeats: f32, materials: &mut Materials) -> Surface {
        let mut mesh = Mesh::default();
        mesh.add_polygon([[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|[u, v]| Vertex {
            uv: [Vec2::new(u, v) * repeats, Vec2::ZERO],
            ..Vertex::new(Vec3::new(x + u, 0.0, z + v), Vec3::Y)
        }));
        Surface { room: None, material: materials.plain(), pane: None, piece, mesh }
    }

    fn joined(places: &[[f32; 2]], repeats: f32, change: impl Fn(&mut [Surface])) -> Mesh {
        let materials = &mut Materials::default();
        let mut tiles: Vec<_> = (0..).zip(places).map(|(piece, &at)| tile(piece, at, repeats, materials)).collect();
        change(&mut tiles);
        join(&mut tiles, materials);
        let mut mesh = Mesh::default();
        tiles.iter().for_each(|tile| mesh.append(&tile.mesh));
        assert_eq!(mesh.faces().map(|face| area_vector(face).y / 2.0).sum::<f32>(), places.len() as f32);
        assert_eq!(mesh.area(), places.len() as f32, "no face is turned over");
        mesh
    }

    fn floor() -> Vec<[f32; 2]> {
        (0..9).map(|index| [(index % 3) as f32, (index / 3) as f32]).collect()
    }

    #[test]
    fn tiles_are_joined_only_where_their_texture_carries_on() {
        let whole = joined(&floor(), 2.0, |_| ());
        assert_eq!(whole.triangles.len(), 2);
        assert!(whole.vertices.iter().all(|own| own.uv[0] == Vec2::new(own.position.x, own.position.z) * 2.0));
        assert_eq!(joined(&floor(), 0.37, |_| ()).triangles.len(), 18);
    }

    #[test]
    fn a_hole_keeps_its_corners() {
        let ring: Vec<_> = floor().into_iter().filter(|&at| at != [1.0, 1.0]).collect();
        assert_eq!(joined(&ring, 1.0, |_| ()).triangles.len(), 8);
    }

    #[test]
    fn no_corner_is_left_on_another_faces_edge() {
        let mesh = joined(&floor(), 1.0, |tiles| tiles[1].room = Some(RoomIndex(0)));
        assert!(mesh.triangles.len() < 18);
        for (a, b) in mesh.faces().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).map(|(a, b)| (a.position, b.position))
        {
            let is_within = |own: Vec3| (a - own).dot(b - own) < 0.0 && (a - own).cross(b - own) == Vec3::ZERO;
            assert!(!mesh.vertices.iter().any(|vertex| is_within(vertex.position)), "{a} to {b}");
        }
    }
}
