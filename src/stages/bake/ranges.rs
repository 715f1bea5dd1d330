//! Where each room's triangles lie in the primitives of `lod0`'s `rooms`.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3Swizzles;

use super::BakedHouse;
use crate::format::shapes::Aabb;
use crate::format::sidecar::{IndexRange, Piece};

/// Triangles. One more piece must save drawing this many, at the least.
const PIECE_COST: f32 = 4.0;
/// Metres across the view through a window, about.
const BEAM_WIDTH: f32 = 0.5;

/// The rooms' surfaces, in their order and cut into runs. There is a primitive for each material, which holds the same order.
pub fn pieces(houses: &[BakedHouse]) -> Vec<Piece> {
    let surfaces = houses.iter().flat_map(|house| {
        house.levels[0].iter().filter_map(move |surface| Some((house.room_id(surface.room?), surface)))
    });
    let materials: BTreeSet<_> = surfaces.clone().map(|(_, surface)| surface.material).collect();
    let mut next: BTreeMap<_, _> = materials.into_iter().zip((0..).map(|primitive| (primitive, 0))).collect();
    let mut pieces = Vec::new();
    for (room, surface) in surfaces {
        let faces: Vec<Aabb> =
            surface.mesh.faces().map(|face| Aabb::around(face.map(|vertex| vertex.position))).collect();
        // A piece costs more in a dense model, so that their number grows more slowly than the triangles'.
        let piece_cost = PIECE_COST.max((faces.len() as f32).sqrt() / 2.0);
        split(&faces, piece_cost, &mut |bounds, triangles| {
            let ((primitive, first), count) = (next[&surface.material], 3 * triangles as u32);
            next.insert(surface.material, (primitive, first + count));
            pieces.push(Piece { room, bounds, range: IndexRange { primitive, first, count } });
        });
    }
    pieces
}

/// Cuts a run of triangles in two for as long as that saves more than it costs. A beam meets a box as often as the
/// box's surface is large.
fn split(faces: &[Aabb], piece_cost: f32, keep: &mut impl FnMut(Aabb, usize)) {
    let cost = |bounds: Aabb, triangles: usize| {
        let size = bounds.size() + BEAM_WIDTH;
        size.dot(size.yzx()) * (triangles as f32 + piece_cost)
    };
    let grow = |bounds: &mut Aabb, &face: &Aabb| {
        *bounds = bounds.union(face);
        Some(*bounds)
    };
    let tails: Vec<Aabb> = faces.iter().rev().scan(Aabb::EMPTY, grow).collect();
    let Some((&whole, tails)) = tails.split_last() else { return };
    let cuts = (1..).zip(faces.iter().scan(Aabb::EMPTY, grow).zip(tails.iter().rev()));
    let costs = cuts.map(|(cut, (head, &tail))| (cut, cost(head, cut) + cost(tail, faces.len() - cut)));
    // Not near an end, so that the depth stays small.
    let even = costs.filter(|&(cut, _)| cut.min(faces.len() - cut) * 16 >= faces.len());
    match even.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 < cost(whole, faces.len())) {
        Some((cut, _)) => [&faces[..cut], &faces[cut..]].into_iter().for_each(|part| split(part, piece_cost, keep)),
        None => keep(whole, faces.len()),
    }
}

pub fn of_rooms(rooms: usize, pieces: &[Piece]) -> Vec<Vec<IndexRange>> {
    let mut ranges = vec![BTreeMap::<u32, IndexRange>::new(); rooms];
    for Piece { room, range, .. } in pieces {
        ranges[room.index()].entry(range.primitive).or_insert(IndexRange { count: 0, ..*range }).count += range.count;
    }
    ranges.into_iter().map(|ranges| ranges.into_values().collect()).collect()
}
