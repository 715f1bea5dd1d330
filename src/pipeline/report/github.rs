//! Workflow commands, which GitHub Actions shows on the lines of a pull request.

use std::path::Path;

use super::{details, printable};
use crate::input::policy::Policy;
use crate::support::fault::{Fault, Severity};

/// One line for stdout. GitHub looks for a file from the top of the checkout, so one under `checkout` is named so.
pub fn annotation(fault: &Fault, policy: &Policy, checkout: Option<&Path>) -> String {
    let command = match policy.severity(fault.code) {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let place = fault.source.as_ref().map_or(String::new(), |source| {
        let path = checkout.and_then(|checkout| within(checkout, source.file.path.as_ref()));
        let path = path.as_deref().unwrap_or(source.file.path.trim_start_matches("./"));
        format!("file={},line={},col={},", property(path), source.line(), source.column())
    });
    let hint = printable(&format!("hint: {}", fault.hint));
    let lines = [printable(&fault.message)].into_iter().chain(details(fault)).chain(policy.reason(fault.code));
    let message = lines.chain([hint]).collect::<Vec<_>>().join("\n");
    format!("::{command} {place}title={}::{}", fault.code, data(&message))
}

fn within(checkout: &Path, file: &Path) -> Option<String> {
    let (checkout, file) = (checkout.canonicalize().ok()?, file.canonicalize().ok()?);
    let parts: Vec<_> = file.strip_prefix(checkout).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}

/// The runner decodes these few escapes and no others.
fn escaped(text: &str, special: &[char]) -> String {
    let escape = |own: char| if special.contains(&own) { format!("%{:02X}", u32::from(own)) } else { own.into() };
    text.chars().map(escape).collect()
}

fn data(text: &str) -> String {
    escaped(text, &['%', '\r', '\n'])
}

fn property(text: &str) -> String {
    escaped(text, &['%', '\r', '\n', ':', ','])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::fault::{Code, Source, SourceFile};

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
