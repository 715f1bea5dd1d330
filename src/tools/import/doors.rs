//! Ranks the walls where an imported house's door may go. A good wall is free, and faces the nearest road.
//!
//! Each wall gets a cost, which is counted in metres of walking to a road.

use glam::DVec2;

use super::buildings::Building;
use super::roads::{RoadSegment, Roads};
use crate::stages::site::Site;
use crate::support::geometry::{Extent, nearest_on_segment};
use crate::support::grid::{Edge, Side};
use crate::support::sorted::StableSort;
use crate::tools::town_plans::draft::HouseDraft;
use crate::tools::town_plans::finish::{DoorWishes, drop_to_ground};
use crate::tools::town_plans::placement::OccupiedGround;

/// A road that is more metres than this from a house has no effect on its door.
const MAX_ROAD_DISTANCE: f64 = 150.0;
/// Roads are sought this near first, in metres, since most houses have one close by.
const NEAR_ROAD_DISTANCE: f64 = 30.0;
/// The farthest that a door is put from its mapped entrance, in squares.
pub const MAX_ENTRANCE_OFFSET: f64 = 1.5;
/// The least distance between two doors of one house, in squares.
const MIN_DOOR_SPACING: f32 = 1.5;
/// The most mapped entrances of one building that become doors.
const MAX_ENTRANCES: usize = 12;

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

/// The roads and the houses that a door must take into account.
pub struct Surroundings<'a> {
    pub roads: &'a Roads<'a>,
    pub built: &'a OccupiedGround,
    /// The side of a grid square, in metres.
    pub square_size: f64,
}

impl Surroundings<'_> {
    /// The roads that may have an effect on a building's door.
    pub fn roads_near(&self, extent: Extent) -> Vec<RoadSegment<'_>> {
        let found =
            [NEAR_ROAD_DISTANCE, MAX_ROAD_DISTANCE].into_iter().map(|reach| self.roads.within(extent.grown(reach)));
        found.into_iter().find(|roads| !roads.is_empty()).unwrap_or_default()
    }

    /// The walls for a house's doors. The mapped entrances come first, and then the walls that face a road.
    pub fn door_wishes(&self, building: &Building, draft: &HouseDraft, site: &Site) -> DoorWishes {
        let roads = self.roads_near(building.whole.outline.extent);
        let free_walls = site.plan.massing.outline_edges(0).filter(|wall| !site.blind.contains(wall));
        let mut walls: Vec<(f64, Edge)> =
            free_walls.filter_map(|wall| Some((self.cost(draft, site, &roads, wall)?, wall))).collect();
        walls.stable_sort_by(|a, b| a.0.total_cmp(&b.0));
        let walls = Vec::from_iter(walls.into_iter().map(|(_, wall)| wall));

        let near = |point: DVec2| {
            let distance =
                |wall: &Edge| wall.middle().as_dvec2().distance(draft.pose.to_local(point) / self.square_size);
            let mut near = Vec::from_iter(walls.iter().copied().filter(|wall| distance(wall) <= MAX_ENTRANCE_OFFSET));
            near.stable_sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            near
        };
        let mut entrances =
            building.entrances.iter().map(|entrance| near(entrance.points[0])).filter(|walls| !walls.is_empty());
        let at_main = entrances.next().unwrap_or_default();
        let mut others: Vec<Edge> = Vec::new();
        for wall in entrances.take(MAX_ENTRANCES - 1).map(|walls| walls[0]) {
            if at_main
                .iter()
                .take(1)
                .chain(&others)
                .all(|door| door.middle().distance(wall.middle()) >= MIN_DOOR_SPACING)
            {
                others.push(wall);
            }
        }
        let rest = walls.iter().copied().filter(|wall| !at_main.contains(wall));
        DoorWishes { main: at_main.iter().copied().chain(rest).collect(), others }
    }

    /// The cost of a door on one wall. It is `None` if another house stands too close in front of the wall.
    fn cost(&self, draft: &HouseDraft, site: &Site, roads: &[RoadSegment], door: Edge) -> Option<f64> {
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
        let cost_of_road = |road: &RoadSegment| {
            let way = nearest_on_segment(road.ends, wall_middle) - wall_middle;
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
