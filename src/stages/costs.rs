//! Holds a baked cell to the budget and the ceilings that it was given.

use glam::Vec3;

use crate::input::kit::Level;
use crate::input::options::{Mode, Options};
use crate::stages::encode::{CellSummary, HouseCost};
use crate::stages::site::Site;
use crate::support::fault::{Code, Fault};

pub fn faults(cell: &CellSummary, sites: &[&Site], options: &Options) -> Vec<Fault> {
    let at = |site: &Site, fault: Fault| Fault { places: vec![site.place(Vec3::ZERO)], ..fault };
    let (mut faults, counts, houses) = (Vec::new(), cell.counts, || sites.iter().zip(&cell.houses));
    for (site, house) in houses() {
        let (least, plan) = (house.triangles[0], &site.plan);
        let Some(budget) = options.budget.filter(|&budget| least > budget) else { continue };
        let message = format!("{:?} has {least} triangles at its plainest, and the budget is {budget}", plan.name);
        let merging = if options.mode == Mode::Merged { "" } else { ", use merged mode" };
        let hint = format!("raise the budget to {least}{merging}, or give the house fewer rooms and windows");
        faults.push(at(site, Fault::new(Code::BudgetMissed, message, hint).at(&plan.source)));
    }

    let (id, ceilings) = (cell.id, options.ceilings);
    let mut hold =
        |code, count: usize, ceiling: Option<usize>, what: &str, hint: &str, cost: &dyn Fn(&HouseCost) -> usize| {
            let Some(most) = ceiling.filter(|&most| count > most) else { return };
            let fault = Fault::new(code, format!("cell {id} has {count} {what}, and may have {most}"), hint);
            faults.extend(houses().max_by_key(|(_, house)| cost(house)).map(|(costliest, _)| at(costliest, fault)));
        };
    let hint = "use merged mode, and give the kit fewer materials and leaves";
    hold(Code::TooManyDraws, counts.draws, ceilings.draws, "draws near", hint, &|house| house.triangles[0]);
    for (level, index) in Level::ALL.map(|level| (level, level as usize)) {
        let hint = match level {
            Level::Lod0 => "set `--budget`, or lighten the members that report.html lists",
            _ => "let the level start farther away, or give the members lighter models for it",
        };
        let (mean, what) =
            (counts.triangles[index].div_ceil(counts.houses.max(1)), format!("triangles a house at {level}"));
        hold(Code::TooManyTriangles, mean, ceilings.triangles[index], &what, hint, &|house| house.triangles[index]);
    }
    let hint = "give the members fewer boxes, which are flush and have one `surface`";
    hold(Code::TooManyBoxes, counts.boxes, ceilings.boxes, "collision boxes", hint, &|house| house.boxes);
    faults
}
