//! How `bake`, `merge`, `verify` and `kit check` tell their faults, and which of those fail the build.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use housegen::internal::Project;
use housegen::internal::{self, Policy, count};
use housegen::{Fault, Severity};

use crate::{Status, terminal};

#[derive(Args)]
#[command(next_help_heading = "Faults")]
pub struct VerdictArguments {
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

pub struct Verdict {
    policy: Policy,
    annotates: bool,
}

impl VerdictArguments {
    pub fn verdict(&self, project: &Project) -> Result<Verdict> {
        let annotates = self.annotations || (terminal::is_on_github() && !self.no_annotations);
        Ok(Verdict { policy: Policy::new(&self.deny, &self.allow)?.over(&project.policy), annotates })
    }
}

impl Verdict {
    /// For when stdout is a file that they would spoil.
    pub fn without_annotations(self) -> Self {
        Self { annotates: false, ..self }
    }

    /// For bad input.
    pub fn refuse(&self, faults: impl IntoIterator<Item = Fault>) -> Result<Status> {
        let faults = terminal::errors(faults);
        self.annotate(&faults)?;
        Ok(terminal::refuse(faults))
    }

    /// For work that was done.
    pub fn tell(&self, faults: &[Fault]) -> Result<Status> {
        terminal::faults(faults, &self.policy);
        self.annotate(faults)?;
        Ok(self.status(faults))
    }

    pub fn status(&self, faults: &[Fault]) -> Status {
        if self.policy.fails(faults) { Status::Faulty } else { Status::Done }
    }

    /// Such as "0 errors, 2 warnings".
    pub fn tally(&self, faults: &[Fault]) -> String {
        let of = |severity| faults.iter().filter(|fault| self.policy.severity(fault.code) == severity).count();
        format!("{}, {}", count(of(Severity::Error), "error"), count(of(Severity::Warning), "warning"))
    }

    fn annotate(&self, faults: &[Fault]) -> Result<()> {
        let checkout = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
        for fault in faults.iter().filter(|_| self.annotates) {
            terminal::result(internal::annotation(fault, &self.policy, checkout.as_deref()) + "\n")?;
        }
        Ok(())
    }
}
