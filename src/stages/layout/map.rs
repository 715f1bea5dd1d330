//! A layout as a text map, north up.
//!
//! A letter is a room, and an arrow a stair's run. On edges, `#` is a wall, `o` a window, `D` a door and
//! `.` a passage. `=` is a rail, and `~` a square with no floor.

use std::fmt;

use super::{Boundary, Layout};
use crate::support::grid::{Rect, Side, Square};

/// Rooms are lettered from `a` to `u`, and then start again, because `v` is an arrow.
const ROOM_LETTERS: usize = 21;

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(bounds) = Rect::around(self.rooms.iter().flat_map(|room| room.squares.iter().copied())) else {
            return Ok(());
        };
        for (&storey, floor) in &self.floors {
            writeln!(f, "storey {storey}")?;
            let first = self.rooms.partition_point(|room| room.storey < storey);
            let edge = |square: Square, side| match floor.boundary(square.edge(side)) {
                None => ' ',
                Some(Boundary::Wall) => '#',
                Some(Boundary::Window) => 'o',
                Some(Boundary::Passage) => '.',
                Some(Boundary::Rail) => '=',
                Some(Boundary::Door(_)) => 'D',
            };
            let inside = |square| match (self.stair_at(storey, square), floor.room(square)) {
                (Some(stair), _) => ['v', '>', '^', '<'][stair.climbs as usize],
                (None, Some(room)) if room.0 < first => '~',
                (None, Some(room)) => char::from(b'a' + ((room.0 - first) % ROOM_LETTERS) as u8),
                (None, None) => ' ',
            };
            for z in bounds.min.z..=bounds.max.z + 1 {
                let mut above = String::new();
                let mut row = String::new();
                for square in (bounds.min.x..=bounds.max.x + 1).map(|x| Square::new(x, z)) {
                    let diagonal = square.beside(Side::North).beside(Side::West);
                    let meeting = [
                        edge(square, Side::North),
                        edge(square, Side::West),
                        edge(diagonal, Side::South),
                        edge(diagonal, Side::East),
                    ];
                    above.extend([if meeting == [' '; 4] { ' ' } else { '#' }, meeting[0]]);
                    row.extend([meeting[1], inside(square)]);
                }
                for line in [above, row].iter().map(|line| line.trim_end()).filter(|line| !line.is_empty()) {
                    writeln!(f, "{line}")?;
                }
            }
        }
        Ok(())
    }
}
