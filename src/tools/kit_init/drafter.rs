//! What the recognisers share: the models, the members so far, and the reasons for passing a model over.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::Hints;
use super::grid::{Grid, TRIM, is_panel};
use super::part::{Part, near};
use super::scan::Model;
use super::words::{Word, Words};
use crate::input::kit::{Kind, MaterialId, Materials};

/// A variant is left out if it has over this many times its lightest peer's triangles,
const HEAVY_TIMES: usize = 3;
/// and over this many more.
const HEAVY_BY: usize = 400;

/// A member of the draft.
pub struct Entry<'m> {
    pub kind: Kind,
    pub parts: Vec<Part<'m>>,
    pub fields: Map<String, Value>,
}

impl<'m> Entry<'m> {
    pub fn new(kind: Kind, parts: impl IntoIterator<Item = Part<'m>>) -> Self {
        Self { kind, parts: parts.into_iter().collect(), fields: Map::new() }
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(key.into(), value.into());
        self
    }

    pub fn maybe(self, key: &str, value: Option<impl Into<Value>>) -> Self {
        if let Some(value) = value { self.with(key, value) } else { self }
    }

    pub fn also(mut self, words: &[&str]) -> Self {
        if !words.is_empty() {
            self.fields.insert("also".into(), json!(words));
        }
        self
    }

    pub fn styled(mut self, group: &str, choice: &str) -> Self {
        self.fields.entry("style").or_insert(json!({}))[group] = choice.into();
        self
    }

    pub fn model(&self) -> &'m Model {
        self.parts[0].model
    }
}

pub struct Drafter<'m> {
    pub models: &'m [Model],
    pub materials: &'m Materials,
    pub hints: &'m Hints,
    pub grid: Grid,
    pub slab: f32,
    /// Of the plainest wall, behind its outer face.
    pub wall_depth: f32,
    /// That wall, in the frame of a member.
    pub wall: Option<Part<'m>>,
    /// Degrees, and metres.
    pub pitch: Option<f32>,
    pub eaves: Option<f32>,
    pub entries: Vec<Entry<'m>>,
    /// The outer walls' styles, from the ground up.
    pub stack: Vec<String>,
    pub tinted: BTreeSet<MaterialId>,
    reasons: BTreeMap<String, &'static str>,
}

impl<'m> Drafter<'m> {
    pub fn new(models: &'m [Model], materials: &'m Materials, hints: &'m Hints, grid: Grid) -> Self {
        let (entries, stack, tinted, reasons) = Default::default();
        let (slab, wall_depth, wall, pitch, eaves) = (0.1, 0.2, None, None, None);
        Self { models, materials, hints, grid, slab, wall_depth, wall, pitch, eaves, entries, stack, tinted, reasons }
    }

    /// The first reason given for a model is the one that is shown, if nothing comes to use it.
    pub fn refuse<T>(&mut self, model: &Model, reason: &'static str) -> Option<T> {
        self.reasons.entry(model.label()).or_insert(reason);
        None
    }

    /// In place of any earlier reason: the model has turned out to be another sort of thing.
    pub fn refuse_anew(&mut self, model: &Model, reason: &'static str) {
        self.reasons.insert(model.label(), reason);
    }

    pub fn is_placed(&self, model: &Model) -> bool {
        self.entries.iter().flat_map(|entry| &entry.parts).any(|part| std::ptr::eq(part.model, model))
    }

    /// What `shape` makes of the free models that `is_named` picks out. If that is nothing, and shape alone can tell,
    /// what it makes of those whose names say nothing.
    pub fn recognise<T>(
        &mut self,
        is_named: impl Fn(&Words) -> bool,
        by_shape: Nameless,
        mut shape: impl FnMut(&Self, &'m Model) -> Result<T, &'static str>,
    ) -> Vec<T> {
        let free: Vec<&Model> = self.models.iter().filter(|model| !self.is_placed(model)).collect();
        let mut found = Vec::new();
        for &model in free.iter().filter(|model| is_named(&model.words)) {
            found.extend(shape(self, model).map_or_else(|reason| self.refuse(model, reason), Some));
        }
        if found.is_empty() && by_shape == Nameless::Tried {
            // In a kit whose names can be read, a "fountain" is a fountain, however much it looks like a roof.
            let is_wall = |model: &Model| {
                is_panel(Part::lengthwise(model)) && near(model.bounds.size().y, self.grid.storey, 2.0 * TRIM)
            };
            let is_legible = self.models.iter().any(|model| model.words.has(Word::Wall) && is_wall(model));
            let nameless = free
                .iter()
                .filter(|model| if is_legible { model.words.says_nothing() } else { !model.words.has_noun() });
            found.extend(nameless.filter_map(|model| shape(self, model).ok()));
        }
        found
    }

    /// Keeps only the candidates that pass, unless none does.
    pub fn prefer<T: Candidate<'m>>(&mut self, all: &mut Vec<T>, reason: &'static str, passes: impl Fn(&T) -> bool) {
        if all.iter().any(&passes) {
            for candidate in all.extract_if(.., |candidate| !passes(candidate)) {
                self.refuse_anew(candidate.part().model, reason);
            }
        }
    }

    pub fn prefer_light<T: Candidate<'m>>(&mut self, all: &mut Vec<T>) {
        let weight = |candidate: &T| candidate.part().model.triangles.len();
        let lightest = all.iter().map(weight).min().unwrap_or(0);
        let reason = "it has far more triangles than others of its kind";
        self.prefer(all, reason, |candidate| weight(candidate) <= (lightest * HEAVY_TIMES).max(lightest + HEAVY_BY));
    }

    /// Adds members of which a house should use one alone.
    pub fn add_alternatives(&mut self, group: &str, entries: Vec<Entry<'m>>) {
        let names = super::styles::distinguishing(entries.iter().map(|entry| entry.model()));
        let is_choice = entries.len() > 1;
        let tagged = entries
            .into_iter()
            .zip(names)
            .map(|(entry, name)| if is_choice { entry.styled(group, &name) } else { entry });
        self.entries.extend(tagged);
    }

    pub fn is_masonry(&self, part: Part, material: Option<MaterialId>) -> bool {
        part.model.words.has(Word::Masonry) || material.is_some_and(|material| self.is_of_masonry(material))
    }

    pub fn is_of_masonry(&self, material: MaterialId) -> bool {
        Words::of(self.materials[material].name()).has(Word::Masonry)
    }

    /// A single sheet shows from one side only, so it gets its mirror image for a back, `depth` behind it.
    pub fn backed(&self, sheet: Part<'m>, front: Vec3, depth: f32) -> Vec<Part<'m>> {
        let facing = |toward: Vec3| sheet.triangles().map(|triangle| triangle.area().dot(toward).max(0.0)).sum::<f32>();
        let is_sheet = facing(-front) < facing(front) / 4.0 || sheet.size().dot(front) < depth / 10.0;
        let back = sheet.stretched(Vec3::ONE - 2.0 * front).moved(-front * depth);
        [sheet].into_iter().chain(is_sheet.then_some(back)).collect()
    }

    /// The models that no member uses, by reason.
    pub fn unplaced(&self) -> impl Iterator<Item = (&'m Model, &'static str)> {
        self.models.iter().filter(|model| !self.is_placed(model)).map(|model| {
            let unknown = match model.words.has_noun() {
                true => "its shape is not one that a house has a place for",
                false => "its name is not that of a part of a house",
            };
            (model, self.reasons.get(&model.label()).copied().unwrap_or(unknown))
        })
    }
}

/// Whether models whose names say nothing are tried too.
#[derive(Clone, Copy, PartialEq)]
pub enum Nameless {
    Tried,
    Left,
}

/// A model that may become a member.
pub trait Candidate<'m> {
    fn part(&self) -> Part<'m>;
}

impl<'m> Candidate<'m> for Part<'m> {
    fn part(&self) -> Part<'m> {
        *self
    }
}

impl<'m, T> Candidate<'m> for (Part<'m>, T) {
    fn part(&self) -> Part<'m> {
        self.0
    }
}
