//! Plans from a map's outlines.
//!
//! ```text
//! geojson, tags ─► crs, reproject, projection ─► outline, buildings ─► fit, wings ─► guess ─► doors ─► settle
//! ```

mod buildings;
mod crs;
mod doors;
mod fit;
mod geojson;
mod guess;
mod outline;
mod projection;
mod reproject;
mod tags;
mod wings;

use std::collections::BTreeSet;
use std::path::PathBuf;

use glam::DVec2;
use serde::Serialize;

pub use projection::Units;

use super::town_plans::settle::Settler;
use super::town_plans::{Settings, Town, file};
use crate::support::fault::{Code, Fault, Faults, noting};
use crate::support::geometry::Extent;
use crate::support::limits::json::LONGEST_TEXT;
use buildings::Building;
use doors::{Roads, Surroundings};
use fit::Fit;
use geojson::{Feature, Layer};
use outline::Outline;
use projection::Projection;
use tags::{Tags, is_road};

/// The files of a map, and how to read them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Map {
    /// GeoJSON.
    pub buildings: PathBuf,
    /// GeoJSON, in degrees, in the buildings' system or in one that it declares. Doors face them.
    pub roads: Option<PathBuf>,
    /// What becomes the world's origin: longitude and latitude, or east and north for a map in metres.
    pub origin: Option<[f64; 2]>,
    /// In place of any `crs` in the files. With neither, only degrees and metres round 0 are read.
    pub units: Option<Units>,
    /// In place of the credit that the files give.
    pub attribution: Option<String>,
}

/// A town, and what became of the map.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Import {
    /// The plans.
    #[serde(skip)]
    pub town: Town,
    /// Give it to later imports, and they line up with this one.
    pub origin: [f64; 2],
    /// What the coordinates were read as, or converted to from their `crs`.
    pub units: Units,
    /// The system that the buildings declare and were read in, such as `EPSG:2263`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crs: Option<String>,
    /// The credit that the plans carry.
    pub attribution: Option<String>,
    /// Features that are no buildings.
    pub skipped: usize,
    /// The median, over the houses, of the intersection of plan and outline over their union.
    pub overlap: f64,
    /// Houses with a road near enough to face.
    pub near_roads: usize,
    /// In the order of the file.
    pub remarks: Vec<Remark>,
}

/// On one building.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// The feature's id, with a number if that is taken.
    pub id: String,
    /// Of the file.
    pub line: usize,
    /// What became of it.
    pub fate: Fate,
    /// Why, as a clause.
    pub reason: String,
}

/// What became of a building that did not come through as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fate {
    /// It has no house.
    Dropped,
    /// Its house is much unlike it.
    Changed,
}

words!(Fate { Dropped = "dropped", Changed = "changed" });

/// A map's files, as they were read.
struct Layers {
    buildings: Layer<Tags>,
    /// Only the features that are roads. It is empty if the map has no file of roads.
    roads: Layer<bool>,
    /// Features that are no buildings.
    skipped: usize,
}

impl Map {
    /// With no roads, and all else as the file suggests.
    pub fn new(buildings: impl Into<PathBuf>) -> Self {
        Self { buildings: buildings.into(), ..Self::default() }
    }

    /// Fits a house to each outline, on rayon's current pool. `Err` has the faults of bad input.
    pub fn import(&self, settings: &Settings) -> Result<Import, Faults> {
        let mut layers = self.read()?;
        let kit = settings.load_kit()?;
        let (projection, crs) = self.align(&mut layers).map_err(|fault| vec![fault])?;
        let Layers { buildings: layer, roads, skipped } = layers;
        let square = f64::from(kit.size.square);

        let buildings = buildings::of(&layer.features, projection, square);
        let sound: Vec<(&Building, &Outline)> =
            buildings.iter().filter_map(|own| Some((own, own.outline.as_ref().ok()?))).collect();
        if sound.len() > Town::MOST_HOUSES {
            let message = format!("the map has {} buildings, and may have {}", sound.len(), Town::MOST_HOUSES);
            return Err(
                vec![Fault::new(Code::BadValue, message, "split it, and import each part with one --origin")].into()
            );
        }
        let (fits, built) = fit::all(&Vec::from_iter(sound.iter().map(|own| own.1)), square);
        let fitted: Vec<(&Building, &Fit)> =
            sound.iter().zip(&fits).filter_map(|(own, fit)| Some((own.0, fit.as_ref()?))).collect();
        let sketch = |&(own, fit): &(&Building, &Fit)| {
            guess::sketch(own.name.clone(), own.id.clone(), fit, &own.tags, kit.size, settings.seed)
        };
        let sketches: Vec<_> = fitted.iter().map(sketch).collect();

        let mut ways = Roads::default();
        for line in roads.features.iter().flat_map(|road| road.lines.iter().chain(road.polygons.iter().flatten())) {
            ways.add(&Vec::from_iter(line.iter().map(|&point| projection.project(point))));
        }
        let (around, settler) = (Surroundings { roads: &ways, built: &built, square }, Settler::new(&kit, settings)?);
        let settled = settler.settle(&sketches, |sketch, site| around.doors(sketch, site))?;

        let (mut remarks, mut plans, mut overlaps) = (Vec::new(), Vec::new(), Vec::new());
        // Only what goes into the plans is credited.
        let mut credits = layer.credits;
        if !roads.features.is_empty() {
            credits.extend(roads.credits.into_iter().chain(roads.features.into_iter().filter_map(|road| road.credit)));
        }
        let mut outcomes = fitted.iter().zip(settled).peekable();
        for building in &buildings {
            let outcome =
                outcomes.next_if(|((own, _), _)| own.name == building.name).map(|(own, house)| (own.1, house));
            remarks.extend(building.remark(outcome.as_ref(), kit.size.storey.into()));
            if let Some((fit, Some(house))) = outcome {
                plans.push(house.plan);
                overlaps.push(fit.overlap);
                credits.extend(building.credit.clone());
            }
        }
        overlaps.sort_by(f64::total_cmp);
        let overlap = *overlaps
            .get(overlaps.len() / 2)
            .ok_or_else(|| vec![settler.failure().unwrap_or_else(|| self.no_houses(&remarks))])?;

        let attribution = self.credit(credits.into_iter());
        let (houses, mut file, origin) = (plans.len(), settler.file(plans), projection.origin);
        if let Some((fields, credit)) = file.as_object_mut().zip(attribution.clone()) {
            fields.shift_insert(1, "attribution".into(), credit.into());
        }
        let about = format!("Written by housegen import, with --origin={},{}.", origin.x, origin.y);
        Ok(Import {
            town: Town { houses, plans: file::sealed(&about, file), streets: None },
            origin: origin.into(),
            units: projection.units,
            crs,
            attribution,
            skipped,
            overlap,
            near_roads: sketches.iter().filter(|own| !ways.near(own.pose.origin).is_empty()).count(),
            remarks,
        })
    }

    fn read(&self) -> Result<Layers, Vec<Fault>> {
        let (mut buildings, mut roads) = noting(|faults| {
            let roads = self.roads.as_ref().map_or(Some(Layer::default()), |path| Layer::load(path, is_road, faults));
            Layer::load(&self.buildings, Tags::read, faults).zip(roads)
        })?;
        roads.features.retain(|road| road.tags && road.points().next().is_some());
        let features = buildings.features.len();
        buildings.features.retain(|own| own.tags.sort.is_some() && (own.tags.is_declared || !own.polygons.is_empty()));
        Ok(Layers { skipped: features - buildings.features.len(), buildings, roads })
    }

    /// For the fuzzer, an import as far as it needs no kit: the extent of each outline that would be fitted.
    pub(crate) fn extents(&self, square: f64) -> Result<Vec<Extent>, Vec<Fault>> {
        let mut layers = self.read()?;
        let (projection, _) = self.align(&mut layers).map_err(|fault| vec![fault])?;
        let buildings = buildings::of(&layers.buildings.features, projection, square);
        Ok(buildings.into_iter().filter_map(|own| Some(own.outline.ok()?.extent)).collect())
    }

    /// Brings the layers into one system, and gives its projection and the `crs` that the buildings were read in.
    fn align(&self, layers: &mut Layers) -> Result<(Projection, Option<String>), Fault> {
        let buildings = &mut layers.buildings.features;
        let outlines: Vec<Extent> = buildings.iter().flat_map(Feature::outlines).collect();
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
        let hint = remarks.first().map_or("give a file of Polygon and MultiPolygon features".into(), |first| {
            format!("{} was dropped because {}; check --units", first.id, first.reason)
        });
        Fault::new(Code::NoHouses, format!("{} has no outline to make a house of", self.buildings.display()), hint)
    }

    fn credit(&self, given: impl Iterator<Item = String>) -> Option<String> {
        let all = self.attribution.clone().unwrap_or_else(|| Vec::from_iter(BTreeSet::from_iter(given)).join("; "));
        Some(all[..all.floor_char_boundary(LONGEST_TEXT)].trim().to_owned()).filter(|all| !all.is_empty())
    }
}
