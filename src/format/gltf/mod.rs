//! Reads glTF: the accessors, nodes and materials of any file, and the levels of a baked folder. The kit's reader, the
//! previews and the Bevy plugin all use it. Nothing in a file is trusted.

mod accessor;
mod compressed;
#[cfg(any(feature = "bevy", test))]
mod glass;
pub mod level;
pub mod look;
mod material;
pub mod mips;
pub mod node;

use std::collections::BTreeMap;

use gltf_json::buffer::View;
use gltf_json::validation::Validate;
use gltf_json::{Index, Root};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use accessor::{MAX_ELEMENTS, declared_bounds};
use compressed::CompressedView;
pub use compressed::{COMPRESSIONS, meshopt_workspace};
#[cfg(feature = "bevy")]
pub use glass::with_transmission;
pub use material::{
    Alpha, Mapping, Material, Painted, Pbr, Slot, TEXTURE_TRANSFORM, has_unportable_extension, opacity,
};

/// The bytes before a GLB's first chunk: its magic number, version and length.
const GLB_HEADER: usize = 12;
/// The bytes before a chunk's data: its length and type.
const CHUNK_HEADER: usize = 8;

/// A file's JSON, with its buffers.
pub struct Document {
    pub root: Root,
    buffers: Vec<Vec<u8>>,
    /// The unpacked bytes of each compressed view, by the view's index.
    unpacked: BTreeMap<usize, Vec<u8>>,
}

/// Splits a GLB into its JSON and its binary chunk. Returns `None` if the file is cut short.
pub fn chunks(bytes: &[u8]) -> Option<(&[u8], Option<&[u8]>)> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let length = u32::from_le_bytes(*bytes.first_chunk()?);
        bytes.get(CHUNK_HEADER..)?.split_at_checked(length as usize)
    }
    let (json, rest) = bytes.get(GLB_HEADER..).and_then(chunk)?;
    Some((json, if rest.is_empty() { None } else { Some(chunk(rest)?.0) }))
}

impl Document {
    /// Unpacks the compressed views. Before any is unpacked, `reserve` is given the length of each, and may refuse it.
    pub fn new<E: From<String>>(
        root: Root,
        buffers: Vec<Vec<u8>>,
        mut reserve: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<Self, E> {
        let damaged = |index| E::from(format!("the compressed buffer view {index} is damaged"));
        let mut views = Vec::new();
        for (index, view) in root.buffer_views.iter().enumerate() {
            if let Some(extension) = COMPRESSIONS.iter().find_map(|name| view.extensions.as_ref()?.others.get(*name)) {
                let packed = CompressedView::deserialize(extension).map_err(|_| damaged(index))?;
                reserve(packed.unpacked_length())?;
                views.push((index, packed));
            }
        }
        let mut document = Self { root, buffers, unpacked: BTreeMap::new() };
        for (index, packed) in views {
            let bytes = document
                .slice(packed.buffer, packed.byte_offset, packed.byte_length)
                .and_then(|bytes| packed.unpack(bytes));
            document.unpacked.insert(index, bytes.ok_or_else(|| damaged(index))?);
        }
        Ok(document)
    }

    fn slice(&self, buffer: usize, start: u64, length: u64) -> Option<&[u8]> {
        self.buffers.get(buffer)?.get(start.try_into().ok()?..)?.get(..length.try_into().ok()?)
    }

    /// An item of one of the file's lists. `noun` names the item in the error.
    pub fn get<'a, T>(&self, list: &'a [T], index: Index<T>, noun: &str) -> Result<&'a T, String> {
        list.get(index.value()).ok_or_else(|| format!("{noun} {} does not exist", index.value()))
    }

    /// A view's bytes, and its stride if it has one.
    pub fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), String> {
        let view = self.get(&self.root.buffer_views, index, "buffer view")?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let unpacked = self.unpacked.get(&index.value()).map(Vec::as_slice);
        let bytes = unpacked.or_else(|| self.slice(view.buffer.value(), start, view.byte_length.0));
        let bytes = bytes.ok_or_else(|| format!("buffer view {} runs past its buffer", index.value()))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    /// An item of this file as JSON, once it is known to hold no value that glTF forbids. `what` names it in errors.
    pub fn validated_json<T>(&self, item: &T, what: &str) -> Result<Value, String>
    where
        T: Validate + Serialize + DeserializeOwned,
    {
        let mut bad_field = None;
        item.validate(&self.root, gltf_json::Path::new, &mut |path, _| bad_field = Some(path()));
        if let Some(field) = bad_field {
            return Err(format!("{what} has a bad `{field}`"));
        }
        // The item goes through text, so that 0.9 does not become 0.8999999761581421.
        let text = serde_json::to_string(item).map_err(|error| format!("{what}: {error}"))?;
        // Infinity is written as null, which no number can be read from.
        serde_json::from_slice::<T>(text.as_bytes()).map_err(|_| format!("{what} holds a number that is too large"))?;
        serde_json::from_slice(text.as_bytes()).map_err(|error| format!("{what}: {error}"))
    }
}
