//! The features of a GeoJSON file. One that is malformed is kept with the reason, and does not stop the rest.

use std::path::Path;

use glam::DVec2;

use crate::input::json::{self, Node};
use crate::support::fault::{Code, Fault, Source};
use crate::support::geometry::Extent;

/// Where exports put an id, if not in the feature's own `id`.
const IDS: [&str; 7] = ["@id", "id", "osm_id", "osm_way_id", "full_id", "fid", "objectid"];
const CREDITS: [&str; 4] = ["attribution", "copyright", "license", "licence"];
/// Characters.
const LONGEST_ID: usize = 200;
/// It starts each object of a GeoJSON text sequence (RFC 8142).
const RECORD_SEPARATOR: char = '\u{1e}';

pub type Line = Vec<DVec2>;

#[derive(Default)]
pub struct Feature<T> {
    pub id: Option<String>,
    pub line: usize,
    pub tags: T,
    /// Each an outer ring and its courtyards.
    pub polygons: Vec<Vec<Line>>,
    pub lines: Vec<Line>,
    pub flaw: Option<&'static str>,
    /// The credit that the feature itself carries.
    pub credit: Option<String>,
    /// The system that its geometry declares, or else the feature, or else its collection.
    pub crs: Option<CrsName>,
}

/// A `crs` member, which the format had until 2016 and most GIS programs still write.
#[derive(Clone)]
pub struct CrsName {
    /// A name, a code or a link. It is empty if the member has none of them.
    pub text: String,
    pub source: Source,
}

impl CrsName {
    fn of(object: &Node) -> Option<Self> {
        let member = object.peek("crs").filter(|member| !member.is_null())?;
        let fields = Properties([member.peek("properties"), Some(member.clone())].into_iter().flatten().collect());
        let inner = ["name", "urn", "code", "href"].iter().find_map(|key| fields.get(key));
        let text = member.peek_text().map(str::to_owned).or(inner).unwrap_or_default();
        Some(Self { text, source: member.source() })
    }
}

#[derive(Default)]
pub struct Layer<T> {
    pub features: Vec<Feature<T>>,
    /// The credits of whole collections, which hold for all their features.
    pub credits: Vec<String>,
}

/// A feature's properties.
pub struct Properties<'a>(Vec<Node<'a>>);

impl Properties<'_> {
    /// Not blank.
    pub fn get(&self, key: &str) -> Option<String> {
        let text = |key: &str| self.0.iter().find_map(|object| object.peek(key))?.peek_text().map(str::to_owned);
        // ogr2ogr packs the tags that have no column of their own as "key"=>"value".
        let packed =
            || Some(text("other_tags")?.split_once(&format!("\"{key}\"=>\""))?.1.split('"').next()?.to_owned());
        text(key).or_else(packed).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn credit(&self) -> Option<String> {
        CREDITS.iter().find_map(|key| self.get(key))
    }
}

impl<T: Default> Layer<T> {
    pub fn load(path: &Path, tags: impl Fn(&Properties) -> T, faults: &mut Vec<Fault>) -> Option<Self> {
        let bytes = json::load(path).map_err(|fault| faults.push(fault)).ok()?;
        // Without its separators, a sequence is objects that follow each other, which the JSON reader takes for a list.
        let sequence = json::decode(&bytes).ok().filter(|text| text.contains(RECORD_SEPARATOR));
        let bytes = sequence.map_or(bytes, |text| text.replace(RECORD_SEPARATOR, " ").into_bytes());
        json::read(&path.to_string_lossy(), &bytes, faults, |top| {
            let mut layer = Self::default();
            top.peek_items().try_for_each(|object| layer.add(&object, &tags)).map(|()| layer)
        })
    }

    fn add(&mut self, object: &Node, tags: &impl Fn(&Properties) -> T) -> Option<()> {
        let holders = [Some(object.clone()), object.peek("properties"), object.peek("osm3s"), object.peek("metadata")];
        let credit = Properties(holders.into_iter().flatten().collect()).credit();
        if let Some(features) = object.peek("features") {
            let crs = CrsName::of(object);
            self.credits.extend(credit);
            self.features.extend(features.items()?.iter().map(|feature| Feature::read(feature, crs.as_ref(), tags)));
        } else if ["geometry", "coordinates", "geometries"].iter().any(|key| object.has(key)) {
            let feature = Feature::read(object, None, tags);
            self.features.push(Feature { credit: feature.credit.or(credit), ..feature });
        } else {
            let hint = match () {
                () if object.has("elements") => "it is Overpass JSON: export it as GeoJSON, or use osmtogeojson",
                () if object.has("arcs") => "it is TopoJSON: convert it with topo2geo",
                () => "give a FeatureCollection, as ogr2ogr, QGIS and Overpass Turbo export one",
            };
            return object.refuse(Code::BadValue, "this is not GeoJSON: it has no `features` or `geometry`", hint);
        }
        Some(())
    }
}

impl<T: Default> Feature<T> {
    fn read(node: &Node, of_collection: Option<&CrsName>, tags: &impl Fn(&Properties) -> T) -> Self {
        let own = node.peek("properties");
        let nested = own.as_ref().and_then(|own| own.peek("tags"));
        let properties = Properties([own, nested].into_iter().flatten().collect());
        let id = Properties(vec![node.clone()]).get("id").or_else(|| IDS.iter().find_map(|key| properties.get(key)));
        let mut feature = Self {
            id: id.map(|id| id.chars().take(LONGEST_ID).collect()),
            line: node.source().line(),
            tags: tags(&properties),
            credit: properties.credit(),
            crs: CrsName::of(node).or_else(|| of_collection.cloned()),
            ..Self::default()
        };
        if feature.add(&node.peek("geometry").unwrap_or(node.clone())).is_none() {
            feature.flaw = Some("its geometry is missing or malformed");
        }
        feature
    }
}

impl<T> Feature<T> {
    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        self.polygons.iter().flatten().chain(&self.lines).flatten().copied()
    }

    /// The extent of each polygon's first ring.
    pub fn outlines(&self) -> impl Iterator<Item = Extent> {
        let rings = self.polygons.iter().filter_map(|rings| rings.first()).filter(|ring| !ring.is_empty());
        rings.map(|ring| Extent::around(ring.iter().copied()))
    }

    /// A feature with a point that `convert` has no place for loses its geometry.
    pub fn move_points(&mut self, convert: impl Fn(DVec2) -> Option<DVec2>) {
        let mut points = self.polygons.iter_mut().flatten().chain(&mut self.lines).flatten();
        if points.try_for_each(|point| convert(*point).map(|converted| *point = converted)).is_none() {
            self.polygons.clear();
            self.lines.clear();
            self.flaw = Some("it lies outside its `crs`");
        }
    }

    fn add(&mut self, geometry: &Node) -> Option<()> {
        if let Some(declared) = CrsName::of(geometry) {
            let is_other = self.crs.as_ref().is_none_or(|crs| crs.text != declared.text);
            if is_other && self.points().next().is_some() {
                return None;
            }
            self.crs = Some(declared);
        }
        let (kind, coordinates) =
            (geometry.peek("type")?.peek_text()?.trim().to_lowercase(), geometry.peek("coordinates"));
        let rings = |node: &Node| list(node, line);
        match kind.as_str() {
            "polygon" => self.polygons.push(rings(&coordinates?)?),
            "multipolygon" => self.polygons.extend(list(&coordinates?, rings)?),
            "linestring" => self.lines.push(line(&coordinates?)?),
            "multilinestring" => self.lines.extend(rings(&coordinates?)?),
            "geometrycollection" => geometry.peek("geometries")?.peek_items().try_for_each(|own| self.add(&own))?,
            "point" | "multipoint" => {}
            _ => return None,
        }
        Some(())
    }
}

fn list<T>(node: &Node, read: impl Fn(&Node) -> Option<T>) -> Option<Vec<T>> {
    node.is_list().then(|| node.peek_items().map(|item| read(&item)).collect())?
}

/// A third number, the height, is left out.
fn line(node: &Node) -> Option<Line> {
    list(node, |point| {
        let numbers = list(point, |number| number.peek_number())?;
        Some(DVec2::from(*numbers.first_chunk()?)).filter(|point| point.is_finite())
    })
}
