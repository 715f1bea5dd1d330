//! Ranks the walls where an imported house's door may go. A good wall is free, and faces the nearest road.
//!
//! Each wall gets a cost, which is counted in metres of walking to a road.

use glam::DVec2;

use super::geojson::Feature;
use super::projection::{MAX_DISTANCE, Projection};
use super::streets::RoadTags;
use crate::stages::site::Site;
use crate::support::geometry::{BucketGrid, Extent, nearest_on_segment, split_segment};
use crate::support::grid::{Edge, Side};
use crate::support::sorted::StableSort;
use crate::tools::town_plans::draft::HouseDraft;
use crate::tools::town_plans::finish::drop_to_ground;
use crate::tools::town_plans::placement::OccupiedGround;

/// A road that is more metres than this from a house has no effect on its door.
const MAX_ROAD_DISTANCE: f64 = 150.0;
/// The greatest length, in metres, of a road segment in the index.
const MAX_SEGMENT_LENGTH: f64 = 30.0;
/// The metres by which a road segment's extent is grown, so that the extent always has an area.
const SEGMENT_MARGIN: f64 = 0.5;

/// The cost of a wall that faces along the road instead of toward it. A wall that faces away costs twice this.
const SIDEWAYS_COST: f64 = 12.0;
/// The cost of each metre from the door down to the ground.
const DROP_COST: f64 = 8.0;
/// The cost of a wall that does not face south, where no road is near.
const NOT_SOUTH_COST: f64 = 0.4;
/// The cost of each square by which the wall is longer on one side of the door than on the other.
const OFF_CENTRE_COST: f64 = 0.2;
/// The bonus for each square of wall beside the door, up to [`MAX_BONUS_SQUARES`].
const LONG_WALL_BONUS: f64 = 0.5;
const MAX_BONUS_SQUARES: f64 = 3.0;
/// The width, in metres, of the ground that must be clear in front of a door.
const CLEARANCE_WIDTH: f64 = 1.6;
/// Depths of clear ground in front of a door, in metres, each with its cost. A door needs at least the last depth.
const CLEARANCE_COSTS: [(f64, f64); 4] = [(9.0, 0.0), (4.0, 1.0), (2.5, 8.0), (1.6, 40.0)];

/// A spatial index of road segments, in the world's coordinates.
pub struct Roads(BucketGrid<[DVec2; 2]>);

impl Roads {
    /// Indexes the lines of the features, and the rings of their polygons.
    pub fn new(features: &[Feature<RoadTags>], projection: Projection) -> Self {
        let mut roads = Self(BucketGrid::default());
        for line in features.iter().flat_map(|road| road.lines.iter().chain(road.polygons.iter().flatten())) {
            roads.add(&Vec::from_iter(line.iter().map(|&point| projection.project(point))));
        }
        roads
    }

    /// Adds a road in short segments, so that a long road is found only where it runs.
    fn add(&mut self, line: &[DVec2]) {
        // A stray point far outside the world would make a great many segments.
        let is_near = |point: &DVec2| point.abs().max_element() < 4.0 * MAX_DISTANCE;
        for &segment in line.array_windows().filter(|ends| ends.iter().all(is_near)) {
            for ends in split_segment(segment, MAX_SEGMENT_LENGTH) {
                self.0.add(Extent::around(ends).grown(SEGMENT_MARGIN), ends);
            }
        }
    }

    /// The segments within [`MAX_ROAD_DISTANCE`] of a point along both axes.
    pub fn near(&self, point: DVec2) -> Vec<[DVec2; 2]> {
        self.0.within(Extent::around([point]).grown(MAX_ROAD_DISTANCE)).copied().collect()
    }
}

/// The roads and the houses that a door must take into account.
pub struct Surroundings<'a> {
    pub roads: &'a Roads,
    pub built: &'a OccupiedGround,
    /// The side of a grid square, in metres.
    pub square_size: f64,
}

impl Surroundings<'_> {
    /// The walls where a house's door may go, best first.
    pub fn door_candidates(&self, draft: &HouseDraft, site: &Site) -> Vec<Edge> {
        let roads = self.roads.near(draft.pose.origin);
        let free_walls = site.plan.massing.outline_edges(0).filter(|wall| !site.blind.contains(wall));
        let mut walls: Vec<(f64, Edge)> =
            free_walls.filter_map(|wall| Some((self.cost(draft, site, &roads, wall)?, wall))).collect();
        walls.stable_sort_by(|a, b| a.0.total_cmp(&b.0));
        walls.into_iter().map(|(_, wall)| wall).collect()
    }

    /// The cost of a door on one wall. It is `None` if another house stands too close in front of the wall.
    fn cost(&self, draft: &HouseDraft, site: &Site, roads: &[[DVec2; 2]], door: Edge) -> Option<f64> {
        let pose = draft.pose;
        let is_clear = |depth| self.built.is_free(pose.ground_in_front(door, self.square_size, CLEARANCE_WIDTH, depth));
        let (_, clearance_cost) = CLEARANCE_COSTS.into_iter().find(|&(depth, _)| is_clear(depth))?;

        // Count the squares for which the wall runs on to each side of the door.
        let [before, after] = [door.side.previous(), door.side.next()].map(|side| {
            let walls = (1..).map(|steps| door.square.steps(side, steps).edge(door.side));
            walls.take_while(|&wall| site.plan.massing.is_on_outline(0, wall)).count() as f64
        });

        // The way to a road is measured from the middle of the whole wall, so that the door keeps out of corners.
        let wall_middle = door.middle().as_dvec2() + door.side.next().direction().as_dvec2() * (after - before) / 2.0;
        let wall_middle = pose.to_world(wall_middle * self.square_size);
        let outward = pose.turn(door.side.direction().as_dvec2());
        let cost_of_road = |&road: &[DVec2; 2]| {
            let way = nearest_on_segment(road, wall_middle) - wall_middle;
            way.length() + SIDEWAYS_COST * (1.0 - way.normalize_or_zero().dot(outward))
        };
        let cost_without_road = if door.side == Side::South { 0.0 } else { NOT_SOUTH_COST };
        let road_cost = roads.iter().map(cost_of_road).reduce(f64::min).unwrap_or(cost_without_road);

        let drop_cost = DROP_COST * drop_to_ground(site, door, self.square_size);
        let off_centre_cost = OFF_CENTRE_COST * (after - before).abs();
        let long_wall_bonus = LONG_WALL_BONUS * (before + after).min(MAX_BONUS_SQUARES);
        Some(clearance_cost + drop_cost + road_cost + off_centre_cost - long_wall_bonus)
    }
}
