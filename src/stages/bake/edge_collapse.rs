//! Removes the points that the outlines of flat runs of faces do not depend on.

use glam::Vec3;

use crate::support::tolerance::{ON_PLANE, SLIVER_AREA};

/// A triangle of a run. Its corners are indices into points that all the runs share.
#[derive(Clone, Copy)]
pub struct Face {
    pub run: usize,
    pub corners: [usize; 3],
}

/// The edge of a face that is across from one of its corners.
struct OppositeEdge {
    run: usize,
    from: usize,
    to: usize,
}

impl Face {
    fn opposite(self, point: usize) -> OppositeEdge {
        let at = self.corners.iter().position(|&corner| corner == point).unwrap_or(0);
        OppositeEdge { run: self.run, from: self.corners[(at + 1) % 3], to: self.corners[(at + 2) % 3] }
    }
}

/// Collapses each point that no run's outline depends on into a neighbouring point. Faces that vanish become `None`.
pub fn collapse(faces: &mut [Option<Face>], points: &[Vec3], is_pinned: &[bool]) {
    let mut faces_at = vec![Vec::new(); points.len()];
    for (index, face) in faces.iter().enumerate() {
        for point in face.iter().flat_map(|face| face.corners) {
            faces_at[point].push(index);
        }
    }
    // A point that could not be collapsed need not be tried again until one of its faces changes.
    let mut is_dirty = vec![true; points.len()];
    let mut fan = Vec::new();
    let mut has_collapsed = true;
    while has_collapsed {
        has_collapsed = false;
        for point in 0..points.len() {
            if is_pinned[point] || !is_dirty[point] {
                continue;
            }
            is_dirty[point] = false;
            fan.clear();
            fan.extend(faces_at[point].iter().filter_map(|&index| faces[index]).map(|face| face.opposite(point)));
            let Some(target) = collapse_target(point, &fan, points) else { continue };
            for edge in &fan {
                is_dirty[edge.from] = true;
                is_dirty[edge.to] = true;
            }
            for index in std::mem::take(&mut faces_at[point]) {
                match &mut faces[index] {
                    Some(face) if !face.corners.contains(&target) => {
                        face.corners = face.corners.map(|corner| if corner == point { target } else { corner });
                        faces_at[target].push(index);
                    }
                    degenerate => *degenerate = None,
                }
            }
            has_collapsed = true;
        }
    }
}

/// A neighbour that `point` can collapse into without changing a run's outline or flipping a face. `fan` holds the edge
/// opposite `point` in each of its faces.
fn collapse_target(point: usize, fan: &[OppositeEdge], points: &[Vec3]) -> Option<usize> {
    let area = |apex: usize, a: usize, b: usize| (points[a] - points[apex]).cross(points[b] - points[apex]);
    let keeps_outline = |target: usize, run: usize| {
        let edges = || fan.iter().filter(move |edge| edge.run == run);
        let mut starts = edges().map(|edge| edge.from).filter(|&a| edges().all(|edge| edge.to != a));
        let mut ends = edges().map(|edge| edge.to).filter(|&b| edges().all(|edge| edge.from != b));
        match [starts.next(), starts.next(), ends.next(), ends.next()] {
            // The edges form a closed ring, so the point is inside the run.
            [None, _, None, _] => edges().any(|edge| edge.from == target),
            // The edges form one chain, so the point is on the run's outline, which must be straight there.
            [Some(a), None, Some(b), None] => {
                let is_between = (points[a] - points[point]).dot(points[b] - points[point]) < 0.0;
                is_between
                    && [a, b].contains(&target)
                    && area(point, a, b).length() < ON_PLANE * points[a].distance(points[b])
            }
            _ => false,
        }
    };
    let keeps_facing = |target: usize, &OppositeEdge { from: a, to: b, .. }: &OppositeEdge| {
        [a, b].contains(&target) || area(target, a, b).dot(area(point, a, b).normalize_or_zero()) > SLIVER_AREA
    };
    let mut neighbours = fan.iter().flat_map(|edge| [edge.from, edge.to]);
    neighbours.find(|&target| fan.iter().all(|edge| keeps_outline(target, edge.run) && keeps_facing(target, edge)))
}
