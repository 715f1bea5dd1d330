//! Names the alternatives in a kit: what tells one wall, window or floor from its peers.

use std::collections::{BTreeMap, BTreeSet};

use super::scan::Model;
use super::words::{Word, Words};
use crate::input::kit::Kind;

/// The choice of the models that no word sets apart.
const PLAIN: &str = "plain";

/// For each model, the words of its name that not all of them have.
pub fn distinguishing<'m>(models: impl Iterator<Item = &'m Model> + Clone) -> Vec<String> {
    let is_common = |token: &String| models.clone().all(|model| model.words.tokens.contains(token));
    models
        .clone()
        .map(|model| phrase(model.words.tokens.iter().filter(|token| !is_common(token)).map(String::as_str)))
        .collect()
}

pub fn phrase<'a>(tokens: impl Iterator<Item = &'a str>) -> String {
    Some(tokens.collect::<Vec<_>>().join(" ")).filter(|phrase| !phrase.is_empty()).unwrap_or(PLAIN.into())
}

/// A wall of any kind, as far as its style goes.
pub struct Face<'m> {
    pub kind: Kind,
    pub words: &'m Words,
    /// The name of the material that covers most of its outside.
    pub material: &'m str,
}

/// The style of each wall, if the kit has several. A style needs a blank wall and one with an opening.
pub fn of_walls(faces: &[Face]) -> Option<Vec<String>> {
    let by_name = faces.iter().map(|face| face.words.adjectives().map(str::to_owned).collect()).collect();
    let by_material =
        faces.iter().map(|face| Words::of(face.material).adjectives().map(str::to_owned).collect()).collect();
    [by_name, by_material].into_iter().find_map(|words: Vec<Vec<String>>| {
        let mut users = BTreeMap::<&str, Vec<Kind>>::new();
        for (face, words) in faces.iter().zip(&words) {
            words.iter().for_each(|word| users.entry(word).or_default().push(face.kind));
        }
        users.retain(|_, kinds| {
            kinds.len() < faces.len() && kinds.contains(&Kind::Wall) && kinds.iter().any(|&kind| kind != Kind::Wall)
        });
        let of_face =
            |words: &Vec<String>| phrase(words.iter().map(String::as_str).filter(|word| users.contains_key(word)));
        let styles: Vec<String> = words.iter().map(of_face).collect();
        let walled: BTreeSet<&String> =
            faces.iter().zip(&styles).filter(|(face, _)| face.kind == Kind::Wall).map(|(_, style)| style).collect();
        (walled.len() > 1).then(|| styles.clone())
    })
}

/// From the ground up, if the names say which is the heavier: stone carries timber, and never the reverse.
pub fn stack(styles: &[String]) -> Vec<String> {
    let lightness =
        |style: &String| i8::from(Words::of(style).has(Word::Light)) - i8::from(Words::of(style).has(Word::Masonry));
    let mut stack: Vec<String> = styles.iter().cloned().collect::<BTreeSet<_>>().into_iter().collect();
    stack.sort_by_key(lightness);
    let is_ordered = stack.windows(2).all(|pair| lightness(&pair[0]) < lightness(&pair[1]));
    if is_ordered { stack } else { Vec::new() }
}
