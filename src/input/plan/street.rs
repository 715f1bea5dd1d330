//! The streets and squares of a plan file.

use glam::DVec2;

use crate::input::json::Node;
use crate::support::fault::{Code, Source};
use crate::support::limits::plan as limits;

/// The surface of a street that names none.
pub const PAVING: &str = "paving";

/// A street, or a square.
#[derive(Clone, Debug)]
pub struct Street {
    pub name: Option<String>,
    /// The x and z of the points along the street's middle line. No two that follow each other are equal. A square's
    /// last point is its first.
    pub points: Vec<DVec2>,
    /// The width, in metres.
    pub width: f64,
    /// The `fits` of the kit's ground member that the street is surfaced with.
    pub surface: String,
    /// Whether the points go round a square, all of whose ground is surfaced.
    pub is_area: bool,
    /// The side of the grid square, in metres, that the points and the width were spaced for.
    pub spaced_for: Option<f64>,
    /// The credit that the street's source asks for.
    pub attribution: Option<String>,
    pub source: Source,
}

impl Street {
    /// The street as a message names it.
    pub fn label(&self) -> String {
        let kind = if self.is_area { "square" } else { "street" };
        self.name.as_ref().map_or(format!("a {kind}"), |name| format!("the {kind} {name:?}"))
    }

    pub fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.points.array_windows().copied()
    }

    /// A key that puts streets in one order, however the files list them.
    pub fn sort_key(&self) -> (Vec<u64>, Option<String>, String, bool) {
        let numbers = self.points.iter().flat_map(|point| point.to_array()).chain([self.width]);
        (numbers.map(f64::to_bits).collect(), self.name.clone(), self.surface.clone(), self.is_area)
    }
}

/// Reads one item of `streets`. The file's settings are left for the caller to fill in.
pub fn read(node: &Node) -> Option<Street> {
    let fields = node.object(&["name", "points", "width", "surface", "area"])?;
    let name = fields.optional("name", Node::name);
    let width = fields.required("width", "5").and_then(|node| node.number(limits::STREET_WIDTH));
    let surface = fields.or("surface", PAVING.into(), |node| Some(node.name()?.trim().to_lowercase()));
    let is_area = fields.or("area", false, Node::boolean);
    let points = fields.required("points", "[[0, 0], [40, 0]]").and_then(|node| points(&node, is_area == Some(true)));
    Some(Street {
        name: name?,
        points: points?,
        width: width?,
        surface: surface?,
        is_area: is_area?,
        spaced_for: None,
        attribution: None,
        source: node.source(),
    })
}

fn points(node: &Node, is_area: bool) -> Option<Vec<DVec2>> {
    /// Points that are nearer than this many metres count as one.
    const SAME_POINT: f64 = 0.01;
    let point = |node: &Node| node.tuple("[x, z]", |node| node.number(limits::POSITION)).map(DVec2::from);
    let mut points = node.at_most(limits::MAX_STREET_POINTS)?.list(point)?;
    points.dedup_by(|next, last| next.distance(*last) < SAME_POINT);
    if !is_area {
        let too_few = || node.refuse(Code::BadValue, "a street needs two different points", "add one, as [x, z]");
        return if points.len() < 2 { too_few() } else { Some(points) };
    }
    let first = points.first().copied().unwrap_or_default();
    points.pop_if(|last| last.distance(first) < SAME_POINT);
    if points.len() < 3 {
        return node.refuse(Code::BadValue, "a square needs three different points", "add one, or remove `area`");
    }
    points.push(first);
    Some(points)
}
