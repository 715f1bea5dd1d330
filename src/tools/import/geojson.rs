//! Reads the features of a GeoJSON file. A malformed feature is kept with the reason, and does not stop the rest.
//!
//! This uses the reader of plan files, and not the `geojson` crate. That crate knows no feature's line, and refuses
//! what exporters and people write: `"polygon"` in lower case, numbers in quotes, `"properties": []` and comments.

use std::path::Path;

use glam::DVec2;

use crate::input::json::{self, Node};
use crate::support::fault::{Code, Fault, Source};
use crate::support::geometry::Extent;

/// The properties in which exporters put an id, where the feature has no `id` member.
const ID_KEYS: [&str; 7] = ["@id", "id", "osm_id", "osm_way_id", "full_id", "fid", "objectid"];
const CREDIT_KEYS: [&str; 4] = ["attribution", "copyright", "license", "licence"];
const MAX_ID_CHARACTERS: usize = 200;
/// The character that starts each object of a GeoJSON text sequence (RFC 8142).
const RECORD_SEPARATOR: char = '\u{1e}';

/// The points of a line or of a polygon's ring.
pub type Line = Vec<DVec2>;

/// One feature of a map. `T` is what was read from its properties.
#[derive(Default)]
pub struct Feature<T> {
    pub id: Option<String>,
    /// The line of the file on which the feature starts.
    pub line: usize,
    pub tags: T,
    /// The polygons, each as an outer ring and the rings of its courtyards.
    pub polygons: Vec<Vec<Line>>,
    pub lines: Vec<Line>,
    /// The reason why the feature's geometry cannot be used, if it cannot.
    pub flaw: Option<&'static str>,
    /// The credit that the feature itself carries.
    pub credit: Option<String>,
    /// The coordinate system. A geometry's declaration overrides its feature's, which overrides its collection's.
    pub crs: Option<CrsName>,
}

/// A `crs` member, which the format had until 2016 and most GIS programs still write.
#[derive(Clone)]
pub struct CrsName {
    /// The name, code or link that the member holds. It is empty if the member has none of them.
    pub text: String,
    pub source: Source,
}

impl CrsName {
    /// Reads the `crs` member of a collection, a feature or a geometry.
    fn of(object: &Node) -> Option<Self> {
        let member = object.peek("crs").filter(|member| !member.is_null())?;
        let fields = Properties::new([member.peek("properties"), Some(member.clone())]);
        let inner = ["name", "urn", "code", "href"].iter().find_map(|key| fields.get(key));
        let text = member.peek_text().map(str::to_owned).or(inner).unwrap_or_default();
        Some(Self { text, source: member.source() })
    }
}

/// The features of one file.
#[derive(Default)]
pub struct Layer<T> {
    pub features: Vec<Feature<T>>,
    /// The credits of whole collections, which hold for all their features.
    pub credits: Vec<String>,
}

/// The objects that hold a feature's properties. A key is looked up in each of them in turn.
pub struct Properties<'a>(Vec<Node<'a>>);

impl<'a> Properties<'a> {
    fn new(objects: impl IntoIterator<Item = Option<Node<'a>>>) -> Self {
        Self(objects.into_iter().flatten().collect())
    }

    /// The value of a property as trimmed text. It is `None` if the property is missing or blank.
    pub fn get(&self, key: &str) -> Option<String> {
        let text = |key: &str| self.0.iter().find_map(|object| object.peek(key))?.peek_text().map(str::to_owned);
        // ogr2ogr packs the tags that have no column into `other_tags`, as "key"=>"value".
        let packed = || {
            let tags = text("other_tags")?;
            let (_, rest) = tags.split_once(&format!("\"{key}\"=>\""))?;
            rest.split('"').next().map(str::to_owned)
        };
        text(key).or_else(packed).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn credit(&self) -> Option<String> {
        CREDIT_KEYS.iter().find_map(|key| self.get(key))
    }
}

impl<T: Default> Layer<T> {
    /// Reads a file. `read_tags` takes what the caller needs from each feature's properties.
    pub fn load(path: &Path, read_tags: impl Fn(&Properties) -> T, faults: &mut Vec<Fault>) -> Option<Self> {
        let bytes = json::load(path).map_err(|fault| faults.push(fault)).ok()?;
        // Without its separators, a sequence is objects that follow each other, which the JSON reader takes for a list.
        let sequence = json::decode(&bytes).ok().filter(|text| text.contains(RECORD_SEPARATOR));
        let bytes = sequence.map_or(bytes, |text| text.replace(RECORD_SEPARATOR, " ").into_bytes());
        json::read(&path.to_string_lossy(), &bytes, faults, |top| {
            let mut layer = Self::default();
            for object in top.peek_items() {
                layer.add(&object, &read_tags)?;
            }
            Some(layer)
        })
    }

    /// Adds a collection, a feature or a bare geometry. Anything else is a fault, and gives `None`.
    fn add(&mut self, object: &Node, read_tags: &impl Fn(&Properties) -> T) -> Option<()> {
        let holders = [Some(object.clone()), object.peek("properties"), object.peek("osm3s"), object.peek("metadata")];
        let credit = Properties::new(holders).credit();
        if let Some(features) = object.peek("features") {
            let crs = CrsName::of(object);
            self.credits.extend(credit);
            self.features
                .extend(features.items()?.iter().map(|feature| Feature::read(feature, crs.as_ref(), read_tags)));
        } else if ["geometry", "coordinates", "geometries"].iter().any(|key| object.has(key)) {
            let feature = Feature::read(object, None, read_tags);
            self.features.push(Feature { credit: feature.credit.or(credit), ..feature });
        } else {
            let hint = if object.has("elements") {
                "it is Overpass JSON: export it as GeoJSON, or use osmtogeojson"
            } else if object.has("arcs") {
                "it is TopoJSON: convert it with topo2geo"
            } else {
                "give a FeatureCollection, as ogr2ogr, QGIS and Overpass Turbo export one"
            };
            return object.refuse(Code::BadValue, "this is not GeoJSON: it has no `features` or `geometry`", hint);
        }
        Some(())
    }
}

impl<T: Default> Feature<T> {
    fn read(node: &Node, collection_crs: Option<&CrsName>, read_tags: &impl Fn(&Properties) -> T) -> Self {
        let flat = node.peek("properties");
        // Some exporters put OpenStreetMap's tags in `properties.tags`.
        let nested = flat.as_ref().and_then(|properties| properties.peek("tags"));
        let properties = Properties::new([flat, nested]);
        let id =
            Properties(vec![node.clone()]).get("id").or_else(|| ID_KEYS.iter().find_map(|key| properties.get(key)));
        let mut feature = Self {
            id: id.map(|id| id.chars().take(MAX_ID_CHARACTERS).collect()),
            line: node.source().line(),
            tags: read_tags(&properties),
            credit: properties.credit(),
            crs: CrsName::of(node).or_else(|| collection_crs.cloned()),
            ..Self::default()
        };
        if feature.add_geometry(&node.peek("geometry").unwrap_or(node.clone())).is_none() {
            feature.flaw = Some("its geometry is missing or malformed");
        }
        feature
    }
}

impl<T> Feature<T> {
    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        self.polygons.iter().flatten().chain(&self.lines).flatten().copied()
    }

    pub fn has_points(&self) -> bool {
        self.points().next().is_some()
    }

    /// The extent of each polygon's first ring.
    pub fn outline_extents(&self) -> impl Iterator<Item = Extent> {
        let rings = self.polygons.iter().filter_map(|rings| rings.first()).filter(|ring| !ring.is_empty());
        rings.map(|ring| Extent::around(ring.iter().copied()))
    }

    /// Converts every point in place. If any point cannot be converted, the feature loses its geometry and gets a flaw.
    pub fn convert_points(&mut self, convert: impl Fn(DVec2) -> Option<DVec2>) {
        for point in self.polygons.iter_mut().flatten().chain(&mut self.lines).flatten() {
            let Some(converted) = convert(*point) else {
                self.polygons.clear();
                self.lines.clear();
                self.flaw = Some("it lies outside its `crs`");
                return;
            };
            *point = converted;
        }
    }

    /// Adds the polygons and lines of a geometry. The result is `None` if the geometry is malformed.
    fn add_geometry(&mut self, geometry: &Node) -> Option<()> {
        if let Some(declared) = CrsName::of(geometry) {
            // All the parts of one feature must be in one system.
            let is_other = self.crs.as_ref().is_none_or(|crs| crs.text != declared.text);
            if is_other && self.has_points() {
                return None;
            }
            self.crs = Some(declared);
        }
        let kind = geometry.peek("type")?.peek_text()?.trim().to_lowercase();
        let coordinates = geometry.peek("coordinates");
        match kind.as_str() {
            "polygon" => self.polygons.push(read_lines(&coordinates?)?),
            "multipolygon" => self.polygons.extend(read_list(&coordinates?, read_lines)?),
            "linestring" => self.lines.push(read_list(&coordinates?, read_point)?),
            "multilinestring" => self.lines.extend(read_lines(&coordinates?)?),
            "geometrycollection" => {
                geometry.peek("geometries")?.peek_items().try_for_each(|part| self.add_geometry(&part))?;
            }
            "point" | "multipoint" => {}
            _ => return None,
        }
        Some(())
    }
}

/// Reads a list without recording faults. The result is `None` if the node is not a list, or if any item is bad.
fn read_list<T>(node: &Node, read_item: impl Fn(&Node) -> Option<T>) -> Option<Vec<T>> {
    if node.is_list() { node.peek_items().map(|item| read_item(&item)).collect() } else { None }
}

fn read_lines(node: &Node) -> Option<Vec<Line>> {
    read_list(node, |line| read_list(line, read_point))
}

/// Reads the first two numbers of a position. A third number, the height, is ignored.
fn read_point(node: &Node) -> Option<DVec2> {
    let numbers = read_list(node, |number| number.peek_number())?;
    Some(DVec2::from(*numbers.first_chunk()?)).filter(|point| point.is_finite())
}
