//! `housegen bake`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use housegen::diff::Side;
use housegen::internal::Project;
use housegen::internal::{count, first_few, godot, printable};
use housegen::{Bake, Shard, Summary, Watch};

use crate::arguments::{BodyArguments, Jobs, TownArguments, switch};
use crate::diff::DiffOutput;
use crate::options::OptionArguments;
use crate::project::ProjectArguments;
use crate::reporter::{FaultArguments, FaultReporter};
use crate::{Status, status_of, terminal, verify};

/// The most rebaked or removed cells that the summary names.
const MAX_CELLS_NAMED: usize = 8;
/// The most removed houses that the summary names.
const MAX_HOUSES_NAMED: usize = 100;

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
    options.earlier = (!arguments.check && !arguments.clean).then(|| out.clone());
    let budget = options.budget;

    let plans = arguments.town.plans(project)?;
    let prepared = if arguments.watch { watch.prepare(plans, options) } else { Bake::prepare(plans, options) };
    let bake = match prepared {
        Ok(bake) => bake,
        Err(faults) => return reporter.refuse(faults),
    };
    let progress = terminal::progress("baking", bake.cell_count());
    let on_cell = || progress.inc(1);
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

/// The summary's counts of houses, triangles and faults. The caller puts a verb before them, such as "Baked".
pub fn totals(summary: &Summary, out: &Path, started: Instant, reporter: &FaultReporter) -> String {
    format!(
        "{} with {} into {} of {} in {:.2} s, and wrote {}\n{} triangles a house, at most {} a cell; {}\n{}",
        count(summary.houses, "house"),
        count(summary.rooms, "room"),
        count(summary.cells, "cell"),
        out.display(),
        started.elapsed().as_secs_f64(),
        indicatif::DecimalBytes(summary.bytes_written),
        summary.triangles / summary.houses.max(1),
        count(summary.draws, "draw"),
        reporter.tally(&summary.faults),
        removal_line(summary),
    )
}

/// The summary's line about the houses and cells that were removed. It is empty if none were.
fn removal_line(Summary { removed_cells, removed_houses, .. }: &Summary) -> String {
    let mut parts = Vec::new();
    if !removed_houses.is_empty() {
        let names = printable(&first_few(removed_houses, MAX_HOUSES_NAMED));
        parts.push(format!("{} ({names})", count(removed_houses.len(), "house")));
    }
    if !removed_cells.is_empty() {
        parts.push(format!("{} ({})", count(removed_cells.len(), "cell"), first_few(removed_cells, MAX_CELLS_NAMED)));
    }
    if parts.is_empty() { String::new() } else { format!("Removed {}\n", parts.join(" and ")) }
}

/// The summary's line about the cells that were already up to date. It is empty if every cell was baked.
fn reuse_line(Summary { cells, baked, removed_cells, .. }: &Summary) -> String {
    match cells - baked.len() {
        0 => String::new(),
        kept if baked.is_empty() && !removed_cells.is_empty() => format!("Kept {} up to date\n", count(kept, "cell")),
        _ if baked.is_empty() => "Every cell was up to date\n".into(),
        kept => format!(
            "Rebaked {} ({}), and kept {kept} up to date\n",
            count(baked.len(), "cell"),
            first_few(baked, MAX_CELLS_NAMED)
        ),
    }
}

/// The summary's line about the ground. It is empty if no tile was baked.
fn ground_line(Summary { tiles, baked_tiles, .. }: &Summary) -> String {
    let baked = count(baked_tiles.len(), "ground tile");
    match tiles - baked_tiles.len() {
        _ if baked_tiles.is_empty() => String::new(),
        0 => format!("Laid {baked}\n"),
        kept => format!("Laid {baked} ({}), and kept {kept} up to date\n", first_few(baked_tiles, MAX_CELLS_NAMED)),
    }
}

/// The summary's line about the detail that `--budget` gave up. It is empty if there is no budget.
fn budget_line(Summary { deviation, .. }: &Summary, budget: Option<usize>) -> String {
    let Some(budget) = budget else { return String::new() };
    let [mean, worst] = [deviation.mean, deviation.worst].map(|metres| metres * 100.0);
    let left_off = count(deviation.left_off, "decoration");
    format!(
        "The budget of {budget} moved a house's surface by up to {mean:.1} cm on average and a member by \
         {worst:.1} cm, and left off up to {left_off} a house\n"
    )
}
