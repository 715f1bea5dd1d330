//! A sorted map, a sorted set and a stable sort that are cheap to compile.
//!
//! The baker keeps its collections sorted, so that no hash order can reach the output. It has over a hundred kinds of
//! them. The standard B-tree and sort are compiled again for each kind, which would be a fifth of the baker's machine
//! code. These behave as the standard ones do, in far less code for each kind.

mod map;
mod set;
mod stable_sort;
#[cfg(test)]
mod tests;

pub use map::SortedMap;
pub use set::SortedSet;
pub use stable_sort::StableSort;
