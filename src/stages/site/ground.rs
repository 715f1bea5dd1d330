//! Footprints in the world, found by place.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Block;
use crate::format::shapes::sin_cos_degrees;
use crate::input::kit::Dimensions;
use crate::input::plan::Plan;
use crate::support::geometry::{Buckets, Extent, Polygon};
use crate::support::grid::{Rect, Storey};

pub struct Footprint {
    pub position: DVec3,
    /// The house's x axis, as x and z.
    heading: DVec2,
    /// In the house's own frame.
    pub blocks: Vec<Block>,
    pub bounds: Extent,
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
        let bounds = Extent::around(corners);
        Self { position, heading, blocks, bounds }
    }

    pub fn middle(&self) -> DVec3 {
        let middle = self.bounds.middle();
        DVec3::new(middle.x, self.position.y, middle.y)
    }

    /// A point of the house's own frame, as the world's x and z.
    pub fn to_world(&self, point: glam::Vec2) -> DVec2 {
        self.position.xz() + self.heading.rotate(point.as_dvec2())
    }

    pub fn to_local(&self, point: DVec2) -> glam::Vec2 {
        (self.heading * DVec2::new(1.0, -1.0)).rotate(point - self.position.xz()).as_vec2()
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
    houses: Buckets<usize>,
}

impl Ground {
    pub fn add(&mut self, house: usize, footprint: Footprint) {
        self.houses.add(footprint.bounds, house);
        self.footprints.insert(house, footprint);
    }

    pub fn footprint(&self, house: usize) -> &Footprint {
        &self.footprints[&house]
    }

    pub fn footprints(&mut self) -> impl Iterator<Item = &mut Footprint> {
        self.footprints.values_mut()
    }

    /// The houses whose bounds come within `margin` of these.
    pub fn near(&self, bounds: Extent, margin: f64) -> BTreeSet<usize> {
        self.houses.within(bounds.grown(margin)).copied().collect()
    }
}
