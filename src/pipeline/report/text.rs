//! Plain text that the page, the annotations and the terminal share.

use crate::format::shapes::Aabb;
use crate::support::fault::{Fault, count};

/// Replaces with U+FFFD each character that could start a new line, command a terminal or reverse the text's direction.
pub fn printable(text: &str) -> String {
    let is_unsafe = |character: char| {
        character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().map(|character| if is_unsafe(character) { '\u{fffd}' } else { character }).collect()
}

/// What a fault says besides its message and hint, as printable lines.
pub fn details(fault: &Fault) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(first) = fault.places.first() {
        let places = count(fault.places.len(), "place");
        lines.push(format!("{places}, the first in {:?} at {:.1?}", first.house, first.at));
    }
    if let Some(first) = fault.members.first() {
        lines.push(format!("on {:?}, from {} to {}", first.member, point(first.min), point(first.max)));
    }
    if !fault.path.is_empty() {
        let corners: Vec<String> = fault.path.iter().map(|corner| format!("{corner:.1?}")).collect();
        lines.push(format!("its path: {}", corners.join(" > ")));
    }
    if let Some(wanted) = &fault.wanted {
        lines.push(format!("model it {}, with its origin {}", size(wanted.bounds()), wanted.pivot));
    }
    lines.iter().map(|line| printable(line)).collect()
}

/// Writes a length in metres to the nearest millimetre, with no trailing zeros.
fn metres(length: f32) -> String {
    // Adding zero turns -0 into 0.
    ((f64::from(length) * 1e3).round() / 1e3 + 0.0).to_string()
}

/// Writes a point as `[0, 2.8, 0.125]`.
pub fn point(point: impl Into<[f32; 3]>) -> String {
    format!("[{}]", point.into().map(metres).join(", "))
}

/// Writes the size of a box as `2 x 2.8 x 0.25 m`.
pub fn size(bounds: Aabb) -> String {
    bounds.size().to_array().map(metres).join(" x ") + " m"
}

/// Writes a number with commas between its thousands, as `12,345`.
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
    fn numbers_are_short_and_exact() {
        assert_eq!(point([-0.0001, 2.8, 0.125]), "[0, 2.8, 0.125]");
        assert_eq!(thousands(1_002_030), "1,002,030");
    }
}
