//! What a body can touch in one stride: the rooms that it reaches through portals, and the outdoors past an exit.

use std::fmt;

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};

use super::{Body, Shape, gates};
use crate::format::sidecar::Bsp;
use crate::runtime::loaded::Loaded;
use crate::runtime::portals::Beyond;
use crate::runtime::space::{Bounds, Capsule, Impact, Obstacle, SKIN};
use crate::runtime::{DoorId, Location, World};

/// A giant that touches more rooms or houses than this is tested against every house near it, which is only slower.
const CAPACITY: usize = 16;
pub const TARGET: &str = "housegen::transit";
const MOST_PUSHES: usize = 12;
/// Metres. What stays this far from a capsule neither stops nor pushes it, and the floor under it is farther.
const NEAR: f64 = 0.75 * SKIN;

/// What an obstacle is.
#[derive(Clone, Copy)]
pub enum Thing<'w> {
    Terrain,
    Solid { cell: &'w Loaded, house: usize, solid: usize },
    Door(DoorId),
    Gate,
}

impl fmt::Display for Thing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Terrain => write!(f, "the terrain"),
            Self::Solid { cell, house, solid } => {
                write!(f, "box {solid} ({}) of {:?}", cell.surface(house, solid), cell.data.houses[house].name)
            }
            Self::Door(id) => write!(f, "a door of cell {}", id.cell),
            Self::Gate => write!(f, "a gate"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Collision<'w> {
    pub impact: Impact,
    pub thing: Thing<'w>,
    /// No part of it that could be stepped onto here is lower than this.
    pub lowest_top: f64,
}

pub struct Transit<'w> {
    world: &'w World,
    region: Bounds,
    /// The body's shape, if a gate of one of the rooms holds it.
    gated: Option<Shape>,
    rooms: ArrayVec<(&'w Loaded, usize), CAPACITY>,
    /// Those whose outside it can touch.
    houses: ArrayVec<(&'w Loaded, usize), CAPACITY>,
    is_outdoors: bool,
    has_overflowed: bool,
}

impl<'w> Transit<'w> {
    /// For a body that moves at most `reach` any way, and `rise` more up or down.
    pub fn gather(world: &'w World, body: &Body, reach: f64, rise: f64) -> Self {
        let climb = 2.0 * reach + body.squeezed.radius() + rise;
        let region = body.capsule().bounds().grown(DVec3::new(reach + rise, climb, reach + rise) + SKIN);
        let mut transit = Self {
            world,
            region,
            gated: None,
            rooms: ArrayVec::new(),
            houses: ArrayVec::new(),
            is_outdoors: false,
            has_overflowed: false,
        };
        match world.room(body.location) {
            Some(room) => transit.add_room(room.cell, room.index),
            None => transit.go_outdoors(),
        }
        let mut next = 0;
        while let Some(&(cell, room)) = transit.rooms.get(next) {
            for portal in cell.portals[room].iter().filter(|portal| !portal.is_window) {
                if !body.is_exempt_from_gates && gates::holds(portal, body.shape).is_some() {
                    transit.gated = Some(body.shape);
                }
                match portal.beyond {
                    _ if !portal.bounds.overlaps(region) => {}
                    Beyond::Room(other) => transit.add_room(cell, other),
                    Beyond::Outdoors => transit.go_outdoors(),
                    Beyond::Nowhere => {}
                }
            }
            next += 1;
        }
        transit
    }

    fn add_room(&mut self, cell: &'w Loaded, room: usize) {
        if !self.rooms.iter().any(|&(known, index)| known.id == cell.id && index == room) {
            self.has_overflowed |= self.rooms.try_push((cell, room)).is_err();
        }
    }

    fn go_outdoors(&mut self) {
        if std::mem::replace(&mut self.is_outdoors, true) {
            return;
        }
        for (cell, house) in self.world.houses_near(self.region) {
            self.has_overflowed |= self.houses.try_push((cell, house)).is_err();
            for (room, portal) in cell.entries(house) {
                if !portal.is_window && portal.bounds.overlaps(self.region) {
                    self.add_room(cell, room);
                }
            }
        }
    }

    fn room_holding(&self, point: DVec3) -> Option<Location> {
        self.rooms.iter().find(|(cell, room)| cell.holds(*room, point)).map(|(cell, room)| cell.location(*room))
    }

    /// Where the centre of the foot sphere is now. A room wins over the outdoors.
    pub fn locate(&self, foot: DVec3, before: Location) -> Location {
        self.room_holding(foot).unwrap_or_else(|| {
            let location = self.world.locate(foot);
            let is_expected = location.is_same_space(before) || (self.is_outdoors && location.is_outdoors());
            if !is_expected && !self.has_overflowed {
                let cause = "a wall has no collision";
                log::warn!(target: TARGET, "from {before} to {location} at {foot:.3} through no portal: {cause}");
            }
            location
        })
    }

    /// Visits the obstacles whose bounds meet `swept`. In a crowd of them, some are visited twice.
    fn obstacles(&self, swept: Bounds, mut visit: impl FnMut(&Obstacle, Thing<'w>)) {
        // A floor is in most leaves of a tree, and in the trees of the rooms on both sides of a doorway.
        let mut seen = ArrayVec::<&Obstacle, CAPACITY>::new();
        let mut offer = |obstacle: &'w Obstacle, thing| {
            if obstacle.bounds.overlaps(swept) && !seen.iter().any(|&other| std::ptr::eq(other, obstacle)) {
                _ = seen.try_push(obstacle);
                visit(obstacle, thing);
            }
        };
        let (middle, reach) = (swept.min.midpoint(swept.max), (swept.max - swept.min) / 2.0);
        let mut in_tree = |cell: &'w Loaded, house: usize, tree: &Bsp<Vec<u32>>, doors: &[usize]| {
            let space = &cell.houses[house];
            tree.touching(space.pose.to_local(middle), space.local_reach(reach), &mut |solids| {
                for solid in solids.iter().map(|&solid| solid as usize) {
                    offer(&space.solids[solid], Thing::Solid { cell, house, solid });
                }
            });
            for &door in doors {
                cell.leaves[door]
                    .obstacle()
                    .into_iter()
                    .for_each(|panel| offer(panel, Thing::Door(cell.door_id(door))));
            }
        };
        let mut in_house = |(cell, house): (&'w Loaded, usize)| {
            in_tree(cell, house, &cell.data.houses[house].shell, &cell.houses[house].doors);
        };
        self.houses.iter().copied().for_each(&mut in_house);
        if self.has_overflowed {
            self.world.houses_near(swept).for_each(in_house);
        }
        for &(cell, room) in &self.rooms {
            let house = cell.house_of(room);
            // A house's own tree has all its rooms' solids.
            if !self.houses.iter().any(|&(known, index)| known.id == cell.id && index == house) {
                in_tree(cell, house, &cell.data.rooms[room].collision, cell.doors_of(room));
            }
        }
        let Some(shape) = self.gated else { return };
        let portals = self.rooms.iter().flat_map(|&(cell, room)| &cell.portals[room]);
        let bars = portals.filter(|portal| gates::holds(portal, shape).is_some()).map(gates::bar);
        bars.filter(|bar| bar.bounds.overlaps(swept)).for_each(|bar| visit(&bar, Thing::Gate));
    }

    /// A door that a stride would keep from opening, and the way out of its swing.
    pub fn door_held(&self, capsule: Capsule, stride: DVec2) -> Option<(DoorId, [DVec2; 2])> {
        let of_rooms = self.rooms.iter().map(|&(cell, room)| (cell, cell.doors_of(room)));
        let of_houses = self.houses.iter().map(|&(cell, house)| (cell, &cell.houses[house].doors[..]));
        of_rooms.chain(of_houses).find_map(|(cell, doors)| {
            doors.iter().find_map(|&door| Some((cell.door_id(door), cell.way_round_leaf(door, capsule, stride)?)))
        })
    }

    /// How far a capsule's feet are above the terrain. Indoors there is no terrain.
    fn clearance(&self, feet: DVec3, radius: f64) -> f64 {
        let applies = self.is_outdoors && self.room_holding(feet + DVec3::Y * radius).is_none();
        if applies { self.world.terrain.clearance(feet) } else { f64::INFINITY }
    }

    /// The first thing that a capsule meets.
    pub fn sweep(&self, capsule: Capsule, motion: DVec3) -> Option<Collision<'w>> {
        let mut first: Option<Collision> = None;
        let mut meet = |impact: Impact, thing, lowest_top| {
            if first.is_none_or(|first| impact.share < first.impact.share) {
                first = Some(Collision { impact, thing, lowest_top });
            }
        };
        self.obstacles(
            capsule.bounds().union(capsule.moved(motion).bounds()).grown(DVec3::splat(NEAR)),
            |obstacle, thing| {
                if let Some(impact) = obstacle.sweep(capsule, motion) {
                    let is_upright = obstacle.axes.y_axis == DVec3::Y;
                    meet(impact, thing, if is_upright { obstacle.bounds.max.y } else { impact.contact.point.y });
                }
            },
        );
        let (feet, clearance) = (capsule.feet(), |feet| self.clearance(feet, capsule.radius));
        if clearance(feet + motion) < (SKIN / 2.0).min(clearance(feet)) {
            meet(self.world.terrain.approach(feet, motion, SKIN, clearance), Thing::Terrain, feet.y);
        }
        first
    }

    /// The move that gets a capsule out of what it overlaps most.
    pub fn push(&self, capsule: Capsule) -> Option<DVec3> {
        let mut deepest = (self.clearance(capsule.feet(), capsule.radius), DVec3::Y);
        self.obstacles(capsule.bounds().grown(DVec3::splat(NEAR)), |obstacle, _| {
            let contact = obstacle.contact(capsule);
            if contact.gap < deepest.0 {
                deepest = (contact.gap, contact.normal);
            }
        });
        (deepest.0 < SKIN / 4.0).then(|| deepest.1 * (SKIN - deepest.0))
    }

    /// A capsule that overlaps something, moved clear. `None` if it overlaps nothing, or if there is no room for it.
    pub fn free(&self, start: Capsule) -> Option<Capsule> {
        let mut capsule = start.moved(self.push(start)?);
        for _ in 0..MOST_PUSHES {
            match self.push(capsule) {
                Some(push) => capsule = capsule.moved(push),
                None => return Some(capsule),
            }
        }
        None
    }
}
