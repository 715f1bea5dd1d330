//! The fields of a JSON object.

use std::collections::BTreeSet;

use jsonc_parser::ast::{ObjectProp, Value};

use super::{Node, excerpt, suggest};
use crate::format::words::spells;
use crate::support::fault::{Code, Fault};
use crate::support::limits::json::MOST_ENTRIES;

/// Keys that any object may have, for editors and for people. Their values are not read.
pub const ASIDES: [&str; 4] = ["$schema", "$comment", "_comment", "//"];

#[cfg(test)]
thread_local! {
    /// Every set of fields that this thread's readers have asked for, to compare with the schemas.
    pub static ASKED: std::cell::RefCell<BTreeSet<BTreeSet<String>>> = Default::default();
}

pub struct Object<'a> {
    node: Node<'a>,
    /// Those that the reader knows.
    properties: Vec<&'a ObjectProp<'a>>,
}

impl<'a> Node<'a> {
    pub fn has(&self, key: &str) -> bool {
        self.peek(key).is_some()
    }

    fn properties(&self) -> Option<&'a [ObjectProp<'a>]> {
        match self.value {
            Value::Object(object) => Some(&object.properties),
            _ => self.expected("an object", "write it as { \"field\": value }"),
        }
    }

    fn refuse_key(&self, property: &'a ObjectProp<'a>, code: Code, message: String, hint: String) {
        let source = self.child(property.name.as_str(), &property.value).source_of(&property.name);
        self.document.report(Fault::new(code, message, hint).at(&source));
    }

    pub(super) fn refuse_repeat(&self, property: &'a ObjectProp<'a>) {
        let message = format!("`{}` is given twice", excerpt(property.name.as_str()));
        self.refuse_key(property, Code::Syntax, message, "keep one of the two".into());
    }

    /// An object whose keys are the user's own.
    pub fn entries(&self) -> Option<Vec<(String, Self)>> {
        let properties = self.properties()?;
        if properties.len() > MOST_ENTRIES {
            let message = format!("{} has {} entries, and may have {MOST_ENTRIES}", self.label(), properties.len());
            return self.refuse(Code::BadValue, message, "remove those that are not used");
        }
        let mut seen = BTreeSet::new();
        properties.iter().filter(|own| !seen.insert(own.name.as_str())).for_each(|own| self.refuse_repeat(own));
        let entry = |property: &'a ObjectProp<'a>| {
            (property.name.as_str().to_owned(), self.child(property.name.as_str(), &property.value))
        };
        Some(properties.iter().map(entry).collect())
    }

    /// An object with no keys but `known`, in any letter case.
    pub fn object(&self, known: &[&str]) -> Option<Object<'a>> {
        #[cfg(test)]
        ASKED.with_borrow_mut(|asked| asked.insert(known.iter().map(|key| key.to_string()).collect()));
        let (mut properties, mut seen) = (Vec::new(), BTreeSet::new());
        for property in self.properties()? {
            if self.document.is_given_up() {
                return None;
            }
            let key = property.name.as_str();
            match known.iter().find(|known| spells(key, known)) {
                Some(known) if seen.insert(known) => properties.push(property),
                Some(_) => self.refuse_repeat(property),
                None if ASIDES.contains(&key) => {}
                None => {
                    let message = format!("there is no field `{}` here", excerpt(key));
                    self.refuse_key(property, Code::UnknownField, message, suggest(key, known.iter().copied()));
                }
            }
        }
        Some(Object { node: self.clone(), properties })
    }
}

impl<'a> Object<'a> {
    /// `null` counts as left out.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        let property = self.properties.iter().find(|property| spells(property.name.as_str(), key))?;
        (!matches!(property.value, Value::NullKeyword(_))).then(|| self.node.child(key, &property.value))
    }

    pub fn need(&self, key: &str, example: &str) -> Option<Node<'a>> {
        self.get(key).or_else(|| {
            self.node.refuse(Code::MissingField, format!("`{key}` is missing"), format!("add \"{key}\": {example}"))
        })
    }

    /// The outer `None` is a bad value, the inner one an absent field.
    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Node<'a>) -> Option<T>) -> Option<Option<T>> {
        self.get(key).map_or(Some(None), |node| read(&node).map(Some))
    }

    pub fn or<T>(&self, key: &str, default: T, read: impl FnOnce(&Node<'a>) -> Option<T>) -> Option<T> {
        self.get(key).map_or(Some(default), |node| read(&node))
    }

    /// Checks the optional `format` field against the newest version that this reader knows.
    pub fn format(&self, newest: u32) -> Option<()> {
        self.get("format").map_or(Some(()), |node| node.format(newest))
    }
}
