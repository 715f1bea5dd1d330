//! What a model's name says about it.

use std::collections::BTreeSet;

use super::furniture;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Word {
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
    /// An opening that is to have no leaf.
    Open,
    Inner,
    Outer,
    Top,
    Base,
    /// Half of a pair, or the end of a run.
    Sided,
    Flat,
    Masonry,
    Light,
    /// Says nothing that tells one style from another.
    Filler,
}

impl Word {
    /// Whether it says what a thing is, and not only what it is like.
    fn is_noun(self) -> bool {
        use Word::*;
        !matches!(
            self,
            Frame
                | Glass
                | Broken
                | Closed
                | Open
                | Inner
                | Outer
                | Top
                | Base
                | Sided
                | Flat
                | Masonry
                | Light
                | Filler
        )
    }
}

/// Letters. A shorter word that is not known is taken for a code, and a longer one for the name of something else.
const SHORTEST_NAME: usize = 4;

const VOCABULARY: &[(Word, &str)] = &[
    (Word::Wall, "wall partition facade bulkhead wand mauer mur pared muro"),
    (Word::Window, "window win wnd viewport porthole fenster fenetre ventana"),
    (Word::Door, "door leaf hatch tuer tür porte puerta"),
    (Word::Doorway, "doorway entrance entry archway arch passage opening"),
    (Word::Open, "archway arch passage"),
    (Word::Inner, "sconce"),
    (Word::Floor, "floor flooring slab plank floorboard boden sol suelo piso"),
    (Word::Ceiling, "ceiling decke plafond"),
    (Word::Roof, "roof rooftop thatch dach toit techo tejado"),
    (Word::Gable, "gable giebel pignon"),
    (Word::Ridge, "ridge"),
    (Word::Dormer, "dormer skylight"),
    (Word::Stair, "stair staircase stairway steps flight treppe escalier escalera"),
    (Word::Rail, "rail railing handrail balustrade banister bannister"),
    (Word::Fence, "fence barrier"),
    (Word::Balcony, "balcony"),
    (Word::Parapet, "parapet border battlement crenel crenellation coping"),
    (Word::Corner, "corner quoin ecke"),
    (Word::Post, "post column pillar pilaster"),
    (Word::Trim, "trim cover beam fascia"),
    (Word::Plinth, "plinth foundation footing"),
    (Word::Chimney, "chimney smokestack schornstein"),
    (Word::Lamp, "lamp lantern torch sconce"),
    (Word::Sign, "sign signboard"),
    (Word::Shutter, "shutter awning"),
    (Word::Boards, "barricade boarded"),
    (Word::Vine, "vine ivy creeper moss"),
    (Word::Banner, "banner flag"),
    (Word::Frame, "frame casing surround"),
    (Word::Glass, "glass pane glazing glas"),
    (Word::Broken, "broken ruin ruined damaged cracked destroyed decayed"),
    (Word::Closed, "closed shut"),
    (Word::Inner, "inner interior inside indoor int partition"),
    (Word::Outer, "outer exterior outside outdoor ext"),
    (Word::Top, "top cap"),
    (Word::Base, "base bottom"),
    (Word::Sided, "left right l r end side"),
    (Word::Flat, "flat deck terrace"),
    (Word::Masonry, "brick stone rock cobble cobblestone masonry concrete"),
    (Word::Light, "plaster stucco wood wooden timber log wallpaper"),
    (
        Word::Filler,
        "sm mi m mat prop mesh model object cube piece part module tile ground platform straight plain detail detailed a b c d round square wide thin small large big",
    ),
];

#[derive(Clone, Debug, Default)]
pub struct Words {
    /// In lower case, as they stand.
    pub tokens: Vec<String>,
    known: BTreeSet<Word>,
    /// The sort that it names.
    pub furniture: Option<&'static str>,
}

impl Words {
    pub fn of(name: &str) -> Self {
        let tokens = tokens(name);
        Self {
            known: tokens.iter().flat_map(|token| meanings(token)).collect(),
            furniture: furniture::sort_of(&tokens),
            tokens,
        }
    }

    pub fn has(&self, word: Word) -> bool {
        self.known.contains(&word)
    }

    pub fn has_any(&self, words: &[Word]) -> bool {
        words.iter().any(|&word| self.has(word))
    }

    /// Whether the name says what the thing is.
    pub fn has_noun(&self) -> bool {
        self.furniture.is_some() || self.known.iter().any(|word| word.is_noun())
    }

    /// Whether it is only codes, numbers and adjectives.
    pub fn says_nothing(&self) -> bool {
        let is_name =
            |token: &String| token.chars().count() >= SHORTEST_NAME && !is_number(token) && meanings(token).is_empty();
        !self.has_noun() && !self.tokens.iter().any(is_name)
    }

    /// With the words that its folders add, as `red` in `red/walls/wall.glb`.
    pub fn in_folder(mut self, folder: &Self) -> Self {
        let added: Vec<String> =
            folder.adjectives().filter(|word| !self.tokens.iter().any(|own| own == word)).map(str::to_owned).collect();
        self.tokens.splice(0..0, added);
        self
    }

    /// Whether that is the last thing that it names, as in `wall_doorway_door`.
    pub fn ends_in(&self, noun: Word) -> bool {
        let meanings = self.tokens.iter().flat_map(|token| meanings(token));
        meanings.rev().find(|&word| word.is_noun() || word == Word::Frame) == Some(noun)
    }

    /// Whether it names nothing but these.
    pub fn is_only(&self, nouns: &[Word]) -> bool {
        self.known.iter().all(|word| !word.is_noun() || nouns.contains(word))
    }

    /// Keeps what the name says that a thing is like, and takes from `other` what it is.
    pub fn with_nouns_of(mut self, other: &Self) -> Self {
        self.known.retain(|word| !word.is_noun());
        self.known.extend(&other.known);
        self.furniture = other.furniture;
        self
    }

    pub fn shared_with(&self, other: &Self) -> usize {
        self.tokens.iter().filter(|token| other.tokens.contains(token) && !is_number(token)).count()
    }

    /// The tokens that could name a style.
    pub fn adjectives(&self) -> impl Iterator<Item = &str> {
        let is_adjective =
            |token: &&str| meanings(token).iter().all(|word| matches!(word, Word::Masonry | Word::Light));
        self.tokens.iter().map(String::as_str).filter(is_adjective).filter(|token| !is_number(token))
    }

    /// A size such as `6x8`.
    pub fn size(&self) -> Option<[f32; 2]> {
        self.tokens
            .windows(3)
            .find_map(|three| Some([three[0].parse().ok()?, three[2].parse().ok()?]).filter(|_| three[1] == "x"))
    }

    /// A collider or a lower level, which belongs to another model.
    pub fn is_helper(&self) -> bool {
        let is_lower_level =
            self.tokens.windows(2).any(|two| two[0] == "lod" && two[1].parse::<u32>().is_ok_and(|level| level > 0));
        is_lower_level
            || self
                .tokens
                .iter()
                .any(|token| ["ucx", "ubx", "collision", "collider", "colonly"].contains(&token.as_str()))
    }
}

/// One spelling of each thing that a name can say a model is.
pub fn nouns() -> impl Iterator<Item = &'static str> {
    VOCABULARY
        .iter()
        .filter(|(word, _)| word.is_noun())
        .filter_map(|(_, spellings)| spellings.split(' ').next())
        .chain(furniture::sorts())
}

fn is_number(token: &str) -> bool {
    token.chars().all(char::is_numeric)
}

/// Splits at punctuation, at capitals, and between letters and digits.
fn tokens(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let mut tokens = vec![String::new()];
    for (index, &here) in characters.iter().enumerate() {
        let before = index.checked_sub(1).map_or(' ', |index| characters[index]);
        let ends_capitals = before.is_uppercase() && characters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !before.is_alphanumeric()
            || before.is_numeric() != here.is_numeric()
            || (here.is_uppercase() && (before.is_lowercase() || ends_capitals))
        {
            tokens.push(String::new());
        }
        if let Some(token) = tokens.last_mut().filter(|_| here.is_alphanumeric()) {
            token.extend(here.to_lowercase());
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

/// Of a word, its plural, or two words run together.
fn meanings(token: &str) -> Vec<Word> {
    let plainly = |token: &str| -> Vec<Word> {
        let is_it =
            |spelling: &str| spelling == token || (spelling.len() > 2 && token.strip_suffix('s') == Some(spelling));
        VOCABULARY.iter().filter(|(_, spellings)| spellings.split(' ').any(is_it)).map(|(word, _)| *word).collect()
    };
    let halves = (3..token.len().saturating_sub(2)).filter_map(|middle| token.split_at_checked(middle));
    let mut compounds = halves.map(|(first, second)| [plainly(first), plainly(second)]);
    Some(plainly(token))
        .filter(|words| !words.is_empty())
        .or_else(|| compounds.find(|both| both.iter().all(|words| !words.is_empty())).map(|both| both.concat()))
        .unwrap_or_default()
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
        assert!(Words::of("stairs").has(Word::Stair));
        assert!(Words::of("wall_doorway_door.001").ends_in(Word::Door) && !Words::of("door_frame").ends_in(Word::Door));
        assert!(Words::of("doorframe").has(Word::Door) && Words::of("doorframe").has(Word::Frame));
        assert!(["outdoor", "waterproof", "trail", "stall"].iter().all(|name| !Words::of(name).has_noun()));
    }
}
