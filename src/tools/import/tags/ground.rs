//! The tags of what covers the ground, and of what stands on it.

use super::Lookup;
use super::road::surface;
use super::values::metres;
use crate::input::kit::{EARTH, GRASS, WATER};
use crate::input::plan::{ASPHALT, PAVING};
use crate::support::limits::plan::{PROP_HEIGHT, STREET_WIDTH};

/// A lawn, a wood, a car park, a pond or a stream.
#[derive(Clone, Copy, PartialEq)]
pub struct CoverTags {
    pub surface: &'static str,
    /// The width of a strip along a line, in metres.
    pub width: Option<f64>,
    pub growth: Option<Growth>,
    /// Whether it is a town square.
    pub is_square: bool,
    /// What is lost when it is built.
    pub loss: Option<&'static str>,
}

/// The props that are scattered over a cover.
#[derive(Clone, Copy, PartialEq)]
pub struct Growth {
    pub sort: &'static str,
    /// The metres between the props.
    pub every: f64,
    /// Whether the cover has only its mapped trees, if it has any. A wood is full, however few of its trees are mapped.
    pub yields_to_map: bool,
}

/// A tree, a bench, a fence or the like.
#[derive(Clone, Copy, PartialEq)]
pub struct PropTags {
    pub sort: &'static str,
    /// Whether its pieces stand end to end along a line.
    pub is_barrier: bool,
    /// The height in metres.
    pub height: Option<f64>,
}

const PLAIN: CoverTags = CoverTags { surface: GRASS, width: None, growth: None, is_square: false, loss: None };
const POND: CoverTags = CoverTags {
    surface: WATER,
    loss: Some("it is drawn as water, but lies on the ground and can be walked on"),
    ..PLAIN
};
const TRACK: CoverTags =
    CoverTags { surface: EARTH, width: Some(3.2), loss: Some("it is a bed of earth, with no rails"), ..PLAIN };

const fn grown(sort: &'static str, every: f64) -> CoverTags {
    CoverTags { growth: Some(Growth { sort, every, yields_to_map: false }), ..PLAIN }
}

const fn planted(sort: &'static str, every: f64) -> CoverTags {
    CoverTags { growth: Some(Growth { sort, every, yields_to_map: true }), ..PLAIN }
}

/// Each cover, with a key and the values that give it. A feature with several takes the first.
const COVERS: [(&str, &str, CoverTags); 21] = [
    ("natural", "water lake pond ocean sea", POND),
    ("landuse", "reservoir basin", POND),
    ("leisure", "swimming_pool", POND),
    ("waterway", "riverbank dock", POND),
    ("waterway", "river canal", CoverTags { width: Some(10.0), ..POND }),
    ("waterway", "stream ditch drain", CoverTags { width: Some(1.5), ..POND }),
    ("railway", "rail light_rail narrow_gauge", TRACK),
    ("railway", "platform", CoverTags { surface: PAVING, width: Some(3.0), ..PLAIN }),
    ("place", "square", CoverTags { surface: PAVING, is_square: true, ..PLAIN }),
    ("amenity", "marketplace", CoverTags { surface: PAVING, is_square: true, ..PLAIN }),
    ("amenity", "parking", CoverTags { surface: ASPHALT, ..PLAIN }),
    ("area:highway", "footway pedestrian service", CoverTags { surface: PAVING, ..PLAIN }),
    ("natural", "wood", grown("tree", 7.0)),
    ("landuse", "forest", grown("tree", 7.0)),
    ("landuse", "orchard", grown("fruit_tree", 7.0)),
    ("leisure", "park", planted("tree", 16.0)),
    ("leisure", "garden", planted("bush", 8.0)),
    ("natural", "scrub heath", grown("bush", 4.0)),
    ("landuse", "grass meadow village_green recreation_ground cemetery flowerbed", PLAIN),
    ("leisure", "pitch playground common", PLAIN),
    ("landuse", "construction brownfield farmland quarry railway", CoverTags { surface: EARTH, ..PLAIN }),
];

/// The height of a town wall that gives none, in metres.
const TOWN_WALL_HEIGHT: f64 = 6.0;
/// Each sort of prop, with a key and the values that give it.
const PROPS: [(&str, &str, &str); 8] = [
    ("natural", "tree tree_row", "tree"),
    ("natural", "shrub", "bush"),
    ("highway", "street_lamp", "lamp"),
    ("amenity", "bench", "bench"),
    ("amenity", "fountain", "well"),
    ("barrier", "fence guard_rail handrail", "fence"),
    ("barrier", "hedge", "hedge"),
    ("barrier", "wall city_wall retaining_wall", "garden_wall"),
];

fn is_hidden(tags: Lookup) -> bool {
    tags.has("tunnel") || tags.is_off_the_ground() || tags.is("parking", "underground rooftop multi_storey")
}

impl CoverTags {
    pub(super) fn read(tags: Lookup) -> Option<Self> {
        let &(.., cover) =
            COVERS.iter().find(|(key, values, _)| tags.is_class(key, values)).filter(|_| !is_hidden(tags))?;
        let given_width =
            tags.get("width").and_then(|width| metres(&width)).filter(|width| STREET_WIDTH.contains(width));
        let given_surface = surface(tags).filter(|_| cover.surface != WATER && !tags.is("surface", "grass"));
        Some(Self {
            surface: given_surface.unwrap_or(cover.surface),
            width: cover.width.filter(|_| !tags.is("area", "yes")).map(|usual| given_width.unwrap_or(usual)),
            ..cover
        })
    }
}

impl PropTags {
    pub(super) fn read(tags: Lookup) -> Option<Self> {
        let &(key, _, sort) =
            PROPS.iter().find(|(key, values, _)| tags.is_class(key, values)).filter(|_| !is_hidden(tags))?;
        let given = tags.get("height").and_then(|height| metres(&height)).filter(|height| PROP_HEIGHT.contains(height));
        // On a park or a bench, `height` is not that of the prop.
        let given = given.filter(|_| sort == "tree" || key == "barrier");
        let height = given.or(tags.is("barrier", "city_wall").then_some(TOWN_WALL_HEIGHT));
        Some(Self { sort, is_barrier: key == "barrier", height })
    }
}

/// The reason why a feature is not built, if it is one that shapes a town.
pub(super) fn unbuilt(tags: Lookup) -> Option<&'static str> {
    let is_known = COVERS.iter().any(|(key, values, _)| tags.is_class(key, values))
        || PROPS.iter().any(|(key, values, _)| tags.is_class(key, values));
    if is_known {
        is_hidden(tags).then_some("it is not on the ground level")
    } else if tags.is("man_made", "bridge pier") {
        Some("nothing is built over the ground")
    } else if tags.is("man_made", "tower water_tower chimney silo storage_tank windmill lighthouse") {
        Some("it is not tagged as a building")
    } else if tags.is("railway", "tram subway monorail funicular") {
        Some("no rails are laid")
    } else {
        tags.is("natural", "coastline cliff").then_some("only a height map shapes the ground")
    }
}
