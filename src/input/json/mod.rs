//! Reads the JSON that people write, and remembers where each value is in its file.
//!
//! A reader that meets a bad value records a fault and returns `None`. Its caller reads the remaining fields before it
//! gives up, so one run reports every error. That is why these files are not read with serde, which stops at the first.

mod diagnose;
mod edit;
mod extras;
mod node;
mod object;
mod peek;
mod suggest;
mod syntax;
mod text;
mod tokens;

use std::cell::{Cell, RefCell};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub use diagnose::wrong_file_type;
pub use edit::{Addition, with_fields};
pub use extras::Extras;
pub use node::Node;
pub use object::Object;
#[cfg(feature = "testing")]
pub use object::{IGNORED_KEYS, KNOWN_KEY_SETS};
pub use suggest::{excerpt, suggest};
pub use text::decode;

use crate::support::fault::{Code, Fault, Severity, Source, SourceFile};
use crate::support::limits::json::{MAX_ERRORS, MAX_JSON_BYTES};
use diagnose::SyntaxError;

/// The paths by which a shell passes a pipe. Other pipes and devices are refused, since reading one may never finish.
const PIPES: [&str; 3] = ["/dev/stdin", "/dev/fd", "/proc/self/fd"];

/// A file that is being read, and the faults that have been found in it so far.
struct Document {
    file: Arc<SourceFile>,
    faults: RefCell<Vec<Fault>>,
    error_count: Cell<usize>,
}

impl Document {
    fn has_too_many_errors(&self) -> bool {
        self.error_count.get() > MAX_ERRORS
    }

    /// Records a fault. The first error past the limit becomes a notice that reading stopped, and later faults are
    /// dropped.
    fn report(&self, mut fault: Fault) {
        if self.has_too_many_errors() {
            return;
        }
        if fault.severity() == Severity::Error {
            self.error_count.update(|count| count + 1);
        }
        if self.has_too_many_errors() {
            fault.code = Code::Unreadable;
            fault.message = format!("the file has over {MAX_ERRORS} errors, and the rest of it was not read");
            fault.hint = "mend those before this one, and run again".into();
        }
        self.faults.borrow_mut().push(fault);
    }
}

/// Loads the bytes of a file that people write. The file must be a plain file or a shell's pipe, and not too large.
pub fn load(path: &Path) -> Result<Vec<u8>, Fault> {
    let refuse =
        |why: String, hint| Fault::new(Code::Unreadable, format!("cannot read {}: {why}", path.display()), hint);
    let is_shell_pipe = PIPES.iter().any(|pipe| path.starts_with(pipe));
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) && !is_shell_pipe {
        return Err(refuse("it is not a plain file".into(), "name a .json file"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_JSON_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(error.to_string(), "check the path and its permissions"))?;
    if bytes.len() as u64 > MAX_JSON_BYTES {
        return Err(refuse(format!("it is over {} MiB", MAX_JSON_BYTES >> 20), "split it into several files"));
    }
    Ok(bytes)
}

/// Loads a file and hands its top value to `reader`.
pub fn read_file<T>(path: &Path, faults: &mut Vec<Fault>, reader: impl FnOnce(Node) -> Option<T>) -> Option<T> {
    match load(path) {
        Ok(bytes) => read(&path.to_string_lossy(), &bytes, faults, reader),
        Err(fault) => {
            faults.push(fault);
            None
        }
    }
}

/// Parses `bytes` and hands the top value to `reader`.
pub fn read<T>(path: &str, bytes: &[u8], faults: &mut Vec<Fault>, reader: impl FnOnce(Node) -> Option<T>) -> Option<T> {
    let decoded = text::decode(bytes);
    let is_text = decoded.is_ok();
    let file = Arc::new(SourceFile::new(path.to_owned(), decoded.unwrap_or_else(|start| start)));
    let end = file.text.len();
    let parsed = match wrong_file_type(bytes) {
        Some((what, hint)) => Err(SyntaxError::new(0..0, format!("the file is {what}, not JSON"), hint)),
        None if is_text => syntax::parse(&file.text),
        // Legacy code pages cannot be told apart, and a wrong guess would rename a house.
        None => Err(SyntaxError::new(
            end..end,
            "the file is not valid UTF-8 from here on, nor UTF-16 with a byte-order mark",
            "save it as UTF-8, not ANSI or UTF-32; in PowerShell, add `-Encoding utf8`",
        )),
    };
    match parsed {
        Ok(value) => {
            let document = Document { file: file.clone(), faults: RefCell::default(), error_count: Cell::default() };
            let result = reader(Node::top(&document, &value));
            faults.extend(document.faults.into_inner());
            result
        }
        Err(SyntaxError { span, message, hint }) => {
            let source = Source { file: file.clone(), span, field: String::new() };
            faults.push(Fault::new(Code::Syntax, message, hint).at(&source));
            None
        }
    }
}
