//! Stands each house level on a height map, at the height of the highest ground under it. Also measures the terrain
//! round a house.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::footprints::Footprint;
use super::{HouseBlock, Site};
use crate::format::shapes::Frame;
use crate::format::sidecar::HeightMap;
use crate::support::fault::{Code, Fault};
use crate::support::geometry::Extent;
use crate::support::tolerance::ON_PLANE;

/// The greatest distance between the points along a wall at which the ground is sampled, in metres.
const WALL_SAMPLE_SPACING: f32 = 0.1;
/// The distance between the points along a ramp at which the ground is sampled, in metres.
const RAMP_SAMPLE_SPACING: f32 = 0.025;
/// A house's height is rounded up to a whole step, and there are this many steps in a metre.
const HEIGHT_STEPS: f64 = 100.0;
/// A height that is over a whole step by less than this share of a step is not rounded up, since that is rounding
/// error.
const ROUNDING_ERROR: f64 = 0.01;
/// The distance over which the ground's slope is measured, in metres.
const SLOPE_BASELINE: f32 = 0.1;

/// The height at which a house stands on the map. The highest ground is either under a wall or at one of the map's
/// samples inside the house, so only those places are checked.
pub fn height(footprint: &Footprint, map: &HeightMap) -> f64 {
    let walls = footprint.blocks.iter().flat_map(|block| block.outline.edges());
    let under_walls = walls.flat_map(|[from, to]| points_along(from, to)).map(|point| footprint.to_world(point));
    let last_sample = DVec2::from(map.size().map(f64::from)) - 1.0;
    let [min, max] = [footprint.bounds.min, footprint.bounds.max]
        .map(|corner| ((corner - map.origin()) / map.spacing()).round().clamp(DVec2::ZERO, last_sample).as_uvec2());
    let samples = (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| DVec2::new(x.into(), z.into())));
    let regions: Vec<_> = footprint.blocks.iter().map(|HouseBlock { outline, .. }| outline.sides()).collect();
    let inside = samples.map(|sample| map.origin() + sample * map.spacing()).filter(|&point| {
        regions.iter().any(|sides| sides.iter().all(|side| side.at(footprint.to_local(point)) >= 0.0))
    });
    let highest = under_walls.chain(inside).map(|point| map.height(point.x, point.y)).fold(f64::MIN, f64::max);
    (highest * HEIGHT_STEPS - ROUNDING_ERROR).ceil() / HEIGHT_STEPS
}

/// Evenly spaced points along a line, including both its ends.
fn points_along(from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
    let count = (from.distance(to) / WALL_SAMPLE_SPACING).ceil().max(1.0);
    (0..=count as u32).map(move |sample| from.lerp(to, sample as f32 / count))
}

impl Site {
    /// The height of the ground at a point. Both are in the house's frame, so under the house it is never above 0.
    pub fn ground(&self, point: Vec2) -> f32 {
        let at = self.to_world(point);
        self.terrain.as_ref().map_or(0.0, |map| (map.height(at.x, at.y) - self.position.y) as f32)
    }

    /// The height of the lowest ground along a line in the house's frame, or 0 if all of that ground is above 0.
    pub fn lowest_ground(&self, from: Vec2, to: Vec2) -> f32 {
        if self.terrain.is_none() {
            return 0.0;
        }
        points_along(from, to).map(|point| self.ground(point)).fold(0.0, f32::min)
    }

    /// The slope of the ground at a point in the house's frame, as the rise for each metre straight uphill.
    pub fn slope(&self, at: Vec2) -> f32 {
        let rises = [Vec2::X, Vec2::Y].map(|axis| self.ground(at + axis * SLOPE_BASELINE) - self.ground(at));
        Vec2::from(rises).length() / SLOPE_BASELINE
    }

    /// How far a ramp must run to meet the ground across its whole width. It starts at `top`, and falls at `slope`
    /// along the z axis of `frame`. Returns `None` if it must run farther than `max_run`.
    pub fn ramp_run(&self, frame: Frame, top: Vec3, slope: f32, half_width: f32, max_run: f32) -> Option<f32> {
        let is_buried = |run: &f32| {
            let points = [-half_width, 0.0, half_width].map(|x| top + Vec3::new(x, -slope * run, *run));
            points.map(|point| frame.to_outer(point)).iter().all(|point| point.y <= self.ground(point.xz()) + ON_PLANE)
        };
        (0..=(max_run / RAMP_SAMPLE_SPACING) as u32).map(|sample| sample as f32 * RAMP_SAMPLE_SPACING).find(is_buried)
    }
}

/// Adds a fault if a house is off the height map, or if the map overrides the height in its plan.
pub fn check(site: &Site, bounds: Extent, map: &HeightMap, faults: &mut Vec<Fault>) {
    let mut report = |fault| faults.push(Fault { places: vec![site.place(Vec3::ZERO)], ..fault });
    let min = map.origin();
    let max = min + (DVec2::from(map.size().map(f64::from)) - 1.0) * map.spacing();
    if bounds.min.cmplt(min).any() || bounds.max.cmpgt(max).any() {
        let message = format!("a house is not on the height map, which reaches from {min} to {max} in x and z");
        let hint = "check the map's `origin` and `spacing`; its edge carries on there";
        report(Fault::new(Code::OffHeightMap, message, hint));
    }
    if site.plan.position.is_some_and(|given| given.y != 0.0 && (given.y - site.position.y).abs() > 1.0 / HEIGHT_STEPS)
    {
        let message = "a house has a height in its `position`, and was stood on the height map instead";
        report(Fault::new(Code::MovedToGround, message, "write 0 there, or shape the map"));
    }
}
