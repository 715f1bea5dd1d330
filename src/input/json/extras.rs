//! The user's own data, which passes through a bake.

use std::collections::BTreeSet;

use jsonc_parser::ast::Value;

use super::Node;
use crate::support::fault::Code;
use crate::support::limits::json::DEEPEST_EXTRAS;

/// One line of strict JSON. It stays text, so that no number loses a digit.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Extras(pub String);

impl<'a> Node<'a> {
    /// The value as it stands, with its numbers' digits and its keys' order.
    pub fn extras(&self) -> Option<Extras> {
        let mut line = String::new();
        self.write(self.value, DEEPEST_EXTRAS, &mut line).map(|()| Extras(line))
    }

    fn write(&self, value: &'a Value<'a>, depth: usize, line: &mut String) -> Option<()> {
        let Some(deeper) = depth.checked_sub(1) else {
            let hint = format!("keep it to {DEEPEST_EXTRAS} levels");
            return self.refuse(Code::BadValue, "`extras` nests too deeply", hint);
        };
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let comma = |index| if index == 0 { "" } else { ", " };
        match value {
            Value::StringLit(text) => *line += &quoted(&text.value),
            Value::NumberLit(number) => write_number(number.value, line),
            Value::BooleanLit(flag) => *line += if flag.value { "true" } else { "false" },
            Value::NullKeyword(_) => *line += "null",
            Value::Array(array) => {
                line.push('[');
                for (index, element) in array.elements.iter().enumerate() {
                    *line += comma(index);
                    self.write(element, deeper, line)?;
                }
                line.push(']');
            }
            Value::Object(object) => {
                let mut seen = BTreeSet::new();
                line.push('{');
                for (index, property) in object.properties.iter().enumerate() {
                    if !seen.insert(property.name.as_str()) {
                        self.refuse_repeat(property);
                    }
                    line.extend([comma(index), &quoted(property.name.as_str()), ": "]);
                    self.write(&property.value, deeper, line)?;
                }
                line.push('}');
            }
        }
        Some(())
    }
}

/// Strict JSON has no plus sign, and a digit on each side of a point.
fn write_number(number: &str, line: &mut String) {
    let number = number.trim_start_matches('+');
    let is_digit = |own: char| own.is_ascii_digit();
    let zero = |has_digit| if has_digit { "" } else { "0" };
    match number.split_once('.') {
        Some((whole, rest)) => {
            line.extend([whole, zero(whole.ends_with(is_digit)), ".", zero(rest.starts_with(is_digit)), rest]);
        }
        None => *line += number,
    }
}
