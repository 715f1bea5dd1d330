//! Slabs, ceilings and flat roofs.

use glam::Vec3;

use super::drafter::{Drafter, Entry, Nameless};
use super::grid::TRIM;
use super::part::{Part, SLOP, median, millimetres, near};
use super::scan::Model;
use super::words::{Word, Words};
use crate::geometry::Aabb;
use crate::kit::Kind;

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
            self.prefer(tiles, "it is not a square wide, and others are", |tile| near(tile.size().x, square, SLOP));
            self.prefer(tiles, "it has gaps, and others have none", |&tile| !has_gaps(tile));
            self.prefer_light(tiles);
        }
        let thickness = median(slabs.iter().map(|slab| slab.size().y)).unwrap_or(self.slab);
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
        // A deck shares its place with a ceiling, so each keeps to its own half of the slab.
        let half = self.slab / 2.0;
        let ceiling = |&tile: &Part<'m>| {
            let parts = self.laid(tile.stretched(Vec3::new(1.0, -1.0, 1.0)), half).into_iter();
            Entry::new(
                Kind::Ceiling,
                parts.map(|part| part.stretched(Vec3::new(1.0, -1.0, 1.0)).moved(Vec3::NEG_Y * self.slab)),
            )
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
        if !near(size.x, size.z, SLOP) || ![0.5, 1.0, 2.0].iter().any(|&squares| near(size.x, squares * square, TRIM)) {
            Err("it is not a whole square")
        } else if size.y > square / 4.0 || !is_level || relief.coverage() < 1.0 - 2.0 * TRIM {
            Err("it is not flat all over")
        } else {
            Ok(tile)
        }
    }

    /// Filling a square, with its top at 0.
    fn laid(&self, tile: Part<'m>, thickness: f32) -> Vec<Part<'m>> {
        let half = self.grid.square / 2.0;
        let thickness_now = if tile.size().y < THINNEST / 4.0 { tile.size().y } else { thickness };
        let tile = tile.fitted(Aabb::new([-half, -thickness_now, -half], [half, 0.0, half]));
        self.backed(tile, Vec3::Y, thickness)
    }
}

fn has_gaps(tile: Part) -> bool {
    tile.top().coverage() < 1.0 - SLOP / 4.0
}
