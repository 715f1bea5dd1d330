//! Reads OpenStreetMap's tags for buildings and roads, in the forms that mappers really type.

use super::geojson::Properties;
use crate::input::plan::{LayoutKind, RoofShape, Use};
use crate::support::grid::Storey;
use crate::tools::town_plans::draft::shipped_use;

/// A feature that has one of these keys, and no `building` key, is not a building.
const NON_BUILDING_KEYS: &str = "\
    building:part landuse natural highway area:highway leisure waterway water boundary amenity \
    barrier place railway man_made power aeroway aerialway tourism sport historic public_transport military geological \
    route indoor parking golf playground landcover wetland cemetery allotments demolished:building razed:building \
    destroyed:building removed:building was:building proposed:building planned:building";
const METRES_PER_FOOT: f64 = 0.3048;

/// What a building is used for, as far as that shapes its house.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BuildingKind {
    #[default]
    Unknown,
    House,
    Flats,
    Shop,
    Industrial,
    Inn,
    Church,
    Barn,
    Warehouse,
    Tower,
    /// A garage, a hut or a canopy.
    Shed,
}

/// What a feature's tags say about it as a building.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tags {
    /// The kind of building, or `None` if the feature is not a building.
    pub kind: Option<BuildingKind>,
    /// Whether the feature has a `building` tag. A polygon with no tags is taken for a building too.
    pub has_building_tag: bool,
    levels: Option<f64>,
    /// The building's height in metres, including its roof.
    height: Option<f64>,
    /// The roof's height in metres.
    roof_height: Option<f64>,
    pub roof: Option<RoofShape>,
    /// Whether the ridge runs along the building's shorter side.
    pub is_ridge_across: bool,
    pub has_cellar: bool,
    pub has_attic: bool,
    /// Whether the building is only a roof, with no walls.
    pub is_open: bool,
    pub is_underground: bool,
}

impl Tags {
    pub fn read(properties: &Properties) -> Self {
        // Shapefiles and databases write `_` for the colon in a key.
        let get = |key: &str| {
            properties.get(key).or_else(|| properties.get(&key.replace(':', "_"))).map(|value| value.to_lowercase())
        };
        let building = get("building");
        let is_other = || NON_BUILDING_KEYS.split_whitespace().any(|key| get(key).is_some());
        let kind = match building.as_deref() {
            Some("no" | "false" | "none") => None,
            None if is_other() => None,
            _ if get("shop").is_some() => Some(BuildingKind::Shop),
            _ if matches!(get("amenity").as_deref(), Some("pub" | "bar" | "restaurant" | "cafe")) => {
                Some(BuildingKind::Inn)
            }
            _ if get("amenity").as_deref() == Some("place_of_worship") => Some(BuildingKind::Church),
            word => Some(building_kind(word.unwrap_or_default())),
        };
        Self {
            kind,
            has_building_tag: building.is_some(),
            levels: get("building:levels").or_else(|| get("levels")).and_then(|text| largest(&text)),
            height: get("height").or_else(|| get("building:height")).and_then(|text| metres(&text)),
            roof_height: get("roof:height").and_then(|text| metres(&text)),
            roof: get("roof:shape").and_then(|text| roof_shape(&text)),
            is_ridge_across: get("roof:orientation").as_deref() == Some("across"),
            has_cellar: get("building:levels:underground").and_then(|text| largest(&text)).is_some(),
            has_attic: get("roof:levels").and_then(|text| largest(&text)).is_some(),
            is_open: matches!(building.as_deref(), Some("roof" | "carport")),
            is_underground: ["location", "parking"].iter().any(|key| get(key).as_deref() == Some("underground")),
        }
    }

    /// The number of storeys that the tags give, if they give any. `storey_height` is the kit's, in metres.
    ///
    /// Half a level is an attic, and does not count. Nor does the part of the height that is under the roof.
    pub fn storeys(&self, storey_height: f64) -> Option<Storey> {
        let roof_height = self.roof_height.unwrap_or(match self.roof {
            Some(RoofShape::Flat) => 0.0,
            Some(_) => 2.0,
            None => 1.0,
        });
        let by_height = self.height.map(|height| ((height - roof_height) / storey_height).round());
        let count = self.levels.map(f64::floor).or(by_height);
        count.map(|count| (count as Storey).max(1))
    }
}

/// Whether a feature is a road that exists and that a door could open on.
///
/// A line is taken for a road unless its tags say that it is something else.
pub fn is_road(properties: &Properties) -> bool {
    let is = |key, words: &[&str]| properties.get(key).is_some_and(|value| words.contains(&value.as_str()));
    let is_other = || NON_BUILDING_KEYS.split_whitespace().chain(["building"]).any(|key| properties.get(key).is_some());
    let is_closed = is("highway", &["proposed", "motorway", "motorway_link"]) || is("tunnel", &["yes"]);
    !is_closed && (properties.get("highway").is_some() || !is_other())
}

impl BuildingKind {
    pub fn often_has_flat_roof(self) -> bool {
        matches!(self, Self::Shed | Self::Industrial | Self::Warehouse | Self::Flats | Self::Shop)
    }

    /// The building's `use`. Only the `programme` layout has those that are not built in.
    pub fn purpose(self, layout: LayoutKind) -> Use {
        let or = |name, built_in| if layout == LayoutKind::Programme { shipped_use(name) } else { built_in };
        match self {
            Self::Shop => Use::Shop,
            Self::Industrial | Self::Shed => Use::Workshop,
            Self::Inn => Use::Inn,
            Self::Unknown | Self::House => Use::Home,
            Self::Flats => or("flats", Use::Home),
            Self::Church => or("church", Use::Home),
            Self::Tower => or("tower", Use::Home),
            Self::Barn => or("barn", Use::Workshop),
            Self::Warehouse => or("warehouse", Use::Workshop),
        }
    }
}

/// The first value of a list such as `house;shop`, with `_` for each hyphen or space.
fn first_value(text: &str) -> String {
    text.split([';', ',']).next().unwrap_or_default().trim().replace(['-', ' '], "_")
}

fn building_kind(text: &str) -> BuildingKind {
    match first_value(text).as_str() {
        "house" | "detached" | "semidetached_house" | "terrace" | "residential" | "farm" => BuildingKind::House,
        "apartments" | "dormitory" | "office" => BuildingKind::Flats,
        "retail" | "commercial" | "supermarket" | "kiosk" => BuildingKind::Shop,
        "industrial" | "manufacture" => BuildingKind::Industrial,
        "warehouse" | "hangar" => BuildingKind::Warehouse,
        "barn" | "farm_auxiliary" | "stable" | "cowshed" => BuildingKind::Barn,
        "church" | "chapel" | "cathedral" => BuildingKind::Church,
        "tower" | "water_tower" => BuildingKind::Tower,
        "hotel" => BuildingKind::Inn,
        "garage" | "garages" | "shed" | "hut" | "roof" | "carport" | "service" | "greenhouse" => BuildingKind::Shed,
        _ => BuildingKind::Unknown,
    }
}

/// The roof shape that is most like the value of a `roof:shape` tag.
fn roof_shape(text: &str) -> Option<RoofShape> {
    match first_value(text).as_str() {
        "flat" | "sawtooth" | "butterfly" => Some(RoofShape::Flat),
        "skillion" | "lean_to" | "shed" => Some(RoofShape::Shed),
        "gabled" | "gable" | "pitched" | "saltbox" | "double_saltbox" | "gambrel" | "round" | "half_hipped"
        | "crosspitched" => Some(RoofShape::Gable),
        "hipped" | "hip" | "side_hipped" | "pyramidal" | "mansard" | "dome" | "onion" | "cone"
        | "quadruple_saltbox" | "hipped_and_gabled" => Some(RoofShape::Hip),
        _ => None,
    }
}

/// Every number in a text. One comma between digits is a decimal point, and several commas separate a list.
fn numbers(text: &str) -> impl Iterator<Item = f64> {
    let parts = text.split(|character: char| !matches!(character, '0'..='9' | '.' | ','));
    parts.flat_map(|part| match part.trim_matches(',').replacen(',', ".", 1).parse::<f64>() {
        Ok(number) => vec![number],
        Err(_) => part.split(',').filter_map(|item| item.parse().ok()).collect(),
    })
}

/// The largest number of a list or a range. It is `None` unless that number is above zero.
fn largest(text: &str) -> Option<f64> {
    numbers(text).reduce(f64::max).filter(|&number| number > 0.0 && !text.starts_with('-'))
}

/// Reads a length such as `7 m`, `33 ft` or `32'10"`, in metres. Of several lengths, it takes the greatest.
pub fn metres(text: &str) -> Option<f64> {
    let one_length = |text: &str| match text.split_once(['\'', '\u{2019}', '\u{2032}']) {
        Some((feet, inches)) => Some((largest(feet)? + largest(inches).unwrap_or(0.0) / 12.0) * METRES_PER_FOOT),
        None => {
            let units = [("ft", METRES_PER_FOOT), ("feet", METRES_PER_FOOT), ("cm", 0.01), ("mm", 0.001)];
            let unit = units.into_iter().find(|(word, _)| text.contains(word));
            Some(largest(text)? * unit.map_or(1.0, |(_, in_metres)| in_metres))
        }
    };
    text.split(';').filter_map(|part| one_length(part.trim())).reduce(f64::max)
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
