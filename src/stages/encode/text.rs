//! JSON for diffs: rounded numbers, and one box, room or door to a line.

use glam::{Quat, Vec3};
use serde::Serialize;
use serde_json::Value;

use crate::input::json::Extras;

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
    let mut text = Vec::new();
    write(value, Some(0), &mut text);
    text.push(b'\n');
    text
}

/// A list of objects takes a line for each, and so does an object that holds such a list or another object.
fn takes_lines(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(Value::is_object),
        Value::Object(fields) => fields.values().any(|field| field.is_object() || takes_lines(field)),
        _ => false,
    }
}

fn scalar(value: &(impl Serialize + ?Sized), text: &mut Vec<u8>) {
    serde_json::to_writer(text, value).expect("memory takes any write");
}

fn new_line(depth: usize, text: &mut Vec<u8>) {
    text.push(b'\n');
    text.resize(text.len() + 2 * depth, b' ');
}

/// `depth` is `None` within a line.
fn write(value: &Value, depth: Option<usize>, text: &mut Vec<u8>) {
    let depth = depth.filter(|&depth| depth == 0 || takes_lines(value));
    match value {
        Value::Array(items) => enclose(*b"[]", items, depth, text, |item, text| write(item, deeper(depth), text)),
        Value::Object(fields) => enclose(*b"{}", fields, depth, text, |(key, own), text| field(key, own, depth, text)),
        _ => scalar(value, text),
    }
}

fn deeper(depth: Option<usize>) -> Option<usize> {
    depth.map(|depth| depth + 1)
}

fn field(key: &str, value: &Value, depth: Option<usize>, text: &mut Vec<u8>) {
    scalar(key, text);
    text.extend_from_slice(b": ");
    match (key, value) {
        ("extras", Value::String(json)) => text.extend_from_slice(json.as_bytes()),
        // The rows of a drawn storey, one over another.
        ("rooms", Value::Array(rows)) if rows.first().is_some_and(Value::is_string) => {
            enclose(*b"[]", rows, deeper(depth.or(Some(0))), text, scalar);
        }
        _ => write(value, deeper(depth), text),
    }
}

fn enclose<T>(
    [open, close]: [u8; 2],
    entries: impl IntoIterator<Item = T>,
    depth: Option<usize>,
    text: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>),
) {
    text.push(open);
    for (index, entry) in entries.into_iter().enumerate() {
        text.extend((index > 0).then_some(b','));
        match depth {
            Some(depth) => new_line(depth + 1, text),
            None => text.extend((index > 0).then_some(b' ')),
        }
        write(entry, text);
    }
    depth.into_iter().for_each(|depth| new_line(depth, text));
    text.push(close);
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
