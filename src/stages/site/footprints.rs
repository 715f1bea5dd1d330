//! The ground that each house covers in the world, and an index that finds the houses near a place.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use super::HouseBlock;
use crate::format::shapes::sin_cos_degrees;
use crate::input::kit::Dimensions;
use crate::input::plan::{Block, Plan};
use crate::support::geometry::{BucketGrid, Extent, Polygon};

use crate::support::sorted::{SortedMap, SortedSet};

/// The ground that one house covers.
pub struct Footprint {
    pub position: DVec3,
    /// The direction of the house's x axis, as the world's x and z.
    heading: DVec2,
    /// The house's blocks, in the house's frame.
    pub blocks: Vec<HouseBlock>,
    /// The bounds of the blocks, in the world.
    pub bounds: Extent,
}

impl Footprint {
    pub fn new(plan: &Plan, position: DVec3, size: Dimensions) -> Self {
        let block = |Block { rect, storeys, .. }| HouseBlock {
            outline: rect.outline(size.square),
            top: size.floor_height(storeys),
        };
        let blocks: Vec<HouseBlock> = plan.massing.blocks().into_iter().map(block).collect();
        let (sin, cos) = sin_cos_degrees(plan.rotation);
        let heading = DVec2::new(cos, -sin);
        let corners = blocks.iter().flat_map(|block| &block.outline.0);
        let bounds = Extent::around(corners.map(|corner| position.xz() + heading.rotate(corner.as_dvec2())));
        Self { position, heading, blocks, bounds }
    }

    pub fn middle(&self) -> DVec3 {
        let middle = self.bounds.middle();
        DVec3::new(middle.x, self.position.y, middle.y)
    }

    /// Converts an x and z from the house's frame to the world.
    pub fn to_world(&self, point: Vec2) -> DVec2 {
        self.position.xz() + self.heading.rotate(point.as_dvec2())
    }

    /// Converts an x and z from the world to the house's frame.
    pub fn to_local(&self, point: DVec2) -> Vec2 {
        (self.heading * DVec2::new(1.0, -1.0)).rotate(point - self.position.xz()).as_vec2()
    }

    /// This house's blocks, moved into the frame of another house.
    pub fn blocks_in_frame_of(&self, other: &Self) -> Vec<HouseBlock> {
        let offset = self.position - other.position;
        let to_other = other.heading * DVec2::new(1.0, -1.0);
        let moved = |point: &Vec2| to_other.rotate(offset.xz() + self.heading.rotate(point.as_dvec2())).as_vec2();
        let block = |block: &HouseBlock| HouseBlock {
            outline: Polygon(block.outline.0.iter().map(moved).collect()),
            top: block.top + offset.y as f32,
        };
        self.blocks.iter().map(block).collect()
    }
}

/// The footprints of the houses that have been placed so far. Each house is an index into the plans.
#[derive(Default)]
pub struct Footprints {
    by_house: SortedMap<usize, Footprint>,
    by_place: BucketGrid<usize>,
}

impl Footprints {
    pub fn add(&mut self, house: usize, footprint: Footprint) {
        self.by_place.add(footprint.bounds, house);
        self.by_house.insert(house, footprint);
    }

    pub fn get(&self, house: usize) -> &Footprint {
        &self.by_house[&house]
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Footprint> {
        self.by_house.values_mut()
    }

    /// The houses whose bounds come within `margin` metres of `bounds`.
    pub fn near(&self, bounds: Extent, margin: f64) -> SortedSet<usize> {
        self.by_place.within(bounds.grown(margin)).copied().collect()
    }
}
