//! Parallel maps whose results keep the order of their items.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::support::fault::Fault;

/// The faults too are in the items' order.
pub fn with_faults<I: IntoParallelIterator, T: Send>(
    items: I,
    faults: &mut Vec<Fault>,
    work: impl Fn(I::Item, &mut Vec<Fault>) -> T + Sync + Send,
) -> Vec<T> {
    let (done, found): (Vec<T>, Vec<Vec<Fault>>) = items
        .into_par_iter()
        .map(|item| {
            let mut found = Vec::new();
            (work(item, &mut found), found)
        })
        .unzip();
    faults.extend(found.into_iter().flatten());
    done
}

/// With no more items under way than there are threads. A thread that waits for its own item's
/// parts would else start another, and another.
pub fn streamed<I: Sync, T: Send, E: Send>(items: &[I], work: impl Fn(&I) -> Result<T, E> + Sync) -> Result<Vec<T>, E> {
    let next = AtomicUsize::new(0);
    let worker = |_| {
        let turns =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&turn| turn < items.len());
        let done: Result<Vec<_>, E> = turns.map(|turn| Ok((turn, work(&items[turn])?))).collect();
        done.inspect_err(|_| next.store(items.len(), Ordering::Relaxed))
    };
    let shares: Vec<_> = (0..rayon::current_num_threads()).into_par_iter().map(worker).collect::<Result<_, E>>()?;
    Ok(shares.into_iter().flatten().collect::<BTreeMap<_, _>>().into_values().collect())
}
