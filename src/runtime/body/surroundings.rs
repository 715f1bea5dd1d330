//! The broad phase: gathers what a body could touch in one stride, and answers collision queries against only that.

use std::fmt;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};

use super::{Body, Shape, TRANSIT_LOG, gates};
use crate::format::sidecar::{Bsp, SolidList};
use crate::runtime::loaded::{Destination, LoadedCell, SwingEscape};
use crate::runtime::space::{Bounds, Capsule, Impact, Obstacle, SKIN};
use crate::runtime::tile::LoadedTile;
use crate::runtime::{DoorId, Location, World};

/// The capacity of the fixed lists of rooms, houses and obstacles, which keep a step from allocating. A giant body that
/// touches more rooms or houses is tested against every house near it, which is slower but still right.
const CAPACITY: usize = 16;
/// The number of times that a capsule is pushed out of obstacles before it is taken not to fit.
const MAX_PUSHES: usize = 12;
/// An obstacle that stays this many metres from a capsule can neither stop it nor push it. The margin is less than
/// `SKIN`, so that queries skip the floor that the capsule stands on.
const QUERY_MARGIN: f64 = 0.75 * SKIN;

/// Identifies what a body collided with.
#[derive(Clone, Copy)]
pub enum Collider<'w> {
    Terrain,
    /// The collision box at index `solid` of the house at index `house`.
    Solid {
        cell: &'w LoadedCell,
        house: usize,
        solid: usize,
    },
    /// The collision box at index `solid` of a ground tile.
    Prop {
        tile: &'w LoadedTile,
        solid: usize,
    },
    Door(DoorId),
    /// The barrier across a portal that the body is too large for.
    Gate,
}

impl fmt::Display for Collider<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Terrain => write!(f, "the terrain"),
            Self::Solid { cell, house, solid } => {
                write!(f, "box {solid} ({}) of {:?}", cell.surface(house, solid), cell.data.houses[house].name)
            }
            Self::Prop { tile, solid } => write!(f, "box {solid} ({}) of tile {}", tile.surface(solid), tile.id),
            Self::Door(id) => write!(f, "a door of cell {}", id.cell),
            Self::Gate => write!(f, "a gate"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Collision<'w> {
    pub impact: Impact,
    pub collider: Collider<'w>,
    /// A lower bound on the height that the body must climb to in order to step onto the collider here.
    pub ledge_height: f64,
}

/// The rooms and houses that a body could touch in one stride, found by following portals out from its location.
pub struct Surroundings<'w> {
    world: &'w World,
    /// A box round everywhere that the body could reach in the stride.
    region: Bounds,
    /// The body's shape, if it is too large for a portal of one of `rooms`. Queries then include the gates' barriers.
    gated_shape: Option<Shape>,
    /// The rooms that the body could touch, each as its cell and its index there.
    rooms: ArrayVec<(&'w LoadedCell, usize), CAPACITY>,
    /// The houses that the body could touch from outside, each as its cell and its index there.
    houses: ArrayVec<(&'w LoadedCell, usize), CAPACITY>,
    includes_outdoors: bool,
    /// Whether a room or a house was left out because its list was full.
    has_overflowed: bool,
}

impl<'w> Surroundings<'w> {
    /// Gathers the surroundings of a body that moves at most `reach` in any direction, and a further `rise` up or down.
    pub fn gather(world: &'w World, body: &Body, reach: f64, rise: f64) -> Self {
        let horizontal = reach + rise;
        let vertical = 2.0 * reach + body.current_shape.radius() + rise;
        let region = body.capsule().bounds().grown(DVec3::new(horizontal, vertical, horizontal) + SKIN);
        let mut gathered = Self {
            world,
            region,
            gated_shape: None,
            rooms: ArrayVec::new(),
            houses: ArrayVec::new(),
            includes_outdoors: false,
            has_overflowed: false,
        };
        match world.room(body.location) {
            Some(room) => gathered.add_room(room.cell, room.index),
            None => gathered.add_outdoors(),
        }
        // This is a breadth-first search, with the list of rooms as its queue.
        let mut next = 0;
        while let Some(&(cell, room)) = gathered.rooms.get(next) {
            for portal in cell.portals[room].iter().filter(|portal| !portal.is_window) {
                if !body.is_exempt_from_gates && gates::stops(portal, body.shape).is_some() {
                    gathered.gated_shape = Some(body.shape);
                }
                if portal.bounds.overlaps(region) {
                    match portal.destination {
                        Destination::Room(other) => gathered.add_room(cell, other),
                        Destination::Outdoors => gathered.add_outdoors(),
                        Destination::Missing => {}
                    }
                }
            }
            next += 1;
        }
        gathered
    }

    fn add_room(&mut self, cell: &'w LoadedCell, room: usize) {
        if !self.rooms.iter().any(|&(known, index)| known.id == cell.id && index == room) {
            self.has_overflowed |= self.rooms.try_push((cell, room)).is_err();
        }
    }

    /// Adds the terrain, the houses in the region, and the rooms behind any of their street doors that are in the
    /// region.
    fn add_outdoors(&mut self) {
        if self.includes_outdoors {
            return;
        }
        self.includes_outdoors = true;
        for (cell, house) in self.world.houses_near(self.region) {
            self.has_overflowed |= self.houses.try_push((cell, house)).is_err();
            for (room, portal) in cell.entries(house) {
                if !portal.is_window && portal.bounds.overlaps(self.region) {
                    self.add_room(cell, room);
                }
            }
        }
    }

    fn room_at(&self, point: DVec3) -> Option<Location> {
        self.rooms.iter().find(|(cell, room)| cell.room_contains(*room, point)).map(|(cell, room)| cell.location(*room))
    }

    /// The location of `foot`, the centre of the body's lowest sphere, after a stride that started in `before`.
    ///
    /// A warning is logged if the body has reached a room, or the outdoors, without passing through a portal.
    pub fn locate(&self, foot: DVec3, before: Location) -> Location {
        if let Some(room) = self.room_at(foot) {
            return room;
        }
        let location = self.world.locate(foot);
        let is_expected = location.is_same_space(before) || (self.includes_outdoors && location.is_outdoors());
        if !is_expected && !self.has_overflowed {
            let cause = "a wall has no collision";
            log::warn!(target: TRANSIT_LOG, "from {before} to {location} at {foot:.3} through no portal: {cause}");
        }
        location
    }

    /// Visits each obstacle whose bounds overlap `query`. If there are more than `CAPACITY`, some may be visited twice.
    fn visit_obstacles(&self, query: Bounds, mut visit: impl FnMut(&Obstacle, Collider<'w>)) {
        // Skip repeats, which are common: a floor is in most leaves of a BSP tree, and in the trees of the rooms on
        // both sides of a doorway.
        let mut seen = ArrayVec::<&Obstacle, CAPACITY>::new();
        let mut visit_once = |obstacle: &'w Obstacle, collider| {
            if obstacle.bounds.overlaps(query) && !seen.iter().any(|&other| std::ptr::eq(other, obstacle)) {
                if !seen.is_full() {
                    seen.push(obstacle);
                }
                visit(obstacle, collider);
            }
        };
        let center = query.min.midpoint(query.max);
        let half_size = (query.max - query.min) / 2.0;
        if self.includes_outdoors {
            for tile in self.world.tiles_near(query) {
                for solid in tile.solids_near(query) {
                    visit_once(&tile.solids[solid], Collider::Prop { tile, solid });
                }
            }
        }
        let mut visit_tree = |cell: &'w LoadedCell, house: usize, tree: &Bsp<SolidList>, doors: &[usize]| {
            let placed = &cell.houses[house];
            tree.touching(placed.pose.to_local(center), placed.local_half_size(half_size), &mut |solids| {
                for solid in solids.iter().map(|&solid| solid as usize) {
                    visit_once(&placed.solids[solid], Collider::Solid { cell, house, solid });
                }
            });
            for &door in doors {
                if let Some(panel) = cell.leaves[door].obstacle() {
                    visit_once(panel, Collider::Door(cell.door_id(door)));
                }
            }
        };

        for &(cell, house) in &self.houses {
            visit_tree(cell, house, &cell.data.houses[house].shell, &cell.houses[house].doors);
        }
        if self.has_overflowed {
            for (cell, house) in self.world.houses_near(query) {
                visit_tree(cell, house, &cell.data.houses[house].shell, &cell.houses[house].doors);
            }
        }
        for &(cell, room) in &self.rooms {
            let house = cell.house_of(room);
            // A house's tree has the solids of all its rooms, so a room needs no search if its house has had one.
            if !self.houses.iter().any(|&(known, index)| known.id == cell.id && index == house) {
                visit_tree(cell, house, &cell.data.rooms[room].collision, cell.doors_of(room));
            }
        }

        let Some(shape) = self.gated_shape else { return };
        let portals = self.rooms.iter().flat_map(|&(cell, room)| &cell.portals[room]);
        for barrier in portals.filter(|portal| gates::stops(portal, shape).is_some()).map(gates::barrier) {
            if barrier.bounds.overlaps(query) {
                visit(&barrier, Collider::Gate);
            }
        }
    }

    /// Finds an opening door that the capsule would block by taking `stride`, and the way out of that door's swing.
    pub fn door_to_give_way_to(&self, capsule: Capsule, stride: DVec2) -> Option<(DoorId, SwingEscape)> {
        let of_rooms = self.rooms.iter().map(|&(cell, room)| (cell, cell.doors_of(room)));
        let of_houses = self.houses.iter().map(|&(cell, house)| (cell, &cell.houses[house].doors[..]));
        of_rooms.chain(of_houses).find_map(|(cell, doors)| {
            doors.iter().find_map(|&door| {
                let leaf = &cell.leaves[door];
                Some((leaf.id, leaf.escape(&cell.data.doors[door], capsule, stride)?))
            })
        })
    }

    /// How far the feet of a capsule of this radius are above the terrain. Indoors, the clearance is infinite.
    fn terrain_clearance(&self, feet: DVec3, radius: f64) -> f64 {
        let is_outdoors = self.includes_outdoors && self.room_at(feet + DVec3::Y * radius).is_none();
        if is_outdoors { self.world.terrain.clearance(feet) } else { f64::INFINITY }
    }

    /// Finds the first collision of a capsule that moves by `motion`.
    pub fn sweep(&self, capsule: Capsule, motion: DVec3) -> Option<Collision<'w>> {
        let mut first: Option<Collision> = None;
        let mut keep_if_first = |impact: Impact, collider, ledge_height| {
            if first.is_none_or(|first| impact.fraction < first.impact.fraction) {
                first = Some(Collision { impact, collider, ledge_height });
            }
        };
        let swept = capsule.bounds().union(capsule.moved(motion).bounds()).grown(DVec3::splat(QUERY_MARGIN));
        self.visit_obstacles(swept, |obstacle, collider| {
            if let Some(impact) = obstacle.sweep(capsule, motion) {
                let is_upright = obstacle.axes.y_axis == DVec3::Y;
                let ledge_height = if is_upright { obstacle.bounds.max.y } else { impact.contact.point.y };
                keep_if_first(impact, collider, ledge_height);
            }
        });
        let feet = capsule.bottom();
        let clearance = |feet| self.terrain_clearance(feet, capsule.radius);
        if clearance(feet + motion) < (SKIN / 2.0).min(clearance(feet)) {
            keep_if_first(self.world.terrain.impact(feet, motion, SKIN, clearance), Collider::Terrain, feet.y);
        }
        first
    }

    /// The move that takes a capsule out of whatever it overlaps most deeply, or `None` if it is clear of everything.
    pub fn push_out(&self, capsule: Capsule) -> Option<DVec3> {
        let mut least_gap = self.terrain_clearance(capsule.bottom(), capsule.radius);
        let mut normal = DVec3::Y;
        self.visit_obstacles(capsule.bounds().grown(DVec3::splat(QUERY_MARGIN)), |obstacle, _| {
            let contact = obstacle.contact(capsule);
            if contact.gap < least_gap {
                least_gap = contact.gap;
                normal = contact.normal;
            }
        });
        (least_gap < SKIN / 4.0).then(|| normal * (SKIN - least_gap))
    }

    /// Moves a capsule clear of all that it overlaps. Returns `None` if it overlaps nothing, or if it does not fit.
    pub fn depenetrate(&self, start: Capsule) -> Option<Capsule> {
        let mut capsule = start.moved(self.push_out(start)?);
        for _ in 0..MAX_PUSHES {
            match self.push_out(capsule) {
                Some(push) => capsule = capsule.moved(push),
                None => return Some(capsule),
            }
        }
        None
    }
}
