//! Slabs and ceilings.

use glam::Vec3;

use super::assembler::Assembler;
use super::stairs::Staircase;
use super::{GridPlace, Owner, Placement};
use crate::input::kit::{Aspect, Choice, Kind, Level, Query};
use crate::stages::layout::RoomIndex;
use crate::support::grid::{Side, Square, Storey};
use crate::support::tolerance::{SAME_SIZE, SLIVER_LENGTH};

impl<'k> Assembler<'_, 'k> {
    pub fn floors(&mut self, staircases: &[Staircase]) {
        for (&storey, floor) in &self.layout.floors {
            for (square, room) in floor.squares() {
                self.slab(storey, square, room, staircases);
                if !self.plan.massing.has(storey + 1, square) {
                    self.ceiling(storey, square, room);
                }
            }
        }
    }

    /// A slab, ceiling or deck that fills one square, at the floor height of `level`. It is trimmed to the square,
    /// because its side faces would flicker against the outside of the walls.
    pub fn tile(&self, choice: Choice<'k>, at: GridPlace, level: Storey, owner: Owner) -> Placement<'k> {
        let half = self.size.square / 2.0;
        let frame = self.frame(level, at.square.middle(), Side::South);
        Placement::new(choice, at, frame, owner).trimmed(Vec3::X, half).trimmed(Vec3::Z, half)
    }

    /// Places a tile with its collision. The tile is cut back into the outer walls of the storey under `level`, so that
    /// its edge does not show where those walls are recessed.
    pub fn lay(&mut self, mut tile: Placement<'k>, level: Storey) {
        self.collide_with(&tile);
        let square = tile.at.square;
        let is_indoors = tile.owner(Aspect::Front) != Owner::Shell;
        let inset = self.kit.wall_recess.max(if is_indoors { self.wall_core_depth } else { 0.0 });
        let is_over_wall = |side: &Side| level > 0 && self.plan.massing.is_outer(level - 1, square.edge(*side));
        if inset > SAME_SIZE {
            let reach = self.size.square / 2.0 - inset - SLIVER_LENGTH;
            for side in Side::ALL.into_iter().filter(is_over_wall) {
                tile = tile.keeping(side.outward() * reach, -side.outward());
            }
        }
        self.show(tile);
    }

    /// Lays the floor of one square. Over a flight, it lays only the parts round the well.
    fn slab(&mut self, storey: Storey, square: Square, room: RoomIndex, staircases: &[Staircase]) {
        let at = GridPlace::square(storey, square);
        let round_well = staircases.iter().find_map(|staircase| staircase.floor_in(storey, square));
        for cuts in round_well.unwrap_or(vec![Vec::new()]) {
            let Some(choice) = self.pick(Query::on(Kind::Slab, storey), at) else { return };
            let below = self.layout.room_at(storey - 1, square);
            self.lay(self.tile(choice, at, storey, Owner::Room(room)).backed_by(below.into()).cut(cuts), storey);
        }
    }

    fn ceiling(&mut self, storey: Storey, square: Square, room: RoomIndex) {
        let at = GridPlace::square(storey, square);
        let Some(choice) = self.pick(Query::on(Kind::Ceiling, storey), at) else { return };
        // A slab that stands in for a ceiling shows only its underside.
        let has_underside = choice.member.model(Level::Lod0).parts.iter().any(|part| part.aspect == Aspect::Back);
        let top = if has_underside { Owner::Nobody } else { Owner::Room(room) };
        self.lay(self.tile(choice, at, storey + 1, top).backed_by(Owner::Room(room)), storey + 1);
    }
}
