//! Buffer views that are packed with `EXT_meshopt_compression`.

use meshoptimizer_rs::{Limits, Workspace, codec};
use serde::Deserialize;

/// The names of the extensions that compress a buffer view.
pub const COMPRESSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// The largest ratio of unpacked to packed bytes that is believed. The codecs pack no tighter than 64 to 1, so a view
/// that claims far more is damaged.
const MAX_RATIO: usize = 1024;

/// The extension's data on a view: where the packed bytes are, and how to unpack them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CompressedView {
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

impl CompressedView {
    /// Whether the extension allows this mode, filter and stride together.
    fn is_valid(&self) -> bool {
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

    /// The view's length in bytes once it is unpacked, or 0 if the length that it claims is beyond belief.
    pub fn unpacked_length(&self) -> u64 {
        let length = (self.count as u64).checked_mul(self.byte_stride as u64);
        length.filter(|length| length / MAX_RATIO as u64 <= self.byte_length).unwrap_or(0)
    }

    /// Returns `None` if the view is damaged.
    pub fn unpack(&self, packed: &[u8]) -> Option<Vec<u8>> {
        let count = self.count;
        let stride = self.byte_stride;
        if !self.is_valid() || count.checked_mul(stride)? / MAX_RATIO > packed.len() {
            return None;
        }
        let decode = match self.mode {
            Mode::Attributes => codec::decode_vertex_buffer,
            Mode::Triangles => codec::decode_index_buffer,
            Mode::Indices => codec::decode_index_sequence,
        };
        let mut workspace = meshopt_workspace();
        let mut bytes = decode(count, stride, packed, &mut workspace).ok()?;
        let filter = match self.filter {
            Filter::None => return Some(bytes),
            Filter::Octahedral => codec::decode_filter_oct,
            Filter::Quaternion => codec::decode_filter_quat,
            Filter::Exponential => codec::decode_filter_exp,
            Filter::Color => codec::decode_filter_color,
        };
        filter(&mut bytes, count, stride, &mut workspace).ok()?;
        Some(bytes)
    }
}

/// Scratch memory for meshoptimizer, with its limits turned off. housegen's limits on models bound the work already.
pub fn meshopt_workspace() -> Workspace {
    Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX })
}
