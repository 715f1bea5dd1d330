//! Text to a tree of values, within the limits.

use std::ops::Range;

use jsonc_parser::ast::{self, ObjectPropName, Value};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, common};

use super::slips;
use crate::support::limits::json::{DEEPEST, MOST_VALUES};

/// What can mean only one thing is welcome; what could hide a mistake is not.
const DIALECT: ParseOptions = ParseOptions {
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

/// Why a text cannot be read, and where.
pub struct Refusal {
    pub span: Range<usize>,
    pub message: String,
    pub hint: String,
}

impl Refusal {
    pub fn new(span: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { span, message: message.into(), hint: hint.into() }
    }
}

/// Objects that follow each other, as in JSON Lines or files that were joined, are one list.
pub fn parse(text: &str) -> Result<Value<'_>, Refusal> {
    let starts = survey(text)?;
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let mut values = Vec::new();
    for (&start, end) in starts.iter().zip(ends) {
        let parsed = jsonc_parser::parse_to_ast(&text[start..end], &CollectOptions::default(), &DIALECT);
        let parsed = parsed.map_err(|error| {
            slips::explain(text, start + error.range().start..start + error.range().end, error.kind())
        })?;
        if let Some(mut value) = parsed.value {
            shift(&mut value, start);
            values.push(value);
        }
    }
    if values.len() > 1 {
        return Ok(Value::Array(ast::Array { range: common::Range::new(0, text.len()), elements: values }));
    }
    values.pop().ok_or_else(|| Refusal::new(0..0, "the file is empty", "write a JSON object in it, or remove it"))
}

/// Each with its span, up to the first that is none.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    std::iter::from_fn(move || Some((scanner.scan().ok()??, scanner.token_start()..scanner.token_end())))
}

/// Checks the limits before anything is built, and gives where each of the top values starts.
fn survey(text: &str) -> Result<Vec<usize>, Refusal> {
    let (mut starts, mut depth, mut values, mut follows_object) = (vec![0], 0usize, 0usize, false);
    for (token, span) in tokens(text) {
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => continue,
            Token::OpenBrace | Token::OpenBracket => {
                starts.extend((depth == 0 && follows_object && token == Token::OpenBrace).then_some(span.start));
                (depth, values) = (depth + 1, values + 1);
            }
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            // What stood before it was a key.
            Token::Colon => values = values.saturating_sub(1),
            Token::Comma => {}
            _ => values += 1,
        }
        follows_object = token == Token::CloseBrace;
        if depth > DEEPEST {
            let hint = "look for brackets that are never closed";
            return Err(Refusal::new(span, format!("the file nests over {DEEPEST} levels deep"), hint));
        }
        if values > MOST_VALUES {
            let hint = "split it into several files";
            return Err(Refusal::new(span, format!("the file holds over {MOST_VALUES} values"), hint));
        }
    }
    Ok(starts)
}

/// Makes spans count from the start of the file.
fn shift(value: &mut Value, by: usize) {
    let moved = |range: &mut common::Range| *range = common::Range::new(range.start + by, range.end + by);
    match value {
        _ if by == 0 => {}
        Value::StringLit(text) => moved(&mut text.range),
        Value::NumberLit(number) => moved(&mut number.range),
        Value::BooleanLit(flag) => moved(&mut flag.range),
        Value::NullKeyword(null) => moved(&mut null.range),
        Value::Array(array) => {
            moved(&mut array.range);
            array.elements.iter_mut().for_each(|element| shift(element, by));
        }
        Value::Object(object) => {
            moved(&mut object.range);
            for property in &mut object.properties {
                moved(&mut property.range);
                match &mut property.name {
                    ObjectPropName::String(name) => moved(&mut name.range),
                    ObjectPropName::Word(name) => moved(&mut name.range),
                }
                shift(&mut property.value, by);
            }
        }
    }
}
