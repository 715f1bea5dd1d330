//! The walls that close the space under a pitched roof: round the top of a tall room, and at each step between two
//! ceilings.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::assembler::{Assembler, jetty_side, shifted};
use super::{GridPlace, Owner, Placement};
use crate::format::shapes::{Frame, Plane};
use crate::input::kit::{Choice, Kind, Query};
use crate::stages::layout::RoomIndex;
use crate::support::grid::{Edge, Storey};
use crate::support::tolerance::{PROBE, SAME_SIZE, SLIVER_LENGTH};

/// How much thicker than its wall the rafter under a cheek is, in metres.
const RAFTER_OVERLAP: f32 = 0.03;

/// The plane through a line that is level across it, which keeps what is over it.
fn over([from, to]: [Vec3; 2]) -> Plane {
    let along = to - from;
    Plane::through(from, Vec3::Y.reject_from(along).normalize())
}

impl<'k> Assembler<'_, 'k> {
    /// Closes the steps between the ceilings of neighbouring squares, and the sides of each tall room's roof space.
    pub fn close_under_roofs(&mut self) {
        if self.undersides.is_empty() {
            return;
        }
        for (&storey, floor) in &self.layout.floors {
            for (square, room) in floor.squares() {
                for edge in square.edges() {
                    if self.massing.is_vaulted(storey, square) {
                        self.close_vault(storey, edge, room);
                    } else if self.massing.is_indoors(storey, square) && self.massing.is_attic(storey, edge.beyond()) {
                        self.cheeks(storey, edge, room, storey..storey + 1);
                    }
                }
            }
        }
    }

    /// Builds the wall on one edge of a tall room, from its eaves up to its roof.
    fn close_vault(&mut self, storey: Storey, edge: Edge, room: RoomIndex) {
        let eaves = self.size.floor_height(storey + 1);
        let top = self
            .underside(storey, edge.square)
            .iter()
            .map(|piece| piece.area.range(piece.height)[1])
            .fold(eaves, f32::max);
        let rows = storey + 1..storey + 1 + ((top - eaves) / self.size.storey).ceil() as Storey;
        if self.continues_vault(storey, edge) {
            return self.cheeks(storey, edge, room, rows);
        }
        for row in rows {
            let at = GridPlace::edge(row, edge);
            let Some(choice) = self.picker.any(&Query::on(Kind::Wall, row), at.spot()) else { return };
            let wall = self.upper_wall(choice, at, self.edge_frame(row, edge), Owner::Nobody, room);
            self.put_under_roof(wall, storey, edge.square);
        }
    }

    /// Whether the roof space of a tall room runs on across an edge.
    pub fn continues_vault(&self, storey: Storey, edge: Edge) -> bool {
        self.massing.is_vaulted(storey, edge.beyond()) && self.layout.floors[&storey].boundary(edge).is_none()
    }

    /// An outer wall over a room, whose front has the owner `outside`. In an open room, its back is seen from the street.
    fn upper_wall(
        &self,
        choice: Choice<'k>,
        at: GridPlace,
        frame: Frame,
        outside: Owner,
        room: RoomIndex,
    ) -> Placement<'k> {
        Placement::new(choice, at, frame, outside).backed_by(self.owner(room)).trimmed(Vec3::X, self.size.square / 2.0)
    }

    /// Closes the step from the roof beyond an edge up to the ceiling of the edge's own square, where that is higher. The
    /// wall there is called a cheek, as on a dormer. `rows` are the storeys that it may reach.
    fn cheeks(&mut self, storey: Storey, edge: Edge, room: RoomIndex, rows: std::ops::Range<Storey>) {
        let top = self.size.floor_height(rows.end);
        // A gable is the outside of the step between two roofs. Any other step is seen from the street.
        let outside = if self.underside(storey, edge.square).is_empty() { Owner::Shell } else { Owner::Nobody };
        let beyond_jetty = jetty_side(self.massing, storey, edge.square).filter(|side| side.axis() != edge.side.axis());
        for line @ [from, to] in self.roof_lines(storey, edge.twin()) {
            let is_lower = |end: Vec3| end.y + PROBE < self.roof_over(storey, edge.square, end.xz()).min(top);
            if !is_lower(from.lerp(to, 0.1)) && !is_lower(from.lerp(to, 0.9)) {
                continue;
            }
            let along = (to - from).with_y(0.0).normalize();
            let lining = over(line.map(|end| end - Vec3::Y * self.lining_depth()));
            for row in rows.clone() {
                let at = GridPlace::edge(row, edge);
                let Some(choice) = self.picker.any(&Query::on(Kind::Wall, row), at.spot()) else { return };
                let frame = self.edge_frame(row, edge);
                let onward = beyond_jetty
                    .map(|side| Frame { origin: frame.origin + side.outward() * self.size.square, ..frame });
                for frame in [frame].into_iter().chain(onward) {
                    let wall = self
                        .upper_wall(choice, at, frame, outside, room)
                        .cut([Plane::through(from, along), Plane::through(to, -along)]);
                    let height = |point: Vec2| {
                        from.y + (to.y - from.y) * (point - from.xz()).dot(along.xz()) / from.xz().distance(to.xz())
                    };
                    self.collide_between(&wall, storey, edge.square, height);
                    self.show_under_roof(wall.cut([lining]), storey, edge.square);
                }
            }
            self.rafter(storey, edge, line, top, self.owner(room));
        }
    }

    /// Closes the cut at the foot of a cheek with a beam, as far as that cut is under `top`.
    fn rafter(&mut self, storey: Storey, edge: Edge, line: [Vec3; 2], top: f32, owner: Owner) {
        let Some(choice) = self.picker.plain(&Query::new(Kind::Trim)) else { return };
        let [low, high] = if line[0].y < line[1].y { line } else { [line[1], line[0]] };
        let high = if high.y > top { low.lerp(high, (top - low.y) / (high.y - low.y)) } else { high };
        let across = self.edge_frame(storey, edge);
        let run = across.turn_back(high - low).x;
        if run.abs() > PROBE {
            let thickness = self.kit.wall_depth + RAFTER_OVERLAP;
            let drop = Vec3::Y * (self.lining_depth() - self.size.slab + RAFTER_OVERLAP);
            let frame = shifted(
                Frame { origin: low.midpoint(high) - drop, ..across },
                Vec3::NEG_Z * (thickness / 2.0 + SLIVER_LENGTH),
            );
            // The rafter stops short of the outer face of any wall that it ends in.
            let length = run.abs() - 2.0 * SAME_SIZE;
            let stretch = Vec3::new(length / self.size.square, 1.0, thickness / choice.member.bounds.size().z);
            self.show(
                Placement::new(choice, GridPlace::edge(storey, edge), frame, owner)
                    .stretched(stretch)
                    .inclined((high.y - low.y) / run),
            );
        }
    }
}
