//! What a house is given where its tags say nothing: its storeys, its roof and its use.
//!
//! Most buildings have few tags or none. The houses of a terrace take after each other, and the rest is drawn at random to
//! suit a building's kind and size.

use super::buildings::Building;
use super::fit::Fit;
use super::form::Defaults;
use super::tags::BuildingKind;
use crate::input::plan::{LayoutKind, RoofShape, Use};
use crate::support::grid::{Axis, Storey};
use crate::support::stats::median;
use crate::tools::town_plans::draft::shipped_use;
use crate::tools::town_plans::rng::KeyedRng;

/// A building of fewer square metres than this is taken for a shed.
const MIN_HOME_AREA: f64 = 30.0;
/// A building of this many square metres or more is no single home.
const MAX_HOME_AREA: f64 = 400.0;
/// A high building with this many square metres on all its storeys is flats.
const MIN_FLATS_FLOOR_AREA: f64 = 500.0;
/// A shop of this many square metres or more has flats over it, or no home at all.
const MAX_SHOP_AREA: f64 = 250.0;
/// The deepest roof that a terrace shares, in metres. What lies behind that is each house's own wing.
const MAX_TERRACE_DEPTH: f64 = 12.0;

/// What the houses of one terrace have in common.
#[derive(Clone, Copy)]
pub struct Terrace {
    pub rng: KeyedRng,
    storeys: Option<Storey>,
    roof: Option<RoofShape>,
    /// The depth of the roof that the houses share, in squares.
    pub depth: i32,
}

impl Terrace {
    /// `houses` are those of the terrace, or one house that stands free.
    pub fn of(houses: &[(&Building, &Fit)], seed: u64, square_size: f64) -> Self {
        let homes = || houses.iter().filter(|(building, _)| is_like_a_home(kind_by_size(building)));
        let levels = median(homes().filter_map(|(building, _)| building.whole.tags.levels).map(|levels| levels as f32));
        let depth = |(_, fit): &(&Building, &Fit)| Some(fit.wings[0].length(fit.terrace_axis?.other()));
        let mut depths = Vec::from_iter(homes().filter_map(depth));
        depths.sort_unstable();
        let most = (MAX_TERRACE_DEPTH / square_size) as i32;
        Self {
            rng: KeyedRng::new(seed).named(&houses[0].0.seed_name),
            storeys: levels.map(|levels| (levels as Storey).max(1)),
            roof: homes().find_map(|(building, _)| building.whole.tags.roof).filter(|&roof| roof != RoofShape::Shed),
            depth: depths
                .get(depths.len() / 5)
                .map_or(most, |&depth| if depth > most { most * 3 / 4 } else { depth })
                .max(1),
        }
    }
}

/// Whether a building of this kind takes after the homes beside it.
pub fn is_like_a_home(kind: BuildingKind) -> bool {
    use BuildingKind::{Flats, FlatsOverShop, House, Inn, Shop, Unknown};
    matches!(kind, Unknown | House | Shop | Inn | Flats | FlatsOverShop)
}

/// A building's kind, as far as its size leaves that likely.
pub fn kind_by_size(building: &Building) -> BuildingKind {
    let area = building.whole.outline.area;
    let all = building.parts.iter().chain([&building.whole]);
    let levels = all.filter_map(|part| part.tags.rough_levels()).fold(0.0, f64::max);
    let is_high = levels >= 3.0;
    match building.kind {
        BuildingKind::Unknown if area < MIN_HOME_AREA && !building.whole.tags.has_height() => BuildingKind::Shed,
        BuildingKind::Unknown if area >= MAX_HOME_AREA && !is_high => BuildingKind::Public,
        BuildingKind::Unknown | BuildingKind::House if area >= MAX_HOME_AREA => BuildingKind::Flats,
        BuildingKind::Unknown if is_high && area * levels >= MIN_FLATS_FLOOR_AREA => BuildingKind::Flats,
        BuildingKind::Shop if area >= MAX_SHOP_AREA && is_high => BuildingKind::FlatsOverShop,
        BuildingKind::Shop if area >= MAX_SHOP_AREA => BuildingKind::Retail,
        kind => kind,
    }
}

/// The defaults of a house's main wing.
pub fn of_house(kind: BuildingKind, terrace_axis: Option<Axis>, terrace: Terrace, rng: KeyedRng) -> Defaults {
    let is_terraced = terrace_axis.is_some() && is_like_a_home(kind);
    let is_in_row_of_sheds = terrace_axis.is_some() && kind == BuildingKind::Shed;
    let rng = if is_terraced || is_in_row_of_sheds { terrace.rng } else { rng };
    let one_more = |share: f64| Storey::from(rng.fraction("storeys") < share);
    let storeys = match kind {
        BuildingKind::Shed
        | BuildingKind::Canopy
        | BuildingKind::Workshop
        | BuildingKind::Warehouse
        | BuildingKind::Barn
        | BuildingKind::Retail => 1,
        BuildingKind::Church
        | BuildingKind::Public
        | BuildingKind::Offices
        | BuildingKind::Shop
        | BuildingKind::Inn
            if !is_terraced =>
        {
            2
        }
        BuildingKind::Tower => 4,
        BuildingKind::Flats | BuildingKind::FlatsOverShop => 3 + one_more(0.5),
        _ if is_terraced => terrace.storeys.unwrap_or(2 + one_more(0.15)),
        _ => 1 + one_more(0.55),
    };
    let is_often_flat = matches!(
        kind,
        BuildingKind::Shed
            | BuildingKind::Warehouse
            | BuildingKind::Flats
            | BuildingKind::Retail
            | BuildingKind::Offices
    );
    let roof = match rng.fraction("roof") {
        _ if kind == BuildingKind::Canopy => RoofShape::Flat,
        _ if kind == BuildingKind::Tower => RoofShape::Hip,
        draw if is_terraced => terrace.roof.unwrap_or(if draw > 0.7 { RoofShape::Hip } else { RoofShape::Gable }),
        draw if is_often_flat && draw < 0.5 => RoofShape::Flat,
        draw if draw > 0.75 && kind != BuildingKind::Church => RoofShape::Hip,
        _ => RoofShape::Gable,
    };
    Defaults { storeys, roof, ridge: terrace_axis.filter(|_| is_terraced) }
}

/// A building's `use`. Only the `programme` layout has those that are not built in.
pub fn purpose(kind: BuildingKind, layout: LayoutKind) -> Use {
    let or = |name, built_in| if layout == LayoutKind::Programme { shipped_use(name) } else { built_in };
    match kind {
        BuildingKind::Unknown | BuildingKind::House => Use::Home,
        BuildingKind::Shop | BuildingKind::FlatsOverShop => Use::Shop,
        BuildingKind::Workshop => Use::Workshop,
        BuildingKind::Inn => Use::Inn,
        BuildingKind::Retail => or("retail", Use::Shop),
        BuildingKind::Flats => or("flats", Use::Home),
        BuildingKind::Tower => or("tower", Use::Home),
        BuildingKind::Church => or("church", Use::Workshop),
        BuildingKind::Offices => or("offices", Use::Workshop),
        BuildingKind::Public => or("public", Use::Workshop),
        BuildingKind::Barn => or("barn", Use::Workshop),
        BuildingKind::Warehouse => or("warehouse", Use::Workshop),
        BuildingKind::Shed | BuildingKind::Canopy => or("shed", Use::Workshop),
    }
}
