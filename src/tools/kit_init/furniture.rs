//! Recognises furniture. A model's name says what it is, and the chairs, tables and beds together give the scale.

use glam::{Vec3, Vec3Swizzles};
use serde_json::json;

use super::drafter::{Drafter, Entry};
use super::numbers::metres;
use super::part::{Part, SIZE_TOLERANCE, near};
use super::scan::Model;
use super::words::Keyword;
use crate::input::kit::Kind;
use crate::support::stats::median;

/// Furniture is left unscaled if it is within this share of life size.
const LIFE_SIZE_TOLERANCE: f32 = 0.12;
/// The longest side that any piece of furniture may have, in metres.
const MAX_SIZE: f32 = 3.2;
/// The longest side, in metres, of a small thing such as stands on a table.
const MAX_SMALL_SIZE: f32 = 0.8;
/// The colour of the light from lamps, candles and hearths.
pub const LAMPLIGHT: [f32; 3] = [1.0, 0.76, 0.5];
/// A seat or a bed has a back if its highest part lies this far off its middle, as a share of its depth.
const MIN_BACK_OFFSET: f32 = 0.15;

/// The sort of indoor furniture that a model is, if any. A `flower_bed` is not a bed, and a `window_bench` is not a
/// bench.
fn sort(model: &Model) -> Option<&'static str> {
    let is_outdoors = model.words.has_token("flower garden stall river road pavement");
    let names_nothing_else = model.words.is_only(&[Keyword::Lamp, Keyword::Floor, Keyword::Wall]);
    model.words.furniture.filter(|_| names_nothing_else && !is_outdoors)
}

/// Whether the models are mostly furniture, with no wall among them.
pub fn is_furniture_set(models: &[Model]) -> bool {
    let is_wall = |model: &Model| model.words.has(Keyword::Wall) && sort(model).is_none();
    2 * models.iter().filter_map(sort).count() > models.len() && !models.iter().any(is_wall)
}

/// The scale that brings the chairs, tables and beds to life size.
pub fn life_size_scale(models: &[Model]) -> f32 {
    let ratio = |model: &Model| {
        let size = model.bounds.size();
        // Each sort's usual height in metres (for a bed, its length) is compared with the model's.
        let (life_size, modelled_size) = match sort(model)? {
            "chair" => (0.9, size.y),
            "armchair" | "couch" => (0.85, size.y),
            "table" | "desk" => (0.74, size.y),
            "bed" => (2.0, size.xz().max_element()),
            _ => return None,
        };
        Some(life_size / modelled_size).filter(|ratio| ratio.is_normal())
    };
    // The scale is rounded down to a round figure, since rooms are small.
    let rounded = |ratio: f32| {
        let step = libm::pow(10.0, libm::log10(ratio.into()).floor() - 1.0) * 5.0;
        ((f64::from(ratio) / step + f64::from(SIZE_TOLERANCE)).floor() * step) as f32
    };
    median(models.iter().filter_map(ratio)).filter(|&ratio| !near(ratio, 1.0, LIFE_SIZE_TOLERANCE)).map_or(1.0, rounded)
}

impl Drafter<'_> {
    /// Drafts each unused model that is named as furniture. `scale` is applied on top of the manifest's scale.
    pub fn draft_furniture(&mut self, scale: f32) {
        let named: Vec<_> = self
            .models
            .iter()
            .filter(|model| !self.is_placed(model))
            .filter_map(|model| Some((model, sort(model)?)))
            .collect();
        for (model, sort) in named {
            let part = facing_front(Part::of(model).stretched(Vec3::splat(scale)), sort).standing();
            let Some(fits) = refine_by_size(sort, part.size()) else {
                self.reject_anew(model, "it is named as furniture, and has not the size of that");
                continue;
            };
            let mut entry = Entry::new(Kind::Furniture, [part]).with("fits", fits);
            if ["lamp", "table_lamp", "candle", "hearth"].contains(&fits) {
                let flame_height = part.size().y * if fits == "hearth" { 0.2 } else { 0.8 };
                let light =
                    json!({ "kind": "light", "at": metres([0.0, flame_height, 0.0]), "color": metres(LAMPLIGHT) });
                entry = entry.with("sockets", json!([light]));
            }
            self.entries.push(entry);
        }
    }
}

/// Refines a sort by the piece's size in metres, since names are loose: a cabinet may be a wardrobe or a nightstand. It
/// gives `None` if the piece is too large for that sort.
fn refine_by_size(sort: &'static str, size: Vec3) -> Option<&'static str> {
    let is_small = ["candle", "table_lamp", "trinket", "cushion", "book", "mug", "pot", "food"].contains(&sort);
    let fits = match sort {
        "cabinet" if size.y > 1.6 => "wardrobe",
        "cabinet" if size.x < 0.75 && size.y < 0.8 => "nightstand",
        "shelf" if size.y > 1.0 => "rack",
        "table" if size.y < 0.5 => "low_table",
        "rug" if size.y > 0.15 => return None,
        _ => sort,
    };
    (size.max_element() <= if is_small { MAX_SMALL_SIZE } else { MAX_SIZE }).then_some(fits)
}

/// Turns a piece of furniture so that it faces +Z.
fn facing_front<'m>(part: Part<'m>, sort: &str) -> Part<'m> {
    if ["chair", "armchair", "couch", "bed"].contains(&sort) {
        facing_by_backrest(part, sort)
    } else {
        facing_by_detail(part)
    }
}

/// Turns a seat or a bed so that its highest part, which is the backrest or the headboard, is toward -Z.
fn facing_by_backrest<'m>(part: Part<'m>, sort: &str) -> Part<'m> {
    let top_offset = |part: &Part| {
        let bounds = part.bounds();
        let corners = part.triangles().flat_map(|triangle| triangle.corners);
        let near_top = corners.filter(|corner| corner.y > bounds.max.y - bounds.size().y / 8.0);
        let depths: Vec<f32> = near_top.map(|corner| corner.z).collect();
        (depths.iter().sum::<f32>() / depths.len() as f32 - bounds.center().z) / bounds.size().z
    };
    // A bed must have its length along Z.
    let is_allowed = |part: &Part| sort != "bed" || part.size().z > 0.9 * part.size().x;
    let turns = || (0..4).map(|quarters| part.turned(quarters)).filter(is_allowed);
    let best = turns().min_by(|a, b| top_offset(a).total_cmp(&top_offset(b)));
    best.filter(|best| top_offset(best) < -MIN_BACK_OFFSET).or(turns().next()).unwrap_or(part)
}

/// Turns a piece with no backrest so that its long side runs along X, and its front is toward +Z.
fn facing_by_detail(part: Part) -> Part {
    let part = part.turned(u8::from(part.size().z > 1.25 * part.size().x));
    let bounds = part.bounds();
    let triangles_in_half = |sign: f32| {
        let is_in_half = |corner: &Vec3| (corner.z - bounds.center().z) * sign > 0.0;
        part.triangles().filter(|triangle| triangle.corners.iter().all(is_in_half)).count()
    };
    // A piece that stands against a wall has its origin on that wall. Failing that, the front is the side with far more
    // triangles, since it has the doors and handles.
    let is_on_wall = |side: f32| side.abs() <= SIZE_TOLERANCE * bounds.size().z;
    let is_backward = if is_on_wall(bounds.min.z) || is_on_wall(bounds.max.z) {
        is_on_wall(bounds.max.z)
    } else {
        triangles_in_half(-1.0) > 2 * triangles_in_half(1.0)
    };
    part.turned(2 * u8::from(is_backward))
}
