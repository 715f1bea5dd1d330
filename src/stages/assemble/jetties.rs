//! The strip that a jetty adds to its storeys. The front wall moves out with its frame, and this fills in behind it.

use glam::Vec3;

use super::assembler::{Assembler, jetty_side};
use super::walls::Bay;
use super::{GridPlace, Owner, Placement};
use crate::format::shapes::{Frame, Plane};
use crate::input::kit::{Bend, Choice, Height, Kind, Query};
use crate::stages::layout::RoomIndex;
use crate::support::grid::{Edge, Square, Storey};
use crate::support::tolerance::SLIVER_LENGTH;

impl<'k> Assembler<'_, 'k> {
    /// Carries each wall and partition that meets a jetty's front out to it.
    pub fn jetties(&mut self) {
        for (&storey, floor) in &self.layout.floors {
            for (square, room) in floor.squares().filter(|&(square, _)| self.massing.is_indoors(storey, square)) {
                let Some(side) = jetty_side(self.massing, storey, square) else { continue };
                for across in [side.previous(), side.next()].map(|along| square.edge(along)) {
                    if self.ends_jetty(storey, square.edge(side), across) {
                        self.return_wall(storey, square.edge(side), across, room);
                    } else if floor.boundary(across).is_some() {
                        self.extend_partition(storey, square.edge(side), across, room);
                    }
                }
            }
        }
    }

    /// Whether a jetty's `front` ends at the edge `across`, which is at a right angle to it in the same square.
    pub fn ends_jetty(&self, storey: Storey, front: Edge, across: Edge) -> bool {
        let next = across.beyond();
        let is_as_high = self.massing.has(storey, next) || self.massing.storeys(next) == storey;
        !(is_as_high && self.massing.is_jettied(storey, next.edge(front.side)))
    }

    /// A member on the edge `across`, carried on past the grid line of a jetty's `front` by `reach` metres.
    pub fn continued(
        &self,
        choice: Choice<'k>,
        storey: Storey,
        [front, across]: [Edge; 2],
        reach: f32,
        owner: Owner,
    ) -> Placement<'k> {
        let outward = front.side.outward();
        let frame = self.edge_frame(storey, across);
        let frame = Frame { origin: frame.origin + outward * self.size.square, ..frame };
        let start = self.point(storey, front.middle());
        let cuts = [Plane::through(start, outward), Plane::through(start + outward * reach, -outward)];
        Placement::new(choice, GridPlace::edge(storey, across), frame, owner).cut(cuts)
    }

    /// Closes the end of a jetty with a short outer wall, and turns its corners.
    fn return_wall(&mut self, storey: Storey, front: Edge, across: Edge, room: RoomIndex) {
        let at = GridPlace::edge(storey, across);
        if let Some(choice) = self.picker.any(&Query::on(Kind::Wall, storey), at.spot()) {
            let wall = self.continued(choice, storey, [front, across], self.size.jetty(), Owner::Shell);
            let above = self.layout.room_at(storey + 1, front.square).map(|room| self.owner(room));
            self.put_under_roof(wall.backed_by(Owner::Room(room)).under(above), storey, front.square);
        }
        // A post stands at the +X end of an edge.
        let is_front_first = across.side == front.side.next();
        let edge = if is_front_first { front } else { across };
        let on_grid = self.frame(storey, edge.end(), edge.side);
        let at = GridPlace::edge(storey, edge);
        if let Some(choice) = self.pick(Query { bend: Some(Bend::Outer), ..Query::on(Kind::Corner, storey) }, at) {
            let frame = Frame { origin: on_grid.origin + front.side.outward() * self.size.jetty(), ..on_grid };
            self.put_under_roof(Placement::new(choice, at, frame, Owner::Shell), storey, front.square);
        }
        if let Some(beside) = self.room_indoors(storey, across.beyond()) {
            let [strip, next] = [(room, front.square), (beside, across.beyond())];
            self.inner_post(
                Bay { storey, edge, room, frame: on_grid },
                if is_front_first { [strip, next] } else { [next, strip] },
            );
        }
    }

    fn extend_partition(&mut self, storey: Storey, front: Edge, across: Edge, room: RoomIndex) {
        let query = Query { height: Height::Short, ..Query::on(Kind::Wall, storey) };
        let Some(choice) = self.picker.any(&query, GridPlace::edge(storey, across).spot()) else { return };
        let reach = self.size.jetty() - self.wall_core_depth - SLIVER_LENGTH;
        let half = self.continued(choice, storey, [front, across], reach, Owner::Room(room));
        let ceiling = Vec3::Y * self.size.wall_height(Height::Short);
        self.put_under_roof(half.keeping(Vec3::ZERO, Vec3::NEG_Z).keeping(ceiling, Vec3::NEG_Y), storey, front.square);
    }

    /// The piece of a tile that lies between a square's grid line and its jetty's front at the floor height of `level`, if
    /// the square has a jetty there. The piece is cut back by `inset` from the front and from the jetty's ends.
    pub fn jetty_strip(
        &self,
        tile: &Placement<'k>,
        level: Storey,
        square: Square,
        inset: f32,
    ) -> Option<Placement<'k>> {
        let front = square.edge(jetty_side(self.massing, level, square)?);
        let outward = front.side.outward();
        let half = self.size.square / 2.0;
        let frame = Frame { origin: tile.frame.origin + outward * self.size.square, ..tile.frame };
        let mut strip = Placement { frame, cuts: Vec::new(), ..tile.clone() }.keeping(-outward * half, outward);
        strip = strip.keeping(outward * (self.size.jetty() - inset - half), -outward);
        for side in [front.side.previous(), front.side.next()] {
            let inset = if self.ends_jetty(level, front, square.edge(side)) { inset } else { 0.0 };
            strip = strip.keeping(side.outward() * (half - inset), -side.outward());
        }
        Some(strip)
    }
}
