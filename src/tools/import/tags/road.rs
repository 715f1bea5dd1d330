//! The tags of a road, a footpath or a square.

use super::Lookup;
use super::values::{is_among, metres};
use crate::input::kit::EARTH;
use crate::input::plan::{ASPHALT, PAVING};
use crate::support::limits::plan::STREET_WIDTH;

const LANE_WIDTH: f64 = 3.0;
const FOOTPATHS: &str = "footway sidewalk crosswalk path cycleway bridleway steps platform corridor";
const LANES: &str = "service driveway parking_aisle alley living_street";
/// The width in metres of each class of road that has no `width` and no `lanes`. Other classes get [`DEFAULT_WIDTH`].
const WIDTHS: [(&str, f64); 5] =
    [("trunk primary secondary", 8.0), ("tertiary", 6.5), (LANES, 3.5), ("track", 2.8), (FOOTPATHS, 1.8)];
const DEFAULT_WIDTH: f64 = 5.5;
const UNPAVED_SURFACES: &str =
    "unpaved compacted fine_gravel gravel pebblestone ground dirt earth grass mud sand woodchips clay";
const SEALED_SURFACES: &str = "asphalt paved chipseal concrete tartan";

#[derive(Clone, PartialEq)]
pub struct RoadTags {
    /// The width in metres.
    pub width: f64,
    /// Whether the map gives the width, which is otherwise a guess.
    pub has_width: bool,
    /// Whether the map gives a width that cannot be read, or that no street may have.
    pub has_bad_width: bool,
    pub surface: &'static str,
    /// Whether only people use it. A house turns its front to a road sooner than to a footpath.
    pub is_footpath: bool,
    pub is_steps: bool,
    /// Whether a closed line is the edge of a square.
    pub is_area: bool,
    /// Whether an area is for markets and people, as a platform or a turning place is not.
    pub is_square: bool,
    /// Whether it runs through buildings, under an arch.
    pub is_passage: bool,
    /// Whether that passage is cut through the buildings. Any other may only have a roof over it.
    pub is_cut_through: bool,
    pub is_bridge: bool,
    /// The reason why it cannot be a street.
    pub unbuilt: Option<&'static str>,
}

/// The surface that is most like the value of a feature's `surface`, if it has one.
pub(super) fn surface(tags: Lookup) -> Option<&'static str> {
    let key = ["surface", "road_surface"].into_iter().find(|key| tags.get(key).is_some())?;
    let known =
        [(UNPAVED_SURFACES, EARTH), (SEALED_SURFACES, ASPHALT)].into_iter().find(|(words, _)| tags.is(key, words));
    Some(known.map_or(PAVING, |(_, surface)| surface))
}

impl RoadTags {
    /// `is_assumed` says that the feature is a road even if no tag says so.
    pub(super) fn read(tags: Lookup, is_assumed: bool) -> Option<Self> {
        let overture_class = || tags.get("class").filter(|_| tags.is("subtype", "road"));
        let is_assumed = is_assumed && !tags.is("subtype", "rail water");
        let class = tags.get("highway").or_else(overture_class).or(is_assumed.then(String::new))?;
        if is_among(&class, "crossing bus_stop street_lamp elevator give_way stop traffic_signals turning_circle no") {
            return None;
        }
        let lanes =
            tags.get("lanes").and_then(|lanes| lanes.parse::<u8>().ok()).map(|lanes| f64::from(lanes) * LANE_WIDTH);
        let given = tags
            .any(&["width", "width_rules"])
            .and_then(|width| metres(&width))
            .filter(|width| STREET_WIDTH.contains(width));
        let usual =
            WIDTHS.iter().find(|(classes, _)| is_among(&class, classes)).map_or(DEFAULT_WIDTH, |&(_, width)| width);
        let is_footpath = is_among(&class, FOOTPATHS);
        let usual_surface = match class.as_str() {
            "track" | "path" | "bridleway" => EARTH,
            "" | "pedestrian" => PAVING,
            _ if is_footpath => PAVING,
            _ => ASPHALT,
        };
        let is_cut_through = tags.is("tunnel", "building_passage");
        let is_passage = is_cut_through || tags.is("covered", "yes arcade colonnade");
        let unbuilt = match class.as_str() {
            "proposed" | "construction" | "abandoned" | "razed" => Some("it is no road today"),
            "motorway" | "motorway_link" | "raceway" => Some("nobody walks on it"),
            _ if tags.has("tunnel") && !is_cut_through => Some("it is a tunnel"),
            _ if tags.has("indoor") || class == "corridor" => Some("it is indoors"),
            _ if tags.is_off_the_ground() && !tags.has("bridge") => Some("it is not on the ground level"),
            _ => None,
        };
        Some(Self {
            width: given.or(lanes.filter(|width| STREET_WIDTH.contains(width))).unwrap_or(usual),
            has_width: given.is_some(),
            has_bad_width: given.is_none() && tags.has("width"),
            surface: surface(tags).unwrap_or(usual_surface),
            is_footpath,
            is_steps: class == "steps",
            is_area: tags.is("area", "yes"),
            is_square: is_among(&class, "pedestrian") || tags.is("place", "square"),
            is_passage,
            is_cut_through,
            is_bridge: tags.has("bridge"),
            unbuilt,
        })
    }
}
