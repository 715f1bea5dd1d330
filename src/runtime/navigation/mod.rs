//! Paths on the navigation mesh. Each house has its own, and outdoors a path goes round the houses.

mod funnel;
mod search;

use glam::{DVec3, Vec3};

use super::{DoorId, House, Point, Room, RoomId, Shape, World};
use crate::format::sidecar::Walkway;
use search::{Foothold, Walk};

/// A way for the body that the town was baked for.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// Points on the floor to walk straight between. The last is the nearest to the goal that the body can stand.
    pub waypoints: Vec<DVec3>,
    /// The doors on the way, in order. None is locked.
    pub doors: Vec<DoorId>,
}

impl Path {
    /// Metres from its first waypoint to its last.
    pub fn length(&self) -> f64 {
        self.waypoints.array_windows().map(|[from, to]| from.distance(*to)).sum()
    }
}

impl World {
    /// A short way between two points, round the furniture and up the stairs. A point in a room counts as the nearest
    /// in that room that the body can stand on. `None` if locked doors or narrow places leave no way.
    ///
    /// Outdoors it leads round the houses, but not round steep terrain. It is also `None` if the search finds no way
    /// round them, as into a closed yard.
    pub fn find_path(&self, from: impl Point, to: impl Point) -> Option<Path> {
        let (from, to) = (from.to_dvec3(), to.to_dvec3());
        if !from.is_finite() || !to.is_finite() {
            return None;
        }
        let [start, goal] = [from, to].map(|point| self.room_at(point).map(|room| (room, point)));
        let within = start.zip(goal).filter(|(start, goal)| start.0.house() == goal.0.house());
        if let Some(path) = within.and_then(|(start, goal)| start.0.house().walk(foothold(start)?, foothold(goal)?)) {
            return Some(path);
        }
        let outdoors = |point| vec![Path { waypoints: vec![point], doors: Vec::new() }];
        let (ways_out, mut ways_in) = (start.map_or(outdoors(from), ways_out), goal.map_or(outdoors(to), ways_out));
        for way in &mut ways_in {
            way.waypoints.reverse();
            way.doors.reverse();
        }
        let pairs = ways_out.iter().flat_map(|out| ways_in.iter().map(move |back| (out, back)));
        let street = |(out, back): &(&Path, &Path)| [out.waypoints[out.waypoints.len() - 1], back.waypoints[0]];
        let length =
            |pair: &(&Path, &Path)| pair.0.length() + street(pair)[0].distance(street(pair)[1]) + pair.1.length();
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_by(|a, b| length(a).total_cmp(&length(b)));
        let shape = start.or(goal).map(|(room, _)| room.house()).or(self.houses().next()).and_then(House::baked_shape);
        pairs.into_iter().find_map(|pair @ (out, back)| {
            let between = self.detour(street(&pair)[0], street(&pair)[1], shape.unwrap_or_default())?;
            let mut waypoints = [&out.waypoints[..], &between, &back.waypoints].concat();
            waypoints.dedup();
            Some(Path { waypoints, doors: [&out.doors[..], &back.doors].concat() })
        })
    }
}

fn foothold((room, point): (Room, DVec3)) -> Option<Foothold> {
    search::nearest(room.house().walkway()?, RoomId::from_index(room.index), room.house().pose().to_local(point))
}

/// To the street, by each door that can be reached.
fn ways_out(start: (Room, DVec3)) -> Vec<Path> {
    let house = start.0.house();
    let Some((walkway, start)) = house.walkway().zip(foothold(start)) else { return Vec::new() };
    let exits = walkway.exits.iter().filter_map(|&exit| search::nearest(walkway, RoomId::OUTDOORS, exit));
    exits.filter_map(|exit| house.walk(start, exit)).collect()
}

impl<'w> House<'w> {
    /// The body that its navigation mesh is for.
    pub fn baked_shape(self) -> Option<Shape> {
        let [radius, height, step] = self.cell.data.navmesh.as_ref()?.body.map(f64::from);
        Some(Shape::new(radius, height, step))
    }

    fn walkway(self) -> Option<&'w Walkway> {
        self.cell.data.navmesh.as_ref()?.houses.get(self.index)
    }

    fn walk(self, from: Foothold, to: Foothold) -> Option<Path> {
        let walkway = self.walkway()?;
        let is_barred = |door: u32| self.cell.leaves[door as usize].bars_the_way();
        let Walk { tiles, gates } = search::walk(walkway, from, to, is_barred)?;
        let mut doors: Vec<_> = tiles.iter().filter_map(|&tile| walkway.tiles[tile].door).collect();
        doors.dedup();
        let points = funnel::pull(from.point, &gates, to.point);
        Some(Path {
            waypoints: points.into_iter().map(|point| self.pose().to_world(point)).collect(),
            doors: doors.into_iter().map(|door| self.cell.door_id(door as usize)).collect(),
        })
    }
}

impl<'w> Room<'w> {
    /// Between the nearest places to two of its points that a body can stand on.
    pub(super) fn way_on_mesh(self, from: DVec3, to: DVec3) -> Option<Vec<DVec3>> {
        let path = self.house().walk(foothold((self, from))?, foothold((self, to))?)?;
        path.doors.is_empty().then_some(path.waypoints)
    }

    /// The corners of its walkable floor.
    pub(super) fn floor_corners(self) -> impl Iterator<Item = DVec3> + use<'w> {
        let (house, floor) = (self.house(), self.data().stand.y);
        let corners = house.walkway().into_iter().flat_map(move |walkway| {
            let own = walkway.tiles.iter().filter(move |tile| tile.room.index() == self.index && tile.door.is_none());
            own.flat_map(|tile| &tile.corners)
                .filter(|corner| corner.beyond.is_none())
                .map(|own| walkway.vertices[own.vertex as usize])
        });
        let is_on_floor = move |corner: &Vec3| (corner.y - floor).abs() < search::LEVEL;
        corners.filter(is_on_floor).map(move |corner| house.pose().to_world(corner))
    }
}
