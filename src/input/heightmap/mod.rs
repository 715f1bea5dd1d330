//! Reads the file that describes a town's ground: heights written out in rows, or an image of them.
//!
//! An image says little about how its numbers are to be read, and a raw file says nothing. The JSON file declares that,
//! and samples that plainly contradict the declaration are refused with the field to set.

mod byte_order;
mod declared;
mod geo_keys;
mod geotiff;
mod picture;
mod raw;
mod row_length;
#[cfg(test)]
mod tests;
mod town_area;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use glam::{DVec2, UVec2};
use image::ImageFormat;

#[cfg(feature = "testing")]
pub use declared::{ByteOrder, Encoding};

use crate::format::sidecar::{HeightMap, HeightSamples};
use crate::input::json::{self, Node, Object};
use crate::input::kit::portable;
use crate::support::fault::{Code, Fault, count};
use crate::support::limits::terrain::{HEIGHT, MAX_MAP_SIDE, ORIGIN, SPACING};
use crate::support::mtimes::Mtimes;
use declared::{Declared, SampleError};
pub use town_area::TownArea;

/// The newest version of the height map format.
pub const FORMAT: u32 = 1;
/// The extensions of raw files, which are 16-bit numbers with no header. Unity, Unreal and World Machine export them.
pub const RAW_EXTENSIONS: [&str; 2] = ["r16", "raw"];
const GEOTIFF_EXTENSIONS: [&str; 3] = ["tif", "tiff", "geotiff"];
const PICTURE_EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];
/// The fields that describe an image, and mean nothing beside `rows`.
pub const IMAGE_FIELDS: [&str; 5] = ["image", "heights", "encoding", "size", "byte_order"];

/// Heights in metres, row by row from the north-west.
struct HeightGrid {
    columns: u32,
    heights: Vec<f32>,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|given| extensions.iter().any(|extension| given.eq_ignore_ascii_case(extension)))
}

/// Loads the height map that the JSON file at `path` describes, or the part of a GeoTIFF that lies under the `town`. It
/// notes each file that it reads in `mtimes`.
pub fn load(path: &Path, town: &TownArea, mtimes: &mut Mtimes, faults: &mut Vec<Fault>) -> Option<HeightMap> {
    mtimes.record(path);
    if has_extension(path, &GEOTIFF_EXTENSIONS) {
        return geotiff::load(path, town).map_err(|fault| faults.push(fault)).ok();
    }
    if has_extension(path, &RAW_EXTENSIONS) || has_extension(path, &PICTURE_EXTENSIONS) {
        let message = format!("{} does not say how wide and how high its ground is", path.display());
        let name = path.file_name().unwrap_or_default();
        let hint = format!(
            r#"name a .json file beside it that holds {{ "image": {name:?}, "spacing": 2, "heights": [0, 40] }}"#
        );
        faults.push(Fault::new(Code::BadValue, message, hint));
        return None;
    }
    json::read_file(path, faults, |top| read(&top, path.parent()?, mtimes))
}

fn read(top: &Node, folder: &Path, mtimes: &mut Mtimes) -> Option<HeightMap> {
    let fields = top.object(&[&["format", "rows", "spacing", "origin"], &IMAGE_FIELDS[..]].concat())?;
    fields.format(FORMAT)?;
    let spacing = fields.required("spacing", "2").and_then(|node| {
        if node.is_list() {
            node.tuple("[x, z]", |node| node.number(SPACING)).map(DVec2::from)
        } else {
            node.number(SPACING).map(DVec2::splat)
        }
    });
    let origin = fields.optional("origin", |node| node.tuple("[x, z]", |node| node.number(ORIGIN)));
    let grid = match (fields.get("rows"), IMAGE_FIELDS.iter().find_map(|key| fields.get(key))) {
        (Some(node), None) => rows(&node),
        (None, _) => image(&fields, folder, mtimes),
        (Some(_), Some(node)) => {
            node.refuse(Code::BadValue, "`rows` gives the heights already", "remove one of the two")
        }
    };
    let HeightGrid { columns, heights } = grid?;
    let spacing = spacing?;
    let last_sample = UVec2::new(columns, heights.len() as u32 / columns.max(1)).as_dvec2() - 1.0;
    let origin = origin?.map_or(-last_sample * spacing / 2.0, DVec2::from);
    if origin.abs().max_element() > *ORIGIN.end() {
        return top.refuse(
            Code::BadValue,
            "the map is far larger than the world",
            "`spacing` is metres between samples",
        );
    }
    let samples = HeightSamples { origin: origin.as_vec2(), spacing: spacing.as_vec2(), columns, heights };
    match HeightMap::new(samples) {
        Ok(map) => Some(map),
        Err(_) => {
            top.refuse(Code::BadValue, "the map has under two heights each way", "give at least its four corners")
        }
    }
}

fn rows(node: &Node) -> Option<HeightGrid> {
    let mut columns = None;
    let rows = node.at_most(MAX_MAP_SIDE as usize)?.list(|row| {
        let heights = row.at_most(MAX_MAP_SIDE as usize)?.list(|node| node.float(HEIGHT))?;
        let first = *columns.get_or_insert(heights.len());
        if heights.len() != first {
            let message = format!("this row has {}, and the first has {first}", count(heights.len(), "height"));
            return row.refuse(Code::BadValue, message, "make the rows equally long");
        }
        Some(heights)
    })?;
    Some(HeightGrid { columns: columns.unwrap_or(0) as u32, heights: rows.concat() })
}

/// Reads the file that `image` names, and turns any error into a fault at the field that the user should change.
fn image(fields: &Object, folder: &Path, mtimes: &mut Mtimes) -> Option<HeightGrid> {
    let node = fields.required("image", r#""hills.png", or "rows": [[0, 0], [4, 6]]"#)?;
    let declared = Declared::read(fields);
    let path = folder.join(portable(&node.path()?));
    if has_extension(&path, &GEOTIFF_EXTENSIONS) {
        return node.refuse(
            Code::BadValue,
            "a GeoTIFF says where it lies, and needs no JSON file",
            "give it to --heightmap itself",
        );
    }
    mtimes.record(&path);
    let error = match decode(&path, &declared?) {
        Ok(grid) => return Some(grid),
        Err(error) => error,
    };
    match error {
        SampleError::Unreadable { why, hint } => {
            node.refuse(Code::Unreadable, format!("cannot read {}: {why}", path.display()), hint)
        }
        SampleError::NotAsDeclared { field, why, hint } => {
            fields.get(field).unwrap_or(node).refuse(Code::BadValue, format!("{} {why}", path.display()), hint)
        }
        SampleError::NoHeights => {
            fields.required("heights", "[0, 40], the metres that black and white stand for").and(None)
        }
    }
}

/// Reads heights from a picture or from a raw file, whichever `path` is.
fn decode(path: &Path, declared: &Declared) -> Result<HeightGrid, SampleError> {
    /// The number of bytes that are enough to recognise a file by its signature.
    const HEAD: u64 = 64;
    if !path.metadata().map_err(SampleError::unreadable)?.is_file() {
        return Err(SampleError::unreadable("it is not a plain file"));
    }
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head)).map_err(SampleError::unreadable)?;
    let is_raw = has_extension(path, &RAW_EXTENSIONS) && image::guess_format(&head).ok() != Some(ImageFormat::Png);
    // Any two bytes can be a raw file's first sample, so a raw file is taken for something else only if its head is
    // text.
    let is_text = head.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    match json::wrong_file_type(&head).filter(|_| !is_raw || is_text) {
        Some((what, hint)) => Err(SampleError::Unreadable { why: format!("it is {what}"), hint: hint.into() }),
        None if is_raw => raw::read(path, declared),
        None => picture::read(path, declared),
    }
}
