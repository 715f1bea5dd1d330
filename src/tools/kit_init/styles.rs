//! Names the styles in a kit, from the words that tell one wall, window or floor from the others of its kind.

use super::scan::Model;
use super::words::{Keyword, Words};
use crate::input::kit::Kind;
use crate::support::sorted::{SortedMap, SortedSet, StableSort};

/// The style of a model that no word sets apart.
const PLAIN: &str = "plain";

/// A style name for each model, made of the words in its name that some other model lacks.
pub fn distinguishing<'m>(models: impl Iterator<Item = &'m Model> + Clone) -> Vec<String> {
    let is_common = |token: &String| models.clone().all(|model| model.words.tokens.contains(token));
    models
        .clone()
        .map(|model| phrase(model.words.tokens.iter().filter(|token| !is_common(token)).map(String::as_str)))
        .collect()
}

/// Joins words into a style name. With no words, the name is [`PLAIN`].
pub fn phrase<'a>(tokens: impl Iterator<Item = &'a str>) -> String {
    let phrase = tokens.collect::<Vec<_>>().join(" ");
    if phrase.is_empty() { PLAIN.into() } else { phrase }
}

/// What the style of a wall, window, doorway or passage is guessed from.
pub struct StyleClues<'m> {
    pub kind: Kind,
    pub words: &'m Words,
    /// The name of the material that covers most of the wall's outside.
    pub material: &'m str,
}

/// The style of each wall, if the kit has several styles. The models' names are tried first, and then their materials'.
pub fn of_walls(walls: &[StyleClues]) -> Option<Vec<String>> {
    let adjectives = |words: &Words| words.adjectives().map(str::to_owned).collect();
    let by_name: Vec<Vec<String>> = walls.iter().map(|wall| adjectives(wall.words)).collect();
    let by_material: Vec<Vec<String>> = walls.iter().map(|wall| adjectives(&Words::of(wall.material))).collect();
    from_adjectives(walls, &by_name).or_else(|| from_adjectives(walls, &by_material))
}

/// The style of each wall, given each wall's adjectives. The result is `None` unless the blank walls differ in style.
fn from_adjectives(walls: &[StyleClues], adjectives: &[Vec<String>]) -> Option<Vec<String>> {
    let mut kinds_by_word = SortedMap::<&str, Vec<Kind>>::new();
    for (wall, words) in walls.iter().zip(adjectives) {
        for word in words {
            kinds_by_word.entry(word).or_default().push(wall.kind);
        }
    }
    // A word names a style if a blank wall and a wall with an opening both have it, but not every wall does.
    kinds_by_word.retain(|_, kinds| {
        kinds.len() < walls.len() && kinds.contains(&Kind::Wall) && kinds.iter().any(|&kind| kind != Kind::Wall)
    });
    let style =
        |words: &Vec<String>| phrase(words.iter().map(String::as_str).filter(|word| kinds_by_word.contains_key(word)));
    let styles: Vec<String> = adjectives.iter().map(style).collect();
    let blank_styles: SortedSet<&String> =
        walls.iter().zip(&styles).filter(|(wall, _)| wall.kind == Kind::Wall).map(|(_, style)| style).collect();
    (blank_styles.len() > 1).then_some(styles)
}

/// Orders wall styles from the ground up, since stone carries timber and never the reverse. The result is empty if the
/// names do not say which style is the heavier.
pub fn from_ground_up(styles: &[String]) -> Vec<String> {
    let lightness = |style: &String| {
        i8::from(Words::of(style).has(Keyword::Lightweight)) - i8::from(Words::of(style).has(Keyword::Masonry))
    };
    let mut stack: Vec<String> = styles.iter().cloned().collect::<SortedSet<_>>().into_iter().collect();
    stack.stable_sort_by_key(lightness);
    let is_ordered = stack.windows(2).all(|pair| lightness(&pair[0]) < lightness(&pair[1]));
    if is_ordered { stack } else { Vec::new() }
}
