//! A file's bytes, in the pieces that they were made in, so that a large one is never copied.

use std::io::{self, Read, Write};

/// Bytes. Smaller pieces are joined, since each costs a call to the system.
const SMALL: usize = 1 << 16;

#[derive(Default)]
pub struct Rope {
    pieces: Vec<Vec<u8>>,
    len: usize,
}

impl Rope {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, bytes: Vec<u8>) {
        self.len += bytes.len();
        match self.pieces.last_mut() {
            Some(last) if last.len().max(bytes.len()) < SMALL => last.extend_from_slice(&bytes),
            _ => self.pieces.push(bytes),
        }
    }

    pub fn append(&mut self, other: Self) {
        other.pieces.into_iter().for_each(|piece| self.push(piece));
    }

    /// With zeros.
    pub fn pad_to(&mut self, len: usize) {
        if len > self.len {
            self.push(vec![0; len - self.len]);
        }
    }

    pub fn to_vec(&self) -> Vec<u8> {
        self.pieces.concat()
    }

    /// As [`hash`](super::hash) gives it.
    pub fn hash(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        self.pieces.iter().for_each(|piece| _ = hasher.update(piece));
        hasher.finalize().to_hex().to_string()
    }

    pub fn write_to(&self, mut file: impl Write) -> io::Result<()> {
        self.pieces.iter().try_for_each(|piece| file.write_all(piece))
    }

    /// Whether a file starts with these bytes.
    pub fn starts(&self, mut file: impl Read) -> bool {
        let mut buffer = vec![0; SMALL];
        self.pieces.iter().flat_map(|piece| piece.chunks(SMALL)).all(|own| {
            let there = &mut buffer[..own.len()];
            file.read_exact(there).is_ok() && there == own
        })
    }
}

impl From<Vec<u8>> for Rope {
    fn from(bytes: Vec<u8>) -> Self {
        Self { len: bytes.len(), pieces: vec![bytes] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stands_for_its_pieces_joined() {
        let pieces = [3, 2 * SMALL + 1, 0, 5, 7].map(|len| Vec::from_iter((0..len).map(|own| (own % 251) as u8)));
        let (mut rope, mut whole, mut written) = (Rope::default(), pieces.concat(), Vec::new());
        pieces.into_iter().for_each(|piece| rope.push(piece));
        rope.write_to(&mut written).unwrap();
        assert!(written == whole && rope.len() == whole.len() && rope.hash() == crate::stages::encode::hash(&whole));
        assert!(rope.starts(&whole[..]) && !rope.starts(&whole[..whole.len() - 1]));
        whole[2 * SMALL] ^= 1;
        assert!(!rope.starts(&whole[..]));
    }
}
