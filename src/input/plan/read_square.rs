//! Reads the fields of a plan that name a square or one of its edges.

use super::Massing;
use crate::input::json::{Node, Object};
use crate::support::fault::Code;
use crate::support::grid::{Rect, Side, Square};
use crate::support::limits::plan as limits;

pub fn square(node: &Node) -> Option<Square> {
    node.tuple("[x, z]", |node| node.integer(limits::SQUARE)).map(|[x, z]| Square::new(x, z))
}

/// Reads a square from the field `key`, which must be given.
pub fn required_square(fields: &Object, key: &str) -> Option<Square> {
    square(&fields.required(key, "[0, 0]")?)
}

/// Reads the field `side`, which must be given.
pub fn required_side(fields: &Object) -> Option<Side> {
    fields.required("side", "\"south\"")?.word()
}

/// Refuses `node` with `code` unless `square` is in one of the house's wings.
pub fn require_in_house(node: &Node, massing: &Massing, square: Square, code: Code) -> Option<()> {
    if massing.wing(square).is_some() {
        return Some(());
    }
    let Rect { min, max } = massing.bounds;
    let hint = format!("squares count from 0, and this house's wings lie between {min} and {max}");
    node.refuse(code, format!("square {square} is not in any wing"), hint)
}
