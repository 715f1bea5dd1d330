//! Places in the files that people write.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A text file that people write, as it was read.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// The file's path, as the user gave it.
    pub path: String,
    /// The file's text, decoded and with `\n` for each line end.
    pub text: String,
    /// The position at every `STRIDE` bytes. Finding a fault's line then scans only a little of the text, which matters
    /// in a long file with a fault for each house.
    checkpoints: Vec<Position>,
}

/// The number of bytes between two of a file's checkpoints.
const STRIDE: usize = 1024;

/// A line and a column, each counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Position {
    line: usize,
    column: usize,
}

impl Position {
    /// The position after reading `bytes` from this one.
    fn advanced(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self, |position, &byte| match byte {
            b'\n' => Self { line: position.line + 1, column: 1 },
            // A UTF-8 continuation byte belongs to a character that is counted already.
            0x80..=0xbf => position,
            _ => Self { column: position.column + 1, ..position },
        })
    }
}

impl SourceFile {
    pub(crate) fn new(path: String, text: String) -> Self {
        let mut position = Position { line: 1, column: 1 };
        let mut checkpoints = vec![position];
        for chunk in text.as_bytes().chunks(STRIDE) {
            position = position.advanced(chunk);
            checkpoints.push(position);
        }
        Self { path, text, checkpoints }
    }

    /// The file's name without its folder. The folder differs from one machine to the next, so it is never baked.
    pub(crate) fn name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// A place in a plan, a manifest or another file that people write. It displays as `path:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// The whole file.
    pub file: Arc<SourceFile>,
    /// The place, as a range of bytes in the file's text.
    pub span: Range<usize>,
    /// The path to the value, such as `houses[2].wings[0].size`.
    pub field: String,
}

impl Source {
    /// The line on which the place starts, counted from 1.
    pub fn line(&self) -> usize {
        self.position().line
    }

    /// The column at which the place starts, counted in characters from 1.
    pub fn column(&self) -> usize {
        self.position().column
    }

    fn position(&self) -> Position {
        let at = self.span.start.min(self.file.text.len());
        self.file.checkpoints[at / STRIDE].advanced(&self.file.text.as_bytes()[at - at % STRIDE..at])
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.path, self.line(), self.column())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_columns_count_characters_all_through_a_long_file() {
        let file = Arc::new(SourceFile::new(String::new(), ("木".repeat(700) + "\n").repeat(3)));
        for (index, (at, _)) in file.text.char_indices().enumerate() {
            let source = Source { file: file.clone(), span: at..at, field: String::new() };
            assert_eq!((source.line(), source.column()), (index / 701 + 1, index % 701 + 1));
        }
    }
}
