//! The handle of a street door.

/// An index into the street doors of the whole town.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DoorIndex(pub usize);
