//! The source of the JSON Schemas in `schemas/`. After a change, run `UPDATE_SCHEMAS=1 cargo test schema`.
//!
//! Each format is described by structs that derive `JsonSchema`. Their doc comments are the text that an editor shows.
//! Nothing is read into these structs, because serde stops at a file's first error and the readers in `input` report
//! them all. The tests check that each schema and its reader have the same fields and give the same verdicts.
//!
//! A schema describes the tidy form of a file. The readers accept more, such as numbers in quotes. They also check
//! what no schema can, such as whether a door is on an outer wall.

#![allow(dead_code, reason = "the structs only describe files, so nothing builds or reads them")]

mod heightmap;
mod kit;
mod member;
mod plans;
mod programmes;
mod project;
mod recipe;
mod values;

pub use {
    heightmap::raw_file_pattern,
    values::{CONTROL_CHARACTER, NOT_BLANK, ONE_WORD, any_case},
};

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use housegen::internal::schema::{self, Format};
use housegen::internal::testing::format::words::Word;
use housegen::internal::testing::input::json::IGNORED_KEYS;

#[test]
fn the_committed_schemas_are_what_the_structs_derive() {
    for &(format, word) in Format::WORDS {
        let derived = derive(format);
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(format!("{}/schemas/{word}.schema.json", env!("CARGO_MANIFEST_DIR")), derived).unwrap();
        } else {
            assert!(
                schema::text(format) == derived,
                "the {word} schema is stale: run `UPDATE_SCHEMAS=1 cargo test schema`"
            );
        }
    }
}

/// A format's schema as JSON text.
fn derive(format: Format) -> String {
    let mut schema = match format {
        Format::Plans => generate::<plans::PlanFile>(),
        Format::Kit => generate::<kit::Manifest>(),
        Format::Project => generate::<project::ProjectFile>(),
        Format::Recipe => generate::<recipe::RecipeFile>(),
        Format::Heightmap => generate::<heightmap::HeightMapFile>(),
        Format::Programmes => generate::<programmes::ProgrammeFile>(),
        _ => panic!("{format} has no struct"),
    };
    // These two keywords are VS Code's. Without them it marks comments and trailing commas as errors.
    schema.insert("allowComments".into(), true.into());
    schema.insert("allowTrailingCommas".into(), true.into());
    format!("{:#}\n", schema.as_value())
}

fn generate<T: JsonSchema>() -> Schema {
    // Draft 7 is the newest that VS Code supports in full.
    let mut settings = SchemaSettings::draft07();
    settings.transforms.insert(0, Box::new(RecursiveTransform(suit_editors as fn(&mut Schema))));
    settings.into_generator().into_root_schema_for::<T>()
}

/// Adapts one of the subschemas that `schemars` derives to files that people edit.
fn suit_editors(schema: &mut Schema) {
    disallow_null(schema);
    // A `format` such as `uint32` names a Rust type, and strict validators refuse it.
    schema.remove("format");
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
        // The ignored keys are allowed by a pattern, so that editors do not offer them in every object.
        let pattern = format!("^({})$", IGNORED_KEYS.join("|").replace('$', "\\$"));
        schema.insert("patternProperties".into(), json!({ pattern: {} }));
    }
}

/// Removes the `null` that `schemars` allows for an `Option`. Editors would offer it for every field, and it would
/// satisfy a rule that requires the field.
fn disallow_null(schema: &mut Schema) {
    if let Some(Value::Array(types)) = schema.get("type") {
        schema.insert("type".into(), types[0].clone());
    }
    if let Some([Value::Object(value), null]) = schema.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && null["type"] == "null"
    {
        let value = value.clone();
        schema.remove("anyOf");
        for (keyword, setting) in value {
            schema.ensure_object().entry(keyword).or_insert(setting);
        }
    }
}
