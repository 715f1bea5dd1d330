//! Carves a hall inside the street door, and then corridors until every square is near a hub.
//!
//! A hub is a space that rooms open off, such as a hall or a corridor.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use arrayvec::ArrayVec;

use super::{MIN_ROOM_AREA, ROOM_SIDE};
use crate::stages::layout::space::{self, Space, SpaceRole};
use crate::stages::layout::storey::StoreyContext;
use crate::support::grid::{Edge, Square, SquareMap, SquareSet};

/// The extra cost of a turn in a corridor. Each square of a corridor costs 1.
const TURN_COST: u32 = 3;
/// The extra cost of a corridor's square that has daylight, since rooms need the outer walls for their windows.
const DAYLIGHT_COST: u32 = 2;
/// The extra cost of a common corridor's square that would leave only one row of squares between it and the daylight.
const SHALLOW_COST: u32 = 2;
/// The extra cost of a corridor's square that is kept for a hearth.
const HEARTH_COST: u32 = 20;

/// The distance from a square to the nearest square of a hub. If several are equally near, `hub` is the first in
/// reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HubDistance {
    steps: u32,
    hub: Square,
}

/// The state of carving one storey's corridors. It works only near each new corridor, so its time grows in proportion
/// to the floor's area.
struct Carver<'a> {
    context: &'a StoreyContext<'a>,
    unassigned: &'a mut SquareSet,
    carved: SquareSet,
    /// The squares that have [`SHALLOW_COST`].
    shallow: SquareSet,
    /// The most steps that a square may be from a hub.
    max_steps: u32,
    distances: SquareMap<Option<HubDistance>>,
    /// The squares that were found to be too far from a hub, the farthest on top. An entry is stale if a new corridor
    /// has since come nearer.
    too_far: BinaryHeap<(HubDistance, Square)>,
    /// During a search, the cost of the cheapest path from each edge to the goal.
    costs: SquareMap<[Option<u32>; 4]>,
}

/// Where a storey needs corridors.
#[derive(Clone, Copy)]
pub struct CorridorNeeds {
    /// The most steps that a square may be from a hub.
    pub max_steps: u32,
    /// Whether the street door must open on a hall or a corridor.
    pub has_entrance_hall: bool,
    /// Whether the corridors are common to several flats or to many guests. They then join every hub, so that no way
    /// between those leads through a room, and they keep to the middle of the floor.
    pub is_common: bool,
}

/// Moves squares from `unassigned` into new halls and corridors, which are added to `spaces`. A cellar gets none.
pub fn carve(context: &StoreyContext, spaces: &mut Vec<Space>, unassigned: &mut SquareSet, needs: CorridorNeeds) {
    if context.storey < 0 {
        return;
    }
    let CorridorNeeds { max_steps, has_entrance_hall, is_common } = needs;
    let side = context.scale.squares(ROOM_SIDE);
    let mut door = context.doors_here().first().filter(|door| has_entrance_hall && unassigned.contains(door.square));
    // With no hub yet, a hall is made inside the door. Otherwise a corridor will lead from a hub to the door.
    if space::hubs(spaces).next().is_none()
        && let Some(door) = door.take()
    {
        let porch = (0..side).map(|steps| door.square.steps(door.side, -steps));
        spaces.push(Space::new(SpaceRole::Hall, porch.take_while(|&square| unassigned.remove(square))));
    }
    let bounds = context.plan.massing.bounds;
    let distances = SquareMap::filled(bounds, None);
    let costs = SquareMap::filled(bounds, [None; 4]);
    let mut carver = Carver {
        context,
        unassigned,
        carved: context.set_of([]),
        shallow: if is_common { context.opening_off(context.lit().iter()) } else { context.set_of([]) },
        max_steps,
        distances,
        too_far: BinaryHeap::new(),
        costs,
    };
    if is_common {
        carver.join_hubs(spaces);
    } else {
        carver.add_hubs(space::hubs(spaces));
    }
    let further_doors = context.doors_here().iter().skip(1).filter(|_| is_common && has_entrance_hall);
    for door in door.into_iter().chain(further_doors) {
        carver.lead_to(door.square);
    }
    while let Some(path) = carver.farthest().and_then(|far| carver.path_to(far)) {
        // The corridor stops as soon as the far square is within reach of it.
        let length = (path.len() + 1).saturating_sub(max_steps as usize).max(1);
        carver.take(&path[..length]);
    }
    for island in carver.carved.islands() {
        let squares = Vec::from_iter(island.iter());
        let is_stub = context.area(squares.len()) < MIN_ROOM_AREA;
        let has_door = context.doors_here().first().is_some_and(|door| island.contains(door.square));
        match spaces.iter_mut().find(|hall| is_stub && hall.is_hub() && context.may_join(hall, &squares)) {
            Some(hall) => hall.annex(squares),
            None => spaces.push(Space::new(if has_door { SpaceRole::Hall } else { SpaceRole::Corridor }, squares)),
        }
    }
}

impl Carver<'_> {
    /// Turns the squares of a path into corridor.
    fn take(&mut self, path: &[Square]) {
        for &square in path {
            self.unassigned.remove(square);
            self.carved.insert(square);
        }
        self.add_hubs(path.iter().copied());
    }

    /// Carves a corridor from the nearest hub to a square, if that is unassigned and a way leads there.
    fn lead_to(&mut self, goal: Square) {
        if self.unassigned.contains(goal)
            && let Some(path) = self.path_to(goal)
        {
            self.take(&path);
        }
    }

    /// Adds the hubs one by one, each with a corridor from those before it.
    fn join_hubs(&mut self, spaces: &[Space]) {
        for hub in spaces.iter().filter(|space| space.is_hub()) {
            let beside = hub.edges().filter(|&edge| self.context.is_open(edge)).map(Edge::beyond);
            let nearest = beside.filter_map(|square| Some((self.distances.get(square).flatten()?, square))).min();
            if let Some((_, goal)) = nearest {
                self.lead_to(goal);
            }
            self.add_hubs(hub.squares.iter().copied());
        }
    }

    fn may_cross(&self, edge: Edge) -> bool {
        self.unassigned.contains(edge.beyond()) && self.context.is_open(edge)
    }

    /// Floods outward from new hub squares, and updates the distance of every square that they are nearer to.
    fn add_hubs(&mut self, hubs: impl Iterator<Item = Square>) {
        let mut queue = VecDeque::with_capacity(self.context.floor.len());
        for hub in hubs {
            let distance = HubDistance { steps: 0, hub };
            self.distances[hub] = Some(distance);
            queue.push_back((hub, distance));
        }
        queue.make_contiguous().sort_unstable_by_key(|&(hub, _)| hub);
        while let Some((square, distance)) = queue.pop_front() {
            let distance = HubDistance { steps: distance.steps + 1, ..distance };
            for edge in square.edges() {
                let beyond = edge.beyond();
                if self.distances.get(beyond).is_some_and(|old| old.is_none_or(|old| distance < old))
                    && self.may_cross(edge)
                {
                    self.distances[beyond] = Some(distance);
                    queue.push_back((beyond, distance));
                    if distance.steps > self.max_steps {
                        self.too_far.push((distance, beyond));
                    }
                }
            }
        }
    }

    /// The square that a flood from the hubs reaches last, if that square is too far from them.
    fn farthest(&mut self) -> Option<Square> {
        while self.too_far.peek().is_some_and(|&(distance, square)| self.distances[square] != Some(distance)) {
            self.too_far.pop();
        }
        let &(HubDistance { steps, hub }, _) = self.too_far.peek()?;
        let mut ring = vec![hub];
        let mut unseen = self.unassigned.clone();
        for steps in 1..=steps {
            let onward =
                ring.into_iter().flat_map(Square::edges).filter(|&edge| self.may_cross(edge)).map(Edge::beyond);
            ring = onward
                .filter(|&square| self.distances[square] == Some(HubDistance { steps, hub }) && unseen.remove(square))
                .collect();
        }
        ring.pop()
    }

    /// The edges by which a path from a hub may enter a square.
    fn edges_into(&self, square: Square) -> ArrayVec<Edge, 4> {
        let is_reached = |edge: &Edge| self.distances.get(edge.square).flatten().is_some();
        square.edges().into_iter().map(Edge::twin).filter(|edge| is_reached(edge) && self.may_cross(*edge)).collect()
    }

    fn known_cost(&mut self, edge: Edge) -> &mut Option<u32> {
        &mut self.costs[edge.square][edge.side as usize]
    }

    /// The cost of crossing `edge` and going on to the goal. `rest` is the path's next edge, with the cost from that
    /// edge on.
    fn cost(&self, edge: Edge, rest: Option<(Edge, u32)>) -> u32 {
        let has_daylight = self.context.lit().contains(edge.beyond());
        let has_hearth = self.context.hearths.contains(edge.beyond());
        let rest = rest.map_or(0, |(next, cost)| cost + TURN_COST * u32::from(next.side != edge.side));
        let is_shallow = self.shallow.contains(edge.beyond());
        let extras = [(has_daylight, DAYLIGHT_COST), (is_shallow, SHALLOW_COST), (has_hearth, HEARTH_COST)];
        1 + extras.into_iter().map(|(applies, cost)| cost * u32::from(applies)).sum::<u32>() + rest
    }

    /// Searches backward from the goal to the hubs, by A*. It fills in `costs` for at least the edges of all the
    /// cheapest paths, and returns the edges that it filled in.
    fn search(&mut self, goal: Square) -> Vec<Edge> {
        let mut known = Vec::with_capacity(32);
        let mut frontier = BinaryHeap::with_capacity(32);
        let mut rest: Option<(Edge, u32)> = None;
        let mut cheapest = u32::MAX;
        loop {
            for edge in self.edges_into(rest.map_or(goal, |(next, _)| next.square)) {
                // A cheapest path never turns straight back.
                if self.known_cost(edge).is_none() && rest.is_none_or(|(next, _)| edge != next.twin()) {
                    let cost = self.cost(edge, rest);
                    let steps = self.distances[edge.square].map_or(0, |distance| distance.steps);
                    frontier.push(Reverse((cost + steps, cost, edge)));
                }
            }
            let mut promising =
                std::iter::from_fn(|| Some(frontier.pop()?.0)).take_while(|&(least, ..)| least <= cheapest);
            let Some((_, cost, edge)) = promising.find(|&(.., edge)| self.known_cost(edge).is_none()) else {
                return known;
            };
            *self.known_cost(edge) = Some(cost);
            known.push(edge);
            rest = Some((edge, cost));
            if !self.unassigned.contains(edge.square) {
                cheapest = cost;
            }
        }
    }

    /// The cheapest path from beside a hub to the goal. Among equally cheap paths it takes the edge that sorts first at
    /// each step, working back from the goal.
    fn path_to(&mut self, goal: Square) -> Option<Vec<Square>> {
        // No path leads to a square that the flood from the hubs has not reached.
        self.distances[goal]?;
        let known = self.search(goal);
        let mut path = Vec::new();
        let mut end = goal;
        while self.unassigned.contains(end) {
            let steps = self.edges_into(end).into_iter().map(|edge| (edge, self.cost(edge, path.last().copied())));
            match steps.filter(|&(edge, cost)| self.costs[edge.square][edge.side as usize] == Some(cost)).min() {
                Some(step) => path.push(step),
                // This is a dead end, so step back and forget the edge that led here.
                None => *self.known_cost(path.pop()?.0) = None,
            }
            end = path.last().map_or(goal, |(edge, _)| edge.square);
        }
        for edge in known {
            *self.known_cost(edge) = None;
        }
        Some(path.into_iter().rev().map(|(edge, _)| edge.beyond()).collect())
    }
}
