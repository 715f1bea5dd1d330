//! Parses text into a tree of values, and refuses text that is over the limits.

use jsonc_parser::ast::{self, ObjectPropName, Value};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, common};

use super::diagnose::{self, SyntaxError};
use super::tokens::tokens;
use crate::support::limits::json::{MAX_NESTING, MAX_VALUES};

/// The extensions to JSON that are read: those that can mean only one thing, and not those that could hide a mistake.
pub const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: true,
    allow_single_quoted_strings: true,
    allow_unary_plus_numbers: true,
    allow_bare_decimal_point_numbers: true,
    allow_missing_commas: false,
    allow_hexadecimal_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Parses a whole file. Objects that follow each other, as in JSON Lines or in joined files, become one list.
pub fn parse(text: &str) -> Result<Value<'_>, SyntaxError> {
    let starts = top_value_starts(text)?;
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let mut values = Vec::new();
    for (&start, end) in starts.iter().zip(ends) {
        let parsed = jsonc_parser::parse_to_ast(&text[start..end], &CollectOptions::default(), &DIALECT);
        let parsed = parsed.map_err(|error| {
            diagnose::explain(text, start + error.range().start..start + error.range().end, error.kind())
        })?;
        if let Some(mut value) = parsed.value {
            shift(&mut value, start);
            values.push(value);
        }
    }
    if values.len() > 1 {
        return Ok(Value::Array(ast::Array { range: common::Range::new(0, text.len()), elements: values }));
    }
    values.pop().ok_or_else(|| SyntaxError::new(0..0, "the file is empty", "write a JSON object in it, or remove it"))
}

/// Finds where each of the file's top values starts. It also checks the limits, before any tree takes up memory.
fn top_value_starts(text: &str) -> Result<Vec<usize>, SyntaxError> {
    let mut starts = vec![0];
    let mut depth = 0usize;
    let mut values = 0usize;
    let mut follows_object = false;
    for (token, span) in tokens(text) {
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => continue,
            Token::OpenBrace | Token::OpenBracket => {
                if depth == 0 && follows_object && token == Token::OpenBrace {
                    starts.push(span.start);
                }
                depth += 1;
                values += 1;
            }
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            // The token before a colon was counted as a value, but is a key.
            Token::Colon => values = values.saturating_sub(1),
            Token::Comma => {}
            _ => values += 1,
        }
        follows_object = token == Token::CloseBrace;
        if depth > MAX_NESTING {
            let hint = "look for brackets that are never closed";
            return Err(SyntaxError::new(span, format!("the file nests over {MAX_NESTING} levels deep"), hint));
        }
        if values > MAX_VALUES {
            let hint = "split it into several files";
            return Err(SyntaxError::new(span, format!("the file holds over {MAX_VALUES} values"), hint));
        }
    }
    Ok(starts)
}

/// Adds `offset` to every span in a value, so that the spans count from the start of the file.
fn shift(value: &mut Value, offset: usize) {
    let shift_range = |range: &mut common::Range| *range = common::Range::new(range.start + offset, range.end + offset);
    match value {
        _ if offset == 0 => {}
        Value::StringLit(text) => shift_range(&mut text.range),
        Value::NumberLit(number) => shift_range(&mut number.range),
        Value::BooleanLit(flag) => shift_range(&mut flag.range),
        Value::NullKeyword(null) => shift_range(&mut null.range),
        Value::Array(array) => {
            shift_range(&mut array.range);
            for element in &mut array.elements {
                shift(element, offset);
            }
        }
        Value::Object(object) => {
            shift_range(&mut object.range);
            for property in &mut object.properties {
                shift_range(&mut property.range);
                match &mut property.name {
                    ObjectPropName::String(name) => shift_range(&mut name.range),
                    ObjectPropName::Word(name) => shift_range(&mut name.range),
                }
                shift(&mut property.value, offset);
            }
        }
    }
}
