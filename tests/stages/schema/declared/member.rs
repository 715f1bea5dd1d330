//! The schema of one member in a kit's manifest.

use std::collections::BTreeSet;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::values::{
    Either, Entries, FilePath, Name, OneOrList, Share, Text, WordOf, decimal, has_field, lacks_fields, one_of, within,
    word_where,
};
use housegen::internal::testing::format::words::Word;
use housegen::internal::testing::input::kit::model::Origin;
use housegen::internal::testing::input::kit::{Aspect, Base, Bend, End, Height, Kind};
use housegen::internal::testing::input::plan::RoofShape;
use housegen::internal::testing::support::limits::kit::{self as limits, MAX_LIST_LENGTH};

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields, transform = add_kind_rules)]
pub struct Member {
    /// What the member is for. Each kind has its own origin and facing.
    kind: WordOf<Kind>,
    /// The member's model: a file, a part of one, or a list of those.
    #[schemars(extend("minItems" = 1))]
    model: Model,
    /// The member's name, which must be unique. Random choices depend on it. By default, it is the model's node or
    /// file.
    name: Option<Name>,
    /// The member's width in squares, or [across, along] for a roof.
    #[schemars(transform = within(limits::SPAN), extend("default" = 1))]
    span: Option<Either<u32, [u32; 2]>>,
    /// The member's height. An inner wall or leaf that stops under the ceiling is `short`.
    #[schemars(extend("default" = Height::Full.to_string()))]
    height: Option<WordOf<Height>>,
    /// What else the member is meant for, so that it does not count as a stand-in there.
    #[schemars(extend("maxItems" = MAX_LIST_LENGTH))]
    also: Option<OneOrList<Also>>,
    /// The storeys that the member suits. By default, it suits all of them.
    #[schemars(extend("maxItems" = MAX_LIST_LENGTH))]
    base: Option<OneOrList<WordOf<Base>>>,
    /// How the member's -X and +X ends are finished. By default, it suits any ends.
    ends: Option<[WordOf<End>; 2]>,
    /// The [width, height] of a centred opening, or of the opening that a leaf fills.
    door: Option<[Length; 2]>,
    /// The way that a corner or an elbow turns.
    bend: Option<WordOf<Bend>>,
    /// The kind of socket that a prop is for, or the word that rules know a piece of furniture or a special window by.
    fits: Option<Name>,
    /// The shape of a whole roof.
    #[schemars(extend("default" = RoofShape::Gable.to_string()))]
    shape: Option<PitchedShape>,
    /// The height that a slope, roof or gable end climbs, in metres. By default, it climbs at the kit's pitch.
    rise: Option<Length>,
    /// The opening that sight passes through. By default, it is measured from the panes.
    window: Option<Window>,
    /// A stair's [width, rise, length]. By default, they are measured from the model.
    flight: Option<[Length; 3]>,
    /// Whether to close the gaps between a floor's boards with a sheet.
    #[schemars(extend("default" = false))]
    backing: Option<bool>,
    /// Whether to cut the `door` or the `window` through a blank wall, or to cut a leaf to its `door`.
    #[schemars(extend("default" = false))]
    cut: Option<bool>,
    /// Whether to add a sheet of glass across the `window`.
    #[schemars(extend("default" = false))]
    glaze: Option<bool>,
    /// Whether a doorway of one square takes a pair of leaves, each half as wide as its `door`.
    #[schemars(extend("default" = false))]
    double: Option<bool>,
    /// The boxes in which a window's faces are panes, whatever their material.
    #[schemars(length(max = MAX_LIST_LENGTH))]
    panes: Option<Vec<Bounds>>,
    /// The model at lod1, or [] to draw nothing. By default, the full model is painted or simplified.
    lod1: Option<Model>,
    /// The model at lod2, or [] to draw nothing. By default, the full model is painted or simplified.
    lod2: Option<Model>,
    /// The collision boxes. By default, they come from the bounds of the model's first part.
    #[schemars(length(max = MAX_LIST_LENGTH))]
    collision: Option<Vec<Bounds>>,
    /// The boxes of free room over a piece of furniture, where things can be put. By default, they are measured.
    #[schemars(length(max = MAX_LIST_LENGTH))]
    tops: Option<Vec<Bounds>>,
    /// The word that a game chooses footsteps by. By default, it depends on the kind.
    surface: Option<Name>,
    /// The member's points for lights, for fixtures and for the game.
    #[schemars(length(max = MAX_LIST_LENGTH))]
    sockets: Option<Vec<Socket>>,
    /// The member's relative chance of being chosen among those that fit equally well.
    #[schemars(transform = within(limits::WEIGHT), extend("default" = 1))]
    weight: Option<f64>,
    /// The member's choice in some groups of styles, such as {"roof": "slate"}.
    style: Option<Entries<Name>>,
    /// The words that decorations find this member by.
    #[schemars(extend("maxItems" = MAX_LIST_LENGTH))]
    tags: Option<OneOrList<Name>>,
    /// The tags or kinds that a decoration hangs on.
    #[schemars(extend("maxItems" = MAX_LIST_LENGTH))]
    on: Option<OneOrList<Name>>,
    /// The share of the places in `on` that get this decoration.
    #[schemars(extend("default" = 1))]
    chance: Option<Share>,
    /// The [lowest, highest] condition of the houses that the member suits.
    #[schemars(extend("default" = [0, 1]))]
    condition: Option<[Share; 2]>,
    /// Any JSON. It reaches cell.json untouched.
    extras: Option<Value>,
}

/// Adds the rules that depend on a member's kind. They come from the methods of [`Kind`] that the reader uses.
fn add_kind_rules(member: &mut Schema) {
    let kinds = || Kind::WORDS.iter().map(|&(kind, _)| kind);
    let is_kind = |test: &dyn Fn(Kind) -> bool| has_field("kind", word_where(test));
    let mut rules = Vec::new();
    for key in member.get("properties").and_then(Value::as_object).into_iter().flat_map(|fields| fields.keys()) {
        if kinds().any(|kind| kind.requires_field(key)) {
            rules.push(json!({ "if": is_kind(&|kind| kind.requires_field(key)), "then": { "required": [key] } }));
        }
        if !kinds().all(|kind| kind.allows_field(key)) {
            let is_allowed = json!({ "properties": { "kind": word_where(|kind: Kind| kind.allows_field(key)) } });
            rules.push(json!({ "if": is_allowed, "else": lacks_fields(&[key]) }));
        }
    }
    rules.push(
        json!({ "if": is_kind(&|kind| kind == Kind::Roof), "then": { "properties": { "span": { "type": "array" } } } }),
    );

    // A member may list a word in `also` only if its kind allows that word, and `short` only if it is not short
    // already.
    for word in also_words(kinds()) {
        let one_word = one_of(&[&word]);
        let lists_word = has_field("also", json!({ "anyOf": [one_word, { "type": "array", "contains": one_word }] }));
        let mut fields = json!({ "kind": word_where(|kind: Kind| also_words([kind].into_iter()).contains(&word)) });
        if word == Height::Short.to_string() {
            fields["height"] = word_where(|height: Height| height == Height::Full).into();
        }
        rules.push(json!({ "if": lists_word, "then": { "properties": fields } }));
    }
    member.insert("allOf".into(), rules.into());
}

/// The words that a member of any of `kinds` may list in `also`.
fn also_words(kinds: impl Iterator<Item = Kind>) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for kind in kinds {
        words.extend(kind.also_kinds().iter().map(Kind::to_string));
        if kind.allows_also_short() {
            words.insert(Height::Short.to_string());
        }
    }
    words
}

#[derive(JsonSchema)]
#[schemars(inline)]
struct Also(#[schemars(schema_with = "also_word")] String);

fn also_word(_: &mut SchemaGenerator) -> Schema {
    let words = also_words(Kind::WORDS.iter().map(|&(kind, _)| kind));
    one_of(&Vec::from_iter(words.iter().map(String::as_str)))
}

#[derive(JsonSchema)]
#[schemars(inline)]
struct PitchedShape(#[schemars(schema_with = "pitched_shape")] String);

fn pitched_shape(_: &mut SchemaGenerator) -> Schema {
    word_where(|shape: RoofShape| shape != RoofShape::Flat)
}

#[derive(JsonSchema)]
#[schemars(extend("maxItems" = MAX_LIST_LENGTH))]
struct Model(OneOrList<Either<FilePath, Part>>);

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, extend("dependencies" = { "origin": ["node"] }))]
struct Part {
    /// The .gltf or .glb file that the part is in.
    file: FilePath,
    /// The node to take, with its children and about its own origin. By default, the whole file is taken.
    node: Option<Text>,
    /// Where the origin of a quantized `node` is, if its file does not say.
    origin: Option<WordOf<Origin>>,
    /// The nodes to leave out.
    #[schemars(extend("maxItems" = MAX_LIST_LENGTH))]
    without: Option<OneOrList<Text>>,
    /// The part's scale: one factor, or [x, y, z]. It is applied first.
    scale: Option<Scale>,
    /// The part's rotation, in degrees counter-clockwise from above. It is applied after `scale`.
    #[schemars(transform = within(limits::TURN), extend("default" = 0))]
    turn: Option<f64>,
    /// The part's offset as [x, y, z], in metres. It is applied after `turn`.
    #[schemars(extend("default" = [0, 0, 0]))]
    offset: Option<Point>,
    /// The box outside which the part is cut away. It is applied after `offset`.
    keep: Option<Bounds>,
    /// Whether the part is seen from the street or from the room. By default, its faces decide.
    role: Option<WordOf<Aspect>>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Window {
    /// The opening's [width, height], in metres.
    size: [Length; 2],
    /// The height of the opening's lower edge above the floor, in metres.
    #[schemars(transform = within(limits::SILL))]
    sill: f64,
    /// How far along +X the opening's middle is from the wall's, in metres.
    #[schemars(transform = within(limits::WINDOW_X), extend("default" = 0))]
    x: Option<f64>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Bounds {
    /// The [x, y, z] of the box's lowest corner.
    min: Point,
    /// The [x, y, z] of the box's highest corner.
    max: Point,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Socket {
    /// The socket's kind: `light` for a flame, a fixture's kind for where that hangs, or any other word for the game.
    #[schemars(extend("examples" = ["light", "lantern", "sconce"]))]
    kind: Name,
    /// The socket's [x, y, z], in metres.
    #[schemars(extend("default" = [0, 0, 0]))]
    at: Option<Point>,
    /// A light's [red, green, blue], each from 0 to 1.
    color: Option<[Share; 3]>,
    /// Any JSON. It reaches cell.json untouched.
    extras: Option<Value>,
}

#[derive(JsonSchema)]
#[schemars(inline, transform = within(limits::LENGTH))]
struct Length(f64);

#[derive(JsonSchema)]
#[schemars(inline, transform = within(limits::COORDINATE))]
struct Point([f64; 3]);

#[derive(JsonSchema)]
#[schemars(inline, extend("default" = 1))]
pub struct Scale(Either<Factor, [Factor; 3]>);

#[derive(JsonSchema)]
#[schemars(inline, transform = within(limits::COORDINATE), extend("not" = flattening_factor()))]
struct Factor(f64);

/// The schema of a factor that is too near 0 to scale a model by.
fn flattening_factor() -> Value {
    let min = decimal(limits::MIN_SCALE);
    json!({ "exclusiveMinimum": -min, "exclusiveMaximum": min })
}
