//! The buildings of a map: which have an outline to fit, and what to say of those that are dropped or changed.

use std::cmp::Reverse;

use super::fit::Fit;
use super::geojson::{Feature, Line};
use super::outline::Outline;
use super::projection::{MAX_DISTANCE, Projection};
use super::remark::{Fate, Remark};
use super::tags::Tags;
use crate::input::plan::to_nfc;
use crate::support::fault::count;
use crate::support::geometry::BucketGrid;
use crate::support::sorted::{SortedSet, StableSort};
use crate::tools::town_plans::finish::FinishedHouse;

/// The least area of an outline, in grid squares. No plan would resemble a smaller one.
const MIN_AREA: f64 = 0.6;
/// The greatest width of an outline, in metres. A wider one is a mistake, and fitting it could fill the memory.
const MAX_WIDTH: f64 = 2_000.0;
/// A house whose plan overlaps its outline by less than this is reported as much changed.
const MIN_GOOD_OVERLAP: f64 = 0.6;
/// An outline with more than this share inside another is a part of that building, or a copy of it.
const MAX_SHARE_INSIDE_OTHER: f64 = 0.9;

/// One polygon of a feature, which may become one house.
pub struct Building {
    /// The house's name: the feature's id, with a number added if an earlier building has that name.
    pub name: String,
    /// The feature's id.
    pub id: String,
    /// The line of the file on which the feature starts.
    line: usize,
    pub tags: Tags,
    /// The credit that the feature carries.
    pub credit: Option<String>,
    /// The outline in the world's coordinates, or the reason why there is none to fit.
    pub outline: Result<Outline, String>,
}

/// Makes a building of each polygon. A feature with no usable polygon gives one building, which holds the reason.
pub fn from_features(features: &[Feature<Tags>], projection: Projection, square_size: f64) -> Vec<Building> {
    let mut names = SortedSet::new();
    let mut buildings = Vec::new();
    for (index, feature) in features.iter().enumerate() {
        let id = feature.id.clone().unwrap_or_else(|| format!("building {}", index + 1));
        let outlines = match reason_to_drop(feature) {
            Some(reason) => vec![Err(reason.into())],
            None => feature.polygons.iter().map(|rings| project_outline(rings, projection, square_size)).collect(),
        };
        for outline in outlines {
            buildings.push(Building {
                name: unique_name(&id, &mut names),
                id: id.clone(),
                line: feature.line,
                tags: feature.tags,
                credit: feature.credit.clone(),
                outline,
            });
        }
    }
    drop_enclosed(&mut buildings);
    buildings
}

fn reason_to_drop(feature: &Feature<Tags>) -> Option<&'static str> {
    if feature.flaw.is_some() {
        feature.flaw
    } else if feature.polygons.is_empty() {
        Some("it is a point or a line, with no outline")
    } else if feature.tags.is_underground {
        Some("it is underground")
    } else {
        None
    }
}

/// Projects a polygon into the world. `Err` has the reason why no house can be made of it.
fn project_outline(rings: &[Line], projection: Projection, square_size: f64) -> Result<Outline, String> {
    let rings = rings.iter().map(|ring| ring.iter().map(|&point| projection.project(point)).collect());
    let outline = Outline::new(rings.collect());
    if outline.edges().count() < 3 {
        Err("its outline has under three corners".into())
    } else if outline.extent.middle().abs().max_element() > MAX_DISTANCE {
        Err(format!("it is over {MAX_DISTANCE} m from the origin"))
    } else if outline.extent.size().max_element() > MAX_WIDTH {
        Err(format!("it is over {MAX_WIDTH} m across"))
    } else if outline.area < MIN_AREA * square_size * square_size {
        Err(format!("it has only {:.1} square metres", outline.area))
    } else {
        Ok(outline)
    }
}

/// Returns the first of `id`, `id#2`, `id#3` and so on that is not in `taken`, and adds it there.
fn unique_name(id: &str, taken: &mut SortedSet<String>) -> String {
    let mut name = id.to_owned();
    let mut number = 1;
    while !taken.insert(to_nfc(&name)) {
        number += 1;
        name = format!("{id}#{number}");
    }
    name
}

/// Drops each building that lies within a larger one. Of two buildings of the same size, the earlier stays.
fn drop_enclosed(buildings: &mut [Building]) {
    let area = |building: &Building| building.outline.as_ref().map_or(0.0, |outline| outline.area);
    let mut by_area = Vec::from_iter(0..buildings.len());
    by_area.stable_sort_by_key(|&index| Reverse(area(&buildings[index]) as u64));
    let mut kept = BucketGrid::<usize>::default();
    for index in by_area {
        let Ok(outline) = &buildings[index].outline else { continue };
        let encloses = |other: &&Building| {
            other.outline.as_ref().is_ok_and(|other| outline.share_inside(other) > MAX_SHARE_INSIDE_OTHER)
        };
        let enclosing = kept.within(outline.extent).map(|&other| &buildings[other]).find(encloses);
        match enclosing {
            Some(other) => buildings[index].outline = Err(format!("it lies within {}", other.name)),
            None => kept.add(outline.extent, index),
        }
    }
}

impl Building {
    /// The remark on a building that has no outline, or whose outline no squares were fitted to.
    pub fn remark_without_fit(&self) -> Remark {
        let reason = match &self.outline {
            Err(reason) => reason,
            Ok(_) => "it is too thin for a square, or other buildings have its ground",
        };
        self.new_remark(Fate::Dropped, reason)
    }

    /// The remark on a building whose outline was fitted. There is none if its house is true to it.
    pub fn remark(&self, fit: &Fit, house: Option<&FinishedHouse>, storey_height: f64) -> Option<Remark> {
        let Some(house) = house else {
            return Some(self.new_remark(Fate::Dropped, "no wall is free for a door that can be reached"));
        };
        let mut changes = Vec::new();
        if fit.overlap < MIN_GOOD_OVERLAP {
            changes.push(format!("its plan overlaps its outline by only {:.0}%", 100.0 * fit.overlap));
        }
        if fit.is_cut {
            changes.push("it is longer than a house may be, and lost its ends".to_owned());
        }
        let storeys = house.draft.wings[0].storeys;
        if let Some(tagged) = self.tags.storeys(storey_height).filter(|&tagged| tagged > storeys) {
            let why = if storeys == 1 { "no stair fits" } else { "no house may be larger" };
            changes.push(format!("it has {} for {tagged}, since {why}", count(storeys as usize, "storey")));
        }
        (!changes.is_empty()).then(|| self.new_remark(Fate::Changed, &changes.join(", and ")))
    }

    fn new_remark(&self, fate: Fate, reason: &str) -> Remark {
        Remark { id: self.name.clone(), line: self.line, fate, reason: reason.to_owned() }
    }
}
