//! The state that the recognisers share: the models, the members so far, and the reason why each model was left out.

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::grid::Grid;
use super::hints::Hints;
use super::numbers::metres;
use super::part::{Part, near};
use super::scan::{Model, Wish};
use super::shapes::{TRIM_TOLERANCE, is_one_sided, upright};
use super::words::{Keyword, Words};
use crate::input::kit::{Kind, MaterialId, Materials, UpAxis};
use crate::support::sorted::{SortedMap, SortedSet};

/// A model is too heavy if it has over this many times the triangles of the lightest model of its kind.
const HEAVY_RATIO: usize = 3;
/// A model is never too heavy if it is within this many triangles of the lightest model of its kind.
const HEAVY_MARGIN: usize = 400;
/// The thickness of a floor, in metres, if the kit has no floor to measure.
const DEFAULT_SLAB: f32 = 0.1;
/// The depth of a wall, in metres, if the kit has no wall to measure.
const DEFAULT_WALL_DEPTH: f32 = 0.2;

/// One entry in the drafted manifest's `members`.
pub struct Entry<'m> {
    pub kind: Kind,
    pub parts: Vec<Part<'m>>,
    /// The entry's JSON fields, other than `kind`, `name` and `model`.
    pub fields: Map<String, Value>,
    /// Whether the kit has no such piece, and the member is made from one that was meant for something else.
    pub is_improvised: bool,
}

impl<'m> Entry<'m> {
    pub fn new(kind: Kind, parts: impl IntoIterator<Item = Part<'m>>) -> Self {
        Self { kind, parts: parts.into_iter().collect(), fields: Map::new(), is_improvised: false }
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(key.into(), value.into());
        self
    }

    pub fn maybe(self, key: &str, value: Option<impl Into<Value>>) -> Self {
        if let Some(value) = value { self.with(key, value) } else { self }
    }

    /// Sets the `also` field, which lists the other uses of the member. An empty list is left out.
    pub fn also(mut self, words: &[&str]) -> Self {
        if !words.is_empty() {
            self.fields.insert("also".into(), json!(words));
        }
        self
    }

    /// Adds a choice in one group to the `style` field.
    pub fn styled(mut self, group: &str, choice: &str) -> Self {
        self.fields.entry("style").or_insert(json!({}))[group] = choice.into();
        self
    }

    /// Moves the member's models, and the boxes that were measured on them.
    pub fn shift(&mut self, by: Vec3) {
        for part in &mut self.parts {
            *part = part.moved(by);
        }
        let corners = self
            .fields
            .get_mut("panes")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .filter_map(Value::as_object_mut)
            .flat_map(Map::values_mut);
        for corner in corners {
            *corner = metres((0..3).map(|axis| corner[axis].as_f64().unwrap_or(0.0) as f32 + by[axis]));
        }
    }

    /// The model of the entry's first part, which names the member.
    pub fn model(&self) -> &'m Model {
        self.parts[0].model
    }
}

/// A draft in progress. Each recogniser is a method that adds to `entries`, and may use what earlier ones measured.
pub struct Drafter<'m> {
    pub models: &'m [Model],
    pub materials: &'m Materials,
    pub hints: &'m Hints,
    pub grid: Grid,
    pub up: UpAxis,
    /// The thickness of a floor, in metres.
    pub slab: f32,
    /// How far the plainest outer wall reaches behind its outer face, in metres.
    pub wall_depth: f32,
    /// The plainest outer wall, moved into the frame of a member.
    pub plain_wall: Option<Part<'m>>,
    /// Whether sills, masonry or a flag showed which side of the walls is the outside.
    pub is_outside_known: bool,
    /// The angle of the roofs, in degrees.
    pub pitch: Option<f32>,
    /// The overhang of the roofs, in metres.
    pub eaves: Option<f32>,
    pub entries: Vec<Entry<'m>>,
    /// The outer walls' styles, from the ground up.
    pub wall_styles: Vec<String>,
    /// The materials of plain outer walls, which may take a house's hue.
    pub tinted: SortedSet<MaterialId>,
    /// The noun of what the recogniser at work looks for, if the names of its candidates may not say that.
    pub sought: Option<&'static str>,
    /// The models that fitted but lost to a better one, by label, each with the noun that was `sought` when it lost.
    pub runners_up: SortedMap<String, Option<&'static str>>,
    /// Why each model was rejected, by the model's label.
    reasons: SortedMap<String, String>,
}

impl<'m> Drafter<'m> {
    pub fn new(models: &'m [Model], materials: &'m Materials, hints: &'m Hints, grid: Grid, up: UpAxis) -> Self {
        Self {
            models,
            materials,
            hints,
            grid,
            up,
            slab: DEFAULT_SLAB,
            wall_depth: DEFAULT_WALL_DEPTH,
            plain_wall: None,
            is_outside_known: false,
            pitch: None,
            eaves: None,
            entries: Vec::new(),
            wall_styles: Vec::new(),
            tinted: SortedSet::new(),
            sought: None,
            runners_up: SortedMap::new(),
            reasons: SortedMap::new(),
        }
    }

    /// Records why a model was rejected, unless it has a reason already. The reason is shown only if no later
    /// recogniser uses the model.
    pub fn reject(&mut self, model: &Model, reason: &'static str) {
        self.reasons.entry(model.label()).or_insert_with(|| reason.into());
    }

    /// Records why a model was rejected, in place of any earlier reason. Use it when the model turns out to be another
    /// sort of thing than an earlier recogniser supposed.
    pub fn reject_anew(&mut self, model: &Model, reason: &str) {
        self.reasons.insert(model.label(), reason.into());
    }

    pub fn is_placed(&self, model: &Model) -> bool {
        // A block whose top is the floor is still free to be a wall.
        let is_block_top = |entry: &&Entry| entry.kind == Kind::Slab && entry.model().words.has(Keyword::Wall);
        self.entries
            .iter()
            .filter(|entry| !is_block_top(entry))
            .flat_map(|entry| &entry.parts)
            .any(|part| std::ptr::eq(part.model, model))
    }

    /// Runs `measure` on each unused model whose name passes `is_named`, and returns the successes. A failure is
    /// recorded as that model's reason. If there is no success, `search` says whether to try the models with
    /// meaningless names too.
    pub fn recognise<T>(
        &mut self,
        is_named: impl Fn(&Words) -> bool,
        search: Search,
        mut measure: impl FnMut(&Self, &'m Model) -> Result<T, &'static str>,
    ) -> Vec<T> {
        let unused: Vec<&Model> =
            self.models.iter().filter(|model| !self.is_placed(model) && model.wish != Wish::Prop).collect();
        let mut found = Vec::new();
        for &model in unused.iter().filter(|model| is_named(&model.words)) {
            match measure(self, model) {
                Ok(candidate) => found.push(candidate),
                Err(reason) => self.reject(model, reason),
            }
        }
        if found.is_empty() && search == Search::ByNameThenShape {
            // If the kit's names can be read, an unknown word is trusted too: a "fountain" is a fountain, however much
            // it looks like a roof.
            let names_are_readable = self.has_named_wall();
            // A word that it shares with a wall says only what set it is from, as "cabin" does.
            let walls = Vec::from_iter(self.models.iter().filter(|model| model.words.has(Keyword::Wall)));
            let is_of_set =
                |words: &Words| words.is_only(&[]) && walls.iter().any(|wall| words.shared_with(&wall.words) > 0);
            let is_nameless = |words: &Words| {
                if names_are_readable { words.says_nothing() || is_of_set(words) } else { !words.has_noun() }
            };
            let nameless = unused.iter().filter(|model| is_nameless(&model.words));
            found.extend(nameless.filter_map(|model| measure(self, model).ok()));
        }
        found
    }

    /// Whether some model is both named and shaped like a wall.
    fn has_named_wall(&self) -> bool {
        self.models.iter().any(|model| {
            model.words.has(Keyword::Wall)
                && upright(model).is_some()
                && near(model.bounds.size().y, self.grid.storey, 2.0 * TRIM_TOLERANCE)
        })
    }

    /// Keeps the candidates that pass, and rejects the rest for `reason`. If none passes, all are kept.
    pub fn prefer<T: Candidate<'m>>(&mut self, all: &mut Vec<T>, reason: &'static str, passes: impl Fn(&T) -> bool) {
        if all.iter().any(&passes) {
            for candidate in
                all.extract_if(.., |candidate| !passes(candidate) && candidate.part().model.wish != Wish::Use)
            {
                self.runners_up.insert(candidate.part().model.label(), self.sought);
                self.reject_anew(candidate.part().model, reason);
            }
        }
    }

    /// Rejects the candidates that have far more triangles than the lightest.
    pub fn prefer_light<T: Candidate<'m>>(&mut self, all: &mut Vec<T>) {
        let triangles = |candidate: &T| candidate.part().model.triangles.len();
        let lightest = all.iter().map(triangles).min().unwrap_or(0);
        let reason = "it has far more triangles than others of its kind";
        let limit = (lightest * HEAVY_RATIO).max(lightest + HEAVY_MARGIN);
        self.prefer(all, reason, |candidate| triangles(candidate) <= limit);
    }

    /// Adds members that are alternatives to each other. If there are several, each gets a different choice in the
    /// style `group`, so that a house keeps to one.
    pub fn add_alternatives(&mut self, group: &str, entries: Vec<Entry<'m>>) {
        let names = super::styles::distinguishing(entries.iter().map(|entry| entry.model()));
        let is_choice = entries.len() > 1;
        for (entry, name) in entries.into_iter().zip(names) {
            self.entries.push(if is_choice { entry.styled(group, &name) } else { entry });
        }
    }

    /// Whether the name of the part's model, or of `material`, says that it is stone or brick.
    pub fn is_masonry(&self, part: Part, material: Option<MaterialId>) -> bool {
        part.model.words.has(Keyword::Masonry) || material.is_some_and(|material| self.is_of_masonry(material))
    }

    pub fn is_of_masonry(&self, material: MaterialId) -> bool {
        Words::of(self.materials[material].name()).has(Keyword::Masonry)
    }

    /// Returns the part, followed by a back if it is a single sheet, which shows from one side only. The back is the
    /// sheet's mirror image, `depth` behind it.
    pub fn backed(&self, part: Part<'m>, front: Vec3, depth: f32) -> Vec<Part<'m>> {
        let is_thin = part.size().dot(front) < depth / 10.0;
        if is_one_sided(part, front) || is_thin { vec![part, part.mirrored(front, -depth / 2.0)] } else { vec![part] }
    }

    /// The models that no member uses, each with the reason.
    pub fn unplaced(&self) -> impl Iterator<Item = (&'m Model, &str)> {
        self.models.iter().filter(|model| !self.is_placed(model)).map(|model| {
            let default_reason = if model.words.has_noun() {
                "its shape is not one that a house has a place for"
            } else {
                "its name is not that of a part of a house"
            };
            (model, self.reasons.get(&model.label()).map_or(default_reason, String::as_str))
        })
    }
}

/// Which models a recogniser tries.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    /// Try the models whose names suggest the kind. If none fits, try those whose names say nothing.
    ByNameThenShape,
    /// Try only the models whose names suggest the kind, since shape alone cannot identify it.
    ByName,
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
