//! Joins rectangles of floor into a navigation mesh, in which neighbouring polygons share whole edges.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use crate::format::sidecar::{HouseNavmesh, NavCorner, NavPoly, RoomId};
use crate::stages::assemble::Tier;
use crate::support::geometry::{Patch, metres};

/// A rectangle of floor, which may slope along one axis.
pub struct FloorRect {
    pub patch: Patch,
    /// The tier of each corner. Two rectangles meet at a point only if they agree on its tier. A doorstep counts as
    /// the ground floor.
    pub tiers: [Tier; 4],
    /// The height of each corner, in metres.
    pub heights: [f32; 4],
    pub room: RoomId,
    /// The index of the door whose threshold this is, if any.
    pub door: Option<u32>,
}

/// Vertex indices by tier and by position in millimetres. Each map's order makes a line along one axis a range of
/// keys.
struct VertexIndex {
    by_xz: BTreeMap<(Tier, [i32; 2]), u32>,
    by_zx: BTreeMap<(Tier, [i32; 2]), u32>,
}

impl VertexIndex {
    /// The vertices on an axis-aligned line, in order from `from` to `to`, with both ends.
    fn on_line(&self, tier: Tier, from: IVec2, to: IVec2) -> Vec<u32> {
        let low = from.min(to);
        let high = from.max(to);
        let found = if from.x == to.x {
            self.by_xz.range((tier, low.into())..=(tier, high.into()))
        } else {
            self.by_zx.range((tier, low.yx().into())..=(tier, high.yx().into()))
        };
        let mut vertices: Vec<u32> = found.map(|(_, &vertex)| vertex).collect();
        if from.cmpgt(to).any() {
            vertices.reverse();
        }
        vertices
    }

    /// The vertices round a rectangle: its corners, and the corners of other rectangles that lie on its edges.
    fn ring(&self, rect: &FloorRect) -> Vec<u32> {
        let corners = rect.patch.corners();
        let mut ring = Vec::new();
        for this in 0..4 {
            let next = (this + 1) % 4;
            let tier = rect.tiers[this];
            // An edge between two tiers is the side of a flight. Nothing joins it, so only its first corner is
            // needed.
            let end = if rect.tiers[next] == tier { corners[next] } else { corners[this] };
            let mut on_edge = self.on_line(tier, corners[this], end);
            // The edge's last vertex is the first of the next edge.
            on_edge.truncate((on_edge.len() - 1).max(1));
            ring.extend(on_edge);
        }
        ring
    }
}

/// Makes a polygon of each rectangle, and links each edge to the polygon on its other side. There are no T-junctions.
pub fn stitch(rects: &[FloorRect], exits: Vec<Vec3>) -> HouseNavmesh {
    let mut vertices = Vec::new();
    let mut by_xz = BTreeMap::<(Tier, [i32; 2]), u32>::new();
    for rect in rects {
        for ((corner, tier), height) in rect.patch.corners().into_iter().zip(rect.tiers).zip(rect.heights) {
            by_xz.entry((tier, corner.into())).or_insert_with(|| {
                vertices.push(metres(corner).extend(height).xzy());
                vertices.len() as u32 - 1
            });
        }
    }
    let by_zx = by_xz.iter().map(|(&(tier, [x, z]), &vertex)| ((tier, [z, x]), vertex)).collect();
    let index = VertexIndex { by_xz, by_zx };

    let rings: Vec<Vec<u32>> = rects.iter().map(|rect| index.ring(rect)).collect();
    let poly_of_edge: BTreeMap<(u32, u32), u32> =
        rings.iter().zip(0..).flat_map(|(ring, poly)| edges(ring).map(move |edge| (edge, poly))).collect();
    let poly = |(rect, ring): (&FloorRect, &Vec<u32>)| {
        let corner = |(vertex, next)| NavCorner { vertex, neighbor: poly_of_edge.get(&(next, vertex)).copied() };
        NavPoly { room: rect.room, door: rect.door, corners: edges(ring).map(corner).collect() }
    };
    HouseNavmesh { vertices, polygons: rects.iter().zip(&rings).map(poly).collect(), exits }
}

/// Each vertex of a ring, with the vertex that follows it.
fn edges(ring: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// Removes the polygons that cannot be reached from the street, such as pockets behind furniture. `mesh` must have been
/// stitched from `rects`.
pub fn without_unreachable(rects: Vec<FloorRect>, mesh: HouseNavmesh) -> HouseNavmesh {
    let mut pending: Vec<usize> =
        (0..mesh.polygons.len()).filter(|&poly| mesh.polygons[poly].room == RoomId::OUTDOORS).collect();
    let mut reached: BTreeSet<usize> = pending.iter().copied().collect();
    while let Some(poly) = pending.pop() {
        for neighbour in mesh.edges(poly).filter_map(|(_, neighbour)| neighbour) {
            if reached.insert(neighbour) {
                pending.push(neighbour);
            }
        }
    }
    if reached.len() == rects.len() {
        return mesh;
    }
    let kept = rects.into_iter().enumerate().filter_map(|(poly, rect)| reached.contains(&poly).then_some(rect));
    stitch(&Vec::from_iter(kept), mesh.exits)
}
