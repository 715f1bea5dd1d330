//! Slabs and ceilings.

use glam::Vec3;

use super::assembler::Assembler;
use super::stairs::Flights;
use super::{At, Owner, Placement};
use crate::input::kit::{Aspect, Choice, Kind, Level, Query};
use crate::stages::layout::RoomIndex;
use crate::support::grid::{Side, Square, Storey};
use crate::support::tolerance::{SAME_SIZE, SLIVER_LENGTH};

impl<'k> Assembler<'_, 'k> {
    pub fn floors(&mut self, flights: &[Flights]) {
        for (&storey, floor) in &self.layout.floors {
            for (square, room) in floor.squares() {
                self.slab(storey, square, room, flights);
                if !self.plan.massing.has(storey + 1, square) {
                    self.ceiling(storey, square, room);
                }
            }
        }
    }

    /// Without its side faces, which would flicker against the outside of the walls.
    pub fn tile(&self, choice: Choice<'k>, at: At, level: Storey, owner: Owner) -> Placement<'k> {
        let half = self.size.square / 2.0;
        let frame = self.frame(level, at.square.middle(), Side::South);
        Placement::new(choice, at, frame, owner).trimmed(Vec3::X, half).trimmed(Vec3::Z, half)
    }

    /// A tile lies within the walls of the storey under `level`, and must not show where they are sunk in their frames.
    pub fn lay(&mut self, mut tile: Placement<'k>, level: Storey) {
        self.collide_with(&tile);
        let (square, is_indoors) = (tile.at.square, tile.owner(Aspect::Front) != Owner::Shell);
        let inset = self.kit.wall_recess.max(if is_indoors { self.half_wall } else { 0.0 });
        let is_over_wall = |side: &Side| level > 0 && self.plan.massing.is_outer(level - 1, square.edge(*side));
        for side in Side::ALL.iter().filter(|_| inset > SAME_SIZE).filter(|side| is_over_wall(side)) {
            let reach = self.size.square / 2.0 - inset - SLIVER_LENGTH;
            tile = tile.keeping(side.outward() * reach, -side.outward());
        }
        self.show(tile);
    }

    fn slab(&mut self, storey: Storey, square: Square, room: RoomIndex, flights: &[Flights]) {
        let at = At::square(storey, square);
        let well = flights.iter().find(|flights| flights.pierce(storey, square));
        let parts = well.map_or(vec![Vec::new()], |well| well.floor_in(square).collect());
        for cuts in parts {
            let Some(choice) = self.pick(Query::on(Kind::Slab, storey), at) else { return };
            let below = self.layout.room_at(storey - 1, square);
            self.lay(self.tile(choice, at, storey, Owner::Room(room)).backed_by(below.into()).cut(cuts), storey);
        }
    }

    fn ceiling(&mut self, storey: Storey, square: Square, room: RoomIndex) {
        let at = At::square(storey, square);
        let Some(choice) = self.pick(Query::on(Kind::Ceiling, storey), at) else { return };
        // A slab that stands in shows only its underside.
        let has_underside = choice.member.model(Level::Lod0).parts.iter().any(|part| part.aspect == Aspect::Back);
        let top = if has_underside { Owner::Nobody } else { Owner::Room(room) };
        self.lay(self.tile(choice, at, storey + 1, top).backed_by(Owner::Room(room)), storey + 1);
    }
}
