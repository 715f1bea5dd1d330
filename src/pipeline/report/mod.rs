//! Tells people about faults: `report.html`, annotations for GitHub, and which faults fail a build.
//!
//! Names and messages are the users' text, and each form escapes them in its own way.

mod budgets;
mod exhibits;
mod faults;
mod floor_plan;
mod github;
pub(crate) mod html;
mod map;
mod page;
mod sites;
#[cfg(test)]
mod tests;
mod todo;

pub use github::annotation;

use crate::support::fault::{Fault, count};
pub(crate) use exhibits::Exhibits;
pub(crate) use page::{Occasion, Page};

/// Without the characters that would start a line, steer a terminal or turn the text round.
pub fn printable(text: &str) -> String {
    let steers = |own: char| own.is_control() || matches!(own, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|own| if steers(own) { '\u{fffd}' } else { own }).collect()
}

/// What a fault says besides its message and hint, as printable lines.
pub fn details(fault: &Fault) -> Vec<String> {
    let places = fault.places.first().map(|first| {
        format!("{}, the first in {:?} at {:.1?}", count(fault.places.len(), "place"), first.house, first.at)
    });
    let member = fault
        .members
        .first()
        .map(|first| format!("on {:?}, from {} to {}", first.member, html::point(first.min), html::point(first.max)));
    let corners: Vec<String> = fault.path.iter().map(|corner| format!("{corner:.1?}")).collect();
    let path = (!corners.is_empty()).then(|| format!("its path: {}", corners.join(" > ")));
    let wanted = fault
        .wanted
        .as_ref()
        .map(|wanted| format!("model it {}, with its origin {}", html::size(wanted.bounds()), wanted.pivot));
    [places, member, path, wanted].into_iter().flatten().map(|line| printable(&line)).collect()
}
