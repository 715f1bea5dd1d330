//! What a height map's JSON file declares about its image, and why an image can be refused.

use std::fmt::Display;

use crate::input::json::Object;
use crate::support::limits::terrain::{HEIGHT, MAX_MAP_SIDE, SIDE};

/// How a sample holds its height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Grey,
    Red,
    Green,
    Blue,
    Alpha,
    /// The colours of Mapzen's terrain tiles.
    Terrarium,
    /// The colours of Mapbox's terrain tiles.
    TerrainRgb,
    /// Whole metres as signed 16-bit numbers, as elevation surveys store them.
    SignedMetres,
}

words!(Encoding {
    Grey = "grey", Red = "red", Green = "green", Blue = "blue", Alpha = "alpha",
    Terrarium = "terrarium", TerrainRgb = "terrain_rgb", SignedMetres = "signed_metres",
});

impl Encoding {
    /// Whether a raw file, which has numbers and no colours, can be in this encoding.
    pub fn suits_raw_file(self) -> bool {
        matches!(self, Self::Grey | Self::SignedMetres)
    }
}

/// The byte of a 16-bit sample that comes first in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}

words!(ByteOrder { Little = "little", Big = "big" });

impl ByteOrder {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Little => Self::Big,
            Self::Big => Self::Little,
        }
    }
}

/// The fields that describe the image. Each is `None` where the file leaves it out.
pub struct Declared {
    /// The metres that black and white stand for.
    pub heights: Option<[f64; 2]>,
    pub encoding: Option<Encoding>,
    /// The image's columns and rows.
    pub size: Option<[u32; 2]>,
    pub byte_order: Option<ByteOrder>,
}

/// Why an image's samples cannot be turned into heights.
pub enum SampleError {
    /// The file holds no samples at all.
    Unreadable { why: String, hint: String },
    /// The samples contradict `field`, or its default. In the message, `why` follows the file's name.
    NotAsDeclared { field: &'static str, why: String, hint: String },
    /// The samples run from black to white, and nothing says how many metres that is.
    NoHeights,
}

impl SampleError {
    pub fn unreadable(why: impl Display) -> Self {
        let hint = format!("name a PNG, or a .r16 of 16-bit numbers, of at most {MAX_MAP_SIDE} samples a side");
        Self::Unreadable { why: why.to_string(), hint }
    }

    /// An error for samples that contradict `field`.
    pub fn of_field(field: &'static str, why: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::NotAsDeclared { field, why: why.into(), hint: hint.into() }
    }
}

impl Declared {
    pub fn read(fields: &Object) -> Option<Self> {
        let heights = fields.optional("heights", |node| node.tuple("[black, white]", |node| node.number(HEIGHT)));
        let encoding = fields.optional("encoding", |node| node.word());
        let size = fields.optional("size", |node| node.tuple("[columns, rows]", |node| node.integer(SIDE)));
        let byte_order = fields.optional("byte_order", |node| node.word());
        Some(Self { heights: heights?, encoding: encoding?, size: size?, byte_order: byte_order? })
    }

    /// Turns samples that run from black at 0 to white at 65,535 into metres.
    pub fn metres(&self, samples: &[u16]) -> Result<Vec<f32>, SampleError> {
        let [black, white] = self.heights.ok_or(SampleError::NoHeights)?;
        let metres = |&sample: &u16| (black + (white - black) * f64::from(sample) / f64::from(u16::MAX)) as f32;
        Ok(samples.iter().map(metres).collect())
    }

    /// Refuses `heights` beside an encoding that gives metres itself, since it would have no effect.
    pub fn refuse_heights(&self, encoding: Encoding) -> Result<(), SampleError> {
        if self.heights.is_none() {
            return Ok(());
        }
        let why = format!("is declared as `{encoding}`, which gives its heights in metres already");
        Err(SampleError::of_field("heights", why, "remove `heights`"))
    }
}
