//! Covers a pitched roof's faces with members, and gives them collision.
//!
//! A kit may have whole roofs, each modelled in one piece for a wing of one size, and `slope` panels, each of which
//! covers one square.

use glam::{Vec2, Vec3};

use super::cuts::upright_cuts;
use super::lift;
use super::pitched::PitchedRoof;
use super::roofscape::{Roofscape, Ties};
use super::strips::strips;
use crate::format::shapes::Frame;
use crate::input::kit::{Choice, Kind, Member, Query, Span};
use crate::input::plan::RoofShape;
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::beam::beam;
use crate::stages::assemble::{GridPlace, Owner, Placement, Solid, SolidRole};
use crate::support::geometry::Polygon;
use crate::support::grid::{Axis, Edge, Rect, Side, Square};
use crate::support::tolerance::SLIVER_LENGTH;

/// How much farther than the kit's `eaves` a whole roof may overhang, in metres. It keeps its modelled edges.
pub const WHOLE_ROOF_OVERHANG: f32 = 1.0;
/// How far a panel may reach under the roof's plane without being cut, in metres.
const MAX_PANEL_DEPTH: f32 = 0.4;
/// How far under the roof's plane a panel that is too deep is cut off, in metres.
const SOFFIT_DEPTH: f32 = 0.12;
/// The thickness of the collision boxes on a roof's faces, in metres.
const COLLISION_THICKNESS: f32 = 0.12;

/// The edges that a covering leaves unfinished.
#[derive(Clone, Copy, PartialEq)]
pub enum Seams {
    /// One whole roof covers every face, and has all its edges modelled.
    None,
    /// The faces were cut from separate whole roofs, so the hips between them need caps.
    Hips,
    /// Panels cover the faces, so every ridge, hip, eave and verge needs a member.
    All,
}

/// The query for a whole roof, whose size is given in squares across its ridge and along it.
fn whole_query(shape: RoofShape, across: i32, along: i32) -> Query<'static> {
    Query { span: Span { x: across as u32, z: along as u32 }, shape: Some(shape), ..Query::new(Kind::Roof) }
}

impl<'k> Assembler<'_, 'k> {
    /// Covers a roof, and adds its collision and decorations. Returns the edges that are still to be finished.
    pub(super) fn cover(&mut self, roofscape: &Roofscape, roof: &PitchedRoof) -> Seams {
        let first = self.out.placements.len();
        let seams = self.choose_covering(roofscape, roof);
        if let Some(covering) = self.out.placements.get(first).map(|placement| placement.member) {
            for &side in &roof.slopes {
                self.add_face_collision(roofscape, roof, side, covering.surface());
            }
            self.decorate_roof(roofscape, roof, covering);
        }
        seams
    }

    /// Lays the best covering that the kit has: a whole roof of the right size, or panels, or as a last resort pieces
    /// cut from whole roofs of other sizes.
    fn choose_covering(&mut self, roofscape: &Roofscape, roof: &PitchedRoof) -> Seams {
        let at = GridPlace::square(roof.level, roof.wing_rect.min);
        let is_gabled = roof.slopes.len() == 2;
        let longer = if roof.rect.length(Axis::Z) > roof.rect.length(Axis::X) { Axis::Z } else { Axis::X };
        let (shape, ridge) = if is_gabled { (RoofShape::Gable, roof.ridge) } else { (RoofShape::Hip, longer) };
        let query = whole_query(shape, roof.rect.length(ridge.other()), roof.rect.length(ridge));
        // No whole roof has one slope, or one hip and one gable, or two pitches.
        let is_regular = roof.slopes.len().is_multiple_of(2)
            && roof.slopes.iter().all(|&side| roof.rise(side) == roof.rise(roof.slopes[0]));
        let is_regular = is_regular && (is_gabled || roof.stretch(Axis::X) == roof.stretch(Axis::Z));
        if let Some(choice) = self.picker.exact(&query, at.spot()).filter(|_| is_regular) {
            let across = roof.stretch(ridge.other());
            let choice = Choice { scale: choice.scale * Vec3::new(across, across, 1.0), ..choice };
            let middle = roof.wall_middle(Side::North).midpoint(roof.wall_middle(Side::South));
            self.lay_whole(roofscape, roof, &roof.slopes, choice, middle, ridge);
            return Seams::None;
        }
        if self.kit.has(Kind::Slope) || self.picker.nearest(&whole_query(RoofShape::Gable, 1, 1), at.spot()).is_none() {
            for &side in &roof.slopes {
                self.lay_panels(roofscape, roof, side);
            }
            return Seams::All;
        }
        // Each face is cut from a whole gable roof, turned so that its eaves lie along that face's eaves.
        let mut stand_in = None;
        for &side in &roof.slopes {
            let depth = roof.face(side, 0.0).range(roof.inward(side))[1];
            let across = ((2.0 * depth - SLIVER_LENGTH) / self.size.square).ceil();
            let ridge = side.axis().other();
            let face_query = whole_query(RoofShape::Gable, across as i32, roof.rect.length(ridge));
            let Some(choice) = self.picker.nearest(&face_query, at.spot()) else { continue };
            let middle = roof.wall_middle(side) - side.direction() * across * self.size.square / 2.0;
            if self.lay_whole(roofscape, roof, &[side], choice, middle, ridge) {
                let lacking =
                    if roof.shape == RoofShape::Hip { Some(query) } else { choice.is_stand_in.then_some(face_query) };
                stand_in = stand_in.or(lacking.map(|query| (query, choice)));
            }
        }
        if let Some((query, choice)) = stand_in {
            self.record_stand_in(query, choice, at);
        }
        Seams::Hips
    }

    /// Places a whole roof, cut to the visible parts of the faces on `sides`. Returns whether any of it shows.
    fn lay_whole(
        &mut self,
        roofscape: &Roofscape,
        roof: &PitchedRoof,
        sides: &[Side],
        choice: Choice<'k>,
        middle: Vec2,
        ridge: Axis,
    ) -> bool {
        let overhang = self.size.eaves + WHOLE_ROOF_OVERHANG;
        let frame = Frame::new(lift(middle, roof.eave_height()), if ridge == Axis::X { 90.0 } else { 0.0 });
        let placement = Placement::new(choice, GridPlace::square(roof.level, roof.wing_rect.min), frame, Owner::Shell)
            .stretched(Vec3::new(1.0, roof.steepness(sides[0]), roof.stretch(ridge)));
        let mut pieces: Vec<Polygon> = sides.iter().flat_map(|&side| roofscape.visible(roof, side, overhang)).collect();
        // If nothing is hidden, the roof is placed in one piece, with no cuts.
        if pieces.iter().cloned().eq(roof.slopes.iter().map(|&side| roof.face(side, overhang))) {
            pieces = vec![roof.outline(overhang)];
        }
        if roof.shape == RoofShape::Shed {
            // The model's other slope starts at the shed's high wall, and would run on through whatever stands there.
            pieces = pieces.iter().map(|piece| piece.within(&[roof.inward(sides[0].opposite())])).collect();
        }
        // A piece that lies wholly beyond the kit's eaves is only the fringe of a hidden face, so it is dropped.
        let within_eaves = roof.region(|_| self.size.eaves);
        pieces.retain(|piece| !piece.within(&within_eaves).is_empty());
        for piece in &pieces {
            self.show(placement.clone().cut(upright_cuts(piece, &roof.outline(overhang))));
        }
        !pieces.is_empty()
    }

    /// Covers one face with a panel for each square of the grid, so that the rows of tiles line up from face to face
    /// and from wing to wing.
    fn lay_panels(&mut self, roofscape: &Roofscape, roof: &PitchedRoof, side: Side) {
        let square_size = self.size.square;
        let face = roof.face(side, self.size.eaves);
        let region = face.sides();
        let mut hidden = roofscape.hidden(roof, side, self.size.eaves, Ties::EarlierWing);
        hidden.retain(|region| !face.within(region).is_empty());
        let Some(bounds) = Rect::around(face.0.iter().map(|&corner| Square::under(corner / square_size))) else {
            return;
        };
        for square in bounds.squares() {
            let panel = Rect::from(square).outline(square_size);
            let pieces = panel.within(&region).without(&hidden);
            let at = GridPlace::edge(roof.level, square.edge(side));
            if pieces.is_empty() {
                continue;
            }
            let Some(choice) = self.pick(Query::new(Kind::Slope), at) else { continue };
            let choice = Choice { scale: choice.scale * Vec3::new(1.0, roof.steepness(side), 1.0), ..choice };
            let foot = square.edge(side).middle() * square_size;
            let frame = Frame::new(lift(foot, roof.height(side).at(foot)), side.degrees());
            for piece in &pieces {
                let mut placement = Placement::new(choice, at, frame, Owner::Shell).cut(upright_cuts(piece, &panel));
                // A wedge-shaped panel is hollowed. It would hang down the wall at the eaves, and show through the
                // gable.
                if choice.member.underhang * choice.scale.y > MAX_PANEL_DEPTH {
                    let (top, soffit) =
                        self.hollow(placement, Vec3::new(1.0, roof.rise(side), 1.0) * square_size, SOFFIT_DEPTH);
                    // The underside can be seen only where the roof overhangs its walls.
                    if let Some(soffit) = soffit
                        && !roof.rect.contains(square)
                    {
                        self.show(soffit);
                    }
                    placement = top;
                }
                self.show(self.as_roof_corner(placement, square.edge(side), piece));
            }
        }
    }

    /// Swaps a panel for the kit's hip or valley, if the `piece` that shows is the half of a square on one side of its
    /// diagonal. The face that has the other half makes the same choice, so the two halves make the whole model.
    fn as_roof_corner(&self, panel: Placement<'k>, foot: Edge, piece: &Polygon) -> Placement<'k> {
        let square = self.size.square;
        let has = |corner: &Vec2| piece.0.iter().any(|point| point.distance(*corner * square) < SLIVER_LENGTH);
        let [left, right] = [foot.side.previous(), foot.side.next()];
        let corners =
            [(foot.side, left), (foot.side, right), (foot.side.opposite(), left), (foot.side.opposite(), right)]
                .map(|(end, hand)| foot.square.middle() + (end.direction() + hand.direction()) / 2.0);
        let (kind, other_face) = match corners.each_ref().map(has) {
            _ if piece.0.len() != 3 => return panel,
            [true, true, true, false] => (Kind::Hip, right),
            [true, true, false, true] => (Kind::Hip, left),
            [false, true, true, true] => (Kind::Valley, right),
            [true, false, true, true] => (Kind::Valley, left),
            _ => return panel,
        };
        let spot = GridPlace::square(panel.at.storey, foot.square).spot();
        let is_matching = |choice: &Choice| choice.member.spec.style == panel.member.spec.style;
        let Some(choice) = self.picker.exact(&Query::new(kind), spot).filter(is_matching) else { return panel };
        // The model's second face falls toward its +X.
        let side = if other_face == right { foot.side } else { left };
        let frame = Frame::new(lift(foot.square.edge(side).middle() * square, panel.frame.origin.y), side.degrees());
        let rise = |member: &Member| member.spec.rise.unwrap_or(square * self.size.slope);
        let scale = Vec3::new(1.0, panel.scale.y * rise(panel.member) / rise(choice.member), 1.0);
        Placement::new(Choice { scale, ..choice }, panel.at, frame, Owner::Shell).cut(panel.cuts)
    }

    fn add_face_collision(&mut self, roofscape: &Roofscape, roof: &PitchedRoof, side: Side, surface: &'k str) {
        for piece in roofscape.visible(roof, side, 0.0) {
            for strip in strips(&piece, roof.inward(side), roof.along(side), 0.5) {
                let [left, right] = strip.across;
                let middle = roof.wall_middle(side) + side.next().direction() * (left + right) / 2.0;
                let [low, high] = strip
                    .up
                    .map(|inward| middle - side.direction() * inward)
                    .map(|point| lift(point, roof.height(side).at(point)));
                self.out.solids.push(Solid {
                    shape: beam(low, high, right - left, [0.0, COLLISION_THICKNESS]),
                    surface,
                    role: SolidRole::Structure,
                });
            }
        }
    }
}
