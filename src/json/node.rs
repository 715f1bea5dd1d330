//! Typed access to one JSON value, with a fault for each way it can be wrong.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use jsonc_parser::ast::{self, Value};
use jsonc_parser::common::Ranged;

use super::{Document, Extras};
use crate::fault::{Code, Fault, Source};
use crate::words::Word;

/// The deepest that `extras` may nest: common JSON readers refuse files not much deeper.
const DEEPEST_EXTRAS: usize = 64;

#[derive(Clone)]
pub struct Node<'a> {
    document: &'a Document,
    value: &'a Value<'a>,
    field: String,
}

pub struct Object<'a> {
    node: Node<'a>,
    properties: &'a [ast::ObjectProp<'a>],
}

/// A hint that names the closest of `choices`, or else all of them.
pub fn suggest<'a>(given: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 24;
    let choices: Vec<&str> = choices.into_iter().collect();
    let given = given.trim().to_lowercase();
    let distance = |choice: &str| strsim::damerau_levenshtein(&given, &choice.to_lowercase());
    let near =
        choices.iter().filter(|choice| choice.len().abs_diff(given.len()) < 8).min_by_key(|choice| distance(choice));
    match near {
        Some(choice) if distance(choice) * 3 <= choice.len().max(given.len()) + 1 => {
            format!("did you mean `{choice}`?")
        }
        _ if choices.is_empty() => "there is none to choose from".to_owned(),
        _ if choices.len() > MOST_LISTED => format!("use one of `{}`, ...", choices[..MOST_LISTED].join("`, `")),
        _ => format!("use one of `{}`", choices.join("`, `")),
    }
}

impl<'a> Node<'a> {
    pub(super) fn top(document: &'a Document, value: &'a Value<'a>) -> Self {
        Self { document, value, field: String::new() }
    }

    fn child(&self, key: &str, value: &'a Value<'a>) -> Self {
        let dot = if self.field.is_empty() { "" } else { "." };
        Self { document: self.document, value, field: format!("{}{dot}{key}", self.field) }
    }

    pub fn source(&self) -> Source {
        self.source_of(self.value)
    }

    fn source_of(&self, part: &impl Ranged) -> Source {
        Source { file: self.document.file.clone(), span: part.start()..part.end(), field: self.field.clone() }
    }

    fn report(&self, fault: Fault) {
        self.document.faults.borrow_mut().push(fault);
    }

    pub fn refuse<T>(&self, code: Code, message: impl Into<String>, hint: impl Into<String>) -> Option<T> {
        self.report(Fault::new(code, message, hint).at(&self.source()));
        None
    }

    /// The last part of the field's name, for messages.
    pub fn label(&self) -> String {
        match self.field.rsplit('.').next() {
            Some("") | None => "the file".to_owned(),
            Some(name) => format!("`{name}`"),
        }
    }

    fn expected<T>(&self, what: &str, hint: impl Into<String>) -> Option<T> {
        let found = match self.value {
            Value::StringLit(_) => "text",
            Value::NumberLit(_) => "a number",
            Value::BooleanLit(_) => "true or false",
            Value::Object(_) => "an object",
            Value::Array(_) => "a list",
            Value::NullKeyword(_) => "null",
        };
        self.refuse(Code::BadValue, format!("{} must be {what}, but is {found}", self.label()), hint)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::Array(_))
    }

    pub fn is_text(&self) -> bool {
        matches!(self.value, Value::StringLit(_))
    }

    pub fn has(&self, key: &str) -> bool {
        matches!(self.value, Value::Object(object) if object.get(key).is_some())
    }

    pub fn text(&self) -> Option<String> {
        match self.value {
            Value::StringLit(text) => Some(text.value.to_string()),
            _ => self.expected("text", "put it in double quotes"),
        }
    }

    /// Text that is not blank.
    pub fn name(&self) -> Option<String> {
        let text = self.text()?;
        if text.trim().is_empty() {
            return self.refuse(Code::BadValue, format!("{} is blank", self.label()), "write a name, or leave it out");
        }
        Some(text)
    }

    pub fn flag(&self) -> Option<bool> {
        match self.value {
            Value::BooleanLit(flag) => Some(flag.value),
            _ => self.expected("true or false", "write `true` or `false`, without quotes"),
        }
    }

    fn digits(&self) -> Option<&'a str> {
        match self.value {
            Value::NumberLit(number) => Some(number.value),
            _ => self.expected("a number", "write it in digits, without quotes"),
        }
    }

    fn in_range<T: PartialOrd + Display>(&self, value: Option<T>, what: &str, range: RangeInclusive<T>) -> Option<T> {
        value.filter(|value| range.contains(value)).or_else(|| {
            let written: String = self.digits()?.chars().take(24).collect();
            let hint = format!("use {what} from {} to {}", range.start(), range.end());
            self.refuse(Code::BadValue, format!("{} cannot be {written}", self.label()), hint)
        })
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Option<f64> {
        // Adding zero makes -0 the same as 0.
        self.in_range(self.digits()?.parse().ok().map(|value: f64| value + 0.0), "a number", range)
    }

    pub fn float(&self, range: RangeInclusive<f64>) -> Option<f32> {
        self.number(range).map(|value| value as f32)
    }

    /// `2.0` and `2e0` count as whole.
    pub fn whole<T: TryFrom<i128> + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Option<T> {
        let digits = self.digits()?;
        let through_float =
            || digits.parse().ok().filter(|value: &f64| value.fract() == 0.0).map(|value| value as i128);
        let value = digits.parse().ok().or_else(through_float).and_then(|value: i128| T::try_from(value).ok());
        self.in_range(value, "a whole number", range)
    }

    pub fn format(&self, newest: u32) -> Option<()> {
        match self.whole(1..=u32::MAX)? {
            version if version <= newest => Some(()),
            version => self.refuse(
                Code::NewerFormat,
                format!("this is format {version}, and this housegen reads up to format {newest}"),
                "update housegen",
            ),
        }
    }

    /// One of an enum's words, in any letter case.
    pub fn word<T: Word>(&self) -> Option<T> {
        let words = || T::WORDS.iter().map(|(_, word)| *word);
        if !self.is_text() {
            return self.expected("a word in quotes", suggest("", words()));
        }
        let given = self.text()?;
        let found = T::WORDS.iter().find(|(_, word)| word.eq_ignore_ascii_case(given.trim()));
        found.map(|(value, _)| *value).or_else(|| {
            self.refuse(Code::BadValue, format!("{} cannot be {given:?}", self.label()), suggest(&given, words()))
        })
    }

    pub fn items(&self) -> Option<Vec<Self>> {
        let Value::Array(array) = self.value else {
            return self.expected("a list", "put it in square brackets");
        };
        let item = |(i, value)| Self { document: self.document, value, field: format!("{}[{i}]", self.field) };
        Some(array.elements.iter().enumerate().map(item).collect())
    }

    /// Reads every item, even after a bad one.
    pub fn list<T>(&self, read: impl FnMut(&Self) -> Option<T>) -> Option<Vec<T>> {
        self.items()?.iter().map(read).collect::<Vec<_>>().into_iter().collect()
    }

    pub fn one_or_list<T>(&self, mut read: impl FnMut(&Self) -> Option<T>) -> Option<Vec<T>> {
        if self.is_list() { self.list(read) } else { read(self).map(|one| vec![one]) }
    }

    /// A list of exactly `N`; `shape` shows it, as `[x, z]`.
    pub fn tuple<T, const N: usize>(&self, shape: &str, read: impl FnMut(&Self) -> Option<T>) -> Option<[T; N]> {
        let hint = format!("write it as {shape}");
        match self.value {
            Value::Array(array) if array.elements.len() == N => self.list(read)?.try_into().ok(),
            Value::Array(array) => {
                let message = format!("{} needs {N} values, but has {}", self.label(), array.elements.len());
                self.refuse(Code::BadValue, message, hint)
            }
            _ => self.expected("a list", hint),
        }
    }

    fn properties(&self) -> Option<&'a [ast::ObjectProp<'a>]> {
        let Value::Object(object) = self.value else {
            return self.expected("an object", "write it as { \"field\": value }");
        };
        let mut seen = BTreeSet::new();
        for property in object.properties.iter().filter(|property| !seen.insert(property.name.as_str())) {
            let key = property.name.as_str();
            let source = self.child(key, &property.value).source_of(&property.name);
            self.report(Fault::new(Code::Syntax, format!("`{key}` is given twice"), "keep one of the two").at(&source));
        }
        Some(&object.properties)
    }

    /// An object whose keys are the user's own.
    pub fn entries(&self) -> Option<Vec<(String, Self)>> {
        let entry = |property: &'a ast::ObjectProp<'a>| {
            (property.name.as_str().to_owned(), self.child(property.name.as_str(), &property.value))
        };
        Some(self.properties()?.iter().map(entry).collect())
    }

    /// An object with no keys but `known`.
    pub fn object(&self, known: &[&str]) -> Option<Object<'a>> {
        let properties = self.properties()?;
        for property in properties {
            let key = property.name.as_str();
            if !known.contains(&key) && key != "$schema" {
                let source = self.child(key, &property.value).source_of(&property.name);
                let hint = suggest(key, known.iter().copied());
                self.report(
                    Fault::new(Code::UnknownField, format!("there is no field `{key}` here"), hint).at(&source),
                );
            }
        }
        Some(Object { node: self.clone(), properties })
    }

    /// The value as it stands, with its numbers' digits and its keys' order.
    pub fn extras(&self) -> Option<Extras> {
        self.one_line(DEEPEST_EXTRAS).map(Extras)
    }

    fn one_line(&self, depth: usize) -> Option<String> {
        let Some(deeper) = depth.checked_sub(1) else {
            return self.refuse(
                Code::BadValue,
                "`extras` nests too deeply",
                format!("keep it to {DEEPEST_EXTRAS} levels"),
            );
        };
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        Some(match self.value {
            Value::StringLit(text) => quoted(&text.value),
            Value::NumberLit(number) => match serde_json::from_str::<serde::de::IgnoredAny>(number.value) {
                Ok(_) => number.value.to_owned(),
                Err(_) => return self.refuse(Code::Syntax, "this is not a JSON number", "put it in double quotes"),
            },
            Value::BooleanLit(flag) => flag.value.to_string(),
            Value::NullKeyword(_) => "null".to_owned(),
            Value::Array(_) => format!("[{}]", self.list(|item| item.one_line(deeper))?.join(", ")),
            Value::Object(_) => {
                let field = |(key, node): (String, Self)| Some(format!("{}: {}", quoted(&key), node.one_line(deeper)?));
                format!("{{{}}}", self.entries()?.into_iter().map(field).collect::<Option<Vec<_>>>()?.join(", "))
            }
        })
    }
}

impl<'a> Object<'a> {
    /// `null` counts as left out.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        let property = self.properties.iter().find(|property| property.name.as_str() == key)?;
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
