//! Closes the ends of a roof. The work is done on the wall: x along it from its middle, and y the height.

use glam::{Vec2, Vec3};

use super::scape::{Region, Roofscape};
use super::solid::Roof;
use super::{cutting_sides, lift, strips};
use crate::format::shapes::{Aabb, Frame, Plane};
use crate::input::kit::{Choice, Kind, Query, Span};
use crate::stages::assemble::assembler::{Assembler, shifted};
use crate::stages::assemble::{At, Owner, Placement, Role, Solid};
use crate::support::geometry::{Linear, Polygon};
use crate::support::grid::{Side, Square};
use crate::support::tolerance::PROBE;

const ALONG: Linear = Linear { gradient: Vec2::X, constant: 0.0 };
const UP: Linear = Linear { gradient: Vec2::Y, constant: 0.0 };
/// How far up a gable an ornament is, as a share of its height.
const ORNAMENT_HEIGHT: f32 = 0.42;

pub struct Gable<'a> {
    roof: &'a Roof,
    side: Side,
    /// On the ground, under the wall's middle.
    pub frame: Frame,
    half: f32,
}

impl<'a> Gable<'a> {
    pub fn new(roof: &'a Roof, side: Side) -> Self {
        let half = roof.outline(0.0).range(roof.along(side))[1];
        Self { roof, side, frame: Frame::new(lift(roof.wall_middle(side), 0.0), side.degrees()), half }
    }

    /// A function of the plan, on a wall that stands `outward` of this one.
    fn restrict(&self, function: Linear, outward: f32) -> Linear {
        let origin = self.roof.wall_middle(self.side) + self.side.direction() * outward;
        Linear {
            gradient: Vec2::X * function.gradient.dot(self.side.next().direction()),
            constant: function.at(origin),
        }
    }

    /// The wall from `bottom` up to the slopes on `sides`.
    pub fn under(&self, sides: &[Side], bottom: f32) -> Polygon {
        let apex = self.roof.height(self.side.next()).at(self.roof.wall_middle(self.side));
        let slopes: Region = sides.iter().map(|&side| self.restrict(self.roof.height(side), 0.0) - UP).collect();
        Polygon::rectangle(Vec2::new(-self.half, bottom), Vec2::new(self.half, apex)).within(&slopes)
    }

    /// What lies against the gable's front hides it, and so does a wall or gable in its plane that comes first.
    fn hidden(&self, scape: &Roofscape) -> Vec<Region> {
        let mut regions = Vec::new();
        for outward in [PROBE, -PROBE] {
            let mut hide = |sides: Region, tops: Region| {
                let sides = sides.into_iter().map(|side| self.restrict(side, outward));
                regions.push(sides.chain(tops.into_iter().map(|top| self.restrict(top, 0.0) - UP)).collect());
            };
            scape.blocks.iter().for_each(|block| hide(block.outline.sides(), vec![Linear::constant(block.top)]));
            let comes_first = |other: &Roof| (other.level, self.roof.wing) > (self.roof.level, other.wing);
            for other in scape.roofs.iter().filter(|other| outward > 0.0 || comes_first(other)) {
                hide(other.region(|_| 0.0), other.slopes.iter().map(|&side| other.height(side)).collect());
            }
        }
        regions
    }

    fn cuts(&self, piece: &Polygon, whole: &Polygon) -> Vec<Plane> {
        let plane = |side: Linear| {
            Plane::through(
                self.frame.to_outer((-side.gradient * side.constant).extend(0.0)),
                self.frame.turn(side.gradient.extend(0.0)),
            )
        };
        cutting_sides(piece, whole).map(plane).collect()
    }
}

impl<'k> Assembler<'_, 'k> {
    pub(super) fn close_gables(&mut self, scape: &Roofscape, roof: &Roof) {
        for gable in roof.gables().map(|side| Gable::new(roof, side)) {
            let (wall, hidden) = (gable.under(&roof.slopes, roof.eave_height()), gable.hidden(scape));
            let pieces = wall.without(&hidden);
            let first = self.out.placements.len();
            if pieces.is_empty() {
                continue;
            }
            let at = self.gable_place(&gable, 0.0, 0);
            let whole = Query {
                span: Span { x: (2.0 * gable.half / self.size.square).round() as u32, z: 1 },
                ..Query::new(Kind::GableEnd)
            };
            let use_whole = self.picker.exact(&whole, at.spot()).is_some() || !self.kit.has(Kind::Gable);
            match use_whole.then(|| self.pick(whole, at)).flatten() {
                Some(choice) => self.lay_gable_end(&gable, &pieces, choice, at),
                None => {
                    self.lay_gable_panels(&gable, &wall, &hidden);
                    self.ornament(&gable, &wall, &pieces, at);
                }
            }
            let Some(surface) = self.out.placements.get(first).map(|placement| placement.member.surface()) else {
                continue;
            };
            for strip in pieces.iter().flat_map(|piece| strips(piece, UP, ALONG, 1.0)) {
                let solid = Aabb::new(
                    [strip.across[0], strip.up[0], -self.kit.wall_depth],
                    [strip.across[1], strip.up[1], 0.0],
                );
                self.out.solids.push(Solid {
                    shape: solid.transformed(gable.frame.affine()).into(),
                    surface,
                    role: Role::Structure,
                });
            }
        }
    }

    fn gable_place(&self, gable: &Gable, along: f32, row: i32) -> At {
        let inside = gable.frame.to_outer(Vec3::new(along, 0.0, -self.size.square / 2.0));
        At::edge(
            gable.roof.level + row,
            Square::under(Vec2::new(inside.x, inside.z) / self.size.square).edge(gable.side),
        )
    }

    fn lay_gable_end(&mut self, gable: &Gable, pieces: &[Polygon], choice: Choice<'k>, at: At) {
        let triangle = gable.under(&[gable.side.next(), gable.side.previous()], gable.roof.eave_height());
        let frame = shifted(gable.frame, Vec3::Y * gable.roof.eave_height());
        for piece in pieces {
            self.show(Placement::new(choice, at, frame, Owner::Shell).cut(gable.cuts(piece, &triangle)));
        }
    }

    fn lay_gable_panels(&mut self, gable: &Gable, wall: &Polygon, hidden: &[Region]) {
        let size = Vec2::new(self.size.square, self.size.storey);
        let ([bottom, top], region) = (wall.range(UP), wall.sides());
        for row in 0..((top - bottom) / size.y).ceil() as i32 {
            for column in 0..(2.0 * gable.half / size.x).round() as i32 {
                let corner = Vec2::new(-gable.half, bottom) + size * Vec2::new(column as f32, row as f32);
                let panel = Polygon::rectangle(corner, corner + size);
                let pieces = panel.within(&region).without(hidden);
                let origin = Vec3::new(corner.x + size.x / 2.0, corner.y, 0.0);
                let at = self.gable_place(gable, origin.x, row);
                let Some(choice) = pieces.first().and_then(|_| self.pick(Query::on(Kind::Gable, at.storey), at)) else {
                    continue;
                };
                let placement =
                    Placement::new(choice, at, shifted(gable.frame, origin), Owner::Shell).backed_by(Owner::Nobody);
                for piece in &pieces {
                    self.show(placement.clone().cut(gable.cuts(piece, &panel)));
                }
            }
        }
    }

    /// Only where all of it shows.
    fn ornament(&mut self, gable: &Gable, wall: &Polygon, pieces: &[Polygon], at: At) {
        let Some(choice) = self.picker.exact(&Query::new(Kind::Ornament), at.spot()) else { return };
        let [bottom, top] = wall.range(UP);
        let middle = Vec3::Y * (bottom + (top - bottom) * ORNAMENT_HEIGHT);
        let bounds = choice.member.bounds.grown(PROBE);
        let patch = Polygon::rectangle((middle + bounds.min).truncate(), (middle + bounds.max).truncate());
        if patch.without(&pieces.iter().map(Polygon::sides).collect::<Vec<_>>()).is_empty() {
            self.show(Placement::new(choice, at, shifted(gable.frame, middle), Owner::Shell));
        }
    }
}
