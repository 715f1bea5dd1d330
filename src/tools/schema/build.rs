//! The pieces that schemas are made of. Each is named for the reader in `json` that it mirrors.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::format::words::Word;
use crate::input::json::ASIDES;
use crate::support::limits::json::{LONGEST_TEXT, MOST_ENTRIES};

#[derive(Clone)]
pub struct Schema(Value);

pub struct Field {
    key: &'static str,
    schema: Schema,
    is_required: bool,
}

impl Schema {
    /// Adds any keyword.
    pub fn with(mut self, keyword: &str, value: impl Serialize) -> Self {
        self.0[keyword] = json!(value);
        self
    }

    /// This, or a list of at most `most` such.
    pub fn or_list(self, most: usize) -> Self {
        any_of([self.clone(), list(self, most)])
    }

    /// A whole file's. `definitions` are what [`named`] refers to.
    pub fn document(self, title: &str, definitions: impl IntoIterator<Item = (&'static str, Self)>) -> Value {
        let mut document = json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": title,
            "allowComments": true,
            "allowTrailingCommas": true,
        });
        self.0.as_object().into_iter().flatten().for_each(|(keyword, value)| document[keyword] = value.clone());
        definitions.into_iter().for_each(|(name, schema)| document["definitions"][name] = schema.0);
        document
    }
}

impl Serialize for Schema {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

pub fn field(key: &'static str, description: &str, schema: Schema) -> Field {
    Field { key, schema: schema.with("description", description), is_required: false }
}

impl Field {
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn default(self, value: impl Serialize) -> Self {
        Self { schema: self.schema.with("default", value), ..self }
    }
}

/// With no other fields, but for `$schema` and comments.
pub fn object(fields: impl IntoIterator<Item = Field>) -> Schema {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for Field { key, schema, is_required } in fields {
        properties.insert(key.into(), schema.0);
        required.extend(is_required.then_some(key));
    }
    // As a pattern, so that editors do not offer them everywhere.
    let asides = format!("^({})$", ASIDES.join("|").replace('$', "\\$"));
    let object = Schema(json!({
        "type": "object",
        "properties": properties,
        "patternProperties": { asides: {} },
        "additionalProperties": false,
    }));
    if required.is_empty() { object } else { object.with("required", required) }
}

/// An object whose keys are the user's own.
pub fn entries(value: Schema) -> Schema {
    Schema(json!({ "type": "object", "additionalProperties": value, "maxProperties": MOST_ENTRIES }))
}

/// One of the document's definitions. Draft 7 ignores whatever stands beside a `$ref`.
pub fn named(name: &str) -> Schema {
    Schema(json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] }))
}

pub fn anything() -> Schema {
    Schema(json!({}))
}

pub fn any_of(choices: impl IntoIterator<Item = Schema>) -> Schema {
    anything().with("anyOf", Vec::from_iter(choices))
}

pub fn flag() -> Schema {
    Schema(json!({ "type": "boolean" }))
}

pub fn text() -> Schema {
    Schema(json!({ "type": "string", "maxLength": LONGEST_TEXT }))
}

/// Text that is not blank.
pub fn name() -> Schema {
    text().with("pattern", "\\S")
}

pub fn number(range: RangeInclusive<f64>) -> Schema {
    Schema(json!({ "type": "number", "minimum": range.start(), "maximum": range.end() }))
}

pub fn share() -> Schema {
    number(0.0..=1.0)
}

pub fn whole<T: Serialize>(range: RangeInclusive<T>) -> Schema {
    Schema(json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }))
}

pub fn format(newest: u32) -> Field {
    field("format", "The version of this file's format.", whole(1..=newest)).default(newest)
}

pub fn list(item: Schema, most: usize) -> Schema {
    Schema(json!({ "type": "array", "items": item, "maxItems": most }))
}

pub fn tuple(item: Schema, length: usize) -> Schema {
    list(item, length).with("minItems", length)
}

pub fn word<T: Word>() -> Schema {
    word_of(T::WORDS.iter().map(|(_, word)| *word))
}

/// Editors offer the words of the `enum`, and the pattern lets their other spellings pass.
pub fn word_of<'a>(words: impl IntoIterator<Item = &'a str>) -> Schema {
    let letter = |own: char| match own {
        '_' => "[_ -]?".to_owned(),
        _ if own.is_ascii_alphabetic() => format!("[{}{}]", own.to_ascii_lowercase(), own.to_ascii_uppercase()),
        _ => format!("[{own}]"),
    };
    let words = Vec::from_iter(words);
    let spellings: Vec<String> = words.iter().map(|word| word.chars().map(letter).collect()).collect();
    let pattern = anything()
        .with("pattern", format!("^\\s*({})\\s*$", spellings.join("|")))
        .with("patternErrorMessage", format!("Use one of: {}.", words.join(", ")));
    any_of([anything().with("enum", words), pattern]).with("type", "string")
}
