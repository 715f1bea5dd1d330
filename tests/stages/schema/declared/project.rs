//! The schema of `housegen.json`.

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::values::{FilePath, OneOrList, WordOf, any_spelling, one_of, version, within};
use housegen::internal::testing::format::cell::Distances;
use housegen::internal::testing::format::words::Word;
use housegen::internal::testing::input::options::{Ground, Lighting, Limits, Mode, Options};
use housegen::internal::testing::input::policy::{Policy, WARNINGS};
use housegen::internal::testing::input::project::{FORMAT, Project};
use housegen::internal::testing::support::fault::Code;
use housegen::internal::testing::support::limits::project::COUNT;
use housegen::runtime::Shape;

/// A team's kit, plans and options. Paths start from this file.
#[derive(JsonSchema)]
#[schemars(title = "housegen project", deny_unknown_fields)]
pub struct ProjectFile {
    #[schemars(transform = version(FORMAT))]
    format: Option<u32>,
    /// The kit: a manifest, its folder, or `built-in`. Paths start from this file.
    #[schemars(extend("default" = Options::BUILT_IN_KIT))]
    kit: Option<FilePath>,
    /// The files of programmes, which add kinds of building to the kit's.
    programmes: Option<OneOrList<FilePath>>,
    /// The plan files, folders of them, and patterns.
    plans: Option<OneOrList<FilePath>>,
    /// The JSON file that describes the ground. By default, each house stands at the height in its plan.
    heightmap: Option<FilePath>,
    /// Whether the bake writes ground tiles. A game with its own terrain needs `none`.
    #[schemars(extend("default" = Ground::default().to_string()))]
    ground: Option<WordOf<Ground>>,
    /// Whether the bake works out the light of the sky and the lamps. A game with its own lighting needs `none`.
    #[schemars(extend("default" = Lighting::default().to_string()))]
    light: Option<WordOf<Lighting>>,
    /// The folder to bake into.
    #[schemars(extend("default" = Project::default().out))]
    out: Option<FilePath>,
    /// How members are stored. `merged` needs the fewest draws, and `instanced` takes the least disk space.
    #[schemars(extend("default" = Mode::default().to_string()))]
    mode: Option<WordOf<Mode>>,
    /// The number of triangles that each house is fitted into at lod0, with its rooms and doors.
    budget: Option<Count>,
    /// Quantize and pack the meshes, for readers with EXT_meshopt_compression.
    #[schemars(extend("default" = false))]
    compress: Option<bool>,
    /// Also list every placed member, in each cell's placements.json.
    #[schemars(extend("default" = false))]
    placements: Option<bool>,
    /// The distances from a cell's middle at which lod0, lod1 and lod2 end, in metres.
    #[schemars(extend("default" = Distances::default().levels))]
    level_distances: Option<[Distance; 3]>,
    /// The distances within which street doors and inner doors are drawn, in metres.
    #[schemars(extend("default" = [Distances::default().street_doors, Distances::default().inner_doors]))]
    door_distances: Option<[Distance; 2]>,
    /// The distance from a house within which its rooms are drawn, in metres.
    #[schemars(extend("default" = Distances::default().rooms))]
    room_distance: Option<Distance>,
    /// The distance from a cell's middle within which the cell casts shadows, in metres.
    #[schemars(extend("default" = Distances::default().shadows))]
    shadow_distance: Option<Distance>,
    /// Fail if a cell needs more draws than this at lod0, with one shadow pass.
    max_draws: Option<Count>,
    /// Fail if a cell's mean house has more triangles than this: a number for lod0, or [lod0, lod1, lod2].
    #[schemars(extend("maxItems" = 3))]
    max_triangles: Option<OneOrList<Count>>,
    /// Fail if a cell has more collision boxes than this.
    max_boxes: Option<Count>,
    /// After a bake, walk a body into every room.
    #[schemars(extend("default" = false))]
    verify: Option<bool>,
    /// Put renders of the street and of each fault in the report.
    #[schemars(extend("default" = false))]
    pictures: Option<bool>,
    /// The fault codes that fail a build. The word `warnings` stands for every warning.
    deny: Option<OneOrList<DeniedCode>>,
    /// The fault codes that do not fail a build.
    allow: Option<OneOrList<AllowedCode>>,
    /// The body that must be able to get everywhere, for the navigation mesh, `verify` and `kit check`.
    body: Option<Body>,
    /// The limits that `kit check` holds members to.
    kit_check: Option<KitCheck>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields, transform = within(Limits::BODY_SIZES))]
struct Body {
    /// The body's radius, in metres.
    #[schemars(extend("default" = Shape::default().radius()))]
    radius: Option<f64>,
    /// The body's height, in metres. It must be at least twice the radius.
    #[schemars(extend("default" = Shape::default().height()))]
    height: Option<f64>,
    /// The highest ledge that the body steps up, in metres.
    #[schemars(extend("default" = Shape::default().step()))]
    step: Option<f64>,
}

#[derive(JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct KitCheck {
    /// The most triangles in a square of wall. Other kinds of member may have a fixed multiple of this.
    #[schemars(extend("default" = Limits::default().triangles))]
    max_triangles: Option<Count>,
    /// The most pixels along a texture's longer side.
    #[schemars(extend("default" = Limits::default().texture_side))]
    max_texture: Option<Count>,
}

#[derive(JsonSchema)]
#[schemars(inline, transform = within(COUNT))]
struct Count(u32);

const DISTANCES: std::ops::RangeInclusive<f64> = 0.0..=Options::FARTHEST;

#[derive(JsonSchema)]
#[schemars(inline, transform = within(DISTANCES))]
struct Distance(f64);

#[derive(JsonSchema)]
#[schemars(inline)]
struct AllowedCode(#[schemars(schema_with = "allowed_code")] String);

#[derive(JsonSchema)]
#[schemars(inline)]
struct DeniedCode(#[schemars(schema_with = "denied_code")] String);

fn allowed_code(_: &mut SchemaGenerator) -> Schema {
    one_of(&Vec::from_iter(Policy::words()))
}

/// The codes for bad input may be denied too. They always fail a build, so editors do not offer them.
fn denied_code(generator: &mut SchemaGenerator) -> Schema {
    let words = Vec::from_iter(Code::WORDS.iter().map(|(_, word)| *word).chain([WARNINGS]));
    let mut schema = allowed_code(generator);
    schema.ensure_object()["anyOf"][1]["pattern"] = any_spelling(&words).into();
    schema
}
