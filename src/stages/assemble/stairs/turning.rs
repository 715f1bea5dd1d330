//! A turning stair: a U of up to three flights against the walls of its run, with landings in the corners.
//!
//! Each flight is the upper part of the kit's straight flight, cut off at the level that it starts from. So the steps keep
//! the size that the artist gave them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{HANDRAIL_LIFT, WALL_GAP};
use crate::format::shapes::{Aabb, Frame, Plane};
use crate::input::kit::{Choice, Dimensions, Kind, Query, TurningFit};
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::flight_fit::{FlightFit, RAIL_SETBACK, RAMP_THICKNESS};
use crate::stages::assemble::{GridPlace, Owner, Placement, Solid, SolidRole, StairSurface, Tier};
use crate::stages::layout::Stair;
use crate::support::grid::{Side, Square, Storey};
use crate::support::tolerance::SLIVER_LENGTH;

/// How far in front of a flight the way up starts and ends, in metres.
const APPROACH: f32 = 0.45;
/// How far the beam under a flight's foot reaches past the flight, in metres.
const TRIMMER_OVERLAP: f32 = 0.015;

/// A turning stair in its house. A point of it has an x along the run from the foot's end, and a y from the row's edge
/// toward the back wall, both in metres.
pub struct TurningStair {
    pub stair: Stair,
    fit: TurningFit,
    /// The x and z in the house of the point (0, 0).
    origin: Vec2,
    /// The run's length and depth.
    extent: Vec2,
    square_size: f32,
    wall_depth: f32,
}

/// One flight of the U.
struct Flight {
    climbs: Side,
    /// The ends of the flight's side at the well, from its foot to its head.
    well_side: [Vec2; 2],
    /// The direction from the well toward the flight's wall.
    to_wall: Vec2,
    /// How many metres of flight lie under the foot, and under the head.
    climbed: [f32; 2],
    /// The numbers of the landings at the two ends. The floors are 0.
    landings: [u8; 2],
}

impl TurningStair {
    fn in_house(&self, point: Vec2, height: f32) -> Vec3 {
        let offset = self.stair.climbs.direction() * point.x - self.stair.hall.direction() * point.y;
        (self.origin + offset).extend(height).xzy()
    }

    /// The height of the place that has `climbed` metres of flight under it.
    fn height(&self, size: Dimensions, storey: Storey, climbed: f32) -> f32 {
        size.floor_height(storey) + size.storey * climbed / self.fit.total_length()
    }

    /// The inner corners of the U: the one at the head of the first flight, and the one at the foot of the last.
    fn inner_corners(&self) -> [Vec2; 2] {
        let depth = self.extent.y - self.fit.width;
        [Vec2::new(self.fit.width, depth), Vec2::new(self.extent.x - self.fit.width, depth)]
    }

    fn flights(&self) -> Vec<Flight> {
        let TurningFit { projection, side_length, middle_length, .. } = self.fit;
        let [left, right] = self.inner_corners();
        let has_middle = middle_length > 0.0;
        let first = Flight {
            climbs: self.stair.hall.opposite(),
            well_side: [left.with_y(-projection), left],
            to_wall: Vec2::NEG_X,
            climbed: [0.0, side_length],
            landings: [0, 1],
        };
        let middle = Flight {
            climbs: self.stair.climbs,
            well_side: [left, right],
            to_wall: Vec2::Y,
            climbed: [side_length, side_length + middle_length],
            landings: [1, 2],
        };
        let last = Flight {
            climbs: self.stair.hall,
            well_side: [right, right.with_y(-projection)],
            to_wall: Vec2::X,
            climbed: [side_length + middle_length, self.fit.total_length()],
            landings: [1 + u8::from(has_middle), 0],
        };
        if has_middle { vec![first, middle, last] } else { vec![first, last] }
    }

    /// Two opposite corners of each landing, and the metres of flight under it.
    fn landings(&self) -> Vec<([Vec2; 2], f32)> {
        let TurningFit { side_length, middle_length, .. } = self.fit;
        let [left, right] = self.inner_corners();
        if middle_length == 0.0 {
            return vec![([left.with_x(0.0), self.extent], side_length)];
        }
        vec![
            ([left.with_x(0.0), self.extent.with_x(left.x)], side_length),
            ([right, self.extent], side_length + middle_length),
        ]
    }

    /// The parts of a square's slab that are left round the well, or `None` if the square keeps all of it. The well is the
    /// whole run, and a notch in the row for the head of the last flight.
    pub fn floor_in(&self, square: Square) -> Option<Vec<Vec<Plane>>> {
        if self.stair.covers(square) {
            return Some(Vec::new());
        }
        let notch = self.in_house(self.inner_corners()[1].with_y(-self.fit.projection), 0.0);
        let along = self.stair.climbs.outward();
        let middle = (square.middle() * self.square_size).extend(0.0).xzy();
        let reach = self.square_size / 2.0 - SLIVER_LENGTH;
        let offset = (middle - notch).dot(along);
        let is_beside_run = self.stair.covers(square.beside(self.stair.hall.opposite()));
        if self.fit.projection == 0.0 || !is_beside_run || offset < -reach {
            return None;
        }
        let mut parts = vec![vec![Plane::through(notch, along), Plane::through(notch, self.stair.hall.outward())]];
        parts.extend((offset < reach).then(|| vec![Plane::through(notch, -along)]));
        Some(parts)
    }

    /// The points along the middle of the flights, from the row of `storey` to the row above.
    pub fn way_up(&self, size: Dimensions, storey: Storey) -> Vec<Vec3> {
        let half = (self.fit.width - self.wall_depth) / 2.0;
        let flights = self.flights();
        let mut points = Vec::new();
        for flight in &flights {
            let [foot, head] = flight.well_side.map(|end| end + flight.to_wall * half);
            let onward = (head - foot).normalize();
            let [before, after] = flight.landings.map(|landing| if landing == 0 { APPROACH } else { half });
            let [low, high] = flight.climbed.map(|climbed| self.height(size, storey, climbed));
            let line = [(foot - onward * before, low), (foot, low), (head, high), (head + onward * after, high)];
            points.extend(line.map(|(point, height)| self.in_house(point, height)));
        }
        points.dedup_by(|a, b| a.distance(*b) < SLIVER_LENGTH);
        points
    }
}

impl Assembler<'_, '_> {
    pub(super) fn turning_stair(&mut self, stair: Stair) -> TurningStair {
        let square_size = self.size.square;
        let corner = stair.foot.middle() + (stair.hall.direction() - stair.climbs.direction()) / 2.0;
        let turning = TurningStair {
            stair,
            fit: self.kit.turning_fit(),
            origin: corner * square_size,
            extent: Vec2::new(stair.size.length as f32, stair.size.run_depth as f32) * square_size,
            square_size,
            wall_depth: self.kit.wall_depth,
        };
        for storey in stair.lowest..stair.highest {
            for flight in turning.flights() {
                self.short_flight(&turning, storey, &flight);
            }
            for (number, (corners, climbed)) in (1..).zip(turning.landings()) {
                let height = turning.height(self.size, storey, climbed);
                self.half_landing(&turning, (Tier { storey, landing: number }, height), corners);
            }
            self.turning_well(&turning, storey);
        }
        turning
    }

    /// Places one flight, with its ramp and its handrail.
    fn short_flight(&mut self, turning: &TurningStair, storey: Storey, flight: &Flight) {
        let at = GridPlace::square(storey, turning.stair.foot);
        let owner = self.layout.room_at(storey, at.square).into();
        let Some(choice) = self.pick(Query::on(Kind::Stair, storey), at) else { return };
        let heights = flight.climbed.map(|climbed| turning.height(self.size, storey, climbed));
        // The ends of a line along the flight, at a distance from the well.
        let line = |across: f32| {
            [0, 1].map(|end| turning.in_house(flight.well_side[end] + flight.to_wall * across, heights[end]))
        };

        let size = Vec3::new(turning.fit.width - WALL_GAP, self.size.storey, turning.fit.total_length());
        let [foot, head] = line(size.x / 2.0);
        let origin = head - flight.climbs.outward() * size.z - Vec3::Y * size.y;
        let frame = Frame { origin, ..self.frame(storey, Vec2::ZERO, flight.climbs.opposite()) };
        let scale = size / choice.member.spec.flight.unwrap_or(Vec3::ONE);
        let cut = Plane::through(foot - Vec3::Y * SLIVER_LENGTH, Vec3::Y);
        let placement = Placement::new(Choice { scale, ..choice }, at, frame, owner).cut([cut]);
        let is_raised = storey > turning.stair.lowest || flight.landings[0] > 0;
        let underhang = self.show_flight(placement, size, is_raised);
        if is_raised {
            // A beam closes the cut, which would show from below.
            let length = (underhang * size.z / size.y).min(foot.xz().distance(head.xz())) + TRIMMER_OVERLAP;
            let ends =
                [-TRIMMER_OVERLAP, size.x].map(|across| line(across)[0] + flight.climbs.outward() * length / 2.0);
            self.trimmer(ends, flight.climbs, Some(length), GridPlace { side: Some(flight.climbs), ..at }, owner);
        }
        self.flight_ramp_between([foot, head], size.x, choice.member.surface());

        let [lower, upper] = flight.landings;
        let tiers =
            [Tier { storey, landing: lower }, Tier { storey: storey + Storey::from(upper == 0), landing: upper }];
        let well = Aabb::around([line(0.0)[0], line(turning.fit.width)[1]]).into();
        let ends = [(tiers[0], heights[0]), (tiers[1], heights[1])];
        self.out.stair_surfaces.push(StairSurface { storey, climbs: Some(flight.climbs), ends, well });

        let [from, to] = line(RAIL_SETBACK).map(|end| end + Vec3::Y * HANDRAIL_LIFT);
        self.railing(from, to, GridPlace { side: Some(flight.climbs), ..at }, owner);
    }

    /// Places a landing between two flights: a slab, with beams on the edges that have no wall.
    fn half_landing(&mut self, turning: &TurningStair, (tier, height): (Tier, f32), [near, far]: [Vec2; 2]) {
        let stair = turning.stair;
        let at = GridPlace::square(tier.storey, stair.foot);
        let owner = self.layout.room_at(tier.storey, at.square).into();
        let Some(choice) = self.pick(Query::on(Kind::Slab, tier.storey + 1), at) else { return };
        let well = Aabb::around([near, far].map(|corner| turning.in_house(corner, height))).into();
        self.out.stair_surfaces.push(StairSurface {
            storey: tier.storey,
            climbs: None,
            ends: [(tier, height); 2],
            well,
        });

        let [near, far] = [near.with_x(near.x.max(WALL_GAP)), far.min(turning.extent - WALL_GAP)];
        let top = Aabb::around([near, far].map(|corner| turning.in_house(corner, height)));
        let stretch = (top.size() / self.size.square).with_y(1.0);
        let slab = Placement::new(choice, at, Frame::new(top.center(), 0.0), owner).stretched(stretch);
        self.show(slab.trimmed(Vec3::X, top.size().x / 2.0).trimmed(Vec3::Z, top.size().z / 2.0));
        let shape = Aabb::new(top.min - Vec3::Y * RAMP_THICKNESS, top.max).into();
        self.out.solids.push(Solid { shape, surface: choice.member.surface(), role: SolidRole::Ramp });

        let mut open_edges = vec![(stair.hall, [near, far.with_y(near.y)])];
        if near.x > WALL_GAP {
            open_edges.push((stair.climbs.opposite(), [near, far.with_x(near.x)]));
        } else if far.x < turning.extent.x - WALL_GAP {
            open_edges.push((stair.climbs, [near.with_x(far.x), far]));
        } else {
            // One long landing is open to the well between the two flights.
            let [from, to] =
                turning.inner_corners().map(|corner| turning.in_house(corner + Vec2::Y * RAIL_SETBACK, height));
            self.railing(from, to, GridPlace { side: Some(stair.climbs), ..at }, owner);
        }
        for (side, ends) in open_edges {
            let at = GridPlace { side: Some(side), ..at };
            self.trimmer(ends.map(|end| turning.in_house(end, height)), side, None, at, owner);
        }
    }

    /// Adds the aperture, the rail and the trim of the well above the flights that start on `storey`.
    fn turning_well(&mut self, turning: &TurningStair, storey: Storey) {
        let TurningStair { stair, fit, extent, .. } = *turning;
        let Some(below) = self.layout.room_at(storey, stair.foot) else { return };
        let Some(above) = self.layout.room_at(storey + 1, stair.foot) else { return };
        let floor = self.size.floor_height(storey + 1);
        let on_floor = |x: f32, y: f32| turning.in_house(Vec2::new(x, y), floor);
        let hole = Aabb::around([on_floor(0.0, -fit.projection), on_floor(extent.x, extent.y)]);
        let gate = FlightFit { width: fit.width, length: fit.total_length(), landing: fit.width }.clearance(self.kit);
        self.well_aperture(GridPlace::square(storey, stair.foot), [below, above], hole, gate);

        // Only the top storey needs a rail over the first flight. Lower down, the next one starts there.
        let [left, right] = turning.inner_corners().map(|corner| corner.x);
        let start = if storey + 1 == stair.highest { WALL_GAP } else { left };
        let at = |side| GridPlace::edge(storey + 1, stair.foot.edge(side));
        self.railing(
            on_floor(start, -RAIL_SETBACK),
            on_floor(right, -RAIL_SETBACK),
            at(stair.hall),
            Owner::Room(above),
        );

        for (side, ends) in [
            (stair.hall, [on_floor(WALL_GAP, 0.0), on_floor(right, 0.0)]),
            (stair.climbs.opposite(), [on_floor(right, 0.0), on_floor(right, -fit.projection)]),
            (stair.hall, [on_floor(right, -fit.projection), on_floor(extent.x - WALL_GAP, -fit.projection)]),
        ] {
            if ends[0] != ends[1] {
                self.trim(ends, side, None, at(side), Owner::Room(below));
            }
        }
        let beside_notch = (fit.projection > 0.0).then(|| stair.head().beside(stair.hall).edge(stair.climbs));
        for edge in stair.walls().chain(beside_notch) {
            let Some(cover) = self.partition_cover(storey, edge) else { continue };
            let middle = self.point(storey + 1, edge.middle()) - edge.side.outward() * cover / 2.0;
            let along = if Some(edge) == beside_notch { stair.hall } else { edge.side.next() }.outward();
            let start = middle - along * self.size.square / 2.0;
            let length = if Some(edge) == beside_notch { fit.projection } else { self.size.square };
            let at = GridPlace::edge(storey + 1, edge);
            self.trim([start, start + along * length], edge.side, Some(cover), at, Owner::Room(below));
        }
    }
}
