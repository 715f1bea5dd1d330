//! Cuts the rest of a floor into rectangular rooms.
//!
//! Each room has a cost, which says how far it is from a good room. The tiler finds the cheapest way to cut the floor
//! in two, and each part in two again, until only rooms are left.

use super::{MIN_ROOM_AREA, MIN_ROOM_WIDTH};
use crate::stages::layout::space::{self, Space};
use crate::stages::layout::storey::StoreyContext;
use crate::support::grid::{Axis, Rect, SquareSet};
use crate::support::rng::{Purpose, RngKey};

/// The longest side of a rectangle in which every cut is tried, in squares. A longer rectangle is just halved, since
/// the work grows with the fifth power of the side.
const MAX_SEARCHED_SIDE: i32 = 6;
/// The area that a room in a cellar should have, in square metres.
pub const CELLAR_AREA: f32 = 28.0;
/// The least area that the rooms of a small ground floor aim for, in square metres.
pub const MIN_TARGET_AREA: f32 = MIN_ROOM_AREA * 1.3;
/// The cost of each square metre of corridor, on the same scale as the costs of rooms.
pub const CORRIDOR_COST: f32 = 0.3;
/// The most that chance adds to the cost of a room.
const MAX_RANDOM_COST: f32 = 0.6;
/// The cost of a room that has twice its target area. The cost grows with the square of the error.
const AREA_COST: f32 = 2.5;
/// The cost for each width by which a room is longer than its target allows.
const ELONGATION_COST: f32 = 3.0;
/// The cost of a room that is narrower than [`MIN_ROOM_WIDTH`].
const NARROW_COST: f32 = 2.0;
/// The cost of a room that is smaller than [`MIN_ROOM_AREA`].
const CLOSET_COST: f32 = 2.0;
/// The cost of a room that does not open off a hub, on the ground floor or in a cellar.
const NO_HUB_COST: f32 = 1.0;
/// The cost of a room upstairs that does not open off a hub.
const NO_HUB_UPSTAIRS_COST: f32 = 3.0;
/// The cost of a room above ground that has no daylight.
const DARK_COST: f32 = 1.5;
/// The cost of a room whose hearth has no wall, or too little space.
const BAD_HEARTH_COST: f32 = 4.0;

/// The room that costs nothing.
#[derive(Clone, Copy)]
pub struct RoomTarget {
    /// The room's area, in square metres.
    pub area: f32,
    /// How many times as long as wide the room may be.
    pub max_ratio: f32,
}

/// The state of tiling one island, which is a connected group of unassigned squares.
struct Tiler<'a> {
    context: &'a StoreyContext<'a>,
    /// The squares that can open off a hub, if there is any hub.
    by_hub: Option<&'a SquareSet>,
    island: SquareSet,
    target: RoomTarget,
    /// The rectangle in which every cut is being tried.
    searched: Rect,
    /// The best cut of each rectangle within `searched`, once it is known.
    memo: Vec<Option<BestCut>>,
    /// The rooms that have been chosen, each with its cost.
    rooms: &'a mut Vec<(Rect, f32)>,
}

/// The cheapest way to tile a rectangle.
#[derive(Clone, Copy)]
struct BestCut {
    cost: f32,
    /// The first cut, as the arguments of [`Rect::split`]. It is `None` if the rectangle is one room, or is empty.
    cut: Option<(Axis, u8)>,
}

/// The cost of a room, without its random part.
#[derive(Clone, Copy)]
struct RoomCost {
    /// The cost of the room's area and proportions.
    shape: f32,
    /// The sum of the fixed costs, such as that of having no daylight.
    penalties: f32,
}

impl RoomCost {
    fn total(self, draw: f32) -> f32 {
        self.shape + MAX_RANDOM_COST * draw + self.penalties
    }
}

/// Cuts the unassigned squares into rooms. Returns their rectangles, and their total cost.
pub fn tile(context: &StoreyContext, spaces: &[Space], unassigned: SquareSet, target: RoomTarget) -> (Vec<Rect>, f32) {
    let by_hub = space::hubs(spaces).next().map(|_| context.opening_off(space::hubs(spaces)));
    let mut rooms = Vec::with_capacity(unassigned.len());
    let searched = context.plan.massing.bounds;
    for island in unassigned.islands() {
        Tiler { context, by_hub: by_hub.as_ref(), island, target, searched, memo: Vec::new(), rooms: &mut rooms }
            .tile(searched);
    }
    let cost = rooms.iter().fold(0.0, |sum, (_, cost)| sum + cost);
    (rooms.into_iter().map(|(room, _)| room).collect(), cost)
}

/// The number of different ranges of squares in a row of this length.
fn range_count(length: i32) -> i32 {
    length * (length + 1) / 2
}

impl Tiler<'_> {
    /// Adds the rooms for the island's part of a rectangle, and returns their cost.
    fn tile(&mut self, asked: Rect) -> f32 {
        let Some(rect) = self.island.trim(asked) else { return 0.0 };
        let axis = rect.longer_axis();
        if rect.length(axis) <= MAX_SEARCHED_SIDE {
            self.searched = rect;
            self.memo.clear();
            self.memo.resize((range_count(rect.length(Axis::X)) * range_count(rect.length(Axis::Z))) as usize, None);
            self.add_best(rect);
            return self.best(rect).cost;
        }
        // The cut is an even number of squares along, which suits rooms that are two or four squares long.
        let [low, high] = rect.split(axis, (rect.length(axis) + 2) / 4 * 2);
        let first = self.rooms.len();
        let halved = self.tile(high) + self.tile(low);
        let Some(whole) = self.room_cost(rect).and_then(|room_cost| self.cost_within(rect, room_cost, halved)) else {
            return halved;
        };
        self.rooms.truncate(first);
        self.rooms.push((rect, whole));
        whole
    }

    /// Adds the rooms of a rectangle's cheapest tiling.
    fn add_best(&mut self, asked: Rect) {
        let Some(rect) = self.island.trim(asked) else { return };
        match self.best(rect) {
            BestCut { cost, cut: None } => self.rooms.push((rect, cost)),
            BestCut { cut: Some((axis, at)), .. } => {
                let [low, high] = rect.split(axis, at.into());
                self.add_best(high);
                self.add_best(low);
            }
        }
    }

    /// The best cut of a rectangle within `searched`, from the memo if it is there.
    fn best(&mut self, rect: Rect) -> BestCut {
        let corner = self.searched.min;
        let x = range_count(rect.max.x - corner.x) + rect.min.x - corner.x;
        let z = range_count(rect.max.z - corner.z) + rect.min.z - corner.z;
        let index = (z * range_count(self.searched.length(Axis::X)) + x) as usize;
        self.memo[index].unwrap_or_else(|| {
            let best = self.try_cuts(rect);
            *self.memo[index].insert(best)
        })
    }

    fn try_cuts(&mut self, rect: Rect) -> BestCut {
        match self.island.trim(rect) {
            None => return BestCut { cost: 0.0, cut: None },
            Some(trimmed) if trimmed != rect => return self.best(trimmed),
            Some(_) => {}
        }
        let room_cost = self.room_cost(rect);
        let mut best = BestCut { cost: f32::INFINITY, cut: None };
        let whole = room_cost.map_or(f32::INFINITY, |room_cost| room_cost.total(1.0));
        for axis in [Axis::X, Axis::Z] {
            for at in 1..rect.length(axis) {
                // Most cuts leave a sliver, and can be ruled out by a lower bound before their halves are searched.
                let [low, high] = rect.split(axis, at);
                let limit = best.cost.min(whole);
                let least_high = self.undersize_cost(high).total(0.0);
                if self.undersize_cost(low).total(0.0) + least_high > limit || self.best(low).cost + least_high > limit
                {
                    continue;
                }
                let cost = self.best(low).cost + self.best(high).cost;
                if cost < best.cost {
                    best = BestCut { cost, cut: Some((axis, at as u8)) };
                }
            }
        }
        room_cost
            .and_then(|room_cost| self.cost_within(rect, room_cost, best.cost))
            .map_or(best, |cost| BestCut { cost, cut: None })
    }

    /// The part of a rectangle's cost that comes from being too small. Any room within the rectangle costs at least
    /// this.
    fn undersize_cost(&self, rect: Rect) -> RoomCost {
        let [width, length] = self.context.sides(rect);
        let misfit = (width * length / self.target.area - 1.0).min(0.0);
        RoomCost {
            shape: AREA_COST * misfit * misfit,
            penalties: NARROW_COST * f32::from(width < MIN_ROOM_WIDTH)
                + CLOSET_COST * f32::from(width * length < MIN_ROOM_AREA),
        }
    }

    /// The cost of a rectangle as one room, or `None` if it cannot be one room.
    fn room_cost(&self, rect: Rect) -> Option<RoomCost> {
        let context = self.context;
        let [width, length] = self.context.sides(rect);
        if !self.island.covers(rect) || context.is_parted(rect) {
            return None;
        }
        let area = width * length;
        let small = self.undersize_cost(rect);
        let excess = (area / self.target.area - 1.0).max(0.0);
        // A hearth needs a room that is larger than a closet, and a square beside one of the room's walls.
        let has_bad_hearth =
            context.storey == 0 && context.hearths.meets(if area < MIN_ROOM_AREA { rect } else { rect.grown(-1) });
        let penalties = [
            (
                self.by_hub.is_some_and(|by_hub| !by_hub.meets(rect)),
                if context.storey > 0 { NO_HUB_UPSTAIRS_COST } else { NO_HUB_COST },
            ),
            (context.storey >= 0 && !context.lit().meets(rect), DARK_COST),
            (has_bad_hearth, BAD_HEARTH_COST),
        ];
        Some(RoomCost {
            shape: small.shape
                + AREA_COST * excess * excess
                + ELONGATION_COST * (length / width - self.target.max_ratio).max(0.0),
            penalties: small.penalties + penalties.iter().map(|&(has, cost)| f32::from(has) * cost).sum::<f32>(),
        })
    }

    /// A room's total cost, if that is no more than `limit`. The random draw is slow, so it is made only if it can
    /// matter.
    fn cost_within(&self, rect: Rect, room_cost: RoomCost, limit: f32) -> Option<f32> {
        if room_cost.total(0.0) > limit {
            return None;
        }
        let spot = RngKey::square(self.context.storey, rect.min).and(rect.max.x).and(rect.max.z);
        let cost = room_cost.total(self.context.plan.seed.draw(Purpose::Room, spot));
        (cost <= limit).then_some(cost)
    }
}
