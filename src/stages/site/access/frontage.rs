//! Collects what each house's assembly needs to know about the street: its steps, and the walls to keep bare.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::door_index::DoorIndex;
use super::flights::Flight;
use super::stoop::Stoop;
use super::streets::{HouseObstacles, Streets};
use crate::support::geometry::{Extent, Patch, metres, millimetres};
use crate::support::grid::Edge;
use crate::support::outdoors::ObstacleId;
use crate::support::parallel;
use crate::support::sorted::{SortedMap, SortedSet};
use crate::support::tolerance::TILE_CLEARANCE;

/// How many places are tried along the way out from a stoop, to find how far the ground is free.
const EXIT_TRIES: u8 = 8;
/// The free ground that must lie beyond a stoop's best exit for that to be used, in metres. People pass by there.
const PASSING_ROOM: f32 = 0.3;
/// How far short of its exit a door's lane of the navigation mesh ends, in metres. One more polygon then reaches the
/// street edge.
pub const LANE_SHORTFALL: f32 = 0.025;
/// The ends of a street edge, in metres to the side of the exit. The first pair that suits is taken.
const STREET_EDGE_SPANS: [[f32; 2]; 5] =
    [[-0.15, 0.15], [-0.15, -0.025], [0.025, 0.15], [-0.15, -0.075], [0.075, 0.15]];
/// The distances beyond the exit at which a street edge may lie, in metres.
const STREET_EDGE_OFFSETS: [f32; 3] = [0.0, 0.05, 0.1];

/// The way from one street door down to the ground.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Approach {
    /// The door's flight of steps, or `None` if its doorstep is enough.
    pub flight: Option<Flight>,
    /// Where a body stands in the street, in the house's frame.
    pub exit: Vec2,
    /// The direction in which a body leaves the doorstep or the steps, in the house's frame.
    pub outward: Vec2,
    /// The ends of the edge that the house's navigation mesh shares with the ground's, in the house's frame. It lies
    /// across the way at the exit, and within one ground tile.
    pub street_edge: [Vec2; 2],
}

/// What one house must build, and must leave clear, so that the streets can be walked.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Frontage {
    /// The approach to each street door, by the wall that the door is in.
    pub approaches: SortedMap<Edge, Approach>,
    /// The walls of the ground floor where a solid decoration could block the way past the house.
    pub crowded: SortedSet<Edge>,
}

/// The frontage of each house, in the order of the sites.
pub fn of_houses(streets: &mut Streets) -> Vec<Frontage> {
    let with_crowded_walls = |house| Frontage { crowded: crowded_walls(streets, house), approaches: SortedMap::new() };
    let mut frontages: Vec<Frontage> = parallel::map(0..streets.sites.len(), with_crowded_walls);
    for (house, frontage) in frontages.iter_mut().enumerate() {
        for door in streets.doors_of(house) {
            frontage.approaches.insert(streets.door(door).wall, approach(streets, door));
        }
    }
    frontages
}

fn approach(streets: &mut Streets, door: DoorIndex) -> Approach {
    let site = streets.site_of(door);
    let wall = streets.door(door).wall;
    // A door with no room for steps is an error, but its house is still baked, with a doorstep.
    let Stoop { flight, nearest_exit, best_exit, .. } =
        streets.door(door).stoop.clone().unwrap_or_else(|| Stoop::new(site, wall, None, &streets.envelope));
    let outward = flight.map_or(wall.side.direction(), |flight| flight.frame.turn(Vec3::Z).xz());
    let mut is_free = |point: Vec2| streets.is_free(site.to_world(point));

    // In an alley, the exit keeps to the door's side of the free ground, and leaves the rest for passing by.
    let farthest = best_exit + outward * PASSING_ROOM;
    let tries = (0..=EXIT_TRIES).map(|step| nearest_exit.lerp(farthest, f32::from(step) / f32::from(EXIT_TRIES)));
    let exit = match tries.enumerate().take_while(|&(_, point)| is_free(point)).last() {
        Some((step, last)) if step < EXIT_TRIES.into() => {
            nearest_exit.move_towards(best_exit, nearest_exit.distance(last) / 3.0)
        }
        _ => best_exit,
    };

    let is_in_one_tile = |ends: &[Vec2; 2]| {
        Extent::around(ends.map(|end| site.to_world(end))).grown(TILE_CLEARANCE).cells().count() == 1
    };
    let candidates = STREET_EDGE_OFFSETS
        .iter()
        .flat_map(|&offset| STREET_EDGE_SPANS.map(|span| street_edge(exit + outward * offset, outward, span)));
    let mut in_one_tile = candidates.filter(is_in_one_tile).peekable();
    let fallback = in_one_tile.peek().copied().unwrap_or(street_edge(exit, outward, STREET_EDGE_SPANS[0]));
    let street_edge = in_one_tile.find(|ends| ends.iter().all(|&end| is_free(end))).unwrap_or(fallback);
    Approach { flight, exit, outward, street_edge }
}

/// An edge across the way at `exit` or just beyond it, whose ends lie on the grid of the house's navigation mesh.
fn street_edge(exit: Vec2, outward: Vec2, span: [f32; 2]) -> [Vec2; 2] {
    let point = Patch::between(exit, exit);
    let around = point.snapped_outward();
    let beyond = metres(if outward.element_sum() > 0.0 { around.max } else { around.min });
    let middle = beyond * outward.abs() + metres(point.snapped().min) * outward.perp().abs();
    span.map(|aside| metres(millimetres(middle + outward.perp() * aside)))
}

/// The walls of a house where a decoration, with another across the way from it, would leave a body no room to pass.
fn crowded_walls(streets: &Streets, house: usize) -> SortedSet<Edge> {
    let site = streets.sites[house];
    let envelope = &streets.envelope;
    if envelope.decoration <= envelope.wall {
        return SortedSet::new();
    }
    let HouseObstacles { blocks, all } = &streets.house_obstacles[house];
    let half_square = envelope.size.square / 2.0;
    // The way past a decoration must have room for the body and for a decoration on the other side.
    let needed = 2.0 * envelope.margin() + envelope.decoration;
    let is_crowded = |&wall: &Edge| {
        let has_obstacle_in_front = |half_width: f32, counts: &dyn Fn(ObstacleId) -> bool| {
            let corners =
                [Vec2::new(-half_width, envelope.decoration), Vec2::new(half_width, envelope.decoration + needed)];
            site.outline(envelope.wall_frame(wall), corners).is_some_and(|area| {
                streets.obstacles().within(area.extent()).any(|(id, obstacle)| counts(id) && obstacle.overlaps(&area))
            })
        };
        // A wing of the same house counts only if it faces the wall. A wing beside the wall makes a nook, not an alley.
        has_obstacle_in_front(half_square + needed, &|id| !all.contains(&id))
            || has_obstacle_in_front(half_square / 2.0, &|id| blocks.contains(&id))
    };
    site.plan.massing.outer_edges(0).filter(|wall| !site.blind.contains(wall)).filter(is_crowded).collect()
}
