//! Indoor stairs: their flights and landings, their wells, and the rails and trim round them.
//!
//! A stair's run is the squares that hold its flights. It has walls behind it, and the hall's row in front. The well is
//! the hole in the floor above. `straight` and `turning` build the shapes, with the parts that are here. `course`
//! lays out the flights of a turning stair and of a spiral.

mod course;
mod straight;
mod turning;

use glam::{Vec2, Vec3};

pub use straight::{End, StraightStair};

use super::assembler::Assembler;
use super::beam::beam;
use super::flight_fit::{RAMP_LIFT, RAMP_THICKNESS};
use super::{Aperture, ApertureKind, GridPlace, Owner, Placement, Solid, SolidRole};
use crate::format::shapes::{Aabb, Frame, Plane};
use crate::input::kit::{Choice, Kind, Opening, Query};
use crate::input::plan::StairShape;
use crate::stages::layout::{RoomIndex, Stair};
use crate::support::grid::{Axis, Edge, Side, Square, Storey};
use crate::support::sorted::SortedMap;
use crate::support::tolerance::{PROBE, SLIVER_LENGTH, UNDER_FLOOR};
use course::TurningStair;

/// How far a flight stops short of the grid line on its wall's side, in metres. Its edge is then inside any wall, and
/// out of the next room.
const WALL_GAP: f32 = 0.03;
/// How far a handrail is raised over its flight's ramp, in metres, so that it stands on the treads.
const HANDRAIL_LIFT: f32 = 0.1;
/// The height that must be free between a flight and the one above it, in metres.
const HEADROOM: f32 = 2.2;
/// How far under its slope a solid stair is cut off to give headroom, in metres.
const SOFFIT_DEPTH: f32 = 0.15;
/// The thickness of the trim that covers the top and bottom of a partition beside a well, in metres.
pub const PARTITION_COVER: f32 = 0.11;
/// How much thicker that trim is under an outer wall, beyond half the wall's depth, in metres.
pub const OUTER_WALL_COVER: f32 = 0.05;
/// Trim overlaps at a well's corners. One piece is made taller by this factor, so that their faces do not flicker.
const TRIM_STAGGER: f32 = 1.01;

/// A stair of the layout, measured in metres.
pub enum Staircase {
    Straight(StraightStair),
    Turning(TurningStair),
}

impl Staircase {
    pub fn stair(&self) -> Stair {
        match self {
            Self::Straight(straight) => straight.stair,
            Self::Turning(turning) => turning.stair,
        }
    }

    pub fn as_straight(&self) -> Option<&StraightStair> {
        match self {
            Self::Straight(straight) => Some(straight),
            Self::Turning(_) => None,
        }
    }

    /// The parts of a square's slab that are left round the well, each as the planes that cut it out. It is `None` if
    /// the well does not reach the square.
    pub fn floor_in(&self, storey: Storey, square: Square) -> Option<Vec<Vec<Plane>>> {
        let stair = self.stair();
        match self {
            _ if storey == stair.lowest || !stair.serves(storey) => None,
            Self::Straight(straight) => stair.covers(square).then(|| straight.floor_in(square).collect()),
            Self::Turning(turning) => turning.floor_in(square),
        }
    }
}

impl<'k> Assembler<'_, 'k> {
    /// Builds every stair, and returns their measurements for the floors and walls.
    pub fn stairs(&mut self) -> Vec<Staircase> {
        let layout = self.layout;
        let build = |&stair: &Stair| {
            let first = self.out.placements.len();
            let staircase = match stair.shape {
                StairShape::Straight => Staircase::Straight(self.straight_stair(stair)),
                StairShape::Turning | StairShape::Spiral => Staircase::Turning(self.turning_stair(stair)),
            };
            self.keep_behind_outer_walls(stair, first);
            staircase
        };
        layout.stairs.iter().map(build).collect()
    }

    /// Cuts back the stair's placements, from the index `first` on, where they would show in the recess of an outer wall.
    fn keep_behind_outer_walls(&mut self, stair: Stair, first: usize) {
        let depth = self.kit.wall_recess + PROBE;
        if depth <= WALL_GAP {
            return;
        }
        let is_outer =
            |edge: &Edge| (stair.lowest.max(0)..=stair.highest).any(|storey| self.massing.is_outer(storey, *edge));
        let walls = SortedMap::from_iter(stair.walls().filter(is_outer).map(|edge| (edge.side, edge)));
        let inside = |edge: Edge| {
            Plane::through(self.point(0, edge.middle()) - edge.side.outward() * depth, -edge.side.outward())
        };
        let cuts = Vec::from_iter(walls.into_values().map(inside));
        for placement in &mut self.out.placements[first..] {
            placement.cuts.extend(&cuts);
        }
    }

    /// The points that lead from the open floor of `storey` up a stair, to the open floor of the storey above.
    pub fn way_up(&self, staircase: &Staircase, storey: Storey) -> Vec<Vec3> {
        match staircase {
            Staircase::Straight(straight) => {
                let [start, foot] = self.onto_landing(straight, storey, End::Foot);
                let [end, head] = self.onto_landing(straight, storey + 1, End::Head);
                vec![start, foot, head, end]
            }
            Staircase::Turning(turning) => turning.way_up(self.size, storey),
        }
    }

    /// Draws a flight. `size` is its model's fitted width, rise and length. A solid one is hollowed out if it `is_raised`
    /// over other flights, and would take their headroom. Returns how far the flight then reaches under its slope.
    fn show_flight(&mut self, mut flight: Placement<'k>, size: Vec3, is_raised: bool) -> f32 {
        let mut underhang = flight.member.underhang * flight.scale.y;
        if is_raised && self.size.storey - underhang < HEADROOM {
            underhang = SOFFIT_DEPTH;
            let (treads, soffit) = self.hollow(flight, size, SOFFIT_DEPTH);
            if let Some(soffit) = soffit {
                self.show(soffit);
            }
            flight = treads;
        }
        self.show(flight);
        underhang
    }

    /// Adds the ramp that a flight collides as. `ends` are the middles of its foot and its head.
    fn flight_ramp_between(&mut self, ends: [Vec3; 2], width: f32, surface: &'k str) {
        let [foot, head] = ends.map(|end| end + Vec3::Y * RAMP_LIFT);
        let shape = beam(foot, head, width, [RAMP_THICKNESS, 0.0]);
        self.out.solids.push(Solid { shape, surface, role: SolidRole::Ramp });
    }

    /// Adds the aperture of a well. `hole` lies in the upper floor, and `gate` is the tightest place on the way up.
    fn well_aperture(&mut self, at: GridPlace, [below, above]: [RoomIndex; 2], hole: Aabb, gate: Opening) {
        self.out.apertures.push(Aperture {
            key: at.key(&self.plan.name, "stair"),
            at,
            kind: ApertureKind::StairWell,
            from: below,
            to: Some(above),
            bounds: Aabb::new(hole.min - Vec3::Y * UNDER_FLOOR, hole.max - Vec3::Y * UNDER_FLOOR),
            normal: Vec3::Y,
            path: Vec::new(),
            gate: Vec2::new(gate.width, gate.height),
        });
    }

    /// The thickness of the trim that covers the gap over a partition, which stops under the ceiling. It is `None` between
    /// two outer walls, which leave no gap.
    fn partition_cover(&self, storey: Storey, edge: Edge) -> Option<f32> {
        let is_under_outer_wall = self.massing.is_outer(storey + 1, edge);
        let extra = if is_under_outer_wall { self.kit.wall_depth / 2.0 + OUTER_WALL_COVER } else { 0.0 };
        match (self.massing.is_outer(storey, edge), is_under_outer_wall || !self.massing.has(storey + 1, edge.beyond()))
        {
            (true, true) => None,
            // A partition stands on the outer wall, and leaves some of its top bare.
            (true, false) => Some(self.kit.wall_depth + OUTER_WALL_COVER),
            (false, _) => Some(PARTITION_COVER + extra),
        }
    }

    /// Stretches a piece of trim between two points. With no `thickness`, it stays as thick as it was modelled.
    fn trim(&mut self, ends: [Vec3; 2], side: Side, thickness: Option<f32>, at: GridPlace, owner: Owner) {
        if let Some(choice) = self.pick(Query::on(Kind::Trim, at.storey), at) {
            self.show(self.stretch_trim(choice, ends, side, thickness, at, owner));
        }
    }

    /// Places a plain beam as `trim` places the kit's trim, whose ends may be open and so must not show.
    pub fn trimmer(&mut self, ends: [Vec3; 2], side: Side, thickness: Option<f32>, at: GridPlace, owner: Owner) {
        if let Some(choice) = self.picker.plain(&Query::new(Kind::Trim)) {
            self.show(self.stretch_trim(choice, ends, side, thickness, at, owner));
        }
    }

    fn stretch_trim(
        &self,
        choice: Choice<'k>,
        [from, to]: [Vec3; 2],
        side: Side,
        thickness: Option<f32>,
        at: GridPlace,
        owner: Owner,
    ) -> Placement<'k> {
        let depth = thickness.map_or(1.0, |thickness| thickness / choice.member.bounds.size().z.max(SLIVER_LENGTH));
        let height = if side.axis() == Axis::X { 1.0 } else { TRIM_STAGGER };
        let frame = Frame::new(from.midpoint(to), side.opposite().degrees());
        let stretch = Vec3::new(from.distance(to) / self.size.square, height, depth);
        Placement::new(choice, at, frame, owner).stretched(stretch)
    }
}
