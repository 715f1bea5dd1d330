//! Checks that each schema agrees with its reader.

mod declared;
mod validator;

use std::collections::BTreeSet;
use std::path::Path;

use housegen::internal::testing::input::json::KNOWN_KEY_SETS;
use housegen::internal::testing::input::kit::Kit;
use housegen::internal::testing::input::project::Project;
use housegen::internal::testing::input::{heightmap, plan};
use housegen::internal::testing::support::fault::{Fault, any_error};
use housegen::internal::testing::tools::plan::recipe::Recipe;
use housegen::internal::testing::tools::schema::{Format, text};
use serde_json::{Value, json};

type Keys = BTreeSet<String>;

fn schema(format: Format) -> Value {
    serde_json::from_str(text(format)).unwrap()
}

/// Saves a document in `folder`, and returns the faults that its format's reader finds.
fn read(format: Format, folder: &Path, document: &Value) -> Vec<Fault> {
    let path = folder.join("document.json");
    std::fs::write(&path, document.to_string()).unwrap();
    let mut faults = Vec::new();
    match format {
        Format::Plans => drop(plan::load(&[path], &mut faults)),
        Format::Kit => drop(Kit::load(Some(&path), &mut faults)),
        Format::Project => faults = Project::read(&path).err().unwrap_or_default(),
        Format::Recipe => drop(Recipe::load(&path, &mut faults)),
        Format::Heightmap => drop(heightmap::load(&path, &Default::default(), &mut Default::default(), &mut faults)),
        Format::Programmes => {
            drop(Kit::load_cached(Some(&folder.join("base.json")), &[path], &mut Default::default(), &mut faults))
        }
        other => panic!("no reader for {other:?}"),
    }
    faults
}

/// Collects the keys of each object in a schema that allows no other keys, and checks that each key is described.
fn collect_key_sets(schema: &Value, found: &mut BTreeSet<Keys>) {
    if let Some(fields) = schema["properties"].as_object().filter(|_| schema["additionalProperties"] == false) {
        for (key, field) in fields {
            assert!(field["description"].as_str().is_some_and(|text| text.ends_with('.')), "`{key}` is not described");
        }
        found.insert(fields.keys().cloned().collect());
    }
    let values = schema.as_object().into_iter().flat_map(|keywords| keywords.values());
    for inner in values.chain(schema.as_array().into_iter().flatten()) {
        collect_key_sets(inner, found);
    }
}

#[test]
fn each_schema_has_its_readers_fields() {
    // Each document takes its reader into every kind of object that the format has.
    let floor = json!({ "doors": [{}], "windows": [{}] });
    let inside = json!({ "wings": [{ "size": [1, 1] }], "floors": [floor], "stairs": [{}], "overrides": [{}] });
    let outside = json!({ "wings": [{}], "doors": [{}], "sockets": [{}], "look": {} });
    let member = json!({ "model": {}, "window": {}, "collision": [{}], "sockets": [{}] });
    let programmes = json!([{ "rooms": [{}] }]);
    let documents = [
        (Format::Programmes, json!({ "programmes": programmes, "furnishing": [{}], "outdoors": [{}] })),
        (
            Format::Plans,
            json!({ "houses": [outside, inside], "streets": [{}], "areas": [{}], "props": [{}], "origin": {} }),
        ),
        (
            Format::Kit,
            json!({ "materials": { "any": {} }, "palette": { "houses": [{}], "rooms": [{}] }, "members": [member], "programmes": programmes, "furnishing": [{}], "outdoors": [{}] }),
        ),
        (Format::Project, json!({ "body": {}, "kit_check": {} })),
        (Format::Recipe, json!({ "palette": [{}] })),
        (Format::Heightmap, json!({})),
    ];
    let folder = tempfile::tempdir().unwrap();
    write_named_files(folder.path());
    for (format, document) in documents {
        KNOWN_KEY_SETS.take();
        read(format, folder.path(), &document);
        let mut known = KNOWN_KEY_SETS.take();
        if format == Format::Programmes {
            // A file of programmes is read on top of a kit, whose own objects are no part of this format.
            let mut of_kit = BTreeSet::new();
            collect_key_sets(&schema(Format::Kit), &mut of_kit);
            let mut own = BTreeSet::new();
            collect_key_sets(&schema(format), &mut own);
            known.retain(|keys| own.contains(keys) || !of_kit.contains(keys));
        }
        let mut described = BTreeSet::new();
        collect_key_sets(&schema(format), &mut described);
        let only_read: Vec<&Keys> = known.difference(&described).collect();
        let only_described: Vec<&Keys> = described.difference(&known).collect();
        assert!(
            only_read.is_empty() && only_described.is_empty(),
            "{format}: only the reader has {only_read:?}; only the schema has {only_described:?}"
        );
    }
}

/// Writes the model and the images that the documents in `verdicts.txt` name.
fn write_named_files(folder: &Path) {
    let corners: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.5];
    let model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "part", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "a.bin", "byteLength": 36 }],
    });
    std::fs::write(folder.join("a.gltf"), model.to_string()).unwrap();
    std::fs::write(folder.join("a.bin"), corners.map(f32::to_le_bytes).as_flattened()).unwrap();
    std::fs::write(folder.join("base.json"), r#"{ "square": 2, "storey": 3, "members": [] }"#).unwrap();
    std::fs::write(folder.join("a.r16"), [0; 8]).unwrap();
    image::GrayImage::new(2, 2).save(folder.join("a.png")).unwrap();
    image::RgbImage::from_pixel(2, 2, image::Rgb([128, 0, 0])).save(folder.join("sea.png")).unwrap();
}

/// Checks a schema and its reader against the documents that `verdicts.txt` lists for their format.
fn assert_verdicts(format: Format) {
    let folder = tempfile::tempdir().unwrap();
    write_named_files(folder.path());
    let schema = schema(format);
    let heading = format!("{format} ");
    let sections = include_str!("verdicts.txt").split("\n== ").filter_map(|section| section.strip_prefix(&heading));
    let mut checked = 0;
    let mut wrong = Vec::new();
    for section in sections {
        let (template, rows) = section.split_once('\n').unwrap();
        for (verdict, filling) in rows.lines().filter_map(|row| row.split_once(' ')) {
            let document: Value = serde_json::from_str(&template.trim().replace('@', filling)).unwrap();
            let is_good = verdict == "good";
            let faults = read(format, folder.path(), &document);
            if any_error(&faults) == is_good {
                let messages = Vec::from_iter(faults.iter().map(|fault| &fault.message));
                wrong.push(format!("the reader does not find {document} {verdict}: {messages:?}"));
            }
            if validator::is_valid(&schema, &schema, &document) != is_good {
                wrong.push(format!("the schema does not find {document} {verdict}"));
            }
            checked += 1;
        }
    }
    assert!(checked > 0 && wrong.is_empty(), "of {checked} documents:\n{}", wrong.join("\n"));
}

#[test]
fn the_plans_schema_gives_its_readers_verdicts() {
    assert_verdicts(Format::Plans);
}

#[test]
fn the_kit_schema_gives_its_readers_verdicts() {
    assert_verdicts(Format::Kit);
}

#[test]
fn the_other_schemas_give_their_readers_verdicts() {
    for format in [Format::Project, Format::Recipe, Format::Heightmap, Format::Programmes] {
        assert_verdicts(format);
    }
}
