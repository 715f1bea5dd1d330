//! Reads a house's `layout`, `use`, `furnished`, `floors`, `stair_shape`, `stairs` and `overrides` into an [`Inside`].

use super::inside::{Change, Drawing, Inside, LayoutKind, NamedWord, Override, Pin, PinKind, StairPin};
use super::read_square::{require_in_house, required_side, required_square};
use super::{Massing, RoomKind, Use, to_nfc};
use crate::input::json::{Node, Object};
use crate::support::fault::{Code, Source};
use crate::support::grid::{self, Edge, Side, Square, Storey};
use crate::support::limits::plan::{self as limits, MAX_FIXTURES, MAX_HOUSE_SIDE, MAX_PINS};
use crate::support::sorted::{SortedMap, SortedSet};

/// The mark in a drawing for a square whose room is left to the layout.
pub const UNDRAWN: char = '.';
/// The mark in a drawing for a square that the storey does not have.
pub const OUTSIDE: char = ' ';

/// The shape of the house, which the places in these fields are checked against.
#[derive(Clone, Copy)]
pub struct HouseShape<'a> {
    /// The massing, or `None` if the wings were bad. With none, no place is checked.
    pub massing: Option<&'a Massing>,
    pub has_cellar: bool,
}

pub fn inside(fields: &Object, shape: HouseShape) -> Option<Inside> {
    let mut named = Vec::new();
    let asked_layout = fields.optional("layout", Node::word);
    let purpose = fields.or("use", Use::Home, |node| {
        let purpose = Use::read(node)?;
        if purpose != Use::Home && asked_layout == Some(Some(LayoutKind::Rows)) {
            return node.refuse(Code::BadValue, "the `rows` layout has no rooms for a `use`", "remove `layout`");
        }
        if let Use::Named(_) = purpose {
            named.push((NamedWord::Use(purpose), node.source()));
        }
        Some(purpose)
    });
    // The `dwelling` layout knows only the built-in uses.
    let layout = asked_layout.map(|asked| match (asked, purpose.unwrap_or(Use::Home)) {
        (None, Use::Home) => LayoutKind::Rows,
        (None, _) | (_, Use::Named(_)) => LayoutKind::Programme,
        (Some(asked), _) => asked,
    });
    let is_furnished = fields.or("furnished", layout != Some(LayoutKind::Rows), Node::boolean);
    let mut drawn = SortedSet::new();
    let floors = fields.or("floors", Vec::new(), |node| {
        node.at_most(limits::MAX_FLOORS)?.one_or_list(|node| floor(node, shape, &mut drawn, &mut named))
    });
    let stair_shape = fields.optional("stair_shape", Node::word);
    let stairs =
        fields.or("stairs", Vec::new(), |node| node.at_most(MAX_FIXTURES)?.one_or_list(|node| stair(node, shape)));
    let overrides = fields.or("overrides", Vec::new(), |node| {
        node.at_most(MAX_FIXTURES)?.one_or_list(|node| member_override(node, shape))
    });
    Some(Inside {
        layout: layout?,
        purpose: purpose?,
        programme: None,
        named,
        is_furnished: is_furnished?,
        floors: floors?.into_iter().collect(),
        stair_shape: stair_shape?,
        stairs: stairs?,
        overrides: overrides?,
    })
}

/// Takes the floor out of the squares that are drawn as voids, and gives one to the squares of a tall wing that are
/// drawn as rooms.
pub fn draw_voids(inside: &Inside, massing: &mut Massing) {
    for (&storey, drawing) in &inside.floors {
        for &square in drawing.letters.keys() {
            massing.draw_void(storey, square, false);
        }
        for &square in &drawing.voids {
            massing.draw_void(storey, square, true);
        }
    }
}

/// Reads one item of `floors`. `drawn` holds the storeys of the items before it.
fn floor(
    node: &Node,
    shape: HouseShape,
    drawn: &mut SortedSet<Storey>,
    named: &mut Vec<(NamedWord, Source)>,
) -> Option<(Storey, Drawing)> {
    let fields = node.object(&["storey", "rooms", "kinds", "doors", "passages", "windows", "walls", "exact"])?;
    let storey = fields.or("storey", 0, |node| node.integer(limits::ANY_STOREY))?;
    let massing = shape.massing?;
    let lowest = if shape.has_cellar { -1 } else { 0 };
    if !(lowest..massing.levels()).contains(&storey) {
        let hint = format!("its storeys run from {lowest} to {}; -1 is a `cellar`", massing.levels() - 1);
        return node.refuse(Code::BadValue, format!("the house has no storey {storey}"), hint);
    }
    if !drawn.insert(storey) {
        return node.refuse(Code::BadValue, format!("storey {storey} is drawn twice"), "give each its own `storey`");
    }
    let letters = fields.or("rooms", SortedMap::new(), |node| letters(node, storey, massing));
    let kinds = fields.or("kinds", SortedMap::new(), |node| kinds(node, letters.as_ref(), named));
    let is_exact = fields.or("exact", false, Node::boolean);
    let pins = pins(&fields, storey, massing);
    let mut letters = letters?;
    let mut kinds = kinds?;
    let is_void = |letter: &char| kinds.get(letter) == Some(&RoomKind::Void);
    let voids = letters.iter().filter(|(_, letter)| is_void(letter)).map(|(&square, _)| square).collect();
    letters.retain(|_, letter| !is_void(letter));
    kinds.retain(|_, kind| *kind != RoomKind::Void);
    let drawing = Drawing { letters, kinds, voids, pins: pins?, is_exact: is_exact?, source: node.source() };
    if let Some(rooms) = fields.get("rooms") {
        check_rooms(&rooms, &drawing)?;
        check_voids(&rooms, &drawing, storey, massing)?;
        check_open_kinds(&rooms, &drawing, storey, massing)?;
    }
    Some((storey, drawing))
}

/// Refuses a room that is drawn in two pieces.
fn check_rooms(node: &Node, drawing: &Drawing) -> Option<()> {
    let mut rooms = SortedMap::<char, SortedSet<Square>>::new();
    for (&square, &letter) in &drawing.letters {
        rooms.entry(letter).or_default().insert(square);
    }
    for (letter, squares) in rooms {
        if let [first, second, ..] = &grid::islands(&squares)[..] {
            let message = format!("room {letter:?} is in two pieces, at {} and {}", first.first()?, second.first()?);
            return node.refuse(Code::BadLayout, message, "join them along an edge, or give one another letter");
        }
    }
    Some(())
}

/// Refuses a porch, a balcony or a terrace that is drawn inside the walls.
fn check_open_kinds(node: &Node, drawing: &Drawing, storey: Storey, massing: &Massing) -> Option<()> {
    for (&square, letter) in drawing.letters.iter().filter(|&(&square, _)| massing.is_indoors(storey, square)) {
        if let Some(kind) = drawing.kinds.get(letter).filter(|kind| kind.is_always_open()) {
            let hint = "a drawing moves no outer wall: add a wing with \"sides\": \"open\", or with a `terrace` roof";
            return node.refuse(Code::BadLayout, format!("the {kind} on square {square} is indoors"), hint);
        }
    }
    Some(())
}

/// Refuses a void that is not the upper part of a room below it.
fn check_voids(node: &Node, drawing: &Drawing, storey: Storey, massing: &Massing) -> Option<()> {
    for &square in &drawing.voids {
        let why = if storey < 1
            || massing.is_terrace(storey, square)
            || massing.fill(storey - 1, square) != massing.fill(storey, square)
        {
            "has no room under it to look into"
        } else if square.edges().into_iter().any(|edge| massing.is_jettied(storey, edge)) {
            "takes away the floor that carries the jetty"
        } else {
            continue;
        };
        return node.refuse(Code::BadLayout, format!("the void on square {square} {why}"), "draw a room there");
    }
    Some(())
}

/// Reads a drawing's `doors`, `passages`, `windows` and `walls`. No two of them may be on the same edge.
fn pins(fields: &Object, storey: Storey, massing: &Massing) -> Option<SortedMap<Edge, Pin>> {
    let lists = [
        ("doors", PinKind::Door { hinge: None, is_locked: false }),
        ("passages", PinKind::Passage),
        ("windows", PinKind::Window),
        ("walls", PinKind::Wall),
    ];
    let mut pins = SortedMap::<Edge, Pin>::new();
    let mut all_good = true;
    for (key, kind) in lists {
        let add = |node: &Node| {
            let pin = pin(node, kind, storey, massing)?;
            let Some(earlier) = pins.insert(pin.edge.shared(), pin) else { return Some(()) };
            let message = format!("there is already a {} on {}", earlier.kind.noun(), earlier.edge);
            node.refuse(Code::BadValue, message, "remove or move one")
        };
        all_good &= fields.optional(key, |node| node.at_most(MAX_PINS)?.one_or_list(add)).is_some();
    }
    all_good.then_some(pins)
}

/// Reads a drawing's `rooms` into a letter for each square. On every storey, the first letter of the first row is the
/// north-west corner of the house's bounds.
fn letters(node: &Node, storey: Storey, massing: &Massing) -> Option<SortedMap<Square, char>> {
    let corner = massing.bounds.min;
    let squares = massing.floor(storey);
    let hint = format!(
        "write one letter a square, with `{UNDRAWN}` to leave it to the layout and a space where the storey has none; \
         the first is square {corner}"
    );
    let mut marks = SortedMap::new();
    let mut z = corner.z - 1;
    node.at_most(MAX_HOUSE_SIDE as usize)?.one_or_list(|row| {
        z += 1;
        for (x, mark) in (corner.x..).zip(to_nfc(&row.text()?).chars()).filter(|(_, mark)| !mark.is_whitespace()) {
            let square = Square::new(x, z);
            if !squares.contains(&square) && mark != UNDRAWN {
                let message = format!("{mark:?} is on square {square}, which storey {storey} does not have");
                return row.refuse(Code::BadLayout, message, &hint);
            }
            marks.insert(square, mark);
        }
        Some(())
    })?;
    if let Some(square) =
        squares.iter().find(|&&square| !marks.contains_key(&square) && !massing.is_void(storey, square))
    {
        return node.refuse(Code::BadLayout, format!("square {square} of storey {storey} is not drawn"), hint);
    }
    marks.retain(|_, mark| *mark != UNDRAWN);
    Some(marks)
}

/// Reads a drawing's `kinds`, whose keys must be among its `letters`.
fn kinds(
    node: &Node,
    letters: Option<&SortedMap<Square, char>>,
    named: &mut Vec<(NamedWord, Source)>,
) -> Option<SortedMap<char, RoomKind>> {
    let kinds = node.map_entries(|key, node| {
        let kind = RoomKind::read(node)?;
        if let RoomKind::Named(_) = kind {
            named.push((NamedWord::Kind(kind), node.source()));
        }
        let key = to_nfc(&key);
        let Some(&letter) = letters?.values().find(|&&letter| key.chars().eq([letter])) else {
            let hint = "name a letter of `rooms`; capitals are letters of their own";
            return node.refuse(Code::BadLayout, format!("no room is drawn as {key:?}"), hint);
        };
        Some((letter, kind))
    });
    Some(kinds?.into_iter().collect())
}

/// Reads one door, passage, window or wall of a drawing, and refuses it on an edge that cannot have one.
fn pin(node: &Node, kind: PinKind, storey: Storey, massing: &Massing) -> Option<Pin> {
    let is_door = matches!(kind, PinKind::Door { .. });
    let fields = node.object(if is_door { &["square", "side", "hinge", "locked"] } else { &["square", "side"] })?;
    let square = required_square(&fields, "square");
    let side = required_side(&fields);
    let hinge = fields
        .optional("hinge", |node| perpendicular_side(node, side, "`hinge` is the end of the opening that it is at"));
    let is_locked = fields.or("locked", false, Node::boolean);
    let edge = square?.edge(side?);
    let noun = kind.noun();
    let (message, hint) = match (massing.has(storey, edge.square), massing.has(storey, edge.beyond())) {
        (false, _) => (format!("storey {storey} has no square {}", edge.square), "name a square of this storey"),
        (_, false) if kind.is_passable() => {
            (format!("the {noun} on {edge} is in an outer wall"), "street doors go in the house's own `doors`")
        }
        _ if kind == PinKind::Window && massing.is_indoors(storey, edge.beyond()) => {
            (format!("the window on {edge} is indoors"), "put it in an outer wall")
        }
        _ if kind == PinKind::Window && storey < 0 => ("a cellar is under the ground".into(), "remove this window"),
        _ => {
            let kind = if is_door { PinKind::Door { hinge: hinge?, is_locked: is_locked? } } else { kind };
            return Some(Pin { edge, kind, source: node.source() });
        }
    };
    node.refuse(Code::BadLayout, message, hint)
}

/// Reads a side that must be at a right angle to `other`. `meaning` explains the field in the hint.
fn perpendicular_side(node: &Node, other: Option<Side>, meaning: &str) -> Option<Side> {
    let side: Side = node.word()?;
    let Some(other) = other.filter(|other| other.axis() == side.axis()) else { return Some(side) };
    let hint = format!("{meaning}: use `{}` or `{}`", other.previous(), other.next());
    node.refuse(Code::BadValue, format!("{} cannot be `{side}` here", node.label()), hint)
}

fn stair(node: &Node, shape: HouseShape) -> Option<StairPin> {
    let fields = node.object(&["foot", "climbs", "hall", "shape"])?;
    let stair_shape = fields.optional("shape", Node::word);
    let foot = required_square(&fields, "foot");
    let climbs = fields.optional("climbs", Node::word);
    let hall = fields
        .optional("hall", |node| perpendicular_side(node, climbs.flatten(), "`hall` is the open side of the run"));
    require_in_house(node, shape.massing?, foot?, Code::BadLayout)?;
    Some(StairPin { foot: foot?, climbs: climbs?, hall: hall?, shape: stair_shape?, source: node.source() })
}

fn member_override(node: &Node, shape: HouseShape) -> Option<Override> {
    let fields = node.object(&["square", "side", "storey", "member", "remove"])?;
    let square = required_square(&fields, "square");
    let side = fields.optional("side", Node::word);
    let storey = fields.or("storey", 0, |node| node.integer(limits::ANY_STOREY));
    let member = fields.optional("member", Node::name);
    let removal = fields.optional("remove", |node| {
        if node.is_boolean() {
            // `"remove": false` is the same as leaving the field out.
            Some(node.boolean()?.then_some(Change::Remove(None)))
        } else {
            Some(Some(Change::Remove(Some(node.name()?))))
        }
    });
    require_in_house(node, shape.massing?, square?, Code::BadValue)?;
    let change = match (member?, removal?.flatten()) {
        (Some(name), None) => Change::Force(name),
        (None, Some(removal)) => removal,
        _ => {
            let hint = r#"give either "member": NAME, or "remove": true, or "remove": KIND"#;
            return node.refuse(Code::BadValue, "an override forces a member or removes one", hint);
        }
    };
    Some(Override { storey: storey?, square: square?, side: side?, change, source: node.source() })
}
