//! Builds the parts of messages that quote or correct what the user wrote.

/// The most characters of the user's text that a message repeats.
const MAX_EXCERPT: usize = 120;
/// The most choices that a hint lists.
const MAX_LISTED: usize = 24;
/// The most choices that are compared with the given word. Comparing is slow, and a kit can have very many names.
const MAX_COMPARED: usize = 4096;
/// The most bytes by which a choice's length may differ from the given word's for the two to be compared.
const MAX_LENGTH_DIFFERENCE: usize = 7;

/// The user's text, cut short if it is too long for a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(MAX_EXCERPT) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// A hint that names the choice closest to `given`. If no choice is close, the hint lists them.
pub fn suggest<'a>(given: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    let given = excerpt(given.trim()).to_lowercase();
    let distance = |choice: &str| strsim::damerau_levenshtein(&given, &choice.to_lowercase());
    // A choice is close if about a third of its letters, or fewer, need changing.
    let is_close = |choice: &str| distance(choice) * 3 <= choice.len().max(given.len()) + 1;
    let closest = choices
        .iter()
        .filter(|choice| choice.len().abs_diff(given.len()) <= MAX_LENGTH_DIFFERENCE)
        .take(MAX_COMPARED)
        .min_by_key(|choice| distance(choice));
    let listed = || choices.iter().take(MAX_LISTED).map(|choice| excerpt(choice)).collect::<Vec<_>>().join("`, `");
    match closest {
        Some(choice) if is_close(choice) => format!("did you mean `{choice}`?"),
        _ if choices.is_empty() => "there is none to choose from".to_owned(),
        _ if choices.len() > MAX_LISTED => format!("use one of `{}`, ...", listed()),
        _ => format!("use one of `{}`", listed()),
    }
}
