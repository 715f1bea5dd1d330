//! Splits JSON text into tokens.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

/// The tokens of `text`, each with its span. They stop at the first text that is not a token.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    std::iter::from_fn(move || {
        let token = scanner.scan().ok()??;
        Some((token, scanner.token_start()..scanner.token_end()))
    })
}
