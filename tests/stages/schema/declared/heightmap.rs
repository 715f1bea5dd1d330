//! The schema of the file that describes the ground.

use schemars::JsonSchema;
use serde_json::{Value, json};

use super::values::{Either, FilePath, WordOf, any_case, has_field, lacks_fields, version, within, word_where};
use housegen::internal::testing::input::heightmap::{ByteOrder, Encoding, FORMAT, IMAGE_FIELDS, RAW_EXTENSIONS};
use housegen::internal::testing::support::limits::terrain::{HEIGHT, ORIGIN, SIDE, SPACING};

/// The ground: heights written out in `rows`, or an `image` of them.
#[derive(JsonSchema)]
#[schemars(title = "housegen height map", deny_unknown_fields, extend("allOf" = source_rules()))]
pub struct HeightMapFile {
    #[schemars(transform = version(FORMAT))]
    format: Option<u32>,
    /// The heights in metres: rows from north to south, each from west to east.
    #[schemars(transform = within(HEIGHT))]
    #[schemars(length(min = *SIDE.start(), max = *SIDE.end()), inner(length(min = *SIDE.start(), max = *SIDE.end())))]
    rows: Option<Vec<Vec<f64>>>,
    /// The file of heights, in place of `rows`: a PNG, or a .r16 or .raw of 16-bit numbers, with north at the top.
    image: Option<FilePath>,
    /// The heights that the image's black and white stand for, in metres.
    #[schemars(transform = within(HEIGHT))]
    heights: Option<[f64; 2]>,
    /// How a sample holds its height. `terrarium`, `terrain_rgb` and `signed_metres` take no `heights`.
    encoding: Option<WordOf<Encoding>>,
    /// The image's [columns, rows]. A raw file that is not square needs this.
    #[schemars(transform = within(SIDE))]
    size: Option<[u32; 2]>,
    /// The byte that comes first in a 16-bit sample. By default, it is `little` in a raw file and `big` in a PNG.
    byte_order: Option<WordOf<ByteOrder>>,
    /// The distance between samples in metres: one number, or [x, z].
    #[schemars(transform = within(SPACING))]
    spacing: Either<f64, [f64; 2]>,
    /// The [x, z] of the north-west sample. By default, the map's middle is at 0.
    #[schemars(transform = within(ORIGIN))]
    origin: Option<[f64; 2]>,
}

/// The rules for where the heights come from, and for the fields that go with each source.
fn source_rules() -> Value {
    let gives_metres =
        |encoding| matches!(encoding, Encoding::Terrarium | Encoding::TerrainRgb | Encoding::SignedMetres);
    let suits_picture = |encoding: Encoding| encoding != Encoding::SignedMetres;
    let image_rules = json!([
        {
            "if": has_field("encoding", word_where(gives_metres)),
            "then": lacks_fields(&["heights"]),
            "else": { "required": ["heights"] },
        },
        {
            "if": has_field("image", json!({ "pattern": raw_file_pattern() })),
            "then": { "properties": { "encoding": word_where(Encoding::suits_raw_file) } },
            "else": { "properties": { "encoding": word_where(suits_picture) } },
        },
    ]);
    json!([{
        "if": { "required": ["rows"] },
        "then": lacks_fields(&IMAGE_FIELDS),
        "else": { "required": ["image"], "allOf": image_rules },
    }])
}

/// A pattern that matches the name of a raw file.
pub fn raw_file_pattern() -> String {
    format!(r"\.{}$", any_case(&RAW_EXTENSIONS))
}
