//! Brings every feature of a map into one system that [`Projection`] can take: degrees, Web Mercator or true metres.
//!
//! A grid of true metres is kept as it is, so that the town lines up with a height map or a survey on the same grid.
//! Any other system is converted to degrees.

use std::collections::BTreeMap;

use glam::DVec2;

use super::crs::Crs;
use super::geojson::{CrsName, Feature};
use super::projection::{Projection, REACH, Units, are_in_degrees, is_on_earth, median};
use crate::input::json::excerpt;
use crate::support::fault::{Code, Fault};
use crate::support::geometry::Extent;

const REMEDY: &str = "convert it with `ogr2ogr -t_srs EPSG:4326`, or say what its numbers are with --units metres, \
                      web-mercator or degrees";

/// Converts the features, and gives their projection with the system that the buildings declared and were read in.
/// `name` is the buildings' file.
pub fn align<B, R>(
    buildings: &mut [Feature<B>],
    roads: &mut [Feature<R>],
    origin: Option<DVec2>,
    name: &str,
) -> Result<(Projection, Option<String>), Fault> {
    let groups = outlines_by_crs(buildings);
    let mut systems = BTreeMap::new();
    for (text, (declared, outlines)) in &groups {
        systems.insert(text.clone(), system_of_outlines(declared.as_ref(), outlines)?);
    }
    let (text, (declared, outlines)) =
        groups.iter().max_by_key(|(_, (_, outlines))| outlines.len()).expect("the map has an outline");
    if systems.values().any(Option::is_none) {
        let is_local = groups.len() == 1 && outlines.iter().all(|outline| outline.middle().abs().max_element() < REACH);
        if !is_local {
            let message = format!("{name} has coordinates that are not degrees, and no `crs` says what they are");
            let hint = "add --units metres for UTM or a national grid, or --units web-mercator for a web map; or \
                        export it with its `crs`, as QGIS and ogr2ogr do";
            return Err(Fault::new(Code::MissingField, message, hint));
        }
    }
    let Some(main) = systems[text].clone() else {
        refuse_placed(roads, name)?;
        return Ok((Projection::new(Units::Metres, origin, outlines)?, None));
    };

    let degrees = Crs::wgs_84();
    let middle = median(outlines.iter().map(|outline| outline.middle()));
    // An origin that lies among the buildings as the file writes them is in their system. Any other is in degrees.
    let is_among = |point: DVec2| outlines.iter().any(|outline| (outline.middle() - point).abs().max_element() < REACH);
    let is_in_degrees = origin.is_some_and(|origin| is_on_earth(origin) && !is_among(origin));
    let (target, units) = match main.is_true_at(middle) {
        _ if main.is_web_mercator() => (main.clone(), Units::WebMercator),
        true if !is_in_degrees => (main.clone(), Units::Metres),
        _ => (degrees.clone(), Units::Degrees),
    };
    let origin = match origin {
        Some(given) if units != Units::Metres && !is_on_earth(given) => main.convert(given, &degrees).or(origin),
        _ => origin,
    };

    let mut converter = Converter { systems, main: main.clone(), target };
    converter.convert(buildings)?;
    // Roads that declare nothing are in degrees, as the format says, unless their numbers cannot be.
    let undeclared = roads.iter().filter(|road| road.crs.is_none()).flat_map(Feature::points);
    let of_roads = if is_on_earth(median(undeclared)) && !is_on_earth(middle) { degrees } else { main.clone() };
    converter.systems.insert(None, Some(of_roads));
    converter.convert(roads)?;

    let outlines: Vec<Extent> = buildings.iter().flat_map(Feature::outlines).collect();
    Ok((Projection::new(units, origin, &outlines)?, declared.as_ref().map(|_| main.to_string())))
}

/// The extents of the outlines in each system, by its name as written.
fn outlines_by_crs<T>(buildings: &[Feature<T>]) -> BTreeMap<Option<String>, (Option<CrsName>, Vec<Extent>)> {
    let mut groups = BTreeMap::new();
    for building in buildings {
        for outline in building.outlines() {
            let (_, outlines) = groups.entry(key(building)).or_insert_with(|| (building.crs.clone(), Vec::new()));
            outlines.push(outline);
        }
    }
    groups
}

fn key<T>(feature: &Feature<T>) -> Option<String> {
    feature.crs.as_ref().map(|crs| crs.text.clone())
}

/// `None` if nothing says what the numbers are.
fn system_of_outlines(declared: Option<&CrsName>, outlines: &[Extent]) -> Result<Option<Crs>, Fault> {
    let Some(declared) = declared else { return Ok(are_in_degrees(outlines).then(Crs::wgs_84)) };
    let crs = look_up(declared)?;
    let middle = median(outlines.iter().map(|outline| outline.middle()));
    if are_in_degrees(outlines) {
        // A converter has left the old `crs` in place: in any other unit, these houses would be a finger wide.
        return Ok(Some(if crs.is_in_degrees() { crs } else { Crs::wgs_84() }));
    }
    if crs.is_in_degrees() || crs.convert(middle, &Crs::wgs_84()).is_none() {
        let message =
            format!("the map declares {crs}, but its buildings round {:.0},{:.0} are not in that", middle.x, middle.y);
        let hint = "correct its `crs`, or say what its numbers are with --units metres or web-mercator";
        return Err(Fault::new(Code::BadValue, message, hint).at(&declared.source));
    }
    Ok(Some(crs))
}

fn look_up(declared: &CrsName) -> Result<Crs, Fault> {
    Crs::named(&declared.text).ok_or_else(|| {
        let message =
            format!("`crs` is {:?}, which is no EPSG system that housegen can convert", excerpt(&declared.text));
        Fault::new(Code::BadValue, message, REMEDY).at(&declared.source)
    })
}

/// Refuses roads that have a place on the earth, for buildings that have none.
fn refuse_placed<T>(roads: &[Feature<T>], name: &str) -> Result<(), Fault> {
    let Some(declared) = roads.iter().find_map(|road| road.crs.as_ref()) else { return Ok(()) };
    let message = format!("the roads declare a `crs`, and {name} does not");
    let hint = "give the buildings their `crs`, or add --units metres if both files are on one grid";
    Err(Fault::new(Code::BadValue, message, hint).at(&declared.source))
}

struct Converter {
    /// The system that each name stands for.
    systems: BTreeMap<Option<String>, Option<Crs>>,
    /// The system of most of the buildings.
    main: Crs,
    target: Crs,
}

impl Converter {
    fn convert<T>(&mut self, features: &mut [Feature<T>]) -> Result<(), Fault> {
        for feature in features.iter_mut().filter(|feature| feature.points().next().is_some()) {
            let key = key(feature);
            if let Some(declared) = feature.crs.as_ref().filter(|_| !self.systems.contains_key(&key)) {
                self.systems.insert(key.clone(), Some(look_up(declared)?));
            }
            let crs = self.systems.get(&key).and_then(Option::as_ref).unwrap_or(&self.main);
            if *crs != self.main && !(crs.has_datum && self.main.has_datum) {
                let message =
                    format!("the map mixes {crs} with {}, and housegen cannot line their datums up", self.main);
                let fault = Fault::new(Code::BadValue, message, "convert both files with `ogr2ogr -t_srs EPSG:4326`");
                return Err(feature.crs.iter().fold(fault, |fault, declared| fault.at(&declared.source)));
            }
            if *crs != self.target {
                feature.move_points(|point| crs.convert(point, &self.target));
            }
        }
        Ok(())
    }
}
