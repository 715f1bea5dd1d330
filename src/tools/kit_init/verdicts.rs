//! What a draft took each model for, or why it left the model out, and how the artist changes that.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::drafter::{Drafter, UNKNOWN_NAME};
use super::existing::{ExistingManifest, member_parts};
use super::hints::NOTHING;
use super::scan::words_of_file;
use super::text;
use super::words::{Keyword, Words};
use crate::format::words::Word;
use crate::input::kit::{Kind, UpAxis, portable};
use crate::support::sorted::{SortedMap, SortedSet};

/// The kinds of member that each noun suggests. A name with several nouns means the first.
const KINDS_BY_NOUN: [(Keyword, &str, &[Kind]); 15] = [
    (Keyword::Stair, "stair", &[Kind::Stair]),
    (Keyword::Chimney, "chimney", &[Kind::Chimney]),
    (Keyword::Gable, "gable", &[Kind::Gable]),
    (Keyword::Roof, "roof", &[Kind::Slope, Kind::Deck]),
    (Keyword::Window, "window", &[Kind::Window]),
    (Keyword::Doorway, "doorway", &[Kind::Doorway, Kind::Passage]),
    (Keyword::Door, "door", &[Kind::Leaf, Kind::Doorway]),
    (Keyword::Rail, "rail", &[Kind::Rail]),
    (Keyword::Parapet, "parapet", &[Kind::Parapet]),
    (Keyword::Post, "post", &[Kind::Corner]),
    (Keyword::Plinth, "plinth", &[Kind::Plinth]),
    (Keyword::Trim, "trim", &[Kind::Trim]),
    (Keyword::Lamp, "lantern", &[Kind::Lantern, Kind::Sconce]),
    (Keyword::Floor, "floor", &[Kind::Slab]),
    (Keyword::Wall, "wall", &[Kind::Wall]),
];

/// The models of a drafted manifest.
pub struct Verdicts {
    /// The folder that the models' paths start from.
    pub folder: PathBuf,
    pub up: UpAxis,
    pub models: Vec<Verdict>,
}

pub struct Verdict {
    pub file: String,
    pub node: Option<String>,
    /// The kinds of member that the model is part of, or why it is part of none.
    pub uses: Result<SortedSet<String>, String>,
    /// A flag of `kit init`, or an entry for the manifest, that changes the verdict.
    pub change: String,
}

fn split(label: &str) -> (&str, Option<&str>) {
    label.split_once('#').map_or((label, None), |(file, node)| (file, Some(node)))
}

fn noun_of(label: &str) -> Option<(Words, &'static str, &'static [Kind])> {
    let (file, node) = split(label);
    let words = node.map_or_else(|| words_of_file(file), Words::of);
    let (_, noun, kinds) = KINDS_BY_NOUN.into_iter().find(|(keyword, ..)| words.has(*keyword))?;
    Some((words, noun, kinds))
}

/// The notes that a report needs of a draft: for each kind that it lacks, the models that were rejected as that, and the
/// reasons that a flag overrides.
pub fn notes(drafter: &Drafter, unplaced: &SortedMap<String, Vec<String>>) -> Map<String, Value> {
    let mut rejected = SortedMap::<String, Vec<&String>>::new();
    for label in unplaced.values().flatten() {
        let kinds = noun_of(label).map_or(&[][..], |(.., kinds)| kinds);
        for kind in kinds.iter().filter(|&&kind| drafter.entries.iter().all(|entry| entry.kind != kind)) {
            rejected.entry(kind.to_string()).or_default().push(label);
        }
    }
    let preferences = Vec::from_iter(drafter.preferences.iter().filter(|reason| unplaced.contains_key(**reason)));
    let notes = [
        ("rejected", (!rejected.is_empty()).then(|| json!(rejected))),
        ("preferences", (!preferences.is_empty()).then(|| json!(preferences))),
    ];
    notes.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// The verdict on each model of the manifest at `path`, with those that it uses first. It is `None` if `kit init` did not
/// write the manifest.
pub fn verdicts(path: &Path) -> Option<Verdicts> {
    let manifest = ExistingManifest::read(path).ok()?;
    let preferences = manifest.value("drafted")?["preferences"].as_array().cloned().unwrap_or_default();
    let mut uses = SortedMap::<(String, Option<&str>), SortedSet<String>>::new();
    for member in manifest.members.iter().map(|member| &member.value) {
        let kind = member["kind"].as_str().unwrap_or_default();
        let what = member["fits"].as_str().map_or(kind.to_owned(), |fits| format!("{kind} ({fits})"));
        for part in member_parts(member) {
            uses.entry(part).or_default().insert(what.clone());
        }
    }
    let mut models = Vec::new();
    for ((file, node), kinds) in uses {
        let label = node.map_or(file.clone(), |node| format!("{file}#{node}"));
        models.push(Verdict { file, node: node.map(String::from), uses: Ok(kinds), change: flag(&label, NOTHING) });
    }
    let unplaced = manifest.value("unplaced").and_then(Value::as_object).into_iter().flatten();
    for (reason, labels) in unplaced {
        for label in labels.as_array().into_iter().flatten().filter_map(Value::as_str) {
            let (file, node) = split(label);
            let change = change_for_unplaced(label, reason == UNKNOWN_NAME || preferences.contains(&json!(reason)));
            models.push(Verdict { file: file.into(), node: node.map(String::from), uses: Err(reason.clone()), change });
        }
    }
    let folder = path.with_file_name(portable(manifest.value("folder").and_then(Value::as_str).unwrap_or(".")));
    let up = manifest.value("up").and_then(|up| UpAxis::spelt(up.as_str()?)).unwrap_or_default();
    Some(Verdicts { folder, up, models })
}

/// A flag if one is enough to have the model used, and otherwise an entry to write by hand.
fn change_for_unplaced(label: &str, is_flag_enough: bool) -> String {
    let noun = noun_of(label);
    if is_flag_enough {
        let with_wall = |(words, noun, _): &(Words, &str, _)| {
            if words.has(Keyword::Wall) && *noun != "wall" { format!("wall_{noun}") } else { noun.to_string() }
        };
        return flag(label, &noun.as_ref().map_or("KIND".into(), with_wall));
    }
    let (file, node) = split(label);
    let model = node.map_or(json!(file), |node| json!({ "file": file, "node": node }));
    text::line(&match noun {
        Some((.., kinds)) if !kinds[0].has_door() && !kinds[0].has_bend() => {
            json!({ "kind": kinds[0].to_string(), "model": model })
        }
        _ => json!({ "kind": "decoration", "on": "wall", "chance": 0.1, "model": model }),
    })
}

/// The flag that gives one model a noun, quoted for a shell.
fn flag(label: &str, noun: &str) -> String {
    format!("--kind '{}={noun}'", glob::Pattern::escape(label).replace('\'', r"'\''"))
}
