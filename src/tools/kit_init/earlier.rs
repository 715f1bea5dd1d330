//! A manifest that is there already, and what the artist has done to it since it was drafted.
//!
//! A draft records a mark for each field and member that it wrote: a hash of its name, and one of its value. What
//! still has its mark is the draft's to change. What differs, or is gone, or never had one, is the artist's.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};

use super::scan::stem;
use crate::format::words::spells;
use crate::input::json::{self, Node};
use crate::support::fault::{Code, Fault};

/// Hexadecimal digits in each half of a mark.
const DIGITS: usize = 6;

#[derive(Clone, Copy)]
pub enum Key<'a> {
    Field(&'a str),
    Member(&'a str),
}

#[derive(Default)]
pub struct Marks(BTreeMap<String, String>);

fn hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..DIGITS].to_owned()
}

/// So that an editor which reorders keys or respells numbers has changed nothing.
pub fn canonical(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => {
            json!(fields.iter().map(|(key, value)| (key, canonical(value))).collect::<BTreeMap<_, _>>())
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
        Self(
            text.split(' ')
                .filter_map(|mark| mark.split_at_checked(DIGITS))
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
        )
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

    pub fn is_untouched(&self, key: Key, value: &Value) -> bool {
        self.0.get(&key.hash()) == Some(&hash(&canonical(value).to_string()))
    }
}

/// A value, and where it stands in the text.
pub struct Written {
    pub value: Value,
    pub span: Range<usize>,
}

impl Written {
    fn of(node: &Node) -> Option<Self> {
        let value = serde_json::from_str(&node.extras()?.0).ok();
        let value =
            value.or_else(|| node.refuse(Code::BadValue, "a number here is out of range", "write a smaller one"))?;
        Some(Self { value: respelt(value), span: node.source().span })
    }
}

/// A field's name as the manifest's reader takes it: `Model` is `model`, and `StairRun` is `stair_run`.
fn field_name(key: &str) -> String {
    let joined = ["stair_run", "embed_up_to"].into_iter().find(|name| spells(key, name));
    joined.map_or_else(|| key.trim().to_ascii_lowercase(), str::to_owned)
}

/// The fields that a draft reads of a member and its parts. Other keys may be the artist's own words.
fn respelt(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(respelt).collect(),
        Value::Object(fields) => {
            let field = |(key, own): (String, Value)| match ["name", "kind", "model", "file", "node"]
                .into_iter()
                .find(|name| spells(&key, name))
            {
                Some(name) => (name.to_owned(), respelt(own)),
                None => (key, own),
            };
            Value::Object(fields.into_iter().map(field).collect())
        }
        other => other,
    }
}

pub struct Earlier {
    pub text: String,
    pub line_end: &'static str,
    /// Of the whole object.
    pub span: Range<usize>,
    pub fields: BTreeMap<String, Written>,
    pub members: Vec<Written>,
    pub marks: Marks,
}

impl Earlier {
    /// With no file at `path`, an empty manifest.
    pub fn read(path: &Path) -> Result<Self, Vec<Fault>> {
        let bytes = if path.exists() { json::load(path).map_err(|fault| vec![fault])? } else { Vec::new() };
        let bytes = if bytes.trim_ascii().is_empty() { b"{\n  \"members\": []\n}\n".to_vec() } else { bytes };
        let line_end = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
        let mut faults = Vec::new();
        let earlier = json::read(&path.to_string_lossy(), &bytes, &mut faults, |top| {
            let entries: Vec<_> = top.entries()?.into_iter().map(|(key, node)| (field_name(&key), node)).collect();
            let node = |name: &str| entries.iter().find(|(key, _)| key == name).map(|(_, node)| node);
            if node("members").or(node("extends")).is_none() {
                return top.refuse(
                    Code::MissingField,
                    "this is not a manifest: it has no `members`",
                    "give --out another file",
                );
            }
            node("format").map_or(Some(()), |node| node.format(crate::input::kit::FORMAT))?;
            let members = node("members").map_or(Some(Vec::new()), |node| node.list(Written::of))?;
            let fields: BTreeMap<_, _> =
                entries.iter().map(|(key, node)| Some((key.clone(), Written::of(node)?))).collect::<Option<_>>()?;
            let marks = Marks::parse(
                fields.get("drafted").and_then(|drafted| drafted.value["marks"].as_str()).unwrap_or_default(),
            );
            Some(Self {
                text: top.source().file.text.clone(),
                line_end,
                span: top.source().span,
                fields,
                members,
                marks,
            })
        });
        earlier.filter(|_| faults.is_empty()).ok_or(faults)
    }

    pub fn value(&self, field: &str) -> Option<&Value> {
        self.fields.get(field).map(|written| &written.value)
    }

    /// The field's value, if the artist set it.
    pub fn edited(&self, field: &str) -> Option<&Value> {
        self.value(field).filter(|value| !self.marks.is_untouched(Key::Field(field), value))
    }
}

/// The file, and the node if any, of each part of a member.
pub fn parts(member: &Value) -> impl Iterator<Item = (String, Option<&str>)> {
    let parts = member["model"].as_array().map_or(std::slice::from_ref(&member["model"]), Vec::as_slice);
    parts
        .iter()
        .filter_map(|part| Some((part.as_str().or(part["file"].as_str())?.replace('\\', "/"), part["node"].as_str())))
}

pub fn name(member: &Value) -> String {
    let of_model = || parts(member).next().map(|(file, node)| node.map_or(stem(&file), str::to_owned));
    member["name"].as_str().map(str::to_owned).or_else(of_model).unwrap_or_default()
}
