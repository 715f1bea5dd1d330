//! The words for furniture that a model's name may contain.

/// Each sort of furniture that the built-in rules place, with its spellings. If a name has several sorts, the first in
/// this list wins.
const SORTS: &[(&str, &str)] = &[
    ("hearth", "hearth fireplace stove oven"),
    ("candle", "candle candlestick candelabra"),
    ("picture", "picture pictureframe painting portrait mirror tapestry"),
    ("rug", "rug carpet"),
    ("nightstand", "nightstand bedside"),
    ("bookcase", "bookcase bookshelf"),
    ("shelf", "shelf shelves shelving"),
    ("rack", "rack"),
    ("workbench", "workbench"),
    ("armchair", "armchair throne"),
    ("couch", "couch sofa settee settle"),
    ("stool", "stool"),
    ("bench", "bench pew"),
    ("chair", "chair"),
    ("bed", "bed bunk cot"),
    ("wardrobe", "wardrobe closet armoire"),
    ("dresser", "dresser hutch"),
    ("cabinet", "cabinet cupboard sideboard drawer commode"),
    ("desk", "desk"),
    ("counter", "counter"),
    ("table", "table"),
    ("washstand", "washstand sink"),
    ("chest", "chest trunk coffer"),
    ("cask", "cask keg"),
    ("barrel", "barrel"),
    ("crate", "crate"),
    ("sack", "sack"),
    ("anvil", "anvil"),
    ("firewood", "firewood"),
    ("plant", "plant cactus flowerpot"),
    ("cushion", "cushion pillow"),
    ("book", "book"),
    ("mug", "mug cup tankard goblet"),
    ("pot", "pot jug jar bowl plate bottle vase"),
    ("food", "food bread loaf cheese"),
];

pub fn sorts() -> impl Iterator<Item = &'static str> {
    SORTS.iter().map(|(sort, _)| *sort)
}

/// Whether any token is one of the `spellings`, which are separated by spaces, or the plural of one.
pub fn has_spelling(tokens: &[String], spellings: &str) -> bool {
    let is_spelt = |token: &String, spelling| token == spelling || token.strip_suffix('s') == Some(spelling);
    spellings.split(' ').any(|spelling| tokens.iter().any(|token| is_spelt(token, spelling)))
}

/// The sort of furniture that a name describes, if any. `tokens` are the name's words, in lower case.
pub fn sort_of(tokens: &[String]) -> Option<&'static str> {
    let has_any_of = |spellings: &str| has_spelling(tokens, spellings);
    // A lamp is furniture only if it stands on something. Any other lamp is for a wall.
    if has_any_of("lamp") && has_any_of("standing floor table desk bedside") {
        return Some(if has_any_of("standing floor") { "lamp" } else { "table_lamp" });
    }
    let sort = SORTS.iter().find(|(_, spellings)| has_any_of(spellings))?.0;
    Some(if sort == "picture" && has_any_of("standing") { "trinket" } else { sort })
}
