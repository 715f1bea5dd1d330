//! The sloping ceiling of a room that reaches up to a pitched roof, as an attic and a tall room do.
//!
//! That ceiling is the lining. It is made of the kit's ceiling tiles, a little under the roof's planes, so it does not
//! matter what the roof's members look like from beneath. The walls are cut off at those planes.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::assembler::{Assembler, jetty_side};
use super::beam::beam;
use super::roof::{lining_depth, strips, upright_cuts};
use super::roof_piece::RoofPiece;
use super::{Placement, Solid, SolidRole};
use crate::format::shapes::{Aabb, Frame, Plane};
use crate::input::kit::Height;
use crate::support::geometry::{Linear, Polygon};
use crate::support::grid::{Edge, Rect, Square, Storey};
use crate::support::tolerance::{PROBE, SAME_SIZE, SLIVER_LENGTH};

/// The length of each step by which a wall's collision follows a roof, in metres.
const COLLISION_STEP: f32 = 0.4;
/// The thickness of a lining's collision boxes, in metres.
const COLLISION_THICKNESS: f32 = 0.12;

/// The plane of a roof, which keeps what is under it.
fn under(height: Linear) -> Plane {
    Plane::through(Vec3::Y * height.constant, Vec3::new(height.gradient.x, -1.0, height.gradient.y).normalize())
}

impl<'k> Assembler<'_, 'k> {
    pub fn lining_depth(&self) -> f32 {
        lining_depth(self.size)
    }

    /// The pieces of roof that the ceiling over a square of one storey follows. There are none over a level ceiling.
    pub fn underside(&self, storey: Storey, square: Square) -> &[RoofPiece] {
        let is_top =
            |_: &&Vec<RoofPiece>| self.massing.is_attic(storey, square) || self.massing.is_vaulted(storey, square);
        self.undersides.get(&square).filter(is_top).map_or(&[], Vec::as_slice)
    }

    /// The height of the roof over a point of a square that has an [`underside`](Self::underside), and otherwise infinity.
    pub fn roof_over(&self, storey: Storey, square: Square, point: Vec2) -> f32 {
        let depth_in =
            |piece: &&RoofPiece| piece.area.sides().iter().map(|side| side.at(point)).fold(f32::INFINITY, f32::min);
        let nearest = self.underside(storey, square).iter().max_by(|a, b| depth_in(a).total_cmp(&depth_in(b)));
        nearest.map_or(f32::INFINITY, |piece| piece.height.at(point))
    }

    /// Whether a point in a square is under its sloping ceiling, if it has one.
    pub fn is_under_lining(&self, storey: Storey, square: Square, point: Vec3) -> bool {
        point.y <= self.roof_over(storey, square, point.xz()) - self.lining_depth()
    }

    /// The lines along which the roof over a square crosses one of its edges.
    pub fn roof_lines(&self, storey: Storey, edge: Edge) -> Vec<[Vec3; 2]> {
        let line = Linear::through(self.edge_frame(storey, edge).origin.xz(), edge.side.direction());
        let on_edge = |piece: &RoofPiece| {
            let ends = piece.area.edges().find(|ends| ends.iter().all(|&end| line.at(end).abs() < SLIVER_LENGTH))?;
            (ends[0].distance(ends[1]) > PROBE).then(|| ends.map(|end| end.extend(piece.height.at(end)).xzy()))
        };
        self.underside(storey, edge.square).iter().filter_map(on_edge).collect()
    }

    /// Draws a member that stands in a square, cut off at any roof that comes down into it.
    pub fn show_under_roof(&mut self, placement: Placement<'k>, storey: Storey, square: Square) {
        if self.underside(storey, square).is_empty()
            || (self.massing.is_vaulted(storey, square) && placement.at.storey == storey)
        {
            return self.show(placement);
        }
        let [min, max] = self.extent(storey, square);
        let whole = Polygon::rectangle(min, max);
        let bounds = placement.member.bounds.transformed(placement.transform());
        // Only the part of the member within the square decides which pieces of the roof are over it.
        let [low, high] = [bounds.min, bounds.max].map(|corner| corner.xz().clamp(min, max));
        let taken = Polygon::rectangle((low - SAME_SIZE).max(min), (high + SAME_SIZE).min(max)).sides();
        for piece in self.underside(storey, square).to_vec() {
            let shared = piece.area.within(&taken);
            if !shared.is_empty() && shared.range(piece.height)[1] > bounds.min.y + PROBE {
                self.show(placement.clone().cut(upright_cuts(&piece.area, &whole)).cut([under(piece.height)]));
            }
        }
    }

    /// Adds a member's collision boxes, stepped down to any roof that comes into its square.
    pub fn collide_under_roof(&mut self, placement: &Placement<'k>, storey: Storey, square: Square) {
        self.collide_between(placement, storey, square, |_| f32::NEG_INFINITY);
    }

    /// Places a member with its collision, under any roof that comes into its square.
    pub fn put_under_roof(&mut self, placement: Placement<'k>, storey: Storey, square: Square) {
        self.collide_under_roof(&placement, storey, square);
        self.show_under_roof(placement, storey, square);
    }

    /// Adds the parts of a member's collision boxes that are over `bottom` and under the roof of a square.
    pub fn collide_between(
        &mut self,
        placement: &Placement<'k>,
        storey: Storey,
        square: Square,
        bottom: impl Fn(Vec2) -> f32,
    ) {
        let mut boxes = Vec::new();
        for solid in placement.boxes() {
            let heights =
                |point: Vec2| [solid.min.y.max(bottom(point)), solid.max.y.min(self.roof_over(storey, square, point))];
            let is_whole = |corner: Vec3| heights(corner.xz()) == [solid.min.y, solid.max.y];
            if is_whole(solid.min) && is_whole(solid.max) {
                boxes.push(solid);
                continue;
            }
            let along = if solid.size().x > solid.size().z { Vec3::X } else { Vec3::Z };
            let count = (solid.size().dot(along) / COLLISION_STEP).ceil();
            let step = solid.size() * along / count;
            for index in 0..count as u32 {
                let slice = Aabb::new(solid.min + step * index as f32, solid.max - step * (count - 1.0 - index as f32));
                let [low, high] = heights(slice.center().xz());
                boxes.extend(
                    (high - low > SLIVER_LENGTH).then(|| Aabb::new(slice.min.with_y(low), slice.max.with_y(high))),
                );
            }
        }
        self.add_boxes(placement, boxes.into_iter());
    }

    /// Lines the roof over a square with a ceiling tile. An attic keeps a level ceiling wherever the roof is higher.
    pub fn line_roof(&mut self, tile: Placement<'k>, storey: Storey, square: Square) {
        let size = self.size;
        let is_attic = self.massing.is_attic(storey, square);
        let ceiling = if is_attic { size.floor_height(storey) + size.wall_height(Height::Short) } else { f32::MAX };
        // The lining stops inside the outer walls, as a level ceiling does.
        let is_walled = |edge: &Edge| self.massing.is_outer(storey, *edge);
        let inside = |edge: Edge| {
            Linear::through(self.edge_frame(storey, edge).origin.xz(), -edge.side.direction())
                .plus(-self.wall_core_depth - SLIVER_LENGTH)
        };
        let within_walls: Vec<Linear> = square.edges().into_iter().filter(is_walled).map(inside).collect();
        let beyond_jetty = jetty_side(self.massing, storey, square).map(|side| square.beside(side));
        for piece in self.underside(storey, square).to_vec() {
            let lining = piece.height.plus(-self.lining_depth());
            let headroom = if is_attic { Linear::constant(ceiling) - lining } else { Linear::constant(1.0) };
            for covered in [square].into_iter().chain(beyond_jetty) {
                let area = piece.area.within(&Rect::from(covered).outline(size.square).sides());
                let middle = covered.middle() * size.square;
                let cuts = |area: &Polygon| {
                    let shown = area.within(&within_walls);
                    (!shown.is_empty())
                        .then(|| upright_cuts(&shown, &Polygon::rectangle(middle - size.square, middle + size.square)))
                };
                let sloping = area.clipped(headroom);
                if let Some(cuts) = cuts(&sloping) {
                    let frame =
                        Frame::new(middle.extend(lining.at(middle) + size.slab).xzy(), piece.side.next().degrees());
                    self.show(Placement { frame, cuts, ..tile.clone() }.inclined(lining.gradient.length()));
                }
                if is_attic && !sloping.is_empty() {
                    self.collide_with_lining(&sloping, &piece, lining, tile.member.surface());
                }
                if let Some(cuts) = cuts(&area.clipped(-headroom)) {
                    let level = Placement {
                        frame: Frame::new(middle.extend(ceiling + size.slab).xzy(), 0.0),
                        cuts,
                        ..tile.clone()
                    };
                    self.collide_with(&level);
                    self.show(level);
                }
            }
        }
    }

    fn collide_with_lining(&mut self, area: &Polygon, piece: &RoofPiece, lining: Linear, surface: &'k str) {
        let [up, across] = [piece.side.opposite(), piece.side.next()].map(|side| side.direction());
        for strip in strips(area, Linear::through(Vec2::ZERO, up), Linear::through(Vec2::ZERO, across), 0.5) {
            let [left, right] = strip.across;
            let ends = strip.up.map(|distance| up * distance + across * (left + right) / 2.0);
            let [low, high] = ends.map(|end| end.extend(lining.at(end)).xzy());
            let shape = beam(low, high, right - left, [0.0, COLLISION_THICKNESS]);
            self.out.solids.push(Solid { shape, surface, role: SolidRole::Soffit });
        }
    }
}
