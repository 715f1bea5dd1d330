//! A file's bytes, kept in the chunks that they were made in, so that a large file is never copied into one buffer.

use std::io::{self, Read, Write};

/// The size in bytes below which chunks are joined, since writing each chunk costs a system call.
const MIN_CHUNK: usize = 1 << 16;

/// A sequence of bytes that is held in several buffers.
#[derive(Default)]
pub struct Rope {
    chunks: Vec<Vec<u8>>,
    len: usize,
}

impl Rope {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, bytes: Vec<u8>) {
        self.len += bytes.len();
        match self.chunks.last_mut() {
            Some(last) if last.len().max(bytes.len()) < MIN_CHUNK => last.extend_from_slice(&bytes),
            _ => self.chunks.push(bytes),
        }
    }

    pub fn append(&mut self, other: Self) {
        for chunk in other.chunks {
            self.push(chunk);
        }
    }

    /// Adds zeros until the rope is at least `len` bytes long.
    pub fn pad_to(&mut self, len: usize) {
        if len > self.len {
            self.push(vec![0; len - self.len]);
        }
    }

    pub fn to_vec(&self) -> Vec<u8> {
        self.chunks.concat()
    }

    /// The hash that [`hash`](super::hash) would give for the joined bytes.
    pub fn hash(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for chunk in &self.chunks {
            hasher.update(chunk);
        }
        hasher.finalize().to_hex().to_string()
    }

    pub fn crc32(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for chunk in &self.chunks {
            hasher.update(chunk);
        }
        hasher.finalize()
    }

    pub fn write_to(&self, mut file: impl Write) -> io::Result<()> {
        self.chunks.iter().try_for_each(|chunk| file.write_all(chunk))
    }

    /// Whether a file starts with these bytes.
    pub fn is_prefix_of(&self, mut file: impl Read) -> bool {
        let mut buffer = vec![0; MIN_CHUNK];
        self.chunks.iter().flat_map(|chunk| chunk.chunks(MIN_CHUNK)).all(|expected| {
            let found = &mut buffer[..expected.len()];
            file.read_exact(found).is_ok() && found == expected
        })
    }
}

impl From<Vec<u8>> for Rope {
    fn from(bytes: Vec<u8>) -> Self {
        Self { len: bytes.len(), chunks: vec![bytes] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stands_for_its_chunks_joined() {
        let chunks =
            [3, 2 * MIN_CHUNK + 1, 0, 5, 7].map(|len| Vec::from_iter((0..len).map(|index| (index % 251) as u8)));
        let mut whole = chunks.concat();
        let mut rope = Rope::default();
        for chunk in chunks {
            rope.push(chunk);
        }
        let mut written = Vec::new();
        rope.write_to(&mut written).unwrap();
        assert!(written == whole && rope.len() == whole.len() && rope.hash() == crate::stages::encode::hash(&whole));
        assert!(rope.is_prefix_of(&whole[..]) && !rope.is_prefix_of(&whole[..whole.len() - 1]));
        whole[2 * MIN_CHUNK] ^= 1;
        assert!(!rope.is_prefix_of(&whole[..]));
    }
}
