//! Merges coplanar faces whose colour and texture continue from one placed model to the next, such as a floor of tiles
//! or a beam along a wall.
//!
//! A **run** is a set of such faces. They are merged by edge collapses. A collapse removes a corner from every face
//! that has it, so it opens no crack and leaves no T-junction. Furniture is passed over, since each piece stands apart.

use glam::{Vec2, Vec3};

use super::edge_collapse::{Face, collapse};
use super::surfaces::Surface;
use crate::input::kit::{MaterialId, Materials};
use crate::support::geometry::rounding;
use crate::support::mesh::{Mesh, OrderedMap, Vertex, area_vector, position_key};
use crate::support::sorted::SortedMap;
use crate::support::tolerance::ON_PLANE;

/// The least area of a face that may be merged, in square metres. A smaller face's texture mapping is too imprecise to
/// extend.
const MIN_AREA: f32 = 0.005;
/// Planes, colours and texture mappings are compared after rounding to this many steps in a unit.
const QUANTIZATION_STEPS: f32 = 2048.0;

/// What two faces must have in common to be in the same run.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct RunKey {
    room: Option<usize>,
    material: MaterialId,
    /// The face's plane, colour and texture mapping, from [`quantized_mapping`].
    mapping: [i32; 16],
}

/// What is needed to make a vertex at any point of a run.
#[derive(Clone, Copy)]
struct Run {
    /// The index of the surface that the run's first face came from.
    surface: usize,
    /// A vertex of the run's first face.
    sample: Vertex,
    /// How each texture coordinate changes with position.
    gradients: [Vec3; 2],
}

/// The indices of one triangle of one surface.
#[derive(Clone, Copy)]
struct TriangleId {
    surface: usize,
    triangle: usize,
}

/// Takes the faces of each run out of their surfaces, merges them, and adds the run as a new surface.
pub fn merge(surfaces: &mut Vec<Surface>, materials: &Materials) {
    // 1. Copy the runs' faces, and weld their corners by position.
    let mut point_indices = OrderedMap::default();
    let mut points = Vec::new();
    let mut faces = Vec::new();
    let mut runs = Vec::new();
    let mut is_taken = vec![Vec::new(); surfaces.len()];
    for triangles in find_runs(surfaces, materials) {
        for &TriangleId { surface, triangle } in &triangles {
            let mesh = &surfaces[surface].mesh;
            let corners = mesh.corners(mesh.triangles[triangle]).map(|corner| {
                *point_indices.entry(position_key(corner.position)).or_insert_with(|| {
                    points.push(corner.position);
                    points.len() - 1
                })
            });
            faces.push(Some(Face { run: runs.len(), corners }));
            is_taken[surface].resize(mesh.triangles.len(), false);
            is_taken[surface][triangle] = true;
        }
        let TriangleId { surface, triangle } = triangles[0];
        let face = surfaces[surface].mesh.corners(surfaces[surface].mesh.triangles[triangle]);
        runs.push(Run { surface, sample: *face[0], gradients: uv_gradients(face, area_vector(face)) });
    }
    if runs.is_empty() {
        return;
    }

    // 2. Remove those faces from their surfaces. A point that any remaining face uses must stay where it is.
    let mut is_pinned = vec![false; points.len()];
    for (surface, is_taken) in surfaces.iter_mut().zip(is_taken).filter(|(surface, _)| !surface.is_furniture) {
        if !is_taken.is_empty() {
            let mut is_taken = is_taken.into_iter();
            surface.mesh.retain(|_| is_taken.next() == Some(false));
        }
        for vertex in &surface.mesh.vertices {
            if let Some(&point) = point_indices.get(&position_key(vertex.position)) {
                is_pinned[point] = true;
            }
        }
    }

    // 3. Collapse the other points, and make a surface of what is left of each run.
    collapse(&mut faces, &points, &is_pinned);
    let faces: Vec<Face> = faces.into_iter().flatten().collect();
    for faces in faces.chunk_by(|a, b| a.run == b.run) {
        let run = runs[faces[0].run];
        surfaces.push(Surface { mesh: run.mesh(faces, &points), ..surfaces[run.surface] });
    }
}

impl Run {
    /// Builds a mesh of the run's faces, with the texture mapping extended over all of them.
    fn mesh(self, faces: &[Face], points: &[Vec3]) -> Mesh {
        let Self { sample, gradients, .. } = self;
        let vertex = |position: Vec3| {
            let uv_shift = Vec2::from(gradients.map(|gradient| gradient.dot(position - sample.position)));
            Vertex { position, uv: [sample.uv[0] + uv_shift, sample.uv[1]], ..sample }
        };
        let mut mesh = Mesh::default();
        let mut vertex_indices = SortedMap::new();
        for face in faces {
            let triangle = face.corners.map(|point| {
                *vertex_indices.entry(point).or_insert_with(|| {
                    mesh.vertices.push(vertex(points[point]));
                    mesh.vertices.len() as u32 - 1
                })
            });
            mesh.triangles.push(triangle);
        }
        mesh
    }
}

/// The triangles of each run that spans more than one placed model.
fn find_runs(surfaces: &[Surface], materials: &Materials) -> impl Iterator<Item = Vec<TriangleId>> + use<> {
    /// The placed models that a run's faces come from.
    struct Sources {
        first_model: usize,
        has_others: bool,
    }

    let mut sources = OrderedMap::<RunKey, Sources>::default();
    let mut repeats_by_material = SortedMap::new();
    let mut faces = Vec::new();
    for (index, surface) in
        surfaces.iter().enumerate().filter(|(_, surface)| surface.pane.is_none() && !surface.is_furniture)
    {
        let Surface { room, material, model, .. } = *surface;
        let repeats = *repeats_by_material.entry(material).or_insert_with(|| materials.repeats(material));
        let Some(repeats) = repeats else { continue };
        for (triangle, face) in surface.mesh.faces().enumerate() {
            let Some(mapping) = quantized_mapping(face, repeats) else { continue };
            let entry = sources.entry(RunKey { room: room.map(|room| room.0), material, mapping });
            faces.push((entry.index(), TriangleId { surface: index, triangle }));
            let known = entry.or_insert(Sources { first_model: model, has_others: false });
            known.has_others |= known.first_model != model;
        }
    }
    let mut runs = vec![Vec::new(); sources.len()];
    for (run, face) in faces {
        if sources[run].has_others {
            runs[run].push(face);
        }
    }
    let mut runs: Vec<_> = sources.into_keys().zip(runs).filter(|(_, faces)| !faces.is_empty()).collect();
    runs.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    runs.into_iter().map(|(_, faces)| faces)
}

/// The gradients of u and of v over a triangle. `area` is the triangle's [`area_vector`].
#[inline]
fn uv_gradients([a, b, c]: [&Vertex; 3], area: Vec3) -> [Vec3; 2] {
    let to_b = (c.position - a.position).cross(area);
    let to_c = area.cross(b.position - a.position);
    let at_b = b.uv[0] - a.uv[0];
    let at_c = c.uv[0] - a.uv[0];
    let scale = area.length_squared();
    [(to_b * at_b.x + to_c * at_c.x) / scale, (to_b * at_b.y + to_c * at_c.y) / scale]
}

/// A face's plane, colour, texture gradients and texture offset, as integers that can be compared. Returns `None` if
/// the face is small, unevenly coloured or not flat-shaded.
fn quantized_mapping(face @ [a, ..]: [&Vertex; 3], repeats: bool) -> Option<[i32; 16]> {
    let area = area_vector(face);
    let is_large = area.length() > 2.0 * MIN_AREA;
    if !is_large {
        return None;
    }
    let normal = area.try_normalize()?;
    if face.iter().any(|corner| corner.color != a.color || !corner.normal.abs_diff_eq(normal, 10.0 * ON_PLANE)) {
        return None;
    }
    let [u, v] = uv_gradients(face, area);
    let at_origin = a.uv[0] - Vec2::new(u.dot(a.position), v.dot(a.position));
    let plane = normal.extend(normal.dot(a.position));
    let values = [plane.to_array(), a.color.to_array(), [u.x, u.y, u.z, v.x], [v.y, v.z, at_origin.x, at_origin.y]];
    let mut mapping = [0; 16];
    for (steps, value) in mapping.iter_mut().zip(values.as_flattened()) {
        *steps = rounding::key(value * QUANTIZATION_STEPS);
    }
    if repeats {
        // A texture that repeats looks the same when its offset changes by a whole number.
        let [.., u_offset, v_offset] = &mut mapping;
        *u_offset = u_offset.rem_euclid(QUANTIZATION_STEPS as i32);
        *v_offset = v_offset.rem_euclid(QUANTIZATION_STEPS as i32);
    }
    Some(mapping)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stages::layout::RoomIndex;

    /// A floor tile whose texture repeats `repeats` times across it.
    fn tile(model: usize, [x, z]: [f32; 2], repeats: f32, materials: &mut Materials) -> Surface {
        let mut mesh = Mesh::default();
        mesh.add_polygon([[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|[u, v]| Vertex {
            uv: [Vec2::new(u, v) * repeats, Vec2::ZERO],
            ..Vertex::new(Vec3::new(x + u, 0.0, z + v), Vec3::Y)
        }));
        Surface { room: None, material: materials.plain(), pane: None, model, is_furniture: false, mesh, light: None }
    }

    /// Merges tiles at `places` after `change` has edited them, and checks that they still cover the same area.
    fn merged(places: &[[f32; 2]], repeats: f32, change: impl Fn(&mut [Surface])) -> Mesh {
        let materials = &mut Materials::default();
        let mut tiles: Vec<_> = (0..).zip(places).map(|(model, &at)| tile(model, at, repeats, materials)).collect();
        change(&mut tiles);
        merge(&mut tiles, materials);
        let mut mesh = Mesh::default();
        for tile in &tiles {
            mesh.append(&tile.mesh);
        }
        assert_eq!(mesh.faces().map(|face| area_vector(face).y / 2.0).sum::<f32>(), places.len() as f32);
        assert_eq!(mesh.area(), places.len() as f32, "no face is turned over");
        mesh
    }

    fn floor() -> Vec<[f32; 2]> {
        (0..9).map(|index| [(index % 3) as f32, (index / 3) as f32]).collect()
    }

    #[test]
    fn tiles_are_joined_only_where_their_texture_carries_on() {
        let whole = merged(&floor(), 2.0, |_| ());
        assert_eq!(whole.triangles.len(), 2);
        assert!(
            whole.vertices.iter().all(|vertex| vertex.uv[0] == Vec2::new(vertex.position.x, vertex.position.z) * 2.0)
        );
        assert_eq!(merged(&floor(), 0.37, |_| ()).triangles.len(), 18);
    }

    #[test]
    fn a_hole_keeps_its_corners() {
        let ring: Vec<_> = floor().into_iter().filter(|&at| at != [1.0, 1.0]).collect();
        assert_eq!(merged(&ring, 1.0, |_| ()).triangles.len(), 8);
    }

    #[test]
    fn no_corner_is_left_on_another_faces_edge() {
        let mesh = merged(&floor(), 1.0, |tiles| tiles[1].room = Some(RoomIndex(0)));
        assert!(mesh.triangles.len() < 18);
        let faces = mesh.faces().map(|face| face.map(|vertex| vertex.position));
        for (a, b) in faces.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
            let is_within =
                |point: Vec3| (a - point).dot(b - point) < 0.0 && (a - point).cross(b - point) == Vec3::ZERO;
            assert!(!mesh.vertices.iter().any(|vertex| is_within(vertex.position)), "{a} to {b}");
        }
    }
}
