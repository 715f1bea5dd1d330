//! Plans from a map's outlines.
//!
//! ```text
//! geojson, tags ─► projection ─► outline ─► fit, wings ─► guess ─► doors ─► settle
//! ```

mod doors;
mod fit;
mod geojson;
mod guess;
mod outline;
mod projection;
mod tags;
mod wings;

use std::collections::BTreeSet;
use std::path::PathBuf;

use glam::DVec2;
use serde::Serialize;

pub use projection::Units;

use super::settle::{Settled, Settler};
use super::{Settings, Town, file, noting};
use crate::fault::{Code, Fault, count};
use crate::geometry::Extent;
use crate::limits::json::LONGEST_TEXT;
use crate::plan::composed;
use doors::{Roads, Surroundings};
use fit::Fit;
use geojson::{Feature, Layer, Properties};
use outline::Outline;
use projection::{Projection, REACH};
use tags::Tags;

/// The share of a square. No plan is like a smaller outline.
const SMALLEST: f64 = 0.6;
/// Metres. No building is wider, and a mistake must not fill the memory.
const WIDEST: f64 = 2_000.0;
/// A plan that overlaps its outline by less is much changed.
const LIKENESS: f64 = 0.6;

/// The files of a map, and how to read them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Map {
    /// GeoJSON.
    pub buildings: PathBuf,
    /// GeoJSON, in the same units. Doors face them.
    pub roads: Option<PathBuf>,
    /// What becomes the world's origin: longitude and latitude, or east and north for a map in metres.
    pub origin: Option<[f64; 2]>,
    /// `None`: as the numbers suggest.
    pub units: Option<Units>,
    /// In place of the credit that the files give.
    pub attribution: Option<String>,
}

/// A town, and what became of the map.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Import {
    #[serde(skip)]
    pub town: Town,
    /// Give it to later imports, and they line up with this one.
    pub origin: [f64; 2],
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
    pub id: String,
    /// Of the file.
    pub line: usize,
    pub fate: Fate,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fate {
    Dropped,
    Changed,
}

words!(Fate { Dropped = "dropped", Changed = "changed" });

/// One polygon of a feature.
struct Building {
    /// The feature's id, with a number if that is taken.
    name: String,
    id: String,
    line: usize,
    tags: Tags,
    /// Or why it has none to fit.
    outline: Result<Outline, String>,
}

impl Map {
    pub fn new(buildings: impl Into<PathBuf>) -> Self {
        Self { buildings: buildings.into(), ..Self::default() }
    }

    pub fn import(&self, settings: &Settings) -> Result<Import, Vec<Fault>> {
        let (mut layer, roads) = noting(|faults| {
            let roads = self.roads.as_ref().map(|path| Layer::load(path, is_road, faults));
            Layer::load(&self.buildings, Tags::read, faults).zip(roads.map_or(Some(None), |roads| roads.map(Some)))
        })?;
        let (kit, features) = (settings.load_kit()?, layer.features.len());
        layer.features.retain(|own| own.tags.sort.is_some() && (own.tags.is_declared || !own.polygons.is_empty()));
        let projection = self.projection(&layer).map_err(|fault| vec![fault])?;
        let square = f64::from(kit.size.square);

        let buildings = buildings(&layer.features, projection, square);
        let sound: Vec<(&Building, &Outline)> =
            buildings.iter().filter_map(|own| Some((own, own.outline.as_ref().ok()?))).collect();
        if sound.len() > Town::MOST_HOUSES {
            let message = format!("the map has {} buildings, and may have {}", sound.len(), Town::MOST_HOUSES);
            return Err(vec![Fault::new(Code::BadValue, message, "split it, and import each part with one --origin")]);
        }
        let (fits, built) = fit::all(&Vec::from_iter(sound.iter().map(|own| own.1)), square);
        let fitted: Vec<(&Building, &Fit)> =
            sound.iter().zip(&fits).filter_map(|(own, fit)| Some((own.0, fit.as_ref()?))).collect();
        let sketch = |&(own, fit): &(&Building, &Fit)| {
            guess::sketch(own.name.clone(), own.id.clone(), fit, &own.tags, kit.size, settings.seed)
        };
        let sketches: Vec<_> = fitted.iter().map(sketch).collect();

        let mut ways = Roads::default();
        let lines = roads.iter().flat_map(|roads| &roads.features).filter(|road| road.tags);
        for line in lines.flat_map(|road| road.lines.iter().chain(road.polygons.iter().flatten())) {
            ways.add(&Vec::from_iter(line.iter().map(|&point| projection.project(point))));
        }
        let (around, settler) =
            (Surroundings { roads: &ways, built: &built, square }, Settler { kit: &kit, layout: settings.layout });
        let settled = settler.settle(&sketches, |sketch, site| around.doors(sketch, site))?;

        let (mut remarks, mut plans, mut overlaps) = (Vec::new(), Vec::new(), Vec::new());
        let mut outcomes = fitted.iter().zip(settled).peekable();
        for building in &buildings {
            let outcome =
                outcomes.next_if(|((own, _), _)| own.name == building.name).map(|(own, house)| (own.1, house));
            remarks.extend(building.remark(outcome.as_ref(), kit.size.storey.into()));
            if let Some((fit, Some(house))) = outcome {
                plans.push(house.plan);
                overlaps.push(fit.overlap);
            }
        }
        overlaps.sort_by(f64::total_cmp);
        let overlap = *overlaps.get(overlaps.len() / 2).ok_or_else(|| vec![self.no_houses(&remarks)])?;

        let attribution = self.credit(layer.credits.into_iter().chain(roads.into_iter().flat_map(|own| own.credits)));
        let (houses, mut file, origin) = (plans.len(), settler.file(plans), projection.origin);
        if let Some((fields, credit)) = file.as_object_mut().zip(attribution.clone()) {
            fields.shift_insert(1, "attribution".into(), credit.into());
        }
        let about = format!("Written by housegen import, with --origin={},{}.", origin.x, origin.y);
        Ok(Import {
            town: Town { houses, plans: file::sealed(&about, file), streets: None },
            origin: origin.into(),
            attribution,
            skipped: features - layer.features.len(),
            overlap,
            near_roads: sketches.iter().filter(|own| !ways.near(own.pose.origin).is_empty()).count(),
            remarks,
        })
    }

    fn projection(&self, layer: &Layer<Tags>) -> Result<Projection, Fault> {
        let rings = layer.features.iter().flat_map(|own| &own.polygons).filter_map(|rings| rings.first());
        let extents: Vec<Extent> =
            rings.filter(|ring| !ring.is_empty()).map(|ring| Extent::around(ring.iter().copied())).collect();
        if extents.is_empty() {
            return Err(self.no_houses(&[]));
        }
        let units = self.units.unwrap_or_else(|| Units::guess(layer.system.as_deref(), &extents));
        Projection::new(units, self.origin.map(DVec2::from), &extents)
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

/// One that is there, and that a door could open on.
fn is_road(properties: &Properties) -> bool {
    let is = |key, words: &[&str]| properties.get(key).is_some_and(|own| words.contains(&own.as_str()));
    !is("highway", &["proposed", "motorway", "motorway_link"])
        && !is("tunnel", &["yes"])
        && properties.get("building").is_none()
}

fn buildings(features: &[Feature<Tags>], projection: Projection, square: f64) -> Vec<Building> {
    let (mut names, mut found) = (BTreeSet::new(), Vec::new());
    for (index, feature) in features.iter().enumerate() {
        let id = feature.id.clone().unwrap_or_else(|| format!("building {}", index + 1));
        let outline = |rings: &Vec<geojson::Line>| {
            let rings = rings.iter().map(|ring| ring.iter().map(|&point| projection.project(point)).collect());
            match Outline::new(rings.collect()) {
                own if own.edges().count() < 3 => Err("its outline has under three corners".into()),
                own if own.extent.middle().abs().max_element() > REACH => {
                    Err(format!("it is over {REACH} m from the origin"))
                }
                own if own.extent.size().max_element() > WIDEST => Err(format!("it is over {WIDEST} m across")),
                own if own.area() < SMALLEST * square * square => {
                    Err(format!("it has only {:.1} square metres", own.area()))
                }
                own => Ok(own),
            }
        };
        let flaw = feature.flaw.or(feature.polygons.is_empty().then_some("it is a point or a line, with no outline"));
        let outlines =
            flaw.map_or_else(|| feature.polygons.iter().map(outline).collect(), |flaw| vec![Err(flaw.into())]);
        for outline in outlines {
            let mut tries = [id.clone()].into_iter().chain((2..).map(|number| format!("{id}#{number}")));
            let name = tries.find(|name| names.insert(composed(name))).unwrap_or_default();
            found.push(Building { name, id: id.clone(), line: feature.line, tags: feature.tags, outline });
        }
    }
    found
}

impl Building {
    fn remark(&self, outcome: Option<&(&Fit, Option<Settled>)>, storey: f64) -> Option<Remark> {
        let (fate, reason) = match (&self.outline, outcome) {
            (Err(why), _) => (Fate::Dropped, why.clone()),
            (_, None) => (Fate::Dropped, "it is too thin for a square, or other buildings have its ground".into()),
            (_, Some((_, None))) => (Fate::Dropped, "no wall is free for a door that can be reached".into()),
            (_, Some((fit, Some(Settled { sketch, .. })))) => {
                let (storeys, percent) = (sketch.wings[0].storeys, 100.0 * fit.overlap);
                let lost = self.tags.storeys(storey).filter(|&tagged| tagged > storeys).map(|tagged| {
                    let why = if storeys == 1 { "no stair fits" } else { "no house may be larger" };
                    format!("it has {} for {tagged}, since {why}", count(storeys as usize, "storey"))
                });
                let unlike =
                    (fit.overlap < LIKENESS).then(|| format!("its plan overlaps its outline by only {percent:.0}%"));
                let reasons: Vec<String> = unlike.into_iter().chain(lost).collect();
                (Fate::Changed, Some(reasons.join(", and ")).filter(|all| !all.is_empty())?)
            }
        };
        Some(Remark { id: self.name.clone(), line: self.line, fate, reason })
    }
}
