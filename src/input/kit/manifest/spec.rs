//! Reads the fields of a member that say what it is for.

use glam::Vec3;

use super::{aabb, point};
use crate::format::shapes::Aabb;
use crate::format::words::spells;
use crate::input::json::{Node, Object, suggest};
use crate::input::kit::spec::{MemberSocket, Spec};
use crate::input::kit::{Dimensions, Height, Kind, Opening, Span};
use crate::input::plan::RoofShape;
use crate::support::fault::Code;
use crate::support::limits::kit::{self as limits, MAX_LIST_LENGTH};
use crate::support::sorted::SortedMap;

/// A member's fields, with the kind that decides which of them it may have.
struct KindFields<'a, 'b> {
    object: &'b Object<'a>,
    /// The member's kind, or `None` if that was bad. With none, every field is allowed and none is required.
    kind: Option<Kind>,
}

impl<'a> KindFields<'a, '_> {
    /// Reads a field as [`Object::optional`] does, but refuses it on a kind that cannot have it.
    fn optional<T>(&self, key: &str, read: impl FnOnce(&Node<'a>) -> Option<T>) -> Option<Option<T>> {
        self.object.optional(key, |node| match self.kind {
            Some(kind) if !kind.allows_field(key) => {
                node.refuse(Code::UnknownField, format!("a {kind} has no `{key}`"), "remove it, or change `kind`")
            }
            _ => read(node),
        })
    }

    /// Refuses the member if it lacks a field that its kind requires.
    fn check_given(&self, key: &str, example: &str) -> Option<()> {
        if self.kind.is_some_and(|kind| kind.requires_field(key)) {
            self.object.required(key, example)?;
        }
        Some(())
    }
}

/// One word of a member's `also`.
#[derive(Clone, Copy, PartialEq)]
enum Also {
    Short,
    Kind(Kind),
}

impl Also {
    fn word(self) -> String {
        self.kind().map_or(Height::Short.to_string(), |kind| kind.to_string())
    }

    fn kind(self) -> Option<Kind> {
        match self {
            Self::Short => None,
            Self::Kind(kind) => Some(kind),
        }
    }
}

/// Reads all of a member's fields but its models. `model_name` is the member's name unless it gives one.
pub fn read(object: &Object, model_name: &str, size: Option<Dimensions>) -> Option<Spec> {
    let kind = object.required("kind", "\"wall\"").and_then(|node| node.word());
    let by_kind = KindFields { object, kind };
    let required = [
        by_kind.check_given("door", "[width, height]"),
        by_kind.check_given("bend", "\"outer\" or \"inner\""),
        by_kind.check_given("fits", if kind == Some(Kind::Prop) { "\"sign\"" } else { "\"chair\"" }),
        by_kind.check_given("on", "\"window\""),
        by_kind.check_given("span", "its size in squares"),
    ];
    let name = object.or("name", model_name.to_owned(), Node::name);
    let span = object.or("span", Span::ONE, |node| span(node, kind));
    let height = by_kind.optional("height", Node::word).map(|height| height.unwrap_or(Height::Full));
    let bases = object.or("base", Vec::new(), |node| list(node, Node::word));
    let ends = object.optional("ends", |node| node.tuple("[\"post\", \"open\"]", Node::word));
    let wall_size = match (size, span, height) {
        (Some(size), Some(span), Some(height)) => Some([size.square * span.x as f32, size.wall_height(height)]),
        _ => None,
    };
    let door = by_kind.optional("door", |node| door(node, wall_size));
    let bend = by_kind.optional("bend", Node::word);
    let shape = by_kind.optional("shape", shape);
    let fits = by_kind.optional("fits", Node::lowercase_name);
    let window = by_kind.optional("window", window);
    let flight = by_kind.optional("flight", |node| node.tuple("[width, rise, length]", length));
    let rise = by_kind.optional("rise", length);
    let collision = object.optional("collision", |node| list(node, aabb));
    let tops = by_kind.optional("tops", |node| list(node, aabb));
    let surface = object.optional("surface", Node::name);
    let sockets = object.or("sockets", Vec::new(), |node| list(node, socket));
    let weight = object.or("weight", 1.0, |node| node.float(limits::WEIGHT));
    let style = object.or("style", SortedMap::new(), style);
    let condition = object.or("condition", [0.0, 1.0], condition);
    let also = object.or("also", Vec::new(), |node| list(node, |node| also(node, kind?, height?)));
    let backing = by_kind.optional("backing", Node::boolean);
    let is_cut = by_kind.optional("cut", Node::boolean);
    let is_glazed = by_kind.optional("glaze", Node::boolean);
    let is_double = by_kind.optional("double", Node::boolean);
    let panes = by_kind.optional("panes", |node| list(node, aabb));
    let tags = object.or("tags", Vec::new(), |node| list(node, Node::name));
    let on = by_kind.optional("on", |node| list(node, Node::name));
    let chance = by_kind.optional("chance", |node| node.float(0.0..=1.0));
    let extras = object.optional("extras", Node::extras);
    required.into_iter().collect::<Option<()>>()?;
    let needs_opening = is_cut? == Some(true) || is_glazed? == Some(true);
    match kind? {
        Kind::Window if needs_opening => drop(object.required("window", "{ \"size\": [1, 1.2], \"sill\": 0.9 }")?),
        Kind::Doorway | Kind::Passage if is_glazed? == Some(true) => {
            drop(object.required("window", "{ \"size\": [0.6, 1.2], \"sill\": 0.9, \"x\": 1 }")?)
        }
        Kind::Leaf if needs_opening => drop(object.required("door", "[width, height]")?),
        _ => {}
    }
    Some(Spec {
        name: name?,
        source: None,
        kind: kind?,
        span: span?,
        height: height?,
        bases: bases?,
        ends: ends?,
        door: door?,
        bend: bend?,
        shape: shape?.or((kind? == Kind::Roof).then_some(RoofShape::Gable)),
        fits: fits?,
        window: window?,
        flight: flight?.map(Vec3::from),
        rise: rise?,
        collision: collision?,
        tops: tops?,
        surface: surface?,
        sockets: sockets?,
        weight: weight?,
        style: style?,
        condition: condition?,
        also_short: also.as_ref()?.contains(&Also::Short),
        also: also?.into_iter().filter_map(Also::kind).collect(),
        backing: backing?.unwrap_or_default(),
        is_cut: is_cut?.unwrap_or_default(),
        is_glazed: is_glazed?.unwrap_or_default(),
        is_double: is_double?.unwrap_or_default(),
        panes: panes?.unwrap_or_default(),
        tags: tags?,
        on: on?.unwrap_or_default(),
        chance: chance?.unwrap_or(1.0),
        extras: extras?,
    })
}

/// Reads one of a member's lists. A single value counts as a list of one.
fn list<'a, T>(node: &Node<'a>, read: impl FnMut(&Node<'a>) -> Option<T>) -> Option<Vec<T>> {
    node.at_most(MAX_LIST_LENGTH)?.one_or_list(read)
}

/// Reads one word of `also`, which must suit a member of this kind and height.
fn also(node: &Node, kind: Kind, height: Height) -> Option<Also> {
    let mut choices = Vec::new();
    if kind.allows_also_short() && height == Height::Full {
        choices.push(Also::Short);
    }
    choices.extend(kind.also_kinds().iter().copied().map(Also::Kind));
    let given = node.text()?;
    if let Some(&choice) = choices.iter().find(|choice| spells(&given, &choice.word())) {
        return Some(choice);
    }
    let words: Vec<String> = choices.into_iter().map(Also::word).collect();
    let hint = suggest(&given, words.iter().map(String::as_str));
    node.refuse(Code::BadValue, format!("this {kind} cannot also be {given:?}"), hint)
}

fn length(node: &Node) -> Option<f32> {
    node.float(limits::LENGTH)
}

fn span(node: &Node, kind: Option<Kind>) -> Option<Span> {
    let squares = |node: &Node| node.integer(limits::SPAN);
    if node.is_list() || kind == Some(Kind::Roof) {
        node.tuple("[across, along]", squares).map(|[x, z]| Span { x, z })
    } else {
        squares(node).map(|x| Span { x, z: 1 })
    }
}

/// Reads the size of an opening. `wall_size` is the width and height of the wall that it must fit in, if those are
/// known.
fn door(node: &Node, wall_size: Option<[f32; 2]>) -> Option<Opening> {
    let [width, height] = node.tuple("[width, height]", length)?;
    if let Some([wide, high]) = wall_size.filter(|&[wide, high]| width > wide || height > high) {
        let hint = format!("the piece is {wide} m wide and {high} m high; sizes are in metres, after scaling");
        return node.refuse(Code::BadValue, "the opening is larger than its wall", hint);
    }
    Some(Opening { width, height })
}

fn shape(node: &Node) -> Option<RoofShape> {
    match node.word()? {
        RoofShape::Flat => {
            node.refuse(Code::BadValue, "a whole roof cannot be flat", "use `deck` and `parapet` members")
        }
        RoofShape::Terrace | RoofShape::Shed => {
            node.refuse(Code::BadValue, "a whole roof has a ridge", "use `gable` or `hip`")
        }
        pitched => Some(pitched),
    }
}

fn window(node: &Node) -> Option<Aabb> {
    let fields = node.object(&["size", "sill", "x"])?;
    let size = fields.required("size", "[1, 1.2]").and_then(|node| node.tuple("[width, height]", length));
    let sill = fields.required("sill", "0.9").and_then(|node| node.float(limits::SILL));
    let x = fields.or("x", 0.0, |node| node.float(limits::WINDOW_X));
    let [width, height] = size?;
    let sill = sill?;
    let x = x?;
    Some(Aabb::new([x - width / 2.0, sill, 0.0], [x + width / 2.0, sill + height, 0.0]))
}

fn socket(node: &Node) -> Option<MemberSocket> {
    let fields = node.object(&["kind", "at", "color", "extras"])?;
    let kind = fields.required("kind", "\"light\"").and_then(|node| node.lowercase_name());
    let at = fields.or("at", Vec3::ZERO, point);
    let color = fields.optional("color", |node| node.tuple("[red, green, blue]", |node| node.float(0.0..=1.0)));
    let extras = fields.optional("extras", Node::extras);
    Some(MemberSocket { kind: kind?, at: at?, color: color?.map(Vec3::from), extras: extras? })
}

fn style(node: &Node) -> Option<SortedMap<String, String>> {
    node.entries()?.into_iter().map(|(group, choice)| Some((group, choice.name()?))).collect()
}

/// Reads the range of house conditions that a member or a rule is for.
pub fn condition(node: &Node) -> Option<[f32; 2]> {
    let [low, high] = node.tuple("[lowest, highest]", |node| node.float(0.0..=1.0))?;
    if low > high {
        return node.refuse(
            Code::BadValue,
            "the range runs backward",
            "0 is decayed and 1 is peak: put the lower first",
        );
    }
    Some([low, high])
}
