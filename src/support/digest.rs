//! Short digests of what a bake is made from, so that its text files alone can say what has changed.

use std::fmt;

use glam::Vec3;
use serde::Serialize;

/// Hexadecimal digits.
const LENGTH: usize = 16;
/// Bytes. BLAKE3 hashes 16 KiB side by side, but only where its input so far is a multiple of that.
const BLOCK: usize = 16 << 10;

/// In few bytes, which only this same build can read.
pub fn pack(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every list knows its length")
}

/// Packs a field of a public type, which thus need not promise `Serialize`.
pub fn as_shown<S: serde::Serializer>(value: &impl fmt::Debug, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{value:?}"))
}

#[derive(Clone, Default)]
pub struct Digest {
    hasher: blake3::Hasher,
    /// Less than a [`BLOCK`], which the hasher has yet to see.
    pending: Vec<u8>,
}

impl Digest {
    /// With their length, so that no two lists run together.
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

    /// Every field of a value, also one that is added later. Only this same build will agree, so it is never baked.
    pub fn shown(&mut self, value: impl fmt::Debug) -> &mut Self {
        self.bytes(format!("{value:?}"))
    }

    /// As [`shown`](Self::shown), and far quicker.
    pub fn packed(&mut self, value: &impl Serialize) -> &mut Self {
        self.bytes(pack(value))
    }

    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = f32>) -> &mut Self {
        // Adding zero leaves no negative zero.
        let mut words = Vec::new();
        numbers.into_iter().for_each(|number| words.push((number + 0.0).to_le_bytes()));
        self.bytes(words.as_flattened())
    }

    pub fn points(&mut self, points: impl IntoIterator<Item = Vec3>) -> &mut Self {
        self.numbers(points.into_iter().flat_map(|point| point.to_array()))
    }

    pub fn mesh(&mut self, mesh: &crate::support::mesh::Mesh) -> &mut Self {
        let vertices = mesh.vertices.iter().flat_map(|own| {
            let uvs = glam::Vec4::from((own.uv[0], own.uv[1]));
            [own.position.extend(0.0), own.normal.extend(0.0), own.tangent, uvs, own.color].map(|part| part.to_array())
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
    fn it_is_the_hash_of_each_length_and_its_bytes_however_they_fall_on_blocks() {
        let (mut digest, mut whole) = (Digest::default(), Vec::new());
        for length in [0, 5, BLOCK - 29, BLOCK, 3 * BLOCK + 1, 7] {
            let bytes = Vec::from_iter((0..length).map(|index| (index % 251) as u8));
            digest.bytes(&bytes);
            whole.extend((length as u64).to_le_bytes().into_iter().chain(bytes));
            assert_eq!(digest.finish(), blake3::hash(&whole).to_hex()[..LENGTH]);
        }
    }
}
