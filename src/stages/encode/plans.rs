//! `plans.json`: each house as a plan that leaves nothing to the layout, for a designer to take and edit.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::text::{self, with};
use crate::input::plan::{Change, OUTSIDE, Override, Plan, RoomKind, Socket, StyleWish, Wing, read};
use crate::stages::assemble::{Assembly, At};
use crate::stages::bake::BakedCell;
use crate::stages::layout::{Boundary, Floor, Layout, RoomIndex, Stair, Swing};
use crate::stages::site::Site;
use crate::support::grid::{Axis, Edge, Square, Storey};

/// It opens the file, which tells it from a plan file of the user's own.
pub const FROZEN: &str = "Written by housegen bake. Copy a house into your own plans to edit it.";

pub fn json(cell: &BakedCell) -> Vec<u8> {
    let houses: Value = cell.houses.iter().map(|own| frozen(own.site, &own.layout, &own.assembly)).collect();
    text::file(&json!({ "format": read::FORMAT, "//": FROZEN, "houses": houses }))
}

fn square(square: Square) -> Value {
    json!([square.x, square.z])
}

fn edge(edge: Edge) -> Value {
    json!({ "square": square(edge.square), "side": edge.side.to_string() })
}

/// In full, so that it reads back as the same number.
fn exact(number: impl ToString) -> Value {
    serde_json::from_str(&number.to_string()).unwrap_or_default()
}

/// `None` for an empty list, which is left out.
fn list(items: impl IntoIterator<Item = Value>) -> Option<Vec<Value>> {
    Some(Vec::from_iter(items)).filter(|items| !items.is_empty())
}

/// It bakes to the same bytes as the plan that it was made from.
pub fn frozen(site: &Site, layout: &Layout, assembly: &Assembly) -> Value {
    // With no `..`, a new field cannot be forgotten.
    let Plan {
        name,
        seed,
        rotation,
        wings,
        cellar,
        chimneys,
        sockets,
        look,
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
        source: _,
        position_source: _,
    } = &site.plan;
    let door = |&own: &Edge| {
        let is_locked = matches!(layout.floors[&0].boundary(own), Some(Boundary::Door(swing)) if swing.is_locked);
        with(edge(own), "locked", is_locked.then_some(true))
    };
    let floors = layout.floors.iter().map(|(&storey, own)| floor(&site.plan, layout, storey, own, assembly));
    let house = json!({
        "name": name,
        "seed": seed.0,
        "position": site.position.to_array().map(|metres| exact(metres + 0.0)),
        "rotation": exact(rotation.rem_euclid(360.0)),
        "wings": wings.iter().map(wing).collect::<Value>(),
        "cellar": cellar,
        "doors": layout.street_doors.iter().map(door).collect::<Value>(),
        "look": { "hue": exact(look.hue), "value": exact(look.value), "condition": exact(look.state) },
        "layout": inside.layout.to_string(),
        "use": inside.purpose.to_string(),
        "furnished": inside.is_furnished,
    });
    let more = [
        ("chimneys", list(chimneys.iter().copied().map(square)).map(Value::from)),
        ("sockets", list(sockets.iter().map(socket)).map(Value::from)),
        ("style", wishes(style)),
        ("stairs", list(layout.stairs.iter().map(stair)).map(Value::from)),
        ("floors", Some(floors.collect())),
        ("overrides", list(inside.overrides.iter().map(change)).map(Value::from)),
        ("attribution", attribution.clone().map(Value::from)),
        ("extras", extras.clone().map(Value::from)),
    ];
    more.into_iter().fold(house, |house, (key, value)| with(house, key, value))
}

fn wing(Wing { rect, storeys, roof, ridge, .. }: &Wing) -> Value {
    let size = [Axis::X, Axis::Z].map(|axis| rect.length(axis));
    let wing = json!({ "at": square(rect.min), "size": size, "storeys": storeys, "roof": roof.to_string() });
    with(wing, "ridge", ridge.map(|axis| axis.to_string()))
}

fn socket(own: &Socket) -> Value {
    with(with(with(edge(own.edge), "kind", Some(&*own.kind)), "storey", Some(own.storey)), "extras", own.extras.clone())
}

fn wishes(wishes: &[StyleWish]) -> Option<Value> {
    match wishes {
        [] => None,
        [StyleWish { group: None, choices, .. }] => Some(json!(choices)),
        _ => Some(
            wishes
                .iter()
                .filter_map(|wish| Some((wish.group.clone()?, json!(wish.choices))))
                .collect::<Map<_, _>>()
                .into(),
        ),
    }
}

fn stair(own: &Stair) -> Value {
    json!({ "foot": square(own.foot), "climbs": own.climbs.to_string(), "hall": own.hall.to_string() })
}

fn change(own: &Override) -> Value {
    let place = with(
        json!({ "square": square(own.square), "storey": own.storey }),
        "side",
        own.side.map(|side| side.to_string()),
    );
    match &own.change {
        Change::Force(name) => with(place, "member", Some(&**name)),
        Change::Remove(what) => with(place, "remove", Some(what.as_deref().map_or(true.into(), Value::from))),
    }
}

/// A room's initial if that is free, and else the next letter that is, in any script.
fn letter(kind: RoomKind, taken: &mut BTreeMap<char, RoomKind>, spare: &mut impl Iterator<Item = char>) -> char {
    let initials = kind.to_string().chars().take(1).flat_map(|own| [own, own.to_ascii_uppercase()]).collect::<Vec<_>>();
    let letter = initials.into_iter().chain(spare).find(|own| !taken.contains_key(own)).unwrap_or(OUTSIDE);
    taken.insert(letter, kind);
    letter
}

fn floor(plan: &Plan, layout: &Layout, storey: Storey, floor: &Floor, assembly: &Assembly) -> Value {
    let (mut kinds, mut spare) =
        (BTreeMap::new(), ('a'..='z').chain('A'..='Z').chain('0'..='9').chain('\u{4e00}'..='\u{9fff}'));
    let rooms = layout.rooms.iter().enumerate().filter(|(_, room)| room.storey == storey);
    let letters: BTreeMap<RoomIndex, char> =
        rooms.map(|(index, room)| (RoomIndex(index), letter(room.kind, &mut kinds, &mut spare))).collect();
    let bounds = plan.massing.bounds;
    let row = |z| {
        (bounds.min.x..=bounds.max.x)
            .map(|x| floor.room(Square::new(x, z)).map_or(OUTSIDE, |room| letters[&room]))
            .collect::<String>()
    };

    let [mut doors, mut passages, mut windows] = <[Vec<Value>; 3]>::default();
    for (own, boundary) in floor.openings() {
        let (is_built, is_inner) = (
            !assembly.unbuilt.contains(&At::edge(storey, own)),
            floor.room(own.square).and(floor.room(own.beyond())).is_some(),
        );
        let from = |square: Square| edge(if own.square == square { own } else { own.twin() });
        match boundary {
            Boundary::Window if is_built => {
                windows.push(from(if floor.room(own.square).is_some() { own.square } else { own.beyond() }))
            }
            Boundary::Door(Swing { into, hinge, is_locked }) if is_inner && is_built => {
                doors.push(with(
                    with(from(into), "hinge", Some(hinge.to_string())),
                    "locked",
                    is_locked.then_some(true),
                ));
            }
            Boundary::Door(_) | Boundary::Passage if is_inner => passages.push(edge(own)),
            _ => {}
        }
    }
    let drawing = json!({
        "storey": storey,
        "rooms": (bounds.min.z..=bounds.max.z).map(row).collect::<Value>(),
        "kinds": kinds.iter().map(|(letter, kind)| (letter.to_string(), kind.to_string())).collect::<Value>(),
        "exact": true,
    });
    let lists = [("doors", doors), ("passages", passages), ("windows", windows)];
    lists.into_iter().fold(drawing, |drawing, (key, items)| with(drawing, key, list(items)))
}
