//! What has been recognised, as the fields and members of a manifest.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::Hints;
use super::drafter::{Drafter, Entry};
use super::merge::Say;
use super::part::number;
use crate::input::kit::Kind;

/// How much of a house's hue its plaster takes.
const TINT: f64 = 0.15;

pub fn say<T>(flag: &Option<T>) -> Say {
    if flag.is_some() { Say::Flag } else { Say::Guess }
}

/// `has_scale`: the manifest has that field, so a scale of 1 must be written too.
pub fn settings(drafter: &Drafter, flags: &Hints, has_scale: bool) -> Vec<(&'static str, Value, Say)> {
    let grid = drafter.grid;
    let scale = if grid.scale.x == grid.scale.y {
        number(grid.scale.x)
    } else {
        grid.scale.to_array().into_iter().map(number).collect()
    };
    let parts = || drafter.entries.iter().flat_map(|entry| entry.parts.iter().map(move |part| (entry.kind, part)));
    let materials_of = |is_wanted: fn(Kind, bool) -> bool| {
        let triangles = parts().flat_map(|(kind, part)| {
            part.model.triangles.iter().filter(move |triangle| is_wanted(kind, triangle.is_glass))
        });
        triangles.map(|triangle| triangle.material).collect::<BTreeSet<_>>()
    };
    // An atlas that floors and roofs use too would tint the whole house.
    let shared = materials_of(|kind, _| matches!(kind, Kind::Slab | Kind::Slope | Kind::Roof));
    let tinted = drafter.tinted.difference(&shared).map(|&material| (material, json!({ "tint": TINT })));
    let panes = materials_of(|kind, is_glass| kind == Kind::Window && is_glass)
        .into_iter()
        .map(|material| (material, json!({ "pane": true })));
    let materials: BTreeMap<&str, Value> =
        tinted.chain(panes).map(|(material, marks)| (drafter.materials[material].name(), marks)).collect();
    let fields = [
        ("square", Some(number(grid.square)), say(&flags.square)),
        ("storey", Some(number(grid.storey)), say(&flags.storey)),
        ("scale", Some(scale).filter(|scale| has_scale || flags.scale.is_some() || *scale != 1), say(&flags.scale)),
        ("slab", Some(number(drafter.slab)), Say::Guess),
        ("pitch", drafter.pitch.map(number), say(&flags.pitch)),
        ("eaves", drafter.eaves.map(number), Say::Guess),
        ("materials", (!materials.is_empty()).then(|| json!(materials)), Say::Guess),
        ("styles", (!drafter.stack.is_empty()).then(|| json!({ "wall": drafter.stack })), Say::Guess),
    ];
    fields.into_iter().filter_map(|(field, value, say)| Some((field, value?, say))).collect()
}

/// By kind. A member is named only where its model's name is taken.
pub fn members(drafter: &Drafter, folder: &str) -> Vec<Value> {
    let mut entries: Vec<_> = drafter.entries.iter().collect();
    entries.sort_by_key(|entry| entry.kind);
    let mut taken = BTreeSet::new();
    let member = |entry: &Entry| {
        let (model, kind) = (entry.model(), entry.kind);
        let bend = entry.fields.get("bend").and_then(Value::as_str).map(|bend| format!("{bend} ")).unwrap_or_default();
        let has_namesake = drafter.models.iter().filter(|other| other.name() == model.name()).count() > 1;
        let own = if has_namesake { model.label() } else { model.name() };
        let names = [own.clone(), format!("{own} as {bend}{kind}")]
            .into_iter()
            .chain((2..).map(|copy| format!("{own} as {kind} {copy}")));
        let name = names.into_iter().find(|name| taken.insert(name.clone())).filter(|name| *name != model.name());
        let parts: Vec<Value> = entry.parts.iter().map(|part| part.json(folder)).collect();
        let model = if let [one] = &parts[..] { one.clone() } else { parts.into() };
        let head = [("kind", Some(json!(kind.to_string()))), ("name", name.map(Value::from)), ("model", Some(model))];
        let head = head.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        Value::from(head.chain(entry.fields.clone()).collect::<Map<_, _>>())
    };
    entries.into_iter().map(member).collect()
}
