//! The id by which a game refers to a door.

use super::CellId;

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// Identifies a door.
///
/// The id stays valid when the door's cell is unloaded, and when the town is baked again, for as long as the door's
/// house stays in the same cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DoorId {
    pub(super) cell: CellId,
    /// The FNV-1a hash of the door's key.
    hash: u64,
}

impl DoorId {
    /// The id as its cell and 64 bits, for passing it to another language or over a network.
    pub fn to_bits(self) -> (CellId, u64) {
        (self.cell, self.hash)
    }

    /// Unpacks an id that [`to_bits`](Self::to_bits) packed.
    pub fn from_bits(cell: CellId, hash: u64) -> Self {
        Self { cell, hash }
    }

    pub(super) fn new(cell: CellId, key: &str) -> Self {
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        Self { cell, hash: key.bytes().fold(FNV_OFFSET_BASIS, mix) }
    }
}
