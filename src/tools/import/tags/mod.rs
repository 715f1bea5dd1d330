//! What a feature is, by OpenStreetMap's tags or by Overture's fields.
//!
//! Only the tags that are asked for here are ever read, so nothing about a map's editors can reach a plan.

mod building;
mod ground;
mod road;
mod values;

pub use building::{BuildingKind, BuildingTags, RidgeTag};
pub use ground::{CoverTags, PropTags};
pub use road::RoadTags;

use crate::support::limits::json::MAX_TEXT_BYTES;
use values::{first_value, is_among};

/// A feature that has one of these keys is not taken for a building or a road unless it says that it is one.
const OTHER_KEYS: &str = "\
    building building:part landuse natural highway area:highway leisure waterway water boundary amenity \
    barrier place railway man_made power aeroway aerialway tourism sport historic public_transport military geological \
    route indoor parking golf playground landcover wetland cemetery allotments demolished:building razed:building \
    destroyed:building removed:building was:building proposed:building planned:building";
/// The values of Overture's `type` that are neither buildings nor roads.
const OTHER_TYPES: &str = "connector land land_use land_cover water place infrastructure division_area address";

/// The values of Overture's `type` for what covers the ground or stands on it.
const BASE_TYPES: &str = "land land_use water infrastructure";

/// A fact about a building that a map's own field may give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Field {
    /// The height in metres, with the roof.
    Height,
    /// The number of storeys.
    Storeys,
    /// What the building is for, as a value of OpenStreetMap's `building` or as a plan's `use`.
    Use,
    /// The id, which becomes the house's name.
    Id,
}

words!(Field { Height = "height", Storeys = "storeys", Use = "use", Id = "id" });

impl Field {
    /// The tag that the field stands for.
    pub(super) fn tag(self) -> &'static str {
        match self {
            Self::Height => "height",
            Self::Storeys => "building:levels",
            Self::Use => "building",
            Self::Id => "@id",
        }
    }
}

/// What a feature is taken for if its tags do not say.
#[derive(Clone, Copy, PartialEq)]
pub enum Untagged {
    Building,
    /// A building, whatever other properties it has, since the user has named the one that gives its height.
    MeasuredBuilding,
    Road,
    Nothing,
}

/// A door in a building's outline. The order is that of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entrance {
    Main,
    Usual,
    /// A way in for goods, for cars or for an emergency.
    Service,
}

/// All that a feature is. It may be several things, as a park with a fence round it is.
#[derive(Clone, Default, PartialEq)]
pub struct Tags {
    pub name: Option<String>,
    pub building: Option<BuildingTags>,
    pub road: Option<RoadTags>,
    pub cover: Option<CoverTags>,
    pub prop: Option<PropTags>,
    pub entrance: Option<Entrance>,
    /// The kind that a shop, an inn or a church gives to the building that it is marked in.
    pub business: Option<BuildingKind>,
    /// The reason why the feature cannot be built, if it is something that a local would miss.
    pub unbuilt: Option<&'static str>,
}

/// Looks up a feature's tags.
#[derive(Clone, Copy)]
struct Lookup<'a>(&'a dyn Fn(&str) -> Option<String>);

impl Lookup<'_> {
    /// A tag's value in lower case. Shapefiles, databases and Overture write `_` for the colon in a key.
    fn get(self, key: &str) -> Option<String> {
        let with_underscores = || key.contains(':').then(|| self.0(&key.replace(':', "_"))).flatten();
        self.0(key).or_else(with_underscores).map(|value| value.to_lowercase())
    }

    /// The value of the first of some keys that the feature has.
    fn any(self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.get(key))
    }

    fn is(self, key: &str, words: &str) -> bool {
        self.get(key).is_some_and(|value| is_among(&first_value(&value), words))
    }

    /// Whether a tag is one of some words. Overture's base theme has OpenStreetMap's word as the `class`, with no key.
    fn is_class(self, key: &str, words: &str) -> bool {
        self.is(key, words) || (self.is("class", words) && self.is("type", BASE_TYPES))
    }

    /// Whether the feature has a tag, with any value but a denial.
    fn has(self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !is_among(&value, "no false none 0"))
    }

    /// Whether the feature is on no level that meets the ground.
    fn is_off_the_ground(self) -> bool {
        let has_ground = |levels: String| {
            levels.split([';', ',']).any(|level| level.trim().parse::<f64>().ok().is_none_or(|level| level.abs() < 1.0))
        };
        !self.get("level").is_none_or(has_ground) || self.is("location", "underground roof rooftop")
    }
}

impl Tags {
    /// `get` gives the value of a tag, or `None` if it is missing or blank.
    pub fn read(get: &dyn Fn(&str) -> Option<String>, untagged: Untagged) -> Self {
        let tags = Lookup(get);
        let is_tagged =
            || OTHER_KEYS.split_whitespace().any(|key| tags.get(key).is_some()) || tags.is("type", OTHER_TYPES);
        let untagged = match untagged {
            Untagged::MeasuredBuilding => Untagged::Building,
            Untagged::Building | Untagged::Road if !is_tagged() => untagged,
            _ => Untagged::Nothing,
        };
        let entrance = match tags.get("entrance").as_deref() {
            None | Some("no") => None,
            _ if tags.is_off_the_ground() => None,
            Some("main") => Some(Entrance::Main),
            Some("service" | "garage" | "emergency" | "exit") => Some(Entrance::Service),
            Some(_) => Some(Entrance::Usual),
        };
        let building = BuildingTags::read(tags, untagged == Untagged::Building);
        let road = RoadTags::read(tags, untagged == Untagged::Road);
        Self {
            name: get("name")
                .or_else(|| get("names"))
                .map(|name| name[..name.floor_char_boundary(MAX_TEXT_BYTES)].to_owned()),
            cover: CoverTags::read(tags).filter(|_| building.is_none()),
            prop: PropTags::read(tags).filter(|_| building.is_none()),
            entrance,
            business: BuildingKind::of_business(tags).filter(|_| !tags.is_off_the_ground()),
            unbuilt: ground::unbuilt(tags).filter(|_| building.is_none() && road.is_none()),
            road: road.filter(|_| building.is_none()),
            building,
        }
    }

    pub fn is_of_use(&self) -> bool {
        let Self { name: _, building, road, cover, prop, entrance, business, unbuilt } = self;
        building.is_some()
            || road.is_some()
            || cover.is_some()
            || prop.is_some()
            || entrance.is_some()
            || business.is_some()
            || unbuilt.is_some()
    }

    /// Whether a closed line with these tags is the edge of an area.
    pub fn is_area(&self) -> bool {
        match &self.road {
            Some(road) => road.is_area,
            None => self.building.is_some() || self.cover.is_some_and(|cover| cover.width.is_none()),
        }
    }
}
