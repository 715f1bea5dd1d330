//! The kinds of value that several formats share.
//!
//! The types here that derive `JsonSchema` have plain comments, because editors would show a doc comment to users.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use schemars::transform::transform_subschemas;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use housegen::internal::testing::format::words::Word;
use housegen::internal::testing::support::limits::json::{MAX_ENTRIES, MAX_TEXT_BYTES};

pub const NOT_BLANK: &str = r"\S";
/// Matches letters and digits of any script, with spaces, `_` and `-` between them.
pub const ONE_WORD: &str = r"^\s*[^\x00-\x2c./:-@\[-^`{-\x7f][^\x00-\x1f!-,./:-@\[-^`{-\x7f]*$";
pub const CONTROL_CHARACTER: &str = r"[\x00-\x1f\x7f-\x9f]";

// Any text, as `Node::text` reads it.
#[derive(JsonSchema)]
#[schemars(inline)]
pub struct Text(#[schemars(length(max = MAX_TEXT_BYTES))] String);

// Text that is not blank, as `Node::name` reads it.
#[derive(JsonSchema)]
#[schemars(inline, extend("pattern" = NOT_BLANK))]
pub struct Name(Text);

// A name, or other text, that `Node::path` accepts as the path of a file or a folder.
#[derive(JsonSchema)]
#[schemars(inline, extend("not" = { "type": "string", "pattern": CONTROL_CHARACTER }))]
pub struct FilePath<T = Name>(T);

// A number from 0 to 1.
#[derive(JsonSchema)]
#[schemars(inline)]
pub struct Share(#[schemars(range(min = 0, max = 1))] f64);

// An object whose keys the user chooses, as `Node::entries` reads it.
#[derive(JsonSchema)]
#[schemars(inline, extend("maxProperties" = MAX_ENTRIES))]
pub struct Entries<T>(BTreeMap<String, T>);

// A value of either of two types.
#[derive(JsonSchema)]
#[schemars(inline, untagged)]
pub enum Either<A, B> {
    First(A),
    Second(B),
}

/// One value, or a list of them. Give its greatest length with `extend("maxItems" = ...)`.
pub type OneOrList<T> = Either<T, Vec<T>>;

/// One of the words of an enum that `words!` spells.
pub struct WordOf<T>(PhantomData<T>);

impl<T: Word> JsonSchema for WordOf<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        std::any::type_name::<T>().into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        word_where(|_: T| true)
    }
}

/// The schema of an enum's words, for only those values that pass a test.
pub fn word_where<T: Word>(is_allowed: impl Fn(T) -> bool) -> Schema {
    one_of(&Vec::from_iter(T::WORDS.iter().filter(|(value, _)| is_allowed(*value)).map(|(_, word)| *word)))
}

/// The schema of one of `words`. Editors offer the words of its `enum`, and its pattern accepts their other spellings.
pub fn one_of(words: &[&str]) -> Schema {
    let message = format!("Use one of: {}.", words.join(", "));
    json_schema!({
        "type": "string",
        "anyOf": [{ "enum": words }, { "pattern": any_spelling(words), "patternErrorMessage": message }],
    })
}

/// A pattern that matches each of `words` however `spells` allows it to be spelt.
pub fn any_spelling(words: &[&str]) -> String {
    format!(r"^\s*{}\s*$", any_case(words))
}

/// A group, for use in a pattern, that matches each of `words` in any letter case.
pub fn any_case(words: &[&str]) -> String {
    let either_case = |character: char| match character {
        '_' => "[_ -]?".to_owned(),
        'a'..='z' => format!("[{character}{}]", character.to_ascii_uppercase()),
        _ => format!("[{character}]"),
    };
    let spellings: Vec<String> = words.iter().map(|word| word.chars().map(either_case).collect()).collect();
    format!("({})", spellings.join("|"))
}

/// A transform that gives every number in a field the same range, including the numbers in its lists.
pub fn within<T: Copy + serde::Serialize>(range: RangeInclusive<T>) -> impl Fn(&mut Schema) {
    move |schema| set_range(schema, &json!(range.start()), &json!(range.end()))
}

fn set_range(schema: &mut Schema, minimum: &Value, maximum: &Value) {
    // The type of an `Option` is a list at this stage: the value's type, and then `null`.
    let value_type = schema.get("type").map(|types| types.get(0).unwrap_or(types));
    if matches!(value_type.and_then(Value::as_str), Some("number" | "integer")) {
        schema.insert("minimum".into(), minimum.clone());
        schema.insert("maximum".into(), maximum.clone());
    }
    transform_subschemas(&mut |inner: &mut Schema| set_range(inner, minimum, maximum), schema);
}

/// A transform that describes the field `format`, for a format whose newest version is `newest`.
pub fn version(newest: u32) -> impl Fn(&mut Schema) {
    move |schema| {
        within(1..=newest)(schema);
        schema.insert("description".into(), "The version of this file's format.".into());
        schema.insert("default".into(), newest.into());
    }
}

/// A schema that an object matches if it has the field `key`, with a value that matches `value`.
pub fn has_field(key: &str, value: impl Into<Value>) -> Value {
    json!({ "required": [key], "properties": { key: value.into() } })
}

/// A schema that an object matches if it has none of the fields `keys`.
pub fn lacks_fields(keys: &[&str]) -> Value {
    json!({ "properties": Value::from_iter(keys.iter().map(|&key| (key, false))) })
}

/// Widens a number to the `f64` with the same digits, so that a default prints as 1.4 and not as 1.399999976158142.
pub fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}
