//! Measures how far the terrain drops below y = 0, which is the highest ground under the house.

use crate::stages::site::Site;
use crate::support::grid::Edge;

/// The deepest drop of the ground under one outer wall, in metres.
pub fn drop_under_wall(site: &Site, edge: Edge, square_size: f32) -> f32 {
    let along = edge.side.next().direction() / 2.0;
    -site.lowest_ground((edge.middle() - along) * square_size, (edge.middle() + along) * square_size)
}

/// The deepest drop of the ground under any of the house's outer walls, in metres.
pub fn drop_under_house(site: &Site, square_size: f32) -> f32 {
    if site.terrain.is_none() {
        return 0.0;
    }
    site.plan.massing.outline_edges(0).map(|edge| drop_under_wall(site, edge, square_size)).fold(0.0, f32::max)
}
