//! Chooses the tiles that a town has ground on.

use glam::IVec2;

use super::lots::Lot;
use super::ways::Ways;
use crate::format::cell::CellId;
use crate::format::json::tile::WayKind;
use crate::support::geometry::{Extent, split_segment};
use crate::support::sorted::SortedSet;

/// The least ground beyond a house, and beyond a way's edge, in metres.
const HOUSE_MARGIN: f64 = 24.0;
const WAY_MARGIN: f64 = 12.0;
/// A gap of up to this many tiles between two tiles is filled, so that a park does not become a hole.
const MAX_GAP: i8 = 2;
const NEIGHBOURS: [[i8; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// The tiles under the houses and the ways and round them. They are all joined to each other by their sides.
pub fn tiles(lots: &[Lot], ways: &Ways) -> SortedSet<CellId> {
    let mut tiles: SortedSet<CellId> = lots.iter().flat_map(|lot| lot.bounds.grown(HOUSE_MARGIN).cells()).collect();
    for way in ways.all() {
        let parts = way.segments().flat_map(|segment| split_segment(segment, WAY_MARGIN));
        tiles.extend(parts.flat_map(|part| Extent::around(part).grown(way.width / 2.0 + WAY_MARGIN).cells()));
        if way.kind == WayKind::Square {
            tiles.extend(Extent::around(way.points.iter().copied()).cells());
        }
    }
    tiles.extend(gaps(&tiles));
    join_islands(&mut tiles);
    tiles
}

fn gaps(tiles: &SortedSet<CellId>) -> Vec<CellId> {
    let mut gaps = Vec::new();
    for &tile in tiles {
        for [x, z] in [[1, 0], [0, 1]] {
            let ahead: Vec<CellId> =
                (1..=MAX_GAP + 1).filter_map(|steps| tile.offset([x * steps, z * steps])).collect();
            gaps.extend(&ahead[..ahead.iter().position(|other| tiles.contains(other)).unwrap_or(0)]);
        }
    }
    gaps
}

/// Adds a line of tiles from each island to the nearest tile of those before it. Only streets that do not meet, and
/// doors that no path was found to, leave islands.
fn join_islands(tiles: &mut SortedSet<CellId>) {
    let place = |tile: CellId| IVec2::new(tile.i.into(), tile.j.into());
    let mut joined = SortedSet::<CellId>::new();
    for first in Vec::from_iter(tiles.iter().copied()) {
        if joined.contains(&first) {
            continue;
        }
        let nearest = joined.iter().map(|&tile| place(tile)).min_by_key(|&tile| tile.distance_squared(place(first)));
        let mut at = place(first);
        while let Some(left) = nearest.map(|nearest| nearest - at).filter(|&left| left != IVec2::ZERO) {
            at += if left.x.abs() > left.y.abs() { IVec2::X } else { IVec2::Y } * left.signum();
            tiles.insert(CellId { i: at.x as i8, j: at.y as i8 });
        }
        let mut pending = vec![first];
        while let Some(tile) = pending.pop() {
            if tiles.contains(&tile) && joined.insert(tile) {
                pending.extend(NEIGHBOURS.into_iter().filter_map(|offset| tile.offset(offset)));
            }
        }
    }
}
