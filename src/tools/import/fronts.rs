//! Finds the walls that a building turns to its streets. The grid is laid along those, so that any misfit goes to the back.

use glam::DVec2;

use super::outline::{Bearing, Outline};
use super::roads::RoadSegment;
use crate::support::geometry::nearest_on_segment;
use crate::support::grid::{Axis, Side};
use crate::support::sorted::StableSort;
use crate::tools::town_plans::placement::Pose;

/// The farthest road that a building has a front to, in metres.
pub const MAX_ROAD_DISTANCE: f64 = 50.0;
/// The farthest road that a building on a corner has a second front to, in metres.
const MAX_SECOND_DISTANCE: f64 = 12.0;
/// The shortest wall that can be a front, in metres.
const MIN_LENGTH: f64 = 1.5;
/// A wall faces a road if the cosine between its normal and the way to the road is over this.
const MIN_FACING: f64 = 0.6;
/// A wall runs along the grid if its normal has more than this on one axis.
const MIN_ALIGNMENT: f64 = 0.94;
/// How many metres farther away a footpath counts as than a road does.
const FOOTPATH_COST: f64 = 4.0;
/// How many metres nearer a wall counts as for each metre of its length, up to [`LONG_WALL`]. A house's front is its
/// main wall, and not that of a bay.
const LENGTH_BONUS: f64 = 0.4;
const LONG_WALL: f64 = 12.0;
/// How far from a wall its two sides are sampled, in metres.
const PROBE: f64 = 0.2;
/// The farthest that a house's front may be from the mapped one, in metres.
pub const MAX_MISS: f64 = 0.5;
/// The most degrees by which a house is turned from its longest walls to its front.
const MAX_TURN: f64 = 10.0;

/// A wall of an outline that faces a road.
#[derive(Clone, Copy)]
pub struct StreetWall {
    ends: [DVec2; 2],
    outward: DVec2,
    /// The distance to the road's edge, in metres.
    distance: f64,
    cost: f64,
}

/// A street wall that runs along a grid, in the coordinates of that grid.
#[derive(Clone, Copy)]
pub struct Front {
    pub side: Side,
    pub middle: DVec2,
    /// The place along the front's axis of the line that it shares with its neighbours.
    pub line: f64,
    /// The distance to the road's edge, in metres.
    pub distance: f64,
}

impl Front {
    /// The index, in a `DVec2`, of the axis that the front faces along.
    pub fn axis(self) -> usize {
        usize::from(self.side.axis() == Axis::Z)
    }

    /// How far a point lies in front of the wall, in metres.
    pub fn depth_of(self, point: DVec2) -> f64 {
        (point - self.middle).dot(self.side.direction().as_dvec2())
    }
}

/// The walls of an outline that face one of the `roads`, with the likeliest front first.
pub fn street_walls(outline: &Outline, roads: &[RoadSegment], neighbours: &[&Outline]) -> Vec<StreetWall> {
    let street_wall = |ends @ [from, to]: [DVec2; 2]| {
        let middle = from.midpoint(to);
        let normal = (to - from).normalize().perp();
        let outward = if outline.contains(middle + normal * PROBE) { -normal } else { normal };
        let way_to = |road: &RoadSegment| nearest_on_segment(road.ends, middle) - middle;
        let cost_of =
            |road: &RoadSegment| way_to(road).length() + if road.tags.is_footpath { FOOTPATH_COST } else { 0.0 };
        let faced = roads.iter().filter(|road| way_to(road).normalize_or_zero().dot(outward) > MIN_FACING);
        let road = faced.min_by(|a, b| cost_of(a).total_cmp(&cost_of(b)))?;
        let is_hidden =
            |depth: f64| [outline].iter().chain(neighbours).any(|other| other.contains(middle + outward * depth));
        let distance = way_to(road).length() - road.tags.width / 2.0;
        let cost = cost_of(road) - LENGTH_BONUS * from.distance(to).min(LONG_WALL);
        let is_open = !is_hidden(2.0 * PROBE) && !is_hidden(distance.max(4.0 * PROBE) / 2.0);
        (is_open && distance < MAX_ROAD_DISTANCE).then_some(StreetWall { ends, outward, distance, cost })
    };
    let long_enough = outline.edges().filter(|[from, to]| from.distance(*to) >= MIN_LENGTH);
    let mut walls = Vec::from_iter(long_enough.filter_map(street_wall));
    walls.stable_sort_by(|a, b| a.cost.total_cmp(&b.cost));
    walls
}

/// The bearing of a free-standing house. It is that of its front, if the ends of the front would otherwise be off the line.
pub fn bearing(of_outline: Bearing, walls: &[StreetWall]) -> Bearing {
    let Some(&StreetWall { ends: ends @ [from, to], .. }) = walls.first() else { return of_outline };
    let of_front = Bearing::of_wall(ends);
    let slant = of_outline.pose().to_local(to - from).abs().min_element();
    if slant > MAX_MISS && of_front.is_within(of_outline, MAX_TURN) { of_front } else { of_outline }
}

/// The main front among the `walls` that run along a frame, and then any second one at right angles to it.
pub fn in_frame(walls: &[StreetWall], frame: Pose) -> Vec<Front> {
    let mut fronts: Vec<Front> = Vec::new();
    for wall in walls {
        let outward = frame.at(DVec2::ZERO).to_local(wall.outward);
        let Some(side) = Side::ALL.into_iter().find(|side| side.direction().as_dvec2().dot(outward) > MIN_ALIGNMENT)
        else {
            continue;
        };
        let is_new = fronts.iter().all(|front| front.side.axis() != side.axis());
        if is_new && (fronts.is_empty() || wall.distance < MAX_SECOND_DISTANCE) {
            let middle = frame.to_local(wall.ends[0].midpoint(wall.ends[1]));
            fronts.push(Front {
                side,
                middle,
                distance: wall.distance,
                line: if side.axis() == Axis::Z { middle.y } else { middle.x },
            });
        }
    }
    fronts
}

/// Brings the fronts of a terrace that are nearly in line onto one line. None moves by more than half of [`MAX_MISS`].
pub fn line_up(mut fronts: Vec<&mut Front>) {
    let place = |front: &Front| front.middle[front.axis()];
    fronts.stable_sort_by(|a, b| a.side.cmp(&b.side).then(place(a).total_cmp(&place(b))));
    let mut rest = &mut fronts[..];
    while let Some(first) = rest.first().map(|front| **front) {
        let count = rest
            .iter()
            .take_while(|front| front.side == first.side && place(front) - place(&first) <= MAX_MISS)
            .count();
        let (in_line, later) = rest.split_at_mut(count.max(1));
        let line = place(&first).midpoint(place(in_line[in_line.len() - 1]));
        for front in in_line {
            front.line = line;
        }
        rest = later;
    }
}
