//! Drafts a house from a building's fit and tags.
//!
//! Most buildings have few tags or none, so whatever is missing is drawn at random to suit the building's size.

use super::buildings::Building;
use super::fit::Fit;
use super::tags::BuildingKind;
use crate::input::kit::Dimensions;
use crate::input::plan::{LayoutKind, RoofShape, Sides, Use};
use crate::support::grid::{Axis, Rect, Storey};
use crate::support::limits::plan::{MAX_HOUSE_SQUARES, MAX_HOUSE_STOREYS};
use crate::tools::town_plans::Settings;
use crate::tools::town_plans::draft::{DraftWing, HouseDraft, WantedParts};
use crate::tools::town_plans::rng::KeyedRng;

/// A building of fewer square metres than this is taken for a shed.
const MIN_HOME_AREA: f64 = 30.0;
/// A building of this many square metres or more is taken for a hall.
const MAX_HOME_AREA: f64 = 500.0;
/// The widest wing, in metres, that gets a pitched roof by default. A wider roof would be taller than its house.
const MAX_PITCHED_WIDTH: f64 = 14.0;
/// The widest side wing, in metres, that may be taken for an extension, which is a storey lower than its house.
const MAX_EXTENSION_WIDTH: f64 = 4.0;
/// The deepest terraced house, in metres, whose ridge is turned to run along the terrace.
const MAX_TERRACE_RIDGE_SPAN: f64 = 12.0;
/// The pitch of a shed roof, in degrees.
const SHED_PITCH: f64 = 12.0;
/// The share of homes with a pitched roof that have a chimney.
const CHIMNEY_SHARE: f64 = 0.85;

pub fn house(
    building: &Building,
    fit: &Fit,
    size: Dimensions,
    &Settings { seed, layout, .. }: &Settings,
) -> HouseDraft {
    let tags = &building.tags;
    let kind = tags.kind.unwrap_or_default();
    let rng = KeyedRng::new(seed).named(&building.name);
    // The houses of a terrace share one angle. Draws that are keyed by the angle therefore build them alike.
    let terrace_rng = match fit.terrace_axis {
        Some(_) => KeyedRng::new(seed).nth((fit.pose.degrees * 100.0) as usize),
        None => rng,
    };
    let square_size = f64::from(size.square);
    let squares: i32 = fit.wings.iter().map(|wing| wing.length(Axis::X) * wing.length(Axis::Z)).sum();
    let area = f64::from(squares) * square_size * square_size;

    let tagged_storeys = tags.storeys(size.storey.into());
    let storeys = tagged_storeys.unwrap_or_else(|| match kind {
        BuildingKind::Shed | BuildingKind::Industrial | BuildingKind::Warehouse | BuildingKind::Barn => 1,
        BuildingKind::Church => 2,
        BuildingKind::Tower => 4,
        BuildingKind::Flats => 3 + terrace_rng.index("storeys", 2) as Storey,
        _ if area < MIN_HOME_AREA => 1,
        _ if fit.terrace_axis.is_some() => 2 + Storey::from(terrace_rng.fraction("storeys") < 0.15),
        _ if area < MAX_HOME_AREA => 1 + Storey::from(rng.fraction("storeys") < 0.55),
        _ => 1 + Storey::from(rng.fraction("storeys") < 0.25),
    });
    let storeys = storeys.min(MAX_HOUSE_STOREYS).min(MAX_HOUSE_SQUARES / squares).max(1);

    let default_roof = match terrace_rng.fraction("roof") {
        draw if kind.often_has_flat_roof() && draw < 0.5 => RoofShape::Flat,
        draw if fit.terrace_axis.is_none() && draw > 0.75 => RoofShape::Hip,
        _ => RoofShape::Gable,
    };
    let is_hall = matches!(kind, BuildingKind::Church | BuildingKind::Barn);
    let wing = |(index, &rect): (usize, &Rect)| {
        let metres = |axis| f64::from(rect.length(axis)) * square_size;
        let [short, long] = if metres(Axis::X) < metres(Axis::Z) { [Axis::X, Axis::Z] } else { [Axis::Z, Axis::X] };
        let is_main = index == 0;
        let may_be_extension = !is_main && tagged_storeys.is_none() && metres(short) <= MAX_EXTENSION_WIDTH;
        let is_extension = may_be_extension && rng.nth(index).fraction("low") < 0.5;
        let is_flat = metres(short) > MAX_PITCHED_WIDTH || (is_extension && rect.length(short) == 1);
        let roof = tags.roof.unwrap_or(if is_flat { RoofShape::Flat } else { default_roof });
        // A terrace has one ridge from end to end, even where that runs along a house's shorter side.
        let follows_terrace =
            fit.terrace_axis == Some(short) && metres(long) <= MAX_TERRACE_RIDGE_SPAN && roof == RoofShape::Gable;
        let ridge = (is_main && (follows_terrace || tags.is_ridge_across)).then_some(short);
        let has_forms = layout == LayoutKind::Programme;
        let is_tall = has_forms && is_hall && (is_main || metres(short) > MAX_EXTENSION_WIDTH);
        let has_room_for_attic =
            matches!(roof, RoofShape::Gable | RoofShape::Hip) && metres(short) > MAX_EXTENSION_WIDTH;
        DraftWing {
            ridge,
            is_tall,
            has_attic: has_forms
                && tags.has_attic
                && is_main
                && !is_tall
                && has_room_for_attic
                && storeys < MAX_HOUSE_STOREYS,
            sides: if has_forms && tags.is_open && storeys == 1 { Sides::Open } else { Sides::Walls },
            pitch: (roof == RoofShape::Shed).then_some(SHED_PITCH),
            ..DraftWing::new(rect, (storeys - Storey::from(is_extension)).max(1), roof)
        }
    };
    let wings: Vec<DraftWing> = fit.wings.iter().enumerate().map(wing).collect();

    let is_home =
        kind.purpose(LayoutKind::Dwelling) == Use::Home && !is_hall && (MIN_HOME_AREA..MAX_HOME_AREA).contains(&area);
    let wanted = WantedParts {
        cellar: tags.has_cellar && (storeys + 1) * squares <= MAX_HOUSE_SQUARES,
        chimney: is_home && wings[0].roof != RoofShape::Flat && rng.fraction("chimney") < CHIMNEY_SHARE,
        sign: matches!(kind, BuildingKind::Shop | BuildingKind::Inn),
        lamp: false,
        double_door: layout == LayoutKind::Programme && (is_hall || kind == BuildingKind::Warehouse),
    };
    HouseDraft {
        name: building.name.clone(),
        rng,
        pose: fit.pose,
        wings,
        purpose: kind.purpose(layout),
        condition: rng.between("condition", 0.6, 1.2).min(1.0),
        wanted,
        source: Some(building.id.clone()),
    }
}
