//! Reads the JSON that people write, remembering where each value stands.
//!
//! A reader that meets a bad value records a fault and returns `None`, and its caller goes on,
//! so one run reports every error.

mod node;
mod text;

use std::cell::RefCell;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use jsonc_parser::{CollectOptions, ParseOptions};

pub use node::{Node, Object, suggest};

use crate::fault::{Code, Fault, Source, SourceFile};

/// Bytes. A plan file for a hundred thousand houses is half of this.
const LARGEST_FILE: u64 = 64 << 20;

/// Comments and trailing commas are welcome; what could hide a mistake is not.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The user's own data, as one line of JSON. It stays text, so that no number loses a digit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extras(pub String);

struct Document {
    file: Arc<SourceFile>,
    faults: RefCell<Vec<Fault>>,
}

/// The bytes of a plan or a manifest.
pub fn load(path: &Path) -> Result<Vec<u8>, Fault> {
    let refuse =
        |why: String, hint| Fault::new(Code::Unreadable, format!("cannot read {}: {why}", path.display()), hint);
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(error.to_string(), "check the path and its permissions"))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(refuse(format!("it is over {} MiB", LARGEST_FILE >> 20), "split it into several files"));
    }
    Ok(bytes)
}

/// Parses `bytes` and hands the top value to `reader`.
pub fn read<T>(path: &str, bytes: &[u8], faults: &mut Vec<Fault>, reader: impl FnOnce(Node) -> Option<T>) -> Option<T> {
    let decoded = text::decode(bytes);
    let is_text = decoded.is_ok();
    let file = Arc::new(SourceFile { path: path.to_owned(), text: decoded.unwrap_or_else(|start| start) });
    let mut refuse = |span, message: String, hint| {
        faults.push(Fault::new(Code::Syntax, message, hint).at(&Source {
            file: file.clone(),
            span,
            field: String::new(),
        }));
        None
    };
    if !is_text {
        let end = file.text.len();
        return refuse(end..end, "the file is not UTF-8 or UTF-16 text from here on".into(), "save it as UTF-8");
    }
    match jsonc_parser::parse_to_ast(&file.text, &CollectOptions::default(), &DIALECT).map(|parsed| parsed.value) {
        Ok(Some(value)) => {
            let document = Document { file: file.clone(), faults: RefCell::default() };
            let result = reader(Node::top(&document, &value));
            faults.extend(document.faults.into_inner());
            result
        }
        Ok(None) => refuse(0..0, "the file is empty".into(), "write a JSON object in it, or remove it"),
        Err(error) => refuse(
            error.range().start..error.range().end,
            format!("this is not valid JSON: {}", error.kind()),
            "look just before here for a missing comma, bracket or straight double quote",
        ),
    }
}
