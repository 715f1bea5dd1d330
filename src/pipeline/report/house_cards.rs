//! The section "Floor plans": a card for each house, with a plan of each storey.

use maud::{Markup, PreEscaped, html};

use super::context::Context;
use super::floor_plan;
use super::html::figure;
use super::text::printable;
use crate::pipeline::House;
use crate::support::fault::count;
use crate::support::parallel;

/// The most bytes that all the cards may take together, which is enough for some thousands of houses.
const MAX_BYTES: usize = 4 << 20;
/// The number of cards that are drawn in parallel before their size is checked against [`MAX_BYTES`].
const BATCH_SIZE: usize = 128;

/// Renders the cards of the town's houses in the order of their names, until the page has no room for more.
pub fn render(context: &Context) -> Vec<String> {
    let houses: Vec<(usize, &House)> = context.houses.values().copied().enumerate().collect();
    let mut cards = Vec::new();
    let mut bytes = 0;
    for batch in houses.chunks(BATCH_SIZE) {
        let drawn: Vec<String> = parallel::map(batch.iter(), |&(index, house)| card(index, house).into_string());
        for card in drawn {
            bytes += card.len();
            if bytes > MAX_BYTES {
                return cards;
            }
            cards.push(card);
        }
    }
    cards
}

/// The card of one house. The map links to it by `index`.
fn card(index: usize, house: &House) -> Markup {
    let layout = house.layout();
    html! {
        div.house id={ "house-" (index) } {
            h3 { (printable(&house.site.plan.name)) " " small { (count(layout.rooms.len(), "room")) } }
            @for &storey in layout.floors.keys() {
                (figure(floor_plan::svg(house, &layout, storey, &[]), &floor_plan::storey_name(storey)))
            }
        }
    }
}

pub fn section(cards: &[&str], house_count: usize) -> Markup {
    html! {
        p.aside {
            "In each plan's own axes. Halls are darker, windows are blue, and arrows point upstairs."
            @if cards.len() < house_count {
                " These are the first " (cards.len()) " of " (house_count) " houses; bake fewer plans to see others."
            }
        }
        div.houses {
            @for card in cards { (PreEscaped(card)) "\n" }
        }
    }
}
