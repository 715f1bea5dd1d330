//! The limits on what the readers accept, and the ranges of their fields. The schemas are made from the same figures.
//!
//! Each limit is far above real use. It is there so that a mistake is refused before it fills the memory.

/// Limits on any JSON file: a plan file, a manifest, or a model's JSON.
pub mod json {
    /// The largest file, in bytes. A plan file for a hundred thousand houses is half of this.
    pub const MAX_JSON_BYTES: u64 = 64 << 20;
    /// The most values in a file. Each takes some fifty bytes once parsed, however few it took in the file.
    pub const MAX_VALUES: usize = 5_000_000;
    /// The deepest nesting in a file. Common JSON readers stop at 128, and a bake wraps what it copies in a few levels.
    pub const MAX_NESTING: usize = 100;
    /// The deepest nesting in an `extras` value.
    pub const MAX_EXTRAS_NESTING: usize = 64;
    /// The longest name, word or path, in bytes.
    pub const MAX_TEXT_BYTES: usize = 1024;
    /// The most entries in an object whose keys the user chooses.
    pub const MAX_ENTRIES: usize = 4096;
    /// The most errors that are reported in a file. After that many, the rest of the file is left unread.
    pub const MAX_ERRORS: usize = 200;
}

/// Limits on plan files. Each range is named after the field that it holds for.
pub mod plan {
    use std::ops::RangeInclusive;

    pub const MAX_HOUSES_IN_FILE: usize = 250_000;
    /// The most squares under all the wings of one file.
    pub const MAX_SQUARES_IN_FILE: usize = 5_000_000;
    /// The most squares along x or z, for a wing and for a whole house.
    pub const MAX_HOUSE_SIDE: i32 = 128;
    pub const MAX_HOUSE_STOREYS: i32 = 64;
    /// The most squares in a house, on all its storeys together.
    pub const MAX_HOUSE_SQUARES: i32 = 20_000;
    pub const MAX_WINGS: usize = 256;
    /// The most items in each of a house's lists of doors, chimneys, sockets, stairs and overrides.
    pub const MAX_FIXTURES: usize = 1024;
    /// The most storeys that a plan can draw: all those of the tallest house, and its cellar.
    pub const MAX_FLOORS: usize = MAX_HOUSE_STOREYS as usize + 1;
    /// The most items in each list of a drawn storey. This is the number of edges in the largest storey.
    pub const MAX_PINS: usize = 2 * (MAX_HOUSE_SIDE * (MAX_HOUSE_SIDE + 1)) as usize;
    pub const MAX_STREETS_IN_FILE: usize = 250_000;
    /// The most items in each of a file's lists of areas and props.
    pub const MAX_LANDSCAPE_ITEMS: usize = 1_000_000;
    pub const MAX_HOLES: usize = 1024;
    pub const PROP_HEIGHT: RangeInclusive<f64> = 0.1..=60.0;
    pub const MAX_STREET_POINTS: usize = 10_000;
    /// The greatest length of all a town's streets together, in metres.
    pub const MAX_STREET_LENGTH: f64 = 5_000_000.0;
    pub const STREET_WIDTH: RangeInclusive<f64> = 0.5..=64.0;
    /// The greatest height above or below 0, in metres. Beyond this, `f32` heights are too coarse to walk on.
    pub const MAX_ALTITUDE: f64 = 10_000.0;

    /// The most squares from a house's origin to a wing's corner, along x or z.
    const MAX_WING_OFFSET: i32 = 512;
    pub const AT: RangeInclusive<i32> = -MAX_WING_OFFSET..=MAX_WING_OFFSET;
    pub const SQUARE: RangeInclusive<i32> = -MAX_WING_OFFSET - MAX_HOUSE_SIDE..=MAX_WING_OFFSET + MAX_HOUSE_SIDE;
    pub const SIZE: RangeInclusive<i32> = 1..=MAX_HOUSE_SIDE;
    pub const STOREYS: RangeInclusive<i32> = 1..=MAX_HOUSE_STOREYS;
    /// The storeys above the ground.
    pub const STOREY: RangeInclusive<i32> = 0..=MAX_HOUSE_STOREYS - 1;
    /// Every storey, from the cellar to the roof over the top one.
    pub const ANY_STOREY: RangeInclusive<i32> = -1..=MAX_HOUSE_STOREYS;
    pub const SEED: RangeInclusive<i128> = i64::MIN as i128..=u64::MAX as i128;
    /// The range of a position, which is wider than the world. The world's edge is checked once the kit has scaled it.
    pub const POSITION: RangeInclusive<f64> = -1e9..=1e9;
    pub const ROTATION: RangeInclusive<f64> = -1e6..=1e6;
    /// The range of a file's `square`: the grid, in metres, that its positions were spaced for.
    pub const SPACED_FOR: RangeInclusive<f64> = 0.25..=16.0;
}

/// Limits on a map to import.
pub mod map {
    /// The most nodes that are kept of an OpenStreetMap file. They take about 1 GB with their ways.
    pub const MAX_OSM_NODES: usize = 10_000_000;
}

/// Limits on height maps. The ranges are in metres.
pub mod terrain {
    use std::ops::RangeInclusive;

    use super::plan::MAX_ALTITUDE;

    /// The most samples along a side of the map. At 2 m apart, they cover the whole world.
    pub const MAX_MAP_SIDE: u32 = 8193;
    /// The number of samples along a side of the map.
    pub const SIDE: RangeInclusive<u32> = 2..=MAX_MAP_SIDE;
    pub const HEIGHT: RangeInclusive<f64> = -MAX_ALTITUDE..=MAX_ALTITUDE;
    pub const ORIGIN: RangeInclusive<f64> = -1e6..=1e6;
    pub const SPACING: RangeInclusive<f64> = 0.05..=16_384.0;
}

/// Limits on one cell of the world.
pub mod cell {
    /// The most houses in a cell, which is one on every square of 2 m.
    pub const MAX_HOUSES_IN_CELL: usize = 1024;
}

/// Limits on project files.
pub mod project {
    use std::ops::RangeInclusive;

    /// The range of a budget or a ceiling, such as a number of triangles or draws.
    pub const COUNT: RangeInclusive<u32> = 1..=u32::MAX;
}

/// Limits on a whole kit. Each range and default is named after the manifest's field that it holds for.
pub mod kit {
    use std::ops::RangeInclusive;

    /// The most manifests in a kit. A manifest counts each time that another extends it.
    pub const MAX_MANIFESTS: usize = 64;
    /// The most members in one manifest.
    pub const MAX_MEMBERS: usize = 4096;
    /// The most items in any other list of a manifest, such as its rules or a member's parts, boxes, sockets and tags.
    pub const MAX_LIST_LENGTH: usize = 1024;
    /// The most triangles in a kit. A model counts each time that a member uses it.
    pub const MAX_KIT_TRIANGLES: usize = 5_000_000;
    /// The most vertices in a kit, counted as its triangles are.
    pub const MAX_KIT_VERTICES: usize = 60_000_000;
    pub const MAX_KIT_MATERIALS: usize = 4096;
    /// The most pixels along a texture's side. Graphics cards take no more.
    pub const MAX_KIT_TEXTURE_SIDE: u32 = 16_384;
    /// The most pixels in all the textures together, which is 128 textures of 4,096 a side.
    pub const MAX_KIT_PIXELS: u64 = 1 << 31;
    /// The most bytes in all the model files and their buffers together.
    pub const MAX_KIT_BYTES: u64 = 4 << 30;
    /// The farthest that anything in a member may be from the member's origin along an axis, in metres.
    pub const MAX_REACH: f64 = 1000.0;
    /// The smallest factor that a model may be scaled by. A smaller one would flatten it.
    pub const MIN_SCALE: f32 = 1e-4;

    pub const SQUARE: RangeInclusive<f64> = 0.5..=16.0;
    pub const STOREY: RangeInclusive<f64> = 2.0..=16.0;
    pub const SLAB: RangeInclusive<f64> = 0.005..=1.0;
    /// The height of a plinth, in metres. A body must be able to step up it.
    pub const PLINTH: RangeInclusive<f64> = 0.0..=0.3;
    pub const PITCH: RangeInclusive<f64> = 5.0..=75.0;
    pub const EAVES: RangeInclusive<f64> = 0.0..=2.0;
    pub const STAIR_RUN: RangeInclusive<i32> = 2..=32;
    pub const EMBED_UP_TO: RangeInclusive<usize> = 0..=1 << 20;
    pub const COORDINATE: RangeInclusive<f64> = -MAX_REACH..=MAX_REACH;
    pub const TURN: RangeInclusive<f64> = -360.0..=360.0;
    pub const SPAN: RangeInclusive<u32> = 1..=128;
    /// The size of an opening, a flight or a roof's rise, in metres.
    pub const LENGTH: RangeInclusive<f64> = 0.05..=200.0;
    /// The height of a window's sill, in metres. A furnishing rule's `height` and `clear` have the same range.
    pub const SILL: RangeInclusive<f64> = 0.0..=16.0;
    /// How far the middle of a window is from the middle of its wall, in metres.
    pub const WINDOW_X: RangeInclusive<f64> = -16.0..=16.0;
    pub const WEIGHT: RangeInclusive<f64> = 0.001..=1000.0;
    /// The number of pieces that a furnishing rule puts in a room, or at each host.
    pub const COUNT: RangeInclusive<u32> = 1..=64;
    /// The square metres of floor that a furnishing rule needs for each piece.
    pub const PER: RangeInclusive<f64> = 0.5..=1000.0;
    /// An outdoor member that reaches more metres than this sideways from its origin is never placed.
    pub const MAX_PROP_REACH: f32 = 8.0;
    /// The distance between the props that an outdoor rule places, in metres.
    pub const EVERY: RangeInclusive<f64> = 2.0..=1000.0;

    pub const DEFAULT_SLAB: f32 = 0.1;
    pub const DEFAULT_PLINTH: f32 = 0.1;
    pub const DEFAULT_PITCH: f64 = 45.0;
    pub const DEFAULT_EAVES: f32 = 0.4;
}

/// Limits on one glTF model.
pub mod model {
    /// The most triangles in a model, with every instance counted.
    pub const MAX_MODEL_TRIANGLES: usize = 2_000_000;
    /// The most vertices in a model. If primitives share vertices, each primitive counts them all.
    pub const MAX_MODEL_VERTICES: usize = 24_000_000;
    const _: () =
        assert!(3 * MAX_MODEL_TRIANGLES <= crate::format::gltf::MAX_ELEMENTS, "an accessor holds a whole model");
    /// The most JSON objects in a model, such as nodes and accessors. Each takes hundreds of bytes once parsed.
    pub const MAX_MODEL_OBJECTS: usize = 500_000;
    /// The most buffers in a model, and also the most images.
    pub const MAX_MODEL_FILES: usize = 4096;
    /// The most bytes in all of a model's buffers, once they are unpacked.
    pub const MAX_MODEL_BYTES: u64 = 1 << 30;
}

/// The limits of a programme.
pub mod programme {
    use std::ops::RangeInclusive;

    /// The most programmes in one file, and the most rules in one programme.
    pub const MAX_RULES: usize = 256;
    /// The area of a room or a flat, in square metres.
    pub const AREA: RangeInclusive<f64> = 1.0..=100_000.0;
    /// An area that may be 0, in square metres.
    pub const HALL_FROM: RangeInclusive<f64> = 0.0..=100_000.0;
    /// The walk to a stair or a street door, in metres.
    pub const REACH: RangeInclusive<f64> = 8.0..=10_000.0;
    /// The rooms of one kind on a storey.
    pub const COUNT: RangeInclusive<u32> = 0..=1000;
}
