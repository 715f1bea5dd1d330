//! The buildings of a map: which have an outline to fit, and what to say of those that are dropped or changed.

use std::collections::BTreeSet;

use super::fit::Fit;
use super::geojson::{self, Feature};
use super::outline::Outline;
use super::projection::{Projection, REACH};
use super::tags::Tags;
use super::{Fate, Remark};
use crate::input::plan::composed;
use crate::support::fault::count;
use crate::support::geometry::Buckets;
use crate::tools::town_plans::settle::Settled;

/// The share of a square. No plan is like a smaller outline.
const SMALLEST: f64 = 0.6;
/// Metres. No building is wider, and a mistake must not fill the memory.
const WIDEST: f64 = 2_000.0;
/// A plan that overlaps its outline by less is much changed.
const LIKENESS: f64 = 0.6;
/// The share of an outline. One that has more in another is a part of that, or the same building again.
const SWALLOWED: f64 = 0.9;

/// One polygon of a feature.
pub struct Building {
    /// The feature's id, with a number if that is taken.
    pub name: String,
    pub id: String,
    line: usize,
    pub tags: Tags,
    /// The credit that its feature carries.
    pub credit: Option<String>,
    /// Or why it has none to fit.
    pub outline: Result<Outline, String>,
}

pub fn of(features: &[Feature<Tags>], projection: Projection, square: f64) -> Vec<Building> {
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
                own if own.area < SMALLEST * square * square => {
                    Err(format!("it has only {:.1} square metres", own.area))
                }
                own => Ok(own),
            }
        };
        let flaw = feature.flaw.or(feature.polygons.is_empty().then_some("it is a point or a line, with no outline"));
        let flaw = flaw.or(feature.tags.is_underground.then_some("it is underground"));
        let outlines =
            flaw.map_or_else(|| feature.polygons.iter().map(outline).collect(), |flaw| vec![Err(flaw.into())]);
        for outline in outlines {
            let mut tries = [id.clone()].into_iter().chain((2..).map(|number| format!("{id}#{number}")));
            let name = tries.find(|name| names.insert(composed(name))).unwrap_or_default();
            let credit = feature.credit.clone();
            found.push(Building { name, id: id.clone(), line: feature.line, tags: feature.tags, credit, outline });
        }
    }
    drop_swallowed(&mut found);
    found
}

/// The larger stays, or else the earlier.
fn drop_swallowed(buildings: &mut [Building]) {
    let area = |building: &Building| building.outline.as_ref().map_or(0.0, |outline| outline.area);
    let (mut by_area, mut kept) = (Vec::from_iter(0..buildings.len()), Buckets::<usize>::default());
    by_area.sort_by_key(|&index| std::cmp::Reverse(area(&buildings[index]) as u64));
    for index in by_area {
        let Ok(own) = &buildings[index].outline else { continue };
        let swallows = |other: &&Building| other.outline.as_ref().is_ok_and(|other| own.share_in(other) > SWALLOWED);
        let host = kept.within(own.extent).map(|&other| &buildings[other]).find(swallows);
        match host.map(|host| format!("it lies within {}", host.name)) {
            Some(why) => buildings[index].outline = Err(why),
            None => kept.add(own.extent, index),
        }
    }
}

impl Building {
    pub fn remark(&self, outcome: Option<&(&Fit, Option<Settled>)>, storey: f64) -> Option<Remark> {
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
                let cut = fit.is_cut.then(|| "it is longer than a house may be, and lost its ends".to_owned());
                let reasons: Vec<String> = unlike.into_iter().chain(cut).chain(lost).collect();
                (Fate::Changed, Some(reasons.join(", and ")).filter(|all| !all.is_empty())?)
            }
        };
        Some(Remark { id: self.name.clone(), line: self.line, fate, reason })
    }
}
