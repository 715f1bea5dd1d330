//! What must hold of any layout.

use super::stairs::{Access, access};
use super::{Boundary, Layout, Room, RoomIndex};
use crate::input::plan::Massing;
use crate::support::grid::{self, SquareSet};
use crate::support::sorted::SortedSet;

impl Layout {
    /// Checks the rules that hold for every layout. An error describes the first rule that is broken.
    pub fn validate(&self, massing: &Massing) -> Result<(), String> {
        self.rooms_tile_each_storey(massing)?;
        self.ways_are_clear()?;
        match self.first_unlinked_room() {
            Some(room) => Err(format!("no way leads to {} on storey {}", room.anchor, room.storey)),
            None => Ok(()),
        }
    }

    fn rooms_tile_each_storey(&self, massing: &Massing) -> Result<(), String> {
        for (&storey, floor) in &self.floors {
            let rooms = self.rooms.iter().enumerate().filter(|(_, room)| room.storey == storey);
            let mut tiles: Vec<_> =
                rooms.flat_map(|(i, room)| room.squares.iter().map(move |&square| (square, RoomIndex(i)))).collect();
            tiles.sort();
            let floors = floor.squares().filter(|&(square, _)| !massing.is_void(storey, square));
            if !tiles.iter().copied().eq(floors) || !floor.squares().map(|tile| tile.0).eq(massing.squares(storey)) {
                return Err(format!("the rooms do not tile storey {storey}"));
            }
        }
        match self.rooms.iter().find(|room| grid::islands(&room.squares).len() != 1) {
            Some(room) => Err(format!("the room at {} is not in one piece", room.anchor)),
            None => Ok(()),
        }
    }

    fn ways_are_clear(&self) -> Result<(), String> {
        for (&storey, floor) in &self.floors {
            let mut swept = SortedSet::new();
            for (edge, boundary) in floor.openings() {
                if boundary.is_way() && access(&self.stairs, storey, edge) == Access::Blocked {
                    return Err(format!("the way through {edge} opens on a flight"));
                }
                if let Boundary::Door(swing) = boundary
                    && floor.room(swing.into).is_some()
                    && (self.stair_at(storey, swing.into).is_some() || !swept.insert(swing.into))
                {
                    return Err(format!("the door on {edge} swings into a stair or another door"));
                }
            }
        }
        Ok(())
    }

    /// The first room that cannot be reached by ways and stairs, from the first street door of each part of the ground floor.
    pub(super) fn first_unlinked_room(&self) -> Option<&Room> {
        let ground = Vec::from_iter(self.floors.get(&0)?.squares().map(|(square, _)| square));
        let first_door = |part: SquareSet| self.street_doors.iter().find(|door| part.contains(door.square));
        let doors = grid::islands(&ground).into_iter().filter_map(first_door);
        let mut pending: Vec<RoomIndex> = doors.filter_map(|door| self.room_at(0, door.square)).collect();
        let mut is_reached = vec![false; self.rooms.len()];
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut is_reached[index.0], true) {
                continue;
            }
            let room = &self.rooms[index.0];
            let floor = &self.floors[&room.storey];
            for &square in &room.squares {
                let ways =
                    square.edges().into_iter().filter(|&edge| floor.boundary(edge).is_some_and(Boundary::is_way));
                pending.extend(ways.filter_map(|edge| floor.room(edge.beyond())));
                if let Some(stair) = self.stair_at(room.storey, square) {
                    pending.extend((stair.lowest..=stair.highest).filter_map(|storey| self.room_at(storey, square)));
                }
            }
        }
        self.rooms.iter().zip(is_reached).find_map(|(room, is_reached)| (!is_reached).then_some(room))
    }
}
