//! Which faults fail a build.

use std::collections::BTreeSet;

use crate::fault::{Code, Fault, Severity};
use crate::json::suggest;
use crate::words::Word;

const WARNINGS: &str = "warnings";

/// By default, errors fail a build and nothing else does. A policy changes no file that is written.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    denies_warnings: bool,
    denied: BTreeSet<Code>,
    allowed: BTreeSet<Code>,
}

/// Why the words do not make a policy.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PolicyError {
    #[error("there is no fault code {word:?}; {hint}")]
    Unknown { word: String, hint: String },
    #[error("`{0}` cannot be allowed: it is bad input, from which nothing can be made; mend the input")]
    BadInput(Code),
    #[error("`{0}` is both denied and allowed; keep one of the two")]
    Both(Code),
    #[error("warnings are allowed already; leave this out, or name one code")]
    AllWarnings,
}

impl Policy {
    /// From fault codes. `deny` may also hold `warnings`, to which `allow` then makes exceptions.
    pub fn new(deny: &[impl AsRef<str>], allow: &[impl AsRef<str>]) -> Result<Self, PolicyError> {
        let mut policy = Self::default();
        for word in deny.iter().map(AsRef::as_ref) {
            match word {
                WARNINGS => policy.denies_warnings = true,
                _ => drop(policy.denied.insert(code(word, Some(WARNINGS))?)),
            }
        }
        for word in allow.iter().map(AsRef::as_ref) {
            let code = if word == WARNINGS { Err(PolicyError::AllWarnings) } else { code(word, None) }?;
            if is_bad_input(code) {
                return Err(PolicyError::BadInput(code));
            } else if policy.denied.contains(&code) {
                return Err(PolicyError::Both(code));
            }
            policy.allowed.insert(code);
        }
        Ok(policy)
    }

    /// An error for what is denied, and at most a warning for what is allowed.
    pub fn severity(&self, code: Code) -> Severity {
        match code.severity() {
            own if self.allowed.contains(&code) => own.max(Severity::Warning),
            _ if self.denied.contains(&code) => Severity::Error,
            Severity::Warning if self.denies_warnings => Severity::Error,
            own => own,
        }
    }

    pub fn fails(&self, faults: &[Fault]) -> bool {
        faults.iter().any(|fault| self.severity(fault.code) == Severity::Error)
    }

    /// Says why a code does not have its own severity.
    pub fn reason(&self, code: Code) -> Option<String> {
        match self.severity(code) {
            severity if severity == code.severity() => None,
            Severity::Error if self.denied.contains(&code) => Some(format!("`--deny {code}` makes this an error")),
            Severity::Error => Some(format!("`--deny warnings` makes this an error; `--allow {code}` lets it pass")),
            _ => Some(format!("`--allow {code}` lets this error pass")),
        }
    }
}

fn code(word: &str, other_choice: Option<&'static str>) -> Result<Code, PolicyError> {
    Code::WORDS.iter().find(|(_, own)| *own == word).map(|&(code, _)| code).ok_or_else(|| {
        let useful = Code::WORDS.iter().filter(|(code, _)| !is_bad_input(*code)).map(|&(_, word)| word);
        PolicyError::Unknown { word: word.into(), hint: suggest(word, other_choice.into_iter().chain(useful)) }
    })
}

/// These stop a command before any policy is asked.
fn is_bad_input(code: Code) -> bool {
    (Code::Unreadable..=Code::BadModel).contains(&code)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn policy(deny: &[&str], allow: &[&str]) -> Result<Policy, PolicyError> {
        Policy::new(deny, allow)
    }

    #[test]
    fn a_code_outranks_the_rule_for_all_warnings() {
        use Severity::*;
        let codes = [Code::MissingElbow, Code::StandIn, Code::BlindSocket, Code::DefaultName];
        let severities = |deny, allow| codes.map(|code| policy(deny, allow).unwrap().severity(code));
        assert_eq!(severities(&[], &[]), [Error, Warning, Warning, Note]);
        assert_eq!(severities(&["warnings"], &["stand-in"]), [Error, Warning, Error, Note]);
        assert_eq!(severities(&["default-name"], &["missing-elbow"]), [Warning, Warning, Warning, Error]);
        assert_eq!(severities(&["warnings"], &["missing-elbow", "default-name"]), [Warning, Error, Error, Note]);
    }

    #[test]
    fn bad_input_is_just_what_the_manual_lists_as_such() {
        let manual = include_str!("../../docs/faults.md");
        let section = manual.split("\n## ").find(|section| section.starts_with("Bad input")).unwrap();
        let rows = section.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
        let listed: BTreeSet<&str> = rows.flat_map(|codes| codes.split([' ', ',', '`'])).collect();
        for &(code, word) in Code::WORDS {
            assert_eq!(policy(&[], &[word]).err(), listed.contains(word).then_some(PolicyError::BadInput(code)));
        }
    }
}
