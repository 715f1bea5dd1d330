//! A hall inside the street door, and corridors until every part of the floor is within a room's depth of one.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use arrayvec::ArrayVec;

use super::{ROOM_SIDE, SMALLEST_ROOM};
use crate::stages::layout::level::{self, Level, Role, Space};
use crate::support::grid::{Edge, Square, SquareMap, SquareSet};

/// Square metres of ground floor, from which the street door of a home opens on a hall.
const HALL_FROM: f32 = 64.0;
// What a corridor pays for a square, besides 1. Rooms want the outer walls, for their windows.
const TURN: u32 = 3;
const DAYLIGHT: u32 = 2;
const HEARTH: u32 = 20;

/// From a square to the nearest square of a hub: the first, if several are as near.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Walk {
    steps: u32,
    hub: Square,
}

/// It works only near each new corridor, so a large floor takes time in step with its area.
struct Carver<'a> {
    level: &'a Level<'a>,
    left: &'a mut SquareSet,
    carved: SquareSet,
    /// The most steps that a square may be from a hub.
    reach: u32,
    walks: SquareMap<Option<Walk>>,
    /// The walks that are too long. Some have since been shortened.
    too_long: BinaryHeap<(Walk, Square)>,
    /// While a way is sought: the cost from each edge on to the goal.
    costs: SquareMap<[Option<u32>; 4]>,
}

pub fn carve(level: &Level, spaces: &mut Vec<Space>, left: &mut SquareSet) {
    if level.storey < 0 {
        return;
    }
    let (side, is_large) = (level.scale.squares(ROOM_SIDE), level.area(level.floor.len()) >= HALL_FROM);
    let mut door = level.own_doors().first().filter(|door| is_large && left.contains(door.square));
    if let Some(door) = door.take_if(|_| level::hubs(spaces).next().is_none()) {
        let porch = (0..side).map(|steps| door.square.steps(door.side, -steps));
        spaces.push(Space::new(Role::Hall, porch.take_while(|&square| left.remove(square))));
    }
    // Public rooms may lead to each other, so the ground floor under bedrooms does with fewer.
    let reach = side as u32 * if level.storey == 0 && level.plan.massing.tallest() > 1 { 3 } else { 2 };
    let bounds = level.plan.massing.bounds;
    let (walks, costs) = (SquareMap::filled(bounds, None), SquareMap::filled(bounds, [None; 4]));
    let mut carver = Carver { level, left, carved: level.set_of([]), reach, walks, too_long: BinaryHeap::new(), costs };
    carver.add_hubs(level::hubs(spaces));
    if let Some(way) = door.and_then(|door| carver.way_to(door.square)) {
        carver.take(&way);
    }
    while let Some(way) = carver.farthest().and_then(|far| carver.way_to(far)) {
        carver.take(&way[..(way.len() + 1).saturating_sub(reach as usize).max(1)]);
    }
    for island in carver.carved.islands() {
        let squares = Vec::from_iter(island.iter());
        let is_stub = level.area(squares.len()) < SMALLEST_ROOM;
        let has_door = level.own_doors().first().is_some_and(|door| island.contains(door.square));
        match spaces.iter_mut().find(|hall| is_stub && hall.is_hub() && level.may_join(hall, &squares)) {
            Some(hall) => hall.annex(squares),
            None => spaces.push(Space::new(if has_door { Role::Hall } else { Role::Corridor }, squares)),
        }
    }
}

impl Carver<'_> {
    fn take(&mut self, way: &[Square]) {
        for &square in way {
            self.left.remove(square);
            self.carved.insert(square);
        }
        self.add_hubs(way.iter().copied());
    }

    fn may_cross(&self, edge: Edge) -> bool {
        self.left.contains(edge.beyond()) && self.level.is_open(edge)
    }

    /// Shortens the walks that they shorten.
    fn add_hubs(&mut self, hubs: impl Iterator<Item = Square>) {
        let mut queue = VecDeque::with_capacity(self.level.floor.len());
        for hub in hubs {
            queue.push_back((hub, *self.walks[hub].insert(Walk { steps: 0, hub })));
        }
        queue.make_contiguous().sort_unstable_by_key(|&(hub, _)| hub);
        while let Some((square, walk)) = queue.pop_front() {
            let walk = Walk { steps: walk.steps + 1, ..walk };
            for edge in square.edges() {
                let beyond = edge.beyond();
                if self.walks.get(beyond).is_some_and(|old| old.is_none_or(|old| walk < old)) && self.may_cross(edge) {
                    self.walks[beyond] = Some(walk);
                    queue.push_back((beyond, walk));
                    if walk.steps > self.reach {
                        self.too_long.push((walk, beyond));
                    }
                }
            }
        }
    }

    /// The square that a flood from the hubs reaches last, if it is out of reach.
    fn farthest(&mut self) -> Option<Square> {
        while self.too_long.peek().is_some_and(|&(walk, square)| self.walks[square] != Some(walk)) {
            self.too_long.pop();
        }
        let &(Walk { steps, hub }, _) = self.too_long.peek()?;
        let (mut ring, mut unseen) = (vec![hub], self.left.clone());
        for steps in 1..=steps {
            let onward =
                ring.into_iter().flat_map(Square::edges).filter(|&edge| self.may_cross(edge)).map(Edge::beyond);
            ring = onward.filter(|&own| self.walks[own] == Some(Walk { steps, hub }) && unseen.remove(own)).collect();
        }
        ring.pop()
    }

    /// The edges that a way from a hub may come in by.
    fn ways_into(&self, square: Square) -> ArrayVec<Edge, 4> {
        let is_reached = |edge: &Edge| self.walks.get(edge.square).flatten().is_some();
        square.edges().into_iter().map(Edge::twin).filter(|edge| is_reached(edge) && self.may_cross(*edge)).collect()
    }

    fn known_cost(&mut self, edge: Edge) -> &mut Option<u32> {
        &mut self.costs[edge.square][edge.side as usize]
    }

    /// Of crossing an edge, and then of the rest of the way: its next edge, and the cost from there on.
    fn cost(&self, edge: Edge, rest: Option<(Edge, u32)>) -> u32 {
        let (has_daylight, has_hearth) =
            (self.level.lit().contains(edge.beyond()), self.level.hearths.contains(edge.beyond()));
        let rest = rest.map_or(0, |(next, cost)| cost + TURN * u32::from(next.side != edge.side));
        1 + DAYLIGHT * u32::from(has_daylight) + HEARTH * u32::from(has_hearth) + rest
    }

    /// Fills in `costs` for at least the edges of all the cheapest ways, and lists them. It is an A* search, backward.
    fn search(&mut self, goal: Square) -> Vec<Edge> {
        let (mut known, mut frontier) = (Vec::with_capacity(32), BinaryHeap::with_capacity(32));
        let (mut rest, mut cheapest): (Option<(Edge, u32)>, _) = (None, u32::MAX);
        loop {
            for edge in self.ways_into(rest.map_or(goal, |(next, _)| next.square)) {
                // No cheapest way turns right round.
                if self.known_cost(edge).is_none() && rest.is_none_or(|(next, _)| edge != next.twin()) {
                    let (cost, steps) = (self.cost(edge, rest), self.walks[edge.square].map_or(0, |walk| walk.steps));
                    frontier.push(Reverse((cost + steps, cost, edge)));
                }
            }
            let mut hopeful =
                std::iter::from_fn(|| Some(frontier.pop()?.0)).take_while(|&(least, ..)| least <= cheapest);
            let Some((_, cost, edge)) = hopeful.find(|&(.., edge)| self.known_cost(edge).is_none()) else {
                return known;
            };
            *self.known_cost(edge) = Some(cost);
            known.push(edge);
            rest = Some((edge, cost));
            if !self.left.contains(edge.square) {
                cheapest = cost;
            }
        }
    }

    /// The cheapest, from beside a hub to the goal itself. Of equals, the one with the least edges, from the goal back.
    fn way_to(&mut self, goal: Square) -> Option<Vec<Square>> {
        // No way leads to a square that no walk does.
        self.walks[goal]?;
        let (known, mut way, mut end) = (self.search(goal), Vec::new(), goal);
        while self.left.contains(end) {
            let steps = self.ways_into(end).into_iter().map(|edge| (edge, self.cost(edge, way.last().copied())));
            match steps.filter(|&(edge, cost)| self.costs[edge.square][edge.side as usize] == Some(cost)).min() {
                Some(step) => way.push(step),
                // A dead end.
                None => *self.known_cost(way.pop()?.0) = None,
            }
            end = way.last().map_or(goal, |(edge, _)| edge.square);
        }
        known.into_iter().for_each(|edge| *self.known_cost(edge) = None);
        Some(way.into_iter().rev().map(|(edge, _)| edge.beyond()).collect())
    }
}
