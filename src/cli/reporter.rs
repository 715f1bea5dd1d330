//! How `bake`, `merge`, `verify` and `kit check` print their faults, and which faults make the command fail.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use housegen::internal::{self, Policy, Project, count};
use housegen::{Fault, Severity};

use crate::{Status, terminal};

#[derive(Args)]
#[command(next_help_heading = "Faults")]
pub struct FaultArguments {
    /// Fail on all `warnings`, or on a fault code such as `stand-in`; repeat it, or use commas
    #[arg(long, value_name = "warnings|CODE", value_delimiter = ',')]
    deny: Vec<String>,
    /// Do not fail on `warnings`, or on a fault code; bad input always fails
    #[arg(long, value_name = "warnings|CODE", value_delimiter = ',')]
    allow: Vec<String>,
    /// Print GitHub annotations to stdout [default: on under GitHub Actions]
    #[arg(long, overrides_with = "no_annotations")]
    annotations: bool,
    /// Print no annotations, even under GitHub Actions
    #[arg(long)]
    no_annotations: bool,
}

/// Prints a command's faults, and decides its exit status from them.
pub struct FaultReporter {
    policy: Policy,
    /// Whether each fault is also printed to stdout as a GitHub annotation.
    annotates: bool,
}

impl FaultArguments {
    pub fn reporter(&self, project: &Project) -> Result<FaultReporter> {
        let annotates = self.annotations || (terminal::is_on_github() && !self.no_annotations);
        Ok(FaultReporter { policy: Policy::new(&self.deny, &self.allow)?.over(&project.policy), annotates })
    }
}

impl FaultReporter {
    /// Turns annotations off, for when stdout carries a document that they would spoil.
    pub fn without_annotations(self) -> Self {
        Self { annotates: false, ..self }
    }

    /// Prints the errors that were found in bad input, and returns [`Status::Refused`].
    pub fn refuse(&self, faults: impl IntoIterator<Item = Fault>) -> Result<Status> {
        let faults = terminal::errors(faults);
        self.annotate(&faults)?;
        Ok(terminal::refuse(faults))
    }

    /// Prints the faults of work that was done, and returns the exit status that they call for.
    pub fn report(&self, faults: &[Fault]) -> Result<Status> {
        terminal::faults(faults, &self.policy);
        self.annotate(faults)?;
        Ok(self.status(faults))
    }

    pub fn status(&self, faults: &[Fault]) -> Status {
        if self.policy.fails(faults) { Status::Faulty } else { Status::Done }
    }

    /// Counts the faults in words, such as "0 errors, 2 warnings".
    pub fn tally(&self, faults: &[Fault]) -> String {
        let count_of = |severity| faults.iter().filter(|fault| self.policy.severity(fault.code) == severity).count();
        format!("{}, {}", count(count_of(Severity::Error), "error"), count(count_of(Severity::Warning), "warning"))
    }

    fn annotate(&self, faults: &[Fault]) -> Result<()> {
        if !self.annotates {
            return Ok(());
        }
        let checkout = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
        for fault in faults {
            terminal::result(internal::annotation(fault, &self.policy, checkout.as_deref()) + "\n")?;
        }
        Ok(())
    }
}
