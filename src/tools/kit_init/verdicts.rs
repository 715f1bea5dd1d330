//! What a draft took each model for, or why it left the model out, and how the artist changes that.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::drafter::Drafter;
use super::existing::{ExistingManifest, member_parts};
use super::hints::{NOTHING, PROP};
use super::scan::{self, words_of_file};
use super::words::{Keyword, Words};
use crate::format::words::Word;
use crate::input::kit::{Kind, UpAxis, portable};
use crate::support::sorted::{SortedMap, SortedSet};

/// What a noun in a model's name suggests.
struct Noun {
    keyword: Keyword,
    kinds: &'static [Kind],
    /// The word for `--kind`, if a model of any shape can be stretched into such a member.
    forced_as: Option<&'static str>,
}

const fn noun(keyword: Keyword, kinds: &'static [Kind], forced_as: Option<&'static str>) -> Noun {
    Noun { keyword, kinds, forced_as }
}

/// A name with several of these nouns means the first.
const NOUNS: [Noun; 15] = [
    noun(Keyword::Stair, &[Kind::Stair], Some("stairs")),
    noun(Keyword::Chimney, &[Kind::Chimney], None),
    noun(Keyword::Gable, &[Kind::Gable], None),
    noun(Keyword::Roof, &[Kind::Slope, Kind::Deck], Some("roof")),
    noun(Keyword::Window, &[Kind::Window], None),
    noun(Keyword::Doorway, &[Kind::Doorway, Kind::Passage], None),
    noun(Keyword::Door, &[Kind::Leaf, Kind::Doorway], Some("door")),
    noun(Keyword::Rail, &[Kind::Rail], Some("rail")),
    noun(Keyword::Parapet, &[Kind::Parapet], Some("parapet")),
    noun(Keyword::Post, &[Kind::Corner], Some("post")),
    noun(Keyword::Plinth, &[Kind::Plinth], Some("plinth")),
    noun(Keyword::Trim, &[Kind::Trim], Some("trim")),
    noun(Keyword::Lamp, &[Kind::Lantern, Kind::Sconce], None),
    noun(Keyword::Floor, &[Kind::Slab], Some("floor")),
    noun(Keyword::Wall, &[Kind::Wall], Some("wall")),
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
    /// The flag of `kit init` that changes the verdict.
    pub change: String,
}

impl Verdict {
    pub fn label(&self) -> String {
        scan::label(&self.file, self.node.as_deref())
    }
}

fn words_of(label: &str) -> Words {
    let (file, node) = scan::split_label(label);
    node.map_or_else(|| words_of_file(file), Words::of)
}

fn noun_of(label: &str) -> Option<Noun> {
    let words = words_of(label);
    NOUNS.into_iter().find(|noun| words.has(noun.keyword))
}

/// The notes that a report needs of a draft: for each kind that it lacks, the models that were rejected as that, and what
/// each model that only lost to a better one was tried as.
pub fn notes(drafter: &Drafter, unplaced: &SortedMap<String, Vec<String>>) -> Map<String, Value> {
    let mut rejected = SortedMap::<String, Vec<&String>>::new();
    let mut runners_up = SortedMap::<String, Vec<&String>>::new();
    for label in unplaced.values().flatten() {
        let kinds = noun_of(label).map_or(&[][..], |noun| noun.kinds);
        for kind in kinds.iter().filter(|&&kind| drafter.entries.iter().all(|entry| entry.kind != kind)) {
            rejected.entry(kind.to_string()).or_default().push(label);
        }
        if let Some(sought) = drafter.runners_up.get(label) {
            runners_up.entry(sought.map_or_else(|| words_of(label).nouns(), String::from)).or_default().push(label);
        }
    }
    let notes = [("rejected", rejected), ("runners_up", runners_up)].into_iter().filter(|(_, lists)| !lists.is_empty());
    notes.map(|(key, lists)| (key.to_owned(), json!(lists))).collect()
}

/// The verdict on each model of the manifest at `path`, with those that it uses first. It is `None` if `kit init` did not
/// write the manifest.
pub fn verdicts(path: &Path) -> Option<Verdicts> {
    let manifest = ExistingManifest::read(path).ok()?;
    let runners_up = manifest.value("drafted")?["runners_up"].as_object().cloned().unwrap_or_default();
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
        let label = scan::label(&file, node);
        models.push(Verdict { file, node: node.map(String::from), uses: Ok(kinds), change: flag(&label, NOTHING) });
    }
    let unplaced = manifest.value("unplaced").and_then(Value::as_object).into_iter().flatten();
    for (reason, labels) in unplaced {
        for label in labels.as_array().into_iter().flatten().filter_map(Value::as_str) {
            let (file, node) = scan::split_label(label);
            let is_listed = |(_, labels): &(&String, &Value)| {
                labels.as_array().is_some_and(|labels| labels.contains(&json!(label)))
            };
            let tried_as =
                runners_up.iter().find(is_listed).map(|(noun, _)| noun.as_str()).filter(|noun| !noun.is_empty());
            let change = flag(label, tried_as.or_else(|| noun_of(label)?.forced_as).unwrap_or(PROP));
            models.push(Verdict { file: file.into(), node: node.map(String::from), uses: Err(reason.clone()), change });
        }
    }
    let folder = path.with_file_name(portable(manifest.value("folder").and_then(Value::as_str).unwrap_or(".")));
    let up = manifest.value("up").and_then(|up| UpAxis::spelt(up.as_str()?)).unwrap_or_default();
    Some(Verdicts { folder, up, models })
}

/// The flag that gives one model a noun, quoted for a shell.
fn flag(label: &str, noun: &str) -> String {
    format!("--kind '{}={noun}'", glob::Pattern::escape(label).replace('\'', r"'\''"))
}
