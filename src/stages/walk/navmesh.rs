//! Finds the floor that the navigation mesh covers: each room's floor, less every solid grown by the body's radius. It
//! is computed from the boxes themselves, with no voxels.
//!
//! Walls lie along the axes of a house's frame, so the floor comes out as rectangles. A solid's corners stay square
//! when it is grown, which errs toward keeping the body clear of it.

use std::borrow::Cow;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::stitch::FloorRect;
use crate::format::shapes::Aabb;
use crate::format::sidecar::RoomId;
use crate::input::kit::Dimensions;
use crate::runtime::Shape;
use crate::stages::assemble::{Aperture, ApertureKind, Assembly, StairSurface, Tier};
use crate::stages::layout::{Layout, RoomIndex};
use crate::stages::site::{LANE_SHORTFALL, Site};
use crate::support::geometry::{FloorRegion, Patch, PatchList, metres, millimetres};
use crate::support::grid::{Side, Square, Storey};
use crate::support::sorted::SortedMap;
use crate::support::tolerance::NAVMESH_CLEARANCE;

/// The further gap that is kept at each side of a flight that is wide enough, in metres. Without it, a character that
/// cuts the corner would catch on the foot of the rail.
const FLIGHT_SHOULDER: f32 = 0.1;
/// How far a doorway's polygons reach to each side of the grid line, in metres. It is less than the body's distance
/// from any wall, so a path along the wall never enters them.
const THRESHOLD_DEPTH: f32 = 0.05;

/// Finds the rectangles of floor in one assembled house.
pub struct NavmeshBuilder<'a> {
    pub site: &'a Site,
    pub layout: &'a Layout,
    pub assembly: &'a Assembly<'a>,
    pub size: Dimensions,
    pub body: Shape,
}

impl NavmeshBuilder<'_> {
    /// The least distance from the middle of the body to any solid, in metres.
    fn margin(&self) -> f32 {
        self.body.radius() as f32 + NAVMESH_CLEARANCE
    }

    /// All the floor where the body fits, whether or not it can get there. Also returns the exits, which are the points
    /// on the ground outside the street doors.
    pub fn floor_rects(&self) -> (Vec<FloorRect>, Vec<Vec3>) {
        let Self { layout, assembly, size, body, .. } = *self;
        let mut rects = Vec::new();
        let mut exits = Vec::new();
        let obstacles: SortedMap<Storey, Vec<Patch>> =
            layout.floors.keys().map(|&storey| (storey, assembly.obstacles(size.floor_height(storey), body))).collect();
        let mut ways_by_room = vec![Vec::new(); layout.rooms.len()];
        for way in assembly.apertures.iter().filter(|aperture| aperture.kind.is_way()) {
            for room in std::iter::once(way.from).chain(way.to.filter(|&to| to != way.from)) {
                ways_by_room[room.0].push(way);
            }
        }
        for (&storey, obstacles) in &obstacles {
            let floor_height = size.floor_height(storey);
            let blocked = self.blocked_floor(storey, obstacles);
            let holes = PatchList::from_iter(blocked.iter().copied());
            for (index, _) in layout.rooms.iter().enumerate().filter(|(_, room)| room.storey == storey) {
                let index = RoomIndex(index);
                let patches = assembly.rooms[index.0].floor.iter().map(|patch| patch.snapped());
                let free = FloorRegion(patches.collect()).without_listed(&holes);
                let apertures = || ways_by_room[index.0].iter().copied();
                rects.extend(into_rects(free, apertures(), RoomId::from_index(index.0), Tier::floor(storey), |_| {
                    floor_height
                }));
                for aperture in apertures().filter(|aperture| aperture.to.is_none()) {
                    let is_outside = |point: &Vec3| (point - aperture.bounds.center()).dot(aperture.normal) > 0.0;
                    // The path from a leaf of a double door has one more point, just outside that leaf.
                    let is_double = assembly.pair_of(aperture).is_some();
                    let outside_path: Vec<Vec3> =
                        aperture.path.iter().copied().filter(is_outside).skip(is_double.into()).collect();
                    rects.extend(match outside_path[..] {
                        [] => continue,
                        [exit] => self.doorstep(aperture, exit, -LANE_SHORTFALL, &blocked),
                        _ => self.outdoor_steps(aperture, &outside_path, &blocked),
                    });
                    if !self.is_second_leaf(aperture) {
                        rects.extend(self.street_edge_rect(aperture));
                        exits.extend(outside_path.last());
                    }
                }
            }
        }
        for surface in &assembly.stair_surfaces {
            let obstacles = surface.ends.map(|(tier, height)| match tier.landing {
                0 => Cow::Borrowed(&obstacles[&tier.storey]),
                _ => Cow::Owned(assembly.obstacles(height, body)),
            });
            match surface.climbs {
                Some(climbs) => rects.extend(self.indoor_flight(surface, climbs, [&obstacles[0], &obstacles[1]])),
                None => rects.extend(self.half_landing(surface, &obstacles[0])),
            }
        }
        (rects, exits)
    }

    /// The parts of a storey's level floor where the middle of the body cannot be: near an obstacle, or in a stair
    /// well.
    fn blocked_floor(&self, storey: Storey, obstacles: &[Patch]) -> Vec<Patch> {
        let solids = obstacles.iter().map(|obstacle| obstacle.grown(Vec2::splat(self.margin())));
        let stairs = self.assembly.stair_surfaces.iter().filter(|stair| stair.joins(storey));
        let across = |stair: &StairSurface| stair.climbs.map_or(Vec2::ZERO, |climbs| climbs.next().direction().abs());
        let wells = stairs.map(|stair| stair.well.snapped().grown(across(stair) * self.margin()));
        // Each leaf of a double door opens alone, so a path keeps clear of the edge of the other.
        let on_storey = self.assembly.apertures.iter().filter(|aperture| aperture.at.storey == storey);
        let stiles = on_storey.filter_map(|aperture| Some(self.assembly.pair_of(aperture)?.middle));
        let stiles = stiles.map(|stile| Patch::between(stile, stile).grown(Vec2::splat(self.margin())));
        solids.chain(wells).chain(stiles).map(Patch::snapped_outward).collect()
    }

    /// Whether a doorway is the second half of a double door, and so shares the steps of the first.
    fn is_second_leaf(&self, door: &Aperture) -> bool {
        self.assembly.pair_of(door).is_some_and(|pair| pair.is_second)
    }

    /// The floor that slopes from a street door down to `exit`, and reaches `beyond` metres past it.
    fn doorstep(&self, door: &Aperture, exit: Vec3, beyond: f32, blocked: &[Patch]) -> Vec<FloorRect> {
        let Aperture { bounds, normal, .. } = *door;
        let sill = bounds.center();
        let depth = (exit - sill).dot(normal) + beyond;
        let far_end = Aabb::new(bounds.min + normal * depth, bounds.max + normal * depth);
        let patch = Patch::from(bounds.union(far_end)).snapped();
        let height = |point: Vec2| {
            let share = (point - sill.xz()).dot(normal.xz()) / depth;
            self.size.plinth * (1.0 - share) + exit.y * share
        };
        into_rects(
            FloorRegion(vec![patch]).without(blocked.iter().copied()),
            [door],
            RoomId::OUTDOORS,
            Tier::floor(0),
            height,
        )
    }

    /// The small rectangle from the end of a door's lane to the edge that it shares with the ground's mesh.
    fn street_edge_rect(&self, door: &Aperture) -> Option<FloorRect> {
        let approach = self.site.frontage.approaches.get(&door.at.as_edge()?)?;
        let [left, right] = approach.street_edge;
        let lane_end = approach.exit - approach.outward * LANE_SHORTFALL;
        let patch = Patch::between(left, right + approach.outward * (lane_end - right).dot(approach.outward)).snapped();
        let heights = patch.corners().map(|corner| self.site.ground(metres(corner)));
        Some(FloorRect { patch, tiers: [Tier::floor(0); 4], heights, room: RoomId::OUTDOORS, door: None })
    }

    /// A lane from a street door over its landing and down its steps. `path` starts at the middle of the landing, and
    /// ends on the ground.
    fn outdoor_steps(&self, door: &Aperture, path: &[Vec3], blocked: &[Patch]) -> Vec<FloorRect> {
        let edge = door.at.as_edge().map(|edge| self.site.plan.door_on(edge).map_or(edge, |planned| planned.edge));
        let flight = edge.and_then(|edge| self.site.frontage.approaches.get(&edge)?.flight);
        let half_width = flight.map_or(0.0, |flight| flight.clear_half_width()) - self.margin();
        let landing = path[0];
        let exit = path[path.len() - 1];
        let Some(forward) = (exit - landing).with_y(0.0).try_normalize().filter(|_| half_width > NAVMESH_CLEARANCE)
        else {
            return Vec::new();
        };
        let mut centre_line = vec![landing - forward * half_width, landing + forward * half_width];
        centre_line.extend(&path[1..path.len() - 1]);
        centre_line.push(exit - forward * LANE_SHORTFALL);

        let mut rects = self.doorstep(door, landing, -half_width, blocked);
        if self.is_second_leaf(door) {
            return rects;
        }
        let aside = forward.xz().perp() * half_width;
        for &[from, to] in centre_line.array_windows() {
            let patch = Patch::between(from.xz() - aside, to.xz() + aside).snapped();
            let height = |point: Vec2| if (point - patch.middle()).dot(forward.xz()) < 0.0 { from.y } else { to.y };
            rects.extend(into_rects(FloorRegion(vec![patch]), [], RoomId::OUTDOORS, Tier::floor(0), height));
        }
        rects
    }

    /// The widest lane that runs the whole length of a flight, and is clear of the obstacles beside it at the heights of
    /// both its ends.
    fn indoor_flight(&self, ramp: &StairSurface, climbs: Side, obstacles: [&[Patch]; 2]) -> Option<FloorRect> {
        let along = climbs.direction();
        let across = climbs.next().direction().abs();
        let whole = ramp.well.grown(across * self.margin() - along.abs() * NAVMESH_CLEARANCE);
        // The upper end's obstacles are far above a body on the lowest quarter of the flight, and do not count
        // there.
        let upper = Patch::between(
            whole.middle() - whole.size() * (along / 4.0 + across / 2.0),
            whole.middle() + whole.size() * (along + across) / 2.0,
        );
        let beside = (obstacles.into_iter().zip([whole, upper]))
            .flat_map(|(obstacles, area)| obstacles.iter().filter(move |obstacle| obstacle.overlaps(area)));
        // Each obstacle is stretched along the whole flight, so that what remains is straight lanes.
        let growth = across * self.margin() + along.abs() * ramp.well.size();
        let free = FloorRegion(vec![ramp.well.snapped()])
            .without(beside.map(|obstacle| obstacle.grown(growth).snapped_outward()));
        let widest =
            free.normalized().0.into_iter().max_by_key(|lane| millimetres(lane.size() * across).max_element())?;
        let shoulder = (widest.size().dot(across) / 4.0).min(FLIGHT_SHOULDER);
        let patch = widest.grown(across * -shoulder).snapped().within(widest).unwrap_or(widest);

        let is_at_top = |corner: IVec2| (metres(corner) - patch.middle()).dot(along) > 0.0;
        let ends = patch.corners().map(|corner| ramp.ends[usize::from(is_at_top(corner))]);
        let tiers = ends.map(|(tier, _)| tier);
        let rect =
            FloorRect { patch, tiers, heights: ends.map(|(_, height)| height), room: self.room_of(ramp)?, door: None };
        self.has_stair_headroom().then_some(rect)
    }

    /// The free floor of a landing between two flights.
    fn half_landing(&self, landing: &StairSurface, obstacles: &[Patch]) -> Vec<FloorRect> {
        let [(tier, height), _] = landing.ends;
        let blocked = obstacles.iter().map(|obstacle| obstacle.grown(Vec2::splat(self.margin())).snapped_outward());
        let free = FloorRegion(vec![landing.well.snapped()]).without(blocked);
        self.room_of(landing).map_or(Vec::new(), |room| into_rects(free, [], room, tier, |_| height))
    }

    /// The room that a flight or a landing belongs to, which is the one under it.
    fn room_of(&self, surface: &StairSurface) -> Option<RoomId> {
        let room = self.layout.room_at(surface.storey, Square::under(surface.well.middle() / self.size.square))?;
        Some(RoomId::from_index(room.0))
    }

    /// Whether the body fits between each flight and the flight above it.
    fn has_stair_headroom(&self) -> bool {
        let mut wells = self.assembly.apertures.iter().filter(|aperture| aperture.kind == ApertureKind::StairWell);
        wells.all(|well| self.body.height() as f32 + NAVMESH_CLEARANCE <= well.gate.y)
    }
}

/// Cuts a region of free floor into rectangles. The threshold of each doorway among `apertures` gets separate
/// rectangles, which are marked with its door.
fn into_rects<'a>(
    mut free: FloorRegion,
    apertures: impl IntoIterator<Item = &'a Aperture>,
    room: RoomId,
    tier: Tier,
    height: impl Fn(Vec2) -> f32,
) -> Vec<FloorRect> {
    let mut regions = Vec::new();
    for aperture in apertures {
        let ApertureKind::Doorway(door) = aperture.kind else { continue };
        let threshold = Patch::from(aperture.bounds).snapped().grown(aperture.normal.xz().abs() * THRESHOLD_DEPTH);
        regions.push((free.within(threshold), Some(door as u32)));
        free.cut_out(threshold);
    }
    regions.push((free, None));
    let mut rects = Vec::new();
    for (region, door) in regions {
        for patch in region.normalized().0 {
            let heights = patch.corners().map(|corner| height(metres(corner)));
            rects.push(FloorRect { patch, tiers: [tier; 4], heights, room, door });
        }
    }
    rects
}
