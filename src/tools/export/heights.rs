//! Writes a bake's heights as an image, for an engine's own terrain.

use std::path::Path;

use glam::{DVec2, UVec2, Vec3Swizzles};
use serde::Serialize;

use super::ExportError;
use crate::pipeline::store;
use crate::runtime::World;
use crate::support::geometry::Extent;
use crate::support::limits::terrain::MAX_MAP_SIDE;

/// The least range of heights that an image stands for, in metres. Level ground would otherwise have none.
const MIN_RANGE: f64 = 1.0;

/// How an image of heights lies in the world. With the image's name as `image`, this is a height map that a bake reads.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HeightImage {
    /// The heights that black and white stand for, in metres.
    pub heights: [f64; 2],
    /// The number of columns and of rows.
    pub size: [u32; 2],
    /// The distance between samples along x and along z, in metres.
    pub spacing: [f64; 2],
    /// The x and z of the north-west sample.
    pub origin: [f64; 2],
}

/// Writes the graded heights with north at the top. A path that ends in `.png` gets a grey PNG of 16 bits, and any other
/// gets raw little-endian numbers of 16 bits.
///
/// The samples are those of `terrain.bin`. In a bake with no height map, they are taken from the ground tiles.
pub fn heights(folder: &Path, out: &Path) -> Result<HeightImage, ExportError> {
    let index = store::read_world(folder)?;
    let mut world = World::new();
    let (origin, spacing, size) = if let Some(map) = index.terrain(folder)? {
        world.set_height_map(map.clone());
        (map.origin(), map.spacing(), UVec2::from(map.size()))
    } else if index.files.contains_key(store::SHARD) {
        return Err(ExportError::Shard);
    } else {
        for tile in &index.ground {
            store::load_ground(&mut world, folder, tile)?;
        }
        // Between the tiles, the image has the height of the lowest.
        world.set_flat_terrain(
            index.ground.iter().map(|tile| world.ground_height(tile.id.origin())).fold(f64::MAX, f64::min),
        );
        let extent = index.ground.iter().map(|tile| Extent::of_cell(tile.id)).reduce(Extent::union);
        let extent = extent.ok_or(ExportError::NoHeights)?;
        let spacing = (extent.size().max_element() / f64::from(MAX_MAP_SIDE - 1)).ceil();
        (extent.min, DVec2::splat(spacing), (extent.size() / spacing).as_uvec2() + 1)
    };
    // The last row and column lie on the far sides of their tiles, and so are sampled just inside those.
    let last = origin + (size - 1).as_dvec2() * spacing - 1e-6;
    let height = |index: u32| {
        let point = origin + UVec2::new(index % size.x, index / size.x).as_dvec2() * spacing;
        world.ground_height(point.min(last).extend(0.0).xzy())
    };
    let all = || (0..size.element_product()).map(height);
    let lowest = all().fold(f64::MAX, f64::min).floor();
    let highest = all().fold(lowest + MIN_RANGE, f64::max).ceil();
    let samples = all().map(|height| ((height - lowest) / (highest - lowest) * f64::from(u16::MAX)).round() as u16);

    let mut bytes = Vec::new();
    if out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        let mut encoder = png::Encoder::new(&mut bytes, size.x, size.y);
        encoder.set_color(png::ColorType::Grayscale);
        encoder.set_depth(png::BitDepth::Sixteen);
        let pixels: Vec<u8> = samples.flat_map(u16::to_be_bytes).collect();
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
        written.expect("the image has pixels, and memory takes any write");
    } else {
        bytes.extend(samples.flat_map(u16::to_le_bytes));
    }
    store::write(out, &bytes)?;
    Ok(HeightImage { heights: [lowest, highest], size: size.into(), spacing: spacing.into(), origin: origin.into() })
}
