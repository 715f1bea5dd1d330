//! The walls between rooms, with their doorways and passages. A partition is two halves back to back, one for each
//! room.

use glam::Vec3;

use super::assembler::{Assembler, shifted};
use super::stairs::Staircase;
use super::walls::Bay;
use super::{ApertureKind, Owner, Placement, leaf_swings};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Choice, End, Height, Kind, Opening, Query};
use crate::stages::layout::{Boundary, Swing};
use crate::support::grid::{Edge, Run, Square};
use crate::support::tolerance::SLIVER_LENGTH;

/// The space that an opening should leave on each side of the body, in metres.
const SIDE_CLEARANCE: f32 = 0.04;
/// The least width of the wall on each side of a passage, in metres.
const MIN_JAMB_WIDTH: f32 = 0.05;

/// How a member fills part of an edge.
#[derive(Clone, Copy)]
struct EdgeFit {
    /// The share of the edge's length that the member fills. Whatever reaches past that share is cut off.
    share: f32,
    /// The member's scale along the edge.
    stretch: f32,
}

impl EdgeFit {
    const WHOLE: Self = Self::squeezed(1.0);

    const fn squeezed(share: f32) -> Self {
        Self { share, stretch: share }
    }
}

impl<'k> Assembler<'_, 'k> {
    /// Builds one room's half of a partition, and returns its member. The half on the [`Edge::shared`] side also makes
    /// the aperture and the door.
    pub fn partition(&mut self, bay: Bay, boundary: Boundary, staircases: &[Staircase]) -> Option<Choice<'k>> {
        self.close_outside_corners(bay);
        let is_shared_side = bay.edge == bay.edge.shared();
        if !boundary.is_way() {
            let choice = self.pick(self.partition_query(Kind::Wall, bay), bay.at())?;
            self.put_partition(choice, bay, EdgeFit::WHOLE);
            return Some(choice);
        }
        // Both halves make the same query, so that their openings match.
        let shared = Bay { edge: bay.edge.shared(), ..bay };
        let query = |kind| Query { ends: None, ..self.partition_query(kind, shared) };
        let doorway = query(Kind::Doorway);
        let passage = query(Kind::Passage);
        let leaf_fits = |choice: Choice| choice.opening().is_some_and(|opening| leaf_swings(self.kit, opening));
        if let Boundary::Door(swing) = boundary
            && self
                .picker
                .any(&doorway, shared.at().spot())
                .is_some_and(|choice| leaf_fits(choice) && self.clears_roof(shared, choice, swing))
        {
            let choice = self.pick(doorway, shared.at())?;
            self.put_partition(choice, bay, EdgeFit::WHOLE);
            if is_shared_side {
                self.hang_leaves(bay, Run { first: bay.edge, length: 1 }, choice);
                self.window_aperture(bay, choice);
            }
            return Some(choice);
        }
        if is_shared_side && boundary != Boundary::Passage {
            let (outcome, hint) = match self.picker.any(&doorway, shared.at().spot()).is_some_and(leaf_fits) {
                true => ("is a passage, since its leaf would strike the roof", "move it toward the ridge"),
                false => ("is a passage, since the kit's leaf is too wide to swing", "give the kit a narrower one"),
            };
            self.leave_unbuilt(bay, outcome, hint);
        }
        let choice = self.pick(passage, shared.at())?;
        let (bay, share) = self.make_way_for_flight(bay, staircases);
        let fit = self.passage_fit(choice, share);
        self.put_partition(choice, bay, fit);
        if is_shared_side {
            let opening = choice.opening()?;
            let half = opening.width * fit.stretch / 2.0;
            self.aperture(bay, ApertureKind::Passage, Aabb::new([-half, 0.0, 0.0], [half, opening.height, 0.0]));
        }
        Some(choice)
    }

    /// Carries a half on past each end where its room wraps round the corner of another. The two halves there would
    /// otherwise stop at the grid point, and leave a slot as wide as they are thick.
    fn close_outside_corners(&mut self, bay: Bay) {
        let Bay { storey, edge, .. } = bay;
        let floor = &self.layout.floors[&storey];
        for (along, toward) in [(edge.side.next(), Vec3::X), (edge.side.previous(), Vec3::NEG_X)] {
            let ahead = edge.square.beside(along);
            let turns_away = floor.has_wall(edge.beyond().edge(along))
                && !floor.has_wall(edge.square.edge(along))
                && !floor.has_wall(ahead.edge(edge.side));
            let query = Query { ends: None, ..self.partition_query(Kind::Wall, bay) };
            let wall = || self.picker.any(&query, bay.at().spot()).or_else(|| self.picker.plain(&query));
            let Some(choice) = turns_away.then(wall).flatten() else { continue };
            let half = self.size.square / 2.0;
            let frame = shifted(bay.frame, toward * self.size.square);
            let strip = Placement::new(choice, bay.at(), frame, Owner::Room(bay.room))
                .keeping(Vec3::ZERO, Vec3::NEG_Z)
                .keeping(Vec3::Y * self.size.wall_height(Height::Short), Vec3::NEG_Y)
                .keeping(-toward * half, toward)
                .keeping(-toward * (half - choice.member.face * choice.scale.z), -toward);
            self.show_under_roof(strip, storey, ahead);
        }
    }

    /// Whether a doorway in the bay of a shared edge, and all the swing of its leaf, are under an attic's sloping ceiling.
    fn clears_roof(&self, Bay { storey, edge, .. }: Bay, doorway: Choice, swing: Swing) -> bool {
        let Some(Opening { width, height }) = doorway
            .opening()
            .filter(|_| self.massing.is_attic(storey, swing.into) || self.massing.is_attic(storey, edge.square))
        else {
            return true;
        };
        let frame = self.edge_frame(storey, edge);
        let reach = if swing.into == edge.square { -width } else { width };
        let places = [(edge.square, 0.0), (edge.beyond(), 0.0), (swing.into, reach)];
        places.into_iter().all(|(square, z)| {
            [-0.5, 0.5]
                .into_iter()
                .all(|x| self.is_under_lining(storey, square, frame.to_outer(Vec3::new(x * width, height, z))))
        })
    }

    /// Shortens a passage that leads off a landing's side to the landing's length, and walls up the rest of the edge.
    /// Returns the passage's bay and its share of the edge.
    fn make_way_for_flight(&mut self, bay: Bay, staircases: &[Staircase]) -> (Bay, f32) {
        let straight = staircases.iter().filter_map(Staircase::as_straight);
        let beside = straight.filter(|staircase| staircase.stair.serves(bay.storey)).find_map(|staircase| {
            let stair = staircase.stair;
            let across = stair.hall.opposite();
            let ends = [(stair.foot, stair.climbs.opposite()), (stair.head(), stair.climbs)];
            let (_, toward) = ends.into_iter().find(|(square, _)| square.edge(across).shared() == bay.edge.shared())?;
            Some((staircase.landing / self.size.square, toward))
        });
        let Some((share, toward)) = beside.filter(|(share, _)| *share < 1.0) else { return (bay, 1.0) };
        let moved = |by: f32| {
            let origin = bay.frame.origin + toward.outward() * by * self.size.square / 2.0;
            Bay { frame: Frame { origin, ..bay.frame }, ..bay }
        };
        let passage = moved(1.0 - share);
        let rest = moved(-share);
        if let Some(choice) = self.pick(self.partition_query(Kind::Wall, bay), bay.at()) {
            self.put_partition(choice, rest, EdgeFit::squeezed(1.0 - share));
        }
        (passage, share)
    }

    /// Squeezes a passage into its share of the edge. If the body would then not pass, the jambs are cut narrower
    /// instead, and the opening is squeezed less.
    fn passage_fit(&self, choice: Choice, share: f32) -> EdgeFit {
        let Some(opening) = choice.opening().filter(|_| share < 1.0) else { return EdgeFit::squeezed(share) };
        let length = share * self.size.square;
        // The wall at the landing's end may cover part of the opening.
        let jamb = (length - opening.width * share) / 2.0;
        if length - jamb - jamb.max(self.kit.wall_depth) >= 2.0 * (self.body.radius() as f32 + SIDE_CLEARANCE) {
            return EdgeFit::squeezed(share);
        }
        EdgeFit { share, stretch: ((length - 2.0 * MIN_JAMB_WIDTH) / opening.width).clamp(share, 1.0) }
    }

    /// The query for one half of a partition, with ends that suit the walls that it meets.
    fn partition_query(&self, kind: Kind, bay: Bay) -> Query<'static> {
        let floor = &self.layout.floors[&bay.storey];
        let Edge { square, side } = bay.edge;
        let ends = [side.previous(), side.next()].map(|along| {
            match (floor.boundary(square.edge(along)), floor.boundary(square.beside(along).edge(side))) {
                (Some(_), _) => End::Corner,
                (None, Some(_)) => End::Open,
                (None, None) => End::Post,
            }
        });
        Query { height: Height::Short, ends: Some(ends), ..Query::on(kind, bay.storey) }
    }

    /// Places one half of a partition. It is cut to its room's side of the edge and to the ceiling, and loses its end
    /// caps, which would show outdoors.
    fn put_partition(&mut self, choice: Choice<'k>, bay: Bay, EdgeFit { share, stretch }: EdgeFit) {
        let placement =
            Placement::new(choice, bay.at(), bay.frame, Owner::Room(bay.room)).stretched(Vec3::new(stretch, 1.0, 1.0));
        let ceiling = Vec3::Y * self.size.wall_height(Height::Short);
        let half = share * self.size.square / 2.0;
        let mut placement = placement.keeping(Vec3::ZERO, Vec3::NEG_Z).keeping(ceiling, Vec3::NEG_Y);
        let trimmed = placement.clone().trimmed(Vec3::X, half);
        self.collide_under_roof(&trimmed, bay.storey, bay.edge.square);
        if let Some(opening) = choice.opening() {
            self.threshold_ramps(&trimmed, Opening { width: opening.width * stretch, ..opening }, false);
        }
        for (side, toward) in [(bay.edge.side.next(), Vec3::X), (bay.edge.side.previous(), Vec3::NEG_X)] {
            let is_outer = |square: Square| {
                self.massing.is_outer(bay.storey, square.edge(side))
                    && !self.massing.is_jettied(bay.storey, square.edge(side))
            };
            let from_middle = (bay.frame.origin - self.edge_frame(bay.storey, bay.edge).origin).dot(side.outward());
            let ends_in_wall = self.wall_core_depth > 0.0 && is_outer(bay.edge.square) && is_outer(bay.edge.beyond());
            let in_wall = self.size.square / 2.0 - from_middle - self.wall_core_depth - SLIVER_LENGTH;
            let reach = if ends_in_wall { half.min(in_wall) } else { half };
            placement = placement.keeping(toward * reach, -toward);
        }
        self.show_under_roof(placement, bay.storey, bay.edge.square);
    }
}
