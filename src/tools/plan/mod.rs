//! The command `plan`: grows a town outward from a market square.
//!
//! `streets` draws a network of streets, `rows` lines the streets with lots, and `lot` chooses a house for each lot by
//! the `recipe`. Some lots get `landmarks` instead. No house stands in a street. Each has its door on a street, unless the
//! ground there is too steep.

mod landmarks;
mod lot;
pub mod recipe;
mod rows;
mod streets;

use std::path::Path;

use serde_json::{Value, json};

use super::town_plans::draft::HouseDraft;
use super::town_plans::finish::{DoorWishes, Finisher};
use super::town_plans::rng::KeyedRng;
use super::town_plans::{Settings, Town, seal};
use crate::input::kit::Paint;
use crate::input::plan::LayoutKind;
use crate::stages::encode::text::{exact, number, numbers};
use crate::stages::layout::Scale;
use crate::support::fault::{Code, Fault, Faults, collect_faults};
use landmarks::Landmark;
use recipe::{Parameter, Recipe};
use rows::Rows;
use streets::{StreetKind, StreetNetwork, StreetSegment};

/// The metres between the backs of two rows of houses, for yards and wings.
const BACK_YARDS_DEPTH: f64 = 15.0;
/// The most metres by which the market square's radius grows with the size of the town.
const MAX_MARKET_GROWTH: f64 = 24.0;

/// The most lots that are tried for each house that is asked for.
const MAX_LOTS_PER_HOUSE: usize = 4;
/// The lots that may be tried beyond [`MAX_LOTS_PER_HOUSE`], so that a small town has enough tries too.
const SPARE_LOTS: usize = 40;

impl Town {
    /// Lays out a town of `houses` houses round a market square at the world's origin.
    ///
    /// `recipe` names a file that sets the mix of houses.
    pub fn grow(houses: usize, recipe: Option<&Path>, settings: &Settings) -> Result<Self, Faults> {
        if !(1..=Self::MOST_HOUSES).contains(&houses) {
            let hint = format!("ask for 1 to {}", Self::MOST_HOUSES);
            return Err(vec![Fault::new(Code::BadValue, format!("a town cannot have {houses} houses"), hint)].into());
        }
        let recipe = match recipe {
            Some(path) => collect_faults(|faults| Recipe::load(path, faults))?,
            None => Recipe::default(),
        };
        let recipe = if settings.layout == LayoutKind::Programme { recipe } else { recipe.with_plain_houses() };
        let kit = settings.load_kit()?;
        let scale = kit.scale();
        let house_depth = recipe.max(Parameter::Depth).max(f64::from(kit.size.square) * f64::from(scale.stair_run));
        let network = StreetNetwork {
            rng: KeyedRng::new(settings.seed),
            market_radius: recipe.street + house_depth + (houses as f64).sqrt().min(MAX_MARKET_GROWTH),
            block_depth: recipe.street + 2.0 * house_depth + BACK_YARDS_DEPTH,
            lane_width: recipe.street,
        };
        let finisher = Finisher::new(&kit, settings, &Default::default())?;
        let (mut plans, streets) = grow_until_enough(network, houses, &recipe, scale, &finisher)?;
        paint(&mut plans, &recipe.paints);
        let about = format!("Written by housegen plan, from seed {}.", settings.seed);
        Ok(Self {
            houses: plans.len(),
            plans: seal::sealed(&about, finisher.plan_file(plans, &network.plans(&streets))),
            streets: Some(seal::sealed(&about, streets_geojson(&streets))),
        })
    }
}

/// Makes the plans of exactly `wanted` houses, and returns them with the streets that they stand on.
///
/// A lot that no way leads to stays empty. If that leaves too few houses, the town is grown again with more lots.
fn grow_until_enough(
    network: StreetNetwork,
    wanted: usize,
    recipe: &Recipe,
    scale: Scale,
    finisher: &Finisher,
) -> Result<(Vec<Value>, Vec<StreetSegment>), Vec<Fault>> {
    let landmarks = if recipe.has_landmarks { Landmark::of_town(wanted) } else { Vec::new() };
    let mut lots = wanted;
    let mut most_built = 0;
    while lots <= MAX_LOTS_PER_HOUSE * wanted + SPARE_LOTS {
        let (rows, streets) = Rows::place(network, lots, &landmarks, recipe, scale);
        let street_plans = network.plans(&streets);
        let finish = |drafts: &[HouseDraft]| {
            finisher.finish(drafts, &street_plans, |index, site| DoorWishes {
                main: rows.door_candidates(&drafts[index], site),
                others: Vec::new(),
            })
        };
        let mut houses = finish(&rows.drafts)?;
        if houses.iter().flatten().count() > wanted {
            // The outermost houses go. That changes their neighbours' walls, so the rest are finished again.
            let built = rows.drafts.iter().zip(&houses).filter(|(_, house)| house.is_some());
            let innermost: Vec<HouseDraft> = built.map(|(draft, _)| draft.clone()).take(wanted).collect();
            houses = finish(&innermost)?;
        }
        let plans = Vec::from_iter(houses.into_iter().flatten().map(|house| house.plan));
        if plans.len() == wanted {
            return Ok((plans, streets));
        }
        if plans.is_empty()
            && let Some(fault) = finisher.failure()
        {
            return Err(vec![fault]);
        }
        most_built = most_built.max(plans.len());
        // Add the lots that the missing houses would need at the rate of success so far, and 5% more.
        let lots_for_missing = (wanted - plans.len()) * lots / plans.len().max(1);
        lots += lots_for_missing.clamp(1, lots) + lots / 20;
    }
    let message = format!("the ground has room for only {most_built} of {wanted} houses that a body can walk to");
    let hint = "level the height map round the world's origin, or ask for fewer houses";
    Err(vec![Fault::new(Code::NoWayIn, message, hint)])
}

/// Writes one of the `paints` into the look of each plan, if there are any.
fn paint(plans: &mut [Value], paints: &[Paint]) {
    if paints.is_empty() {
        return;
    }
    for plan in plans {
        let rng = KeyedRng::new(plan["seed"].as_u64().unwrap_or_default());
        let Paint { hue, value } = paints[rng.index("paint", paints.len())];
        plan["look"]["hue"] = exact(hue);
        plan["look"]["value"] = exact(value);
    }
}

/// The streets' middle lines as GeoJSON. Its y points north, as `import` expects.
fn streets_geojson(streets: &[StreetSegment]) -> Value {
    let feature = |segment: &StreetSegment| {
        let line = segment.ends.map(|end| numbers([end.x, -end.y].map(|metres| (metres * 100.0).round() / 100.0)));
        let highway = match segment.kind {
            StreetKind::MarketSquare => "pedestrian",
            StreetKind::MainRoad => "primary",
            StreetKind::Lane => "residential",
        };
        json!({
            "type": "Feature",
            "properties": { "name": segment.street, "highway": highway, "width": number(segment.width) },
            "geometry": { "type": "LineString", "coordinates": line },
        })
    };
    json!({ "type": "FeatureCollection", "features": streets.iter().map(feature).collect::<Value>() })
}
