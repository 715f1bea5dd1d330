//! What a model's name says about it.

use super::furniture_words::{self, has_spelling};
use crate::support::sorted::SortedSet;

/// The meaning of a word in a model's name. Those up to `Banner` are nouns, and the rest qualify a noun.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keyword {
    Wall,
    Window,
    Door,
    Doorway,
    Floor,
    Ceiling,
    Roof,
    Gable,
    Ridge,
    Dormer,
    Stair,
    Rail,
    Fence,
    Balcony,
    Parapet,
    Corner,
    Post,
    Trim,
    Plinth,
    Chimney,
    Lamp,
    Sign,
    Shutter,
    Boards,
    Vine,
    Banner,
    Frame,
    Glass,
    Broken,
    Closed,
    /// An opening that should have no leaf.
    Open,
    Inner,
    Outer,
    Top,
    Base,
    /// A model that is half of a pair, or the end of a run.
    Sided,
    Flat,
    Masonry,
    /// A lightweight material, such as plaster or timber.
    Lightweight,
    /// A word that does not tell one style from another, such as `mesh` or `plain`.
    Filler,
}

impl Keyword {
    /// Whether the word says what a thing is, and not only what it is like.
    fn is_noun(self) -> bool {
        self <= Self::Banner
    }
}

/// An unknown word of at least this many letters is taken for the name of some other object. A shorter one is taken for
/// a code.
const MIN_NAME_LETTERS: usize = 4;

/// The spellings of each keyword, separated by spaces. One spelling may stand for several keywords.
const VOCABULARY: &[(Keyword, &str)] = &[
    (Keyword::Wall, "wall partition facade bulkhead wand mauer mur pared muro"),
    (Keyword::Window, "window win wnd viewport porthole fenster fenetre ventana"),
    (Keyword::Door, "door leaf hatch tuer tür porte puerta"),
    (Keyword::Doorway, "doorway entrance entry archway arch passage opening garage gate"),
    (Keyword::Open, "archway arch passage gate"),
    (Keyword::Inner, "sconce"),
    (Keyword::Floor, "floor flooring slab plank floorboard boden sol suelo piso"),
    (Keyword::Ceiling, "ceiling decke plafond"),
    (Keyword::Roof, "roof rooftop thatch dach toit techo tejado"),
    (Keyword::Gable, "gable giebel pignon"),
    (Keyword::Ridge, "ridge"),
    (Keyword::Dormer, "dormer skylight"),
    (Keyword::Stair, "stair staircase stairway steps flight treppe escalier escalera"),
    (Keyword::Rail, "rail railing handrail balustrade banister bannister"),
    (Keyword::Fence, "fence barrier"),
    (Keyword::Balcony, "balcony"),
    (Keyword::Parapet, "parapet border battlement crenel crenellation coping"),
    (Keyword::Corner, "corner quoin ecke"),
    (Keyword::Post, "post pole column pillar pilaster"),
    (Keyword::Trim, "trim cover beam fascia"),
    (Keyword::Plinth, "plinth foundation footing"),
    (Keyword::Chimney, "chimney smokestack schornstein"),
    (Keyword::Lamp, "lamp lantern torch sconce"),
    (Keyword::Sign, "sign signboard"),
    (Keyword::Shutter, "shutter awning"),
    (Keyword::Boards, "barricade boarded"),
    (Keyword::Vine, "vine ivy creeper moss"),
    (Keyword::Banner, "banner flag"),
    (Keyword::Frame, "frame casing surround"),
    (Keyword::Glass, "glass pane glazing glas"),
    (Keyword::Broken, "broken ruin ruined damaged cracked destroyed decayed"),
    (Keyword::Closed, "closed shut"),
    (Keyword::Inner, "inner interior inside indoor int partition"),
    (Keyword::Outer, "outer exterior outside outdoor ext"),
    (Keyword::Top, "top cap"),
    (Keyword::Base, "base bottom"),
    (Keyword::Sided, "left right l r end side"),
    (Keyword::Flat, "flat deck terrace"),
    (Keyword::Masonry, "brick stone rock cobble cobblestone masonry concrete"),
    (Keyword::Lightweight, "plaster stucco wood wooden timber log wallpaper"),
    (
        Keyword::Filler,
        "sm mi m mat prop mesh model object cube piece part module tile ground platform straight plain detail detailed a b c d round square wide thin small large big",
    ),
];

/// A name, split into words and looked up in the vocabulary.
#[derive(Clone, Debug, Default)]
pub struct Words {
    /// The name's words, in order and in lower case.
    pub tokens: Vec<String>,
    known: SortedSet<Keyword>,
    /// The sort of furniture that the name describes.
    pub furniture: Option<&'static str>,
}

impl Words {
    pub fn of(name: &str) -> Self {
        let tokens = tokens(name);
        let mut known: SortedSet<Keyword> = tokens.iter().flat_map(|token| meanings(token)).collect();
        // The flags of a floor are its stones.
        if known.contains(&Keyword::Floor) {
            known.remove(&Keyword::Banner);
        }
        Self { known, furniture: furniture_words::sort_of(&tokens), tokens }
    }

    pub fn has(&self, word: Keyword) -> bool {
        self.known.contains(&word)
    }

    pub fn has_any(&self, words: &[Keyword]) -> bool {
        words.iter().any(|&word| self.has(word))
    }

    /// Whether the name says what the thing is.
    pub fn has_noun(&self) -> bool {
        self.furniture.is_some() || self.known.iter().any(|word| word.is_noun())
    }

    /// A spelling of each of the name's nouns, joined by underscores.
    pub fn nouns(&self) -> String {
        let known = VOCABULARY.iter().filter(|(word, _)| word.is_noun() && self.has(*word));
        Vec::from_iter(known.filter_map(|(_, spellings)| spellings.split(' ').next())).join("_")
    }

    /// The words of a name whose letters are run together, such as `greywall01`. It is cut wherever a known word stands.
    pub fn unjoined(&self) -> Self {
        let spellings = VOCABULARY
            .iter()
            .flat_map(|(_, spellings)| spellings.split(' '))
            .filter(|spelling| spelling.len() >= MIN_NAME_LETTERS);
        let mut rest = &*self.tokens.join(" ");
        let mut name = String::new();
        while let Some(first) = rest.chars().next() {
            let word =
                spellings.clone().filter(|spelling| rest.starts_with(spelling)).max_by_key(|spelling| spelling.len());
            let (taken, after) = rest.split_at(word.map_or(first.len_utf8(), str::len));
            name += &if word.is_some() { format!(" {taken} ") } else { taken.to_owned() };
            rest = after;
        }
        let words = Self::of(&name);
        if words.has_noun() { words } else { self.clone() }
    }

    /// Whether the name has at most one word besides its numbers.
    pub fn is_one_word(&self) -> bool {
        self.tokens.iter().filter(|token| !is_number(token)).count() <= 1
    }

    pub fn is_plural(&self) -> bool {
        self.tokens.last().is_some_and(|last| last.ends_with('s') && !last.ends_with("ss"))
    }

    /// Whether the name has one of the `spellings`, which are separated by spaces.
    pub fn has_token(&self, spellings: &str) -> bool {
        has_spelling(&self.tokens, spellings)
    }

    /// Whether the name has only codes, numbers and qualifiers, as `SM_014_big` does.
    pub fn says_nothing(&self) -> bool {
        let is_name = |token: &String| {
            token.chars().count() >= MIN_NAME_LETTERS && !is_number(token) && meanings(token).is_empty()
        };
        !self.has_noun() && !self.tokens.iter().any(is_name)
    }

    /// Puts the adjectives of the model's folders before its name, such as `red` for `red/walls/wall.glb`.
    pub fn in_folder(mut self, folder: &Self) -> Self {
        let added: Vec<String> = folder
            .adjectives()
            .filter(|word| !self.tokens.iter().any(|token| token == word))
            .map(str::to_owned)
            .collect();
        self.tokens.splice(0..0, added);
        self
    }

    /// Whether `noun` is the last noun in the name, as `door` is in `wall_doorway_door`. Here `frame` counts as a noun.
    pub fn ends_in(&self, noun: Keyword) -> bool {
        let meanings = self.tokens.iter().flat_map(|token| meanings(token));
        meanings.rev().find(|&word| word.is_noun() || word == Keyword::Frame) == Some(noun)
    }

    /// Whether every noun in the name is among `nouns`. Words for furniture are not counted.
    pub fn is_only(&self, nouns: &[Keyword]) -> bool {
        self.known.iter().all(|word| !word.is_noun() || nouns.contains(word))
    }

    /// Drops this name's nouns, keeps its qualifiers, and adds the keywords of `other`.
    pub fn with_nouns_of(mut self, other: &Self) -> Self {
        self.known.retain(|word| !word.is_noun());
        self.known.extend(other.known.iter().copied());
        self.furniture = other.furniture;
        self
    }

    /// The number of this name's tokens that `other` has too, not counting numbers.
    pub fn shared_with(&self, other: &Self) -> usize {
        self.tokens.iter().filter(|token| other.tokens.contains(token) && !is_number(token)).count()
    }

    /// The tokens that could name a style: materials, and words that are not in the vocabulary.
    pub fn adjectives(&self) -> impl Iterator<Item = &str> {
        let is_adjective =
            |token: &&str| meanings(token).iter().all(|word| matches!(word, Keyword::Masonry | Keyword::Lightweight));
        self.tokens.iter().map(String::as_str).filter(is_adjective).filter(|token| !is_number(token))
    }

    /// The size that the name gives, such as `6x8`.
    pub fn size(&self) -> Option<[f32; 2]> {
        self.tokens.windows(3).find_map(|tokens| match tokens {
            [width, times, length] if times == "x" => Some([width.parse().ok()?, length.parse().ok()?]),
            _ => None,
        })
    }

    /// Whether the name is that of a collider or a lower level of detail, which belongs to another model.
    pub fn is_helper(&self) -> bool {
        let is_lower_level =
            self.tokens.windows(2).any(|pair| pair[0] == "lod" && pair[1].parse::<u32>().is_ok_and(|level| level > 0));
        let is_collider = |token: &String| ["ucx", "ubx", "collision", "collider", "colonly"].contains(&token.as_str());
        is_lower_level || self.tokens.iter().any(is_collider)
    }
}

/// One spelling of each noun, to suggest when an alias has an unknown one.
pub fn nouns() -> impl Iterator<Item = &'static str> {
    VOCABULARY
        .iter()
        .filter(|(word, _)| word.is_noun())
        .filter_map(|(_, spellings)| spellings.split(' ').next())
        .chain(furniture_words::sorts())
}

fn is_number(token: &str) -> bool {
    token.chars().all(char::is_numeric)
}

/// Splits a name into lower-case words: at punctuation, at capitals, and between letters and digits.
fn tokens(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let mut tokens = vec![String::new()];
    for (index, &character) in characters.iter().enumerate() {
        let previous = index.checked_sub(1).map_or(' ', |index| characters[index]);
        // An acronym ends before the capital that starts the next word, as in `HDRoof`.
        let ends_acronym = previous.is_uppercase() && characters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let starts_token = !previous.is_alphanumeric()
            || previous.is_numeric() != character.is_numeric()
            || (character.is_uppercase() && (previous.is_lowercase() || ends_acronym));
        if starts_token {
            tokens.push(String::new());
        }
        if character.is_alphanumeric()
            && let Some(token) = tokens.last_mut()
        {
            token.extend(character.to_lowercase());
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

/// The keywords that a token stands for. The token may be one word, or two run together as in `doorframe`.
fn meanings(token: &str) -> Vec<Keyword> {
    /// The fewest bytes in each half of a compound word.
    const MIN_HALF: usize = 3;
    let whole = look_up(token);
    if !whole.is_empty() {
        return whole;
    }
    let splits = (MIN_HALF..=token.len().saturating_sub(MIN_HALF)).filter_map(|middle| token.split_at_checked(middle));
    let mut compounds = splits.map(|(first, second)| [look_up(first), look_up(second)]);
    let halves = compounds.find(|halves| halves.iter().all(|words| !words.is_empty()));
    // The last word of a compound says what it is. Only a long one is safe to look for: an "orderwindow" is a window.
    halves
        .map_or_else(|| Vec::from_iter(token.ends_with("window").then_some(Keyword::Window)), |halves| halves.concat())
}

/// The keywords that have `token` as a spelling, or as the plural of one.
fn look_up(token: &str) -> Vec<Keyword> {
    let matches =
        |spelling: &str| spelling == token || (spelling.len() > 2 && token.strip_suffix('s') == Some(spelling));
    VOCABULARY.iter().filter(|(_, spellings)| spellings.split(' ').any(matches)).map(|(word, _)| *word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_split_however_they_are_joined() {
        assert_eq!(tokens("SM_WallDoor-wide 2x4.HDRoof"), ["sm", "wall", "door", "wide", "2", "x", "4", "hd", "roof"]);
        assert_eq!(Words::of("Roof_6x10").size(), Some([6.0, 10.0]));
    }

    #[test]
    fn plurals_and_compounds_are_known_but_not_words_inside_others() {
        assert!(Words::of("slab_ground_flags").is_only(&[Keyword::Floor]) && Words::of("flags").has(Keyword::Banner));
        assert!(Words::of("stairs").has(Keyword::Stair));
        assert!(
            Words::of("wall_doorway_door.001").ends_in(Keyword::Door)
                && !Words::of("door_frame").ends_in(Keyword::Door)
        );
        assert!(Words::of("doorframe").has(Keyword::Door) && Words::of("doorframe").has(Keyword::Frame));
        assert!(["outdoor", "waterproof", "trail", "stall"].iter().all(|name| !Words::of(name).has_noun()));
    }
}
