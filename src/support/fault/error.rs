//! The error type for bad input: a list of faults.

use std::fmt;

use super::{Fault, Severity};

/// Every fault that was found in input which cannot be used. It derefs to a slice of them, and shows its errors.
#[derive(Clone, Debug, PartialEq)]
pub struct Faults(Vec<Fault>);

impl From<Vec<Fault>> for Faults {
    fn from(faults: Vec<Fault>) -> Self {
        Self(faults)
    }
}

impl std::ops::Deref for Faults {
    type Target = [Fault];

    fn deref(&self) -> &[Fault] {
        &self.0
    }
}

impl IntoIterator for Faults {
    type Item = Fault;
    type IntoIter = std::vec::IntoIter<Fault>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Faults {
    type Item = &'a Fault;
    type IntoIter = std::slice::Iter<'a, Fault>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

/// Shows each error on a line of its own, and leaves out warnings and notes.
impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let errors = self.iter().filter(|fault| fault.severity() == Severity::Error);
        f.write_str(&errors.map(Fault::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Faults {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::fault::Code;

    #[test]
    fn it_shows_its_errors_and_not_its_notes() {
        let faults = [(Code::BadValue, "a"), (Code::DefaultName, "b"), (Code::Syntax, "c")];
        let faults = Faults::from(faults.map(|(code, message)| Fault::new(code, message, "mend it")).to_vec());
        assert_eq!(faults.to_string(), "error[bad-value]: a (hint: mend it)\nerror[syntax]: c (hint: mend it)");
    }
}
