//! The markup that the sections of the report, and the page of a diff, have in common.
//!
//! `maud` escapes every value that is spliced into a template. It leaves control characters alone, so users' text goes
//! through [`printable`] first.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::IVec2;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::text::printable;
use crate::pipeline::render::Picture;

/// The page's Content Security Policy. It stops a browser from running or fetching anything, even if some text were
/// left unescaped.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// A whole HTML file, with the style sheet inside it.
pub fn document(title: &'static str, header: Markup, main: Markup) -> String {
    // The page's bytes must not depend on the line ends that a checkout gave the style sheet.
    let style = include_str!("style.css").replace('\r', "");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                // The store recognises its own report by a title near the start of the file.
                title { (title) }
                meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
                meta name="viewport" content="width=device-width";
                link rel="icon" href="data:,";
                style { (PreEscaped(style)) }
            }
            body {
                header { (header) }
                main { (main) }
            }
        }
    };
    page.into_string() + "\n"
}

/// Shows a message as text, with whatever stands between two backticks as code.
pub fn prose(text: &str) -> Markup {
    let text = printable(text);
    let are_backticks_paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @if are_backticks_paired {
            @for (index, part) in text.split('`').enumerate() {
                @if index % 2 == 0 { (part) } @else { code { (part) } }
            }
        } @else {
            (text)
        }
    }
}

pub fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", STANDARD.encode(bytes))
}

/// An `img` element that holds the picture as a JPEG.
pub fn image(picture: &Picture, alt: &str) -> Markup {
    let [width, height] = picture.size();
    html! { img alt=(printable(alt)) width=(width) height=(height) src=(data_url("image/jpeg", &picture.jpeg())); }
}

pub fn figure(content: Markup, caption: &str) -> Markup {
    html! { figure { (content) figcaption { (printable(caption)) } } }
}

/// The `viewBox` attribute of an SVG drawing, from its top left corner and its size.
pub fn view_box(corner: IVec2, size: IVec2) -> String {
    format!("{} {} {} {}", corner.x, corner.y, size.x, size.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_opens_no_element_and_closes_no_attribute() {
        assert_eq!(prose("<a b=\"'&\u{1b}\u{202e}").into_string(), "&lt;a b=&quot;'&amp;\u{fffd}\u{fffd}");
        assert_eq!(prose("a `<b>` c").into_string(), "a <code>&lt;b&gt;</code> c");
        assert_eq!(prose("a ` b").into_string(), "a ` b");
    }
}
