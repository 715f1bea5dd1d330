//! The posts, beams and braces that carry whatever has no wall under it: porches, arches, balconies and jetties.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::assembler::{Assembler, jetty_side, shifted};
use super::footings::MIN_FOOTING_DEPTH;
use super::open_sides::RAIL_INSET;
use super::{GridPlace, Owner, Placement};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Kind, Query};
use crate::input::plan::{Fill, Pier};
use crate::stages::site::{PIER_HALF_WIDTH, pier_inset};
use crate::support::grid::{Axis, Edge, Side, Square, Storey};
use crate::support::sorted::SortedSet;
use crate::support::tolerance::SLIVER_LENGTH;

/// The least distance between the posts of an open side, in metres.
const POST_SPACING: f32 = 2.0;
/// How far a post's stone base rises over the ground floor, in metres.
const BASE_HEIGHT: f32 = 0.04;
/// How far a beam runs on past an outer corner, to cover the end of the next beam, in metres.
const BEAM_OVERRUN: f32 = 0.04;
/// Beams overlap at corners. Those of one axis are made taller by this factor, so that their faces do not flicker.
const BEAM_STAGGER: f32 = 1.02;
/// How much larger a brace is under an arch than on a post.
const ARCH_BRACE_SCALE: f32 = 1.5;
/// How far under a floor's slab a brace starts, in metres. Its top is then inside the beam.
const BRACE_DROP: f32 = 0.05;

/// A corner of the grid on one storey, as the square to its south-east.
type GridPoint = (Storey, Square);

fn grid_point(storey: Storey, point: Vec2) -> GridPoint {
    (storey, Square::under(point + 0.5))
}

impl Assembler<'_, '_> {
    pub fn framing(&mut self) {
        let mut supports = SortedSet::new();
        for (&storey, floor) in &self.layout.floors {
            for edge in floor.squares().flat_map(|(square, _)| square.edges()) {
                if self.is_roofed_and_open(storey, edge.square) && self.post(storey, edge) {
                    supports.insert(grid_point(storey, edge.end()));
                }
            }
        }
        for pier in self.massing.piers() {
            let level = self.massing.lowest(pier.edge.square).unwrap_or(0);
            self.pier(pier, level);
            supports.insert(grid_point(level - 1, pier.edge.end()));
        }
        for square in self.massing.cover() {
            for level in self.massing.lowest(square).unwrap_or(0).max(1)..=self.massing.storeys(square) {
                if self.has_plate(level, square) && !self.massing.is_indoors(level - 1, square) {
                    for edge in square.edges().into_iter().filter(|edge| !self.massing.is_jettied(level, *edge)) {
                        self.edge_beam(level, edge, &supports);
                    }
                }
                if self.jetty_starts(level, square) {
                    self.jetty_beams(level, square);
                }
            }
        }
    }

    fn is_roofed_and_open(&self, storey: Storey, square: Square) -> bool {
        self.massing.fill(storey, square) == Fill::Open && !self.massing.is_terrace(storey, square)
    }

    /// Whether a square has a floor or a ceiling at the floor height of `level`.
    fn has_plate(&self, level: Storey, square: Square) -> bool {
        (self.massing.has(level, square) || self.massing.has(level - 1, square)) && !self.massing.is_void(level, square)
    }

    /// Stands a post at the +X end of an edge of a roofed open square, if one belongs there. Returns whether it did.
    fn post(&mut self, storey: Storey, edge: Edge) -> bool {
        let massing = self.massing;
        let along = edge.side.next();
        let is_free = |square: Square| !massing.has(storey, square) || massing.is_terrace(storey, square);
        let ahead = edge.square.beside(along);
        let spacing = (POST_SPACING / self.size.square).ceil() as i32;
        let first = massing.wing_at(storey, edge.square).map_or(edge.square, |wing| massing.wings()[wing].rect.min);
        let is_due = ((edge.end() - first.middle() + 0.5).dot(along.direction()) as i32).rem_euclid(spacing) == 0;
        let back = match (is_free(edge.beyond()), is_free(ahead), is_free(ahead.beside(edge.side))) {
            (false, ..) => return false,
            _ if [ahead, ahead.beside(edge.side)].into_iter().any(|square| massing.is_indoors(storey, square)) => {
                return false;
            }
            (_, true, _) => RAIL_INSET,
            (_, false, false) => -RAIL_INSET,
            _ if is_due => 0.0,
            _ => return false,
        };
        let frame = shifted(self.frame(storey, edge.end(), edge.side), Vec3::new(-back, 0.0, -RAIL_INSET));
        let at = GridPlace::edge(storey, edge);
        if storey == 0 && back > 0.0 {
            self.post_base(at, frame, false);
        }
        self.stand_post(at, frame, self.size.storey, Owner::Shell);
        true
    }

    /// Places a post of this height.
    pub fn stand_post(&mut self, at: GridPlace, frame: Frame, height: f32, owner: Owner) {
        if let Some(choice) = self.pick(Query::on(Kind::Post, at.storey), at) {
            // The post's top ends inside the floor above.
            let stretch = Vec3::new(1.0, (height - 2.0 * SLIVER_LENGTH) / self.size.storey, 1.0);
            self.put(Placement::new(choice, at, frame, owner).stretched(stretch));
        }
    }

    /// Builds the block of masonry that a post stands on, from the ground up to the ground floor, where `frame` is.
    fn post_base(&mut self, at: GridPlace, frame: Frame, is_solid: bool) {
        let half = Vec3::new(PIER_HALF_WIDTH, 0.0, PIER_HALF_WIDTH);
        let corners = Aabb::new(-half, half).corners().map(|corner| self.site.ground(frame.to_outer(corner).xz()));
        let depth = frame.origin.y - corners.into_iter().fold(0.0, f32::min) + MIN_FOOTING_DEPTH;
        let block = Aabb::new(-half - Vec3::Y * depth, half + Vec3::Y * BASE_HEIGHT);
        self.masonry(at, frame, block);
        if is_solid {
            self.collide_as_masonry(frame, block);
        }
    }

    /// Stands a raised wing on posts that reach from the ground to the floor of `level`.
    fn pier(&mut self, pier: Pier, level: Storey) {
        let edge = pier.edge;
        let frame = |this: &Self, storey| {
            shifted(this.frame(storey, edge.end(), edge.side), -pier_inset(pier).extend(0.0).xzy())
        };
        self.post_base(GridPlace::edge(0, edge), frame(self, 0), true);
        for storey in 0..level {
            self.stand_post(GridPlace::edge(storey, edge), frame(self, storey), self.size.storey, Owner::Shell);
        }
    }

    /// Puts a beam under the free edge of a floor or a ceiling, with a brace at each end that has a post or a wall.
    fn edge_beam(&mut self, level: Storey, edge: Edge, supports: &SortedSet<GridPoint>) {
        if self.has_plate(level, edge.beyond()) || self.massing.is_indoors(level - 1, edge.beyond()) {
            return;
        }
        let at = GridPlace::edge(level, edge);
        let half = self.size.square / 2.0;
        let frame = self.edge_frame(level, edge);
        let ends = [(-1.0, edge.side.previous(), edge.along(-1).end()), (1.0, edge.side.next(), edge.end())];
        let [left, right] = ends.map(|(sign, toward, _)| {
            sign * (half + BEAM_OVERRUN * f32::from(!self.has_plate(level, edge.square.beside(toward))))
        });
        self.beam(at, frame, [left, right]);
        for (sign, toward, point) in ends {
            let meets_wall = self.massing.is_indoors(level - 1, edge.square.beside(toward));
            let is_arch =
                meets_wall && !self.massing.has(level - 1, edge.square) && self.massing.is_indoors(level, edge.square);
            if meets_wall || supports.contains(&grid_point(level - 1, point)) {
                let is_corner = !meets_wall && !self.has_plate(level, edge.square.beside(toward));
                let origin =
                    frame.to_outer(Vec3::new(sign * (half - RAIL_INSET * f32::from(is_corner)), 0.0, -RAIL_INSET));
                self.brace(at, origin, toward.opposite(), half.min(1.0) * if is_arch { ARCH_BRACE_SCALE } else { 1.0 });
            }
        }
    }

    /// Places a beam between two distances along the X axis of a frame.
    fn beam(&mut self, at: GridPlace, frame: Frame, [from, to]: [f32; 2]) {
        let Some(choice) = self.pick(Query::on(Kind::Beam, at.storey), at) else { return };
        let height = if at.side.is_some_and(|side| side.axis() == Axis::X) { BEAM_STAGGER } else { 1.0 };
        let frame = shifted(frame, Vec3::X * (from + to) / 2.0);
        self.show(Placement::new(choice, at, frame, Owner::Shell).stretched(Vec3::new(
            (to - from) / self.size.square,
            height,
            1.0,
        )));
    }

    /// Places a brace that reaches toward a side, under the floor that `point` is on.
    fn brace(&mut self, at: GridPlace, point: Vec3, toward: Side, scale: f32) {
        let Some(choice) = self.pick(Query::on(Kind::Brace, at.storey), at) else { return };
        let frame = Frame::new(point - Vec3::Y * (self.size.slab + BRACE_DROP), toward.degrees());
        self.show(Placement::new(choice, at, frame, Owner::Shell).stretched(Vec3::new(1.0, scale, scale)));
    }

    /// Puts beams under the front and the ends of a square's jetty, and braces from the wall below.
    fn jetty_beams(&mut self, level: Storey, square: Square) {
        let Some(front) = jetty_side(self.massing, level, square).map(|side| square.edge(side)) else { return };
        let half = self.size.square / 2.0;
        let reach = self.size.jetty();
        let at = GridPlace::edge(level, front);
        let ends = [(-1.0, front.side.previous()), (1.0, front.side.next())]
            .map(|(sign, side)| (sign, square.edge(side), self.ends_jetty(level, front, square.edge(side))));
        self.beam(
            at,
            self.edge_frame(level, front),
            ends.map(|(sign, _, is_end)| sign * (half + BEAM_OVERRUN * f32::from(is_end))),
        );
        let brace_reach = self
            .picker
            .any(&Query::on(Kind::Brace, level), at.spot())
            .map_or(1.0, |brace| brace.member.bounds.max.z.max(SLIVER_LENGTH));
        for (sign, across, is_end) in ends {
            if is_end {
                // The end's +X is toward the front at the jetty's -X end, and away from it at the other.
                let span = if sign < 0.0 { [half, half + reach] } else { [-half - reach, -half] };
                self.beam(GridPlace::edge(level, across), self.edge_frame(level, across), span);
            }
            if (is_end || sign > 0.0) && self.massing.is_indoors(level - 1, square) {
                let along = Vec3::X * sign * (half - RAIL_INSET * f32::from(is_end));
                self.brace(
                    at,
                    self.frame(level, front.middle(), front.side).to_outer(along),
                    front.side,
                    reach / brace_reach,
                );
            }
        }
    }
}
