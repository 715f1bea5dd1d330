//! What the houses and the kit cost: triangles, draws and texture memory.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use super::exhibits::Exhibitor;
use super::html::{Text, thousands};
use super::page::{Occasion, Page};
use crate::input::kit::{Level, Member};
use crate::stages::encode::{CellSummary, LEVEL_NAMES};
use crate::support::fault::Code;

/// Each table has the costliest.
const MOST_CELLS: usize = 50;
const MOST_ROWS: usize = 12;

fn triangles(member: &Member) -> usize {
    member.model(Level::Lod0).triangles()
}

/// A cell of a table, with a bar for `value`.
fn bar(value: usize, most: usize, is_over: bool) -> String {
    let class = if is_over { " class=\"over\"" } else { "" };
    format!("<td class=\"bar\"><i{class} style=\"width:{}%\"></i>", 100 * value / most.max(value).max(1))
}

fn heading(f: &mut Formatter, title: &str, shown: usize, all: usize) -> fmt::Result {
    let which = if all > shown { format!("the costliest {shown} of {all}") } else { String::new() };
    writeln!(f, "<h3>{title} <small>{which}</small></h3>\n<div class=\"scroll\"><table>")
}

impl Page<'_> {
    pub fn write_budgets(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "<section id=\"budgets\">\n<h2>Budgets</h2>")?;
        if let Occasion::KitCheck { limits, .. } = self.occasion {
            let (triangles, side) = (thousands(limits.triangles), limits.texture_side);
            write!(
                f,
                "<p class=\"aside\">A square of wall may have {triangles} triangles, and other kinds in proportion. "
            )?;
            writeln!(f, "A texture may be {side} pixels a side. What is over is in orange.</p>")?;
        }
        self.write_cells(f)?;
        writeln!(f, "{}</section>", self.exhibits.kit.tables)
    }

    fn write_cells(&self, f: &mut Formatter) -> fmt::Result {
        let mut cells: Vec<&CellSummary> = self.cells.iter().collect();
        cells.sort_by_key(|cell| Reverse(cell.counts.triangles[0]));
        let Some(most) = cells.first().map(|cell| cell.counts.triangles[0]) else { return Ok(()) };
        heading(f, "Cells", MOST_CELLS, cells.len())?;
        let levels = LEVEL_NAMES.map(|level| format!("<th>{level} a house")).concat();
        writeln!(f, "<tr><th>cell<th>houses<th>rooms<th>boxes<th>draws near{levels}<th>triangles<th>")?;
        for CellSummary { id, counts, .. } in cells.into_iter().take(MOST_CELLS) {
            let each = counts.triangles.map(|total| total / counts.houses.max(1));
            let numbers = [counts.houses, counts.rooms, counts.boxes, counts.draws].into_iter().chain(each);
            let numbers: Vec<_> = numbers.chain([counts.triangles[0]]).map(thousands).collect();
            writeln!(f, "<tr><td>{id}<td>{}{}", numbers.join("<td>"), bar(counts.triangles[0], most, false))?;
        }
        writeln!(f, "</table></div>")
    }
}

impl Exhibitor<'_> {
    pub fn write_heavy_members(&self, f: &mut Formatter) -> fmt::Result {
        let over = self.faults.iter().filter(|fault| fault.code == Code::OverBudget).flat_map(|fault| &fault.members);
        let is_over = |member: &Member| over.clone().any(|place| place.member == member.spec.name);
        let mut members: Vec<&Member> = self.bake.kit.members().iter().collect();
        members.sort_by_cached_key(|member| Reverse(triangles(member)));
        let Some(most) = members.first().map(|member| triangles(member)) else { return Ok(()) };
        heading(f, "Members", MOST_ROWS, members.len())?;
        writeln!(f, "<tr><th>member<th>kind<th>triangles<th>")?;
        for member in members.into_iter().take(MOST_ROWS) {
            let (name, kind, own) = (Text(&member.spec.name), member.spec.kind, triangles(member));
            writeln!(f, "<tr><td>{name}<td>{kind}<td>{}{}", thousands(own), bar(own, most, is_over(member)))?;
        }
        writeln!(f, "</table></div>")
    }

    pub fn write_textures(&self, f: &mut Formatter) -> fmt::Result {
        let mut images: Vec<_> = self.bake.kit.materials.images.iter().collect();
        images.sort_by_key(|image| Reverse(image.pixels.len()));
        let Some(most) = images.first().map(|image| image.pixels.len()) else { return Ok(()) };
        heading(f, "Textures", MOST_ROWS, images.len())?;
        writeln!(f, "<tr><th>texture<th>pixels<th>file<th>as RGBA with mip-maps<th>")?;
        let kibibytes = |bytes: usize| format!("{} KiB", thousands(bytes.div_ceil(1024)));
        for image in images.into_iter().take(MOST_ROWS) {
            let ((width, height), bytes) = (image.pixels.dimensions(), image.pixels.len());
            let is_over =
                matches!(self.occasion, Occasion::KitCheck { limits, .. } if width.max(height) > limits.texture_side);
            // The folder may be one of this machine's.
            let name = Text(image.name.rsplit(['/', '\\']).next().unwrap_or_default());
            let (file, memory) = (kibibytes(image.bytes.len()), kibibytes(bytes * 4 / 3));
            writeln!(f, "<tr><td>{name}<td>{width} x {height}<td>{file}<td>{memory}{}", bar(bytes, most, is_over))?;
        }
        writeln!(f, "</table></div>")
    }
}
