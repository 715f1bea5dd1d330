//! Covers a roof's faces, with whole roofs or with panels, and gives them collision.

use glam::{Vec2, Vec3};

use super::edges::Seams;
use super::scape::{Roofscape, Ties};
use super::solid::Roof;
use super::{cutting_sides, lift, strips};
use crate::format::shapes::{Frame, Plane};
use crate::input::kit::{Choice, Kind, Query, Span};
use crate::input::plan::RoofShape;
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::stairs::beam;
use crate::stages::assemble::{At, Owner, Placement, Role, Solid};
use crate::support::geometry::Polygon;
use crate::support::grid::{Axis, Rect, Side, Square};
use crate::support::tolerance::SLIVER_LENGTH;

// Metres.
/// A whole roof keeps its own edges, which may lie this much farther out than the kit's `eaves`.
pub const OWN_OVERHANG: f32 = 1.0;
/// How far a panel may reach under the roof's plane, and where one that reaches farther is cut.
const THICKEST_PANEL: f32 = 0.4;
const SOFFIT_DEPTH: f32 = 0.12;
const COLLISION_THICKNESS: f32 = 0.12;

pub(super) fn upright_cuts(piece: &Polygon, whole: &Polygon) -> Vec<Plane> {
    cutting_sides(piece, whole).map(|side| Plane { normal: lift(side.gradient, 0.0), offset: -side.constant }).collect()
}

fn whole_query(shape: RoofShape, across: i32, along: i32) -> Query<'static> {
    Query { span: Span { x: across as u32, z: along as u32 }, shape: Some(shape), ..Query::new(Kind::Roof) }
}

fn other(axis: Axis) -> Axis {
    if axis == Axis::X { Axis::Z } else { Axis::X }
}

impl<'k> Assembler<'_, 'k> {
    /// Returns the edges that are still to be finished.
    pub(super) fn cover(&mut self, scape: &Roofscape, roof: &Roof) -> Seams {
        let first = self.out.placements.len();
        let seams = self.choose_covering(scape, roof);
        if let Some(covering) = self.out.placements.get(first).map(|placement| placement.member) {
            roof.slopes.iter().for_each(|&side| self.collide(scape, roof, side, covering.surface()));
            self.decorate_roof(scape, roof, covering);
        }
        seams
    }

    fn choose_covering(&mut self, scape: &Roofscape, roof: &Roof) -> Seams {
        let at = At::square(roof.level, roof.own.min);
        let is_gabled = roof.slopes.len() == 2;
        let longer = if roof.rect.length(Axis::Z) > roof.rect.length(Axis::X) { Axis::Z } else { Axis::X };
        let (shape, ridge) = if is_gabled { (RoofShape::Gable, roof.ridge) } else { (RoofShape::Hip, longer) };
        let query = whole_query(shape, roof.rect.length(other(ridge)), roof.rect.length(ridge));
        // No whole roof has one hip and one gable.
        if let Some(choice) = self.picker.exact(&query, at.spot()).filter(|_| roof.slopes.len() != 3) {
            let middle = roof.wall_middle(Side::North).midpoint(roof.wall_middle(Side::South));
            self.lay_whole(scape, roof, &roof.slopes, choice, middle, ridge);
            return Seams::None;
        }
        if self.kit.has(Kind::Slope) || self.picker.nearest(&whole_query(RoofShape::Gable, 1, 1), at.spot()).is_none() {
            roof.slopes.iter().for_each(|&side| self.lay_panels(scape, roof, side));
            return Seams::All;
        }
        // Each face is cut from a gable roof whose eaves lie along its own.
        let mut stand_in = None;
        for &side in &roof.slopes {
            let depth = roof.face(side, 0.0).range(roof.inward(side))[1];
            let (across, ridge) = (((2.0 * depth - SLIVER_LENGTH) / self.size.square).ceil(), other(side.axis()));
            let own_query = whole_query(RoofShape::Gable, across as i32, roof.rect.length(ridge));
            let Some(choice) = self.picker.nearest(&own_query, at.spot()) else { continue };
            let middle = roof.wall_middle(side) - side.direction() * across * self.size.square / 2.0;
            if self.lay_whole(scape, roof, &[side], choice, middle, ridge) {
                let lacking =
                    if roof.shape == RoofShape::Hip { Some(query) } else { choice.is_stand_in.then_some(own_query) };
                stand_in = stand_in.or(lacking.map(|query| (query, choice)));
            }
        }
        if let Some((query, choice)) = stand_in {
            self.record_stand_in(query, choice, at);
        }
        Seams::Hips
    }

    /// Whether any of it shows.
    fn lay_whole(
        &mut self,
        scape: &Roofscape,
        roof: &Roof,
        sides: &[Side],
        choice: Choice<'k>,
        middle: Vec2,
        ridge: Axis,
    ) -> bool {
        let overhang = self.size.eaves + OWN_OVERHANG;
        let frame = Frame::new(lift(middle, roof.eave_height()), if ridge == Axis::X { 90.0 } else { 0.0 });
        let placement = Placement::new(choice, At::square(roof.level, roof.own.min), frame, Owner::Shell);
        let mut pieces: Vec<Polygon> = sides.iter().flat_map(|&side| scape.visible(roof, side, overhang)).collect();
        if pieces.iter().cloned().eq(roof.slopes.iter().map(|&side| roof.face(side, overhang))) {
            pieces = vec![roof.outline(overhang)];
        }
        // What shows only beyond the kit's eaves is the fringe of a face that is hidden.
        let within_eaves = roof.region(|_| self.size.eaves);
        pieces.retain(|piece| !piece.within(&within_eaves).is_empty());
        for piece in &pieces {
            self.show(placement.clone().cut(upright_cuts(piece, &roof.outline(overhang))));
        }
        !pieces.is_empty()
    }

    /// One panel a square, so that courses line up from face to face and from wing to wing.
    fn lay_panels(&mut self, scape: &Roofscape, roof: &Roof, side: Side) {
        let (square_size, face) = (self.size.square, roof.face(side, self.size.eaves));
        let (region, mut hidden) = (face.sides(), scape.hidden(roof, side, self.size.eaves, Ties::EarlierWing));
        hidden.retain(|region| !face.within(region).is_empty());
        let Some(bounds) = Rect::around(face.0.iter().map(|&corner| Square::under(corner / square_size))) else {
            return;
        };
        for square in bounds.squares() {
            let panel = Rect::from(square).outline(square_size);
            let pieces = panel.within(&region).without(&hidden);
            let at = At::edge(roof.level, square.edge(side));
            let Some(choice) = pieces.first().and_then(|_| self.pick(Query::new(Kind::Slope), at)) else { continue };
            let foot = square.edge(side).middle() * square_size;
            let frame = Frame::new(lift(foot, roof.height(side).at(foot)), side.degrees());
            for piece in &pieces {
                let mut placement = Placement::new(choice, at, frame, Owner::Shell).cut(upright_cuts(piece, &panel));
                // A wedge would hang down the wall at the eaves, and show through the gable.
                if choice.member.underhang * choice.scale.y > THICKEST_PANEL {
                    let (top, soffit) =
                        self.hollow(placement, Vec3::new(1.0, self.size.slope, 1.0) * square_size, SOFFIT_DEPTH);
                    soffit.into_iter().filter(|_| !roof.rect.contains(square)).for_each(|soffit| self.show(soffit));
                    placement = top;
                }
                self.show(placement);
            }
        }
    }

    fn collide(&mut self, scape: &Roofscape, roof: &Roof, side: Side, surface: &'k str) {
        for piece in scape.visible(roof, side, 0.0) {
            for strip in strips(&piece, roof.inward(side), roof.along(side), 0.5) {
                let [left, right] = strip.across;
                let middle = roof.wall_middle(side) + side.next().direction() * (left + right) / 2.0;
                let [low, high] =
                    strip.up.map(|inward| middle - side.direction() * inward).map(|p| lift(p, roof.height(side).at(p)));
                self.out.solids.push(Solid {
                    shape: beam(low, high, right - left, [0.0, COLLISION_THICKNESS]),
                    surface,
                    role: Role::Structure,
                });
            }
        }
    }
}
