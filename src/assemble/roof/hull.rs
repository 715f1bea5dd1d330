//! The house from far away: at most 14 triangles a wing, and 10 a chimney.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::gables::Gable;
use super::lift;
use super::solid::Roof;
use crate::assemble::assembler::Assembler;
use crate::geometry::{Aabb, Polygon};
use crate::grid::Side;
use crate::plan::RoofShape;

/// Metres from a roof's plane to the middle of its tiles.
const COVERING: f32 = 0.12;
/// Metres.
const STAGGER: f32 = 0.005;

/// The members that a facet stands for, and takes its paint from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Wall,
    Slope,
    Deck,
    Chimney,
}

/// A flat convex face, counter-clockwise from its front.
#[derive(Clone, Debug)]
pub struct Facet {
    pub finish: Finish,
    pub normal: Vec3,
    pub corners: Vec<Vec3>,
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

    /// `covering`: how far a whole roof's tiles stand over its planes.
    pub(super) fn pitched_hull(&mut self, roof: &Roof, covering: Option<f32>) {
        let first = self.out.hull.len();
        let [min, max] = roof.rect.corners().map(|corner| corner * self.size.square);
        for &side in &roof.slopes {
            self.hull_wall(Finish::Wall, Aabb::new(lift(min, 0.0), lift(max, roof.eave_height())), side);
            let height = roof.height(side).plus(COVERING);
            let corners = roof.face(side, self.size.eaves).0.into_iter().map(|corner| lift(corner, height.at(corner)));
            self.facet(Finish::Slope, lift(-height.gradient, 1.0).normalize(), corners);
        }
        for side in roof.gables() {
            let gable = Gable::new(roof, side);
            let corners =
                gable.under(&roof.slopes, 0.0).0.into_iter().map(|corner| gable.frame.to_outer(corner.extend(0.0)));
            self.facet(Finish::Wall, side.outward(), corners);
        }
        let raise = covering.map_or(0.0, |covering| (covering - COVERING).max(0.0));
        for facet in &mut self.out.hull[first..] {
            let is_raised = |corner: &&mut Vec3| facet.finish == Finish::Slope || corner.y > STAGGER;
            facet.corners.iter_mut().filter(is_raised).for_each(|corner| corner.y += raise);
        }
        self.sink(first, roof.wing);
    }

    pub(super) fn flat_hulls(&mut self, parapet: f32) {
        for (index, wing) in self.plan.wings.iter().enumerate().filter(|(_, wing)| wing.roof == RoofShape::Flat) {
            let Some(rect) = self.plan.massing.held_by(index) else { continue };
            let ([min, max], deck) =
                (rect.corners().map(|corner| corner * self.size.square), self.size.floor_height(wing.storeys));
            let first = self.out.hull.len();
            self.hull_box(Aabb::new(lift(min, 0.0), lift(max, deck + parapet)), Finish::Wall, Finish::Deck, deck);
            self.sink(first, index);
        }
    }

    pub(super) fn chimney_hull(&mut self, solid: Aabb) {
        self.hull_box(solid, Finish::Chimney, Finish::Chimney, solid.max.y);
    }
}
