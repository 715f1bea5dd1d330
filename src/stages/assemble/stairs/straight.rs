//! A straight stair. Its run holds one flight for each storey, with a landing at each end that is part of the floor.

use glam::Vec3;

use super::{HANDRAIL_LIFT, WALL_GAP};
use crate::format::shapes::{Aabb, Frame, Plane};
use crate::input::kit::{Choice, Kind, Query};
use crate::stages::assemble::assembler::{Assembler, shifted};
use crate::stages::assemble::flight_fit::{FlightFit, RAIL_SETBACK};
use crate::stages::assemble::{GridPlace, Owner, Placement, StairSurface, Tier};
use crate::stages::layout::Stair;
use crate::support::grid::{Square, Storey};
use crate::support::tolerance::SLIVER_LENGTH;

/// A stair of the layout, measured in metres. All its flights have the same length, so that they stack.
pub struct StraightStair {
    pub stair: Stair,
    /// The length of the landing at each end of the run.
    pub landing: f32,
    /// A flight's horizontal length.
    length: f32,
    /// The distance from the grid line on the wall's side to the edge of the well.
    width: f32,
    square_size: f32,
    /// The frame at the foot of a flight, at y = 0. The flight climbs toward its -Z.
    frame: Frame,
    /// The sign of X on the hall's side of `frame`: 1 or -1.
    hall_sign: f32,
}

#[derive(Clone, Copy)]
pub enum End {
    Foot,
    Head,
}

impl StraightStair {
    /// The parts of a square's slab that are left round the well, each as the planes that cut it out.
    pub fn floor_in(&self, square: Square) -> impl Iterator<Item = Vec<Plane>> {
        let plane = |point: Vec3, toward: Vec3| Plane::through(self.frame.to_outer(point), self.frame.turn(toward));
        let head = Vec3::NEG_Z * self.length;
        let hall = Vec3::X * self.hall_sign;
        let foot_landing = vec![plane(Vec3::ZERO, Vec3::Z)];
        let head_landing = vec![plane(head, Vec3::NEG_Z)];
        let beside_well =
            vec![plane(hall * self.well_edge(), hall), plane(Vec3::ZERO, Vec3::NEG_Z), plane(head, Vec3::Z)];
        let middle = square.middle() * self.square_size;
        let reach = self.square_size / 2.0 - SLIVER_LENGTH;
        [foot_landing, head_landing, beside_well]
            .into_iter()
            .filter(move |part| part.iter().all(|plane| plane.distance(Vec3::new(middle.x, 0.0, middle.y)) > -reach))
    }

    /// The distance from the run's centre line to the well's edge on the hall's side.
    fn well_edge(&self) -> f32 {
        self.width - self.square_size / 2.0
    }
}

impl Assembler<'_, '_> {
    pub(super) fn straight_stair(&mut self, stair: Stair) -> StraightStair {
        let staircase = self.measure(stair);
        for storey in stair.lowest..stair.highest {
            self.flight(&staircase, storey);
            self.well(&staircase, storey);
        }
        staircase
    }

    fn measure(&self, stair: Stair) -> StraightStair {
        let choice =
            self.picker.any(&Query::on(Kind::Stair, stair.lowest), GridPlace::square(stair.lowest, stair.foot).spot());
        let modelled = choice.and_then(|choice| choice.member.spec.flight).unwrap_or(Vec3::ONE);
        let FlightFit { width, length, landing } = FlightFit::new(self.kit, modelled);
        let start = stair.foot.edge(stair.climbs.opposite());
        StraightStair {
            stair,
            landing,
            length,
            width,
            square_size: self.size.square,
            frame: shifted(self.edge_frame(0, start), Vec3::new(0.0, -self.size.plinth, -landing)),
            hall_sign: if stair.hall == start.side.next() { 1.0 } else { -1.0 },
        }
    }

    /// A point on a storey's floor. `across` is its distance from the run's centre line toward the hall, and `along`
    /// its distance from the flight's foot toward the head.
    fn on_stair(&self, staircase: &StraightStair, storey: Storey, across: f32, along: f32) -> Vec3 {
        staircase.frame.to_outer(Vec3::new(across * staircase.hall_sign, self.size.floor_height(storey), -along))
    }

    /// The two points that lead onto a landing: one in the hall's row beside it, and then the landing's middle.
    pub fn onto_landing(&self, staircase: &StraightStair, storey: Storey, end: End) -> [Vec3; 2] {
        let clear = (staircase.landing - self.kit.wall_depth) / 2.0;
        let along = match end {
            End::Foot => -clear,
            End::Head => staircase.length + clear,
        };
        [self.size.square, staircase.well_edge() - (staircase.width - self.kit.wall_depth) / 2.0]
            .map(|across| self.on_stair(staircase, storey, across, along))
    }

    /// Places the flight that starts on `storey`, with its ramp and its handrail.
    fn flight(&mut self, staircase: &StraightStair, storey: Storey) {
        let at = GridPlace::square(storey, staircase.stair.foot);
        let owner = self.layout.room_at(storey, at.square).into();
        let width = staircase.width - WALL_GAP;
        let middle = staircase.well_edge() - width / 2.0;
        let foot = self.on_stair(staircase, storey, middle, 0.0);
        let head = self.on_stair(staircase, storey + 1, middle, staircase.length);
        let Some(choice) = self.pick(Query::on(Kind::Stair, storey), at) else { return };
        let fit = Vec3::new(width, self.size.storey, staircase.length) / choice.member.spec.flight.unwrap_or(Vec3::ONE);
        let flight =
            Placement::new(Choice { scale: fit, ..choice }, at, Frame { origin: foot, ..staircase.frame }, owner);
        self.show_flight(flight, Vec3::new(width, self.size.storey, staircase.length), storey > staircase.stair.lowest);
        self.flight_ramp_between([foot, head], width, choice.member.surface());
        let corners = [(-staircase.square_size / 2.0, 0.0), (staircase.well_edge(), staircase.length)];
        let well = Aabb::around(corners.map(|(across, along)| self.on_stair(staircase, storey, across, along))).into();
        let ends = [storey, storey + 1].map(|storey| (Tier::floor(storey), self.size.floor_height(storey)));
        self.out.stair_surfaces.push(StairSurface { storey, climbs: Some(staircase.stair.climbs), ends, well });

        let inside_edge = staircase.well_edge() - RAIL_SETBACK;
        let ends = [(storey, 0.0), (storey + 1, staircase.length)];
        let [from, to] =
            ends.map(|(storey, along)| self.on_stair(staircase, storey, inside_edge, along) + Vec3::Y * HANDRAIL_LIFT);
        self.railing(from, to, at, owner);
    }

    /// Adds the aperture, the rails and the trim of the well above the flight that starts on `storey`.
    fn well(&mut self, staircase: &StraightStair, storey: Storey) {
        let stair = staircase.stair;
        let half = self.size.square / 2.0;
        let edge = staircase.well_edge();
        let length = staircase.length;
        let Some(below) = self.layout.room_at(storey, stair.foot) else { return };
        let Some(above) = self.layout.room_at(storey + 1, stair.foot) else { return };
        let corner = |this: &Self, across, along| this.on_stair(staircase, storey + 1, across, along);
        let hole = Aabb::around([corner(self, -half, 0.0), corner(self, edge, length)]);
        let fit = FlightFit { width: staircase.width, length, landing: staircase.landing };
        self.well_aperture(GridPlace::square(storey, stair.foot), [below, above], hole, fit.clearance(self.kit));

        let at = |side| GridPlace::edge(storey + 1, stair.foot.edge(side));
        let outside_edge = edge + RAIL_SETBACK;
        let from = corner(self, outside_edge, 0.0);
        let to = corner(self, outside_edge, length);
        self.railing(from, to, at(stair.hall), Owner::Room(above));
        // Only the top storey needs a rail across this end. Lower down, the next flight starts here.
        if storey + 1 == stair.highest {
            let from = corner(self, WALL_GAP - half, -RAIL_SETBACK);
            let to = corner(self, edge, -RAIL_SETBACK);
            self.railing(from, to, at(stair.climbs.opposite()), Owner::Room(above));
        }

        let overlap = WALL_GAP;
        for (side, [from, to]) in [
            (stair.hall, [(edge, -overlap), (edge, length + overlap)]),
            (stair.climbs.opposite(), [(overlap - half, 0.0), (edge + overlap, 0.0)]),
            (stair.climbs, [(overlap - half, length), (edge + overlap, length)]),
        ] {
            let ends = [from, to].map(|(across, along)| corner(self, across, along));
            self.trim(ends, side, None, at(side), Owner::Room(below));
        }
        self.trim_wall_side(staircase, storey, Owner::Room(below));
    }

    /// Covers the gap that the well shows above each partition beside the flight.
    fn trim_wall_side(&mut self, staircase: &StraightStair, storey: Storey, owner: Owner) {
        let side = staircase.stair.hall.opposite();
        let square = self.size.square;
        for (index, edge) in staircase.stair.squares().map(|square| square.edge(side)).enumerate() {
            let start = index as f32 * square - staircase.landing;
            let span = [start.max(0.0), (start + square).min(staircase.length)];
            if span[1] - span[0] > SLIVER_LENGTH
                && let Some(cover) = self.partition_cover(storey, edge)
            {
                let ends = span.map(|along| self.on_stair(staircase, storey + 1, (cover - square) / 2.0, along));
                self.trim(ends, side, Some(cover), GridPlace::edge(storey + 1, edge), owner);
            }
        }
    }
}
