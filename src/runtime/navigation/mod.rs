//! Path finding.
//!
//! There are two searches. [`World::find_path`] uses each house's navigation mesh, and so suits only the body that the
//! town was baked for. [`World::route`] goes from portal to portal, for a body of any size. Outdoors, both follow the
//! meshes of the ground tiles. In a world with no tiles, they use `detour` to get round the houses.

mod detour;
mod funnel;
mod ground_search;
mod mesh;
mod nearest;
mod outdoors;
mod route;
mod search;

use glam::DVec3;

use ground_search::Regions;
pub use route::{Leg, Route};

use super::space::Bounds;
use super::{DoorId, House, Point, Room, World};

/// A path on the navigation mesh, from [`World::find_path`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// Points on the floor to walk straight between. The last is the nearest point to the goal where the body can
    /// stand.
    pub waypoints: Vec<DVec3>,
    /// The doors on the way, in order. None of them is locked shut.
    pub doors: Vec<DoorId>,
}

impl Path {
    /// The distance along the path from its first waypoint to its last, in metres.
    pub fn length(&self) -> f64 {
        self.waypoints.array_windows().map(|[from, to]| from.distance(*to)).sum()
    }
}

impl World {
    /// Finds a short path between two points, round the furniture and up and down the stairs.
    ///
    /// The path is for the body that the town was baked for: see [`House::baked_shape`]. For a body of another size,
    /// use [`route`](Self::route). A point in a room is moved to the nearest place in that room where the body can
    /// stand.
    ///
    /// If any [ground tiles](Self::load_ground) are loaded, the path outdoors keeps to them, and leads round their props
    /// and their steep ground. With no tiles, it leads round the houses, but not round steep terrain.
    ///
    /// Returns `None` if locked doors, narrow places or missing tiles leave no way.
    pub fn find_path(&self, from: impl Point, to: impl Point) -> Option<Path> {
        let from = from.to_dvec3();
        let to = to.to_dvec3();
        if !from.is_finite() || !to.is_finite() {
            return None;
        }
        let start_room = self.room_at(from);
        let goal_room = self.room_at(to);

        // Between two rooms of one house, stay indoors if there is a way.
        if let Some((start_room, goal_room)) = start_room.zip(goal_room)
            && start_room.house() == goal_room.house()
            && let Some(path) = mesh::path_between(start_room, from, goal_room, to)
        {
            return Some(path);
        }

        // Otherwise pair each way out to the street with each way in, and try the most direct pairs first.
        let ways_out = self.paths_to_street(start_room, from);
        let mut ways_in = self.paths_to_street(goal_room, to);
        for way_in in &mut ways_in {
            way_in.waypoints.reverse();
            way_in.doors.reverse();
        }
        let mut journeys: Vec<Journey> =
            ways_out.iter().flat_map(|way_out| ways_in.iter().map(move |way_in| Journey { way_out, way_in })).collect();
        journeys.sort_by(|a, b| a.min_length().total_cmp(&b.min_length()));

        let any_house = start_room.or(goal_room).map(Room::house).or(self.houses().next());
        let shape = any_house.and_then(House::baked_shape).unwrap_or_default();
        let mut regions = Regions::default();
        journeys.into_iter().find_map(|journey| {
            let [street_start, street_end] = journey.street_ends();
            if self.terrain.tiles.is_empty() {
                let waypoints = self.detour(street_start, street_end, shape)?;
                return Some(journey.join(Path { waypoints, doors: Vec::new() }));
            }
            let street = self.path_over_ground(street_start, street_end, &mut regions)?;
            // A goal on open ground may lie in a prop, so the path ends at the nearest point of the mesh instead.
            let way_in = if street_end == to { &Path::default() } else { journey.way_in };
            Some(Journey { way_in, ..journey }.join(street))
        })
    }

    /// The paths from a point to the street: one by each street door that can be reached from `room`. A point that is in
    /// no room and on no steps is on the street already, and its one path is just that point.
    fn paths_to_street(&self, room: Option<Room>, point: DVec3) -> Vec<Path> {
        if let Some(room) = room {
            return mesh::paths_to_exits(room, point);
        }
        let mut near = self.houses_near(Bounds::at(point).grown(DVec3::ONE)).filter(|_| !self.terrain.tiles.is_empty());
        let off_steps = near.find_map(|(cell, index)| mesh::path_off_steps(House { cell, index }, point));
        vec![off_steps.unwrap_or(Path { waypoints: vec![point], doors: Vec::new() })]
    }
}

/// The two ends of a path that goes by the street. The part between them has yet to be found.
#[derive(Clone, Copy)]
struct Journey<'a> {
    /// The path from the start to the street.
    way_out: &'a Path,
    /// The path from the street to the goal.
    way_in: &'a Path,
}

impl Journey<'_> {
    fn street_ends(self) -> [DVec3; 2] {
        [self.way_out.waypoints[self.way_out.waypoints.len() - 1], self.way_in.waypoints[0]]
    }

    /// The length that the whole path has if the street can be crossed in a straight line.
    fn min_length(self) -> f64 {
        let [street_start, street_end] = self.street_ends();
        self.way_out.length() + street_start.distance(street_end) + self.way_in.length()
    }

    /// Joins the two ends into one path, with `street` between them.
    fn join(self, street: Path) -> Path {
        let mut waypoints = [&self.way_out.waypoints[..], &street.waypoints, &self.way_in.waypoints].concat();
        waypoints.dedup();
        Path { waypoints, doors: [&self.way_out.doors[..], &street.doors, &self.way_in.doors].concat() }
    }
}
