//! Recognises slabs, ceilings and flat roofs, and chooses the thickness of the kit's floors.

use glam::Vec3;

use super::drafter::{Drafter, Entry, Search};
use super::numbers::millimetres;
use super::part::{Part, SIZE_TOLERANCE, near};
use super::roof_shapes::NOT_A_ROOF;
use super::scan::Model;
use super::shapes::{TRIM_TOLERANCE, forced, is_block};
use super::words::{Keyword, Words};
use crate::format::shapes::Aabb;
use crate::input::kit::Kind;
use crate::support::mesh::Dim;
use crate::support::stats::median;
use crate::support::tolerance::SLIVER_LENGTH;

/// The thinnest `slab` that is drafted, in metres.
const MIN_SLAB: f32 = 0.02;
/// The thickest `slab` that is drafted, in metres.
const MAX_SLAB: f32 = 0.4;
/// The least height from a floor to its ceiling, in metres. The slab is thinned to leave this much.
const MIN_HEADROOM: f32 = 2.25;
/// The sides, in squares, that a floor tile may be modelled with.
const TILE_SIDES: [f32; 5] = [0.25, 1.0 / 3.0, 0.5, 1.0, 2.0];

impl<'m> Drafter<'m> {
    pub fn draft_floors(&mut self) {
        let named = |word: Keyword| move |words: &Words| words.has(word) && words.is_only(&[word, Keyword::Floor]);
        let mut ceilings = self.recognise(named(Keyword::Ceiling), Search::ByName, Self::tile);
        let mut decks = self.recognise(
            |words| named(Keyword::Roof)(words) && words.has(Keyword::Flat),
            Search::ByName,
            |this, model| this.tile(model).map_err(|_| NOT_A_ROOF),
        );
        let mut slabs = self.recognise(named(Keyword::Floor), Search::ByNameThenShape, Self::tile);
        let is_pierced_block =
            |model: &Model| model.words.has_any(&[Keyword::Door, Keyword::Window]) && is_block(model);
        if slabs.is_empty() && self.models.iter().any(is_pierced_block) {
            // A kit of blocks has its floors on top of them.
            let blocks = self.models.iter().filter(|model| model.words.has(Keyword::Wall) && is_block(model));
            let tops = blocks.map(|model| Part::of(model).sliced(Dim::Y, model.bounds.max.y - SLIVER_LENGTH, f32::MAX));
            slabs
                .extend(tops.filter(|&top| self.level_square(top).is_ok()).min_by_key(|top| top.model.triangles.len()));
        }
        let square = self.grid.wall_width;
        for tiles in [&mut slabs, &mut ceilings, &mut decks] {
            let misfit = |tile: &Part| (tile.size().x / square - 1.0).abs();
            let least = tiles.iter().map(misfit).fold(f32::INFINITY, f32::min);
            self.prefer(tiles, "others are nearer the size of a square", |tile| misfit(tile) < least + SIZE_TOLERANCE);
            self.prefer(tiles, "it has gaps, and others have none", |&tile| !has_gaps(tile));
            self.prefer_light(tiles);
        }
        let thinnest = slabs.iter().map(|slab| slab.size().y).fold(f32::INFINITY, f32::min);
        self.prefer(&mut slabs, "others are thinner", |slab| {
            slab.model.words.has_noun() || slab.size().y <= 1.5 * thinnest
        });
        let thickness = median(slabs.iter().map(|&slab| surface_heights(slab)).map(|[bottom, top]| top - bottom))
            .unwrap_or(self.slab);
        let thickness = self.hints.slab.unwrap_or(thickness.min(MAX_SLAB).min(self.grid.storey - MIN_HEADROOM));
        self.slab = millimetres(thickness.max(MIN_SLAB));

        // If the kit has both stone and wooden floors, stone is kept for the ground, cellars and flat roofs.
        let is_stone: Vec<bool> = slabs.iter().map(|&slab| self.is_masonry(slab, slab.top().material())).collect();
        let has_stone = is_stone.contains(&true);
        let has_wood = is_stone.contains(&false);
        let entry = |(&slab, &is_stone): (&Part<'m>, &bool)| {
            let ceiling = (ceilings.is_empty() && is_stone != has_wood).then_some("ceiling");
            let deck = (decks.is_empty() && is_stone == has_stone).then_some("deck");
            Entry::new(Kind::Slab, self.laid(slab, self.slab))
                .maybe("backing", has_gaps(slab).then_some(true))
                .maybe("base", (is_stone && has_wood).then(|| vec!["cellar", "ground"]))
                .also(&ceiling.into_iter().chain(deck).collect::<Vec<_>>())
        };
        self.add_alternatives("floor", slabs.iter().zip(&is_stone).map(entry).collect());
        // A deck and a ceiling share one slab's thickness. Each is made thinner than that, so that no two faces
        // coincide.
        let deck_thickness = self.slab / 2.0;
        let ceiling = |&tile: &Part<'m>| {
            let tiles = self.repeated(tile, self.slab - SLIVER_LENGTH);
            let tile = tiles[0];
            let faces_up = tile.triangles().all(|triangle| triangle.area_vector().y >= 0.0);
            let hung = |tile: Part<'m>| {
                let tile = if faces_up { tile.mirrored(Vec3::Y, 0.0) } else { tile };
                tile.moved(Vec3::NEG_Y * (self.slab + surface_heights(tile)[0]))
            };
            Entry::new(Kind::Ceiling, tiles.into_iter().map(hung))
        };
        self.add_alternatives("ceiling", ceilings.iter().map(ceiling).collect());
        let deck = |&tile: &Part<'m>| {
            Entry::new(Kind::Deck, self.laid(tile, deck_thickness)).maybe("backing", has_gaps(tile).then_some(true))
        };
        self.add_alternatives("deck", decks.iter().map(deck).collect());
    }

    pub fn tile(&self, model: &'m Model) -> Result<Part<'m>, &'static str> {
        let size = Vec3::new(self.grid.wall_width, MAX_SLAB, self.grid.wall_width);
        self.level_square(Part::of(model)).or_else(|reason| forced(model, size, Vec3::Y).ok_or(reason))
    }

    /// The part, if it is a flat, level square.
    fn level_square(&self, tile: Part<'m>) -> Result<Part<'m>, &'static str> {
        let square = self.grid.wall_width;
        let size = tile.size();
        let depth_map = tile.top();
        let edge_heights = [0.05, 0.95].into_iter().flat_map(|x| [0.05, 0.5, 0.95].map(|y| depth_map.depth_near(x, y)));
        let middle = depth_map.depth_in([0.3, 0.7], [0.3, 0.7]);
        let is_level = edge_heights.into_iter().all(|depth| {
            depth.zip(middle).is_some_and(|(depth, middle)| (depth - middle).abs() < SIZE_TOLERANCE * square)
        });
        let has_usual_side = TILE_SIDES.iter().any(|&squares| near(size.x, squares * square, TRIM_TOLERANCE));
        let is_square = near(size.x, size.z, SIZE_TOLERANCE);
        if is_square && !has_usual_side && size.x < TILE_SIDES[0] * square {
            Err("it is under a quarter of a square wide, which is too small to repeat")
        } else if !is_square || !has_usual_side {
            Err("it is not a whole square")
        } else if size.y > square / 4.0 || !is_level || depth_map.coverage() < 1.0 - 2.0 * TRIM_TOLERANCE {
            Err("it is not flat all over")
        } else {
            Ok(tile)
        }
    }

    /// Fills a square with a tile at this thickness, with its top at a height of 0. A single sheet gets an underside.
    fn laid(&self, tile: Part<'m>, thickness: f32) -> Vec<Part<'m>> {
        self.repeated(tile, thickness).into_iter().flat_map(|tile| self.backed(tile, Vec3::Y, thickness)).collect()
    }

    /// Repeats a small tile over a square, or cuts a square out of a large one, so that its pattern keeps its size.
    fn repeated(&self, tile: Part<'m>, thickness: f32) -> Vec<Part<'m>> {
        let [bottom, top] = surface_heights(tile);
        let bounds = tile.bounds();
        let square = self.grid.square;
        let squares = bounds.size().x / self.grid.wall_width;
        let count = squares.recip().round().max(1.0);
        let side = square * squares.round().max(1.0) / count;
        let mut fit = Vec3::splat(side) / bounds.size();
        fit.y = if top - bottom < MIN_SLAB / 4.0 { 1.0 } else { thickness / (top - bottom) };
        let tile = tile.pivoted(bounds.center().with_y(top), 0.0).stretched(fit);
        if side > square {
            let quarter = tile.moved(Vec3::new(square, 0.0, square) / 2.0);
            return vec![
                quarter
                    .kept(Aabb::new([-square / 2.0, f32::MIN, -square / 2.0], [square / 2.0, f32::MAX, square / 2.0])),
            ];
        }
        let places = || (0..count as u8).map(|index| (f32::from(index) + 0.5) * side - square / 2.0);
        places().flat_map(|x| places().map(move |z| tile.moved(Vec3::new(x, 0.0, z)))).collect()
    }
}

fn has_gaps(tile: Part) -> bool {
    tile.top().coverage() < 1.0 - SIZE_TOLERANCE / 4.0
}

/// The median heights of a tile's underside and top. Joists that hang below it do not count.
fn surface_heights(tile: Part) -> [f32; 2] {
    [-1.0, 1.0].map(|up| {
        let seen_from_that_side = tile.stretched(Vec3::new(1.0, up, 1.0)).top();
        up * seen_from_that_side.median_depth().unwrap_or(0.0)
    })
}
