//! Typed access to one JSON value, with a fault for each way it can be wrong.

use std::fmt::Display;
use std::ops::RangeInclusive;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::{Document, diagnose, excerpt, suggest};
use crate::format::words::{Word, spells};
use crate::support::fault::{Code, Fault, Source};
use crate::support::limits::json::MAX_TEXT_BYTES;

/// The most characters of a refused number that its message repeats.
const MAX_QUOTED_DIGITS: usize = 24;

/// A value in a file that is being read. A method that returns `None` has recorded a fault at the value, unless its
/// name starts with `peek` or `as`.
#[derive(Clone)]
pub struct Node<'a> {
    pub(super) document: &'a Document,
    pub(super) value: &'a Value<'a>,
    /// The path from the top of the file to this value, such as `wings[0].size`.
    field: String,
}

impl<'a> Node<'a> {
    pub(super) fn top(document: &'a Document, value: &'a Value<'a>) -> Self {
        Self { document, value, field: String::new() }
    }

    /// The node for the value of this object's field `key`.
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

    /// Records a fault at this value. It always returns `None`, for the caller to return in turn.
    pub fn refuse<T>(&self, code: Code, message: impl Into<String>, hint: impl Into<String>) -> Option<T> {
        self.document.report(Fault::new(code, message, hint).at(&self.source()));
        None
    }

    /// The name that messages call this value by: the last part of its path.
    pub fn label(&self) -> String {
        match self.field.rsplit('.').next() {
            Some("") | None => "the file".to_owned(),
            Some(name) => format!("`{name}`"),
        }
    }

    /// Refuses a value of the wrong type. `what` names the right type.
    pub(super) fn expected<T>(&self, what: &str, hint: impl Into<String>) -> Option<T> {
        let found = match self.value {
            Value::StringLit(_) => "text",
            Value::NumberLit(_) => "a number",
            Value::BooleanLit(_) => "true or false",
            Value::Object(_) => "an object",
            Value::Array(_) => "a list",
            Value::NullKeyword(_) => "null",
        };
        let flattened = self.value.as_string_lit().and_then(|text| diagnose::flattened_hint(&text.value));
        let hint = flattened.map_or_else(|| hint.into(), str::to_owned);
        self.refuse(Code::BadValue, format!("{} must be {what}, but is {found}", self.label()), hint)
    }

    pub fn is_list(&self) -> bool {
        self.elements().is_some()
    }

    pub fn is_text(&self) -> bool {
        matches!(self.value, Value::StringLit(_))
    }

    /// Whether the value is `true` or `false`, with or without quotes.
    pub fn is_boolean(&self) -> bool {
        match self.value {
            Value::BooleanLit(_) => true,
            Value::StringLit(text) => spells(&text.value, "true") || spells(&text.value, "false"),
            _ => false,
        }
    }

    /// Whether the value is a number, with or without quotes.
    pub fn is_number(&self) -> bool {
        self.as_digits().is_some()
    }

    pub fn text(&self) -> Option<String> {
        match self.value {
            Value::StringLit(text) if text.value.len() > MAX_TEXT_BYTES => {
                let message = format!("{} is over {MAX_TEXT_BYTES} bytes long", self.label());
                self.refuse(Code::BadValue, message, "shorten it; long text belongs in `extras`")
            }
            Value::StringLit(text) => Some(text.value.to_string()),
            _ => self.expected("text", "put it in double quotes"),
        }
    }

    /// Reads text that is not blank. A whole number also counts, because a spreadsheet exports the name `12` as one.
    pub fn name(&self) -> Option<String> {
        let is_only_digits = |digits: &&str| digits.parse::<u64>().is_ok() && !digits.starts_with('+');
        let number = self.value.as_number_lit().map(|number| number.value).filter(is_only_digits);
        let text = number.map(str::to_owned).or_else(|| self.text())?;
        if text.trim().is_empty() {
            return self.refuse(Code::BadValue, format!("{} is blank", self.label()), "write a name, or leave it out");
        }
        Some(text)
    }

    /// Reads a name that is matched in any letter case, such as a surface, a socket's kind or what a member `fits`.
    pub fn lowercase_name(&self) -> Option<String> {
        Some(self.name()?.trim().to_lowercase())
    }

    pub fn nonblank_path(&self) -> Option<String> {
        self.name().and_then(|_| self.path())
    }

    /// Reads text that names a file or a folder. Control characters are refused, because they come from backslashes:
    /// `"models\new.glb"` is valid JSON, but has a line break in it.
    pub fn path(&self) -> Option<String> {
        let text = self.text()?;
        if text.contains(char::is_control) {
            let written = &self.document.file.text[self.value.start()..self.value.end()];
            return self.refuse(
                Code::BadValue,
                "a single backslash starts an escape in JSON",
                diagnose::backslash_hint(written),
            );
        }
        Some(text)
    }

    /// Reads `true` or `false`, with or without quotes.
    pub fn boolean(&self) -> Option<bool> {
        match self.value {
            Value::BooleanLit(flag) => Some(flag.value),
            Value::StringLit(text) if spells(&text.value, "true") => Some(true),
            Value::StringLit(text) if spells(&text.value, "false") => Some(false),
            _ => self.expected("true or false", "write `true` or `false`"),
        }
    }

    /// The digits of a number, as written. They may be in quotes, which is how spreadsheets and forms save numbers.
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

    /// Returns `value` if it is in `range`, and refuses this node otherwise. `what` names the type for the hint.
    fn in_range<T: PartialOrd + Display>(&self, value: Option<T>, what: &str, range: RangeInclusive<T>) -> Option<T> {
        if value.as_ref().is_some_and(|value| range.contains(value)) {
            return value;
        }
        let written: String = self.digits()?.chars().take(MAX_QUOTED_DIGITS).collect();
        let hint = format!("use {what} from {} to {}", range.start(), range.end());
        self.refuse(Code::BadValue, format!("{} cannot be {written}", self.label()), hint)
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Option<f64> {
        // Adding zero makes -0 the same as 0.
        self.in_range(self.digits()?.parse().ok().map(|value: f64| value + 0.0), "a number", range)
    }

    pub fn float(&self, range: RangeInclusive<f64>) -> Option<f32> {
        self.number(range).map(|value| value as f32)
    }

    /// Reads an integer. `2.0` and `2e0` count as integers.
    pub fn integer<T: TryFrom<i128> + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Option<T> {
        let digits = self.digits()?;
        let value = parse_integer(digits).and_then(|value| T::try_from(value).ok());
        self.in_range(value, "a whole number", range)
    }

    /// Reads the version of a file's format, and refuses one that is newer than `newest`.
    pub fn format(&self, newest: u32) -> Option<()> {
        match self.integer(1..=u32::MAX)? {
            version if version <= newest => Some(()),
            version => self.refuse(
                Code::NewerFormat,
                format!("this is format {version}, and this housegen reads up to format {newest}"),
                "update housegen",
            ),
        }
    }

    /// Reads one of an enum's words, in any letter case.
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

    /// The values of a list. Windows PowerShell's wrapper also counts as a list: `{"value": [...], "Count": 2}`.
    fn elements(&self) -> Option<&'a [Value<'a>]> {
        let wrapper =
            self.value.as_object().filter(|object| object.properties.len() == 2 && object.get("Count").is_some());
        let list = wrapper.and_then(|wrapper| wrapper.get_array("value")).or(self.value.as_array());
        list.map(|list| list.elements.as_slice())
    }

    /// Refuses a list of more than `max` items. Any other value is returned, to be read.
    pub fn at_most(&self, max: usize) -> Option<&Self> {
        match self.elements().map(<[_]>::len) {
            Some(length) if length > max => {
                let message = format!("{} has {length} items, and may have {max}", self.label());
                self.refuse(Code::BadValue, message, "remove some, or divide them among several")
            }
            _ => Some(self),
        }
    }

    /// The items of a list. They stop early once the file has too many errors.
    pub(super) fn iter_items(&self) -> Option<impl Iterator<Item = Self>> {
        let elements = self.elements().or_else(|| self.expected("a list", "put it in square brackets"))?;
        let item = |(index, value)| Self { document: self.document, value, field: format!("{}[{index}]", self.field) };
        Some(elements.iter().enumerate().map(item).take_while(|_| !self.document.has_too_many_errors()))
    }

    pub fn items(&self) -> Option<Vec<Self>> {
        Some(self.iter_items()?.collect())
    }

    /// Reads every item of a list, even after a bad one. Returns `None` if any item was bad.
    pub fn list<T>(&self, mut read: impl FnMut(&Self) -> Option<T>) -> Option<Vec<T>> {
        let mut values = Vec::new();
        let mut all_good = true;
        for item in self.iter_items()? {
            match read(&item) {
                Some(value) => values.push(value),
                None => all_good = false,
            }
        }
        (all_good && !self.document.has_too_many_errors()).then_some(values)
    }

    /// Reads a list, or a single value as a list of one.
    pub fn one_or_list<T>(&self, mut read: impl FnMut(&Self) -> Option<T>) -> Option<Vec<T>> {
        if self.is_list() { self.list(read) } else { read(self).map(|one| vec![one]) }
    }

    /// Reads a list of exactly `N` values. `shape` shows the list in hints, such as `[x, z]`.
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

fn parse_integer(digits: &str) -> Option<i128> {
    // Digits are parsed as an integer wherever they can be, because a float would round a long seed.
    let without_zero_fraction = match digits.split_once('.') {
        Some((integer, fraction)) if fraction.bytes().all(|digit| digit == b'0') => integer,
        _ => digits,
    };
    if let Ok(integer) = without_zero_fraction.parse() {
        return Some(integer);
    }
    let float: f64 = digits.parse().ok()?;
    (float.fract() == 0.0).then_some(float as i128)
}
