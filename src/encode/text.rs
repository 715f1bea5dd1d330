//! JSON for diffs: rounded numbers, and one box, room or door to a line.

use glam::{Quat, Vec3};
use serde_json::Value;

use crate::json::Extras;

fn rounded(value: f64, per_unit: f64) -> Value {
    let value = (value * per_unit).round() / per_unit;
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

/// To a tenth of a millimetre.
pub fn number(value: impl Into<f64>) -> Value {
    rounded(value.into(), 1e4)
}

pub fn numbers<T: Into<f64>>(values: impl IntoIterator<Item = T>) -> Value {
    values.into_iter().map(number).collect()
}

pub fn point(point: Vec3) -> Value {
    numbers(point.to_array())
}

pub fn rotation(rotation: Quat) -> Value {
    rotation.to_array().into_iter().map(|part| rounded(part.into(), 1e7)).collect()
}

/// Adds a field, if there is a value for it.
pub fn with(mut object: Value, key: &str, value: Option<impl Into<Value>>) -> Value {
    if let Some(value) = value {
        object[key] = value.into();
    }
    object
}

/// Only for a field named `extras`, whose text is written as it stands.
impl From<Extras> for Value {
    fn from(extras: Extras) -> Self {
        Self::String(extras.0)
    }
}

pub fn file(value: &Value) -> Vec<u8> {
    let mut text = String::new();
    write(value, Some(0), &mut text);
    text.push('\n');
    text.into_bytes()
}

/// A list of objects takes a line for each, and so does an object that holds such a list or another object.
fn takes_lines(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(Value::is_object),
        Value::Object(fields) => fields.values().any(|field| field.is_object() || takes_lines(field)),
        _ => false,
    }
}

/// `depth` is `None` within a line.
fn write(value: &Value, depth: Option<usize>, text: &mut String) {
    let (brackets, entries): ([char; 2], Vec<(Option<&str>, &Value)>) = match value {
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(fields) => (['{', '}'], fields.iter().map(|(key, field)| (Some(key.as_str()), field)).collect()),
        scalar => return text.push_str(&scalar.to_string()),
    };
    let depth = depth.filter(|&depth| depth == 0 || takes_lines(value));
    let new_line = |depth: usize| format!("\n{}", "  ".repeat(depth));
    text.push(brackets[0]);
    for (index, (key, entry)) in entries.into_iter().enumerate() {
        text.extend((index > 0).then_some(','));
        match depth {
            Some(depth) => text.push_str(&new_line(depth + 1)),
            None => text.extend((index > 0).then_some(' ')),
        }
        text.extend(key.map(|key| format!("{}: ", Value::from(key))));
        match (key, entry) {
            (Some("extras"), Value::String(json)) => text.push_str(json),
            // The rows of a drawn storey, one over another.
            (Some("rooms"), Value::Array(rows)) if rows.first().is_some_and(Value::is_string) => {
                let rows: Vec<String> =
                    rows.iter().map(|row| new_line(depth.unwrap_or(0) + 2) + &row.to_string()).collect();
                text.push_str(&format!("[{}{}]", rows.join(","), new_line(depth.unwrap_or(0) + 1)));
            }
            _ => write(entry, depth.map(|depth| depth + 1), text),
        }
    }
    text.extend(depth.map(new_line));
    text.push(brackets[1]);
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_record_has_its_own_line() {
        let value = json!({ "boxes": [{ "at": numbers([-0.00001, 0.1f32, 2.0]) }, { "extras": Value::from(Extras("[{\"a\": 1e400}]".into())) }], "none": [] });
        let expected = "{\n  \"boxes\": [\n    {\"at\": [0, 0.1, 2]},\n    {\"extras\": [{\"a\": 1e400}]}\n  ],\n  \"none\": []\n}\n";
        assert_eq!(String::from_utf8(file(&value)).unwrap(), expected);
    }
}
