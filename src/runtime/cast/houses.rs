//! Finds the first collision box or door leaf that a cast hits.

use glam::DVec3;

use super::{Cast, Hit, Struck};
use crate::format::sidecar::BoxSweep;
use crate::runtime::space::{Bounds, Obstacle, SKIN};
use crate::runtime::{CellId, House, World};

/// Stands in for 1 / 0 in the slab test. True infinity would give NaN for a cast that runs along the side of a box.
const HUGE: f64 = 1e30;

/// Whether the leaves of doors stop a cast.
#[derive(Clone, Copy, PartialEq)]
pub enum DoorLeaves {
    Block,
    Ignore,
}

/// A part of a house that a cast can hit.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Part {
    /// The collision box at this index among the house's solids.
    Solid(usize),
    /// The leaf of the door at this index among the cell's doors.
    Leaf(usize),
}

struct HouseHit<'w> {
    house: House<'w>,
    part: Part,
    point: DVec3,
    normal: DVec3,
}

impl HouseHit<'_> {
    /// Orders hits that are at the same distance, so that the result does not depend on the order of the search.
    fn tie_break(&self) -> (CellId, usize, Part) {
        (self.house.cell.id, self.house.index, self.part)
    }
}

/// One cast in progress, with the nearest hit that it has found so far.
struct Search<'w> {
    cast: Cast,
    /// The reciprocal of each component of the cast's direction, for the slab test.
    inverse_direction: DVec3,
    /// The half-size of a box round the cast's sphere. The cast can hit only what this box touches on its way.
    half_size: DVec3,
    /// The box round the cast's sphere, at the start of the cast.
    start: Bounds,
    nearest: Option<HouseHit<'w>>,
    /// The distance to the nearest hit so far, or the cast's whole reach while there is none.
    distance: f64,
}

impl World {
    pub(in crate::runtime) fn cast_on_houses(&self, cast: Cast, leaves: DoorLeaves) -> Option<Hit<'_>> {
        let inverse_direction = cast.direction.recip().clamp(DVec3::splat(-HUGE), DVec3::splat(HUGE));
        let half_size = DVec3::splat(cast.radius + 2.0 * SKIN);
        let start = Bounds::at(cast.from).grown(half_size);
        let mut search = Search { cast, inverse_direction, half_size, start, nearest: None, distance: cast.reach };

        // Test the house that the cast starts in first, since a hit there usually rules out all the other houses.
        let start_house = self.room_at(cast.from).map(|room| room.house());
        if let Some(house) = start_house {
            search.test_house(house, leaves);
        }
        let swept = Bounds::around([cast.from, cast.from + cast.direction * search.distance]).grown(half_size);
        for (cell, index) in self.houses_near(swept) {
            let house = House { cell, index };
            if Some(house) != start_house {
                search.test_house(house, leaves);
            }
        }

        let HouseHit { house, part, point, normal } = search.nearest?;
        let struck = match part {
            Part::Solid(solid) => Struck::Solid { house, surface: house.cell.surface(house.index, solid) },
            Part::Leaf(door) => Struck::Door(house.cell.door_id(door)),
        };
        Some(Hit { distance: search.distance, point, normal, struck })
    }
}

impl<'w> Search<'w> {
    /// The slab test: the distances at which the box round the cast enters and leaves `bounds`. Returns `None` if the
    /// box misses them, or reaches them only after the nearest hit so far.
    #[inline(always)]
    fn interval(&self, bounds: &Bounds) -> Option<[f64; 2]> {
        let to_min = (bounds.min - self.start.max) * self.inverse_direction;
        let to_max = (bounds.max - self.start.min) * self.inverse_direction;
        let enter = to_min.min(to_max).max(DVec3::ZERO).max_element();
        let leave = to_min.max(to_max).min(DVec3::splat(self.distance)).min_element();
        (enter <= leave).then_some([enter, leave])
    }

    fn test_house(&mut self, house: House<'w>, leaves: DoorLeaves) {
        let Cast { from, direction, .. } = self.cast;
        let placed = house.placed();
        let Some([enter, leave]) = self.interval(&placed.bounds) else { return };
        let sweep = BoxSweep {
            from: placed.pose.to_local(from + direction * enter),
            direction: (placed.pose.axes.transpose() * direction).as_vec3(),
            half_size: placed.local_half_size(self.half_size),
        };
        house.data().shell.sweep(&sweep, (leave - enter) as f32, &mut |solids| {
            for solid in solids.iter().map(|&solid| solid as usize) {
                self.test_obstacle(&placed.solids[solid], house, Part::Solid(solid));
            }
            (self.distance - enter) as f32
        });
        if leaves == DoorLeaves::Block {
            for &door in &placed.doors {
                if let Some(panel) = house.cell.leaves[door].obstacle() {
                    self.test_obstacle(panel, house, Part::Leaf(door));
                }
            }
        }
    }

    #[inline(always)]
    fn test_obstacle(&mut self, obstacle: &Obstacle, house: House<'w>, part: Part) {
        if self.interval(&obstacle.bounds).is_some() {
            self.test_exactly(obstacle, house, part);
        }
    }

    /// Casts against one obstacle, and keeps the hit if it is the nearest so far.
    fn test_exactly(&mut self, obstacle: &Obstacle, house: House<'w>, part: Part) {
        let Some((distance, point, normal)) = self.cast.against(obstacle) else { return };
        let hit = HouseHit { house, part, point, normal };
        let is_nearer_than = |other: &HouseHit| (distance, hit.tie_break()) < (self.distance, other.tie_break());
        if self.nearest.as_ref().is_none_or(is_nearer_than) {
            self.nearest = Some(hit);
            self.distance = distance;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::space::Capsule;

    #[test]
    fn the_trees_give_the_hit_that_trying_every_box_gives() {
        let mut world = World::new();
        world.load(include_bytes!("../../../tests/fixtures/yard.bin")).unwrap();
        let cell = &world.cells[0];
        let solids = cell.houses.iter().flat_map(|house| &house.solids);
        let all: Vec<_> = solids.chain(cell.leaves.iter().filter_map(|leaf| leaf.obstacle())).collect();
        let starts = world.rooms().map(|room| room.stand() + DVec3::Y).chain([DVec3::new(90.0, 2.0, 12.0)]);
        // The directions include the axes, along which a cast is parallel to most of a tree's planes.
        let lattice = (0..125).map(|i| DVec3::new(f64::from(i % 5), f64::from(i / 5 % 5), f64::from(i / 25)) - 2.0);
        let directions = lattice.filter_map(DVec3::try_normalize);
        for (from, direction) in starts.flat_map(|from| directions.clone().map(move |direction| (from, direction))) {
            for radius in [0.0, 0.25] {
                let reach = 100.0;
                let motion = direction * reach;
                let fraction = |obstacle: &&Obstacle| match radius {
                    0.0 => obstacle.ray(from, motion).map(|(fraction, _)| fraction),
                    _ => obstacle
                        .sweep(Capsule { foot: from, length: 0.0, radius }, motion)
                        .map(|impact| impact.fraction),
                };
                let expected = all.iter().filter_map(fraction).reduce(f64::min).map(|fraction| fraction * reach);
                let hit = world.cast_on_houses(Cast { from, direction, reach, radius }, DoorLeaves::Block);
                assert_eq!(hit.map(|hit| hit.distance), expected, "from {from} toward {direction}");
            }
        }
    }
}
