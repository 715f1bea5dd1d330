//! How much the readers take, and the ranges of their fields. The schemas are made from the same figures.
//!
//! Each limit is far above real use. It is there so that a mistake is refused before it fills the memory.

/// Of a plan file, a manifest, or a model's JSON.
pub mod json {
    /// Bytes. A plan file for a hundred thousand houses is half of this.
    pub const LARGEST_FILE: u64 = 64 << 20;
    /// Each takes some fifty bytes once parsed, however few it took in the file.
    pub const MOST_VALUES: usize = 5_000_000;
    /// Common JSON readers stop at 128, and a bake puts a few levels round what it passes on.
    pub const DEEPEST: usize = 100;
    pub const DEEPEST_EXTRAS: usize = 64;
    /// Bytes of a name, a word or a path.
    pub const LONGEST_TEXT: usize = 1024;
    /// Of an object whose keys are the user's own.
    pub const MOST_ENTRIES: usize = 4096;
    /// The rest of a file with more is left unread.
    pub const MOST_ERRORS: usize = 200;
}

pub mod plan {
    use std::ops::RangeInclusive;

    pub const MOST_HOUSES: usize = 250_000;
    /// Under all the wings of one file.
    pub const MOST_SQUARES: usize = 5_000_000;
    /// Squares, along x or z, of a wing and of a whole house.
    pub const LONGEST_SIDE: i32 = 128;
    pub const MOST_STOREYS: i32 = 64;
    /// Squares on all storeys together.
    pub const LARGEST_HOUSE: i32 = 20_000;
    pub const MOST_WINGS: usize = 256;
    /// Of doors, of chimneys, and of sockets.
    pub const MOST_FIXTURES: usize = 1024;
    /// In each list of a drawn storey: every edge of the largest.
    pub const MOST_PINS: usize = 2 * (LONGEST_SIDE * (LONGEST_SIDE + 1)) as usize;
    /// Metres. Beyond this, `f32` heights are too coarse to walk on.
    pub const HIGHEST: f64 = 10_000.0;

    const FARTHEST_WING: i32 = 512;
    pub const AT: RangeInclusive<i32> = -FARTHEST_WING..=FARTHEST_WING;
    pub const SQUARE: RangeInclusive<i32> = -FARTHEST_WING - LONGEST_SIDE..=FARTHEST_WING + LONGEST_SIDE;
    pub const SIZE: RangeInclusive<i32> = 1..=LONGEST_SIDE;
    pub const STOREYS: RangeInclusive<i32> = 1..=MOST_STOREYS;
    pub const STOREY: RangeInclusive<i32> = 0..=MOST_STOREYS - 1;
    /// With the cellar, and the roof over the top one.
    pub const ANY_STOREY: RangeInclusive<i32> = -1..=MOST_STOREYS;
    pub const SEED: RangeInclusive<i128> = i64::MIN as i128..=u64::MAX as i128;
    /// Wider than the world, whose edge is checked once the kit has scaled the positions.
    pub const POSITION: RangeInclusive<f64> = -1e9..=1e9;
    pub const ROTATION: RangeInclusive<f64> = -1e6..=1e6;
    pub const SPACED_FOR: RangeInclusive<f64> = 0.25..=16.0;
}

pub mod terrain {
    use std::ops::RangeInclusive;

    use super::plan::HIGHEST;

    /// Samples: the whole world at 2 m.
    pub const LONGEST_SIDE: u32 = 8193;
    pub const HEIGHT: RangeInclusive<f64> = -HIGHEST..=HIGHEST;
    pub const ORIGIN: RangeInclusive<f64> = -1e6..=1e6;
    pub const SPACING: RangeInclusive<f64> = 0.05..=16_384.0;
}

pub mod cell {
    /// One on every square of 2 m.
    pub const MOST_HOUSES: usize = 1024;
}

pub mod kit {
    use std::ops::RangeInclusive;

    /// With those that it extends, each as often as it is named.
    pub const MOST_MANIFESTS: usize = 64;
    pub const MOST_MEMBERS: usize = 4096;
    /// In each of a member's lists: parts, boxes, sockets, tags and the rest.
    pub const LONGEST_LIST: usize = 1024;
    /// A model counts each time that a member uses it.
    pub const MOST_TRIANGLES: usize = 5_000_000;
    pub const MOST_VERTICES: usize = 60_000_000;
    pub const MOST_MATERIALS: usize = 4096;
    /// Pixels along a texture. Graphics cards take no more.
    pub const LONGEST_SIDE: u32 = 16_384;
    /// Of all textures together: 128 that are 4,096 a side.
    pub const MOST_PIXELS: u64 = 1 << 31;
    /// Bytes, of all model files and their buffers.
    pub const MOST_DATA: u64 = 4 << 30;
    /// Metres. Nothing in a member lies farther than this from its origin.
    pub const REACH: f64 = 1000.0;

    pub const SQUARE: RangeInclusive<f64> = 0.5..=16.0;
    pub const STOREY: RangeInclusive<f64> = 2.0..=16.0;
    pub const SLAB: RangeInclusive<f64> = 0.005..=1.0;
    /// No higher than a body steps.
    pub const PLINTH: RangeInclusive<f64> = 0.0..=0.3;
    pub const PITCH: RangeInclusive<f64> = 5.0..=75.0;
    pub const EAVES: RangeInclusive<f64> = 0.0..=2.0;
    pub const STAIR_RUN: RangeInclusive<i32> = 2..=32;
    pub const EMBED_UP_TO: RangeInclusive<usize> = 0..=1 << 20;
    pub const COORDINATE: RangeInclusive<f64> = -REACH..=REACH;
    pub const TURN: RangeInclusive<f64> = -360.0..=360.0;
    pub const SPAN: RangeInclusive<u32> = 1..=128;
    pub const LENGTH: RangeInclusive<f64> = 0.05..=200.0;
    pub const SILL: RangeInclusive<f64> = 0.0..=16.0;
    pub const WEIGHT: RangeInclusive<f64> = 0.001..=1000.0;
    /// Of one rule's pieces, in a room or at each host.
    pub const COUNT: RangeInclusive<u32> = 1..=64;
    /// Square metres of floor.
    pub const PER: RangeInclusive<f64> = 0.5..=1000.0;
}

pub mod model {
    /// With every instance.
    pub const MOST_TRIANGLES: usize = 2_000_000;
    /// Primitives that share their vertices each count them all.
    pub const MOST_VERTICES: usize = 24_000_000;
    const _: () = assert!(3 * MOST_TRIANGLES <= crate::format::gltf::MOST_ELEMENTS, "an accessor holds a whole model");
    /// Nodes, accessors and the like: each takes hundreds of bytes once parsed.
    pub const MOST_OBJECTS: usize = 500_000;
    /// Of buffers, and of images.
    pub const MOST_FILES: usize = 4096;
    /// Bytes of all its buffers, unpacked.
    pub const MOST_DATA: u64 = 1 << 30;
}
