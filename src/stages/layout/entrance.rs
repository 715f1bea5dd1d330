//! Chooses the street doors and the stairs together, since the stairs must keep clear of the doors.

use super::doors::{self, Doors};
use super::input::LayoutInput;
use super::{Stair, stair_places};
use crate::input::plan::StairShape::{self, Spiral, Straight, Turning};
use crate::support::fault::{Code, Fault};
use crate::support::grid::Edge;

/// How many walls are tried for the door of a further part of the ground floor.
const MAX_PART_DOOR_TRIES: usize = 6;

type Placed = Result<(Doors, Vec<Stair>), Vec<Fault>>;

/// The street doors and the stairs.
///
/// Unless the plan or its programme asks for a shape, a stair turns only in a house that cannot be laid out with straight
/// ones at all. That is judged with any door and nothing avoided, so a house whose first door fails tries its others before
/// its stair changes.
pub fn doors_and_stairs(input: LayoutInput) -> Placed {
    let inside = &input.plan.inside;
    if let Some(shape) = inside.stair_shape {
        return with_shapes(input, &[shape]);
    }
    // A pinned stair with no shape is straight, whatever the programme.
    let preferred =
        inside.programme.as_ref().and_then(|programme| programme.stair_shape).filter(|_| inside.stairs.is_empty());
    if let Some(shape) = preferred {
        let others = [Straight, Turning, Spiral].into_iter().filter(|&other| other != shape);
        return with_shapes(input, &Vec::from_iter([shape].into_iter().chain(others)));
    }
    with_shapes(input, &[Straight]).or_else(|faults| {
        let unconstrained = LayoutInput::new(input.plan, input.blind, input.scale);
        if with_shapes(unconstrained, &[Straight]).is_ok() {
            return Err(faults);
        }
        // A designer who pinned a stair, and gave no shape, meant a straight one and wants to know why it failed.
        with_shapes(input, &[Straight, Turning, Spiral])
            .map_err(|of_turning| if inside.stairs.is_empty() { of_turning } else { faults })
    })
}

/// Places the doors, and stairs of the first of `shapes` that fits. A plan with no door gets one, in the best wall that
/// leaves room for the stairs.
fn with_shapes(input: LayoutInput, shapes: &[StairShape]) -> Placed {
    let given = if input.doors.is_empty() { doors::given(input) } else { input.doors.to_vec() };
    if !given.is_empty() {
        return with_doors(input, shapes, given);
    }
    // If the stairs do not fit even with no door, that is the fault to report.
    stair_places::place(input, shapes, &[])?;
    let with_main_door = |door: Edge| {
        let several = doors::for_large_building(input, vec![door]);
        let placed = (several.len() > 1).then(|| with_doors(input, shapes, several).ok()).flatten();
        placed.or_else(|| with_doors(input, shapes, vec![door]).ok())
    };
    doors::door_walls(input).into_iter().find_map(with_main_door).ok_or_else(|| no_free_wall(input))
}

/// Places the stairs clear of these street doors, and of those that other parts of the ground floor need.
fn with_doors(input: LayoutInput, shapes: &[StairShape], given: Vec<Edge>) -> Placed {
    let mut first_faults = None;
    for street in (0..MAX_PART_DOOR_TRIES).map_while(|rank| doors::for_each_part(input, given.clone(), rank)) {
        let has_choice = street.len() > given.len();
        let doors = Doors::new(input, street);
        match stair_places::place(input, shapes, &doors.edges(input.plan)) {
            Ok(stairs) => return Ok((doors, stairs)),
            Err(faults) if !has_choice => return Err(faults),
            Err(faults) => first_faults = first_faults.or(Some(faults)),
        }
    }
    Err(first_faults.unwrap_or_else(|| no_free_wall(input)))
}

fn no_free_wall(LayoutInput { plan, .. }: LayoutInput) -> Vec<Fault> {
    let message = format!("{:?} has no free wall for a door", plan.name);
    vec![
        Fault::new(Code::BlindDoor, message, "leave more than 1 m of ground beside one wall").at(&plan.position_source),
    ]
}
