//! Which faults fail a build.

use crate::format::words::Word;
use crate::input::json::suggest;
use crate::support::fault::{Code, Fault, Severity};
use crate::support::sorted::SortedMap;

/// The word that stands for every warning in `deny` and `allow`.
pub const WARNINGS: &str = "warnings";

/// The fault codes that the user has denied or allowed. By default, errors fail a build and nothing else does.
/// A policy changes no file that is written.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// The ruling on each code. The key `None` stands for all warnings.
    rulings: SortedMap<Option<Code>, Ruling>,
}

/// Whether a code is denied or allowed, and where that was said.
#[derive(Clone, Copy, Debug)]
struct Ruling {
    denies: bool,
    /// Whether the ruling comes from the project file, and not from a flag.
    is_inherited: bool,
}

/// Why the words in `deny` and `allow` do not make a policy.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PolicyError {
    #[error("there is no fault code {word:?}; {hint}")]
    Unknown { word: String, hint: String },
    #[error("`{0}` cannot be allowed: it is bad input, from which nothing can be made; mend the input")]
    BadInput(Code),
    #[error("`{0}` is both denied and allowed; keep one of the two")]
    Both(String),
}

impl Policy {
    /// Makes a policy from lists of fault codes. The word `warnings` stands for every warning that is not named itself.
    pub fn new(deny: &[impl AsRef<str>], allow: &[impl AsRef<str>]) -> Result<Self, PolicyError> {
        let mut policy = Self::default();
        for word in deny {
            policy.rule(word.as_ref(), true)?;
        }
        for word in allow {
            policy.rule(word.as_ref(), false)?;
        }
        Ok(policy)
    }

    /// Denies or allows the code that `word` names.
    pub(crate) fn rule(&mut self, word: &str, denies: bool) -> Result<(), PolicyError> {
        let word = word.trim().to_lowercase();
        let subject = if word == WARNINGS { None } else { Some(code(&word)?) };
        if let Some(code) = subject.filter(|&code| !denies && is_bad_input(code)) {
            return Err(PolicyError::BadInput(code));
        }
        match self.rulings.insert(subject, Ruling { denies, is_inherited: false }) {
            Some(earlier) if earlier.denies != denies => Err(PolicyError::Both(word)),
            _ => Ok(()),
        }
    }

    /// The words that are worth denying or allowing: `warnings`, and every code but those for bad input.
    pub fn words() -> impl Iterator<Item = &'static str> {
        let useful = Code::WORDS.iter().filter(|(code, _)| !is_bad_input(*code));
        [WARNINGS].into_iter().chain(useful.map(|&(_, word)| word))
    }

    /// Adds a project's rulings on the words that this policy has no ruling on.
    pub fn over(mut self, project: &Self) -> Self {
        for (&subject, &ruling) in &project.rulings {
            self.rulings.entry(subject).or_insert(Ruling { is_inherited: true, ..ruling });
        }
        self
    }

    /// The ruling that applies to a code, with its key. A ruling on the code itself outranks one on all warnings.
    fn ruling(&self, code: Code) -> Option<(Option<Code>, Ruling)> {
        let ruling_on = |subject| Some((subject, *self.rulings.get(&subject)?));
        match ruling_on(Some(code)) {
            None if code.severity() == Severity::Warning => ruling_on(None),
            ruling => ruling,
        }
    }

    /// A code's severity under this policy. A denied code is an error, and an allowed code is at most a warning.
    pub fn severity(&self, code: Code) -> Severity {
        match self.ruling(code) {
            Some((_, ruling)) if ruling.denies => Severity::Error,
            Some(_) => code.severity().max(Severity::Warning),
            None => code.severity(),
        }
    }

    pub fn fails(&self, faults: &[Fault]) -> bool {
        faults.iter().any(|fault| self.severity(fault.code) == Severity::Error)
    }

    /// A sentence that says why this policy changes a code's severity, if it does.
    pub fn reason(&self, code: Code) -> Option<String> {
        let (subject, ruling) = self.ruling(code).filter(|_| self.severity(code) != code.severity())?;
        let verb = if ruling.denies { "deny" } else { "allow" };
        let word = subject.map_or(WARNINGS.into(), |code| code.to_string());
        let cause = if ruling.is_inherited {
            format!("`{word}` in the project's `{verb}`")
        } else {
            format!("`--{verb} {word}`")
        };
        Some(match (ruling.denies, subject) {
            (true, Some(_)) => format!("{cause} makes this an error"),
            (true, None) => format!("{cause} makes this an error; `--allow {code}` lets it pass"),
            (false, _) => format!("{cause} lets this error pass"),
        })
    }
}

fn code(word: &str) -> Result<Code, PolicyError> {
    let found = Code::WORDS.iter().find(|(_, spelling)| *spelling == word).map(|&(code, _)| code);
    found.ok_or_else(|| PolicyError::Unknown { word: word.into(), hint: suggest(word, Policy::words()) })
}

/// Whether a code is for bad input, which stops a command before any policy is consulted.
fn is_bad_input(code: Code) -> bool {
    (Code::Unreadable..=Code::BadModel).contains(&code)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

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
    fn flags_override_a_project_word_by_word() {
        let project = policy(&["warnings", "default-name"], &["missing-elbow"]).unwrap();
        let both = policy(&["missing-elbow"], &["warnings"]).unwrap().over(&project);
        let severities = [Code::MissingElbow, Code::StandIn, Code::DefaultName].map(|code| both.severity(code));
        assert_eq!(severities, [Severity::Error, Severity::Warning, Severity::Error]);
        assert_eq!(
            both.reason(Code::DefaultName).unwrap(),
            "`default-name` in the project's `deny` makes this an error"
        );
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
