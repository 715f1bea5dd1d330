//! The command `import`: makes plans from a map.
//!
//! | step | modules |
//! |---|---|
//! | Read the features, and bring them into the world | `reading`, `osm`, `geojson`, `overture`, `tags`, `reproject` |
//! | Gather each building's parts, doors and businesses | `gather`, `buildings`, `outline`, `sections` |
//! | Lay the grid over each outline | `fit`, `fronts`, `terraces`, `wings`, `coverage` |
//! | Give the wings their heights, roofs and floors | `draft`, `defaults`, `form`, `parts`, `arches`, `floors` |
//! | Lay the streets, the areas and the props | `ground`, `streets`, `clip` |
//! | Place the doors, and prove each house | `doors`, `proof` |
//! | Say what was not honoured | `losses`, `remark` |

mod arches;
mod buildings;
mod clip;
mod coverage;
mod defaults;
mod doors;
mod draft;
mod feature;
mod fit;
mod floors;
mod form;
mod fronts;
mod gather;
mod geojson;
mod ground;
mod losses;
mod osm;
mod outline;
mod overture;
mod parts;
mod proof;
mod reading;
mod remark;
mod reproject;
mod roads;
mod sections;
mod streets;
mod tags;
mod terraces;
mod wings;

use std::path::PathBuf;

use glam::DVec2;
use serde::Serialize;
use serde_json::Value;

pub use crate::input::geo::projection::Units;
pub use remark::{Fate, Remark, Subject};
pub use tags::Field;

use super::town_plans::{Settings, Town, seal};
use crate::stages::encode::text::with;
use crate::support::fault::{Code, Fault, Faults};
use crate::support::geometry::Extent;
use crate::support::limits::json::MAX_TEXT_BYTES;
use crate::support::parallel;
use crate::support::sorted::{SortedMap, SortedSet, StableSort};
use buildings::Building;
use defaults::Terrace;
use doors::Surroundings;
use draft::{Drafter, Proposal};
use fit::Fit;
use proof::{Finished, Prover};
use reading::Features;
use roads::Roads;

/// The files of a map, and how to read them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Map {
    /// The map: an OpenStreetMap file, as XML or PBF, or GeoJSON. Besides the buildings it may have roads, trees and the like.
    pub buildings: PathBuf,
    /// A second file, whose roads take the place of the map's own. Its coordinates may be in degrees, in the buildings' system,
    /// or in a system that the file declares.
    pub roads: Option<PathBuf>,
    /// The piece of the map to import, as its west, south, east and north in the map's coordinates.
    pub bbox: Option<[f64; 4]>,
    /// The names of the GeoJSON properties that give the buildings' heights and the like, where those are not the usual ones.
    pub fields: Vec<(Field, String)>,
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
    /// The number of features that were skipped, because a town has no use for their kind.
    pub skipped: usize,
    /// How well the plans match their outlines: the median, over the houses, of the intersection over the union.
    pub overlap: f64,
    /// The number of streets that the roads became.
    pub streets: usize,
    /// The number of lawns, woods, car parks and waters.
    pub areas: usize,
    /// The number of trees, fences and other props.
    pub props: usize,
    /// The number of houses with a road near enough to face.
    pub near_roads: usize,
    /// A remark on each feature that was dropped or changed. Those on buildings come first.
    pub remarks: Vec<Remark>,
}

impl Map {
    /// A map with no roads, whose origin, units and credit are taken from the file.
    pub fn new(buildings: impl Into<PathBuf>) -> Self {
        Self { buildings: buildings.into(), ..Self::default() }
    }

    /// Fits a house to each outline, on rayon's current pool. `Err` has the faults of bad input.
    pub fn import(&self, settings: &Settings) -> Result<Import, Faults> {
        // 1. Read the features, and gather the buildings.
        let features = self.read()?;
        let kit = settings.load_kit()?;
        let square_size = f64::from(kit.size.square);
        let mut remarks = Vec::new();
        let roads = Roads::new(&features.others);
        let buildings = gather::buildings(&features.buildings, &features.others, &roads, square_size, &mut remarks);
        if buildings.len() > Town::MOST_HOUSES {
            let message = format!("the map has {} buildings, and may have {}", buildings.len(), Town::MOST_HOUSES);
            let hint = "cut a piece from it with --bbox; pieces that have one --origin line up";
            return Err(vec![Fault::new(Code::BadValue, message, hint)].into());
        }

        // 2. Lay the grid over each outline, and draft a house on the squares that fit.
        let outlines = Vec::from_iter(buildings.iter().map(|building| &building.whole.outline));
        let (fits, built) = fit::fit_all(&outlines, &roads, square_size);
        let mut fitted = Vec::new();
        for (building, fit) in buildings.iter().zip(&fits) {
            match fit {
                Some(fit) => fitted.push((building, fit)),
                None => remarks.push(
                    building
                        .whole
                        .remark(Fate::Dropped, "it is too thin for a square, or other buildings have its ground"),
                ),
            }
        }
        let proposals = propose(&fitted, &Drafter { kit: &kit, settings, roads: &roads, built: &built });

        // 3. Lay the ground round the houses, and give each house its doors.
        let surroundings = Surroundings { roads: &roads, built: &built, square_size };
        let prover = Prover { features: &features, kit: &kit, settings, surroundings: &surroundings };
        let Finished { houses, ground, finisher } = prover.finish(&fitted, &proposals)?;

        // 4. Gather the plans, and remark on whatever was not honoured.
        let mut plans = Vec::new();
        let mut overlaps = Vec::new();
        let mut credits = SortedSet::from_iter(features.credits.iter().chain(&ground.credits).cloned());
        for ((&(building, fit), proposal), house) in fitted.iter().zip(&proposals).zip(houses) {
            let Some(house) = house else {
                remarks.push(building.whole.remark(Fate::Dropped, "no wall is free for a door that can be reached"));
                continue;
            };
            remarks.extend(losses::of_house(building, fit, proposal, &house, square_size));
            plans.push(house.plan);
            overlaps.push(fit.overlap);
            credits.extend(building.whole.feature.credits.iter().cloned());
        }
        if plans.is_empty() {
            return Err(vec![finisher.failure().unwrap_or_else(|| self.no_houses(&remarks))].into());
        }
        // An entrance at the edge of a piece may belong to a building beyond it.
        if self.bbox.is_none() {
            remarks.extend(losses::of_stray_entrances(&features.others, &buildings));
        }
        remarks.extend(ground.remarks);
        remarks.stable_sort_by_key(|remark| (remark.subject, remark.line));
        overlaps.sort_by(f64::total_cmp);

        // 5. Write the text of the plan file.
        let attribution = self.attribution(credits);
        let house_count = plans.len();
        let [areas, props] = [&ground.areas, &ground.props].map(|list| Some(&list[..]).filter(|list| !list.is_empty()));
        let file = with(with(finisher.plan_file(plans, &ground.streets), "areas", areas), "props", props);
        let has_road =
            |(building, _): &&(&Building, &Fit)| !surroundings.roads_near(building.whole.outline.extent).is_empty();
        Ok(Import {
            town: Town {
                houses: house_count,
                plans: plan_file_text(file, attribution.as_deref(), &features),
                streets: None,
            },
            origin: features.projection.origin.into(),
            units: features.projection.units,
            crs: features.crs.clone(),
            attribution,
            skipped: features.skipped,
            overlap: overlaps[overlaps.len() / 2],
            streets: ground.streets.len(),
            areas: ground.areas.len(),
            props: ground.props.len(),
            near_roads: fitted.iter().filter(has_road).count(),
            remarks,
        })
    }

    /// Runs the steps of an import that need no kit, for the fuzzer. It gives the extent of each outline to be fitted.
    pub(crate) fn extents(&self, square_size: f64) -> Result<Vec<Extent>, Vec<Fault>> {
        let features = self.read()?;
        let roads = Roads::new(&features.others);
        let buildings = gather::buildings(&features.buildings, &features.others, &roads, square_size, &mut Vec::new());
        Ok(buildings.iter().map(|building| building.whole.outline.extent).collect())
    }

    fn no_houses(&self, remarks: &[Remark]) -> Fault {
        let hint = match remarks.first() {
            Some(first) => format!("{} was dropped because {}; check --units", first.id, first.reason),
            None => "give a map with buildings, or GeoJSON with Polygon and MultiPolygon features".into(),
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

/// Drafts each house, in the likeness of the others in its terrace.
fn propose(fitted: &[(&Building, &Fit)], drafter: &Drafter) -> Vec<Proposal> {
    let mut by_terrace = SortedMap::<usize, Vec<_>>::new();
    for &(building, fit) in fitted {
        by_terrace.entry(fit.terrace).or_default().push((building, fit));
    }
    let terrace = |houses: &[_]| Terrace::of(houses, drafter.settings.seed, drafter.kit.size.square.into());
    let terraces = SortedMap::from_iter(by_terrace.iter().map(|(&first, houses)| (first, terrace(houses))));
    parallel::map(fitted, |(building, fit)| drafter.propose(building, fit, terraces[&fit.terrace]))
}

/// Adds the credit, the origin and the seal to a plan file, and writes it as text.
fn plan_file_text(mut file: Value, attribution: Option<&str>, features: &Features) -> String {
    if let Some(fields) = file.as_object_mut() {
        fields.shift_insert(1, "origin".into(), features.origin());
        if let Some(attribution) = attribution {
            fields.shift_insert(1, "attribution".into(), attribution.into());
        }
    }
    let DVec2 { x, y } = features.projection.origin;
    seal::sealed(&format!("Written by housegen import, with --origin={x},{y}."), file)
}
