//! Reads the fields of a JSON object.

use std::collections::BTreeSet;

use jsonc_parser::ast::{ObjectProp, Value};

use super::{Node, excerpt, suggest};
use crate::format::words::spells;
use crate::support::fault::{Code, Fault};
use crate::support::limits::json::MAX_ENTRIES;

/// Keys that any object may have, for editors and for people. Their values are not read.
pub const IGNORED_KEYS: [&str; 4] = ["$schema", "$comment", "_comment", "//"];

#[cfg(feature = "testing")]
thread_local! {
    /// Every set of keys that this thread's readers have passed to [`Node::object`]. Tests compare them with the
    /// schemas.
    pub static KNOWN_KEY_SETS: std::cell::RefCell<BTreeSet<BTreeSet<String>>> = Default::default();
}

/// An object whose keys have been checked against those that its reader knows.
pub struct Object<'a> {
    node: Node<'a>,
    /// The properties whose keys the reader knows.
    properties: Vec<&'a ObjectProp<'a>>,
}

impl<'a> Node<'a> {
    /// Whether this is an object that has a field. A field that is `null` counts as left out.
    pub fn has(&self, key: &str) -> bool {
        self.peek(key).is_some_and(|field| !field.is_null())
    }

    fn properties(&self) -> Option<&'a [ObjectProp<'a>]> {
        match self.value {
            Value::Object(object) => Some(&object.properties),
            _ => self.expected("an object", "write it as { \"field\": value }"),
        }
    }

    /// Records a fault at a property's key, and not at its value.
    fn refuse_key(&self, property: &'a ObjectProp<'a>, code: Code, message: String, hint: String) {
        let source = self.child(property.name.as_str(), &property.value).source_of(&property.name);
        self.document.report(Fault::new(code, message, hint).at(&source));
    }

    pub(super) fn refuse_repeat(&self, property: &'a ObjectProp<'a>) {
        let message = format!("`{}` is given twice", excerpt(property.name.as_str()));
        self.refuse_key(property, Code::Syntax, message, "keep one of the two".into());
    }

    /// Reads an object whose keys the user chooses, such as the names of materials.
    pub fn entries(&self) -> Option<Vec<(String, Self)>> {
        let properties = self.properties()?;
        if properties.len() > MAX_ENTRIES {
            let message = format!("{} has {} entries, and may have {MAX_ENTRIES}", self.label(), properties.len());
            return self.refuse(Code::BadValue, message, "remove those that are not used");
        }
        let mut seen = BTreeSet::new();
        let mut entries = Vec::new();
        for property in properties {
            let key = property.name.as_str();
            if !seen.insert(key) {
                self.refuse_repeat(property);
            }
            entries.push((key.to_owned(), self.child(key, &property.value)));
        }
        Some(entries)
    }

    /// Reads every one of [`Self::entries`], even after a bad one. Returns `None` if any entry was bad.
    pub fn map_entries<T>(&self, mut read: impl FnMut(String, &Self) -> Option<T>) -> Option<Vec<T>> {
        let results: Vec<Option<T>> = self.entries()?.into_iter().map(|(key, node)| read(key, &node)).collect();
        results.into_iter().collect()
    }

    /// Reads an object with the keys in `known`, in any letter case. An unknown or repeated key is a fault, but the
    /// object is still returned, so that its other fields are checked.
    pub fn object(&self, known: &[&str]) -> Option<Object<'a>> {
        self.object_with_hints(known, |_| None)
    }

    /// Reads an object as [`object`](Self::object) does. `hint_for` gives the hint for an unknown key that is no misspelling.
    pub fn object_with_hints(
        &self,
        known: &[&str],
        hint_for: impl Fn(&str) -> Option<&'static str>,
    ) -> Option<Object<'a>> {
        #[cfg(feature = "testing")]
        KNOWN_KEY_SETS.with_borrow_mut(|sets| sets.insert(known.iter().map(|key| key.to_string()).collect()));
        let mut properties = Vec::new();
        let mut seen = BTreeSet::new();
        for property in self.properties()? {
            if self.document.has_too_many_errors() {
                return None;
            }
            let key = property.name.as_str();
            match known.iter().find(|known| spells(key, known)) {
                Some(known) if seen.insert(known) => properties.push(property),
                Some(_) => self.refuse_repeat(property),
                None if IGNORED_KEYS.contains(&key) => {}
                None => {
                    let message = format!("there is no field `{}` here", excerpt(key));
                    let hint = hint_for(key).map_or_else(|| suggest(key, known.iter().copied()), String::from);
                    self.refuse_key(property, Code::UnknownField, message, hint);
                }
            }
        }
        Some(Object { node: self.clone(), properties })
    }
}

impl<'a> Object<'a> {
    /// The value of a field. A field that is `null` counts as left out.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        let property = self.properties.iter().find(|property| spells(property.name.as_str(), key))?;
        (!matches!(property.value, Value::NullKeyword(_))).then(|| self.node.child(key, &property.value))
    }

    /// The value of a field that must be given. If it is missing, the fault's hint shows `example` as its value.
    pub fn required(&self, key: &str, example: &str) -> Option<Node<'a>> {
        self.get(key).or_else(|| {
            self.node.refuse(Code::MissingField, format!("`{key}` is missing"), format!("add \"{key}\": {example}"))
        })
    }

    /// Reads a field that may be left out. Returns `None` for a bad value, and `Some(None)` for an absent field.
    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Node<'a>) -> Option<T>) -> Option<Option<T>> {
        match self.get(key) {
            Some(node) => read(&node).map(Some),
            None => Some(None),
        }
    }

    /// Reads a field, or returns `default` if it is left out. Returns `None` for a bad value.
    pub fn or<T>(&self, key: &str, default: T, read: impl FnOnce(&Node<'a>) -> Option<T>) -> Option<T> {
        match self.get(key) {
            Some(node) => read(&node),
            None => Some(default),
        }
    }

    /// Checks the optional `format` field against the newest version that this reader knows.
    pub fn format(&self, newest: u32) -> Option<()> {
        self.or("format", (), |node| node.format(newest))
    }
}
