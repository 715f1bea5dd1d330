//! Finds where each room's triangles lie in the index buffers of `lod0`'s `rooms` mesh, and splits them into clusters
//! that can be culled separately.

use glam::Vec3Swizzles;

use super::BakedHouse;
use crate::format::shapes::Aabb;
use crate::format::sidecar::{IndexRange, TriangleCluster};
use crate::input::kit::MaterialId;
use crate::support::parallel;
use crate::support::sorted::{SortedMap, SortedSet};

/// The least cost of a cluster, in triangles. A split is made only if it saves drawing more than the new cluster costs.
const MIN_CLUSTER_COST: f32 = 4.0;
/// The typical width of the view through a window, in metres.
const BEAM_WIDTH: f32 = 0.5;
/// Each side of a split gets at least one in this many of the triangles, which keeps the recursion shallow.
const MAX_IMBALANCE: usize = 16;

/// Splits the surfaces of the rooms into clusters of consecutive triangles. The `rooms` mesh has a primitive for each
/// material, and each primitive holds its surfaces in the order that they are visited here.
pub fn clusters(houses: &[BakedHouse]) -> Vec<TriangleCluster> {
    let surfaces = houses.iter().flat_map(|house| &house.levels[0]).filter(|surface| surface.room.is_some());
    let materials: SortedSet<_> = surfaces.map(|surface| surface.material).collect();
    let mut next_indices = vec![0; materials.len()];
    let primitives: SortedMap<_, u32> = materials.into_iter().zip(0..).collect();
    let mut clusters = parallel::map(houses, |house| clusters_of_house(house, &primitives)).concat();
    for TriangleCluster { range, .. } in &mut clusters {
        let next_index = &mut next_indices[range.primitive as usize];
        range.first = *next_index;
        *next_index += range.count;
    }
    clusters
}

/// One house's clusters, with each range starting at 0.
fn clusters_of_house(house: &BakedHouse, primitives: &SortedMap<MaterialId, u32>) -> Vec<TriangleCluster> {
    let mut clusters = Vec::new();
    let mut faces = Vec::new();
    for surface in &house.levels[0] {
        let Some(room) = surface.room.map(|room| house.room_id(room)) else { continue };
        let primitive = primitives[&surface.material];
        faces.clear();
        faces.extend(surface.mesh.faces().map(|face| Aabb::around(face.map(|vertex| vertex.position))));
        // A cluster costs more in a dense model, so that the number of clusters grows more slowly than that of
        // triangles.
        let cluster_cost = MIN_CLUSTER_COST.max((faces.len() as f32).sqrt() / 2.0);
        split(&faces, cluster_cost, &mut |bounds, triangles| {
            let range = IndexRange { primitive, first: 0, count: 3 * triangles as u32 };
            clusters.push(TriangleCluster { room, bounds, range });
        });
    }
    clusters
}

/// Splits a list of triangles in two for as long as that saves more than it costs, and gives `emit` the bounds and the
/// length of each cluster. It uses the surface area heuristic: a beam hits a box in proportion to the box's area.
fn split(faces: &[Aabb], cluster_cost: f32, emit: &mut impl FnMut(Aabb, usize)) {
    let cost = |bounds: Aabb, triangles: usize| {
        let size = bounds.size() + BEAM_WIDTH;
        size.dot(size.yzx()) * (triangles as f32 + cluster_cost)
    };
    let grow = |bounds: &mut Aabb, &face: &Aabb| {
        *bounds = bounds.union(face);
        Some(*bounds)
    };
    let heads = faces.iter().scan(Aabb::EMPTY, grow);
    let tails: Vec<Aabb> = faces.iter().rev().scan(Aabb::EMPTY, grow).collect();
    let Some((&whole, tails)) = tails.split_last() else { return };
    let cuts = (1..).zip(heads.zip(tails.iter().rev()));
    let costs = cuts.map(|(cut, (head, &tail))| (cut, cost(head, cut) + cost(tail, faces.len() - cut)));
    let balanced = costs.filter(|&(cut, _)| cut.min(faces.len() - cut) * MAX_IMBALANCE >= faces.len());
    match balanced.min_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((cut, split_cost)) if split_cost < cost(whole, faces.len()) => {
            split(&faces[..cut], cluster_cost, emit);
            split(&faces[cut..], cluster_cost, emit);
        }
        _ => emit(whole, faces.len()),
    }
}

/// Joins the clusters of each room into one index range for each primitive.
pub fn of_rooms(room_count: usize, clusters: &[TriangleCluster]) -> Vec<Vec<IndexRange>> {
    let mut ranges = vec![SortedMap::<u32, IndexRange>::new(); room_count];
    for TriangleCluster { room, range, .. } in clusters {
        let joined = ranges[room.index()].entry(range.primitive).or_insert(IndexRange { count: 0, ..*range });
        joined.count += range.count;
    }
    ranges.into_iter().map(|ranges| ranges.into_values().collect()).collect()
}
