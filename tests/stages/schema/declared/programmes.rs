//! The schema of a file of programmes.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use super::kit::{PropRule, Rule};
use super::values::{Either, Name, ONE_WORD, OneOrList, Share, WordOf, version, within};
use housegen::internal::testing::input::kit::FORMAT;
use housegen::internal::testing::input::plan::programme::{DEFAULT_REACH, Form, Glazing, StoreyChoice};
use housegen::internal::testing::input::plan::{RoomKind, StairShape};
use housegen::internal::testing::support::limits::kit::MAX_LIST_LENGTH;
use housegen::internal::testing::support::limits::programme::{self as limits, MAX_RULES};

/// Kinds of building, with the rules that furnish them.
#[derive(JsonSchema)]
#[schemars(title = "housegen programmes", deny_unknown_fields)]
pub struct ProgrammeFile {
    #[schemars(transform = version(FORMAT))]
    format: Option<u32>,
    /// The kinds of building. Each replaces the kit's programme of the same name.
    #[schemars(length(max = MAX_RULES))]
    programmes: Option<Vec<Programme>>,
    /// The rules for placing furniture, in order. They replace the kit's rules that `put` the same thing.
    #[schemars(length(max = MAX_LIST_LENGTH))]
    furnishing: Option<Vec<Rule>>,
    /// The rules for placing props on the ground, in order. They replace the kit's rules that `put` the same thing.
    #[schemars(length(max = MAX_LIST_LENGTH))]
    outdoors: Option<Vec<PropRule>>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
pub struct Programme {
    /// The word that a plan's `use` gives for this kind of building.
    name: UseWord,
    /// The shape that is tried first for the stairs, unless the plan asks for one.
    stair_shape: Option<WordOf<StairShape>>,
    /// The longest walk to a stair or a street door, in metres. A larger building gets more of both.
    #[schemars(transform = within(limits::REACH), extend("default" = DEFAULT_REACH))]
    reach: Option<f64>,
    /// The square metres from which a storey has a hall. In a smaller one, the stair stands in the first room.
    #[schemars(transform = within(limits::HALL_FROM), extend("default" = 0))]
    hall_from: Option<f64>,
    /// The area of one flat, in square metres. With it, each storey is divided into flats, and `rooms` is for each flat.
    #[schemars(transform = within(limits::AREA))]
    flat_area: Option<f64>,
    /// Words for the styles of wall to take if the kit has them, the best first.
    #[schemars(extend("maxItems" = MAX_RULES))]
    walls: Option<OneOrList<Name>>,
    /// The `fits` of the kit's windows to use wherever a room names no others.
    window: Option<Name>,
    /// The sorts of room, the most important first.
    #[schemars(length(min = 1, max = MAX_RULES))]
    rooms: Vec<RoomRule>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct RoomRule {
    /// The kind of room: any word.
    kind: KindWord,
    /// The area that the room should have, in square metres.
    #[schemars(transform = within(limits::AREA))]
    area: f64,
    /// The share of its storey that the first room should take, if that is more than `area`.
    #[schemars(extend("default" = 0))]
    share: Option<Share>,
    /// The area of the smallest space that can be such a room, in square metres.
    #[schemars(transform = within(limits::HALL_FROM), extend("default" = 0))]
    min_area: Option<f64>,
    /// The number of such rooms on each storey, or [fewest, most].
    #[schemars(transform = within(limits::COUNT), extend("default" = 1))]
    count: Option<Either<u32, [u32; 2]>>,
    /// The storeys that have such rooms.
    #[schemars(extend("maxItems" = MAX_RULES, "default" = ["ground", "upper"]))]
    storeys: Option<OneOrList<WordOf<StoreyChoice>>>,
    /// The kinds of room that this one should adjoin and open on.
    #[schemars(extend("maxItems" = MAX_RULES))]
    next_to: Option<OneOrList<KindWord>>,
    /// Whether the room has a door, and is never on the way to another room.
    #[schemars(extend("default" = false))]
    private: Option<bool>,
    /// Whether the room needs a window.
    #[schemars(extend("default" = false))]
    daylight: Option<bool>,
    /// Whether the room may be a narrow strip, as a closet may.
    #[schemars(extend("default" = false))]
    narrow: Option<bool>,
    /// Whether the street door, or a flat's own door, should open on the room.
    #[schemars(extend("default" = false))]
    entrance: Option<bool>,
    /// Whether the room should be under a chimney.
    #[schemars(extend("default" = false))]
    hearth: Option<bool>,
    /// The sort of space to take: any with walls, that of a tall wing if there is one, or an open one.
    #[schemars(extend("default" = Form::Walled.to_string()))]
    form: Option<WordOf<Form>>,
    /// How many of the room's outer walls have windows.
    #[schemars(extend("default" = Glazing::Usual.to_string()))]
    windows: Option<WordOf<Glazing>>,
    /// The `fits` of the kit's windows that the room has.
    window: Option<Name>,
    /// The `fits` of the windows in the room's street front, such as `shopfront`. They get awnings.
    front: Option<Name>,
}

// The name of a programme. Editors offer those that are built in.
#[derive(JsonSchema)]
#[schemars(inline)]
pub struct UseWord(#[schemars(schema_with = "use_word")] String);

// A kind of room. Editors offer those that are built in.
#[derive(JsonSchema)]
#[schemars(inline)]
pub struct KindWord(#[schemars(schema_with = "kind_word")] String);

fn shipped() -> Vec<Value> {
    let file: Value = serde_json::from_str(include_str!("../../../../kit/programmes.json")).unwrap();
    file["programmes"].as_array().unwrap().clone()
}

fn use_word(_: &mut SchemaGenerator) -> Schema {
    any_word(shipped().iter().map(|programme| programme["name"].clone()).collect())
}

fn kind_word(_: &mut SchemaGenerator) -> Schema {
    let mut kinds = Vec::from_iter(RoomKind::BUILT_IN.iter().map(|kind| Value::from(kind.to_string())));
    for rule in shipped().iter().flat_map(|programme| programme["rooms"].as_array().unwrap()) {
        if !kinds.contains(&rule["kind"]) {
            kinds.push(rule["kind"].clone());
        }
    }
    any_word(kinds)
}

/// The schema of any one word, with some that editors offer.
fn any_word(examples: Vec<Value>) -> Schema {
    json_schema!({ "type": "string", "pattern": ONE_WORD, "examples": examples })
}
