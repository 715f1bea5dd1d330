//! The numbers and materials in a glTF file, for the kit's reader and the Bevy plugin alike. Nothing in a file is trusted.

mod accessor;
mod compressed;
#[cfg(any(feature = "bevy", test))]
mod glass;
pub mod look;
mod material;
pub mod mips;
mod slot;

use std::collections::BTreeMap;

use gltf_json::buffer::View;
use gltf_json::{Index, Root};
use serde::Deserialize;

pub use compressed::EXTENSIONS as COMPRESSIONS;
use compressed::Packed;
#[cfg(feature = "bevy")]
pub use glass::with_transmission;
pub use material::{Alpha, Pbr, opacity};
pub use slot::Slot;
pub use {
    accessor::{MOST_ELEMENTS, declared_bounds},
    compressed::workspace as meshopt_workspace,
    material::{MARKS, SPECULAR_GLOSSINESS},
    slot::{Mapping, TRANSFORM as TEXTURE_TRANSFORM},
};

/// A file's JSON, with its buffers.
pub struct Document {
    pub root: Root,
    buffers: Vec<Vec<u8>>,
    /// By view.
    unpacked: BTreeMap<usize, Vec<u8>>,
}

/// A GLB's JSON, and its binary chunk. `None` if it is cut short.
pub fn chunks(bytes: &[u8]) -> Option<(&[u8], Option<&[u8]>)> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let length = u32::from_le_bytes(*bytes.first_chunk()?);
        bytes.get(8..)?.split_at_checked(length as usize)
    }
    let (json, rest) = bytes.get(12..).and_then(chunk)?;
    Some((json, if rest.is_empty() { None } else { Some(chunk(rest)?.0) }))
}

impl Document {
    /// `hold` is told the length of each compressed view before any is unpacked, and may refuse it.
    pub fn new<E: From<String>>(
        root: Root,
        buffers: Vec<Vec<u8>>,
        mut hold: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<Self, E> {
        let damaged = |index| E::from(format!("the compressed buffer view {index} is damaged"));
        let mut views = Vec::new();
        for (index, view) in root.buffer_views.iter().enumerate() {
            if let Some(about) = COMPRESSIONS.iter().find_map(|name| view.extensions.as_ref()?.others.get(*name)) {
                let packed = Packed::deserialize(about).map_err(|_| damaged(index))?;
                hold(packed.unpacked_length())?;
                views.push((index, packed));
            }
        }
        let mut document = Self { root, buffers, unpacked: BTreeMap::new() };
        for (index, packed) in views {
            let bytes = document
                .slice(packed.buffer, packed.byte_offset, packed.byte_length)
                .and_then(|own| packed.unpack(own));
            document.unpacked.insert(index, bytes.ok_or_else(|| damaged(index))?);
        }
        Ok(document)
    }

    fn slice(&self, buffer: usize, start: u64, length: u64) -> Option<&[u8]> {
        self.buffers.get(buffer)?.get(start.try_into().ok()?..)?.get(..length.try_into().ok()?)
    }

    pub fn get<'a, T>(&self, list: &'a [T], index: Index<T>, noun: &str) -> Result<&'a T, String> {
        list.get(index.value()).ok_or_else(|| format!("{noun} {} does not exist", index.value()))
    }

    /// A view's bytes, and its stride if it has one.
    pub fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), String> {
        let view = self.get(&self.root.buffer_views, index, "buffer view")?;
        let (start, length) = (view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0);
        let unpacked = self.unpacked.get(&index.value()).map(Vec::as_slice);
        let bytes = unpacked.or_else(|| self.slice(view.buffer.value(), start, length));
        let bytes = bytes.ok_or_else(|| format!("buffer view {} runs past its buffer", index.value()))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }
}
