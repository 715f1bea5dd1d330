//! Builds a turning stair or a spiral along its course.
//!
//! Each flight is the upper part of a modelled flight, cut off at the level that it starts from. So all the steps have one
//! size. The flight and the landings are those of the kit's turning stair, or else its straight flight and its slab.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::course::{Flight, TurningStair};
use super::{HANDRAIL_LIFT, WALL_GAP};
use crate::format::shapes::{Aabb, Frame, Plane};
use crate::input::kit::{Choice, Kind, LANDING_DROP, Query};
use crate::stages::assemble::assembler::{Assembler, shifted};
use crate::stages::assemble::flight_fit::{FlightFit, RAIL_SETBACK, RAMP_THICKNESS};
use crate::stages::assemble::{GridPlace, Owner, Placement, Solid, SolidRole, StairSurface, Tier};
use crate::stages::layout::{RoomIndex, Stair};
use crate::support::grid::Storey;
use crate::support::tolerance::{PRESSED, SLIVER_LENGTH};

/// How far the beam under a flight's foot reaches past the flight, in metres.
const TRIMMER_OVERLAP: f32 = 0.015;
/// The shortest stretch of a flight that gets a second handrail, in metres.
const MIN_RAIL_LENGTH: f32 = 0.2;
/// The height of a spiral's newel over its top floor, in metres.
const NEWEL_HEIGHT: f32 = 1.15;

impl<'k> Assembler<'_, 'k> {
    pub(super) fn turning_stair(&mut self, stair: Stair) -> TurningStair {
        let turning = TurningStair::new(stair, self.kit);
        for storey in stair.lowest..stair.highest {
            let at = GridPlace::square(storey, stair.foot);
            let modelled = self.picker.exact(&Query::on(Kind::TurningStair, storey), at.spot());
            for flight in &turning.flights {
                if let Some(choice) = modelled.or_else(|| self.pick(Query::on(Kind::Stair, storey), at)) {
                    self.short_flight(&turning, storey, flight, choice);
                }
            }
            for (number, (corners, climbed)) in (1..).zip(turning.landings()) {
                let height = turning.height(self.size, storey, climbed);
                if let Some(choice) = modelled.or_else(|| self.pick(Query::on(Kind::Slab, storey + 1), at)) {
                    self.half_landing(&turning, (Tier { storey, landing: number }, height), corners, choice);
                }
            }
            self.turning_well(&turning, storey);
        }
        turning
    }

    /// Places one flight, with its ramp and its handrail.
    fn short_flight(&mut self, turning: &TurningStair, storey: Storey, flight: &Flight, choice: Choice<'k>) {
        let at = GridPlace::square(storey, turning.stair.foot);
        let owner = self.layout.room_at(storey, at.square).into();

        let heights = flight.climbed.map(|climbed| turning.height(self.size, storey, climbed));
        // The ends of a line along the flight, at a distance from the well.
        let line = |across: f32| {
            [0, 1].map(|end| turning.in_house(flight.well_side[end] + flight.to_wall * across, heights[end]))
        };

        let is_straight = choice.member.spec.kind == Kind::Stair;
        let length = if is_straight { turning.total_length() } else { turning.longest_flight() };
        let size = Vec3::new(turning.width - WALL_GAP, self.size.storey * (length / turning.total_length()), length);
        let [foot, head] = line(size.x / 2.0);
        let origin = head - flight.climbs.outward() * size.z - Vec3::Y * size.y;
        let frame = Frame { origin, ..self.frame(storey, Vec2::ZERO, flight.climbs.opposite()) };
        let scale = size / choice.member.spec.flight.unwrap_or(Vec3::ONE);
        // A tread of a short modelled flight often lies level with the foot, where it would flicker with the floor.
        let cut = Plane::through(foot + Vec3::Y * if is_straight { -SLIVER_LENGTH } else { PRESSED }, Vec3::Y);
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
        let well = Aabb::around([line(0.0)[0], line(turning.width)[1]]).into();
        let ends = [(tiers[0], heights[0]), (tiers[1], heights[1])];
        self.out.stair_surfaces.push(StairSurface { storey, climbs: Some(flight.climbs), ends, well });

        let [from, to] = line(RAIL_SETBACK).map(|end| end + Vec3::Y * HANDRAIL_LIFT);
        self.railing(from, to, GridPlace { side: Some(flight.climbs), ..at }, owner);

        // The first flight starts in the open floor. With no wall beside it there, a body could step off onto furniture.
        let stair = turning.stair;
        let beside_foot = stair.foot.beside(stair.hall).edge(stair.climbs.opposite());
        let is_open = self.layout.floors[&storey].boundary(beside_foot).is_none();
        if lower == 0 && is_open && !turning.is_spiral() && turning.projection > MIN_RAIL_LENGTH {
            let [from, to] = line(turning.width).map(|end| end + Vec3::Y * HANDRAIL_LIFT);
            let share = (turning.projection / from.xz().distance(to.xz())).min(1.0);
            self.railing(from, from.lerp(to, share), GridPlace::edge(storey, beside_foot), owner);
        }
    }

    /// Places a landing between two flights, with beams on the edges that have no wall.
    fn half_landing(
        &mut self,
        turning: &TurningStair,
        (tier, height): (Tier, f32),
        [near, far]: [Vec2; 2],
        choice: Choice<'k>,
    ) {
        let stair = turning.stair;
        let at = GridPlace::square(tier.storey, stair.foot);
        let owner = self.layout.room_at(tier.storey, at.square).into();

        let well = Aabb::around([near, far].map(|corner| turning.in_house(corner, height))).into();
        self.out.stair_surfaces.push(StairSurface {
            storey: tier.storey,
            climbs: None,
            ends: [(tier, height); 2],
            well,
        });

        let [near, far] =
            [near.max(Vec2::new(WALL_GAP, WALL_GAP - turning.extent.y)), far.min(turning.extent - WALL_GAP)];
        let top = Aabb::around([near, far].map(|corner| turning.in_house(corner, height)));
        self.show(self.fitted_landing(Placement::new(choice, at, Frame::new(top.center(), 0.0), owner), top.size()));
        let shape = Aabb::new(top.min - Vec3::Y * RAMP_THICKNESS, top.max).into();
        self.out.solids.push(Solid { shape, surface: choice.member.surface(), role: SolidRole::Ramp });

        let mut open_edges = vec![if near.y < 0.0 && turning.is_spiral() {
            (stair.hall.opposite(), [near.with_y(far.y), far])
        } else {
            (stair.hall, [near, far.with_y(near.y)])
        }];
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

    /// Stretches a slab, or the landing of a turning stair, to `size`. The placement's origin is the middle of its top.
    fn fitted_landing(&self, landing: Placement<'k>, size: Vec3) -> Placement<'k> {
        let Some(flight) = landing.member.spec.flight else {
            let slab = landing.stretched((size / self.size.square).with_y(1.0));
            return slab.trimmed(Vec3::X, size.x / 2.0).trimmed(Vec3::Z, size.z / 2.0);
        };
        let mut landing = landing.stretched((size / flight.x).with_y(1.0));
        landing.frame = shifted(landing.frame, Vec3::new(0.0, LANDING_DROP, -size.z / 2.0));
        landing.keeping(Vec3::NEG_Y * LANDING_DROP / 2.0, Vec3::NEG_Y)
    }

    /// Adds the aperture, the rail and the trim of the well above the flights that start on `storey`.
    fn turning_well(&mut self, turning: &TurningStair, storey: Storey) {
        let TurningStair { stair, width, projection, extent, .. } = *turning;
        let Some(below) = self.layout.room_at(storey, stair.foot) else { return };
        let Some(above) = self.layout.room_at(storey + 1, stair.foot) else { return };
        let floor = self.size.floor_height(storey + 1);
        let on_floor = |x: f32, y: f32| turning.in_house(Vec2::new(x, y), floor);
        let front = if turning.is_spiral() { -extent.y } else { -projection };
        let hole = Aabb::around([on_floor(0.0, front), on_floor(extent.x, extent.y)]);
        let gate = FlightFit { width, length: turning.total_length(), landing: width }.clearance(self.kit);
        self.well_aperture(GridPlace::square(storey, stair.foot), [below, above], hole, gate);
        // The floor's edge runs from the wall to `corner`, and there turns toward the head of the last flight.
        let corner = if turning.is_spiral() { extent.x / 2.0 } else { extent.x - width };
        // Only the top storey needs a rail over the first flight. Lower down, the next one starts there.
        let start = if storey + 1 == stair.highest { WALL_GAP } else { width };
        let at = |side| GridPlace::edge(storey + 1, stair.foot.edge(side));
        self.railing(
            on_floor(start, -RAIL_SETBACK),
            on_floor(corner, -RAIL_SETBACK),
            at(stair.hall),
            Owner::Room(above),
        );
        let mut edges = vec![(stair.hall, [on_floor(WALL_GAP, 0.0), on_floor(corner, 0.0)])];
        if turning.is_spiral() {
            let ends = [-RAIL_SETBACK, width - extent.y]
                .map(|y| on_floor(corner - RAIL_SETBACK, y) - Vec3::Y * 2.0 * SLIVER_LENGTH);
            self.railing(ends[0], ends[1], at(stair.climbs.opposite()), Owner::Room(above));
            edges.push((stair.climbs.opposite(), [on_floor(corner, 0.0), on_floor(corner, front + WALL_GAP)]));
            self.newel(turning, storey, below);
            if storey + 1 == stair.highest {
                self.newel(turning, storey + 1, above);
            }
        } else if projection > 0.0 {
            edges.push((stair.climbs.opposite(), [on_floor(corner, 0.0), on_floor(corner, front)]));
        }
        if !turning.is_spiral() {
            edges.push((stair.hall, [on_floor(corner, front), on_floor(extent.x - WALL_GAP, front)]));
        }
        for (side, ends) in edges {
            self.trim(ends, side, None, at(side), Owner::Room(below));
        }
        let beside_notch = (projection > 0.0).then(|| stair.head().beside(stair.hall).edge(stair.climbs));
        for edge in stair.walls().chain(beside_notch) {
            let Some(cover) = self.partition_cover(storey, edge) else { continue };
            let middle = self.point(storey + 1, edge.middle()) - edge.side.outward() * cover / 2.0;
            let along = if Some(edge) == beside_notch { stair.hall } else { edge.side.next() }.outward();
            let start = middle - along * self.size.square / 2.0;
            let length = if Some(edge) == beside_notch { projection } else { self.size.square };
            let at = GridPlace::edge(storey + 1, edge);
            self.trim([start, start + along * length], edge.side, Some(cover), at, Owner::Room(below));
        }
    }

    /// Stands one storey's length of the post that a spiral winds round. On the top storey it is as high as a rail.
    fn newel(&mut self, turning: &TurningStair, storey: Storey, room: RoomIndex) {
        let frame = Frame::new(turning.in_house(Vec2::X * turning.extent.x / 2.0, self.size.floor_height(storey)), 0.0);
        let height = if storey == turning.stair.highest { NEWEL_HEIGHT } else { self.size.storey };
        self.stand_post(GridPlace::square(storey, turning.stair.foot), frame, height, Owner::Room(room));
    }
}
