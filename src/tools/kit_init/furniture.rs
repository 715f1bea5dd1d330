//! Furniture: a name says what a piece is, and the pieces together say how large a metre is.

use glam::{Vec3, Vec3Swizzles};
use serde_json::json;

use super::drafter::{Drafter, Entry};
use super::part::{Part, SLOP, metres, near};
use super::scan::Model;
use super::words::Word;
use crate::input::kit::Kind;
use crate::support::stats::median;

/// Of a size. Furniture that is within this of life is left as it is.
const LIFELIKE: f32 = 0.12;
/// Metres that nothing in a room exceeds, and that what stands on a table does not.
const LARGEST: f32 = 3.2;
const SMALL: f32 = 0.8;
const LAMPLIGHT: [f32; 3] = [1.0, 0.76, 0.5];

/// The words of the built-in rules, each with its spellings. Of several in one name, the first here wins.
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

/// What a name says a model is. `tokens` are in lower case.
pub fn sort_of(tokens: &[String]) -> Option<&'static str> {
    let has = |spellings: &str| {
        let is_it = |token: &String, spelling| token == spelling || token.strip_suffix('s') == Some(spelling);
        spellings.split(' ').any(|spelling| tokens.iter().any(|token| is_it(token, spelling)))
    };
    // Any other lamp is for a wall.
    if has("lamp") && has("standing floor table desk bedside") {
        return Some(if has("standing floor") { "lamp" } else { "table_lamp" });
    }
    let sort = SORTS.iter().find(|(_, spellings)| has(spellings))?.0;
    Some(if sort == "picture" && has("standing") { "trinket" } else { sort })
}

/// A `flower_bed` is no bed, and a `window_bench` no bench.
fn sort(model: &Model) -> Option<&'static str> {
    let is_outdoors =
        model.words.tokens.iter().any(|token| ["flower", "garden", "stall", "river"].contains(&token.as_str()));
    let is_fitting = model.words.is_only(&[Word::Lamp, Word::Floor, Word::Wall]);
    model.words.furniture.filter(|_| is_fitting && !is_outdoors)
}

/// Whether a folder is of furniture, with no house to put it in.
pub fn is_set(models: &[Model]) -> bool {
    let is_wall = |model: &Model| model.words.has(Word::Wall) && sort(model).is_none();
    2 * models.iter().filter_map(sort).count() > models.len() && !models.iter().any(is_wall)
}

/// What brings chairs, tables and beds to the size of life.
pub fn scale(models: &[Model]) -> f32 {
    let ratio = |model: &Model| {
        let size = model.bounds.size();
        let (life, own) = match sort(model)? {
            "chair" => (0.9, size.y),
            "armchair" | "couch" => (0.85, size.y),
            "table" | "desk" => (0.74, size.y),
            "bed" => (2.0, size.xz().max_element()),
            _ => return None,
        };
        Some(life / own).filter(|ratio| ratio.is_normal())
    };
    // To a round figure, downward, since rooms are small.
    let rounded = |ratio: f32| {
        let step = libm::pow(10.0, libm::log10(ratio.into()).floor() - 1.0) * 5.0;
        ((f64::from(ratio) / step + f64::from(SLOP)).floor() * step) as f32
    };
    median(models.iter().filter_map(ratio)).filter(|&ratio| !near(ratio, 1.0, LIFELIKE)).map_or(1.0, rounded)
}

impl Drafter<'_> {
    /// `scale` is on top of the manifest's.
    pub fn furniture(&mut self, scale: f32) {
        let named: Vec<_> = self
            .models
            .iter()
            .filter(|model| !self.is_placed(model))
            .filter_map(|model| Some((model, sort(model)?)))
            .collect();
        for (model, sort) in named {
            let part = facing_front(Part::of(model).stretched(Vec3::splat(scale)), sort).standing();
            let Some(fits) = by_size(sort, part.size()) else {
                self.refuse_anew(model, "it is named as furniture, and has not the size of that");
                continue;
            };
            let height = part.size().y * if fits == "hearth" { 0.2 } else { 0.8 };
            let light = json!([{ "kind": "light", "at": metres([0.0, height, 0.0]), "color": metres(LAMPLIGHT) }]);
            let entry = Entry::new(Kind::Furniture, [part]).with("fits", fits);
            self.entries.push(
                entry.maybe("sockets", ["lamp", "table_lamp", "candle", "hearth"].contains(&fits).then_some(light)),
            );
        }
    }
}

/// Names are loose: a cabinet may be a wardrobe or a nightstand.
fn by_size(sort: &'static str, size: Vec3) -> Option<&'static str> {
    let is_small = ["candle", "table_lamp", "trinket", "cushion", "book", "mug", "pot", "food"].contains(&sort);
    let fits = match sort {
        "cabinet" if size.y > 1.6 => "wardrobe",
        "cabinet" if size.x < 0.75 && size.y < 0.8 => "nightstand",
        "shelf" if size.y > 1.0 => "rack",
        "table" if size.y < 0.5 => "low_table",
        "rug" if size.y > 0.15 => return None,
        _ => sort,
    };
    (size.max_element() <= if is_small { SMALL } else { LARGEST }).then_some(fits)
}

/// With its back toward -Z.
fn facing_front<'m>(part: Part<'m>, sort: &str) -> Part<'m> {
    let ways = (0..4).map(|quarters| part.turned(quarters));
    if ["chair", "armchair", "couch", "bed"].contains(&sort) {
        // A backrest or a headboard is its highest part.
        let lean = |part: &Part| {
            let (bounds, corners) = (part.bounds(), part.triangles().flat_map(|triangle| triangle.corners));
            let high: Vec<f32> =
                corners.filter(|own| own.y > bounds.max.y - bounds.size().y / 8.0).map(|own| own.z).collect();
            (high.iter().sum::<f32>() / high.len() as f32 - bounds.center().z) / bounds.size().z
        };
        let is_lengthwise = |part: &Part| sort != "bed" || part.size().z > 0.9 * part.size().x;
        let best = ways.clone().filter(is_lengthwise).min_by(|a, b| lean(a).total_cmp(&lean(b)));
        return best.filter(|best| lean(best) < -0.15).or(ways.clone().find(is_lengthwise)).unwrap_or(part);
    }
    let part = part.turned(u8::from(part.size().z > 1.25 * part.size().x));
    let (bounds, depth) = (part.bounds(), part.size().z);
    let count = |sign: f32| {
        part.triangles()
            .filter(|own| own.corners.iter().all(|corner| (corner.z - bounds.center().z) * sign > 0.0))
            .count()
    };
    // A piece for a wall has its origin on that wall. Otherwise the front is the side with the doors and handles.
    let is_backward = match [bounds.min.z, bounds.max.z].map(|side| side.abs() <= SLOP * depth) {
        [false, false] => count(-1.0) > 2 * count(1.0),
        [_, front_is_on_wall] => front_is_on_wall,
    };
    part.turned(2 * u8::from(is_backward))
}
