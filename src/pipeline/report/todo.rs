//! The section "To do": the artist's list of the members that the kit lacks.

use std::cmp::Reverse;

use maud::{Markup, PreEscaped, html};

use super::context::{Context, ReportKind};
use super::html::{data_url, image, prose};
use super::shares::outline_area;
use super::text::{point, printable, size};
use crate::format::words::Word;
use crate::input::kit::Kind;
use crate::pipeline::render::MemberRenderer;
use crate::support::fault::{Fault, Severity, WantedMember, count};
use crate::support::sorted::{SortedMap, StableSort};

/// The most items that the list shows. Only a kit of whole roofs, in a town of many sizes, can lack more members.
const MAX_ITEMS: usize = 100;

/// One missing member.
struct Item<'f> {
    /// The first fault that asks for the member.
    fault: &'f Fault,
    wanted: &'f WantedMember,
    /// The number of places that need the member.
    uses: usize,
}

/// A fragment of HTML for each missing member. The key is the member's entry for the manifest.
type HtmlByEntry = SortedMap<String, String>;

/// The members that the faults ask for, with those that show most first.
fn items(faults: &[Fault]) -> Vec<Item<'_>> {
    let mut items: Vec<Item> = Vec::new();
    for fault in faults {
        let Some(wanted) = fault.wanted.as_deref() else { continue };
        // Two faults can ask for one member, if different things stand in for it.
        match items.iter_mut().find(|known| known.wanted.entry == wanted.entry) {
            Some(known) => known.uses += fault.places.len(),
            None => items.push(Item { fault, wanted, uses: fault.places.len() }),
        }
    }
    items.stable_sort_by_key(|item| Reverse((item.uses as f32 * outline_area(item.wanted.bounds().size())).to_bits()));
    items
}

/// Renders a fragment for each item that the list may show.
fn render_items(context: &Context, render: impl Fn(&WantedMember) -> Markup) -> HtmlByEntry {
    // A shard cannot tell which items will lead the list of the whole town.
    let limit = if context.bake.options.shard.is_some() { usize::MAX } else { MAX_ITEMS };
    let items = items(context.faults).into_iter().take(limit);
    items.map(|item| (item.wanted.entry_text(), render(item.wanted).into_string())).collect()
}

pub fn placeholder_links(context: &Context) -> HtmlByEntry {
    render_items(context, |wanted| {
        let name = printable(&wanted.file_name());
        let model = data_url("model/gltf-binary", &wanted.placeholder(&context.bake.kit));
        let kind = wanted.entry.get("kind").and_then(|kind| Kind::spelt(kind.as_str()?));
        html! {
            @if let Some(note) = kind.and_then(|kind| context.bake.kit.rejected_as(kind)) { p { (prose(&note)) "." } }
            a.button download=(name) href=(model) { "Download " (name) }
        }
    })
}

pub fn placeholder_pictures(context: &Context) -> HtmlByEntry {
    render_items(context, |wanted| {
        html! { figure.small { (image(&MemberRenderer::block_out(&wanted.mesh), "The placeholder, with its pivot")) } }
    })
}

pub fn section(faults: &[Fault], kind: ReportKind, links: &HtmlByEntry, pictures: &HtmlByEntry) -> Markup {
    let items = items(faults);
    if items.is_empty() {
        return html! { p.aside { "No member is missing." } };
    }
    html! {
        p.aside {
            (count(items.len(), "member")) " to make, with those that show most first. "
            "Save a placeholder beside the manifest, paste its entry into " code { "members" } ", and model over it."
        }
        ol {
            @for item in items.iter().take(MAX_ITEMS) { (card(item, kind, links, pictures)) }
        }
        @if items.len() > MAX_ITEMS { p.aside { "The other " (items.len() - MAX_ITEMS) " are in faults.json." } }
    }
}

fn card(&Item { fault, wanted, uses }: &Item, kind: ReportKind, links: &HtmlByEntry, pictures: &HtmlByEntry) -> Markup {
    let title = fault.query.as_deref().unwrap_or(&fault.message);
    let bounds = wanted.bounds();
    let entry = wanted.entry_text();
    let uses = match kind {
        ReportKind::KitCheck { .. } if uses == 0 => "other plans can need it".to_owned(),
        ReportKind::KitCheck { .. } => format!("{} in the street", count(uses, "place")),
        ReportKind::Bake => count(uses, "place"),
    };
    html! {
        li.card {
            div {
                h3 { (printable(title)) " " span.tag.error[fault.severity() == Severity::Error] { (uses) } }
                dl {
                    dt { "Size" }
                    dd {
                        b { (size(bounds)) } " along X, Y and Z, "
                        "from " (point(bounds.min)) " to " (point(bounds.max))
                    }
                    dt { "Pivot" }
                    dd { (printable(&wanted.pivot)) }
                    dt { "Entry" }
                    dd { pre { (printable(&entry)) } }
                }
                @if let Some(link) = links.get(&entry) { (PreEscaped(link)) }
            }
            @if let Some(picture) = pictures.get(&entry) { (PreEscaped(picture)) }
        }
    }
}
