//! The binary encoding of each value: little-endian, field after field, with no padding.

use glam::{Quat, Vec2, Vec3};

use super::{Bsp, Child, Flags, RoomId, SolidList, Split};
use crate::format::cell::{CellId, Distances};
use crate::format::shapes::{Aabb, Cuboid, Frame, Plane};

/// The largest magnitude of an `f32` in a file. Larger ones are refused, so that the runtime's arithmetic cannot
/// overflow.
const MAX_MAGNITUDE: f32 = 1e6;

/// A value that can be written to a binary file, and read back.
pub trait Wire: Sized {
    fn write(&self, out: &mut Vec<u8>);
    /// Reads a value from the front of `bytes`, and advances past it. Returns `None` if the bytes run out or are
    /// invalid.
    ///
    /// Small values and records are inlined, so that a list of them is read in one loop with no calls.
    fn read(bytes: &mut &[u8]) -> Option<Self>;
}

/// Implements `Wire` for a struct, by storing the listed fields in order.
macro_rules! fields {
    ($name:ty { $($field:tt),+ }) => {
        impl $crate::format::sidecar::wire::Wire for $name {
            fn write(&self, out: &mut Vec<u8>) {
                $($crate::format::sidecar::wire::Wire::write(&self.$field, out);)+
            }

            #[inline(always)]
            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::format::sidecar::wire::Wire::read(bytes)?),+ })
            }
        }
    };
}

/// Declares a struct whose fields are stored in the order given.
macro_rules! record {
    ($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)+ }

        fields!($name { $($field),+ });
    };
}

/// Implements `Wire` for `$name` by storing it as a `$stored`. `$to` converts to that type, and `$from` converts back,
/// or returns `None` for an invalid value.
macro_rules! stored_as {
    ($name:ty, $stored:ty, $to:expr, $from:expr) => {
        impl Wire for $name {
            fn write(&self, out: &mut Vec<u8>) {
                <$stored>::write(&$to(*self), out);
            }

            #[inline(always)]
            fn read(bytes: &mut &[u8]) -> Option<Self> {
                $from(<$stored>::read(bytes)?)
            }
        }
    };
}

macro_rules! integers {
    ($($name:ty),+) => {$(
        impl Wire for $name {
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }

            #[inline(always)]
            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self::from_le_bytes(bytes.split_off(..size_of::<Self>())?.try_into().ok()?))
            }
        }
    )+};
}

integers!(u8, i8, u16, i16, u32, i32);
// Adding zero turns -0 into +0, so that equal numbers have equal bytes.
stored_as!(f32, u32, |value: f32| (value + 0.0).to_bits(), |bits| {
    let value = f32::from_bits(bits);
    (value.abs() <= MAX_MAGNITUDE).then_some(value)
});
stored_as!(bool, u8, u8::from, |byte| (byte < 2).then_some(byte == 1));
stored_as!(Quat, [f32; 4], Into::into, |parts| Some(Quat::from_array(parts)));
stored_as!(
    Child,
    i32,
    |child| match child {
        Child::Split(index) => index as i32,
        Child::Leaf(index) => !(index as i32),
    },
    |value: i32| Some(if value < 0 { Child::Leaf(!value as u32) } else { Child::Split(value as u32) })
);
fields!(Vec2 { x, y });
fields!(Vec3 { x, y, z });
fields!(Aabb { min, max });
fields!(Cuboid { center, half, rotation });
fields!(Frame { origin, sin, cos });
fields!(Plane { normal, offset });
fields!(Split { plane, front, back });
fields!(Bsp<bool> { splits, leaves });
fields!(Bsp<SolidList> { splits, leaves });
fields!(CellId { i, j });
fields!(Distances { levels, street_doors, inner_doors, rooms, shadows });
fields!(RoomId { 0 });
fields!(Flags { 0 });

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    fn write(&self, out: &mut Vec<u8>) {
        for item in self {
            item.write(out);
        }
    }

    #[inline(always)]
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::read(bytes)?;
        }
        Some(items)
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u32).write(out);
        for item in self {
            item.write(out);
        }
    }

    /// Reads a list. It reserves no more memory than there are bytes left, so a damaged count cannot exhaust memory.
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        // Read from a copy of the slice, which the compiler can keep in registers.
        let mut rest = *bytes;
        let count = u32::read(&mut rest)? as usize;
        let mut items = Self::with_capacity(count.min(rest.len() / size_of::<T>()));
        for _ in 0..count {
            items.push(T::read(&mut rest)?);
        }
        *bytes = rest;
        Some(items)
    }
}

impl Wire for SolidList {
    fn write(&self, out: &mut Vec<u8>) {
        self.to_vec().write(out);
    }

    #[inline(always)]
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let length = (u32::read(bytes)? as usize).checked_mul(size_of::<u32>())?;
        Some(bytes.split_off(..length)?.as_chunks().0.iter().map(|&index| u32::from_le_bytes(index)).collect())
    }
}

impl<T: Wire> Wire for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.is_some().write(out);
        if let Some(value) = self {
            value.write(out);
        }
    }

    #[inline(always)]
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        if bool::read(bytes)? { T::read(bytes).map(Some) } else { Some(None) }
    }
}

impl Wire for String {
    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u32).write(out);
        out.extend(self.as_bytes());
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let length = u32::read(bytes)? as usize;
        Self::from_utf8(bytes.split_off(..length)?.to_vec()).ok()
    }
}
