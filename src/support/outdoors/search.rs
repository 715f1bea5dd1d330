//! Searches the free ground for ways to open country, and remembers what it finds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::trapezoids::{Trapezoid, free_ground};
use super::{OUTSKIRTS, Obstacles, Outline, slopes};
use crate::support::geometry::Extent;
use crate::support::parallel;
use crate::support::sorted::{SortedMap, SortedSet};
use crate::support::tolerance::SLOPE_MARGIN;

/// The side of a tile, in metres.
const TILE_SIZE: f64 = 16.0;

/// The body that a search is made for.
#[derive(Clone, Copy, Debug)]
pub struct Walker {
    /// The distance that the body's axis keeps from every obstacle, in metres.
    pub radius: f64,
    /// The greatest gradient that the body can walk up, as rise over run.
    pub steepest: f64,
}

/// Whether a point can be reached from open country.
#[derive(Clone, Debug, PartialEq)]
pub enum Reach {
    /// The point can be reached. This holds the part of the way that no earlier answer has given, as polylines that
    /// lead to the point. A new polyline starts after each stretch of ground whose slope is ignored.
    Open(Vec<Vec<DVec2>>),
    /// The point is shut in. This holds the extent of the ground that can be walked from it.
    Enclosed(Extent),
    /// A body cannot stand at the point.
    Blocked,
}

impl Reach {
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Open(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct TileId([i32; 2]);

impl TileId {
    fn at(point: DVec2) -> Self {
        Self((point / TILE_SIZE).floor().as_ivec2().into())
    }

    fn within(extent: Extent) -> impl Iterator<Item = Self> {
        let [Self(min), Self(max)] = [extent.min, extent.max].map(Self::at);
        (min[0]..=max[0]).flat_map(move |x| (min[1]..=max[1]).map(move |z| Self([x, z])))
    }

    fn extent(self) -> Extent {
        let min = DVec2::from(self.0.map(f64::from)) * TILE_SIZE;
        Extent { min, max: min + TILE_SIZE }
    }
}

/// The free ground in one square of the world.
struct Tile {
    trapezoids: Vec<Trapezoid>,
    /// Whether the tile has steep ground that is treated as free, because it is far from every obstacle.
    ignores_slopes: bool,
}

/// A node of the search: one trapezoid of one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    tile: TileId,
    trapezoid: usize,
}

/// Answers whether one body can reach points from open country. It caches its tiles and its answers.
pub struct OutdoorSearch {
    walker: Walker,
    tiles: SortedMap<TileId, Tile>,
    /// The nodes on the ways that were found.
    open: SortedSet<Node>,
    /// The nodes that were found to be shut in, each with the extent of its enclosure.
    enclosed: SortedMap<Node, Extent>,
    /// Places that are reached by other means, such as through a house.
    starts: Vec<DVec2>,
}

impl OutdoorSearch {
    pub fn new(walker: Walker) -> Self {
        Self { walker, tiles: SortedMap::new(), open: SortedSet::new(), enclosed: SortedMap::new(), starts: Vec::new() }
    }

    /// Builds the tiles under these points in parallel. This only saves time, since a search builds any tile that it
    /// lacks.
    pub fn prepare(&mut self, obstacles: &Obstacles, points: impl Iterator<Item = DVec2>) {
        let ids: SortedSet<TileId> = points.map(TileId::at).filter(|id| !self.tiles.contains_key(id)).collect();
        let tiles: Vec<_> = parallel::map(ids, |id| (id, build_tile(id, obstacles, self.walker)));
        self.tiles.extend(tiles);
    }

    /// Drops the cached tiles near `changed`, and all cached answers. Call this with the extent of each obstacle that
    /// is added or removed.
    pub fn forget(&mut self, changed: Extent) {
        for id in TileId::within(changed.grown(2.0 * self.walker.radius)) {
            self.tiles.remove(&id);
        }
        self.open.clear();
        self.enclosed.clear();
    }

    /// Sets the places that count as reached already. They replace any that were set before.
    pub fn set_starts(&mut self, starts: Vec<DVec2>) {
        if !starts.starts_with(&self.starts) {
            self.open.clear();
        }
        self.enclosed.clear();
        self.starts = starts;
    }

    /// Whether the body can stand at a point.
    pub fn is_free(&mut self, obstacles: &Obstacles, point: DVec2) -> bool {
        self.locate(obstacles, point).is_some()
    }

    /// Searches best-first from `point`, until it comes to open country, a start, or a way that was found earlier.
    pub fn reach(&mut self, obstacles: &Obstacles, point: DVec2) -> Reach {
        let Some(first) = self.locate(obstacles, point) else { return Reach::Blocked };
        if let Some(&extent) = self.enclosed.get(&first) {
            return Reach::Enclosed(extent);
        }
        let mut came_from = SortedMap::from_iter([(first, None)]);
        // Distances are never negative, so their bits sort as they do.
        let mut frontier = BinaryHeap::from([Reverse((0, first))]);
        while let Some(Reverse((_, node))) = frontier.pop() {
            let trapezoid = self.trapezoid(node);
            let is_start = self.starts.iter().any(|&start| trapezoid.contains(start));
            if is_start || self.open.contains(&node) || obstacles.distance_to_open(trapezoid.middle()) == 0.0 {
                let nodes = Vec::from_iter(std::iter::successors(Some(node), |node| came_from[node]));
                self.open.extend(nodes.iter().copied());
                return Reach::Open(self.lines(&nodes, point));
            }
            for next in self.neighbours(obstacles, node) {
                if !came_from.contains_key(&next) {
                    came_from.insert(next, Some(node));
                    let is_known = self.open.contains(&next);
                    let to_go = if is_known { 0.0 } else { obstacles.distance_to_open(self.trapezoid(next).middle()) };
                    frontier.push(Reverse((to_go.to_bits(), next)));
                }
            }
        }
        let extents = came_from.keys().map(|&node| self.trapezoid(node).extent());
        let extent = Extent::around(extents.flat_map(|extent| [extent.min, extent.max]));
        self.enclosed.extend(came_from.keys().map(|&node| (node, extent)));
        Reach::Enclosed(extent)
    }

    /// The extents of the enclosures that reach into `extent`.
    pub fn enclosures(&mut self, obstacles: &Obstacles, extent: Extent) -> Vec<Extent> {
        let mut found = Vec::new();
        for id in TileId::within(extent) {
            let near = self.tile(obstacles, id).trapezoids.iter().filter(|part| part.extent().overlaps(extent));
            for point in Vec::from_iter(near.map(Trapezoid::middle)) {
                if let Reach::Enclosed(enclosure) = self.reach(obstacles, point)
                    && !found.contains(&enclosure)
                {
                    found.push(enclosure);
                }
            }
        }
        found
    }

    fn tile(&mut self, obstacles: &Obstacles, id: TileId) -> &Tile {
        self.tiles.entry(id).or_insert_with(|| build_tile(id, obstacles, self.walker))
    }

    fn trapezoid(&self, node: Node) -> &Trapezoid {
        &self.tiles[&node.tile].trapezoids[node.trapezoid]
    }

    fn locate(&mut self, obstacles: &Obstacles, point: DVec2) -> Option<Node> {
        let tile = TileId::at(point);
        let trapezoid = self.tile(obstacles, tile).trapezoids.iter().position(|part| part.contains(point))?;
        Some(Node { tile, trapezoid })
    }

    fn neighbours(&mut self, obstacles: &Obstacles, node: Node) -> Vec<Node> {
        let trapezoid = self.trapezoid(node).clone();
        let mut found = Vec::from_iter(trapezoid.neighbours.iter().map(|&trapezoid| Node { trapezoid, ..node }));
        let TileId([x, z]) = node.tile;
        let extent = node.tile.extent();
        let borders = [
            (trapezoid.xs[0] == extent.min.x, [x - 1, z]),
            (trapezoid.xs[1] == extent.max.x, [x + 1, z]),
            (trapezoid.on_border[0], [x, z - 1]),
            (trapezoid.on_border[1], [x, z + 1]),
        ];
        for tile in borders.into_iter().filter_map(|(touches, id)| touches.then_some(TileId(id))) {
            let beyond = self.tile(obstacles, tile).trapezoids.iter().enumerate();
            let met = beyond.filter(|(_, other)| trapezoid.portal_to(other).is_some());
            found.extend(met.map(|(trapezoid, _)| Node { tile, trapezoid }));
        }
        found
    }

    /// Turns a path of nodes into polylines, through the middles of the trapezoids and of the sides between them.
    /// Trapezoids are convex, so the lines stay on free ground.
    fn lines(&self, nodes: &[Node], end: DVec2) -> Vec<Vec<DVec2>> {
        let runs = nodes.split(|node| self.tiles[&node.tile].ignores_slopes).filter(|run| !run.is_empty());
        let line = |run: &[Node]| {
            let mut points = vec![self.trapezoid(run[0]).middle()];
            for pair in run.array_windows() {
                let [from, to] = pair.map(|node| self.trapezoid(node));
                points.extend(from.portal_to(to).into_iter().chain([to.middle()]));
            }
            points
        };
        let mut lines: Vec<Vec<DVec2>> = runs.map(line).collect();
        if let Some(last) = lines.last_mut() {
            last.push(end);
        }
        lines
    }
}

/// Grows the obstacles and the steep ground in a tile, and cuts the remaining ground into trapezoids.
fn build_tile(id: TileId, obstacles: &Obstacles, walker: Walker) -> Tile {
    let extent = id.extent();
    // A bevelled corner reaches a little farther than the radius.
    let near = obstacles.within(extent.grown(2.0 * walker.radius));
    let mut outlines: Vec<Outline> = near.map(|(_, outline)| outline.grown(walker.radius)).collect();
    let too_steep = |map| slopes::too_steep(map, extent.grown(2.0 * SLOPE_MARGIN), walker.steepest);
    let steep = obstacles.terrain.as_ref().map(too_steep).unwrap_or_default();
    let ignores_slopes = !steep.is_empty() && obstacles.within(extent.grown(OUTSKIRTS)).next().is_none();
    if !ignores_slopes {
        outlines.extend(steep.iter().map(|outline| outline.grown(SLOPE_MARGIN)));
    }
    Tile { trapezoids: free_ground(extent, &outlines), ignores_slopes }
}
