//! Slabs and ceilings.

use glam::Vec3;

use super::assembler::{Assembler, jetty_side};
use super::stairs::Staircase;
use super::{GridPlace, Owner, Placement};
use crate::input::kit::{Aspect, Choice, Kind, Level, Query};
use crate::stages::layout::RoomIndex;
use crate::support::grid::{Side, Square, Storey};
use crate::support::tolerance::{SAME_SIZE, SLIVER_LENGTH};

impl<'k> Assembler<'_, 'k> {
    pub fn floors(&mut self, staircases: &[Staircase]) {
        let massing = self.massing;
        for (&storey, floor) in &self.layout.floors {
            for (square, room) in floor.squares() {
                if storey > 0 && !massing.is_void(storey, square) {
                    self.soffit(storey, square);
                }
                // A terrace's floor is the deck of its roof, and it has no ceiling.
                if massing.is_terrace(storey, square) {
                    continue;
                }
                if !massing.is_void(storey, square) {
                    self.slab(storey, square, room, staircases);
                }
                let is_under_terrace = massing.is_terrace(storey + 1, square) && massing.is_indoors(storey, square);
                if !massing.has(storey + 1, square) || is_under_terrace {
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

    /// How far a tile is cut back into the outer walls under it.
    fn inset(&self, tile: &Placement) -> f32 {
        let is_indoors = tile.owner(Aspect::Front) != Owner::Shell;
        let inset = self.kit.wall_recess.max(if is_indoors { self.wall_core_depth } else { 0.0 });
        if inset > SAME_SIZE { inset } else { 0.0 }
    }

    /// Places a tile with its collision. The tile is cut back into the outer walls of the storey under `level`, so that
    /// its edge does not show where those walls are recessed. It stays whole where the floor runs on over such a wall.
    pub fn lay(&mut self, mut tile: Placement<'k>, level: Storey) {
        self.collide_with(&tile);
        let square = tile.at.square;
        let inset = self.inset(&tile);
        let massing = self.massing;
        let is_over_wall = |&side: &Side| {
            let edge = square.edge(side);
            let runs_on =
                massing.is_jettied(level, edge) || (massing.has(level, square) && massing.has(level, edge.beyond()));
            level > 0 && massing.is_outer(level - 1, edge) && !runs_on
        };
        if inset > 0.0 {
            let reach = self.size.square / 2.0 - inset - SLIVER_LENGTH;
            for side in Side::ALL.into_iter().filter(is_over_wall) {
                tile = tile.keeping(side.outward() * reach, -side.outward());
            }
        }
        self.show(tile);
    }

    /// Carries a tile on to the front of its square's jetty, if it has one.
    pub fn lay_jetty_strip(&mut self, tile: &Placement<'k>, level: Storey) {
        let square = tile.at.square;
        let Some(whole) = self.jetty_strip(tile, level, square, 0.0) else { return };
        self.collide_with(&whole);
        // The underside of the lowest strip is outdoors, and has its own soffit.
        let is_lowest = self.jetty_starts(level, square);
        if let Some(strip) = self.jetty_strip(tile, level, square, self.inset(tile) + SLIVER_LENGTH) {
            self.show(if is_lowest { strip.backed_by(Owner::Nobody) } else { strip });
        }
    }

    /// Whether a square's jetty starts on this storey.
    pub fn jetty_starts(&self, storey: Storey, square: Square) -> bool {
        jetty_side(self.massing, storey, square).is_some() && jetty_side(self.massing, storey - 1, square).is_none()
    }

    /// Lays the floor of one square. Over a flight, it lays only the parts round the well.
    fn slab(&mut self, storey: Storey, square: Square, room: RoomIndex, staircases: &[Staircase]) {
        let at = GridPlace::square(storey, square);
        let round_well = staircases.iter().find_map(|staircase| staircase.floor_in(storey, square));
        let below = self.room_indoors(storey - 1, square);
        let mut whole = None;
        for cuts in round_well.unwrap_or(vec![Vec::new()]) {
            let Some(choice) = self.pick(Query::on(Kind::Slab, storey), at) else { return };
            let tile = whole.insert(self.tile(choice, at, storey, self.owner(room)).backed_by(below.into()));
            self.lay(tile.clone().cut(cuts), storey);
        }
        if let Some(tile) = whole {
            self.lay_jetty_strip(&tile, storey);
        }
    }

    /// A ceiling tile at the floor height of `level`, whose underside has this owner.
    fn ceiling_tile(&mut self, at: GridPlace, level: Storey, owner: Owner) -> Option<Placement<'k>> {
        let choice = self.pick(Query::on(Kind::Ceiling, at.storey), at)?;
        // A slab that stands in for a ceiling shows only its underside.
        let has_underside = choice.member.model(Level::Lod0).parts.iter().any(|part| part.aspect == Aspect::Back);
        let top = if has_underside { Owner::Nobody } else { owner };
        let mut tile = self.tile(choice, at, level, top).backed_by(owner);
        if choice.member.bounds.min.y > -SLIVER_LENGTH && self.massing.is_terrace(level, at.square) {
            // A ceiling with no depth would flicker against the deck, which lies in the same plane.
            tile.frame.origin.y -= SLIVER_LENGTH;
        }
        Some(if owner == Owner::Shell { tile.outdoors_until(Level::Lod2) } else { tile })
    }

    fn ceiling(&mut self, storey: Storey, square: Square, room: RoomIndex) {
        let Some(tile) = self.ceiling_tile(GridPlace::square(storey, square), storey + 1, self.owner(room)) else {
            return;
        };
        if self.underside(storey, square).is_empty() {
            self.lay_jetty_strip(&tile, storey + 1);
            self.lay(tile, storey + 1);
        } else {
            self.line_roof(tile, storey, square);
        }
    }

    /// Covers the parts of a floor's underside that are seen from the street: over an arch or a porch, and under a jetty.
    fn soffit(&mut self, storey: Storey, square: Square) {
        let is_exposed = !self.massing.is_indoors(storey - 1, square);
        let starts_jetty = self.jetty_starts(storey, square);
        if !is_exposed && !starts_jetty {
            return;
        }
        let Some(mut tile) = self.ceiling_tile(GridPlace::square(storey - 1, square), storey, Owner::Shell) else {
            return;
        };
        // The soffit hangs clear of the slab, whose own underside may be drawn.
        tile.frame.origin.y -= SLIVER_LENGTH;
        if let Some(strip) = self.jetty_strip(&tile, storey, square, SLIVER_LENGTH).filter(|_| starts_jetty) {
            self.show(strip);
        }
        if is_exposed {
            self.put(tile);
        }
    }
}
