//! From one plan file's JSON to plans.

use std::collections::BTreeSet;
use std::path::Path;

use glam::DVec3;

use super::look::random_look;
use super::read_inside::{Body, inside};
use super::{Massing, Plan, RoofShape, Socket, StreetDoor, StyleWish, Wing, composed};
use crate::format::gltf::look::Look;
use crate::input::json::{self, Node, Object};
use crate::support::fault::{Code, Fault, count};
use crate::support::grid::{self, Axis, Edge, Rect, Side, Square, Storey};
use crate::support::limits::plan::{self as limits, HIGHEST, LARGEST_HOUSE, LONGEST_SIDE, MOST_FIXTURES, MOST_SQUARES};
use crate::support::rng::Seed;

pub const FORMAT: u32 = 1;

#[derive(Clone, Copy)]
pub enum Condition {
    Decayed,
    Peak,
}
words!(Condition { Decayed = "decayed", Peak = "peak" });

/// The good houses of a file. Each bad one leaves faults.
pub fn parse(path: &str, bytes: &[u8], faults: &mut Vec<Fault>) -> Vec<Plan> {
    let stem = Path::new(path).file_stem().map_or("house".into(), |stem| composed(&stem.to_string_lossy()));
    let plans = json::read(path, bytes, faults, |top| {
        let (houses, spaced_for, attribution) = if top.has("houses") {
            let file = top.object(&["format", "square", "attribution", "houses"])?;
            file.format(FORMAT)?;
            let spaced_for = file.optional("square", |node| node.number(limits::SPACED_FOR)).flatten();
            (file.need("houses", "[...]")?, spaced_for, file.optional("attribution", Node::name).flatten())
        } else {
            (top, None, None)
        };
        require_room(houses.at_most(limits::MOST_HOUSES)?)?;
        let read = |(index, node)| house(&node, format!("{stem}-{index}"), spaced_for, attribution.as_deref());
        Some(houses.peek_items().enumerate().filter_map(read).collect())
    });
    plans.unwrap_or_default()
}

/// A few bytes can ask for thousands of squares, so all are counted before any house is made.
fn require_room(houses: &Node) -> Option<()> {
    let area = |wing: Node| {
        let size = wing.peek("size")?;
        let mut sides = size.peek_items().map(|side| side.peek_number().map(|side| side as i32));
        let mut side = || sides.next().flatten().filter(|side| limits::SIZE.contains(side));
        Some((side()? * side()?) as usize)
    };
    let mut squares = 0;
    for wings in houses.peek_items().filter_map(|house| house.peek("wings")) {
        squares += wings.peek_items().take(limits::MOST_WINGS).filter_map(area).sum::<usize>();
        if squares > MOST_SQUARES {
            let message = format!("with this house, the file's wings cover over {MOST_SQUARES} squares");
            return wings.refuse(Code::BadValue, message, "split it into several files");
        }
    }
    Some(())
}

fn house(node: &Node, default_name: String, spaced_for: Option<f64>, credit: Option<&str>) -> Option<Plan> {
    let fields = node.object(&[
        "name",
        "seed",
        "position",
        "rotation",
        "wings",
        "cellar",
        "doors",
        "chimneys",
        "sockets",
        "look",
        "extras",
        "attribution",
        "style",
        "layout",
        "use",
        "furnished",
        "floors",
        "stairs",
        "overrides",
        "format",
    ])?;
    fields.format(FORMAT)?;
    let name = fields.optional("name", Node::name).flatten().unwrap_or(default_name);
    let seed = fields.optional("seed", |node| node.whole(limits::SEED));
    let seed = seed.flatten().map_or(Seed::of_name(&composed(&name)), |seed| Seed(seed as u64));
    let position = fields.optional("position", position);
    let rotation = fields.or("rotation", 0.0, |node| node.number(limits::ROTATION));
    let cellar = fields.or("cellar", false, Node::flag);
    let style = fields.or("style", Vec::new(), style);
    let look = look(fields.get("look"), seed);
    let extras = fields.optional("extras", Node::extras);
    let attribution = fields.optional("attribution", Node::name);

    let wings_node = fields.need("wings", "[{ \"size\": [4, 3] }]");
    let wings = wings_node.as_ref().and_then(|node| node.at_most(limits::MOST_WINGS)?.one_or_list(wing));
    let massing = wings_node.as_ref().zip(wings.as_ref()).and_then(|(node, wings)| massing(node, wings));
    let doors = fields.or("doors", Vec::new(), |node| doors(node, massing.as_ref()));
    let chimneys = fields.or("chimneys", Vec::new(), |node| chimneys(node, massing.as_ref()));
    let sockets = fields.or("sockets", Vec::new(), |node| {
        node.at_most(MOST_FIXTURES)?.one_or_list(|node| Some(socket(node, massing.as_ref())))
    });
    let inside = inside(&fields, Body { massing: massing.as_ref(), cellar: cellar.unwrap_or(true) });

    // A bad value has left a fault, and nothing will be baked. Its default lets the later checks run all the same.
    Some(Plan {
        name,
        has_default_name: fields.get("name").is_none(),
        seed,
        has_default_seed: fields.get("seed").is_none(),
        position: rotation.and(position).flatten(),
        spaced_for,
        rotation: rotation.unwrap_or_default(),
        wings: wings?,
        massing: massing?,
        cellar: cellar.unwrap_or_default(),
        doors: doors.unwrap_or_default(),
        chimneys: chimneys.unwrap_or_default(),
        sockets: sockets.into_iter().flatten().flatten().collect(),
        look: look.unwrap_or(random_look(seed)),
        style: style.unwrap_or_default(),
        inside: inside.unwrap_or_default(),
        extras: extras.flatten(),
        attribution: attribution.flatten().or(credit.map(str::to_owned)),
        source: node.source(),
        position_source: fields.get("position").as_ref().unwrap_or(node).source(),
    })
}

fn style(node: &Node) -> Option<Vec<StyleWish>> {
    let wish = |group, node: &Node| {
        let mut choices = node.one_or_list(Node::name)?;
        choices.truncate(limits::MOST_STOREYS as usize);
        Some(StyleWish { group, choices, source: node.source() })
    };
    if node.is_text() || node.is_list() {
        return Some(vec![wish(None, node)?]);
    }
    node.entries()?.into_iter().map(|(group, node)| wish(Some(group), &node)).collect::<Vec<_>>().into_iter().collect()
}

fn position(node: &Node) -> Option<DVec3> {
    let position = DVec3::from(node.tuple("[x, y, z]", |node| node.number(limits::POSITION))?);
    if position.y.abs() > HIGHEST {
        let hint = format!("y is the height: keep it within {HIGHEST} m of 0");
        return node.refuse(Code::OutsideWorld, format!("the house stands at a height of {} m", position.y), hint);
    }
    Some(position)
}

pub(super) fn square(node: &Node) -> Option<Square> {
    node.tuple("[x, z]", |node| node.whole(limits::SQUARE)).map(|[x, z]| Square::new(x, z))
}

fn wing(node: &Node) -> Option<Wing> {
    let fields = node.object(&["at", "size", "storeys", "roof", "ridge"])?;
    let at = fields.or("at", [0, 0], |node| node.tuple("[x, z]", |node| node.whole(limits::AT)));
    let size = fields.need("size", "[4, 3]").and_then(|node| node.tuple("[x, z]", |node| node.whole(limits::SIZE)));
    let storeys = fields.or("storeys", 1, |node| node.whole(limits::STOREYS));
    let roof = fields.or("roof", RoofShape::Gable, Node::word);
    let ridge = fields.optional("ridge", Node::word);
    let ([x, z], [width, depth]) = (at?, size?);
    Some(Wing {
        rect: Rect { min: Square::new(x, z), max: Square::new(x + width - 1, z + depth - 1) },
        storeys: storeys?,
        roof: roof?,
        ridge: ridge?,
        source: node.source(),
    })
}

fn massing(node: &Node, wings: &[Wing]) -> Option<Massing> {
    let too_large = |what: String| node.refuse(Code::BadValue, what, "split it into several houses that touch");
    let Some(massing) = Massing::new(wings) else {
        return node.refuse(Code::BadValue, "the house has no wings", "add one, such as { \"size\": [4, 3] }");
    };
    let longest = massing.bounds.length(Axis::X).max(massing.bounds.length(Axis::Z));
    let ground = massing.floor(0);
    let main = grid::flood(wings[0].rect.min, |edge| ground.contains(&edge.beyond()));
    if let Some(apart) = wings.iter().position(|wing| !main.contains(&wing.rect.min)) {
        return node.items()?.get(apart)?.refuse(
            Code::WingsApart,
            "this wing is not joined to the first one",
            "change its `at` so that it shares an edge with another wing (a corner is not enough), or make it a house",
        );
    }
    if longest > LONGEST_SIDE {
        return too_large(format!("the house is {longest} squares across, and may be {LONGEST_SIDE}"));
    }
    let squares: i32 = ground.iter().map(|&square| massing.storeys(square)).sum();
    if squares > LARGEST_HOUSE {
        return too_large(format!("the house has {squares} squares on all its storeys, and may have {LARGEST_HOUSE}"));
    }
    Some(massing)
}

pub(super) fn require_in_house(node: &Node, massing: &Massing, square: Square, code: Code) -> Option<()> {
    if massing.has(0, square) {
        return Some(());
    }
    let Rect { min, max } = massing.bounds;
    let hint = format!("squares count from 0, and this house's wings lie between {min} and {max}");
    node.refuse(code, format!("square {square} is not in any wing"), hint)
}

/// With no massing, because the wings were bad, only the values are checked.
fn outer_edge(node: &Node, fields: &Object, storey: Storey, massing: Option<&Massing>) -> Option<Edge> {
    let square = fields.need("square", "[0, 0]").and_then(|node| square(&node));
    let side = fields.need("side", "\"south\"").and_then(|node| node.word());
    let (edge, massing) = (square?.edge(side?), massing?);
    require_in_house(node, massing, edge.square, Code::NotOnOuterWall)?;
    if !massing.has(storey, edge.square) {
        let hint = format!("it has {}, counted from 0", count(massing.storeys(edge.square) as usize, "storey"));
        return node.refuse(Code::NotOnOuterWall, format!("square {} has no storey {storey}", edge.square), hint);
    }
    if !massing.is_outer(storey, edge) {
        let wall =
            (1..).map(|steps| edge.square.steps(edge.side, steps)).take_while(|&square| massing.has(storey, square));
        let mut hint = format!("the {} wall is at square {}", edge.side, wall.last()?);
        if let Some(side) = Side::ALL.into_iter().find(|&side| massing.is_outer(storey, edge.square.edge(side))) {
            hint += &format!("; this square has an outer wall to the {side}");
        }
        return node.refuse(Code::NotOnOuterWall, format!("{edge} is inside the house"), hint);
    }
    Some(edge)
}

fn doors(node: &Node, massing: Option<&Massing>) -> Option<Vec<StreetDoor>> {
    let mut taken = BTreeSet::new();
    let doors = node.at_most(MOST_FIXTURES)?.one_or_list(|node| {
        let fields = node.object(&["square", "side", "locked"])?;
        let (is_locked, edge) = (fields.or("locked", false, Node::flag), outer_edge(node, &fields, 0, massing)?);
        if !taken.insert(edge) {
            return node.refuse(Code::BadValue, format!("there is already a door on {edge}"), "remove or move one");
        }
        Some(StreetDoor { edge, is_locked: is_locked?, source: node.source() })
    })?;
    if doors.is_empty() {
        return node.refuse(Code::BadValue, "the house has no door", "list one, or leave `doors` out to get one");
    }
    Some(doors)
}

fn chimneys(node: &Node, massing: Option<&Massing>) -> Option<Vec<Square>> {
    let mut taken = BTreeSet::new();
    node.at_most(MOST_FIXTURES)?.list(|node| {
        let square = square(node)?;
        require_in_house(node, massing?, square, Code::BadValue)?;
        if !taken.insert(square) {
            return node.refuse(
                Code::BadValue,
                format!("there is already a chimney on {square}"),
                "remove or move one",
            );
        }
        Some(square)
    })
}

fn socket(node: &Node, massing: Option<&Massing>) -> Option<Socket> {
    let fields = node.object(&["kind", "square", "side", "storey", "extras"])?;
    let kind = fields.need("kind", "\"lamp\"").and_then(|node| node.name());
    let storey = fields.or("storey", 0, |node| node.whole(limits::STOREY));
    let extras = fields.optional("extras", Node::extras);
    let edge = outer_edge(node, &fields, storey.unwrap_or(0), massing);
    Some(Socket {
        kind: kind?.trim().to_lowercase(),
        edge: edge?,
        storey: storey?,
        extras: extras?,
        source: node.source(),
    })
}

fn look(node: Option<Node>, seed: Seed) -> Option<Look> {
    let drawn = random_look(seed);
    let Some(node) = node else { return Some(drawn) };
    let fields = node.object(&["hue", "value", "condition"])?;
    let share = |node: &Node| node.float(0.0..=1.0);
    let hue = fields.or("hue", drawn.hue, share);
    let value = fields.or("value", drawn.value, share);
    let state = fields.or("condition", drawn.state, |node| {
        if node.is_text() && !node.is_number() {
            node.word().map(|word: Condition| f32::from(word as u8))
        } else {
            share(node)
        }
    });
    Some(Look { hue: hue?, value: value?, state: state?, ..drawn })
}
