//! Disjoint sets, kept as a list in which each item has the index of its parent. A set's root is its own parent.

/// The root of an item's set. It halves the path on the way.
pub fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}
