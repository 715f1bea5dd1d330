//! The schema of a plan file.

use serde_json::{Value, json};

use super::build::*;
use crate::input::plan::read::{Condition, FORMAT};
use crate::input::plan::{LayoutKind, RoofShape, RoomKind, Use};
use crate::support::grid::{Axis, Side};
use crate::support::limits::plan::{self as limits, HIGHEST, MOST_FIXTURES, MOST_HOUSES, MOST_WINGS};

pub fn schema() -> Value {
    let houses = || list(named("house"), MOST_HOUSES);
    let file = object([
        format(FORMAT),
        field(
            "square",
            "The grid, in metres, that the positions were spaced for. With a kit on another grid, x and z scale to match.",
            number(limits::SPACED_FOR),
        ),
        field("attribution", "The credit for these houses, which the baked files carry.", name()),
        field("houses", "The houses.", houses()).required(),
    ]);
    any_of([named("house"), houses(), file]).document("housegen plans", [("house", house())])
}

fn house() -> Schema {
    let across = number(limits::POSITION);
    let position = tuple(anything(), 3).with("items", [across.clone(), number(-HIGHEST..=HIGHEST), across]);
    let choices = name().or_list(limits::MOST_STOREYS as usize);
    object([
        field("name", "Unique in a bake. By default, the file's name and the house's index.", name()),
        field("seed", "Feeds every random choice of this house. By default, from the name.", whole(limits::SEED)),
        field(
            "position",
            "[x, y, z] in metres, where the north-west corner of square [0, 0] meets the ground. By default, a free lot.",
            position,
        ),
        field("rotation", "Degrees about `position`, counter-clockwise from above.", number(limits::ROTATION)).default(0),
        field(
            "wings",
            "Rectangles of squares that share an edge or overlap. On a shared square the taller wins, then the earlier.",
            list(wing(), MOST_WINGS).with("minItems", 1),
        )
        .required(),
        field("cellar", "A storey -1 under the whole house.", flag()).default(false),
        field(
            "doors",
            "Street doors, on outer walls. By default one, in the south wall if that is free.",
            list(object(wall().into_iter().chain([locked()])), MOST_FIXTURES).with("minItems", 1),
        ),
        field("chimneys", "The squares, as [x, z], that have a chimney.", list(square(), MOST_FIXTURES)),
        field("sockets", "Lamps, signs and other props on outer walls.", list(socket(), MOST_FIXTURES)),
        field("look", "Colour and state. What is left out comes from the seed.", look()),
        field(
            "style",
            "One of the kit's styles; a list from the ground floor up; or either by group. By default, from the seed.",
            any_of([choices.clone(), entries(choices)]),
        ),
        extras(),
        field("attribution", "The credit for this house, in place of the file's.", name()),
        field("layout", "How the floors are divided into rooms.", word::<LayoutKind>())
            .default(LayoutKind::Rows.to_string()),
        field("use", "What the ground floor of a dwelling is for.", word::<Use>()).default(Use::Home.to_string()),
        field("furnished", "By default, a dwelling is and rows are not.", flag()),
        field("floors", "Storeys, as far as they are drawn.", list(floor(), limits::MOST_STOREYS as usize + 1)),
        field("stairs", "Where stairs go: one for each topmost floor.", list(stair(), MOST_FIXTURES)),
        field("overrides", "Members to force or remove.", list(change(), MOST_FIXTURES)),
        format(FORMAT),
    ])
}

fn storey() -> Field {
    field("storey", "0 is the ground floor, and -1 the cellar.", whole(limits::ANY_STOREY)).default(0)
}

fn locked() -> Field {
    field("locked", "Until the game unlocks it.", flag()).default(false)
}

fn floor() -> Schema {
    let edge = || {
        [
            field("square", "[x, z] of a square. A door swings into it.", square()).required(),
            field("side", "Which of its edges, before `rotation`.", word::<Side>()).required(),
        ]
    };
    let hinge = field("hinge", "The end of the opening that it is at.", word::<Side>());
    let pins = |key, meaning| field(key, meaning, list(object(edge()), limits::MOST_PINS));
    object([
        storey(),
        field(
            "rooms",
            "Rows from north to south: a letter a room, `.` to leave a square to the layout, a space outdoors.",
            list(text(), limits::LONGEST_SIDE as usize),
        ),
        field("kinds", "By letter. The layout decides the rest.", entries(word::<RoomKind>())),
        field("doors", "Between rooms.", list(object(edge().into_iter().chain([hinge, locked()])), limits::MOST_PINS)),
        pins("passages", "Openings between rooms, with no leaf."),
        pins("windows", "In outer walls."),
        pins("walls", "Edges that are to have no opening."),
        field("exact", "The layout adds no door, passage or window.", flag()).default(false),
    ])
}

fn stair() -> Schema {
    object([
        field("foot", "[x, z] of the square with the lower landing.", square()).required(),
        field("climbs", "The way that it goes up.", word::<Side>()),
        field("hall", "The side of the run that is open to the hall.", word::<Side>()),
    ])
}

fn change() -> Schema {
    object([
        field("square", "[x, z] of a square.", square()).required(),
        field("side", "For what stands on an edge, or against it.", word::<Side>()),
        storey(),
        field("member", "The name of the kit's member to put there.", name()),
        field(
            "remove",
            "A kind, a word that members fit, or a name; `true` for the wall on `side`, or else the furniture.",
            any_of([flag(), name()]),
        ),
    ])
}

fn wing() -> Schema {
    object([
        field("at", "[x, z] of its north-west square.", tuple(whole(limits::AT), 2)).default([0, 0]),
        field("size", "[x, z] in squares.", tuple(whole(limits::SIZE), 2).with("examples", json!([[4, 3]]))).required(),
        field("storeys", "Above the ground.", whole(limits::STOREYS)).default(1),
        field("roof", "Its shape. A flat roof has a parapet.", word::<RoofShape>())
            .default(RoofShape::Gable.to_string()),
        field("ridge", "The axis that the ridge follows. By default, the longer side.", word::<Axis>()),
    ])
}

fn square() -> Schema {
    tuple(whole(limits::SQUARE), 2)
}

fn wall() -> [Field; 2] {
    [
        field("square", "[x, z] of a square with an outer wall.", square()).required(),
        field("side", "Which of its walls, before `rotation`.", word::<Side>()).required(),
    ]
}

fn socket() -> Schema {
    let kind = name().with("examples", ["lamp", "sign"]);
    let own = [
        field("kind", "`lamp`, `sign`, or any that the kit has a prop for.", kind).required(),
        field("storey", "0 is the ground floor.", whole(limits::STOREY)).default(0),
        extras(),
    ];
    object(own.into_iter().chain(wall()))
}

fn look() -> Schema {
    object([
        field("hue", "Round the colour wheel, from 0 to 1. The kit says which materials take it.", share()),
        field("value", "From 0 (dark) to 1 (light).", share()),
        field(
            "condition",
            "`peak`, `decayed`, or a number from 0 (decayed) to 1 (peak).",
            any_of([word::<Condition>(), share()]),
        ),
    ])
}

pub fn extras() -> Field {
    field("extras", "Any JSON. It reaches cell.json untouched.", anything())
}
