//! Guesses a kit's square and storey from its walls, and the scale at which a body fits through its doors.

use std::cmp::Reverse;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::hints::Hints;
use super::holes::{self, Cutout};
use super::part::{Part, SIZE_TOLERANCE, millimetres, near};
use super::scan::Model;
use super::words::Keyword;
use crate::support::stats::median;

/// How much larger trim may make one wall than the next, as a share of its size.
pub const TRIM_TOLERANCE: f32 = 0.08;
/// The smallest doorway width, doorway height and storey, in metres, at which a kit needs no enlarging.
const MIN_SIZES: Vec3 = Vec3::new(0.75, 1.95, 2.3);
/// The doorway width, doorway height and storey, in metres, that a kit is brought up to if it must be scaled anyway.
const COMFORTABLE_SIZES: Vec3 = Vec3::new(0.9, 2.1, 2.6);
/// The highest storey, in metres, that is believed. A higher one means that the models are in other units.
const MAX_STOREY: f32 = 6.5;
/// The length in metres of each unit that models are commonly made in, in the order in which they are tried.
const UNITS: [f32; 6] = [1.0, 0.01, 0.001, 0.1, 10.0, 100.0];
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
}

/// The nouns that the name of a wall may contain.
pub const WALL_NOUNS: [Keyword; 7] =
    [Keyword::Wall, Keyword::Shutter, Keyword::Window, Keyword::Door, Keyword::Doorway, Keyword::Post, Keyword::Trim];

/// Whether a part that runs along X is upright and thin, as a wall or a leaf is.
pub fn is_panel(part: Part) -> bool {
    let size = part.size();
    size.z <= 0.4 * size.x.min(size.y) && size.y >= 0.4 * size.x
}

/// A model that may be a wall, and the hole in it.
struct Panel<'m> {
    part: Part<'m>,
    cutout: Cutout,
}

/// Guesses the grid from the models, before they are scaled. The user's hints override the guesses.
pub fn guess(models: &[Model], hints: &Hints) -> Grid {
    let panels = wall_panels(models);
    let floors = models.iter().filter(|model| model.words.has(Keyword::Floor));
    let floor_sides: Vec<f32> = floors.map(|model| model.bounds.size().xz().min_element()).collect();
    let Some(family) = best_family(&panels, &floor_sides, hints) else {
        let square = hints.square.unwrap_or(DEFAULT_SQUARE);
        let scale = Vec3::splat(hints.scale.unwrap_or(1.0));
        return Grid { square, storey: hints.storey.unwrap_or(DEFAULT_STOREY), scale, wall_width: square };
    };

    let width = median(family.iter().map(|panel| panel.part.size().x)).unwrap_or(1.0);
    // Posts at a wall's ends overlap the next wall, but floors never overlap. So a slightly smaller floor gives the
    // true width.
    let is_slightly_smaller = |side: &f32| (0.85 * width..width).contains(side);
    let width = median(floor_sides.iter().copied().filter(is_slightly_smaller)).unwrap_or(width);
    let height = median(family.iter().map(|panel| height_without_trim(panel.part, width))).unwrap_or(width);
    let doors = family.iter().filter_map(|panel| match panel.cutout {
        Cutout::Door(hole) => Some(hole.bounds.size().xy()),
        _ => None,
    });
    let narrowest_door = doors.min_by(|a, b| a.x.total_cmp(&b.x));

    let walkable = walkable_scale(width, narrowest_door.unwrap_or(Vec2::INFINITY).extend(height));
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
    Grid { square: hints.square.unwrap_or(millimetres(width * scale.x)), storey, scale, wall_width: width * scale.x }
}

/// The models that are shaped like whole walls. If any of them is named as a wall, only those that are so named count.
fn wall_panels(models: &[Model]) -> Vec<Panel<'_>> {
    let mut panels = Vec::new();
    for model in models.iter().filter(|model| model.words.is_only(&WALL_NOUNS)) {
        let part = Part::lengthwise(model);
        if is_panel(part) {
            panels.push(Panel { part, cutout: holes::cutout(&[part], part.bounds()) });
        }
    }
    panels.retain(|panel| !matches!(panel.cutout, Cutout::Ragged));
    if panels.iter().any(|panel| panel.part.model.words.has(Keyword::Wall)) {
        panels.retain(|panel| panel.part.model.words.has(Keyword::Wall));
    }
    panels
}

/// The family that should set the grid. A family is all the panels of about one width and height.
fn best_family<'p, 'm>(panels: &'p [Panel<'m>], floor_sides: &[f32], hints: &Hints) -> Option<Vec<&'p Panel<'m>>> {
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
        let completeness = 2 * has(|cutout| matches!(cutout, Cutout::Door(_)))
            + has(|cutout| matches!(cutout, Cutout::Window(_)))
            + has(|cutout| matches!(cutout, Cutout::None));
        let has_floor = floor_sides.iter().any(|&side| near(side, width, 2.0 * TRIM_TOLERANCE));
        (is_asked_for, completeness, has_floor, family.len(), Reverse(width.to_bits()))
    };
    panels.iter().map(family_of).max_by_key(rank)
}

/// A wall's height without the trim that overlaps the storey above or below. A wall with trim is taken to be a round
/// fraction of its `width` high.
fn height_without_trim(wall: Part, width: f32) -> f32 {
    let bounds = wall.bounds();
    let floor = if bounds.min.y.abs() < TRIM_TOLERANCE * bounds.size().y { 0.0 } else { bounds.min.y };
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
        .find(|&height| has_trim && near(height, top, TRIM_TOLERANCE))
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
