//! The A* search over the polygons of a house's navigation mesh.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use super::funnel::CorridorEdge;
use super::nearest::{NavPoint, nearest_on_edge};
use crate::format::sidecar::HouseNavmesh;

/// Two heights that differ by less than this many metres count as equal.
pub const HEIGHT_TOLERANCE: f32 = 0.005;

/// The chain of polygons that a path runs through.
pub struct Corridor {
    /// The indices of the polygons, from the start to the goal.
    pub polygons: Vec<usize>,
    /// The edge between each polygon and the next.
    pub edges: Vec<CorridorEdge>,
}

/// The cheapest known way to one polygon.
#[derive(Clone, Copy)]
struct Node {
    /// The distance walked from the start to `point`.
    cost: f32,
    /// The point at which the way enters the polygon.
    point: Vec3,
    /// The previous polygon, and the edge of it that the way crosses. The start has none.
    previous: Option<(usize, [Vec3; 2])>,
    /// Whether the search has expanded this node, so that its cost is final.
    is_closed: bool,
}

/// Finds a corridor between two points that passes through no door for which `is_impassable` is true.
///
/// Only the edge between the two rooms in such a doorway is closed. So a body can walk up to the door, and a body that
/// is in the doorway can step back out of it.
pub fn find_corridor(
    mesh: &HouseNavmesh,
    from: NavPoint,
    to: NavPoint,
    is_impassable: impl Fn(u32) -> bool,
) -> Option<Corridor> {
    let mut nodes = vec![None::<Node>; mesh.polygons.len()];
    nodes[from.polygon] = Some(Node { cost: 0.0, point: from.point, previous: None, is_closed: false });
    // The heap is keyed by the bits of each estimate. Floats that are not negative sort in the same order as their
    // bits.
    let mut open = BinaryHeap::from([Reverse((0, from.polygon))]);
    loop {
        let Reverse((_, current)) = open.pop()?;
        let Some(node) = nodes[current].as_mut().filter(|node| !node.is_closed) else { continue };
        node.is_closed = true;
        if current == to.polygon {
            return Some(trace_back(mesh, &nodes, current));
        }
        let node = *node;
        let polygon = &mesh.polygons[current];
        for (edge, neighbor) in mesh.edges(current) {
            let Some(next) = neighbor else { continue };
            let is_blocked = polygon.door.is_some_and(&is_impassable) && mesh.polygons[next].room != polygon.room;
            let point = nearest_on_edge(edge, node.point);
            let cost = node.cost + node.point.distance(point);
            if !is_blocked && nodes[next].is_none_or(|known| !known.is_closed && cost < known.cost) {
                nodes[next] = Some(Node { cost, point, previous: Some((current, edge)), is_closed: false });
                let estimate = cost + point.distance(to.point);
                open.push(Reverse((estimate.to_bits(), next)));
            }
        }
    }
}

/// Builds the corridor by following each node's `previous` from the goal's polygon back to the start.
fn trace_back(mesh: &HouseNavmesh, nodes: &[Option<Node>], goal: usize) -> Corridor {
    let mut corridor = Corridor { polygons: vec![goal], edges: Vec::new() };
    let mut current = goal;
    while let Some((previous, [right, left])) = nodes[current].and_then(|node| node.previous) {
        let may_change_slope = !is_horizontal(mesh, previous) || !is_horizontal(mesh, current);
        let [near, far] = [previous, current].map(|polygon| &mesh.polygons[polygon]);
        let is_doorway = near.door.is_some() && near.room != far.room;
        corridor.edges.push(CorridorEdge { left, right, needs_waypoint: may_change_slope || is_doorway });
        corridor.polygons.push(previous);
        current = previous;
    }
    corridor.polygons.reverse();
    corridor.edges.reverse();
    corridor
}

fn is_horizontal(mesh: &HouseNavmesh, polygon: usize) -> bool {
    mesh.edges(polygon).all(|([from, to], _)| (from.y - to.y).abs() < HEIGHT_TOLERANCE)
}
