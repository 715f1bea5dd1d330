//! The first box or leaf in a cast's way.

use glam::DVec3;

use super::{Cast, Hit, Struck};
use crate::format::sidecar::Course;
use crate::runtime::loaded::Loaded;
use crate::runtime::space::{Bounds, Capsule, Obstacle, SKIN};
use crate::runtime::{CellId, House, World};

/// Stands in for 1 / 0, which would make NaN of a box's side that the cast runs along.
const HUGE: f64 = 1e30;

#[derive(Clone, Copy, PartialEq)]
pub enum Leaves {
    Block,
    Ignored,
}

/// Of a house, by its index among the house's solids or the cell's leaves.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Part {
    Solid(usize),
    Leaf(usize),
}

struct Met<'w> {
    house: House<'w>,
    part: Part,
    point: DVec3,
    normal: DVec3,
}

struct Search<'w> {
    cast: Cast,
    /// How far the cast goes to move a metre along each axis.
    per_metre: DVec3,
    /// It meets nothing that its middle does not come this near.
    margin: DVec3,
    /// That far round where it starts.
    start: Bounds,
    first: Option<Met<'w>>,
    /// To `first`, or the whole reach.
    distance: f64,
}

impl World {
    pub(in crate::runtime) fn cast_on_houses(&self, cast: Cast, leaves: Leaves) -> Option<Hit<'_>> {
        let per_metre = cast.direction.recip().clamp(DVec3::splat(-HUGE), DVec3::splat(HUGE));
        let margin = DVec3::splat(cast.radius + 2.0 * SKIN);
        let start = Bounds::at(cast.from).grown(margin);
        let mut search = Search { cast, per_metre, margin, start, first: None, distance: cast.reach };
        // The house that it starts in comes first, since a wall there most often rules out all the others.
        let home = self.room_at(cast.from).map(|room| room.house());
        if let Some(home) = home {
            search.through(home, leaves);
        }
        let way = Bounds::around([cast.from, cast.from + cast.direction * search.distance]).grown(margin);
        let near = self.houses_near(way).map(|(cell, index)| House { cell, index });
        near.filter(|&house| Some(house) != home).for_each(|house| search.through(house, leaves));
        let Met { house, part, point, normal } = search.first?;
        let struck = match part {
            Part::Solid(solid) => Struck::Solid { house, surface: house.cell.surface(house.index, solid) },
            Part::Leaf(door) => Struck::Door(house.cell.door_id(door)),
        };
        Some(Hit { distance: search.distance, point, normal, struck })
    }
}

impl<'w> Search<'w> {
    /// How far the cast goes before it comes near `bounds` and before it leaves them, unless it ends sooner.
    #[inline(always)]
    fn stretch(&self, bounds: &Bounds) -> Option<[f64; 2]> {
        let (a, b) = ((bounds.min - self.start.max) * self.per_metre, (bounds.max - self.start.min) * self.per_metre);
        let (near, far) = (a.min(b).max(DVec3::ZERO), a.max(b).min(DVec3::splat(self.distance)));
        let (near, far) = (near.max_element(), far.min_element());
        (near <= far).then_some([near, far])
    }

    fn through(&mut self, house: House<'w>, leaves: Leaves) {
        let (Loaded { houses, leaves: doors, .. }, Cast { from, direction, .. }) = (house.cell, self.cast);
        let space = &houses[house.index];
        let Some([near, far]) = self.stretch(&space.bounds) else { return };
        let course = Course {
            from: space.pose.to_local(from + direction * near),
            direction: (space.pose.axes.transpose() * direction).as_vec3(),
            reach: space.local_reach(self.margin),
        };
        house.data().shell.along(&course, (far - near) as f32, &mut |solids| {
            for solid in solids.iter().map(|&solid| solid as usize) {
                self.offer(&space.solids[solid], house, Part::Solid(solid));
            }
            (self.distance - near) as f32
        });
        for &door in space.doors.iter().filter(|_| leaves == Leaves::Block) {
            if let Some(panel) = doors[door].obstacle() {
                self.offer(panel, house, Part::Leaf(door));
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, obstacle: &Obstacle, house: House<'w>, part: Part) {
        if self.stretch(&obstacle.bounds).is_some() {
            self.meet(obstacle, house, part);
        }
    }

    /// Of two that are as near, the earlier in the world wins, whichever the search came to first.
    fn meet(&mut self, obstacle: &Obstacle, house: House<'w>, part: Part) {
        let Cast { from, direction, reach, radius } = self.cast;
        let motion = direction * reach;
        let met = if radius == 0.0 {
            obstacle.ray(from, motion).map(|(share, normal)| (share, from + motion * share, normal))
        } else {
            let impact = obstacle.sweep(Capsule { foot: from, length: 0.0, radius }, motion);
            impact.map(|impact| (impact.share, impact.contact.point, impact.contact.normal))
        };
        let Some((share, point, normal)) = met else { return };
        let (met, distance) = (Met { house, part, point, normal }, share * reach);
        if self.first.as_ref().is_none_or(|first| (distance, met.rank()) < (self.distance, first.rank())) {
            (self.first, self.distance) = (Some(met), distance);
        }
    }
}

impl Met<'_> {
    fn rank(&self) -> (CellId, usize, Part) {
        (self.house.cell.id, self.house.index, self.part)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_trees_give_the_hit_that_trying_every_box_gives() {
        let mut world = World::new();
        world.load(include_bytes!("../../../tests/fixtures/yard.bin")).unwrap();
        let cell = &world.cells[0];
        let solids = cell.houses.iter().flat_map(|house| &house.solids);
        let all: Vec<_> = solids.chain(cell.leaves.iter().filter_map(|leaf| leaf.obstacle())).collect();
        let starts = world.rooms().map(|room| room.stand() + DVec3::Y).chain([DVec3::new(90.0, 2.0, 12.0)]);
        // Along the axes too, where a cast never crosses most planes.
        let ways = (0..125).map(|i| DVec3::new(f64::from(i % 5), f64::from(i / 5 % 5), f64::from(i / 25)) - 2.0);
        for (from, direction) in
            starts.flat_map(|from| ways.clone().filter_map(move |way| Some((from, way.try_normalize()?))))
        {
            for radius in [0.0, 0.25] {
                let (reach, motion) = (100.0, direction * 100.0);
                let share = |obstacle: &&Obstacle| match radius {
                    0.0 => obstacle.ray(from, motion).map(|(share, _)| share),
                    _ => obstacle.sweep(Capsule { foot: from, length: 0.0, radius }, motion).map(|impact| impact.share),
                };
                let plain = all.iter().filter_map(share).reduce(f64::min).map(|share| share * reach);
                let hit = world.cast_on_houses(Cast { from, direction, reach, radius }, Leaves::Block);
                assert_eq!(hit.map(|hit| hit.distance), plain, "from {from} toward {direction}");
            }
        }
    }
}
