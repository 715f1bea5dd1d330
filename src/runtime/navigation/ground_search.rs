//! The search over the navigation meshes of the loaded ground tiles.
//!
//! Tiles are linked as the search crosses their sides, so loading one changes no other.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use glam::{DVec3, Vec3};

use super::funnel::{self, CorridorEdge};
use super::nearest::nearest_on_edge;
use crate::runtime::tile::{Across, Border, LoadedTile};
use crate::runtime::{CELL_SIZE, CellId, World};

/// The farthest that a point is moved to bring it onto the mesh, in metres.
const MAX_SNAP_DISTANCE: f32 = 4.0;
/// The distance to the goal, in metres, within which the search looks for the shortest way.
const EXACT_WITHIN: f32 = 60.0;
/// The search overestimates any greater distance by this factor. It then tries far fewer triangles, and finds a way
/// that is a few percent longer.
const HEURISTIC_WEIGHT: f32 = 1.5;

/// One triangle of one loaded tile, by their indices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TriangleId {
    tile: u32,
    triangle: u32,
}

/// A point on the ground's navigation mesh, at height 0.
#[derive(Clone, Copy)]
pub struct GroundPoint {
    on: TriangleId,
    point: DVec3,
}

/// A connected part of the loaded ground. A body can walk between any two points of one region.
pub type Region = usize;

/// The regions that have been found so far, by the first triangle of each of their islands.
#[derive(Default)]
pub struct Regions(BTreeMap<TriangleId, Region>);

/// The cheapest known way to one triangle.
#[derive(Clone, Copy)]
struct Node {
    /// The distance walked from the start to `point`.
    cost: f32,
    /// The point at which the way enters the triangle, relative to the start.
    point: Vec3,
    /// The previous triangle, and the index of its edge that the way crosses. The start has none.
    previous: Option<(TriangleId, u8)>,
    is_closed: bool,
}

/// The nodes of one search. A tile gets room for its nodes when the search first enters it.
struct Nodes(Vec<Vec<Option<Node>>>);

impl Nodes {
    fn at(&mut self, world: &World, id: TriangleId) -> &mut Option<Node> {
        let of_tile = &mut self.0[id.tile as usize];
        if of_tile.is_empty() {
            of_tile.resize(world.tile_of(id).navmesh.links.len(), None);
        }
        &mut of_tile[id.triangle as usize]
    }
}

impl World {
    fn tile_of(&self, id: TriangleId) -> &LoadedTile {
        &self.terrain.tiles[id.tile as usize]
    }

    /// The nearest point of the ground's mesh, seen from above. `None` if no loaded mesh is near.
    pub(super) fn snap_to_ground(&self, point: DVec3) -> Option<GroundPoint> {
        let home = CellId::at(point)?;
        let mut nearest = None;
        let mut least_distance = MAX_SNAP_DISTANCE;
        for offset in [[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [1, -1], [-1, 1], [1, 1]] {
            let Some(index) = home.offset(offset).and_then(|id| self.terrain.tile_index(id)) else { continue };
            let tile = &self.terrain.tiles[index];
            let local = (point - tile.id.origin()).with_y(0.0).as_vec3();
            if local.distance(local.clamp(Vec3::ZERO, Vec3::splat(CELL_SIZE as f32))) >= least_distance {
                continue;
            }
            for triangle in 0..tile.navmesh.links.len() {
                let [a, b, c] = tile.navmesh.corners(triangle).map(|corner| corner.with_y(0.0));
                if local.distance_squared(local.clamp(a.min(b).min(c), a.max(b).max(c)))
                    >= least_distance * least_distance
                {
                    continue;
                }
                let candidate = nearest_on_triangle([a, b, c], local);
                if candidate.distance(local) < least_distance {
                    least_distance = candidate.distance(local);
                    let on = TriangleId { tile: index as u32, triangle: triangle as u32 };
                    nearest = Some(GroundPoint { on, point: tile.id.origin() + candidate.as_dvec3() });
                }
            }
        }
        nearest
    }

    /// The triangle in the next tile that shares an edge on the side of the tile of `from`.
    fn across_border(&self, from: TriangleId, border: Border, edge: u32) -> Option<TriangleId> {
        let tile = self.terrain.tile_index(self.tile_of(from).id.offset(border.offset())?)?;
        let triangle = self.terrain.tiles[tile].navmesh.behind(border.opposite(), edge)?;
        Some(TriangleId { tile: tile as u32, triangle: triangle as u32 })
    }

    fn island_of(&self, id: TriangleId) -> TriangleId {
        TriangleId { triangle: self.tile_of(id).navmesh.islands[id.triangle as usize], ..id }
    }

    /// Floods the islands that can be walked to from a point, and looks at no triangle inside a tile. With a `goal`, the
    /// flood heads for that island and stops there.
    fn flood_islands(&self, from: GroundPoint, goal: Option<TriangleId>) -> BTreeSet<TriangleId> {
        let first = self.island_of(from.on);
        let tiles_to_goal = |island: TriangleId| {
            let [here, there] = [island, goal.unwrap_or(island)].map(|id| self.tile_of(id).id);
            (u16::from(here.i.abs_diff(there.i)) + u16::from(here.j.abs_diff(there.j)), Some(island) != goal)
        };
        let mut reached = BTreeSet::from([first]);
        let mut open = BinaryHeap::from([Reverse((tiles_to_goal(first), first))]);
        while let Some(Reverse((_, island))) = open.pop().filter(|Reverse((_, island))| Some(*island) != goal) {
            let mesh = &self.tile_of(island).navmesh;
            for &((border, edge), triangle) in &mesh.border_edges {
                if mesh.islands[triangle as usize] == island.triangle
                    && let Some(next) = self.across_border(island, border, edge).map(|id| self.island_of(id))
                    && reached.insert(next)
                {
                    open.push(Reverse((tiles_to_goal(next), next)));
                }
            }
        }
        reached
    }

    /// Whether a body can walk between two points without leaving the loaded ground.
    pub(super) fn are_joined(&self, from: GroundPoint, to: GroundPoint) -> bool {
        let goal = self.island_of(to.on);
        self.flood_islands(from, Some(goal)).contains(&goal)
    }

    pub(super) fn region_of(&self, point: GroundPoint, Regions(known): &mut Regions) -> Region {
        if let Some(&region) = known.get(&self.island_of(point.on)) {
            return region;
        }
        let region = known.len();
        known.extend(self.flood_islands(point, None).into_iter().map(|island| (island, region)));
        region
    }

    /// The waypoints from one point of the ground's mesh to another, with both ends. `None` if the loaded tiles have no
    /// way between them.
    pub(super) fn ground_path(&self, from: GroundPoint, to: GroundPoint) -> Option<Vec<DVec3>> {
        let edges = self.ground_corridor(from, to)?;
        let points = funnel::string_pull(Vec3::ZERO, &edges, (to.point - from.point).as_vec3());
        let on_ground = |point: DVec3| point.with_y(self.terrain.height(point));
        Some(points.into_iter().map(|point| on_ground(from.point + point.as_dvec3())).collect())
    }

    /// The ends of each of a triangle's edges, at height 0 and relative to `start`.
    fn edges_from(&self, id: TriangleId, start: DVec3) -> [[Vec3; 2]; 3] {
        let tile = self.tile_of(id);
        let offset = tile.id.origin() - start;
        let corners = tile.navmesh.corners(id.triangle as usize);
        let [a, b, c] = corners.map(|corner| (offset + corner.with_y(0.0).as_dvec3()).as_vec3());
        [[a, b], [b, c], [c, a]]
    }

    /// Runs the A* search, and gives the edges that the way crosses, relative to the start.
    fn ground_corridor(&self, from: GroundPoint, to: GroundPoint) -> Option<Vec<CorridorEdge>> {
        let goal = (to.point - from.point).as_vec3();
        let mut nodes = Nodes(vec![Vec::new(); self.terrain.tiles.len()]);
        *nodes.at(self, from.on) = Some(Node { cost: 0.0, point: Vec3::ZERO, previous: None, is_closed: false });
        // The heap is keyed by the bits of each estimate, which sort as the numbers do.
        let mut open = BinaryHeap::from([Reverse((0, from.on))]);
        loop {
            let Reverse((_, current)) = open.pop()?;
            let Some(node) = nodes.at(self, current).as_mut().filter(|node| !node.is_closed) else { continue };
            node.is_closed = true;
            if current == to.on {
                break;
            }
            let node = *node;
            let links = self.tile_of(current).navmesh.links[current.triangle as usize];
            for ((link, edge), index) in links.into_iter().zip(self.edges_from(current, from.point)).zip(0..) {
                let next = match link {
                    Across::Nothing => None,
                    Across::Triangle(triangle) => Some(TriangleId { triangle, ..current }),
                    Across::Tile(border, edge) => self.across_border(current, border, edge),
                };
                let Some(next) = next else { continue };
                let point = crossing_toward(edge, node.point, goal);
                let cost = node.cost + node.point.distance(point);
                let known = nodes.at(self, next);
                if known.is_none_or(|known| !known.is_closed && cost < known.cost) {
                    *known = Some(Node { cost, point, previous: Some((current, index)), is_closed: false });
                    let left = point.distance(goal);
                    let estimate = cost + left + (HEURISTIC_WEIGHT - 1.0) * (left - EXACT_WITHIN).max(0.0);
                    open.push(Reverse((estimate.to_bits(), next)));
                }
            }
        }

        let mut edges = Vec::new();
        let mut current = to.on;
        while let Some((previous, index)) = nodes.at(self, current).and_then(|node| node.previous) {
            let [right, left] = self.edges_from(previous, from.point)[usize::from(index)];
            edges.push(CorridorEdge { left, right, needs_waypoint: false });
            current = previous;
        }
        edges.reverse();
        Some(edges)
    }
}

/// The point of an edge by which the way from `from` to `goal` is shortest. Measuring the way through such points keeps
/// it straight across open ground, where the triangles are large.
fn crossing_toward([start, end]: [Vec3; 2], from: Vec3, goal: Vec3) -> Vec3 {
    let along = end - start;
    let [from_off, goal_off] = [from, goal].map(|point| along.cross(point - start).y.abs());
    // The shortest way meets the edge's line where it divides the two points in the ratio of their distances from it.
    let share = from_off / (from_off + goal_off).max(f32::MIN_POSITIVE);
    nearest_on_edge([start, end], from.lerp(goal, share))
}

fn nearest_on_triangle([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let edges = [[a, b], [b, c], [c, a]];
    if edges.iter().all(|&[from, to]| (to - from).cross(point - from).y >= 0.0) {
        return point;
    }
    let on_edges = edges.map(|edge| nearest_on_edge(edge, point));
    on_edges.into_iter().min_by(|p, q| p.distance_squared(point).total_cmp(&q.distance_squared(point))).unwrap_or(a)
}
