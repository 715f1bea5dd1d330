//! `housegen bake`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use housegen::diff::Side;
use housegen::internal::{Project, godot, printable};
use housegen::{Bake, Shard, Watch};

use crate::arguments::{BodyArguments, Jobs, TownArguments, switch};
use crate::diff::DiffOutput;
use crate::options::OptionArguments;
use crate::project::ProjectArguments;
use crate::reporter::FaultArguments;
use crate::summary::{budget_line, ground_line, reuse_line, totals};
use crate::{Status, status_of, terminal, verify};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    town: TownArguments,
    /// The folder to bake into [default: the project's, or else out]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write nothing; print what a bake would change in the folder, and fail if anything would change
    #[arg(long, conflicts_with_all = ["verify", "pictures", "clean"])]
    check: bool,
    /// Bake again whenever a plan, the kit or the project is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// Bake every cell, even those that are up to date
    #[arg(long)]
    clean: bool,
    /// Put renders of the street and of each fault in report.html, which takes some seconds; or --no-pictures
    #[arg(long, overrides_with = "no_pictures")]
    pictures: bool,
    #[arg(long, hide = true)]
    no_pictures: bool,
    /// After the bake, walk a body into every room, as `housegen verify` does; or --no-verify
    #[arg(long, overrides_with = "no_verify")]
    verify: bool,
    #[arg(long, hide = true)]
    no_verify: bool,
    /// Bake only share I of N of the cells, for `housegen merge` to join; I runs from 1 to N, and 0 means N
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    options: OptionArguments,
    #[command(flatten)]
    body: BodyArguments,
    #[command(flatten)]
    faults: FaultArguments,
    #[command(flatten, next_help_heading = "Differences, with --check")]
    diff_output: DiffOutput,
}

fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text.split_once('/').and_then(|(number, of)| number.trim().parse().ok().zip(of.trim().parse().ok()));
    let shard = numbers.and_then(|(number, of)| Shard::new(number, of));
    shard.ok_or_else(|| format!("write it like 2/8, with I no more than N, and N from 1 to {}", u16::MAX))
}

pub fn run(arguments: &Arguments, project_flags: &ProjectArguments) -> Result<Status> {
    ensure!(
        arguments.check || !arguments.diff_output.is_given(),
        "--format, --json and --exact are for --check; add it"
    );
    let mut watch = Watch::default();
    loop {
        if let Some(file) = project_flags.file() {
            watch.add(&file);
        }
        let outcome = match project_flags.read() {
            Ok(project) => bake_once(arguments, &project, &mut watch),
            Err(faults) => arguments.faults.reporter(&Project::default())?.refuse(faults),
        };
        // If no file was read, only the flags can be at fault, and no save would mend them.
        if !arguments.watch || watch.is_empty() {
            return outcome;
        }
        status_of(outcome);
        terminal::remark("Watching for a save; Ctrl-C stops");
        terminal::remark(format!("\n{} changed", printable(&watch.wait().to_string_lossy())));
    }
}

/// Bakes or checks the town one time, and prints the result.
fn bake_once(arguments: &Arguments, project: &Project, watch: &mut Watch) -> Result<Status> {
    let started = Instant::now();
    let shape = arguments.body.shape(project)?;
    let reporter = arguments.faults.reporter(project)?;
    let out = arguments.out.as_ref().unwrap_or(&project.out);

    let mut options = arguments.options.apply_to(project.options.clone());
    options.kit = arguments.town.kit(project);
    options.clean = arguments.clean;
    options.body = shape;
    options.shard = arguments.shard;
    options.earlier = (!arguments.check).then(|| out.clone());
    let budget = options.budget;

    let plans = arguments.town.plans(project)?;
    let spinner = terminal::spinner("reading the plans and the kit");
    let prepared = if arguments.watch { watch.prepare(plans, options) } else { Bake::prepare(plans, options) };
    spinner.finish_and_clear();
    let bake = match prepared {
        Ok(bake) => bake,
        Err(faults) => return reporter.refuse(faults),
    };
    let progress = terminal::progress("baking", bake.cell_count());
    let on_cell = || {
        progress.inc(1);
        // The last cell may be done before the ground is, and the report comes after both.
        if Some(progress.position()) == progress.length() {
            progress.set_message("finishing");
        }
    };
    if arguments.check {
        let (diff, faults) = bake.check(out, on_cell)?;
        progress.finish_and_clear();
        // The diff already names each new fault, so faults are printed only if they fail the check, as they would fail
        // a bake.
        let reporter = if arguments.diff_output.is_text() { reporter } else { reporter.without_annotations() };
        let fault_status =
            if reporter.status(&faults) == Status::Done { Status::Done } else { reporter.report(&faults)? };
        let diff_status = arguments.diff_output.print(&diff, Side::Folder(out), Side::Bake(&bake))?;
        return Ok(fault_status.max(diff_status));
    }
    let has_pictures = switch(arguments.pictures, arguments.no_pictures, project.pictures);
    let summary = if has_pictures { bake.write_with_pictures(out, on_cell) } else { bake.write(out, on_cell) }?;
    progress.finish_and_clear();
    godot::exclude_from_import(out)?;

    let status = reporter.report(&summary.faults)?;
    let share = arguments.shard.map(|shard| format!("shard {shard}: ")).unwrap_or_default();
    let totals = totals(&summary, out, started, &reporter);
    let lines = [reuse_line(&summary), ground_line(&summary), budget_line(&summary, budget)].concat();
    terminal::summary(format!("Baked {share}{totals}{lines}"))?;
    if !switch(arguments.verify, arguments.no_verify, project.verify) {
        return Ok(status);
    }
    Ok(status.max(verify::report(&verify::walk(out, shape)?, &reporter)?))
}
