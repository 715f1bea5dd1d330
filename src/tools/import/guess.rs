//! A sketch from a fit and its tags. Most buildings have none, so the rest is drawn to suit their size.

use super::fit::Fit;
use super::tags::{Sort, Tags};
use crate::input::kit::Dimensions;
use crate::input::plan::{RoofShape, Use};
use crate::support::grid::{Axis, Rect, Storey};
use crate::support::limits::plan::{LARGEST_HOUSE, MOST_STOREYS};
use crate::tools::town_plans::sketch::{Dice, Sketch, Wing, Wishes};

/// Square metres. With no tags, what is smaller is a shed, and what is larger a hall.
const SHED: f64 = 30.0;
const HALL: f64 = 500.0;
/// Metres. A pitched roof over more would be taller than its house.
const WIDEST_PITCHED: f64 = 14.0;
/// Metres. A wing that is no wider is often an extension.
const EXTENSION: f64 = 4.0;

pub fn sketch(name: String, source: String, fit: &Fit, tags: &Tags, size: Dimensions, seed: u64) -> Sketch {
    let (dice, square) = (Dice::new(seed).named(&name), f64::from(size.square));
    // The houses of a terrace have one angle, and are built alike.
    let alike = fit.terrace.map_or(dice, |_| Dice::new(seed).and((fit.pose.degrees * 100.0) as usize));
    let squares: i32 = fit.wings.iter().map(|wing| wing.length(Axis::X) * wing.length(Axis::Z)).sum();
    let (area, sort) = (f64::from(squares) * square * square, tags.sort.unwrap_or_default());
    let tagged = tags.storeys(size.storey.into());
    let storeys = tagged.unwrap_or(match sort {
        Sort::Shed | Sort::Works => 1,
        Sort::Flats => 3 + alike.index("storeys", 2) as Storey,
        _ if area < SHED => 1,
        _ if fit.terrace.is_some() => 2 + Storey::from(alike.share("storeys") < 0.15),
        _ => 1 + Storey::from(dice.share("storeys") < if area < HALL { 0.55 } else { 0.25 }),
    });
    let storeys = storeys.min(MOST_STOREYS).min(LARGEST_HOUSE / squares).max(1);
    let usual_roof = match alike.share("roof") {
        draw if matches!(sort, Sort::Shed | Sort::Works | Sort::Flats | Sort::Shop) && draw < 0.5 => RoofShape::Flat,
        draw if fit.terrace.is_none() && draw > 0.75 => RoofShape::Hip,
        _ => RoofShape::Gable,
    };
    let wing = |(index, &rect): (usize, &Rect)| {
        let side = |axis| f64::from(rect.length(axis)) * square;
        let (short, long) = if side(Axis::X) < side(Axis::Z) { (Axis::X, Axis::Z) } else { (Axis::Z, Axis::X) };
        let is_lower = index > 0 && tagged.is_none() && side(short) <= EXTENSION && dice.and(index).share("low") < 0.5;
        let is_flat = side(short) > WIDEST_PITCHED || (index > 0 && rect.length(short) == 1 && is_lower);
        let roof = tags.roof.unwrap_or(if is_flat { RoofShape::Flat } else { usual_roof });
        // A terrace has one ridge from end to end.
        let along = fit.terrace.filter(|&axis| axis == short && side(long) <= 12.0 && roof == RoofShape::Gable);
        let ridge = along.or(tags.is_ridge_across.then_some(short)).filter(|_| index == 0);
        Wing { rect, storeys: (storeys - Storey::from(is_lower)).max(1), roof, ridge }
    };
    let wings: Vec<Wing> = fit.wings.iter().enumerate().map(wing).collect();
    let is_home = sort.purpose() == Use::Home && (SHED..HALL).contains(&area);
    let wishes = Wishes {
        cellar: tags.has_cellar && (storeys + 1) * squares <= LARGEST_HOUSE,
        chimney: is_home && wings[0].roof != RoofShape::Flat && dice.share("chimney") < 0.85,
        sign: matches!(sort, Sort::Shop | Sort::Inn),
        lamp: false,
    };
    let condition = dice.between("condition", 0.6, 1.2).min(1.0);
    Sketch { name, dice, pose: fit.pose, wings, purpose: sort.purpose(), condition, wishes, source: Some(source) }
}
