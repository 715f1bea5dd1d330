//! A JSON Schema validator for just the keywords that our schemas use. A full one would slow every build of the tests.

use super::declared::raw_file_pattern;
use super::declared::{CONTROL_CHARACTER, NOT_BLANK, ONE_WORD};
use serde_json::Value;

/// Keywords that say nothing by themselves about whether a value is valid.
const PASSIVE_KEYWORDS: &str = "$schema title description default examples definitions then else patternProperties \
                                patternErrorMessage allowComments allowTrailingCommas";

/// Whether `value` is valid under `schema`, which is a part of the schema `root`. Panics on an unknown keyword.
pub fn is_valid(root: &Value, schema: &Value, value: &Value) -> bool {
    let Value::Object(keywords) = schema else { return schema.as_bool().unwrap_or(true) };
    let check = |schema: &Value, value: &Value| is_valid(root, schema, value);
    let items = || value.as_array().into_iter().flatten();
    let fields = || value.as_object().into_iter().flatten();
    let number = value.as_f64();
    let item_count = value.as_array().map(|items| items.len() as f64);
    let field_count = value.as_object().map(|fields| fields.len() as f64);
    let length = value.as_str().map(|text| text.chars().count() as f64);
    let has_all = |keys: &Value| !value.is_object() || list(keys).all(|key| value.get(key.as_str().unwrap()).is_some());
    keywords.iter().all(|(keyword, setting)| {
        let at_least = |measure: Option<f64>| measure.is_none_or(|measure| measure >= setting.as_f64().unwrap());
        let at_most = |measure: Option<f64>| measure.is_none_or(|measure| measure <= setting.as_f64().unwrap());
        match keyword.as_str() {
            "$ref" => check(root.pointer(&setting.as_str().unwrap()[1..]).unwrap(), value),
            "allOf" => list(setting).all(|schema| check(schema, value)),
            "anyOf" => list(setting).any(|schema| check(schema, value)),
            "not" => !check(setting, value),
            "if" => check(&schema[if check(setting, value) { "then" } else { "else" }], value),
            "type" => has_type(value, setting.as_str().unwrap()),
            "const" => value == setting,
            "enum" => list(setting).any(|choice| choice == value),
            "minimum" => at_least(number),
            "maximum" => at_most(number),
            "exclusiveMinimum" => number.is_none() || !at_most(number),
            "exclusiveMaximum" => number.is_none() || !at_least(number),
            "minLength" => at_least(length),
            "maxLength" => at_most(length),
            "pattern" => value.as_str().is_none_or(|text| matches(setting.as_str().unwrap(), text)),
            "minItems" => at_least(item_count),
            "maxItems" => at_most(item_count),
            "items" => items().enumerate().all(|(index, item)| check(setting.get(index).unwrap_or(setting), item)),
            "contains" => !value.is_array() || items().any(|item| check(setting, item)),
            "uniqueItems" => items().all(|item| items().filter(|&other| other == item).count() == 1),
            "minProperties" => at_least(field_count),
            "maxProperties" => at_most(field_count),
            "required" => has_all(setting),
            "dependencies" => fields().all(|(key, _)| setting.get(key).is_none_or(has_all)),
            "propertyNames" => fields().all(|(key, _)| check(setting, &key.as_str().into())),
            "properties" => fields().all(|(key, field)| check(&setting[key], field)),
            "additionalProperties" => {
                fields().all(|(key, field)| schema["properties"].get(key).is_some() || check(setting, field))
            }
            _ if PASSIVE_KEYWORDS.split(' ').any(|passive| passive == keyword) => true,
            _ => panic!("the validator does not know `{keyword}`"),
        }
    })
}

fn list(setting: &Value) -> std::slice::Iter<'_, Value> {
    setting.as_array().unwrap().iter()
}

fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

/// Stands in for a regex engine, for the few patterns that the schemas have.
fn matches(pattern: &str, text: &str) -> bool {
    match pattern {
        NOT_BLANK => !text.trim().is_empty(),
        ONE_WORD => {
            let is_allowed = |letter: char| !letter.is_ascii() || letter.is_alphanumeric() || " _-".contains(letter);
            !text.trim().is_empty() && text.trim_start().chars().all(is_allowed)
        }
        CONTROL_CHARACTER => text.contains(char::is_control),
        _ if pattern == raw_file_pattern() => text.ends_with(".r16") || text.ends_with(".raw"),
        // Any other pattern lists the spellings of some words.
        _ => {
            let spellings = super::declared::any_case(&[&text.to_lowercase()]);
            pattern.split(['(', '|', ')']).any(|choice| choice == spellings.trim_matches(['(', ')']))
        }
    }
}
