//! Turns what was recognised into the JSON of a manifest's fields and members.

use serde_json::{Map, Value, json};

use super::drafter::{Drafter, Entry};
use super::hints::Hints;
use super::merge::Authority;
use super::numbers::number;
use crate::input::kit::{Kind, UpAxis};
use crate::support::sorted::{SortedMap, SortedSet, StableSort};

/// The `tint` that is given to plaster: how much of a house's hue it takes.
const TINT: f64 = 0.15;

/// Who decides a field that has a flag: the flag if it was given, and otherwise the draft's guess.
pub fn authority<T>(flag: &Option<T>) -> Authority {
    if flag.is_some() { Authority::Flag } else { Authority::Guess }
}

/// The manifest's top-level fields, each with its value and who decides it. `has_scale` says that the manifest already
/// has a `scale`, which must then be written even if it is 1.
pub fn settings(drafter: &Drafter, flags: &Hints, has_scale: bool) -> Vec<(&'static str, Value, Authority)> {
    let grid = drafter.grid;
    // Every offset is measured at this scale, so it is written with all its digits.
    let exact = |factor: f32| factor.to_string().parse().unwrap_or(Value::Null);
    let scale: Value = if grid.scale.x == grid.scale.y {
        exact(grid.scale.x)
    } else {
        grid.scale.to_array().into_iter().map(exact).collect()
    };
    let parts = || drafter.entries.iter().flat_map(|entry| entry.parts.iter().map(move |part| (entry.kind, part)));
    let materials_of = |is_wanted: fn(Kind, bool) -> bool| {
        let triangles = parts().flat_map(|(kind, part)| {
            part.model.triangles.iter().filter(move |triangle| is_wanted(kind, triangle.is_glass))
        });
        triangles.map(|triangle| triangle.material).collect::<SortedSet<_>>()
    };
    // A material that floors or roofs use too, such as an atlas, is not tinted. It would colour the whole house.
    let shared = materials_of(|kind, _| matches!(kind, Kind::Slab | Kind::Slope | Kind::Roof));
    let tinted = drafter.tinted.difference(&shared).map(|&material| (material, json!({ "tint": TINT })));
    let panes = materials_of(|kind, is_glass| kind == Kind::Window && is_glass)
        .into_iter()
        .map(|material| (material, json!({ "pane": true })));
    let materials: SortedMap<&str, Value> =
        tinted.chain(panes).map(|(material, fields)| (drafter.materials[material].name(), fields)).collect();
    let fields = [
        ("square", Some(number(grid.square)), authority(&flags.square)),
        ("storey", Some(number(grid.storey)), authority(&flags.storey)),
        (
            "scale",
            Some(scale).filter(|scale| has_scale || flags.scale.is_some() || *scale != 1),
            authority(&flags.scale),
        ),
        (
            "up",
            (drafter.up != UpAxis::Y || flags.up.is_some()).then(|| drafter.up.to_string().into()),
            authority(&flags.up),
        ),
        ("slab", Some(number(drafter.slab)), Authority::Guess),
        ("pitch", drafter.pitch.map(number), authority(&flags.pitch)),
        ("eaves", drafter.eaves.map(number), Authority::Guess),
        ("materials", (!materials.is_empty()).then(|| json!(materials)), Authority::Guess),
        ("styles", (!drafter.wall_styles.is_empty()).then(|| json!({ "wall": drafter.wall_styles })), Authority::Guess),
    ];
    fields.into_iter().filter_map(|(field, value, authority)| Some((field, value?, authority))).collect()
}

/// The manifest's members, sorted by kind. A member gets a `name` only if its model's name is ambiguous or taken.
pub fn members(drafter: &Drafter, folder: &str) -> Vec<Value> {
    let mut entries: Vec<_> = drafter.entries.iter().collect();
    entries.stable_sort_by_key(|entry| entry.kind);
    let mut taken = SortedSet::new();
    let member = |entry: &Entry| {
        let model = entry.model();
        let kind = entry.kind;
        let bend = entry.fields.get("bend").and_then(Value::as_str).map(|bend| format!("{bend} ")).unwrap_or_default();
        let has_namesake = drafter.models.iter().filter(|other| other.name() == model.name()).count() > 1;
        let base_name = if has_namesake { model.label() } else { model.name() };
        let numbered = (2..).map(|copy| format!("{base_name} as {kind} {copy}"));
        let last = entry.parts.last().map(|part| part.model).filter(|last| !std::ptr::eq(*last, model));
        let with_other = last.map(|last| format!("{base_name} with {}", last.name()));
        let mut names = [base_name.clone()]
            .into_iter()
            .chain(with_other)
            .chain([format!("{base_name} as {bend}{kind}")])
            .chain(numbered);
        let name = names.find(|name| taken.insert(name.clone()));
        let parts: Vec<Value> = entry.parts.iter().map(|part| part.json(folder)).collect();

        let mut fields = Map::new();
        fields.insert("kind".into(), json!(kind.to_string()));
        if let Some(name) = name.filter(|name| *name != model.name()) {
            fields.insert("name".into(), name.into());
        }
        fields.insert("model".into(), if let [part] = &parts[..] { part.clone() } else { parts.into() });
        fields.extend(entry.fields.clone());
        Value::Object(fields)
    };
    entries.into_iter().map(member).collect()
}
