//! Joins flat faces that carry on from piece to piece with an unbroken texture: a floor of tiles, a beam along a wall.
//!
//! It only ever takes a corner away from every face that has it, so it opens no crack and leaves no T-junction.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::surfaces::Surface;
use crate::input::kit::{MaterialId, Materials};
use crate::support::geometry::whole;
use crate::support::mesh::{Lookup, Mesh, Vertex, area_vector, place};
use crate::support::tolerance::{ON_PLANE, SLIVER_AREA};

/// Square metres. The mapping of a smaller face is too uncertain to carry on.
const SMALLEST: f32 = 0.005;
/// Steps in a unit, within which two planes, colours or mappings are the same.
const STEPS: f32 = 2048.0;

/// What faces must share to be joined.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Likeness {
    room: Option<usize>,
    material: MaterialId,
    numbers: [i32; 16],
}

/// Faces that are alike, as one mapping.
#[derive(Clone, Copy)]
struct Run {
    /// Of its first face.
    surface: usize,
    sample: Vertex,
    /// How each texture coordinate changes with position.
    gradients: [Vec3; 2],
}

/// One triangle of a surface.
#[derive(Clone, Copy)]
struct Origin {
    surface: usize,
    triangle: usize,
}

#[derive(Clone, Copy)]
struct Face {
    run: usize,
    corners: [usize; 3],
}

/// The edge of a face that is across from one of its corners.
struct Rim {
    run: usize,
    from: usize,
    to: usize,
}

impl Face {
    fn opposite(self, point: usize) -> Rim {
        let at = self.corners.iter().position(|&corner| corner == point).unwrap_or(0);
        Rim { run: self.run, from: self.corners[(at + 1) % 3], to: self.corners[(at + 2) % 3] }
    }
}

pub fn join(surfaces: &mut Vec<Surface>, materials: &Materials) {
    let (mut numbers, mut points, mut faces, mut runs) = (Lookup::default(), Vec::new(), Vec::new(), Vec::new());
    let mut is_taken = vec![Vec::new(); surfaces.len()];
    for alike in shared(surfaces, materials) {
        for &Origin { surface, triangle } in &alike {
            let mesh = &surfaces[surface].mesh;
            let corners = mesh.corners(mesh.triangles[triangle]).map(|corner| {
                *numbers.entry(place(corner.position)).or_insert_with(|| {
                    points.push(corner.position);
                    points.len() - 1
                })
            });
            faces.push(Some(Face { run: runs.len(), corners }));
            is_taken[surface].resize(mesh.triangles.len(), false);
            is_taken[surface][triangle] = true;
        }
        let Origin { surface, triangle } = alike[0];
        let face = surfaces[surface].mesh.corners(surfaces[surface].mesh.triangles[triangle]);
        runs.push(Run { surface, sample: *face[0], gradients: gradients(face, area_vector(face)) });
    }
    if runs.is_empty() {
        return;
    }
    let mut is_pinned = vec![false; points.len()];
    for (surface, is_taken) in surfaces.iter_mut().zip(is_taken) {
        if !is_taken.is_empty() {
            let mut is_taken = is_taken.into_iter();
            surface.mesh.retain(|_| is_taken.next() == Some(false));
        }
        let shared = surface.mesh.vertices.iter().filter_map(|vertex| numbers.get(&place(vertex.position)));
        shared.for_each(|&point| is_pinned[point] = true);
    }
    collapse(&mut faces, &points, &is_pinned);

    let faces: Vec<Face> = faces.into_iter().flatten().collect();
    for alike in faces.chunk_by(|a, b| a.run == b.run) {
        let Run { surface, sample, gradients } = runs[alike[0].run];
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

/// The faces of each run that more than one piece has a part in.
fn shared(surfaces: &[Surface], materials: &Materials) -> impl Iterator<Item = Vec<Origin>> + use<> {
    let (mut firsts, mut repeating) = (Lookup::<Likeness, (usize, bool)>::default(), BTreeMap::new());
    let mut faces = Vec::new();
    for (index, surface) in surfaces.iter().enumerate().filter(|(_, surface)| surface.pane.is_none()) {
        let Surface { room, material, piece, .. } = *surface;
        let Some(repeats) = *repeating.entry(material).or_insert_with(|| materials.repeats(material)) else { continue };
        for (triangle, face) in surface.mesh.faces().enumerate() {
            let Some(numbers) = mapping(face, repeats) else { continue };
            let entry = firsts.entry(Likeness { room: room.map(|room| room.0), material, numbers });
            faces.push((entry.index(), Origin { surface: index, triangle }));
            let (first_piece, is_shared) = entry.or_insert((piece, false));
            *is_shared |= *first_piece != piece;
        }
    }
    let mut runs = vec![Vec::new(); firsts.len()];
    faces.into_iter().filter(|&(run, _)| firsts[run].1).for_each(|(run, face)| runs[run].push(face));
    let mut runs: Vec<_> = firsts.into_keys().zip(runs).filter(|(_, faces)| !faces.is_empty()).collect();
    runs.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    runs.into_iter().map(|(_, faces)| faces)
}

#[inline]
fn gradients([a, b, c]: [&Vertex; 3], area: Vec3) -> [Vec3; 2] {
    let [to_b, to_c] = [(c.position - a.position).cross(area), area.cross(b.position - a.position)];
    let (at_b, at_c, scale) = (b.uv[0] - a.uv[0], c.uv[0] - a.uv[0], area.length_squared());
    [(to_b * at_b.x + to_c * at_c.x) / scale, (to_b * at_b.y + to_c * at_c.y) / scale]
}

/// Of a face that is evenly coloured and flat-shaded.
fn mapping(face @ [a, ..]: [&Vertex; 3], repeats: bool) -> Option<[i32; 16]> {
    let area = area_vector(face);
    let normal = (area.length() > 2.0 * SMALLEST).then(|| area.try_normalize())??;
    if face.iter().any(|corner| corner.color != a.color || !corner.normal.abs_diff_eq(normal, 10.0 * ON_PLANE)) {
        return None;
    }
    let [u, v] = gradients(face, area);
    let at_origin = a.uv[0] - Vec2::new(u.dot(a.position), v.dot(a.position));
    let plane = normal.extend(normal.dot(a.position));
    let parts = [plane.to_array(), a.color.to_array(), [u.x, u.y, u.z, v.x], [v.y, v.z, at_origin.x, at_origin.y]];
    let mut numbers = [0; 16];
    numbers.iter_mut().zip(parts.as_flattened()).for_each(|(own, value)| *own = whole::floor(value * STEPS + 0.3));
    numbers[14..].iter_mut().filter(|_| repeats).for_each(|own| *own = own.rem_euclid(STEPS as i32));
    Some(numbers)
}

/// Slides each corner that no shape depends on into a neighbour.
fn collapse(faces: &mut [Option<Face>], points: &[Vec3], is_pinned: &[bool]) {
    let mut round = vec![Vec::new(); points.len()];
    for (index, face) in faces.iter().enumerate() {
        face.iter().flat_map(|face| face.corners).for_each(|point| round[point].push(index));
    }
    let (mut has_moved, mut fan) = (true, Vec::new());
    // A corner that could not go need not be tried again until a face round it changes.
    let mut is_due = vec![true; points.len()];
    while std::mem::take(&mut has_moved) {
        for point in 0..points.len() {
            if is_pinned[point] || !std::mem::take(&mut is_due[point]) {
                continue;
            }
            fan.clear();
            fan.extend(round[point].iter().filter_map(|&own| faces[own]).map(|face| face.opposite(point)));
            let Some(target) = target(point, &fan, points) else { continue };
            fan.iter().for_each(|rim| [is_due[rim.from], is_due[rim.to]] = [true; 2]);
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

fn target(point: usize, fan: &[Rim], points: &[Vec3]) -> Option<usize> {
    let area = |apex: usize, a: usize, b: usize| (points[a] - points[apex]).cross(points[b] - points[apex]);
    let allows = |target: usize, run: usize| {
        let own = || fan.iter().filter(move |rim| rim.run == run);
        let mut starts = own().map(|rim| rim.from).filter(|&a| own().all(|rim| rim.to != a));
        let mut ends = own().map(|rim| rim.to).filter(|&b| own().all(|rim| rim.from != b));
        match [starts.next(), starts.next(), ends.next(), ends.next()] {
            [None, _, None, _] => own().any(|rim| rim.from == target),
            // On the run's border, which must be straight here.
            [Some(a), None, Some(b), None] => {
                let is_between = (points[a] - points[point]).dot(points[b] - points[point]) < 0.0;
                is_between
                    && [a, b].contains(&target)
                    && area(point, a, b).length() < ON_PLANE * points[a].distance(points[b])
            }
            _ => false,
        }
    };
    let stays_flat = |target: usize, &Rim { from: a, to: b, .. }: &Rim| {
        [a, b].contains(&target) || area(target, a, b).dot(area(point, a, b).normalize_or_zero()) > SLIVER_AREA
    };
    let mut neighbours = fan.iter().flat_map(|rim| [rim.from, rim.to]);
    neighbours.find(|&target| fan.iter().all(|rim| allows(target, rim.run) && stays_flat(target, rim)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stages::layout::RoomIndex;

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
