//! What hangs on walls and roofs: lamps, signs, shutters, vines, balconies and dormers.

use glam::Vec3;

use super::drafter::{Candidate, Drafter, Entry, Nameless};
use super::part::{Part, SLOP, metres, near, number};
use super::roofs::Pitched;
use super::scan::Model;
use super::walls::{DECAYED, Wall};
use super::words::{Word, Words};
use crate::input::kit::Kind;
use crate::support::tolerance::PROBE;

/// Metres. Anything taller stands on the ground.
const TALLEST_FIXTURE: f32 = 1.3;
/// The share of the places that get each sort of decoration.
const SHUTTERS: f32 = 0.5;
const VINES: f32 = 0.25;
const RARE: f32 = 0.06;
const DORMERS: f32 = 0.2;
/// The states of a house.
const OVERGROWN: [f32; 2] = [0.0, 0.6];
const CARED_FOR: [f32; 2] = [0.5, 1.0];

fn decoration<'m>(part: Part<'m>, on: &str, chance: f32) -> Entry<'m> {
    Entry::new(Kind::Decoration, [part])
        .with("on", on)
        .with("chance", number((chance * 100.0).round().max(1.0) / 100.0))
}

impl<'m> Drafter<'m> {
    /// Tags each window with the shutters and boards that fit it.
    pub fn hang_on_windows(&mut self, walls: &mut [Wall<'m>]) {
        let is_named = |words: &Words| words.has(Word::Shutter) || (words.has(Word::Boards) && words.has(Word::Window));
        let models = self.loose(is_named, walls, "other shutters fit the windows better");
        let shuts = |model: &Model| model.words.has_any(&[Word::Closed, Word::Boards]);
        let mut hung: Vec<Part> = Vec::new();
        for wall in
            walls.iter_mut().filter(|wall| wall.kind == Kind::Window && !wall.part().model.words.has(Word::Shutter))
        {
            let Some(hole) = wall.hole else { continue };
            for is_shut in [false, true] {
                let proud = wall.part().bounds().max.z;
                let parts = models
                    .iter()
                    .filter(|model| shuts(model) == is_shut)
                    .map(|model| self.over_hole(model, wall, hole, |part| proud + part.size().z / 2.0));
                let best = parts
                    .filter(|part| part.size().x > hole.bounds.size().x && part.size().x < 1.3 * self.grid.square)
                    .min_by_key(|part| {
                        let shared = part.model.words.shared_with(&wall.part().model.words);
                        (std::cmp::Reverse(shared), (part.size().y - hole.bounds.size().y).abs().to_bits())
                    });
                let Some(part) = best else { continue };
                // One that has been moved to another window's height is no use to this one.
                match hung.iter().find(|known| std::ptr::eq(known.model, part.model)) {
                    Some(known)
                        if known.bounds().center().distance(part.bounds().center()) > SLOP * self.grid.storey =>
                    {
                        continue;
                    }
                    Some(_) => {}
                    None => hung.push(part),
                }
                wall.tags.push(part.model.name());
            }
        }
        for part in hung {
            let entry = decoration(part, &part.model.name(), SHUTTERS);
            self.entries.push(entry.maybe("condition", shuts(part.model).then(|| metres(DECAYED))));
        }
    }

    pub fn decorations(&mut self) {
        let (square, storey) = (self.grid.square, self.grid.storey);
        let against_wall = |this: &Self, model: &'m Model, deepest: f32| {
            let part = this.reaching_out(model, true);
            let size = part.size();
            let fits = size.x <= (1.0 + SLOP) * square && size.y <= storey && size.z <= deepest;
            fits.then_some(part).ok_or("it does not fit on one wall")
        };
        let under_eaves =
            |part: Part<'m>| part.moved(Vec3::Y * ((0.95 * storey).max(part.size().y) - part.bounds().max.y));
        let vines = self.recognise(
            |words| words.has(Word::Vine),
            Nameless::Left,
            |this, model| against_wall(this, model, square / 5.0),
        );
        for &vine in &vines {
            self.entries.push(
                decoration(under_eaves(vine), "wall", VINES / vines.len() as f32).with("condition", metres(OVERGROWN)),
            );
        }
        for banner in self.recognise(
            |words| words.has(Word::Banner),
            Nameless::Left,
            |this, model| against_wall(this, model, square / 5.0),
        ) {
            self.entries.push(decoration(under_eaves(banner), "wall", RARE).with("condition", metres(CARED_FOR)));
        }
        let balconies = self.recognise(
            |words| words.has(Word::Balcony),
            Nameless::Left,
            |this, model| {
                let balcony = against_wall(this, model, square)?;
                (balcony.size().z > square / 6.0 && balcony.top().coverage() > 0.8)
                    .then(|| balcony.moved(Vec3::NEG_Y * balcony.bounds().min.y))
                    .ok_or("it has no floor")
            },
        );
        self.entries.extend(
            balconies.into_iter().map(|balcony| decoration(balcony, "window", 2.0 * RARE).with("base", "upper")),
        );

        let fixture = |this: &Self, model: &'m Model| {
            let part = this.reaching_out(model, false);
            let is_small = part.size().max_element() < TALLEST_FIXTURE;
            is_small
                .then(|| part.pivoted(Vec3::Y * part.bounds().center().y, part.size().y / 2.0))
                .ok_or("it stands on the ground, not on a wall")
        };
        let lamps = self.recognise(|words| words.has(Word::Lamp), Nameless::Left, fixture);
        let (sconces, lanterns): (Vec<Part>, Vec<Part>) =
            lamps.iter().partition(|lamp| lamp.model.words.has(Word::Inner));
        for (kind, own, other, others) in
            [(Kind::Lantern, &lanterns, "sconce", &sconces), (Kind::Sconce, &sconces, "lantern", &lanterns)]
        {
            let also: &[&str] = if others.is_empty() { &[other] } else { &[] };
            self.add_alternatives(
                &kind.to_string(),
                own.iter().map(|&lamp| Entry::new(kind, [lamp]).also(also)).collect(),
            );
        }
        self.entries.extend(
            lanterns.first().or(sconces.first()).map(|&lamp| Entry::new(Kind::Prop, [lamp]).with("fits", "lamp")),
        );
        let signs = self.recognise(|words| words.has(Word::Sign), Nameless::Left, fixture);
        self.entries.extend(signs.into_iter().map(|sign| Entry::new(Kind::Prop, [sign]).with("fits", "sign")));
    }

    /// With its back on z = 0, centred on x. `is_flat`: it lies along the wall, and does not stick out of it.
    fn reaching_out(&self, model: &'m Model, is_flat: bool) -> Part<'m> {
        let like_wall = self.wall.map(|wall| wall.carrying(model));
        let runs_along = |part: &Part| !is_flat || part.size().x >= part.size().z;
        let is_on_wall = |part: &Part| {
            runs_along(part) && part.bounds().center().z > 0.0 && part.bounds().min.z.abs() < self.wall_depth
        };
        let lean = |part: &Part| part.bounds().center().z;
        let part = like_wall
            .filter(is_on_wall)
            .or_else(|| Part::each_way(model).filter(runs_along).min_by(|a, b| lean(b).total_cmp(&lean(a))));
        let part = part.unwrap_or(Part::of(model));
        let bounds = part.bounds();
        let sunk = if (-self.wall_depth / 2.0..0.0).contains(&bounds.min.z) && bounds.center().z > 0.0 {
            0.0
        } else {
            bounds.min.z
        };
        part.pivoted(Vec3::new(bounds.center().x, 0.0, sunk), 0.0)
    }

    /// `cover`: how far the roofs' covering stands over their planes.
    pub fn dormers(&mut self, tiles: &[Pitched<'m>], cover: f32) {
        let (square, slope) = (self.grid.square, self.slope());
        let is_named = |words: &Words| words.has(Word::Dormer) || (words.has(Word::Roof) && words.has(Word::Window));
        let dormers = self.recognise(is_named, Nameless::Left, |this, model| {
            if let Some(tile) = this.roof_tile(model) {
                // It brings its own square of roof, which must lie on one like it.
                let peers = tiles.iter().filter(|plain| near(plain.slope, tile.slope, SLOP));
                let plain = peers
                    .max_by_key(|plain| plain.part.model.words.shared_with(&model.words))
                    .ok_or("it matches no plain slope")?;
                let entry = decoration(
                    tile.part.stretched(Vec3::new(1.0, slope / tile.slope, 1.0)).moved(Vec3::new(
                        0.0,
                        PROBE,
                        PROBE / 2.0,
                    )),
                    "roof",
                    DORMERS,
                );
                let host = this.entries.iter().find(|entry| std::ptr::eq(entry.model(), plain.part.model));
                return Ok(entry.maybe("style", host.and_then(|host| host.fields.get("style").cloned())));
            }
            // Its front is the side with most upright face, or with glass.
            let front = |part: &Part| {
                part.triangles()
                    .map(|triangle| triangle.area().z * if triangle.is_glass { 10.0 } else { 1.0 })
                    .sum::<f32>()
            };
            let part = Part::each_way(model)
                .max_by(|a, b| front(a).total_cmp(&front(b)))
                .filter(|_| model.words.has(Word::Dormer));
            let part = part
                .filter(|part| part.size().max_element() < 1.5 * square.max(this.grid.storey))
                .ok_or("it is not a dormer")?;
            let bounds = part.bounds();
            Ok(decoration(
                part.pivoted(Vec3::new(bounds.center().x, bounds.min.y - cover, bounds.max.z), 0.0),
                "roof",
                DORMERS,
            ))
        });
        self.entries.extend(dormers);
    }
}
