//! The section "Models" of a kit's report: every model of a drafted kit, with what it was taken for.

use maud::{Markup, html};

use super::html::{image, prose};
use super::shares::Shares;
use super::text::printable;
use crate::pipeline::render::Picture;

/// One of the artist's models, and the draft's verdict on it.
pub struct ModelCard {
    pub label: String,
    /// The model as it was made, unless it cannot be read.
    pub picture: Option<Picture>,
    /// The kinds of member that it is part of, or why it is part of none.
    pub verdict: Result<String, String>,
    /// The line that changes the verdict.
    pub change: String,
}

pub fn section(cards: &[ModelCard], shares: &Shares) -> Markup {
    html! {
        @if !shares.is_empty() { p { (shares) "." } }
        @if !cards.is_empty() {
            p.aside {
                "To change a verdict, run " code { "kit init" } " again with the flag under the picture. It leaves a model out, has it used "
                "as what it is named, or stands it outdoors as a " code { "prop" } ". You may put another kind after the " code { "=" } "."
            }
            div.models {
                @for card in cards {
                    div.house {
                        @if let Some(picture) = &card.picture { (image(picture, "The model, with its origin")) }
                        h3 { (printable(&card.label)) }
                        @match &card.verdict {
                            Ok(kinds) => p { b.tag.sound { "used" } " " (printable(kinds)) },
                            Err(reason) => p { b.tag.note { "left out" } " " (prose(reason)) },
                        }
                        pre { (printable(&card.change)) }
                    }
                }
            }
        }
    }
}
