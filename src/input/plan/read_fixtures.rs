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

/// Reads `square` and `side`, and refuses an edge that is not in an outer wall of `storey`.
fn outer_edge(node: &Node, fields: &Object, storey: Storey, massing: Option<&Massing>) -> Option<Edge> {
    let square = required_square(fields, "square");
    let side = required_side(fields);
    let edge = square?.edge(side?);
    let massing = massing?;
    require_in_house(node, massing, edge.square, Code::NotOnOuterWall)?;
    if !massing.has(storey, edge.square) {
        let hint = format!("it has {}, counted from 0", count(massing.storeys(edge.square) as usize, "storey"));
        return node.refuse(Code::NotOnOuterWall, format!("square {} has no storey {storey}", edge.square), hint);
    }
    if !massing.is_outer(storey, edge) {
        let ahead = (1..).map(|steps| edge.square.steps(edge.side, steps));
        let last_indoors = ahead.take_while(|&square| massing.has(storey, square)).last()?;
        let mut hint = format!("the {} wall is at square {last_indoors}", edge.side);
        if let Some(side) = Side::ALL.into_iter().find(|&side| massing.is_outer(storey, edge.square.edge(side))) {
            hint += &format!("; this square has an outer wall to the {side}");
        }
        return node.refuse(Code::NotOnOuterWall, format!("{edge} is inside the house"), hint);
    }
    Some(edge)
}

pub fn doors(node: &Node, massing: Option<&Massing>) -> Option<Vec<StreetDoor>> {
    let mut taken = SortedSet::new();
    let doors = node.at_most(MAX_FIXTURES)?.one_or_list(|node| {
        let fields = node.object(&["square", "side", "locked"])?;
        let is_locked = fields.or("locked", false, Node::boolean);
        let edge = outer_edge(node, &fields, 0, massing)?;
        if !taken.insert(edge) {
            return node.refuse(Code::BadValue, format!("there is already a door on {edge}"), "remove or move one");
        }
        Some(StreetDoor { edge, is_locked: is_locked?, source: node.source() })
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
    let kind = fields.required("kind", "\"lamp\"").and_then(|node| node.name());
    let storey = fields.or("storey", 0, |node| node.integer(limits::STOREY));
    let extras = fields.optional("extras", Node::extras);
    let edge = outer_edge(node, &fields, storey.unwrap_or(0), massing);
    Some(Socket {
        kind: kind?.trim().to_lowercase(),
        edge: edge?,
        storey: storey?,
        extras: extras?,
        source: node.source(),
    })
}
