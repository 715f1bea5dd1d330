//! Short digests of what a bake is made from, so that its text files alone can say what has changed.

use std::fmt;

use glam::Vec3;
use serde::Serialize;

use crate::support::mesh::{Mesh, Vertex};

/// The length of a digest, in hexadecimal digits.
const LENGTH: usize = 16;
/// The number of bytes that the hasher is given at a time. BLAKE3 hashes 16 KiB at once with SIMD, but only when its
/// input so far is a multiple of that size.
const BLOCK: usize = 16 << 10;

/// The stem of the name of a file that is named by its content.
pub fn content_name(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..LENGTH].to_owned()
}

/// Serialises a value compactly. Only the same build of housegen can read the bytes back.
pub fn pack(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every list knows its length")
}

/// Serialises a field as its `Debug` text, so that the field's public type need not implement `Serialize`.
pub fn as_shown<S: serde::Serializer>(value: &impl fmt::Debug, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{value:?}"))
}

/// A BLAKE3 hash of a sequence of values.
#[derive(Clone, Default)]
pub struct Digest {
    hasher: blake3::Hasher,
    /// Input that the hasher has not been given yet. It is always shorter than a [`BLOCK`].
    pending: Vec<u8>,
}

impl Digest {
    /// Adds bytes, preceded by their length so that two lists of bytes cannot run together.
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.append(&(bytes.as_ref().len() as u64).to_le_bytes());
        self.append(bytes.as_ref());
        self
    }

    fn append(&mut self, bytes: &[u8]) {
        let (filling, rest) = bytes.split_at(bytes.len().min(BLOCK - self.pending.len()));
        self.pending.extend_from_slice(filling);
        if self.pending.len() == BLOCK {
            let (blocks, tail) = rest.split_at(rest.len() / BLOCK * BLOCK);
            self.hasher.update(&self.pending).update(blocks);
            tail.clone_into(&mut self.pending);
        }
    }

    /// Adds a value's `Debug` text, which covers every field, even one that is added later. Another build may print the
    /// value differently, so such a digest must never be baked.
    pub fn shown(&mut self, value: impl fmt::Debug) -> &mut Self {
        self.bytes(format!("{value:?}"))
    }

    /// Adds a value's serialised bytes. This serves the same purpose as [`shown`](Self::shown), and is far quicker.
    pub fn packed(&mut self, value: &impl Serialize) -> &mut Self {
        self.bytes(pack(value))
    }

    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = f32>) -> &mut Self {
        let mut words = Vec::new();
        // Adding zero turns a negative zero into a positive one, so that both hash alike.
        numbers.into_iter().for_each(|number| words.push((number + 0.0).to_le_bytes()));
        self.bytes(words.as_flattened())
    }

    pub fn points(&mut self, points: impl IntoIterator<Item = Vec3>) -> &mut Self {
        self.numbers(points.into_iter().flat_map(|point| point.to_array()))
    }

    pub fn mesh(&mut self, mesh: &Mesh) -> &mut Self {
        let vertices =
            mesh.vertices.iter().flat_map(|&Vertex { position, normal, tangent, uv, color, light_uv: _ }| {
                let uvs = glam::Vec4::from((uv[0], uv[1]));
                [position.extend(0.0), normal.extend(0.0), tangent, uvs, color].map(|attribute| attribute.to_array())
            });
        let indices: Vec<u8> = mesh.triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes()).collect();
        self.numbers(vertices.flatten()).bytes(indices)
    }

    pub fn finish(&self) -> String {
        self.hasher.clone().update(&self.pending).finalize().to_hex()[..LENGTH].to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_hashes_each_length_and_its_bytes_however_they_fall_on_blocks() {
        let mut digest = Digest::default();
        let mut whole = Vec::new();
        for length in [0, 5, BLOCK - 29, BLOCK, 3 * BLOCK + 1, 7] {
            let bytes = Vec::from_iter((0..length).map(|index| (index % 251) as u8));
            digest.bytes(&bytes);
            whole.extend((length as u64).to_le_bytes().into_iter().chain(bytes));
            assert_eq!(digest.finish(), blake3::hash(&whole).to_hex()[..LENGTH]);
        }
    }
}
