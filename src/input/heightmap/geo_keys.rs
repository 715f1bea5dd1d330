//! Reads where a GeoTIFF lies on the earth, and what its numbers mean. The keys are those of OGC GeoTIFF 1.1.

use std::io::{Read, Seek};

use glam::{DAffine2, DMat2, DVec2};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::input::geo::Crs;

const RASTER_TYPE_KEY: u16 = 1025;
const GEODETIC_CRS_KEY: u16 = 2048;
const PROJECTED_CRS_KEY: u16 = 3072;
const VERTICAL_UNITS_KEY: u16 = 4099;
/// The raster type whose tie point is the middle of a pixel, and not its corner.
const PIXEL_IS_POINT: u16 = 2;
/// The EPSG codes of the foot and of the US survey foot, with their lengths in metres.
const FEET: [(u16, f64); 2] = [(9002, 0.3048), (9003, 1200.0 / 3937.0)];
/// The tag in which GDAL keeps a band's scale, offset and unit, as XML.
const GDAL_METADATA: u16 = 42112;

pub struct Georeference {
    /// The transform from a sample's column and row to the map's coordinates.
    pub to_map: DAffine2,
    /// The map's system, if the file names one.
    pub crs: Option<Crs>,
    /// The number that marks a sample with no height.
    no_data: Option<f64>,
    /// A sample's height in metres is its number times `scale`, plus `offset`.
    scale: f64,
    offset: f64,
}

impl Georeference {
    /// Reads the file's tags. The error is a clause that says what the file lacks.
    pub fn read(tiff: &mut Decoder<impl Read + Seek>) -> Result<Self, String> {
        // The directory is rows of four numbers: a key, where its value is, a count, and the value itself if it is short.
        let directory = tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
        let rows = directory.as_chunks::<4>().0.iter().skip(1);
        let key = |wanted: u16| rows.clone().find(|row| row[..2] == [wanted, 0]).map(|row| row[3]);

        let mut numbers = |tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
        let [matrix, scale, tie_point] =
            [Tag::ModelTransformationTag, Tag::ModelPixelScaleTag, Tag::ModelTiepointTag].map(&mut numbers);
        let to_map = match (&matrix[..], &scale[..], &tie_point[..]) {
            (&[a, b, _, east, c, d, _, north, ..], ..) => DAffine2::from_cols_array(&[a, c, b, d, east, north]),
            (_, &[width, height, ..], &[column, row, _, east, north, _]) => {
                let step = DVec2::new(width, -height);
                DAffine2::from_mat2_translation(
                    DMat2::from_diagonal(step),
                    DVec2::new(east, north) - DVec2::new(column, row) * step,
                )
            }
            _ => return Err("it does not say where it lies".into()),
        };
        let to_middle = if key(RASTER_TYPE_KEY) == Some(PIXEL_IS_POINT) { 0.0 } else { 0.5 };
        let to_map = to_map * DAffine2::from_translation(DVec2::splat(to_middle));
        if !to_map.inverse().is_finite() {
            return Err("its pixels have no size".into());
        }
        let crs = key(PROJECTED_CRS_KEY).or(key(GEODETIC_CRS_KEY)).map(|code| Crs::of_code(code.into()));
        let crs =
            crs.map(|crs| crs.ok_or("its coordinate system has no EPSG code that housegen can convert")).transpose()?;

        let metadata = tiff.get_tag_ascii_string(Tag::from_u16_exhaustive(GDAL_METADATA)).unwrap_or_default();
        let item = |role: &str| Some(metadata.split_once(&format!("role=\"{role}\">"))?.1.split('<').next()?.trim());
        let number = |role: &str| item(role)?.parse::<f64>().ok();
        let declared_unit = FEET.into_iter().find(|&(code, _)| key(VERTICAL_UNITS_KEY) == Some(code));
        let is_in_feet =
            item("unittype").is_some_and(|unit| ["ft", "foot", "feet"].iter().any(|word| unit.ends_with(word)));
        let unit = declared_unit.or(is_in_feet.then_some(FEET[0])).map_or(1.0, |(_, metres)| metres);
        Ok(Self {
            to_map,
            crs,
            no_data: tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok()),
            scale: number("scale").unwrap_or(1.0) * unit,
            offset: number("offset").unwrap_or(0.0) * unit,
        })
    }

    /// The height of a sample in metres. It is not a number if the sample has none.
    pub fn metres(&self, sample: f64) -> f32 {
        if self.no_data.is_some_and(|no_data| no_data as f32 == sample as f32) {
            return f32::NAN;
        }
        (sample * self.scale + self.offset) as f32
    }
}
