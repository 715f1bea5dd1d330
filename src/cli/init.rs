//! `housegen init`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use housegen::internal::{init, printable};

use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// The folder to start the project in; no file there is replaced
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(Arguments { dir }: &Arguments) -> Result<Status> {
    let started = init::start(dir)?;
    let inside = started.files.iter().filter(|path| **path != started.workflow);
    let top_level_names: BTreeSet<_> = inside.filter_map(|path| Some(path.iter().next()?.to_string_lossy())).collect();
    let top_level_names = Vec::from_iter(top_level_names).join(", ");
    let folder = printable(&dir.to_string_lossy());
    let workflow = printable(&started.workflow.to_string_lossy());
    let to_do = if started.has_install_url { "" } else { "; set HOUSEGEN_GIT in it to the URL that you install from" };
    terminal::summary(format!(
        "Started a project in {folder}: {top_level_names}\nIts CI workflow is {workflow}{to_do}\n\
         Next, in that folder: housegen bake, and commit it all\n"
    ))?;
    Ok(Status::Done)
}
