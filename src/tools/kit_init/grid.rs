//! Guesses a kit's square and storey from its walls, and the scale at which a body fits through its doors.

use std::cmp::Reverse;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Hints;
use super::holes::{self, Cut};
use super::part::{Part, SLOP, millimetres, near};
use super::scan::Model;
use super::words::Word;
use crate::support::stats::median;

/// Of a size. Trim may make one wall this much larger than the next.
pub const TRIM: f32 = 0.08;
/// Metres: the width and height of a doorway, and a storey. A kit that reaches these is left as it is.
const LEAST: Vec3 = Vec3::new(0.75, 1.95, 2.3);
/// The same, for a kit that must be scaled anyway.
const COMFORTABLE: Vec3 = Vec3::new(0.9, 2.1, 2.6);
/// Metres. A higher storey means other units.
const HIGHEST_STOREY: f32 = 6.5;
/// Metres in one of each unit that models are commonly made in.
const UNITS: [f32; 6] = [1.0, 0.01, 0.001, 0.1, 10.0, 100.0];

#[derive(Clone, Copy)]
pub struct Grid {
    pub square: f32,
    pub storey: f32,
    pub scale: Vec3,
    /// How wide the walls that set the grid are, once scaled.
    pub wall_width: f32,
}

pub const WALL_WORDS: [Word; 7] =
    [Word::Wall, Word::Shutter, Word::Window, Word::Door, Word::Doorway, Word::Post, Word::Trim];

/// Stands up, and is thin.
pub fn is_panel(part: Part) -> bool {
    let size = part.size();
    size.z <= 0.4 * size.x.min(size.y) && size.y >= 0.4 * size.x
}

struct Panel<'m> {
    part: Part<'m>,
    cut: Cut,
}

pub fn guess(models: &[Model], hints: &Hints) -> Grid {
    let panel = |part: Part<'_>| holes::cut(&[part], part.bounds());
    let parts = models
        .iter()
        .filter(|model| model.words.is_only(&WALL_WORDS))
        .map(Part::lengthwise)
        .filter(|&part| is_panel(part));
    let mut panels: Vec<Panel> =
        parts.map(|part| Panel { part, cut: panel(part) }).filter(|panel| !matches!(panel.cut, Cut::Ragged)).collect();
    if panels.iter().any(|panel| panel.part.model.words.has(Word::Wall)) {
        panels.retain(|panel| panel.part.model.words.has(Word::Wall));
    }
    let family = |of: &Panel| -> Vec<&Panel> {
        let (size, is_like) = (of.part.size(), |a: f32, b: f32| near(a, b, TRIM));
        panels
            .iter()
            .filter(|other| is_like(other.part.size().x, size.x) && is_like(other.part.size().y, size.y))
            .collect()
    };
    let floors = || {
        models.iter().filter(|model| model.words.has(Word::Floor)).map(|model| model.bounds.size().xz().min_element())
    };
    let merit = |family: &Vec<&Panel>| {
        let has = |test: fn(&Cut) -> bool| usize::from(family.iter().any(|panel| test(&panel.cut)));
        let (size, scale) = (family[0].part.size(), hints.scale.unwrap_or(1.0));
        let is_asked_for = hints.square.is_some_and(|square| near(size.x * scale, square, TRIM));
        let sorts = 2 * has(|cut| matches!(cut, Cut::Door(_)))
            + has(|cut| matches!(cut, Cut::Window(_)))
            + has(|cut| matches!(cut, Cut::None));
        let has_floor = floors().any(|side| near(side, size.x, 2.0 * TRIM));
        (is_asked_for, sorts, has_floor, family.len(), Reverse(size.x.to_bits()))
    };
    let Some(family) = panels.iter().map(family).max_by_key(merit) else {
        let (square, scale) = (hints.square.unwrap_or(2.0), Vec3::splat(hints.scale.unwrap_or(1.0)));
        return Grid { square, storey: hints.storey.unwrap_or(3.0), scale, wall_width: square };
    };

    let width = median(family.iter().map(|panel| panel.part.size().x)).unwrap_or(1.0);
    // Posts at a wall's ends overlap the next wall, but floors only ever meet.
    let width = median(floors().filter(|side| (0.85 * width..width).contains(side))).unwrap_or(width);
    let height = median(family.iter().map(|panel| height(panel.part, width))).unwrap_or(width);
    let doors = family
        .iter()
        .filter_map(|panel| if let Cut::Door(hole) = panel.cut { Some(hole.bounds.size().xy()) } else { None });
    let door = doors.min_by(|a, b| a.x.total_cmp(&b.x));

    let walkable = walkable_scale(width, door.unwrap_or(Vec2::INFINITY).extend(height));
    let scale = match (hints.scale, hints.square, hints.storey) {
        (Some(scale), ..) => scale,
        (_, Some(square), _) if !near(width * walkable, square, TRIM) => square / width,
        (_, None, Some(storey)) if !near(height * walkable, storey, 2.0 * TRIM) => storey / height,
        _ => walkable,
    };
    let storey = hints.storey.unwrap_or(millimetres(height * scale));
    // A storey a little lower than its walls leaves their trim standing over it. One that is higher leaves a gap.
    let fits = (1.0 - TRIM..=1.0 + SLOP / 4.0).contains(&(storey / (height * scale)));
    let scale = Vec3::new(scale, if fits { scale } else { storey / height }, scale);
    Grid { square: hints.square.unwrap_or(millimetres(width * scale.x)), storey, scale, wall_width: width * scale.x }
}

/// Without the trim that laps the storey above or below: the roundest height that the wall's top could be.
fn height(wall: Part, width: f32) -> f32 {
    let bounds = wall.bounds();
    let top = bounds.max.y - if bounds.min.y.abs() < TRIM * bounds.size().y { 0.0 } else { bounds.min.y };
    let rounded = |parts: f32| (top * parts / width + SLOP).floor() * width / parts;
    let is_round = |parts: f32| near(rounded(parts), top, SLOP / 10.0);
    if is_round(20.0) {
        return top;
    }
    // Trim stands proud of the wall. A wall that is flat to its top just has an odd height.
    let relief = wall.front();
    let (middle, upper) = (relief.depth_in([0.0, 1.0], [0.1, 0.9]), relief.depth_in([0.0, 1.0], [0.99, 1.0]));
    let has_trim = middle.zip(upper).is_none_or(|(middle, upper)| (upper - middle).abs() > SLOP * bounds.size().z);
    [2.0, 4.0, 10.0].map(rounded).into_iter().find(|&height| has_trim && near(height, top, TRIM)).unwrap_or(top)
}

/// `sizes`: a doorway's width and height, and the storey.
fn walkable_scale(width: f32, sizes: Vec3) -> f32 {
    UNITS
        .into_iter()
        .find(|&unit| (sizes * unit).cmpge(LEAST).all() && sizes.z * unit <= HIGHEST_STOREY)
        .unwrap_or_else(|| {
            let square = (COMFORTABLE / sizes).max_element() * width;
            let step = if square > 2.0 { 0.5 } else { 0.25 };
            (square / step - SLOP).ceil().max(1.0) * step / width
        })
}
