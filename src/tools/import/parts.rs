//! Shares a house's squares among its building's parts, and gives each part its wings.
//!
//! Parts are stacked, as a spire stands on a tower. A square goes to the highest part over it. A lower part's wings run
//! on under the higher ones, so that its roof is whole and they rise through it.

use glam::DVec2;

use super::buildings::{Building, Part};
use super::form::{self, Defaults, Grid};
use super::outline::Outline;
use super::remark::{Fate, Remark};
use super::tags::{BuildingKind, BuildingTags};
use super::wings::widest_rect;
use crate::input::plan::RoofShape;
use crate::support::grid::{Rect, Square, Storey};
use crate::support::sorted::{SortedMap, SortedSet, StableSort};
use crate::tools::town_plans::draft::DraftWing;

/// A part that fills this share of the rectangle round it is built as that rectangle, as a round tower is.
const MIN_FILL: f64 = 0.68;
/// The longest part that is built as the rectangle round it, in metres.
const MAX_COMPACT_LENGTH: f64 = 24.0;
/// A part that covers less of a square than this is a cross or a finial, and only makes the roof under it higher.
const MIN_AREA: f64 = 0.5;
/// How far a finial may be from the middle of the part that it crowns, in squares.
const MAX_FINIAL_OFFSET: f64 = 1.2;
/// If parts cover more of a house than this share, its outline's height is that of the highest, and not that of the rest.
const MOSTLY_COVERED: f64 = 0.6;
/// The widest part that gets a pitched roof by default, in metres.
const MAX_PITCHED_WIDTH: f64 = 14.0;

/// A house's wings before any is raised, and the storey that each raised square starts at.
pub struct Shape {
    /// Where two wings of one height share a square, the earlier has it.
    pub wings: Vec<DraftWing>,
    pub raised: SortedMap<Square, Storey>,
}

/// A part on a house's grid.
struct Volume<'b> {
    /// The part, or `None` for what no part covers.
    part: Option<&'b Part<'b>>,
    tags: BuildingTags,
    squares: SortedSet<Square>,
    /// The middle of the part, in squares.
    middle: DVec2,
    /// The height of its highest point in metres, which a finial may have raised.
    top: f64,
}

pub fn shape(
    building: &Building,
    footprint: &SortedSet<Square>,
    defaults: Defaults,
    grid: Grid,
    remarks: &mut Vec<Remark>,
) -> Shape {
    let mut volumes = volumes(building, footprint, defaults, grid);
    volumes.extend(rest(building, footprint, &volumes, defaults, grid));
    volumes.stable_sort_by(|a, b| a.top.total_cmp(&b.top));
    let mut owners = SortedMap::new();
    let mut raised = SortedMap::<Square, Storey>::new();
    for (index, volume) in volumes.iter().enumerate() {
        // A canopy's `min_height` is that of its roof, and its posts stand on the ground.
        let lowest = if volume.tags.kind == BuildingKind::Canopy { 0 } else { form::lowest(&volume.tags, grid) };
        for &square in &volume.squares {
            owners.insert(square, index);
            let known = raised.entry(square).or_insert(lowest);
            *known = lowest.min(*known);
        }
    }
    raised = raised.into_iter().filter(|&(_, lowest)| lowest > 0).collect();

    let mut wings: Vec<DraftWing> = Vec::new();
    for (index, volume) in volumes.iter().enumerate() {
        let own = SortedSet::from_iter(volume.squares.iter().copied().filter(|square| owners[square] == index));
        let rects = cover(&volume.squares, &own);
        let Some(&main) = rects.first() else {
            let reason = "it lies under higher parts, or between the lines of the grid";
            remarks.extend(volume.part.map(|part| part.remark(Fate::Dropped, reason)));
            continue;
        };
        let is_wide = grid.metres(main, main.longer_axis().other()) > MAX_PITCHED_WIDTH;
        let is_raised = form::top(&volume.tags, grid).is_some_and(|top| volume.top > top);
        let height = if is_raised { Some(volume.top) } else { volume.tags.height };
        // A part with a height in metres and no roof is the base of something else.
        let is_flat = is_wide || volume.tags.height.is_some() || volume.tags.kind == BuildingKind::Canopy;
        let roof = if is_flat { RoofShape::Flat } else { defaults.roof };
        let wing = form::wing(main, &volume.tags, height, Defaults { roof, ridge: None, ..defaults }, grid);
        let under = wings.iter().filter(|lower| own.iter().any(|&square| lower.rect.contains(square)));
        let storeys = under.map(|lower| lower.storeys).fold(wing.storeys, Storey::max);
        let ridge = |rect: Rect| wing.ridge.filter(|_| rect == main);
        wings.splice(0..0, rects.iter().map(|&rect| DraftWing { rect, storeys, ridge: ridge(rect), ..wing }));
        remarks.extend(
            volume.part.and_then(|part| Some(part.remark(Fate::Changed, unbuilt_roof(&volume.tags, wing.roof)?))),
        );
    }
    Shape { wings, raised }
}

/// What to say of a roof whose shape cannot be built, and that is `built` instead.
pub fn unbuilt_roof(tags: &BuildingTags, built: RoofShape) -> Option<String> {
    Some(format!("its {:?} roof is built as a {built} roof", tags.unbuilt_roof.as_ref()?))
}

/// The volume of each part. A finial has no squares, unless no roof can be raised to it.
fn volumes<'b>(
    building: &'b Building,
    footprint: &SortedSet<Square>,
    defaults: Defaults,
    grid: Grid,
) -> Vec<Volume<'b>> {
    let of_whole = form::top(building.whole.tags, grid).unwrap_or(f64::from(defaults.storeys) * grid.storey());
    let mut parts = Vec::from_iter(building.parts.iter().map(|part| (part, part.outline.in_frame(grid.pose))));
    parts.stable_sort_by(|a, b| b.1.area.total_cmp(&a.1.area));
    // If other parts have heights, the building's is that of the highest, and says nothing of a part that has none.
    let has_heights = building.parts.iter().any(|part| part.tags.height.is_some());
    let by_height = if has_heights { f64::from(defaults.storeys.min(2)) } else { (of_whole / grid.storey()).floor() };
    let usual_levels = building.whole.tags.levels.unwrap_or(by_height);
    let has_walls = |part: &Part| part.tags.kind != BuildingKind::Canopy && form::lowest(part.tags, grid) == 0;
    let with_walls = parts.iter().filter(|(part, _)| has_walls(part));
    let walled = SortedSet::from_iter(with_walls.flat_map(|(_, outline)| squares_under(outline, footprint, grid)));
    let mut volumes: Vec<Volume> = Vec::new();
    for (part, outline) in parts {
        let mut tags = part.tags.clone();
        let is_canopy = tags.kind == BuildingKind::Canopy;
        if !tags.has_height() {
            let least = f64::from(form::lowest(&tags, grid) + 1);
            tags.levels = Some(if is_canopy { 1.0 } else { usual_levels.max(least) });
        }
        let top = form::top(&tags, grid).unwrap_or(of_whole);
        let mut is_carried = stands_on_building(part, building, grid);
        let middle = outline.extent.middle() / grid.square();
        let mut squares = squares_under(&outline, footprint, grid);
        if is_canopy {
            let is_over_larger =
                volumes.iter().any(|volume| volume.squares.iter().any(|square| squares.contains(square)));
            let open = SortedSet::from_iter(squares.iter().copied().filter(|square| !walled.contains(square)));
            let is_main_roof = building.whole.tags.kind != BuildingKind::Canopy
                && walled.is_empty()
                && squares.len() as f64 > MOSTLY_COVERED * footprint.len() as f64;
            is_carried |= is_main_roof;
            // A roof over other parts, or over most of a building, is only their roof and has walls under it.
            if is_over_larger || is_carried || (open.len() as f64) < (1.0 - MOSTLY_COVERED) * squares.len() as f64 {
                tags.kind = BuildingKind::Unknown;
            } else {
                squares = open;
            }
        }
        if is_carried {
            tags.min_height = None;
            tags.min_level = None;
        }
        let overlapped = |volume: &&mut Volume| volume.squares.iter().any(|square| squares.contains(square));
        let bearer = volumes.iter_mut().filter(overlapped).max_by(|a, b| a.top.total_cmp(&b.top));
        if outline.area < MIN_AREA * grid.square() * grid.square()
            && let Some(bearer) =
                bearer.filter(|bearer| bearer.tags.is_pointed && bearer.middle.distance(middle) < MAX_FINIAL_OFFSET)
        {
            bearer.tags.roof_height = bearer.tags.roof_height.map(|height| height + (top - bearer.top).max(0.0));
            bearer.top = bearer.top.max(top);
            squares = SortedSet::new();
        }
        volumes.push(Volume { part: Some(part), tags, squares, middle, top });
    }
    volumes
}

/// Whether a raised part starts where its building's own storeys end, as a penthouse or a belfry does. What lies under
/// it is then the building, and not open air.
fn stands_on_building(part: &Part, building: &Building, grid: Grid) -> bool {
    let whole = building.whole.tags;
    let storeys = whole.levels.or(whole.height.map(|height| (height / grid.storey()).round()));
    let has_walls = whole.kind != BuildingKind::Canopy && form::lowest(whole, grid) == 0;
    let lowest = f64::from(form::lowest(part.tags, grid));
    has_walls && !part.is_annex && storeys.is_some_and(|storeys| lowest >= storeys.max(1.0))
}

/// The volume of the squares that no part covers.
fn rest<'b>(
    building: &Building,
    footprint: &SortedSet<Square>,
    parts: &[Volume],
    defaults: Defaults,
    grid: Grid,
) -> Option<Volume<'b>> {
    let stands = |part: &&Volume| form::lowest(&part.tags, grid) == 0 || part.tags.kind == BuildingKind::Canopy;
    let covered = SortedSet::from_iter(parts.iter().flat_map(|part| &part.squares));
    let uncovered = SortedSet::from_iter(footprint.iter().copied().filter(|square| !covered.contains(&square)));
    let mut tags = building.whole.tags.clone();
    let highest = parts.iter().map(|part| part.top).fold(0.0, f64::max);
    let lowest_part = parts.iter().filter(stands).min_by(|a, b| a.top.total_cmp(&b.top));
    let is_of_highest = form::top(&tags, grid).is_none_or(|top| top > highest - grid.storey());
    if let Some(part) =
        lowest_part.filter(|_| is_of_highest && covered.len() as f64 > MOSTLY_COVERED * footprint.len() as f64)
    {
        tags = BuildingTags {
            roof: Some(RoofShape::Flat),
            roof_levels: 0.0,
            height: part.tags.height.map(|height| height - part.tags.roof_height.unwrap_or(0.0)),
            ..part.tags.clone()
        };
    } else if tags.height.is_some()
        && is_of_highest
        && tags.height < Some(highest + grid.storey())
        && lowest_part.is_some()
    {
        tags.height = None;
    }
    let top = form::top(&tags, grid).unwrap_or(f64::from(defaults.storeys) * grid.storey());
    // The rest runs on under the standing parts that are higher, so that it has one roof.
    let higher =
        parts.iter().filter(stands).filter(|part| part.top > top).flat_map(|part| part.squares.iter().copied());
    let squares = SortedSet::from_iter(uncovered.iter().copied().chain(higher));
    (!uncovered.is_empty()).then_some(Volume { part: None, tags, squares, middle: DVec2::ZERO, top })
}

/// The squares of a footprint that stand for an outline, which is in the grid's frame.
fn squares_under(outline: &Outline, footprint: &SortedSet<Square>, grid: Grid) -> SortedSet<Square> {
    let size = outline.extent.size();
    let is_compact = outline.area > MIN_FILL * size.element_product() && size.max_element() < MAX_COMPACT_LENGTH;
    let sides = (size / grid.square()).round().max(DVec2::ONE);
    let first = (outline.extent.middle() / grid.square() - sides / 2.0).round().as_ivec2();
    let last = first + sides.as_ivec2() - 1;
    let rect = Rect { min: Square::new(first.x, first.y), max: Square::new(last.x, last.y) };
    let is_under = |square: &Square| {
        if is_compact { rect.contains(*square) } else { outline.contains(square.middle().as_dvec2() * grid.square()) }
    };
    footprint.iter().copied().filter(is_under).collect()
}

/// Rectangles within `allowed` that cover the `own` squares, with the widest first.
fn cover(allowed: &SortedSet<Square>, own: &SortedSet<Square>) -> Vec<Rect> {
    let Some(bounds) = Rect::around(own.iter().copied()) else { return Vec::new() };
    let mut left = SortedSet::from_iter(allowed.iter().copied().filter(|&square| bounds.contains(square)));
    let mut rects = Vec::new();
    while let Some(rect) = widest_rect(&left) {
        left.retain(|&square| !rect.contains(square));
        rects.extend(rect.squares().any(|square| own.contains(&square)).then_some(rect));
    }
    rects
}
