//! Recognises what hangs on walls: shutters, vines, banners, balconies, lamps and signs.

use glam::Vec3;

use super::drafter::{Candidate, Drafter, Entry, Search};
use super::grid::Grid;
use super::numbers::{metres, number};
use super::part::{Part, SIZE_TOLERANCE};
use super::scan::Model;
use super::walls::{DECAYED, Wall};
use super::words::{Keyword, Words};
use crate::input::kit::Kind;
use crate::support::tolerance::SLIVER_LENGTH;

/// The largest lamp or sign that hangs on a wall, in metres. Anything larger stands on the ground.
const MAX_FIXTURE_SIZE: f32 = 1.3;
/// The widest shutters, in squares.
const MAX_SHUTTER_WIDTH: f32 = 1.3;
/// The share of windows that get shutters.
const SHUTTER_CHANCE: f32 = 0.5;
/// The share of walls that get a vine. It is divided among the kit's vines.
const VINE_CHANCE: f32 = 0.25;
/// The share of walls that get a banner.
const BANNER_CHANCE: f32 = 0.06;
/// The share of upper windows that get a balcony.
const BALCONY_CHANCE: f32 = 0.12;
/// The range of a house's `condition` in which it gets vines.
const OVERGROWN: [f32; 2] = [0.0, 0.6];
/// The range of a house's `condition` in which it gets banners.
const CARED_FOR: [f32; 2] = [0.5, 1.0];

/// The entry for a decoration that hangs `on` a kind or a tag. Its chance is rounded to a whole percent, and is at
/// least one.
pub fn decoration<'m>(part: Part<'m>, on: &str, chance: f32) -> Entry<'m> {
    Entry::new(Kind::Decoration, [part])
        .with("on", on)
        .with("chance", number((chance * 100.0).round().max(1.0) / 100.0))
}

impl<'m> Drafter<'m> {
    /// Drafts shutters and boards as decorations, and tags each window with the open pair and the closed pair that fit
    /// it best.
    pub fn draft_shutters(&mut self, walls: &mut [Wall<'m>]) {
        let is_named =
            |words: &Words| words.has(Keyword::Shutter) || (words.has(Keyword::Boards) && words.has(Keyword::Window));
        let models = self.loose_models(is_named, walls, "other shutters fit the windows better");
        let is_closed = |model: &Model| model.words.has_any(&[Keyword::Closed, Keyword::Boards]);
        let is_bare_window = |wall: &Wall| wall.kind == Kind::Window && !wall.part().model.words.has(Keyword::Shutter);
        let mut hung: Vec<Part> = Vec::new();
        for wall in walls.iter_mut().filter(|wall| is_bare_window(wall)) {
            let Some(hole) = wall.hole else { continue };
            let window = hole.bounds.size();
            let front = wall.part().bounds().max.z;
            for wants_closed in [false, true] {
                let parts = models
                    .iter()
                    .filter(|model| is_closed(model) == wants_closed)
                    .map(|model| self.over_hole(model, wall, hole, |part| front + part.size().z / 2.0));
                let best = parts
                    .filter(|part| part.size().x > window.x && part.size().x < MAX_SHUTTER_WIDTH * self.grid.square)
                    .min_by_key(|part| {
                        let shared_words = part.model.words.shared_with(&wall.part().model.words);
                        (std::cmp::Reverse(shared_words), (part.size().y - window.y).abs().to_bits())
                    });
                let Some(part) = best else { continue };
                if let Some(known) = hung.iter().find(|known| std::ptr::eq(known.model, part.model)) {
                    // Each model is placed once. Shutters that were placed for a window elsewhere on its wall do not
                    // fit this window.
                    if known.bounds().center().distance(part.bounds().center()) > SIZE_TOLERANCE * self.grid.storey {
                        continue;
                    }
                } else {
                    hung.push(part);
                }
                wall.tags.push(part.model.name());
            }
        }
        for part in hung {
            let entry = decoration(part, &part.model.name(), SHUTTER_CHANCE);
            self.entries.push(entry.maybe("condition", is_closed(part.model).then(|| metres(DECAYED))));
        }
    }

    pub fn draft_decorations(&mut self) {
        self.draft_vines_and_banners();
        self.draft_balconies();
        self.draft_lamps();
        let signs = self.recognise(|words| words.has(Keyword::Sign), Search::ByName, Self::fixture);
        self.entries.extend(signs.into_iter().map(|sign| Entry::new(Kind::Prop, [sign]).with("fits", "sign")));
    }

    fn draft_vines_and_banners(&mut self) {
        let Grid { square, storey, .. } = self.grid;
        let under_eaves = |this: &Self, model: &'m Model| {
            let part = this.against_wall(model, square / 5.0)?;
            let top = (0.95 * storey).max(part.size().y);
            Ok(part.moved(Vec3::Y * (top - part.bounds().max.y)))
        };
        let vines = self.recognise(|words| words.has(Keyword::Vine), Search::ByName, under_eaves);
        for &vine in &vines {
            let chance = VINE_CHANCE / vines.len() as f32;
            self.entries.push(decoration(vine, "wall", chance).with("condition", metres(OVERGROWN)));
        }
        for banner in self.recognise(|words| words.has(Keyword::Banner), Search::ByName, under_eaves) {
            self.entries.push(decoration(banner, "wall", BANNER_CHANCE).with("condition", metres(CARED_FOR)));
        }
    }

    fn draft_balconies(&mut self) {
        let square = self.grid.square;
        let on_floor_level = |this: &Self, model: &'m Model| {
            let balcony = this.against_wall(model, square)?;
            let has_floor = balcony.size().z > square / 6.0 && balcony.top().coverage() > 0.8;
            if has_floor { Ok(balcony.moved(Vec3::NEG_Y * balcony.bounds().min.y)) } else { Err("it has no floor") }
        };
        for balcony in self.recognise(|words| words.has(Keyword::Balcony), Search::ByName, on_floor_level) {
            self.entries.push(decoration(balcony, "window", BALCONY_CHANCE).with("base", "upper"));
        }
    }

    /// Drafts lanterns for outdoors and sconces for indoors. If the kit has only one of the two kinds, it serves as
    /// both.
    fn draft_lamps(&mut self) {
        let lamps = self.recognise(|words| words.has(Keyword::Lamp), Search::ByName, Self::fixture);
        let (sconces, lanterns): (Vec<Part>, Vec<Part>) =
            lamps.iter().partition(|lamp| lamp.model.words.has(Keyword::Inner));
        let entries = |kind: Kind, lamps: &[Part<'m>], also: &[&str]| -> Vec<Entry<'m>> {
            lamps.iter().map(|&lamp| Entry::new(kind, [lamp]).also(also)).collect()
        };
        let lantern_also: &[&str] = if sconces.is_empty() { &["sconce"] } else { &[] };
        let sconce_also: &[&str] = if lanterns.is_empty() { &["lantern"] } else { &[] };
        self.add_alternatives("lantern", entries(Kind::Lantern, &lanterns, lantern_also));
        self.add_alternatives("sconce", entries(Kind::Sconce, &sconces, sconce_also));
        if let Some(&lamp) = lanterns.first().or(sconces.first()) {
            self.entries.push(Entry::new(Kind::Prop, [lamp]).with("fits", "lamp"));
        }
    }

    /// The model laid flat against a wall, if it fits on one wall and stands out no farther than `max_depth`.
    fn against_wall(&self, model: &'m Model, max_depth: f32) -> Result<Part<'m>, &'static str> {
        let part = self.reaching_out(model, true);
        let size = part.size();
        let fits =
            size.x <= (1.0 + SIZE_TOLERANCE) * self.grid.square && size.y <= self.grid.storey && size.z <= max_depth;
        fits.then_some(part).ok_or("it does not fit on one wall")
    }

    /// The model with its origin where it is fixed to a wall, if it is small enough to hang there.
    fn fixture(&self, model: &'m Model) -> Result<Part<'m>, &'static str> {
        let part = self.reaching_out(model, false);
        if part.size().max_element() < MAX_FIXTURE_SIZE {
            Ok(part.pivoted(Vec3::Y * part.bounds().center().y, part.size().y / 2.0))
        } else {
            Err("it stands on the ground, not on a wall")
        }
    }

    /// Turns and moves a model so that it reaches toward +Z, with its back at z = 0 and its middle at x = 0. `is_flat`
    /// says that its longer side lies along the wall.
    fn reaching_out(&self, model: &'m Model, is_flat: bool) -> Part<'m> {
        let like_wall = self.plain_wall.map(|wall| wall.carrying(model));
        let runs_along = |part: &Part| !is_flat || part.size().x >= part.size().z;
        let is_on_wall = |part: &Part| {
            runs_along(part) && part.bounds().center().z > 0.0 && part.bounds().min.z.abs() < self.wall_depth
        };
        let lean = |part: &Part| part.bounds().center().z;
        // A model that was made in place on a wall moves as that wall does. Any other is turned so that it leans
        // farthest toward +Z.
        let part = like_wall
            .filter(is_on_wall)
            .or_else(|| Part::each_way(model).filter(runs_along).min_by(|a, b| lean(b).total_cmp(&lean(a))));
        let part = part.unwrap_or(Part::of(model));
        let bounds = part.bounds();
        // A model that is sunk a little into the wall stays so, if most of it still shows. Any other hangs clear of the wall's
        // relief.
        let relief =
            self.plain_wall.and_then(|wall| wall.front().depth_in([0.2, 0.8], [0.2, 0.9])).unwrap_or(0.0).max(0.0);
        let front = part.front().median_depth().unwrap_or(bounds.max.z);
        let is_sunk = (-self.wall_depth / 2.0..0.0).contains(&bounds.min.z)
            && bounds.center().z.min(front) > relief + SLIVER_LENGTH;
        let back = if is_sunk { 0.0 } else { bounds.min.z - relief };
        part.pivoted(Vec3::new(bounds.center().x, 0.0, back), 0.0)
    }
}
