//! Writes the kit's manifests. Each member takes three lines: what it fits, its models, and its physics.

use serde_json::{Value, json};

use super::member::Member;

const HEAD: &str = r##"{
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
    "curtain": {"cloth": true},
    "glass": {"pane": true},
    "glass_far": {"pane": true}
  },
  "palette": {
    "rooms": [
      {"condition": [0, 0.35], "walls": ["#d8d2c0", "#ccd0c0", "#d8c8b4"], "floors": ["#c8ccd0", "#d0ccc4"], "cloth": ["#948c7c", "#80847c", "#8c7868"]},
      {"in": ["living", "chamber", "office"], "condition": [0.75, 1], "walls": ["#f4c8b0", "#c4dcc4", "#bcd0e4", "#fadca0"], "floors": ["#e0b8a4", "#c8b0a0"], "cloth": ["#a03c38", "#386858", "#385080", "#c89030"]},
      {"in": ["living", "chamber", "office", "room"], "walls": ["#fae4c0", "#dce8d4", "#f8dcd0"], "floors": ["#ffffff", "#ecd8c8"]},
      {"in": "bedroom", "walls": ["#d0e0f4", "#f8d8d4", "#d8ecd4", "#e4dcf0"], "floors": ["#ffffff", "#f0e4dc"], "cloth": ["#6c8cb4", "#c07880", "#7c9c78", "#e0c070"]},
      {"in": "kitchen", "walls": ["#fff0b8", "#ffffff", "#d8ecec"], "floors": "#e8d8cc", "cloth": ["#c85848", "#5880b0", "#ffffff"]},
      {"in": ["inn", "guardroom"], "walls": ["#f0cc94", "#e8b894"], "floors": "#c8b4a8", "cloth": ["#903430", "#48603c"]},
      {"in": ["shop", "market"], "walls": ["#c8e0d0", "#fce4ac", "#ccdcec"], "floors": ["#ffffff", "#e0ccbc"]},
      {"in": ["store", "cellar", "workshop", "barn", "stable", "warehouse", "loft"], "walls": ["#e4e0d8", "#e0d4c0"], "floors": "#d8d8d8", "cloth": "#b0a084"},
      {"in": ["nave", "chapel", "vestry"], "cloth": ["#684080", "#983038"]},
      {"in": ["hall", "landing", "corridor"], "walls": ["#ffffff", "#fcecd0"], "floors": "#ecdcd0"},
      {"cloth": ["#b8685c", "#788c68", "#68809c", "#c8a058"]}
    ]
  },
  "members": [
"##;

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
