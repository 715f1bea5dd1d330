//! The masonry between a house and ground that falls away from it.

use glam::{Vec3, Vec3Swizzles};

use super::assembler::{Assembler, shifted};
use super::ground::drop_under_wall;
use super::{GridPlace, Owner, Placement, Solid, SolidRole};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Choice, End, Kind, Query};
use crate::stages::site::FOOTING_RELIEF;
use crate::support::grid::Edge;
use crate::support::tolerance::SLIVER_LENGTH;

/// The least depth that a plinth reaches below the ground, in metres.
pub const MIN_FOOTING_DEPTH: f32 = 0.1;
/// The back and front of the plain masonry behind a kit's plinths, in metres out from the grid line. It stays clear of
/// a cellar's inner face.
const BACKING_Z: [f32; 2] = [-0.04, -0.01];
/// The back and front of a footing's collision box, in metres out from the grid line.
const COLLISION_Z: [f32; 2] = [-0.05, FOOTING_RELIEF];
/// The least height of a course of plinths, in metres. A lower plinth is stretched to it.
const MIN_COURSE_HEIGHT: f32 = 0.3;
/// The most courses in a footing. A deeper footing gets taller courses instead of more.
const MAX_COURSES: f32 = 8.0;

impl<'k> Assembler<'_, 'k> {
    /// The height at which the walls end, under the lowest ground.
    pub fn bottom(&self) -> f32 {
        -MIN_FOOTING_DEPTH - self.ground_drop
    }

    /// Fills the gap between the plinth of one outer wall and the ground, if there is one.
    pub fn footing(&mut self, edge: Edge, ends: [End; 2]) {
        let wall_drop = drop_under_wall(self.site, edge, self.size.square);
        let half = self.size.square / 2.0;
        if wall_drop < MIN_FOOTING_DEPTH / 2.0 {
            return;
        }
        let at = GridPlace::edge(0, edge);
        let frame = shifted(self.edge_frame(0, edge), Vec3::NEG_Y * self.size.plinth);
        // The masonry runs on to meet that of the next wall, round an outer corner or an inner one.
        let [left, right] = [edge.side.previous(), edge.side.next()].map(|side| {
            let is_outer = |other: Edge| self.massing.is_on_outline(0, other);
            match (is_outer(edge.square.edge(side)), is_outer(edge.square.beside(side).edge(edge.side))) {
                (true, _) => half + BACKING_Z[1] - SLIVER_LENGTH,
                (false, true) => half,
                (false, false) => half - BACKING_Z[1],
            }
        });
        let top = self.size.plinth - SLIVER_LENGTH;
        self.masonry(
            at,
            frame,
            Aabb::new([-left, -MIN_FOOTING_DEPTH - wall_drop, BACKING_Z[0]], [right, top, BACKING_Z[1]]),
        );
        // The collision is equally deep all round the house, so that the boxes along a wall can be merged.
        self.collide_as_masonry(frame, Aabb::new([-half, self.bottom(), COLLISION_Z[0]], [half, 0.0, COLLISION_Z[1]]));

        // The kit's plinth is repeated downward in courses, in front of the plain masonry.
        let Some(plinth) = self.picker.any(&Query { ends: Some(ends), ..Query::on(Kind::Plinth, 0) }, at.spot()) else {
            return;
        };
        let modelled_height = (-plinth.member.bounds.min.y * plinth.scale.y).max(MIN_FOOTING_DEPTH);
        let first_depth = modelled_height.max(self.size.plinth + MIN_FOOTING_DEPTH) - self.size.plinth;
        let course_height = modelled_height
            .max(MIN_COURSE_HEIGHT)
            .max((self.ground_drop + MIN_FOOTING_DEPTH - first_depth) / MAX_COURSES);
        let tops = (0..)
            .map(|index| -first_depth - course_height * index as f32)
            .take_while(|&top| top > -wall_drop - MIN_FOOTING_DEPTH / 2.0);
        for top in tops {
            let laid = Placement::new(plinth, at, shifted(frame, Vec3::Y * top), Owner::Shell);
            self.show(
                laid.stretched(Vec3::new(1.0, course_height / modelled_height, 1.0)).keeping(Vec3::ZERO, Vec3::NEG_Y),
            );
        }
    }

    /// The plain block that masonry is made of.
    fn masonry_member(&self) -> Option<Choice<'k>> {
        self.picker.plain(&Query::new(Kind::Parapet))
    }

    /// Draws `block` in the kit's stone, as courses that are each about as high as the plain block was modelled.
    pub fn masonry(&mut self, at: GridPlace, frame: Frame, block: Aabb) {
        let Some(choice) = self.masonry_member() else { return };
        let modelled = choice.member.bounds;
        let courses = (block.size().y / modelled.size().y).round().clamp(1.0, MAX_COURSES);
        let size = block.size() / Vec3::new(1.0, courses, 1.0);
        let scale = size / modelled.size();
        for course in 0..courses as u32 {
            let origin = block.min + Vec3::Y * size.y * course as f32 - modelled.min * scale;
            self.show(Placement::new(Choice { scale, ..choice }, at, shifted(frame, origin), Owner::Shell));
        }
    }

    /// The collision surface of masonry: that of the kit's doorstep, if it has one.
    pub fn masonry_surface(&self) -> &'k str {
        let step = self.kit.members().iter().find(|member| member.spec.kind == Kind::Step);
        step.or(self.masonry_member().map(|choice| choice.member)).map_or("", |member| member.surface())
    }

    pub fn collide_as_masonry(&mut self, frame: Frame, block: Aabb) {
        let shape = block.transformed(frame.affine()).into();
        self.out.solids.push(Solid { shape, surface: self.masonry_surface(), role: SolidRole::Ground });
    }

    /// The point on the terrain under `point`, which is given in `frame`.
    pub fn on_ground(&self, frame: Frame, point: Vec3) -> Vec3 {
        let point = frame.to_outer(point);
        point.with_y(self.site.ground(point.xz()))
    }
}
