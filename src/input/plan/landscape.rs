//! The areas and the props of a plan file: the ground that is neither a house nor a street.

use glam::DVec2;
use serde::Serialize;

use super::street::{Shape, points};
use crate::input::json::Node;
use crate::support::fault::{Code, Source};
use crate::support::limits::kit::EVERY;
use crate::support::limits::plan as limits;

/// The surface of open ground, and of an area that names none.
pub const GRASS: &str = "grass";
/// The distance between an area's props, in metres, unless it gives one.
const DEFAULT_EVERY: f64 = 12.0;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Landscape {
    pub areas: Vec<Area>,
    pub props: Vec<PlannedProp>,
}

/// What an area and a prop both have, besides their shapes.
#[derive(Clone, Debug, Serialize)]
pub struct Header {
    pub name: Option<String>,
    /// The side of the grid square, in metres, that the points were spaced for.
    pub spaced_for: Option<f64>,
    /// The credit that the source of the points asks for.
    pub attribution: Option<String>,
    #[serde(skip)]
    pub source: Source,
}

/// A lawn, a wood, a car park, a pond or a stream.
#[derive(Clone, Debug, Serialize)]
pub struct Area {
    pub header: Header,
    /// The ring round the area, and then those round its holes. With a `width`, there is one open line instead.
    pub rings: Vec<Vec<DVec2>>,
    /// The width of a strip, in metres.
    pub width: Option<f64>,
    /// The `fits` of the kit's ground member that covers the area.
    pub surface: String,
    /// The sort of prop that is scattered over the area.
    pub put: Option<String>,
    /// The distance between the scattered props, in metres.
    pub every: f64,
}

/// A prop at a given place, or many along a line.
#[derive(Clone, Debug, Serialize)]
pub struct PlannedProp {
    pub header: Header,
    /// The sort of prop.
    pub put: String,
    pub points: Vec<DVec2>,
    /// The distance between the props of a row, in metres. Without it they stand end to end, as a fence does.
    pub every: Option<f64>,
    /// The height in metres that the member is scaled to.
    pub height: Option<f64>,
}

impl Landscape {
    pub fn append(&mut self, mut other: Self) {
        self.areas.append(&mut other.areas);
        self.props.append(&mut other.props);
    }

    pub fn credits(&self) -> impl Iterator<Item = String> {
        let headers = self.areas.iter().map(|area| &area.header).chain(self.props.iter().map(|prop| &prop.header));
        headers.filter_map(|header| header.attribution.clone())
    }
}

impl Area {
    /// Reads one item of `areas`. `header` has the file's settings.
    pub(super) fn read(node: &Node, header: Header) -> Option<Self> {
        let fields = node.object(&["name", "points", "holes", "width", "surface", "put", "every"])?;
        let name = fields.optional("name", Node::name);
        let width = fields.optional("width", |node| node.number(limits::STREET_WIDTH));
        let surface = fields.or("surface", GRASS.into(), Node::lowercase_name);
        let put = fields.optional("put", Node::lowercase_name);
        let every = fields.or("every", DEFAULT_EVERY, |node| node.number(EVERY));
        let shape = if fields.get("width").is_some() { Shape::Line } else { Shape::Ring };
        let outer = fields.required("points", "[[0, 0], [20, 0], [20, 10]]").and_then(|node| points(&node, shape));
        let holes = fields.or("holes", Vec::new(), |node| match shape {
            Shape::Line => node.refuse(Code::BadValue, "a strip has no holes", "remove `holes` or `width`"),
            _ => node.at_most(limits::MAX_HOLES)?.list(|node| points(node, shape)),
        });
        let rings = [vec![outer?], holes?].concat();
        let header = Header { name: name?, ..header };
        Some(Self { header, rings, width: width?, surface: surface?, put: put?, every: every? })
    }
}

impl PlannedProp {
    /// Reads one item of `props`. `header` has the file's settings.
    pub(super) fn read(node: &Node, header: Header) -> Option<Self> {
        let fields = node.object(&["name", "put", "points", "every", "height"])?;
        let name = fields.optional("name", Node::name);
        let put = fields.required("put", "\"tree\"").and_then(|node| node.lowercase_name());
        let points = fields.required("points", "[[4, 10]]").and_then(|node| points(&node, Shape::PointOrLine));
        let every = fields.optional("every", |node| node.number(EVERY));
        let height = fields.optional("height", |node| node.number(limits::PROP_HEIGHT));
        let header = Header { name: name?, ..header };
        Some(Self { header, put: put?, points: points?, every: every?, height: height? })
    }
}
