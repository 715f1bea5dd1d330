//! The steps of a layout, in order.

use std::borrow::Cow;

use super::input::LayoutInput;
use super::space::{self, Space};
use super::storey::StoreyContext;
use super::{
    Floor, Layout, Room, RoomIndex, dwelling, entrance, pins, programme, rows, stairs, swings, voids, windows,
};
use crate::input::plan::{LayoutKind, Plan};
use crate::support::fault::Fault;
use crate::support::grid::{Rect, Storey};
use crate::support::sorted::SortedMap;

/// Lays out one house. If that is impossible, it adds errors to `faults` and returns `None`.
pub fn arrange(input: LayoutInput, faults: &mut Vec<Fault>) -> Option<Layout> {
    let (doors, stairs) = match entrance::doors_and_stairs(input) {
        Ok(placed) => placed,
        Err(errors) => {
            faults.extend(errors);
            return None;
        }
    };
    let door_edges = doors.edges(input.plan);
    let plan = &*match stairs::walled_in(&stairs, &input.plan.massing) {
        Cow::Borrowed(_) => Cow::Borrowed(input.plan),
        Cow::Owned(massing) => Cow::Owned(Plan { massing, ..input.plan.clone() }),
    };
    let mut layout = Layout {
        floors: SortedMap::new(),
        rooms: Vec::new(),
        stairs: stairs.clone(),
        street_doors: doors.street,
        porch_doors: doors.porch,
    };
    let mut refusals = Vec::new();
    for storey in -Storey::from(plan.cellar)..plan.massing.levels() {
        let context = StoreyContext::new(LayoutInput { plan, ..input }, storey, &stairs, &door_edges);
        refusals.extend(add_storey(&context, &mut layout, faults));
    }
    layout.rooms.shrink_to_fit();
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

/// Lays out one storey on top of those that the layout has. Returns the faults of what the plan draws but cannot have.
fn add_storey(context: &StoreyContext, layout: &mut Layout, faults: &mut Vec<Fault>) -> Vec<Fault> {
    let storey = context.storey;
    let Some(bounds) = Rect::around(context.plan.massing.squares(storey)) else { return Vec::new() };
    let spaces = divide(context);
    let voids = voids::of_storey(context, layout.floors.get(&(storey - 1)));
    let owners = space::owners(&spaces).map(|(square, index)| (square, RoomIndex(layout.rooms.len() + index)));
    let mut floor = Floor::new(bounds, owners.chain(voids.iter().copied()));
    for wall in context.stairs_here().flat_map(|stair| stair.walls()) {
        if floor.boundary(wall).is_none() {
            floor.add_free_wall(wall);
        }
    }
    // Each leaf needs a square to swing into. Street doors choose first, then pinned doors, and then the rest.
    swings::hang_street_doors(context, &mut floor, faults);
    let refusals = pins::set(context, &spaces, &mut floor);
    let kinds = match context.plan.inside.layout {
        LayoutKind::Rows => rows::link(context, &spaces, &mut floor),
        LayoutKind::Dwelling => dwelling::link(context, &spaces, &mut floor),
        LayoutKind::Programme => programme::link(context, &spaces, &mut floor),
    };
    swings::choose_hinges(context, &mut floor);
    for (Space { squares, .. }, kind) in spaces.into_iter().zip(kinds) {
        layout.rooms.push(Room { storey, kind, anchor: squares[0], squares: squares.into() });
    }
    voids::rail(context, &voids, &layout.rooms, &mut floor);
    windows::glaze(context, layout, &mut floor);
    layout.floors.insert(storey, floor);
    refusals
}

/// Divides a storey into spaces. Those with stairs come first, and the rest follow in reading order, so that a plan
/// which draws the same rooms lists them in the same order.
fn divide(context: &StoreyContext) -> Vec<Space> {
    let (mut spaces, unassigned) = context.fixed_spaces();
    match context.plan.inside.layout {
        LayoutKind::Rows => spaces.extend(rows::divide(context, unassigned)),
        LayoutKind::Dwelling => dwelling::divide(context, &mut spaces, unassigned),
        LayoutKind::Programme => programme::divide(context, &mut spaces, unassigned),
    }
    join_behind_double_doors(context, &mut spaces);
    spaces.extend(context.open_spaces());
    spaces.sort_by_cached_key(|space| {
        let stair = context.stairs_here().position(|stair| space.contains(stair.foot));
        (stair.is_none(), stair, space.squares.first().copied())
    });
    spaces
}

/// Makes one room of the two that the leaves of a double door would open into, unless the plan draws them.
fn join_behind_double_doors(context: &StoreyContext, spaces: &mut Vec<Space>) {
    for door in context.plan.doors.iter().filter(|_| context.storey == 0) {
        let owners = Vec::from_iter(
            door.leaves().filter_map(|leaf| spaces.iter().position(|space| space.contains(leaf.square))),
        );
        if let [first, second] = owners[..]
            && first != second
            && !(spaces[first].is_drawn && spaces[second].is_drawn)
        {
            let [host, absorbed] = if spaces[second].is_hub() { [second, first] } else { [first, second] };
            let squares = std::mem::take(&mut spaces[absorbed].squares);
            spaces[host].annex(squares);
            spaces.remove(absorbed);
        }
    }
}
