//! The mesh of the backdrop round a bake's ground tiles.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::bevy::vec3;
use crate::runtime::{CELL_SIZE, CellId, HeightMap};

/// How far the backdrop extends from the camera, or from the tiles, in metres.
pub const REACH: f32 = 4000.0;
/// The least distance between the mesh's lines, in metres. It divides a tile's side.
const MIN_SPACING: f32 = 4.0;
/// The most lines that cross the town along one axis, unless that would put them more than a tile apart.
const MAX_LINES: f32 = 160.0;
/// The factor by which each gap between lines is wider than the last, beyond the town.
const GROWTH: f32 = 1.25;
/// How far the mesh's edge reaches in under a tile, and as far down, in metres. It closes the crack between the two.
const TUCK: f32 = 4.0;
/// How far the underlay is below all the ground, in metres. It must not show in a cellar.
const UNDERLAY_DEPTH: f32 = 20.0;

/// Triangulates all that the tiles do not cover. Gives the position and normal of each triangle's corners.
///
/// `flat_height` is the height of every triangle in a town that has no height map.
pub fn triangles(
    tiles: &BTreeMap<CellId, [[f64; 3]; 2]>,
    map: Option<&HeightMap>,
    flat_height: f32,
) -> Vec<(Vec3, Vec3)> {
    let height = |at: Vec2| map.map_or(flat_height, |map| map.height(at.x.into(), at.y.into()) as f32);
    let vertex = |at: Vec2| {
        let [x, z] = [Vec2::X, Vec2::Y].map(|axis| height(at - axis * MIN_SPACING) - height(at + axis * MIN_SPACING));
        (at.extend(height(at)).xzy(), Vec3::new(x, 2.0 * MIN_SPACING, z).normalize())
    };
    let is_tiled = |at: Vec2| CellId::at(at.extend(0.0).xzy()).is_some_and(|id| tiles.contains_key(&id));
    let origins = tiles.keys().fold(Rect::EMPTY, |bounds, id| bounds.union_point(vec3(id.origin()).xz()));
    let [xs, zs] = [0, 1].map(|axis| lines(origins.min[axis], origins.max[axis] + CELL_SIZE as f32));

    let mut vertices = Vec::new();
    for (&[north, south], &[west, east]) in zs.array_windows().flat_map(|z| xs.array_windows().map(move |x| (z, x))) {
        let corners = [[west, north], [west, south], [east, south], [east, north]].map(Vec2::from);
        if is_tiled(corners[0].midpoint(corners[2])) {
            continue;
        }
        vertices.extend([0, 1, 2, 0, 2, 3].map(|corner| vertex(corners[corner])));
        for side in 0..4 {
            let [from, to] = [corners[side], corners[(side + 1) % 4]];
            let outward = (to - from).normalize().perp();
            if is_tiled(from.midpoint(to) + outward) {
                let tucked = |(position, normal): (Vec3, Vec3)| (position + outward.extend(-1.0).xzy() * TUCK, normal);
                let [from, to] = [from, to].map(vertex);
                vertices.extend([from, tucked(from), tucked(to), from, tucked(to), to]);
            }
        }
    }

    // Where a tile's edge is higher than the mesh, an underlay shows through the gap instead of the sky.
    let heights = vertices.iter().map(|(position, _)| position.y).chain(tiles.values().map(|[min, _]| min[1] as f32));
    let depth = heights.fold(f32::MAX, f32::min) - UNDERLAY_DEPTH;
    let Rect { min, max } = origins.inflate(REACH);
    let corners = [min, Vec2::new(min.x, max.y), max, Vec2::new(max.x, min.y)];
    vertices.extend([0, 1, 2, 0, 2, 3].map(|corner| (corners[corner].extend(depth).xzy(), Vec3::Y)));
    vertices
}

/// The mesh's lines along one axis, for tiles that lie from `min` to `max`. Every edge of a tile is on a line.
fn lines(min: f32, max: f32) -> Vec<f32> {
    let mut spacing = MIN_SPACING;
    while (max - min) / spacing > MAX_LINES && spacing < CELL_SIZE as f32 {
        spacing *= 2.0;
    }
    let mut lines: Vec<f32> = (0..=((max - min) / spacing) as u32).map(|line| min + line as f32 * spacing).collect();
    let mut offset = 0.0;
    while offset < REACH {
        offset += spacing;
        spacing *= GROWTH;
        lines.extend([min - offset, max + offset]);
    }
    lines.sort_by(f32::total_cmp);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_surround_faces_up_and_lies_only_below_the_tiles() {
        let tiles = [(0, 0), (2, 1)].map(|(i, j)| (CellId { i, j }, [[0.0; 3]; 2])).into();
        let corners = triangles(&tiles, None, 0.0);
        let heights_at = |x: f32| {
            let point = Vec2::new(x, 30.7);
            let holds = |&&[a, b, c]: &&[(Vec3, Vec3); 3]| {
                [(a, b), (b, c), (c, a)]
                    .iter()
                    .all(|(from, to)| (to.0 - from.0).xz().perp_dot(point - from.0.xz()) < 0.0)
            };
            let covering = corners.as_chunks().0.iter().filter(holds);
            covering
                .map(|[a, b, c]| a.0.y.min(b.0.y).min(c.0.y))
                .filter(|&height| height > -UNDERLAY_DEPTH)
                .collect::<Vec<_>>()
        };
        assert_eq!([-900.0, 1.0, 33.0, 65.0].map(heights_at), [vec![0.0], vec![-TUCK], vec![], vec![0.0]]);
    }
}
