//! Names the ways in which a file commonly fails to be JSON, since a parser only says what it expected.

use std::ops::Range;

use jsonc_parser::ParseStringErrorKind as Text;
use jsonc_parser::errors::ParseErrorKind as Kind;
use jsonc_parser::tokens::Token;

use super::excerpt;
use super::syntax::{Refusal, tokens};

/// What a file is, and what to do, if it only stands where the wanted one should.
pub fn impostor(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let starts_with = |mark: &str| bytes.get(..mark.len()).is_some_and(|own| own.eq_ignore_ascii_case(mark.as_bytes()));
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

/// The hint for a path whose backslashes JSON takes for escapes. `written` has its quotes.
pub fn with_slashes(written: &str) -> String {
    format!("in a path, use forward slashes: {}; elsewhere, double each backslash", {
        excerpt(&written.replace("\\\\", "/").replace('\\', "/"))
    })
}

/// The hint for what PowerShell's `ConvertTo-Json` leaves of a list or an object below its depth.
pub fn flattened(text: &str) -> Option<&'static str> {
    let is_row = text.contains(' ') && text.split(' ').all(|part| part.parse::<f64>().is_ok());
    (is_row || ["@{", "System.Object", "System.Collections."].iter().any(|mark| text.starts_with(mark)))
        .then_some("if PowerShell wrote this, give ConvertTo-Json `-Depth 10`; else write it with brackets and commas")
}

pub fn explain(text: &str, span: Range<usize>, kind: &Kind) -> Refusal {
    let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
    conflict(text).or_else(|| open_quote(text, span.start)).or_else(|| escape(text, &span, kind)).unwrap_or_else(|| {
        let rest = &text[span.start..];
        let (message, hint) = character(rest)
            .or_else(|| text[span.end..].chars().next().filter(|_| is_word(rest)).and(character(&text[span.end..])))
            .unwrap_or_else(|| (format!("this is not valid JSON: {kind}"), remedy(text, span.start, kind)));
        Refusal::new(span, message, hint)
    })
}

fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
}

fn conflict(text: &str) -> Option<Refusal> {
    const MARK: &str = "<<<<<<<";
    let (at, _) = text.match_indices(MARK).find(|(at, _)| *at == 0 || text[..*at].ends_with('\n'))?;
    let hint = "keep one side of it, and delete the lines of <<<<<<<, ======= and >>>>>>>";
    Some(Refusal::new(at..at + MARK.len(), "a merge conflict is still in the file", hint))
}

/// The parser lets text run over lines, so it stumbles well after the quote that is missing.
fn open_quote(text: &str, before: usize) -> Option<Refusal> {
    let mut earlier = tokens(text).take_while(|(_, span)| span.start <= before);
    let (_, span) =
        earlier.find(|(token, span)| matches!(token, Token::String(_)) && text[span.clone()].contains('\n'))?;
    let hint = match text[span.clone()].lines().next()?.contains("\\\"") {
        true => "a backslash before a quote hides it: in a path, use forward slashes",
        false => "end it with a straight double quote",
    };
    Some(Refusal::new(span, "this text has no closing quote on its line", hint))
}

fn escape(text: &str, span: &Range<usize>, kind: &Kind) -> Option<Refusal> {
    let Kind::String(Text::InvalidEscape | Text::ExpectedFourHexDigits | Text::InvalidEscapeInDoubleQuoteString) = kind
    else {
        return None;
    };
    let start = text[..span.start].rfind('"')?;
    let end = span.start + text[span.start..].find('"')? + 1;
    let message = "a single backslash starts an escape in JSON";
    Some(Refusal::new(start..end, message, with_slashes(&text[start..end])))
}

/// What word processors, chat and other keyboards put in place of JSON's own marks.
fn character(rest: &str) -> Option<(String, String)> {
    let found = rest.chars().next()?;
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
        '\0' => ("a NUL", "the file is damaged, or is partly UTF-16 from PowerShell's `>>`: save it all as UTF-8"),
        _ => return None,
    };
    Some((format!("U+{:04X} is {what}", u32::from(found)), hint.into()))
}

fn remedy(text: &str, at: usize, kind: &Kind) -> String {
    let (before, rest) = text.split_at(at);
    let word = rest.split(|own: char| !own.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
    let is_decimal_comma = before.trim_end_matches(|own: char| own.is_ascii_digit()).ends_with(',')
        && !word.is_empty()
        && word.bytes().all(|own| own.is_ascii_digit());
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
        (Kind::ExpectedColonAfterObjectKey, _)
            if before.ends_with(|own: char| own.is_ascii_digit()) || is_decimal_comma =>
        {
            "write decimals with a point, as 0.5".into()
        }
        (Kind::MultipleRootJsonValues, _) => {
            "put several houses in one pair of [ ], with commas between them; or remove a bracket too many".into()
        }
        (Kind::UnterminatedArray | Kind::UnterminatedObject, _) => {
            "close this bracket: the file may be cut short".into()
        }
        (Kind::ExpectedComma, _) if rest.starts_with(|own: char| own.is_ascii_digit()) && before.ends_with('0') => {
            "write the number without leading zeros".into()
        }
        (Kind::ExpectedComma, _) if is_word(rest) => {
            "write numbers without units, and put commas between values".into()
        }
        (Kind::ExpectedComma, _) => "add a comma here".into(),
        (Kind::HexadecimalNumbersNotAllowed, _) => "write the number in decimal digits".into(),
        (Kind::UnexpectedWord | Kind::UnexpectedToken, _) if is_word(rest) => "put text in double quotes".into(),
        _ => "look just before here for a missing comma, bracket or straight double quote".into(),
    }
}
