//! Resamples the part of a GeoTIFF that lies under a town onto the world's grid.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use glam::{DVec2, UVec2};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult};

use super::TownArea;
use super::geo_keys::Georeference;
use crate::format::cell::CELL_SIZE;
use crate::format::sidecar::{HeightMap, HeightSamples};
use crate::input::plan;
use crate::support::fault::{Code, Fault};
use crate::support::limits::terrain::HEIGHT;
use crate::support::parallel;
use crate::support::sorted::SortedMap;

/// The most samples along a side of the result. A larger town gets samples that are farther apart.
const MAX_SIDE: f64 = 4096.0;
/// Heights are rounded to this many steps in a metre, which hides the last bits of the platform's maths.
const STEPS_PER_METRE: f32 = 128.0;
/// The most samples that are kept decoded. The result is read row by row, so older chunks are not needed again.
const MAX_DECODED_SAMPLES: usize = 1 << 26;

pub fn load(path: &Path, town: &TownArea) -> Result<HeightMap, Fault> {
    let unreadable = |why: &dyn Display| {
        let hint = "save it as one band of heights: gdalwarp -t_srs EPSG:4326 -co COMPRESS=DEFLATE IN OUT";
        Fault::new(Code::Unreadable, format!("cannot read {}: {why}", path.display()), hint)
    };
    let mut raster = Raster::open(path).map_err(|why| unreadable(&why))?;
    let origin = town.origin(path)?;

    // 1. Find the way from the world to the raster's columns and rows.
    let projection = origin.projection();
    let systems = origin.crs().zip(raster.reference.crs.clone());
    let from_map = raster.reference.to_map.inverse();
    let scale = town.square.map_or(1.0, |square| plan::spacing(origin.spaced_for, square));
    let to_pixel = |point: DVec2| {
        let on_map = projection.unproject(point / scale);
        let converted = systems.as_ref().map_or(Some(on_map), |(from, to)| from.convert(on_map, to));
        converted.map(|point| from_map.transform_point2(point))
    };
    let last_pixel = (raster.size - 1).as_dvec2();
    let is_on_raster = |pixel: DVec2| pixel.clamp(DVec2::ZERO, last_pixel).distance(pixel) <= 1.0;
    let elsewhere = || {
        let [first, last] = [DVec2::ZERO, last_pixel].map(|pixel| raster_corner(from_map, pixel));
        let message = format!("{} has no height under the town: it reaches from {first} to {last}", path.display());
        Fault::new(Code::BadValue, message, "give a height map of this place, or correct `origin`").at(&origin.source)
    };
    if !town.points.iter().filter_map(|&point| to_pixel(point)).any(is_on_raster) {
        return Err(elsewhere());
    }

    // 2. Choose a spacing that is a power of two, and is about half of a pixel.
    let extent = town.extent();
    let [middle, east] = [DVec2::ZERO, DVec2::X].map(|step| to_pixel(extent.middle() + step).unwrap_or_default());
    let wanted = (0.5 / middle.distance(east)).clamp(1.0, CELL_SIZE / 4.0).max(extent.size().max_element() / MAX_SIDE);
    let spacing = f64::from((wanted.round() as u32).next_power_of_two());
    let size = (extent.size() / spacing).as_uvec2() + 1;

    // 3. Sample the raster, and fill what it does not cover.
    let mut heights = Vec::new();
    for row in 0..size.y {
        let pixel_at = |column: u32| to_pixel(extent.min + UVec2::new(column, row).as_dvec2() * spacing);
        for pixel in parallel::map(0..size.x, pixel_at) {
            let height =
                pixel.filter(|&pixel| is_on_raster(pixel)).map_or(Ok(f32::NAN), |pixel| raster.interpolated(pixel));
            heights.push((height.map_err(|why| unreadable(&why))? * STEPS_PER_METRE).round() / STEPS_PER_METRE);
        }
    }
    // The result ends where the raster does, so that a house beyond it is reported.
    let place = |index: usize| UVec2::new(index as u32 % size.x, index as u32 / size.x);
    let covered = (0..heights.len()).filter(|&index| !heights[index].is_nan()).map(place);
    let (first, last) = covered.fold((size, UVec2::ZERO), |(first, last), at| (first.min(at), last.max(at)));
    let first = first.saturating_sub(UVec2::ONE);
    let last = (last + 1).min(size - 1).max(first);
    fill_gaps(&mut heights, size.x as usize);
    let is_kept = |index: &usize| place(*index).clamp(first, last) == place(*index);
    let samples = HeightSamples {
        origin: (extent.min + first.as_dvec2() * spacing).as_vec2(),
        spacing: glam::Vec2::splat(spacing as f32),
        columns: last.x - first.x + 1,
        heights: (0..heights.len()).filter(is_kept).map(|index| heights[index]).collect(),
    };
    HeightMap::new(samples).map_err(|_| elsewhere())
}

/// A pixel's place on its map, as text.
fn raster_corner(from_map: glam::DAffine2, pixel: DVec2) -> String {
    let DVec2 { x, y } = from_map.inverse().transform_point2(pixel);
    format!("{x:.4},{y:.4}")
}

/// Gives each sample that is not a number the height of the nearest one that is.
fn fill_gaps(heights: &mut [f32], columns: usize) {
    let mut pending = VecDeque::from_iter((0..heights.len()).filter(|&index| !heights[index].is_nan()));
    while let Some(index) = pending.pop_front() {
        let west = index.checked_sub(1).filter(|_| index % columns > 0);
        let east = Some(index + 1).filter(|next| next % columns > 0);
        for beside in [west, east, index.checked_sub(columns), Some(index + columns)].into_iter().flatten() {
            if heights.get(beside).is_some_and(|height| height.is_nan()) {
                heights[beside] = heights[index];
                pending.push_back(beside);
            }
        }
    }
}

/// An open GeoTIFF, whose strips or tiles are decoded as they are needed.
struct Raster {
    tiff: Decoder<BufReader<File>>,
    reference: Georeference,
    size: UVec2,
    /// The heights of each decoded chunk, by its index.
    chunks: SortedMap<u32, Vec<f32>>,
    decoded_samples: usize,
}

impl Raster {
    fn open(path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        if !path.metadata()?.is_file() {
            return Err("it is not a plain file".into());
        }
        let mut tiff = Decoder::new(BufReader::new(File::open(path)?))?;
        if !matches!(tiff.colortype()?, ColorType::Gray(8..)) {
            return Err("it is a picture, or has several bands".into());
        }
        let reference = Georeference::read(&mut tiff)?;
        let size = UVec2::from(tiff.dimensions()?);
        Ok(Self { tiff, reference, size, chunks: SortedMap::new(), decoded_samples: 0 })
    }

    /// The height between four samples, from those of them that have one.
    fn interpolated(&mut self, pixel: DVec2) -> tiff::TiffResult<f32> {
        let last = self.size - 1;
        let pixel = pixel.clamp(DVec2::ZERO, last.as_dvec2());
        let mut sum = 0.0;
        let mut weights = 0.0;
        for step in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            let corner = pixel.as_uvec2() + step;
            let height = f64::from(self.height(corner.min(last))?);
            if HEIGHT.contains(&height) {
                let weight = (1.0 - (corner.as_dvec2() - pixel).abs()).element_product();
                sum += weight * height;
                weights += weight;
            }
        }
        Ok((sum / weights) as f32)
    }

    fn height(&mut self, pixel: UVec2) -> tiff::TiffResult<f32> {
        let chunk_size = UVec2::from(self.tiff.chunk_dimensions()).max(UVec2::ONE);
        let chunk = pixel / chunk_size;
        let index = chunk.y.saturating_mul(self.size.x.div_ceil(chunk_size.x)).saturating_add(chunk.x);
        if !self.chunks.contains_key(&index) {
            if self.decoded_samples > MAX_DECODED_SAMPLES {
                self.chunks = SortedMap::new();
                self.decoded_samples = 0;
            }
            let heights = to_metres(self.tiff.read_chunk(index)?, &self.reference);
            self.decoded_samples += heights.len();
            self.chunks.insert(index, heights);
        }
        let within = pixel % chunk_size;
        let row_length = self.tiff.chunk_data_dimensions(index).0 as usize;
        Ok(self.chunks[&index].get(within.y as usize * row_length + within.x as usize).copied().unwrap_or(f32::NAN))
    }
}

fn to_metres(samples: DecodingResult, reference: &Georeference) -> Vec<f32> {
    macro_rules! convert {
        ($samples:expr, $to_f64:expr) => {
            $samples.into_iter().map($to_f64).map(|sample| reference.metres(sample)).collect()
        };
    }
    match samples {
        DecodingResult::U8(samples) => convert!(samples, f64::from),
        DecodingResult::U16(samples) => convert!(samples, f64::from),
        DecodingResult::U32(samples) => convert!(samples, f64::from),
        DecodingResult::U64(samples) => convert!(samples, |sample| sample as f64),
        DecodingResult::I8(samples) => convert!(samples, f64::from),
        DecodingResult::I16(samples) => convert!(samples, f64::from),
        DecodingResult::I32(samples) => convert!(samples, f64::from),
        DecodingResult::I64(samples) => convert!(samples, |sample| sample as f64),
        DecodingResult::F16(samples) => convert!(samples, f64::from),
        DecodingResult::F32(samples) => convert!(samples, f64::from),
        DecodingResult::F64(samples) => convert!(samples, f64::from),
    }
}
