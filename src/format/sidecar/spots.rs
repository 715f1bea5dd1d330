//! A cell's gameplay points.

use glam::Vec3;

use super::RoomId;
use super::wire::Wire;

/// What a [`Spot`](crate::runtime::Spot) is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SpotKind {
    /// Clear floor where a character can start.
    Spawn,
    /// A place to put loot, such as a chest or a cupboard.
    Loot,
    /// A place to sleep, at the centre of a mattress.
    Bed,
    /// A place to sit, at the centre of a seat.
    Seat,
}

words!(SpotKind { Spawn = "spawn", Loot = "loot", Bed = "bed", Seat = "seat" });

impl Wire for SpotKind {
    fn write(&self, out: &mut Vec<u8>) {
        (*self as u8).write(out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        [Self::Spawn, Self::Loot, Self::Bed, Self::Seat].get(usize::from(u8::read(bytes)?)).copied()
    }
}

record! {
    /// A gameplay point, in the frame of its room's house.
    pub struct Spot {
        key: String,
        kind: SpotKind,
        room: RoomId,
        position: Vec3,
        facing: Vec3,
        /// The nearest point on the floor that a body can walk to.
        stand: Vec3,
    }
}
