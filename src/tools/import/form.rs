//! Turns the tags of a building or a part into the storeys and the roof of a wing.

use glam::DVec2;

use super::buildings::MIN_CLEARANCE;
use super::tags::{BuildingKind, BuildingTags, RidgeTag};
use crate::input::kit::Dimensions;
use crate::input::plan::{RoofShape, Sides};
use crate::support::grid::{Axis, Rect, Side, Storey};
use crate::support::limits::kit::PITCH;
use crate::support::limits::plan::MAX_HOUSE_STOREYS;
use crate::tools::town_plans::draft::DraftWing;
use crate::tools::town_plans::placement::Pose;

/// The pitch of a shed roof, in degrees.
const SHED_PITCH: f64 = 12.0;
/// The least pitch that a height gives to a roof, in degrees.
const MIN_PITCH: f64 = 10.0;
/// The highest that a roof rises, in metres, unless its tags say more. A wide roof is made flatter.
const MAX_USUAL_RISE: f64 = 6.5;
/// The share of a building's height that its roof takes at most, unless its tags say more.
const MAX_USUAL_ROOF_SHARE: f64 = 0.35;
/// The metres of a height that are left for a roof which no tag tells of.
const UNTAGGED_RISE: f64 = 1.0;
/// The narrowest wing that has room for an attic, in metres.
const MIN_ATTIC_WIDTH: f64 = 4.5;
/// A building's `height` prevails over its levels if those would each be this many metres high, as a church's are.
const MAX_LEVEL_HEIGHT: f64 = 5.0;

/// What a wing is given where its tags say nothing.
#[derive(Clone, Copy)]
pub struct Defaults {
    pub storeys: Storey,
    pub roof: RoofShape,
    pub ridge: Option<Axis>,
}

/// The grid that a house is built on.
#[derive(Clone, Copy)]
pub struct Grid {
    pub pose: Pose,
    pub size: Dimensions,
}

impl Grid {
    pub fn square(self) -> f64 {
        self.size.square.into()
    }

    pub fn storey(self) -> f64 {
        self.size.storey.into()
    }

    pub fn metres(self, rect: Rect, axis: Axis) -> f64 {
        f64::from(rect.length(axis)) * self.square()
    }

    /// The side that looks most nearly in a direction, which is in degrees clockwise from north.
    fn side_toward(self, degrees: f64) -> Side {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        let closeness = |side: &Side| self.pose.turn(side.direction().as_dvec2()).dot(DVec2::new(sin, -cos));
        Side::ALL.into_iter().max_by(|a, b| closeness(a).total_cmp(&closeness(b))).unwrap_or(Side::South)
    }
}

/// The height of a building's highest point in metres, as far as its tags tell it.
pub fn top(tags: &BuildingTags, grid: Grid) -> Option<f64> {
    let roof = tags.roof_height.unwrap_or(tags.roof_levels * grid.storey());
    tags.height.or(tags.levels.map(|levels| levels * grid.storey() + roof))
}

/// The storey that a building starts at.
pub fn lowest(tags: &BuildingTags, grid: Grid) -> Storey {
    let by_height = tags
        .min_height
        .filter(|&height| height >= MIN_CLEARANCE)
        .map(|height| (height / grid.storey()).round().max(1.0));
    (by_height.or(tags.min_level).unwrap_or(0.0) as Storey).min(MAX_HOUSE_STOREYS - 1)
}

/// A wing on `rect` that stands on the ground. Its highest point is at `height` metres, if that is given.
pub fn wing(rect: Rect, tags: &BuildingTags, height: Option<f64>, defaults: Defaults, grid: Grid) -> DraftWing {
    let is_open = tags.kind == BuildingKind::Canopy;
    let height = height
        .filter(|&height| tags.levels.is_none_or(|levels| tags.is_part || height > MAX_LEVEL_HEIGHT * (levels + 1.0)));
    // Where nothing tells of a roof, the storeys take nearly all of the height, and what they leave decides the roof.
    let has_roof_tags = tags.roof.is_some() || tags.roof_height.or(tags.roof_angle).is_some() || tags.roof_levels > 0.0;
    let left_over = |height: f64| height - grid.storey() * ((height - UNTAGGED_RISE) / grid.storey()).round().max(1.0);
    let is_flat = !has_roof_tags && height.is_some_and(|height| left_over(height) < UNTAGGED_RISE);
    let roof = tags.roof.unwrap_or(if is_flat { RoofShape::Flat } else { defaults.roof });
    let long = rect.longer_axis();
    let facing = match tags.ridge {
        Some(RidgeTag::Facing(degrees)) => Some(grid.side_toward(degrees)),
        _ => None,
    };
    let ridge = match tags.ridge {
        _ if tags.is_pointed => None,
        Some(RidgeTag::Along) => Some(long),
        Some(RidgeTag::Across) => Some(long.other()),
        _ => facing.map(|side| side.axis().other()).or(defaults.ridge),
    };

    // The roof's run is the distance from its eaves to under its highest point.
    let width = grid.metres(
        rect,
        (if roof == RoofShape::Hip && defaults.ridge.is_none() { long } else { ridge.unwrap_or(long) }).other(),
    );
    let run = if roof == RoofShape::Shed { width } else { width / 2.0 };
    let rise_at = |degrees: f64| run * libm::tan(degrees.to_radians());
    let kit_rise = run * f64::from(grid.size.slope);
    let usual_rise = if roof == RoofShape::Shed { rise_at(SHED_PITCH) } else { kit_rise }.min(MAX_USUAL_RISE);
    let given_rise = tags.roof_height.or(tags.roof_angle.map(|degrees| rise_at(degrees.min(*PITCH.end()))));
    let by_levels = (tags.roof_levels > 0.0).then(|| tags.roof_levels * grid.storey());
    let min_pitch = tags.roof_angle.map_or(MIN_PITCH, |degrees| degrees.clamp(*PITCH.start(), MIN_PITCH));
    let possible =
        |rise: f64| if roof.is_pitched() { rise.clamp(rise_at(min_pitch), rise_at(*PITCH.end())) } else { 0.0 };

    let (storeys, rise) = match height {
        Some(height) => {
            let guess = if has_roof_tags { usual_rise.min(MAX_USUAL_ROOF_SHARE * height) } else { UNTAGGED_RISE };
            let rise = possible(given_rise.or(by_levels).unwrap_or(guess));
            let storeys = ((height - rise - f64::from(grid.size.plinth)) / grid.storey()).round().max(1.0) as Storey;
            // The roof makes up for what the whole storeys miss.
            (storeys, possible(height - f64::from(grid.size.floor_height(storeys))))
        }
        // Half a level is an attic, and does not count.
        None => (
            tags.levels.map_or(defaults.storeys, |levels| levels as Storey),
            possible(given_rise.unwrap_or(usual_rise)),
        ),
    };
    let storeys = storeys.clamp(1, MAX_HOUSE_STOREYS - 1 + Storey::from(tags.roof_levels < 1.0));
    let pitch = libm::atan2(rise, run).to_degrees().round().min(*PITCH.end());
    let has_kit_pitch = roof != RoofShape::Shed && (rise - kit_rise).abs() < 0.01;
    DraftWing {
        ridge: ridge.filter(|_| roof != RoofShape::Shed || facing.is_none()),
        falls: facing.filter(|_| roof == RoofShape::Shed),
        pitch: (roof.is_pitched() && !has_kit_pitch).then_some(pitch),
        has_attic: tags.roof_levels >= 1.0
            && matches!(roof, RoofShape::Gable | RoofShape::Hip)
            && width >= MIN_ATTIC_WIDTH
            && !is_open,
        sides: if is_open { Sides::Open } else { Sides::Walls },
        ..DraftWing::new(rect, storeys, roof)
    }
}
