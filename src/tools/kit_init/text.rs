//! Formats a draft's JSON, with one field or one member on each line.

use serde_json::Value;

/// The length of line at which long values are wrapped.
const WIDTH: usize = 120;
/// The indentation of a member, or of a key inside a top-level field.
pub const INDENT: &str = "    ";

/// Formats a value on one line.
pub fn line(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(line).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) if !fields.is_empty() => {
            let fields: Vec<String> = fields.iter().map(|(key, value)| field(key, &line(value))).collect();
            format!("{{ {} }}", fields.join(", "))
        }
        other => other.to_string(),
    }
}

pub fn field(key: &str, value: &str) -> String {
    format!("{}: {value}", Value::from(key))
}

/// Formats the value of a top-level field. An object that is too long for one line gets a line for each key.
pub fn block(value: &Value) -> String {
    match value {
        Value::Object(fields) if line(value).len() + 2 * INDENT.len() > WIDTH => {
            let lines: Vec<String> =
                fields.iter().map(|(key, value)| format!("{INDENT}{}", field(key, &wrapped(value)))).collect();
            format!("{{\n{}\n  }}", lines.join(",\n"))
        }
        other => line(other),
    }
}

/// Formats the value of one key in a [`block`]. A long list is wrapped onto lines below its key.
fn wrapped(value: &Value) -> String {
    let Some(items) = value.as_array().filter(|_| line(value).len() > WIDTH / 3) else { return line(value) };
    let mut lines: Vec<String> = Vec::new();
    for item in items.iter().map(line) {
        match lines.last_mut() {
            Some(last) if last.len() + item.len() + 3 <= WIDTH => *last += &format!(", {item}"),
            _ => lines.push(format!("{INDENT}  {item}")),
        }
    }
    format!("[\n{}\n{INDENT}]", lines.join(",\n"))
}
