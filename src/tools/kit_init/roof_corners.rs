//! Recognises the tiles in which two slopes meet: hips and valleys.

use glam::{Vec2, Vec3};

use super::drafter::{Drafter, Entry, Search};
use super::part::{Part, near};
use super::roof_shapes::RoofPiece;
use super::scan::Model;
use super::shapes::TRIM_TOLERANCE;
use super::words::{Keyword, Words};
use crate::input::kit::Kind;

/// The longest side of a corner with its lip, in squares.
const MAX_SIDE: f32 = 1.4;

impl<'m> Drafter<'m> {
    /// Drafts a hip and a valley for each plain tile that has them. They take that tile's style and rise.
    pub fn draft_roof_corners(&mut self, tiles: &[RoofPiece<'m>]) {
        let is_named =
            |words: &Words| words.has(Keyword::Roof) && words.is_only(&[Keyword::Roof, Keyword::Corner, Keyword::Wall]);
        let corners = self.recognise(
            |words| is_named(words) && words.has(Keyword::Corner),
            Search::ByName,
            |this, model| {
                let matches =
                    tiles.iter().enumerate().filter_map(|(index, tile)| Some((index, this.roof_corner(model, tile)?)));
                let likeness = |(index, _): &(usize, _)| {
                    std::cmp::Reverse(tiles[*index].part.model.words.shared_with(&model.words))
                };
                matches.min_by_key(likeness).ok_or("it is not a hip or a valley at the pitch of a plain slope")
            },
        );
        for (index, tile) in tiles.iter().enumerate() {
            let Some(slope) = self.entries.iter().find(|entry| std::ptr::eq(entry.model(), tile.part.model)) else {
                continue;
            };
            let fields = slope.fields.clone();
            for kind in [Kind::Hip, Kind::Valley] {
                let mut parts = Vec::from_iter(
                    corners
                        .iter()
                        .filter(|(tile, (found, _))| (*tile, *found) == (index, kind))
                        .map(|(_, (_, part))| *part),
                );
                let fewest = parts.iter().map(|part| part.model.triangles.len()).min();
                self.prefer(&mut parts, "another corner of this roof is plainer", |part| {
                    Some(part.model.triangles.len()) == fewest
                });
                self.entries
                    .extend(parts.first().map(|&part| Entry { fields: fields.clone(), ..Entry::new(kind, [part]) }));
            }
        }
    }

    /// The model as a hip or a valley whose faces carry on the `tile`'s surface.
    fn roof_corner(&self, model: &'m Model, tile: &RoofPiece) -> Option<(Kind, Part<'m>)> {
        let square = self.grid.square;
        let fit = Vec3::splat(square / self.grid.wall_width);
        Part::each_way(model).map(|part| part.stretched(fit)).find_map(|part| {
            // The high sides meet other tiles, so only the low sides may have a lip.
            let bounds = part.bounds();
            let part = part.moved(Vec3::new(-square / 2.0 - bounds.min.x, 0.0, -square - bounds.min.z));
            let size = Vec2::new(bounds.size().x, bounds.size().z) / square;
            let depth_map = part.top();
            // A place is given in squares from the two low edges.
            let height = |at: Vec2| depth_map.depth_near((1.0 - at.x) / size.x, 1.0 - (1.0 - at.y) / size.y);
            let places = [[0.8, 0.2], [0.2, 0.8], [0.85, 0.6], [0.6, 0.85], [0.45, 0.15], [0.15, 0.45]].map(Vec2::from);
            let is_square = size.cmpgt(Vec2::splat(1.0 - TRIM_TOLERANCE)).all()
                && size.max_element() < MAX_SIDE
                && near(size.x, size.y, TRIM_TOLERANCE);
            [(Kind::Hip, Vec2::min_element as fn(Vec2) -> f32), (Kind::Valley, Vec2::max_element)].into_iter().find_map(
                |(kind, climbed)| {
                    let lift = |at: Vec2| Some(tile.slope * square * climbed(at) + tile.cover - height(at)?);
                    let lifts: Vec<f32> = places.into_iter().map(lift).collect::<Option<_>>()?;
                    let mean = lifts.iter().sum::<f32>() / lifts.len() as f32;
                    let fits = lifts.iter().all(|lift| (lift - mean).abs() < TRIM_TOLERANCE * tile.slope * square);
                    (is_square && fits).then(|| (kind, part.moved(Vec3::Y * mean)))
                },
            )
        })
    }
}
