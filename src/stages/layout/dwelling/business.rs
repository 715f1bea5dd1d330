//! The room behind the street door of a shop, a workshop or an inn.

use super::NARROW;
use crate::input::plan::Use;
use crate::stages::layout::level::Level;
use crate::support::grid::{Rect, Square, SquareSet};

/// The share of the ground floor that it takes, and the most metres along it.
const SHARE: f32 = 0.45;
const LONGEST: f32 = 10.0;

/// `None` for a home, upstairs, and where none fits.
pub fn room(level: &Level, left: &SquareSet) -> Option<Rect> {
    let door = level.own_doors().first().filter(|_| level.plan.inside.purpose != Use::Home)?.square;
    let wanted = (SHARE * level.area(level.floor.len())).min(LONGEST * LONGEST);
    let by_hall = level.opening_off(level.floor.iter().filter(|&square| !left.contains(square)));
    // The free rows of squares through the door's, along x and along z.
    let lines = |square: &dyn Fn(i32) -> Square| {
        let lengths = (1..=level.scale.squares(LONGEST)).filter(|&length| length as f32 * level.scale.square >= NARROW);
        let lines = lengths.flat_map(|length| {
            (1 - length..1).map(move |low| Rect { min: square(low), max: square(low + length - 1) })
        });
        Vec::from_iter(lines.filter(|&line| left.covers(line)))
    };
    let (rows, columns) = (lines(&|x| Square::new(door.x + x, door.z)), lines(&|z| Square::new(door.x, door.z + z)));
    let (mut best, mut least) = (None, f32::INFINITY);
    for rect in rows.iter().flat_map(|row| columns.iter().map(|&column| row.joined(column))) {
        let [width, length] = level.sides(rect);
        let shape = 8.0 * (width * length / wanted - 1.0).abs() + 3.0 * (length / width - 2.0).max(0.0);
        if shape < least && left.covers(rect) && !level.is_parted(rect) {
            let cramp = left.slivers_round(rect, level.scale.room_width()) as f32;
            let cost =
                shape + 0.5 * cramp + 3.0 * f32::from(!by_hall.meets(rect)) + f32::from(!level.hearths.meets(rect));
            if cost < least {
                (best, least) = (Some(rect), cost);
            }
        }
    }
    best
}
