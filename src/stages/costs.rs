//! Checks a baked cell against the triangle budget and the ceilings in the options.

use glam::Vec3;

use crate::input::kit::Level;
use crate::input::options::{Mode, Options};
use crate::stages::encode::{CellSummary, HouseCost};
use crate::stages::site::Site;
use crate::support::fault::{Code, Fault};

/// A fault for each house that is over the budget, and for each ceiling that the cell is over. `sites` are in the order
/// of the cell's houses.
pub fn faults(cell: &CellSummary, sites: &[&Site], options: &Options) -> Vec<Fault> {
    let mut faults = budget_faults(cell, sites, options);
    faults.extend(ceiling_faults(cell, sites, options));
    faults
}

fn budget_faults(cell: &CellSummary, sites: &[&Site], options: &Options) -> Vec<Fault> {
    let Some(budget) = options.budget else { return Vec::new() };
    let mut faults = Vec::new();
    for (site, house) in sites.iter().zip(&cell.houses) {
        // A house that cannot fit the budget is baked with the fewest triangles that it can have.
        let least = house.triangles[0];
        if least > budget {
            let name = &site.plan.name;
            let message = format!("{name:?} has {least} triangles at its plainest, and the budget is {budget}");
            let merging = if options.mode == Mode::Merged { "" } else { ", use merged mode" };
            let hint = format!("raise the budget to {least}{merging}, or give the house fewer rooms and windows");
            faults.push(at_house(site, Fault::new(Code::BudgetMissed, message, hint).at(&site.plan.source)));
        }
    }
    faults
}

/// A fault for each ceiling that the cell is over. Each points at the house that adds the most to that count.
fn ceiling_faults(cell: &CellSummary, sites: &[&Site], options: &Options) -> Vec<Fault> {
    let CellSummary { id, counts, .. } = *cell;
    let ceilings = options.ceilings;
    let mut faults = Vec::new();
    let mut check =
        |code, count: usize, ceiling: Option<usize>, what: &str, hint: &str, cost: &dyn Fn(&HouseCost) -> usize| {
            if let Some(most) = ceiling
                && count > most
                && let Some((costliest, _)) = sites.iter().zip(&cell.houses).max_by_key(|(_, house)| cost(house))
            {
                let message = format!("cell {id} has {count} {what}, and may have {most}");
                faults.push(at_house(costliest, Fault::new(code, message, hint)));
            }
        };

    let hint = "use merged mode, and give the kit fewer materials and leaves";
    check(Code::TooManyDraws, counts.draws, ceilings.draws, "draws near", hint, &|house| house.triangles[0]);

    for level in Level::ALL {
        let index = level as usize;
        let hint = match level {
            Level::Lod0 => "set `--budget`, or lighten the members that report.html lists",
            _ => "let the level start farther away, or give the members lighter models for it",
        };
        let mean = counts.triangles[index].div_ceil(counts.houses.max(1));
        let what = format!("triangles a house at {level}");
        check(Code::TooManyTriangles, mean, ceilings.triangles[index], &what, hint, &|house| house.triangles[index]);
    }

    let hint = "give the members fewer boxes, which are flush and have one `surface`";
    check(Code::TooManyBoxes, counts.boxes, ceilings.boxes, "collision boxes", hint, &|house| house.boxes);
    faults
}

/// Makes a fault point at the origin of a house, so that the report can show the house.
fn at_house(site: &Site, fault: Fault) -> Fault {
    Fault { places: vec![site.place(Vec3::ZERO)], ..fault }
}
