//! The sides of porches, balconies and terraces, which have no walls: their rails, their ramps and their portals.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::assembler::{Assembler, Doorstep, jetty_side, shifted};
use super::ground::drop_under_wall;
use super::roof::Roofscape;
use super::walls::Bay;
use super::{Aperture, ApertureKind, GridPlace, Owner};
use crate::format::shapes::Aabb;
use crate::input::kit::{End, Height, Level};
use crate::input::plan::Fill;
use crate::stages::layout::RoomIndex;
use crate::support::geometry::Patch;
use crate::support::grid::{self, Axis, Edge, Run, Square, Storey};
use crate::support::tolerance::{PROBE, SAME_SIZE, SLIVER_LENGTH, UNDER_FLOOR};

/// The distance from the edge of an open floor to the middle of its rail, in metres. The posts stand in the same line.
pub const RAIL_INSET: f32 = 0.1;

/// What stands on an open side.
#[derive(Clone, Copy, PartialEq)]
enum Guard {
    /// Nothing more: the side has a parapet, or it has no floor to fall from.
    None,
    Rail,
    /// A ramp leads down to the ground, which is no more than a step below.
    Ramp,
    /// The side is a way in from the street, with a doorstep or steps.
    Entry,
}

impl Assembler<'_, '_> {
    pub fn open_sides(&mut self, roofscape: &Roofscape) {
        let massing = self.massing;
        for (&storey, floor) in &self.layout.floors {
            let open =
                Vec::from_iter(floor.squares().filter(|&(square, _)| massing.fill(storey, square) == Fill::Open));
            let edges = open.iter().flat_map(|&(square, room)| square.edges().map(|edge| (edge, room)));
            // The side between an open floor and an open void belongs to the floor.
            let is_side = |&(edge, _): &(Edge, RoomIndex)| match massing.fill(storey, edge.beyond()) {
                Fill::Indoors => false,
                Fill::Outdoors => true,
                Fill::Open => {
                    floor.boundary(edge).is_some()
                        && (massing.is_void(storey, edge.beyond()), edge == edge.shared())
                            > (massing.is_void(storey, edge.square), edge != edge.shared())
                }
            };
            let key = |(edge, room): (Edge, RoomIndex)| {
                let guard = self.guard(roofscape, storey, edge);
                // Each entry has its own aperture, and a jetty's side is not in line with the others.
                (
                    edge,
                    (
                        room,
                        floor.room(edge.beyond()),
                        guard,
                        (guard == Guard::Entry).then_some(edge),
                        massing.is_jettied(storey, edge),
                    ),
                )
            };
            for run in grid::runs(Vec::from_iter(edges.filter(is_side).map(key))) {
                if let Some(room) = floor.room(run.first.square) {
                    self.guard_run(storey, run, room, self.guard(roofscape, storey, run.first));
                }
            }
            self.open_tops(storey, &open);
        }
    }

    fn guard(&self, roofscape: &Roofscape, storey: Storey, edge: Edge) -> Guard {
        let drop = || self.size.plinth + drop_under_wall(self.site, edge, self.size.square);
        if self.massing.is_void(storey, edge.square) || self.has_parapet(roofscape, storey, edge) {
            Guard::None
        } else if storey == 0 && self.layout.street_doors.contains(&edge) {
            Guard::Entry
        } else if storey == 0 && !self.site.blind.contains(&edge) && drop() < self.body.step() as f32 - PROBE {
            Guard::Ramp
        } else {
            Guard::Rail
        }
    }

    fn guard_run(&mut self, storey: Storey, run: Run, room: RoomIndex, guard: Guard) {
        for edge in run.edges().filter(|_| storey == 0) {
            let bay = Bay { storey, edge, room, frame: self.edge_frame(0, edge) };
            if guard != Guard::Rail {
                self.doorsteps.insert(edge, Doorstep { width: self.size.square, boxes: Vec::new() });
            }
            self.threshold(bay, [End::Open; 2]);
            self.footing(edge, [End::Open; 2]);
            if guard == Guard::Ramp {
                self.doorstep_ramp(edge, shifted(bay.frame, Vec3::NEG_Y * self.size.plinth), false);
                let [from, to] = [edge.along(-1), edge].map(|edge| edge.end() * self.size.square);
                self.out.brinks.push((
                    Patch::between(from, to).grown(edge.side.direction().abs() * SAME_SIZE),
                    bay.frame.origin.y,
                ));
            }
        }
        match guard {
            Guard::Entry => {
                let half = self.size.square / 2.0;
                let bay = Bay { storey, edge: run.first, room, frame: self.edge_frame(0, run.first) };
                let opening = Aabb::new([-half, 0.0, 0.0], [half, self.size.wall_height(Height::Short), 0.0]);
                return self.aperture(bay, ApertureKind::Passage, opening);
            }
            Guard::Rail => self.rail_along(storey, run, RAIL_INSET, Owner::Shell),
            Guard::None | Guard::Ramp => {}
        }
        self.open_side(storey, run, room);
    }

    /// Places a rail on the floor beside a run of edges, `inset` metres from them. It meets the next rail at a corner.
    pub fn rail_along(&mut self, storey: Storey, run: Run, inset: f32, owner: Owner) {
        let side = run.first.side;
        let ends = [(run.first, -1.0, side.previous()), (run.last(), 1.0, side.next())].map(|(edge, sign, toward)| {
            let ahead = edge.square.beside(toward);
            let is_floor = |square| {
                self.massing.fill(storey, square) == self.massing.fill(storey, edge.square)
                    && !self.massing.is_void(storey, square)
            };
            let is_at_wall = self.layout.floors[&storey].boundary(edge.square.edge(toward)).is_some()
                && self.massing.is_indoors(storey, ahead);
            let overrun = match (is_floor(ahead), is_floor(ahead.beside(side))) {
                _ if is_at_wall && owner == Owner::Shell => 0.0,
                (false, _) => -inset / 2.0,
                (true, true) if !is_at_wall => 1.5 * inset,
                _ => 0.0,
            };
            // Rails overlap at the corners, so those of one axis are lowered to keep their tops from flickering there.
            let lift = if side.axis() == Axis::X { -2.0 * SLIVER_LENGTH } else { 0.0 };
            self.edge_frame(storey, edge).to_outer(Vec3::new(sign * (self.size.square / 2.0 + overrun), lift, -inset))
        });
        let first = self.out.placements.len();
        self.railing(ends[0], ends[1], GridPlace::edge(storey, run.first), owner);
        for rail in self.out.placements[first..].iter_mut().filter(|_| owner == Owner::Shell) {
            rail.outdoors_until = Some(Level::Lod2);
        }
    }

    /// Adds the aperture of a run of edges that have no wall, from their floor to the next.
    pub fn open_side(&mut self, storey: Storey, run: Run, room: RoomIndex) {
        let mut ends = [(run.first, -1.0), (run.last(), 1.0)]
            .map(|(edge, sign)| self.edge_frame(storey, edge).to_outer(Vec3::X * sign * self.size.square / 2.0));
        // A side that meets a jetty's front runs on to it.
        for (end, (edge, toward)) in
            ends.iter_mut().zip([(run.first, run.first.side.previous()), (run.last(), run.first.side.next())])
        {
            if jetty_side(self.massing, storey, edge.square) == Some(toward) {
                *end += toward.outward() * self.size.jetty();
            }
        }
        let bounds = Aabb::around([ends[0], ends[1] + Vec3::Y * self.size.storey]);
        let gate = Vec2::new(ends[0].distance(ends[1]), self.size.storey);
        let to = self.layout.room_at(storey, run.first.beyond());
        self.add_open_aperture(
            GridPlace::edge(storey, run.first),
            [Some(room), to],
            bounds,
            run.first.side.outward(),
            gate,
        );
    }

    /// Adds an aperture to the sky over each terrace among a storey's `open` squares.
    fn open_tops(&mut self, storey: Storey, open: &[(Square, RoomIndex)]) {
        let terrace = Vec::from_iter(
            open.iter().map(|&(square, _)| square).filter(|&square| self.massing.is_terrace(storey, square)),
        );
        let top = self.size.floor_height(storey + 1) - UNDER_FLOOR;
        for rect in grid::rectangles(&terrace) {
            let corners = rect.squares().flat_map(|square| self.extent(storey, square));
            let bounds = Aabb::around(corners.map(|corner| corner.extend(top).xzy()));
            let room = self.layout.room_at(storey, rect.min);
            self.add_open_aperture(
                GridPlace::square(storey, rect.min),
                [room, None],
                bounds,
                Vec3::Y,
                bounds.size().xz(),
            );
        }
    }

    fn add_open_aperture(
        &mut self,
        at: GridPlace,
        [from, to]: [Option<RoomIndex>; 2],
        bounds: Aabb,
        normal: Vec3,
        gate: Vec2,
    ) {
        let Some(from) = from else { return };
        let key = at.key(&self.plan.name, "opening");
        self.out.apertures.push(Aperture {
            key,
            at,
            kind: ApertureKind::OpenSide,
            from,
            to,
            bounds,
            normal,
            gate,
            path: Vec::new(),
        });
    }
}
