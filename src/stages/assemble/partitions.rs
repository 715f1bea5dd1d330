//! The walls between rooms, with their doorways and passages. Each room has its own half.

use glam::Vec3;

use super::assembler::Assembler;
use super::stairs::Flights;
use super::walls::Bay;
use super::{ApertureKind, Owner, Placement, leaf_swings};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Choice, End, Height, Kind, Opening, Query};
use crate::stages::layout::Boundary;
use crate::support::grid::{Edge, Square};
use crate::support::tolerance::SLIVER_LENGTH;

// Metres.
/// That an opening should leave on each side of the body.
const ELBOW_ROOM: f32 = 0.04;
const THINNEST_JAMB: f32 = 0.05;

/// How a member fills part of an edge.
#[derive(Clone, Copy)]
struct Fit {
    /// Of the edge's length. What reaches past it is cut off.
    share: f32,
    stretch: f32,
}

impl Fit {
    const WHOLE: Self = Self::squeezed(1.0);

    const fn squeezed(share: f32) -> Self {
        Self { share, stretch: share }
    }
}

impl<'k> Assembler<'_, 'k> {
    /// One side of a partition. The side that names the edge also makes its aperture and its door.
    pub fn partition(&mut self, bay: Bay, boundary: Boundary, flights: &[Flights]) -> Option<Choice<'k>> {
        let is_first = bay.edge == bay.edge.shared();
        if !boundary.is_way() {
            let choice = self.pick(self.short(Kind::Wall, bay), bay.at())?;
            self.put_short(choice, bay, Fit::WHOLE);
            return Some(choice);
        }
        // Both sides ask as one, so that their openings match.
        let shared = Bay { edge: bay.edge.shared(), ..bay };
        let query = |kind| Query { ends: None, ..self.short(kind, shared) };
        let (doorway, passage) = (query(Kind::Doorway), query(Kind::Passage));
        let leaf_fits = |choice: Choice| choice.opening().is_some_and(|opening| leaf_swings(self.kit, opening));
        if let Boundary::Door(swing) = boundary
            && self.picker.any(&doorway, shared.at().spot()).is_some_and(leaf_fits)
        {
            let choice = self.pick(doorway, shared.at())?;
            self.put_short(choice, bay, Fit::WHOLE);
            if is_first {
                self.doorway(bay, choice, swing);
            }
            return Some(choice);
        }
        if is_first && boundary != Boundary::Passage {
            self.leave_unbuilt(
                bay,
                "is a passage, since the kit's leaf is too wide to swing",
                "give the kit a narrower one",
            );
        }
        let choice = self.pick(passage, shared.at())?;
        let (bay, share) = self.make_way_for_flight(bay, flights);
        let fit = self.passage_fit(choice, share);
        self.put_short(choice, bay, fit);
        if is_first {
            let opening = choice.opening()?;
            let half = opening.width * fit.stretch / 2.0;
            self.aperture(bay, ApertureKind::Passage, Aabb::new([-half, 0.0, 0.0], [half, opening.height, 0.0]));
        }
        Some(choice)
    }

    /// A passage off a landing's side takes only the landing's length, and a wall takes the rest of the edge.
    /// Returns the passage's bay and its share of the edge.
    fn make_way_for_flight(&mut self, bay: Bay, flights: &[Flights]) -> (Bay, f32) {
        let beside = flights.iter().filter(|flights| flights.stair.serves(bay.storey)).find_map(|flights| {
            let (stair, across) = (flights.stair, flights.stair.hall.opposite());
            let ends = [(stair.foot, stair.climbs.opposite()), (stair.head(), stair.climbs)];
            let (_, toward) = ends.into_iter().find(|(square, _)| square.edge(across).shared() == bay.edge.shared())?;
            Some((flights.landing / self.size.square, toward))
        });
        let Some((share, toward)) = beside.filter(|(share, _)| *share < 1.0) else { return (bay, 1.0) };
        let moved = |by: f32| {
            let origin = bay.frame.origin + toward.outward() * by * self.size.square / 2.0;
            Bay { frame: Frame { origin, ..bay.frame }, ..bay }
        };
        let (passage, rest) = (moved(1.0 - share), moved(-share));
        if let Some(choice) = self.pick(self.short(Kind::Wall, bay), bay.at()) {
            self.put_short(choice, rest, Fit::squeezed(1.0 - share));
        }
        (passage, share)
    }

    /// A passage is squeezed into its share of the edge. If the body would then not pass, it loses its jambs' width instead.
    fn passage_fit(&self, choice: Choice, share: f32) -> Fit {
        let Some(opening) = choice.opening().filter(|_| share < 1.0) else { return Fit::squeezed(share) };
        let length = share * self.size.square;
        // The wall at the landing's end may cover part of the opening.
        let jamb = (length - opening.width * share) / 2.0;
        if length - jamb - jamb.max(self.kit.wall_depth) >= 2.0 * (self.body.radius() as f32 + ELBOW_ROOM) {
            return Fit::squeezed(share);
        }
        Fit { share, stretch: ((length - 2.0 * THINNEST_JAMB) / opening.width).clamp(share, 1.0) }
    }

    fn short(&self, kind: Kind, bay: Bay) -> Query<'static> {
        let (floor, Edge { square, side }) = (&self.layout.floors[&bay.storey], bay.edge);
        let ends = [side.previous(), side.next()].map(|along| {
            match (floor.boundary(square.edge(along)), floor.boundary(square.beside(along).edge(side))) {
                (Some(_), _) => End::Corner,
                (None, Some(_)) => End::Open,
                (None, None) => End::Post,
            }
        });
        Query { height: Height::Short, ends: Some(ends), ..Query::on(kind, bay.storey) }
    }

    /// Cut to its own side of the edge and to the ceiling, and without end caps, which would show outdoors.
    fn put_short(&mut self, choice: Choice<'k>, bay: Bay, Fit { share, stretch }: Fit) {
        let placement =
            Placement::new(choice, bay.at(), bay.frame, Owner::Room(bay.room)).stretched(Vec3::new(stretch, 1.0, 1.0));
        let ceiling = Vec3::Y * self.size.wall_height(Height::Short);
        let half = share * self.size.square / 2.0;
        let mut placement = placement.keeping(Vec3::ZERO, Vec3::NEG_Z).keeping(ceiling, Vec3::NEG_Y);
        let trimmed = placement.clone().trimmed(Vec3::X, half);
        self.collide_with(&trimmed);
        if let Some(opening) = choice.opening() {
            self.threshold_ramps(&trimmed, Opening { width: opening.width * stretch, ..opening });
        }
        for (side, toward) in [(bay.edge.side.next(), Vec3::X), (bay.edge.side.previous(), Vec3::NEG_X)] {
            let is_outer = |square: Square| self.plan.massing.is_outer(bay.storey, square.edge(side));
            let from_middle = (bay.frame.origin - self.edge_frame(bay.storey, bay.edge).origin).dot(side.outward());
            let ends_in_wall = self.half_wall > 0.0 && is_outer(bay.edge.square) && is_outer(bay.edge.beyond());
            let in_wall = self.size.square / 2.0 - from_middle - self.half_wall - SLIVER_LENGTH;
            placement = placement.keeping(toward * if ends_in_wall { half.min(in_wall) } else { half }, -toward);
        }
        self.show(placement);
    }
}
