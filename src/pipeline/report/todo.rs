//! The artist's to-do list: the members that the kit lacks.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use super::exhibits::Exhibitor;
use super::html::{Text, data_url, image, point, size};
use super::page::{Occasion, Page};
use crate::pipeline::render::Studio;
use crate::support::fault::{Fault, Severity, Wanted, count};

/// Only a kit of whole roofs, in a town of many sizes, can lack more.
pub const MOST_ITEMS: usize = 100;

pub struct Item<'f> {
    fault: &'f Fault,
    pub wanted: &'f Wanted,
    uses: usize,
}

/// The most used first.
pub fn items(faults: &[Fault]) -> Vec<Item<'_>> {
    let mut items: Vec<Item> = Vec::new();
    for (fault, wanted) in faults.iter().filter_map(|fault| Some((fault, &**fault.wanted.as_ref()?))) {
        // One member can be lacking in two faults, where different things stand in for it.
        match items.iter_mut().find(|known| known.wanted.entry == wanted.entry) {
            Some(known) => known.uses += fault.places.len(),
            None => items.push(Item { fault, wanted, uses: fault.places.len() }),
        }
    }
    items.sort_by_key(|item| Reverse(item.uses));
    items
}

impl Page<'_> {
    pub fn write_to_do(&self, f: &mut Formatter) -> fmt::Result {
        let items = items(self.faults);
        writeln!(f, "<section id=\"to-do\">\n<h2>To do</h2>")?;
        if items.is_empty() {
            return writeln!(f, "<p class=\"aside\">No member is missing.</p>\n</section>");
        }
        writeln!(
            f,
            "<p class=\"aside\">{} to make, the most used first. Save a placeholder beside the manifest, paste its \
             entry into <code>members</code>, and model over it.</p>\n<ol>",
            count(items.len(), "member")
        )?;
        items.iter().take(MOST_ITEMS).try_for_each(|item| self.write_item(f, item))?;
        writeln!(f, "</ol>")?;
        if items.len() > MOST_ITEMS {
            writeln!(f, "<p class=\"aside\">The other {} are in faults.json.</p>", items.len() - MOST_ITEMS)?;
        }
        writeln!(f, "</section>")
    }

    fn write_item(&self, f: &mut Formatter, &Item { fault, wanted, uses }: &Item) -> fmt::Result {
        let (title, bounds) = (fault.query.as_deref().unwrap_or(&fault.message), wanted.bounds());
        let uses = match (self.occasion, uses) {
            (Occasion::KitCheck { .. }, 0) => "other plans can need it".to_owned(),
            (Occasion::KitCheck { .. }, _) => format!("{} in the street", count(uses, "place")),
            _ => count(uses, "place"),
        };
        let class = if fault.severity() == Severity::Error { "tag error" } else { "tag" };
        writeln!(f, "<li class=\"card\"><div>\n<h3>{} <span class=\"{class}\">{uses}</span></h3>", Text(title))?;
        write!(f, "<dl><dt>Size<dd><b>{}</b> along X, Y and Z, ", size(bounds))?;
        writeln!(f, "from {} to {}", point(bounds.min), point(bounds.max))?;
        writeln!(f, "<dt>Pivot<dd>{}", Text(&wanted.pivot))?;
        writeln!(f, "<dt>Entry<dd><pre>{}</pre></dl>", Text(wanted.entry_text()))?;
        writeln!(f, "{}</li>", self.exhibits.placeholders.get(&wanted.entry_text()).map_or("</div>", String::as_str))
    }
}

impl Exhibitor<'_> {
    /// The end of an item.
    pub fn write_placeholder(&self, f: &mut Formatter, wanted: &Wanted, has_picture: bool) -> fmt::Result {
        let (name, bytes) = (Text(wanted.file_name()), wanted.placeholder(&self.bake.kit));
        let link = data_url("model/gltf-binary", &bytes);
        writeln!(f, "<a class=\"button\" download=\"{name}\" href=\"{link}\">Download {name}</a>\n</div>")?;
        if has_picture {
            let picture = Studio::block_out(&wanted.mesh);
            writeln!(f, "<figure class=\"small\">{}</figure>", image(&picture, "The placeholder, with its pivot"))?;
        }
        Ok(())
    }
}
