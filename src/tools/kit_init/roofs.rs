//! Drafts pitched roofs, with their gable ends, ridges and dormers, and chooses the kit's pitch and eaves.

use glam::Vec3;
use serde_json::{Value, json};

use super::decorations::decoration;
use super::drafter::{Candidate, Drafter, Entry, Search};
use super::numbers::{metres, millimetres};
use super::part::{Part, SIZE_TOLERANCE, near};
use super::roof_shapes::{self, NOT_A_ROOF, RoofPiece, SPANS, WholeRoof};
use super::scan::Model;
use super::shapes::{TRIM_TOLERANCE, floor_level, is_panel};
use super::words::{Keyword, Words};
use crate::format::shapes::{Aabb, sin_cos_degrees};
use crate::input::kit::Kind;
use crate::support::limits::kit::EAVES;
use crate::support::stats::median;
use crate::support::tolerance::PROBE;

/// If a kit's tiles differ in slope, the one nearest this rise for each metre of run (about 40 degrees) sets the pitch.
const PREFERRED_SLOPE: f32 = 0.85;
/// The pitch, in degrees, of a kit that has no roof to measure.
const DEFAULT_PITCH: f32 = 45.0;
/// A whole roof or a gable end is scaled to the kit's slope if its slope differs by more than this share.
const PITCH_TOLERANCE: f32 = 0.2;
/// The share of the places on a roof that get a dormer.
const DORMER_CHANCE: f32 = 0.2;
/// How much more glass counts than other surfaces when a dormer's front is sought.
const GLASS_WEIGHT: f32 = 10.0;

impl<'m> Drafter<'m> {
    pub fn draft_roofs(&mut self) {
        let grid = self.grid;
        let is_named = |words: &Words| {
            words.has_any(&[Keyword::Roof, Keyword::Gable])
                && words.is_only(&[Keyword::Roof, Keyword::Gable, Keyword::Wall])
        };
        let mut wholes = self.recognise(is_named, Search::ByNameThenShape, |_, model| {
            roof_shapes::whole_roof(model, grid).ok_or(NOT_A_ROOF)
        });
        let mut tiles = self.recognise(is_named, Search::ByNameThenShape, |_, model| {
            let is_other_piece = model.words.has(Keyword::Gable) || roof_shapes::whole_roof(model, grid).is_some();
            let forced = || roof_shapes::forced_tile(model, grid.square).filter(|_| !is_other_piece);
            roof_shapes::tile(model, grid).filter(roof_shapes::is_plain).or_else(forced).ok_or(NOT_A_ROOF)
        });
        self.prefer(&mut tiles, "it is a roof's edge, and edges are cut from plain slopes", |tile| {
            !tile.part.model.words.has(Keyword::Sided)
        });
        if tiles.is_empty() && wholes.iter().all(|roof| roof.span[0] == 1.0) {
            tiles.extend(gabled(&wholes).map(|roof| roof_shapes::half_of(roof, grid.square)));
        }
        self.prefer(&mut wholes, "it is a length of roof, not a whole one", |roof| roof.was_centred);
        if !tiles.is_empty() {
            wholes.retain(|roof| roof.span[0] > 1.0);
        }

        self.pitch = self.hints.pitch.or_else(|| guess_pitch(&tiles, &wholes));
        self.eaves = guess_eaves(&tiles, &wholes, grid.square);
        let coverings = tiles.iter().chain(gabled(&wholes).map(|roof| &roof.piece));
        let cover = median(coverings.map(|piece| piece.cover)).unwrap_or(0.0);

        let slope = self.slope();
        let tile_entry = |tile: &RoofPiece<'m>| {
            // Tiles meet edge to edge, so even one that is slightly off the kit's slope is scaled to it.
            let is_off = !near(tile.slope, slope, SIZE_TOLERANCE / 4.0);
            Entry::new(Kind::Slope, tile.parts(grid.square))
                .maybe("rise", is_off.then(|| metres([tile.slope * grid.square])[0].clone()))
        };
        self.add_alternatives("roof", tiles.iter().map(tile_entry).collect());
        for WholeRoof { piece, span, is_hipped, .. } in wholes {
            let entry = Entry::new(Kind::Roof, [piece.part])
                .with("span", json!(span.map(|squares| squares as u32)))
                .maybe("shape", is_hipped.then_some("hip"))
                .maybe("rise", self.rise(piece.slope, span[0]));
            self.entries.push(entry);
        }
        let gables = self.recognise(
            |words| words.has_any(&[Keyword::Roof, Keyword::Gable]),
            Search::ByNameThenShape,
            |this, model| this.gable_end(model).ok_or(NOT_A_ROOF),
        );
        self.entries.extend(gables);
        self.draft_gable_panel();
        self.draft_roof_corners(&tiles);
        self.draft_ridges(cover);
        self.draft_dormers(&tiles, cover);
    }

    /// The kit's pitch, as a rise for each metre of run.
    fn slope(&self) -> f32 {
        let (sin, cos) = sin_cos_degrees(self.pitch.unwrap_or(DEFAULT_PITCH).into());
        (sin / cos) as f32
    }

    /// The `rise` field of a whole roof or a gable end that is `squares` wide, if it must be scaled to the kit's pitch.
    fn rise(&self, slope: f32, squares: f32) -> Option<Value> {
        let is_off = self.hints.pitch.is_some() || !near(slope, self.slope(), PITCH_TOLERANCE);
        is_off.then(|| metres([slope * squares * self.grid.square / 2.0])[0].clone())
    }

    /// The entry for a model that is an upright triangle.
    fn gable_end(&self, model: &'m Model) -> Option<Entry<'m>> {
        let like_wall = self.plain_wall.map(|wall| wall.carrying(model)).filter(|part| part.size().x > part.size().z);
        let part = like_wall.unwrap_or(Part::lengthwise(model));
        let bounds = part.bounds();
        let depth_map = part.front();
        let square = self.grid.square;
        let has = |across, up| depth_map.depth_near(across, up).is_some();
        let is_triangle = has(0.5, 0.85) && has(0.25, 0.2) && has(0.75, 0.2) && !has(0.15, 0.8) && !has(0.85, 0.8);
        let squares = (bounds.size().x / square + SIZE_TOLERANCE).floor();
        let is_thin = is_panel(part) || bounds.size().z < bounds.size().x / 3.0;
        if !is_triangle || !is_thin || !SPANS.contains(&squares) {
            return None;
        }
        let foot = floor_level(bounds, self.grid.storey);
        let face = depth_map.median_depth()?;
        let part = part.pivoted(Vec3::new(bounds.center().x, foot, face), SIZE_TOLERANCE * square);
        let rise = self.rise((bounds.max.y - foot) / (bounds.size().x / 2.0), squares);
        Some(Entry::new(Kind::GableEnd, [part]).with("span", squares as u32).maybe("rise", rise))
    }

    /// Drafts a gable panel from a right triangle that is a square wide. Two of them make the panel's rectangle.
    fn draft_gable_panel(&mut self) {
        let half = self.grid.square / 2.0;
        let storey = self.grid.storey;
        let triangles = self.recognise(
            |words| words.has(Keyword::Gable),
            Search::ByNameThenShape,
            |this, model| {
                let part = this.plain_wall.map_or(Part::lengthwise(model), |wall| wall.carrying(model));
                let depth_map = part.front();
                let has = |across, up| depth_map.depth_near(across, up).is_some();
                let is_right_triangle = has(0.2, 0.1)
                    && has(0.8, 0.1)
                    && has(0.1, 0.7) != has(0.9, 0.7)
                    && near(depth_map.coverage(), 0.5, TRIM_TOLERANCE);
                (is_right_triangle && is_panel(part) && near(part.size().x, 2.0 * half, SIZE_TOLERANCE))
                    .then_some(part)
                    .ok_or(NOT_A_ROOF)
            },
        );
        // With several styles of wall, each gable is better made of its house's own wall.
        let has_wall_styles =
            self.entries.iter().any(|entry| entry.fields.get("style").is_some_and(|style| style.get("wall").is_some()));
        let Some(triangle) = triangles.first().filter(|_| !has_wall_styles) else { return };
        let lower = triangle.fitted(Aabb::new([-half, 0.0, -triangle.size().z], [half, storey, 0.0]));
        for uses in self.entries.iter_mut().filter_map(|entry| entry.fields.get_mut("also")?.as_array_mut()) {
            uses.retain(|kind| kind != "gable");
        }
        self.entries
            .push(Entry::new(Kind::Gable, [lower, lower.mirrored(Vec3::X, 0.0).mirrored(Vec3::Y, storey / 2.0)]));
    }

    /// Drafts ridge caps that are one grid square long. Each is raised by `cover`, the height of the roof's covering
    /// above its plane.
    fn draft_ridges(&mut self, cover: f32) {
        let square = self.grid.square;
        let is_named = |words: &Words| words.has_any(&[Keyword::Roof, Keyword::Ridge]);
        let mut ridges = self.recognise(is_named, Search::ByName, |_, model| {
            let part = Part::lengthwise(model);
            let size = part.size();
            let is_capping = near(size.x, square, 2.0 * TRIM_TOLERANCE) && size.y.max(size.z) < 0.4 * square;
            let is_crested =
                model.words.has(Keyword::Ridge) || roof_shapes::double_pitch(&part.turned(1).top(), size.z).is_some();
            if !is_capping || !is_crested {
                return Err(NOT_A_ROOF);
            }
            Ok(part.standing().moved(Vec3::Y * (cover - size.y / 2.0)))
        });
        self.prefer_light(&mut ridges);
        self.add_alternatives("ridge", ridges.into_iter().map(|ridge| Entry::new(Kind::Ridge, [ridge])).collect());
    }

    /// Drafts dormers, as decorations on roofs. `cover` is how far the covering stands above the roof's plane.
    fn draft_dormers(&mut self, plain_tiles: &[RoofPiece<'m>], cover: f32) {
        let is_named =
            |words: &Words| words.has(Keyword::Dormer) || (words.has(Keyword::Roof) && words.has(Keyword::Window));
        let dormers =
            self.recognise(is_named, Search::ByName, |this, model| match roof_shapes::tile(model, this.grid) {
                Some(tile) => this.dormer_on_tile(tile, plain_tiles),
                None => this.bare_dormer(model, cover).ok_or("it is not a dormer"),
            });
        self.entries.extend(dormers);
    }

    /// The entry for a dormer that was modelled with a square of roof. It lies just above a plain tile of the same
    /// slope, and takes that tile's style.
    fn dormer_on_tile(&self, dormer: RoofPiece<'m>, plain_tiles: &[RoofPiece<'m>]) -> Result<Entry<'m>, &'static str> {
        let same_slope = plain_tiles.iter().filter(|plain| near(plain.slope, dormer.slope, SIZE_TOLERANCE));
        let plain = same_slope
            .max_by_key(|plain| plain.part.model.words.shared_with(&dormer.part.model.words))
            .ok_or("it matches no plain slope")?;
        let at_kits_slope = dormer.part.stretched(Vec3::new(1.0, self.slope() / dormer.slope, 1.0));
        let lifted = at_kits_slope.moved(Vec3::new(0.0, PROBE, PROBE / 2.0));
        let host = self.entries.iter().find(|entry| std::ptr::eq(entry.model(), plain.part.model));
        let style = host.and_then(|host| host.fields.get("style").cloned());
        Ok(decoration(lifted, "roof", DORMER_CHANCE).maybe("style", style))
    }

    /// The entry for a dormer that was modelled with no roof under it.
    fn bare_dormer(&self, model: &'m Model, cover: f32) -> Option<Entry<'m>> {
        // A dormer's front is the side with the most upright surface, or with glass.
        let front_area = |part: &Part| -> f32 {
            let weight = |is_glass: bool| if is_glass { GLASS_WEIGHT } else { 1.0 };
            part.triangles().map(|triangle| triangle.area_vector().z * weight(triangle.is_glass)).sum()
        };
        let part = Part::each_way(model).max_by(|a, b| front_area(a).total_cmp(&front_area(b)))?;
        let fits_on_roof = part.size().max_element() < 1.5 * self.grid.square.max(self.grid.storey);
        if !model.words.has(Keyword::Dormer) || !fits_on_roof {
            return None;
        }
        let bounds = part.bounds();
        let pivot = Vec3::new(bounds.center().x, bounds.min.y - cover, bounds.max.z);
        Some(decoration(part.pivoted(pivot, 0.0), "roof", DORMER_CHANCE))
    }
}

fn gabled<'r, 'm>(roofs: &'r [WholeRoof<'m>]) -> impl Iterator<Item = &'r WholeRoof<'m>> {
    roofs.iter().filter(|roof| !roof.is_hipped)
}

/// The kit's pitch, to a tenth of a degree. It comes from the tiles, or failing those from the gabled roofs, or failing
/// those from the hipped roofs.
fn guess_pitch(tiles: &[RoofPiece], wholes: &[WholeRoof]) -> Option<f32> {
    let from_preferred = |slope: &f32| (slope - PREFERRED_SLOPE).abs();
    let of_tiles = tiles.iter().map(|tile| tile.slope).min_by(|a, b| from_preferred(a).total_cmp(&from_preferred(b)));
    let of_gabled = median(gabled(wholes).map(|roof| roof.piece.slope));
    let of_all_wholes = median(wholes.iter().map(|roof| roof.piece.slope));
    let slope = of_tiles.or(of_gabled).or(of_all_wholes)?;
    Some((libm::atanf(slope).to_degrees() * 10.0).round() / 10.0)
}

/// The kit's `eaves`, in metres. `None` leaves the manifest's default.
fn guess_eaves(tiles: &[RoofPiece], wholes: &[WholeRoof], square: f32) -> Option<f32> {
    if tiles.is_empty() {
        let overhangs = gabled(wholes).map(|roof| (roof.part().size().x - roof.span[0] * square) / 2.0);
        return median(overhangs).map(|eaves| millimetres(eaves.clamp(0.0, *EAVES.end() as f32)));
    }
    // An overhang is cut from a tile. A tile that is thick, or has a lip, looks better whole than cut open.
    let has_finished_edge =
        |tile: &RoofPiece| !tile.is_half && tile.part.bounds().max.z.max(tile.cover / 2.0) > SIZE_TOLERANCE * square;
    tiles.iter().all(has_finished_edge).then_some(0.0)
}
