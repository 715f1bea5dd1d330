//! Railings, round a well, up a flight or beside a street door's steps.

use glam::{Vec2, Vec3};

use super::assembler::Assembler;
use super::beam::beam;
use super::{GridPlace, Owner, Placement, Solid, SolidRole};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{End, Kind, Query};
use crate::support::grid::Square;

/// How far the newel at a rail's foot reaches below the rail, to meet the floor, in metres.
const FOOT_DEPTH: f32 = 0.15;
/// The distance from the face of the newel at a rail's foot to the nearest corner of the sloping box, in metres. If
/// that corner is any nearer, Godot's built-in physics finds a false contact with it, and the character sticks.
const BURIED_DEPTH: f32 = 0.35;
/// How far each side of a rail's sloping box lies inside the newel's, in metres. It keeps Godot's built-in physics from
/// finding a false contact with the box's corners.
const SIDE_INSET: f32 = 0.02;

impl Assembler<'_, '_> {
    /// Places a railing and its collision. If it slopes, `from` is the lower end.
    pub fn railing(&mut self, from: Vec3, to: Vec3, at: GridPlace, owner: Owner) {
        let horizontal = (to - from).with_y(0.0);
        let run = horizontal.length();
        let along = horizontal.normalize();
        let count = (run / self.size.square).round().max(1.0);
        let incline = (to.y - from.y) / run;
        let mut section = Aabb::EMPTY;
        let mut surface = "";
        for index in 0..count as i32 {
            let ends = [index == 0, index + 1 == count as i32].map(|is_end| if is_end { End::Post } else { End::Open });
            let origin = from.lerp(to, (index as f32 + 0.5) / count);
            let at = GridPlace { square: Square::under(Vec2::new(origin.x, origin.z) / self.size.square), ..at };
            let Some(choice) = self.pick(Query { ends: Some(ends), ..Query::on(Kind::Rail, at.storey) }, at) else {
                return;
            };
            let frame = Frame { origin, sin: -along.z, cos: along.x };
            let stretch = Vec3::new(run / count / self.size.square, 1.0, 1.0);
            section = choice.member.collision.iter().copied().fold(section, Aabb::union);
            surface = choice.member.surface();
            self.show(Placement::new(choice, at, frame, owner).stretched(stretch).inclined(incline));
        }
        if section.is_empty() {
            return;
        }
        let width = section.size().z;
        let height = section.max.y;
        let mut shapes = Vec::new();
        if incline > 0.0 {
            // A tilted box would overhang the landing at its foot, where characters catch under it. It would also lean
            // away at its head, where they would walk up its end. So the box stops short, and an upright post, the
            // newel, closes each end.
            let direction = (to - from).normalize();
            let thickness = height * run / from.distance(to);
            let newel = along * (thickness * direction.y).min(run);
            let start = from + direction * (height * direction.y + BURIED_DEPTH).min(from.distance(to) / 2.0);
            shapes.push(beam(start, to, (width - 2.0 * SIDE_INSET).max(width / 2.0), [0.0, thickness]));
            shapes.push(beam(from, from + newel, width, [FOOT_DEPTH, height]));
            shapes.push(beam(to - newel, to, width, [0.0, height]));
        } else {
            shapes.push(beam(from, to, width, [0.0, height]));
        }
        self.out.solids.extend(shapes.into_iter().map(|shape| Solid { shape, surface, role: SolidRole::Structure }));
    }
}
