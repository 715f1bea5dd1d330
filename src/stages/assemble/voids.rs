//! The edges of a void, where a floor has been left out: the beams that close them, and a gallery's rails.

use glam::Vec3;

use super::assembler::Assembler;
use super::flight_fit::RAIL_SETBACK;
use super::stairs::{OUTER_WALL_COVER, PARTITION_COVER};
use super::{GridPlace, Owner};
use crate::stages::layout::{Boundary, RoomIndex};
use crate::support::grid::{self, Edge, Storey};
use crate::support::tolerance::SAME_SIZE;

impl Assembler<'_, '_> {
    pub fn edge_voids(&mut self) {
        let massing = self.massing;
        for (&storey, floor) in &self.layout.floors {
            let indoors = floor.squares().filter(|&(square, _)| massing.is_indoors(storey, square));
            let uncovered = indoors
                .filter(|&(square, _)| massing.is_void(storey + 1, square) || massing.is_vaulted(storey, square));
            for (square, room) in uncovered {
                for edge in square.edges() {
                    self.close_floor_edge(storey, edge, room);
                }
            }
            let rails = floor.openings().filter(|&(_, boundary)| boundary == Boundary::Rail);
            let on_floor = rails.map(|(edge, _)| if massing.is_void(storey, edge.square) { edge.twin() } else { edge });
            for run in
                grid::runs(on_floor.map(|edge| (edge, [edge.square, edge.beyond()].map(|square| floor.room(square)))))
            {
                let Some(room) = floor.room(run.first.square) else { continue };
                self.rail_along(storey, run, RAIL_SETBACK, Owner::Room(room));
                self.open_side(storey, run, room);
            }
        }
    }

    /// Puts a beam along the top of a storey on one edge of a square that has no floor over it. The beam closes the gap over
    /// a partition, or the edge of the floor beyond.
    fn close_floor_edge(&mut self, storey: Storey, edge: Edge, room: RoomIndex) {
        let massing = self.massing;
        let is_vault = massing.is_vaulted(storey, edge.square);
        let is_thick_below = massing.is_outer(storey, edge);
        let is_thick_above = is_vault || massing.is_outer(storey + 1, edge);
        let is_open_beyond = if is_vault {
            self.continues_vault(storey, edge)
        } else {
            massing.is_void(storey + 1, edge.beyond()) && self.layout.floors[&storey].boundary(edge).is_none()
        };
        if is_open_beyond || (is_thick_below && is_thick_above) {
            return;
        }
        let extra = if is_thick_below || is_thick_above { self.kit.wall_depth / 2.0 + OUTER_WALL_COVER } else { 0.0 };
        let cover = (PARTITION_COVER + extra).max(if extra > 0.0 { self.kit.wall_depth + SAME_SIZE } else { 0.0 });
        let frame = self.frame(storey + 1, edge.middle(), edge.side);
        // The beam stops short of the outer face of a wall that it ends in, and overlaps the next beam round a corner.
        let ends = [(-1.0, edge.side.previous()), (1.0, edge.side.next())].map(|(sign, side)| {
            let ahead = edge.square.beside(side);
            let is_ahead_uncovered = |square| massing.is_void(storey + 1, square) || massing.is_vaulted(storey, square);
            let overlap = match massing.is_outer(storey, edge.square.edge(side)) {
                true => -2.0 * SAME_SIZE,
                false if is_ahead_uncovered(ahead) && is_ahead_uncovered(ahead.beside(edge.side)) => cover - SAME_SIZE,
                false => 0.0,
            };
            frame.to_outer(Vec3::new(sign * (self.size.square / 2.0 + overlap), 0.0, -cover / 2.0))
        });
        self.trimmer(ends, edge.side, Some(cover), GridPlace::edge(storey, edge), Owner::Room(room));
    }
}
