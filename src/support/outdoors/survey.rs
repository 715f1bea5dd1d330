//! Searches the free ground for ways to open country, and remembers what it finds.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use glam::DVec2;
use rayon::prelude::*;

use super::trapezoids::{Trapezoid, free_ground};
use super::{OUTSKIRTS, Obstacles, Outline, slopes};
use crate::support::geometry::Extent;

// Metres.
const TILE: f64 = 16.0;
/// That a body's feet keep from ground that is too steep.
const SLOPE_MARGIN: f64 = 0.06;

#[derive(Clone, Copy, Debug)]
pub struct Walker {
    /// Metres from its middle to any obstacle.
    pub radius: f64,
    /// The rise for each metre that it can walk up.
    pub steepest: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reach {
    /// With the part of the way that no earlier answer has given, as lines of points that end at the place that was
    /// asked about. The way breaks into another line where it crosses ground that is not judged.
    Open(Vec<Vec<DVec2>>),
    /// With the extent of the ground that can be walked from there.
    Enclosed(Extent),
    /// A body cannot stand there.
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
        Self((point / TILE).floor().as_ivec2().into())
    }

    fn within(extent: Extent) -> impl Iterator<Item = Self> {
        let [Self(min), Self(max)] = [extent.min, extent.max].map(Self::at);
        (min[0]..=max[0]).flat_map(move |x| (min[1]..=max[1]).map(move |z| Self([x, z])))
    }

    fn extent(self) -> Extent {
        let min = DVec2::from(self.0.map(f64::from)) * TILE;
        Extent { min, max: min + TILE }
    }
}

struct Tile {
    trapezoids: Vec<Trapezoid>,
    /// It has steep ground, which is too far from any house to count.
    is_unjudged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    tile: TileId,
    trapezoid: usize,
}

pub struct Survey {
    walker: Walker,
    tiles: BTreeMap<TileId, Tile>,
    /// The nodes on the ways that were found.
    open: BTreeSet<Node>,
    enclosed: BTreeMap<Node, Extent>,
    /// Places that are reached by other means, such as through a house.
    starts: Vec<DVec2>,
}

impl Survey {
    pub fn new(walker: Walker) -> Self {
        Self { walker, tiles: BTreeMap::new(), open: BTreeSet::new(), enclosed: BTreeMap::new(), starts: Vec::new() }
    }

    /// Cuts the tiles under these points in parallel. It only saves time.
    pub fn prepare(&mut self, obstacles: &Obstacles, points: impl Iterator<Item = DVec2>) {
        let ids: BTreeSet<TileId> = points.map(TileId::at).filter(|id| !self.tiles.contains_key(id)).collect();
        let tiles: Vec<_> = ids.into_par_iter().map(|id| (id, cut(id, obstacles, self.walker))).collect();
        self.tiles.extend(tiles);
    }

    /// Call it with the extent of each obstacle that is added or removed.
    pub fn forget(&mut self, changed: Extent) {
        for id in TileId::within(changed.grown(2.0 * self.walker.radius)) {
            self.tiles.remove(&id);
        }
        self.open.clear();
        self.enclosed.clear();
    }

    /// Takes these places to be reached, and no others that it was given before.
    pub fn set_starts(&mut self, starts: Vec<DVec2>) {
        if !starts.starts_with(&self.starts) {
            self.open.clear();
        }
        self.enclosed.clear();
        self.starts = starts;
    }

    pub fn is_free(&mut self, obstacles: &Obstacles, point: DVec2) -> bool {
        self.locate(obstacles, point).is_some()
    }

    /// A best-first search, which ends in open country or on a way that is known.
    pub fn reach(&mut self, obstacles: &Obstacles, point: DVec2) -> Reach {
        let Some(first) = self.locate(obstacles, point) else { return Reach::Blocked };
        if let Some(&extent) = self.enclosed.get(&first) {
            return Reach::Enclosed(extent);
        }
        let mut came_from = BTreeMap::from([(first, None)]);
        // Distances are never negative, so their bits sort as they do.
        let mut frontier = BinaryHeap::from([Reverse((0, first))]);
        while let Some(Reverse((_, node))) = frontier.pop() {
            let trapezoid = self.trapezoid(node);
            let is_start = self.starts.iter().any(|&start| trapezoid.contains(start));
            if is_start || self.open.contains(&node) || obstacles.distance_to_open(trapezoid.middle()) == 0.0 {
                let nodes = Vec::from_iter(std::iter::successors(Some(node), |node| came_from[node]));
                self.open.extend(&nodes);
                return Reach::Open(self.lines(&nodes, point));
            }
            for next in self.neighbours(obstacles, node) {
                came_from.entry(next).or_insert_with(|| {
                    let is_known = self.open.contains(&next);
                    let left = if is_known { 0.0 } else { obstacles.distance_to_open(self.trapezoid(next).middle()) };
                    frontier.push(Reverse((left.to_bits(), next)));
                    Some(node)
                });
            }
        }
        let extents = came_from.keys().map(|&node| self.trapezoid(node).extent());
        let extent = Extent::around(extents.flat_map(|extent| [extent.min, extent.max]));
        self.enclosed.extend(came_from.into_keys().map(|node| (node, extent)));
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
        self.tiles.entry(id).or_insert_with(|| cut(id, obstacles, self.walker))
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
        let mut found = Vec::from_iter(trapezoid.beside.iter().map(|&trapezoid| Node { trapezoid, ..node }));
        let (TileId([x, z]), extent) = (node.tile, node.tile.extent());
        let borders = [
            (trapezoid.xs[0] == extent.min.x, [x - 1, z]),
            (trapezoid.xs[1] == extent.max.x, [x + 1, z]),
            (trapezoid.on_border[0], [x, z - 1]),
            (trapezoid.on_border[1], [x, z + 1]),
        ];
        for tile in borders.into_iter().filter_map(|(touches, id)| touches.then_some(TileId(id))) {
            let beyond = self.tile(obstacles, tile).trapezoids.iter().enumerate();
            let met = beyond.filter(|(_, other)| trapezoid.gate_to(other).is_some());
            found.extend(met.map(|(trapezoid, _)| Node { tile, trapezoid }));
        }
        found
    }

    /// Through the middles of trapezoids and of the sides between them, which convexity keeps on free ground.
    fn lines(&self, nodes: &[Node], end: DVec2) -> Vec<Vec<DVec2>> {
        let runs = nodes.split(|node| self.tiles[&node.tile].is_unjudged).filter(|run| !run.is_empty());
        let line = |run: &[Node]| {
            let mut points = vec![self.trapezoid(run[0]).middle()];
            for pair in run.array_windows() {
                let [from, to] = pair.map(|node| self.trapezoid(node));
                points.extend(from.gate_to(to).into_iter().chain([to.middle()]));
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

fn cut(id: TileId, obstacles: &Obstacles, walker: Walker) -> Tile {
    let extent = id.extent();
    // A bevelled corner reaches a little farther than the radius.
    let near = obstacles.within(extent.grown(2.0 * walker.radius));
    let mut outlines: Vec<Outline> = near.map(|(_, outline)| outline.grown(walker.radius)).collect();
    let too_steep = |map| slopes::too_steep(map, extent.grown(2.0 * SLOPE_MARGIN), walker.steepest);
    let steep = obstacles.terrain.as_ref().map(too_steep).unwrap_or_default();
    let is_unjudged = !steep.is_empty() && obstacles.within(extent.grown(OUTSKIRTS)).next().is_none();
    if !is_unjudged {
        outlines.extend(steep.iter().map(|outline| outline.grown(SLOPE_MARGIN)));
    }
    Tile { trapezoids: free_ground(extent, &outlines), is_unjudged }
}
