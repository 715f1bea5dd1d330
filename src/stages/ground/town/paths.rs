//! Lays the paths that join every door to a street, or to the other doors.
//!
//! The paths make a minimum spanning tree, in which all the streets are one node. Kruskal's algorithm takes the links in
//! order of their straight length, and finds a link's real line only when its turn comes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, Vec3Swizzles};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::lots::Lot;
use super::relief::Relief;
use super::router::Router;
use super::ways::Ways;
use crate::format::json::tile::WayKind;
use crate::input::kit::EARTH;
use crate::input::plan::{self, PAVING};
use crate::stages::ground::plan::Way;
use crate::stages::site::DoorExit;
use crate::support::geometry::{nearest_on_segment, polyline_length};
use crate::support::parallel;
use crate::support::union_find;

/// The width of the path to one door, and that of a path from door to door, in metres.
const DOOR_PATH_WIDTH: f64 = 1.3;
pub const LANE_WIDTH: f64 = 2.2;
/// How far a path may run straight out from its door before it turns, in metres. The longest that is clear is taken.
const STUB_LENGTHS: [f64; 3] = [3.0, 1.2, 0.5];
/// How far beyond its exit a path starts if none of those is clear, in metres.
const MIN_STUB_LENGTH: f64 = 0.06;
/// The farthest that a door looks for a street, in metres. Beyond that it is joined through other doors.
const MAX_STREET_DISTANCE: f64 = 256.0;
/// A metre of a link to a street counts as this much, so that most doors get a path of their own.
const STREET_PREFERENCE: f64 = 0.3;
/// What a link between two doors costs besides its length, in metres.
const DOOR_LINK_COST: f64 = 4.0;
/// A door is given up after this many of its links had no way, as in a closed yard.
const MAX_FAILURES: u8 = 4;
/// The longest path that is paved like its street, in metres.
const MAX_PAVED_LENGTH: f64 = 12.0;
/// The least state of a house whose path is paved.
const MIN_PAVED_STATE: f32 = 0.35;

struct Door<'a> {
    exit: &'a DoorExit,
    state: f32,
    /// The point in front of the door where its links start.
    node: DVec2,
}

/// A possible path from a door.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    /// The link's cost in millimetres. It is an estimate until the link has a line.
    cost: u64,
    from: usize,
    /// The other door, or `None` for the nearest street.
    to: Option<usize>,
    /// The index of the link's line, once that has been found.
    line: Option<usize>,
}

impl Link {
    fn new(from: usize, to: Option<usize>, length: f64) -> Self {
        let metres = if to.is_some() { length + DOOR_LINK_COST } else { length * STREET_PREFERENCE };
        Self { cost: (metres * 1000.0) as u64, from, to, line: None }
    }
}

/// The paths of a town whose `streets` have none yet. `margin` is the least distance from the middle of the body to
/// anything solid.
pub fn to_doors(lots: &[Lot], streets: &Ways, relief: &Relief, margin: f64) -> Vec<Way> {
    let router = Router::new(lots, relief, margin);
    let exits = lots.iter().flat_map(|lot| lot.exterior.doors.iter().map(|exit| (exit, lot.site.plan.look.state)));
    let doors: Vec<Door> =
        parallel::map(exits, |(exit, state)| Door { exit, state, node: stub_end(exit, streets, &router) });
    let on_street = |point: DVec2| {
        let part = streets.nearest(point, MAX_STREET_DISTANCE)?;
        let is_there = part.distance(point) <= 0.0 || streets.is_in_square(point);
        Some(if is_there {
            point
        } else {
            nearest_on_segment(part.ends, point).move_towards(point, part.half_width / 2.0)
        })
    };
    let to_streets = parallel::map(doors.iter().enumerate(), |(index, door)| {
        Some(Link::new(index, None, on_street(door.node)?.distance(door.node)))
    });
    let mut links: BinaryHeap<_> = to_streets.into_iter().flatten().chain(door_links(&doors)).map(Reverse).collect();

    // Each group is named by one of its doors, and the last group is the streets'.
    let mut groups: Vec<usize> = (0..=doors.len()).collect();
    let mut failures = vec![0; doors.len()];
    let mut lines: Vec<Vec<DVec2>> = Vec::new();
    let mut street_lines = vec![Vec::new(); doors.len()];
    let mut lanes = Vec::new();
    while let Some(Reverse(link)) = links.pop() {
        let ends = [link.from, link.to.unwrap_or(doors.len())].map(|end| union_find::root(&mut groups, end));
        let its_doors = || [link.from].into_iter().chain(link.to);
        if ends[0] == ends[1] {
            continue;
        }
        if let Some(line) = link.line.map(|line| std::mem::take(&mut lines[line])) {
            groups[ends[0]] = ends[1];
            match link.to {
                Some(_) => lanes.push(path(line, LANE_WIDTH, EARTH)),
                None => street_lines[link.from] = line,
            }
        } else if its_doors().all(|door| failures[door] < MAX_FAILURES) {
            let start = doors[link.from].node;
            let goal_from = |point| match link.to {
                Some(to) => doors[to].node,
                None => on_street(point).or_else(|| on_street(start)).unwrap_or(start),
            };
            match router.route(start, &goal_from) {
                Some(line) => {
                    links.push(Reverse(Link {
                        line: Some(lines.len()),
                        ..Link::new(link.from, link.to, polyline_length(&line))
                    }));
                    lines.push(line);
                }
                None => its_doors().for_each(|door| failures[door] += 1),
            }
        }
    }
    doors.iter().zip(street_lines).map(|(door, line)| door_path(door, line, streets)).chain(lanes).collect()
}

/// The point to which a path runs straight out from a door. It stops at a street, if it meets one.
fn stub_end(door: &DoorExit, streets: &Ways, router: &Router) -> DVec2 {
    let at = |distance: f64| door.street_edge[0].midpoint(door.street_edge[1]).xz() + door.outward * distance;
    let to_street = streets.nearest(door.exit, STUB_LENGTHS[0]).map_or(f64::MAX, |part| part.distance(door.exit));
    let mut ends = STUB_LENGTHS.into_iter().filter(|&length| length < to_street.max(0.0) + 1.0).map(at);
    ends.find(|&end| router.is_clear([at(MIN_STUB_LENGTH), end])).unwrap_or(at(MIN_STUB_LENGTH))
}

/// The links between neighbouring doors. A Delaunay triangulation holds every edge of the minimum spanning tree.
fn door_links(doors: &[Door]) -> Vec<Link> {
    let mut triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut door_at = Vec::new();
    let mut pairs = Vec::new();
    for (index, door) in doors.iter().enumerate() {
        let point = spade::mitigate_underflow(Point2::new(door.node.x, door.node.y));
        let Ok(vertex) = triangulation.insert(point) else { continue };
        match door_at.get(vertex.index()) {
            Some(&twin) => pairs.push([twin, index]),
            None => door_at.push(index),
        }
    }
    pairs.extend(triangulation.undirected_edges().map(|edge| edge.vertices().map(|vertex| door_at[vertex.index()])));
    pairs.into_iter().map(|[a, b]| Link::new(a.min(b), Some(a.max(b)), doors[a].node.distance(doors[b].node))).collect()
}

/// The path from a door to its node, and on along `line` if that leads to a street.
fn door_path(door: &Door, line: Vec<DVec2>, streets: &Ways) -> Way {
    let street = line.last().and_then(|&end| streets.nearest(end, MAX_STREET_DISTANCE));
    let joins_paving = street.is_some_and(|part| plan::is_paved(&streets.all()[part.way].surface));
    let is_paved = joins_paving
        && (polyline_length(&line) < 1.0
            || (polyline_length(&line) < MAX_PAVED_LENGTH && door.state >= MIN_PAVED_STATE));
    let points = [door.exit.start, door.node].into_iter().chain(line).collect();
    path(points, DOOR_PATH_WIDTH, if is_paved { PAVING } else { EARTH })
}

fn path(mut points: Vec<DVec2>, width: f64, surface: &str) -> Way {
    points.dedup();
    Way { kind: WayKind::Path, name: None, width, surface: surface.into(), is_steps: false, points }
}
