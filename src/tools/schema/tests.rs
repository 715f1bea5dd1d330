use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Format, text};
use crate::input::json::ASKED;
use crate::input::kit::Kit;

type Keys = BTreeSet<String>;

/// The fields of each closed object, anywhere in a schema.
fn objects(schema: &Value, found: &mut BTreeSet<Keys>) {
    if let Some(fields) = schema["properties"].as_object().filter(|_| schema["additionalProperties"] == false) {
        for (key, field) in fields {
            assert!(field["description"].as_str().is_some_and(|text| text.ends_with('.')), "`{key}` is not described");
        }
        found.insert(fields.keys().cloned().collect());
    }
    let inner = schema.as_object().into_iter().flat_map(|own| own.values());
    inner.chain(schema.as_array().into_iter().flatten()).for_each(|inner| objects(inner, found));
}

/// `read` must take the reader into every kind of object that the format has.
pub fn assert_same_fields(format: Format, read: impl FnOnce()) {
    ASKED.take();
    read();
    let (asked, mut described) = (ASKED.take(), BTreeSet::new());
    objects(&serde_json::from_str(&text(format)).unwrap(), &mut described);
    let unknown: Vec<&Keys> = asked.difference(&described).collect();
    let unread: Vec<&Keys> = described.difference(&asked).collect();
    assert!(unknown.is_empty() && unread.is_empty(), "only the reader has {unknown:?}; only the schema has {unread:?}");
}

#[test]
fn the_plans_schema_has_the_readers_fields() {
    let floor = json!({ "doors": [{}], "windows": [{}] });
    let inside = json!({ "wings": [{ "size": [1, 1] }], "floors": [floor], "stairs": [{}], "overrides": [{}] });
    let file = json!({ "houses": [{ "wings": [{}], "doors": [{}], "sockets": [{}], "look": {} }, inside] });
    assert_same_fields(Format::Plans, || {
        drop(crate::input::plan::parse("", file.to_string().as_bytes(), &mut Vec::new()))
    });
}

#[test]
fn the_kits_schema_has_the_readers_fields() {
    let member = json!({ "model": {}, "window": {}, "collision": [{}], "sockets": [{}] });
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({ "materials": { "any": {} }, "members": [member], "furnishing": [{}] }).to_string())
        .unwrap();
    assert_same_fields(Format::Kit, || drop(Kit::load(Some(file.path()), &mut Vec::new())));
}

#[test]
fn the_projects_schema_has_the_readers_fields() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({ "body": {}, "kit_check": {} }).to_string()).unwrap();
    assert_same_fields(Format::Project, || drop(crate::input::project::Project::read(file.path())));
}

#[test]
fn the_schemas_of_a_town_have_the_readers_fields() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "{}").unwrap();
    assert_same_fields(Format::Recipe, || _ = crate::tools::plan::recipe::Recipe::load(file.path(), &mut Vec::new()));
    assert_same_fields(Format::Heightmap, || {
        drop(crate::input::heightmap::load(file.path(), &mut Default::default(), &mut Vec::new()))
    });
}
