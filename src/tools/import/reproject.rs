//! Brings every feature of a map into one system that [`Projection`] can take: degrees, Web Mercator or true metres.
//!
//! A grid of true metres is kept as it is, so that the town lines up with a height map or a survey on the same grid.
//! Any other system is converted to degrees.

use glam::DVec2;

use super::feature::{CrsName, Feature};
use crate::input::geo::Crs;
use crate::input::geo::projection::{MAX_DISTANCE, Projection, Units, are_in_degrees, is_on_earth, median};
use crate::input::json::excerpt;
use crate::support::fault::{Code, Fault};
use crate::support::geometry::Extent;
use crate::support::sorted::SortedMap;

const REMEDY: &str = "convert it with `ogr2ogr -t_srs EPSG:4326`, or say what its numbers are with --units metres, \
                      web-mercator or degrees";

/// The outlines that declare one system, or that declare none.
struct OutlineGroup {
    declared: Option<CrsName>,
    /// The extent of each outline, in the coordinates of the file.
    extents: Vec<Extent>,
}

/// Converts the features to one system. It returns their projection, and the name of the system that most buildings
/// were read in, if they declare it.
///
/// `file_name` names the buildings' file in faults.
pub fn align(
    buildings: &mut [Feature],
    roads: &mut [Feature],
    origin: Option<DVec2>,
    file_name: &str,
) -> Result<(Projection, Option<String>), Fault> {
    // 1. Find the system of each group of outlines. The largest group has the map's main system.
    let groups = group_by_crs(buildings);
    let mut systems = SortedMap::new();
    for (name, group) in &groups {
        systems.insert(name.clone(), system_of_outlines(group.declared.as_ref(), &group.extents)?);
    }
    let (main_name, OutlineGroup { declared, extents }) =
        groups.iter().max_by_key(|(_, group)| group.extents.len()).expect("the map has an outline");

    // 2. Outlines in no known system are accepted only as metres that already lie within the world.
    let is_near = |extent: &Extent, point: DVec2| (extent.middle() - point).abs().max_element() < MAX_DISTANCE;
    let is_in_world = groups.len() == 1 && extents.iter().all(|extent| is_near(extent, DVec2::ZERO));
    if systems.values().any(Option::is_none) && !is_in_world {
        let message = format!("{file_name} has coordinates that are not degrees, and no `crs` says what they are");
        let hint = "add --units metres for UTM or a national grid, or --units web-mercator for a web map; or \
                    export it with its `crs`, as QGIS and ogr2ogr do";
        return Err(Fault::new(Code::MissingField, message, hint));
    }
    let Some(main) = systems[main_name].clone() else {
        refuse_roads_with_crs(roads, file_name)?;
        return Ok((Projection::new(Units::Metres, origin, extents)?, None));
    };

    // 3. Choose the system to convert to. An origin that lies among the buildings, as the file writes them, is in
    //    their system. Any other origin is in degrees.
    let degrees = Crs::wgs_84();
    let middle = median(extents.iter().map(|extent| extent.middle()));
    let is_origin_in_degrees =
        origin.is_some_and(|origin| is_on_earth(origin) && !extents.iter().any(|extent| is_near(extent, origin)));
    let (target, units) = if main.is_web_mercator() {
        (main.clone(), Units::WebMercator)
    } else if main.is_true_at(middle) && !is_origin_in_degrees {
        (main.clone(), Units::Metres)
    } else {
        (degrees.clone(), Units::Degrees)
    };
    let origin = match origin {
        Some(given) if units != Units::Metres && !is_on_earth(given) => main.convert(given, &degrees).or(origin),
        _ => origin,
    };

    // 4. Convert. Roads that declare nothing are in degrees, as the format says, unless their numbers cannot be.
    let mut converter = Converter { systems, main: main.clone(), target };
    converter.convert(buildings)?;
    let undeclared = roads.iter().filter(|road| road.crs.is_none()).flat_map(Feature::all_points);
    let road_system = if is_on_earth(median(undeclared)) && !is_on_earth(middle) { degrees } else { main.clone() };
    converter.systems.insert(None, Some(road_system));
    converter.convert(roads)?;

    let converted: Vec<Extent> = buildings.iter().flat_map(Feature::outline_extents).collect();
    Ok((Projection::new(units, origin, &converted)?, declared.is_some().then(|| main.to_string())))
}

/// Groups the outlines by the name of their system, as the file writes it.
fn group_by_crs(buildings: &[Feature]) -> SortedMap<Option<String>, OutlineGroup> {
    let mut groups = SortedMap::new();
    for building in buildings {
        for extent in building.outline_extents() {
            let new_group = || OutlineGroup { declared: building.crs.clone(), extents: Vec::new() };
            groups.entry(crs_name(building)).or_insert_with(new_group).extents.push(extent);
        }
    }
    groups
}

fn crs_name(feature: &Feature) -> Option<String> {
    feature.crs.as_ref().map(|crs| crs.text.clone())
}

/// The system that some outlines are really in. It is `None` if they declare none, and are not in degrees.
fn system_of_outlines(declared: Option<&CrsName>, outlines: &[Extent]) -> Result<Option<Crs>, Fault> {
    let Some(declared) = declared else { return Ok(are_in_degrees(outlines).then(Crs::wgs_84)) };
    let crs = look_up(declared)?;
    let middle = median(outlines.iter().map(|outline| outline.middle()));
    if are_in_degrees(outlines) {
        // In any unit but degrees these houses would be a finger wide. If the `crs` says otherwise, then the program
        // that converted the file has left the old one in place.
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

/// Refuses roads that declare a system. They cannot be lined up with buildings that are in no known system.
fn refuse_roads_with_crs(roads: &[Feature], file_name: &str) -> Result<(), Fault> {
    let Some(declared) = roads.iter().find_map(|road| road.crs.as_ref()) else { return Ok(()) };
    let message = format!("the roads declare a `crs`, and {file_name} does not");
    let hint = "give the buildings their `crs`, or add --units metres if both files are on one grid";
    Err(Fault::new(Code::BadValue, message, hint).at(&declared.source))
}

/// Converts features from the systems that they declare to one target system.
struct Converter {
    /// The system that each name stands for. The key `None` is for features that declare no system.
    systems: SortedMap<Option<String>, Option<Crs>>,
    /// The system of most of the buildings.
    main: Crs,
    target: Crs,
}

impl Converter {
    fn convert(&mut self, features: &mut [Feature]) -> Result<(), Fault> {
        for feature in features.iter_mut().filter(|feature| feature.has_points()) {
            let name = crs_name(feature);
            if let Some(declared) = &feature.crs
                && !self.systems.contains_key(&name)
            {
                self.systems.insert(name.clone(), Some(look_up(declared)?));
            }
            let crs = self.systems.get(&name).and_then(Option::as_ref).unwrap_or(&self.main);
            if *crs != self.main && !(crs.has_datum && self.main.has_datum) {
                let message =
                    format!("the map mixes {crs} with {}, and housegen cannot line their datums up", self.main);
                let fault = Fault::new(Code::BadValue, message, "convert both files with `ogr2ogr -t_srs EPSG:4326`");
                return Err(match &feature.crs {
                    Some(declared) => fault.at(&declared.source),
                    None => fault,
                });
            }
            if *crs != self.target {
                feature.convert_points(|point| crs.convert(point, &self.target));
            }
        }
        Ok(())
    }
}
