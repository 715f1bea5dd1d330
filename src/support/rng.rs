//! Random numbers that depend only on a seed, a purpose and a key that names a place.
//!
//! Each purpose of each house is a separate ChaCha stream, and each key is a position in that stream. So no draw
//! depends on which other draws were made.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::support::grid::{Edge, Square, Storey};

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// What a random number decides. Each variant's value selects a ChaCha stream, so changing a value changes every bake.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Look = 1,
    Stair = 2,
    Link = 3,
    Door = 4,
    Window = 5,
    Member = 6,
    Style = 7,
    Pane = 8,
    Sconce = 9,
    StreetDoor = 10,
    Decoration = 11,
    Room = 12,
    Loop = 13,
    Furniture = 14,
    Town = 15,
    Outdoors = 16,
}

/// Identifies one random draw: an FNV-1a hash of the numbers and names that say where in a house the draw applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RngKey {
    hash: u64,
    pub storey: Storey,
}

impl RngKey {
    /// The key of a draw for the whole house. All other keys are built from it.
    pub const HOUSE: Self = Self { hash: FNV_OFFSET_BASIS, storey: 0 };

    fn bytes(self, bytes: &[u8]) -> Self {
        let mix = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        Self { hash: bytes.iter().fold(self.hash, mix), ..self }
    }

    /// Mixes a number into the key.
    pub fn and(self, number: i32) -> Self {
        match u8::try_from(number) {
            // A small number's three high bytes are zero, and hashing a zero byte only multiplies by the prime.
            Ok(byte) => Self { hash: (self.hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME.wrapping_pow(4)), ..self },
            Err(_) => self.bytes(&number.to_le_bytes()),
        }
    }

    /// Mixes a name into the key. The byte 0xff, which UTF-8 never has, marks the name's end.
    pub fn named(self, name: &str) -> Self {
        self.bytes(name.as_bytes()).bytes(&[0xff])
    }

    pub fn square(storey: Storey, square: Square) -> Self {
        Self { storey, ..Self::HOUSE }.and(storey).and(square.x).and(square.z)
    }

    pub fn edge(storey: Storey, edge: Edge) -> Self {
        Self::square(storey, edge.square).and(edge.side as i32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed that a name hashes to. It has 32 bits, so that any JSON reader holds it exactly.
    pub fn of_name(name: &str) -> Self {
        Self(RngKey::HOUSE.named(name).hash >> 32)
    }

    /// A random number from 0 up to but not including 1, in steps of 2^-24.
    pub fn draw(self, purpose: Purpose, key: RngKey) -> f32 {
        let mut seed_bytes = [0; 32];
        seed_bytes[..8].copy_from_slice(&self.0.to_le_bytes());
        let mut stream = ChaCha8Rng::from_seed(seed_bytes);
        stream.set_stream(purpose as u64);
        stream.set_word_pos(u128::from(key.hash));
        (stream.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// The same random number as [`draw`](Self::draw), as an integer to sort by.
    pub fn rank(self, purpose: Purpose, key: RngKey) -> u32 {
        self.draw(purpose, key).to_bits()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_streams_are_pinned() {
        let draws = [
            Seed(7).draw(Purpose::Door, RngKey::HOUSE),
            Seed(7).draw(Purpose::Pane, RngKey::HOUSE),
            Seed(8).draw(Purpose::Door, RngKey::square(1, Square::new(2, -3))),
        ];
        assert_eq!(draws, [0.651_362_96, 0.178_562_7, 0.161_551_54]);
        assert_eq!(Seed::of_name("bakery"), Seed(1_938_836_656));
    }
}
