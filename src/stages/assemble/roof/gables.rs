//! Closes the ends of a roof. Polygons here lie in a gable's wall: x runs along the wall from its middle, and y is the
//! height.

use glam::{Vec2, Vec3};

use super::cuts::cutting_sides;
use super::lift;
use super::pitched::PitchedRoof;
use super::roofscape::{HalfPlanes, Roofscape};
use super::strips::strips;
use crate::format::shapes::{Aabb, Frame, Plane};
use crate::input::kit::{Choice, Kind, Query, Span};
use crate::stages::assemble::assembler::{Assembler, shifted};
use crate::stages::assemble::{GridPlace, Owner, Placement, Solid, SolidRole};
use crate::support::geometry::{Linear, Polygon};
use crate::support::grid::{Side, Square};
use crate::support::tolerance::PROBE;

const ALONG: Linear = Linear { gradient: Vec2::X, constant: 0.0 };
const UP: Linear = Linear { gradient: Vec2::Y, constant: 0.0 };
/// How far up a gable an ornament is, as a share of its height.
const ORNAMENT_HEIGHT: f32 = 0.42;

/// The wall that closes one side of a pitched roof.
pub struct Gable<'a> {
    roof: &'a PitchedRoof,
    side: Side,
    /// The wall's frame, at y = 0 under the middle of the wall.
    pub frame: Frame,
    half_width: f32,
}

impl<'a> Gable<'a> {
    pub fn new(roof: &'a PitchedRoof, side: Side) -> Self {
        let half_width = roof.outline(0.0).range(roof.along(side))[1];
        Self { roof, side, frame: Frame::new(lift(roof.wall_middle(side), 0.0), side.degrees()), half_width }
    }

    /// Turns a function of points in plan into a function of points on the wall. The wall is first moved out by
    /// `outward`.
    fn on_wall(&self, function: Linear, outward: f32) -> Linear {
        let origin = self.roof.wall_middle(self.side) + self.side.direction() * outward;
        Linear {
            gradient: Vec2::X * function.gradient.dot(self.side.next().direction()),
            constant: function.at(origin),
        }
    }

    /// The wall's polygon, from the height `bottom` up to the slopes on `sides`.
    pub fn under(&self, sides: &[Side], bottom: f32) -> Polygon {
        let apex = match self.roof.slopes[..] {
            [falls] => self.roof.height(falls).at(self.roof.wall_middle(falls.opposite())),
            _ => self.roof.height(self.side.next()).at(self.roof.wall_middle(self.side)),
        };
        let slopes: HalfPlanes = sides.iter().map(|&side| self.on_wall(self.roof.height(side), 0.0) - UP).collect();
        Polygon::rectangle(Vec2::new(-self.half_width, bottom), Vec2::new(self.half_width, apex)).within(&slopes)
    }

    /// The regions of the gable that are hidden: by whatever lies against its front, or by a wall or gable in the same
    /// plane that takes precedence.
    fn hidden(&self, roofscape: &Roofscape) -> Vec<HalfPlanes> {
        let mut regions = Vec::new();
        for outward in [PROBE, -PROBE] {
            let mut hide = |sides: HalfPlanes, bottom: f32, tops: HalfPlanes| {
                let sides = sides
                    .into_iter()
                    .map(|side| self.on_wall(side, outward))
                    .chain((bottom > self.roof.eave_height()).then(|| UP.plus(-bottom)));
                regions.push(sides.chain(tops.into_iter().map(|top| self.on_wall(top, 0.0) - UP)).collect());
            };
            let attic_walls = roofscape.attic_walls.iter().filter(|(side, _)| *side == self.side && outward < 0.0);
            for block in roofscape.blocks.iter().chain(attic_walls.map(|(_, block)| block)) {
                hide(block.outline.sides(), block.bottom, vec![Linear::constant(block.top)]);
            }
            // Of two gables in one plane, the higher roof's takes precedence, and then the earlier wing's.
            let comes_first = |other: &PitchedRoof| (other.level, self.roof.wing) > (self.roof.level, other.wing);
            for other in roofscape.roofs.iter().filter(|other| outward > 0.0 || comes_first(other)) {
                hide(other.region(|_| 0.0), f32::MIN, other.slopes.iter().map(|&side| other.height(side)).collect());
            }
        }
        regions
    }

    /// The planes that trim a member which covers `whole` to `piece`.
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
    /// Closes each of a roof's gables with a whole gable end or with panels, and adds its collision.
    pub(super) fn close_gables(&mut self, roofscape: &Roofscape, roof: &PitchedRoof) {
        for gable in roof.gables().map(|side| Gable::new(roof, side)) {
            let wall = gable.under(&roof.slopes, roof.eave_height());
            let hidden = gable.hidden(roofscape);
            let pieces = wall.without(&hidden);
            let first = self.out.placements.len();
            if pieces.is_empty() {
                continue;
            }
            let at = self.gable_place(&gable, 0.0, 0);
            let whole = Query {
                span: Span { x: (2.0 * gable.half_width / self.size.square).round() as u32, z: 1 },
                ..Query::new(Kind::GableEnd)
            };
            let use_whole = self.picker.exact(&whole, at.spot()).is_some() || !self.kit.has(Kind::Gable);
            // A whole gable end is a triangle with its apex in the middle.
            let gable_end = if use_whole && roof.slopes.len() > 1 { self.pick(whole, at) } else { None };
            match gable_end {
                Some(choice) => self.lay_gable_end(&gable, &pieces, choice, at),
                None => {
                    self.lay_gable_panels(&gable, &wall, &hidden);
                    if roof.slopes.len() > 1 {
                        self.ornament(&gable, &wall, &pieces, at);
                    }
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
                    role: SolidRole::Structure,
                });
            }
        }
    }

    /// The place on the grid of the gable's panel that is `along` from the wall's middle and `row` storeys above the
    /// eaves.
    fn gable_place(&self, gable: &Gable, along: f32, row: i32) -> GridPlace {
        let inside = gable.frame.to_outer(Vec3::new(along, 0.0, -self.size.square / 2.0));
        GridPlace::edge(
            gable.roof.level + row,
            Square::under(Vec2::new(inside.x, inside.z) / self.size.square).edge(gable.side),
        )
    }

    fn lay_gable_end(&mut self, gable: &Gable, pieces: &[Polygon], choice: Choice<'k>, at: GridPlace) {
        let triangle = gable.under(&[gable.side.next(), gable.side.previous()], gable.roof.eave_height());
        let frame = shifted(gable.frame, Vec3::Y * gable.roof.eave_height());
        let across = gable.roof.stretch(gable.side.next().axis());
        let choice = Choice {
            scale: choice.scale * Vec3::new(across, across * gable.roof.steepness(gable.side.next()), 1.0),
            ..choice
        };
        for piece in pieces {
            self.show(Placement::new(choice, at, frame, Owner::Shell).cut(gable.cuts(piece, &triangle)));
        }
    }

    fn lay_gable_panels(&mut self, gable: &Gable, wall: &Polygon, hidden: &[HalfPlanes]) {
        let size = Vec2::new(self.size.square, self.size.storey);
        let bottom = self.size.floor_height(gable.roof.level);
        let top = wall.range(UP)[1];
        let region = wall.sides();
        for row in 0..((top - bottom) / size.y).ceil() as i32 {
            for column in 0..(2.0 * gable.half_width / size.x - PROBE).ceil() as i32 {
                let corner = Vec2::new(-gable.half_width, bottom) + size * Vec2::new(column as f32, row as f32);
                let panel = Polygon::rectangle(corner, corner + size);
                let pieces = panel.within(&region).without(hidden);
                let origin = Vec3::new(corner.x + size.x / 2.0, corner.y, 0.0);
                let at = self.gable_place(gable, origin.x, row);
                if pieces.is_empty() {
                    continue;
                }
                let Some(choice) = self.pick(Query::on(Kind::Gable, at.storey), at) else { continue };
                let placement =
                    Placement::new(choice, at, shifted(gable.frame, origin), Owner::Shell).backed_by(Owner::Nobody);
                for piece in &pieces {
                    self.show(placement.clone().cut(gable.cuts(piece, &panel)));
                }
            }
        }
    }

    /// Places the kit's ornament on a gable, but only if all of the ornament would show.
    fn ornament(&mut self, gable: &Gable, wall: &Polygon, pieces: &[Polygon], at: GridPlace) {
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
