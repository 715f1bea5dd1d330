//! Parallel maps on rayon's current pool, whose results keep the order of their items.
//!
//! Use these rather than rayon's iterators, which compile their whole scheduler again for each closure. Here one copy
//! serves every caller. Each item costs an uncontended lock, so an item should be a mesh or a row, not a pixel.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::support::fault::Fault;

/// Calls a function once with each index below a count, in any order and on any threads.
type Schedule = fn(usize, &(dyn Fn(usize) + Sync));

/// Locks a mutex even if a thread has panicked while it held it, since that panic is the one to report.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `work` on every item, in parallel.
pub fn map<I: Send, T: Send>(items: impl IntoIterator<Item = I>, work: impl Fn(I) -> T + Sync) -> Vec<T> {
    map_scheduled(items.into_iter().collect(), &work, by_stealing)
}

/// Calls `work` on every item, in parallel, and gives the error of the first item that has one.
pub fn try_map<I: Send, T: Send, E: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    map(items, work).into_iter().collect()
}

/// Does what [`map`] does, and adds each item's faults to `faults` in the order of the items.
pub fn with_faults<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    faults: &mut Vec<Fault>,
    work: impl Fn(I, &mut Vec<Fault>) -> T + Sync,
) -> Vec<T> {
    let done = map(items, |item| {
        let mut found = Vec::new();
        (work(item, &mut found), found)
    });
    let mut results = Vec::with_capacity(done.len());
    for (result, mut found) in done {
        results.push(result);
        faults.append(&mut found);
    }
    results
}

/// Does what [`try_map`] does, for items that each need much memory, such as cells. No more items are under way than
/// there are threads, and none is started after an error.
pub fn streamed<I: Sync, T: Send, E: Send>(items: &[I], work: impl Fn(&I) -> Result<T, E> + Sync) -> Result<Vec<T>, E> {
    let has_failed = AtomicBool::new(false);
    let unless_failed = |item| {
        if has_failed.load(Ordering::Relaxed) {
            return None;
        }
        Some(work(item).inspect_err(|_| has_failed.store(true, Ordering::Relaxed)))
    };
    map_scheduled(items.iter().collect(), &unless_failed, one_per_thread).into_iter().flatten().collect()
}

fn map_scheduled<I: Send, T: Send>(items: Vec<I>, work: &(dyn Fn(I) -> T + Sync), schedule: Schedule) -> Vec<T> {
    let slots: Vec<Mutex<(Option<I>, Option<T>)>> =
        items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    schedule(slots.len(), &|index| {
        let (item, result) = &mut *lock(&slots[index]);
        *result = item.take().map(work);
    });
    let mut results = Vec::with_capacity(slots.len());
    for slot in slots {
        let (_, result) = slot.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.push(result.expect("every index was scheduled"));
    }
    results
}

fn by_stealing(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(work);
}

/// Each thread takes the next index when it has finished its last. Under work stealing, a thread that waits for a part of
/// its own item would start another item, and then another.
fn one_per_thread(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    by_stealing(rayon::current_num_threads(), &|_| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.take_while(|&index| index < count).for_each(work);
    });
}
