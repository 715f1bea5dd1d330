//! The masonry between a house and ground that falls away from it.

use glam::{Vec3, Vec3Swizzles};

use super::assembler::{Assembler, shifted};
use super::{At, Owner, Placement, Role, Solid};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Choice, End, Kind, Query};
use crate::stages::site::Site;
use crate::support::grid::Edge;
use crate::support::tolerance::SLIVER_LENGTH;

// All in metres.
/// That a plinth reaches below the ground, at the least.
pub const FOOTING: f32 = 0.1;
/// Of the plain masonry behind a kit's plinths, from the grid line: clear of a cellar's inner face.
const BACKING: [f32; 2] = [-0.04, -0.01];
/// Of the footing's collision.
const SOLID: [f32; 2] = [-0.05, 0.04];
/// A kit's plinth is stretched to this, where it is laid in courses.
const THINNEST_COURSE: f32 = 0.3;
/// A deeper footing has deeper courses.
const MOST_COURSES: f32 = 8.0;

/// How far the ground falls under one outer wall.
fn fall(site: &Site, edge: Edge, square: f32) -> f32 {
    let along = edge.side.next().direction() / 2.0;
    -site.lowest_ground((edge.middle() - along) * square, (edge.middle() + along) * square)
}

/// The same under the whole house.
pub fn deepest_fall(site: &Site, square: f32) -> f32 {
    let walls = site.terrain.iter().flat_map(|_| site.plan.massing.outer_edges(0));
    walls.map(|edge| fall(site, edge, square)).fold(0.0, f32::max)
}

impl<'k> Assembler<'_, 'k> {
    /// The height at which the walls end, under the lowest ground.
    pub fn bottom(&self) -> f32 {
        -FOOTING - self.fall
    }

    /// Under the plinth of one outer wall.
    pub fn footing(&mut self, edge: Edge, ends: [End; 2]) {
        let (fall, half) = (fall(self.site, edge, self.size.square), self.size.square / 2.0);
        if fall < FOOTING / 2.0 {
            return;
        }
        let (at, frame) = (At::edge(0, edge), shifted(self.edge_frame(0, edge), Vec3::NEG_Y * self.size.plinth));
        // It meets the next wall's, round an outer corner or an inner one.
        let [left, right] = [edge.side.previous(), edge.side.next()].map(|side| {
            let is_outer = |own: Edge| self.plan.massing.is_outer(0, own);
            match (is_outer(edge.square.edge(side)), is_outer(edge.square.beside(side).edge(edge.side))) {
                (true, _) => half + BACKING[1] - SLIVER_LENGTH,
                (false, true) => half,
                (false, false) => half - BACKING[1],
            }
        });
        let top = self.size.plinth - SLIVER_LENGTH;
        self.masonry(at, frame, Aabb::new([-left, -FOOTING - fall, BACKING[0]], [right, top, BACKING[1]]));
        // Equally deep all round, so that a wall's boxes join.
        self.collide_as_masonry(frame, Aabb::new([-half, self.bottom(), SOLID[0]], [half, 0.0, SOLID[1]]));

        let Some(plinth) = self.picker.any(&Query { ends: Some(ends), ..Query::on(Kind::Plinth, 0) }, at.spot()) else {
            return;
        };
        let modelled = (-plinth.member.bounds.min.y * plinth.scale.y).max(FOOTING);
        let first = modelled.max(self.size.plinth + FOOTING) - self.size.plinth;
        let course = modelled.max(THINNEST_COURSE).max((self.fall + FOOTING - first) / MOST_COURSES);
        let tops = (0..).map(|index| -first - course * index as f32).take_while(|&top| top > -fall - FOOTING / 2.0);
        for top in tops {
            let laid = Placement::new(plinth, at, shifted(frame, Vec3::Y * top), Owner::Shell);
            self.show(laid.stretched(Vec3::new(1.0, course / modelled, 1.0)).keeping(Vec3::ZERO, Vec3::NEG_Y));
        }
    }

    fn mason(&self) -> Option<Choice<'k>> {
        self.picker.plain(&Query::new(Kind::Parapet))
    }

    /// A plain block in the kit's stone, in courses of about the height that it has there.
    pub fn masonry(&mut self, at: At, frame: Frame, block: Aabb) {
        let Some(choice) = self.mason() else { return };
        let modelled = choice.member.bounds;
        let courses = (block.size().y / modelled.size().y).round().clamp(1.0, MOST_COURSES);
        let size = block.size() / Vec3::new(1.0, courses, 1.0);
        let scale = size / modelled.size();
        for course in 0..courses as u32 {
            let origin = block.min + Vec3::Y * size.y * course as f32 - modelled.min * scale;
            self.show(Placement::new(Choice { scale, ..choice }, at, shifted(frame, origin), Owner::Shell));
        }
    }

    pub fn masonry_surface(&self) -> &'k str {
        let step = self.kit.members().iter().find(|member| member.spec.kind == Kind::Step);
        step.or(self.mason().map(|choice| choice.member)).map_or("", |member| member.surface())
    }

    pub fn collide_as_masonry(&mut self, frame: Frame, block: Aabb) {
        let shape = block.transformed(frame.affine()).into();
        self.out.solids.push(Solid { shape, surface: self.masonry_surface(), role: Role::Ground });
    }

    /// A point that is given in a frame, brought to the ground.
    pub fn on_ground(&self, frame: Frame, point: Vec3) -> Vec3 {
        let point = frame.to_outer(point);
        point.with_y(self.site.ground(point.xz()))
    }
}
