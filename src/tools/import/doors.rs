//! Where an imported house's door may go: on a free wall, toward the nearest road.

use glam::DVec2;

use super::projection::REACH;
use crate::stages::site::Site;
use crate::support::geometry::{Buckets, Extent};
use crate::support::grid::{Edge, Side};
use crate::tools::town_plans::plots::{Plots, nearest_on};
use crate::tools::town_plans::settle::drop_at;
use crate::tools::town_plans::sketch::Sketch;

// All in metres.
/// A road that is farther from a house does not turn its door.
const ROAD_REACH: f64 = 150.0;
const ROAD_PIECE: f64 = 30.0;
/// What it costs a wall, as a longer way to the road, to face along it and not toward it.
const ASIDE: f64 = 12.0;
/// What each metre of steps costs, likewise.
const DROP: f64 = 8.0;
/// Before a door: the width, and depths that would be ample, roomy, tight and just enough, each with its cost.
const YARD_WIDTH: f64 = 1.6;
const YARDS: [(f64, f64); 4] = [(9.0, 0.0), (4.0, 1.0), (2.5, 8.0), (1.6, 40.0)];
/// Round a piece of road, so that its extent has an area.
const VERGE: f64 = 0.5;

#[derive(Default)]
pub struct Roads(Buckets<[DVec2; 2]>);

impl Roads {
    /// In short pieces, so that a long road is found only where it runs.
    pub fn add(&mut self, line: &[DVec2]) {
        let is_near = |point: &DVec2| point.abs().max_element() < 4.0 * REACH;
        for &[from, to] in line.array_windows().filter(|ends| ends.iter().all(is_near)) {
            let count = (from.distance(to) / ROAD_PIECE).ceil();
            for piece in (0..count as u32).map(f64::from) {
                let ends = [piece, piece + 1.0].map(|at| from.lerp(to, at / count));
                self.0.add(Extent::around(ends).grown(VERGE), ends);
            }
        }
    }

    pub fn near(&self, point: DVec2) -> Vec<[DVec2; 2]> {
        self.0.within(Extent::around([point]).grown(ROAD_REACH)).copied().collect()
    }
}

pub struct Surroundings<'a> {
    pub roads: &'a Roads,
    pub built: &'a Plots,
    pub square: f64,
}

impl Surroundings<'_> {
    /// The best first.
    pub fn doors(&self, sketch: &Sketch, site: &Site) -> Vec<Edge> {
        let (pose, massing, roads) = (sketch.pose, &site.plan.massing, self.roads.near(sketch.pose.origin));
        let cost = |door: Edge| {
            let is_free =
                |&&(depth, _): &&(f64, f64)| self.built.is_free(pose.yard(door, self.square, YARD_WIDTH, depth));
            let (_, cramp) = YARDS.iter().find(is_free)?;
            let [before, after] = [door.side.previous(), door.side.next()].map(|side| {
                (1..).take_while(|&steps| massing.is_outer(0, door.square.steps(side, steps).edge(door.side))).count()
                    as f64
            });
            // The whole wall is judged from its middle, so that the door is not drawn into a corner.
            let middle = door.middle().as_dvec2() + door.side.next().direction().as_dvec2() * (after - before) / 2.0;
            let (middle, outward) = (pose.to_world(middle * self.square), pose.turn(door.side.direction().as_dvec2()));
            let ways = roads.iter().map(|&road| nearest_on(road, middle) - middle);
            let to_road =
                ways.map(|way| way.length() + ASIDE * (1.0 - way.normalize_or_zero().dot(outward))).reduce(f64::min);
            let south = if door.side == Side::South { 0.0 } else { 0.4 };
            Some(
                cramp
                    + DROP * drop_at(site, door, self.square)
                    + to_road.unwrap_or(south)
                    + 0.2 * (after - before).abs()
                    - 0.5 * (before + after).min(3.0),
            )
        };
        let free = massing.outer_edges(0).filter(|wall| !site.blind.contains(wall));
        let mut walls: Vec<(f64, Edge)> = free.filter_map(|wall| Some((cost(wall)?, wall))).collect();
        walls.sort_by(|a, b| a.0.total_cmp(&b.0));

        walls.into_iter().map(|(_, wall)| wall).collect()
    }
}
