//! Typed access to one JSON value, with a fault for each way it can be wrong.

use std::fmt::Display;
use std::ops::RangeInclusive;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::{Document, excerpt, slips, suggest};
use crate::format::words::{Word, spells};
use crate::support::fault::{Code, Fault, Source};
use crate::support::limits::json::LONGEST_TEXT;

#[derive(Clone)]
pub struct Node<'a> {
    pub(super) document: &'a Document,
    pub(super) value: &'a Value<'a>,
    field: String,
}

impl<'a> Node<'a> {
    pub(super) fn top(document: &'a Document, value: &'a Value<'a>) -> Self {
        Self { document, value, field: String::new() }
    }

    pub(super) fn child(&self, key: &str, value: &'a Value<'a>) -> Self {
        let dot = if self.field.is_empty() { "" } else { "." };
        Self { document: self.document, value, field: format!("{}{dot}{}", self.field, excerpt(key)) }
    }

    pub fn source(&self) -> Source {
        self.source_of(self.value)
    }

    pub(super) fn source_of(&self, part: &impl Ranged) -> Source {
        Source { file: self.document.file.clone(), span: part.start()..part.end(), field: self.field.clone() }
    }

    pub fn refuse<T>(&self, code: Code, message: impl Into<String>, hint: impl Into<String>) -> Option<T> {
        self.document.report(Fault::new(code, message, hint).at(&self.source()));
        None
    }

    /// The last part of the field's name, for messages.
    pub fn label(&self) -> String {
        match self.field.rsplit('.').next() {
            Some("") | None => "the file".to_owned(),
            Some(name) => format!("`{name}`"),
        }
    }

    pub(super) fn expected<T>(&self, what: &str, hint: impl Into<String>) -> Option<T> {
        let found = match self.value {
            Value::StringLit(_) => "text",
            Value::NumberLit(_) => "a number",
            Value::BooleanLit(_) => "true or false",
            Value::Object(_) => "an object",
            Value::Array(_) => "a list",
            Value::NullKeyword(_) => "null",
        };
        let flattened = self.value.as_string_lit().and_then(|text| slips::flattened(&text.value));
        let hint = flattened.map_or_else(|| hint.into(), str::to_owned);
        self.refuse(Code::BadValue, format!("{} must be {what}, but is {found}", self.label()), hint)
    }

    pub fn is_list(&self) -> bool {
        self.elements().is_some()
    }

    pub fn is_text(&self) -> bool {
        matches!(self.value, Value::StringLit(_))
    }

    /// With or without quotes.
    pub fn is_flag(&self) -> bool {
        let is_word = |text: &str| spells(text, "true") || spells(text, "false");
        matches!(self.value, Value::BooleanLit(_)) || self.value.as_string_lit().is_some_and(|own| is_word(&own.value))
    }

    /// With or without quotes.
    pub fn is_number(&self) -> bool {
        self.as_digits().is_some()
    }

    pub fn text(&self) -> Option<String> {
        match self.value {
            Value::StringLit(text) if text.value.len() > LONGEST_TEXT => {
                let message = format!("{} is over {LONGEST_TEXT} bytes long", self.label());
                self.refuse(Code::BadValue, message, "shorten it; long text belongs in `extras`")
            }
            Value::StringLit(text) => Some(text.value.to_string()),
            _ => self.expected("text", "put it in double quotes"),
        }
    }

    /// Text that is not blank, or a whole number, as a spreadsheet exports the name `12`.
    pub fn name(&self) -> Option<String> {
        let is_plain = |digits: &&str| digits.parse::<u64>().is_ok() && !digits.starts_with('+');
        let number = self.value.as_number_lit().map(|number| number.value).filter(is_plain);
        let text = number.map(str::to_owned).or_else(|| self.text())?;
        if text.trim().is_empty() {
            return self.refuse(Code::BadValue, format!("{} is blank", self.label()), "write a name, or leave it out");
        }
        Some(text)
    }

    /// Text that names a file or a folder. `"models\new.glb"` is valid JSON, but has a line break in it.
    pub fn path(&self) -> Option<String> {
        let text = self.text()?;
        if text.contains(char::is_control) {
            let written = &self.document.file.text[self.value.start()..self.value.end()];
            return self.refuse(
                Code::BadValue,
                "a single backslash starts an escape in JSON",
                slips::with_slashes(written),
            );
        }
        Some(text)
    }

    /// With or without quotes.
    pub fn flag(&self) -> Option<bool> {
        match self.value {
            Value::BooleanLit(flag) => Some(flag.value),
            Value::StringLit(text) if spells(&text.value, "true") => Some(true),
            Value::StringLit(text) if spells(&text.value, "false") => Some(false),
            _ => self.expected("true or false", "write `true` or `false`"),
        }
    }

    /// Whatever has been through a spreadsheet or a form has its numbers in quotes.
    pub(super) fn as_digits(&self) -> Option<&'a str> {
        match self.value {
            Value::NumberLit(number) => Some(number.value),
            Value::StringLit(text) => Some(text.value.trim()).filter(|text| text.parse().is_ok_and(f64::is_finite)),
            _ => None,
        }
    }

    fn digits(&self) -> Option<&'a str> {
        self.as_digits()
            .or_else(|| self.expected("a number", "write it in digits, with a point for decimals and no unit"))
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
        // A float would round a long seed.
        let plain = digits.split_once('.').filter(|(_, rest)| rest.bytes().all(|digit| digit == b'0'));
        let through_float =
            || digits.parse().ok().filter(|value: &f64| value.fract() == 0.0).map(|value| value as i128);
        let value = plain.map_or(digits, |(whole, _)| whole).parse().ok().or_else(through_float);
        let value = value.and_then(|value: i128| T::try_from(value).ok());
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
        T::spelt(&given).or_else(|| {
            self.refuse(Code::BadValue, format!("{} cannot be {given:?}", self.label()), suggest(&given, words()))
        })
    }

    /// A list's values, also as Windows PowerShell wraps them: `{"value": [...], "Count": 2}`.
    fn elements(&self) -> Option<&'a [Value<'a>]> {
        let wrapper = self.value.as_object().filter(|own| own.properties.len() == 2 && own.get("Count").is_some());
        let list = wrapper.and_then(|wrapper| wrapper.get_array("value")).or(self.value.as_array());
        list.map(|list| list.elements.as_slice())
    }

    /// Itself, unless it is a list of over `most`.
    pub fn at_most(&self, most: usize) -> Option<&Self> {
        match self.elements().map(<[_]>::len) {
            Some(length) if length > most => {
                let message = format!("{} has {length} items, and may have {most}", self.label());
                self.refuse(Code::BadValue, message, "remove some, or divide them among several")
            }
            _ => Some(self),
        }
    }

    /// They stop early in a file that has too many errors.
    pub(super) fn each(&self) -> Option<impl Iterator<Item = Self>> {
        let elements = self.elements().or_else(|| self.expected("a list", "put it in square brackets"))?;
        let item = |(i, value)| Self { document: self.document, value, field: format!("{}[{i}]", self.field) };
        Some(elements.iter().enumerate().map(item).take_while(|_| !self.document.is_given_up()))
    }

    pub fn items(&self) -> Option<Vec<Self>> {
        Some(self.each()?.collect())
    }

    /// Reads every item, even after a bad one.
    pub fn list<T>(&self, mut read: impl FnMut(&Self) -> Option<T>) -> Option<Vec<T>> {
        let mut is_whole = true;
        let values = self.each()?.map(|item| read(&item)).inspect(|value| is_whole &= value.is_some());
        let values: Vec<T> = values.flatten().collect();
        (is_whole && !self.document.is_given_up()).then_some(values)
    }

    pub fn one_or_list<T>(&self, mut read: impl FnMut(&Self) -> Option<T>) -> Option<Vec<T>> {
        if self.is_list() { self.list(read) } else { read(self).map(|one| vec![one]) }
    }

    /// A list of exactly `N`; `shape` shows it, as `[x, z]`.
    pub fn tuple<T, const N: usize>(&self, shape: &str, read: impl FnMut(&Self) -> Option<T>) -> Option<[T; N]> {
        let hint = format!("write it as {shape}");
        match self.elements().map(<[_]>::len) {
            Some(length) if length == N => self.list(read)?.try_into().ok(),
            Some(length) => {
                self.refuse(Code::BadValue, format!("{} needs {N} values, but has {length}", self.label()), hint)
            }
            _ => self.expected("a list", hint),
        }
    }
}
