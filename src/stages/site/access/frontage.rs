//! Collects what each house's assembly needs to know about the street: its steps, and the walls to keep bare.

use glam::Vec2;

use super::door_index::DoorIndex;
use super::flights::Flight;
use super::stoop::Stoop;
use super::streets::{HouseObstacles, Streets};
use crate::support::grid::Edge;
use crate::support::outdoors::ObstacleId;
use crate::support::parallel;
use crate::support::sorted::{SortedMap, SortedSet};

/// How many places are tried between a stoop's nearest exit and its best, when the best is not free.
const EXIT_TRIES: u8 = 8;

/// The way from one street door down to the ground.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Approach {
    /// The door's flight of steps, or `None` if its doorstep is enough.
    pub flight: Option<Flight>,
    /// Where a body stands in the street, in the house's frame.
    pub exit: Vec2,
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
    let Some(Stoop { flight, nearest_exit, best_exit, .. }) = streets.door(door).stoop else {
        // A door with no room for steps is an error, but its house is still baked, with a doorstep.
        let doorstep = Stoop::new(site, streets.door(door).wall, None, &streets.envelope);
        return Approach { flight: None, exit: doorstep.best_exit };
    };
    // The exit is as near to the best place as the free ground allows.
    let mut is_free = |point: &Vec2| streets.is_free(site.to_world(*point));
    if is_free(&nearest_exit) && is_free(&best_exit) {
        return Approach { flight, exit: best_exit };
    }
    let tries = (0..EXIT_TRIES).map(|step| nearest_exit.lerp(best_exit, f32::from(step) / f32::from(EXIT_TRIES)));
    Approach { flight, exit: tries.take_while(is_free).last().unwrap_or(best_exit) }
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
