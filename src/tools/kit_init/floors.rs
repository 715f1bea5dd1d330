//! Slabs, ceilings and flat roofs.

use glam::Vec3;

use super::drafter::{Drafter, Entry, Nameless};
use super::grid::TRIM;
use super::part::{Part, SLOP, millimetres, near};
use super::scan::Model;
use super::words::{Word, Words};

use crate::input::kit::Kind;
use crate::support::stats::median;
use crate::support::tolerance::SLIVER_LENGTH;

// Metres.
const THINNEST: f32 = 0.02;
const THICKEST: f32 = 0.4;
/// From a floor to its ceiling, at the least.
const HEADROOM: f32 = 2.25;

impl<'m> Drafter<'m> {
    pub fn floors(&mut self) {
        let named = |word: Word| move |words: &Words| words.has(word) && words.is_only(&[word, Word::Floor]);
        let mut ceilings = self.recognise(named(Word::Ceiling), Nameless::Left, Self::tile);
        let mut decks = self.recognise(
            |words| named(Word::Roof)(words) && words.has(Word::Flat),
            Nameless::Left,
            |this, model| this.tile(model).map_err(|_| super::roofs::NO_ROOF),
        );
        let mut slabs = self.recognise(named(Word::Floor), Nameless::Tried, Self::tile);
        let square = self.grid.wall_width;
        for tiles in [&mut slabs, &mut ceilings, &mut decks] {
            let misfit = |tile: &Part| (tile.size().x / square - 1.0).abs();
            let least = tiles.iter().map(misfit).fold(f32::INFINITY, f32::min);
            self.prefer(tiles, "others are nearer the size of a square", |tile| misfit(tile) < least + SLOP);
            self.prefer(tiles, "it has gaps, and others have none", |&tile| !has_gaps(tile));
            self.prefer_light(tiles);
        }
        let thinnest = slabs.iter().map(|slab| slab.size().y).fold(f32::INFINITY, f32::min);
        self.prefer(&mut slabs, "others are thinner", |slab| {
            slab.model.words.has_noun() || slab.size().y <= 1.5 * thinnest
        });
        let thickness =
            median(slabs.iter().map(|&slab| boards(slab)).map(|[bottom, top]| top - bottom)).unwrap_or(self.slab);
        self.slab = millimetres(thickness.min(THICKEST).min(self.grid.storey - HEADROOM).max(THINNEST));

        // Stone is for the ground and for roofs, where there is wood for the rest.
        let is_stone: Vec<bool> = slabs.iter().map(|&slab| self.is_masonry(slab, slab.top().material())).collect();
        let (has_stone, has_wood) = (is_stone.contains(&true), is_stone.contains(&false));
        let entry = |(&slab, &is_stone): (&Part<'m>, &bool)| {
            let ceiling = (ceilings.is_empty() && is_stone != has_wood).then_some("ceiling");
            let deck = (decks.is_empty() && is_stone == has_stone).then_some("deck");
            Entry::new(Kind::Slab, self.laid(slab, self.slab))
                .maybe("backing", has_gaps(slab).then_some(true))
                .maybe("base", (is_stone && has_wood).then(|| vec!["cellar", "ground"]))
                .also(&ceiling.into_iter().chain(deck).collect::<Vec<_>>())
        };
        self.add_alternatives("floor", slabs.iter().zip(&is_stone).map(entry).collect());
        // A deck shares its place with a ceiling, so neither may lie in the other's face.
        let half = self.slab / 2.0;
        let ceiling = |&tile: &Part<'m>| {
            let tile = self.laid(tile, self.slab - SLIVER_LENGTH)[0];
            let is_up = tile.triangles().all(|triangle| triangle.area().y >= 0.0);
            let tile = if is_up { tile.stretched(Vec3::new(1.0, -1.0, 1.0)) } else { tile };
            Entry::new(Kind::Ceiling, [tile.moved(Vec3::NEG_Y * (self.slab + boards(tile)[0]))])
        };
        self.add_alternatives("ceiling", ceilings.iter().map(ceiling).collect());
        self.add_alternatives(
            "deck",
            decks
                .iter()
                .map(|&deck| {
                    Entry::new(Kind::Deck, self.laid(deck, half)).maybe("backing", has_gaps(deck).then_some(true))
                })
                .collect(),
        );
    }

    fn tile(&self, model: &'m Model) -> Result<Part<'m>, &'static str> {
        let (tile, square) = (Part::of(model), self.grid.wall_width);
        let (size, relief) = (tile.size(), tile.top());
        let corners = [0.05, 0.95].into_iter().flat_map(|x| [0.05, 0.5, 0.95].map(|y| relief.depth_near(x, y)));
        let middle = relief.depth_in([0.3, 0.7], [0.3, 0.7]);
        let is_level = corners
            .into_iter()
            .all(|depth| depth.zip(middle).is_some_and(|(depth, middle)| (depth - middle).abs() < SLOP * square));
        if !near(size.x, size.z, SLOP)
            || ![0.25, 1.0 / 3.0, 0.5, 1.0, 2.0].iter().any(|&squares| near(size.x, squares * square, TRIM))
        {
            Err("it is not a whole square")
        } else if size.y > square / 4.0 || !is_level || relief.coverage() < 1.0 - 2.0 * TRIM {
            Err("it is not flat all over")
        } else {
            Ok(tile)
        }
    }

    /// Filling a square, with its top at 0.
    fn laid(&self, tile: Part<'m>, thickness: f32) -> Vec<Part<'m>> {
        let ([bottom, top], bounds) = (boards(tile), tile.bounds());
        let mut fit = Vec3::splat(self.grid.square) / bounds.size();
        fit.y = if top - bottom < THINNEST / 4.0 { 1.0 } else { thickness / (top - bottom) };
        let tile = tile.pivoted(bounds.center().with_y(top), 0.0).stretched(fit);
        self.backed(tile, Vec3::Y, thickness)
    }
}

fn has_gaps(tile: Part) -> bool {
    tile.top().coverage() < 1.0 - SLOP / 4.0
}

/// The heights of most of its underside and of its top, whatever joists hang below.
fn boards(tile: Part) -> [f32; 2] {
    [-1.0, 1.0]
        .map(|up| up * tile.stretched(Vec3::new(1.0, up, 1.0)).top().depth_in([0.0, 1.0], [0.0, 1.0]).unwrap_or(0.0))
}
