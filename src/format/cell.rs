//! The tiles that the world is baked and streamed in.

use std::fmt;

use glam::DVec3;

use crate::format::shapes::Point;

/// The side of a cell, in metres.
pub const CELL_SIZE: f64 = 64.0;

/// Cell `i_j` starts at x = 64 i, z = 64 j.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId {
    /// Along x.
    pub i: i8,
    /// Along z.
    pub j: i8,
}

impl CellId {
    /// The cell under a point, or `None` beyond the edge of the world.
    pub fn at(point: impl Point) -> Option<Self> {
        let DVec3 { x, z, .. } = point.to_dvec3();
        let index = |metres: f64| Some((metres / CELL_SIZE).floor()).filter(|index| (-128.0..128.0).contains(index));
        Some(Self { i: index(x)? as i8, j: index(z)? as i8 })
    }

    /// Everything in the cell's files is relative to this point.
    pub fn origin(self) -> DVec3 {
        DVec3::new(f64::from(self.i) * CELL_SIZE, 0.0, f64::from(self.j) * CELL_SIZE)
    }
}

/// The name of the cell's folder.
impl fmt::Display for CellId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_{}", self.i, self.j)
    }
}

/// How far each level, each kind of door, rooms and shadows show, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distances {
    /// From the cell's middle to where `lod0`, `lod1` and `lod2` end.
    pub levels: [f32; 3],
    /// From the door.
    pub street_doors: f32,
    /// From the door.
    pub inner_doors: f32,
    /// From the house. They end with `lod0` in any case.
    pub rooms: f32,
    /// From the cell's middle, as the levels are. Whichever level shows casts them.
    pub shadows: f32,
}

impl Default for Distances {
    fn default() -> Self {
        Self { levels: [64.0, 180.0, 320.0], street_doors: 64.0, inner_doors: 30.0, rooms: 128.0, shadows: 64.0 }
    }
}
