//! Which of a house's openings its navigation mesh leads through.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};

use crate::format::shapes::Aabb;
use crate::format::sidecar::{RoomId, Walkway};
use crate::stages::assemble::{Aperture, ApertureKind, Assembly};

/// Metres from an opening to an edge of the mesh that lies in it. Edges are rounded to a grain.
const IN_OPENING: f32 = 0.05;

/// A part of one room's floor that is in one piece, named by its first tile.
type Island = usize;

/// The ways that the mesh does not cross from the main floor of one room to that of the other, or to the street. They are
/// indices into the assembly's apertures. With none, every room is reached from every door.
pub fn blocked(mesh: &Walkway, assembly: &Assembly) -> Vec<usize> {
    let islands = islands(mesh);
    let crossings = crossings(mesh, assembly, &islands);
    let mut merits = BTreeMap::<Island, (usize, f32)>::new();
    for (tile, &island) in islands.iter().enumerate().filter(|&(tile, _)| mesh.tiles[tile].door.is_none()) {
        merits.entry(island).or_default().1 += bounds(mesh, tile).size().xz().element_product();
    }
    for island in crossings.values().flatten().flatten() {
        merits.entry(*island).and_modify(|(ways, _)| *ways += 1);
    }
    // A room's main floor is the one with the most ways, and else the largest.
    let mut by_merit = Vec::from_iter(merits);
    by_merit.sort_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let main: BTreeMap<RoomId, Island> =
        by_merit.into_iter().map(|(island, _)| (mesh.tiles[island].room, island)).collect();
    let leads_on = |way: &Aperture, island: Island| match mesh.tiles[island].room {
        RoomId::OUTDOORS => way.path.last().is_some_and(|exit| {
            let mut tiles = (0..islands.len()).filter(|&tile| islands[tile] == island);
            tiles.any(|tile| covers(bounds(mesh, tile), *exit))
        }),
        room => main.get(&room) == Some(&island),
    };
    let is_crossed = |index: usize, way: &Aperture| {
        crossings.get(&index).into_iter().flatten().any(|sides| sides.iter().all(|&island| leads_on(way, island)))
    };
    let ways = assembly.apertures.iter().enumerate().filter(|(_, way)| way.kind != ApertureKind::Window);
    ways.filter(|&(index, way)| !is_crossed(index, way)).map(|(index, _)| index).collect()
}

pub fn bounds(mesh: &Walkway, tile: usize) -> Aabb {
    Aabb::around(mesh.edges(tile).map(|([corner, _], _)| corner))
}

/// Seen from above.
fn covers(bounds: Aabb, point: Vec3) -> bool {
    bounds.grown(IN_OPENING).contains(point.with_y(bounds.min.y))
}

/// For each tile.
fn islands(mesh: &Walkway) -> Vec<Island> {
    let mut islands = vec![None; mesh.tiles.len()];
    for first in 0..mesh.tiles.len() {
        let mut pending = vec![first];
        while let Some(tile) = pending.pop() {
            if islands[tile].is_none() && mesh.tiles[tile].room == mesh.tiles[first].room {
                islands[tile] = Some(first);
                pending.extend(mesh.edges(tile).filter_map(|(_, beyond)| beyond));
            }
        }
    }
    islands.into_iter().flatten().collect()
}

/// For each aperture that the mesh crosses, the pairs of islands that it joins there.
fn crossings(mesh: &Walkway, assembly: &Assembly, islands: &[Island]) -> BTreeMap<usize, Vec<[Island; 2]>> {
    let mut between = BTreeMap::<[RoomId; 2], Vec<usize>>::new();
    for (index, way) in assembly.apertures.iter().enumerate().filter(|(_, way)| way.kind != ApertureKind::Window) {
        let rooms =
            [Some(way.from), way.to].map(|room| room.map_or(RoomId::OUTDOORS, |room| RoomId::from_index(room.0)));
        between.entry(rooms).or_default().push(index);
    }
    let mut crossings = BTreeMap::<usize, Vec<[Island; 2]>>::new();
    for tile in 0..mesh.tiles.len() {
        for ([from, to], beyond) in mesh.edges(tile).filter_map(|(edge, beyond)| Some((edge, beyond?))) {
            let ways = between.get(&[tile, beyond].map(|side| mesh.tiles[side].room)).into_iter().flatten();
            for &way in ways.filter(|&&way| covers(assembly.apertures[way].bounds, from.midpoint(to))) {
                let (known, sides) = (crossings.entry(way).or_default(), [islands[tile], islands[beyond]]);
                known.extend((!known.contains(&sides)).then_some(sides));
            }
        }
    }
    crossings
}
