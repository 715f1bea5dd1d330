//! The `programme` layout: the rooms that a building's programme lists.
//!
//! [`division`] takes out a storey's [`main_room`] and its corridors, and tiles the rest with rooms of the size that the
//! programme's rules ask for. [`flats`] groups those rooms, if the programme has flats. [`ways`] links them, and [`kinds`]
//! then matches rooms to rules, so that a room which must be walked through never gets a private kind.

mod division;
mod flats;
mod kinds;
mod main_room;
mod ways;

pub use division::{cost, divide};
pub use ways::link;

use super::storey::StoreyContext;
use crate::input::plan::programme::{Form, RoomRule};
use crate::support::grid::{Rect, Square};

/// The rules for a storey's rooms that have walls.
fn walled_rules<'a>(context: &StoreyContext<'a>) -> impl Iterator<Item = &'a RoomRule> + Clone + use<'a> {
    context.rules().filter(|rule| rule.form != Form::Open)
}

/// The area of one flat, if this storey is divided into flats.
fn flat_area(context: &StoreyContext) -> Option<f32> {
    context.plan.inside.programme.as_ref()?.flat_area.filter(|_| context.storey >= 0)
}

/// How many times as long as wide the rectangle round some squares is.
fn ratio(context: &StoreyContext, squares: impl IntoIterator<Item = Square>) -> f32 {
    let [width, length] = Rect::around(squares).map_or([1.0; 2], |bounds| context.sides(bounds));
    length / width
}
