//! Divides a very large building into sections, each of which becomes a house.
//!
//! A house is loaded, drawn and walked as one, and it may have only so many squares. A mall or a factory that was one house
//! would fill its cell's budget alone, or lose its ends and its top storeys.

use glam::DVec2;

use super::buildings::{Building, Part};
use super::outline::Outline;
use super::remark::{Fate, Remark};
use super::tags::BuildingKind;
use crate::support::geometry::Extent;
use crate::support::limits::plan::MAX_HOUSE_SIDE;

/// The most squares that a section's floors and roof should have together.
const MAX_SQUARES: f64 = 2_500.0;
/// The least width of a section, in squares.
const MIN_WIDTH: f64 = 12.0;
/// The greatest width of a section, in squares. It leaves a house room to fit its outline.
const MAX_WIDTH: f64 = (MAX_HOUSE_SIDE - 4) as f64;
/// A piece of fewer squares than this, which a cut has taken off a corner, is left out.
const MIN_PIECE_SQUARES: f64 = 4.0;

/// The sections of a building, which stand side by side along its length. They all have its name.
/// Most buildings are one section.
pub fn divide<'f>(building: Building<'f>, square_size: f64, remarks: &mut Vec<Remark>) -> Vec<Building<'f>> {
    let frame = building.whole.outline.bearing().pose();
    let Extent { min, max } = building.whole.outline.in_frame(frame).extent;
    let axis = (max - min).max_position();
    let length = (max - min)[axis] / square_size;
    let by_area = (built_area(&building) / (square_size * square_size) / MAX_SQUARES).ceil();
    let count = by_area.min((length / MIN_WIDTH).floor()).max((length / MAX_WIDTH).ceil()) as u32;
    if count < 2 {
        return vec![building];
    }

    // The cuts are a whole number of squares apart, so that one grid fits all the sections.
    let cut = |index: u32| min[axis] + (length * f64::from(index) / f64::from(count)).round() * square_size;
    let strip = |index: u32| {
        let [mut from, mut to] = [min - DVec2::ONE, max + DVec2::ONE];
        if index > 0 {
            from[axis] = cut(index);
        }
        if index + 1 < count {
            to[axis] = cut(index + 1);
        }
        Vec::from(frame.rect_between(from, to).corners())
    };
    let mut outlines = Vec::from_iter((0..count).flat_map(|index| building.whole.outline.pieces_within(strip(index))));
    outlines.retain(|outline| outline.area >= MIN_PIECE_SQUARES * square_size * square_size);
    if outlines.len() < 2 {
        return vec![building];
    }
    let reason = format!("it is too large for one house, and is built as {} that stand wall to wall", outlines.len());
    remarks.push(building.whole.remark(Fate::Changed, reason));
    (0..outlines.len()).map(|index| section(&building, &outlines, index)).collect()
}

/// About how many square metres a building's floors and its roof have.
fn built_area(building: &Building) -> f64 {
    let floor_area = |part: &Part| match building.kind {
        BuildingKind::Church | BuildingKind::Barn | BuildingKind::Canopy => part.outline.area,
        _ => {
            let storeys = part.tags.rough_levels().unwrap_or(1.0) - part.tags.min_level.unwrap_or(0.0);
            part.outline.area * storeys.max(1.0)
        }
    };
    let floors = match &building.parts[..] {
        [] => floor_area(&building.whole),
        parts => parts.iter().map(floor_area).sum(),
    };
    floors + building.whole.outline.area
}

/// One section of a building, with the parts that reach into it and the entrances that are nearest to it.
fn section<'f>(building: &Building<'f>, outlines: &[Outline], index: usize) -> Building<'f> {
    let outline = &outlines[index];
    let reaches_in = |part: &&Part| part.outline.share_inside(outline) > 0.0;
    let is_nearest = |point: DVec2| {
        let distance = |other: &usize| outlines[*other].distance_to_walls(point);
        (0..outlines.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))) == Some(index)
    };
    Building {
        whole: Part { outline: outline.clone(), ..building.whole.clone() },
        kind: building.kind,
        parts: building.parts.iter().filter(reaches_in).cloned().collect(),
        entrances: building.entrances.iter().copied().filter(|entrance| is_nearest(entrance.points[0])).collect(),
        seed_name: building.seed_name.clone(),
    }
}
