//! Reads a house's street doors, chimneys and sockets.
//!
//! Each is checked against the house's massing. If the wings were bad there is no massing: the values are still
//! checked, but their places are not.

use super::read_square::{require_in_house, required_side, required_square, square};
use super::{Massing, Socket, StreetDoor};
use crate::input::json::{Node, Object};
use crate::support::fault::{Code, count};
use crate::support::grid::{Edge, Side, Square, Storey};
use crate::support::limits::plan::{self as limits, MAX_FIXTURES};
use crate::support::sorted::SortedSet;

/// Reads `square` and `side`.
fn edge(fields: &Object) -> Option<Edge> {
    let square = required_square(fields, "square");
    let side = required_side(fields);
    Some(square?.edge(side?))
}

/// Refuses an edge that is not in an outer wall of `storey`.
fn require_outer(node: &Node, edge: Edge, storey: Storey, massing: &Massing) -> Option<()> {
    require_in_house(node, massing, edge.square, Code::NotOnOuterWall)?;
    if !massing.has(storey, edge.square) {
        let hint = match massing.lowest(edge.square) {
            Some(lowest) if storey < lowest => format!("it starts at storey {lowest}"),
            _ => format!("it has {}, counted from 0", count(massing.storeys(edge.square) as usize, "storey")),
        };
        return node.refuse(Code::NotOnOuterWall, format!("square {} has no storey {storey}", edge.square), hint);
    }
    if !massing.is_indoors(storey, edge.square) {
        let message = format!("{edge} has no wall, since its wing is open");
        return node.refuse(Code::NotOnOuterWall, message, "name the wall from the square indoors");
    }
    if !massing.is_outer(storey, edge) {
        let ahead = (1..).map(|steps| edge.square.steps(edge.side, steps));
        let last_indoors = ahead.take_while(|&square| massing.is_indoors(storey, square)).last()?;
        let mut hint = format!("the {} wall is at square {last_indoors}", edge.side);
        if let Some(side) = Side::ALL.into_iter().find(|&side| massing.is_outer(storey, edge.square.edge(side))) {
            hint += &format!("; this square has an outer wall to the {side}");
        }
        return node.refuse(Code::NotOnOuterWall, format!("{edge} is inside the house"), hint);
    }
    Some(())
}

/// Reads the street doors. One that is on the open side of a porch is the way into that porch, and has no leaf.
pub fn doors(node: &Node, massing: Option<&Massing>) -> Option<Vec<StreetDoor>> {
    let mut taken = SortedSet::new();
    let doors = node.at_most(MAX_FIXTURES)?.one_or_list(|node| {
        let fields = node.object(&["square", "side", "locked", "double"])?;
        let [is_locked, is_double] = ["locked", "double"].map(|key| fields.or(key, false, Node::boolean));
        let edge = edge(&fields)?;
        let massing = massing?;
        let door = StreetDoor {
            edge,
            is_double: is_double == Some(true),
            is_locked: is_locked == Some(true),
            source: node.source(),
        };
        let is_porch_entry = massing.is_on_outline(0, edge) && !massing.is_indoors(0, edge.square);
        if let Some(second) =
            door.leaves().nth(1).filter(|&leaf| massing.is_outer(0, edge) && !massing.is_outer(0, leaf))
        {
            let message = format!("the second leaf of this door would be on {second}, which is not an outer wall");
            return node.refuse(Code::NotOnOuterWall, message, "name the square of the door's west or north leaf");
        }
        for leaf in door.leaves() {
            if door.is_double || door.is_locked || !is_porch_entry {
                require_outer(node, leaf, 0, massing)?;
            }
            if !taken.insert(leaf) {
                return node.refuse(Code::BadValue, format!("there is already a door on {leaf}"), "remove or move one");
            }
        }
        if door.leaves().any(|leaf| massing.has(0, leaf.beyond()) != massing.has(0, edge.beyond())) {
            let message = "one leaf of this door opens on a porch, and the other on the street";
            return node.refuse(Code::BadValue, message, "move it by a square, or widen the porch");
        }
        is_locked.and(is_double).and(Some(door))
    })?;
    if doors.is_empty() {
        return node.refuse(Code::BadValue, "the house has no door", "list one, or leave `doors` out to get one");
    }
    Some(doors)
}

pub fn chimneys(node: &Node, massing: Option<&Massing>) -> Option<Vec<Square>> {
    let mut taken = SortedSet::new();
    node.at_most(MAX_FIXTURES)?.list(|node| {
        let square = square(node)?;
        require_in_house(node, massing?, square, Code::BadValue)?;
        if !taken.insert(square) {
            return node.refuse(
                Code::BadValue,
                format!("there is already a chimney on {square}"),
                "remove or move one",
            );
        }
        Some(square)
    })
}

/// Reads the sockets. The good ones are kept even if others are bad, so that they are later checked against the kit.
pub fn sockets(node: &Node, massing: Option<&Massing>) -> Option<Vec<Socket>> {
    let sockets = node.at_most(MAX_FIXTURES)?.one_or_list(|node| Some(socket(node, massing)))?;
    Some(sockets.into_iter().flatten().collect())
}

fn socket(node: &Node, massing: Option<&Massing>) -> Option<Socket> {
    let fields = node.object(&["kind", "square", "side", "storey", "extras"])?;
    let kind = fields.required("kind", "\"lamp\"").and_then(|node| node.lowercase_name());
    let storey = fields.or("storey", 0, |node| node.integer(limits::STOREY));
    let extras = fields.optional("extras", Node::extras);
    let edge = edge(&fields).and_then(|edge| require_outer(node, edge, storey.unwrap_or(0), massing?).and(Some(edge)));
    Some(Socket { kind: kind?, edge: edge?, storey: storey?, extras: extras?, source: node.source() })
}
