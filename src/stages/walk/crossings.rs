//! Finds which of a house's openings its navigation mesh leads through.

use glam::{Vec3, Vec3Swizzles};

use crate::format::shapes::Aabb;
use crate::format::sidecar::{HouseNavmesh, RoomId};
use crate::stages::assemble::{Aperture, Assembly};
use crate::stages::layout::RoomIndex;
use crate::support::sorted::{SortedMap, StableSort};

/// How far outside a box a point of the mesh may be and still count as in it, in metres. The mesh's corners are rounded
/// to a grid, so they do not lie exactly in an opening.
const SNAP_TOLERANCE: f32 = 0.05;

/// A connected part of one room's floor, named by the index of its first polygon.
type Island = usize;

/// For each aperture that the mesh crosses, the pairs of islands that the mesh joins there.
type Crossings = SortedMap<usize, Vec<[Island; 2]>>;

/// The openings that the body cannot pass, as indices into the assembly's apertures. The mesh must cross each opening
/// from the main island of one room to that of the other, or to the street. If it crosses them all, then every room can
/// be reached from every door.
pub fn blocked(mesh: &HouseNavmesh, assembly: &Assembly) -> Vec<usize> {
    let islands = islands(mesh);
    let crossings = crossings(mesh, assembly, &islands);
    let main_islands = main_islands(mesh, &islands, &crossings);
    let leads_on = |aperture: &Aperture, island: Island| match mesh.polygons[island].room {
        RoomId::OUTDOORS => aperture.path.last().is_some_and(|exit| {
            let mut polys = (0..islands.len()).filter(|&poly| islands[poly] == island);
            polys.any(|poly| covers(poly_bounds(mesh, poly), *exit))
        }),
        room => main_islands.get(&room) == Some(&island),
    };
    let is_crossed = |index: usize, aperture: &Aperture| {
        let mut pairs = crossings.get(&index).into_iter().flatten();
        pairs.any(|sides| sides.iter().all(|&island| leads_on(aperture, island)))
    };
    walkable_apertures(assembly)
        .filter(|&(index, aperture)| !is_crossed(index, aperture))
        .map(|(index, _)| index)
        .collect()
}

pub fn poly_bounds(mesh: &HouseNavmesh, poly: usize) -> Aabb {
    Aabb::around(mesh.edges(poly).map(|([corner, _], _)| corner))
}

/// The apertures that a body is meant to pass, each with its index.
fn walkable_apertures<'a>(assembly: &'a Assembly) -> impl Iterator<Item = (usize, &'a Aperture)> {
    assembly.apertures.iter().enumerate().filter(|(_, aperture)| aperture.kind.is_way())
}

/// Whether a point is in a box, when both are seen from above.
fn covers(bounds: Aabb, point: Vec3) -> bool {
    bounds.grown(SNAP_TOLERANCE).contains(point.with_y(bounds.min.y))
}

/// The island that each polygon belongs to.
fn islands(mesh: &HouseNavmesh) -> Vec<Island> {
    let mut islands = vec![None; mesh.polygons.len()];
    for first in 0..mesh.polygons.len() {
        let mut pending = vec![first];
        while let Some(poly) = pending.pop() {
            if islands[poly].is_none() && mesh.polygons[poly].room == mesh.polygons[first].room {
                islands[poly] = Some(first);
                pending.extend(mesh.edges(poly).filter_map(|(_, neighbour)| neighbour));
            }
        }
    }
    islands.into_iter().flatten().collect()
}

/// Each room's main island, which is the one with the most crossings. A tie goes to the larger island.
fn main_islands(mesh: &HouseNavmesh, islands: &[Island], crossings: &Crossings) -> SortedMap<RoomId, Island> {
    #[derive(Default)]
    struct Score {
        crossings: usize,
        area: f32,
    }

    let mut scores = SortedMap::<Island, Score>::new();
    for (poly, &island) in islands.iter().enumerate().filter(|&(poly, _)| mesh.polygons[poly].door.is_none()) {
        scores.entry(island).or_default().area += poly_bounds(mesh, poly).size().xz().element_product();
    }
    for island in crossings.values().flatten().flatten() {
        if let Some(score) = scores.get_mut(island) {
            score.crossings += 1;
        }
    }
    // The best island of each room comes last, and so replaces the others in the map.
    let mut ranked = Vec::from_iter(scores);
    ranked.stable_sort_by(|(_, a), (_, b)| a.crossings.cmp(&b.crossings).then(a.area.total_cmp(&b.area)));
    ranked.into_iter().map(|(island, _)| (mesh.polygons[island].room, island)).collect()
}

fn crossings(mesh: &HouseNavmesh, assembly: &Assembly, islands: &[Island]) -> Crossings {
    let room_id = |room: RoomIndex| RoomId::from_index(room.0);
    let mut apertures_between = SortedMap::<[RoomId; 2], Vec<usize>>::new();
    for (index, aperture) in walkable_apertures(assembly) {
        let rooms = [room_id(aperture.from), aperture.to.map_or(RoomId::OUTDOORS, room_id)];
        apertures_between.entry(rooms).or_default().push(index);
    }
    let mut crossings = Crossings::new();
    for poly in 0..mesh.polygons.len() {
        for ([from, to], neighbour) in mesh.edges(poly) {
            let Some(neighbour) = neighbour else { continue };
            let rooms = [mesh.polygons[poly].room, mesh.polygons[neighbour].room];
            let sides = [islands[poly], islands[neighbour]];
            for &aperture in apertures_between.get(&rooms).into_iter().flatten() {
                if covers(assembly.apertures[aperture].bounds, from.midpoint(to)) {
                    let known = crossings.entry(aperture).or_default();
                    if !known.contains(&sides) {
                        known.push(sides);
                    }
                }
            }
        }
    }
    crossings
}
