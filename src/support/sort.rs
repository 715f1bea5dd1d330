//! Stable sorts that share one copy of the sorting code.
//!
//! The standard library compiles its whole sort again for each closure, about 8 KB of machine code a time. With a
//! hundred sorts, that is a tenth of the build. These sort a list of indices through one function pointer instead. A sort
//! in an inner loop should still use the standard one.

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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::plans::config(200))]

        #[test]
        fn it_gives_the_order_of_the_standard_stable_sort(keys in prop::collection::vec(0..12u8, 0..80)) {
            let mut items: Vec<(usize, u8)> = keys.into_iter().enumerate().collect();
            let mut expected = items.clone();
            expected.sort_by_key(|&(_, key)| key);
            items.stable_sort_by_key(|&(_, key)| key);
            prop_assert_eq!(items, expected);
        }
    }
}
