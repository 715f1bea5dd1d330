//! The far hull: a few flat faces that stand for the house from far away.
//!
//! It takes 14 triangles a wing, and 10 a chimney. A hip that ends at a neighbour's wall takes two more.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::gables::Gable;
use super::lift;
use super::pitched::PitchedRoof;
use super::roofscape::{HalfPlanes, Roofscape, Ties};
use crate::format::shapes::Aabb;
use crate::input::kit::{Dimensions, Kind, Level};
use crate::input::plan::{RoofShape, Sides, Wing};
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::{Facet, Finish, Placement};
use crate::support::geometry::Polygon;
use crate::support::grid::{Rect, Side};

/// How much deeper each wing's facets are sunk than those of the wing before it, in metres.
const STAGGER: f32 = 0.005;
/// The number of different depths that wings are sunk to. After that many wings, the depths repeat.
const STAGGER_STEPS: usize = 16;
/// The least area of a face that can be noticed from far away, in square metres.
const MIN_AREA: f32 = 0.01;

/// How far a whole roof overhangs its long walls and its gables, in metres. Returns `None` for a panel.
fn overhangs(covering: &Placement, size: Dimensions) -> Option<[f32; 2]> {
    let member = covering.member;
    if member.spec.kind != Kind::Roof {
        return None;
    }
    let bounds = member.model(Level::Lod2).parts.iter().map(|part| part.mesh.bounds()).reduce(Aabb::union)?;
    let walls = Vec2::new(member.spec.span.x as f32, member.spec.span.z as f32) * size.square;
    Some(((bounds.size().xz() - walls) / 2.0 * covering.scale.xz()).max(Vec2::ZERO).into())
}

/// Trims a face to its visible `pieces`, because its hidden end would poke through the next roof. The result has no
/// more corners than the face had.
fn without_hidden_end(face: &Polygon, pieces: Vec<Polygon>) -> Polygon {
    let outline = Polygon::convex_hull(pieces.into_iter().flat_map(|piece| piece.0).collect());
    if outline.0.len() <= face.0.len() {
        return outline;
    }
    let cut = |kept: Polygon, side| {
        let clipped = kept.clipped(side);
        if clipped.0.len() <= face.0.len() { clipped } else { kept }
    };
    outline.sides().into_iter().fold(face.clone(), cut)
}

/// Cuts a face off at the neighbours' walls, if it stays convex. A notch would cost more triangles than it is worth.
fn cut_at_neighbours(face: Polygon, neighbours: &[HalfPlanes]) -> Polygon {
    let pieces = face.without(neighbours);
    let area: f32 = pieces.iter().map(Polygon::area).sum();
    let outline = Polygon::convex_hull(pieces.into_iter().flat_map(|piece| piece.0).collect());
    if face.area() - area > MIN_AREA && outline.area() - area < MIN_AREA { outline } else { face }
}

impl Assembler<'_, '_> {
    /// Adds a facet, and winds its corners to agree with `normal`.
    fn facet(&mut self, finish: Finish, normal: Vec3, corners: impl IntoIterator<Item = Vec3>) {
        let mut corners: Vec<Vec3> = corners.into_iter().collect();
        let area: Vec3 = corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0])).sum();
        if area.dot(normal) < 0.0 {
            corners.reverse();
        }
        self.out.hull.push(Facet { finish, normal, corners });
    }

    /// Adds one upright side of a box as a facet.
    fn hull_wall(&mut self, finish: Finish, solid: Aabb, side: Side) {
        let half = solid.size().xz() / 2.0;
        let along = side.next().direction();
        let middle = solid.center().xz() + half * side.direction();
        let left = middle - half * along;
        let right = middle + half * along;
        let bottom = solid.min.y;
        let top = solid.max.y;
        self.facet(
            finish,
            side.outward(),
            [lift(left, bottom), lift(right, bottom), lift(right, top), lift(left, top)],
        );
    }

    fn hull_box(&mut self, solid: Aabb, walls: Finish, lid: Finish, lid_height: f32) {
        for side in Side::ALL {
            self.hull_wall(walls, solid, side);
        }
        let outline = Polygon::rectangle(solid.min.xz(), solid.max.xz());
        self.facet(lid, Vec3::Y, outline.0.into_iter().map(|corner| lift(corner, lid_height)));
    }

    /// Sinks the facets from index `first` on, by a depth that depends on the wing, so that no two wings' faces lie in
    /// one plane.
    fn sink(&mut self, first: usize, wing: usize) {
        for facet in &mut self.out.hull[first..] {
            for corner in &mut facet.corners {
                *corner -= facet.normal * STAGGER * (wing % STAGGER_STEPS) as f32;
            }
        }
    }

    /// The height at which a wing's hull starts. That of an open wing is only its roof.
    fn hull_bottom(&self, wing: &Wing) -> f32 {
        let first = if wing.sides == Sides::Open { wing.storeys } else { wing.lowest };
        if first == 0 { self.bottom() } else { self.size.floor_height(first) - self.size.slab }
    }

    /// Adds the walls, slopes and gables of one pitched wing. `covering` is one of the members that cover its roof, and
    /// gives the hull its thickness and its overhang.
    pub(super) fn pitched_hull(&mut self, roofscape: &Roofscape, roof: &PitchedRoof, covering: Option<&Placement>) {
        let first = self.out.hull.len();
        let size = self.size;
        let thickness = covering.map_or(0.0, |covering| covering.member.covering_thickness(size) * covering.scale.y);
        let [eaves, verges] = covering.and_then(|covering| overhangs(covering, size)).unwrap_or([size.eaves; 2]);
        let outline = roof.region(|side| if roof.slopes.contains(&side) { eaves } else { verges });
        let [min, max] = roof.extent;
        let bottom =
            self.massing.wings().get(roof.wing).map_or(roof.eave_height() - size.storey, |wing| self.hull_bottom(wing));
        let neighbours = Vec::from_iter(roofscape.neighbours_of(roof).cloned());
        for &side in &roof.slopes {
            self.hull_wall(Finish::Wall, Aabb::new(lift(min, bottom), lift(max, roof.eave_height() + thickness)), side);
            let height = roof.height(side).plus(thickness);
            let overhang = eaves.max(verges);
            let face = roof.face(side, overhang).within(&outline);
            let face =
                without_hidden_end(&face, face.without(&roofscape.hidden(roof, side, overhang, Ties::EarlierWing)));
            let face = cut_at_neighbours(face, &neighbours);
            let corners = face.0.into_iter().map(|corner| lift(corner, height.at(corner)));
            self.facet(Finish::Slope, lift(-height.gradient, 1.0).normalize(), corners);
        }
        for side in roof.gables() {
            let gable = Gable::new(roof, side);
            let raised = |corner: Vec2| {
                corner.with_y(corner.y + if corner.y > bottom.max(0.0) + STAGGER { thickness } else { 0.0 })
            };
            let wall = gable.under(&roof.slopes, bottom);
            let corners = wall.0.into_iter().map(|corner| gable.frame.to_outer(raised(corner).extend(0.0)));
            self.facet(Finish::Wall, side.outward(), corners);
        }
        self.sink(first, roof.wing);
    }

    /// Adds a box for each flat wing, and for each wing that another stands on. `parapet` is the height of a flat wing's
    /// walls over its deck.
    pub(super) fn flat_hulls(&mut self, parapet: f32) {
        let massing = self.massing;
        for (index, wing) in massing.wings().iter().enumerate() {
            let carries =
                |square| massing.wing(square) != Some(index) && massing.wing_at(wing.lowest, square) == Some(index);
            let carrying =
                Rect::around(wing.rect.squares().filter(|&square| wing.sides == Sides::Walls && carries(square)));
            let (rect, parapet) = match massing.wing_bounds(index).filter(|_| !wing.roof.is_pitched()) {
                Some(flat) => (carrying.map_or(flat, |carrying| carrying.joined(flat)), parapet),
                None if let Some(carrying) = carrying => (carrying, 0.0),
                None => continue,
            };
            let is_railed =
                wing.roof == RoofShape::Terrace && (wing.sides == Sides::Open || wing.lowest == wing.storeys);
            let [[min, _], [_, max]] = [rect.min, rect.max].map(|square| self.extent(wing.storeys, square));
            let deck = self.size.floor_height(wing.storeys);
            let first = self.out.hull.len();
            let top = if is_railed { deck } else { deck + parapet };
            self.hull_box(
                Aabb::new(lift(min, self.hull_bottom(wing)), lift(max, top)),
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
