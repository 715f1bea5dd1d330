//! A draft as text: a field or a member a line.

use serde_json::Value;

const WIDTH: usize = 120;
pub const INDENT: &str = "    ";

pub fn line(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(line).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) if !fields.is_empty() => {
            format!(
                "{{ {} }}",
                fields.iter().map(|(key, value)| field(key, &line(value))).collect::<Vec<_>>().join(", ")
            )
        }
        other => other.to_string(),
    }
}

pub fn field(key: &str, value: &str) -> String {
    format!("{}: {value}", Value::from(key))
}

/// The value of one of the manifest's own fields.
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
