//! Stable sorts that share one copy of the sorting code: they sort a list of indices through a function pointer.
//! A sort in an inner loop should use the standard one instead.

use std::cmp::Ordering;

/// The results are those of `sort_by` and `sort_by_key`.
pub trait StableSort<T> {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn stable_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.stable_sort_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> StableSort<T> for [T] {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps_that_sort(self.len(), &|a, b| compare(&self[a], &self[b]));
        for (place, other) in swaps.into_iter().enumerate() {
            self.swap(place, other);
        }
    }
}

/// For each place in turn, the place to swap it with. `compare` takes the indices of two items, before any swap.
#[inline(never)]
fn swaps_that_sort(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..len).collect();
    order.sort_by(|&a, &b| compare(a, b));
    for place in 0..len {
        // An item that started before this place has been swapped away already, so follow it to where it is now.
        let mut source = order[place];
        while source < place {
            source = order[source];
        }
        order[place] = source;
    }
    order
}
