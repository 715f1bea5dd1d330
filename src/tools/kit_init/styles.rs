//! Names the styles in a kit, from the words that tell one wall, window or floor from the others of its kind.

use super::depth_map::Look;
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

/// Divides each style whose walls come in several looks that each have a blank wall and an opening. Names such as `wall-a`
/// and `wall-b` do not tell those apart, and a house that mixed them would be patchwork.
pub fn parted_by_look(styles: Option<Vec<String>>, walls: &[(Kind, &Model, Option<Look>)]) -> Option<Vec<String>> {
    let given = styles.clone().unwrap_or_else(|| vec![PLAIN.to_owned(); walls.len()]);
    let mut parted = given.clone();
    for style in given.iter().collect::<SortedSet<_>>() {
        let group = Vec::from_iter((0..walls.len()).filter(|&index| given[index] == *style));
        let looks_of = |is_blank: bool| {
            group
                .iter()
                .filter(move |&&index| (walls[index].0 == Kind::Wall) == is_blank)
                .filter_map(|&index| walls[index].2)
        };
        let mut looks: Vec<Look> = Vec::new();
        for look in looks_of(true).filter(|&look| looks_of(false).any(|other| other.is_like(look))) {
            if looks.iter().all(|known| !known.is_like(look)) {
                looks.push(look);
            }
        }
        let nearest = |index: usize| {
            (0..looks.len()).min_by_key(|&look| walls[index].2.map(|has| has.distance(looks[look]).to_bits()))
        };
        for look in (0..looks.len()).filter(|_| looks.len() > 1) {
            let members = Vec::from_iter(group.iter().copied().filter(|&index| nearest(index) == Some(look)));
            let all_have = |indices: &[usize], token: &String| {
                indices.iter().all(|&index| walls[index].1.words.tokens.contains(token))
            };
            let tokens = members.first().into_iter().flat_map(|&index| &walls[index].1.words.tokens);
            let own = Vec::from_iter(
                tokens.filter(|token| all_have(&members, token) && !all_have(&group, token)).map(String::as_str),
            );
            let number = (look + 1).to_string();
            let mut name =
                phrase([style.as_str()].into_iter().filter(|style| *style != PLAIN).chain(own.iter().copied()));
            if own.is_empty() || parted.contains(&name) {
                name = format!("{name} {number}");
            }
            for index in members {
                parted[index] = name.clone();
            }
        }
    }
    if parted == given { styles } else { Some(parted) }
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
