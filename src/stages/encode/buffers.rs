//! Writes a glTF file's buffers and views. Bytes go into the file itself or into one that cells share, and may be
//! compressed with meshopt.

use gltf_json::accessor::GenericComponentType;
use gltf_json::buffer::{Stride, Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index, Root};
use meshoptimizer_rs::codec::{self, IndexEncoding, VertexEncoding};
use serde_json::{Value, json};

use super::stream::Stream;
use super::{Rope, SharedFiles, member_name};
use crate::format::gltf::level::TO_FOLDER;
use crate::format::gltf::meshopt_workspace;
use crate::support::sorted::SortedMap;

pub const MESHOPT: &str = "EXT_meshopt_compression";
/// The largest stride, in bytes, that meshopt's vertex codec takes.
const MAX_PACKED_STRIDE: usize = 256;

/// What a view holds. The first number is the size of one element, in bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Vertices(usize),
    /// Vertices of floats that are whole numbers of steps. The second number is the power of two that a step is.
    SteppedVertices(usize, i8),
    Indices(usize),
    Instances(usize),
    Image,
}

/// A buffer that is being filled.
pub struct OpenBuffer {
    index: Index<Buffer>,
    bytes: Rope,
}

/// All the buffers of one file.
pub struct Buffers {
    /// The file's binary chunk.
    binary: OpenBuffer,
    /// The fallback buffer of a compressed file, and its length. It has no bytes, but unpacked views claim to be in it.
    unpacked: Option<(Index<Buffer>, usize)>,
    /// The instance attributes, gathered into one view for each stride. A view for each would outweigh its data.
    pools: SortedMap<usize, Pool>,
    /// The files outside this one that it refers to.
    pub shared: SharedFiles,
}

#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    /// The accessors into `bytes`, by the bytes that they cover.
    accessors: SortedMap<Vec<u8>, Vec<Index<Accessor>>>,
}

impl OpenBuffer {
    pub fn new(root: &mut Root) -> Self {
        let buffer = Buffer { byte_length: 0usize.into(), uri: None, name: None, extensions: None, extras: None };
        Self { index: root.push(buffer), bytes: Rope::default() }
    }
}

/// Adds the accessor of a stream that starts `offset` bytes into `view`.
pub fn accessor(root: &mut Root, stream: &Stream, view: Option<Index<View>>, offset: usize) -> Index<Accessor> {
    // The bounds go through text, so that 0.1 does not become 0.10000000149011612.
    let corner =
        |corner: glam::Vec3| corner.to_array().map(|value| value.to_string().parse().unwrap_or(Value::Null)).into();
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
        let binary = OpenBuffer::new(root);
        let unpacked = is_compressed.then(|| (OpenBuffer::new(root).index, 0));
        Self { binary, unpacked, pools: SortedMap::new(), shared: SharedFiles::new() }
    }

    /// Adds a view, compressed if the file is and that makes it smaller. With no `shared` buffer, its bytes go into the
    /// file itself.
    pub fn view(
        &mut self,
        root: &mut Root,
        shared: Option<&mut OpenBuffer>,
        bytes: Vec<u8>,
        content: Content,
    ) -> Index<View> {
        let target = shared.unwrap_or(&mut self.binary);
        let mut buffer = target.index;
        let mut offset = target.bytes.len();
        let size = bytes.len();
        let (packed, extension) = self.unpacked.and_then(|_| pack(&bytes, content)).unzip();
        target.bytes.push(packed.unwrap_or(bytes));
        target.bytes.pad_to(target.bytes.len().next_multiple_of(4));

        let mut extensions = None;
        if let Some(((fallback, fallback_length), mut extension)) = self.unpacked.as_mut().zip(extension) {
            // The extension points at the packed bytes, and the view itself into the fallback buffer.
            extension["buffer"] = buffer.value().into();
            extension["byteOffset"] = offset.into();
            extensions = serde_json::from_value(json!({ MESHOPT: extension })).ok();
            buffer = *fallback;
            offset = *fallback_length;
            *fallback_length = (offset + size).next_multiple_of(4);
        }
        let (byte_stride, target) = match content {
            Content::Vertices(stride) | Content::SteppedVertices(stride, _) => {
                (Some(Stride(stride)), Some(Valid(Target::ArrayBuffer)))
            }
            Content::Indices(_) => (None, Some(Valid(Target::ElementArrayBuffer))),
            Content::Instances(_) | Content::Image => (None, None),
        };
        let byte_length = size.into();
        let byte_offset = (offset > 0).then(|| offset.into());
        root.push(View { buffer, byte_length, byte_offset, byte_stride, target, name: None, extensions, extras: None })
    }

    /// Adds a stream to the file itself, in a view of its own.
    pub fn stream(&mut self, root: &mut Root, stream: Stream, content: Content) -> Index<Accessor> {
        let index = accessor(root, &stream, None, 0);
        root.accessors[index.value()].buffer_view = Some(self.view(root, None, stream.bytes, content));
        index
    }

    /// Turns a finished buffer into a file that cells share.
    pub fn share(&mut self, root: &mut Root, buffer: OpenBuffer) {
        let bytes = buffer.bytes.to_vec();
        let name = member_name(&bytes);
        let entry = &mut root.buffers[buffer.index.value()];
        entry.byte_length = bytes.len().into();
        entry.uri = Some(format!("{TO_FOLDER}{name}"));
        self.shared.insert(name, bytes.into());
    }

    /// Adds an instance attribute. Equal streams are stored once, since the parts of a wall all stand in the same places.
    pub fn pooled(&mut self, root: &mut Root, stream: Stream) -> Index<Accessor> {
        let pool = self.pools.entry(stream.stride).or_default();
        let is_alike = |known: &&Index<Accessor>| {
            let known = &root.accessors[known.value()];
            known.normalized == stream.is_normalized
                && matches!(known.component_type, Valid(GenericComponentType(component)) if component == stream.component)
        };
        if let Some(&known) = pool.accessors.get(&stream.bytes).and_then(|known| known.iter().find(is_alike)) {
            return known;
        }
        let index = accessor(root, &stream, None, pool.bytes.len());
        pool.bytes.extend_from_slice(&stream.bytes);
        *pool.accessors.entry(stream.bytes).or_default().push_mut(index)
    }

    /// Writes the pooled views. Returns the file's binary chunk, and the shared files.
    pub fn finish(mut self, root: &mut Root) -> (Rope, SharedFiles) {
        for (stride, pool) in std::mem::take(&mut self.pools) {
            let view = Some(self.view(root, None, pool.bytes, Content::Instances(stride)));
            for accessor in pool.accessors.into_values().flatten() {
                root.accessors[accessor.value()].buffer_view = view;
            }
        }
        // A buffer may not be empty.
        self.binary.bytes.pad_to(4);
        root.buffers[0].byte_length = self.binary.bytes.len().into();
        if let Some((index, length)) = self.unpacked {
            let buffer = &mut root.buffers[index.value()];
            buffer.byte_length = length.max(4).into();
            buffer.extensions = serde_json::from_value(json!({ MESHOPT: { "fallback": true } })).ok();
        }
        (self.binary.bytes, self.shared)
    }
}

/// Compresses a view. Returns the packed bytes, and all of the extension's fields except where those bytes are. Returns
/// `None` if the view is to stay as it is.
fn pack(bytes: &[u8], content: Content) -> Option<(Vec<u8>, Value)> {
    let (packed, stride, mode) = match content {
        Content::SteppedVertices(stride, exponent) => {
            let Some(filtered) = with_exponent(bytes, exponent) else { return pack(bytes, Content::Vertices(stride)) };
            let (packed, mut extension) = pack(&filtered, Content::Vertices(stride))?;
            extension["filter"] = "EXPONENTIAL".into();
            return Some((packed, extension));
        }
        Content::Indices(stride) => {
            let index = |bytes: &[u8]| bytes.iter().rev().fold(0, |index, &byte| index << 8 | u32::from(byte));
            let indices: Vec<u32> = bytes.chunks(stride).map(index).collect();
            let packed = codec::encode_index_buffer(&indices, IndexEncoding::DEFAULT, &mut meshopt_workspace());
            (packed.ok()?, stride, "TRIANGLES")
        }
        Content::Vertices(stride) | Content::Instances(stride) if stride % 4 == 0 && stride <= MAX_PACKED_STRIDE => {
            // The extension knows only the first version of the codec.
            let encoding = VertexEncoding::new(0, 0).ok()?;
            let count = bytes.len() / stride;
            let packed = codec::encode_vertex_buffer(bytes, count, stride, encoding, &mut meshopt_workspace());
            (packed.ok()?, stride, "ATTRIBUTES")
        }
        _ => return None,
    };
    let extension =
        json!({ "byteLength": packed.len(), "byteStride": stride, "count": bytes.len() / stride, "mode": mode });
    // For a small view, the extension's text would take more bytes than compression saves.
    (packed.len() + extension.to_string().len() < bytes.len()).then_some((packed, extension))
}

/// Rewrites floats for the extension's exponential filter: each as a whole number of steps in 24 bits, under the exponent of
/// a step. The differences between those pack far tighter than those between floats. Returns `None` if one is too large.
fn with_exponent(floats: &[u8], exponent: i8) -> Option<Vec<u8>> {
    const MAX_STEPS: f32 = (1 << 23) as f32;
    let steps_in_one = libm::exp2f(-f32::from(exponent));
    let mut filtered = Vec::with_capacity(floats.len());
    for &float in floats.as_chunks::<4>().0 {
        let steps = Some(f32::from_le_bytes(float) * steps_in_one).filter(|steps| steps.abs() < MAX_STEPS)?;
        let [low, middle, high, _] = (steps as i32).to_le_bytes();
        filtered.extend([low, middle, high, exponent.cast_unsigned()]);
    }
    Some(filtered)
}
