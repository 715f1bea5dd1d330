//! Reads and writes through a caller's pointers, any of which may be null.

use std::mem::MaybeUninit;

use crate::status::{Error, HgStatus, Result};

#[cold]
fn null(name: &str) -> Error {
    Error::new(HgStatus::NullPointer, format!("`{name}` is null"))
}

/// The pointer that is called `name`, unless it is null.
#[inline]
pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

/// A caller's array, which may be null if it is empty.
#[inline]
pub unsafe fn slice<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if items.is_null() => Err(null(name)),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Error::new(HgStatus::BadArgument, format!("`{name}` cannot have {count} items")))
        }
        // SAFETY: the caller promises that there are `count` items.
        _ => Ok(unsafe { std::slice::from_raw_parts(items, count) }),
    }
}

/// A caller's buffer for a list, and the place for the list's length.
pub struct List<'a, T> {
    buffer: *mut T,
    capacity: usize,
    count: &'a mut MaybeUninit<usize>,
}

impl<'a, T> List<'a, T> {
    pub unsafe fn new(buffer: *mut T, capacity: usize, count: Option<&'a mut MaybeUninit<usize>>) -> Result<Self> {
        if buffer.is_null() && capacity > 0 {
            return Err(null("buffer"));
        }
        Ok(Self { buffer, capacity, count: required(count, "count")? })
    }

    pub fn fill(self, items: impl IntoIterator<Item = T>) -> Result {
        let mut count = 0;
        for item in items {
            if count < self.capacity {
                // SAFETY: the caller of `new` promised room for `capacity` items.
                unsafe { self.buffer.add(count).write(item) };
            }
            count += 1;
        }
        self.count.write(count);
        if count > self.capacity {
            let message = format!("the list has {count} items, but the buffer holds {}", self.capacity);
            return Err(Error::new(HgStatus::BufferTooSmall, message));
        }
        Ok(())
    }
}
