//! The lines of the summary that `bake` and `merge` print.

use std::path::Path;
use std::time::Instant;

use housegen::Summary;
use housegen::internal::{count, first_few, printable};

use crate::reporter::FaultReporter;

/// The most rebaked or removed cells that the summary names.
const MAX_CELLS_NAMED: usize = 8;
/// The most removed houses that the summary names.
const MAX_HOUSES_NAMED: usize = 100;
/// The least size of a cache that the summary mentions, in bytes.
const MIN_CACHE_MENTIONED: u64 = 10_000_000;

/// The summary's counts of houses, triangles and faults. The caller puts a verb before them, such as "Baked".
pub fn totals(summary: &Summary, out: &Path, started: Instant, reporter: &FaultReporter) -> String {
    format!(
        "{} with {} into {} of {} in {:.2} s, and wrote {}\n{} triangles a house, at most {} a cell; {}\n{}{}",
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
        cache_line(summary),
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

/// The summary's line about the cache. It is empty unless the cache is large.
fn cache_line(Summary { cache_bytes, .. }: &Summary) -> String {
    if *cache_bytes < MIN_CACHE_MENTIONED {
        return String::new();
    }
    format!("Its .housegen-cache takes another {}, which a game need not ship\n", indicatif::DecimalBytes(*cache_bytes))
}

/// The summary's line about the cells that were already up to date. It is empty if every cell was baked.
pub fn reuse_line(Summary { cells, baked, removed_cells, .. }: &Summary) -> String {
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
pub fn ground_line(Summary { tiles, baked_tiles, .. }: &Summary) -> String {
    let baked = count(baked_tiles.len(), "ground tile");
    match tiles - baked_tiles.len() {
        _ if baked_tiles.is_empty() => String::new(),
        0 => format!("Laid {baked}\n"),
        kept => format!("Laid {baked} ({}), and kept {kept} up to date\n", first_few(baked_tiles, MAX_CELLS_NAMED)),
    }
}

/// The summary's line about the detail that `--budget` gave up. It is empty if there is no budget.
pub fn budget_line(Summary { deviation, .. }: &Summary, budget: Option<usize>) -> String {
    let Some(budget) = budget else { return String::new() };
    let [mean, worst] = [deviation.mean, deviation.worst].map(|metres| metres * 100.0);
    let left_off = count(deviation.left_off, "decoration");
    format!(
        "The budget of {budget} moved a house's surface by up to {mean:.1} cm on average and a member by \
         {worst:.1} cm, and left off up to {left_off} a house\n"
    )
}
