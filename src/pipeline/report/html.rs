//! The small parts that every section of the page is made of.

use std::fmt::{self, Display, Write};

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;

use super::printable;
use crate::format::shapes::Aabb;
use crate::pipeline::render::Picture;

/// Even if some text were to escape, the browser would run nothing and fetch nothing.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub fn write_head(f: &mut fmt::Formatter, title: &'static str) -> fmt::Result {
    writeln!(f, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>")?;
    writeln!(f, "<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">")?;
    writeln!(f, "<meta name=\"viewport\" content=\"width=device-width\">\n<link rel=\"icon\" href=\"data:,\">")?;
    // Whatever line ends the checkout gave the style sheet.
    writeln!(f, "<style>\n{}</style>", include_str!("style.css").replace('\r', ""))
}

/// Shows a value as text, whatever it holds, in an element or in a quoted attribute.
pub struct Text<T>(pub T);

impl<T: Display> Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        printable(&self.0.to_string()).chars().try_for_each(|character| match character {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(character)),
            _ => f.write_char(character),
        })
    }
}

/// As [`Text`], with what is between backticks as code.
pub fn prose(text: &str) -> impl Display {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    fmt::from_fn(move |f| match is_paired {
        false => Text(text).fmt(f),
        true => text.split('`').enumerate().try_for_each(|(index, part)| match index % 2 {
            0 => Text(part).fmt(f),
            _ => write!(f, "<code>{}</code>", Text(part)),
        }),
    })
}

pub fn data_url(kind: &str, bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| write!(f, "data:{kind};base64,{}", Base64Display::new(bytes, &STANDARD)))
}

pub fn image(picture: &Picture, shows: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        let ([width, height], bytes) = (picture.size(), picture.jpeg());
        let source = data_url("image/jpeg", &bytes);
        write!(f, "<img alt=\"{}\" width=\"{width}\" height=\"{height}\" src=\"{source}\">", Text(&shows))
    })
}

/// To the millimetre, with no zeros to spare.
pub fn metres(length: impl Into<f64>) -> f64 {
    (length.into() * 1e3).round() / 1e3 + 0.0
}

pub fn point(point: impl Into<[f32; 3]>) -> String {
    format!("[{}]", point.into().map(|part| metres(part).to_string()).join(", "))
}

pub fn size(bounds: Aabb) -> String {
    bounds.size().to_array().map(|part| metres(part).to_string()).join(" x ") + " m"
}

/// Such as 12,345.
pub fn thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        high => format!("{},{:03}", thousands(high), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_opens_no_element_and_closes_no_attribute() {
        assert_eq!(Text("<a b=\"'&\u{1b}\u{202e}").to_string(), "&#60;a b=&#34;&#39;&#38;\u{fffd}\u{fffd}");
        assert_eq!(prose("a `<b>` c").to_string(), "a <code>&#60;b&#62;</code> c");
        assert_eq!(prose("a ` b").to_string(), "a ` b");
    }

    #[test]
    fn numbers_are_short_and_exact() {
        assert_eq!(
            (point([-0.0001, 2.8, 0.125]), thousands(1_002_030)),
            ("[0, 2.8, 0.125]".into(), "1,002,030".into())
        );
    }
}
