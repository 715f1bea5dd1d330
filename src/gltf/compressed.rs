//! Buffer views that are packed with `EXT_meshopt_compression`.

use meshopt::ffi;
use serde::Deserialize;

pub const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// The codecs pack no tighter than 64 to 1, so a view that claims far more is damaged.
const MOST_GROWTH: usize = 1024;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Packed {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Deserialize, Clone, Copy, Default)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Packed {
    /// What the codecs assert.
    fn is_sound(&self) -> bool {
        let stride = self.byte_stride;
        match (self.mode, self.filter) {
            (Mode::Attributes, Filter::None | Filter::Exponential) => {
                (4..=256).contains(&stride) && stride.is_multiple_of(4)
            }
            (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
            (Mode::Attributes, Filter::Quaternion) => stride == 8,
            (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && self.count.is_multiple_of(3),
            (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
            _ => false,
        }
    }

    /// Bytes, or 0 for a view that is too damaged to tell.
    pub fn unpacked_length(&self) -> u64 {
        let length = (self.count as u64).checked_mul(self.byte_stride as u64);
        length.filter(|length| length / MOST_GROWTH as u64 <= self.byte_length).unwrap_or(0)
    }

    pub fn unpack(&self, packed: &[u8]) -> Option<Vec<u8>> {
        let (count, stride) = (self.count, self.byte_stride);
        let length =
            count.checked_mul(stride).filter(|&length| self.is_sound() && length / MOST_GROWTH <= packed.len())?;
        let decode = match self.mode {
            Mode::Attributes => ffi::meshopt_decodeVertexBuffer,
            Mode::Triangles => ffi::meshopt_decodeIndexBuffer,
            Mode::Indices => ffi::meshopt_decodeIndexSequence,
        };
        let filter: Option<unsafe extern "C" fn(_, _, _)> = match self.filter {
            Filter::None => None,
            Filter::Octahedral => Some(ffi::meshopt_decodeFilterOct),
            Filter::Quaternion => Some(ffi::meshopt_decodeFilterQuat),
            Filter::Exponential => Some(ffi::meshopt_decodeFilterExp),
            Filter::Color => Some(ffi::meshopt_decodeFilterColor),
        };
        let mut words = vec![0u32; length.div_ceil(4)];
        let out = words.as_mut_ptr().cast();
        // SAFETY: `out` is aligned for every element and holds `count * stride` bytes, `is_sound` has checked each
        // precondition, and the decoders are written for untrusted input. The crate's safe wrappers need the
        // stride at compile time.
        unsafe {
            if decode(out, count, stride, packed.as_ptr(), packed.len()) != 0 {
                return None;
            }
            filter.inspect(|filter| filter(out, count, stride));
        }
        Some(words.into_iter().flat_map(u32::to_ne_bytes).take(length).collect())
    }
}
