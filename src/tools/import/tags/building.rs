//! The tags of a building, or of a part of one.

use super::Lookup;
use super::values::{compass, first_value, is_among, largest, metres, numbers};
use crate::input::plan::RoofShape;

/// What a building is used for, as far as that shapes its house.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BuildingKind {
    #[default]
    Unknown,
    House,
    Flats,
    /// A shop, which may have a home over it.
    Shop,
    /// A block of flats with a shop or a cafe on its ground floor.
    FlatsOverShop,
    /// A building that is all shop.
    Retail,
    Offices,
    /// A school, a station, a town hall or the like.
    Public,
    Workshop,
    Inn,
    Church,
    Barn,
    /// A warehouse, a factory or a car park.
    Warehouse,
    Tower,
    /// A garage or a hut.
    Shed,
    /// A roof on posts.
    Canopy,
}

/// The values of `building` for each kind. Overture's `class` and `subtype`, and a plan's `use`, have the same words.
const KINDS: [(BuildingKind, &str); 14] = [
    (
        BuildingKind::House,
        "house home detached semidetached_house semi terrace residential farm bungalow cabin villa presbytery static_caravan",
    ),
    (BuildingKind::Flats, "apartments flats dormitory barracks monastery"),
    (BuildingKind::Shop, "shop"),
    (BuildingKind::Retail, "retail supermarket kiosk mall market"),
    (BuildingKind::Offices, "office offices commercial government bridge"),
    (
        BuildingKind::Public,
        "public civic school university college kindergarten education hospital medical museum library fire_station police train_station transportation sports_hall sports_centre stadium grandstand pavilion entertainment community_centre townhall military",
    ),
    (BuildingKind::Workshop, "workshop"),
    (BuildingKind::Inn, "hotel inn pub restaurant"),
    (BuildingKind::Church, "church chapel cathedral mosque synagogue temple shrine religious kingdom_hall"),
    (BuildingKind::Barn, "barn farm_auxiliary stable cowshed sty agricultural"),
    (BuildingKind::Warehouse, "warehouse hangar industrial manufacture factory parking"),
    (BuildingKind::Tower, "tower water_tower bell_tower gatehouse silo"),
    (
        BuildingKind::Shed,
        "garage garages shed hut service greenhouse outbuilding toilets container transformer_tower storage_tank boathouse",
    ),
    (BuildingKind::Canopy, "roof carport canopy"),
];
/// The other tags that say what a building is, if they are on its own outline. No words stand for any value.
const STRUCTURES: [(&str, &str, BuildingKind); 11] = [
    ("man_made", "tower water_tower lighthouse chimney silo windmill", BuildingKind::Tower),
    ("man_made", "works wastewater_plant water_works", BuildingKind::Warehouse),
    ("man_made", "storage_tank pumping_station reservoir_covered gasometer", BuildingKind::Shed),
    ("amenity", "shelter", BuildingKind::Canopy),
    ("amenity", "toilets bicycle_parking recycling waste_disposal", BuildingKind::Shed),
    ("amenity", "parking car_wash", BuildingKind::Warehouse),
    ("power", "substation transformer plant", BuildingKind::Shed),
    ("railway", "station halt", BuildingKind::Public),
    ("public_transport", "station", BuildingKind::Public),
    ("leisure", "", BuildingKind::Public),
    ("healthcare", "", BuildingKind::Public),
];
/// The values of `amenity` that make a building public.
const PUBLIC_AMENITIES: &str = "school university college kindergarten hospital clinic library townhall theatre cinema community_centre fire_station police courthouse bus_station arts_centre events_venue childcare";

/// The values of `roof:shape` that are built as they are, and those that are built as the nearest shape.
const ROOFS: [(RoofShape, &str, &str); 4] = [
    (RoofShape::Flat, "flat", "sawtooth butterfly"),
    (RoofShape::Shed, "skillion lean_to shed", ""),
    (
        RoofShape::Gable,
        "gabled gable pitched",
        "saltbox double_saltbox gambrel round half_hipped side_half_hipped crosspitched",
    ),
    (
        RoofShape::Hip,
        "hipped hip pyramidal",
        "side_hipped mansard dome half_dome onion cone conical spherical quadruple_saltbox hipped_and_gabled",
    ),
];
/// The values of `roof:shape` whose slopes meet in a point.
const POINTED_ROOFS: &str = "pyramidal dome onion cone conical spherical";

const NUMBER_KEYS: [&str; 6] =
    ["height", "building:levels", "min_height", "building:min_level", "roof:height", "roof:angle"];
/// The height of a storey in metres, for guessing how many a building has.
const USUAL_LEVEL_HEIGHT: f64 = 3.0;

/// The way that a ridge runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RidgeTag {
    /// Along the building's longer side.
    Along,
    Across,
    /// At right angles to the way that the roof falls, which is given in degrees clockwise from north.
    Facing(f64),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BuildingTags {
    pub kind: BuildingKind,
    /// The value of `building`, if it is none that is known.
    pub unknown_kind: Option<String>,
    /// The tags whose values should hold a number or a direction and do not, each as `key=value`.
    pub unreadable: Vec<String>,
    /// Whether the feature is only a part of a building.
    pub is_part: bool,
    /// The number of storeys from the ground to the eaves.
    pub levels: Option<f64>,
    /// The number of those that are left out under a raised building.
    pub min_level: Option<f64>,
    /// The height in metres, with the roof.
    pub height: Option<f64>,
    /// The height in metres of the space under a raised building.
    pub min_height: Option<f64>,
    pub roof: Option<RoofShape>,
    /// The value of `roof:shape`, if that shape cannot be built.
    pub unbuilt_roof: Option<String>,
    pub is_pointed: bool,
    /// The roof's height in metres.
    pub roof_height: Option<f64>,
    /// The roof's pitch in degrees.
    pub roof_angle: Option<f64>,
    /// The number of storeys in the roof.
    pub roof_levels: f64,
    pub ridge: Option<RidgeTag>,
    pub underground_levels: f64,
    pub is_underground: bool,
    pub is_ruined: bool,
    pub is_unfinished: bool,
}

impl BuildingKind {
    fn named(value: &str) -> Option<Self> {
        let word = first_value(value);
        KINDS.iter().find(|(_, words)| is_among(&word, words)).map(|&(kind, _)| kind)
    }

    /// The kind of building that a feature's trade calls for.
    pub(super) fn of_business(tags: Lookup) -> Option<Self> {
        if tags.is("amenity", "place_of_worship") {
            Some(Self::Church)
        } else if tags.is("shop", "supermarket mall department_store") || tags.is("amenity", "fuel") {
            Some(Self::Retail)
        } else if tags.has("shop") || tags.is("amenity", "pharmacy bank post_office fast_food") {
            Some(Self::Shop)
        } else if tags.is("amenity", "pub bar restaurant cafe") || tags.is("tourism", "hotel guest_house hostel") {
            Some(Self::Inn)
        } else if tags.is("amenity", PUBLIC_AMENITIES)
            || tags.is("tourism", "museum gallery")
            || tags.is("historic", "castle")
        {
            Some(Self::Public)
        } else if tags.has("craft") {
            Some(Self::Workshop)
        } else {
            (tags.has("office") || tags.is("amenity", "doctors dentist veterinary")).then_some(Self::Offices)
        }
    }

    /// The order in which the businesses in one building decide its kind. Those that take the most room come first.
    pub fn precedence(self) -> usize {
        const ORDER: [BuildingKind; 6] = {
            use BuildingKind::{Church, Inn, Public, Retail, Shop, Workshop};
            [Church, Retail, Public, Inn, Shop, Workshop]
        };
        ORDER.iter().position(|&kind| kind == self).unwrap_or(ORDER.len())
    }

    /// The kind of a building of this kind that has a `business` in it. One that was built for something keeps that.
    pub fn with_business(self, business: Self) -> Self {
        match (self, business) {
            (Self::Offices, Self::Shop) => Self::Retail,
            (Self::Flats, Self::Shop | Self::Retail | Self::Inn) => Self::FlatsOverShop,
            (Self::House, Self::Offices) => self,
            (Self::Unknown | Self::House, _) | (Self::Shop | Self::Offices, Self::Retail) => business,
            (Self::Shed | Self::Warehouse | Self::Barn, Self::Shop | Self::Retail) => Self::Retail,
            _ => self,
        }
    }
}

impl BuildingTags {
    /// `is_assumed` says that the feature is a building even if no tag says so.
    pub(super) fn read(tags: Lookup, is_assumed: bool) -> Option<Self> {
        let is_whole = tags.has("building") || tags.is("type", "building") && tags.get("has_parts").is_some();
        let is_part = !is_whole
            && (tags.has("building:part") || tags.is("type", "building_part") || is_assumed && tags.has("building_id"));
        if !(is_whole || is_part || is_assumed) {
            return None;
        }
        let words = [if is_part { "building:part" } else { "building" }, "building:use", "class", "subtype"];
        let named = words.iter().find_map(|key| BuildingKind::named(&tags.get(key)?));
        let says = |key: &str, words: &str| if words.is_empty() { tags.has(key) } else { tags.is(key, words) };
        let by_structure = STRUCTURES.into_iter().find(|(key, words, _)| says(key, words)).map(|(.., kind)| kind);
        let kind = named.or(by_structure).unwrap_or_default();
        let kind = if tags.is("wall", "no") { BuildingKind::Canopy } else { kind };

        let count = |keys: &[&str]| largest(&tags.any(keys)?);
        let length = |keys: &[&str]| metres(&tags.any(keys)?);
        let levels = tags.any(&["building:levels", "levels", "num_floors"]);
        let underground_levels = count(&["building:levels:underground", "num_floors_underground"]).unwrap_or(0.0);
        let roof_levels = count(&["roof:levels"]).unwrap_or(0.0);
        let has_no_levels = levels.as_ref().is_some_and(|levels| numbers(levels).eq([0.0])) && roof_levels == 0.0;
        let unreadable = |key: &&str| {
            let value = tags.get(key).filter(|value| numbers(value).next().is_none() || value.starts_with('-'))?;
            Some(format!("{key}={value}"))
        };
        let shape = tags.get("roof:shape").map(|shape| first_value(&shape));
        let is_shape = |words: &str| shape.as_ref().is_some_and(|shape| is_among(shape, words));
        let orientation = [("along", RidgeTag::Along), ("across", RidgeTag::Across)]
            .into_iter()
            .find(|(word, _)| tags.is("roof:orientation", word));
        let direction = tags.any(&["roof:direction", "roof:slope:direction"]).and_then(|text| compass(&text));
        let unreadable_direction =
            tags.get("roof:direction").filter(|_| direction.is_none()).map(|value| format!("roof:direction={value}"));
        Some(Self {
            kind: BuildingKind::of_business(tags).map_or(kind, |business| kind.with_business(business)),
            unknown_kind: tags
                .get("building")
                .filter(|word| named.is_none() && !is_among(word, "yes true 1 ruins construction")),
            unreadable: NUMBER_KEYS.iter().filter_map(unreadable).chain(unreadable_direction).collect(),
            is_part,
            levels: levels.and_then(|levels| largest(&levels)),
            min_level: count(&["building:min_level", "min_floor"]),
            height: length(&["height", "building:height"]),
            min_height: length(&["min_height", "building:min_height"]),
            roof: ROOFS.iter().find(|(_, exact, near)| is_shape(exact) || is_shape(near)).map(|&(roof, ..)| roof),
            unbuilt_roof: shape.clone().filter(|_| !ROOFS.iter().any(|(_, exact, _)| is_shape(exact))),
            is_pointed: is_shape(POINTED_ROOFS),
            roof_height: length(&["roof:height"]),
            roof_angle: count(&["roof:angle"]),
            roof_levels,
            ridge: direction.map(RidgeTag::Facing).or(orientation.map(|(_, ridge)| ridge)),
            underground_levels,
            is_underground: tags.is("location", "underground")
                || tags.is("parking", "underground")
                || tags.has("is_underground")
                || (has_no_levels && underground_levels > 0.0),
            is_ruined: tags.is("building", "ruins") || tags.has("ruins") || tags.has("abandoned"),
            is_unfinished: tags.is("building", "construction"),
        })
    }

    /// The number of storeys, or a guess from the height. The guess leaves one storey's height for the roof.
    pub fn rough_levels(&self) -> Option<f64> {
        self.levels.or(self.height.map(|height| height / USUAL_LEVEL_HEIGHT - 1.0))
    }

    /// Whether the tags say how high the building is.
    pub fn has_height(&self) -> bool {
        self.levels.or(self.height).is_some()
    }
}
