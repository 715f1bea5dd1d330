//! What sight needs to know of the triangles that are drawn. Portals say where bodies and light are meant to pass;
//! these say where a kit's models let sight through, and where each triangle lies.

use glam::Vec3;

use super::validate::require;
use super::{IndexRange, RoomId, Sidecar};
use crate::format::shapes::Aabb;

record! {
    pub struct Vistas {
        /// From in each room.
        rooms: Vec<Vista>,
        houses: Vec<Outside>,
        /// In order of room.
        pieces: Vec<Piece>,
    }
}

record! {
    pub struct Outside {
        vista: Vista,
        /// Boxes that no line of sight enters but through one of the house's gaps.
        occluders: Vec<Aabb>,
    }
}

record! {
    /// What may show in a room besides its own pieces, or on the outside of a house.
    pub struct Vista {
        gaps: Vec<Gap>,
        guests: Vec<Guest>,
    }
}

record! {
    /// A box round a hole in a wall or a floor, as thick as they are.
    pub struct Gap {
        bounds: Aabb,
        /// The way that sight crosses it.
        onward: Vec3,
        to: RoomId,
        /// A second box, farther on, that sight must cross as well.
        throat: Option<Aabb>,
        /// None for a leaf that can be seen through.
        plug: Option<Plug>,
    }
}

record! {
    /// The leaf that closes a gap.
    pub struct Plug {
        /// An index into the doors.
        door: u32,
        /// A part of the shut leaf that is sure to be opaque.
        core: Option<Aabb>,
    }
}

record! {
    /// The part of a piece that reaches out of its own room.
    pub struct Guest {
        bounds: Aabb,
        /// On an outer wall: the way that one must look to see it.
        onward: Option<Vec3>,
        /// An index into the pieces.
        piece: u32,
    }
}

record! {
    /// Triangles of one room that lie together.
    pub struct Piece {
        room: RoomId,
        bounds: Aabb,
        range: IndexRange,
    }
}

impl Vistas {
    pub(super) fn validate(&self, cell: &Sidecar) -> Result<(), String> {
        let counts = (self.rooms.len(), self.houses.len());
        require(counts == (cell.rooms.len(), cell.houses.len()), "there is not one for each room and house")?;
        let mut outer_gaps = self.houses.iter().flat_map(|house| &house.vista.gaps);
        require(outer_gaps.all(|gap| gap.to != RoomId::OUTDOORS), "a gap leads from outdoors to outdoors")?;
        require(
            self.houses.iter().flat_map(|house| &house.occluders).all(|solid| !solid.is_empty()),
            "an occluder is misshapen",
        )?;
        for vista in self.rooms.iter().chain(self.houses.iter().map(|house| &house.vista)) {
            for gap in &vista.gaps {
                let boxes = [Some(gap.bounds), gap.throat, gap.plug.as_ref().and_then(|plug| plug.core)];
                require(
                    !boxes.into_iter().flatten().any(Aabb::is_empty) && gap.onward.is_normalized(),
                    "a gap is misshapen",
                )?;
                require(gap.to == RoomId::OUTDOORS || cell.room(gap.to).is_some(), "a gap leads to a missing room")?;
                let has_door = |plug: &Plug| (plug.door as usize) < cell.doors.len();
                require(gap.plug.as_ref().is_none_or(has_door), "a gap names a missing door")?;
            }
            let is_sound = |guest: &Guest| (guest.piece as usize) < self.pieces.len() && !guest.bounds.is_empty();
            require(vista.guests.iter().all(is_sound), "a guest is misshapen, or names a missing piece")?;
        }
        self.validate_pieces(cell)
    }

    /// Each room's pieces follow each other and fill its ranges.
    fn validate_pieces(&self, cell: &Sidecar) -> Result<(), String> {
        require(self.pieces.is_sorted_by_key(|piece| piece.room), "the pieces are out of order")?;
        let is_sound = |piece: &Piece| cell.room(piece.room).is_some() && !piece.bounds.is_empty();
        require(self.pieces.iter().all(is_sound), "a piece is misshapen, or in a missing room")?;
        let (mut pieces, mut left) = (self.pieces.iter().peekable(), Vec::new());
        for (room, ranges) in cell.ranges.iter().enumerate() {
            left.clone_from(ranges);
            while let Some(Piece { range, .. }) = pieces.next_if(|piece| piece.room.index() == room) {
                let own =
                    left.binary_search_by_key(&range.primitive, |left| left.primitive).ok().map(|own| &mut left[own]);
                let fits = |own: &&mut IndexRange| own.first == range.first && (1..=own.count).contains(&range.count);
                let own =
                    own.filter(|own| fits(own) && range.count % 3 == 0).ok_or("a piece is not in its room's range")?;
                (own.first, own.count) = (own.first + range.count, own.count - range.count);
            }
            require(left.iter().all(|left| left.count == 0), "some triangles are in no piece")?;
        }
        Ok(())
    }
}
