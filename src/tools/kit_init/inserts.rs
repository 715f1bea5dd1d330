//! What is modelled apart from its wall: window inserts and door frames.

use glam::{Vec3, Vec3Swizzles};

use super::drafter::{Candidate, Drafter, Nameless};
use super::holes::{self, Cut, Hole};
use super::part::Part;
use super::scan::Model;
use super::walls::Wall;
use super::words::{Word, Words};
use crate::input::kit::Kind;

/// Of a hole's size: how much smaller, and how much larger, what is set into it may be.
const FIT: [f32; 2] = [0.9, 1.7];

impl<'m> Drafter<'m> {
    pub fn glaze(&mut self, walls: &mut [Wall<'m>]) {
        let is_named = |words: &Words| words.has(Word::Window) && words.is_only(&[Word::Window]);
        let inserts = self.loose(is_named, walls, "it fits the opening of no window wall");
        for wall in walls.iter_mut().filter(|wall| wall.kind == Kind::Window) {
            let Some(hole) = wall.hole.filter(|hole| !hole.is_glazed) else { continue };
            let Some(insert) = self.best_fit(&inserts, wall, hole) else { continue };
            wall.parts.push(insert);
            wall.hole = Some(Hole { is_glazed: insert.triangles().any(|triangle| triangle.is_glass), ..hole });
        }
    }

    pub fn frame(&mut self, walls: &mut [Wall<'m>]) {
        let is_named = |words: &Words| {
            (words.has(Word::Doorway) || words.has(Word::Door)) && words.is_only(&[Word::Door, Word::Doorway])
        };
        let mut frames = self.loose(is_named, walls, "it fits no doorway");
        frames.retain(|&frame| Part::lengthwise(frame).front().depth_in([0.4, 0.6], [0.2, 0.6]).is_none());
        let mut frames: Vec<Part> = frames.into_iter().map(Part::of).collect();
        self.prefer_light(&mut frames);
        let frames: Vec<&Model> = frames.iter().map(|frame| frame.model).collect();
        for wall in walls.iter_mut().filter(|wall| wall.kind == Kind::Doorway) {
            let Some(frame) = wall.hole.and_then(|hole| self.best_fit(&frames, wall, hole)) else { continue };
            let parts = [&wall.parts[..], &[frame]].concat();
            if let Cut::Door(hole) = holes::cut(&parts, self.wall_face(wall.height)) {
                (wall.parts, wall.hole) = (parts, Some(hole));
            }
        }
    }

    /// The models of some name that are not walls themselves. `reason` is for those that find no place.
    pub fn loose(&mut self, is_named: impl Fn(&Words) -> bool, walls: &[Wall], reason: &'static str) -> Vec<&'m Model> {
        let mut models = self.recognise(is_named, Nameless::Left, |_, model| Ok(model));
        models.retain(|&model| !walls.iter().any(|wall| std::ptr::eq(wall.part().model, model)));
        models.iter().for_each(|model| self.refuse_anew(model, reason));
        models
    }

    /// Where it was modelled, if that is over the hole; else moved there. `depth`: where its middle then goes.
    pub fn over_hole(&self, model: &'m Model, wall: &Wall<'m>, hole: Hole, depth: impl Fn(Part) -> f32) -> Part<'m> {
        let in_place = wall.part().carrying(model);
        let (bounds, miss) = (in_place.bounds(), in_place.bounds().center() - hole.bounds.center());
        let runs_along = bounds.size().x >= bounds.size().z;
        if runs_along
            && miss.xy().abs().cmplt(hole.bounds.size().xy() / 6.0).all()
            && miss.z.abs() < bounds.size().z + self.wall_depth
        {
            return in_place;
        }
        let part = if runs_along { in_place } else { in_place.turned(1) };
        let height = if wall.kind.has_door() { part.size().y / 2.0 } else { hole.bounds.center().y };
        part.moved(Vec3::new(hole.bounds.center().x, height, depth(part)) - part.bounds().center())
    }

    fn best_fit(&self, models: &[&'m Model], wall: &Wall<'m>, hole: Hole) -> Option<Part<'m>> {
        let parts = models.iter().map(|model| self.over_hole(model, wall, hole, |_| -self.wall_depth / 2.0));
        let ratio = |part: &Part| part.size().xy() / hole.bounds.size().xy();
        let fitting = parts.filter(|part| ratio(part).min_element() >= FIT[0] && ratio(part).max_element() <= FIT[1]);
        fitting.min_by_key(|part| {
            let shared = part.model.words.shared_with(&wall.part().model.words);
            (
                std::cmp::Reverse(shared),
                part.front().is_arched() != hole.is_arched,
                ratio(part).element_product().to_bits(),
            )
        })
    }
}
