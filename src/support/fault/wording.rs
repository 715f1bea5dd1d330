//! Phrases that many messages share.

/// A number with its noun, such as "1 house" or "2 houses".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Lists up to `limit` items, and marks any more with dots: "a, b, ...".
pub fn first_few(items: &[impl ToString], limit: usize) -> String {
    let mut words: Vec<String> = items.iter().take(limit).map(ToString::to_string).collect();
    if items.len() > limit {
        words.push("...".into());
    }
    words.join(", ")
}
