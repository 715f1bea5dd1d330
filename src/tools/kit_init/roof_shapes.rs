//! Measures pitched roofs: tiles that cover one square, and whole roofs.

use std::ops::{Range, RangeInclusive};

use glam::Vec3;

use super::depth_map::{DepthMap, RESOLUTION};
use super::drafter::Candidate;
use super::grid::Grid;
use super::part::{Incline, Part, SIZE_TOLERANCE, near};
use super::scan::Model;
use super::shapes::{TRIM_TOLERANCE, forced_to_climb};
use crate::format::shapes::Aabb;
use crate::support::mesh::Dim;

/// The reason given for a model that is named as a roof, and has none of the shapes of one.
pub const NOT_A_ROOF: &str = "it is not a whole roof, a plain slope of one square, a gable end or a flat roof";
/// The slopes that a pitched roof may have, as its rise for each metre of run.
const SLOPES: Range<f32> = 0.15..3.5;
/// The spans that a whole roof or a gable end may have, in squares.
pub const SPANS: RangeInclusive<f32> = 1.0..=128.0;
/// How far a roof's covering may stand above the roof's plane, as a share of a square.
const MAX_COVER: f32 = 0.45;
/// The most overhang, as a share of a square, that is inferred from how far a roof's eaves dip below its pivot.
const MAX_INFERRED_OVERHANG: f32 = 0.25;
/// The most overhang, as a share of a square, at which the size in a roof's name is believed.
const MAX_NAMED_OVERHANG: f32 = 0.75;
/// How far a tile may reach past its lower edge, in metres.
const MAX_LIP: f32 = 0.4;
/// The share of its outline that a whole roof must cover, as seen from above.
const MIN_COVERAGE: f32 = 0.85;
/// The share of a small roof's slope that is clear of whatever finishes its ridge.
const SHARE_BELOW_RIDGE: f32 = 0.8;

/// A tile or a whole roof that has been moved onto the roof's plane.
#[derive(Clone, Copy)]
pub struct RoofPiece<'m> {
    pub part: Part<'m>,
    /// The rise for each metre of run.
    pub slope: f32,
    /// How far the covering stands above the roof's plane, in metres.
    pub cover: f32,
    /// Whether the part covers only the lower half of its square, and is repeated for the upper half.
    pub is_half: bool,
}

impl<'m> RoofPiece<'m> {
    /// The parts of a tile's member.
    pub fn parts(&self, square: f32) -> impl Iterator<Item = Part<'m>> {
        let upper = self.is_half.then(|| self.part.moved(Vec3::new(0.0, self.slope, -1.0) * square / 2.0));
        [self.part].into_iter().chain(upper)
    }
}

impl<'m> Candidate<'m> for RoofPiece<'m> {
    fn part(&self) -> Part<'m> {
        self.part
    }
}

/// A model that roofs a whole wing of one size.
pub struct WholeRoof<'m> {
    pub piece: RoofPiece<'m>,
    /// The squares that the roof covers, across its ridge and along it.
    pub span: [f32; 2],
    pub is_hipped: bool,
    /// Whether the roof was modelled around its origin. One that was not may be only a section of a longer roof.
    pub was_centred: bool,
}

impl<'m> Candidate<'m> for WholeRoof<'m> {
    fn part(&self) -> Part<'m> {
        self.piece.part
    }
}

/// Moves a part onto the roof's plane. `surface` is the height of the part's top above that plane, as modelled. The
/// part stays where it is if that is a likely thickness for a covering.
fn seated(part: Part, slope: f32, surface: f32, square: f32) -> RoofPiece {
    let cover = if (-SIZE_TOLERANCE * square..MAX_COVER * square).contains(&surface) {
        surface
    } else {
        SIZE_TOLERANCE * square
    };
    RoofPiece { part: part.moved(Vec3::Y * (cover - surface)), slope, cover, is_half: false }
}

/// Measures a model as one sloping plane that covers a square. The result climbs toward -Z, and has its origin in the
/// middle of its lower edge.
pub fn tile(model: &Model, grid: Grid) -> Option<RoofPiece<'_>> {
    let square = grid.wall_width;
    Part::each_way(model).find_map(|part| {
        let bounds = part.bounds();
        let size = bounds.size();
        let is_a_square_wide = (1.0 - SIZE_TOLERANCE..1.0 + 3.0 * TRIM_TOLERANCE).contains(&(size.x / square));
        let is_a_square_deep = (1.0 - SIZE_TOLERANCE..1.4).contains(&(size.z / square));
        if !is_a_square_wide || !is_a_square_deep {
            return None;
        }
        // Heights are sampled along the tile's two sides, since there may be a dormer in its middle.
        let depth_map = part.top();
        let heights = |across| {
            Some([
                depth_map.depth_near(across, 0.2)?,
                depth_map.depth_near(across, 0.5)?,
                depth_map.depth_near(across, 0.8)?,
            ])
        };
        let [low, middle, high] = heights(0.08)?;
        let [other_low, _, other_high] = heights(0.92)?;
        let slope = (high - low) / (0.6 * size.z);
        let agree = |a: f32, b: f32| (a - b).abs() < 0.15 * (high - low);
        let is_plane = agree(middle, (low + high) / 2.0) && agree(low, other_low) && agree(high, other_high);
        if !is_plane || !SLOPES.contains(&slope) {
            return None;
        }
        // Overlapping courses of tiles blur the measurement, so the slope is rounded generously.
        let slope = round_slope(slope, TRIM_TOLERANCE);
        let foot = bounds.min.z + square;
        let surface = middle - slope * (foot - bounds.center().z);
        let part =
            part.pivoted(Vec3::new(bounds.center().x, 0.0, foot), 0.0).stretched(Vec3::splat(grid.square / square));
        let tile = seated(part, slope, surface * grid.square / square, grid.square);
        // A tile with a long lip slides up its slope, and loses its top instead, which the next tile or the ridge hides.
        let excess = tile.part.bounds().max.z - MAX_LIP;
        if excess <= SIZE_TOLERANCE * grid.square {
            return Some(tile);
        }
        let part = tile.part.moved(Vec3::new(0.0, slope, -1.0) * excess).sliced(Dim::Z, -grid.square, f32::MAX);
        Some(RoofPiece { part, ..tile })
    })
}

/// The model stretched over a square as a tile, if the user has asked for it by name.
pub fn forced_tile(model: &Model, square: f32) -> Option<RoofPiece<'_>> {
    let part = forced_to_climb(model)?;
    let slope = (part.size().y / part.size().z).clamp(SLOPES.start, SLOPES.end);
    let part = part.fitted(Aabb::new([-square / 2.0, 0.0, -square], [square / 2.0, slope * square, 0.0]));
    Some(RoofPiece { part, slope, cover: 0.0, is_half: false })
}

/// One slope of a roof that is a square wide, as a tile. Stretched over a whole house, such a roof would smear.
pub fn half_of<'m>(roof: &WholeRoof<'m>, square: f32) -> RoofPiece<'m> {
    let half = square / 2.0;
    let RoofPiece { part, slope, cover, .. } = roof.piece;
    // A ridge that is cut off flat would leave a gap under the next tile, and a cap would show in every row. Then only
    // the lower part of the slope is used.
    let rise_of_a_cell = slope * part.size().x / RESOLUTION as f32;
    let has_sharp_ridge = (part.bounds().max.y - cover - slope * half).abs() < rise_of_a_cell;
    let share = if has_sharp_ridge { 1.0 } else { SHARE_BELOW_RIDGE };
    let side = part.turned(3).kept(Aabb::new([-half, f32::MIN, (1.0 - share) * half], [half, f32::MAX, half]));
    let part = side.moved(Vec3::NEG_Z * half).stretched(Vec3::new(1.0, share.recip(), share.recip()));
    RoofPiece { part, slope, cover: cover / share, is_half: true }
}

/// Whether a tile has nothing standing on it, such as a dormer, and is not a flight of steps.
pub fn is_plain(tile: &RoofPiece) -> bool {
    let depth_map = tile.part.top();
    let bulges =
        [0.3, 0.5].into_iter().filter_map(|up| Some(depth_map.depth_near(0.5, up)? - depth_map.depth_near(0.08, up)?));
    bulges.fold(0.0, f32::max) < TRIM_TOLERANCE * tile.part.size().x
        && (tile.part.model.words.has_noun() || tile.part.share_of_top(Incline::Sloping) > 0.4)
}

/// Measures a model as two planes that meet in a ridge. The result has its ridge along Z.
pub fn whole_roof(model: &Model, grid: Grid) -> Option<WholeRoof<'_>> {
    let square = grid.square;
    let turns = [Part::lengthwise(model).turned(1), Part::lengthwise(model)];
    turns.into_iter().find_map(|part| {
        let bounds = part.bounds();
        let size = bounds.size();
        let depth_map = part.top();
        let (slope, halfway_height) = double_pitch(&depth_map, size.x)?;
        // An end is hipped if the roof there is well below the middle of the ridge.
        let ridge = depth_map.depth_near(0.5, 0.5)?;
        let ends = [depth_map.depth_near(0.5, 0.12)?, depth_map.depth_near(0.5, 0.88)?];
        let [is_hipped, is_other_end_hipped] = ends.map(|end| ridge - end > slope * size.x / 6.0);
        let span = named_span(part, grid).unwrap_or_else(|| measured_span(part, slope, square));
        let is_only_roof =
            part.share_of_top(Incline::Sloping) > 0.6 && size.y < slope * size.x / 2.0 + 2.0 * MAX_COVER * square;
        if is_hipped != is_other_end_hipped
            || !(model.words.has_noun() || is_only_roof)
            || span.iter().any(|squares| !SPANS.contains(squares))
            || depth_map.coverage() < MIN_COVERAGE
        {
            return None;
        }
        let surface = halfway_height - slope * (span[0] * square / 2.0 - size.x / 4.0);
        let was_centred = bounds.center().with_y(0.0).abs().max_element() < TRIM_TOLERANCE * square;
        let part = if was_centred { part } else { part.pivoted(bounds.center().with_y(0.0), 0.0) };
        // A half turn gives the same roof, and the manifest is shorter without it.
        let part = if part.direction(Vec3::Z).z < 0.0 { part.turned(2) } else { part };
        Some(WholeRoof { piece: seated(part, slope, surface, square), span, is_hipped, was_centred })
    })
}

/// The span that a whole roof's name gives, such as `6x8`, if the roof's bounds agree with it. The two numbers may be
/// in either order, and in the model's units, in metres or in squares.
fn named_span(roof: Part, grid: Grid) -> Option<[f32; 2]> {
    let [a, b] = roof.model.words.size()?;
    let size = roof.size();
    let square = grid.square;
    let units = [grid.scale.x / square, 1.0 / square, 1.0];
    let mut readings =
        [[a, b], [b, a]].into_iter().flat_map(|numbers| units.map(|unit| numbers.map(|number| number * unit)));
    let is_likely = |span: &[f32; 2]| {
        let overhangs = [(size.x - span[0] * square) / 2.0 / square, (size.z - span[1] * square) / 2.0 / square];
        span.iter().all(|squares| (squares - squares.round()).abs() < SIZE_TOLERANCE)
            && overhangs.iter().all(|overhang| (-SIZE_TOLERANCE..MAX_NAMED_OVERHANG).contains(overhang))
    };
    Some(readings.find(is_likely)?.map(f32::round))
}

/// The span that a whole roof's bounds give.
fn measured_span(roof: Part, slope: f32, square: f32) -> [f32; 2] {
    let bounds = roof.bounds();
    // Eaves that dip below the pivot overhang the walls, and so are not part of the span.
    let overhang = (0.6 * -bounds.min.y / slope / square).clamp(0.0, MAX_INFERRED_OVERHANG);
    [bounds.size().x, bounds.size().z].map(|length| (length / square - 2.0 * overhang + SIZE_TOLERANCE).floor())
}

/// Measures a surface that climbs evenly from its left and right sides to its middle. Returns its slope, and its height
/// halfway up. `top` is the view from above.
pub fn double_pitch(top: &DepthMap, width: f32) -> Option<(f32, f32)> {
    let height = |across: f32| top.depth_in([across - 0.03, across + 0.03], [0.42, 0.58]);
    let heights = |places: [f32; 3]| Some([height(places[0])?, height(places[1])?, height(places[2])?]);
    let [low, middle, high] = heights([0.1, 0.25, 0.4])?;
    let [other_low, _, other_high] = heights([0.9, 0.75, 0.6])?;
    let slope = (high - low) / (0.3 * width);
    let is_even = (low - other_low).abs().max((high - other_high).abs()) < (high - low) / 4.0;
    (is_even && SLOPES.contains(&slope)).then_some((round_slope(slope, SIZE_TOLERANCE), middle))
}

/// Rounds a slope to a quarter or a twentieth, if one is within `tolerance` of it. Artists make roofs climb a round
/// fraction of a square.
fn round_slope(slope: f32, tolerance: f32) -> f32 {
    let rounded = [4.0, 20.0].map(|divisions| (slope * divisions).round() / divisions);
    rounded.into_iter().find(|&round| near(round, slope, tolerance)).unwrap_or(slope)
}
