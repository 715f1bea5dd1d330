//! `housegen bake`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use housegen::diff::Side;
use housegen::internal::Project;
use housegen::internal::{count, first_few, printable};
use housegen::{Bake, Shard, Summary, Watch};

use crate::arguments::{BodyArguments, Jobs, TownArguments, switch};
use crate::diff::Telling;
use crate::options::OptionArguments;
use crate::project::ProjectArguments;
use crate::verdict::{Verdict, VerdictArguments};
use crate::{Status, status_of, terminal, verify};

/// Cells that are named, of those that were baked again.
const MOST_NAMED: usize = 8;
/// Houses that are named, of those that were removed.
const MOST_REMOVED: usize = 100;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    town: TownArguments,
    /// The folder to bake into [default: the project's, else out]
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
    verdict: VerdictArguments,
    #[command(flatten, next_help_heading = "Differences, with --check")]
    telling: Telling,
}

fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text.split_once('/').and_then(|(number, of)| number.trim().parse().ok().zip(of.trim().parse().ok()));
    let shard = numbers.and_then(|(number, of)| Shard::new(number, of));
    shard.ok_or_else(|| format!("write it like 2/8, with I no more than N, and N from 1 to {}", u16::MAX))
}

pub fn run(arguments: &Arguments, project: &ProjectArguments) -> Result<Status> {
    ensure!(arguments.check || !arguments.telling.is_given(), "--format, --json and --exact are for --check; add it");
    let mut watch = Watch::default();
    loop {
        project.file().iter().for_each(|file| watch.add(file));
        let outcome = match project.read() {
            Ok(project) => once(arguments, &project, &mut watch),
            Err(faults) => arguments.verdict.verdict(&Project::default())?.refuse(faults),
        };
        // With only the flags to blame, no save would mend it.
        if !arguments.watch || watch.is_empty() {
            return outcome;
        }
        status_of(outcome);
        terminal::remark("Watching for a save; Ctrl-C stops");
        terminal::remark(format!("\n{} changed", printable(&watch.wait().to_string_lossy())));
    }
}

fn once(arguments: &Arguments, project: &Project, watch: &mut Watch) -> Result<Status> {
    let (started, shape, verdict) =
        (Instant::now(), arguments.body.shape(project)?, arguments.verdict.verdict(project)?);
    let mut options = arguments.options.over(project.options.clone());
    (options.kit, options.clean, options.body) = (arguments.town.kit(project), arguments.clean, shape);
    options.shard = arguments.shard;
    let (out, budget) = (arguments.out.as_ref().unwrap_or(&project.out), options.budget);
    options.earlier = (!arguments.check && !arguments.clean).then(|| out.clone());
    let plans = arguments.town.plans(project)?;
    let bake = match if arguments.watch { watch.prepare(plans, options) } else { Bake::prepare(plans, options) } {
        Ok(bake) => bake,
        Err(faults) => return verdict.refuse(faults),
    };
    let progress = terminal::progress("baking", bake.cell_count());
    let on_cell = || progress.inc(1);
    if arguments.check {
        let (diff, faults) = bake.check(out, on_cell)?;
        progress.finish_and_clear();
        // The differences name what is new. Errors fail a check as they do a bake, and must be told.
        let verdict = if arguments.telling.is_text() { verdict } else { verdict.without_annotations() };
        let told = if verdict.status(&faults) == Status::Done { Status::Done } else { verdict.tell(&faults)? };
        return Ok(told.max(arguments.telling.tell(&diff, Side::Folder(out), Side::Bake(&bake))?));
    }
    let has_pictures = switch(arguments.pictures, arguments.no_pictures, project.pictures);
    let summary = if has_pictures { bake.write_with_pictures(out, on_cell) } else { bake.write(out, on_cell) }?;
    progress.finish_and_clear();

    let status = verdict.tell(&summary.faults)?;
    let share = arguments.shard.map(|shard| format!("shard {shard}: ")).unwrap_or_default();
    let outline = outline(&summary, out, started, &verdict);
    terminal::summary(format!("Baked {share}{outline}{}{}", reuse(&summary), cost(&summary, budget)))?;
    if !switch(arguments.verify, arguments.no_verify, project.verify) {
        return Ok(status);
    }
    Ok(status.max(verify::tell(&verify::walk(out, shape)?, &verdict)?))
}

/// The rest of a sentence that starts with what was done.
pub fn outline(summary: &Summary, out: &Path, started: Instant, verdict: &Verdict) -> String {
    format!(
        "{} with {} into {} of {} in {:.2} s\n{} triangles a house, at most {} a cell; {}\n{}",
        count(summary.houses, "house"),
        count(summary.rooms, "room"),
        count(summary.cells, "cell"),
        out.display(),
        started.elapsed().as_secs_f64(),
        summary.triangles / summary.houses.max(1),
        count(summary.draws, "draw"),
        verdict.tally(&summary.faults),
        removal(summary),
    )
}

fn removal(Summary { removed_cells, removed_houses, .. }: &Summary) -> String {
    let mut parts = Vec::new();
    if !removed_houses.is_empty() {
        let names = printable(&first_few(removed_houses, MOST_REMOVED));
        parts.push(format!("{} ({names})", count(removed_houses.len(), "house")));
    }
    if !removed_cells.is_empty() {
        parts.push(format!("{} ({})", count(removed_cells.len(), "cell"), first_few(removed_cells, MOST_NAMED)));
    }
    if parts.is_empty() { String::new() } else { format!("Removed {}\n", parts.join(" and ")) }
}

fn reuse(Summary { cells, baked, removed_cells, .. }: &Summary) -> String {
    match cells - baked.len() {
        0 => String::new(),
        kept if baked.is_empty() && !removed_cells.is_empty() => format!("Kept {} up to date\n", count(kept, "cell")),
        _ if baked.is_empty() => "Every cell was up to date\n".into(),
        kept => format!(
            "Rebaked {} ({}), and kept {kept} up to date\n",
            count(baked.len(), "cell"),
            first_few(baked, MOST_NAMED)
        ),
    }
}

fn cost(Summary { deviation, .. }: &Summary, budget: Option<usize>) -> String {
    let Some(budget) = budget else { return String::new() };
    let [mean, worst] = [deviation.mean, deviation.worst].map(|metres| metres * 100.0);
    let left_off = count(deviation.left_off, "decoration");
    format!(
        "The budget of {budget} moved a house's surface by up to {mean:.1} cm on average and a member by \
         {worst:.1} cm, and left off up to {left_off} a house\n"
    )
}
