//! A diff as one HTML file, with no scripts and nothing to fetch.

use maud::{Markup, html};

use super::pictures::{self, Side, SideRenderer, Viewpoint};
use super::{Change, Diff, Topic};
use crate::pipeline::report::html::{document, figure, image};
use crate::pipeline::report::printable;
use crate::support::sorted::SortedSet;

/// The most houses that the page has pictures of. Each takes about a second and 100 kB.
const MAX_DRAWN_HOUSES: usize = 12;

impl Diff {
    /// The diff as a web page, with pictures of the first houses that changed.
    ///
    /// A side has pictures only if its binary files are at hand.
    pub fn html(&self, old: Side, new: Side) -> String {
        let renderers = [old, new].map(SideRenderer::new);
        let mut drawn = SortedSet::new();
        let main = html! {
            @for changes in self.changes.chunk_by(|a, b| a.topic == b.topic) {
                section {
                    h2 { (format!("{:?}s", changes[0].topic)) }
                    @for change in changes { (self.change_html(change, &renderers, &mut drawn)) "\n" }
                }
            }
        };
        document("housegen diff", html! { h1 { (self.tally()) } }, main)
    }

    /// One change, with pictures of a house that it touches. A house that is not yet in `drawn` is preferred.
    fn change_html<'d>(
        &self,
        change: &'d Change,
        renderers: &[SideRenderer; 2],
        drawn: &mut SortedSet<&'d str>,
    ) -> Markup {
        let Some(first) = change.houses.first() else { return html! { p { (printable(&change.text)) } } };
        let house = change.houses.iter().find(|house| !drawn.contains(house.as_str())).unwrap_or(first);
        let has_pictures = drawn.len() < MAX_DRAWN_HOUSES;
        if has_pictures {
            drawn.insert(house);
        }
        html! {
            article.change {
                h3 { (printable(&change.text)) }
                @if change.topic == Topic::Member { p.aside { "In " (printable(&change.houses.join(", "))) "." } }
                @if has_pictures { (self.pictures_html(house, renderers)) }
            }
        }
    }

    /// Pairs of pictures of a house, before and after.
    fn pictures_html(&self, house: &str, renderers: &[SideRenderer; 2]) -> Markup {
        let cells = self.cells.get(house).copied().unwrap_or_default();
        let usable_renderers = [0, 1].map(|side| {
            let renderer = &renderers[side];
            cells[side].is_some_and(|cell| renderer.can_draw(cell)).then_some(renderer)
        });
        html! {
            @for (viewpoint, pictures) in pictures::of_house(house, usable_renderers) {
                div.pair {
                    @for (side, when) in ["Before", "After"].into_iter().enumerate() {
                        @if let Some(picture) = &pictures[side] {
                            @let caption = format!("{when}: {house}, {}", viewpoint_name(viewpoint));
                            (figure(image(picture, &caption), &caption))
                        } @else if cells[side].is_some() {
                            p.aside { (when) ": no picture, since this bake's binaries are not at hand." }
                        } @else {
                            p.aside { (when) ": there is no such house." }
                        }
                    }
                }
            }
        }
    }
}

fn viewpoint_name(viewpoint: Viewpoint) -> String {
    match viewpoint {
        Viewpoint::Front => "from the front".into(),
        Viewpoint::Back => "from the back".into(),
        Viewpoint::Storey(storey) => format!("storey {storey}"),
    }
}
