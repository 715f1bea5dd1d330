//! Phrases that many messages share.

/// "1 house", "2 houses".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b, ...", with at most `most` of them.
pub fn first_few(items: &[impl ToString], most: usize) -> String {
    let named = items.iter().take(most).map(ToString::to_string);
    Vec::from_iter(named.chain((items.len() > most).then(|| "...".into()))).join(", ")
}
