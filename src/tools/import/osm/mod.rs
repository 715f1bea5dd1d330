//! Reads the features of an OpenStreetMap file, or of one piece of it.
//!
//! A piece is read in several passes, each of which keeps only what the last one asks for. Its memory then depends on
//! the piece and not on the file, and the file's elements may be in any order.

mod element;
mod pbf;
mod rings;
mod xml;

use std::io::Read;
use std::path::Path;

use foldhash::fast::RandomState;
use glam::{DVec2, IVec2};
use indexmap::{IndexMap, IndexSet};

use super::feature::{Feature, Layer, Line};
use super::tags::{Tags, Untagged};
use crate::support::fault::{Code, Fault};
use crate::support::geometry::Extent;
use crate::support::limits::map::MAX_OSM_NODES;
use crate::support::sorted::SortedMap;
use element::{Element, ElementKind, Member, STEPS_PER_DEGREE, Shape};

/// The credit that OpenStreetMap's licence asks for. A PBF file has no place for one.
pub const CREDIT: &str = "© OpenStreetMap contributors, ODbL, https://www.openstreetmap.org/copyright";
const CUT_OFF: &str = "the edge of the extract cuts it off";
/// How far round a piece nodes are kept, in degrees. It finds the roads that cross the piece with no node in it.
const MARGIN: f64 = 0.002;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Xml,
    Pbf,
}

impl Format {
    /// The format of a file by its first bytes, since a download often has no extension. `None` if it is neither.
    pub fn of(path: &Path) -> Option<Self> {
        const HEAD: u64 = 256;
        let mut head = Vec::new();
        xml::open(Some(path).filter(|path| path.is_file())?).ok()?.take(HEAD).read_to_end(&mut head).ok()?;
        if head.get(6..15) == Some(b"OSMHeader") {
            return Some(Self::Pbf);
        }
        head.trim_ascii_start().starts_with(b"<").then_some(Self::Xml)
    }
}

/// Reads the features of a file, in the order of their kinds and ids. `piece` is in degrees.
pub fn load(path: &Path, format: Format, piece: Option<Extent>) -> Result<Layer, Fault> {
    let mut file = OsmFile { path, format, index: pbf::BlockIndex::default(), credit: None };
    let mut extract = Extract::default();
    match piece {
        Some(piece) => extract.read_piece(&mut file, piece.grown(MARGIN))?,
        None => file
            .scan(&[ElementKind::Node, ElementKind::Way, ElementKind::Relation], &mut |element| extract.add(element))?,
    }
    if extract.is_full() {
        let message = format!("{} has over {MAX_OSM_NODES} nodes to import", path.display());
        return Err(Fault::new(
            Code::BadValue,
            message,
            "cut a smaller piece from it, with --bbox WEST,SOUTH,EAST,NORTH",
        ));
    }
    let credit = file.credit.filter(|credit| !credit.contains("OpenStreetMap")).unwrap_or(CREDIT.into());
    let features = std::mem::take(&mut extract.tagged).into_iter().map(|(id, tags)| extract.feature(id, tags));
    Ok(Layer { features: features.collect(), credits: vec![credit], skipped: extract.skipped.len() })
}

struct OsmFile<'p> {
    path: &'p Path,
    format: Format,
    index: pbf::BlockIndex,
    /// The credit that the file gives.
    credit: Option<String>,
}

impl OsmFile<'_> {
    /// Visits every element of the `wanted` kinds.
    fn scan(&mut self, wanted: &[ElementKind], visit: element::Visitor) -> Result<(), Fault> {
        let mut filtered = |element: Element| {
            if wanted.contains(&element.kind()) {
                visit(element);
            }
        };
        match self.format {
            Format::Xml => self.credit = xml::scan(self.path, &mut filtered)?,
            Format::Pbf => pbf::scan(self.path, wanted, &mut self.index, &mut filtered)?,
        }
        Ok(())
    }
}

type ElementId = (ElementKind, i64);

/// The elements that have been kept.
#[derive(Default)]
struct Extract {
    nodes: IndexMap<i64, IVec2, RandomState>,
    ways: IndexMap<i64, Vec<i64>, RandomState>,
    relations: IndexMap<i64, Vec<Member>, RandomState>,
    /// The elements that an import has a use for.
    tagged: SortedMap<ElementId, Tags>,
    /// The other elements that have tags.
    skipped: IndexSet<ElementId, RandomState>,
}

fn degrees(place: IVec2) -> DVec2 {
    place.as_dvec2() / STEPS_PER_DEGREE
}

impl Extract {
    fn is_full(&self) -> bool {
        self.nodes.len() > MAX_OSM_NODES
    }

    fn add(&mut self, element: Element) {
        if self.is_full() {
            return;
        }
        if !element.tags.is_empty() {
            let id = (element.kind(), element.id);
            let has_geometry = element.kind() != ElementKind::Relation || element.tag("type") == Some("multipolygon");
            let tags = Tags::read(&|key| element.tag(key).map(str::to_owned), Untagged::Nothing);
            if has_geometry && tags.is_of_use() {
                self.tagged.insert(id, tags);
            } else {
                self.skipped.insert(id);
            }
        }
        self.add_shape(element);
    }

    fn add_shape(&mut self, Element { id, shape, .. }: Element) {
        match shape {
            Shape::Node(place) => drop(self.nodes.insert(id, place)),
            Shape::Way(nodes) => drop(self.ways.insert(id, nodes)),
            Shape::Relation(members) => drop(self.relations.insert(id, members)),
        }
    }

    fn read_piece(&mut self, file: &mut OsmFile, piece: Extent) -> Result<(), Fault> {
        // 1. Take the nodes in the piece, the ways that have one of those, and the relations that have one of the ways.
        for kind in [ElementKind::Node, ElementKind::Way, ElementKind::Relation] {
            file.scan(&[kind], &mut |element| {
                let is_in_piece = match &element.shape {
                    Shape::Node(place) => piece.distance(degrees(*place)) == 0.0,
                    Shape::Way(nodes) => nodes.iter().any(|node| self.nodes.contains_key(node)),
                    Shape::Relation(members) => members.iter().any(|member| self.ways.contains_key(&member.way)),
                };
                if is_in_piece {
                    self.add(element);
                }
            })?;
        }
        // 2. Complete the relations, and then the ways.
        let tagged = |kind| Vec::from_iter(self.tagged.keys().filter(|id| id.0 == kind).map(|id| id.1));
        let members =
            tagged(ElementKind::Relation).into_iter().flat_map(|id| &self.relations[&id]).map(|member| member.way);
        let ways = Vec::from_iter(members.chain(tagged(ElementKind::Way)));
        self.complete(
            file,
            ElementKind::Way,
            ways.iter().copied().filter(|way| !self.ways.contains_key(way)).collect(),
        )?;
        let nodes = ways.iter().filter_map(|way| self.ways.get(way)).flatten();
        self.complete(file, ElementKind::Node, nodes.copied().filter(|node| !self.nodes.contains_key(node)).collect())
    }

    fn complete(
        &mut self,
        file: &mut OsmFile,
        kind: ElementKind,
        missing: IndexSet<i64, RandomState>,
    ) -> Result<(), Fault> {
        if missing.is_empty() {
            return Ok(());
        }
        file.scan(&[kind], &mut |element| {
            if missing.contains(&element.id) {
                self.add_shape(element);
            }
        })
    }

    /// The places of a way's nodes, with `None` for each that the file lacks.
    fn places(&self, way: i64) -> Option<Vec<Option<DVec2>>> {
        Some(self.ways.get(&way)?.iter().map(|node| self.nodes.get(node).copied().map(degrees)).collect())
    }

    fn feature(&self, (kind, id): ElementId, tags: Tags) -> Feature {
        let mut feature = Feature { id: format!("{kind}/{id}"), tags, ..Feature::default() };
        match kind {
            ElementKind::Node => feature.points.push(degrees(self.nodes[&id])),
            ElementKind::Way => {
                let places = self.places(id).unwrap_or_default();
                let is_whole = places.iter().all(Option::is_some);
                let runs = places.split(Option::is_none).filter(|run| run.len() > 1);
                feature.lines = runs.map(|run| run.iter().flatten().copied().collect()).collect();
                feature.flaw = (!is_whole).then_some(CUT_OFF);
                if is_whole && places.len() > 3 && places.first() == places.last() && feature.tags.is_area() {
                    feature.polygons.push(std::mem::take(&mut feature.lines));
                }
            }
            ElementKind::Relation => {
                let members =
                    |is_inner: bool| self.relations[&id].iter().filter(move |member| member.is_inner == is_inner);
                let line = |member: &Member| self.places(member.way)?.into_iter().collect::<Option<Line>>();
                let inner = Vec::from_iter(members(true).filter_map(line));
                feature.flaw = (inner.len() < members(true).count()).then_some(CUT_OFF);
                match members(false).map(line).collect::<Option<Vec<Line>>>().map(|outer| rings::polygons(outer, inner))
                {
                    Some(Some(polygons)) => feature.polygons = polygons,
                    Some(None) => feature.flaw = Some("its outer ways do not make a ring"),
                    None => feature.flaw = Some(CUT_OFF),
                }
            }
        }
        feature
    }
}
