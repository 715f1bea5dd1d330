//! `report.html`: one page with no scripts and no links out.

use std::fmt::{self, Display, Write};

use crate::encode::{CellSummary, LEVEL_NAMES};
use crate::fault::{Fault, count};
use crate::kit::Kit;
use crate::layout::Layout;

/// The page stays small enough to open; `faults.json` and `cell.json` have everything.
const MOST_PLACES: usize = 50;
const MOST_HOUSES: usize = 200;

/// Shows a value as text, whatever it holds.
struct Text<T>(T);

impl<T: Display> Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|character| match character {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(character)),
            _ => f.write_char(character),
        })
    }
}

pub fn page<'a>(
    kit: &Kit,
    cells: &[CellSummary],
    houses: impl Iterator<Item = (&'a str, &'a Layout)>,
    faults: &[Fault],
) -> Vec<u8> {
    let houses: Vec<_> = houses.collect();
    let page = fmt::from_fn(|f| {
        writeln!(f, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(f, "<meta name=\"viewport\" content=\"width=device-width\">\n<title>housegen report</title>")?;
        // Whatever line ends the checkout gave the style sheet.
        writeln!(f, "<style>\n{}</style>\n<h1>housegen report</h1>", include_str!("style.css").replace('\r', ""))?;
        writeln!(
            f,
            "<p>{} in {}, from the kit <b>{}</b>.</p>",
            count(houses.len(), "house"),
            count(cells.len(), "cell"),
            Text(&kit.name)
        )?;
        writeln!(f, "<h2>{}</h2>", if faults.is_empty() { "No faults" } else { "Faults" })?;
        faults.iter().try_for_each(|fault| write_fault(f, fault))?;
        write_budgets(f, cells)?;
        write_floor_plans(f, &houses)
    });
    page.to_string().into_bytes()
}

fn write_fault(f: &mut fmt::Formatter, fault: &Fault) -> fmt::Result {
    let severity = fault.severity();
    writeln!(
        f,
        "<article class=\"{severity}\">\n<p><b>{severity}</b> <code>{}</code> {}</p>",
        fault.code,
        Text(&fault.message)
    )?;
    if let Some(source) = &fault.source {
        writeln!(
            f,
            "<p>{}, line {}: <code>{}</code></p>",
            Text(source.file.name()),
            source.line(),
            Text(&source.field)
        )?;
    }
    writeln!(f, "<p>Hint: {}</p>", Text(&fault.hint))?;
    if !fault.places.is_empty() {
        writeln!(f, "<details><summary>{}</summary><ul>", count(fault.places.len(), "place"))?;
        for place in fault.places.iter().take(MOST_PLACES) {
            writeln!(f, "<li>{} at {:.1?}</li>", Text(&place.house), place.at)?;
        }
        writeln!(
            f,
            "{}</ul></details>",
            if fault.places.len() > MOST_PLACES { "<li>The rest are in faults.json.</li>" } else { "" }
        )?;
    }
    writeln!(f, "</article>")
}

fn write_budgets(f: &mut fmt::Formatter, cells: &[CellSummary]) -> fmt::Result {
    writeln!(f, "<h2>Cells</h2>\n<p>Each level's column is triangles a house.</p>")?;
    writeln!(f, "<table>\n<tr><th>cell<th>houses<th>rooms<th>boxes<th>draws near<th>{}", LEVEL_NAMES.join("<th>"))?;
    for CellSummary { id, counts, .. } in cells {
        let triangles = counts.triangles.map(|total| (total / counts.houses.max(1)).to_string()).join("<td>");
        writeln!(
            f,
            "<tr><td>{id}<td>{}<td>{}<td>{}<td>{}<td>{triangles}",
            counts.houses, counts.rooms, counts.boxes, counts.draws
        )?;
    }
    writeln!(f, "</table>")
}

fn write_floor_plans(f: &mut fmt::Formatter, houses: &[(&str, &Layout)]) -> fmt::Result {
    writeln!(
        f,
        "<h2>Floor plans</h2>\n<p>A letter is a room and an arrow a stair. # wall, o window, D door, . passage.</p>"
    )?;
    for (name, layout) in houses.iter().take(MOST_HOUSES) {
        writeln!(f, "<details><summary>{}</summary><pre>{}</pre></details>", Text(name), Text(layout))?;
    }
    if houses.len() > MOST_HOUSES {
        writeln!(f, "<p>The first {MOST_HOUSES} of {} houses.</p>", houses.len())?;
    }
    Ok(())
}
