//! The section "Budgets": what the houses and the kit cost in triangles, draws and texture memory.

use std::cmp::Reverse;

use maud::{Markup, PreEscaped, html};

use super::context::{Context, ReportKind};
use super::text::{printable, thousands};
use crate::input::kit::{Level, Member};
use crate::stages::encode::{CellSummary, LEVEL_NAMES};
use crate::support::fault::Code;
use crate::support::sorted::StableSort;

/// The most rows in the table of cells.
const MAX_CELL_ROWS: usize = 50;
/// The most rows in the table of members, and in the table of textures.
const MAX_KIT_ROWS: usize = 12;

/// The content of the section. `kit_tables` is the HTML that [`kit_tables`] made.
pub fn section(cells: &[CellSummary], kind: ReportKind, kit_tables: &str) -> Markup {
    html! {
        @if let ReportKind::KitCheck { limits, .. } = kind {
            p.aside {
                "A square of wall may have " (thousands(limits.triangles)) " triangles, and other kinds in proportion. "
                "A texture may be " (limits.texture_side) " pixels a side. What is over is in orange."
            }
        }
        (cell_table(cells))
        (PreEscaped(kit_tables))
    }
}

/// The tables of the kit's costliest members and textures.
pub fn kit_tables(context: &Context) -> Markup {
    html! { (member_table(context)) (texture_table(context)) }
}

fn cell_table(cells: &[CellSummary]) -> Markup {
    let mut cells: Vec<&CellSummary> = cells.iter().collect();
    cells.stable_sort_by_key(|cell| Reverse(cell.counts.triangles[0]));
    let Some(largest) = cells.first().map(|cell| cell.counts.triangles[0]) else { return html! {} };
    let rows = html! {
        tr {
            @for column in ["cell", "houses", "rooms", "boxes", "draws near"] { th { (column) } }
            @for level in LEVEL_NAMES { th { (level) " a house" } }
            th { "triangles" }
            th {}
        }
        @for CellSummary { id, counts, .. } in cells.iter().take(MAX_CELL_ROWS) {
            tr {
                td { (id) }
                @for total in [counts.houses, counts.rooms, counts.boxes, counts.draws] { td { (thousands(total)) } }
                @for triangles in counts.triangles { td { (thousands(triangles / counts.houses.max(1))) } }
                td { (thousands(counts.triangles[0])) }
                (bar(counts.triangles[0], largest, false))
            }
        }
    };
    table("Cells", MAX_CELL_ROWS, cells.len(), rows)
}

fn member_table(context: &Context) -> Markup {
    let triangles = |member: &Member| member.model(Level::Lod0).triangles();
    let is_over_budget = |member: &Member| {
        let faults = context.faults.iter().filter(|fault| fault.code == Code::OverBudget);
        faults.flat_map(|fault| &fault.members).any(|place| place.member == member.spec.name)
    };
    let mut members: Vec<&Member> = context.bake.kit.members().iter().collect();
    members.sort_by_cached_key(|member| Reverse(triangles(member)));
    let Some(largest) = members.first().map(|member| triangles(member)) else { return html! {} };
    let rows = html! {
        tr { th { "member" } th { "kind" } th { "triangles" } th {} }
        @for member in members.iter().take(MAX_KIT_ROWS) {
            tr {
                td { (printable(&member.spec.name)) }
                td { (member.spec.kind) }
                td { (thousands(triangles(member))) }
                (bar(triangles(member), largest, is_over_budget(member)))
            }
        }
    };
    table("Members", MAX_KIT_ROWS, members.len(), rows)
}

fn texture_table(context: &Context) -> Markup {
    let kibibytes = |bytes: usize| format!("{} KiB", thousands(bytes.div_ceil(1024)));
    let is_oversized = |side| matches!(context.kind, ReportKind::KitCheck { limits, .. } if side > limits.texture_side);
    let mut images: Vec<_> = context.bake.kit.materials.images.iter().collect();
    images.stable_sort_by_key(|image| Reverse(image.decoded_len()));
    let Some(largest) = images.first().map(|image| image.decoded_len()) else { return html! {} };
    let rows = html! {
        tr { th { "texture" } th { "pixels" } th { "file" } th { "as RGBA with mip-maps" } th {} }
        @for image in images.iter().take(MAX_KIT_ROWS) {
            @let (width, height) = image.size.into();
            // The image's folder is left out, since it may differ from one machine to the next.
            @let file_name = image.name.rsplit(['/', '\\']).next().unwrap_or_default();
            tr {
                td { (printable(file_name)) }
                td { (width) " x " (height) }
                td { (kibibytes(image.bytes.len())) }
                // Mip-maps add a third to an image's memory.
                td { (kibibytes(image.decoded_len() * 4 / 3)) }
                (bar(image.decoded_len(), largest, is_oversized(width.max(height))))
            }
        }
    };
    table("Textures", MAX_KIT_ROWS, images.len(), rows)
}

/// A table under its heading. If there are more than `max_rows` things in `total`, the heading says so.
fn table(title: &str, max_rows: usize, total: usize, rows: Markup) -> Markup {
    html! {
        h3 { (title) " " small { @if total > max_rows { "the costliest " (max_rows) " of " (total) } } }
        div.scroll { table { (rows) } }
    }
}

/// A table cell with a bar that shows `value` as a share of `largest`. The bar is orange if `is_over_limit`.
fn bar(value: usize, largest: usize, is_over_limit: bool) -> Markup {
    let percent = 100 * value / largest.max(value).max(1);
    html! { td.bar { i class=[is_over_limit.then_some("over")] style={ "width:" (percent) "%" } {} } }
}
