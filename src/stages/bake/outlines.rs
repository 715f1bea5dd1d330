//! A house's outlines as seen from above, each as rings of x and z in the house's frame.

use glam::Vec2;

use crate::input::kit::Dimensions;
use crate::input::plan::Massing;
use crate::support::grid::{self, Rect, Square};
use crate::support::sorted::SortedSet;

/// The outline of some squares.
pub fn outline(squares: impl Iterator<Item = Square>, square_size: f32) -> Vec<Vec<Vec2>> {
    rings(&squares.collect(), |corner| corner * square_size)
}

/// The outline of all that a house covers, with its jetties.
pub fn cover(massing: &Massing, size: Dimensions) -> Vec<Vec<Vec2>> {
    if massing.wings().iter().all(|wing| wing.jetty.is_none()) {
        return outline(massing.cover(), size.square);
    }
    // Each square is cut into three parts on each axis. The outer two are as wide as a jetty.
    let parts = |square: Square| Rect {
        min: Square::new(3 * square.x, 3 * square.z),
        max: Square::new(3 * square.x + 2, 3 * square.z + 2),
    };
    let mut covered = SortedSet::from_iter(massing.cover().flat_map(|square| parts(square).squares()));
    for edge in
        massing.cover().flat_map(Square::edges).filter(|&edge| massing.is_jettied(massing.storeys(edge.square), edge))
    {
        covered.extend(parts(edge.square).row_beyond(edge.side).squares());
    }
    let offsets = [0.0, size.jetty(), size.square - size.jetty()];
    rings(&covered, |corner| {
        corner.map(|part| (part / 3.0).floor() * size.square + offsets[part.rem_euclid(3.0) as usize])
    })
}

fn rings(squares: &SortedSet<Square>, in_metres: impl Fn(Vec2) -> Vec2) -> Vec<Vec<Vec2>> {
    grid::outline(squares).into_iter().map(|ring| ring.into_iter().map(&in_metres).collect()).collect()
}
