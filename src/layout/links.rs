//! A spanning tree of ways between the rooms of one storey.

use std::collections::BTreeSet;

use super::stairs::{Access, access};
use super::{Boundary, Floor, Layout, RoomIndex, swings};
use crate::draw::{Purpose, Spot};
use crate::grid::{Edge, Storey};
use crate::plan::Plan;

/// Of the links upstairs.
const DOOR_SHARE: f32 = 0.6;

/// A possible link out of the tree. The least is taken first, which keeps walks from the hall short.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Frontier {
    access: Access,
    depth: u32,
    draw: u32,
    edge: Edge,
}

pub fn link(plan: &Plan, storey: Storey, layout: &Layout, floor: &mut Floor) {
    let landings = layout.stairs.iter().filter(|stair| stair.serves(storey)).map(|stair| stair.foot);
    let entrance = layout.street_doors.first().filter(|_| storey == 0).map(|door| door.square);
    let roots: Vec<RoomIndex> = landings.chain(entrance).filter_map(|square| floor.room(square)).collect();

    let ways_out = |room: RoomIndex, depth: u32| {
        layout.rooms[room.0].squares.iter().flat_map(|square| square.edges()).map(move |edge| Frontier {
            access: access(&layout.stairs, storey, edge),
            depth,
            draw: plan.seed.rank(Purpose::Link, Spot::edge(storey, edge.shared())),
            edge,
        })
    };
    let mut linked = BTreeSet::new();
    // A root that an earlier tree has not reached is on a floor that does not meet the others.
    for root in roots {
        if !linked.insert(root) {
            continue;
        }
        let mut frontier: BTreeSet<Frontier> = ways_out(root, 0).collect();
        while let Some(way) = frontier.pop_first().filter(|way| way.access != Access::Blocked) {
            let Some(room) = floor.room(way.edge.beyond()).filter(|&room| linked.insert(room)) else { continue };
            let draw = plan.seed.draw(Purpose::Door, Spot::edge(storey, way.edge.shared()));
            let wants_door = storey > 0 && draw < DOOR_SHARE && way.access != Access::LandingSide;
            let swing = wants_door.then(|| swings::inner(plan, storey, &layout.stairs, floor, way.edge)).flatten();
            floor.set(way.edge, swing.map_or(Boundary::Passage, Boundary::Door));
            frontier.extend(ways_out(room, way.depth + 1));
        }
    }
}
