//! The ways in from the street: which walls may have one, and the doors that a plan leaves to the layout.

use super::input::LayoutInput;
use crate::input::plan::{Fill, LayoutKind, PinKind, Plan};
use crate::support::grid::{Axis, Edge, Square, SquareMap, SquareSet};
use crate::support::rng::{Purpose, RngKey};

/// The most street doors that a building gets because it is large.
const MAX_DOORS: usize = 8;

/// The ways into a house.
#[derive(Clone, Debug)]
pub struct Doors {
    /// The edges by which a body comes in from the street, the main one first. Each is a door, or the entry of a porch.
    pub street: Vec<Edge>,
    /// The doors that lead on from a porch into the house.
    pub porch: Vec<Edge>,
}

impl Doors {
    /// Adds to the `street` doors the plan's doors that open on a porch, and a door behind each porch that has none.
    pub fn new(input: LayoutInput, street: Vec<Edge>) -> Self {
        let plan = input.plan;
        let mut porch =
            Vec::from_iter(plan.doors.iter().map(|door| door.edge).filter(|edge| plan.massing.has(0, edge.beyond())));
        for &entry in
            street.iter().filter(|entry| !plan.massing.is_indoors(0, entry.square) && !plan.inside.is_exact(0))
        {
            let floor = porch_at(plan, entry.square);
            let walls = Vec::from_iter(plan.massing.outer_edges(0).filter(|wall| floor.contains(wall.beyond())));
            let pin = |wall: Edge| plan.inside.pin(0, wall).map(|pin| pin.kind);
            if !walls.iter().any(|&wall| porch.contains(&wall) || pin(wall).is_some_and(PinKind::is_passable)) {
                let free = walls.into_iter().filter(|&wall| pin(wall).is_none());
                porch.extend(free.min_by_key(|&wall| (plan.chimneys.contains(&wall.square), detour(wall, entry))));
            }
        }
        Self { street, porch }
    }

    /// Every edge that has a leaf or is a porch's entry. The first is the main door of the rooms indoors, if they have one.
    pub fn edges(&self, plan: &Plan) -> Vec<Edge> {
        let (doors, entries): (Vec<Edge>, Vec<Edge>) =
            self.street.iter().partition(|door| plan.massing.is_indoors(0, door.square));
        let lists = if entries.first() == self.street.first() { [&self.porch, &doors] } else { [&doors, &self.porch] };
        let second_leaves = plan.doors.iter().filter_map(|door| door.second_leaf());
        lists.into_iter().flatten().copied().chain(second_leaves).chain(entries).collect()
    }
}

/// The open squares of the ground floor that are joined to this one.
fn porch_at(plan: &Plan, square: Square) -> SquareSet {
    let massing = &plan.massing;
    SquareSet::within(massing.bounds, massing.squares(0).filter(|&square| massing.fill(0, square) == Fill::Open))
        .island(square)
}

/// A sort key that is least for a porch's door and entry that lie in one line.
fn detour(door: Edge, entry: Edge) -> (bool, u32) {
    (door.side != entry.side, door.middle().distance(entry.middle()).to_bits())
}

/// The street doors that a plan gives. A door that opens on a porch stands for the entry of that porch.
pub fn given(input: LayoutInput) -> Vec<Edge> {
    let plan = input.plan;
    let mut doors = Vec::new();
    for door in plan.doors.iter().map(|door| door.edge) {
        if !plan.massing.has(0, door.beyond()) {
            doors.push(door);
            continue;
        }
        let porch = porch_at(plan, door.beyond());
        let listed = plan.doors.iter().map(|door| door.edge).chain(doors.iter().copied());
        if !Vec::from_iter(listed).iter().any(|entry| porch.contains(entry.square)) {
            let entries = door_walls(input).into_iter().filter(|entry| porch.contains(entry.square));
            doors.extend(entries.min_by_key(|&entry| detour(door, entry)));
        }
    }
    doors
}

/// Adds a door to each part of the ground floor that has none, such as the far side of an arch. That is the part's wall
/// of this `rank`, where 0 is the best. Returns `None` if a part has too few free walls.
pub fn for_each_part(input: LayoutInput, mut doors: Vec<Edge>, rank: usize) -> Option<Vec<Edge>> {
    for part in input.walkable(0).islands() {
        if !doors.iter().any(|door| part.contains(door.square)) {
            doors.push(door_walls(input).into_iter().filter(|wall| part.contains(wall.square)).nth(rank)?);
        }
    }
    Some(doors)
}

/// Adds doors to a large building, until none of its ground floor is beyond its programme's reach from one.
pub fn for_large_building(input: LayoutInput, mut doors: Vec<Edge>) -> Vec<Edge> {
    let Some(reach) = input.reach() else { return doors };
    let floor = input.walkable(0);
    while doors.len() < MAX_DOORS {
        let distances = floor.distances(doors.iter().map(|door| door.square));
        if distances.last().is_none_or(|&(_, steps)| steps <= reach) {
            break;
        }
        let mut steps_to = SquareMap::filled(input.plan.massing.bounds, 0);
        for (square, steps) in distances {
            steps_to[square] = steps;
        }
        let Some(wall) = door_walls(input).into_iter().find(|wall| steps_to[wall.square] >= reach) else { break };
        doors.push(wall);
    }
    doors
}

/// The squares of open ground that the house encloses.
fn courtyards(plan: &Plan) -> SquareSet {
    let bounds = plan.massing.bounds;
    let inner = plan.massing.bounds.grown(-1);
    let ground = SquareSet::within(bounds, bounds.squares().filter(|&square| !plan.massing.has(0, square)));
    let closed = ground.islands().filter(|island| island.iter().all(|square| inner.contains(square)));
    SquareSet::within(bounds, closed.flat_map(|island| Vec::from_iter(island.iter())))
}

/// The walls and the open sides that could take a street door which the plan does not give, best first.
pub fn door_walls(LayoutInput { plan, blind, .. }: LayoutInput) -> Vec<Edge> {
    let yards = courtyards(plan);
    let bounds = plan.massing.bounds;
    let is_free =
        |edge: &Edge| !blind.contains(edge) && plan.inside.pin(0, *edge).is_none() && plan.door_on(*edge).is_none();
    let mut walls: Vec<Edge> = plan.massing.outline_edges(0).filter(is_free).collect();
    walls.sort_by_cached_key(|&edge| {
        let off_middle = match edge.side.axis() {
            Axis::Z => 2 * edge.square.x - bounds.min.x - bounds.max.x,
            Axis::X => 2 * edge.square.z - bounds.min.z - bounds.max.z,
        };
        let recess = -edge.middle().dot(edge.side.direction()) as i32;
        let draw = plan.seed.rank(Purpose::StreetDoor, RngKey::edge(0, edge));
        let is_private = plan.inside.drawn_kind(0, edge.square).is_some_and(|kind| plan.inside.is_private(kind));
        let has_hearth = plan.inside.layout != LayoutKind::Rows && plan.chimneys.contains(&edge.square);
        (yards.contains(edge.beyond()), is_private, edge.side, has_hearth, recess, off_middle.abs(), draw)
    });
    walls
}
