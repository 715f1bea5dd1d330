//! The house from far away: 14 triangles a wing, and 10 a chimney. A hip that ends at a neighbour's wall takes two more.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::gables::Gable;
use super::lift;
use super::scape::{Region, Roofscape, Ties};
use super::solid::Roof;
use crate::format::shapes::Aabb;
use crate::input::kit::{Dimensions, Kind, Level};
use crate::input::plan::RoofShape;
use crate::stages::assemble::Placement;
use crate::stages::assemble::assembler::Assembler;
use crate::support::geometry::Polygon;
use crate::support::grid::Side;

/// Metres.
const STAGGER: f32 = 0.005;
/// Square metres of a face that are too few to notice.
const LEAST_AREA: f32 = 0.01;

/// The members that a facet stands for, and takes its paint from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Finish {
    Wall,
    Slope,
    Deck,
    Chimney,
}

/// A flat convex face, counter-clockwise from its front.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Facet {
    pub finish: Finish,
    pub normal: Vec3,
    pub corners: Vec<Vec3>,
}

/// Of a whole roof, beyond its long walls and beyond its gables.
fn overhangs(laid: &Placement, size: Dimensions) -> Option<[f32; 2]> {
    let member = Some(laid.member).filter(|member| member.spec.kind == Kind::Roof)?;
    let bounds = member.model(Level::Lod2).parts.iter().map(|part| part.mesh.bounds()).reduce(Aabb::union)?;
    let walls = Vec2::new(member.spec.span.x as f32, member.spec.span.z as f32) * size.square;
    Some(((bounds.size().xz() - walls) / 2.0 * laid.scale.xz()).max(Vec2::ZERO).into())
}

/// A face without its hidden end, which would poke through the next roof; but with no more corners than it had.
fn showing(face: &Polygon, pieces: Vec<Polygon>) -> Polygon {
    let round = Polygon::around(pieces.into_iter().flat_map(|piece| piece.0).collect());
    if round.0.len() <= face.0.len() {
        return round;
    }
    let cut = |kept: Polygon, side| Some(kept.clipped(side)).filter(|own| own.0.len() <= face.0.len()).unwrap_or(kept);
    round.sides().into_iter().fold(face.clone(), cut)
}

/// A face cut off at the neighbours' walls, if it stays convex. A notch would cost more triangles than it is worth.
fn short_of(face: Polygon, neighbours: &[Region]) -> Polygon {
    let pieces = face.without(neighbours);
    let area: f32 = pieces.iter().map(Polygon::area).sum();
    let round = Polygon::around(pieces.into_iter().flat_map(|piece| piece.0).collect());
    if face.area() - area > LEAST_AREA && round.area() - area < LEAST_AREA { round } else { face }
}

impl Assembler<'_, '_> {
    fn facet(&mut self, finish: Finish, normal: Vec3, corners: impl IntoIterator<Item = Vec3>) {
        let mut corners: Vec<Vec3> = corners.into_iter().collect();
        let area: Vec3 = corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0])).sum();
        if area.dot(normal) < 0.0 {
            corners.reverse();
        }
        self.out.hull.push(Facet { finish, normal, corners });
    }

    fn hull_wall(&mut self, finish: Finish, solid: Aabb, side: Side) {
        let (half, along) = (solid.size().xz() / 2.0, side.next().direction());
        let middle = solid.center().xz() + half * side.direction();
        let [left, right]: [Vec2; 2] = [middle - half * along, middle + half * along];
        let (bottom, top) = (solid.min.y, solid.max.y);
        self.facet(
            finish,
            side.outward(),
            [lift(left, bottom), lift(right, bottom), lift(right, top), lift(left, top)],
        );
    }

    fn hull_box(&mut self, solid: Aabb, walls: Finish, lid: Finish, lid_height: f32) {
        Side::ALL.into_iter().for_each(|side| self.hull_wall(walls, solid, side));
        let outline = Polygon::rectangle(solid.min.xz(), solid.max.xz());
        self.facet(lid, Vec3::Y, outline.0.into_iter().map(|corner| lift(corner, lid_height)));
    }

    /// Sinks the facets from `first` on by a wing's own amount, so that no two wings' faces lie in one plane.
    fn sink(&mut self, first: usize, wing: usize) {
        for facet in &mut self.out.hull[first..] {
            facet.corners.iter_mut().for_each(|corner| *corner -= facet.normal * STAGGER * (wing % 16) as f32);
        }
    }

    /// `laid` is a piece of the roof's covering, which the hull takes its thickness and its overhang from.
    pub(super) fn pitched_hull(&mut self, scape: &Roofscape, roof: &Roof, laid: Option<&Placement>) {
        let (first, size) = (self.out.hull.len(), self.size);
        let raise = laid.map_or(0.0, |laid| laid.member.covering(size) * laid.scale.y);
        let [eaves, verges] = laid.and_then(|laid| overhangs(laid, size)).unwrap_or([size.eaves; 2]);
        let outline = roof.region(|side| if roof.slopes.contains(&side) { eaves } else { verges });
        let [min, max] = roof.rect.corners().map(|corner| corner * size.square);
        let neighbours = Vec::from_iter(scape.neighbours_of(roof).cloned());
        for &side in &roof.slopes {
            self.hull_wall(
                Finish::Wall,
                Aabb::new(lift(min, self.bottom()), lift(max, roof.eave_height() + raise)),
                side,
            );
            let (height, overhang) = (roof.height(side).plus(raise), eaves.max(verges));
            let face = roof.face(side, overhang).within(&outline);
            let face = showing(&face, face.without(&scape.hidden(roof, side, overhang, Ties::EarlierWing)));
            let face = short_of(face, &neighbours);
            let corners = face.0.into_iter().map(|corner| lift(corner, height.at(corner)));
            self.facet(Finish::Slope, lift(-height.gradient, 1.0).normalize(), corners);
        }
        for side in roof.gables() {
            let gable = Gable::new(roof, side);
            let raised = |corner: Vec2| corner.with_y(corner.y + if corner.y > STAGGER { raise } else { 0.0 });
            let corners = gable
                .under(&roof.slopes, self.bottom())
                .0
                .into_iter()
                .map(|own| gable.frame.to_outer(raised(own).extend(0.0)));
            self.facet(Finish::Wall, side.outward(), corners);
        }
        self.sink(first, roof.wing);
    }

    pub(super) fn flat_hulls(&mut self, parapet: f32) {
        for (index, wing) in self.plan.wings.iter().enumerate().filter(|(_, wing)| wing.roof == RoofShape::Flat) {
            let Some(rect) = self.plan.massing.held_by(index) else { continue };
            let ([min, max], deck) =
                (rect.corners().map(|corner| corner * self.size.square), self.size.floor_height(wing.storeys));
            let first = self.out.hull.len();
            self.hull_box(
                Aabb::new(lift(min, self.bottom()), lift(max, deck + parapet)),
                Finish::Wall,
                Finish::Deck,
                deck,
            );
            self.sink(first, index);
        }
    }

    pub(super) fn chimney_hull(&mut self, solid: Aabb) {
        self.hull_box(solid, Finish::Chimney, Finish::Chimney, solid.max.y);
    }
}
