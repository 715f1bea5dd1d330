//! One of a chart's images. It is serialised as a PNG, which keeps the cache a quarter of the size.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageFormat, RgbaImage};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

pub struct ChartImage(pub RgbaImage);

impl Serialize for ChartImage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up);
        self.0.write_with_encoder(encoder).map_err(ser::Error::custom)?;
        serializer.serialize_bytes(&png)
    }
}

impl<'de> Deserialize<'de> for ChartImage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let image = image::load_from_memory_with_format(Deserialize::deserialize(deserializer)?, ImageFormat::Png);
        Ok(Self(image.map_err(de::Error::custom)?.into_rgba8()))
    }
}
