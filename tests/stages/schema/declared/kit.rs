//! The schema of a kit's manifest.

use schemars::JsonSchema;
use serde_json::{Value, json};

use super::member::{Member, Scale};
use super::programmes::{KindWord, Programme, UseWord};
use super::values::{
    Entries, FilePath, Name, OneOrList, Share, Text, WordOf, decimal, has_field, lacks_fields, version, within,
    word_where,
};
use housegen::internal::testing::format::sidecar::SpotKind;
use housegen::internal::testing::input::kit::{
    BUILT_IN_NAME, DEFAULT_EMBED_KIB, DEFAULT_HANGING_HEIGHT, DEFAULT_NAME, FORMAT, Kind, OutdoorPlace, OutdoorRule,
    Place, UpAxis,
};
use housegen::internal::testing::support::limits::kit::{self as limits, MAX_LIST_LENGTH, MAX_MANIFESTS, MAX_MEMBERS};
use housegen::internal::testing::support::limits::programme::MAX_RULES;

/// A modular kit: its grid, and the members that houses are built from.
#[derive(JsonSchema)]
#[schemars(title = "housegen kit", deny_unknown_fields, extend("allOf" = standalone_rules()))]
pub struct Manifest {
    #[schemars(transform = version(FORMAT))]
    format: Option<u32>,
    /// The kit's name, for reports.
    #[schemars(extend("default" = DEFAULT_NAME))]
    name: Option<Name>,
    /// The folder that the models' paths start from. By default, it is the manifest's folder.
    folder: Option<FilePath<Text>>,
    /// The kit whose fields and members are inherited: a manifest, its folder or `built-in`. It may be a list of those.
    #[schemars(extend("maxItems" = MAX_MANIFESTS - 1))]
    extends: Option<OneOrList<ExtendedKit>>,
    /// The inherited members to drop, by name or by kind.
    #[schemars(extend("maxItems" = MAX_MEMBERS))]
    without: Option<OneOrList<Name>>,
    /// The side of a square of the grid, in metres.
    #[schemars(transform = within(limits::SQUARE))]
    square: Option<f64>,
    /// The height from floor to floor, in metres.
    #[schemars(transform = within(limits::STOREY))]
    storey: Option<f64>,
    /// The distance from a floor down to the ceiling under it, in metres.
    #[schemars(transform = within(limits::SLAB), extend("default" = decimal(limits::DEFAULT_SLAB)))]
    slab: Option<f64>,
    /// The height from the ground up to the ground floor, in metres.
    #[schemars(transform = within(limits::PLINTH), extend("default" = decimal(limits::DEFAULT_PLINTH)))]
    plinth: Option<f64>,
    /// The angle of the roofs, in degrees.
    #[schemars(transform = within(limits::PITCH), extend("default" = limits::DEFAULT_PITCH))]
    pitch: Option<f64>,
    /// The distance by which roofs overhang the walls, in metres.
    #[schemars(transform = within(limits::EAVES), extend("default" = decimal(limits::DEFAULT_EAVES)))]
    eaves: Option<f64>,
    /// The number of squares for a flight and its landings. By default, it is the fewest that they fit in.
    #[schemars(transform = within(limits::STAIR_RUN))]
    stair_run: Option<i32>,
    /// The scale of each of this manifest's models: one factor, or [x, y, z].
    scale: Option<Scale>,
    /// The axis that points up in this manifest's models.
    #[schemars(extend("default" = UpAxis::Y.to_string()))]
    up: Option<WordOf<UpAxis>>,
    /// The size of the largest texture to embed in each cell, in KiB. A larger one is written once, to textures/.
    #[schemars(transform = within(limits::EMBED_UP_TO), extend("default" = DEFAULT_EMBED_KIB))]
    embed_up_to: Option<u32>,
    /// The settings of the models' materials, by the material's name.
    materials: Option<Entries<Material>>,
    /// The colours of houses and rooms. Each of its lists replaces the inherited one.
    palette: Option<Palette>,
    /// For each group of styles, its choices from the ground up.
    styles: Option<Entries<StyleStack>>,
    /// For each group of styles, the choices that a house takes only if its plan or its programme asks for them.
    styles_on_request: Option<Entries<StyleStack>>,
    /// The kinds of building. Each replaces any inherited programme of the same name.
    #[schemars(length(max = MAX_RULES))]
    programmes: Option<Vec<Programme>>,
    /// The rules for placing furniture, in order. They replace any inherited rules that `put` the same thing.
    #[schemars(length(max = MAX_LIST_LENGTH))]
    furnishing: Option<Vec<Rule>>,
    /// The rules for placing props on the ground, in order. They replace any inherited rules that `put` the same thing.
    #[schemars(length(max = MAX_LIST_LENGTH))]
    outdoors: Option<Vec<PropRule>>,
    /// The pieces that houses are built from.
    #[schemars(length(max = MAX_MEMBERS))]
    members: Option<Vec<Member>>,
    /// The models that `kit init` found no use for. A bake ignores this field.
    unplaced: Option<Value>,
    /// The notes that `kit init` keeps. A bake ignores this field.
    drafted: Option<Value>,
}

/// The rules for a manifest that inherits nothing. It needs `members`. Unless it has no `square` and only members
/// that need none, it also needs a grid and has no members to drop.
fn standalone_rules() -> Value {
    let is_gridless = has_field("kind", word_where(|kind: Kind| !kind.needs_grid()));
    let are_all_gridless = has_field("members", json!({ "minItems": 1, "items": is_gridless }));
    let needs_no_grid = json!({ "allOf": [are_all_gridless, lacks_fields(&["square"])] });
    let empty_list = json!({ "type": "array", "maxItems": 0 });
    json!([
        { "if": { "required": ["extends"] }, "else": { "required": ["members"] } },
        {
            "if": { "anyOf": [has_field("extends", json!({ "minItems": 1 })), needs_no_grid] },
            "else": { "required": ["square", "storey"], "properties": { "without": empty_list } },
        },
    ])
}

#[derive(JsonSchema)]
#[schemars(inline, example = BUILT_IN_NAME)]
struct ExtendedKit(FilePath);

#[derive(JsonSchema)]
#[schemars(inline)]
struct StyleStack(#[schemars(length(max = MAX_LIST_LENGTH))] Vec<Name>);

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Material {
    /// How strongly the house's hue tints this material, from 0 to 1.
    tint: Option<Share>,
    /// Whether this material is glass that is lit at night.
    #[schemars(extend("default" = false))]
    pane: Option<bool>,
    /// Whether this material takes the colour that the palette gives to a room's cloth.
    #[schemars(extend("default" = false))]
    cloth: Option<bool>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Palette {
    /// The paints to choose from for a house whose plan states no hue.
    #[schemars(extend("minItems" = 1, "maxItems" = MAX_LIST_LENGTH))]
    houses: Option<OneOrList<Paint>>,
    /// The colours of rooms. The first entry that suits a room, and has a list for a surface, colours that surface.
    #[schemars(length(max = MAX_LIST_LENGTH))]
    rooms: Option<Vec<RoomColors>>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
pub struct Paint {
    /// The hue, from 0 for red, through green and blue, to 1 for red again.
    hue: Share,
    /// How light the paint is.
    #[schemars(extend("default" = 1))]
    value: Option<Share>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct RoomColors {
    /// The kinds of room that the entry is for. By default, it is for all of them.
    #[schemars(rename = "in", extend("maxItems" = MAX_LIST_LENGTH))]
    rooms: Option<OneOrList<KindWord>>,
    /// The [lowest, highest] condition of the houses that the entry is for.
    #[schemars(extend("default" = [0, 1]))]
    condition: Option<[Share; 2]>,
    /// The colours to choose from for the walls' inner faces.
    #[schemars(extend("maxItems" = MAX_LIST_LENGTH))]
    walls: Option<OneOrList<Color>>,
    /// The colours to choose from for the floor.
    #[schemars(extend("maxItems" = MAX_LIST_LENGTH))]
    floors: Option<OneOrList<Color>>,
    /// The colours to choose from for the materials that are marked as `cloth`.
    #[schemars(extend("maxItems" = MAX_LIST_LENGTH))]
    cloth: Option<OneOrList<Color>>,
}

#[derive(JsonSchema)]
#[schemars(inline, example = &"#e8d5b0")]
struct Color(#[schemars(regex(pattern = r"^\s*#?[0-9a-fA-F]{6}\s*$"))] String);

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields, extend("allOf" = place_rules()))]
pub struct Rule {
    /// The furniture to place, by the word that its members have in `fits`.
    put: Name,
    /// The kinds of room that the rule is for. By default, it is for all of them.
    #[schemars(rename = "in", extend("maxItems" = MAX_LIST_LENGTH))]
    rooms: Option<OneOrList<KindWord>>,
    /// Where the furniture goes. Of a list, the first place that has room is taken.
    #[schemars(extend("minItems" = 1, "maxItems" = MAX_LIST_LENGTH, "default" = Place::Wall.to_string()))]
    place: Option<OneOrList<WordOf<Place>>>,
    /// The furniture that the places `at`, `beside`, `before` and `on` refer to, by its `fits`.
    #[schemars(extend("maxItems" = MAX_LIST_LENGTH))]
    by: Option<OneOrList<Name>>,
    /// The most pieces in a room, or at each piece that `by` names.
    #[schemars(transform = within(limits::COUNT), extend("default" = 1))]
    count: Option<u32>,
    /// The floor area for each piece, in square metres.
    #[schemars(transform = within(limits::PER))]
    per: Option<f64>,
    /// The chance that each piece is placed.
    #[schemars(extend("default" = 1))]
    chance: Option<Share>,
    /// Whether the pieces stay in a decayed house, where others are thinned out.
    #[schemars(extend("default" = false))]
    essential: Option<bool>,
    /// The [lowest, highest] condition of the houses that the rule is for.
    #[schemars(extend("default" = [0, 1]))]
    condition: Option<[Share; 2]>,
    /// The height of a hung piece above the floor, in metres.
    #[schemars(transform = within(limits::SILL), extend("default" = decimal(DEFAULT_HANGING_HEIGHT)))]
    height: Option<f64>,
    /// The distance that stays free in front of a piece, or all round one in the `middle`, in metres.
    #[schemars(transform = within(limits::SILL), extend("default" = 0))]
    clear: Option<f64>,
    /// The gameplay point that each piece offers.
    point: Option<WordOf<SpotKind>>,
}

/// A rule's places must all mix with each other, and the rule has `by` exactly when its places need a host.
fn place_rules() -> Value {
    let all_mix_with = |example: Place| {
        let word = word_where(|place: Place| place.mixes_with(example));
        json!({ "anyOf": [word, { "type": "array", "items": word }] })
    };
    let groups = [Place::Wall, Place::Chimney, Place::At].map(all_mix_with);
    json!([
        { "properties": { "place": { "anyOf": groups } } },
        {
            "if": has_field("place", all_mix_with(Place::At)),
            "then": { "required": ["by"] },
            "else": lacks_fields(&["by"]),
        },
    ])
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields, extend("allOf" = gate_rules()))]
pub struct PropRule {
    /// The prop to place, by the word that its members have in `fits`.
    put: Name,
    /// Where the prop goes.
    #[schemars(extend("default" = OutdoorPlace::Open.to_string()))]
    place: Option<WordOf<OutdoorPlace>>,
    /// The uses of the houses that the rule is for. By default, it is for all of them.
    #[schemars(rename = "use", extend("maxItems" = MAX_LIST_LENGTH))]
    uses: Option<OneOrList<UseWord>>,
    /// The [lowest, highest] condition of the houses that the rule is for.
    #[schemars(extend("default" = [0, 1]))]
    condition: Option<[Share; 2]>,
    /// The chance that each prop, or each whole fence, is placed.
    #[schemars(extend("default" = 1))]
    chance: Option<Share>,
    /// The most props at one house.
    #[schemars(transform = within(limits::COUNT), extend("default" = 1))]
    count: Option<u32>,
    /// The distance between props along a street, round a square or over open ground, in metres.
    #[schemars(transform = within(limits::EVERY), extend("default" = OutdoorRule::DEFAULT_SPACING))]
    every: Option<f64>,
    /// The prop that stands in a fence's opening, by its `fits`.
    gate: Option<Name>,
    /// The gameplay point that each prop offers.
    point: Option<WordOf<SpotKind>>,
}

/// Only a fence has a gate.
fn gate_rules() -> Value {
    let is_fence = has_field("place", word_where(|place: OutdoorPlace| place == OutdoorPlace::Fence));
    json!([{ "if": { "required": ["gate"] }, "then": is_fence }])
}
