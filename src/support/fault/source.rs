//! Places in the files that people write.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A text file that people write, as it was read.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// As the user named it.
    pub path: String,
    /// Decoded, with `\n` for each line end.
    pub text: String,
    /// The line and column at every `STRIDE` bytes, so that a file with a note for each house is not read for each.
    marks: Vec<Mark>,
}

const STRIDE: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Mark {
    line: usize,
    column: usize,
}

impl Mark {
    /// After some more of a text.
    fn advanced(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self, |mark, &byte| match byte {
            b'\n' => Self { line: mark.line + 1, column: 1 },
            // The later bytes of a character.
            0x80..=0xbf => mark,
            _ => Self { column: mark.column + 1, ..mark },
        })
    }
}

impl SourceFile {
    pub(crate) fn new(path: String, text: String) -> Self {
        let mut marks = vec![Mark { line: 1, column: 1 }];
        text.as_bytes().chunks(STRIDE).for_each(|chunk| marks.push(marks[marks.len() - 1].advanced(chunk)));
        Self { path, text, marks }
    }

    /// Without its folder, which differs from one machine to the next and so is never baked.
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
    /// Bytes of the file's text.
    pub span: Range<usize>,
    /// The way to the value, such as `houses[2].wings[0].size`.
    pub field: String,
}

impl Source {
    /// From 1.
    pub fn line(&self) -> usize {
        self.mark().line
    }

    /// From 1, in characters.
    pub fn column(&self) -> usize {
        self.mark().column
    }

    fn mark(&self) -> Mark {
        let at = self.span.start.min(self.file.text.len());
        self.file.marks[at / STRIDE].advanced(&self.file.text.as_bytes()[at - at % STRIDE..at])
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
