//! Fills `plans.json` with a **frozen plan** for each house: a plan that leaves no choice to the layout stage, for a
//! designer to copy and edit. The fields written here are those that `input/plan` reads.

use serde_json::{Map, Value, json};

use super::text::{self, exact, with};
use crate::format::json::plans::{COMMENT, PlansJson};
use crate::input::json::Extras;
use crate::input::plan::{
    Change, OUTSIDE, Override, PinKind, Plan, RoomKind, Sides, Socket, StairShape, StyleRequest, UNDRAWN, Wing, read,
};
use crate::stages::assemble::{Assembly, GridPlace};
use crate::stages::bake::BakedCell;
use crate::stages::layout::{Boundary, Floor, Layout, RoomIndex, Stair, Swing};
use crate::stages::site::Site;
use crate::support::grid::{Axis, Edge, Square, Storey};
use crate::support::sorted::SortedMap;

pub fn json(cell: &BakedCell) -> Vec<u8> {
    let houses = cell.houses.iter().map(|house| frozen_plan(house.site, &house.layout, &house.assembly)).collect();
    text::file_of(&PlansJson { format: read::FORMAT, comment: COMMENT.into(), houses })
}

fn square(square: Square) -> Value {
    json!([square.x, square.z])
}

fn edge(edge: Edge) -> Value {
    json!({ "square": square(edge.square), "side": edge.side.to_string() })
}

/// A JSON list, or `None` if it would be empty, so that its field is left out.
fn list(items: impl IntoIterator<Item = Value>) -> Option<Value> {
    let items = Vec::from_iter(items);
    (!items.is_empty()).then(|| items.into())
}

/// Adds to a JSON object each of the fields that has a value.
fn with_all<const N: usize>(object: Value, fields: [(&str, Option<Value>); N]) -> Value {
    fields.into_iter().fold(object, |object, (key, value)| with(object, key, value))
}

/// A user's `extras` as a string of JSON text, which [`text::file`] writes as it stands.
fn verbatim(extras: &Option<Extras>) -> Option<Value> {
    extras.as_ref().map(|extras| extras.0.as_str().into())
}

/// A plan with every room, door and window drawn. It bakes to the same bytes as the plan that it was made from.
pub fn frozen_plan(site: &Site, layout: &Layout, assembly: &Assembly) -> Value {
    // The pattern has no `..`, so a new field of `Plan` cannot be forgotten here.
    let Plan {
        name,
        seed,
        rotation,
        wings,
        cellar,
        chimneys,
        sockets,
        look,
        roof_seed,
        style,
        inside,
        extras,
        attribution,
        massing: _,
        doors: _,
        position: _,
        spaced_for: _,
        has_default_name: _,
        has_default_seed: _,
        has_default_hue: _,
        has_default_value: _,
        source: _,
        position_source: _,
    } = &site.plan;
    let street_door = |&wall: &Edge| {
        let is_locked = matches!(layout.floors[&0].boundary(wall), Some(Boundary::Door(swing)) if swing.is_locked);
        with(with(edge(wall), "double", site.is_double(wall).then_some(true)), "locked", is_locked.then_some(true))
    };
    let floors = layout.floors.iter().map(|(&storey, floor)| drawn_storey(&site.plan, layout, storey, floor, assembly));
    let house = json!({
        "name": name,
        "seed": seed.0,
        // Adding zero turns a negative zero into a plain one.
        "position": site.position.to_array().map(|metres| exact(metres + 0.0)),
        "rotation": exact(rotation.rem_euclid(360.0)),
        "wings": wings.iter().map(wing).collect::<Value>(),
        "cellar": cellar,
        "doors": layout.street_doors.iter().chain(&layout.porch_doors).map(street_door).collect::<Value>(),
        "look": { "hue": exact(look.hue), "value": exact(look.value), "condition": exact(look.state) },
        "layout": inside.layout.to_string(),
        "use": inside.purpose.to_string(),
        "furnished": inside.is_furnished,
    });
    let optional_fields = [
        ("chimneys", list(chimneys.iter().copied().map(square))),
        ("sockets", list(sockets.iter().map(socket))),
        ("roof_seed", roof_seed.map(|seed| seed.0.into())),
        ("style", style_field(style)),
        ("stairs", list(layout.stairs.iter().map(stair))),
        ("floors", Some(floors.collect())),
        ("overrides", list(inside.overrides.iter().map(override_entry))),
        ("attribution", attribution.clone().map(Value::from)),
        ("extras", verbatim(extras)),
    ];
    with_all(house, optional_fields)
}

fn wing(
    Wing { rect, lowest, storeys, sides, roof, ridge, falls, gables, pitch, has_attic, is_tall, jetty, source: _ }: &Wing,
) -> Value {
    let size = [Axis::X, Axis::Z].map(|axis| rect.length(axis));
    let wing = json!({ "at": square(rect.min), "size": size, "storeys": storeys, "roof": roof.to_string() });
    let optional_fields = [
        ("ridge", ridge.map(|axis| axis.to_string().into())),
        ("falls", falls.map(|side| side.to_string().into())),
        ("gables", (!gables.is_empty()).then(|| gables.iter().map(ToString::to_string).collect())),
        ("pitch", pitch.map(exact)),
        ("lowest", (*lowest > 0).then(|| json!(lowest))),
        ("sides", (*sides != Sides::Walls).then(|| sides.to_string().into())),
        ("attic", has_attic.then_some(true.into())),
        ("tall", is_tall.then_some(true.into())),
        ("jetty", jetty.map(|side| side.to_string().into())),
    ];
    with_all(wing, optional_fields)
}

fn socket(socket: &Socket) -> Value {
    let mut entry = edge(socket.edge);
    entry["kind"] = socket.kind.as_str().into();
    entry["storey"] = socket.storey.into();
    with(entry, "extras", verbatim(&socket.extras))
}

/// A plan's `style`: a list of choices, or an object with a list for each style group.
fn style_field(requests: &[StyleRequest]) -> Option<Value> {
    match requests {
        [] => None,
        [StyleRequest { group: None, choices, .. }] => Some(json!(choices)),
        _ => {
            let groups = requests.iter().filter_map(|request| Some((request.group.clone()?, json!(request.choices))));
            Some(Map::from_iter(groups).into())
        }
    }
}

fn stair(stair: &Stair) -> Value {
    let pin = json!({ "foot": square(stair.foot), "climbs": stair.climbs.to_string(), "hall": stair.hall.to_string() });
    with(pin, "shape", (stair.shape != StairShape::Straight).then(|| stair.shape.to_string()))
}

fn override_entry(entry: &Override) -> Value {
    let place = json!({ "square": square(entry.square), "storey": entry.storey });
    let place = with(place, "side", entry.side.map(|side| side.to_string()));
    match &entry.change {
        Change::Force(name) => with(place, "member", Some(&**name)),
        Change::Remove(what) => with(place, "remove", Some(what.as_deref().map_or(true.into(), Value::from))),
    }
}

/// Chooses the letter that draws a room, and adds it to `taken`. It is the initial of the room's kind, small or
/// capital, if that is free. Otherwise it is the next free letter of `spare`.
fn take_letter(kind: RoomKind, taken: &mut SortedMap<char, RoomKind>, spare: &mut impl Iterator<Item = char>) -> char {
    let name = kind.to_string();
    let initials = name.chars().take(1).flat_map(|initial| [initial, initial.to_ascii_uppercase()]);
    let letter = initials.chain(spare).find(|letter| !taken.contains_key(letter)).unwrap_or(OUTSIDE);
    taken.insert(letter, kind);
    letter
}

/// One entry of a plan's `floors`: a map of the storey with a letter for each room, and the storey's openings.
fn drawn_storey(plan: &Plan, layout: &Layout, storey: Storey, floor: &Floor, assembly: &Assembly) -> Value {
    // The Chinese characters at the end give even the largest storey a letter for each room.
    let mut spare = ('a'..='z').chain('A'..='Z').chain('0'..='9').chain('\u{4e00}'..='\u{9fff}');
    let mut kinds = SortedMap::new();
    let rooms = layout.rooms.iter().enumerate().filter(|(_, room)| room.storey == storey);
    let letters: SortedMap<RoomIndex, char> =
        rooms.map(|(index, room)| (RoomIndex(index), take_letter(room.kind, &mut kinds, &mut spare))).collect();
    let bounds = plan.massing.bounds;
    let massing = layout.massing(&plan.massing);
    let drawn = plan.inside.floors.get(&storey);
    let void_letter = drawn
        .filter(|drawn| !drawn.voids.is_empty())
        .map(|drawn| (take_letter(RoomKind::Void, &mut kinds, &mut spare), &drawn.voids));
    // The voids of a tall wing need no letter.
    let void_at =
        |square: Square| void_letter.filter(|(_, voids)| voids.contains(&square)).map_or(UNDRAWN, |(letter, _)| letter);
    let letter_at = |x, z| {
        let square = Square::new(x, z);
        floor.room(square).map_or(OUTSIDE, |room| letters.get(&room).copied().unwrap_or_else(|| void_at(square)))
    };
    let row = |z| (bounds.min.x..=bounds.max.x).map(|x| letter_at(x, z)).collect::<String>();

    let mut doors = Vec::new();
    let mut passages = Vec::new();
    let mut windows = Vec::new();
    for (wall, boundary) in floor.openings() {
        let is_built = !assembly.unbuilt.contains(&GridPlace::edge(storey, wall));
        let is_porch_door = |side: Edge| layout.porch_doors.contains(&side) || plan.door_on(side).is_some();
        let is_inner = floor.room(wall.square).is_some()
            && floor.room(wall.beyond()).is_some()
            && !(storey == 0 && [wall, wall.twin()].into_iter().any(is_porch_door));
        let seen_from = |square: Square| edge(if wall.square == square { wall } else { wall.twin() });
        match boundary {
            Boundary::Window if is_built => {
                let indoors = if massing.is_indoors(storey, wall.square) { wall.square } else { wall.beyond() };
                windows.push(seen_from(indoors));
            }
            Boundary::Door(Swing { into, hinge, is_locked }) if is_inner && is_built => {
                let door = with(seen_from(into), "hinge", Some(hinge.to_string()));
                doors.push(with(door, "locked", is_locked.then_some(true)));
            }
            Boundary::Door(_) | Boundary::Passage if is_inner => passages.push(edge(wall)),
            _ => {}
        }
    }
    let drawing = json!({
        "storey": storey,
        "rooms": (bounds.min.z..=bounds.max.z).map(row).collect::<Value>(),
        "kinds": kinds.iter().map(|(letter, kind)| (letter.to_string(), kind.to_string())).collect::<Value>(),
        "exact": true,
    });
    // The edge of a void gets a rail, unless a wall is pinned there.
    let pins = drawn.into_iter().flat_map(|drawn| drawn.pins.values());
    let is_beside_void = |wall: Edge| massing.is_void(storey, wall.square) != massing.is_void(storey, wall.beyond());
    let walls = pins.filter(|pin| pin.kind == PinKind::Wall && is_beside_void(pin.edge)).map(|pin| edge(pin.edge));
    let lists = [("doors", doors), ("passages", passages), ("windows", windows), ("walls", walls.collect())];
    with_all(drawing, lists.map(|(key, items)| (key, list(items))))
}
