//! The candidate positions on a room's long axis, which leads from its entrance to its far end. An altar stands at that
//! end, and pews face it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Furnisher;
use super::candidates::{Candidate, SPACING, Target};
use crate::input::kit::Place;
use crate::stages::assemble::GridPlace;
use crate::support::geometry::Patch;
use crate::support::grid::{Side, Square};

/// The width of the aisle between two blocks of rows, in metres.
const AISLE_WIDTH: f32 = 1.5;
/// The gap that a piece in a row keeps behind the piece in front of it, beyond what its rule keeps `clear`, in metres.
const ROW_GAP: f32 = 0.05;
/// The open floor between the first row and the far end, in metres.
const FRONT_SPACE: f32 = 3.0;
/// The open floor between the last row and the entrance's end, in metres.
const BACK_SPACE: f32 = 1.8;
/// How many positions are tried for a piece at the far end, each a little farther from it.
const END_TRIES: u8 = 10;

impl Furnisher<'_, '_, '_> {
    /// The candidates at the far end of the room, or in its rows from the front to the back.
    pub(super) fn along_axis(&self, place: Place, target: Target, size: Vec3, clear: f32) -> Option<Vec<Candidate>> {
        let bounds = self.floor.area.0.iter().copied().reduce(Patch::joined)?;
        let middle = bounds.middle();
        let from = self.way_in()? - middle;
        let reach = |side: Side| bounds.size().dot(side.direction().abs()) / 2.0;
        // The far end is on the longer axis, unless the room is nearly square.
        let remoteness = |side: &Side| (2.0 * reach(*side) - from.dot(side.direction())).max(0.0).to_bits();
        let far = Side::ALL.into_iter().max_by_key(remoteness)?;
        let mut points: Vec<(Vec2, Side)> = Vec::new();
        let at = |back: f32, aside: f32| {
            middle + far.direction() * (reach(far) - back - size.z / 2.0) + far.next().direction() * aside
        };
        if place == Place::End {
            points.extend((0..END_TRIES).map(|step| (at(SPACING * (0.25 + f32::from(step)), 0.0), far.opposite())));
        } else {
            let rows = (0..).map(|row| FRONT_SPACE + row as f32 * (size.z + clear + ROW_GAP));
            for back in rows.take_while(|back| back + size.z + BACK_SPACE <= 2.0 * reach(far)) {
                let asides = (0..).map(|column| (AISLE_WIDTH + size.x) / 2.0 + column as f32 * (size.x + ROW_GAP));
                for aside in asides.take_while(|aside| aside + size.x / 2.0 <= reach(far.next())) {
                    points.extend([aside, -aside].map(|aside| (at(back, aside), far)));
                }
            }
        }
        let storey = self.room.storey;
        let in_squares = points.into_iter().map(|(point, facing)| (point / self.house.size.square, facing));
        let wanted = in_squares.filter(|&(point, _)| target.contains(GridPlace::square(storey, Square::under(point))));
        Some(wanted.map(|(point, facing)| Candidate::free(self.house.frame(storey, point, facing))).collect())
    }

    /// The middle of the room's opening that is nearest to the house's main door.
    fn way_in(&self) -> Option<Vec2> {
        let door = self.house.layout.street_doors.first()?.middle() * self.house.size.square;
        let room = self.floor.room;
        let ways = self
            .house
            .out
            .apertures
            .iter()
            .filter(|way| way.kind.is_way() && (way.from == room || way.to == Some(room)));
        ways.map(|way| way.bounds.center().xz()).min_by_key(|middle| middle.distance(door).to_bits())
    }
}
