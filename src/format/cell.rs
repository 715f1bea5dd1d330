//! Cells, the squares in which the world is baked and streamed, and the distances at which their parts are drawn.

use std::fmt;

use glam::DVec3;

use crate::format::shapes::Point;

/// The length of a cell's side, in metres.
pub const CELL_SIZE: f64 = 64.0;

/// Identifies a cell: one of the squares in which the world is baked and streamed.
///
/// The cell that is written `i_j` has its minimum corner at x = 64 i, z = 64 j.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId {
    /// The cell's index along x.
    pub i: i8,
    /// The cell's index along z.
    pub j: i8,
}

impl CellId {
    /// The cell under a point, or `None` if the point is beyond the edge of the world.
    pub fn at(point: impl Point) -> Option<Self> {
        let DVec3 { x, z, .. } = point.to_dvec3();
        let index = |metres: f64| {
            let index = (metres / CELL_SIZE).floor();
            (-128.0..128.0).contains(&index).then_some(index as i8)
        };
        Some(Self { i: index(x)?, j: index(z)? })
    }

    /// The cell that lies this many cells along x and along z from this one, if it is in the world.
    pub(crate) fn offset(self, [along_x, along_z]: [i8; 2]) -> Option<Self> {
        Some(Self { i: self.i.checked_add(along_x)?, j: self.j.checked_add(along_z)? })
    }

    /// The cell's minimum corner, at height 0. Every position in the cell's files is relative to this point.
    pub fn origin(self) -> DVec3 {
        DVec3::new(f64::from(self.i) * CELL_SIZE, 0.0, f64::from(self.j) * CELL_SIZE)
    }
}

/// Writes the id as `i_j`, which is the name of the cell's folder.
impl fmt::Display for CellId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_{}", self.i, self.j)
    }
}

/// The draw distances of a cell's levels, doors, rooms and shadows, in metres from the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distances {
    /// The distances at which `lod0`, `lod1` and `lod2` end, measured horizontally to the cell's centre.
    pub levels: [f32; 3],
    /// The distance within which the leaf of a street door is drawn, measured to the door.
    pub street_doors: f32,
    /// The distance within which the leaf of a door between two rooms is drawn, measured to the door.
    pub inner_doors: f32,
    /// The distance within which a house's rooms are drawn, measured to the house. Rooms are never drawn past `lod0`.
    pub rooms: f32,
    /// The distance within which a cell casts shadows, measured horizontally to its centre. The level that is shown
    /// casts them.
    pub shadows: f32,
}

impl Default for Distances {
    fn default() -> Self {
        Self { levels: [64.0, 180.0, 320.0], street_doors: 64.0, inner_doors: 30.0, rooms: 128.0, shadows: 64.0 }
    }
}
