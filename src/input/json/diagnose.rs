//! Explains the common ways in which a file fails to be JSON. The parser only says what it expected.

use std::ops::Range;

use jsonc_parser::ParseStringErrorKind as StringError;
use jsonc_parser::errors::ParseErrorKind as Kind;
use jsonc_parser::tokens::Token;

use super::excerpt;
use super::tokens::tokens;

/// Why a text cannot be parsed, where, and how to mend it.
pub struct SyntaxError {
    pub span: Range<usize>,
    pub message: String,
    pub hint: String,
}

impl SyntaxError {
    pub fn new(span: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { span, message: message.into(), hint: hint.into() }
    }
}

/// Recognises files that often turn up in place of the wanted one. Returns what the file is, and a hint.
pub fn wrong_file_type(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let starts_with = |signature: &str| {
        bytes.get(..signature.len()).is_some_and(|start| start.eq_ignore_ascii_case(signature.as_bytes()))
    };
    if starts_with("version https://git-lfs") {
        Some(("a Git LFS pointer", "run `git lfs install` and `git lfs pull`; in CI, check out with LFS"))
    } else if starts_with("<!doctype html") || starts_with("<html") {
        Some(("a web page", "download the raw file, not the page that shows it"))
    } else if starts_with("{\\rtf") {
        Some(("rich text", "save it as plain text; in TextEdit, choose Format > Make Plain Text"))
    } else if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\x1f\x8b") {
        Some(("an archive or an office document", "unpack it, or save it as plain text"))
    } else {
        None
    }
}

/// The hint for a path whose backslashes JSON takes for escapes. `written` is the path as the file has it, in quotes.
pub fn backslash_hint(written: &str) -> String {
    let mended = excerpt(&written.replace("\\\\", "/").replace('\\', "/"));
    format!("in a path, use forward slashes: {mended}; elsewhere, double each backslash")
}

/// A hint, if `text` looks like a list or an object that PowerShell's `ConvertTo-Json` flattened for being too deep.
pub fn flattened_hint(text: &str) -> Option<&'static str> {
    let is_row_of_numbers = text.contains(' ') && text.split(' ').all(|part| part.parse::<f64>().is_ok());
    let is_powershell_value = ["@{", "System.Object", "System.Collections."].iter().any(|mark| text.starts_with(mark));
    (is_row_of_numbers || is_powershell_value)
        .then_some("if PowerShell wrote this, give ConvertTo-Json `-Depth 10`; else write it with brackets and commas")
}

/// Turns the parser's error at `span` into one that names the likely cause. The cause may be elsewhere in the text.
pub fn explain(text: &str, span: Range<usize>, kind: &Kind) -> SyntaxError {
    let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
    nul_character(text)
        .or_else(|| merge_conflict(text))
        .or_else(|| unclosed_quote(text, span.start))
        .or_else(|| bad_escape(text, &span, kind))
        .or_else(|| lookalike_character(text, &span))
        .unwrap_or_else(|| {
            let hint = general_hint(text, span.start, kind);
            SyntaxError::new(span, format!("this is not valid JSON: {kind}"), hint)
        })
}

fn starts_with_letter(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
}

/// Reports the first NUL in the text. UTF-32, and UTF-16 with no byte-order mark, decode to text that is full of NULs.
fn nul_character(text: &str) -> Option<SyntaxError> {
    let at = text.find('\0')?;
    let message = "the file has a NUL here, so it is UTF-32, UTF-16 with no byte-order mark, or damaged";
    let hint = "save it as UTF-8; PowerShell's `>>` can leave a file partly UTF-16";
    Some(SyntaxError::new(at..at + 1, message, hint))
}

fn merge_conflict(text: &str) -> Option<SyntaxError> {
    const MARK: &str = "<<<<<<<";
    let (at, _) = text.match_indices(MARK).find(|(at, _)| *at == 0 || text[..*at].ends_with('\n'))?;
    let hint = "keep one side of it, and delete the lines of <<<<<<<, ======= and >>>>>>>";
    Some(SyntaxError::new(at..at + MARK.len(), "a merge conflict is still in the file", hint))
}

/// Reports the first string before `error_at` that has a line break in it. The parser lets a string run over lines, so
/// its error comes well after the missing quote.
fn unclosed_quote(text: &str, error_at: usize) -> Option<SyntaxError> {
    let mut earlier = tokens(text).take_while(|(_, span)| span.start <= error_at);
    let (_, span) =
        earlier.find(|(token, span)| matches!(token, Token::String(_)) && text[span.clone()].contains('\n'))?;
    let hint = if text[span.clone()].lines().next()?.contains("\\\"") {
        "a backslash before a quote hides it: in a path, use forward slashes"
    } else {
        "end it with a straight double quote"
    };
    Some(SyntaxError::new(span, "this text has no closing quote on its line", hint))
}

/// Reports the whole string that has an invalid escape, which is usually a Windows path.
fn bad_escape(text: &str, span: &Range<usize>, kind: &Kind) -> Option<SyntaxError> {
    let Kind::String(
        StringError::InvalidEscape | StringError::ExpectedFourHexDigits | StringError::InvalidEscapeInDoubleQuoteString,
    ) = kind
    else {
        return None;
    };
    let start = text[..span.start].rfind('"')?;
    let end = span.start + text[span.start..].find('"')? + 1;
    let message = "a single backslash starts an escape in JSON";
    Some(SyntaxError::new(start..end, message, backslash_hint(&text[start..end])))
}

/// Reports a character that only looks like JSON's punctuation, if one is at `span` or follows the word there.
fn lookalike_character(text: &str, span: &Range<usize>) -> Option<SyntaxError> {
    let rest = &text[span.start..];
    let mut found = describe_lookalike(rest);
    if found.is_none() && starts_with_letter(rest) {
        found = describe_lookalike(&text[span.end..]);
    }
    let (message, hint) = found?;
    Some(SyntaxError::new(span.clone(), message, hint))
}

/// A message and a hint, if `text` starts with a character that word processors, chat programs or other keyboards put
/// in place of JSON's punctuation.
fn describe_lookalike(text: &str) -> Option<(String, &'static str)> {
    let found = text.chars().next()?;
    let (what, hint) = match found {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' | '＂' => {
            ("a curly quote", "replace each with a straight one (\"), and turn smart quotes off")
        }
        '−' | '–' | '—' | '‐' | '‑' => ("a dash, not a minus sign", "type - in its place"),
        '，' | '：' | '｛' | '｝' | '［' | '］' | '、' => {
            ("a full-width mark", "type the plain one in its place")
        }
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => {
            ("an invisible character", "delete it, or type this part of the line again")
        }
        _ => return None,
    };
    Some((format!("U+{:04X} is {what}", u32::from(found)), hint))
}

/// Chooses a hint from the kind of error and from the text on each side of it.
fn general_hint(text: &str, at: usize, kind: &Kind) -> String {
    let (before, rest) = text.split_at(at);
    let word = rest.split(|character: char| !character.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
    let is_digit = |character: char| character.is_ascii_digit();
    let is_decimal_comma =
        before.trim_end_matches(is_digit).ends_with(',') && !word.is_empty() && word.chars().all(is_digit);
    match (kind, word.as_str()) {
        _ if rest.starts_with("```") => "delete the lines of ``` round the JSON".into(),
        _ if rest.starts_with('#') => "start a comment with //".into(),
        _ if rest.starts_with(';') => "put commas between values, and nothing after the last bracket".into(),
        _ if rest.starts_with('=') => "put a colon between a field and its value".into(),
        _ if rest.starts_with('(') => "write a list in square brackets".into(),
        _ if before.trim().is_empty() => "the file must start with { or [".into(),
        (_, "true" | "false" | "null") => format!("write `{word}` in small letters"),
        (_, "none" | "nil" | "undefined") => "write `null`, or leave the field out".into(),
        (_, "nan" | "infinity" | "inf") | (Kind::NonFiniteNumbersNotAllowed, _) => "write a finite number".into(),
        (Kind::ExpectedColonAfterObjectKey, _) if before.ends_with(is_digit) || is_decimal_comma => {
            "write decimals with a point, as 0.5".into()
        }
        (Kind::MultipleRootJsonValues, _) => {
            "put several houses in one pair of [ ], with commas between them; or remove a bracket too many".into()
        }
        (Kind::UnterminatedArray | Kind::UnterminatedObject, _) => {
            "close this bracket: the file may be cut short".into()
        }
        (Kind::ExpectedComma, _) if rest.starts_with(is_digit) && before.ends_with('0') => {
            "write the number without leading zeros".into()
        }
        (Kind::ExpectedComma, _) if starts_with_letter(rest) => {
            "write numbers without units, and put commas between values".into()
        }
        (Kind::ExpectedComma, _) => "add a comma here".into(),
        (Kind::HexadecimalNumbersNotAllowed, _) => "write the number in decimal digits".into(),
        (Kind::UnexpectedWord | Kind::UnexpectedToken, _) if starts_with_letter(rest) => {
            "put text in double quotes".into()
        }
        _ => "look just before here for a missing comma, bracket or straight double quote".into(),
    }
}
