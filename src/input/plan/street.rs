//! The streets and squares of a plan file.

use glam::DVec2;

use crate::input::json::Node;
use crate::support::fault::{Code, Source};
use crate::support::limits::plan as limits;

/// The surface of a street that names none.
pub const PAVING: &str = "paving";

/// The other surface that has kerbs and pavements.
pub const ASPHALT: &str = "asphalt";

pub fn is_paved(surface: &str) -> bool {
    [PAVING, ASPHALT].contains(&surface)
}

/// What a list of `points` draws.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    PointOrLine,
    Line,
    Ring,
}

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
    /// Whether the street has steps wherever it climbs at all.
    pub is_steps: bool,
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
    pub fn sort_key(&self) -> (Vec<u64>, Option<String>, String, [bool; 2]) {
        let numbers = self.points.iter().flat_map(|point| point.to_array()).chain([self.width]);
        (numbers.map(f64::to_bits).collect(), self.name.clone(), self.surface.clone(), [self.is_area, self.is_steps])
    }
}

/// Reads one item of `streets`. The file's settings are left for the caller to fill in.
pub fn read(node: &Node) -> Option<Street> {
    let fields = node.object(&["name", "points", "width", "surface", "area", "steps"])?;
    let name = fields.optional("name", Node::name);
    let width = fields.required("width", "5").and_then(|node| node.number(limits::STREET_WIDTH));
    let surface = fields.or("surface", PAVING.into(), Node::lowercase_name);
    let is_steps = fields.or("steps", false, Node::boolean);
    let is_area = fields.or("area", false, Node::boolean);
    let shape = if is_area == Some(true) { Shape::Ring } else { Shape::Line };
    let points = fields.required("points", "[[0, 0], [40, 0]]").and_then(|node| points(&node, shape));
    Some(Street {
        name: name?,
        points: points?,
        width: width?,
        surface: surface?,
        is_area: is_area?,
        is_steps: is_steps?,
        spaced_for: None,
        attribution: None,
        source: node.source(),
    })
}

/// Reads `points`. The last point of a ring is its first.
pub(super) fn points(node: &Node, shape: Shape) -> Option<Vec<DVec2>> {
    /// Points that are nearer than this many metres count as one.
    const SAME_POINT: f64 = 0.01;
    let point = |node: &Node| node.tuple("[x, z]", |node| node.number(limits::POSITION)).map(DVec2::from);
    let mut points = node.at_most(limits::MAX_STREET_POINTS)?.list(point)?;
    points.dedup_by(|next, last| next.distance(*last) < SAME_POINT);
    let first = points.first().copied().unwrap_or_default();
    let (fewest, needs) = match shape {
        Shape::PointOrLine => (1, "a prop needs a point"),
        Shape::Line => (2, "a street or a strip needs two different points"),
        Shape::Ring => {
            points.pop_if(|last| last.distance(first) < SAME_POINT);
            points.push(first);
            (4, "a square or an area needs three different points")
        }
    };
    if points.len() < fewest {
        return node.refuse(Code::BadValue, needs, "add one, as [x, z]");
    }
    Some(points)
}
