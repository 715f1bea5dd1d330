//! Writes the kit's manifests. Each member takes three lines: what it fits, its models, and its physics.

use serde_json::{Value, json};

use super::member::Member;

const HEAD: &str = r#"{
  "format": 1,
  "name": "village",
  "extends": ["furniture.json", "outdoors.json"],
  "square": 2,
  "storey": 3,
  "slab": 0.2,
  "plinth": 0.2,
  "pitch": 45,
  "eaves": 0.5,
  "styles_on_request": {"upper": ["masonry"]},
  "materials": {
    "plaster": {"tint": 0.25},
    "paint": {"tint": 0.78},
    "glass": {"pane": true},
    "glass_far": {"pane": true}
  },
  "members": [
"#;

/// The rules that say which furniture goes in which room.
const FURNISHING: &str = include_str!("furnishing.json");

/// The rules that say which props go where outdoors.
const OUTDOORS: &str = include_str!("outdoors.json");

/// The rooms of each kind of building.
const PROGRAMMES: &str = include_str!("programmes.json");
/// The fields that go on the third line of a member's entry.
const PHYSICS: [&str; 3] = ["collision", "surface", "sockets"];

pub fn write(models: &[(&str, Vec<Member>)]) -> String {
    let entries: Vec<_> =
        models.iter().flat_map(|(file, members)| members.iter().map(|member| entry(file, member))).collect();
    format!("{HEAD}{}\n  ]\n}}\n", entries.join(",\n"))
}

pub fn write_furniture(file: &str, members: &[Member]) -> String {
    write_set("furnishing", FURNISHING, file, members)
}

pub fn write_outdoors(file: &str, members: &[Member]) -> String {
    write_set("outdoors", OUTDOORS, file, members)
}

pub fn write_programmes() -> String {
    format!("{{\n  \"format\": 1,\n  \"programmes\": {}\n}}\n", indented(PROGRAMMES))
}

fn indented(list: &str) -> String {
    list.trim_end().lines().collect::<Vec<_>>().join("\n  ")
}

/// Writes a manifest that holds some members, and under `field` the rules that place them.
fn write_set(field: &str, rules: &str, file: &str, members: &[Member]) -> String {
    let rules = indented(rules);
    let entries = members.iter().map(|member| entry(file, member)).collect::<Vec<_>>().join(",\n");
    format!("{{\n  \"format\": 1,\n  \"{field}\": {rules},\n  \"members\": [\n{entries}\n  ]\n}}\n")
}

fn entry(file: &str, member: &Member) -> String {
    let pair = |field: &str, value: &Value| format!("\"{field}\": {value}");
    let mut fits = vec![pair("name", &json!(member.name)), pair("kind", &json!(member.kind))];
    let mut physics = Vec::new();
    for (field, value) in &member.fields {
        let line = if PHYSICS.contains(&field.as_str()) { &mut physics } else { &mut fits };
        line.push(pair(field, value));
    }
    let models = member.nodes().map(|(field, node, mesh)| {
        let source = if mesh.faces.is_empty() { json!([]) } else { json!({ "file": file, "node": node }) };
        pair(field, &source)
    });
    let lines = [fits, models.collect(), physics];
    let lines: Vec<_> = lines.iter().filter(|line| !line.is_empty()).map(|line| line.join(", ")).collect();
    format!("    {{{}}}", lines.join(",\n     "))
}
