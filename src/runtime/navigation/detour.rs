//! Finds a way round the obstacles between two points that are in the same room, or are both outdoors.
//!
//! The search is A* over a visibility graph. Its nodes are points where a path may turn, and two nodes are joined if
//! sphere casts show that the body can walk straight between them. Outdoors, the ground tiles' navigation mesh is used
//! instead, if it is loaded and the body fits it.

use glam::{DVec3, Vec3};

use super::mesh;
use crate::format::shapes::Aabb;
use crate::runtime::cast::{Cast, DoorLeaves};
use crate::runtime::{House, Room, Shape, Struck, World};

/// The number of nodes that a search expands before it gives up.
const MAX_EXPANSIONS: usize = 400;
/// The clearances, in metres, that a body keeps from the corners of a house, in the order in which they are tried. The
/// first clears plinths and doorsteps, and the second finds the alleys that are too narrow for the first.
const CORNER_CLEARANCES: [f32; 2] = [0.55, 0.15];
/// The distance from the path over a flight of doorsteps to the flight's rails, in metres.
const FLIGHT_HALF_WIDTH: f32 = 0.55;
/// A line outdoors that is longer than this many metres is tested in segments, so that the casts follow the ground.
const MAX_SEGMENT_LENGTH: f64 = 8.0;
/// The limit on the number of segments in one line. A line that would need more gets longer segments.
const MAX_SEGMENTS: f64 = 256.0;
/// The sides from which a goal can be approached. They are needed for a goal that lies nearer a wall than a body can
/// get.
const APPROACH_SIDES: [DVec3; 4] = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z];
/// The distance from a goal to each of its approach points, in radii of the body.
const APPROACH_DISTANCE: f64 = 1.5;

/// The index of the start among a search's nodes.
const START: usize = 0;
/// The index of the goal among a search's nodes.
const GOAL: usize = 1;

/// A point where the path may turn.
struct Node {
    point: DVec3,
    /// The length of the shortest known way from the start to this node. It is infinite until a way is found.
    cost: f64,
    /// The index of the node before this one on that way.
    previous: usize,
    /// Whether the search has expanded this node.
    is_closed: bool,
}

impl Node {
    fn unreached(point: DVec3) -> Self {
        Self { point, cost: f64::INFINITY, previous: START, is_closed: false }
    }
}

/// The space that a search runs in.
#[derive(Clone, Copy)]
enum Space<'w> {
    Room(Room<'w>),
    /// The outdoors, where paths turn `clearance` metres clear of the corners of houses.
    Outdoors {
        clearance: f32,
    },
}

impl World {
    /// The waypoints that lead between two points, without those two points themselves. The list is empty if the way is
    /// straight. Returns `None` if no way is found.
    pub(super) fn detour(&self, from: DVec3, to: DVec3, shape: Shape) -> Option<Vec<DVec3>> {
        match self.room_at(from).filter(|&room| self.room_at(to) == Some(room)) {
            Some(room) => self.search_detour(from, to, shape, Space::Room(room)).or_else(|| {
                // Fall back on the navigation mesh. It covers the stairs, and finds the nearest floor to a goal that
                // lies inside furniture.
                let path = mesh::path_between(room, from, room, to)?;
                path.doors.is_empty().then_some(path.waypoints)
            }),
            None if self.has_ground_for(shape) => {
                self.ground_path(self.snap_to_ground(from)?, self.snap_to_ground(to)?)
            }
            None => CORNER_CLEARANCES
                .into_iter()
                .find_map(|clearance| self.search_detour(from, to, shape, Space::Outdoors { clearance })),
        }
    }

    /// Whether ground tiles are loaded whose navigation mesh is wide enough for a body.
    fn has_ground_for(&self, shape: Shape) -> bool {
        self.terrain.tiles.first().is_some_and(|tile| shape.radius() as f32 <= tile.navmesh.data.body[0])
    }

    /// Runs the A* search. Outdoors, the nodes round a house are added only once that house has blocked a line.
    fn search_detour(&self, from: DVec3, to: DVec3, shape: Shape, space: Space) -> Option<Vec<DVec3>> {
        let mut nodes = vec![Node { cost: 0.0, ..Node::unreached(from) }, Node::unreached(to)];
        let approach_distance = APPROACH_DISTANCE * shape.radius();
        nodes.extend(APPROACH_SIDES.map(|side| Node::unreached(to + side * approach_distance)));
        let approaches = GOAL + 1..nodes.len();
        if let Space::Room(room) = space {
            nodes.extend(turning_points_in(room).map(Node::unreached));
        }
        let is_outdoors = matches!(space, Space::Outdoors { .. });
        let mut houses_met = Vec::new();

        for _ in 0..MAX_EXPANSIONS {
            let estimate = |&index: &usize| nodes[index].cost + nodes[index].point.distance(to);
            let open = (0..nodes.len()).filter(|&index| !nodes[index].is_closed && nodes[index].cost.is_finite());
            let current = open.min_by(|a, b| estimate(a).total_cmp(&estimate(b)))?;
            if current == GOAL {
                return Some(trace_back(&nodes));
            }
            nodes[current].is_closed = true;
            // This is not a `for` loop, because the list of nodes can grow on the way.
            let mut next = GOAL;
            while next < nodes.len() {
                let cost = nodes[current].cost + nodes[current].point.distance(nodes[next].point);
                if cost < nodes[next].cost.min(nodes[GOAL].cost) {
                    // From an approach point the body need only reach the goal with a ray, and need not fit there.
                    let radius = if next == GOAL && approaches.contains(&current) { 0.0 } else { shape.radius() };
                    match self.obstruction(nodes[current].point, nodes[next].point, shape, radius, is_outdoors) {
                        None => {
                            nodes[next].cost = cost;
                            nodes[next].previous = current;
                        }
                        Some(house) => {
                            if let Space::Outdoors { clearance } = space
                                && !houses_met.contains(&house)
                            {
                                houses_met.push(house);
                                nodes.extend(self.turning_points_round(house, shape, clearance).map(Node::unreached));
                            }
                        }
                    }
                }
                next += 1;
            }
        }
        None
    }

    /// The points where a path may turn outside a house: on the ground off its corners, and along its flights of steps.
    fn turning_points_round(&self, house: House, shape: Shape, clearance: f32) -> impl Iterator<Item = DVec3> {
        let corners = outer_corners(house, shape, clearance).filter(|&corner| self.room_at(corner).is_none());
        let onto_ground =
            |point: DVec3| self.height_map().map_or(point, |map| point.with_y(map.height(point.x, point.z)));
        corners.map(onto_ground).chain(flights(house).flatten())
    }

    /// The house that a body would hit, at the height of its knees or its head, if it walked straight between two
    /// points.
    ///
    /// The test casts spheres of the given `radius`. It ignores doors, since they can be opened.
    fn obstruction(&self, from: DVec3, to: DVec3, shape: Shape, radius: f64, is_outdoors: bool) -> Option<House<'_>> {
        let [from_clearance, to_clearance] = [from, to].map(|end| self.terrain.clearance(end));
        let follows_ground = is_outdoors && from_clearance.is_finite() && to_clearance.is_finite();
        let segments =
            if follows_ground { (from.distance(to) / MAX_SEGMENT_LENGTH).ceil().clamp(1.0, MAX_SEGMENTS) } else { 1.0 };
        // Each segment starts on the straight line, lifted or lowered so that its clearance lies between those of the
        // ends.
        let segment_start = |index: u32| {
            let fraction = f64::from(index) / segments;
            let point = from.lerp(to, fraction);
            let wanted_clearance = from_clearance + (to_clearance - from_clearance) * fraction;
            let lift = wanted_clearance - self.terrain.clearance(point);
            if follows_ground && lift.is_finite() { point + DVec3::Y * lift } else { point }
        };
        let knee_height = shape.radius() + shape.step();
        let head_height = shape.height() - shape.radius();
        (0..segments as u32).find_map(|segment| {
            let start = segment_start(segment);
            let end = segment_start(segment + 1);
            let direction = (end - start).try_normalize()?;
            let reach = start.distance(end);
            [knee_height, head_height].into_iter().find_map(|height| {
                let cast = Cast { from: start + DVec3::Y * height, direction, reach, radius };
                match self.cast_on_houses(cast, DoorLeaves::Ignore)?.struck {
                    Struck::Solid { house, .. } => Some(house),
                    _ => None,
                }
            })
        })
    }
}

/// The points of the nodes between the start and the goal, in order, once the search has reached the goal.
fn trace_back(nodes: &[Node]) -> Vec<DVec3> {
    let mut waypoints = Vec::new();
    let mut index = nodes[GOAL].previous;
    while index != START {
        waypoints.push(nodes[index].point);
        index = nodes[index].previous;
    }
    waypoints.reverse();
    waypoints
}

/// The points where a path may turn in a room: those on its portals' paths, its stand, and the corners of its free
/// floor.
fn turning_points_in(room: Room<'_>) -> impl Iterator<Item = DVec3> {
    let on_portal_paths = room.placed_portals().iter().flat_map(|portal| portal.path.iter().copied());
    on_portal_paths.filter(move |&point| room.contains(point)).chain([room.stand()]).chain(mesh::floor_corners(room))
}

/// The path over each flight of steps that leads down from one of a house's street doors.
fn flights(house: House<'_>) -> impl Iterator<Item = Vec<DVec3>> {
    house.doorsteps().map(|(.., path)| path).filter(|path| path.len() > 1)
}

/// A point off each corner of each ground-floor room and each flight of steps, where a body is `clearance` metres
/// clear.
fn outer_corners(house: House<'_>, shape: Shape, clearance: f32) -> impl Iterator<Item = DVec3> {
    let rooms = house.placed().rooms.iter().map(move |&room| &house.cell.data.rooms[room]);
    let room_bounds = rooms.filter(|room| room.storey == 0).map(|room| room.bounds);
    let flight_bounds = flights(house).map(move |path| {
        Aabb::around(path.into_iter().map(|point| house.pose().to_local(point))).grown(FLIGHT_HALF_WIDTH)
    });
    room_bounds.chain(flight_bounds).flat_map(move |bounds| {
        let Aabb { min, max } = bounds.grown(clearance + shape.radius() as f32);
        let corners = [(min.x, min.z), (min.x, max.z), (max.x, min.z), (max.x, max.z)];
        corners.map(|(x, z)| house.pose().to_world(Vec3::new(x, 0.0, z)))
    })
}
