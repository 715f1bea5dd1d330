//! Workflow commands, which GitHub Actions shows on the lines of a pull request.

use std::path::Path;

use super::text::{details, printable};
use crate::input::policy::Policy;
use crate::support::fault::{Fault, Severity, Source};

/// The workflow command for a fault, as one line for stdout.
///
/// GitHub looks for a file from the top of the checkout, so a file under `checkout` is named by its path from there.
pub fn annotation(fault: &Fault, policy: &Policy, checkout: Option<&Path>) -> String {
    let command = match policy.severity(fault.code) {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let location = fault.source.as_deref().map(|source| location(source, checkout)).unwrap_or_default();
    let mut lines = vec![printable(&fault.message)];
    lines.extend(details(fault));
    lines.extend(policy.reason(fault.code));
    lines.push(printable(&format!("hint: {}", fault.hint)));
    format!("::{command} {location}title={}::{}", fault.code, escape_message(&lines.join("\n")))
}

/// The properties of a command that give its file, line and column, each followed by a comma.
fn location(source: &Source, checkout: Option<&Path>) -> String {
    let path = checkout.and_then(|checkout| relative_path(checkout, source.file.path.as_ref()));
    let path = path.as_deref().unwrap_or(source.file.path.trim_start_matches("./"));
    format!("file={},line={},col={},", escape_property(path), source.line(), source.column())
}

/// The path from `checkout` to a file, with forward slashes. It is `None` for a file outside the checkout.
fn relative_path(checkout: &Path, file: &Path) -> Option<String> {
    let checkout = checkout.canonicalize().ok()?;
    let file = file.canonicalize().ok()?;
    let parts: Vec<_> = file.strip_prefix(checkout).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}

/// Percent-encodes only the `special` characters, because GitHub's runner decodes no others.
fn escape(text: &str, special: &[char]) -> String {
    let escape_one = |character: char| {
        if special.contains(&character) { format!("%{:02X}", u32::from(character)) } else { character.into() }
    };
    text.chars().map(escape_one).collect()
}

fn escape_message(text: &str) -> String {
    escape(text, &['%', '\r', '\n'])
}

fn escape_property(text: &str) -> String {
    escape(text, &['%', '\r', '\n', ':', ','])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::fault::{Code, SourceFile};

    #[test]
    fn no_text_ends_a_property_or_the_line() {
        let file = SourceFile::new("./a,b:c%0A\r\n.json".into(), "{\n  }".into()).into();
        let fault = Fault::new(Code::DefaultName, "100%\n::error::x", "a, b: c");
        assert_eq!(
            annotation(&fault.at(&Source { file, span: 4..5, field: String::new() }), &Policy::default(), None),
            "::notice file=a%2Cb%3Ac%250A%0D%0A.json,line=2,col=3,title=default-name\
             ::100%25\u{fffd}::error::x%0Ahint: a, b: c"
        );
    }
}
