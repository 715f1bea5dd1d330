//! Lists the grids that a kit may have: a square and a storey for each family of walls, at each scale that lets a body
//! through some of its doors.

use std::cmp::Reverse;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::hints::Hints;
use super::holes::{self, Cutout};
use super::numbers::millimetres;
use super::painted;
use super::part::{Part, SIZE_TOLERANCE, near};
use super::scan::Model;
use super::shapes::{TRIM_TOLERANCE, floor_level, stick_on, upright};
use super::words::Keyword;
use crate::format::shapes::Aabb;
use crate::support::limits::kit as limits;
use crate::support::sorted::StableSort;
use crate::support::stats::median;

/// The smallest doorway width, doorway height and storey, in metres, at which a kit needs no enlarging.
const MIN_SIZES: Vec3 = Vec3::new(0.75, 1.95, 2.3);
/// The doorway width, doorway height and storey, in metres, that a kit is brought up to if it must be scaled anyway.
const COMFORTABLE_SIZES: Vec3 = Vec3::new(0.9, 2.1, 2.6);
/// The highest storey, in metres, that is believed. A higher one means that the models are in other units.
const MAX_STOREY: f32 = 6.5;
/// The length in metres of each unit that models are commonly made in, in the order in which they are tried.
const UNITS: [f32; 6] = [1.0, 0.01, 0.001, 0.1, 10.0, 100.0];
/// The most that trim stands above a wall, as a share of its height.
const MAX_TRIM_HEIGHT: f32 = 0.05;
/// The most families of walls that are tried.
const MAX_FAMILIES: usize = 4;
/// The most by which a kit is enlarged, as a factor, so that a body fits through more of its doors.
const MAX_ENLARGEMENT: f32 = 1.35;
/// The square, in metres, of a kit that has no walls to measure.
const DEFAULT_SQUARE: f32 = 2.0;
/// The storey, in metres, of a kit that has no walls to measure.
const DEFAULT_STOREY: f32 = 3.0;

/// A kit's square and storey in metres, and the scale that is applied to every model.
#[derive(Clone, Copy)]
pub struct Grid {
    pub square: f32,
    pub storey: f32,
    pub scale: Vec3,
    /// How wide the walls that set the grid are, once scaled.
    pub wall_width: f32,
    pub scale_basis: ScaleBasis,
}

/// Where a grid's scale comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum ScaleBasis {
    /// The user gave the scale, or a size that settles it.
    Given,
    /// The models are life size in metres, or in another common unit.
    Unit,
    /// The scale was chosen so that a body fits through the doors.
    Doors,
    /// The kit has no door to measure.
    Storey,
}

/// The nouns that the name of a wall may contain.
pub const WALL_NOUNS: [Keyword; 8] = [
    Keyword::Wall,
    Keyword::Parapet,
    Keyword::Shutter,
    Keyword::Window,
    Keyword::Door,
    Keyword::Doorway,
    Keyword::Post,
    Keyword::Trim,
];

/// A model that may be a wall, and the hole in it.
struct Panel<'m> {
    part: Part<'m>,
    cutout: Cutout,
    /// The size of its door, whether that is a hole or is modelled on it.
    door: Option<Vec2>,
}

/// The likely grids, with the likeliest first. `models` are not scaled yet. The user's hints override the guesses.
pub fn guesses(models: &[Model], hints: &Hints) -> Vec<Grid> {
    let panels = wall_panels(models);
    let floors = models.iter().filter(|model| model.words.has(Keyword::Floor));
    let floor_sides: Vec<f32> = floors.map(|model| model.bounds.size().xz().min_element()).collect();
    let families = families(&panels, &floor_sides, hints);
    let mut grids = Vec::from_iter(families.iter().flat_map(|family| of_family(family, models, &floor_sides, hints)));
    grids.retain(|grid| limits::SQUARE.contains(&grid.square.into()) && limits::STOREY.contains(&grid.storey.into()));
    grids
}

/// The grid of a kit that has no walls to measure.
pub fn usual(hints: &Hints) -> Grid {
    let square = hints.square.unwrap_or(DEFAULT_SQUARE);
    let scale = Vec3::splat(hints.scale.unwrap_or(1.0));
    let scale_basis = if hints.scale.is_some() { ScaleBasis::Given } else { ScaleBasis::Storey };
    Grid { square, storey: hints.storey.unwrap_or(DEFAULT_STOREY), scale, wall_width: square, scale_basis }
}

/// The grids that one family of walls gives: at the scales that its largest door, its narrowest door and all its doors need.
fn of_family(family: &[&Panel], models: &[Model], floor_sides: &[f32], hints: &Hints) -> Vec<Grid> {
    let width = median(family.iter().map(|panel| panel.part.size().x)).unwrap_or(1.0);
    // Posts at a wall's ends overlap the next wall, but floors never overlap. So a slightly smaller floor gives the
    // true width.
    let is_slightly_smaller = |side: &f32| (0.85 * width..width).contains(side);
    let width = median(floor_sides.iter().copied().filter(is_slightly_smaller)).unwrap_or(width);
    let height = median(family.iter().map(|panel| height_without_trim(panel.part, width))).unwrap_or(width);
    let mut doors = Vec::from_iter(family.iter().filter_map(|panel| panel.door));
    if doors.is_empty() {
        doors.extend(stuck_on_doors(models, Vec2::new(width, height)));
    }
    let narrowest_door = doors.iter().copied().min_by(|a, b| a.x.total_cmp(&b.x));
    let scale_for = |door: Option<Vec2>| walkable_scale(width, door.unwrap_or(Vec2::INFINITY).extend(height));
    let usual = scale_for(narrowest_door);
    let for_any_door = doors.iter().map(|&door| scale_for(Some(door))).fold(usual, f32::min);
    let for_all_doors = scale_for(doors.iter().copied().reduce(Vec2::min));
    let mut scales = vec![for_any_door, usual, for_all_doors];
    // A kit that is life size with one of its doors is not blown up for the sake of a hatch.
    let least = if UNITS.contains(&for_any_door) { for_any_door } else { usual };
    scales.retain(|&scale| scale <= MAX_ENLARGEMENT * least);
    scales.dedup();
    let grid = |walkable: f32| {
        let basis = match narrowest_door {
            _ if hints.scale.or(hints.square).or(hints.storey).is_some() => ScaleBasis::Given,
            Some(_) if UNITS.contains(&walkable) => ScaleBasis::Unit,
            Some(_) => ScaleBasis::Doors,
            None => ScaleBasis::Storey,
        };
        fitted(Vec2::new(width, height), walkable, basis, hints)
    };
    scales.into_iter().map(grid).collect()
}

/// The sizes of the doors that can be stuck on a wall of this size.
fn stuck_on_doors(models: &[Model], wall: Vec2) -> impl Iterator<Item = Vec2> {
    let doors = models.iter().filter(|model| model.words.has(Keyword::Door) && model.words.is_only(&[Keyword::Door]));
    doors.filter_map(stick_on).filter_map(move |door| {
        let face = Aabb::new([-wall.x / 2.0, 0.0, 0.0], [wall.x / 2.0, wall.y, 0.0]);
        Some(painted::door(door.standing(), face)?.size().xy())
    })
}

/// The grid for walls of this width and height, at the scale `walkable` unless the hints say otherwise.
fn fitted(Vec2 { x: width, y: height }: Vec2, walkable: f32, scale_basis: ScaleBasis, hints: &Hints) -> Grid {
    let scale = match (hints.scale, hints.square, hints.storey) {
        (Some(scale), ..) => scale,
        (_, Some(square), _) if !near(width * walkable, square, TRIM_TOLERANCE) => square / width,
        (_, None, Some(storey)) if !near(height * walkable, storey, 2.0 * TRIM_TOLERANCE) => storey / height,
        _ => walkable,
    };
    let storey = hints.storey.unwrap_or(millimetres(height * scale));
    // Walls a little higher than the storey just leave their trim standing above it. Walls that are lower would leave a
    // gap, so they are stretched, as are walls that are much higher.
    let fits = (1.0 - TRIM_TOLERANCE..=1.0 + SIZE_TOLERANCE / 4.0).contains(&(storey / (height * scale)));
    let scale = Vec3::new(scale, if fits { scale } else { storey / height }, scale);
    Grid {
        square: hints.square.unwrap_or(millimetres(width * scale.x)),
        storey,
        scale,
        wall_width: width * scale.x,
        scale_basis,
    }
}

/// The models that are shaped like whole walls.
fn wall_panels(models: &[Model]) -> Vec<Panel<'_>> {
    let mut panels = Vec::new();
    for model in models.iter().filter(|model| model.words.is_only(&WALL_NOUNS)) {
        let Some(part) = upright(model) else { continue };
        let cutout = holes::cutout(&[part], part.bounds());
        let door = match cutout {
            Cutout::Door(hole) if !model.words.has_noun() && hole.has_sill(part.bounds().max.y) => None,
            Cutout::Door(hole) if !model.words.has(Keyword::Window) || model.words.has(Keyword::Door) => {
                Some(hole.bounds)
            }
            Cutout::None if model.words.has(Keyword::Door) && model.words.has(Keyword::Wall) => {
                painted::door(part, part.bounds())
            }
            _ => None,
        };
        panels.push(Panel { part, cutout, door: door.map(|door| door.size().xy()) });
    }
    panels.retain(|panel| !matches!(panel.cutout, Cutout::Ragged));
    panels
}

/// The families that could set the grid, with the likeliest first. A family is all the panels of about one width and height.
fn families<'p, 'm>(panels: &'p [Panel<'m>], floor_sides: &[f32], hints: &Hints) -> Vec<Vec<&'p Panel<'m>>> {
    let family_of = |panel: &Panel| -> Vec<&'p Panel<'m>> {
        let size = panel.part.size();
        let is_alike = |other: Vec3| near(other.x, size.x, TRIM_TOLERANCE) && near(other.y, size.y, TRIM_TOLERANCE);
        panels.iter().filter(|other| is_alike(other.part.size())).collect()
    };
    let rank = |family: &Vec<&Panel>| {
        let has = |test: fn(&Cutout) -> bool| usize::from(family.iter().any(|panel| test(&panel.cutout)));
        let width = family[0].part.size().x;
        let scale = hints.scale.unwrap_or(1.0);
        let is_asked_for = hints.square.is_some_and(|square| near(width * scale, square, TRIM_TOLERANCE));
        let completeness = 2 * usize::from(family.iter().any(|panel| panel.door.is_some()))
            + has(|cutout| matches!(cutout, Cutout::Window(_)))
            + has(|cutout| matches!(cutout, Cutout::None));
        let has_floor = floor_sides.iter().any(|&side| near(side, width, 2.0 * TRIM_TOLERANCE));
        (is_asked_for, completeness, has_floor, family.len(), Reverse(width.to_bits()))
    };
    // If any panel is named as a wall, each family must have one that is.
    let is_wall = |panel: &Panel| panel.part.model.words.has(Keyword::Wall);
    let has_named_walls = panels.iter().any(is_wall);
    let mut all = Vec::from_iter(panels.iter().filter(|panel| is_wall(panel) || !has_named_walls).map(family_of));
    all.stable_sort_by_key(|family| Reverse(rank(family)));
    let mut distinct: Vec<Vec<&Panel>> = Vec::new();
    for family in all {
        let is_new = distinct.iter().flatten().all(|known| !std::ptr::eq(*known, family[0]));
        if is_new && distinct.len() < MAX_FAMILIES {
            distinct.push(family);
        }
    }
    distinct
}

/// A wall's height without the trim that overlaps the storey above or below. A wall with trim is taken to be a round
/// fraction of its `width` high.
fn height_without_trim(wall: Part, width: f32) -> f32 {
    let bounds = wall.bounds();
    let floor = floor_level(bounds, bounds.size().y);
    let top = bounds.max.y - floor;
    let rounded_down = |divisions: f32| (top * divisions / width + SIZE_TOLERANCE).floor() * width / divisions;
    let is_round_already = near(rounded_down(20.0), top, SIZE_TOLERANCE / 10.0);
    if is_round_already {
        return top;
    }
    // Trim stands out from the wall's face. A wall that is flat up to its top just has an odd height.
    let depth_map = wall.front();
    let middle = depth_map.depth_in([0.0, 1.0], [0.1, 0.9]);
    let upper = depth_map.depth_in([0.0, 1.0], [0.99, 1.0]);
    let has_trim =
        middle.zip(upper).is_none_or(|(middle, upper)| (upper - middle).abs() > SIZE_TOLERANCE * bounds.size().z);
    [2.0, 4.0, 10.0]
        .map(rounded_down)
        .into_iter()
        .find(|&height| has_trim && near(height, top, MAX_TRIM_HEIGHT))
        .unwrap_or(top)
}

/// The scale at which a body fits through the kit's doors. `width` is a wall's width, and `sizes` holds a doorway's
/// width, its height and the storey, all as modelled.
fn walkable_scale(width: f32, sizes: Vec3) -> f32 {
    let is_walkable = |&unit: &f32| (sizes * unit).cmpge(MIN_SIZES).all() && sizes.z * unit <= MAX_STOREY;
    if let Some(unit) = UNITS.into_iter().find(is_walkable) {
        return unit;
    }
    // No common unit fits, so choose the smallest round square that is comfortable.
    let square = (COMFORTABLE_SIZES / sizes).max_element() * width;
    let step = if square > 2.0 { 0.5 } else { 0.25 };
    (square / step - SIZE_TOLERANCE).ceil().max(1.0) * step / width
}
