//! Reads a house's `wings`, and refuses those that cannot be built together.

use super::{Massing, RoofShape, Sides, Wing};
use crate::format::words::spells;
use crate::input::json::{Node, Object};
use crate::support::fault::Code;
use crate::support::grid::{self, Axis, Rect, Side, Square};
use crate::support::limits::kit::PITCH;
use crate::support::limits::plan::{self as limits, MAX_HOUSE_SIDE, MAX_HOUSE_SQUARES};

const WING_FIELDS: [&str; 13] =
    ["at", "size", "storeys", "lowest", "sides", "roof", "ridge", "falls", "gables", "pitch", "attic", "tall", "jetty"];

/// The hint for a field of a house that belongs on one of its wings.
pub fn hint_for_house_field(key: &str) -> Option<&'static str> {
    let is_of_wing = WING_FIELDS.iter().any(|field| *field != "at" && spells(key, field));
    is_of_wing.then_some("it is a field of a wing: move it into an item of `wings`").or_else(|| hint_for_form(key))
}

/// The hint for a field that names a form of building, which a plan writes with other fields.
fn hint_for_form(key: &str) -> Option<&'static str> {
    let hints: [(&[&str], &str); 5] = [
        (&["balcony"], r#"add a wing with "lowest": 1 and "roof": "terrace""#),
        (&["porch", "canopy", "arcade"], r#"add a wing with "sides": "open""#),
        (&["arch", "bridge"], r#"add a wing with "lowest": 1 and "storeys": 2"#),
        (&["terrace"], r#"give a wing "roof": "terrace""#),
        (&["dormer", "dormers"], r#"give a wing "attic": true, and its windows in the eaves are dormers"#),
    ];
    hints.into_iter().find(|(forms, _)| forms.iter().any(|form| spells(key, form))).map(|(_, hint)| hint)
}

/// The side of a house that faces the street, as its `doors` show. Whether they are sound is checked later.
pub fn street_side(fields: &Object) -> Side {
    let first_door = fields.get("doors").and_then(|doors| doors.peek_items().next());
    first_door.and_then(|door| door.peek("side")?.peek_word()).unwrap_or(Side::South)
}

/// Reads one wing. `street` is the side that `"jetty": true` stands for.
pub fn wing(node: &Node, street: Side) -> Option<Wing> {
    let fields = node.object_with_hints(&WING_FIELDS, hint_for_form)?;
    let at = fields.or("at", [0, 0], |node| node.tuple("[x, z]", |node| node.integer(limits::AT)));
    let size =
        fields.required("size", "[4, 3]").and_then(|node| node.tuple("[x, z]", |node| node.integer(limits::SIZE)));
    let lowest = fields.or("lowest", 0, |node| node.integer(limits::STOREY));
    let storeys = fields.or("storeys", 1, |node| node.integer(limits::STOREYS));
    let sides = fields.or("sides", Sides::Walls, Node::word);
    let roof = fields.or("roof", RoofShape::Gable, Node::word);
    let ridge = fields.optional("ridge", Node::word);
    let falls = fields.optional("falls", Node::word);
    let gables = fields.or("gables", Vec::new(), |node| node.at_most(2)?.one_or_list(Node::word));
    let pitch = fields.optional("pitch", |node| node.number(PITCH));
    let [has_attic, is_tall] = ["attic", "tall"].map(|key| fields.or(key, false, Node::boolean));
    let jetty = fields.or("jetty", None, |node| {
        if node.is_list() {
            node.refuse(Code::BadValue, "a wing has one jetty", "write true, or the name of one side")
        } else if node.is_text() && !node.is_boolean() {
            node.word().map(Some)
        } else {
            Some(node.boolean()?.then_some(street))
        }
    });
    let [x, z] = at?;
    let [width, depth] = size?;
    let wing = Wing {
        rect: Rect { min: Square::new(x, z), max: Square::new(x + width - 1, z + depth - 1) },
        lowest: lowest?,
        storeys: storeys?,
        sides: sides?,
        roof: roof?,
        ridge: ridge?,
        falls: falls?,
        gables: gables?,
        pitch: pitch?,
        has_attic: has_attic?,
        is_tall: is_tall?,
        jetty: jetty?,
        source: node.source(),
    };
    match contradiction(&wing) {
        Some((key, message, hint)) => fields.get(key).as_ref().unwrap_or(node).refuse(Code::BadWing, message, hint),
        None => Some(wing),
    }
}

/// The first of a wing's fields that the others rule out, with a message and a hint.
fn contradiction(wing: &Wing) -> Option<(&'static str, String, String)> {
    let Wing { lowest, storeys, roof, has_attic, is_tall, .. } = *wing;
    let is_open = wing.sides == Sides::Open;
    let has_jetty = wing.jetty.is_some();
    let pitched = "give it a `gable`, `hip` or `shed` roof";
    let (key, message, hint) = if lowest >= wing.levels() || (has_attic && lowest == storeys) {
        let hint = format!("`storeys` counts from the ground, so make it {} or more", lowest + 1);
        return Some(("lowest", format!("the wing starts at storey {lowest}, and ends under it"), hint));
    } else if has_attic && !roof.is_pitched() {
        ("attic", format!("a {roof} roof has no space under it for an attic"), pitched)
    } else if wing.pitch.is_some() && !roof.is_pitched() {
        ("pitch", format!("a {roof} roof has no pitch"), pitched)
    } else if wing.falls.is_some() && roof != RoofShape::Shed {
        ("falls", format!("a {roof} roof does not fall to one side"), "give it a `shed` roof, or remove `falls`")
    } else if wing.falls.is_some_and(|side| Some(side.axis()) == wing.ridge) {
        ("falls", "a roof cannot fall along its ridge".into(), "remove `ridge`")
    } else if !wing.gables.is_empty() && roof != RoofShape::Hip {
        ("gables", format!("a {roof} roof has no hips to leave out"), "give it a `hip` roof, or remove `gables`")
    } else if wing.gables.iter().any(|side| side.axis() != wing.ridge.unwrap_or(wing.gables[0].axis())) {
        ("gables", "a gable is at an end of the ridge".into(), "name only the sides that the ridge points to")
    } else if has_attic && is_tall {
        ("attic", "a tall room is open to its roof, so it has no attic".into(), "remove `attic` or `tall`")
    } else if has_jetty && (is_tall || is_open) {
        let what = if is_tall { "a tall wing has no upper floor" } else { "an open wing has no walls" };
        ("jetty", format!("{what} to carry out over the street"), "remove `jetty`")
    } else if has_jetty && storeys + i32::from(has_attic) <= lowest.max(1) {
        ("jetty", "the wing has no upper storey to overhang".into(), "give it more `storeys`, or an `attic`")
    } else {
        return None;
    };
    Some((key, message, hint.into()))
}

/// Builds the massing of `wings`, and refuses wings that are apart, that clash, or that make too large a house.
pub fn massing(node: &Node, wings: &[Wing]) -> Option<Massing> {
    let too_large = |what: String| node.refuse(Code::BadValue, what, "split it into several houses that touch");
    let refuse_wing = |index: usize, code, message: String, hint: &str| {
        let items = if node.is_list() { node.items()? } else { vec![node.clone()] };
        items.get(index)?.refuse(code, message, hint)
    };
    let Some(massing) = Massing::new(wings) else {
        return node.refuse(Code::BadValue, "the house has no wings", "add one, such as { \"size\": [4, 3] }");
    };
    let joined_to_first = grid::flood(wings[0].rect.min, |edge| massing.wing(edge.beyond()).is_some());
    if let Some(apart) = wings.iter().position(|wing| !joined_to_first.contains(&wing.rect.min)) {
        let hint =
            "change its `at` so that it shares an edge with another wing (a corner is not enough), or make it a house";
        return refuse_wing(apart, Code::WingsApart, "this wing is not joined to the first one".into(), hint);
    }
    let longest = massing.bounds.length(Axis::X).max(massing.bounds.length(Axis::Z));
    if longest > MAX_HOUSE_SIDE {
        return too_large(format!("the house is {longest} squares across, and may be {MAX_HOUSE_SIDE}"));
    }
    let squares: i32 = massing.cover().map(|square| massing.storeys(square)).sum();
    if squares > MAX_HOUSE_SQUARES {
        return too_large(format!(
            "the house has {squares} squares on all its storeys, and may have {MAX_HOUSE_SQUARES}"
        ));
    }
    if massing.squares(0).next().is_none() {
        let hint = "add a wing with no `lowest`, for the door and the stair";
        return node.refuse(Code::BadWing, "no wing stands on the ground", hint);
    }
    let first_clash = massing.cover().find_map(|square| clash(&massing, square));
    match first_clash {
        Some((wing, message, hint)) => refuse_wing(wing, Code::BadWing, message, hint),
        None => Some(massing),
    }
}

/// The index of a wing that cannot be built on a square because of another wing, with a message and a hint.
fn clash(massing: &Massing, square: Square) -> Option<(usize, String, &'static str)> {
    let index = massing.wing(square)?;
    let wing = &massing.wings()[index];
    if let Some(gap) = (massing.lowest(square)?..wing.lowest).find(|&storey| !massing.has(storey, square)) {
        let message = format!("this wing hangs over another on square {square}, with storey {gap} empty between them");
        let hint = match wing.roof {
            RoofShape::Terrace => {
                "for balconies above each other, use one wing with \"sides\": \"open\" and more `storeys`"
            }
            _ => "make the lower wing taller, or start this one lower",
        };
        return Some((index, message, hint));
    }
    let edge = square.edge(wing.jetty?);
    let mut overhanging = (0..=wing.storeys).filter(|&storey| massing.is_jettied(storey, edge));
    let storey =
        overhanging.find(|&storey| massing.has(storey, edge.beyond()) || massing.storeys(edge.beyond()) > storey)?;
    let message = format!("the jetty on {edge} runs into another wing, on storey {storey}");
    Some((index, message, "name a free side, as in \"jetty\": \"north\", or move the other wing"))
}
