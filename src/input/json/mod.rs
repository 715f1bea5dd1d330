//! Reads the JSON that people write, remembering where each value stands.
//!
//! A reader that meets a bad value records a fault and returns `None`, and its caller goes on,
//! so one run reports every error.

mod edit;
mod extras;
mod node;
mod object;
mod peek;
mod slips;
mod suggest;
mod syntax;
mod text;

use std::cell::{Cell, RefCell};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub use edit::{Addition, with_fields};
pub use extras::Extras;
pub use node::Node;
#[cfg(test)]
pub use object::ASKED;
pub use object::{ASIDES, Object};
pub use slips::impostor;
pub use suggest::{excerpt, suggest};
pub use text::decode;

use crate::support::fault::{Code, Fault, Severity, Source, SourceFile};
use crate::support::limits::json::{LARGEST_FILE, MOST_ERRORS};
use syntax::Refusal;

/// How a shell hands over a pipe. Any other pipe or device may never end, or never start.
const PIPES: [&str; 3] = ["/dev/stdin", "/dev/fd", "/proc/self/fd"];

struct Document {
    file: Arc<SourceFile>,
    faults: RefCell<Vec<Fault>>,
    errors: Cell<usize>,
}

impl Document {
    fn is_given_up(&self) -> bool {
        self.errors.get() > MOST_ERRORS
    }

    fn report(&self, mut fault: Fault) {
        if self.is_given_up() {
            return;
        }
        self.errors.update(|errors| errors + usize::from(fault.severity() == Severity::Error));
        if self.is_given_up() {
            fault.code = Code::Unreadable;
            fault.message = format!("the file has over {MOST_ERRORS} errors, and the rest of it was not read");
            fault.hint = "mend those before this one, and run again".into();
        }
        self.faults.borrow_mut().push(fault);
    }
}

/// The bytes of a file that people write.
pub fn load(path: &Path) -> Result<Vec<u8>, Fault> {
    let refuse =
        |why: String, hint| Fault::new(Code::Unreadable, format!("cannot read {}: {why}", path.display()), hint);
    if path.metadata().is_ok_and(|about| !about.is_file()) && !PIPES.iter().any(|pipe| path.starts_with(pipe)) {
        return Err(refuse("it is not a plain file".into(), "name a .json file"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(error.to_string(), "check the path and its permissions"))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(refuse(format!("it is over {} MiB", LARGEST_FILE >> 20), "split it into several files"));
    }
    Ok(bytes)
}

/// Loads a file and hands its top value to `reader`.
pub fn read_file<T>(path: &Path, faults: &mut Vec<Fault>, reader: impl FnOnce(Node) -> Option<T>) -> Option<T> {
    let bytes = load(path).map_err(|fault| faults.push(fault)).ok()?;
    read(&path.to_string_lossy(), &bytes, faults, reader)
}

/// Parses `bytes` and hands the top value to `reader`.
pub fn read<T>(path: &str, bytes: &[u8], faults: &mut Vec<Fault>, reader: impl FnOnce(Node) -> Option<T>) -> Option<T> {
    let decoded = text::decode(bytes);
    let is_text = decoded.is_ok();
    let file = Arc::new(SourceFile::new(path.to_owned(), decoded.unwrap_or_else(|start| start)));
    let end = file.text.len();
    let parsed = match impostor(bytes) {
        Some((what, hint)) => Err(Refusal::new(0..0, format!("the file is {what}, not JSON"), hint)),
        None if is_text => syntax::parse(&file.text),
        // An old code page cannot be told from another, and a wrong guess would rename a house.
        None => Err(Refusal::new(
            end..end,
            "the file is not UTF-8 or UTF-16 text from here on",
            "save it as UTF-8, not ANSI; in PowerShell, add `-Encoding utf8`",
        )),
    };
    match parsed {
        Ok(value) => {
            let document = Document { file: file.clone(), faults: RefCell::default(), errors: Cell::default() };
            let result = reader(Node::top(&document, &value));
            faults.extend(document.faults.into_inner());
            result
        }
        Err(Refusal { span, message, hint }) => {
            let source = Source { file: file.clone(), span, field: String::new() };
            faults.push(Fault::new(Code::Syntax, message, hint).at(&source));
            None
        }
    }
}
