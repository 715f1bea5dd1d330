//! The command `import`: makes plans from the outlines of the buildings on a map.
//!
//! ```text
//! geojson, tags ─► crs, reproject, projection ─► outline, buildings ─► fit, wings ─► draft ─► doors
//! ```
//!
//! `town_plans` then finishes the drafts and writes the plan file.

mod buildings;
mod coverage;
mod crs;
mod doors;
mod draft;
mod fit;
mod geojson;
mod outline;
mod projection;
mod remark;
mod reproject;
mod streets;
mod tags;
mod terraces;
mod wings;

use std::path::PathBuf;

use glam::DVec2;
use serde::Serialize;
use serde_json::Value;

pub use projection::Units;
pub use remark::{Fate, Remark};

use super::town_plans::finish::Finisher;
use super::town_plans::placement::OrientedRect;
use super::town_plans::street::StreetDraft;
use super::town_plans::{Settings, Town, seal};
use crate::support::fault::{Code, Fault, Faults, collect_faults};
use crate::support::geometry::Extent;
use crate::support::limits::json::MAX_TEXT_BYTES;
use crate::support::sorted::SortedSet;
use buildings::Building;
use doors::{Roads, Surroundings};
use fit::Fit;
use geojson::{Feature, Layer};
use outline::Outline;
use projection::Projection;
use streets::RoadTags;
use tags::Tags;

/// The files of a map, and how to read them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Map {
    /// A GeoJSON file of the buildings' outlines.
    pub buildings: PathBuf,
    /// A GeoJSON file of the roads, which become streets for the doors to face. Its coordinates may be in degrees, in the buildings' system,
    /// or in a system that the file declares.
    pub roads: Option<PathBuf>,
    /// The point that becomes the world's origin: longitude and latitude, or east and north for a map in metres.
    pub origin: Option<[f64; 2]>,
    /// The units of both files, which override any `crs` in them. With no units and no `crs`, a map must be in degrees,
    /// or in metres near 0.
    pub units: Option<Units>,
    /// The credit for the plans to carry, in place of any that the files give.
    pub attribution: Option<String>,
}

/// An imported town, and an account of how the map was read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Import {
    /// The plans that were made.
    #[serde(skip)]
    pub town: Town,
    /// The point that became the world's origin. Later imports line up with this one if they are given it.
    pub origin: [f64; 2],
    /// The units that the coordinates were read as, or were converted to from their `crs`.
    pub units: Units,
    /// The system that the buildings declare and were read in, such as `EPSG:2263`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crs: Option<String>,
    /// The credit that the plans carry.
    pub attribution: Option<String>,
    /// The number of features that were skipped because they are not buildings.
    pub skipped: usize,
    /// How well the plans match their outlines: the median, over the houses, of the intersection over the union.
    pub overlap: f64,
    /// The number of streets that the roads became.
    pub streets: usize,
    /// The number of houses with a road near enough to face.
    pub near_roads: usize,
    /// A remark on each building that was dropped or much changed, in the order of the file.
    pub remarks: Vec<Remark>,
}

/// The features of a map's two files.
struct Layers {
    buildings: Layer<Tags>,
    /// The features that are roads. The layer is empty if the map has no file of roads.
    roads: Layer<RoadTags>,
    /// The number of features in the buildings' file that are not buildings.
    skipped: usize,
}

impl Map {
    /// A map with no roads, whose origin, units and credit are taken from the file.
    pub fn new(buildings: impl Into<PathBuf>) -> Self {
        Self { buildings: buildings.into(), ..Self::default() }
    }

    /// Fits a house to each outline, on rayon's current pool. `Err` has the faults of bad input.
    pub fn import(&self, settings: &Settings) -> Result<Import, Faults> {
        // 1. Read the files, and bring their coordinates into one system.
        let mut layers = self.read()?;
        let kit = settings.load_kit()?;
        let (projection, crs) = self.align(&mut layers).map_err(|fault| vec![fault])?;
        let square_size = f64::from(kit.size.square);

        // 2. Lay the grid over each outline, and draft a house on the squares that fit.
        let buildings = buildings::from_features(&layers.buildings.features, projection, square_size);
        let outlines: Vec<&Outline> = buildings.iter().filter_map(|building| building.outline.as_ref().ok()).collect();
        if outlines.len() > Town::MOST_HOUSES {
            let message = format!("the map has {} buildings, and may have {}", outlines.len(), Town::MOST_HOUSES);
            let hint = "split it, and import each part with one --origin";
            return Err(vec![Fault::new(Code::BadValue, message, hint)].into());
        }
        let (fits, built) = fit::fit_all(&outlines, square_size);
        let with_outlines = buildings.iter().filter(|building| building.outline.is_ok());
        let fitted: Vec<(&Building, &Fit)> =
            with_outlines.zip(&fits).filter_map(|(building, fit)| Some((building, fit.as_ref()?))).collect();
        let drafts: Vec<_> =
            fitted.iter().map(|(building, fit)| draft::house(building, fit, kit.size, settings)).collect();

        // 3. Make streets of the roads, and give each house a door toward the nearest road.
        let grounds = drafts.iter().flat_map(|draft| draft.footprint(square_size)).map(OrientedRect::extent);
        let town = grounds.fold(Extent::around([]), Extent::union);
        let streets = streets::from_roads(&layers.roads.features, projection, &built, town);
        let streets: Vec<Value> = streets.iter().map(StreetDraft::plan).collect();
        let roads = Roads::new(&layers.roads.features, projection);
        let surroundings = Surroundings { roads: &roads, built: &built, square_size };
        let finisher = Finisher::new(&kit, settings)?;
        let houses = finisher.finish(&drafts, &streets, |draft, site| surroundings.door_candidates(draft, site))?;

        // 4. Gather the plans, and remark on each building that was dropped or much changed.
        let mut plans = Vec::new();
        let mut overlaps = Vec::new();
        let mut remarks = Vec::new();
        let mut credits = layers.shared_credits();
        let mut outcomes = fitted.into_iter().zip(houses).peekable();
        for building in &buildings {
            let outcome = outcomes.next_if(|((next, _), _)| next.name == building.name);
            let Some(((_, fit), house)) = outcome else {
                remarks.push(building.remark_without_fit());
                continue;
            };
            remarks.extend(building.remark(fit, house.as_ref(), kit.size.storey.into()));
            if let Some(house) = house {
                plans.push(house.plan);
                overlaps.push(fit.overlap);
                credits.extend(building.credit.clone());
            }
        }
        if plans.is_empty() {
            return Err(vec![finisher.failure().unwrap_or_else(|| self.no_houses(&remarks))].into());
        }
        overlaps.sort_by(f64::total_cmp);

        // 5. Write the text of the plan file.
        let attribution = self.attribution(credits);
        let house_count = plans.len();
        let text = plan_file_text(finisher.plan_file(plans, &streets), attribution.as_deref(), projection.origin);
        Ok(Import {
            town: Town { houses: house_count, plans: text, streets: None },
            origin: projection.origin.into(),
            units: projection.units,
            crs,
            attribution,
            skipped: layers.skipped,
            overlap: overlaps[overlaps.len() / 2],
            streets: streets.len(),
            near_roads: drafts.iter().filter(|draft| !roads.near(draft.pose.origin).is_empty()).count(),
            remarks,
        })
    }

    fn read(&self) -> Result<Layers, Vec<Fault>> {
        let (mut buildings, mut roads) = collect_faults(|faults| {
            let roads =
                self.roads.as_ref().map_or(Some(Layer::default()), |path| Layer::load(path, RoadTags::read, faults));
            Layer::load(&self.buildings, Tags::read, faults).zip(roads)
        })?;
        roads.features.retain(|road| road.tags.is_road && road.has_points());
        let feature_count = buildings.features.len();
        // A feature that is tagged as a building stays even without a polygon, so that it gets a remark.
        buildings.features.retain(|Feature { tags, polygons, .. }| {
            tags.kind.is_some() && (tags.has_building_tag || !polygons.is_empty())
        });
        Ok(Layers { skipped: feature_count - buildings.features.len(), buildings, roads })
    }

    /// Runs the steps of an import that need no kit, for the fuzzer. It gives the extent of each outline to be fitted.
    pub(crate) fn extents(&self, square_size: f64) -> Result<Vec<Extent>, Vec<Fault>> {
        let mut layers = self.read()?;
        let (projection, _) = self.align(&mut layers).map_err(|fault| vec![fault])?;
        let buildings = buildings::from_features(&layers.buildings.features, projection, square_size);
        Ok(buildings.into_iter().filter_map(|building| Some(building.outline.ok()?.extent)).collect())
    }

    /// Brings the layers into one system, and gives its projection and the `crs` that the buildings were read in.
    fn align(&self, layers: &mut Layers) -> Result<(Projection, Option<String>), Fault> {
        let buildings = &mut layers.buildings.features;
        let outlines: Vec<Extent> = buildings.iter().flat_map(Feature::outline_extents).collect();
        if outlines.is_empty() {
            return Err(self.no_houses(&[]));
        }
        let origin = self.origin.map(DVec2::from);
        match self.units {
            Some(units) => Ok((Projection::new(units, origin, &outlines)?, None)),
            None => reproject::align(buildings, &mut layers.roads.features, origin, &self.buildings.to_string_lossy()),
        }
    }

    fn no_houses(&self, remarks: &[Remark]) -> Fault {
        let hint = match remarks.first() {
            Some(first) => format!("{} was dropped because {}; check --units", first.id, first.reason),
            None => "give a file of Polygon and MultiPolygon features".into(),
        };
        Fault::new(Code::NoHouses, format!("{} has no outline to make a house of", self.buildings.display()), hint)
    }

    /// The credit that the plans carry. It is cut to the longest text that a plan file may hold.
    fn attribution(&self, credits: SortedSet<String>) -> Option<String> {
        let whole = self.attribution.clone().unwrap_or_else(|| Vec::from_iter(credits).join("; "));
        let cut = whole[..whole.floor_char_boundary(MAX_TEXT_BYTES)].trim();
        (!cut.is_empty()).then(|| cut.to_owned())
    }
}

impl Layers {
    /// The credits that hold whichever buildings become houses. A file of roads is credited only if it has a road.
    fn shared_credits(&self) -> SortedSet<String> {
        let mut credits: SortedSet<String> = self.buildings.credits.iter().cloned().collect();
        if !self.roads.features.is_empty() {
            credits.extend(self.roads.credits.iter().cloned());
            credits.extend(self.roads.features.iter().filter_map(|road| road.credit.clone()));
        }
        credits
    }
}

/// Adds the credit and the seal to a plan file, and writes it as text.
fn plan_file_text(mut file: Value, attribution: Option<&str>, origin: DVec2) -> String {
    if let Some(attribution) = attribution
        && let Some(fields) = file.as_object_mut()
    {
        fields.shift_insert(1, "attribution".into(), attribution.into());
    }
    seal::sealed(&format!("Written by housegen import, with --origin={},{}.", origin.x, origin.y), file)
}
