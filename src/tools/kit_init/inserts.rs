//! Fits window inserts and door frames, which are modelled apart from their walls, into the walls' holes.

use glam::{Vec3, Vec3Swizzles};

use super::drafter::{Candidate, Drafter, Search};
use super::holes::{self, Cutout, Hole};
use super::part::Part;
use super::scan::Model;
use super::walls::Wall;
use super::words::{Keyword, Words};
use crate::input::kit::Kind;

/// The smallest size of an insert or a frame, as a multiple of its hole's size.
const MIN_FIT: f32 = 0.9;
/// The largest size of an insert or a frame, as a multiple of its hole's size.
const MAX_FIT: f32 = 1.7;

impl<'m> Drafter<'m> {
    /// Adds the insert that fits best to each window that has no glass.
    pub fn fit_window_inserts(&mut self, walls: &mut [Wall<'m>]) {
        let is_named = |words: &Words| words.has(Keyword::Window) && words.is_only(&[Keyword::Window]);
        let inserts = self.loose_models(is_named, walls, "it fits the opening of no window wall");
        for wall in walls.iter_mut().filter(|wall| wall.kind == Kind::Window) {
            let Some(hole) = wall.hole.filter(|hole| !hole.is_glazed) else { continue };
            let Some(insert) = self.best_fit(&inserts, wall, hole) else { continue };
            wall.parts.push(insert);
            wall.hole = Some(Hole { is_glazed: insert.triangles().any(|triangle| triangle.is_glass), ..hole });
        }
    }

    /// Adds the frame that fits best to each doorway, and measures the opening that the frame leaves.
    pub fn fit_door_frames(&mut self, walls: &mut [Wall<'m>]) {
        let is_named = |words: &Words| {
            (words.has(Keyword::Doorway) || words.has(Keyword::Door))
                && words.is_only(&[Keyword::Door, Keyword::Doorway])
        };
        let mut frames = self.loose_models(is_named, walls, "it fits no doorway");
        // A frame is empty in the middle, unlike a leaf.
        frames.retain(|&frame| Part::lengthwise(frame).front().depth_in([0.4, 0.6], [0.2, 0.6]).is_none());
        let mut frames: Vec<Part> = frames.into_iter().map(Part::of).collect();
        self.prefer_light(&mut frames);
        let frames: Vec<&Model> = frames.iter().map(|frame| frame.model).collect();
        for wall in walls.iter_mut().filter(|wall| wall.kind == Kind::Doorway && !wall.is_cut) {
            let Some(frame) = wall.hole.and_then(|hole| self.best_fit(&frames, wall, hole)) else { continue };
            let parts = [&wall.parts[..], &[frame]].concat();
            if let Cutout::Door(hole) = holes::cutout(&parts, self.wall_face(wall.height, wall.span)) {
                wall.parts = parts;
                wall.hole = Some(hole);
            }
        }
    }

    /// The unused models whose names pass `is_named`, and that are not among `walls`. Each is given `reason`, which is
    /// shown if the caller finds no place for it.
    pub fn loose_models(
        &mut self,
        is_named: impl Fn(&Words) -> bool,
        walls: &[Wall],
        reason: &'static str,
    ) -> Vec<&'m Model> {
        let mut models = self.recognise(is_named, Search::ByName, |_, model| Ok(model));
        models.retain(|&model| !walls.iter().any(|wall| std::ptr::eq(wall.part().model, model)));
        for model in &models {
            self.reject_anew(model, reason);
        }
        models
    }

    /// Places a model over a wall's hole. It stays where it was modelled if that is over the hole already. Otherwise it
    /// is centred on the hole, with its middle at the Z coordinate that `depth` gives.
    pub fn over_hole(&self, model: &'m Model, wall: &Wall<'m>, hole: Hole, depth: impl Fn(Part) -> f32) -> Part<'m> {
        let in_place = wall.part().carrying(model);
        let bounds = in_place.bounds();
        let miss = bounds.center() - hole.bounds.center();
        let runs_along = bounds.size().x >= bounds.size().z;
        let is_centred = miss.xy().abs().cmplt(hole.bounds.size().xy() / 6.0).all();
        let touches_wall = miss.z.abs() < bounds.size().z + self.wall_depth;
        if runs_along && is_centred && touches_wall {
            return in_place;
        }
        let part = if runs_along { in_place } else { in_place.turned(1) };
        let height = if wall.kind.has_door() { part.size().y / 2.0 } else { hole.bounds.center().y };
        part.moved(Vec3::new(hole.bounds.center().x, height, depth(part)) - part.bounds().center())
    }

    /// Chooses among the models that fit a hole. It prefers a name like the wall's, then a head of the same shape, and
    /// then the smallest.
    fn best_fit(&self, models: &[&'m Model], wall: &Wall<'m>, hole: Hole) -> Option<Part<'m>> {
        let parts = models.iter().map(|model| self.over_hole(model, wall, hole, |_| -self.wall_depth / 2.0));
        let ratio = |part: &Part| part.size().xy() / hole.bounds.size().xy();
        let fitting = parts.filter(|part| ratio(part).min_element() >= MIN_FIT && ratio(part).max_element() <= MAX_FIT);
        fitting.min_by_key(|part| {
            let shared_words = part.model.words.shared_with(&wall.part().model.words);
            (
                std::cmp::Reverse(shared_words),
                part.front().is_arched() != hole.is_arched,
                ratio(part).element_product().to_bits(),
            )
        })
    }
}
