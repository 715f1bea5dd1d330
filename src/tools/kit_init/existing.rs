//! The manifest that is already on disk, and what the artist has changed in it since it was drafted.
//!
//! A draft records a mark for each field and member that it writes: a hash of the name, followed by a hash of the
//! value. A later draft may change whatever still matches its mark. Anything that differs from its mark, has been
//! deleted, or never had a mark belongs to the artist.

use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};

use super::scan::stem;
use crate::format::words::spells;
use crate::input::json::{self, Node};
use crate::support::fault::{Code, Fault};
use crate::support::sorted::SortedMap;

/// The number of hexadecimal digits in each of a mark's two hashes.
const HASH_DIGITS: usize = 6;

/// What a mark is for: a top-level field or a member, by name.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Field(&'a str),
    Member(&'a str),
}

/// The marks of a manifest: the hash of each drafted value, by the hash of its key.
#[derive(Default)]
pub struct Marks(SortedMap<String, String>);

fn hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..HASH_DIGITS].to_owned()
}

/// A value with its keys sorted and its numbers as floats. Values are compared in this form, so that an editor which
/// reorders keys or respells numbers has changed nothing.
pub fn canonical(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => {
            json!(fields.iter().map(|(key, value)| (key, canonical(value))).collect::<SortedMap<_, _>>())
        }
        other => other.clone(),
    }
}

impl Key<'_> {
    fn hash(self) -> String {
        match self {
            Self::Field(name) => hash(name),
            Self::Member(name) => hash(&format!("member {name}")),
        }
    }
}

impl Marks {
    fn parse(text: &str) -> Self {
        let marks = text.split(' ').filter_map(|mark| mark.split_at_checked(HASH_DIGITS));
        Self(marks.map(|(key, value)| (key.into(), value.into())).collect())
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|(key, value)| format!("{key}{value}")).collect::<Vec<_>>().join(" ")
    }

    pub fn set(&mut self, key: Key, value: &Value) {
        self.0.insert(key.hash(), hash(&canonical(value).to_string()));
    }

    pub fn forget(&mut self, key: Key) {
        self.0.remove(&key.hash());
    }

    pub fn has(&self, key: Key) -> bool {
        self.0.contains_key(&key.hash())
    }

    /// Whether `value` is still what the last draft wrote for `key`.
    pub fn is_untouched(&self, key: Key, value: &Value) -> bool {
        self.0.get(&key.hash()) == Some(&hash(&canonical(value).to_string()))
    }
}

/// A JSON value, and the range of bytes that it occupies in the manifest's text.
pub struct SourceValue {
    pub value: Value,
    pub span: Range<usize>,
}

impl SourceValue {
    fn of(node: &Node) -> Option<Self> {
        let Ok(value) = serde_json::from_str(&node.extras()?.0) else {
            return node.refuse(Code::BadValue, "a number here is out of range", "write a smaller one");
        };
        Some(Self { value: normalise_keys(value), span: node.source().span })
    }
}

/// A field's name as the manifest's reader understands it: `Model` is `model`, and `StairRun` is `stair_run`.
fn field_name(key: &str) -> String {
    let joined = ["stair_run", "embed_up_to"].into_iter().find(|name| spells(key, name));
    joined.map_or_else(|| key.trim().to_ascii_lowercase(), str::to_owned)
}

/// Gives the usual spelling to the keys that a draft reads in a member and its parts. Other keys are left alone, since
/// they may be words that the artist chose.
fn normalise_keys(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(normalise_keys).collect(),
        Value::Object(fields) => {
            let field = |(key, value): (String, Value)| {
                let known = ["name", "kind", "model", "file", "node"].into_iter().find(|name| spells(&key, name));
                match known {
                    Some(name) => (name.to_owned(), normalise_keys(value)),
                    None => (key, value),
                }
            };
            Value::Object(fields.into_iter().map(field).collect())
        }
        other => other,
    }
}

/// A manifest as it was read, with the position of each field and member so that its text can be edited in place.
pub struct ExistingManifest {
    pub text: String,
    pub line_end: &'static str,
    /// The range of bytes that the top-level object occupies in `text`.
    pub span: Range<usize>,
    pub fields: SortedMap<String, SourceValue>,
    pub members: Vec<SourceValue>,
    pub marks: Marks,
}

impl ExistingManifest {
    /// Reads the manifest at `path`. A missing or blank file gives an empty manifest.
    pub fn read(path: &Path) -> Result<Self, Vec<Fault>> {
        let bytes = if path.exists() { json::load(path).map_err(|fault| vec![fault])? } else { Vec::new() };
        let bytes = if bytes.trim_ascii().is_empty() { b"{\n  \"members\": []\n}\n".to_vec() } else { bytes };
        let line_end = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
        let mut faults = Vec::new();
        let existing = json::read(&path.to_string_lossy(), &bytes, &mut faults, |top| {
            let entries: Vec<_> = top.entries()?.into_iter().map(|(key, node)| (field_name(&key), node)).collect();
            let node = |name: &str| entries.iter().find(|(key, _)| key == name).map(|(_, node)| node);
            if node("members").or(node("extends")).is_none() {
                return top.refuse(
                    Code::MissingField,
                    "this is not a manifest: it has no `members`",
                    "give --out another file",
                );
            }
            if let Some(format) = node("format") {
                format.format(crate::input::kit::FORMAT)?;
            }
            let members = node("members").map_or(Some(Vec::new()), |node| node.list(SourceValue::of))?;
            let fields: SortedMap<_, _> =
                entries.iter().map(|(key, node)| Some((key.clone(), SourceValue::of(node)?))).collect::<Option<_>>()?;
            let marks = fields.get("drafted").and_then(|drafted| drafted.value["marks"].as_str());
            let marks = Marks::parse(marks.unwrap_or_default());
            Some(Self {
                text: top.source().file.text.clone(),
                line_end,
                span: top.source().span,
                fields,
                members,
                marks,
            })
        });
        existing.filter(|_| faults.is_empty()).ok_or(faults)
    }

    pub fn value(&self, field: &str) -> Option<&Value> {
        self.fields.get(field).map(|written| &written.value)
    }

    /// Whether the artist has written or changed any member.
    pub fn has_edited_members(&self) -> bool {
        let mut members = self.members.iter().map(|member| &member.value);
        members.any(|member| !self.marks.is_untouched(Key::Member(&member_name(member)), member))
    }

    /// A field's value, if the artist wrote it or has changed it.
    pub fn edited(&self, field: &str) -> Option<&Value> {
        self.value(field).filter(|value| !self.marks.is_untouched(Key::Field(field), value))
    }
}

/// The file of each part of a member, with the part's node if it names one.
pub fn member_parts(member: &Value) -> impl Iterator<Item = (String, Option<&str>)> {
    let parts = member["model"].as_array().map_or(std::slice::from_ref(&member["model"]), Vec::as_slice);
    parts
        .iter()
        .filter_map(|part| Some((part.as_str().or(part["file"].as_str())?.replace('\\', "/"), part["node"].as_str())))
}

/// A member's `name`, which defaults to the node or file of its first part.
pub fn member_name(member: &Value) -> String {
    let default_name = || member_parts(member).next().map(|(file, node)| node.map_or(stem(&file), str::to_owned));
    member["name"].as_str().map(str::to_owned).or_else(default_name).unwrap_or_default()
}
