//! Where a glTF file's bytes go: into the file, or into one that the whole world shares; plain, or through meshopt.

use std::collections::BTreeMap;

use gltf_json::accessor::GenericComponentType;
use gltf_json::buffer::{Stride, Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index, Root};
use meshoptimizer_rs::codec::{self, IndexEncoding, VertexEncoding};
use serde_json::{Value, json};

use super::stream::Stream;
use super::{Rope, SharedFiles, member_name};
use crate::format::gltf::meshopt_workspace;

pub const MESHOPT: &str = "EXT_meshopt_compression";

/// What a view holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// With the bytes in each.
    Vertices(usize),
    Indices(usize),
    Instances(usize),
    Image,
}

/// A buffer that is being filled.
pub struct Bin {
    index: Index<Buffer>,
    bytes: Rope,
}

pub struct Buffers {
    pub own: Bin,
    /// With compression: the buffer that unpacked views claim to be in, and its length.
    unpacked: Option<(Index<Buffer>, usize)>,
    /// Instance attributes by stride, since a view for each would outweigh its data.
    pools: BTreeMap<usize, Pool>,
    pub shared: SharedFiles,
}

#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    accessors: BTreeMap<Vec<u8>, Vec<Index<Accessor>>>,
}

impl Bin {
    pub fn new(root: &mut Root) -> Self {
        let buffer = Buffer { byte_length: 0usize.into(), uri: None, name: None, extensions: None, extras: None };
        Self { index: root.push(buffer), bytes: Rope::default() }
    }
}

pub fn accessor(root: &mut Root, stream: &Stream, view: Option<Index<View>>, offset: usize) -> Index<Accessor> {
    // Through text, so that 0.1 does not become 0.10000000149011612.
    let corner =
        |corner: glam::Vec3| corner.to_array().map(|own| own.to_string().parse().unwrap_or(Value::Null)).into();
    root.push(Accessor {
        buffer_view: view,
        byte_offset: (offset > 0).then(|| offset.into()),
        count: stream.count().into(),
        component_type: Valid(GenericComponentType(stream.component)),
        type_: Valid(stream.shape),
        normalized: stream.is_normalized,
        min: stream.bounds.map(|bounds| corner(bounds.min)),
        max: stream.bounds.map(|bounds| corner(bounds.max)),
        sparse: None,
        name: None,
        extensions: None,
        extras: None,
    })
}

impl Buffers {
    pub fn new(root: &mut Root, is_compressed: bool) -> Self {
        let own = Bin::new(root);
        let unpacked = is_compressed.then(|| (Bin::new(root).index, 0));
        Self { own, unpacked, pools: BTreeMap::new(), shared: SharedFiles::new() }
    }

    /// With no `bin`, it goes into the file itself.
    pub fn view(&mut self, root: &mut Root, bin: Option<&mut Bin>, bytes: Vec<u8>, content: Content) -> Index<View> {
        let bin = bin.unwrap_or(&mut self.own);
        let (mut buffer, mut offset, mut extensions) = (bin.index, bin.bytes.len(), None);
        let (size, (packed, about)) = (bytes.len(), self.unpacked.and_then(|_| pack(&bytes, content)).unzip());
        bin.bytes.push(packed.unwrap_or(bytes));
        bin.bytes.pad_to(bin.bytes.len().next_multiple_of(4));
        if let Some(((unpacked, length), mut about)) = self.unpacked.as_mut().zip(about) {
            (about["buffer"], about["byteOffset"]) = (buffer.value().into(), offset.into());
            extensions = serde_json::from_value(json!({ MESHOPT: about })).ok();
            (buffer, offset, *length) = (*unpacked, *length, (*length + size).next_multiple_of(4));
        }
        let (byte_stride, target) = match content {
            Content::Vertices(stride) => (Some(Stride(stride)), Some(Valid(Target::ArrayBuffer))),
            Content::Indices(_) => (None, Some(Valid(Target::ElementArrayBuffer))),
            Content::Instances(_) | Content::Image => (None, None),
        };
        let (byte_length, byte_offset) = (size.into(), (offset > 0).then(|| offset.into()));
        root.push(View { buffer, byte_length, byte_offset, byte_stride, target, name: None, extensions, extras: None })
    }

    /// In a view of its own, in the file itself.
    pub fn stream(&mut self, root: &mut Root, stream: Stream, content: Content) -> Index<Accessor> {
        let index = accessor(root, &stream, None, 0);
        root.accessors[index.value()].buffer_view = Some(self.view(root, None, stream.bytes, content));
        index
    }

    pub fn share(&mut self, root: &mut Root, bin: Bin) {
        let bytes = bin.bytes.to_vec();
        let name = member_name(&bytes);
        let buffer = &mut root.buffers[bin.index.value()];
        (buffer.byte_length, buffer.uri) = (bin.bytes.len().into(), Some(format!("../../{name}")));
        self.shared.insert(name, bytes.into());
    }

    /// Equal streams are stored once: the parts of a wall all stand in the same places.
    pub fn pooled(&mut self, root: &mut Root, stream: Stream) -> Index<Accessor> {
        let pool = self.pools.entry(stream.stride).or_default();
        let is_alike = |known: &&Index<Accessor>| {
            let known = &root.accessors[known.value()];
            known.normalized == stream.is_normalized
                && matches!(known.component_type, Valid(GenericComponentType(own)) if own == stream.component)
        };
        if let Some(&known) = pool.accessors.get(&stream.bytes).and_then(|known| known.iter().find(is_alike)) {
            return known;
        }
        let index = accessor(root, &stream, None, pool.bytes.len());
        pool.bytes.extend_from_slice(&stream.bytes);
        *pool.accessors.entry(stream.bytes).or_default().push_mut(index)
    }

    /// The file's binary chunk.
    pub fn finish(mut self, root: &mut Root) -> (Rope, SharedFiles) {
        for (stride, pool) in std::mem::take(&mut self.pools) {
            let view = Some(self.view(root, None, pool.bytes, Content::Instances(stride)));
            pool.accessors.into_values().flatten().for_each(|own| root.accessors[own.value()].buffer_view = view);
        }
        // A buffer may not be empty.
        self.own.bytes.pad_to(4);
        root.buffers[0].byte_length = self.own.bytes.len().into();
        if let Some((index, length)) = self.unpacked {
            let buffer = &mut root.buffers[index.value()];
            buffer.byte_length = length.max(4).into();
            buffer.extensions = serde_json::from_value(json!({ MESHOPT: { "fallback": true } })).ok();
        }
        (self.own.bytes, self.shared)
    }
}

/// With what the extension says of it, but for where it is.
fn pack(bytes: &[u8], content: Content) -> Option<(Vec<u8>, Value)> {
    let (packed, stride, mode) = match content {
        Content::Indices(stride) => {
            let index = |own: &[u8]| own.iter().rev().fold(0, |index, &byte| index << 8 | u32::from(byte));
            let indices: Vec<u32> = bytes.chunks(stride).map(index).collect();
            let packed = codec::encode_index_buffer(&indices, IndexEncoding::DEFAULT, &mut meshopt_workspace());
            (packed.ok()?, stride, "TRIANGLES")
        }
        Content::Vertices(stride) | Content::Instances(stride) if stride % 4 == 0 && stride <= 256 => {
            // The extension knows only the first version of the codec.
            let encoding = VertexEncoding::new(0, 0).ok()?;
            let count = bytes.len() / stride;
            let packed = codec::encode_vertex_buffer(bytes, count, stride, encoding, &mut meshopt_workspace());
            (packed.ok()?, stride, "ATTRIBUTES")
        }
        _ => return None,
    };
    let about =
        json!({ "byteLength": packed.len(), "byteStride": stride, "count": bytes.len() / stride, "mode": mode });
    // A small view would grow by more than it shrinks.
    (packed.len() + about.to_string().len() < bytes.len()).then_some((packed, about))
}
