//! Stands each house level on a height map, as high as the highest ground under it.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::ground::Footprint;
use super::{Block, Site};
use crate::format::shapes::Frame;
use crate::format::sidecar::HeightMap;
use crate::support::fault::{Code, Fault};
use crate::support::geometry::Extent;
use crate::support::tolerance::ON_PLANE;

/// Metres between the places along a wall where the ground is measured.
const PACE: f32 = 0.1;
/// The same along a ramp.
const RAMP_PACE: f32 = 0.025;
/// Heights are rounded up to so many in a metre.
const STEPS: f64 = 100.0;

/// The highest ground is under a wall, or at one of the map's samples.
pub fn height(footprint: &Footprint, map: &HeightMap) -> f64 {
    let walls = footprint.blocks.iter().flat_map(|block| block.outline.edges());
    let along = walls.flat_map(|[from, to]| paces(from, to)).map(|point| footprint.to_world(point));
    let last = DVec2::from(map.size().map(f64::from)) - 1.0;
    let [min, max] = [footprint.bounds.min, footprint.bounds.max]
        .map(|corner| ((corner - map.origin()) / map.spacing()).round().clamp(DVec2::ZERO, last).as_uvec2());
    let samples = (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| DVec2::new(x.into(), z.into())));
    let regions: Vec<_> = footprint.blocks.iter().map(|Block { outline, .. }| outline.sides()).collect();
    let within = samples.map(|sample| map.origin() + sample * map.spacing()).filter(|&point| {
        regions.iter().any(|sides| sides.iter().all(|side| side.at(footprint.to_local(point)) >= 0.0))
    });
    let highest = along.chain(within).map(|point| map.height(point.x, point.y)).fold(f64::MIN, f64::max);
    // A height that is a whole step, but for its rounding, stays.
    (highest * STEPS - 0.01).ceil() / STEPS
}

fn paces(from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
    let count = (from.distance(to) / PACE).ceil().max(1.0);
    (0..=count as u32).map(move |pace| from.lerp(to, pace as f32 / count))
}

impl Site {
    /// The ground's height at a point, both in the house's frame. Under the house it is never above 0.
    pub fn ground(&self, point: Vec2) -> f32 {
        let at = self.to_world(point);
        self.terrain.as_ref().map_or(0.0, |map| (map.height(at.x, at.y) - self.position.y) as f32)
    }

    /// The lowest ground along a line, or 0 if that is lower.
    pub fn lowest_ground(&self, from: Vec2, to: Vec2) -> f32 {
        self.terrain.iter().flat_map(|_| paces(from, to)).map(|point| self.ground(point)).fold(0.0, f32::min)
    }

    /// The ground's rise for each metre, straight uphill from a point of the house's frame.
    pub fn slope(&self, at: Vec2) -> f32 {
        const BASE: f32 = 0.1;
        Vec2::from([Vec2::X, Vec2::Y].map(|axis| self.ground(at + axis * BASE) - self.ground(at))).length() / BASE
    }

    /// How far a ramp runs along a frame's z, from `head` and at `slope`, until it is under the ground for `half_width`
    /// to each side. `None` if that is farther than `longest`.
    pub fn ramp_run(&self, frame: Frame, head: Vec3, slope: f32, half_width: f32, longest: f32) -> Option<f32> {
        let is_buried = |run: &f32| {
            let points = [-half_width, 0.0, half_width].map(|x| head + Vec3::new(x, -slope * run, *run));
            points.map(|point| frame.to_outer(point)).iter().all(|point| point.y <= self.ground(point.xz()) + ON_PLANE)
        };
        (0..=(longest / RAMP_PACE) as u32).map(|pace| pace as f32 * RAMP_PACE).find(is_buried)
    }
}

pub fn check(site: &Site, bounds: Extent, faults: &mut Vec<Fault>) {
    let Some(map) = &site.terrain else { return };
    let mut report = |fault| faults.push(Fault { places: vec![site.place(Vec3::ZERO)], ..fault });
    let (min, max) = (map.origin(), map.origin() + (DVec2::from(map.size().map(f64::from)) - 1.0) * map.spacing());
    if bounds.min.cmplt(min).any() || bounds.max.cmpgt(max).any() {
        let message = format!("a house is not on the height map, which reaches from {min} to {max} in x and z");
        report(Fault::new(
            Code::OffHeightMap,
            message,
            "check the map's `origin` and `spacing`; its edge carries on there",
        ));
    }
    if site.plan.position.is_some_and(|given| given.y != 0.0 && (given.y - site.position.y).abs() > 1.0 / STEPS) {
        let message = "a house has a height in its `position`, and was stood on the height map instead";
        report(Fault::new(Code::MovedToGround, message, "write 0 there, or shape the map"));
    }
}
