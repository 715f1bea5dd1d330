//! The user's data in an `extras` field, which a bake copies to its output.

use jsonc_parser::ast::Value;

use super::Node;
use crate::support::fault::Code;
use crate::support::limits::json::MAX_EXTRAS_NESTING;
use crate::support::sorted::SortedSet;

/// An `extras` value, as one line of strict JSON. It is kept as text so that no number loses a digit.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Extras(pub String);

impl<'a> Node<'a> {
    /// Reads any value as extras, keeping the digits of its numbers and the order of its keys.
    pub fn extras(&self) -> Option<Extras> {
        let mut line = String::new();
        self.write(self.value, MAX_EXTRAS_NESTING, &mut line).map(|()| Extras(line))
    }

    /// Appends `value` to `line` as strict JSON. The value may nest `levels_left` deep.
    fn write(&self, value: &'a Value<'a>, levels_left: usize, line: &mut String) -> Option<()> {
        let Some(deeper) = levels_left.checked_sub(1) else {
            let hint = format!("keep it to {MAX_EXTRAS_NESTING} levels");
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
                let mut seen = SortedSet::new();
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

/// Appends a number as strict JSON, which allows no plus sign and needs a digit on each side of a point.
fn write_number(number: &str, line: &mut String) {
    let number = number.trim_start_matches('+');
    let is_digit = |character: char| character.is_ascii_digit();
    let zero_unless = |has_digit| if has_digit { "" } else { "0" };
    match number.split_once('.') {
        Some((integer, fraction)) => {
            line.extend([integer, zero_unless(integer.ends_with(is_digit)), "."]);
            line.extend([zero_unless(fraction.starts_with(is_digit)), fraction]);
        }
        None => *line += number,
    }
}
