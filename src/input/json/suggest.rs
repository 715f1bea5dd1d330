//! Words for messages about what the user wrote.

/// Characters of the user's text that a message repeats.
const LONGEST_EXCERPT: usize = 120;

pub fn excerpt(text: &str) -> String {
    text.char_indices().nth(LONGEST_EXCERPT).map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}

/// A hint that names the closest of `choices`, or else all of them.
pub fn suggest<'a>(given: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 24;
    const MOST_COMPARED: usize = 4096;
    let choices: Vec<&str> = choices.into_iter().collect();
    let given = excerpt(given.trim()).to_lowercase();
    let distance = |choice: &str| strsim::damerau_levenshtein(&given, &choice.to_lowercase());
    let near = choices
        .iter()
        .filter(|choice| choice.len().abs_diff(given.len()) < 8)
        .take(MOST_COMPARED)
        .min_by_key(|choice| distance(choice));
    let listed = || choices.iter().take(MOST_LISTED).map(|choice| excerpt(choice)).collect::<Vec<_>>().join("`, `");
    match near {
        Some(choice) if distance(choice) * 3 <= choice.len().max(given.len()) + 1 => {
            format!("did you mean `{choice}`?")
        }
        _ if choices.is_empty() => "there is none to choose from".to_owned(),
        _ if choices.len() > MOST_LISTED => format!("use one of `{}`, ...", listed()),
        _ => format!("use one of `{}`", listed()),
    }
}
