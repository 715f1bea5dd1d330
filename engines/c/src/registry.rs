//! Owns the objects that C refers to by id, so that a stale id is an error and not a dangling pointer.

use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use crate::status::{Error, HgStatus, Result};

/// Slots are made in pages that never move, so finding one takes no lock.
const PAGE_SIZE: usize = 256;
const PAGE_COUNT: usize = 256;

/// An id has a slot's index in its low half, and that slot's generation in its high half. Generations start at 1.
pub struct Registry<T> {
    /// What the objects are called in messages.
    noun: &'static str,
    pages: [OnceLock<Page<T>>; PAGE_COUNT],
    unused: Mutex<Unused>,
}

type Page<T> = Box<[RwLock<Slot<T>>]>;

struct Slot<T> {
    generation: u16,
    value: Option<T>,
}

struct Unused {
    /// The index of the first slot that has never been used.
    next: usize,
    freed: Vec<usize>,
}

impl<T> Registry<T> {
    pub const fn new(noun: &'static str) -> Self {
        Self {
            noun,
            pages: [const { OnceLock::new() }; PAGE_COUNT],
            unused: Mutex::new(Unused { next: 0, freed: Vec::new() }),
        }
    }

    pub fn insert(&self, value: T) -> Result<u32> {
        let index = self.take_index()?;
        let new_page = || (0..PAGE_SIZE).map(|_| RwLock::new(Slot { generation: 0, value: None })).collect();
        let page = self.pages[index / PAGE_SIZE].get_or_init(new_page);
        let mut slot = page[index % PAGE_SIZE].write().unwrap_or_else(PoisonError::into_inner);
        *slot = Slot { generation: slot.generation + 1, value: Some(value) };
        Ok(u32::from(slot.generation) << 16 | index as u32)
    }

    fn take_index(&self) -> Result<usize> {
        let mut unused = self.unused.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = unused.freed.pop() {
            return Ok(index);
        }
        if unused.next == PAGE_COUNT * PAGE_SIZE {
            return Err(Error::new(HgStatus::TooMany, format!("there is no room for another {}", self.noun)));
        }
        unused.next += 1;
        Ok(unused.next - 1)
    }

    pub fn remove(&self, id: u32) -> Result {
        let (lock, generation) = self.slot(id)?;
        let mut slot = lock.write().unwrap_or_else(PoisonError::into_inner);
        if slot.generation != generation || slot.value.take().is_none() {
            return Err(self.stale(id));
        }
        // A slot whose generations have run out is left empty for good, so that no id is ever reused.
        if generation < u16::MAX {
            self.unused.lock().unwrap_or_else(PoisonError::into_inner).freed.push(usize::from(id as u16));
        }
        Ok(())
    }

    #[inline]
    pub fn read<R>(&self, id: u32, using: impl FnOnce(&T) -> Result<R>) -> Result<R> {
        let (lock, generation) = self.slot(id)?;
        let slot = lock.read().unwrap_or_else(PoisonError::into_inner);
        using(slot.value.as_ref().filter(|_| slot.generation == generation).ok_or_else(|| self.stale(id))?)
    }

    #[inline]
    pub fn write<R>(&self, id: u32, using: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let (lock, generation) = self.slot(id)?;
        let mut slot = lock.write().unwrap_or_else(PoisonError::into_inner);
        let is_current = slot.generation == generation;
        using(slot.value.as_mut().filter(|_| is_current).ok_or_else(|| self.stale(id))?)
    }

    /// The slot that an id names, and the generation that the id has.
    #[inline]
    fn slot(&self, id: u32) -> Result<(&RwLock<Slot<T>>, u16)> {
        let index = usize::from(id as u16);
        let page = self.pages[index / PAGE_SIZE].get().ok_or_else(|| self.stale(id))?;
        Ok((&page[index % PAGE_SIZE], (id >> 16) as u16))
    }

    #[cold]
    fn stale(&self, id: u32) -> Error {
        let why = if id == 0 { "is null" } else { "is stale: it was destroyed, or never made" };
        Error::new(HgStatus::StaleId, format!("the id of the {} {why}", self.noun))
    }
}
