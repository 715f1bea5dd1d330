//! The steps of a layout, in order.

use super::input::LayoutInput;
use super::space::{self, Space};
use super::storey::StoreyContext;
use super::{Floor, Layout, Room, RoomIndex, dwelling, entrance, pins, rows, swings, windows};
use crate::input::plan::LayoutKind;
use crate::support::fault::Fault;
use crate::support::grid::Storey;
use crate::support::sorted::SortedMap;

/// Lays out one house. If that is impossible, it adds errors to `faults` and returns `None`.
pub fn arrange(input: LayoutInput, faults: &mut Vec<Fault>) -> Option<Layout> {
    let plan = input.plan;
    let (street_doors, stairs) = match entrance::doors_and_stairs(input) {
        Ok(placed) => placed,
        Err(errors) => {
            faults.extend(errors);
            return None;
        }
    };
    let mut floors = SortedMap::new();
    let mut rooms = Vec::new();
    let mut refusals = Vec::new();
    for storey in -Storey::from(plan.cellar)..plan.massing.tallest() {
        let context = StoreyContext::new(input, storey, &stairs, &street_doors);
        let spaces = divide(&context);
        let owners = space::owners(&spaces).map(|(square, index)| (square, RoomIndex(rooms.len() + index)));
        let mut floor = Floor::new(context.floor.trim(plan.massing.bounds)?, owners);
        // Each leaf needs a square to swing into. Street doors choose first, then pinned doors, and then the rest.
        swings::hang_street_doors(&context, &mut floor, faults);
        refusals.extend(pins::set(&context, &mut floor));
        let kinds = match plan.inside.layout {
            LayoutKind::Rows => rows::link(&context, &spaces, &mut floor),
            LayoutKind::Dwelling => dwelling::link(&context, &spaces, &mut floor),
        };
        swings::choose_hinges(&context, &mut floor);
        windows::glaze(&context, &spaces, &mut floor);
        for (Space { squares, .. }, kind) in spaces.into_iter().zip(kinds) {
            if let Some(&anchor) = squares.first() {
                rooms.push(Room { storey, kind, squares: squares.into(), anchor });
            }
        }
        floors.insert(storey, floor);
    }
    rooms.shrink_to_fit();
    let layout = Layout { floors, rooms, stairs, street_doors };
    // An unreachable room is reported only if no pin was refused, since a refused pin may be the missing way to it.
    if refusals.is_empty()
        && let Some(fault) = pins::unreached(plan, &layout)
    {
        refusals.push(fault);
    }
    if !refusals.is_empty() {
        faults.extend(refusals);
        return None;
    }
    if crate::stages::SELF_CHECKS {
        assert_eq!(layout.validate(&plan.massing), Ok(()), "\n{layout}");
    }
    Some(layout)
}

/// Divides a storey into spaces. Those with stairs come first, and the rest follow in reading order, so that a plan
/// which draws the same rooms lists them in the same order.
fn divide(context: &StoreyContext) -> Vec<Space> {
    let (mut spaces, unassigned) = context.fixed_spaces();
    match context.plan.inside.layout {
        LayoutKind::Rows => spaces.extend(rows::divide(context, unassigned)),
        LayoutKind::Dwelling => dwelling::divide(context, &mut spaces, unassigned),
    }
    spaces.sort_by_cached_key(|space| {
        let stair = context.stairs_here().position(|stair| space.contains(stair.foot));
        (stair.is_none(), stair, space.squares.first().copied())
    });
    spaces
}
