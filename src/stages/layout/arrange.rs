//! The steps of a layout, in order.

use std::collections::BTreeMap;

use super::level::{self, Brief, Level, Space};
use super::{Floor, Layout, Room, RoomIndex, dwelling, entrance, pins, rows, swings, windows};
use crate::input::plan::LayoutKind;
use crate::support::fault::Fault;
use crate::support::grid::Storey;

/// `None` leaves error faults.
pub fn arrange(brief: Brief, faults: &mut Vec<Fault>) -> Option<Layout> {
    let plan = brief.plan;
    let (street_doors, stairs) = entrance::doors_and_stairs(brief).map_err(|found| faults.extend(found)).ok()?;
    let (mut floors, mut rooms, mut refusals) = (BTreeMap::new(), Vec::new(), Vec::new());
    for storey in -Storey::from(plan.cellar)..plan.massing.tallest() {
        let level = Level::new(brief, storey, &stairs, &street_doors);
        let spaces = divide(&level);
        let owners = level::owners(&spaces).map(|(square, index)| (square, RoomIndex(rooms.len() + index)));
        let mut floor = Floor::new(level.floor.trim(plan.massing.bounds)?, owners);
        // Street doors claim their squares before any inner door can, and then the designer's do.
        swings::hang_street_doors(&level, &mut floor, faults);
        refusals.extend(pins::set(&level, &mut floor));
        let kinds = match plan.inside.layout {
            LayoutKind::Rows => rows::link(&level, &spaces, &mut floor),
            LayoutKind::Dwelling => dwelling::link(&level, &spaces, &mut floor),
        };
        swings::choose_hinges(&level, &mut floor);
        windows::glaze(&level, &spaces, &mut floor);
        for (Space { squares, .. }, kind) in spaces.into_iter().zip(kinds) {
            rooms.extend(squares.first().copied().map(|anchor| Room { storey, kind, squares: squares.into(), anchor }));
        }
        floors.insert(storey, floor);
    }
    rooms.shrink_to_fit();
    let layout = Layout { floors, rooms, stairs, street_doors };
    // A pin that was refused may be the very way that is missing.
    refusals.extend(refusals.is_empty().then(|| pins::unreached(plan, &layout)).flatten());
    if !refusals.is_empty() {
        faults.extend(refusals);
        return None;
    }
    debug_assert_eq!(layout.validate(&plan.massing), Ok(()), "\n{layout}");
    Some(layout)
}

/// In an order that a drawing of them would give too: those with stairs, and then as text is read.
fn divide(level: &Level) -> Vec<Space> {
    let (mut spaces, left) = level.fixed_spaces();
    match level.plan.inside.layout {
        LayoutKind::Rows => spaces.extend(rows::divide(level, left)),
        LayoutKind::Dwelling => dwelling::divide(level, &mut spaces, left),
    }
    spaces.sort_by_cached_key(|space| {
        let stair = level.own_stairs().position(|stair| space.contains(stair.foot));
        (stair.is_none(), stair, space.squares.first().copied())
    });
    spaces
}
