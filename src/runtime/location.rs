//! Where something is: in a room, or in a square of the outdoors.

use std::fmt;

use glam::DVec3;

use super::{CELL_SIZE, CellId, RoomId};

/// The number of outdoor squares along each side of a cell.
const SQUARES_PER_CELL: f64 = 8.0;
/// The number of outdoor squares from the world's origin to its edge, which is 128 cells away.
const SQUARES_TO_EDGE: f64 = 128.0 * SQUARES_PER_CELL;

/// Where something is: in one of a cell's rooms, or in one of the 8 x 8 squares that divide the cell's outdoors.
///
/// A room's location can change when the town is baked again. Save the room's [key](super::Room::key) instead.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    cell: CellId,
    /// The number of an outdoor square, from 1 to 64, or the id of a room, from 256 up.
    place: u16,
}

impl Location {
    /// The location of a room. The room need not be loaded.
    pub fn of_room(cell: CellId, room: RoomId) -> Self {
        Self { cell, place: room.0 }
    }

    /// The outdoor square under a point. A point beyond the edge of the world gets the nearest square.
    pub(super) fn outdoors(point: DVec3) -> Self {
        let [(i, column), (j, row)] = [point.x, point.z].map(|metres| {
            let square = (metres / CELL_SIZE * SQUARES_PER_CELL).floor().clamp(-SQUARES_TO_EDGE, SQUARES_TO_EDGE - 1.0);
            (square.div_euclid(SQUARES_PER_CELL) as i8, square.rem_euclid(SQUARES_PER_CELL) as u16)
        });
        Self { cell: CellId { i, j }, place: 1 + row * SQUARES_PER_CELL as u16 + column }
    }

    /// The location's cell. For a room, this is the cell that it was baked in, and the room may extend past that cell.
    pub fn cell(self) -> CellId {
        self.cell
    }

    /// The id of the location's room, or `None` if the location is outdoors.
    pub fn room(self) -> Option<RoomId> {
        (RoomId::FIRST..RoomId::OUTDOORS.0).contains(&self.place).then_some(RoomId(self.place))
    }

    /// Whether the location is an outdoor square, and not a room.
    pub fn is_outdoors(self) -> bool {
        self.room().is_none()
    }

    /// Whether two locations are the same room, or are both outdoors.
    pub(crate) fn is_same_space(self, other: Self) -> bool {
        self == other || (self.is_outdoors() && other.is_outdoors())
    }

    /// Packs the location into 32 bits.
    ///
    /// The highest byte is the cell's i + 128, and the next is its j + 128. The low 16 bits are the number of the
    /// outdoor square (1 to 64) or the id of the room.
    pub fn to_bits(self) -> u32 {
        let [high, low] = self.place.to_be_bytes();
        u32::from_be_bytes([self.cell.i as u8 ^ 0x80, self.cell.j as u8 ^ 0x80, high, low])
    }

    /// Unpacks a location that [`to_bits`](Self::to_bits) packed.
    pub fn from_bits(bits: u32) -> Self {
        let [i, j, high, low] = bits.to_be_bytes();
        Self { cell: CellId { i: (i ^ 0x80) as i8, j: (j ^ 0x80) as i8 }, place: u16::from_be_bytes([high, low]) }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} of cell {}", if self.is_outdoors() { "outdoor square" } else { "room" }, self.place, self.cell)
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cell_is_in_the_high_half_and_the_place_in_the_low() {
        let bits = |x, z| Location::outdoors(DVec3::new(x, 0.0, z)).to_bits();
        assert_eq!(
            [bits(0.0, 0.0), bits(63.9, 63.9), bits(-0.1, 8.0), bits(-1e9, 1e9)],
            [0x8080_0001, 0x8080_0040, 0x7f80_0010, 0x00ff_0039]
        );
        assert_eq!(Location::from_bits(0x817f_0100), Location::of_room(CellId { i: 1, j: -1 }, RoomId(256)));
    }
}
