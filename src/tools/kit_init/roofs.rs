//! Pitched roofs: tiles of one square, or whole roofs by size; and their gable ends and ridges.

use glam::Vec3;
use serde_json::json;

use super::drafter::{Candidate, Drafter, Entry, Nameless};
use super::grid::{TRIM, is_panel};
use super::part::{Lie, Part, SLOP, metres, millimetres, near};
use super::relief::Relief;
use super::scan::Model;
use super::words::{Word, Words};
use crate::format::shapes::sin_cos_degrees;
use crate::input::kit::Kind;
use crate::support::stats::median;

pub const NO_ROOF: &str = "it is not a whole roof, a plain slope of one square, a gable end or a flat roof";
/// Rise for each metre of run: the least that is pitched, the most that is a roof, and the handsomest.
const SLOPES: [f32; 2] = [0.15, 3.5];
const HANDSOME: f32 = 0.85;
/// Of the kit's slope. A piece that is farther off is scaled to it.
const OFF_PITCH: f32 = 0.2;
/// Of a square: how far over its plane a roof's covering may stand, and the most overhang that its eaves prove.
const THICKEST: f32 = 0.45;
const SURE_EAVES: f32 = 0.25;

#[derive(Clone, Copy)]
pub struct Pitched<'m> {
    pub part: Part<'m>,
    pub slope: f32,
    /// How far its covering stands over the plane that it is laid on.
    pub cover: f32,
}

impl<'m> Candidate<'m> for Pitched<'m> {
    fn part(&self) -> Part<'m> {
        self.part
    }
}

struct Whole<'m> {
    pitched: Pitched<'m>,
    span: [f32; 2],
    is_hipped: bool,
    was_centred: bool,
}

impl<'m> Candidate<'m> for Whole<'m> {
    fn part(&self) -> Part<'m> {
        self.pitched.part
    }
}

impl<'m> Drafter<'m> {
    pub fn roofs(&mut self) {
        let is_named =
            |words: &Words| words.has_any(&[Word::Roof, Word::Gable]) && words.is_only(&[Word::Roof, Word::Gable]);
        let mut wholes = self.recognise(is_named, Nameless::Tried, |this, model| this.whole_roof(model).ok_or(NO_ROOF));
        let mut tiles = self
            .recognise(is_named, Nameless::Tried, |this, model| this.roof_tile(model).filter(is_plain).ok_or(NO_ROOF));
        self.prefer(&mut tiles, "it is a roof's edge, and edges are cut from plain slopes", |tile| {
            !tile.part.model.words.has(Word::Sided)
        });
        self.prefer(&mut wholes, "it is a length of roof, not a whole one", |roof| roof.was_centred);
        if !tiles.is_empty() {
            wholes.retain(|roof| roof.span[0] > 1.0);
        }

        let gabled = || wholes.iter().filter(|roof| !roof.is_hipped);
        let of_tiles =
            tiles.iter().map(|tile| tile.slope).min_by(|a, b| (a - HANDSOME).abs().total_cmp(&(b - HANDSOME).abs()));
        let of_roofs =
            median(gabled().map(|roof| roof.pitched.slope)).or(median(wholes.iter().map(|roof| roof.pitched.slope)));
        self.pitch = self
            .hints
            .pitch
            .or(of_tiles.or(of_roofs).map(|slope| (libm::atanf(slope).to_degrees() * 10.0).round() / 10.0));
        let (square, slope) = (self.grid.square, self.slope());
        let overhangs = gabled().map(|roof| (roof.part().size().x - roof.span[0] * square) / 2.0);
        // A tile that is thick, or has a lip of its own, makes a better eave whole than cut open.
        let ends_well = |tile: &Pitched| tile.part.bounds().max.z.max(tile.cover / 2.0) > SLOP * square;
        self.eaves = match tiles.is_empty() {
            true => median(overhangs).map(|eaves| millimetres(eaves.clamp(0.0, 2.0))),
            false => tiles.iter().all(ends_well).then_some(0.0),
        };

        let cover =
            median(tiles.iter().chain(gabled().map(|roof| &roof.pitched)).map(|pitched| pitched.cover)).unwrap_or(0.0);
        let tile = |tile: &Pitched<'m>| {
            // Tiles meet edge to edge, so each must climb exactly.
            Entry::new(Kind::Slope, [tile.part])
                .maybe("rise", (!near(tile.slope, slope, SLOP / 4.0)).then(|| metres([tile.slope * square])[0].clone()))
        };
        self.add_alternatives("roof", tiles.iter().map(tile).collect());
        for Whole { pitched, span, is_hipped, .. } in wholes {
            let entry = Entry::new(Kind::Roof, [pitched.part]).with("span", json!(span.map(|squares| squares as u32)));
            self.entries.push(
                entry.maybe("shape", is_hipped.then_some("hip")).maybe("rise", self.rise(pitched.slope, span[0])),
            );
        }
        let gables = self.recognise(
            |words| words.has_any(&[Word::Roof, Word::Gable]),
            Nameless::Tried,
            |this, model| this.gable_end(model).ok_or(NO_ROOF),
        );
        self.entries.extend(gables);
        self.ridges(cover);
        self.dormers(&tiles, cover);
    }

    pub fn slope(&self) -> f32 {
        let (sin, cos) = sin_cos_degrees(self.pitch.unwrap_or(45.0).into());
        (sin / cos) as f32
    }

    fn rise(&self, slope: f32, squares: f32) -> Option<serde_json::Value> {
        let is_off = self.hints.pitch.is_some() || !near(slope, self.slope(), OFF_PITCH);
        is_off.then(|| metres([slope * squares * self.grid.square / 2.0])[0].clone())
    }

    /// On the plane that it is laid on: where it was modelled if that is a covering's depth under `surface`.
    fn seated(&self, part: Part<'m>, slope: f32, surface: f32) -> Pitched<'m> {
        let square = self.grid.square;
        let cover = if (-SLOP * square..THICKEST * square).contains(&surface) { surface } else { SLOP * square };
        Pitched { part: part.moved(Vec3::Y * (cover - surface)), slope, cover }
    }

    /// One plane that climbs toward -Z, with its origin in the middle of its lower edge.
    pub fn roof_tile(&self, model: &'m Model) -> Option<Pitched<'m>> {
        let square = self.grid.wall_width;
        Part::each_way(model).find_map(|part| {
            let (bounds, relief) = (part.bounds(), part.top());
            let size = bounds.size();
            if !(1.0 - SLOP..1.0 + 2.0 * TRIM).contains(&(size.x / square))
                || !(1.0 - SLOP..1.4).contains(&(size.z / square))
            {
                return None;
            }
            // Along its sides, which a dormer in its middle leaves clear.
            let heights = |across| {
                Some([
                    relief.depth_near(across, 0.2)?,
                    relief.depth_near(across, 0.5)?,
                    relief.depth_near(across, 0.8)?,
                ])
            };
            let ([low, middle, high], other) = (heights(0.08)?, heights(0.92)?);
            let slope = (high - low) / (0.6 * size.z);
            let is_plane = [(middle, (low + high) / 2.0), (low, other[0]), (high, other[2])]
                .iter()
                .all(|(a, b)| (a - b).abs() < 0.15 * (high - low));
            if !is_plane || !(SLOPES[0]..SLOPES[1]).contains(&slope) {
                return None;
            }
            // Lapped courses blur the measure.
            let slope = rounded(slope, TRIM);
            let foot = bounds.min.z + square;
            let surface = middle - slope * (foot - bounds.center().z);
            let part = part
                .pivoted(Vec3::new(bounds.center().x, 0.0, foot), 0.0)
                .stretched(Vec3::splat(self.grid.square / square));
            Some(self.seated(part, slope, surface * self.grid.square / square))
        })
    }

    /// Two planes that meet in a ridge along Z.
    fn whole_roof(&self, model: &'m Model) -> Option<Whole<'m>> {
        let square = self.grid.square;
        let ways = [Part::lengthwise(model).turned(1), Part::lengthwise(model)];
        ways.into_iter().find_map(|part| {
            let (bounds, relief) = (part.bounds(), part.top());
            let (size, (slope, middle)) = (bounds.size(), pitch(&relief, bounds.size().x)?);
            let [left, right] = [0.12, 0.88].map(|along| relief.depth_near(0.5, along));
            let ridge = relief.depth_near(0.5, 0.5)?;
            let drops = [left?, right?].map(|end| ridge - end > slope * size.x / 6.0);
            let named = model.words.size().into_iter().flat_map(|[a, b]| [[a, b], [b, a]]);
            let mut named = named.flat_map(|named| {
                [self.grid.scale.x / square, 1.0 / square, 1.0].map(|unit| named.map(|size| size * unit))
            });
            let overhangs = |span: [f32; 2]| {
                [(size.x - span[0] * square) / 2.0 / square, (size.z - span[1] * square) / 2.0 / square]
            };
            let is_likely = |span: &[f32; 2]| {
                span.iter().all(|squares| (squares - squares.round()).abs() < SLOP)
                    && overhangs(*span).iter().all(|over| (-SLOP..0.75).contains(over))
            };
            // Eaves that dip below the pivot overhang the walls.
            let least_overhang = (0.6 * -bounds.min.y / slope / square).clamp(0.0, SURE_EAVES);
            let measured = [size.x, size.z].map(|length| (length / square - 2.0 * least_overhang + SLOP).floor());
            let span = named.find(is_likely).map_or(measured, |span| span.map(f32::round));
            let is_only_roof =
                part.share_of_top(Lie::Sloping) > 0.6 && size.y < slope * size.x / 2.0 + 2.0 * THICKEST * square;
            if drops[0] != drops[1]
                || !(model.words.has_noun() || is_only_roof)
                || span.iter().any(|squares| !(1.0..=128.0).contains(squares))
                || relief.coverage() < 0.85
            {
                return None;
            }
            let surface = middle - slope * (span[0] * square / 2.0 - size.x / 4.0);
            let was_centred = bounds.center().with_y(0.0).abs().max_element() < TRIM * square;
            let part = if was_centred { part } else { part.pivoted(bounds.center().with_y(0.0), 0.0) };
            // Turned by a half it is the same roof, and the draft is shorter without the turn.
            let part = if part.direction(Vec3::Z).z < 0.0 { part.turned(2) } else { part };
            Some(Whole { pitched: self.seated(part, slope, surface), span, is_hipped: drops[0], was_centred })
        })
    }

    /// An upright triangle.
    fn gable_end(&self, model: &'m Model) -> Option<Entry<'m>> {
        let lengthwise = Part::lengthwise(model);
        let like_wall = self.wall.map(|wall| wall.carrying(model)).filter(|part| part.size().x > part.size().z);
        let part = like_wall.unwrap_or(lengthwise);
        let (bounds, relief, square) = (part.bounds(), part.front(), self.grid.square);
        let has = |across, up| relief.depth_near(across, up).is_some();
        let is_triangle = has(0.5, 0.85) && has(0.25, 0.2) && has(0.75, 0.2) && !has(0.15, 0.8) && !has(0.85, 0.8);
        let squares = (bounds.size().x / square + SLOP).floor();
        let is_thin = is_panel(part) || bounds.size().z < bounds.size().x / 3.0;
        if !is_triangle || !is_thin || !(1.0..=128.0).contains(&squares) {
            return None;
        }
        let foot = if bounds.min.y.abs() < TRIM * self.grid.storey { 0.0 } else { bounds.min.y };
        let part =
            part.pivoted(Vec3::new(bounds.center().x, foot, relief.depth_in([0.0, 1.0], [0.0, 1.0])?), SLOP * square);
        let rise = self.rise((bounds.max.y - foot) / (bounds.size().x / 2.0), squares);
        Some(Entry::new(Kind::GableEnd, [part]).with("span", squares as u32).maybe("rise", rise))
    }

    /// A square's length of capping, lifted onto a covering that stands `cover` over its plane.
    fn ridges(&mut self, cover: f32) {
        let square = self.grid.square;
        let mut ridges = self.recognise(
            |words| words.has_any(&[Word::Roof, Word::Ridge]),
            Nameless::Left,
            |_, model| {
                let part = Part::lengthwise(model);
                let size = part.size();
                let is_capping = near(size.x, square, 2.0 * TRIM) && size.y.max(size.z) < 0.4 * square;
                let is_crested = model.words.has(Word::Ridge) || pitch(&part.turned(1).top(), size.z).is_some();
                (is_capping && is_crested)
                    .then(|| part.standing().moved(Vec3::Y * (cover - size.y / 2.0)))
                    .ok_or(NO_ROOF)
            },
        );
        self.prefer_light(&mut ridges);
        self.add_alternatives("ridge", ridges.into_iter().map(|ridge| Entry::new(Kind::Ridge, [ridge])).collect());
    }
}

/// If it climbs evenly from both sides to the middle: its slope, and its height halfway up.
fn pitch(top: &Relief, width: f32) -> Option<(f32, f32)> {
    let height = |across: f32| top.depth_in([across - 0.03, across + 0.03], [0.42, 0.58]);
    let [left, right] =
        [[0.1, 0.25, 0.4], [0.9, 0.75, 0.6]].map(|side| Some([height(side[0])?, height(side[1])?, height(side[2])?]));
    let ([low, middle, high], right) = (left?, right?);
    let slope = (high - low) / (0.3 * width);
    let is_even = (low - right[0]).abs().max((high - right[2]).abs()) < (high - low) / 4.0;
    (is_even && (SLOPES[0]..SLOPES[1]).contains(&slope)).then_some((rounded(slope, SLOP), middle))
}

/// With nothing standing on it, and not a flight of steps.
fn is_plain(tile: &Pitched) -> bool {
    let relief = tile.part.top();
    let bulge =
        [0.3, 0.5].into_iter().filter_map(|up| Some(relief.depth_near(0.5, up)? - relief.depth_near(0.08, up)?));
    bulge.fold(0.0, f32::max) < TRIM * tile.part.size().x
        && (tile.part.model.words.has_noun() || tile.part.share_of_top(Lie::Sloping) > 0.4)
}

/// Roofs are made to climb a round share of a square.
fn rounded(slope: f32, within: f32) -> f32 {
    [4.0, 20.0]
        .map(|parts| (slope * parts).round() / parts)
        .into_iter()
        .find(|&round| near(round, slope, within))
        .unwrap_or(slope)
}
