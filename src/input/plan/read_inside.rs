//! From a house's `layout`, `floors`, `stairs` and `overrides` to an [`Inside`].

use std::collections::{BTreeMap, BTreeSet};

use super::inside::{Change, Drawing, Inside, LayoutKind, Override, Pin, PinKind, RoomKind, StairPin, Use};
use super::read::{require_in_house, square};
use super::{Massing, composed};
use crate::input::json::{Node, Object};
use crate::support::fault::Code;
use crate::support::grid::{self, Edge, Side, Square, Storey};
use crate::support::limits::plan::{self as limits, LONGEST_SIDE, MOST_FIXTURES, MOST_PINS};

/// In a drawing: a square that is left to the layout, and one that the storey does not have.
pub const UNDRAWN: char = '.';
pub const OUTSIDE: char = ' ';

/// What the fields are checked against. With no massing, because the wings were bad, only the values are.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub massing: Option<&'a Massing>,
    pub cellar: bool,
}

pub fn inside(fields: &Object, body: Body) -> Option<Inside> {
    let layout = fields.or("layout", LayoutKind::Rows, Node::word);
    let purpose = fields.or("use", Use::Home, |node| match (node.word()?, layout) {
        (Use::Shop | Use::Workshop | Use::Inn, Some(LayoutKind::Rows)) => {
            node.refuse(Code::BadValue, "the `rows` layout has no rooms for a `use`", r#"add "layout": "dwelling""#)
        }
        (purpose, _) => Some(purpose),
    });
    let is_furnished = fields.or("furnished", layout == Some(LayoutKind::Dwelling), Node::flag);
    let mut drawn = BTreeSet::new();
    let floors = fields.or("floors", Vec::new(), |node| {
        node.at_most(limits::MOST_STOREYS as usize + 1)?.one_or_list(|node| floor(node, body, &mut drawn))
    });
    let stairs =
        fields.or("stairs", Vec::new(), |node| node.at_most(MOST_FIXTURES)?.one_or_list(|node| stair(node, body)));
    let overrides =
        fields.or("overrides", Vec::new(), |node| node.at_most(MOST_FIXTURES)?.one_or_list(|node| change(node, body)));
    Some(Inside {
        layout: layout?,
        purpose: purpose?,
        is_furnished: is_furnished?,
        floors: floors?.into_iter().collect(),
        stairs: stairs?,
        overrides: overrides?,
    })
}

fn floor(node: &Node, body: Body, drawn: &mut BTreeSet<Storey>) -> Option<(Storey, Drawing)> {
    let fields = node.object(&["storey", "rooms", "kinds", "doors", "passages", "windows", "walls", "exact"])?;
    let storey = fields.or("storey", 0, |node| node.whole(limits::ANY_STOREY))?;
    let (massing, lowest) = (body.massing?, -Storey::from(body.cellar));
    if !(lowest..massing.tallest()).contains(&storey) {
        let hint = format!("its storeys run from {lowest} to {}; -1 is a `cellar`", massing.tallest() - 1);
        return node.refuse(Code::BadValue, format!("the house has no storey {storey}"), hint);
    }
    if !drawn.insert(storey) {
        return node.refuse(Code::BadValue, format!("storey {storey} is drawn twice"), "give each its own `storey`");
    }
    let letters = fields.or("rooms", BTreeMap::new(), |node| letters(node, storey, massing));
    let kinds = fields.or("kinds", BTreeMap::new(), |node| kinds(node, letters.as_ref()));
    let is_exact = fields.or("exact", false, Node::flag);
    let (mut pins, door) = (BTreeMap::<Edge, Pin>::new(), PinKind::Door { hinge: None, is_locked: false });
    let lists =
        [("doors", door), ("passages", PinKind::Passage), ("windows", PinKind::Window), ("walls", PinKind::Wall)];
    let lists = lists.map(|(key, kind)| {
        let mut add = |node: &Node| {
            let pin = pin(node, kind, storey, massing)?;
            let Some(earlier) = pins.insert(pin.edge.shared(), pin) else { return Some(()) };
            let message = format!("there is already a {} on {}", earlier.kind.noun(), earlier.edge);
            node.refuse(Code::BadValue, message, "remove or move one")
        };
        fields.optional(key, |node| node.at_most(MOST_PINS)?.one_or_list(&mut add))
    });
    lists.into_iter().collect::<Option<Vec<_>>>()?;
    Some((storey, Drawing { letters: letters?, kinds: kinds?, pins, is_exact: is_exact?, source: node.source() }))
}

/// The first letter of the first row is the north-west corner of the house's bounds, on every storey.
fn letters(node: &Node, storey: Storey, massing: &Massing) -> Option<BTreeMap<Square, char>> {
    let (corner, squares) = (massing.bounds.min, massing.floor(storey));
    let hint = format!(
        "write one letter a square, with `{UNDRAWN}` to leave it to the layout and a space where the storey has none; \
         the first is square {corner}"
    );
    let (mut marks, mut z) = (BTreeMap::new(), corner.z - 1);
    node.at_most(LONGEST_SIDE as usize)?.one_or_list(|row| {
        z += 1;
        for (x, mark) in (corner.x..).zip(composed(&row.text()?).chars()).filter(|(_, mark)| !mark.is_whitespace()) {
            let square = Square::new(x, z);
            if !squares.contains(&square) && mark != UNDRAWN {
                let message = format!("{mark:?} is on square {square}, which storey {storey} does not have");
                return row.refuse(Code::BadLayout, message, &hint);
            }
            marks.insert(square, mark);
        }
        Some(())
    })?;
    if let Some(square) = squares.iter().find(|square| !marks.contains_key(square)) {
        return node.refuse(Code::BadLayout, format!("square {square} of storey {storey} is not drawn"), hint);
    }
    marks.retain(|_, mark| *mark != UNDRAWN);
    let mut rooms = BTreeMap::<char, BTreeSet<Square>>::new();
    marks.iter().for_each(|(&square, &letter)| _ = rooms.entry(letter).or_default().insert(square));
    for (letter, squares) in rooms {
        if let [first, second, ..] = &grid::islands(&squares)[..] {
            let message = format!("room {letter:?} is in two pieces, at {} and {}", first.first()?, second.first()?);
            return node.refuse(Code::BadLayout, message, "join them along an edge, or give one another letter");
        }
    }
    Some(marks)
}

fn kinds(node: &Node, letters: Option<&BTreeMap<Square, char>>) -> Option<BTreeMap<char, RoomKind>> {
    let kind = |(key, node): (String, Node)| {
        let (kind, key) = (node.word()?, composed(&key));
        let letter = letters?.values().find(|letter| key.chars().eq([**letter])).or_else(|| {
            let hint = "name a letter of `rooms`; capitals are letters of their own";
            node.refuse(Code::BadLayout, format!("no room is drawn as {key:?}"), hint)
        });
        Some((*letter?, kind))
    };
    node.entries()?.into_iter().map(kind).collect::<Vec<_>>().into_iter().collect()
}

fn pin(node: &Node, kind: PinKind, storey: Storey, massing: &Massing) -> Option<Pin> {
    let is_door = matches!(kind, PinKind::Door { .. });
    let fields = node.object(if is_door { &["square", "side", "hinge", "locked"] } else { &["square", "side"] })?;
    let square = fields.need("square", "[0, 0]").and_then(|node| square(&node));
    let side = fields.need("side", "\"south\"").and_then(|node| node.word());
    let hinge = fields.optional("hinge", |node| across(node, side, "`hinge` is the end of the opening that it is at"));
    let is_locked = fields.or("locked", false, Node::flag);
    let (edge, noun) = (square?.edge(side?), kind.noun());
    let (message, hint) = match (massing.has(storey, edge.square), massing.has(storey, edge.beyond())) {
        (false, _) => (format!("storey {storey} has no square {}", edge.square), "name a square of this storey"),
        (_, false) if kind.is_way() => {
            (format!("the {noun} on {edge} is in an outer wall"), "street doors go in the house's own `doors`")
        }
        (_, true) if kind == PinKind::Window => (format!("the window on {edge} is indoors"), "put it in an outer wall"),
        _ if kind == PinKind::Window && storey < 0 => ("a cellar is under the ground".into(), "remove this window"),
        _ => {
            let kind = if is_door { PinKind::Door { hinge: hinge?, is_locked: is_locked? } } else { kind };
            return Some(Pin { edge, kind, source: node.source() });
        }
    };
    node.refuse(Code::BadLayout, message, hint)
}

/// A side at a right angle to another.
fn across(node: &Node, other: Option<Side>, meaning: &str) -> Option<Side> {
    let side: Side = node.word()?;
    let Some(other) = other.filter(|other| other.axis() == side.axis()) else { return Some(side) };
    let hint = format!("{meaning}: use `{}` or `{}`", other.previous(), other.next());
    node.refuse(Code::BadValue, format!("{} cannot be `{side}` here", node.label()), hint)
}

fn stair(node: &Node, body: Body) -> Option<StairPin> {
    let fields = node.object(&["foot", "climbs", "hall"])?;
    let foot = fields.need("foot", "[0, 0]").and_then(|node| square(&node));
    let climbs = fields.optional("climbs", Node::word);
    let hall = fields.optional("hall", |node| across(node, climbs.flatten(), "`hall` is the open side of the run"));
    require_in_house(node, body.massing?, foot?, Code::BadLayout)?;
    Some(StairPin { foot: foot?, climbs: climbs?, hall: hall?, source: node.source() })
}

fn change(node: &Node, body: Body) -> Option<Override> {
    let fields = node.object(&["square", "side", "storey", "member", "remove"])?;
    let square = fields.need("square", "[0, 0]").and_then(|node| square(&node));
    let side = fields.optional("side", Node::word);
    let storey = fields.or("storey", 0, |node| node.whole(limits::ANY_STOREY));
    let member = fields.optional("member", Node::name);
    let removed = fields.optional("remove", |node| {
        if !node.is_flag() { node.name().map(|what| Some(Some(what))) } else { Some(node.flag()?.then_some(None)) }
    });
    require_in_house(node, body.massing?, square?, Code::BadValue)?;
    let change = match (member?, removed?.flatten()) {
        (Some(name), None) => Change::Force(name),
        (None, Some(what)) => Change::Remove(what),
        _ => {
            let hint = r#"give either "member": NAME, or "remove": true, or "remove": KIND"#;
            return node.refuse(Code::BadValue, "an override forces a member or removes one", hint);
        }
    };
    Some(Override { storey: storey?, square: square?, side: side?, change, source: node.source() })
}
