//! Reads the features of a GeoJSON file. A malformed feature is kept with the reason, and does not stop the rest.
//!
//! This uses the reader of plan files, and not the `geojson` crate. That crate knows no feature's line, and refuses
//! what exporters and people write: `"polygon"` in lower case, numbers in quotes, `"properties": []` and comments.

use std::path::Path;

use glam::DVec2;

use super::feature::{CrsName, Feature, Layer, Line};
use super::overture;
use super::tags::{Field, Tags, Untagged};
use crate::input::json::{self, Node};
use crate::support::fault::{Code, Fault};
use crate::support::sorted::{SortedMap, SortedSet};

/// The properties in which exporters put an id, where the feature has no `id` member.
const ID_KEYS: [&str; 7] = ["@id", "id", "osm_id", "osm_way_id", "full_id", "fid", "objectid"];
const CREDIT_KEYS: [&str; 4] = ["attribution", "copyright", "license", "licence"];
const MAX_ID_CHARACTERS: usize = 200;
/// The character that starts each object of a GeoJSON text sequence (RFC 8142).
const RECORD_SEPARATOR: char = '\u{1e}';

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

/// The objects that hold a feature's properties. A key is looked up in each of them in turn.
struct Properties<'a>(Vec<Node<'a>>);

impl<'a> Properties<'a> {
    fn new(objects: impl IntoIterator<Item = Option<Node<'a>>>) -> Self {
        Self(objects.into_iter().flatten().collect())
    }

    /// The value of a property as trimmed text. It is `None` if the property is missing or blank.
    fn get(&self, key: &str) -> Option<String> {
        let text = |key: &str| {
            let value = self.0.iter().find_map(|object| object.peek(key))?;
            // Overture gives names as `{"primary": ...}`, and what may vary along a road as `[{"value": ...}]`.
            let first = value.peek_items().next().unwrap_or(value.clone());
            let plain = first.peek("primary").or_else(|| first.peek("value")).unwrap_or(first);
            let as_boolean =
                || Some(&plain).filter(|plain| plain.is_boolean())?.boolean().map(|is_true| is_true.to_string());
            plain.peek_text().map(str::to_owned).or_else(as_boolean)
        };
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

/// Reads a file. `fields` names the properties that stand for some of the usual ones.
pub fn load(path: &Path, fields: &[(Field, String)], faults: &mut Vec<Fault>) -> Option<Layer> {
    let bytes = json::load(path).map_err(|fault| faults.push(fault)).ok()?;
    // Without its separators, a sequence is objects that follow each other, which the JSON reader takes for a list.
    let sequence = json::decode(&bytes).ok().filter(|text| text.contains(RECORD_SEPARATOR));
    let bytes = sequence.map_or(bytes, |text| text.replace(RECORD_SEPARATOR, " ").into_bytes());
    let mut reader = Reader { layer: Layer::default(), fields, found: SortedSet::new(), first_keys: Vec::new() };
    json::read(&path.to_string_lossy(), &bytes, faults, |top| {
        top.peek_items().try_for_each(|object| reader.add(&object))
    })?;
    let missing = fields.iter().filter(|(field, _)| !reader.found.contains(field));
    faults.extend(missing.map(|(field, name)| {
        let message = format!("no feature of {} has the field {name:?}, which is to give the {field}", path.display());
        Fault::new(Code::BadValue, message, json::suggest(name, reader.first_keys.iter().map(String::as_str)))
    }));
    remove_twins(&mut reader.layer.features);
    Some(reader.layer)
}

struct Reader<'f> {
    layer: Layer,
    fields: &'f [(Field, String)],
    /// Those of `fields` that some feature has.
    found: SortedSet<Field>,
    /// The names of the first feature's properties, for a hint.
    first_keys: Vec<String>,
}

impl Reader<'_> {
    /// Adds a collection, a feature or a bare geometry. Anything else is a fault, and gives `None`.
    fn add(&mut self, object: &Node) -> Option<()> {
        let holders = [Some(object.clone()), object.peek("properties"), object.peek("osm3s"), object.peek("metadata")];
        let credit = Properties::new(holders).credit();
        if let Some(features) = object.peek("features") {
            let crs = CrsName::of(object);
            self.layer.credits.extend(credit);
            for feature in features.items()? {
                self.add_feature(&feature, crs.as_ref(), None);
            }
        } else if ["geometry", "coordinates", "geometries"].iter().any(|key| object.has(key)) {
            self.add_feature(object, None, credit);
        } else {
            let hint = if object.has("elements") {
                "it is Overpass JSON: ask for [out:xml], or use osmtogeojson"
            } else if object.has("arcs") {
                "it is TopoJSON: convert it with topo2geo"
            } else {
                "give a FeatureCollection, as ogr2ogr, QGIS and Overpass Turbo export one"
            };
            return object.refuse(Code::BadValue, "this is not GeoJSON: it has no `features` or `geometry`", hint);
        }
        Some(())
    }

    fn add_feature(&mut self, node: &Node, collection_crs: Option<&CrsName>, credit: Option<String>) {
        let flat = node.peek("properties");
        if self.first_keys.is_empty() && !self.fields.is_empty() {
            let entries = flat.as_ref().filter(|flat| !flat.is_list() && flat.peek_text().is_none() && !flat.is_null());
            self.first_keys = entries.and_then(Node::entries).into_iter().flatten().map(|(key, _)| key).collect();
        }
        // Some exporters put OpenStreetMap's tags in `properties.tags`.
        let nested = flat.as_ref().and_then(|properties| properties.peek("tags"));
        let properties = Properties::new([flat.clone(), nested]);
        let named = SortedMap::from_iter(
            self.fields.iter().filter_map(|(field, name)| Some((field.tag(), properties.get(name)?))),
        );
        self.found.extend(self.fields.iter().map(|&(field, _)| field).filter(|field| named.contains_key(field.tag())));

        let usual_id =
            || Properties(vec![node.clone()]).get("id").or_else(|| ID_KEYS.iter().find_map(|key| properties.get(key)));
        let id = named.get(Field::Id.tag()).cloned().or_else(usual_id);
        let mut feature = Feature {
            id: id.unwrap_or_default().chars().take(MAX_ID_CHARACTERS).collect(),
            line: Some(node.source().line()),
            credits: properties
                .credit()
                .or(credit)
                .into_iter()
                .chain(flat.iter().flat_map(overture::credits))
                .collect(),
            crs: CrsName::of(node).or_else(|| collection_crs.cloned()),
            ..Feature::default()
        };
        if feature.add_geometry(&node.peek("geometry").unwrap_or(node.clone())).is_none() {
            feature = Feature {
                flaw: Some("its geometry is missing or malformed"),
                polygons: Vec::new(),
                lines: Vec::new(),
                ..feature
            };
        }
        let is_measured = [Field::Height, Field::Storeys].iter().any(|field| named.contains_key(field.tag()));
        let guess = match feature {
            _ if !feature.polygons.is_empty() && is_measured => Untagged::MeasuredBuilding,
            _ if !feature.polygons.is_empty() => Untagged::Building,
            _ if !feature.lines.is_empty() => Untagged::Road,
            _ => Untagged::Nothing,
        };
        let get = |key: &str| named.get(key).cloned().or_else(|| properties.get(key));
        feature.tags = Tags::read(&get, guess);
        if !feature.tags.is_of_use() {
            self.layer.skipped += 1;
            return;
        }
        if feature.id.is_empty() {
            let noun = if feature.tags.building.is_some() { "building" } else { "feature" };
            feature.id = format!("{noun} {}", self.layer.features.len() + 1);
        }
        let stretches = match (&flat, &feature.lines[..]) {
            (Some(properties), [line]) => overture::stretches(properties, line),
            _ => Vec::new(),
        };
        if stretches.is_empty() {
            return self.layer.features.push(feature);
        }
        for overture::Stretch { line, keys } in stretches {
            let tags = Tags::read(&|key| if keys.contains(&key) { Some("yes".into()) } else { get(key) }, guess);
            self.layer.features.push(Feature { tags, lines: vec![line], ..feature.clone() });
        }
    }
}

/// Removes one of each pair of features that are the same ring as a line and as a polygon, which is how osmium exports a closed way.
fn remove_twins(features: &mut Vec<Feature>) {
    let mut by_ring = SortedMap::<Vec<[u64; 2]>, Vec<usize>>::new();
    for (index, feature) in features.iter().enumerate() {
        let corners = feature.all_points().map(|point| point.to_array().map(f64::to_bits));
        by_ring.entry(SortedSet::from_iter(corners).into_iter().collect()).or_default().push(index);
    }
    let has_right_shape = |index: usize| features[index].tags.is_area() != features[index].polygons.is_empty();
    let mut twins = SortedSet::new();
    for alike in by_ring.values() {
        let (right, wrong): (Vec<usize>, Vec<usize>) = alike.iter().partition(|&&index| has_right_shape(index));
        let has_twin = |index: &usize| right.iter().any(|&other| features[other].tags == features[*index].tags);
        twins.extend(wrong.into_iter().filter(has_twin));
    }
    let mut indices = 0..;
    features.retain(|_| indices.next().is_some_and(|index| !twins.contains(&index)));
}

impl Feature {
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
            "point" => self.points.push(read_point(&coordinates?)?),
            "multipoint" => self.points.extend(read_list(&coordinates?, read_point)?),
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
