//! The `rows` layout: a hall round each stair, and the other squares paired along x.

use std::collections::{BTreeMap, BTreeSet};

use super::{Floor, Layout, Room, RoomIndex, RoomKind, Stair, links, stairs, swings, windows};
use crate::draw::{Purpose, Spot};
use crate::fault::{Code, Fault};
use crate::grid::{self, Axis, Edge, Side, Square, Storey};
use crate::plan::Plan;

/// `run` is the length of a stair with its landings, in squares. `None` leaves error faults.
pub fn rows(plan: &Plan, blind: &BTreeSet<Edge>, run: i32, faults: &mut Vec<Fault>) -> Option<Layout> {
    let (street_doors, stairs) = doors_and_stairs(plan, blind, run).map_err(|found| faults.extend(found)).ok()?;
    let mut layout = Layout { floors: BTreeMap::new(), rooms: Vec::new(), stairs, street_doors };
    for storey in -Storey::from(plan.cellar)..plan.massing.tallest() {
        let mut floor = divide(plan, storey, &layout.stairs, &mut layout.rooms);
        // Street doors claim their squares before any inner door can.
        if storey == 0 {
            swings::hang_street_doors(plan, &layout.street_doors, &mut floor, faults);
        }
        links::link(plan, storey, &layout, &mut floor);
        swings::choose_hinges(storey, &layout.stairs, &mut floor);
        windows::glaze(plan, storey, blind, &layout, &mut floor);
        layout.floors.insert(storey, floor);
    }
    debug_assert_eq!(layout.validate(&plan.massing), Ok(()), "\n{layout}");
    let street = open_air(plan);
    if !layout.street_doors.iter().any(|door| street.contains(&door.beyond())) {
        let message = format!("every door of {:?} opens on a closed courtyard", plan.name);
        faults.push(Fault::new(Code::NoWayIn, message, "add a door in a wall on the street").at(&plan.source));
    }
    Some(layout)
}

/// The squares round the house that are not in a courtyard.
fn open_air(plan: &Plan) -> BTreeSet<Square> {
    let bounds = Side::ALL.into_iter().fold(plan.massing.bounds, |bounds, side| bounds.joined(bounds.row_beyond(side)));
    grid::flood(bounds.min, |edge| bounds.contains(edge.beyond()) && !plan.massing.has(0, edge.beyond()))
}

fn doors_and_stairs(plan: &Plan, blind: &BTreeSet<Edge>, run: i32) -> Result<(Vec<Edge>, Vec<Stair>), Vec<Fault>> {
    if !plan.doors.is_empty() {
        let doors: Vec<Edge> = plan.doors.iter().map(|door| door.edge).collect();
        return stairs::place(plan, run, &doors).map(|stairs| (doors, stairs));
    }
    stairs::place(plan, run, &[])?;
    let (street, bounds) = (open_air(plan), plan.massing.bounds);
    let mut walls: Vec<Edge> = plan.massing.outer_edges(0).filter(|edge| !blind.contains(edge)).collect();
    walls.sort_by_cached_key(|&edge| {
        let off_middle = match edge.side.axis() {
            Axis::Z => 2 * edge.square.x - bounds.min.x - bounds.max.x,
            Axis::X => 2 * edge.square.z - bounds.min.z - bounds.max.z,
        };
        let recess = -edge.middle().dot(edge.side.direction()) as i32;
        let draw = plan.seed.rank(Purpose::StreetDoor, Spot::edge(0, edge));
        (!street.contains(&edge.beyond()), edge.side, recess, off_middle.abs(), draw)
    });
    let found = walls.into_iter().find_map(|door| Some((vec![door], stairs::place(plan, run, &[door]).ok()?)));
    found.ok_or_else(|| {
        let message = format!("{:?} has no free wall for a door", plan.name);
        vec![
            Fault::new(Code::BlindDoor, message, "leave more than 1 m of ground beside one wall")
                .at(&plan.position_source),
        ]
    })
}

fn divide(plan: &Plan, storey: Storey, stairs: &[Stair], rooms: &mut Vec<Room>) -> Floor {
    let (hall, other) = match storey {
        ..0 => (RoomKind::Cellar, RoomKind::Cellar),
        0 => (RoomKind::Hall, RoomKind::Room),
        1.. => (RoomKind::Landing, RoomKind::Room),
    };
    let mut floor = Floor::default();
    let mut left = plan.massing.floor(storey);
    let mut add = |kind, squares: BTreeSet<Square>| {
        floor.rooms.extend(squares.iter().map(|&square| (square, RoomIndex(rooms.len()))));
        rooms.extend(squares.first().copied().map(|anchor| Room { storey, kind, squares, anchor }));
    };
    for stair in stairs.iter().filter(|stair| stair.serves(storey)) {
        add(hall, stair.squares().chain(stair.row()).filter(|square| left.remove(square)).collect());
    }
    while let Some(first) = left.pop_first() {
        add(other, [first].into_iter().chain(left.take(&first.beside(Side::East))).collect());
    }
    floor
}
