//! What mappers' tags say of a building, as they really type them.

use super::geojson::Properties;
use crate::input::plan::{RoofShape, Use};
use crate::support::grid::Storey;

/// What has one of these keys, and no `building`, is something else.
const OTHER_THINGS: &str = "building:part landuse natural highway area:highway leisure waterway water boundary amenity \
    barrier place railway man_made power aeroway aerialway tourism sport historic public_transport military geological \
    route indoor parking golf playground landcover wetland cemetery allotments demolished:building razed:building \
    destroyed:building removed:building was:building proposed:building planned:building";
const FOOT: f64 = 0.3048;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    Unknown,
    House,
    Flats,
    Shop,
    Works,
    Inn,
    /// A garage, a hut or a canopy.
    Shed,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tags {
    /// `None` for what is no building.
    pub sort: Option<Sort>,
    /// It says so itself, and is not just a polygon.
    pub is_declared: bool,
    levels: Option<f64>,
    /// Metres.
    height: Option<f64>,
    roof_height: Option<f64>,
    pub roof: Option<RoofShape>,
    /// The ridge follows the shorter side.
    pub is_ridge_across: bool,
    pub has_cellar: bool,
    pub is_underground: bool,
}

impl Tags {
    pub fn read(properties: &Properties) -> Self {
        // Shapefiles and databases have no colons in their names.
        let get = |key: &str| {
            properties.get(key).or_else(|| properties.get(&key.replace(':', "_"))).map(|own| own.to_lowercase())
        };
        let building = get("building");
        let is_other = || OTHER_THINGS.split_whitespace().any(|key| get(key).is_some());
        let sort = match building.as_deref() {
            Some("no" | "false" | "none") => None,
            None if is_other() => None,
            _ if get("shop").is_some() => Some(Sort::Shop),
            _ if matches!(get("amenity").as_deref(), Some("pub" | "bar" | "restaurant" | "cafe")) => Some(Sort::Inn),
            word => Some(sort(word.unwrap_or_default())),
        };
        Self {
            sort,
            is_declared: building.is_some(),
            levels: get("building:levels").or_else(|| get("levels")).and_then(|text| largest(&text)),
            height: get("height").or_else(|| get("building:height")).and_then(|text| metres(&text)),
            roof_height: get("roof:height").and_then(|text| metres(&text)),
            roof: get("roof:shape").and_then(|text| roof(&text)),
            is_ridge_across: get("roof:orientation").as_deref() == Some("across"),
            has_cellar: get("building:levels:underground").and_then(|text| largest(&text)).is_some(),
            is_underground: ["location", "parking"].iter().any(|key| get(key).as_deref() == Some("underground")),
        }
    }

    /// `storey` is the kit's, in metres. Half a level is an attic, and the space under a roof is no room.
    pub fn storeys(&self, storey: f64) -> Option<Storey> {
        let roof =
            self.roof_height.unwrap_or(self.roof.map_or(1.0, |own| if own == RoofShape::Flat { 0.0 } else { 2.0 }));
        let count = self.levels.map(f64::floor).or(self.height.map(|height| ((height - roof) / storey).round()));
        count.map(|count| (count as Storey).max(1))
    }
}

/// A line that is there, and that a door could open on. One with no tags at all is taken for a road.
pub fn is_road(properties: &Properties) -> bool {
    let is = |key, words: &[&str]| properties.get(key).is_some_and(|own| words.contains(&own.as_str()));
    let is_other = || OTHER_THINGS.split_whitespace().chain(["building"]).any(|key| properties.get(key).is_some());
    let is_closed = is("highway", &["proposed", "motorway", "motorway_link"]) || is("tunnel", &["yes"]);
    !is_closed && (properties.get("highway").is_some() || !is_other())
}

impl Sort {
    pub fn purpose(self) -> Use {
        match self {
            Self::Shop => Use::Shop,
            Self::Works | Self::Shed => Use::Workshop,
            Self::Inn => Use::Inn,
            Self::Unknown | Self::House | Self::Flats => Use::Home,
        }
    }
}

fn first_word(text: &str) -> String {
    text.split([';', ',']).next().unwrap_or_default().trim().replace(['-', ' '], "_")
}

fn sort(text: &str) -> Sort {
    match first_word(text).as_str() {
        "house" | "detached" | "semidetached_house" | "terrace" | "residential" | "farm" => Sort::House,
        "apartments" | "dormitory" | "office" => Sort::Flats,
        "retail" | "commercial" | "supermarket" | "kiosk" => Sort::Shop,
        "industrial" | "warehouse" | "barn" | "manufacture" | "hangar" | "farm_auxiliary" | "stable" => Sort::Works,
        "hotel" => Sort::Inn,
        "garage" | "garages" | "shed" | "hut" | "roof" | "carport" | "service" | "greenhouse" => Sort::Shed,
        _ => Sort::Unknown,
    }
}

/// The nearest of the three.
fn roof(text: &str) -> Option<RoofShape> {
    match first_word(text).as_str() {
        "flat" | "skillion" | "lean_to" | "shed" | "sawtooth" | "butterfly" => Some(RoofShape::Flat),
        "gabled" | "gable" | "pitched" | "saltbox" | "double_saltbox" | "gambrel" | "round" | "half_hipped"
        | "crosspitched" => Some(RoofShape::Gable),
        "hipped" | "hip" | "side_hipped" | "pyramidal" | "mansard" | "dome" | "onion" | "cone"
        | "quadruple_saltbox" | "hipped_and_gabled" => Some(RoofShape::Hip),
        _ => None,
    }
}

/// A comma between digits is a decimal point.
fn numbers(text: &str) -> impl Iterator<Item = f64> {
    let parts = text.split(|own: char| !own.is_ascii_digit() && own != '.' && own != ',');
    parts.flat_map(|part| match part.trim_matches(',').replacen(',', ".", 1).parse::<f64>() {
        Ok(number) => vec![number],
        Err(_) => part.split(',').filter_map(|own| own.parse().ok()).collect(),
    })
}

/// Of a list or a range. Nought and less say nothing.
fn largest(text: &str) -> Option<f64> {
    numbers(text).reduce(f64::max).filter(|&number| number > 0.0 && !text.starts_with('-'))
}

fn metres(text: &str) -> Option<f64> {
    let one = |text: &str| match text.split_once(['\'', '\u{2019}', '\u{2032}']) {
        Some((feet, inches)) => Some((largest(feet)? + largest(inches).unwrap_or(0.0) / 12.0) * FOOT),
        None => {
            let units = [("ft", FOOT), ("feet", FOOT), ("cm", 0.01), ("mm", 0.001)];
            Some(largest(text)? * units.iter().find(|(word, _)| text.contains(word)).map_or(1.0, |unit| unit.1))
        }
    };
    text.split(';').filter_map(|part| one(part.trim())).reduce(f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_and_heights_are_read_as_mappers_type_them() {
        let by_levels = |text: &str| Tags { levels: largest(text), ..Tags::default() }.storeys(3.0);
        let typed = ["2.5", "2,5", "2;3", "3-4", "1, 2", "1,2,3", "~2", "0.5", "900"].map(by_levels);
        assert_eq!(typed, [2, 2, 3, 4, 2, 3, 2, 1, 900].map(Some));
        assert_eq!(["", "many", "0", "-1", "."].map(by_levels), [None; 5]);
        let by_height = |text: &str| Tags { height: metres(text), ..Tags::default() }.storeys(3.0);
        let typed = ["7 m", "7m", "7,5", "2.4", "33 ft", "32'10\"", "4;13", "1200 cm"].map(by_height);
        assert_eq!(typed, [2, 2, 2, 1, 3, 3, 4, 4].map(Some));
    }
}
