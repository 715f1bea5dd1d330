//! The navigation mesh, derived exactly: each room's floor, less every solid grown by the body's radius.
//!
//! Walls lie along the axes of a house's own frame, so the floor comes out as rectangles. A corner is grown square,
//! which errs toward keeping clear.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::stitch::Slab;
use crate::format::shapes::Aabb;
use crate::format::sidecar::RoomId;
use crate::input::kit::Dimensions;
use crate::runtime::Shape;
use crate::stages::assemble::{Aperture, ApertureKind, Assembly, Ramp};
use crate::stages::layout::{Layout, RoomIndex};
use crate::stages::site::Site;
use crate::support::geometry::{Patch, Region, metres, millimetres};
use crate::support::grid::{self, Square, Storey};

// All in metres.
/// Kept from solids, beyond the radius.
pub const CLEARANCE: f32 = 0.015;
/// Kept from a flight's sides besides, if it is wide. A character that cuts a corner would catch on the rail's foot.
const FLIGHT_SHOULDER: f32 = 0.1;
/// A door's tiles reach this far from the grid line: less than any wall and body do, so none is walked past.
const THRESHOLD: f32 = 0.05;
/// A doorstep reaches this far past the point that it leads to.
const BEYOND_EXIT: f32 = 0.1;

pub struct Mesher<'a> {
    pub site: &'a Site,
    pub layout: &'a Layout,
    pub assembly: &'a Assembly<'a>,
    pub size: Dimensions,
    pub body: Shape,
}

impl Mesher<'_> {
    fn margin(&self) -> f32 {
        self.body.radius() as f32 + CLEARANCE
    }

    /// All the floor where the body fits, whether it can get there or not, and the exits to the street.
    pub fn slabs(&self) -> (Vec<Slab>, Vec<Vec3>) {
        let Self { layout, assembly, .. } = *self;
        let (mut slabs, mut exits) = (Vec::new(), Vec::new());
        let obstacles: BTreeMap<Storey, Vec<Patch>> = layout
            .floors
            .keys()
            .map(|&storey| (storey, assembly.obstacles(self.size.floor_height(storey), self.body)))
            .collect();
        for (&storey, obstacles) in &obstacles {
            let ramps = assembly.ramps.iter().filter(|ramp| ramp.joins(storey));
            let wells =
                ramps.map(|ramp| ramp.well.snapped().grown(ramp.climbs.next().direction().abs() * self.margin()));
            let solids = obstacles.iter().map(|own| own.grown(Vec2::splat(self.margin())));
            let blocked: Vec<Patch> = solids.chain(wells).map(Patch::coarsened).collect();
            for (index, room) in layout.rooms.iter().enumerate().filter(|(_, room)| room.storey == storey) {
                let (index, floor) = (RoomIndex(index), self.size.floor_height(storey));
                let patches =
                    grid::rectangles(&room.squares).into_iter().map(|rect| rect.patch(self.size.square).snapped());
                let free = Region(patches.collect()).without(blocked.iter().copied());
                let ways = || assembly.apertures.iter().filter(|own| own.from == index || own.to == Some(index));
                slabs.extend(self.cut(free, ways(), RoomId::from_index(index.0), storey, |_| floor));
                for way in ways().filter(|own| own.to.is_none()) {
                    let is_outside = |point: &Vec3| (point - way.bounds.center()).dot(way.normal) > 0.0;
                    let down: Vec<Vec3> = way.path.iter().copied().filter(is_outside).collect();
                    slabs.extend(match down[..] {
                        [] => continue,
                        [exit] => self.doorstep(way, exit, BEYOND_EXIT, &blocked),
                        _ => self.steps(way, &down, &blocked),
                    });
                    exits.extend(down.last());
                }
            }
        }
        slabs.extend(assembly.ramps.iter().filter_map(|ramp| self.flight(ramp, &obstacles)));
        (slabs, exits)
    }

    /// From a street door down to the ground.
    fn doorstep(&self, way: &Aperture, exit: Vec3, beyond: f32, blocked: &[Patch]) -> Vec<Slab> {
        let (sill, Aabb { min, max }) = (way.bounds.center(), way.bounds);
        let depth = (exit - sill).dot(way.normal) + beyond;
        let patch =
            Patch::from(way.bounds.union(Aabb::new(min + way.normal * depth, max + way.normal * depth))).snapped();
        let height = |point: Vec2| {
            let share = (point - sill.xz()).dot(way.normal.xz()) / depth;
            self.size.plinth * (1.0 - share) + exit.y * share
        };
        self.cut(Region(vec![patch]).without(blocked.iter().copied()), [way].into_iter(), RoomId::OUTDOORS, 0, height)
    }

    /// A lane from a street door over its landing, which is the first of the points, and along the others.
    fn steps(&self, way: &Aperture, down: &[Vec3], blocked: &[Patch]) -> Vec<Slab> {
        let flight = way.at.as_edge().and_then(|door| self.site.frontage.approaches.get(&door)?.flight);
        let half = flight.map_or(0.0, |flight| flight.lane()) - self.margin();
        let (landing, last) = (down[0], down[down.len() - 1]);
        let Some(onward) = (last - landing).with_y(0.0).try_normalize().filter(|_| half > CLEARANCE) else {
            return Vec::new();
        };
        let mut stations = [&[landing - onward * half, landing + onward * half], &down[1..]].concat();
        stations.push(last + onward * BEYOND_EXIT);
        let aside = onward.xz().perp() * half;
        let lane = stations.array_windows().flat_map(|&[from, to]| {
            let patch = Patch::between(from.xz() - aside, to.xz() + aside).snapped();
            let height = move |point: Vec2| if (point - patch.middle()).dot(onward.xz()) < 0.0 { from.y } else { to.y };
            self.cut(Region(vec![patch]), [].into_iter(), RoomId::OUTDOORS, 0, height)
        });
        self.doorstep(way, landing, -half, blocked).into_iter().chain(lane).collect()
    }

    /// With slabs of their own for the doorways.
    fn cut<'w>(
        &self,
        mut free: Region,
        ways: impl Iterator<Item = &'w Aperture>,
        room: RoomId,
        storey: Storey,
        height: impl Fn(Vec2) -> f32,
    ) -> Vec<Slab> {
        let mut parts = Vec::new();
        for way in ways {
            let ApertureKind::Doorway(door) = way.kind else { continue };
            let threshold = Patch::from(way.bounds).snapped().grown(way.normal.xz().abs() * THRESHOLD);
            parts.push((free.within(threshold), Some(door as u32)));
            free.cut_out(threshold);
        }
        let patches = parts
            .into_iter()
            .chain([(free, None)])
            .flat_map(|(region, door)| region.tidied().0.into_iter().map(move |patch| (patch, door)));
        let slab = |(patch, door): (Patch, _)| Slab {
            patch,
            storeys: [storey; 4],
            heights: patch.corners().map(|own| height(metres(own))),
            room,
            door,
        };
        patches.map(slab).collect()
    }

    /// The widest lane that runs its whole length, clear of whatever is beside it on either floor.
    fn flight(&self, ramp: &Ramp, obstacles: &BTreeMap<Storey, Vec<Patch>>) -> Option<Slab> {
        let (along, across) = (ramp.climbs.direction(), ramp.climbs.next().direction().abs());
        let inner = ramp.well.grown(across * self.margin() - along.abs() * CLEARANCE);
        // What stands on the upper floor is far over a body that is near the foot.
        let upper = Patch::between(
            inner.middle() - inner.size() * (along / 4.0 + across / 2.0),
            inner.middle() + inner.size() * (along + across) / 2.0,
        );
        let beside = [(ramp.storey, inner), (ramp.storey + 1, upper)].into_iter();
        let beside = beside.flat_map(|(storey, lane)| obstacles[&storey].iter().filter(move |own| own.overlaps(lane)));
        let free = Region(vec![ramp.well.snapped()])
            .without(beside.map(|own| own.grown(across * self.margin() + along.abs() * ramp.well.size()).coarsened()));
        let patch = free.tidied().0.into_iter().max_by_key(|patch| millimetres(patch.size() * across).max_element())?;
        let shoulder = (patch.size().dot(across) / 4.0).min(FLIGHT_SHOULDER);
        let narrowed = patch.grown(across * -shoulder).snapped();
        let patch = narrowed.within(patch).unwrap_or(patch);
        let storeys =
            patch.corners().map(|own| ramp.storey + Storey::from((metres(own) - patch.middle()).dot(along) > 0.0));
        let room = self.layout.room_at(ramp.storey, Square::under(patch.middle() / self.size.square))?;
        let slab = Slab {
            patch,
            storeys,
            heights: storeys.map(|own| self.size.floor_height(own)),
            room: RoomId::from_index(room.0),
            door: None,
        };
        self.has_headroom().then_some(slab)
    }

    /// Between one flight and the next.
    fn has_headroom(&self) -> bool {
        let mut wells = self.assembly.apertures.iter().filter(|own| own.kind == ApertureKind::StairWell);
        wells.all(|well| self.body.height() as f32 + CLEARANCE <= well.gate.y)
    }
}
