//! A sorted map, a sorted set and a stable sort that are cheap to compile.
//!
//! The baker keeps its collections sorted, so that no hash order can reach the output. It has over a hundred kinds of
//! them. The standard B-tree and sort are compiled again for each kind, which came to a quarter of the baker's machine
//! code and of its build time. These behave as the standard ones do, in a tenth of the code for each kind.

mod map;
mod set;
mod stable_sort;
#[cfg(test)]
mod tests;

pub use map::SortedMap;
pub use set::SortedSet;
pub use stable_sort::StableSort;
