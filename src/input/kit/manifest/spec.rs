//! The fields of a member that say what it is for.

use std::collections::BTreeMap;

use glam::Vec3;

use super::point;
use crate::format::shapes::Aabb;
use crate::format::words::spells;
use crate::input::json::{Node, Object, suggest};
use crate::input::kit::spec::{MemberSocket, Spec};
use crate::input::kit::{Dimensions, Height, Kind, Opening, Span};
use crate::input::plan::RoofShape;
use crate::support::fault::Code;
use crate::support::limits::kit::{self as limits, LONGEST_LIST};

/// Reads fields that only some kinds have.
struct Fields<'a, 'b> {
    object: &'b Object<'a>,
    kind: Option<Kind>,
}

impl<'a> Fields<'a, '_> {
    fn only<T>(
        &self,
        key: &str,
        kinds: fn(Kind) -> bool,
        read: impl FnOnce(&Node<'a>) -> Option<T>,
    ) -> Option<Option<T>> {
        self.object.optional(key, |node| match self.kind.filter(|&kind| !kinds(kind)) {
            Some(kind) => {
                node.refuse(Code::UnknownField, format!("a {kind} has no `{key}`"), "remove it, or change `kind`")
            }
            None => read(node),
        })
    }

    fn require(&self, key: &str, kinds: fn(Kind) -> bool, example: &str) -> Option<()> {
        if self.kind.is_some_and(kinds) { self.object.need(key, example).map(drop) } else { Some(()) }
    }
}

pub fn read(object: &Object, model_name: &str, size: Option<Dimensions>) -> Option<Spec> {
    let kind = object.need("kind", "\"wall\"").and_then(|node| node.word());
    let fields = Fields { object, kind };
    let required = [
        fields.require("door", |kind| kind.is_wall() && kind.has_door(), "[width, height]"),
        fields.require("bend", Kind::has_bend, "\"outer\" or \"inner\""),
        fields.require("fits", Kind::has_fits, if kind == Some(Kind::Prop) { "\"sign\"" } else { "\"chair\"" }),
        fields.require("on", |kind| kind == Kind::Decoration, "\"window\""),
        fields.require("span", |kind| matches!(kind, Kind::Roof | Kind::GableEnd), "its size in squares"),
    ];
    let name = object.or("name", model_name.to_owned(), Node::name);
    let span = object.or("span", Span::ONE, |node| span(node, kind));
    let height = fields.only("height", Kind::has_height, Node::word);
    let bases = object.or("base", Vec::new(), |node| node.at_most(LONGEST_LIST)?.one_or_list(Node::word));
    let ends = object.optional("ends", |node| node.tuple("[\"post\", \"open\"]", Node::word));
    let height = height.map(|height| height.unwrap_or(Height::Full));
    let room = size
        .zip(span)
        .zip(height)
        .map(|((size, span), height)| [size.square * span.x as f32, size.wall_height(height)]);
    let door = fields.only("door", Kind::has_door, |node| door(node, room));
    let bend = fields.only("bend", Kind::has_bend, Node::word);
    let shape = fields.only("shape", |kind| kind == Kind::Roof, shape);
    let fits = fields.only("fits", Kind::has_fits, socket_kind);
    let window = fields.only("window", |kind| kind == Kind::Window, window);
    let flight = fields.only("flight", |kind| kind == Kind::Stair, |node| node.tuple("[width, rise, length]", length));
    let rise = fields.only("rise", |kind| matches!(kind, Kind::Slope | Kind::Roof | Kind::GableEnd), length);
    let collision = object.optional("collision", |node| node.at_most(LONGEST_LIST)?.one_or_list(solid));
    let tops =
        fields.only("tops", |kind| kind == Kind::Furniture, |node| node.at_most(LONGEST_LIST)?.one_or_list(solid));
    let surface = object.optional("surface", Node::name);
    let sockets = object.or("sockets", Vec::new(), |node| node.at_most(LONGEST_LIST)?.one_or_list(socket));
    let weight = object.or("weight", 1.0, |node| node.float(limits::WEIGHT));
    let style = object.or("style", BTreeMap::new(), style);
    let condition = object.or("condition", [0.0, 1.0], condition);
    let also = object
        .or("also", Vec::new(), |node| node.at_most(LONGEST_LIST)?.one_or_list(|node| also(node, kind?, height?)));
    let backing = fields.only("backing", |kind| matches!(kind, Kind::Slab | Kind::Ceiling | Kind::Deck), Node::flag);
    let tags = object.or("tags", Vec::new(), |node| node.at_most(LONGEST_LIST)?.one_or_list(Node::name));
    let on =
        fields.only("on", |kind| kind == Kind::Decoration, |node| node.at_most(LONGEST_LIST)?.one_or_list(Node::name));
    let chance = fields.only("chance", |kind| kind == Kind::Decoration, |node| node.float(0.0..=1.0));
    let extras = object.optional("extras", Node::extras);
    required.into_iter().collect::<Option<()>>()?;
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
        also_short: also.as_ref()?.contains(&None),
        also: also?.into_iter().flatten().collect(),
        backing: backing?.unwrap_or_default(),
        tags: tags?,
        on: on?.unwrap_or_default(),
        chance: chance?.unwrap_or(1.0),
        extras: extras?,
    })
}

/// Another kind, or `None` for `short`.
fn also(node: &Node, kind: Kind, height: Height) -> Option<Option<Kind>> {
    let short = (kind.has_height() && kind != Kind::Window && height == Height::Full).then_some(None);
    let kinds: &[Kind] = match kind {
        Kind::Wall => &[Kind::Gable],
        Kind::Doorway => &[Kind::Passage],
        Kind::Passage => &[Kind::Doorway],
        Kind::Slab => &[Kind::Ceiling, Kind::Deck],
        Kind::Lantern => &[Kind::Sconce],
        Kind::Sconce => &[Kind::Lantern],
        _ => &[],
    };
    let word = |other: &Option<Kind>| other.map_or(Height::Short.to_string(), |kind| kind.to_string());
    let (given, choices): (_, Vec<_>) =
        (node.text()?, short.into_iter().chain(kinds.iter().copied().map(Some)).collect());
    choices.iter().copied().find(|other| spells(&given, &word(other))).or_else(|| {
        let words: Vec<String> = choices.iter().map(word).collect();
        let hint = suggest(&given, words.iter().map(String::as_str));
        node.refuse(Code::BadValue, format!("this {kind} cannot also be {given:?}"), hint)
    })
}

fn length(node: &Node) -> Option<f32> {
    node.float(limits::LENGTH)
}

fn span(node: &Node, kind: Option<Kind>) -> Option<Span> {
    let squares = |node: &Node| node.whole(limits::SPAN);
    if node.is_list() || kind == Some(Kind::Roof) {
        node.tuple("[across, along]", squares).map(|[x, z]| Span { x, z })
    } else {
        squares(node).map(|x| Span { x, z: 1 })
    }
}

/// `room`: the width and height of the wall that it must fit in.
fn door(node: &Node, room: Option<[f32; 2]>) -> Option<Opening> {
    let [width, height] = node.tuple("[width, height]", length)?;
    if let Some([wide, high]) = room.filter(|&[wide, high]| width > wide || height > high) {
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
        pitched => Some(pitched),
    }
}

fn window(node: &Node) -> Option<Aabb> {
    let fields = node.object(&["size", "sill"])?;
    let size = fields.need("size", "[1, 1.2]").and_then(|node| node.tuple("[width, height]", length));
    let sill = fields.need("sill", "0.9").and_then(|node| node.float(limits::SILL));
    let ([width, height], sill) = (size?, sill?);
    Some(Aabb::new([-width / 2.0, sill, 0.0], [width / 2.0, sill + height, 0.0]))
}

fn solid(node: &Node) -> Option<Aabb> {
    let fields = node.object(&["min", "max"])?;
    let [min, max] = ["min", "max"].map(|key| fields.need(key, "[x, y, z]").and_then(|node| point(&node)));
    let solid = Aabb::new(min?, max?);
    if solid.size().min_element() <= 0.0 {
        return node.refuse(Code::BadValue, "the box has no volume", "make `max` greater than `min` on x, y and z");
    }
    Some(solid)
}

pub fn socket_kind(node: &Node) -> Option<String> {
    Some(node.name()?.trim().to_lowercase())
}

fn socket(node: &Node) -> Option<MemberSocket> {
    let fields = node.object(&["kind", "at", "color", "extras"])?;
    let kind = fields.need("kind", "\"light\"").and_then(|node| socket_kind(&node));
    let at = fields.or("at", Vec3::ZERO, point);
    let color = fields.optional("color", |node| node.tuple("[red, green, blue]", |node| node.float(0.0..=1.0)));
    let extras = fields.optional("extras", Node::extras);
    Some(MemberSocket { kind: kind?, at: at?, color: color?.map(Vec3::from), extras: extras? })
}

fn style(node: &Node) -> Option<BTreeMap<String, String>> {
    node.entries()?.into_iter().map(|(group, choice)| Some((group, choice.name()?))).collect()
}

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
