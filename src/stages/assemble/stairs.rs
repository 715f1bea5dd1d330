//! Flights, their wells, and the rails and trim round them.

use glam::{Mat3, Quat, Vec2, Vec3};

use super::assembler::{Assembler, shifted};
use super::flight_fit::{FlightFit, RAIL_SETBACK, RAMP_LIFT, RAMP_THICKNESS};
use super::{Aperture, ApertureKind, At, Owner, Placement, Ramp, Role, Solid};
use crate::format::shapes::{Aabb, Cuboid, Frame, Plane};
use crate::input::kit::{Choice, Kind, Query};
use crate::stages::layout::Stair;
use crate::support::grid::{Axis, Side, Square, Storey};
use crate::support::tolerance::{SLIVER_LENGTH, UNDER_FLOOR};

// All in metres.
/// How far a flight stops short of the grid line on its wall's side: inside any wall, and out of the next room.
const WALL_GAP: f32 = 0.03;
/// A handrail stands on the treads, which are above the ramp.
const HANDRAIL_LIFT: f32 = 0.1;
const HEADROOM: f32 = 2.2;
const SOFFIT_DEPTH: f32 = 0.15;
/// Covers the top and bottom of any partition beside a well.
const PARTITION_COVER: f32 = 0.11;

/// A stair in metres. All its flights have one length, so that they stack.
pub struct Flights {
    pub stair: Stair,
    /// From either end of the run to the flight.
    pub landing: f32,
    length: f32,
    /// From the grid line on the wall's side to the edge of the well.
    width: f32,
    square: f32,
    /// At the foot of a flight, on the ground; the flight climbs toward -Z.
    frame: Frame,
    /// The sign of X on the hall's side.
    hall: f32,
}

#[derive(Clone, Copy)]
pub enum Landing {
    Foot,
    Head,
}

impl Flights {
    /// Whether a square's slab is part of the run above a flight.
    pub fn pierce(&self, storey: Storey, square: Square) -> bool {
        storey > self.stair.lowest && self.stair.serves(storey) && self.stair.covers(square)
    }

    /// The parts of a square's slab that are left round the well, each as the planes that cut it out.
    pub fn floor_in(&self, square: Square) -> impl Iterator<Item = Vec<Plane>> {
        let plane = |point: Vec3, toward: Vec3| Plane::through(self.frame.to_outer(point), self.frame.turn(toward));
        let (head, hall) = (Vec3::NEG_Z * self.length, Vec3::X * self.hall);
        let beside = [(hall * self.edge(), hall), (Vec3::ZERO, Vec3::NEG_Z), (head, Vec3::Z)];
        let parts = [&[(Vec3::ZERO, Vec3::Z)][..], &[(head, Vec3::NEG_Z)], &beside];
        let parts = parts.map(|part| part.iter().map(|&(point, toward)| plane(point, toward)).collect::<Vec<_>>());
        let (middle, reach) = (square.middle() * self.square, self.square / 2.0 - SLIVER_LENGTH);
        parts
            .into_iter()
            .filter(move |part| part.iter().all(|plane| plane.distance(Vec3::new(middle.x, 0.0, middle.y)) > -reach))
    }

    /// From the middle of the run to the well's edge on the hall's side.
    fn edge(&self) -> f32 {
        self.width - self.square / 2.0
    }
}

/// A box that lies on the line from `from` to `to` and reaches `below` and `above` it, square to the line.
pub fn beam(from: Vec3, to: Vec3, width: f32, [below, above]: [f32; 2]) -> Cuboid {
    let along = (to - from).normalize();
    let across = Vec3::Y.cross(along).normalize();
    let up = along.cross(across);
    Cuboid {
        center: from.midpoint(to) + up * (above - below) / 2.0,
        half: Vec3::new(width, above + below, from.distance(to)) / 2.0,
        rotation: Quat::from_mat3(&Mat3::from_cols(across, up, along)).normalize(),
    }
}

impl Assembler<'_, '_> {
    pub fn stairs(&mut self) -> Vec<Flights> {
        let all: Vec<Flights> = self.layout.stairs.iter().map(|&stair| self.measure(stair)).collect();
        for flights in &all {
            for storey in flights.stair.lowest..flights.stair.highest {
                self.flight(flights, storey);
                self.well(flights, storey);
            }
        }
        all
    }

    fn measure(&self, stair: Stair) -> Flights {
        let choice =
            self.picker.any(&Query::on(Kind::Stair, stair.lowest), At::square(stair.lowest, stair.foot).spot());
        let modelled = choice.and_then(|choice| choice.member.spec.flight).unwrap_or(Vec3::ONE);
        let FlightFit { width, length, landing } = FlightFit::new(self.kit, modelled);
        let start = stair.foot.edge(stair.climbs.opposite());
        Flights {
            stair,
            landing,
            length,
            width,
            square: self.size.square,
            frame: shifted(self.edge_frame(0, start), Vec3::new(0.0, -self.size.plinth, -landing)),
            hall: if stair.hall == start.side.next() { 1.0 } else { -1.0 },
        }
    }

    /// `across` is toward the hall, and `along` up the flight.
    fn on_stair(&self, flights: &Flights, storey: Storey, across: f32, along: f32) -> Vec3 {
        flights.frame.to_outer(Vec3::new(across * flights.hall, self.size.floor_height(storey), -along))
    }

    /// A point in the hall's row, and the middle of the landing beside it.
    pub fn onto_landing(&self, flights: &Flights, storey: Storey, landing: Landing) -> [Vec3; 2] {
        let clear = (flights.landing - self.kit.wall_depth) / 2.0;
        let along = match landing {
            Landing::Foot => -clear,
            Landing::Head => flights.length + clear,
        };
        [self.size.square, flights.edge() - (flights.width - self.kit.wall_depth) / 2.0]
            .map(|across| self.on_stair(flights, storey, across, along))
    }

    fn flight(&mut self, flights: &Flights, storey: Storey) {
        let at = At::square(storey, flights.stair.foot);
        let owner = self.layout.room_at(storey, at.square).into();
        let width = flights.width - WALL_GAP;
        let middle = flights.edge() - width / 2.0;
        let foot = self.on_stair(flights, storey, middle, 0.0);
        let head = self.on_stair(flights, storey + 1, middle, flights.length);
        let Some(choice) = self.pick(Query::on(Kind::Stair, storey), at) else { return };
        let fit = Vec3::new(width, self.size.storey, flights.length) / choice.member.spec.flight.unwrap_or(Vec3::ONE);
        let mut flight =
            Placement::new(Choice { scale: fit, ..choice }, at, Frame { origin: foot, ..flights.frame }, owner);
        // A solid stair would fill the headroom of the flight under it.
        if storey > flights.stair.lowest && self.size.storey - choice.member.underhang * fit.y < HEADROOM {
            let (treads, soffit) =
                self.hollow(flight, Vec3::new(width, self.size.storey, flights.length), SOFFIT_DEPTH);
            soffit.into_iter().for_each(|soffit| self.show(soffit));
            flight = treads;
        }
        self.show(flight);
        let shape = beam(foot + Vec3::Y * RAMP_LIFT, head + Vec3::Y * RAMP_LIFT, width, [RAMP_THICKNESS, 0.0]);
        self.out.solids.push(Solid { shape, surface: choice.member.surface(), role: Role::Ramp });
        let corners = [(-flights.square / 2.0, 0.0), (flights.edge(), flights.length)];
        let well = Aabb::around(corners.map(|(across, along)| self.on_stair(flights, storey, across, along))).into();
        self.out.ramps.push(Ramp { storey, climbs: flights.stair.climbs, well });

        let inside_edge = flights.edge() - RAIL_SETBACK;
        let ends = [(storey, 0.0), (storey + 1, flights.length)];
        let [from, to] =
            ends.map(|(storey, along)| self.on_stair(flights, storey, inside_edge, along) + Vec3::Y * HANDRAIL_LIFT);
        self.railing(from, to, at, owner);
    }

    /// The hole above the flight that starts on `storey`.
    fn well(&mut self, flights: &Flights, storey: Storey) {
        let (stair, half, edge, length) = (flights.stair, self.size.square / 2.0, flights.edge(), flights.length);
        let (Some(below), Some(above)) =
            (self.layout.room_at(storey, stair.foot), self.layout.room_at(storey + 1, stair.foot))
        else {
            return;
        };
        let corner = |this: &Self, across, along| this.on_stair(flights, storey + 1, across, along);
        let hole = Aabb::around(
            [corner(self, -half, 0.0), corner(self, edge, length)].map(|point| point - Vec3::Y * UNDER_FLOOR),
        );
        let fit = FlightFit { width: flights.width, length, landing: flights.landing };
        let gate = fit.clearance(self.kit);
        self.out.apertures.push(Aperture {
            key: At::square(storey, stair.foot).key(&self.plan.name, "stair"),
            at: At::square(storey, stair.foot),
            kind: ApertureKind::StairWell,
            from: below,
            to: Some(above),
            bounds: hole,
            normal: Vec3::Y,
            path: Vec::new(),
            gate: Vec2::new(gate.width, gate.height),
        });

        let at = |side| At::edge(storey + 1, stair.foot.edge(side));
        let outside_edge = edge + RAIL_SETBACK;
        let (from, to) = (corner(self, outside_edge, 0.0), corner(self, outside_edge, length));
        self.railing(from, to, at(stair.hall), Owner::Room(above));
        // Lower down, the next flight starts here and guards this end.
        if storey + 1 == stair.highest {
            let (from, to) = (corner(self, WALL_GAP - half, -RAIL_SETBACK), corner(self, edge, -RAIL_SETBACK));
            self.railing(from, to, at(stair.climbs.opposite()), Owner::Room(above));
        }

        let lap = WALL_GAP;
        for (side, [from, to]) in [
            (stair.hall, [(edge, -lap), (edge, length + lap)]),
            (stair.climbs.opposite(), [(lap - half, 0.0), (edge + lap, 0.0)]),
            (stair.climbs, [(lap - half, length), (edge + lap, length)]),
        ] {
            let ends = [from, to].map(|(across, along)| corner(self, across, along));
            self.trim(ends, side, None, at(side), Owner::Room(below));
        }
        self.trim_wall_side(flights, storey, Owner::Room(below));
    }

    /// A partition stops under the ceiling, and the well shows the gap above it. An outer wall leaves none.
    fn trim_wall_side(&mut self, flights: &Flights, storey: Storey, owner: Owner) {
        let (side, square) = (flights.stair.hall.opposite(), self.size.square);
        for (index, edge) in flights.stair.squares().map(|square| square.edge(side)).enumerate() {
            let start = index as f32 * square - flights.landing;
            let span = [start.max(0.0), (start + square).min(flights.length)];
            if span[1] - span[0] > SLIVER_LENGTH && !self.plan.massing.is_outer(storey, edge) {
                let cover = PARTITION_COVER
                    + if self.plan.massing.is_outer(storey + 1, edge) { self.kit.wall_depth / 2.0 + 0.05 } else { 0.0 };
                let ends = span.map(|along| self.on_stair(flights, storey + 1, (cover - square) / 2.0, along));
                self.trim(ends, side, Some(cover), At::edge(storey + 1, edge), owner);
            }
        }
    }

    fn trim(&mut self, [from, to]: [Vec3; 2], side: Side, thickness: Option<f32>, at: At, owner: Owner) {
        let Some(choice) = self.pick(Query::on(Kind::Trim, at.storey), at) else { return };
        let depth = thickness.map_or(1.0, |thickness| thickness / choice.member.bounds.size().z.max(SLIVER_LENGTH));
        // Pieces lap at the corners: a hair's difference in height keeps their faces from flickering.
        let height = if side.axis() == Axis::X { 1.0 } else { 1.01 };
        let frame = Frame::new(from.midpoint(to), side.opposite().degrees());
        self.show(Placement::new(choice, at, frame, owner).stretched(Vec3::new(
            from.distance(to) / self.size.square,
            height,
            depth,
        )));
    }
}
