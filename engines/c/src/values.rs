//! The small values that many functions share.

use std::ffi::c_char;

use housegen::runtime::{CellId, DQuat, DVec3, DoorId, Location};

use crate::pointers;
use crate::status::{Error, HgStatus, Result};

/// A position or a direction.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HgVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A rotation, as a unit quaternion.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgQuat {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

/// A box along the world's axes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgBounds {
    pub min: HgVec3,
    pub max: HgVec3,
}

/// UTF-8 text of `length` bytes, with no terminator. Print it with `"%.*s"`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgString {
    pub data: *const c_char,
    pub length: usize,
}

/// A cell or a ground tile. The one in the folder `i_j` has its least corner at x = 64 i, z = 64 j. Each index is from -128 to 127.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HgCell {
    pub i: i32,
    pub j: i32,
}

/// A room. It is null outdoors. It can change when the town is baked again, so save the room's key instead.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HgRoomId {
    pub bits: u32,
}

/// A door. It is null if `cell` is 0. It stays valid when the door's cell is unloaded, and when the town is baked again.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HgDoorId {
    pub cell: u32,
    pub hash_low: u32,
    pub hash_high: u32,
}

/// Is set in the `cell` of every door id but the null one.
const HAS_CELL: u32 = 1 << 16;

impl From<DVec3> for HgVec3 {
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

impl HgVec3 {
    pub(crate) fn point(self) -> DVec3 {
        DVec3::new(self.x, self.y, self.z)
    }

    /// The vector that is called `name`, unless a part of it is NaN or infinite.
    #[inline]
    pub(crate) fn finite(self, name: &str) -> Result<DVec3> {
        if self.point().is_finite() { Ok(self.point()) } else { Err(not_finite(name, "have a finite x, y and z")) }
    }
}

/// The number that is called `name`, unless it is NaN or infinite.
#[inline]
pub(crate) fn finite(number: f64, name: &str) -> Result<f64> {
    if number.is_finite() { Ok(number) } else { Err(not_finite(name, "be a finite number")) }
}

#[cold]
fn not_finite(name: &str, rule: &str) -> Error {
    Error::new(HgStatus::BadArgument, format!("`{name}` must {rule}"))
}

impl From<DQuat> for HgQuat {
    fn from(rotation: DQuat) -> Self {
        let [x, y, z, w] = rotation.to_array();
        Self { x, y, z, w }
    }
}

impl From<&str> for HgString {
    fn from(text: &str) -> Self {
        Self { data: text.as_ptr().cast(), length: text.len() }
    }
}

impl HgString {
    /// The text of the argument that is called `name`.
    pub(crate) unsafe fn text<'a>(self, name: &str) -> Result<&'a str> {
        let bytes = unsafe { pointers::slice(self.data.cast::<u8>(), self.length, name) }?;
        str::from_utf8(bytes).map_err(|_| Error::new(HgStatus::BadArgument, format!("`{name}` is not UTF-8")))
    }
}

impl From<CellId> for HgCell {
    fn from(CellId { i, j }: CellId) -> Self {
        Self { i: i.into(), j: j.into() }
    }
}

impl HgCell {
    pub(crate) fn id(self) -> Result<CellId> {
        match (self.i.try_into(), self.j.try_into()) {
            (Ok(i), Ok(j)) => Ok(CellId { i, j }),
            _ => Err(Error::new(HgStatus::BadArgument, format!("the cell {}_{} is beyond the world", self.i, self.j))),
        }
    }
}

impl From<Location> for HgRoomId {
    fn from(location: Location) -> Self {
        Self { bits: if location.is_outdoors() { 0 } else { location.to_bits() } }
    }
}

impl From<DoorId> for HgDoorId {
    fn from(door: DoorId) -> Self {
        let (CellId { i, j }, hash) = door.to_bits();
        let cell = u16::from_be_bytes([i, j].map(i8::cast_unsigned));
        Self { cell: HAS_CELL | u32::from(cell), hash_low: hash as u32, hash_high: (hash >> 32) as u32 }
    }
}

impl HgDoorId {
    pub(crate) fn id(self) -> Result<DoorId> {
        if self.cell & HAS_CELL == 0 {
            return Err(Error::new(HgStatus::NotLoaded, "the id of the door is null"));
        }
        let [i, j] = (self.cell as u16).to_be_bytes().map(u8::cast_signed);
        Ok(DoorId::from_bits(CellId { i, j }, u64::from(self.hash_high) << 32 | u64::from(self.hash_low)))
    }
}
