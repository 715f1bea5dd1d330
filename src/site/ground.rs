//! Footprints in the world, found by place.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Block;
use crate::geometry::{Polygon, sin_cos_degrees};
use crate::grid::{Rect, Storey};
use crate::kit::Dimensions;
use crate::plan::Plan;

/// Metres.
const BUCKET: f64 = 32.0;

/// The least and the greatest x and z.
pub type Bounds = [DVec2; 2];

pub struct Footprint {
    pub position: DVec3,
    /// The house's x axis, as x and z.
    heading: DVec2,
    /// In the house's own frame.
    pub blocks: Vec<Block>,
    pub bounds: Bounds,
}

impl Footprint {
    pub fn new(plan: &Plan, position: DVec3, size: Dimensions) -> Self {
        let block = |(rect, storeys): (Rect, Storey)| Block {
            outline: rect.outline(size.square),
            top: size.floor_height(storeys),
        };
        let blocks: Vec<Block> = plan.massing.blocks().into_iter().map(block).collect();
        let (sin, cos) = sin_cos_degrees(plan.rotation);
        let heading = DVec2::new(cos, -sin);
        let corners =
            blocks.iter().flat_map(|block| &block.outline.0).map(|p| position.xz() + heading.rotate(p.as_dvec2()));
        let bounds = corners.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], p| [min.min(p), max.max(p)]);
        Self { position, heading, blocks, bounds }
    }

    pub fn middle(&self) -> DVec3 {
        let middle = (self.bounds[0] + self.bounds[1]) / 2.0;
        DVec3::new(middle.x, self.position.y, middle.y)
    }

    /// This house's blocks in the frame of `viewer`.
    pub fn seen_from(&self, viewer: &Self) -> Vec<Block> {
        let (offset, back) = (self.position - viewer.position, viewer.heading * DVec2::new(1.0, -1.0));
        let moved = |point: &glam::Vec2| back.rotate(offset.xz() + self.heading.rotate(point.as_dvec2())).as_vec2();
        let block = |block: &Block| Block {
            outline: Polygon(block.outline.0.iter().map(moved).collect()),
            top: block.top + offset.y as f32,
        };
        self.blocks.iter().map(block).collect()
    }
}

#[derive(Default)]
pub struct Ground {
    footprints: BTreeMap<usize, Footprint>,
    buckets: BTreeMap<[i64; 2], Vec<usize>>,
}

impl Ground {
    pub fn add(&mut self, house: usize, footprint: Footprint) {
        buckets(footprint.bounds).for_each(|bucket| self.buckets.entry(bucket).or_default().push(house));
        self.footprints.insert(house, footprint);
    }

    pub fn footprint(&self, house: usize) -> &Footprint {
        &self.footprints[&house]
    }

    /// The houses whose bounds come within `margin` of these.
    pub fn near(&self, [min, max]: Bounds, margin: f64) -> BTreeSet<usize> {
        let (min, max) = (min - margin, max + margin);
        let is_near = |house: &usize| {
            let [low, high] = self.footprint(*house).bounds;
            low.cmplt(max).all() && high.cmpgt(min).all()
        };
        buckets([min, max]).filter_map(|bucket| self.buckets.get(&bucket)).flatten().copied().filter(is_near).collect()
    }
}

fn buckets(bounds: Bounds) -> impl Iterator<Item = [i64; 2]> {
    let [min, max] = bounds.map(|corner| corner.to_array().map(|metres| (metres / BUCKET).floor() as i64));
    (min[0]..=max[0]).flat_map(move |x| (min[1]..=max[1]).map(move |z| [x, z]))
}
