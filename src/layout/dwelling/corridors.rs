//! A hall inside the street door, and corridors until every part of the floor is within a room's depth of one.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};

use super::division::may_join;
use super::{ROOM_SIDE, SMALLEST_ROOM};
use crate::grid::{self, Edge, Square};
use crate::layout::level::{Level, Role, Space};
use crate::layout::stairs::Access;

/// Square metres of ground floor, from which the street door of a home opens on a hall.
const HALL_FROM: f32 = 64.0;
// What a corridor pays for a square, besides 1. Rooms want the outer walls, for their windows.
const TURN: u32 = 3;
const DAYLIGHT: u32 = 2;
const HEARTH: u32 = 20;

struct Carver<'a> {
    level: &'a Level<'a>,
    hubs: BTreeSet<Square>,
    left: &'a mut BTreeSet<Square>,
    carved: BTreeSet<Square>,
    /// What each square costs beyond 1, if anything. Most houses need no corridor, and never ask.
    tolls: OnceCell<BTreeMap<Square, u32>>,
}

pub fn carve(level: &Level, spaces: &mut Vec<Space>, left: &mut BTreeSet<Square>) {
    let hubs = spaces.iter().filter(|space| space.is_hub()).flat_map(|space| space.squares.iter().copied()).collect();
    let mut carver = Carver { level, hubs, left, carved: BTreeSet::new(), tolls: OnceCell::new() };
    let area = level.area(level.plan.massing.floor(level.storey).len());
    if let Some(&door) = level.own_doors().first().filter(|door| carver.left.contains(&door.square)) {
        if carver.hubs.is_empty() && area >= HALL_FROM {
            let porch = (0..level.scale.squares(ROOM_SIDE)).map(|steps| door.square.steps(door.side, -steps));
            let porch: BTreeSet<Square> = porch.take_while(|square| carver.left.contains(square)).collect();
            carver.left.retain(|square| !porch.contains(square));
            carver.hubs.extend(&porch);
            spaces.push(Space::new(Role::Hall, porch));
        } else if area >= HALL_FROM {
            carver.take(carver.way_to(door.square));
        }
    }
    // Public rooms may lead to each other, so the ground floor under bedrooms does with fewer.
    let side = level.scale.squares(ROOM_SIDE) as usize;
    let reach = if level.storey == 0 && level.plan.massing.tallest() > 1 { 3 * side } else { 2 * side };
    while let Some(far) = carver.farthest(reach).filter(|_| level.storey >= 0) {
        let mut way = carver.way_to(far);
        way.truncate((way.len() + 1).saturating_sub(reach).max(1));
        carver.take(way);
    }
    for squares in grid::islands(&carver.carved) {
        let is_stub = level.area(squares.len()) < SMALLEST_ROOM;
        match spaces.iter_mut().find(|hall| is_stub && hall.is_hub() && may_join(level, hall, &squares)) {
            Some(hall) => hall.squares.extend(squares),
            None if level.own_doors().first().is_some_and(|door| squares.contains(&door.square)) => {
                spaces.push(Space::new(Role::Hall, squares))
            }
            None => spaces.push(Space::new(Role::Corridor, squares)),
        }
    }
}

impl Carver<'_> {
    fn take(&mut self, way: Vec<Square>) {
        for square in way {
            self.left.remove(&square);
            self.hubs.insert(square);
            self.carved.insert(square);
        }
    }

    fn steps_from(&self, square: Square) -> impl Iterator<Item = Edge> {
        square.edges().into_iter().filter(|&edge| {
            self.left.contains(&edge.beyond())
                && self.level.access(edge) <= Access::LandingEnd
                && self.level.pin(edge).is_none()
        })
    }

    /// The square that is most steps from a hub, if that is over `reach`.
    fn farthest(&self, reach: usize) -> Option<Square> {
        let (mut queue, mut seen) = (VecDeque::from_iter(self.hubs.iter().map(|&hub| (hub, 0))), BTreeSet::new());
        let mut last = None;
        while let Some((square, steps)) = queue.pop_front() {
            last = (steps > reach).then_some(square);
            queue.extend(
                self.steps_from(square).map(Edge::beyond).filter(|&own| seen.insert(own)).map(|own| (own, steps + 1)),
            );
        }
        last
    }

    /// The cheapest, from beside a hub to the goal itself. It is empty if there is none.
    fn way_to(&self, goal: Square) -> Vec<Square> {
        let toll = |&square: &Square| {
            let has_daylight = square.edges().into_iter().any(|own| self.level.has_daylight(own));
            (square, DAYLIGHT * u32::from(has_daylight) + HEARTH * u32::from(self.level.has_hearth(square)))
        };
        let tolls = self.tolls.get_or_init(|| self.left.iter().map(toll).filter(|&(_, toll)| toll > 0).collect());
        let price = |edge: Edge| 1 + tolls.get(&edge.beyond()).unwrap_or(&0);
        let starts = self.hubs.iter().flat_map(|&hub| self.steps_from(hub));
        let mut frontier: BinaryHeap<_> = starts.map(|edge| Reverse((price(edge), edge, None))).collect();
        let mut before = BTreeMap::<Edge, Option<Edge>>::new();
        while let Some(Reverse((cost, edge, last))) = frontier.pop() {
            if before.contains_key(&edge) {
                continue;
            }
            before.insert(edge, last);
            if edge.beyond() == goal {
                let back: Vec<Edge> = std::iter::successors(Some(edge), |edge| before[edge]).collect();
                return back.into_iter().rev().map(Edge::beyond).collect();
            }
            let onward =
                |next: Edge| Reverse((cost + price(next) + TURN * u32::from(next.side != edge.side), next, Some(edge)));
            frontier.extend(self.steps_from(edge.beyond()).map(onward));
        }
        Vec::new()
    }
}
